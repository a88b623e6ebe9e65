// Variables that live in registers, in spill slots, in pieces, as constants and in inlined calls.
// Each has a value wherever `probe` is called, and no call of it is a tail call.
#define NOINLINE __attribute__((noinline))
static volatile int sink, one = 1;
static int table[12] = {5, -3, 8, 13, -21, 34, 2, 0, 77, -6, 19, 4};

NOINLINE void probe(void) { sink++; }
NOINLINE void finish(void) { sink++; }

struct Pair { int low; short high; };

static inline int clamp(int value, int limit) {
    int excess = value - limit;
    probe();
    return excess > 0 ? limit : value;
}

NOINLINE int loops(const int *numbers, int count) {
    int total = 0, best = -100;
    for (int index = 0; index < count; index++) {
        int number = numbers[index], doubled = number * 2;
        if (number > best) {
            best = number;
            probe();
        }
        total += clamp(doubled, 20) + index;
    }
    for (const int *next = numbers + 1; next < numbers + count - 1; next += 3) {
        total ^= *next;
        probe();
    }
    return total + best;
}

NOINLINE int spills(int seed) {
    int a = seed * 3, b = a ^ one, c = b + one * 5, d = c * one - 9, e = d + table[one], f = e * table[2], g = f - one;
    int h = g + table[3], i = h ^ table[4], j = i + table[5], k = j * one + 1, l = k - table[8], m = l + one;
    for (int round = 0; round < 2 * one; round++) {
        probe();
        int old = a;
        a = b, b = c, c = old;
        d += m, e ^= l, f -= k, g += j;
        probe();
    }
    return a + b * c + d * e + f * g + h * i + j * k + l * m;
}

NOINLINE long long widths(long long wide, signed char tiny, unsigned short half) {
    long long shifted = wide << 7, extended = tiny;
    unsigned char low = wide + half;
    _Bool is_odd = half & 1;
    probe();
    tiny -= 100, half *= 3;
    unsigned long long constant = 0x8000000100000002;
    probe();
    return shifted + extended * low + is_odd + tiny * half + constant + wide;
}

NOINLINE int floats(float x, double y) {
    float scaled = x * 1.5f, fixed = 0.25f;
    double sum = y + scaled;
    probe();
    sum *= fixed;
    probe();
    return sum + x + y;
}

NOINLINE int aggregates(struct Pair given) {
    struct Pair pair = {given.low + one, 7};
    int kept[3] = {one, 2, 3}, state = 4;
    probe();
    if (one) state = given.high, pair.high = state + 1;
    else state = 9;
    kept[one] = state;
    probe();
    return pair.low * pair.high + kept[one + 1] + state;
}

// A counter has another value after its loop, and a macro is one place in the source.
#define SWAP(a, b) (a ^= b, probe(), b ^= a, probe(), a ^= b)
NOINLINE int counters(void) {
    int step = 0, total = 1, last = -1;
    for (step = 0; step < 40; step += 8) {
        probe();
        SWAP(total, last);
        total += clamp(step, one);
    }
    probe();
    return total + last;
}

int main(void) {
    sink = counters();
    sink = loops(table, 11 + one) + spills(one + 6) + widths(0x123456789abLL * one, -77 * one, 40001 * one);
    sink = floats(one + 0.5f, one * 10.25) + aggregates((struct Pair){one * 11, -12 * one});
    finish();
    return 0;
}
