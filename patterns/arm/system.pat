// Barriers, hints, prefetches and counters.

include <generic/builtins.pat>;

imm uimm4 range 0..16;

for (I, name, code, is_there) in [
    (DSB, "dsb", 0xf3bf8f4, 1), (DMB, "dmb", 0xf3bf8f5, 1), (ISB, "isb", 0xf3bf8f6, 1), (DBG, "dbg", 0xf3af80f, has(thumb2)),
] {
    inst I#i(option: uimm4) { asm "{name} #{option}"  bits code:28 option:4  does { barrier; system_state = undefined(1) } }
    op G_ARM_#I(option: uimm4) { does { barrier; system_state = undefined(1) } }
    legalize G_ARM_#I { legal if is_there; }
    select barrier: G_ARM_#I(option) => I#i(option);
}

enum Hint { nop, yield, wfe, wfi, sev }
imm hint_number range 0..6;
inst tHINT(hint: Hint) { asm "{hint}"  bits 1011 1111 hint:4 0000  does system_state = undefined(1) }
/// Before ARMv8 it does nothing, and assemblers do not know it.
inst tSEVL() { asm ".inst.n 0xbf50 @ sevl"  bits (0xbf50):16  does system_state = undefined(1) }
op G_ARM_HINT(hint: hint_number) { does system_state = undefined(1) }
legalize G_ARM_HINT { legal; }
select hint: G_ARM_HINT(hint) if hint < 5 => tHINT(hint);
/// What GNU as makes of `nop` on a CPU without Thumb-2.
inst tNOP() { asm "mov r8, r8"  bits (0x46c0):16  does system_state = undefined(1) }
select move_for_nop over hint: G_ARM_HINT(0) if !has(thumb2) => tNOP();
select local_event over hint: G_ARM_HINT(5) => tSEVL();

inst BKPT() { asm "bkpt #0"  bits (0xbe00):16  does system_state = undefined(1) }
select debug_trap: G_DEBUGTRAP() => BKPT();

if has(thumb2) {
    for (I, name, code) in [(PLD, "pld", 0b00), (PLDW, "pldw", 0b01), (PLI, "pli", 0b10)] {
        inst I(base: GPR_SP, offset: offset12) {
            asm  "{name}{?} [{base}, #{offset}]"
            bits 1111100 code[1] offset[12] 0 code[0] 1 base:4  1111 offset[11:0]
            does barrier
        }
    }
    select prefetch: G_PREFETCH(offset_address(base, offset), _, _, 1) => PLD(base, offset);
    select prefetch_to_write: G_PREFETCH(offset_address(base, offset), 1, _, 1) if has(mp) => PLDW(base, offset);
    select prefetch_code: G_PREFETCH(offset_address(base, offset), _, _, 0) => PLI(base, offset);
}

// What the security and memory protection units allow at an address.
for (I, name, code) in [(TT, "tt", 0), (TTT, "ttt", 1), (TTA, "tta", 2), (TTAT, "ttat", 3)],
    meaning in [{ d = undefined(32); system_state = undefined(1) }]
{
    inst I(out d: GPR, at: GPR) { asm "{name} {d}, {at}"  bits (0xe84):12 at:4  1111 d:4 code:2 000000  does meaning  needs v8m }
    op G_ARM_CMSE_#I<T: s32, P: ptr32>(out d: T, at: P) { does meaning }
    legalize G_ARM_CMSE_#I { legal if has(v8m); }
    select test_target: G_ARM_CMSE_#I(at) => I(at);
}

// A counter that no instruction reads gives 0. The M profile keeps its count of cycles in memory, if it has one.
legalize G_READCYCLECOUNTER, G_READSTEADYCOUNTER { lower; }
lower cycle_counter: G_READCYCLECOUNTER() if has(a_profile) => G_ZEXT(G_ARM_MRC(15, 0, 9, 13, 0));
lower no_cycle_counter: G_READCYCLECOUNTER() if !has(a_profile) => 0;
lower no_steady_counter: G_READSTEADYCOUNTER() => 0;
