// Dense, sparse, wide and far-reaching switches.
//! run: linux plain_pie m3 aarch64 aarch64_pie m0plus m23 x86_64 x86_64_pie
#include "check.h"

#define CASE(k) case k: mix(k); break;
#define FALL(k) case k: mix(~(k));
#define FAR(k) case k: mix(EDGES[(k) & 31] * (k)), mix(EDGES[(k) * 7 & 31] / (x | 1)); break;
#define X4(X, k) X(k) X(k + 1) X(k + 2) X(k + 3)
#define X16(X, k) X4(X, k) X4(X, k + 4) X4(X, k + 8) X4(X, k + 12)
#define X64(X, k) X16(X, k) X16(X, k + 16) X16(X, k + 32) X16(X, k + 48)
#define SWITCHES(X)                                                                                          \
    X(dense, int, X16(FALL, 0) break;)                                                                       \
    X(around_zero, int, X16(CASE, -9) X4(FALL, 9) break;)                                                    \
    X(clusters, int, X16(FAR, -200) CASE(0) X16(FAR, 100) CASE(0x8000) X4(CASE, INT32_MAX - 3) X4(CASE, INT32_MIN)) \
    X(sparse, unsigned, CASE(1) CASE(77) CASE(256) CASE(0xffff) CASE(0x800000) CASE(0x80000000) CASE(0xffffffff)) \
    X(top, unsigned, X16(FAR, 0xfffffff0))                                                                   \
    X(far, int, X64(FAR, 0) X64(FAR, 64) X64(FAR, 130))                                                      \
    X(ranges, int, case -50 ... -3: mix(1); break; case 5 ... 290: mix(2); break; case 1000 ... 70000: mix(3); break;) \
    X(bit_test, int, case ' ': case '\t': case '\n': case '\r': case ',': mix(1); break; case 11: case 40: mix(2); break;) \
    X(byte, int8_t, X16(FAR, -128) X16(FAR, 112) CASE(0))                                                    \
    X(half, uint16_t, X16(FAR, 0xfff0) X4(CASE, 0x7ffe))                                                     \
    X(wide, int64_t, X16(FAR, -4) X16(FAR, 0xfffffff8ll) CASE(INT64_MIN) CASE(INT64_MAX) CASE(-0x100000000))  \
    X(odd_width, _BitInt(5), X16(FAR, -16) X4(CASE, 12))                                                     \
    X(only_default, int, )
#define DEFINE(name, T, ...) NOINLINE static void name(T x) { switch (x) { __VA_ARGS__ default: mix(12345); } }
#define RUN(name, T, ...) EACH(i, EDGES) for (int k = -20; k < 200; k++) name((T)(EDGES[i] + k)); report(#name);
SWITCHES(DEFINE)

NOINLINE static const char *lookup(unsigned x) {
    switch (x) {
    case 0: return "zero";
    case 1: return "one";
    case 2: return "two";
    case 4: return "four";
    default: return "many";
    }
}

NOINLINE static int exhaustive(unsigned x, int y) {
    switch (x % 5) {
    case 0: return y + 1;
    case 1: return y * y;
    case 2: return y >> 2;
    case 3: return -y;
    case 4: return y ^ 99;
    default: __builtin_unreachable();
    }
}

/* Jumps into the middle of a loop. */
NOINLINE static void unrolled(int n) {
    int rounds = (n + 3) / 4;
    switch (n % 4) {
    case 0: do { mix(n++);
    case 3:      mix(n += 2);
    case 2:      mix(n ^= 5);
    case 1:      mix(n *= 3);
            } while (--rounds > 0);
    }
}

int main(void) {
    SWITCHES(RUN)
    for (int i = 1; i < OPAQUE(20); i++) mix_bytes(lookup(i - 1), 4), mix(exhaustive(i, i + 50)), unrolled(i);
    report("others");
}
