// The Security Extension of ARMv8-M. The pass `clear-secrets` puts these together.

inst BXNS(to: GPR) { asm "bxns {to}"  bits 0100 0111 0 to:4 100  does return  needs v8m }
// The pass makes a `BLXNS` of the other two. The last has arguments or results in the floating-point unit.
for I in [BLXNS, NonSecureCall, NonSecureFloatCall] {
    inst I(to: GPR) { asm "blxns {to}"  bits 0100 0111 1 to:4 100  does call(to)  needs v8m }
}

enum FloatContext { fpcxtns, fpcxts }
imm single_number range 0..32;

// These do nothing where there is no floating-point unit, or secure code has not used it.
for changes in [{ barrier; system_state = undefined(1) }] {
    for (I, name, is_load) in [(VLSTM, "vlstm", 0), (VLLDM, "vlldm", 1)] {
        inst I(base: GPR_SP) { asm "{name} {base}"  bits 1110 1100 001 is_load:1 base:4  (0x0a00):16  does changes  needs v8m, thumb2 }
    }
    inst VSCCLRM(first: single_number, last: single_number) {
        asm  "vscclrm {{s{first}-s{last}, vpr}}"
        bits 1110 1100 1 first[0] 01 1111  first[4:1] 1010 (last - first + 1):8
        requires first < last  is placed  does changes  needs v8_1m
    }
    /// Assemblers do not agree on its bits.
    inst ClearPredicate() { asm ".inst.w 0xec9f0a00 @ vscclrm vpr"  bits (0xec9f0a00):32  does changes  needs v8_1m }
    /// It only runs if there is a unit, which an assembler cannot know.
    inst TouchFloats() { asm ".inst.w 0xeeb00a40 @ vmov.f32 s0, s0"  bits (0xeeb00a40):32  does changes  needs v8m, thumb2 }

    // Two words keep the stack aligned.
    for (I, name, address, code, value) in [(Push, "vstr", "[sp, #-8]!", 0xed6d, sp - 8), (Pop, "vldr", "[sp], #8", 0xecfd, sp + 8)] {
        inst I#FloatContext(r: FloatContext) {
            asm  "{name} {r}, {address}"
            bits code:16  11 r:1 0 1111 1000 0010
            does { changes; sp = value }  needs v8_1m
        }
    }
}
