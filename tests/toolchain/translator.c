// Functions with no calls, which LLVM's IR translator takes, and with -DDRIVER a program that calls them.
int many(int a, signed char b, unsigned short c, int d, int e, short f, unsigned char g);
double mixed(float a, int n, double b, float c);
float nearest(const float *all, int n, float to);
int choose(unsigned which, int x);
unsigned wide_hash(const unsigned char *text);
int remember(int x);

#ifdef DRIVER
#include <stdio.h>
int main(void) {
    static const float all[] = {1.5f, -2.25f, 8.0f, 0.125f};
    for (int i = -3; i < 12; i++) {
        printf("%d %a %a ", many(i, -i, 9 * i, 4, 5 * i, -6, 200 + i), mixed(i, 3, 0.1, -2), nearest(all, 4, i));
        printf("%d %u %d\n", choose(i, 100 + i), wide_hash((const unsigned char *)"a short text!!" + i + 3), remember(i));
    }
}
#else
int many(int a, signed char b, unsigned short c, int d, int e, short f, unsigned char g) {
    return a + 2 * b + 3 * c + d / 3 + (e << 2) + f % 5 + g;
}

double mixed(float a, int n, double b, float c) { return a * n + b / c; }

float nearest(const float *all, int n, float to) {
    float best = all[0];
    for (int i = 1; i < n; i++)
        if (__builtin_fabsf(all[i] - to) < __builtin_fabsf(best - to)) best = all[i];
    return best;
}

int choose(unsigned which, int x) {
    switch (which) {
    case 0: return x + 1;
    case 1: return x * x;
    case 2: return __builtin_clz(x);
    case 3: return __builtin_bswap32(x);
    case 4: return (unsigned)x << 28 | (unsigned)x >> 4;
    case 6: return x < 103 ? x : 103;
    case 9: return -x;
    default: return 0;
    }
}

unsigned wide_hash(const unsigned char *text) {
    unsigned long long hash = 0x123456789abcdef;
    while (*text) hash = (hash ^ *text++) * 0x100000001b3;
    return hash >> 29;
}

int remember(int x) {
    static struct { int count; short last[4]; } state = {1, {2, 3, 4, 5}};
    state.last[state.count++ & 3] += x;
    return state.last[x & 3];
}
#endif
