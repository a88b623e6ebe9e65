// Plain loops that clang vectorises for NEON and MVE, with reductions, masks, strides and gathers.
//! run: m55
//! run neon: plain_pie -mfpu=neon
//! flags: -fwrapv
#include "check.h"

enum { N = 70 };
static uint8_t bytes[3 * N];
static int16_t halves[2 * N];
static int32_t words[N], out[2 * N];
static float reals[N];

#define LOOPS(X)                                                                              \
    X(sum, r += w[i])                                                                         \
    X(dot, r += h[i] * (int8_t)b[i])                                                          \
    X(wide_sum, wide += (int64_t)w[i] * h[i])                                                 \
    X(largest, r = w[i] > r ? w[i] : r)                                                       \
    X(count, r += b[i] > 100)                                                                 \
    X(any, r |= h[i] < -30000)                                                                \
    X(distance, r += __builtin_abs(b[i] - b[i + N]))                                          \
    X(conditional_store, if (w[i] & 4) o[i] = h[i])                                           \
    X(conditional_load, o[i] = b[i] & 1 ? w[i] : i)                                           \
    X(reverse, o[i] = w[n - 1 - i])                                                           \
    X(deinterleave, o[i] = b[3 * i] + 2 * b[3 * i + 1] - b[3 * i + 2])                        \
    X(interleave, o[2 * i] = h[2 * i + 1], o[2 * i + 1] = h[2 * i] + w[i])                    \
    X(gather, o[i] = w[b[i] & 63])                                                            \
    X(scatter, o[2 * i] = w[i])                                                               \
    X(recurrence, o[i] = w[i] - r, r = w[i])                                                  \
    X(saturate, int s = b[i] + b[i + N]; ((uint8_t *)o)[i] = s > 255 ? 255 : s)               \
    X(bits, o[i] = __builtin_bswap32(w[i]) + __builtin_popcount(w[i]) + __builtin_rotateleft32(w[i], 5)) \
    X(convert, o[i] = f[i] > 0 ? f[i] * 0.25f : (float)h[i])
#define DEFINE(name, ...)                                                                     \
    NOINLINE int64_t name(int32_t *restrict o, const uint8_t *b, const int16_t *h, const int32_t *w, const float *f, int n) { \
        int32_t r = 0;                                                                        \
        int64_t wide = 0;                                                                     \
        for (int i = 0; i < n; i++) { __VA_ARGS__; }                                          \
        return r + wide;                                                                      \
    }
#define RUN(name, ...)                                                                        \
    for (int n = 0; n <= OPAQUE(N); n += 3) mix(name(out, bytes, halves, words, reals, n)), mix_bytes(out, sizeof out); \
    report(#name);
LOOPS(DEFINE)

int main(void) {
    fill(bytes, sizeof bytes, 1), fill(halves, sizeof halves, 2), fill(words, sizeof words, 3);
    EACH(i, reals) reals[i] = halves[i + N];
    LOOPS(RUN)
}
