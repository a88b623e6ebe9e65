; What saves bytes of flash: literal pools, and one address for a device's registers or for small variables.
;! options: -Os --cpu cortex-m4 --validate
;! also: -Os --cpu cortex-m4 --data-sections --features +execute-only
;! show: asm
target triple = "thumbv7em-none-eabihf"

@ticks = internal global i32 0
@mode = internal global i8 0
@limit = internal global i32 9
@shared = global i32 0

define void @start_device() {
  store volatile i32 7, ptr inttoptr (i32 1073811464 to ptr)
  store volatile i8 1, ptr inttoptr (i32 1073811469 to ptr)
  store volatile i32 0, ptr inttoptr (i32 1073811480 to ptr)
  store volatile i32 0, ptr inttoptr (i32 1073942528 to ptr)
  ret void
}
;>   movs r1, #7
;>   ldr r0, .LBB4_1
;>   str r1, [r0, #0]
;>   movs r1, #1
;>   strb r1, [r0, #5]
;>   movs r1, #0
;>   str r1, [r0, #16]
;>   ldr r0, .LBB4_2
;>   str r1, [r0, #0]
;>   bx lr
;>   .p2align 2, 0
;> .LBB4_1:
;>   .word 1073811464
;> .LBB4_2:
;>   .word 1073942528

define void @tick(i8 %mode) {
  %limit = load i32, ptr @limit
  %old = load i32, ptr @ticks
  store i32 %limit, ptr @ticks
  store i8 %mode, ptr @mode
  store i32 %old, ptr @shared
  store i32 %old, ptr @limit
  ret void
}
;>   push {r4, lr}
;>   ldr r3, .LBB5_1
;>   ldr r4, .LBB5_2
;>   strb r0, [r3, #4]
;>   ldr r0, .LBB5_3
;>   ldr r2, [r4, #0]
;>   ldr r1, [r3, #0]
;>   str r2, [r3, #0]
;>   str r1, [r0, #0]
;>   str r1, [r4, #0]
;>   pop {r4, pc}
;>   .p2align 2, 0
;> .LBB5_1:
;>   .word ticks.group
;> .LBB5_2:
;>   .word limit
;> .LBB5_3:
;>   .word shared
