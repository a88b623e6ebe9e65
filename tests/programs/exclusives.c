// Loops that a program writes round exclusive accesses, and stores that must fail.
//! run: linux m3 m33 aarch64 m23
#include "check.h"

#define UPDATES(T, load, store)                                                                  \
    do {                                                                                         \
        static struct { _Alignas(16) volatile T before, cell, after; } cells;                    \
        SINGLES(T, #store, while (store(load(&cells.cell) * 3 + a, &cells.cell)) {}              \
                mix_bytes(&cells, sizeof cells); mix(load(&cells.cell));                         \
                __builtin_arm_clrex(); mix(store(a, &cells.cell)); mix(cells.cell));             \
    } while (0)

#if __ARM_ARCH >= 8
#define BOTH(T) UPDATES(T, __builtin_arm_ldrex, __builtin_arm_strex); UPDATES(T, __builtin_arm_ldaex, __builtin_arm_stlex)
#else
#define BOTH(T) UPDATES(T, __builtin_arm_ldrex, __builtin_arm_strex)
#endif

int main(void) {
    BOTH(uint8_t);
    BOTH(int16_t);
    BOTH(uint32_t);
#if __ARM_FEATURE_LDREX & 8
    BOTH(uint64_t);
#endif
#ifdef __aarch64__
    BOTH(__int128);
#endif
    static char text[40], *volatile cursor = text;
    SINGLES(uint8_t, "pointer", while (__builtin_arm_strex(__builtin_arm_ldrex(&cursor) + (a & 1), &cursor)) {} mix(cursor - text));
}
