// Calls, frames, and addresses that depend on how the code is linked.

// The Procedure Call Standard for the Arm 64-bit Architecture.
abi aapcs64 {
    pointer_bits 64;
    stack_align 16;
    saved x19..x29;
    half_saved v8..v15;
    result_address x8;
    // A truth value is a byte that holds 0 or 1, though clang gives it no attribute here.
    zero_extend s1;
    long_double f128;
    struct_arguments 16;
    struct_results 16;
    large_by_address;
    float | vector => v0..v7 { as f64, f128; homogeneous 4; }
    any => x0..x7 { as s32, s64; even; }
}
role return_address: x30;
role frame_pointer: x29;
role frame_base: x19;

include <generic/frame.pat>;
legalize G_VASTART, G_VAARG, G_VACOPY, G_GLOBAL_VALUE, INLINEASM { custom; }
legalize G_THREAD_POINTER { legal; }

// R_AARCH64_CALL26 and R_AARCH64_JUMP26.
symbol callee range -(1 << 27)..1 << 27 relocation 283 relative;
symbol successor range -(1 << 27)..1 << 27 relocation 282 relative;

inst BL(to: callee) { asm "bl {to}"  bits 100101 to[27:2]  does call(to) }
inst BLR(to: GPR) { asm "blr {to}"  bits (0xd63f):16 000000 to:5 00000  does call(to) }
inst TailB(to: successor) { asm "b {to}"  bits 000101 to[27:2]  does { call(to); return } }
/// No epilogue touches x17.
inst TailBR(to: TailTarget) { asm "br {to}"  bits (0xd61f):16 000000 to:5 00000  does { call(to); return } }
inst RET() { asm "ret"  bits (0xd65f03c0):32  does return }
role call: BL, BLR;
role tail_call: TailB, TailBR;
role return: RET;

// ---- Addresses. The operands of each instruction name one place, for one relocation each.

// R_AARCH64_ADR_PREL_PG_HI21 and R_AARCH64_ADD_ABS_LO12_NC. A far offset could leave the range that ADRP reaches.
symbol page: 64 range -(1 << 20)..1 << 20 relocation 275;
symbol in_page: 64 range -(1 << 20)..1 << 20 relocation 277 at 4;
inst MOVaddress(out d: GPR, high: page, low: in_page) {
    asm  "adrp {d}, {high}" "add {d}, {d}, :lo12:{low}"
    bits 1001 0000 (0):19 d:5  1001 0001 00 (0):12 d:5 d:5
    does d = high[63:12] ++ low[11:0]
}
select global_address: G_GLOBAL_VALUE(name) => MOVaddress(name, name);

// R_AARCH64_ADR_GOT_PAGE and R_AARCH64_LD64_GOT_LO12_NC.
symbol table_page: 64 range 0..1 relocation 311;
symbol table_entry: 64 range 0..1 relocation 312 at 4;
/// Reads the global offset table, which never changes.
inst LDRaddress(out d: GPR, high: table_page, low: table_entry) {
    asm  "adrp {d}, :got:{high}" "ldr {d}, [{d}, :got_lo12:{low}]"
    bits 1001 0000 (0):19 d:5  1111 1001 01 (0):12 d:5 d:5
    does d = high[63:12] ++ low[11:0]
}

fixed register tp: 64 number 0;
inst ReadThreadPointer(out d: GPR) { asm "mrs {d}, tpidr_el0"  bits (0xd53bd040 >> 5):27 d:5  does d = tp }
select thread_pointer: G_THREAD_POINTER() => ReadThreadPointer();

// R_AARCH64_TLSLE_ADD_TPREL_HI12 and _LO12_NC.
symbol thread_high: 64 range 0..1 relocation 549 at 4;
symbol thread_low: 64 range 0..1 relocation 551 at 8;
inst LocalExec(out d: GPR, high: thread_high, low: thread_low) {
    asm  "mrs {d}, tpidr_el0" "add {d}, {d}, #:tprel_hi12:{high}, lsl #12" "add {d}, {d}, #:tprel_lo12_nc:{low}"
    bits (0xd53bd040 >> 5):27 d:5  1001 0001 01 (0):12 d:5 d:5  1001 0001 00 (0):12 d:5 d:5
    does d = high[63:12] ++ low[11:0]
}
// R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21 and _LD64_GOTTPREL_LO12_NC.
symbol thread_page: 64 range 0..1 relocation 541;
symbol thread_entry: 64 range 0..1 relocation 542 at 4;
inst InitialExec(out d: GPR, out scratch: Scratch, high: thread_page, low: thread_entry) {
    asm  "adrp {d}, :gottprel:{high}" "ldr {d}, [{d}, #:gottprel_lo12:{low}]" "mrs x16, tpidr_el0" "add {d}, {d}, x16"
    bits 1001 0000 (0):19 d:5  1111 1001 01 (0):12 d:5 d:5  (0xd53bd050):32  1000 1011 000 10000 000000 d:5 d:5
    does { d = high[63:12] ++ low[11:0]; scratch = undefined(64) }
}
// R_AARCH64_TLSDESC_ADR_PAGE21, _LD64_LO12, _ADD_LO12 and _CALL.
symbol descriptor_page: 64 range 0..1 relocation 562;
symbol descriptor_function: 64 range 0..1 relocation 563 at 4;
symbol descriptor: 64 range 0..1 relocation 564 at 8;
symbol descriptor_call: 64 range 0..1 relocation 569 at 12;
/// The function that it calls changes only x0, x30 and the flags.
inst GeneralDynamic(out d: FirstResult, out scratch: Scratch, a: descriptor_page, b: descriptor_function, c: descriptor, e: descriptor_call) {
    asm  "adrp x0, :tlsdesc:{a}" "ldr x16, [x0, #:tlsdesc_lo12:{b}]" "add x0, x0, #:tlsdesc_lo12:{c}" ".tlsdesccall {e}" "blr x16"
         "mrs x16, tpidr_el0" "add x0, x0, x16"
    bits (0x90000000):32 (0xf9400010):32 (0x91000000):32 (0xd63f0200):32 (0xd53bd050):32 (0x8b100000):32
    does { d = a; scratch = undefined(64) }  is side_effects
}

// ---- The stack. Liveness does not track its pointer, so these stay in their places.

inst ReadSP(out d: GPR) { asm "mov {d}, sp"  bits (0x910003e0 >> 5):27 d:5  does d = sp  is side_effects }
// After `Allocate`, the frame makes room for outgoing arguments again.
for I in [WriteSP, Allocate] {
    inst I(m: GPR) { asm "mov sp, {m}"  bits (0x9100):16 000000 m:5 11111  does sp = m }
}
role allocate: Allocate;

for (I, name, code, value) in [(ADD, "add", 0, sp + k), (SUB, "sub", 1, sp - k)] {
    inst I#sp(k: add_imm) { asm "{name} sp, sp, #{k}"  bits 1 code:1 0 100010 k:13 11111 11111  does sp = value }
}
inst PUSH(t: GPR, u: GPR, offset: pair_offset3) {
    asm  "stp {t}, {u}, [sp, #{offset}]!"
    bits 1010 1001 10 offset:7 u:5 11111 t:5
    does { store(sp + offset, u ++ t); sp = sp + offset }
}
inst POP(out t: GPR, out u: GPR, offset: pair_offset3) {
    asm  "ldp {t}, {u}, [sp], #{offset}"
    bits 1010 1000 11 offset:7 u:5 11111 t:5
    does { t = load64(sp); u = load64(sp + 8); sp = sp + offset }
}
