// The registers.

include "cpus.pat";

encoding 8;

for (whole, word, half, byte, n) in [
    (rax, eax, ax, al, 0), (rcx, ecx, cx, cl, 1), (rdx, edx, dx, dl, 2), (rbx, ebx, bx, bl, 3),
    (rbp, ebp, bp, bpl, 5), (rsi, esi, si, sil, 6), (rdi, edi, di, dil, 7),
    (r8, r8d, r8w, r8b, 8), (r9, r9d, r9w, r9b, 9), (r10, r10d, r10w, r10b, 10), (r11, r11d, r11w, r11b, 11),
    (r12, r12d, r12w, r12b, 12), (r13, r13d, r13w, r13b, 13), (r14, r14d, r14w, r14b, 14), (r15, r15d, r15w, r15b, 15),
] {
    register whole: 64 number n;
    register word: 32 in whole;
    register half: 16 in whole;
    register byte: 8 in whole;
}
fixed register rsp: 64 number 4;
// An address with no index is encoded as if rsp were that.
zero register none: 64 number 4;
register xmm0..xmm15: 128;
register rflags: 5;

// As a base, r12 and r13 cost a byte more, so they come last.
class R64: s64 = rax, rcx, rdx, rsi, rdi, r8..r11, rbx, rbp, r14, r15, r13, r12;
zeroing class R32: s32 = eax, ecx, edx, esi, edi, r8d, r9d, r10d, r11d, ebx, ebp, r14d, r15d, r13d, r12d;
class R16: s16 = ax, cx, dx, si, di, r8w, r9w, r10w, r11w, bx, bp, r14w, r15w, r13w, r12w;
class R8: s8 = al, cl, dl, sil, dil, r8b, r9b, r10b, r11b, bl, bpl, r14b, r15b, r13b, r12b;
class Base: s64 = R64, rsp, slots;
class XMM: f128 = xmm0..xmm15;
class Flags: s5 = rflags;

// What some instructions name without saying so.
class A64: s64 = rax;
class D64: s64 = rdx;
zeroing class A32: s32 = eax;
zeroing class C32: s32 = ecx;
zeroing class D32: s32 = edx;
class A16: s16 = ax;
class A8: s8 = al;
class Count: s8 = cl;
class Scratch: s64 = r11;

role stack_pointer: rsp;
role copied_into: rax, rcx, rdx;

// A value narrower than its register leaves the upper bits undefined.
types quadword = s64 | ptr64;
types from_word = s32 | quadword;
types from_half = s16 | from_word;
types from_byte = s8 | from_half;
types narrow_int = s8 | s16 | s32;
types in_word = s1 | narrow_int;
types core = in_word | quadword;
types real = f32 | f64;

bank gpr { core => R64; }
bank sse { float => XMM; }

// The width, the assembler's letter, what the opcode has above that for bytes, and the types. Then for the widths that
// values are computed at, the integer among those types.
list sizes = [(8, "b", 0, s8), (16, "w", 1, s16), (32, "l", 1, s32), (64, "q", 1, quadword)];
list words = [(32, "l", s32, s32), (64, "q", quadword, s64)];
