// What Thumb-1 does its own way: inline assembly, the high registers, jumps in place of calls, and constants far apart.
// llc cannot compile all of it, so the program checks itself.
//! run: m0plus m23
//! run pic: m0plus -fPIC -fvisibility=hidden
//! run execute_only: m23 -mexecute-only
//! prints: done
#include "check.h"

#define EXPECT(condition) ((condition) ? 0 : printf("line %d fails\n", __LINE__))
#define X8(text) text text text text text text text text

static uint32_t table[300] = {[0] = 5, [40] = 6, [299] = 7};

/* A hundred thousand frames would overflow the stack. The calls give each function a frame to take down. */
NOINLINE static unsigned same(unsigned x) { return OPAQUE(x); }
NOINLINE static unsigned odd(unsigned n, unsigned sum);
NOINLINE static unsigned even(unsigned n, unsigned sum) { if (!n) return sum; __attribute__((musttail)) return odd(same(n) - 1, sum + 2); }
NOINLINE static unsigned odd(unsigned n, unsigned sum) { if (!n) return ~sum; __attribute__((musttail)) return even(same(n) - 1, sum + 1); }

NOINLINE static void spoil_high_registers(void) {
    __asm__ volatile("mov r8, %0\n mov r10, %0\n mov r11, %0\n mov r12, %0\n mov lr, %0" : : "l"(0) : "r8", "r10", "r11", "r12", "lr");
}

NOINLINE static uint32_t sum_of_high_registers(uint32_t x) {
    uint32_t sum;
    __asm__ volatile("mov r8, %1\n mov r9, %1\n mov r10, %1\n mov r11, %1\n blx %2\n"
                     "mov %0, r8\n add %0, r9\n add %0, r10\n add %0, r11"
                     : "=l"(sum) : "l"(x), "l"(spoil_high_registers)
                     : "r0", "r1", "r2", "r3", "r8", "r9", "r10", "r11", "r12", "lr", "cc", "memory");
    return sum;
}

/* A leaf whose branch must go further than 2 KB, past a constant that no pool at its end could serve. */
NOINLINE static uint32_t long_leaf(uint32_t x) {
    if (x & 1) {
        x ^= 0x12345678;
        __asm__ volatile(X8(X8(X8("adds %0, #1\n adds %0, #1\n adds %0, #1\n"))) : "+l"(x) : : "cc");
    }
    return x + 0x0abcdef1;
}

NOINLINE static uintptr_t late_return_address(uint32_t x) {
    if (__builtin_expect(x & 1, 0)) return (uintptr_t)__builtin_return_address(0);
    __asm__ volatile(X8(X8(X8("adds %0, #1\n adds %0, #1\n adds %0, #1\n"))) : "+l"(x) : : "cc");
    return x;
}

int main(void) {
    EXPECT(late_return_address(OPAQUE(1)) - (uintptr_t)main < 64);
    EXPECT(even(OPAQUE(100000), 0) == 150000);
    EXPECT(sum_of_high_registers(OPAQUE(11)) == 44);
    EXPECT(long_leaf(OPAQUE(1)) == (1 ^ 0x12345678) + 1536 + 0x0abcdef1);
    EXPECT(long_leaf(OPAQUE(2)) == 2 + 0x0abcdef1);
    table[OPAQUE(1)] = 1;
    EXPECT(table[0] + table[40] + table[299] == 18);

    uint32_t x = OPAQUE(1000), high, cell = 9, loaded;
    __asm__("adds %0, %1\n subs %0, #%n2\n lsls %0, %0, %3" : "+r"(x) : "I"(200), "J"(-100), "N"(2) : "cc");
    EXPECT(x == 4400);
    __asm__("mov %0, %1" : "=h"(high) : "r"(x));
    EXPECT(high == 4400);
    __asm__("ldr %0, %1" : "=r"(loaded) : "m"(cell));
    EXPECT(loaded == 9);
    puts("done");
}
