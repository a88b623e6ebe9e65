// Looking into the frames of callers, and leaving them by `__builtin_longjmp`.
//! run: linux m4 aarch64 m0plus x86_64
//! reference: O0
//! flags: -fno-omit-frame-pointer -fno-optimize-sibling-calls
#include "check.h"

static void *volatile returns[3], *volatile frames[3];
#define NOTE(level) (returns[level] = __builtin_return_address(0), frames[level] = __builtin_frame_address(0))
#define CHECK(level) (mix(__builtin_return_address(level) == returns[level]), mix(__builtin_frame_address(level) == frames[level]))

NOINLINE static void inner(void) { NOTE(0), CHECK(0), CHECK(1), CHECK(2); }
NOINLINE static void middle(int size) { volatile char room[size]; fill(room, size, 1), NOTE(1), inner(); }
NOINLINE static double outer(double a, int b, int c, int d) { NOTE(2), middle(b); return a + b + c * d; }

#ifdef __aarch64__
NOINLINE static void entry(long a, long b, long c, long d, long e, long f, long g, long h, long on_stack) {
    mix(*(long *)__builtin_sponentry());
}
#else
static void *buffer[5];

/* Every register that a callee must keep has something else in it at the jump. */
NOINLINE static void leave(int depth) {
    uint32_t a = OPAQUE(1), b = OPAQUE(2), c = OPAQUE(3), d = OPAQUE(4), e = OPAQUE(5), f = OPAQUE(6), g = OPAQUE(7);
    float x = OPAQUE(8.0f), y = OPAQUE(9.0f);
    if (OPAQUE(depth) == 0) __builtin_longjmp(buffer, 1);
    if (depth > 0) leave(depth - 1);
    mix(a), mix(b), mix(c), mix(d), mix(e), mix(f), mix(g), mix_real(x), mix_real(y);
}

NOINLINE static uint32_t catch(uint32_t a, float x) {
    volatile int rounds = 0;
    __builtin_setjmp(buffer);
    mix(a * 3), mix_real(x);
    if (++rounds < 3) leave(rounds);
    return a + rounds;
}

NOINLINE static uint32_t catch_with_array(int size) {
    volatile char array[size];
    volatile uint32_t fixed = size * 5;
    fill(array, size, 7);
    if (__builtin_setjmp(buffer) == 0) leave(2);
    mix_bytes(array, size);
    return fixed;
}
#endif

int main(void) {
    mix_real(outer(OPAQUE(0.5), OPAQUE(24), OPAQUE(2), OPAQUE(3)));
    report("frames");
#ifdef __aarch64__
    void (*volatile hidden)(long, long, long, long, long, long, long, long, long) = entry;
    hidden(1, 2, 3, 4, 5, 6, 7, 8, 9);
    report("entry");
#else
    PAIRS(uint8_t, "long jumps", float kept = OPAQUE(b) * 0.5f; mix(catch(a, b)), mix(a + b), mix_real(kept));
    SINGLES(uint8_t, "long jumps past arrays", mix(catch_with_array(a + 1)));
#endif
    SINGLES(uint32_t, "saved registers", __builtin_unwind_init(); mix(a));
}
