// The vector table, and what runs before `main`.
#include "registers.h"

    .syntax unified
    .thumb

    // A handler that the program does not define is a fault.
    .macro vector name
    .weak \name
    .thumb_set \name, unexpected
    .word \name
    .endm

    .section .vectors, "a"
    .balign 4
    .word stack_top, reset_handler
    .irp kind, nmi, hard_fault, memory_fault, bus_fault, usage_fault, secure_fault
    vector \kind\()_handler
    .endr
    .fill 3, 4, 0
    vector svc_handler
    vector debug_handler
    .word 0
    vector pendsv_handler
    vector systick_handler

    .text
    .global reset_handler
    .thumb_func
reset_handler:
#ifdef __ARM_FP
    ldr r0, =COPROCESSOR_ACCESS
    ldr r1, [r0]
    orr r1, #FLOAT_UNIT_ON
    str r1, [r0]
    dsb
    isb
#endif

    ldr r0, =data_start
    ldr r1, =data_end
    ldr r2, =data_image
    b 2f
1:  ldmia r2!, {r3}
    stmia r0!, {r3}
2:  cmp r0, r1
    blo 1b

    ldr r0, =bss_start
    ldr r1, =bss_end
    movs r2, #0
    b 2f
1:  stmia r0!, {r2}
2:  cmp r0, r1
    blo 1b

    bl main
    bl console_exit

    .thumb_func
unexpected:
    adr r0, 1f
    bl console_write
    movs r0, #1
    bl console_exit
    .balign 4
1:  .asciz "unexpected exception\n"
