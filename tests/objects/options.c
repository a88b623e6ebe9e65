// Options that change the code are honoured or refused.
//! on: m4
//! flags: -frwpi
//! error: `-fropi` or `-frwpi`
//! on: m4
//! flags: -fropi
//! error: `-fropi` or `-frwpi`
//! on: m4
//! flags: -fropi
//! options: --relocation-model static
//! has: count
//! on: aarch64
//! flags: -mcmodel=large
//! error: `Code Model`
//! on: aarch64
//! flags: -mcmodel=tiny
//! has: count
//! on: aarch64 linux
//! flags: -fsanitize=kcfi
//! error: `kcfi
//! on: aarch64
//! flags: -mbranch-protection=bti -DNO_FUNCTIONS
//! error: `branch-target-enforcement`
//! on: aarch64
//! flags: -march=armv9-a+sme -DSTREAMING=__arm_streaming
//! error: `aarch64_pstate_sm_enabled`
//! on: linux
//! flags: -fsymbol-partition=other
//! error: `partition`
//! on: linux
//! flags: -mstack-alignment=16
//! has: bic\s+r\d+, r\d+, #0xf\b
//! on: linux
//! flags: -mharden-sls=all
//! options: --cpu cortex-a9
//! error: `\+harden-sls-
#ifndef STREAMING
#define STREAMING
#endif
int count = 1;
#ifndef NO_FUNCTIONS
int step(int (*by)(void)) STREAMING { return count += by(); }
#endif
