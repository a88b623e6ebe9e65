// Overflow, saturating and bit-counting builtins at each width.
//! run: linux m3 m4 aarch64 m0plus x86_64
#include "check.h"

#define OVERFLOW(T, operation) \
    PAIRS(T, #operation, T r; mix(__builtin_##operation(a, b, &r)), mix(r); if (__builtin_##operation(a, (T)100, &r)) mix(5))
/* As vectors of one lane, narrow operands are not promoted to int. */
#define SATURATE(T, operation) \
    PAIRS(T, #operation, typedef T V __attribute__((ext_vector_type(1))); mix(__builtin_elementwise_##operation((V)a, (V)b)[0]))
#define ARITHMETIC(T)                                                                             \
    NOINLINE static void test_##T(void) {                                                         \
        OVERFLOW(T, add_overflow); OVERFLOW(T, sub_overflow); OVERFLOW(T, mul_overflow);          \
        SATURATE(T, add_sat); SATURATE(T, sub_sat);                                               \
    }
#define WIDTH(N)                                                                                  \
    ARITHMETIC(int##N##_t) ARITHMETIC(uint##N##_t)                                                \
    NOINLINE static void test_##N(void) {                                                         \
        test_int##N##_t(), test_uint##N##_t();                                                    \
        SINGLES(uint##N##_t, "count", mix(__builtin_clzg(a, N)), mix(__builtin_ctzg(a, N)), mix(__builtin_popcountg(a))); \
        SINGLES(uint##N##_t, "reverse", mix(__builtin_bitreverse##N(a)));                         \
        PAIRS(uint##N##_t, "rotate", mix(__builtin_rotateleft##N(a, b)), mix(__builtin_rotateright##N(a, b)), \
              mix(__builtin_rotateleft##N(a, 5)), mix((uint##N##_t)(a << 3 | b >> (N - 3))));     \
        PAIRS(uint##N##_t, "funnel", unsigned n = j_ * 3 % N; mix((uint##N##_t)(n ? a << n | b >> (N - n) : a))); \
    }
WIDTH(8) WIDTH(16) WIDTH(32) WIDTH(64)

#define CLAMP(x, low, high) (x < low ? low : x > high ? high : x)

int main(void) {
    test_8(), test_16(), test_32(), test_64();
    SINGLES(uint64_t, "swap", mix(__builtin_bswap16(a)), mix((int16_t)__builtin_bswap16(a)), mix(__builtin_bswap32(a)), mix(__builtin_bswap64(a)));
    SINGLES(int64_t, "find", mix(__builtin_ffsll(a)), mix(__builtin_parityll(a)), mix(__builtin_clrsbll(a)), mix(__builtin_clrsb(a)));
    SINGLES(int32_t, "clamp", mix(CLAMP(a, -128, 127)), mix(CLAMP(a, 0, 255)), mix(CLAMP(a, -128, 128)), mix(CLAMP(a, 1, 255)));
    SINGLES(int64_t, "absolute", mix(__builtin_llabs(a | 1)), mix(__builtin_abs((int)a | 1)));
    PAIRS(int64_t, "mixed overflow", uint32_t r; mix(__builtin_add_overflow(a, (uint64_t)b, &r)), mix(r));
    PAIRS(uint32_t, "mixed overflow", int32_t r; mix(__builtin_mul_overflow(a, (int32_t)b, &r)), mix(r));
    PAIRS(unsigned, "carry", unsigned carry; mix(__builtin_addc(a, b, i_ & 1, &carry)), mix(__builtin_subc(a, b, carry, &carry)), mix(carry));
    SINGLES(uint32_t, "hints", __builtin_prefetch(&a); __builtin_assume(i_ < 99); if (__builtin_expect(a > 5, 0)) mix(a);
            if (i_ > OPAQUE(99)) __builtin_trap(); mix(__builtin_constant_p(a)));
}
