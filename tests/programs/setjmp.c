// setjmp and longjmp, with values that must outlive the second return.
//! run: linux plain_pie m3 m4 aarch64 aarch64_pie m0plus x86_64 x86_64_pie
#include <setjmp.h>
#include "check.h"

static jmp_buf target;

NOINLINE static void dive(int depth, int code) {
    char array[depth + 1];
    fill(array, depth + 1, depth);
    if (depth) dive(depth - 1, code);
    else if (code) longjmp(target, code);
    mix(array[0]);
}

#define TWELVE(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11)
#define BEFORE(n) uint64_t before##n = EDGES[n + 20]; double real##n = OPAQUE(n + 0.5);
#define USE_BEFORE(n) mix(before##n), mix_real(real##n);
#define AFTER(n) uint64_t after##n = EDGES[n + 3];
#define USE_AFTER(n) mix(after##n);

/* The early values look dead on the path that jumps, but their stack slots must not be given to the later ones. */
NOINLINE static void keeps_slots(void) {
    TWELVE(BEFORE)
    if (setjmp(target)) {
        TWELVE(USE_BEFORE)
        return;
    }
    TWELVE(AFTER)
    dive(2, 0);
    TWELVE(USE_AFTER)
    dive(3, OPAQUE(1));
}

NOINLINE static void repeats(int n) {
    volatile int count = 0;
    char array[n];
    fill(array, n, 4);
    switch (setjmp(target)) {
    case 0: mix(100); break;
    case 2: mix(200); break;
    default: mix(count);
    }
    if (++count < 5) dive(count, count);
    mix_bytes(array, n);
}

int main(void) {
    keeps_slots(), report("slots");
    repeats(OPAQUE(11)), report("repeats");
}
