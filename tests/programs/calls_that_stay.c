// Calls in tail position that must not become jumps. llc makes a jump of the second.
//! run: linux m4 aarch64 m0plus x86_64
//! prints: nothing ran
//! prints: 60
#include <stdarg.h>
#include <stdio.h>

// Arm's linkers turn a call of this into nothing, and a jump to it likewise.
void optional_hook(void) __attribute__((weak));
volatile int fell_through;
__attribute__((noinline)) void call_hook(void) { optional_hook(); }
__attribute__((noinline)) void follows_in_memory(void) { fell_through = 1; }

static va_list pending;
__attribute__((noinline)) int sum_pending(int count) {
    volatile long stack[32];
    int sum = 0;
    for (int i = 0; i < 32; i++) stack[i] = 0;
    while (count--) sum += va_arg(pending, int);
    return sum;
}
__attribute__((noinline)) int sum_of(int count, ...) {
    va_start(pending, count);
    return sum_pending(count);
}

int main(void) {
#ifndef __x86_64__
    call_hook();
#endif
    puts(fell_through ? "the next function ran" : "nothing ran");
    printf("%d\n", sum_of(3, 10, 20, 30));
}
