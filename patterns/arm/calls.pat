// Calls, returns, and addresses that depend on how the code is linked.

// The Procedure Call Standard for the Arm Architecture. Its first line is the variant for a floating-point unit.
abi aapcs {
    pointer_bits 32;
    stack_align 8;
    saved r4..r11, s16..s31;
    long_double f64;
    trust_extension;
    // A larger argument lands in the same places, as the registers are `homed`.
    struct_arguments 16;
    struct_results 4;
    f16 | f32 | f64 | vector => s0..s15 {
        needs hard_float; fixed_arity; vector_bits 64, 128; members 4; homogeneous 4; back_fill;
    }
    any => r0..r3 { even; homed; }
}
role reserved: r9 needs reserve_r9;

legalize G_VASTART, G_VAARG, G_VACOPY, G_GLOBAL_VALUE, INLINEASM { custom; }
legalize G_THREAD_POINTER { legal if has(thread_register); custom; }

// R_ARM_THM_CALL and R_ARM_THM_JUMP24. The linker adds what it takes to reach ARM code or far code.
symbol callee(v) range 4 - (1 << 24)..(1 << 24) + 4 encode wide_offset(v - 4) relocation 10 relative;
symbol successor(v) range 4 - (1 << 24)..(1 << 24) + 4 encode wide_offset(v - 4) relocation 30 relative;

inst BL(to: callee) { asm "bl{?} {to}"  bits 11110 to[24] to[21:12]  11 to[23] 1 to[22] to[11:1]  does call(to) }
inst BLX(to: GPR) { asm "blx{?} {to}"  bits 0100 0111 1 to:4 000  does call(to) }
inst TailB(to: successor) {
    asm  "b{?}.w {to}"
    bits 11110 to[24] to[21:12]  10 to[23] 1 to[22] to[11:1]
    does { call(to); return }  needs thumb2_basics
}
/// No epilogue touches r12.
inst TailBX(to: IP) { asm "bx{?} {to}"  bits 0100 0111 0 to:4 000  does { call(to); return } }
inst RET() { asm "bx{?} lr"  bits 0100 0111 0111 0000  does return }
role call: BL unless long_calls;
role call: BLX;
role tail_call: TailB unless long_calls;
role tail_call: TailBX;
role return: RET;

/// Leaves an exception handler of the A profile.
inst ExceptionReturn(back: uimm8) { asm "subs pc, lr, #{back}"  bits (0xf3de8f):24 back:8  does return  needs a_profile }

// R_ARM_THM_MOVW_PREL_NC and R_ARM_THM_MOVT_PREL, each from its own place to where the ADD reads the program counter.
symbol relative_lower16(v) range -32756..32768 encode v - 12 relocation 49;
symbol relative_upper16(v) range -32756..32768 encode v - 8 relocation 50 at 4;
/// Both operands name the same place.
inst MOVrelative(out d: GPR, low: relative_lower16, high: relative_upper16) {
    asm  "movw{?} {d}, #:lower16:({low} - (. + 12))" "movt{?} {d}, #:upper16:({high} - (. + 8))" "add{?} {d}, pc"
    bits 11110 low[11] 100100 low[15:12]  0 low[10:8] d:4 low[7:0]
         11110 high[11] 101100 high[15:12]  0 high[10:8] d:4 high[7:0]
         0100 0100 d[3] 1111 d[2:0]
    does d = high[31:16] ++ low[15:0]  needs thumb2_basics
}
select relative_address: G_GLOBAL_VALUE(name) if has(pic) => MOVrelative(name, name);

fixed register tp: 32 number 0;
inst ReadThreadPointer(out d: GPR) {
    asm  "mrc{?} p15, 0, {d}, c13, c0, 3"
    bits (0xee1d):16  d:4 (0xf70):12
    does d = tp  needs thread_register
}
select thread_pointer: G_THREAD_POINTER() => ReadThreadPointer();
