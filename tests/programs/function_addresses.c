// However a function's address is made, it has the Thumb bit exactly once.
//! run: plain_pie aarch64_pie linux m4 m0plus x86_64_pie
#include <stdint.h>
#include <stdio.h>

static int twice(int x) { return 2 * x; }
static int again(int x) __attribute__((alias("twice")));
__attribute__((section(".text.apart"))) static int negated(int x) { return -x; }
__attribute__((visibility("hidden"))) int hidden(int x) { return x + 1; }

static int (*volatile pointer)(int);
static volatile uintptr_t number;
#define TRY(function)                                                           \
    pointer = function, number = (uintptr_t)((char *)function - 1);             \
    printf(#function " %d %d\n", pointer(21), (int)((uintptr_t)pointer - number));

int main(void) { TRY(twice) TRY(again) TRY(negated) TRY(hidden) }
