// Assembly that goes to labels of the program, with outputs on every path.
//! run: linux m4 aarch64 m0plus
#include "check.h"

#ifdef __aarch64__
#define R(number) "%w" #number
#else
#define R(number) "%" #number
#endif

NOINLINE static int sign(int32_t x) {
    __asm__ goto("cmp " R(0) ", #0\n\tblt %l[negative]\n\tbeq %l2" : : "r"(x) : "cc" : negative, zero);
    return 1;
negative:
    return -1;
zero:
    return 0;
}

NOINLINE static uint32_t saturating_sum(uint32_t a, uint32_t b) {
    __asm__ goto("adds " R(0) ", " R(0) ", " R(1) "\n\tbcs %l[carries]" : "+r"(a) : "r"(b) : "cc" : carries);
    return a;
carries:
    return a | 0xffff0000;
}

// The label is also reached in other ways, and lies behind.
NOINLINE static uint32_t rounds(uint32_t n) {
    uint32_t count = 0;
again:
    count += 3;
    if (count == 6) goto again;
    __asm__ goto("subs " R(0) ", " R(0) ", #1\n\tbgt %l[again]" : "+r"(n) : : "cc" : again);
    return count + n;
}

int main(void) {
    SINGLES(int32_t, "sign", mix(sign(a)));
    PAIRS(uint32_t, "outputs", mix(saturating_sum(a, b)));
    SINGLES(uint32_t, "loop", mix(rounds(a & 63)));
}
