// Division of integers wider than 64 bits, for which the runtime library has no routine.
//! run: linux aarch64 m0plus x86_64
#include "bit_int.h"

#define DIVIDE(T) WIDE_PAIRS(T, "divide", if (b && b != (T)-1) MIX(T, a / b), MIX(T, a % b))

int main(void) {
    DIVIDE(_BitInt(65));
    DIVIDE(unsigned _BitInt(96));
    DIVIDE(_BitInt(128));
    DIVIDE(u128);
}
