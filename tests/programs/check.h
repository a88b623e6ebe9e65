/* Folds results into a checksum, and prints one line a group so that a diff names what went wrong.
   Compile with -DTRACE to print every value. */
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define NOINLINE __attribute__((noinline))
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define EACH(index, array) for (unsigned index = 0; index < COUNT(array); index++)
/* The value, hidden from the optimiser. */
#define OPAQUE(value) ({ volatile __typeof__(value) hidden_ = (value); hidden_; })

static uint32_t checksum;

NOINLINE static void mix(uint64_t value) {
#ifdef TRACE
    printf("  %08x%08x\n", (unsigned)(value >> 32), (unsigned)value);
#endif
    checksum = (checksum ^ (uint32_t)value) * 0x9e3779b1u + 1;
    checksum = (checksum ^ checksum >> 15 ^ (uint32_t)(value >> 32)) * 0x85ebca6bu;
    checksum ^= checksum >> 13;
}

NOINLINE static void mix_bytes(const volatile void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) mix(((const volatile unsigned char *)bytes)[i]);
}

/* The sign and payload of a computed NaN are not defined, so all NaNs count as one. */
NOINLINE static void mix_real(double value) {
    union { double real; uint64_t bits; } both = {value};
    mix(both.bits << 1 > 0xffe0000000000000u ? 0x7ff8000000000000u : both.bits);
}

NOINLINE static void fill(volatile void *bytes, size_t size, uint32_t seed) {
    for (size_t i = 0; i < size; i++) ((volatile unsigned char *)bytes)[i] = (seed * 131 + i + 1) * 2654435761u >> 24;
}

NOINLINE static void report(const char *group) {
    printf("%s: %08x\n", group, (unsigned)checksum);
    fflush(stdout);
    checksum = 0;
}

static const volatile uint64_t EDGES[] = {
    0, 1, 2, 3, 7, 31, 32, 33, 63, 0x7f, 0x80, 0xff, 0x7fff, 0x8000, 0xffff, 0x800000, 0x7fffffff, 0x80000000,
    0xffffffff, 0x100000000, 0x1ffffffff, 0x123456789abcdef0, 0x4000000000000000, 0x7fffffffffffffff,
    0x8000000000000000, 0x8000000000000001, 0xffffffff00000000, 0xffffffff80000000, 0xfedcba9876543210, -129, -2, -1,
};

/* Runs the statements for each pair `a`, `b` of type T, made by FROM(index) for each index of `table`. */
#define PAIRS_OF(table, FROM, T, name, ...)          \
    do {                                             \
        EACH(i_, table) EACH(j_, table) {            \
            T a = (T)FROM(i_), b = (T)FROM(j_);      \
            __VA_ARGS__;                             \
        }                                            \
        report(#T " " name);                         \
    } while (0)
#define EDGE(index) EDGES[index]
#define PAIRS(T, name, ...) PAIRS_OF(EDGES, EDGE, T, name, __VA_ARGS__)
#define SINGLES(T, name, ...)                        \
    do {                                             \
        EACH(i_, EDGES) {                            \
            T a = (T)EDGES[i_];                      \
            __VA_ARGS__;                             \
        }                                            \
        report(#T " " name);                         \
    } while (0)
