// Each atomic operation at each size and ordering, on one thread.
//! run: linux plain_pie m3 m33 aarch64 aarch64_pie m23 x86_64 x86_64_pie
//! run lse2: aarch64 -march=armv8.4-a
#include "check.h"

#define UPDATE(T, operation, order) \
    PAIRS(T, #operation, T cell[3] = {1, a, 2}; mix(__atomic_##operation(OPAQUE(cell + 1), b, order)), mix_bytes(cell, sizeof cell))
#define EXCHANGE(T, weak, success, failure)                                                             \
    PAIRS(T, "compare-exchange " #success, T cell = a, expected = b; _Bool done;                        \
          do done = __atomic_compare_exchange_n(OPAQUE(&cell), &expected, (T)~b, weak, success, failure); \
          while (weak && !done && expected == b);                                                       \
          mix(done), mix(cell), mix(expected))
#define MOVE(T, store, load) \
    SINGLES(T, #store, T cell; __atomic_store_n(OPAQUE(&cell), a, store), mix(__atomic_load_n(OPAQUE(&cell), load)))

#define SUITE(T)                                                                                        \
    NOINLINE static void test_##T(void) {                                                               \
        MOVE(T, __ATOMIC_RELAXED, __ATOMIC_RELAXED); MOVE(T, __ATOMIC_RELEASE, __ATOMIC_ACQUIRE);       \
        MOVE(T, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);                                                    \
        UPDATE(T, exchange_n, __ATOMIC_ACQUIRE); UPDATE(T, fetch_add, __ATOMIC_RELAXED);                \
        UPDATE(T, fetch_sub, __ATOMIC_RELEASE); UPDATE(T, fetch_and, __ATOMIC_ACQ_REL);                 \
        UPDATE(T, fetch_or, __ATOMIC_SEQ_CST); UPDATE(T, fetch_xor, __ATOMIC_RELAXED);                  \
        UPDATE(T, fetch_nand, __ATOMIC_SEQ_CST); UPDATE(T, fetch_min, __ATOMIC_RELAXED);                \
        UPDATE(T, fetch_max, __ATOMIC_SEQ_CST); UPDATE(T, add_fetch, __ATOMIC_SEQ_CST);                 \
        EXCHANGE(T, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); EXCHANGE(T, 1, __ATOMIC_RELEASE, __ATOMIC_RELAXED); \
    }
#define RUN(T) test_##T();
/* Cortex-M has no 64-bit exclusives, and its C library has no routines in their place. */
#ifdef __aarch64__
#define TYPES(X) X(int8_t) X(uint8_t) X(int16_t) X(uint16_t) X(int32_t) X(uint32_t) X(int64_t) X(uint64_t) X(__int128_t) X(__uint128_t)
#elif defined __linux__
#define TYPES(X) X(int8_t) X(uint8_t) X(int16_t) X(uint16_t) X(int32_t) X(uint32_t) X(int64_t) X(uint64_t)
#else
#define TYPES(X) X(int8_t) X(uint8_t) X(int16_t) X(uint16_t) X(int32_t) X(uint32_t)
#endif
TYPES(SUITE)

static _Atomic float real = 1.5f;
static int *_Atomic pointer;
static _Bool flag;

int main(void) {
    TYPES(RUN)
    __atomic_thread_fence(__ATOMIC_ACQUIRE), __atomic_thread_fence(__ATOMIC_SEQ_CST), __atomic_signal_fence(__ATOMIC_SEQ_CST);
#ifdef __aarch64__
    static _Atomic __uint128_t pair;
    static _Atomic long double quad = 0.1L;
    PAIRS(__uint128_t, "high halves", __uint128_t old = pair ^ (a & 1) << 64, new = a << 64 | b;
          mix(__c11_atomic_compare_exchange_strong(&pair, &old, new, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)), mix(old >> 64), mix(old);
          pair += new, mix(pair >> 64));
    quad += 2, quad *= 3, mix_real(quad), report("quad");
#endif
    real += 2, real *= 3, real -= 1, mix_real(real), report("float");
    int array[4];
    pointer = array, __c11_atomic_fetch_add(&pointer, 3, __ATOMIC_SEQ_CST), mix(--pointer - array), report("pointer");
    mix(__atomic_test_and_set(&flag, __ATOMIC_ACQUIRE)), mix(__atomic_test_and_set(&flag, __ATOMIC_ACQUIRE));
    __atomic_clear(&flag, __ATOMIC_RELEASE), mix(flag), report("flag");
}
