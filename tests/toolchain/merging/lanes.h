/* Runs the generated sequences, and prints a checksum of each one's results and memory. */
#include <stdint.h>
#include <stdio.h>

#ifdef __ARM_FEATURE_UNALIGNED
enum { STEP = 1 };
#else
enum { STEP = 2 };
#define TRAP_MISALIGNED
#endif
#include "../../programs/trap_misaligned.h"

typedef int8_t __attribute__((may_alias)) s8;
typedef uint8_t u8;
typedef int16_t __attribute__((may_alias, aligned(STEP))) s16;
typedef uint16_t __attribute__((may_alias, aligned(STEP))) u16;

#define SEQUENCE(name) \
    __attribute__((noinline)) uint64_t name(void *restrict own, void *shared, void *first, void *second, uint64_t start, int n)
#define PRODUCT(a, b) (int32_t)((uint32_t)(a) * (uint32_t)(b))

typedef uint64_t (*sequence)(void *restrict, void *, void *, void *, uint64_t, int);
extern const sequence sequences[];

static inline int lesser(int a, int b) { return a < b ? a : b; }
static inline int greater(int a, int b) { return a < b ? b : a; }
static inline int clamp(int x, int least, int most) { return lesser(greater(x, least), most); }

enum { WORDS = 64, RUNS = 96 };
static uint32_t common[WORDS], apart[WORDS], state;

__attribute__((noinline)) void disturb(void) {
    for (int i = 0; i < 12; i++) ((volatile uint32_t *)common)[i] += 0x01030507;
}

static uint32_t random_below(uint32_t limit) {
    state = state * 1664525u + 1013904223u;
    return (uint64_t)state * limit >> 32;
}

__attribute__((noinline)) static uint32_t random_word(int run) {
    static const uint16_t extremes[] = {0x8000, 0x8080, 0x7fff, 0x7f7f, 0xffff, 0x8001, 0, 1};
    if (run < 5) return extremes[run] * 0x10001u;
    if (run % 2) return (uint32_t)extremes[random_below(8)] << 16 | extremes[random_below(8)];
    return random_below(0x10000) << 16 | random_below(0x10000);
}

static void *somewhere_in(uint32_t *words) { return (char *)words + random_below(12 / STEP) * STEP; }

int main(void) {
    for (int index = 0; sequences[index]; index++) {
        uint64_t sum = 0;
        for (int run = 0; run < RUNS; run++) {
            for (int i = 0; i < WORDS; i++) common[i] = random_word(run), apart[i] = i;
            void *own = somewhere_in(apart), *shared = somewhere_in(common);
            void *first = somewhere_in(common), *second = somewhere_in(common);
            uint64_t start = random_word(run) * 0x100000001u;
            trap_misaligned(1);
            sum = sum * 31 + sequences[index](own, shared, first, second, start, (run + 20) % 37);
            trap_misaligned(0);
            for (int i = 0; i < WORDS; i++) sum = sum * 31 + (common[i] ^ apart[i] * 3);
        }
        printf("f%d %08x%08x\n", index, (unsigned)(sum >> 32), (unsigned)sum);
    }
    return 0;
}
