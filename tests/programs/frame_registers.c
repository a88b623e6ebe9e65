// Assembly may clobber the registers that a frame takes, and a function may have to align its own stack.
//! run: linux m4 aarch64
//! flags: -w -mstackrealign
//! prints: 12 30
//! prints: 0 0 45
#include <stdint.h>
#include <stdio.h>

__attribute__((noinline)) static int with_clobbers(int count) {
    volatile int fixed[2] = {5, 7}, varying[count];
    int made;
    varying[count - 1] = 20;
#ifdef __aarch64__
    __asm__ volatile("mov x19, #0\n mov x29, #0\n mov %w0, #10" : "=r"(made) : : "x19", "x29");
#else
    __asm__ volatile("mov r4, #0\n mov r5, #0\n mov r6, #0\n mov %0, #10" : "=r"(made) : : "r4", "r5", "r6");
#endif
    printf("%d %d\n", fixed[0] + fixed[1], varying[count - 1] + made);
    return made;
}

// The stack pointer as a callee finds it.
__attribute__((naked)) static uintptr_t stack_at_call(void) {
#ifdef __aarch64__
    __asm__("mov x0, sp\n ret");
#else
    __asm__("mov r0, sp\n bx lr");
#endif
}

__attribute__((used, noinline)) int realigning(int a, int b, int c, int d, int e);
int main(void) {
    volatile int count = 9;
    with_clobbers(count);
#ifdef __aarch64__
    realigning(1, 2, 3, 4, 35);
#else
    // The fifth argument leaves the stack aligned to a word only.
    __asm__ volatile("mov r0, #35\n push {r0}\n mov r0, #1\n mov r1, #2\n mov r2, #3\n mov r3, #4\n"
                     "bl realigning\n add sp, #4"
                     : : : "r0", "r1", "r2", "r3", "r12", "lr", "cc", "memory");
#endif
}

int realigning(int a, int b, int c, int d, int e) {
    double own, *volatile address = &own;
    return printf("%d %d %d\n", (int)((uintptr_t)address % 8), (int)(stack_at_call() % 8), a + b + c + d + e);
}
