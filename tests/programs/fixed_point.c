// The fixed-point types of Embedded C, at their edges.
//! run: linux m3 m55 aarch64 m0plus x86_64
//! flags: -ffixed-point
#include "check.h"

/* To divide the wider types, llc calls functions that only 64-bit libraries have. */
#define DIVIDES(Bits) (sizeof(Bits) < sizeof(long) || sizeof(long) == 8)
#define WITH(T, Bits, name, condition, result)                          \
    PAIRS(Bits, #T " " name, union { Bits bits; T real; } x = {a}, y = {b}, z; \
          if (condition) z.real = result, mix(z.bits))
/* Without saturation, a result that does not fit is undefined. */
#define SUITE(name, T, Bits)                                            \
    NOINLINE static void name(void) {                                   \
        WITH(_Sat T, Bits, "*", 1, x.real * y.real);                    \
        WITH(_Sat T, Bits, "/", DIVIDES(Bits) && b, x.real / y.real);                    \
        WITH(T, Bits, "*", (x.bits >>= 4 * sizeof a, 1) && (y.bits >>= 4 * sizeof a, 1), x.real * y.real); \
        WITH(T, Bits, "/", DIVIDES(Bits) && (x.bits >>= 4 * sizeof a + 1, b >> (4 * sizeof a + 1) > 0), x.real / y.real);   \
    }
#define TYPES(X)                                                        \
    X(short_fract, short _Fract, int8_t) X(unsigned_fract, unsigned _Fract, uint16_t) X(long_fract, long _Fract, int32_t) \
    X(short_accum, short _Accum, int16_t) X(unsigned_accum, unsigned _Accum, uint32_t) X(long_accum, long _Accum, int64_t) \
    X(unsigned_long_accum, unsigned long _Accum, uint64_t)
TYPES(SUITE)

#define RUN(name, T, Bits) name();
int main(void) {
    TYPES(RUN)
    return 0;
}
