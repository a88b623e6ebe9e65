#include <stdint.h>
#include <stdio.h>

enum { TAPS = 8, SAMPLES = 16 };
int16_t taps[TAPS] = { -1200, 1500, 6200, 9884, 9884, 6200, 1500, -1200 };

int16_t saturate(int64_t x) {
    if (x > 32767) return 32767;
    else if (x < -32768) return -32768;
    return (int16_t)x;
}

int16_t filter_fixed(int16_t *window) {
    int64_t sum = 1 << 14;
    for (int tap = 0; tap < TAPS; tap++) sum += window[tap] * taps[tap];
    return saturate(sum >> 15);
}

float filter_float(int16_t *window) {
    float sum = 0;
    for (int tap = 0; tap < TAPS; tap++) sum += (float)window[tap] * ((float)taps[tap] / 32768);
    return sum;
}

int main(void) {
    int16_t signal[SAMPLES] = { 0 };
    for (int i = 0; i < SAMPLES; i++) {
        if (i < TAPS) signal[i] = -8192;
        else signal[i] = 32000;
    }
    for (int i = 0; i < SAMPLES - TAPS + 1; i++) printf("%6d %8.1f\n", filter_fixed(&signal[i]), filter_float(&signal[i]));
    return 0;
}
