// x86-64's constraints and modifiers of inline assembly, its flags as outputs, and what people write in it.
//! run: x86_64 x86_64_pie
#include "check.h"
#include <cpuid.h>

#define FLAG(condition) \
    PAIRS(uint64_t, #condition, int holds; __asm__("cmp %2, %1" : "=@cc" #condition(holds) : "r"(a), "r"(b)); mix(holds))
#define WIDTH(T) \
    PAIRS(T, "widths", __asm__("add %1, %0\n\trol $3, %0\n\tnot %0" : "+r"(a) : "r"(b) : "cc"); mix(a)); \
    PAIRS(T, "memory", T cell = b; __asm__("lock xadd %1, %0" : "+m"(cell), "+q"(a) : : "cc"); mix(a), mix(cell))

NOINLINE static int sign(int32_t x) {
    __asm__ goto("test %0, %0\n\tjs %l[negative]\n\tjz %l2" : : "r"(x) : "cc" : negative, zero);
    return 1;
negative:
    return -1;
zero:
    return 0;
}

int main(void) {
    FLAG(z); FLAG(nz); FLAG(c); FLAG(ae); FLAG(s); FLAG(o); FLAG(a); FLAG(be); FLAG(ge); FLAG(l); FLAG(g); FLAG(nle);
    WIDTH(uint8_t); WIDTH(uint16_t); WIDTH(uint32_t); WIDTH(uint64_t);
    PAIRS(uint64_t, "fixed registers", uint64_t high; __asm__("mulq %2" : "+a"(a), "=d"(high) : "rm"(b) : "cc"); mix(a), mix(high));
    PAIRS(uint64_t, "modifiers", __asm__("shld %b2, %1, %0\n\tbswap %k0\n\txor %w1, %w0" : "+&r"(a) : "r"(b), "c"(b) : "cc"); mix(a));
    SINGLES(uint64_t, "constants", __asm__("lea %c1(%0), %0\n\tbts %2, %0\n\tadd %3, %0" : "+r"(a) : "i"(40), "J"(61), "e"(-9) : "cc"); mix(a));
    SINGLES(int32_t, "floats", double x = a; __asm__("mulsd %0, %0\n\tsqrtsd %0, %0" : "+x"(x)); mix_real(x));
    SINGLES(uint64_t, "strings", uint64_t copy; void *to = &copy, *from = &a; size_t count = 8;
            __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(count) : : "memory"); mix(copy), mix(count));
    SINGLES(int32_t, "jumps", mix(sign(a)));
    PAIRS(int16_t, "clobbers", double x = OPAQUE((double)a); int is_less = a < b;
          __asm__ volatile("xorps %%xmm0, %%xmm0\n\txor %%ebx, %%ebx\n\tmov $0, %%r12d" : : : "xmm0", "rbx", "r12", "cc");
          mix_real(x), mix(is_less));

    SINGLES(uint32_t, "the processor's maker", unsigned maker; __get_cpuid_max(0, &maker); mix(maker == 0));

    long written;
    __asm__ volatile("syscall" : "=a"(written) : "0"(1l), "D"(1l), "S"("direct\n"), "d"(7l) : "rcx", "r11", "memory");
    return written != 7;
}
