// Vector operands of inline assembly on AArch64, which only another assembler can read.
//! run: aarch64
//! emit: asm
#include "check.h"

int main(void) {
    /* A multiplier by halfwords has four bits for its register. */
    PAIRS(int16_t, "lanes", typedef int16_t lanes __attribute__((vector_size(16))); lanes r, x = {a, 1, 2, a}, y = {0, b};
          __asm__("mul %0.8h, %1.8h, %2.h[1]" : "=w"(r) : "w"(x), "x"(y)); mix_bytes(&r, 16));
}
