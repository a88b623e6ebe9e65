// A section below `.noinit` takes room in the file only if something in it has a value.
//! on: m4
//! has: \.noinit\.count +NOBITS
//! has: \.noinit\.state +PROGBITS
//! on: m4
//! flags: -DIN_BSS
//! error: `cleared` is not all zeros
__attribute__((section(".noinit.count"))) int resets;
__attribute__((section(".noinit.state"))) int unset;
__attribute__((section(".noinit.state"))) int state = 5;
#ifdef IN_BSS
__attribute__((section(".bss.own"))) int cleared = 1;
#endif
