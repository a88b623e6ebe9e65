// Floating-point arithmetic, compares with NaNs, and conversions, with each kind of FPU and with none.
//! run: linux plain_pie m3 m4 m4_softfp m7 m33 aarch64 aarch64_pie m0plus x86_64 x86_64_pie
//! flags: -ffp-contract=off -fno-math-errno
#include "check.h"

static const volatile double REALS[] = {
    0.0, -0.0, 1, -1, 0.5, -2.5, 3.5, 0.1, 127.9, -128.9, 65535.5, 16777217, 2147483520, -2147483648.0, 4294967040.0,
    4294967296.5, 9e18, -9e18, 1.8e19, 1e-40, 3e38, 5e-324, 1.7e308, __builtin_inf(), -__builtin_inf(), __builtin_nan(""),
};
#define REAL(index) REALS[index]
#define REAL_PAIRS(T, name, ...) PAIRS_OF(REALS, REAL, T, name, __VA_ARGS__)
#define COMPARE(T, test) \
    REAL_PAIRS(T, #test, mix(test), mix(!(test)), mix_real(test ? a : b), mix(test ? i_ : j_); if (test) mix(7))
#define TO_INTEGER(I, low, high) if (a > low && a < high) mix((I)a);

#define SUITE(T, f)                                                                                             \
    NOINLINE static void test_##T(void) {                                                                       \
        REAL_PAIRS(T, "arithmetic", mix_real(a + b), mix_real(a - b), mix_real(a * b), mix_real(a / b));        \
        REAL_PAIRS(T, "products", mix_real(-(a * b)), mix_real(a * b + a), mix_real(a - a * b), mix_real(-a - a * b)); \
        REAL_PAIRS(T, "constants", mix_real(a + 0), mix_real(a * -0.125f), mix_real(31 - a), mix_real(a / (T)0.3)); \
        REAL_PAIRS(T, "signs", mix_real(-a), mix_real(__builtin_fabs##f(a)); if (b == b) mix_real(__builtin_copysign##f(a, b))); \
        REAL_PAIRS(T, "min max", if (a != b) mix_real(__builtin_fmin##f(a, b)), mix_real(__builtin_fmax##f(a, b))); \
        REAL_PAIRS(T, "remainder root", mix_real(__builtin_fmod##f(a, b)), mix_real(__builtin_sqrt##f(a)));     \
        REAL_PAIRS(T, "round", mix_real(__builtin_floor##f(a)), mix_real(__builtin_ceil##f(a)),                 \
                   mix_real(__builtin_trunc##f(a)), mix_real(__builtin_round##f(a)), mix_real(__builtin_rint##f(a))); \
        REAL_PAIRS(T, "classify", mix(__builtin_isnan(a)), mix(__builtin_isinf(a)), mix(__builtin_isfinite(a)), \
                   mix(__builtin_isnormal(a)), mix(__builtin_fpclassify(0, 1, 2, 3, 4, a)); if (a == a) mix(!__builtin_signbit(a))); \
        COMPARE(T, a < b); COMPARE(T, a <= b); COMPARE(T, a == b); COMPARE(T, a != b); COMPARE(T, a >= b);      \
        COMPARE(T, a > b); COMPARE(T, a < 0); COMPARE(T, 0 == b); COMPARE(T, !(a < b)); COMPARE(T, !(a >= b));  \
        COMPARE(T, __builtin_isunordered(a, b)); COMPARE(T, __builtin_islessgreater(a, b));                     \
        REAL_PAIRS(T, "to integer", mix_real((float)a); TO_INTEGER(int8_t, -129., 128.) TO_INTEGER(uint16_t, -1., 65536.) \
                   TO_INTEGER(int32_t, -2147483649., 0x1p31) TO_INTEGER(uint32_t, -1., 0x1p32)                  \
                   TO_INTEGER(int64_t, -0x1p63, 0x1p63) TO_INTEGER(uint64_t, -1., 0x1p64) mix((_Bool)a));       \
        SINGLES(uint64_t, "to " #T, mix_real((T)a), mix_real((T)(int64_t)a), mix_real((T)(uint32_t)a),          \
                mix_real((T)(int32_t)a), mix_real((T)(int16_t)a), mix_real((T)(uint8_t)a));                     \
        SINGLES(int8_t, #T " library", T x = a; mix_real(__builtin_fma##f(x, x, 3)), mix_real(__builtin_sin##f(x)), \
                mix_real(__builtin_cos##f(x)), mix_real(__builtin_exp##f(x)), mix_real(__builtin_log##f(x)),    \
                mix_real(__builtin_pow##f(x, 1.5f)), mix_real(__builtin_powi##f(x, a & 3)),                     \
                mix_real(__builtin_ldexp##f(x, a)), mix(__builtin_lround##f(x / 4)); int exponent;              \
                mix_real(__builtin_frexp##f(x, &exponent)), mix(exponent));                                     \
        PAIRS(int8_t, #T " complex", _Complex T z = __builtin_complex((T)a, (T)b); z = z * z / (z + 0.5f);      \
              mix_real(__real__ z), mix_real(__imag__ z));                                                      \
    }
SUITE(float, f)
SUITE(double, )

int main(void) {
    test_float();
    test_double();
}
