// Barriers, hints, prefetches and breakpoints.

include <generic/builtins.pat>;

for (I, name, code) in [(DSB, "dsb", 0b100), (DMB, "dmb", 0b101), (ISB, "isb", 0b110)] {
    inst I#i(option: uimm4) { asm "{name} #{option}"  bits (0xd5033):20 option:4 code:3 11111  does barrier }
    op G_AARCH64_#I(option: uimm4) { does barrier }
    legalize G_AARCH64_#I { legal; }
    select barrier: G_AARCH64_#I(option) => I#i(option);
}

enum Hint { nop, yield, wfe, wfi, sev, sevl }
inst HINT(hint: Hint) { asm "{hint}"  bits (0xd5032):20 hint:7 11111  does system_state = undefined(1) }
op G_AARCH64_HINT(hint: Hint) { does system_state = undefined(1) }
select hint: G_AARCH64_HINT(hint) => HINT(hint);

/// Clears the bits of the features that are turned on. A CPU that does not know it clears none.
inst CheckFeatures(out d: GPR, out scratch: Scratch, m: GPR) {
    asm  "mov x16, {m}" "hint #40" "mov {d}, x16"
    bits 1010 1010 000 m:5 000000 11111 10000  (0xd503251f):32  1010 1010 000 10000 000000 11111 d:5
    does { d = undefined(64); scratch = undefined(64); system_state = undefined(1) }
}
op G_AARCH64_CHKFEAT<T: s64>(out d: T, m: T) { does { d = undefined(64); system_state = undefined(1) } }
select check_features: G_AARCH64_CHKFEAT(m) => CheckFeatures(m);

// The one breakpoint is a trap or not by what its handler makes of the code.
inst Breakpoint(code: uimm16) { asm "brk #{code}"  bits 1101 0100 001 code:16 00000  does system_state = undefined(1) }
inst Trap(code: uimm16) { asm "brk #{code}"  bits 1101 0100 001 code:16 00000  does trap }
op G_AARCH64_BREAK(code: uimm16) { does trap }
op G_UBSANTRAP(check: number) { does trap }
select debug_trap: G_DEBUGTRAP() => Breakpoint(0xf000);
select numbered_trap: G_AARCH64_BREAK(code) => Trap(code);
select sanitizer_trap: G_UBSANTRAP(check) => Trap(0x5500 | check & 0xff);

legalize G_AARCH64_HINT, G_AARCH64_CHKFEAT, G_AARCH64_BREAK, G_UBSANTRAP { legal; }

// ---- Prefetches

enum Prefetch {
    pldl1keep = 0, pldl1strm = 1, pldl2keep = 2, pldl2strm = 3, pldl3keep = 4, pldl3strm = 5,
    plil1keep = 8, plil1strm = 9, plil2keep = 10, plil2strm = 11, plil3keep = 12, plil3strm = 13,
    pstl1keep = 16, pstl1strm = 17, pstl2keep = 18, pstl2strm = 19, pstl3keep = 20, pstl3strm = 21,
}
// A cache beyond the third level counts as the third.
fn prefetch(writes, is_data, level, streams) = (if !is_data { 6 } else { 12 * writes }) + 2 * min(level, 2) + streams;
imm prefetch_offset: 64 range 0..1 << 15 step 8;

inst PRFM(how: Prefetch, base: GPR_SP, offset: prefetch_offset) {
    asm  "prfm {how}, [{base}, #{offset}]"
    bits 1111 1001 10 offset[14:3] base:5 how:5
    does barrier
}
op G_AARCH64_PREFETCH<P: ptr64>(at: P, writes: yes_or_no, level: cache_level, streams: yes_or_no, is_data: yes_or_no) {
    does barrier
}
select prefetch_to_level: G_AARCH64_PREFETCH(offset_address(base, offset), writes, level, streams, is_data)
    => PRFM(prefetch(writes, is_data, level, streams), base, offset);
select prefetch: G_PREFETCH(offset_address(base, offset), writes, locality, is_data)
    => PRFM(prefetch(writes, is_data, (3 - locality) % 3, if locality == 0 { 1 } else { 0 }), base, offset);

/// RPRFM, which reads all of `span`, spelled as the PRFM that it is to an older CPU or assembler.
imm range_prefetch range 24..32;
inst RPRFM(how: range_prefetch, at: GPR, span: GPR) {
    asm  "prfm #{how}, [{at}, w{#span}, uxtw]"
    bits 1111 1000 101 span:5 010010 at:5 how:5
    does barrier
}
op G_AARCH64_RANGE_PREFETCH<P: ptr64, T: s64>(at: P, writes: yes_or_no, streams: yes_or_no, span: T) { does barrier }
select prefetch_range: G_AARCH64_RANGE_PREFETCH(at, writes, streams, span) => RPRFM(24 + 4 * streams + writes, at, span);

legalize G_AARCH64_PREFETCH, G_AARCH64_RANGE_PREFETCH { legal; }
