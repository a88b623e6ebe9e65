// Hardware loops and tail predication, for each type of element and at every length. The bytes round each output, and
// the elements past the length, go into the checksum too.
//! run: m55
//! run size: m55 -Os
//! flags: -fwrapv -ffp-contract=off
#include "check.h"

enum { N = 70, MARGIN = 16 };
NOINLINE static int opaque(int x) { return OPAQUE(x) + 1; }

#define EACH_ELEMENT for (int i = 0; i < n; i++)
#define SHAPES(X, T)                                                                       \
    X(T, copy, EACH_ELEMENT o[i] = a[i] + 1)                                               \
    X(T, fill, EACH_ELEMENT o[i] = k * 3)                                                  \
    X(T, combine, EACH_ELEMENT o[i] = a[i] * k + b[i])                                     \
    X(T, widen, EACH_ELEMENT o[i] = ((const int8_t *)a)[i] + b[i])                         \
    X(T, sum, EACH_ELEMENT r += a[i])                                                      \
    X(T, shifted_sum, EACH_ELEMENT r += a[i] + 7)                                          \
    X(T, dot, EACH_ELEMENT r += a[i] * b[i])                                               \
    X(T, narrow_sum, T s = 0; EACH_ELEMENT s += a[i] - k; r = s)                           \
    X(T, wide_sum, int64_t s = 0; EACH_ELEMENT s += (int32_t)a[i]; r = s ^ s >> 32)        \
    X(T, smallest, T m = 100; EACH_ELEMENT m = a[i] < m ? a[i] : m; r = m)                 \
    X(T, conditional, EACH_ELEMENT if (a[i] > b[i]) o[i] = k)                              \
    X(T, choose, EACH_ELEMENT o[i] = a[i] > k ? b[i] : a[i])                               \
    X(T, index, EACH_ELEMENT o[i] = a[i] + i)                                              \
    X(T, last, T t = 0; EACH_ELEMENT o[i] = t = a[i] + b[i]; r = t)                        \
    X(T, stride, for (int i = 0; i < n; i += 2) o[i] = a[i / 2])                           \
    X(T, down, while (n--) o[n] = a[n] - r++)                                              \
    X(T, calls, EACH_ELEMENT o[i] = opaque(a[i]))                                          \
    X(T, nested, for (int j = 0; j < 3; j++) EACH_ELEMENT o[i] += a[i] * (T)j, r += b[i])
#define TYPES(X) SHAPES(X, uint8_t) SHAPES(X, int16_t) SHAPES(X, int32_t) SHAPES(X, float)

#define DEFINE(T, name, ...)                                                               \
    NOINLINE int32_t name##_##T(T *restrict o, const T *a, const T *b, T k, int n) {       \
        int32_t r = 0;                                                                     \
        __VA_ARGS__;                                                                       \
        return r;                                                                          \
    }
TYPES(DEFINE)

#define DEFINE_RUN(T, name, ...)                                                           \
    NOINLINE static void run_##name##_##T(void) {                                          \
        T in[2 * N], out[N + 2 * MARGIN];                                                  \
        EACH(i, in) in[i] = (int8_t)((i + 1) * 2654435761u >> 24);                         \
        for (int n = 0; n <= OPAQUE(N); n++) {                                             \
            EACH(i, out) out[i] = i;                                                       \
            mix(name##_##T(out + MARGIN, in, in + N, 5, n)), mix_bytes(out, sizeof out);   \
        }                                                                                  \
        report(#name " " #T);                                                              \
    }
TYPES(DEFINE_RUN)

#define RUN(T, name, ...) run_##name##_##T();
int main(void) { TYPES(RUN) }
