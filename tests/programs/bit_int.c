// Integers of odd widths, and wider than two registers.
//! run: linux m3 aarch64 m0plus x86_64
//! flags: -fwrapv
#include "bit_int.h"

#define SUITE(T, BITS)                                                                                         \
    NOINLINE T pass_##T(int before, T a, T b) { return before ? a + b : a; }                                   \
    NOINLINE static void test_##T(void) {                                                                      \
        WIDE_PAIRS(T, "arithmetic", MIX(T, a + b), MIX(T, a - b), MIX(T, a * b), MIX(T, (a & b) ^ ~a));        \
        WIDE_PAIRS(T, "shift", unsigned n = (unsigned)b % BITS; MIX(T, a << n), MIX(T, a >> n), MIX(T, a >> (BITS - 1))); \
        WIDE_PAIRS(T, "compare", mix(a < b), mix(a == b), mix(a >= b), MIX(T, a > b ? a : b));                 \
        WIDE_PAIRS(T, "memory and calls", volatile T kept[2] = {a, b}; MIX(T, pass_##T(i_ & 1, kept[0], kept[1]))); \
        WIDE_PAIRS(T, "overflow", T r; mix(__builtin_add_overflow(a, b, &r)), MIX(T, r); mix(__builtin_sub_overflow(a, b, &r))); \
    }
#define WIDTH(BITS)                        \
    typedef _BitInt(BITS) s##BITS;         \
    typedef unsigned _BitInt(BITS) u##BITS; \
    SUITE(s##BITS, BITS) SUITE(u##BITS, BITS)
#define RUN(BITS) test_s##BITS(), test_u##BITS();
#define WIDTHS(X) X(3) X(17) X(24) X(33) X(48) X(63) X(65) X(96) X(128)
WIDTHS(WIDTH)

#define DIVIDE(T) WIDE_PAIRS(T, "divide", if (b && b != (T)-1) MIX(T, a / b), MIX(T, a % b))
#define TO_REAL(T) SINGLES(T, "real", mix_real((float)a), mix_real(a), mix((T)(double)(a / 2)))

int main(void) {
    WIDTHS(RUN)
    DIVIDE(s3); DIVIDE(u17); DIVIDE(s24); DIVIDE(s33); DIVIDE(u48); DIVIDE(s63);
    TO_REAL(s17); TO_REAL(u24); TO_REAL(s33); TO_REAL(u63);
}
