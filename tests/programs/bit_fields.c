// Bit-fields that are signed, wide, packed and volatile, and masks that stand for them.
//! run: linux m3 aarch64 m0plus x86_64
//! run strict: m3 -mno-unaligned-access
//! flags: -fwrapv
#include "check.h"

struct word { unsigned a : 1; int b : 7; unsigned c : 13; int d : 11; };
struct wide { int64_t a : 33; uint64_t b : 30; int64_t c : 63; uint64_t d : 1; };
struct narrow { _Bool a : 1; int8_t b : 3; uint16_t c : 9; int16_t d : 16; };
struct __attribute__((packed)) three { unsigned a : 5; int b : 9; unsigned c : 3; int d : 7; };
struct __attribute__((packed)) straddling { unsigned a : 3; int b : 31; uint64_t c : 61; int64_t d : 41; };

#define FIELD(qualifier, S, field)                                                                        \
    SINGLES(uint64_t, #qualifier " " #S "." #field, qualifier struct S *p = OPAQUE(&S##s[1]);             \
            fill(S##s, sizeof S##s, i_), mix(p->field), p->field = a, mix(p->field), p->field += 3,       \
            p->field ^= p->b, mix(p->a), mix(p->b), mix(p->c), mix(p->d), mix(p->field < 0),              \
            mix_bytes(&S##s[0], sizeof *p), mix_bytes(&S##s[2], sizeof *p));
#define SUITE(S)                                                                                          \
    static struct S S##s[3];                                                                              \
    NOINLINE static void test_##S(void) { FIELD(, S, a) FIELD(, S, b) FIELD(, S, c) FIELD(, S, d) FIELD(volatile, S, c) }
SUITE(word) SUITE(wide) SUITE(narrow) SUITE(three) SUITE(straddling)

int main(void) {
    test_word(), test_wide(), test_narrow(), test_three(), test_straddling();
    PAIRS(uint32_t, "insert", mix((a & ~0xff0u) | (b << 4 & 0xff0)), mix((a & 0xffff) | b << 16), mix((a & ~0xff0u) | (b & 0x1ff0)));
    PAIRS(uint32_t, "extract", mix(a >> 7 & 0x3ff), mix((int32_t)(a << 9) >> 20), mix(a & ~0x7ff00u), mix((int8_t)(a >> 8) + b));
}
