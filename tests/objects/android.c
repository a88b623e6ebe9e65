// Before version 29, Android keeps its thread-locals in a library.
//! on: aarch64_pie
//! flags: --target=aarch64-linux-android21
//! has: nop\n.*madd
//! on: aarch64_pie
//! flags: --target=aarch64-linux-android21 -DSTORAGE=__thread
//! error: emulated
//! on: aarch64_pie
//! flags: --target=aarch64-linux-android29 -DSTORAGE=__thread
//! has: \.tbss
//! on: plain_pie
//! flags: --target=armv7a-linux-androideabi24
//! has: accumulate
//! on: plain_pie
//! flags: --target=armv7a-linux-androideabi24 -DSTORAGE=__thread
//! error: emulated
#ifndef STORAGE
#define STORAGE
#endif
STORAGE long total;
long accumulate(long *p, long a, long b) { return *p * a + b; }
