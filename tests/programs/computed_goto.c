// Labels as values: in tables, as differences, and with values that are live across the jump.
//! run: linux plain_pie m3 aarch64 aarch64_pie m0plus x86_64 x86_64_pie
#include "check.h"

static const volatile unsigned char CODE[] = {0, 1, 2, 0, 0, 3, 1, 2, 2, 3, 0, 4, 5};

#define MACHINE(NEXT)                                   \
    uint64_t a = 1, b = 2, t;                           \
    unsigned pc = 0;                                    \
    NEXT;                                               \
    add: a += b; NEXT;                                  \
    swap: t = a, a = b, b = t; NEXT;                    \
    scale: b *= 0x10003; NEXT;                          \
    show: mix(a); NEXT;                                 \
    again: if (--rounds) pc = 0; NEXT;                  \
    stop: return a ^ b;

NOINLINE static uint64_t by_table(int rounds) {
    static void *const labels[] = {&&add, &&swap, &&scale, &&show, &&again, &&stop};
    MACHINE(goto *labels[CODE[pc++]])
}

NOINLINE static uint64_t by_local_table(int rounds) {
    void *volatile labels[6];
    labels[0] = &&add, labels[1] = &&swap, labels[2] = &&scale, labels[3] = &&show, labels[4] = &&again, labels[5] = &&stop;
    MACHINE(goto *labels[CODE[pc++]])
}

NOINLINE static uint64_t by_difference(int rounds) {
    static const int offsets[] = {0, &&swap - &&add, &&scale - &&add, &&show - &&add, &&again - &&add, &&stop - &&add};
    MACHINE(goto *(&&add + offsets[CODE[pc++]]))
}

int main(void) {
    mix(by_table(OPAQUE(9))), report("table");
    mix(by_local_table(OPAQUE(9))), report("local table");
    mix(by_difference(OPAQUE(9))), report("differences");
}
