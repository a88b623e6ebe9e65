@ Runs one sample on the registers in `state`: r0 to r12, sp, lr, NZCV, GE, and s0 to s31.
        .syntax unified
        .thumb
        .set SP, 52
        .set LR, 56
        .set NZCV, 60
        .set GE, 64
        .set FLOATS, 68

        .macro address register, symbol
        movw \register, #:lower16:\symbol
        movt \register, #:upper16:\symbol
        .endm

        .macro start
        ldm r0, {r0-r12}
        .endm
        .macro fall
        .ifdef BOARD
        @ Enough idle moves to fill a VPT block.
        .rept 4
        vmov q0, q0
        .endr
        .endif
        b.w fell
        .endm
        .macro take
        b.w taken
        .endm
        .macro behind
        b.w 1f
        take
1:
        .endm

@ int enter(const void *sample): whether the sample branched. TPIDRURW or the stack holds r0 while the others are saved.
        .global enter
        .type enter, %function
enter:  push {r4-r12, lr}
        vpush {d8-d15}
        address r1, saved_sp
        str sp, [r1]
        orr r0, #1
        address r1, next
        str r0, [r1]
        address r0, state
        add r1, r0, #FLOATS
        vldm r1, {s0-s31}
        ldrd r1, r2, [r0, #NZCV]
        lsl r1, #28
        .ifndef BOARD
        orr r1, r1, r2, lsl #16
        .endif
        msr APSR_nzcvqg, r1
        .ifdef BOARD
        ldr r1, [r0, #SP]
        vmsr p0, r1
        .else
        ldr sp, [r0, #SP]
        .endif
        ldr lr, [r0, #LR]
        address r1, next
        ldr pc, [r1]

        .macro leave branched
        .ifdef BOARD
        push {r0}
        .else
        mcr p15, 0, r0, c13, c0, 2
        .endif
        address r0, state + 4
        stm r0, {r1-r12}
        mov.w r3, #\branched
        b save
        .endm
fell:   leave 0
taken:  leave 1

save:   sub r0, #4
        .ifdef BOARD
        pop {r1}
        vmrs r2, p0
        .else
        mrc p15, 0, r1, c13, c0, 2
        mov r2, sp
        .endif
        str r1, [r0]
        str r2, [r0, #SP]
        str lr, [r0, #LR]
        mrs r1, APSR
        ubfx r2, r1, #16, #4
        lsr r1, #28
        .ifdef BOARD
        vcmp.i8 eq, q0, q0
        vmrs r2, p0
        lctp
        .endif
        strd r1, r2, [r0, #NZCV]
        add r1, r0, #FLOATS
        vstm r1, {s0-s31}
        address r1, saved_sp
        ldr sp, [r1]
        mov r0, r3
        vpop {d8-d15}
        pop {r4-r12, pc}

        .lcomm saved_sp, 4
        .lcomm next, 4
