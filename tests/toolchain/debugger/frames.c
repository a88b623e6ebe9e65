// A function for each way to build and leave a frame.
#include <stdarg.h>

#define NOINLINE __attribute__((noinline))
static volatile int sink, one = 1;

NOINLINE int leaf(int x) { return x * one + 3; }
NOINLINE void touch(volatile void *bytes) { *(volatile char *)bytes = 1; }
NOINLINE int tail_call(int x) { return leaf(leaf(x) + x); }

NOINLINE int early_exit(int *p, int x) {
    if (!p) return x;
    if (x > 5) return -1;
    return leaf(x) + leaf(*p) + x;
}

NOINLINE int shared_tails(int x) {
    int y = leaf(x);
    switch (x) {
    case 0: sink = leaf(1); return y + sink;
    case 1: sink = leaf(7); return y + sink;
    case 2: return leaf(y);
    case 3: return 9;
    default: return y;
    }
}

NOINLINE int crowded(void) {
    int a = one, b = one, c = one, d = one, e = one, f = one, g = one, h = one, i = one, j = one, k = one, l = one;
    sink = leaf(a);
    return a * b + c * d + e * f + g * h + i * j + k * l;
}

#if !defined __arm__ || __ARM_FP
NOINLINE int floats(void) {
    float a = one, b = one, c = one, d = one, e = one;
    sink = leaf(0);
    return (a + sink) * b + c * d + e;
}
#else
#define floats() 0
#endif

NOINLINE int dynamic(int count) {
    int total = 0;
    for (int round = 0; round < 2; round++) {
        char bytes[count + 16 * round];
        touch(bytes);
        total += bytes[0] + leaf(round);
    }
    return total;
}

NOINLINE int aligned(int x) {
    _Alignas(128) char bytes[16];
    touch(bytes);
    return x + bytes[0];
}

NOINLINE int large(int x) {
    char bytes[70000];
    touch(bytes + x);
    return bytes[x];
}

NOINLINE int variadic(int count, ...) {
    va_list rest;
    va_start(rest, count);
    int total = 0;
    while (count--) total += leaf(va_arg(rest, int));
    va_end(rest);
    return total;
}

struct Five { int words[5]; };
NOINLINE int split(int a, struct Five five) { touch(&five); return a + five.words[4]; }
NOINLINE int stacked(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j) { return leaf(a + j) + i + e; }
NOINLINE int recursive(int x) { return x < 2 ? x : recursive(x - 1) * 3 + recursive(x - 2); }

NOINLINE int run(void) {
    int total = tail_call(one) + early_exit(0, 1);
    total += early_exit(&total, 6) + early_exit(&total, 2);
    for (int x = 0; x < 4 + one; x++) total += shared_tails(x);
    total += crowded() + floats() + dynamic(one + 20) + aligned(one) + large(one) + variadic(2, 4, 5);
    struct Five five = {{one, one, one, one, one}};
    return total + split(one, five) + stacked(one, 2, 3, 4, 5, 6, 7, 8, 9, 10) + recursive(one + 2);
}

int main(void) { return sink = run(), 0; }
