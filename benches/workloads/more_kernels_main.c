/* Runs one kernel of more_kernels.c. */
enum { WORDS = 512 };
#include "driver.h"

#include "kernels.h"

static void fill(int i, uint32_t random) { b[i] = a[i] * 2654435761u; }

static uint32_t run(int n) {
    switch (kernel) {
    case 0: return sad_u8(a, b, n);
    case 1: return sum_u8(a, n);
    case 2: { int64_t sum = convolve_q15(a, b, n); return sum ^ sum >> 32; }
    case 3: low_pass_q15(out, a, n); break;
    case 4: mix_stereo_q15(out, a, 30000, n * -100, n); break;
    case 5: magnitude_squared_q15(out, a, n); break;
    case 6: brighten_u8(out, n % 5, n); break;
    case 7: average_u8(out, a, b, n); break;
    case 8: sub_relu_q7(out, a, b, n); break;
    case 9: grey_from_rgba(out, a, n); break;
    }
    return 0;
}
