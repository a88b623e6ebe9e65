// `__builtin_setjmp` and `__builtin_longjmp`. The buffer holds the frame pointer, where to go on, the stack pointer and
// the base of a frame that grows. The program stores the first and the third itself.

class FirstArgument: s32 = r0;
class Argument: s32 = r0..r3;

/// Gives 0, and 1 when a long jump comes back. The target's Rust says that it changes every register.
inst SetJump(out d: FirstArgument, buffer: FirstArgument) {
    asm  "mov r1, pc" "adds r1, #9" "str r1, [r0, #4]" "str r6, [r0, #12]" "movs r0, #0" "b.n 1f" "movs r0, #1; 1:"
    bits (0x4679):16 (0x3109):16 (0x6041):16 (0x60c6):16 (0x2000):16 (0xe000):16 (0x2001):16
    does { barrier; d = 0; system_state = undefined(1) }
}
op G_EH_SJLJ_SETJMP<T: s32, P: ptr32>(out d: T, buffer: P) { does { barrier; d = 0 } }
legalize G_EH_SJLJ_SETJMP { custom; }

/// The buffer may lie in a frame that is left, so the stack pointer moves last.
inst LongJump(out early to: Argument, out early top: Argument, buffer: Argument) {
    asm  "ldr r7, [{buffer}]" "ldr {to}, [{buffer}, #4]" "ldr {top}, [{buffer}, #8]" "ldr r6, [{buffer}, #12]"
         "mov sp, {top}" "bx {to}"
    bits 01101 00000 buffer:3 111  01101 00001 buffer:3 to:3  01101 00010 buffer:3 top:3  01101 00011 buffer:3 110
         0100 0110 1 top:4 101  0100 0111 0 to:4 000
    does { to = undefined(32); top = undefined(32); system_state = undefined(1) }
}
op G_EH_SJLJ_LONGJMP<P: ptr32>(buffer: P) { does system_state = undefined(1) }
legalize G_EH_SJLJ_LONGJMP { legal; }
select long_jump: G_EH_SJLJ_LONGJMP(buffer) => LongJump(buffer);
