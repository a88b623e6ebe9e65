; Constants and addresses: by MOVS where the flags are free, and otherwise from a pool or, on ARMv8-M, by MOVW.
;! options: -O2 --target thumbv6m-none-eabi
;! options: -O2 --target thumbv8m.base-none-eabi
;! options: -O2 --target thumbv8m.base-none-eabi --features +execute-only
;! options: -O2 --target thumbv6m-none-eabi --relocation-model pic
;! show: asm

@pair = internal global [2 x i32] [i32 3, i32 4], align 4

declare void @take(i32, i32, i32, i32)

define void @numbers() {
  call void @take(i32 255, i32 4096, i32 -7, i32 305419896)
  call void @take(i32 301, i32 4097, i32 305419896, i32 0)
  ret void
}
;> == -O2 --target thumbv6m-none-eabi
;>   push {r4, lr}
;>   movs r0, #255
;>   movs r1, #1
;>   lsls r1, r1, #12
;>   movs r2, #6
;>   mvns r2, r2
;>   ldr r3, .LBB2_1
;>   bl take
;>   movs r0, #255
;>   adds r0, #46
;>   ldr r1, .LBB2_2
;>   ldr r2, .LBB2_1
;>   movs r3, #0
;>   bl take
;>   pop {r4, pc}
;>   .p2align 2, 0
;> .LBB2_1:
;>   .word 305419896
;> .LBB2_2:
;>   .word 4097
;> == -O2 --target thumbv8m.base-none-eabi
;>   push {r4, lr}
;>   movs r0, #255
;>   movw r1, #4096
;>   movs r2, #6
;>   mvns r2, r2
;>   ldr r3, .LBB2_1
;>   bl take
;>   movw r0, #301
;>   movw r1, #4097
;>   ldr r2, .LBB2_1
;>   movs r3, #0
;>   bl take
;>   pop {r4, pc}
;>   .p2align 2, 0
;> .LBB2_1:
;>   .word 305419896
;> == -O2 --target thumbv8m.base-none-eabi --features +execute-only
;>   push {r4, lr}
;>   movw r2, #:lower16:-7
;>   movt r2, #:upper16:-7
;>   movw r4, #:lower16:305419896
;>   movt r4, #:upper16:305419896
;>   movs r0, #255
;>   movw r1, #4096
;>   mov r3, r4
;>   bl take
;>   movw r0, #301
;>   movw r1, #4097
;>   mov r2, r4
;>   movs r3, #0
;>   bl take
;>   pop {r4, pc}
;> == -O2 --target thumbv6m-none-eabi --relocation-model pic
;>   push {r4, lr}
;>   movs r0, #255
;>   movs r1, #1
;>   lsls r1, r1, #12
;>   movs r2, #6
;>   mvns r2, r2
;>   ldr r3, .LBB2_1
;>   bl take
;>   movs r0, #255
;>   adds r0, #46
;>   ldr r1, .LBB2_2
;>   ldr r2, .LBB2_1
;>   movs r3, #0
;>   bl take
;>   pop {r4, pc}
;>   .p2align 2, 0
;> .LBB2_1:
;>   .word 305419896
;> .LBB2_2:
;>   .word 4097

define i32 @fields() {
  %a = load i32, ptr @pair
  %b = load i32, ptr getelementptr (i8, ptr @pair, i32 4)
  %less = icmp slt i32 %a, %b
  %truth = zext i1 %less to i32
  ret i32 %truth
}
;> == -O2 --target thumbv6m-none-eabi
;>   ldr r0, .LBB3_1
;>   ldr r2, [r0, #0]
;>   ldr r1, [r0, #4]
;>   movs r0, #0
;>   cmp r2, r1
;>   bge.n 9999f
;>   movs r0, #1; 9999:
;>   bx lr
;>   .p2align 2, 0
;> .LBB3_1:
;>   .word pair
;> == -O2 --target thumbv8m.base-none-eabi
;>   ldr r0, .LBB3_1
;>   ldr r2, [r0, #0]
;>   ldr r1, [r0, #4]
;>   movs r0, #0
;>   cmp r2, r1
;>   bge.n 9999f
;>   movs r0, #1; 9999:
;>   bx lr
;>   .p2align 2, 0
;> .LBB3_1:
;>   .word pair
;> == -O2 --target thumbv8m.base-none-eabi --features +execute-only
;>   movw r0, #:lower16:(pair)
;>   movt r0, #:upper16:(pair)
;>   ldr r1, [r0, #0]
;>   ldr r0, [r0, #4]
;>   cmp r1, r0
;>   movw r0, #0
;>   bge.n 9999f
;>   movs r0, #1; 9999:
;>   bx lr
;> == -O2 --target thumbv6m-none-eabi --relocation-model pic
;>   adr r0, .LBB3_1
;>   ldr r1, [r0]
;>   add r1, r0
;>   ldr r2, [r1, #0]
;>   ldr r1, [r1, #4]
;>   movs r0, #0
;>   cmp r2, r1
;>   bge.n 9999f
;>   movs r0, #1; 9999:
;>   bx lr
;>   .p2align 2, 0
;> .LBB3_1:
;>   .word pair - .
