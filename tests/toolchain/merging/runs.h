/* The fixed half of the programs that runs.rs generates. */
#include <stdint.h>
#include <stdio.h>

/* A type that may overlap any other and has the alignment of its pointer, or its own if that is less. */
#define LOOSE(type, align) \
    typedef type __attribute__((may_alias, aligned(align < sizeof(type) ? align : sizeof(type)))) type##_##align;
#define ALL_LOOSE(type) LOOSE(type, 1) LOOSE(type, 2) LOOSE(type, 4)
ALL_LOOSE(uint8_t) ALL_LOOSE(int8_t) ALL_LOOSE(int16_t) ALL_LOOSE(uint32_t) ALL_LOOSE(uint64_t)
ALL_LOOSE(float) ALL_LOOSE(double)

enum { REGION = 1024, POINTERS = 3 };
typedef uint64_t sequence(uint8_t *, uint8_t *, uint8_t *, unsigned);

static _Alignas(8) uint8_t memory[POINTERS * REGION];
static uint32_t state = 1;

static uint32_t next(void) {
    state = state * 1664525u + 1013904223u;
    return state >> 8;
}

/* Calls a sequence with each misalignment that its pointers allow, and with overlapping ones unless it is restricted. */
static void __attribute__((noinline)) exercise(sequence *run, const int align[POINTERS], int is_restricted) {
    static const uint8_t extremes[] = {0, 0x7f, 0x80, 0xff};
    uint32_t sum = 0;
    for (unsigned trial = 0; trial < 12; trial++) {
        for (unsigned at = 0; at < sizeof memory; at++) memory[at] = trial & 1 ? extremes[next() % 4] : next();
        uint8_t *start[POINTERS];
        for (int index = 0; index < POINTERS; index++) {
            unsigned region = is_restricted || trial % 3 == 0 ? index : 0;
            start[index] = memory + region * REGION + REGION / 2 + (next() % 24 & -align[index]);
        }
        uint64_t result = run(start[0], start[1], start[2], trial % 6);
        sum = sum * 31 + (uint32_t)result * 7 + (uint32_t)(result >> 32);
        for (unsigned at = 0; at < sizeof memory; at++) sum = sum * 31 + memory[at];
    }
    printf("%08x\n", (unsigned)sum);
}
