// Variadic functions: each count of named registers, copied lists, and lists handed to the C library.
//! run: linux m3 m4 aarch64 m0plus x86_64
#include <stdarg.h>
#include "check.h"

struct small { char bytes[3]; };
struct pair { double x, y; };
struct big { int words[20]; };

NOINLINE static void consume(const char *kinds, va_list rest) {
    for (; *kinds; kinds++) switch (*kinds) {
        case 'i': mix(va_arg(rest, int)); break;
        case 'l': mix(va_arg(rest, long long)); break;
        case 'd': mix_real(va_arg(rest, double)); break;
        case 's': { struct small s = va_arg(rest, struct small); mix_bytes(&s, sizeof s); break; }
        case 'p': { struct pair p = va_arg(rest, struct pair); mix_bytes(&p, sizeof p); break; }
        case 'b': { struct big b = va_arg(rest, struct big); mix_bytes(&b, sizeof b); break; }
    }
}

#define BODY va_list rest, copy; va_start(rest, kinds); va_copy(copy, rest); consume(kinds, rest); \
             consume(kinds, copy); va_end(rest); va_end(copy);
NOINLINE void one(const char *kinds, ...) { BODY }
NOINLINE void two(int a, const char *kinds, ...) { BODY mix(a); }
NOINLINE double three(double a, const char *kinds, ...) { BODY return a * 2; }
NOINLINE float four(int a, float b, int c, const char *kinds, ...) { BODY return a + b + c; }
NOINLINE void five(int a, long long b, const char *kinds, ...) { BODY mix(a + b); }
NOINLINE void after_big(int a, struct big b, const char *kinds, ...) { BODY mix(a), mix_bytes(&b, sizeof b); }
NOINLINE struct big returns_big(const char *kinds, ...) { BODY return (struct big){{1, [19] = 2}}; }
NOINLINE void with_array(int n, const char *kinds, ...) { char array[n]; fill(array, n, 1); BODY mix_bytes(array, n); }

NOINLINE void say(const char *format, ...) {
    va_list rest;
    va_start(rest, format);
    vprintf(format, rest);
    va_end(rest);
}

#define TRY(...)                                                                                      \
    one(__VA_ARGS__), two(1, __VA_ARGS__), mix_real(three(1.5, __VA_ARGS__)), five(1, 2, __VA_ARGS__); \
    mix_real(four(1, 2, 3, __VA_ARGS__)), after_big(1, big, __VA_ARGS__), with_array(5, __VA_ARGS__); \
    mix(returns_big(__VA_ARGS__).words[19]), report(#__VA_ARGS__)

int main(void) {
    struct small small = {{1, 2, 3}};
    struct pair pair = {0.5, -8};
    struct big big;
    fill(&big, sizeof big, 3);
    TRY("");
    TRY("iiiiii", 1, (char)200, (short)-3, 4, 5, 6);
    TRY("lil", 1ll << 40, 2, -3ll);
    TRY("idid", 1, 2.5f, 3, 4.25);
    TRY("spsp", small, pair, small, pair);
    TRY("bibd", big, 7, big, 1e100);
    say("%d %s %lld %.3f %c %.1f\n", -1, "text", 1ll << 50, 3.14159, 'x', 2.5f);
}
