// The functions of arm_acle.h that compute, and those whose only effect is on time.
//! run: linux m3 m4 m33 m55 aarch64
//! run crc: aarch64 -march=armv8-a+crc
//! run thumb_crc: linux -Xclang -target-feature -Xclang +crc
#include "check.h"
#include <arm_acle.h>

#define UNARY(T, f) SINGLES(T, #f, mix(f(a)))
#define BINARY(f) PAIRS(uint32_t, #f, mix(f(a, b)))
#define TERNARY(f) PAIRS(uint64_t, #f, mix(f(a, b, a ^ b >> 7)))
/* The lanes' flags go to the next SEL. */
#define FLAGGING(f) PAIRS(uint32_t, #f, mix(f(a, b) ^ __sel(0x12345678, 0xfedcba98)))

static void bits(void) {
    UNARY(uint32_t, __clz); UNARY(uint64_t, __clzll); UNARY(uint32_t, __cls); UNARY(uint32_t, __rbit);
    UNARY(uint64_t, __rbitll); UNARY(uint32_t, __rev); UNARY(uint64_t, __revll); UNARY(uint32_t, __rev16);
    UNARY(uint64_t, __rev16ll); UNARY(int16_t, __revsh); BINARY(__ror);
    PAIRS(uint64_t, "__rorll", mix(__rorll(a, b)));
    UNARY(uint64_t, __clsll);
}

static void checksums(void) {
#ifdef __ARM_FEATURE_CRC32
    BINARY(__crc32b); BINARY(__crc32h); BINARY(__crc32w); BINARY(__crc32cb); BINARY(__crc32ch); BINARY(__crc32cw);
    PAIRS(uint64_t, "doublewords", mix(__crc32d(a, b)), mix(__crc32cd(a, b)));
#endif
}

static void signal_processing(void) {
#ifdef __ARM_FEATURE_SAT
    SINGLES(int32_t, "saturate", mix(__ssat(a, 1)), mix(__ssat(a, 9)), mix(__ssat(a, 32)), mix(__usat(a, 0)), mix(__usat(a, 31)));
#endif
#ifdef __ARM_FEATURE_DSP
    BINARY(__qadd); BINARY(__qsub); UNARY(int32_t, __qdbl);
    BINARY(__smulbb); BINARY(__smulbt); BINARY(__smultb); BINARY(__smultt); BINARY(__smulwb); BINARY(__smulwt);
    TERNARY(__smlabb); TERNARY(__smlabt); TERNARY(__smlatb); TERNARY(__smlatt); TERNARY(__smlawb); TERNARY(__smlawt);
#endif
#ifdef __ARM_FEATURE_SIMD32
    SINGLES(int32_t, "saturate halves", mix(__ssat16(a, 1)), mix(__ssat16(a, 16)), mix(__usat16(a, 0)), mix(__usat16(a, 15)));
    UNARY(int32_t, __sxtb16); UNARY(int32_t, __uxtb16); BINARY(__sxtab16); BINARY(__uxtab16);
    FLAGGING(__sadd8); FLAGGING(__ssub8); FLAGGING(__sadd16); FLAGGING(__ssub16); FLAGGING(__sasx); FLAGGING(__ssax);
    FLAGGING(__uadd8); FLAGGING(__usub8); FLAGGING(__uadd16); FLAGGING(__usub16); FLAGGING(__uasx); FLAGGING(__usax);
#define LANES(kind) BINARY(kind##add8); BINARY(kind##sub8); BINARY(kind##add16); BINARY(kind##sub16); BINARY(kind##asx); BINARY(kind##sax)
    LANES(__q); LANES(__sh); LANES(__uq); LANES(__uh);
    BINARY(__usad8); TERNARY(__usada8); BINARY(__smuad); BINARY(__smuadx); BINARY(__smusd); BINARY(__smusdx);
    TERNARY(__smlad); TERNARY(__smladx); TERNARY(__smlsd); TERNARY(__smlsdx);
    TERNARY(__smlald); TERNARY(__smlaldx); TERNARY(__smlsld); TERNARY(__smlsldx);
#endif
}

static void hints(void) {
    static volatile uint32_t word;
    SINGLES(uint32_t, "swap", mix(__swp(a, &word)));
    SINGLES(uint32_t, "barriers", word = a; if (a & 1) __dmb(15); else __dsb(15); if (a & 2) __isb(15); mix(word));
    SINGLES(uint32_t, "hints", if (a & 1) __nop(); if (a & 2) __sevl(); __yield(); __sev(); __wfe(); mix(a));
    /* No prefetch faults, wherever it points. */
    SINGLES(uintptr_t, "prefetches", char *at = (char *)a; __pld(at); if (a & 1) __pli(at + 8); __pldx(1, 1, 1, at - 4);
            __plix(2, 0, at + 5000); __builtin_prefetch(at + 3, 1, 0); mix(a));
}

int main(void) {
    bits();
    checksums();
    signal_processing();
    hints();
}
