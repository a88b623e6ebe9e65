// More live values than registers, of all kinds, across calls and around loops that permute them.
//! run: linux m3 m4 aarch64 m0plus x86_64
#include "check.h"

#define SIX(X) X(0, 1) X(1, 2) X(2, 3) X(3, 4) X(4, 5) X(5, 6)
#define ALL(X) SIX(X) X(6, 7) X(7, 8) X(8, 9) X(9, 10) X(10, 11) X(11, 12) X(12, 13) X(13, 14) X(14, 15) X(15, 16) X(16, 0)
#define DEFINE(n, next) \
    uint32_t w##n = OPAQUE(n); uint64_t l##n = EDGES[n + 12]; float f##n = OPAQUE(n + 0.5f); double d##n = OPAQUE(n - 0.25);
#define SAVE(n, next) uint32_t old_w##n = w##n; uint64_t old_l##n = l##n; float old_f##n = f##n; double old_d##n = d##n;
#define ROTATE(n, next) w##n = old_w##next, l##n = old_l##next, f##n = old_f##next, d##n = old_d##next;
#define STEP(n, next) w##n += l##next >> 29, l##n ^= (uint64_t)w##next * w##n, f##n -= d##next, d##n += f##next;
#define MIX(n, next) mix(w##n), mix(l##n), mix_real(f##n), mix_real(d##n);

NOINLINE static uint32_t swaps(uint32_t a, uint32_t b, int n) {
    uint32_t previous = 0;
    for (; n > 0; n--) previous = a, a = b, b = n & 2 ? previous : previous + 1;
    return a * 5 + b * 3 + previous;
}

int main(void) {
    ALL(DEFINE)
    for (int round = 0; round < OPAQUE(40); round++) {
        ALL(SAVE) ALL(ROTATE)
        if (round % 3 == 0) { ALL(STEP) }
        if (round % 4 == 0) { SIX(MIX) }
    }
    ALL(MIX)
    report("rotation");
    for (int n = 0; n < OPAQUE(9); n++) mix(swaps(OPAQUE(10), OPAQUE(200), n));
    report("swaps");
}
