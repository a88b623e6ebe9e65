// Tasks that take turns at each tick of the clock.
#pragma once
#include <stdint.h>

enum { STACK_WORDS = 256 };

struct task {
    uint32_t *stack_pointer;
    struct task *next;
    // How often it has been given the processor.
    volatile uint32_t turns;
    _Alignas(8) uint32_t stack[STACK_WORDS];
};

// `entry` must not return.
void kernel_add(struct task *task, void (*entry)(void));
_Noreturn void kernel_start(uint32_t cycles_per_tick);

static inline uint32_t mask_interrupts(void) {
    uint32_t old;
    __asm__ volatile("mrs %0, primask\n\tcpsid i" : "=r"(old) : : "memory");
    return old;
}

static inline void restore_interrupts(uint32_t old) { __asm__ volatile("msr primask, %0" : : "r"(old) : "memory"); }
