/* Support for GCC's half of the generated programs, which does all the checking. */
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#define OPAQUE __attribute__((noipa))

static int checks;

OPAQUE static void fill(void *value, unsigned size, unsigned seed) {
    for (unsigned i = 0; i < size; i++) ((unsigned char *)value)[i] = (seed * 97 + i + 1) * 2654435761u >> 24;
}

OPAQUE static void check(const char *what, int holds) {
    checks++;
    if (!holds) printf("%s is wrong\n", what);
}

OPAQUE static void check_bytes(const char *what, const void *a, const void *b, const void *mask, unsigned size) {
    const unsigned char *x = a, *y = b, *kept = mask;
    unsigned char different = 0;
    for (unsigned i = 0; i < size; i++) different |= (x[i] ^ y[i]) & kept[i];
    check(what, !different);
}

#define SAME(what, a, b)                          \
    do {                                          \
        __typeof__(a) mask;                       \
        memset(&mask, 0xff, sizeof mask);         \
        __builtin_clear_padding(&mask);           \
        check_bytes(what, &a, &b, &mask, sizeof mask); \
    } while (0)

/* Tinsel's half reports where each of its parameters lies. */
OPAQUE void check_alignment(const char *address, unsigned align) {
    if ((size_t)address % align) printf("a parameter is not aligned to %u\n", align);
}
