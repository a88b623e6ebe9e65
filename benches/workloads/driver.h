/* Runs kernel number KERNEL (a -D flag) at many lengths, 0 included, and prints a checksum.
   KERNEL=-1 runs none: subtract its instruction count to get the kernel's own. The includer declares WORDS. */
#include <stdint.h>
#include <stdio.h>

_Alignas(8) static uint32_t a[WORDS], b[WORDS], out[WORDS];
static volatile int kernel = KERNEL; /* Volatile, so that the set-up code is the same for every kernel. */

/* Sets element `i` of the inputs other than `a`. */
static void fill(int i, uint32_t random);
static uint32_t run(int n);

int main(void) {
    uint32_t state = 1, sum = 0;
    for (int i = 0; i < WORDS; i++) {
        state = state * 1664525u + 1013904223u;
        a[i] = state ^ state >> 13;
        fill(i, state);
    }
    for (int n = 0; n <= 300; n++) {
        sum = sum * 31 + run(n);
        sum += out[n / 8] + out[n / 4] + out[n / 2] + out[n];
    }
    for (int i = 0; i < WORDS; i++) sum = sum * 31 + out[i];
    printf("%08x\n", (unsigned)sum);
    return 0;
}
