// The special and system registers that a program can change and see again, and the rounding mode.
//! run: linux m3 m4 m33 m55 aarch64
#include "check.h"
#include <arm_acle.h>

#define KEEPS(name, mask)                                                                      \
    SINGLES(uint32_t, name, uint32_t old = __arm_rsr(name); __arm_wsr(name, a & (mask));       \
            uint32_t seen = __arm_rsr(name); __arm_wsr(name, old); mix(seen))

register uintptr_t stack_pointer __asm__("sp");

static void registers(void) {
#if __ARM_ARCH_PROFILE == 'M'
    KEEPS("primask", 1); KEEPS("FAULTMASK", 1); KEEPS("basepri", 0xe0); KEEPS("psp", ~7u);
    __arm_wsr("basepri", 0x40), __arm_wsr("basepri_max", 0x80), mix(__arm_rsr("basepri")), __arm_wsr("basepri", 0);
    mix(__arm_rsr("ipsr")), mix(__arm_rsr("control") & 3), mix((uintptr_t)__arm_rsrp("msp") == stack_pointer);
#if __ARM_ARCH >= 8
    KEEPS("psplim", ~7u); KEEPS("msp_ns", ~7u); KEEPS("primask_ns", 1);
#endif
#elif defined __aarch64__
    SINGLES(uint64_t, "thread", uint64_t old = __arm_rsr64("tpidr_el0"); __arm_wsr64("3:3:13:0:2", a);
            uint64_t seen = __arm_rsr64("S3_3_C13_C0_2"); __arm_wsr64("tpidr_el0", old); mix(seen));
    KEEPS("fpsr", 0x9f); KEEPS("fpcr", 0x3c00000);
    mix(__arm_rsr64("dczid_el0")), mix(__arm_rsr64("cntfrq_el0")), mix(__chkfeat(_CHKFEAT_GCS));
    uint64_t start = __builtin_readcyclecounter();
    mix(start != 0 && __builtin_readcyclecounter() >= start);
#else
    KEEPS("cp15:0:c13:c0:2", ~0u);
    SINGLES(uint32_t, "coprocessor", __arm_mcr(15, 0, a, 13, 0, 2); mix(__arm_mrc(15, 0, 13, 0, 2)), mix(__arm_rsr("p15:0:c13:c0:2")));
    mix(__arm_rsr("cpsr") & 0x1f);
#endif
    report("registers");

    /* The comparison's flags cannot stay where they were made. */
#ifdef __aarch64__
    PAIRS(uint32_t, "flags", int is_less = a < b; __arm_wsr64("nzcv", b & 0xf0000000); mix(is_less ? a : b + 1), mix(is_less));
#else
    PAIRS(uint32_t, "flags", int is_less = a < b; __arm_wsr("apsr_nzcvq", b); mix(is_less ? a : b + 1), mix(is_less));
    SINGLES(int32_t, "saturation", volatile int32_t in = a; __arm_wsr("apsr_nzcvq", 0); volatile int32_t out = __ssat(in, 8);
            mix(__arm_rsr("apsr") >> 27 & 1));
#endif
#ifdef __ARM_FEATURE_SIMD32
    SINGLES(uint32_t, "lanes", __arm_wsr("apsr_g", a << 16); mix(__sel(0x12345678, 0)));
    PAIRS(uint32_t, "lane flags", volatile uint32_t sum = __uadd8(a, b); mix(__arm_rsr("apsr") >> 16 & 15));
#endif
}

static void rounding(void) {
    mix(__builtin_flt_rounds());
#ifdef __ARM_FP
    for (int mode = 0; mode < 4; mode++) {
        __builtin_set_flt_rounds(mode);
        mix(__builtin_flt_rounds());
        PAIRS(int32_t, "rounded", mix_real((float)a / 3), mix_real((float)a + b * 0.125f));
#ifdef __arm__
        mix(__builtin_arm_get_fpscr() >> 22 & 3), mix(__arm_rsr("fpscr") >> 22 & 3);
        SINGLES(int16_t, "by mode", float held = __builtin_arm_vcvtr_f(a / 4.0f, 0); mix_bytes(&held, 4));
#endif
    }
    __builtin_set_flt_rounds(1);
#ifdef __arm__
    __builtin_arm_set_fpscr(__builtin_arm_get_fpscr() | 1 << 24);
    mix_real(OPAQUE(1e-30f) * 1e-10f);
#endif
#endif
    report("rounding");
}

int main(void) {
    registers();
    rounding();
}
