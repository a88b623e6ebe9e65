// Inline assembly with register, immediate and memory operands.
//! run: linux m3 m4 m55
#include "check.h"
#ifdef __ARM_FEATURE_MVE
#include <arm_mve.h>
#endif

__asm__(".text\n.syntax unified\n.thumb_func\n.type triple, %function\ntriple: add r0, r0, r0, lsl #1\n bx lr");
int triple(int);

__attribute__((naked, noinline)) static int difference(int a, int b) { __asm__("sub r0, r0, r1\n\tbx lr"); }

#define X8(text) text text text text text text text text

static uint32_t global = 5;

int main(void) {
    PAIRS(uint32_t, "registers", uint32_t r; __asm__("sub %0, %1, %2" : "=r"(r) : "r"(a), "r"(b)); mix(r));
    PAIRS(uint32_t, "tied", uint32_t r; __asm__("eor %0, %0, %2" : "=r"(r) : "0"(a), "r"(b)); mix(r), mix(a));
    PAIRS(uint32_t, "low", __asm__("adds %0, %0, %1" : "+l"(a) : "l"(b) : "cc"); mix(a));
    PAIRS(uint32_t, "early clobber", uint32_t r; __asm__("mov %0, #1\n\tadd %0, %1\n\tadd %0, %2" : "=&r"(r) : "r"(a), "r"(b)); mix(r));
    PAIRS(uint32_t, "two results", __asm__("umull %[low], %[high], %2, %3" : [low] "=r"(a), [high] "=r"(b) : "r"(a), "r"(b)); mix(a), mix(b));
    PAIRS(uint64_t, "pairs", __asm__("adds %Q0, %Q0, %Q1\n\tadc %R0, %R0, %R1" : "+&r"(a) : "r"(b) : "cc"); mix(a));
    PAIRS(int8_t, "narrow", int8_t r; __asm__("add %0, %1, %2" : "=r"(r) : "r"(a), "r"(b)); mix(r));
    SINGLES(uint32_t, "immediates", __asm__("add %0, %0, %1\n\teor %0, %0, #%c2" : "+r"(a) : "I"(200), "i"(0xff00)); mix(a));
    SINGLES(uint32_t, "memory", uint32_t cell, r; __asm__("str %1, %0" : "=m"(cell) : "r"(a));
            __asm__("ldr %0, %1" : "=r"(r) : "m"(global)); global += cell; mix(r));
    SINGLES(uint32_t, "exclusive", uint32_t r; __asm__ volatile("ldrex %0, %1\n\tclrex" : "=r"(r) : "Q"(a)); mix(r));
    SINGLES(uint32_t, "memory clobber", global = 1; __asm__ volatile("str %1, [%0]" : : "r"(&global), "r"(a) : "memory"); mix(global));
    PAIRS(uint32_t, "clobbers", __asm__ volatile("mov r0, #0\n\tmov r4, #0\n\tmov r8, #0\n\tmov r12, #0\n\tmov lr, #0" : : : "r0", "r4", "r8", "r12", "lr"); mix(a), mix(b));
    PAIRS(uint32_t, "flags", int less = a < b; __asm__ volatile("cmp r0, r0" : : : "cc"); if (less) mix(a));
    SINGLES(uint32_t, "named register", register uint32_t r __asm__("r2") = a; __asm__("add r2, r2, #9" : "+r"(r)); mix(r));
    SINGLES(uint32_t, "labels", __asm__("cmp %0, #7\n\tbhi .Lover%=\n\tmov %0, #0\n.Lover%=:" : "+r"(a) : : "cc"); mix(a));
    /* A short branch around this would be out of range. */
    SINGLES(uint32_t, "long", if (a & 1) __asm__ volatile(X8(X8(X8("add.w %0, %0, #1\n\t"))) : "+r"(a)); mix(a));
    SINGLES(uint32_t, "dead", if (__builtin_constant_p(a)) __asm__("add %0, %1" : "+r"(a) : "i"(a)); mix(a));
    SINGLES(int16_t, "module", mix(triple(a)));
    PAIRS(int16_t, "naked", mix(difference(a, b)));
#ifdef __OPTIMIZE__
    register uintptr_t sp __asm__("sp");
    SINGLES(uint32_t, "stack pointer", __asm__ volatile("mov %0, %1" : "=r"(a) : "r"(sp)); mix(a % 4));
#endif
    PAIRS(uint32_t, "even and odd", __asm__("sub %0, %0, %1" : "+Te"(a) : "To"(b)); mix(a));
    SINGLES(uint32_t, "alternatives", __asm__("eor %0, %0, %1" : "+r,r"(a) : "I,r"(a >> 3)); mix(a));
#ifdef __ARM_FEATURE_MVE
    SINGLES(uint32_t, "vectors", uint32_t sum; __asm__("vaddv.u32 %0, %q1" : "=Te"(sum) : "x"(vidupq_n_u32(a, 2))); mix(sum));
#endif
#ifdef __ARM_FP
    PAIRS(int16_t, "low single", float r; __asm__("vsub.f32 %0, %1, %2" : "=x"(r) : "x"((float)a), "x"((float)b)); mix_real(r));
    PAIRS(int16_t, "single", float r; __asm__("vsub.f32 %0, %1, %2" : "=t"(r) : "t"((float)a), "t"((float)b)); mix_real(r));
#endif
#if __ARM_FP & 8
    PAIRS(int32_t, "double", double r = a; __asm__("vadd.f64 %P0, %P0, %P1" : "+w"(r) : "w"((double)b) : "d8"); mix_real(r));
#endif
}
