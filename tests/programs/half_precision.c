// Arithmetic in half precision, alone and in loops that clang vectorises.
//! run: m55
//! flags: -ffp-contract=off
#include "check.h"

typedef _Float16 half;
static const volatile half VALUES[] = {0, -0.0, 1, -1.5, 0.3333, 2.5, 6e-8, -3e-5, 255.9, -2047, 65504, __builtin_inf(), __builtin_nan("")};
#define VALUE(index) VALUES[index]
enum { N = 43 };
static half in[3 * N], out[2 * N];
static short whole[N];
static float wide[N];

#define LOOP(name, statement)                                                                 \
    NOINLINE void name(half *restrict to, const half *a, const half *b, half k, int n) {      \
        for (int i = 0; i < n; i++) statement;                                                \
    }
LOOP(scale, to[i] = a[i] * k)
LOOP(blend, to[i] = a[i] < b[i] ? a[i] - k : -b[i])
LOOP(fused, to[i] = __builtin_elementwise_fma(-a[i], b[i], to[i]))
LOOP(divide, to[i] = a[i] / b[i])
LOOP(pairs, (to[2 * i] = a[2 * i] + a[2 * i + 1], to[2 * i + 1] = __builtin_fabsf16(b[i])))
LOOP(backwards, to[i] = a[n - i] + k)
LOOP(round_trip, (whole[i] = b[i], to[i] = (half)(short)(i * 77) + __builtin_floorf16(a[i])))
LOOP(widen, (wide[i] = a[i], to[i] = (half)(wide[i] * 3 + i)))
LOOP(scattered, to[i] = a[(whole[i] & 31) + 1])

NOINLINE half many(half a, float b, half c, double d, half e) { return a * c + e - (half)(b + d); }

int main(void) {
    PAIRS_OF(VALUES, VALUE, half, "arithmetic", mix_real(a + b), mix_real(a - b), mix_real(a * b), mix_real(a / b), mix_real(-a));
    PAIRS_OF(VALUES, VALUE, half, "order", mix(a < b), mix(a >= b), mix(a == b), mix(a != 0), mix_real(a > b ? a : 7));
    PAIRS_OF(VALUES, VALUE, half, "calls", mix_real(many(a, 2, b, 0.25, a)), mix_real(__builtin_elementwise_fma(a, b, -b)));
    SINGLES(int, "from integers", mix_real((half)a), mix_real((half)(unsigned)a), mix_real((half)(signed char)a));
    for (int i = 0; i < 11; i++) mix((int)VALUES[i]), mix_real(__builtin_ceilf16(VALUES[i]));
    report("to integers");
    EACH(i, in) in[i] = (half)(int8_t)(i * 37 + 1) / (i % 7 ? 8 : 30000);
    void (*const loops[])(half *, const half *, const half *, half, int) = {
        scale, blend, fused, divide, pairs, backwards, round_trip, widen, scattered,
    };
    EACH(which, loops) {
        for (int n = 0; n <= N; n += 1 + n / 8) {
            loops[which](out, in + 1, in + N, 1.25, n);
            EACH(i, out) mix_real(out[i]);
            mix_bytes(whole, sizeof whole), mix_bytes(wide, sizeof wide);
        }
        report("loop");
    }
}
