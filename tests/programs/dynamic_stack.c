// Variable-length arrays, alloca and over-aligned locals, alone and together with arguments on the stack.
//! run: linux plain_pie m3 m4 aarch64 aarch64_pie m0plus x86_64 x86_64_pie
#include "check.h"

#define USE(array, size, seed) fill(array, size, seed), mix_bytes(array, size)
#define ALIGNED(pointer, to) printf("%s %s: %d\n", __func__, #pointer, (int)((uintptr_t)OPAQUE(&(pointer)[0]) % to))
#define ARGUMENTS int a, int b, int c, int d, int e, long long f

NOINLINE void many(ARGUMENTS) {
    long long slot[1];
    mix(a + b + c + d), mix(e), mix(f), mix((uintptr_t)OPAQUE(&slot[0]) % 8);
}

/* Without giving the space back each round, this would overflow the stack. */
NOINLINE void in_loop(int n) {
    for (int round = 0; round < 3000; round++) {
        char array[n + round % 9];
        USE(array, 3, round), many(1, 2, 3, 4, round, array[2]);
    }
}

NOINLINE void chain(int n) {
    char *blocks[6];
    EACH(i, blocks) blocks[i] = __builtin_alloca(n + i), fill(blocks[i], n + i, i), many(1, 2, 3, 4, 5, i);
    EACH(i, blocks) mix_bytes(blocks[i], n + i);
}

NOINLINE int matrix(int rows, int columns) {
    int cells[rows][columns];
    fill(cells, sizeof cells, rows);
    int below = rows > 1 ? matrix(rows - 1, columns + 1) : 0;
    return below ^ cells[rows - 1][columns - 1];
}

NOINLINE void over_aligned(ARGUMENTS) {
    _Alignas(16) char small[5];
    _Alignas(4096) char page[9];
    USE(small, 5, e), USE(page, 9, f), many(a, b, c, d, e, f);
    ALIGNED(small, 16), ALIGNED(page, 4096);
}

NOINLINE double everything(ARGUMENTS, double x) {
    _Alignas(64) char fixed[2000];
    char variable[e];
    char *dynamic = __builtin_alloca_with_align(a, 128 * 8);
    fill(fixed, sizeof fixed, 1), fill(variable, e, 2), fill(dynamic, a, 3), many(a, b, c, d, e, f);
    mix_bytes(fixed, sizeof fixed), mix_bytes(variable, e), mix_bytes(dynamic, a), mix(f);
    ALIGNED(fixed, 64), ALIGNED(dynamic, 128);
    return x + e;
}

int main(void) {
    in_loop(OPAQUE(5000)), report("loop");
    chain(OPAQUE(1)), chain(OPAQUE(29)), report("alloca");
    mix(matrix(OPAQUE(6), 2)), report("matrix");
    for (int shift = 1; shift < OPAQUE(30); shift += 8) {
        char padding[shift];
        USE(padding, shift, 0), over_aligned(1, 2, 3, 4, shift, -6), mix_real(everything(shift, 2, 3, 4, shift + 2, -7, 0.5));
    }
    report("aligned");
}
