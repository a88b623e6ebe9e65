; `memcpy` and `memset` with vector registers.
;! options: -O2 --cpu cortex-m55
;! also: -O0 --cpu cortex-m55
;! show: asm
;! also: -Os --cpu cortex-m55
target triple = "thumbv8.1m.main-none-eabihf"

define void @copy(ptr noalias %to, ptr noalias %from, i6 %few) {
  %n = zext i6 %few to i32
  call void @llvm.memcpy.p0.p0.i32(ptr %to, ptr %from, i32 %n, i1 false)
  %end = getelementptr i8, ptr %to, i32 64
  call void @llvm.memcpy.p0.p0.i32(ptr %end, ptr %from, i32 %n, i1 false)
  ret void
}
;>   push {r3, lr}
;>   mov r3, r0
;>   ubfx lr, r2, #0, #6
;>   wlstp.8 lr, lr, .LBB0_3
;>   str.w lr, [sp, #0]
;>   mov r2, r1
;> .LBB0_4:
;>   vldrb.u8 q0, [r2], #16
;>   vstrb.8 q0, [r0], #16
;>   letp lr, .LBB0_4
;>   ldr.w lr, [sp, #0]
;> .LBB0_3:
;>   wlstp.8 lr, lr, .LBB0_1
;>   adds r3, #64
;> .LBB0_2:
;>   vldrb.u8 q0, [r1], #16
;>   vstrb.8 q0, [r3], #16
;>   letp lr, .LBB0_2
;> .LBB0_1:
;>   pop {r3, pc}

define void @fill(ptr %to, i8 %byte, i6 %few) {
  call void @elsewhere()
  %n = zext i6 %few to i32
  call void @llvm.memset.p0.i32(ptr %to, i8 %byte, i32 %n, i1 false)
  ret void
}
;>   push {r4, r5, r6, lr}
;>   mov r4, r0
;>   mov r6, r1
;>   mov r5, r2
;>   bl elsewhere
;>   ubfx lr, r5, #0, #6
;>   vdup.8 q0, r6
;>   wlstp.8 lr, lr, .LBB1_1
;> .LBB1_2:
;>   vstrb.8 q0, [r4], #16
;>   letp lr, .LBB1_2
;> .LBB1_1:
;>   pop {r4, r5, r6, pc}

define void @short_copy(ptr noalias %to, ptr noalias %from) {
  call void @llvm.memcpy.p0.p0.i32(ptr %to, ptr %from, i32 23, i1 false)
  ret void
}
;>   vldrb.u8 q0, [r1, #0]
;>   vstrb.8 q0, [r0, #0]
;>   vldrb.u8 q0, [r1, #7]
;>   vstrb.8 q0, [r0, #7]
;>   bx lr

define void @long_fill(ptr %to, i8 %byte) {
  call void @llvm.memset.p0.i32(ptr %to, i8 %byte, i32 99, i1 false)
  ret void
}
;>   push {lr}
;>   vdup.8 q0, r1
;>   mov.w lr, #99
;>   dlstp.8 lr, lr
;> .LBB3_2:
;>   vstrb.8 q0, [r0], #16
;>   letp lr, .LBB3_2
;>   pop {pc}

define void @not_if_volatile(ptr noalias %to, ptr noalias %from) {
  call void @llvm.memcpy.p0.p0.i32(ptr %to, ptr %from, i32 99, i1 true)
  ret void
}
;>   push {r7, lr}
;>   movs r2, #99
;>   bl memcpy
;>   pop {r7, pc}

define void @not_if_the_unit_may_be_off(ptr %to, i8 %byte) noimplicitfloat {
  call void @llvm.memset.p0.i32(ptr %to, i8 %byte, i32 99, i1 false)
  ret void
}
;>   push {r7, lr}
;>   uxtb r1, r1
;>   movs r2, #99
;>   bl memset
;>   pop {r7, pc}

declare void @elsewhere()
