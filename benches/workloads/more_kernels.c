/* Firmware kernels of other shapes than those of kernels.c, likewise in plain C. */
#include <stdint.h>

static inline int32_t clamp(int32_t x, int32_t least, int32_t most) { return x > most ? most : x < least ? least : x; }

uint32_t sad_u8(const uint8_t *a, const uint8_t *b, int n) {
    uint32_t sum = 0;
    for (int i = 0; i < n; i++) sum += __builtin_abs(a[i] - b[i]);
    return sum;
}

uint32_t sum_u8(const uint8_t *a, int n) {
    uint32_t sum = 0;
    while (n-- > 0) sum += *a++;
    return sum;
}

int64_t convolve_q15(const int16_t *a, const int16_t *b, int n) {
    int64_t sum = 0;
    for (int i = 0; i < n; i++) sum += a[i] * b[n - 1 - i];
    return sum;
}

void low_pass_q15(int16_t *restrict out, const int16_t *in, int n) {
    for (int i = 0; i < n; i++, in += 2)
        out[i] = (-1203 * in[0] + 4096 * in[1] + 13491 * in[2] + 13491 * in[3] + 4096 * in[4] - 1203 * in[5]) >> 15;
}

void mix_stereo_q15(int16_t *restrict out, const int16_t *in, int16_t left, int16_t right, int n) {
    for (int i = 0; i < n; i++) out[i] = clamp((in[2 * i] * left + in[2 * i + 1] * right) >> 15, -32768, 32767);
}

void magnitude_squared_q15(uint32_t *restrict out, const int16_t *in, int n) {
    for (int i = 0; i < n; i++) out[i] = (uint32_t)(in[2 * i] * in[2 * i]) + (uint32_t)(in[2 * i + 1] * in[2 * i + 1]);
}

void brighten_u8(uint8_t *pixels, uint8_t by, int n) {
    for (int i = 0; i < n; i++) pixels[i] = pixels[i] + by > 255 ? 255 : pixels[i] + by;
}

void average_u8(uint8_t *restrict out, const uint8_t *a, const uint8_t *b, int n) {
    for (int i = 0; i < n; i++) out[i] = (a[i] + b[i]) >> 1;
}

void sub_relu_q7(int8_t *restrict out, const int8_t *a, const int8_t *b, int n) {
    for (int i = 0; i < n; i++) out[i] = clamp(a[i] - b[i], 0, 127);
}

void grey_from_rgba(uint8_t *restrict out, const uint8_t *in, int n) {
    for (int i = 0; i < n; i++, in += 4) out[i] = (77 * in[0] + 150 * in[1] + 29 * in[2]) >> 8;
}
