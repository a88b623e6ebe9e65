// Protected frames return as usual, and a smashed one is caught.
//! run: linux plain_pie plain_static m3 aarch64 aarch64_pie m0plus x86_64 x86_64_pie
//! run all: linux -fstack-protector-all
//! flags: -fstack-protector-strong
//! link: -Wl,--wrap=__stack_chk_fail
#include <stdlib.h>
#include "check.h"

void __wrap___stack_chk_fail(void) {
    puts("caught");
    exit(0);
}

NOINLINE long long fixed(int size) {
    char buffer[16];
    fill(buffer, size, 1);
    return EDGES[21] + buffer[3];
}

NOINLINE double variable(int size) {
    char buffer[size];
    fill(buffer, size, 2);
    if (size & 1) return 0.5;
    return buffer[1];
}

NOINLINE void large(int size) {
    _Alignas(32) char buffer[5000];
    fill(buffer, size, 3);
    mix(buffer[size - 1]);
}

int main(void) {
    /* The overrun ends in here. */
    char cushion[256];
    fill(cushion, sizeof cushion, 0);
    mix(fixed(OPAQUE(16))), mix_real(variable(OPAQUE(7))), mix_real(variable(OPAQUE(8))), large(OPAQUE(5000));
    report("intact");
    mix(fixed(OPAQUE(16 + 64)));
    puts("missed");
    return 1;
}
