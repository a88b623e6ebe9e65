// Copies and fills while the vector unit is off, as in a reset handler, and after an instruction that needs it.
//! run: m55
//! flags: -fno-vectorize -fno-slp-vectorize
#include "check.h"

#define ACCESS_CONTROL (*(volatile uint32_t *)0xe000ed88)
#define UNIT_ON 0xf00000

static unsigned char buffer[400];
static volatile float gain = 1.5f;

NOINLINE static void switch_unit(uint32_t bits) {
    ACCESS_CONTROL = (ACCESS_CONTROL & ~UNIT_ON) | bits;
    __asm__ volatile("dsb\n\tisb" ::: "memory");
}

#define WORK(to, size)                        \
    __builtin_memcpy(to, buffer + 300, size); \
    __builtin_memset(to + 75, size, size);    \
    __builtin_memcpy(to + 150, buffer + 301, 37);\
    __builtin_memset(to + 190, 0, 83);

NOINLINE void with_unit_off(unsigned char *to, unsigned size) { WORK(to, size) }

NOINLINE void with_unit_on(unsigned char *to, unsigned size) {
    gain = 0.25f - gain;
    WORK(to, size)
}

int main(void) {
    for (unsigned size = 0; size <= OPAQUE(70); size++) {
        fill(buffer, sizeof buffer, size);
        switch_unit(0);
        with_unit_off(buffer + size % 4, size);
        switch_unit(UNIT_ON);
        mix_bytes(buffer, sizeof buffer);
        with_unit_on(buffer + size % 5, size);
        mix_bytes(buffer, sizeof buffer);
    }
    report("blocks");
}
