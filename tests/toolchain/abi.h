/* Support for the generated calling-convention programs. Each is compiled twice, for Tinsel by clang and by GCC,
   and each half calls the other's functions. The checking is all in GCC's half. */
#include <stdarg.h>
#include <stdint.h>

#ifdef __clang__
#define MINE(name) tinsel_##name
#define THEIRS(name) gcc_##name
#define AGGREGATE(T) void check_##T(const char *what, const T *value, unsigned seed);
#else
#define MINE(name) gcc_##name
#define THEIRS(name) tinsel_##name
#define AGGREGATE(T)                                                                \
    __attribute__((noipa)) void check_##T(const char *what, const T *value, unsigned seed) { \
        T mask;                                                                     \
        __builtin_memset(&mask, 0xff, sizeof mask);                                 \
        __builtin_clear_padding(&mask);                                             \
        check_bytes(what, value, &mask, sizeof mask, seed);                         \
    }
#endif

#ifdef __LP64__
typedef __int128 widest;
typedef _Float16 half;
#else
typedef long long widest;
typedef float half;
#endif
typedef char bytes8 __attribute__((vector_size(8)));
typedef float floats8 __attribute__((vector_size(8)));
typedef int words16 __attribute__((vector_size(16)));
typedef double doubles16 __attribute__((vector_size(16)));

#define TEXT_(x) #x
#define TEXT(x) TEXT_(x)
#define AT(function, what) TEXT(MINE(function)) ": " what

void fill(void *value, unsigned size, unsigned seed);
void check_bytes(const char *what, const void *value, const void *mask, unsigned size, unsigned seed);
void check_integer(const char *what, long long actual, long long expected);
void check_real(const char *what, double actual, double expected);
/* These hide a value from the optimiser, so that it must be narrowed at run time. */
long long opaque_integer(long long value);
double opaque_real(double value);
extern void (*const tinsel_callers[])(void), (*const gcc_callers[])(void);

#ifndef __clang__
#include <stdio.h>
#define OPAQUE __attribute__((noipa))

static unsigned char byte_at(unsigned seed, unsigned index) { return (seed * 97 + index + 1) * 2654435761u >> 24; }

static void check_stack(const char *what) {
    long long slot, *volatile address = &slot;
    if ((uintptr_t)address % 8) printf("%s: the stack is not aligned to 8\n", what);
}

OPAQUE long long opaque_integer(long long value) { return value; }
OPAQUE double opaque_real(double value) { return value; }

OPAQUE void fill(void *value, unsigned size, unsigned seed) {
    for (unsigned i = 0; i < size; i++) ((unsigned char *)value)[i] = byte_at(seed, i);
}

OPAQUE void check_bytes(const char *what, const void *value, const void *mask, unsigned size, unsigned seed) {
    const unsigned char *bytes = value, *kept = mask;
    check_stack(what);
    for (unsigned i = 0; i < size; i++)
        if ((bytes[i] ^ byte_at(seed, i)) & kept[i]) {
            printf("%s: byte %u of %u is %02x, not %02x\n", what, i, size, bytes[i], byte_at(seed, i));
            return;
        }
}

OPAQUE void check_integer(const char *what, long long actual, long long expected) {
    check_stack(what);
    if (actual != expected) printf("%s is %llx, not %llx\n", what, actual, expected);
}

OPAQUE void check_real(const char *what, double actual, double expected) {
    check_stack(what);
    if (actual != expected) printf("%s is %.17g, not %.17g\n", what, actual, expected);
}

#ifdef __aarch64__
#define CORE(X) X(r, 19) X(r, 20) X(r, 21) X(r, 22) X(r, 23) X(r, 24) X(r, 25) X(r, 26) X(r, 27) X(r, 28)
#elif defined __x86_64__
#define CORE(X) X(r, 12) X(r, 13) X(r, 14) X(r, 15)
#else
#define CORE(X) X(r, 4) X(r, 5) X(r, 6) X(r, 7) X(r, 8) X(r, 9) X(r, 10) X(r, 11)
#endif
#ifdef __ARM_FP
#define VFP(X) X(d, 8) X(d, 9) X(d, 10) X(d, 11) X(d, 12) X(d, 13) X(d, 14) X(d, 15)
#else
#define VFP(X)
#endif
typedef int r_type;
typedef double d_type;
#define r_constraint "+r"
#define d_constraint "+w"
#define DECLARE(bank, n) register bank##_type bank##n __asm__(#bank #n) = n * 0x1010101;
#define PIN(bank, n) __asm__ volatile("" : bank##_constraint(bank##n));
#define CHANGED(bank, n) || bank##n != n * 0x1010101

/* Calls with a known value in every register that a function must preserve. */
OPAQUE static int changes_saved_registers(void (*function)(void)) {
    CORE(DECLARE) VFP(DECLARE) CORE(PIN) VFP(PIN)
    function();
    CORE(PIN) VFP(PIN)
    return 0 CORE(CHANGED) VFP(CHANGED);
}

int main(void) {
    int n = 0;
    setvbuf(stdout, NULL, _IONBF, 0);
    for (; gcc_callers[n]; n++) {
        if (changes_saved_registers(gcc_callers[n])) printf("tinsel_f%d changes a saved register\n", n);
        if (changes_saved_registers(tinsel_callers[n])) printf("tinsel_call%d changes a saved register\n", n);
    }
    printf("%d calls each way\n", n);
    return 0;
}
#endif
