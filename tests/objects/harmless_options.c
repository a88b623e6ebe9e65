// Options that change nothing that Tinsel does, or whose work clang has done, are not refused.
//! on: linux aarch64
//! flags: -g -flto=thin -ffat-lto-objects -ffast-math -fdenormal-fp-math=preserve-sign -fno-plt -fno-builtin-memcpy
//! has: mean
//! on: linux aarch64
//! flags: -fsanitize=address -fsanitize-coverage=trace-pc-guard -fprofile-instr-generate -funwind-tables
//! has: __asan_report
//! on: aarch64_pie
//! flags: -mcpu=neoverse-v2 -fno-vectorize -fopenmp -frecord-command-line -mbranch-protection=none -fsanitize=thread
//! has: __tsan_read
float mean(const float *values, int count) {
    float sum = 0;
    for (int i = 0; i < count; i++) sum += values[i];
    return sum / count;
}
