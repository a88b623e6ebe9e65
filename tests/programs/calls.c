// Tail calls, calls through pointers, permuted arguments, recursion and callbacks from the C library.
//! run: linux plain_pie m3 m4 aarch64 aarch64_pie x86_64 x86_64_pie
#include <stdlib.h>
#include "check.h"

#define WORDS int a, int b, int c, int d, int e, int f
NOINLINE int sink(WORDS) { return mix(a), mix(b), mix(c), mix(d), mix(e), mix(f), a - f; }
NOINLINE int rotate(WORDS) { return sink(b, c, d, a, f, e); }
NOINLINE int grow(int a, int b) { return sink(b, a, b, a, b, a); }
NOINLINE int four(int a, int b, int c, int d) { return sink(a, b, c, d, 5, 6) + 1; }
static int (*volatile pointer)(int, int, int, int) = four;
NOINLINE int indirect(int a, int b, int c, int d) { return pointer(d, c, b, a); }
NOINLINE double reals(float a, double b, float c, double d) { return a - b * 2 + c * 4 - d * 8; }
NOINLINE double cross(float a, double b, float c, double d) { return reals(c, d, a, b); }

struct big { int words[30]; };
NOINLINE struct big bump(struct big value, int index) { return value.words[index]++, value; }
NOINLINE struct big forward(int index, struct big value) { return bump(bump(value, index), index + 1); }

/* Ten million frames would overflow every stack here. */
NOINLINE unsigned odd(unsigned n, unsigned sum);
NOINLINE unsigned even(unsigned n, unsigned sum) { if (!n) return sum; __attribute__((musttail)) return odd(n - 1, sum + n); }
NOINLINE unsigned odd(unsigned n, unsigned sum) { if (!n) return ~sum; __attribute__((musttail)) return even(n - 1, sum ^ n); }

NOINLINE static unsigned fibonacci(unsigned n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
static int descending(const void *a, const void *b) { return *(const short *)b - *(const short *)a; }
NOINLINE static void *return_address(void) { return OPAQUE(__builtin_return_address(0)); }
NOINLINE static int frame_is_near(void) { char local; return abs((char *)__builtin_frame_address(0) - OPAQUE(&local)) < 256; }
NOINLINE _Noreturn static void finish(void) { report("last"), exit(0); }

int main(void) {
    mix(rotate(1, 2, 3, 4, 5, 6)), mix(grow(7, 8)), mix(indirect(1, 2, 3, 4)), mix_real(cross(1, 2, 3, 5));
    report("permutations");
    struct big big;
    fill(&big, sizeof big, 1);
    big = forward(OPAQUE(2), big);
    mix_bytes(&big, sizeof big), report("structures");
    mix(even(OPAQUE(10000000), 0)), mix(fibonacci(OPAQUE(15))), report("recursion");
    short values[50];
    fill(values, sizeof values, 2);
    qsort(values, COUNT(values), sizeof *values, descending);
    mix_bytes(values, sizeof values), report("callback");
    mix(return_address() != return_address()), mix(frame_is_near());
    finish();
}
