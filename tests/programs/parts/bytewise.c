// For the strict build of memory_functions.c: library routines that make no misaligned access of their own,
// and that trap if a routine for aligned memory is given any other.
#ifdef TRAP_MISALIGNED
#include <stddef.h>
#include <stdint.h>

void *memmove(void *to, const void *from, size_t size) {
    for (size_t done = 0; done < size; done++) {
        size_t i = to < from ? done : size - 1 - done;
        ((volatile char *)to)[i] = ((const char *)from)[i];
    }
    return to;
}

void *memcpy(void *to, const void *from, size_t size) __attribute__((alias("memmove")));

void *memset(void *to, int byte, size_t size) {
    while (size) ((volatile char *)to)[--size] = byte;
    return to;
}

/* Called through these, so that the calls are not turned back into the routines being defined. */
static void *(*volatile move)(void *, const void *, size_t) = memmove;
static void *(*volatile set)(void *, int, size_t) = memset;

#define ALIGNED(pointer, alignment) ((uintptr_t)pointer % alignment ? __builtin_trap(), pointer : pointer)
#define ROUTINES(suffix, n)                                                                                   \
    void __aeabi_memcpy##suffix(void *to, const void *from, size_t size) { move(ALIGNED(to, n), ALIGNED(from, n), size); } \
    void __aeabi_memmove##suffix(void *to, const void *from, size_t size) { move(ALIGNED(to, n), ALIGNED(from, n), size); } \
    void __aeabi_memset##suffix(void *to, size_t size, int byte) { set(ALIGNED(to, n), byte, size); }         \
    void __aeabi_memclr##suffix(void *to, size_t size) { set(ALIGNED(to, n), 0, size); }
ROUTINES(, 1) ROUTINES(4, 4) ROUTINES(8, 8)
#endif
