// `long double` on the x87: arithmetic, comparisons, conversions, and every way to pass one.
//! run: x86_64 x86_64_pie
#include "check.h"
#include <complex.h>
#include <math.h>
#include <stdarg.h>

static const volatile long double REALS[] = {0, -0.0L, 0.1L, 1, -2.5L, 0x1p63L - 1, 1e-4940L, 1e4000L, -INFINITY, NAN};
#define REAL(index) REALS[index]
#define REAL_PAIRS(name, ...) PAIRS_OF(REALS, REAL, long double, name, __VA_ARGS__)

NOINLINE static void mix_long(long double value) { value != value ? mix(1) : mix_bytes(&value, 10); }

struct boxed { long double value; };
NOINLINE struct boxed halved(int before, struct boxed box, double after) { return (struct boxed){box.value / 2 + before + after}; }
NOINLINE long double complex turned(long double complex z) { return __builtin_complex(-cimagl(z), creall(z)); }
NOINLINE long double sum(int count, ...) {
    va_list list;
    va_start(list, count);
    long double total = 0;
    while (count--) total += va_arg(list, int), total += va_arg(list, long double);
    va_end(list);
    return total;
}

int main(void) {
    REAL_PAIRS("arithmetic", mix_long(a + b), mix_long(a - b), mix_long(a * b), mix_long(a / b), mix_long(-a), mix_long(fabsl(b)));
    REAL_PAIRS("comparisons", mix(a < b), mix(a <= b), mix(a == b), mix(a != b), mix(isunordered(a, b)), mix_long(a > b ? a : b));
    REAL_PAIRS("library", mix_long(copysignl(a, b)), mix_long(sqrtl(a)), mix_long(fmodl(a, b)), mix_long(floorl(a)), mix(isinf(a)));
    REAL_PAIRS("narrowing", mix_real((double)a), mix_real((float)a), mix_long((double)a), mix_long((float)a));
    SINGLES(int64_t, "from integers", mix_long(a), mix_long((uint64_t)a), mix_long((int)a), mix_long((unsigned)a), mix_long((__int128)a << 9));
    SINGLES(int64_t, "to integers", mix((int64_t)OPAQUE(a * 0.75L)), mix((uint64_t)OPAQUE((uint64_t)a * 1.0L)), mix((int)OPAQUE((int)a / 3.0L)));
    REAL_PAIRS("calls", mix_long(halved(3, (struct boxed){a}, 0.5).value), mix_long(sum(2, 1, a, 2, b));
               long double complex z = turned(__builtin_complex(a, b)); mix_long(creall(z)), mix_long(cimagl(z)));
    // A result that nobody wants must still leave the x87's stack.
    for (int i = 0; i < 20; i++) (void)OPAQUE(&sum)(0);
    printf("%.20Lg\n", OPAQUE(1.0L) / 3);
}
