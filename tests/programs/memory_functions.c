// memcpy, memmove and memset of constant and variable sizes, at each known alignment.
//! run: linux plain_static m4 aarch64 m0plus x86_64
//! run strict: m3 -mno-unaligned-access -DTRAP_MISALIGNED
//! module: parts/bytewise.c
#include "check.h"
#include "trap_misaligned.h"

static _Alignas(8) unsigned char buffer[640];

#define SIZES(X, A)                                                                                          \
    X(A, 0) X(A, 1) X(A, 2) X(A, 3) X(A, 4) X(A, 5) X(A, 7) X(A, 8) X(A, 9) X(A, 12) X(A, 15) X(A, 16) X(A, 17) \
    X(A, 24) X(A, 31) X(A, 32) X(A, 33) X(A, 63) X(A, 64) X(A, 65) X(A, 128) X(A, 257) X(A, variable)
#define ALL(X) SIZES(X, uint8_t) SIZES(X, uint16_t) SIZES(X, uint32_t) SIZES(X, uint64_t)

static volatile unsigned variable = 43;

/* clang takes the alignment from the type that is pointed to. */
#define DEFINE(A, size)                                                          \
    NOINLINE void test_##A##_##size(A *to, A *from, int operation, int byte) {   \
        if (operation == 0) __builtin_memcpy(to, from, size);                    \
        else if (operation == 1) __builtin_memmove(to, from, size);              \
        else if (operation == 2) __builtin_memset(to, byte, size);               \
        else if (operation == 3) __builtin_memset(to, 0, size);                  \
        else __builtin_memset(to, 0xa5, size);                                   \
    }
#define RUN(A, size)                                                             \
    for (int step = 0; step < OPAQUE(7); step++) {                               \
        A *to = (A *)buffer + 3, *from = step == 0 ? (A *)(buffer + 320) + 1 : step == 1 ? to + 1 : to - step + 1; \
        fill(buffer, sizeof buffer, step);                                       \
        trap_misaligned(1);                                                      \
        test_##A##_##size(to, from, step < 4 ? step > 0 : step - 2, 0x1c3);      \
        trap_misaligned(0);                                                      \
        mix_bytes(buffer, 320);                                                  \
    }                                                                            \
    report(#A " " #size);
ALL(DEFINE)

NOINLINE static void initialisers(void) {
    char text[23] = "a constant string";
    int zeros[19] = {0}, values[7] = {1, -2, 3, -4, 5, -6, 7};
    mix_bytes(text, sizeof text), mix_bytes(zeros, sizeof zeros), mix_bytes(values, sizeof values);
    __builtin_memcpy_inline(buffer + 1, buffer + 300, 99), __builtin_memset_inline(buffer + 101, 9, 70);
    mix_bytes(buffer, 200), report("initialisers");
}

int main(void) {
    ALL(RUN)
    initialisers();
}
