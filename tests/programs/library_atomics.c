// Atomic operations on the members of a packed struct, which the library must make.
//! run: linux aarch64 x86_64
//! flags: -Wno-atomic-alignment -Wno-address-of-packed-member
//! link: -latomic
#include "check.h"

#define SUITE(T)                                                                                        \
    PAIRS(T, "packed", static struct __attribute__((packed, aligned(16))) { char kind[15]; T cell; } frame; \
          T expected = b;                                                                               \
          __atomic_store_n(&frame.cell, a, __ATOMIC_RELEASE);                                           \
          mix(__atomic_compare_exchange_n(&frame.cell, &expected, (T)~b, 0, __ATOMIC_SEQ_CST, __ATOMIC_ACQUIRE)); \
          mix(expected), mix(__atomic_fetch_add(&frame.cell, b, __ATOMIC_RELAXED));                     \
          mix(__atomic_exchange_n(&frame.cell, a ^ b, __ATOMIC_ACQ_REL));                               \
          mix(__atomic_fetch_nand(&frame.cell, a, __ATOMIC_SEQ_CST)), mix(__atomic_load_n(&frame.cell, __ATOMIC_ACQUIRE)));

int main(void) {
    SUITE(int16_t) SUITE(uint32_t) SUITE(int64_t)
    return 0;
}
