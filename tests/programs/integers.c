// Arithmetic, shifts and compares of the standard widths, at edge values.
//! run: linux plain_pie m3 aarch64 aarch64_pie m0plus x86_64 x86_64_pie
//! flags: -fwrapv
#include "check.h"

#define SUITE(T, BITS, MIN)                                                                                   \
    NOINLINE static void test_##T(void) {                                                                     \
        PAIRS(T, "add sub", mix((T)(a + b)), mix((T)(a - b)), mix((T)-a));                                    \
        PAIRS(T, "mul", mix((T)(a * b)), mix((T)(a * b + a)), mix((T)(a - a * b)));                           \
        PAIRS(T, "div rem", if (b && !(a == MIN && b == (T)-1)) mix((T)(a / b)), mix((T)(a % b)));            \
        PAIRS(T, "logic", mix((T)(a & b)), mix((T)(a | b)), mix((T)(a ^ b)), mix((T)(a & ~b)), mix((T)(a | ~b))); \
        PAIRS(T, "shift", int n = b & (BITS - 1); mix((T)(a << n)), mix((T)(a >> n)));                        \
        PAIRS(T, "shifted", mix((T)(a + (b << 3))), mix((T)((a >> 5) - b)), mix((T)(a ^ b >> (BITS - 1))));   \
        PAIRS(T, "compare", mix(a < b), mix(a <= b), mix(a == b), mix(a != b), mix(a >= b), mix(a > b));      \
        PAIRS(T, "branch", if (a < b) mix(1); if (a >= (T)(b + 1)) mix(2); if (a == b || !a) mix(3));         \
        PAIRS(T, "select", mix(a < b ? a : b), mix(a > b ? a : b), mix(a < 0 ? (T)-a : a), mix((a > b) - (a < b))); \
        SINGLES(T, "convert", mix((int8_t)a), mix((uint8_t)a), mix((int16_t)a), mix((uint16_t)a), mix((int32_t)a), \
                mix((uint32_t)a), mix((_Bool)a));                                                             \
    }
SUITE(int8_t, 8, INT8_MIN)
SUITE(uint8_t, 8, 0)
SUITE(int16_t, 16, INT16_MIN)
SUITE(uint16_t, 16, 0)
SUITE(int32_t, 32, INT32_MIN)
SUITE(uint32_t, 32, 0)
SUITE(int64_t, 64, INT64_MIN)
SUITE(uint64_t, 64, 0)

NOINLINE static void test_long_multiplies(void) {
    PAIRS(int32_t, "long", mix((int64_t)a * b), mix((int64_t)a * b >> 32), mix((int64_t)a * b + EDGES[21]));
    PAIRS(uint32_t, "long", mix((uint64_t)a * b), mix((uint64_t)a * b >> 32), mix((uint64_t)a * b + a + b));
    PAIRS(int32_t, "mixed signs", mix((int64_t)a * (uint32_t)b));
    PAIRS(int32_t, "halves", mix((int16_t)a * (b >> 16)), mix((a >> 16) * (b >> 16) + a), mix((int64_t)a * (int16_t)b >> 16));
}

int main(void) {
    test_int8_t(), test_uint8_t(), test_int16_t(), test_uint16_t();
    test_int32_t(), test_uint32_t(), test_int64_t(), test_uint64_t();
    test_long_multiplies();
}
