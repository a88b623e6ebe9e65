/* Runs each generated loop at every length, and prints a checksum of what it returns and of all that it could write. */
#include <stdint.h>
#include <stdio.h>

typedef uint64_t (*loop)(void *out, const void *first, const void *second, const float *reals, int k, int n);
extern const loop loops[];

/* A loop takes up to four elements of eight bytes each time round, and a few more. */
enum { LONGEST = 70, WORDS = 8 * LONGEST + 32, GUARD = 16 };
_Alignas(8) static uint32_t out[GUARD + WORDS + GUARD], first[WORDS], second[WORDS];
static float reals[WORDS];
static uint32_t state = 1;

static uint32_t next(void) {
    state = state * 1664525u + 1013904223u;
    return state ^ state >> 15;
}

/* One word in four has lanes at their limits. */
static uint32_t sample(void) {
    static const uint32_t edges[] = {0, 0xffffffff, 0x80008000, 0x7fff7fff, 0x80000000, 0x7fffffff, 0x80808080, 0x7f01ff00};
    return next() & 3 ? next() : edges[next() & 7];
}

/* With -ffast-math a zero may have either sign, in half a word too. */
static uint32_t unsigned_zeros(uint32_t word) { return (word & 0x7fff ? word & 0xffff : 0) | (word & 0x7fff0000 ? word & 0xffff0000 : 0); }

int main(void) {
    for (int i = 0; i < WORDS; i++) first[i] = sample(), second[i] = sample(), reals[i] = (int8_t)next();
    for (int index = 0; loops[index]; index++) {
        uint32_t sum = 0;
        for (int n = 0; n <= LONGEST; n++) {
            for (int i = 0; i < GUARD + WORDS + GUARD; i++) out[i] = i * 2654435761u;
            uint64_t result = loops[index](out + GUARD, first, second, reals, (int8_t)next(), n);
            sum = (sum * 31 + result) * 31 + (result >> 32);
            for (int i = 0; i < GUARD + WORDS + GUARD; i++) sum = (sum ^ sum >> 13) * 33 + unsigned_zeros(out[i]);
        }
        printf("f%d: %08x\n", index, (unsigned)sum);
    }
    return 0;
}
