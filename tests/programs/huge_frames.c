// Frames and offsets beyond the reach of each addressing mode: 1 KB, 4 KB and 64 KB.
//! run: linux m3 m4 aarch64 m0plus x86_64
#include "check.h"

#define TEN(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9)
#define LOAD(n) uint64_t live##n = EDGES[n + 18];
#define USE(n) mix(live##n);
#define LOCALS(p) volatile int8_t p##b = a; volatile int16_t p##h = b; volatile uint64_t p##l = f; volatile float p##s = c; volatile double p##d = e;
#define SHOW(p) mix(p##b), mix(p##h), mix(p##l), mix_real(p##s), mix_real(p##d)

#define FRAME(size)                                                                               \
    struct far##size { char gap[size]; int8_t b; int16_t h; uint64_t l; float s; double d; };     \
    NOINLINE void reach##size(struct far##size *p) { p->b--, p->h -= p->b, p->l += p->h, p->s = p->h, p->d = p->s, p[-1].gap[0]++; } \
    NOINLINE void frame##size(int a, int b, int c, int d, int e, uint64_t f) {                    \
        LOCALS(before_) struct far##size far[2]; LOCALS(after_)                                   \
        TEN(LOAD)                                                                                 \
        fill(far, sizeof far, d), reach##size(&far[1]);                                           \
        TEN(USE)                                                                                  \
        SHOW(before_), SHOW(after_), mix(far[0].gap[0]), mix(far[1].gap[size - 1]), mix(e), mix(f); \
        mix(far[1].b), mix(far[1].h), mix(far[1].l), mix_real(far[1].s), mix_real(far[1].d);     \
    }
#define RUN(size) frame##size(-1, -2, 3, 4, OPAQUE(5), EDGES[21]), report(#size);
#define SIZES(X) X(240) X(500) X(1016) X(2040) X(4090) X(33001) X(70000)
SIZES(FRAME)

struct argument { int words[1500]; };
NOINLINE int by_value(int first, struct argument big, int last) { return mix_bytes(&big, sizeof big), first - last; }

int main(void) {
    SIZES(RUN)
    struct argument big;
    fill(&big, sizeof big, 1), mix(by_value(1, big, OPAQUE(9))), report("argument");
}
