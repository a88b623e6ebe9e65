// Vector extensions of usual and odd shapes, with and without a vector unit.
//! run: linux m3 m55 aarch64 m0plus x86_64 x86_64_pie
//! run neon: plain_pie -mfpu=neon
//! flags: -fwrapv -ffp-contract=off
#include "check.h"

#define LANES(N) for (int lane = 0; lane < N; lane++)
#define SHOW(N, MIX, value) ({ __auto_type shown = (value); LANES(N) MIX(shown[lane]); })
#define ROUNDS(V, N, E, ...)                                                                \
    for (int round = 0; round < OPAQUE(12); round++) {                                      \
        V a, b;                                                                             \
        LANES(N) a[lane] = (E)(int64_t)EDGES[(round * 5 + lane) % 32], b[lane] = (E)(int64_t)EDGES[(round + lane * 7) % 32]; \
        volatile V kept = b;                                                                \
        b = kept;                                                                           \
        __VA_ARGS__;                                                                        \
    }                                                                                       \
    report(#V)
#define COMMON(V, N, MIX)                                                                   \
    SHOW(N, MIX, a + b), SHOW(N, MIX, a * b - 3), SHOW(N, MIX, -a), SHOW(N, mix, a < b), SHOW(N, mix, a == b); \
    SHOW(N, MIX, pass_##V(round, a, b)), SHOW(N, MIX, round & 1 ? a : b), SHOW(N, MIX, __builtin_elementwise_max(a, b)); \
    SHOW(3, MIX, __builtin_shufflevector(a, b, N - 1, N, 0)), mix(__builtin_reduce_or(a > b))
#define TYPE(V, E, N)                                                                       \
    typedef E V __attribute__((ext_vector_type(N)));                                        \
    NOINLINE V pass_##V(int which, V a, V b) { return which & 2 ? a : b; }

#define INTEGERS(V, E, N)                                                                   \
    TYPE(V, E, N)                                                                           \
    NOINLINE static void test_##V(void) {                                                   \
        ROUNDS(V, N, E, COMMON(V, N, mix); V divisor = (b & 63) + 1;                        \
               SHOW(N, mix, (a & b) ^ ~a), SHOW(N, mix, a << (b & 7)), SHOW(N, mix, a >> 3); \
               SHOW(N, mix, a / divisor), SHOW(N, mix, a % divisor), SHOW(N, mix, __builtin_elementwise_add_sat(a, b)); \
               mix(__builtin_reduce_add(a)), mix(__builtin_reduce_min(b)), mix(__builtin_reduce_xor(a)); \
               SHOW(N, mix, __builtin_convertvector(a, int16_t __attribute__((ext_vector_type(N))))); \
               SHOW(N, mix_real, __builtin_convertvector(a, float __attribute__((ext_vector_type(N)))))); \
    }
#define REALS(V, E, N)                                                                      \
    TYPE(V, E, N)                                                                           \
    NOINLINE static void test_##V(void) {                                                   \
        ROUNDS(V, N, E, COMMON(V, N, mix_real); SHOW(N, mix_real, a / b), SHOW(N, mix_real, __builtin_elementwise_abs(a)); \
               SHOW(N, mix, __builtin_convertvector(a / (E)1e10, int __attribute__((ext_vector_type(N)))))); \
    }
#define RUN(V, E, N) test_##V();
#define SHAPES(I, R)                                                                        \
    I(s8x2, int8_t, 2) I(u8x3, uint8_t, 3) I(u8x16, uint8_t, 16) I(s16x4, int16_t, 4) I(u16x7, uint16_t, 7) \
    I(s32x1, int32_t, 1) I(s32x4, int32_t, 4) I(u32x5, uint32_t, 5) I(s64x2, int64_t, 2) I(u64x3, uint64_t, 3) \
    R(f32x2, float, 2) R(f32x3, float, 3) R(f32x4, float, 4) R(f64x2, double, 2) R(f64x4, double, 4)
SHAPES(INTEGERS, REALS)

typedef uint8_t bytes __attribute__((vector_size(8)));
typedef _Bool mask __attribute__((ext_vector_type(8)));

int main(void) {
    SHAPES(RUN, RUN)
    PAIRS(uint64_t, "casts", mix((uint64_t)((bytes)a + (bytes)b)), SHOW(4, mix, (s16x4)((bytes)a >> 1)));
    PAIRS(uint64_t, "masks", mix(__builtin_bit_cast(uint8_t, __builtin_convertvector((bytes)a > (bytes)b, mask))));
}
