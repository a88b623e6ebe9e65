; `memcpy` and `memset` with vector registers, in functions that need the vector unit anyway.
;! options: -O2 --cpu cortex-m55
;! also: -O0 --cpu cortex-m55
;! show: asm
;! also: -Os --cpu cortex-m55
target triple = "thumbv8.1m.main-none-eabihf"

define float @copy(ptr noalias %to, ptr noalias %from, i6 %few, float %x) {
  %square = fmul float %x, %x
  %n = zext i6 %few to i32
  call void @llvm.memcpy.p0.p0.i32(ptr %to, ptr %from, i32 %n, i1 false)
  %end = getelementptr i8, ptr %to, i32 64
  call void @llvm.memcpy.p0.p0.i32(ptr %end, ptr %from, i32 %n, i1 false)
  ret float %square
}
;>   push {r3, lr}
;>   mov r3, r0
;>   vmul.f32 s0, s0, s0
;>   ubfx lr, r2, #0, #6
;>   wlstp.8 lr, lr, .LBB0_3
;>   str.w lr, [sp, #0]
;>   mov r2, r1
;> .LBB0_4:
;>   vldrb.u8 q1, [r2], #16
;>   vstrb.8 q1, [r0], #16
;>   letp lr, .LBB0_4
;>   ldr.w lr, [sp, #0]
;> .LBB0_3:
;>   wlstp.8 lr, lr, .LBB0_1
;>   adds r3, #64
;> .LBB0_2:
;>   vldrb.u8 q1, [r1], #16
;>   vstrb.8 q1, [r3], #16
;>   letp lr, .LBB0_2
;> .LBB0_1:
;>   pop {r3, pc}

define float @fill(ptr %to, i8 %byte, i6 %few, float %x) {
  call void @elsewhere()
  %square = fmul float %x, %x
  %n = zext i6 %few to i32
  call void @llvm.memset.p0.i32(ptr %to, i8 %byte, i32 %n, i1 false)
  ret float %square
}
;>   push {r4, r5, r6, lr}
;>   vpush {d8}
;>   mov r4, r0
;>   mov r6, r1
;>   mov r5, r2
;>   vmov.f32 s16, s0
;>   bl elsewhere
;>   vmul.f32 s0, s16, s16
;>   ubfx lr, r5, #0, #6
;>   vdup.8 q1, r6
;>   wlstp.8 lr, lr, .LBB1_1
;> .LBB1_2:
;>   vstrb.8 q1, [r4], #16
;>   letp lr, .LBB1_2
;> .LBB1_1:
;>   vpop {d8}
;>   pop {r4, r5, r6, pc}

define float @short_copy(ptr noalias %to, ptr noalias %from, float %x) {
  %square = fmul float %x, %x
  call void @llvm.memcpy.p0.p0.i32(ptr %to, ptr %from, i32 23, i1 false)
  ret float %square
}
;>   vmul.f32 s0, s0, s0
;>   vldrb.u8 q1, [r1, #0]
;>   vstrb.8 q1, [r0, #0]
;>   vldrb.u8 q1, [r1, #7]
;>   vstrb.8 q1, [r0, #7]
;>   bx lr

define float @long_fill(ptr %to, i8 %byte, float %x) {
  %square = fmul float %x, %x
  call void @llvm.memset.p0.i32(ptr %to, i8 %byte, i32 99, i1 false)
  ret float %square
}
;>   push {lr}
;>   vmul.f32 s0, s0, s0
;>   vdup.8 q1, r1
;>   mov.w lr, #99
;>   dlstp.8 lr, lr
;> .LBB3_2:
;>   vstrb.8 q1, [r0], #16
;>   letp lr, .LBB3_2
;>   pop {pc}

define float @not_if_volatile(ptr noalias %to, ptr noalias %from, float %x) {
  %square = fmul float %x, %x
  call void @llvm.memcpy.p0.p0.i32(ptr %to, ptr %from, i32 99, i1 true)
  ret float %square
}
;>   push {lr}
;>   vmul.f32 s0, s0, s0
;>   mov.w lr, #99
;> .LBB4_2:
;>   ldrb r2, [r1], #1
;>   strb r2, [r0], #1
;>   le lr, .LBB4_2
;>   pop {pc}

define float @not_if_the_unit_may_be_off(ptr %to, i8 %byte, float %x) noimplicitfloat {
  %square = fmul float %x, %x
  call void @llvm.memset.p0.i32(ptr %to, i8 %byte, i32 99, i1 false)
  ret float %square
}
;>   push {r7, lr}
;>   vpush {d8}
;>   vmul.f32 s16, s0, s0
;>   uxtb r1, r1
;>   movs r2, #99
;>   bl memset
;>   vmov.f32 s0, s16
;>   vpop {d8}
;>   pop {r7, pc}

declare void @elsewhere()

define float @inline_form(ptr noalias %to, ptr noalias %from, float %x) {
  %square = fmul float %x, %x
  call void @llvm.memcpy.inline.p0.p0.i32(ptr %to, ptr %from, i32 32, i1 false)
  ret float %square
}
;>   vmul.f32 s0, s0, s0
;>   vldrb.u8 q1, [r1, #0]
;>   vstrb.8 q1, [r0, #0]
;>   vldrb.u8 q1, [r1, #16]
;>   vstrb.8 q1, [r0, #16]
;>   bx lr
