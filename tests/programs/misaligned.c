// Loads and stores at every misalignment. The strict builds run on boards that are told to fault on them.
//! run: linux m4 m7 aarch64 m0plus x86_64
//! run strict: m3 -mno-unaligned-access -DTRAP_MISALIGNED
//! run strict_fpu: m7 -mno-unaligned-access -DTRAP_MISALIGNED
#include "check.h"
#include "trap_misaligned.h"

static _Alignas(8) unsigned char buffer[48];

#define SUITE(T, align, MIX)                                                                   \
    typedef T __attribute__((aligned(align))) T##_##align;                                     \
    NOINLINE void update_##T##_##align(T##_##align *p, T x) {                                  \
        T first = p[0], second = p[1];                                                         \
        p[0] = second + x, p[1] = first, p[2] = 77;                                            \
        MIX(first), MIX(second), MIX(*(volatile T##_##align *)p);                              \
    }
#define RUN(T, align, MIX)                                                                     \
    trap_misaligned(1);                                                                        \
    for (int offset = 0; offset < 8; offset += align) {                                        \
        fill(buffer, sizeof buffer, offset);                                                   \
        update_##T##_##align((void *)(OPAQUE(&buffer[0]) + offset), 3);                        \
        mix_bytes(buffer, sizeof buffer);                                                      \
    }                                                                                          \
    trap_misaligned(0), report(#T " aligned to " #align);
#define TYPES(X)                                                                               \
    X(int16_t, 1, mix) X(uint16_t, 1, mix) X(uint32_t, 1, mix) X(uint32_t, 2, mix) X(uint64_t, 1, mix) \
    X(uint64_t, 2, mix) X(uint64_t, 4, mix) X(float, 1, mix_real) X(float, 2, mix_real)        \
    X(double, 1, mix_real) X(double, 2, mix_real) X(double, 4, mix_real)
TYPES(SUITE)

struct __attribute__((packed)) record { char tag; int word; short half; double real; long long wide; float single; };
struct record global = {1, 2, 3, 4, 5, 6};

NOINLINE struct record twice(struct record r) {
    return r.word *= 2, r.half *= 2, r.real *= 2, r.wide *= 2, r.single *= 2, r;
}

/* Tempts the combiner to make one wide access of several narrow ones. */
NOINLINE void by_bytes(unsigned char *p, uint32_t x) {
    uint32_t little = p[0] | p[1] << 8 | p[2] << 16 | (uint32_t)p[3] << 24;
    uint32_t big = (uint32_t)p[4] << 24 | p[5] << 16 | p[6] << 8 | p[7];
    p[8] = x, p[9] = x >> 8, p[10] = x >> 16, p[11] = x >> 24, p[12] = 1, p[13] = 2, p[14] = 3, p[15] = 4;
    mix(little), mix(big);
}

int main(void) {
    TYPES(RUN)
    trap_misaligned(1);
    for (int offset = 0; offset < 4; offset++) by_bytes(OPAQUE(buffer + offset), 0x11223344), mix_bytes(buffer, 20);
    global.word += global.half, global.real += global.single, global.wide -= global.word;
    trap_misaligned(0), report("bytes");
    global = twice(global);
    mix_bytes(&global, sizeof global), report("packed");
}
