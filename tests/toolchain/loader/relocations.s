// Shows the numbers from 1 up, each by way of another relocation.

    .text
    .globl entry
entry:
    stp x29, x30, [sp, #-16]!
    adrp x0, byte
    ldrb w0, [x0, :lo12:byte]
    bl show
    adrp x0, half
    ldrh w0, [x0, :lo12:half]
    bl show
    adrp x0, word
    ldr w0, [x0, :lo12:word]
    bl show
    adrp x0, double
    ldr x0, [x0, :lo12:double]
    bl show
    adrp x0, quad
    ldr q0, [x0, :lo12:quad]
    fmov x0, d0
    bl show
    adrp x0, bytes
    add x0, x0, :lo12:bytes
    ldrb w0, [x0]
    bl show
    adr x0, bytes+1
    ldrb w0, [x0]
    bl show
    ldr x0, literal
    bl show
    adrp x0, :got:host_variable
    ldr x0, [x0, :got_lo12:host_variable]
    ldr x0, [x0]
    bl show
    mov x0, #10
    ldr x1, absolute
    blr x1
    adr x1, relative
    ldrsw x2, [x1]
    add x1, x1, x2
    blr x1
    bl if_equal
    bl if_even
    ldp x29, x30, [sp], #16
    mov x0, #14
    b show

if_equal:
    mov x0, #12
    cmp x0, #12
    b.eq show
    ret

if_even:
    mov x0, #13
    tbz x0, #1, show
    ret

eleven:
    mov x0, #11
    b show

    .section .rodata
    // The low twelve bits of each address are mostly ones, and its page is not the first.
    .zero 0x2fc0
quad:   .quad 5, 0
double: .quad 4
literal: .quad 8
absolute: .quad show
relative: .word eleven - .
word:   .word 3
half:   .hword 2
bytes:  .byte 6, 7
byte:   .byte 1
