@ Takes a supervisor call with a pattern in every register that a handler might change, and exits with 0 if all is kept.
    .syntax unified
    .fpu neon
    .arm
    .global _start, spoil
    .balign 32
_start:
    b reset
    b fail
    ldr pc, =handler
reset:
    ldr sp, =stack - 4
    adr r0, _start
    mcr p15, 0, r0, c12, c0, 0  @ VBAR
    mov r0, #0xf << 20
    mcr p15, 0, r0, c1, c0, 2   @ CPACR
    isb
    mov r0, #1 << 30
    vmsr fpexc, r0

    ldr r12, =pattern
    vldm r12!, {d0-d15}
    vldm r12!, {d16-d31}
    ldr r0, [r12], #4
    vmsr fpscr, r0
    ldm r12, {r0-r12}
    svc #1
    push {r0-r12}
    vmrs r0, fpscr
    push {r0}
    vpush {d16-d31}
    vpush {d0-d15}

    ldr r0, =pattern
1:  ldr r1, [r0], #4
    pop {r2}
    cmp r1, r2
    bne fail
    ldr r1, =pattern_end
    cmp r0, r1
    bne 1b
    ldr r0, =level
    ldr r0, [r0]
    cmp r0, #0
    beq fail
    ldr r1, =0x20026            @ the application has finished
exit:
    mov r0, #0x18
    svc #0x123456
fail:
    mov r1, #0
    b exit

@ Changes what any function may.
    .type spoil, %function
spoil:
    .irp n, 0, 1, 2, 3, 8, 9, 10, 11, 12, 13, 14, 15
    vmov.i8 q\n, #0xee
    .endr
    mov r0, #0x5 << 28
    vmsr fpscr, r0
    bx lr
    .ltorg

    .data
    .balign 4
pattern:
    .rept 64
    .word .
    .endr
    .word 0xa0000000
    .rept 13
    .word .
    .endr
pattern_end:
    .bss
    .balign 8
    .space 4096
stack:
