// Builtins that need a privilege or a device, or that stop the program. Each function has only one way to be compiled.
#include <arm_acle.h>

#define DOES(name, ...) void name(void) { __VA_ARGS__; }
#define READS(name) unsigned long read_##name(void) { return (unsigned long)__arm_rsrp(#name); }
#define WRITES(name) void write_##name(void *value) { __arm_wsrp(#name, value); }
#define BOTH(name) READS(name) WRITES(name)

DOES(barriers, __dmb(15), __dmb(11), __dsb(15), __dsb(10), __isb(15))
DOES(hints, __nop(), __yield(), __wfe(), __wfi(), __sev(), __sevl())
DOES(clear, __builtin_arm_clrex())
int pause(int x) { __builtin_debugtrap(); return x; }
void prefetch(char *at) { __pld(at + 8), __builtin_prefetch(at + 16, 0, 0), __builtin_prefetch(at, 0, 1), __builtin_prefetch(at, 0, 2); }
void prefetch_code(char *at) { __pli(at + 16); }

#ifdef __aarch64__
BOTH(daif) BOTH(vbar_el1) BOTH(sctlr_el2) BOTH(fpcr) BOTH(fpsr) READS(midr_el1) WRITES(icc_eoir1_el1)
unsigned long read_numbered(void) { return __arm_rsr64("2:1:13:14:5"); }
void write_numbered(unsigned long value) { __arm_wsr64("3:1:15:2:6", value); }
void *shadow_stack(void) { return __gcspr(); }
DOES(masks, __arm_wsr("daifset", 3), __arm_wsr("daifclr", 12))
#pragma clang attribute push(__attribute__((target("v8.6a,memtag,ssbs"))), apply_to = function)
READS(pan) READS(uao) READS(dit) READS(ssbs) READS(tco) READS(cntpctss_el0) READS(cntvctss_el0)
DOES(fields, __arm_wsr("pan", 1), __arm_wsr("uao", 0), __arm_wsr("dit", 1), __arm_wsr("ssbs", 0), __arm_wsr("tco", 1))
#pragma clang attribute pop
void prefetch_levels(char *at) { __pldx(1, 2, 1, at), __pldx(0, 1, 0, at), __plix(1, 1, at), __builtin_prefetch(at, 1); }
void prefetch_range(char *at, long span) { __pld_range(0, 1, span, at), __pld_range(1, 0, span, at); }
unsigned long cycles(void) { return __builtin_readcyclecounter(); }
DOES(numbered_trap, __builtin_arm_trap(0x1234))
#else
BOTH(apsr) WRITES(apsr_nzcvq)
DOES(debug_hint, __dbg(9))
unsigned long read_numbered(void) { return __arm_rsr("cp7:1:c2:c3:4"); }
void write_numbered(unsigned long value) { __arm_wsr("p7:1:c2:c3:4", value); }
uint64_t read_pair(void) { return __arm_rsr64("cp7:1:c2"); }
void write_pair(uint64_t value) { __arm_wsr64("cp7:1:c2", value); }
#define COPROCESSOR(two)                                                                                \
    DOES(operate##two, __builtin_arm_cdp##two(1, 2, 3, 4, 5, 6))                                        \
    void send##two(unsigned value) { __builtin_arm_mcr##two(1, 2, value, 3, 4, 5); }                    \
    unsigned receive##two(void) { return __builtin_arm_mrc##two(1, 2, 3, 4, 5); }                       \
    void send_pair##two(uint64_t value) { __builtin_arm_mcrr##two(1, 2, value, 3); }                    \
    uint64_t receive_pair##two(void) { return __builtin_arm_mrrc##two(1, 2, 3); }                       \
    void load##two(int *at) { __builtin_arm_ldc##two(1, 2, at), __builtin_arm_ldc##two##l(3, 4, at); }  \
    void store##two(int *at) { __builtin_arm_stc##two(1, 2, at), __builtin_arm_stc##two##l(3, 4, at); }
COPROCESSOR()
COPROCESSOR(2)
#ifdef __ARM_FP
BOTH(fpscr)
#endif
#ifdef __ARM_FEATURE_DSP
WRITES(apsr_g) WRITES(apsr_nzcvqg)
#endif
#if __ARM_ARCH_PROFILE == 'A'
BOTH(cpsr) READS(spsr) WRITES(cpsr_c) WRITES(spsr_cxsf) BOTH(sp_irq) BOTH(spsr_svc) BOTH(elr_hyp) BOTH(fpexc) READS(mvfr0)
void prefetch_to_write(char *at) { __builtin_prefetch(at - 4, 1); }
unsigned cycles(void) { return __builtin_readcyclecounter(); }
#else
BOTH(msp) BOTH(control) BOTH(basepri_max) READS(xpsr) WRITES(xpsr_nzcvq)
#endif
#if __ARM_ARCH_PROFILE == 'M' && __ARM_ARCH >= 8
BOTH(msplim) BOTH(control_ns)
unsigned test_target(void *at) { return __builtin_arm_cmse_TT(at); }
unsigned test_unprivileged(void *at) { return __builtin_arm_cmse_TTT(at); }
#endif
#endif
