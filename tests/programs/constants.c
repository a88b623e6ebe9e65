// Constant operands at the limits of each immediate form, and division by constants.
//! run: linux plain_pie m3 aarch64 aarch64_pie m0plus m23 x86_64 x86_64_pie
//! flags: -fwrapv
#include "check.h"

#define OPERAND(T, k)                                                                                        \
    SINGLES(T, "and " #k, mix(a + (T)k), mix((T)k - a), mix(a * (T)k), mix(a & (T)k), mix(a | (T)k),         \
            mix(a ^ (T)k), mix(a < (T)k), mix(a > (T)k), mix(a == (T)k), mix(a & 1 ? (T)k : a), mix((a & (T)k) != 0));
#define OPERANDS(X, T)                                                                                       \
    X(T, 1) X(T, 7) X(T, 8) X(T, 255) X(T, 256) X(T, 257) X(T, 4095) X(T, 4097) X(T, 0xffff) X(T, 0x10001)   \
    X(T, 0xab00ab00) X(T, 0xabababab) X(T, 0x3fc00) X(T, 0xff0000ff) X(T, 0x7fffffff) X(T, 0x80000000)       \
    X(T, 0x12345678) X(T, -1) X(T, -255) X(T, -4095) X(T, -4097)
#define WIDE_OPERANDS(X, T) X(T, 0xffffffff) X(T, 0x100000000) X(T, 0xffffffff00000001) X(T, 0x123456789abcdef)

#define DIVISOR(T, k) \
    SINGLES(T, "by " #k, mix(a / (T)k), mix(a % (T)k), mix(a % (T)k == 0), mix((T)(a * 0x2545f491) / (T)k));
#define DIVISORS(X, T)                                                                                       \
    X(T, 2) X(T, 3) X(T, 6) X(T, 7) X(T, 10) X(T, 14) X(T, 16) X(T, 641) X(T, 1000003) X(T, 0x7ffffff1)      \
    X(T, 0x80000080) X(T, -2) X(T, -7) X(T, -128)

#define SHIFT(T, n) SINGLES(T, "shift " #n, mix(a << n), mix(a >> n), mix(a >> n & 0x1f), mix(a << n >> n));
#define SHIFTS(X, T) X(T, 1) X(T, 8) X(T, 16) X(T, 24) X(T, 31)
#define WIDE_SHIFTS(X, T) X(T, 32) X(T, 33) X(T, 48) X(T, 63)

#define WORD(T) NOINLINE static void test_##T(void) { OPERANDS(OPERAND, T) DIVISORS(DIVISOR, T) SHIFTS(SHIFT, T) }
#define WIDE(T) \
    NOINLINE static void wide_##T(void) { WIDE_OPERANDS(OPERAND, T) WIDE_OPERANDS(DIVISOR, T) WIDE_SHIFTS(SHIFT, T) }
WORD(int32_t) WORD(uint32_t) WORD(int64_t) WORD(uint64_t) WIDE(int64_t) WIDE(uint64_t)

int main(void) {
    test_int32_t(), test_uint32_t(), test_int64_t(), test_uint64_t(), wide_int64_t(), wide_uint64_t();
    DIVISORS(DIVISOR, uint8_t) DIVISORS(DIVISOR, int16_t)
    SINGLES(int32_t, "least divisor", mix(a / INT32_MIN), mix(a % INT32_MIN));
}
