// Integers that are computed on in memory.
//! run: linux aarch64 m0plus x86_64
//! flags: -fwrapv -Xclang -fexperimental-max-bitint-width=2048
//! reference: O0
#include "check.h"

#define MIX(T, value) ({ T wide_ = (value); mix(wide_), mix(wide_ >> 64), mix(wide_ >> 128), mix(wide_ >> (BITS - 64)); })
/* Each is also shifted by some amount, so that every word has its turn. */
#define SPREAD(index) ((Wide)(int64_t)EDGES[index] << index * 37 % (BITS - 64) ^ index)
#define SUITE(name, T, bits)                                                                        \
    NOINLINE static void name(void) {                                                               \
        typedef T _BitInt(bits) Wide;                                                               \
        enum { BITS = bits };                                                                       \
        PAIRS_OF(EDGES, SPREAD, Wide, "arithmetic", MIX(Wide, a + b), MIX(Wide, a - b), MIX(Wide, a * b), mix(a < b)); \
        PAIRS_OF(EDGES, SPREAD, Wide, "division", if (b && i_ % 4 == 1) MIX(Wide, a / b), MIX(Wide, a % b)); \
        PAIRS_OF(EDGES, SPREAD, Wide, "shifts", unsigned n = (unsigned)b % BITS; MIX(Wide, a << n), MIX(Wide, a >> n)); \
    }
SUITE(narrow, signed, 257) SUITE(whole_words, unsigned, 320) SUITE(odd, signed, 521)

int main(void) {
    narrow(), whole_words(), odd();
    return 0;
}
