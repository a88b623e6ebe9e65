// Accesses that may be merged, narrowed or forwarded, beside near misses in which the memory overlaps.
//! run: linux m3 aarch64 x86_64
//! flags: -fno-strict-aliasing
#include "check.h"

static union { uint8_t b[32]; uint16_t h[16]; uint32_t w[8]; uint64_t l[4]; } memory;

#define CASES(X)                                                                                              \
    X(load_little, return p[0] | p[1] << 8 | p[2] << 16 | (uint32_t)p[3] << 24)                               \
    X(load_big, return (uint32_t)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3])                                  \
    X(load_shuffled, return p[0] | p[2] << 8 | p[1] << 16 | (uint32_t)p[3] << 24)                             \
    X(load_gap, return p[0] | p[1] << 8 | p[3] << 16)                                                         \
    X(load_signed, return (uint32_t)(int8_t)p[0] | p[1] << 8)                                                 \
    X(load_around_store, uint32_t low = p[0] | p[1] << 8; q[0] = x; return low | p[2] << 16 | (uint32_t)p[3] << 24) \
    X(store_little, p[0] = x, p[1] = x >> 8, p[2] = x >> 16, p[3] = x >> 24)                                  \
    X(store_big, p[3] = x, p[2] = x >> 8, p[1] = x >> 16, p[0] = x >> 24)                                     \
    X(store_around_load, p[0] = 1, p[1] = 2; uint32_t seen = W(q)[0]; p[2] = 3, p[3] = 4; return seen)        \
    X(store_around_store, H(p)[0] = 1, q[1] = x, H(p)[1] = 2)                                                 \
    X(forward_part, W(p)[0] = x; return p[1] + (int8_t)p[3] + (int16_t)H(p)[1])                               \
    X(forward_narrow, p[0] = x; return W(p)[0])                                                               \
    X(forward_past_store, W(p)[0] = x, H(q)[0] = 7; return W(p)[0])                                           \
    X(narrow_load, return (W(p)[0] >> 16) + (W(q)[1] >> 8 & 0xff) + ((int32_t)W(p)[2] >> 24))                 \
    X(narrow_past_store, uint32_t old = W(p)[0]; W(q)[0] = x; return (int16_t)old)                            \
    X(narrow_store, W(p)[0] = (W(p)[0] & ~0xff00u) | (x & 0xff) << 8, W(q)[0] |= 0x10000)                     \
    X(pair_around_store, uint32_t first = W(p)[0]; W(q)[0] = x; return first - W(p)[1])                       \
    X(copy_words, W(p)[0] = W(q)[0], W(p)[1] = W(q)[1], W(p)[2] = W(q)[2], W(p)[3] = W(q)[3])                 \
    X(global_and_pointer, memory.w[1] = x, W(p)[0] = 5; return memory.w[1])                                   \
    X(across_call, uint32_t old = p[0]; fill(q, 4, x); return old + p[0])                                     \
    X(walk, uint32_t sum = 0; for (int i = 0; i < 12; i++) sum += *p++ = *q++ + sum; return sum)
#define W(p) ((uint32_t *)(p))
#define H(p) ((uint16_t *)(p))
#define DEFINE(name, ...) NOINLINE uint32_t name(uint8_t *p, uint8_t *q, uint32_t x) { __VA_ARGS__; return 0; }
#define ENTRY(name, ...) {#name, name},
CASES(DEFINE)
static const struct { const char *name; uint32_t (*volatile run)(uint8_t *, uint8_t *, uint32_t); } ALL[] = {CASES(ENTRY)};

int main(void) {
    EACH(n, ALL) {
        for (int i = 0; i < 16; i++) {
            fill(&memory, sizeof memory, i);
            mix(ALL[n].run(memory.b + i % 4 * 4, memory.b + i / 4 * 4, 0x89abcdef + i));
            mix_bytes(&memory, sizeof memory);
        }
        report(ALL[n].name);
    }
}
