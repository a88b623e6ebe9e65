;! options: -Os --cpu cortex-m4
;! options: -O2 --target aarch64-linux-gnu
;! also: -O0 --cpu cortex-m3 --features +strict-align
;! also: -O2 --cpu cortex-m55
;! show: asm

; A volatile block is made of aligned accesses, none merged and none overlapping.
define void @device(ptr noalias align 4 %to, ptr noalias align 4 %from) {
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %to, ptr align 4 %from, i32 16, i1 true)
  ret void
}
;> == -Os --cpu cortex-m4
;>   ldr.w r12, [r1, #0]
;>   ldr r3, [r1, #4]
;>   ldr r2, [r1, #8]
;>   ldr r1, [r1, #12]
;>   str.w r12, [r0, #0]
;>   str r3, [r0, #4]
;>   str r2, [r0, #8]
;>   str r1, [r0, #12]
;>   bx lr
;> == -O2 --target aarch64-linux-gnu
;>   ldr w11, [x1, #0]
;>   ldr w10, [x1, #4]
;>   ldr w9, [x1, #8]
;>   ldr w8, [x1, #12]
;>   str w11, [x0, #0]
;>   str w10, [x0, #4]
;>   str w9, [x0, #8]
;>   str w8, [x0, #12]
;>   ret

define void @odd_end(ptr align 4 %to) {
  call void @llvm.memset.p0.i32(ptr align 4 %to, i8 0, i32 7, i1 true)
  ret void
}
;> == -Os --cpu cortex-m4
;>   movs r1, #0
;>   str r1, [r0, #0]
;>   strh r1, [r0, #4]
;>   strb r1, [r0, #6]
;>   bx lr
;> == -O2 --target aarch64-linux-gnu
;>   str wzr, [x0, #0]
;>   strh wzr, [x0, #4]
;>   strb wzr, [x0, #6]
;>   ret

define void @each_side_by_its_alignment(ptr noalias align 4 %to, ptr noalias align 2 %from) {
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %to, ptr align 2 %from, i32 4, i1 true)
  ret void
}
;> == -Os --cpu cortex-m4
;>   ldrh r2, [r1, #0]
;>   ldrh r1, [r1, #2]
;>   orr.w r1, r2, r1, lsl #16
;>   str r1, [r0, #0]
;>   bx lr
;> == -O2 --target aarch64-linux-gnu
;>   ldrh w9, [x1, #0]
;>   ldrh w8, [x1, #2]
;>   orr x8, x9, x8, lsl #16
;>   str w8, [x0, #0]
;>   ret

define void @any_length(ptr align 4 %to, i8 %byte, i8 %n) {
  %length = zext i8 %n to i32
  call void @llvm.memset.p0.i32(ptr align 4 %to, i8 %byte, i32 %length, i1 true)
  ret void
}
;> == -Os --cpu cortex-m4
;>   push {r4, r5, r6, r7, lr}
;>   mov r12, r0
;>   uxtb r6, r2
;>   bics.w r7, r6, #3
;>   beq.n .LBB3_1
;>   uxtb r4, r1
;>   mov.w r3, #16843009
;>   muls r4, r3, r4
;>   mov r5, r7
;> .LBB3_4:
;>   str r4, [r0], #4
;>   subs r5, #4
;>   bne.n .LBB3_4
;> .LBB3_1:
;>   lsls r3, r2, #30
;>   bpl.n .LBB3_5
;>   uxtb r3, r1
;>   add.w r3, r3, r3, lsl #8
;>   strh.w r3, [r12, r7, lsl #0]
;> .LBB3_5:
;>   lsls r2, r2, #31
;>   bpl.n .LBB3_7
;>   bic.w r2, r6, #1
;>   strb.w r1, [r12, r2, lsl #0]
;> .LBB3_7:
;>   pop {r4, r5, r6, r7, pc}
;> == -O2 --target aarch64-linux-gnu
;>   ubfx x11, x2, #0, #8
;>   and x13, x11, #-4
;>   cbz w13, .LBB3_1
;>   ubfx x8, x1, #0, #8
;>   movz w9, #257
;>   movk w9, #257, lsl #16
;>   mul x10, x8, x9
;>   mov x12, x13
;>   mov x9, x0
;> .LBB3_4:
;>   str w10, [x9], #4
;>   sub x12, x12, #4
;>   cbnz x12, .LBB3_4
;> .LBB3_1:
;>   and x8, x11, #2
;>   cbz w8, .LBB3_5
;>   ubfx x8, x1, #0, #8
;>   add x8, x8, x8, lsl #8
;>   strh w8, [x0, x13, lsl #0]
;> .LBB3_5:
;>   and x8, x11, #1
;>   cbz w8, .LBB3_7
;>   and x9, x11, #-2
;>   ubfx x8, x1, #0, #8
;>   strb w8, [x0, x9, lsl #0]
;> .LBB3_7:
;>   ret

define i32 @short_vector(ptr align 4 %from) {
  %lanes = load volatile <4 x i8>, ptr %from, align 4
  %word = bitcast <4 x i8> %lanes to i32
  ret i32 %word
}
;> == -Os --cpu cortex-m4
;>   ldr r0, [r0, #0]
;>   lsrs r3, r0, #24
;>   uxtb r2, r0
;>   ubfx r1, r0, #8, #8
;>   orr.w r1, r2, r1, lsl #8
;>   ubfx r0, r0, #16, #8
;>   orr.w r0, r1, r0, lsl #16
;>   orr.w r0, r0, r3, lsl #24
;>   bx lr
;> == -O2 --target aarch64-linux-gnu
;>   ldr w8, [x0, #0]
;>   lsr w11, w8, #24
;>   ubfx w10, w8, #0, #8
;>   ubfx w9, w8, #8, #8
;>   orr w9, w10, w9, lsl #8
;>   ubfx w8, w8, #16, #8
;>   orr w8, w9, w8, lsl #16
;>   orr w0, w8, w11, lsl #24
;>   ret

define void @inline_copy(ptr noalias %to, ptr noalias %from) {
  call void @llvm.memcpy.inline.p0.p0.i32(ptr %to, ptr %from, i32 301, i1 false)
  ret void
}
;> == -Os --cpu cortex-m4
;>   push {r4, lr}
;>   mov r4, r0
;>   mov r12, r1
;>   mov.w r3, #300
;> .LBB5_2:
;>   ldr r2, [r1], #4
;>   str r2, [r0], #4
;>   subs r3, #4
;>   bne.n .LBB5_2
;>   ldrb.w r1, [r12, #300]
;>   strb.w r1, [r4, #300]
;>   pop {r4, pc}
;> == -O2 --target aarch64-linux-gnu
;>   mov x11, x0
;>   mov x10, x1
;>   movz x9, #296, lsl #0
;> .LBB5_2:
;>   ldr x8, [x1], #8
;>   str x8, [x0], #8
;>   sub x9, x9, #8
;>   cbnz x9, .LBB5_2
;>   ldr w8, [x10, #296]
;>   str w8, [x11, #296]
;>   ldrb w8, [x10, #300]
;>   strb w8, [x11, #300]
;>   ret

define void @inline_fill(ptr %to, i8 %n) {
  %length = zext i8 %n to i64
  call void @llvm.memset.inline.p0.i64(ptr %to, i8 1, i64 %length, i1 false)
  ret void
}
;> == -Os --cpu cortex-m4
;>   push {r4, r5, lr}
;>   uxtb r5, r1
;>   bics.w r4, r5, #3
;>   beq.n .LBB6_1
;>   mov.w r12, #16843009
;>   mov r2, r4
;>   mov r3, r0
;> .LBB6_4:
;>   str r12, [r3], #4
;>   subs r2, #4
;>   bne.n .LBB6_4
;> .LBB6_1:
;>   lsls r3, r1, #30
;>   bpl.n .LBB6_5
;>   movw r3, #257
;>   strh r3, [r0, r4]
;> .LBB6_5:
;>   lsls r1, r1, #31
;>   bpl.n .LBB6_7
;>   bic.w r1, r5, #1
;>   movs r2, #1
;>   strb r2, [r0, r1]
;> .LBB6_7:
;>   pop {r4, r5, pc}
;> == -O2 --target aarch64-linux-gnu
;>   ubfx x11, x1, #0, #8
;>   and x12, x11, #-8
;>   cbz w12, .LBB6_1
;>   orr x10, xzr, #72340172838076673
;>   mov x8, x12
;>   mov x9, x0
;> .LBB6_4:
;>   str x10, [x9], #8
;>   sub x8, x8, #8
;>   cbnz x8, .LBB6_4
;> .LBB6_1:
;>   and x9, x11, #4
;>   cbz w9, .LBB6_5
;>   movz w9, #257
;>   movk w9, #257, lsl #16
;>   str w9, [x0, x12, lsl #0]
;> .LBB6_5:
;>   and x8, x11, #2
;>   cbz w8, .LBB6_7
;>   and x8, x11, #-4
;>   movz x9, #257, lsl #0
;>   strh w9, [x0, x8, lsl #0]
;> .LBB6_7:
;>   and x8, x11, #1
;>   cbz w8, .LBB6_9
;>   and x8, x11, #-2
;>   movz x9, #1, lsl #0
;>   strb w9, [x0, x8, lsl #0]
;> .LBB6_9:
;>   ret
