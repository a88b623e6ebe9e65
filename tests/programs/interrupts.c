// Cortex-M interrupt handlers run, on an aligned stack, and leave the interrupted code's values alone.
//! run: m3 m4 m7 m33 m55 m0plus
#include "check.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define ICSR REGISTER(0xe000ed04)
#define VTOR REGISTER(0xe000ed08)
enum { PEND_SV = 14, SYS_TICK = 15, SET_PEND_SV = 1 << 28, SET_SYS_TICK = 1 << 26 };

static volatile unsigned taken, misalignment;
static volatile float level = 1;
static _Alignas(1024) void (*volatile vectors[16])(void);

NOINLINE static void note_alignment(void) {
    long long slot;
    misalignment |= (uintptr_t)OPAQUE(&slot) % 8;
}

__attribute__((interrupt)) void busy_handler(void) {
    uint64_t a = EDGES[21], b = EDGES[28], c = EDGES[20];
    float before = level;
    note_alignment(), mix(a), mix(b), mix(c), mix(a * b + c);
    level = before + 0.5f, taken++;
}

__attribute__((interrupt("IRQ"))) void leaf_handler(void) { taken++; }

int main(void) {
    vectors[PEND_SV] = busy_handler, vectors[SYS_TICK] = leaf_handler;
    VTOR = (uintptr_t)vectors;
    uint64_t a = EDGES[21], b = EDGES[22], c = EDGES[28];
    float x = level;
    for (unsigned round = 0; round < 20; round++) {
        ICSR = round & 1 ? SET_PEND_SV : SET_SYS_TICK;
        while (taken == round) {}
        a += b, b ^= c >> 3, c -= a, x += level;
    }
    mix(a), mix(b), mix(c), mix_real(x), report("values");
    printf("taken %u, misaligned by %u\n", taken, misalignment);
}
