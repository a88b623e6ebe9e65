// `roundeven` ignores the rounding mode, and only `rint` raises the inexact exception.
//! run: linux aarch64
//! flags: -fno-math-errno
#include <fenv.h>

#include "check.h"

static const volatile double VALUES[] = {0.25, 0.5, -0.5, 0.75, 1.5, 2.5, -2.5, 3, 8388607.5, 4503599627370494.5, 1e300, -0.0};
static const int MODES[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};

#define TRY(T, function)                                                   \
    EACH(mode, MODES) EACH(index, VALUES) {                                \
        static volatile T in, out;                                         \
        in = VALUES[index];                                                \
        fesetround(MODES[mode]), feclearexcept(FE_ALL_EXCEPT);             \
        out = __builtin_##function(in);                                    \
        int is_inexact = fetestexcept(FE_INEXACT) != 0;                    \
        fesetround(FE_TONEAREST), mix_real(out), mix(is_inexact);          \
    }                                                                      \
    report(#function);

int main(void) {
    TRY(float, rintf) TRY(float, nearbyintf) TRY(float, roundevenf)
    TRY(double, rint) TRY(double, nearbyint) TRY(double, roundeven)
    TRY(long double, rintl) TRY(long double, nearbyintl) TRY(long double, roundevenl)
    return 0;
}
