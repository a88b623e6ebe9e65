/* Runs each kernel of kernels.c and more_kernels.c at every length from 0 to 70, with guard bytes on both sides of
   what it may write. It prints a checksum for each kernel, and fails if any byte that it must not write has changed. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "kernels.h"

enum { LONGEST = 70, GUARD = 64, BYTES = 24 * LONGEST + 64, KERNELS = 20 };
_Alignas(8) static struct { uint8_t a[BYTES], b[BYTES], out[GUARD + BYTES + GUARD]; float reals[LONGEST + 16]; } now, start;

/* Gives the number of bytes that the kernel may write. */
static int run(int kernel, int n, int64_t *result) {
    void *a = now.a, *b = now.b, *out = now.out + GUARD;
    switch (kernel) {
    case 0: return *result = dot_q15(a, b, n), 0;
    case 1: return *result = energy_q15(a, n), 0;
    case 2: return fir8_q15(out, a, b, n), 2 * n;
    case 3: return complex_mul_q15(out, a, b, n), 8 * n;
    case 4: return *result = dot_q7(a, b, n), 0;
    case 5: return add_sat_q15(out, a, b, n), 2 * n;
    case 6: return scale_add_f32(out, now.reals, 0.25f, n), 4 * n;
    case 7: return xor_blocks(out, a, b, n), 16 * n;
    case 8: return *result = copy_odd_keys(out, a, n), 24 * *result;
    case 9: return add_u64(out, a, b, n), 8 * n;
    case 10: return *result = sad_u8(a, b, n), 0;
    case 11: return *result = sum_u8(a, n), 0;
    case 12: return *result = convolve_q15(a, b, n), 0;
    case 13: return low_pass_q15(out, a, n), 2 * n;
    case 14: return mix_stereo_q15(out, a, 30000, n * -400, n), 2 * n;
    case 15: return magnitude_squared_q15(out, a, n), 4 * n;
    case 16: return brighten_u8(out, 3 * n, n), n;
    case 17: return average_u8(out, a, b, n), n;
    case 18: return sub_relu_q7(out, a, b, n), n;
    default: return grey_from_rgba(out, a, n), n;
    }
}

int main(void) {
    uint32_t state = 1;
    for (unsigned i = 0; i < sizeof start; i++) ((uint8_t *)&start)[i] = (state = state * 1664525u + 1013904223u) >> 24;
    /* Halfwords of b stay within -512..511, so no 32-bit sum overflows. */
    for (int i = 1; i < BYTES; i += 2) start.b[i] = (int8_t)start.b[i] >> 6;
    for (int i = 0; i < LONGEST + 16; i++) start.reals[i] = (int8_t)start.a[i];
    for (int kernel = 0; kernel < KERNELS; kernel++) {
        uint32_t sum = 0;
        for (int n = 0; n <= LONGEST; n++) {
            int64_t result = 0;
            now = start;
            int written = run(kernel, n, &result);
            sum = (sum * 31 + result) * 31 + (result >> 32);
            for (int i = GUARD; i < GUARD + written; i++) sum = sum * 31 + now.out[i], now.out[i] = start.out[i];
            if (memcmp(&now, &start, sizeof now)) return printf("kernel %d writes outside at length %d\n", kernel, n), 1;
        }
        printf("kernel %d: %08x\n", kernel, (unsigned)sum);
    }
    return 0;
}
