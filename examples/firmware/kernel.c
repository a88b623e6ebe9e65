#include "kernel.h"
#include "registers.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))

// What lies on a waiting task's stack, if it has not used the floating-point unit.
struct context {
    uint32_t r4_to_r11[8], exception_return;
    // The processor saves these itself.
    uint32_t r0_to_r3[4], r12, lr, pc, status;
};

#define TO_THREAD_ON_OWN_STACK 0xfffffffdu
#define THUMB_STATE (1u << 24)

// The tasks form a ring. What calls `kernel_start` stands outside it, and never runs again.
static struct task boot, *current = &boot, *last;

void kernel_add(struct task *task, void (*entry)(void)) {
    struct context *context = (struct context *)&task->stack[STACK_WORDS] - 1;
    context->exception_return = TO_THREAD_ON_OWN_STACK;
    context->pc = (uintptr_t)entry & ~1u;
    context->status = THUMB_STATE;
    task->stack_pointer = (uint32_t *)context;
    (last ? last : &boot)->next = task;
    task->next = boot.next;
    last = task;
}

void kernel_start(uint32_t cycles_per_tick) {
    __asm__ volatile("msr psp, %0" : : "r"(&boot.stack[STACK_WORDS]));
    REGISTER(HANDLER_PRIORITIES) = LOWEST_FOR_PENDSV_AND_SYSTICK;
    REGISTER(SYSTICK_RELOAD) = cycles_per_tick - 1;
    REGISTER(SYSTICK_VALUE) = 0;
    __asm__ volatile("dsb" : : : "memory");
    REGISTER(SYSTICK_CONTROL) = SYSTICK_ENABLE | SYSTICK_INTERRUPTS | SYSTICK_CORE_CLOCK;
    for (;;) __asm__ volatile("wfi");
}

void systick_handler(void) { REGISTER(INTERRUPT_CONTROL) = SET_PENDSV; }

__attribute__((used)) static uint32_t *switch_task(uint32_t *stack_pointer) {
    current->stack_pointer = stack_pointer;
    current = current->next;
    current->turns++;
    return current->stack_pointer;
}

#if __ARM_ARCH_ISA_THUMB == 1
// Only the low registers can be stored and loaded, so the others pass through those.
__attribute__((naked)) void pendsv_handler(void) {
    __asm__("mrs r0, psp\n"
            "subs r0, #36\n"
            "stmia r0!, {r4-r7}\n"
            "mov r3, r8; mov r4, r9; mov r5, r10; mov r6, r11; mov r7, lr\n"
            "stmia r0!, {r3-r7}\n"
            "subs r0, #36\n"
            "bl switch_task\n"
            "movs r1, r0\n"
            "adds r1, #16\n"
            "ldmia r1!, {r3-r7}\n"
            "mov r8, r3; mov r9, r4; mov r10, r5; mov r11, r6; mov lr, r7\n"
            "ldmia r0!, {r4-r7}\n"
            "msr psp, r1\n"
            "bx lr");
}
#else
// Bit 4 of the exception's return address is clear if the task has floats or vectors to keep.
__attribute__((naked)) void pendsv_handler(void) {
    __asm__("mrs r0, psp\n"
            "tst lr, #0x10\n"
            "it eq\n"
            "vstmdbeq r0!, {s16-s31}\n"
            "stmdb r0!, {r4-r11, lr}\n"
            "bl switch_task\n"
            "ldmia r0!, {r4-r11, lr}\n"
            "tst lr, #0x10\n"
            "it eq\n"
            "vldmiaeq r0!, {s16-s31}\n"
            "msr psp, r0\n"
            "bx lr");
}
#endif
