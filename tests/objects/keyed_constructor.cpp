// The linker keeps one copy of an inline variable, and with it one entry for its constructor.
//! on: linux aarch64
//! flags: -std=c++17 -fno-exceptions
//! has: COMDAT group section.*\[serial\].*(\n +\[.*)*\n +\[.*\] +\.init_array
int next_serial();
inline int serial = next_serial();
int own_serial() { return serial; }
