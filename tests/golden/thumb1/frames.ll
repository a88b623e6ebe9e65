; What Thumb-1's pushes, pops and short offsets cannot do at once.
;! options: -O2 --target thumbv6m-none-eabi
;! also: -O0 --target thumbv6m-none-eabi
;! also: -O2 --target thumbv8m.base-none-eabi --features +execute-only
;! show: asm

declare void @fill(ptr)
declare i32 @next(i32)

define i32 @far_slots(i32 %x, i32 %a, i32 %b, i32 %c, i32 %last) {
  %array = alloca [600 x i32], align 4
  call void @fill(ptr %array)
  %end = getelementptr i8, ptr %array, i32 2396
  store volatile i32 %x, ptr %end
  %byte = getelementptr i8, ptr %array, i32 77
  store volatile i8 1, ptr %byte
  ret i32 %last
}
;>   push {r4, r5, lr}
;>   ldr r4, .LBB2_1
;>   add sp, r4
;>   mov r4, r0
;>   movs r0, #9
;>   lsls r0, r0, #8
;>   add r0, sp
;>   ldr r5, [r0, #112]
;>   add r0, sp, #0
;>   bl fill
;>   add r1, sp, #0
;>   ldr r0, .LBB2_2
;>   str r4, [r1, r0]
;>   movs r1, #1
;>   add r0, sp, #64
;>   strb r1, [r0, #13]
;>   mov r0, r5
;>   ldr r4, .LBB2_3
;>   add sp, r4
;>   pop {r4, r5, pc}
;>   .p2align 2, 0
;> .LBB2_1:
;>   .word -2404
;> .LBB2_2:
;>   .word 2396
;> .LBB2_3:
;>   .word 2404

define i32 @growing(i32 %x, i8 %n) {
  %cell = alloca i32, align 4
  store volatile i32 %x, ptr %cell
  %some = or i8 %n, 1
  %bytes = alloca i8, i8 %some, align 1
  call void @fill(ptr %bytes)
  %kept = load volatile i32, ptr %cell
  ret i32 %kept
}
;>   push {r2, r3, r6, lr}
;>   mov r6, sp
;>   str r0, [r6, #0]
;>   movs r0, #1
;>   orrs r1, r0
;>   uxtb r1, r1
;>   mov r0, sp
;>   subs r0, r0, r1
;>   lsrs r0, r0, #3
;>   lsls r0, r0, #3
;>   mov sp, r0
;>   bl fill
;>   ldr r0, [r6, #0]
;>   mov sp, r6
;>   pop {r2, r3, r6, pc}

define i32 @jump_after_call(i32 %x) {
  %y = call i32 @next(i32 %x)
  %z = musttail call i32 @next(i32 %y)
  ret i32 %z
}
;>   push {r4, lr}
;>   bl next
;>   ldr r1, .LBB4_1
;>   mov r12, r1
;>   ldr r4, [sp, #4]
;>   mov lr, r4
;>   pop {r4}
;>   add sp, #4
;>   bx r12
;>   .p2align 2, 0
;> .LBB4_1:
;>   .word next

define void @high_registers() {
  call void asm sideeffect "", "~{r8},~{r9},~{r11}"()
  ret void
}
;>   push {r4, r5, lr}
;>   mov r4, r8
;>   mov r5, r9
;>   push {r4, r5}
;>   mov r4, r11
;>   push {r4}
;>   pop {r4}
;>   mov r11, r4
;>   pop {r4, r5}
;>   mov r8, r4
;>   mov r9, r5
;>   pop {r4, r5, pc}
