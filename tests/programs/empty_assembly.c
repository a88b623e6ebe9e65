// Inline assembly with an empty template, which needs no assembler.
//! run: linux plain_pie m3 m0plus
#include "check.h"

int main(void) {
    PAIRS(uint32_t, "value barrier", __asm__("" : "+r"(a)); mix(a + b));
    PAIRS(uint64_t, "value barrier", __asm__("" : "+r"(a), "+r"(b)); mix(a - b));
    PAIRS(uint32_t, "crossed", uint32_t x, y; __asm__("" : "=r"(x), "=r"(y) : "1"(a), "0"(b)); mix(x), mix(y));
    SINGLES(uint32_t, "memory barrier", __asm__ volatile("" : "+m"(a) : "r"(&a), "i"(3) : "memory", "cc", "r4"); mix(a));
}
