; Shuffles, which mostly become part of a load or a store.
;! options: -O2 --cpu cortex-m55
;! also: -O0 --cpu cortex-m55
;! show: asm
;! trials: 24
target triple = "thumbv8.1m.main-none-eabihf"

define <4 x i32> @load_pairs(ptr %p) {
  %v = load <8 x i32>, ptr %p, align 4
  %a = shufflevector <8 x i32> %v, <8 x i32> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  %b = shufflevector <8 x i32> %v, <8 x i32> poison, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  %r = sub <4 x i32> %a, %b
  ret <4 x i32> %r
}
;>   vld20.32 {q0, q1}, [r0]
;>   vld21.32 {q0, q1}, [r0]
;>   vsub.i32 q0, q0, q1
;>   bx lr

define <16 x i8> @load_fours(ptr %p) {
  %v = load <64 x i8>, ptr %p, align 1
  %a = shufflevector <64 x i8> %v, <64 x i8> poison, <16 x i32> <i32 0, i32 4, i32 8, i32 12, i32 16, i32 20, i32 24, i32 28, i32 32, i32 36, i32 40, i32 44, i32 48, i32 52, i32 56, i32 60>
  %b = shufflevector <64 x i8> %v, <64 x i8> poison, <16 x i32> <i32 3, i32 7, i32 11, i32 15, i32 19, i32 23, i32 27, i32 31, i32 35, i32 39, i32 43, i32 47, i32 51, i32 55, i32 59, i32 63>
  %r = sub <16 x i8> %a, %b
  ret <16 x i8> %r
}
;>   vld40.8 {q0, q1, q2, q3}, [r0]
;>   vld41.8 {q0, q1, q2, q3}, [r0]
;>   vld42.8 {q0, q1, q2, q3}, [r0]
;>   vld43.8 {q0, q1, q2, q3}, [r0]
;>   vsub.i8 q0, q0, q3
;>   bx lr

define void @store_pairs(ptr %p, <8 x i16> %a, <8 x i16> %b) {
  %v = shufflevector <8 x i16> %a, <8 x i16> %b, <16 x i32> <i32 0, i32 8, i32 1, i32 9, i32 2, i32 10, i32 3, i32 11, i32 4, i32 12, i32 5, i32 13, i32 6, i32 14, i32 7, i32 15>
  store <16 x i16> %v, ptr %p, align 2
  ret void
}
;>   vst20.16 {q0, q1}, [r0]
;>   vst21.16 {q0, q1}, [r0]
;>   bx lr

define void @store_fours(ptr %p, <4 x float> %a, <4 x float> %b, <4 x float> %c) {
  %x = shufflevector <4 x float> %a, <4 x float> %b, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %y = shufflevector <4 x float> %c, <4 x float> %a, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %v = shufflevector <8 x float> %x, <8 x float> %y, <16 x i32> <i32 0, i32 4, i32 8, i32 12, i32 1, i32 5, i32 9, i32 13, i32 2, i32 6, i32 10, i32 14, i32 3, i32 7, i32 11, i32 15>
  store <16 x float> %v, ptr %p, align 4
  ret void
}
;>   vmov q3, q0
;>   vst40.32 {q0, q1, q2, q3}, [r0]
;>   vst41.32 {q0, q1, q2, q3}, [r0]
;>   vst42.32 {q0, q1, q2, q3}, [r0]
;>   vst43.32 {q0, q1, q2, q3}, [r0]
;>   bx lr

define void @store_pairs_of_halves(ptr %p, <4 x i32> %a, <4 x i32> %b) {
  %x = trunc <4 x i32> %a to <4 x i16>
  %y = trunc <4 x i32> %b to <4 x i16>
  %v = shufflevector <4 x i16> %x, <4 x i16> %y, <8 x i32> <i32 0, i32 4, i32 1, i32 5, i32 2, i32 6, i32 3, i32 7>
  store <8 x i16> %v, ptr %p, align 2
  ret void
}
;>   vmovnt.i32 q0, q1
;>   vstrh.16 q0, [r0, #0]
;>   bx lr

define <4 x i32> @every_fourth_byte_as_a_word(ptr %p) {
  %v = load <16 x i8>, ptr %p, align 1
  %a = shufflevector <16 x i8> %v, <16 x i8> poison, <4 x i32> <i32 2, i32 6, i32 10, i32 14>
  %r = sext <4 x i8> %a to <4 x i32>
  ret <4 x i32> %r
}
;>   vldrb.u8 q0, [r0, #0]
;>   vshr.u32 q0, q0, #16
;>   vshl.i32 q0, q0, #24
;>   vshr.s32 q0, q0, #24
;>   bx lr

define <16 x i8> @load_reversed(ptr %p) {
  %v = load <16 x i8>, ptr %p, align 1
  %r = shufflevector <16 x i8> %v, <16 x i8> poison, <16 x i32> <i32 15, i32 14, i32 13, i32 12, i32 11, i32 10, i32 9, i32 8, i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>
  ret <16 x i8> %r
}
;>   movs r2, #15
;>   vddup.u8 q1, r2, #1
;>   vldrb.u8 q0, [r0, q1]
;>   bx lr

define void @store_reversed(ptr %p, <8 x i16> %a) {
  %v = shufflevector <8 x i16> %a, <8 x i16> poison, <8 x i32> <i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>
  store <8 x i16> %v, ptr %p, align 2
  ret void
}
;>   movs r2, #14
;>   vddup.u16 q1, r2, #2
;>   vstrh.16 q0, [r0, q1]
;>   bx lr

define <8 x i16> @last_and_next(<8 x i16> %a, <8 x i16> %b) {
  %r = shufflevector <8 x i16> %a, <8 x i16> %b, <8 x i32> <i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14>
  ret <8 x i16> %r
}
;>   sub sp, #32
;>   vstrh.16 q0, [sp, #0]
;>   vstrh.16 q1, [sp, #16]
;>   vldrh.u16 q0, [sp, #14]
;>   add sp, #32
;>   bx lr

define <4 x i32> @any_order(<4 x i32> %a, <4 x i32> %b) {
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 6, i32 0, i32 poison, i32 3>
  ret <4 x i32> %r
}
;>   sub sp, #32
;>   mov r1, sp
;>   vstrw.32 q0, [sp, #0]
;>   vstrw.32 q1, [sp, #16]
;>   movw r0, #:lower16:(.LW_24_0_4_12)
;>   movt r0, #:upper16:(.LW_24_0_4_12)
;>   vldrw.u32 q1, [r0, #0]
;>   vldrw.u32 q0, [r1, q1]
;>   add sp, #32
;>   bx lr

define <4 x i32> @reversed_mask(<4 x i32> %a, <4 x i32> %b) {
  %m = icmp slt <4 x i32> %a, %b
  %k = shufflevector <4 x i1> %m, <4 x i1> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %r = select <4 x i1> %k, <4 x i32> %a, <4 x i32> %b
  ret <4 x i32> %r
}
;>   vpush {d8, d9}
;>   sub sp, #4
;>   vcmp.s32 lt, q0, q1
;>   vmov.i32 q2, #1
;>   vmov.i32 q4, #0
;>   vpsel q2, q2, q4
;>   mov r1, sp
;>   vstrb.32 q2, [r1, #0]
;>   movs r0, #3
;>   vddup.u32 q2, r0, #1
;>   vldrb.u32 q3, [r1, q2]
;>   vcmp.i32 ne, q3, q4
;>   vpsel q0, q0, q1
;>   add sp, #4
;>   vpop {d8, d9}
;>   bx lr

define <4 x i32> @gather_elements(ptr %p, <4 x i32> %a) {
  %i = and <4 x i32> %a, splat (i32 7)
  %q = getelementptr i32, ptr %p, <4 x i32> %i
  %r = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %q, <4 x i1> splat (i1 true), <4 x i32> zeroinitializer)
  ret <4 x i32> %r
}
;>   vmov.i32 q1, #7
;>   vand q1, q0, q1
;>   vldrw.u32 q0, [r0, q1, uxtw #2]
;>   bx lr

define void @scatter_elements(ptr %p, <4 x i32> %a) {
  %i = and <4 x i32> %a, splat (i32 7)
  %q = getelementptr i32, ptr %p, <4 x i32> %i
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> %a, <4 x ptr> align 4 %q, <4 x i1> splat (i1 true))
  ret void
}
;>   vmov.i32 q1, #7
;>   vand q1, q0, q1
;>   vstrw.32 q0, [r0, q1, uxtw #2]
;>   bx lr

define <4 x i32> @gather_some_elements(ptr %p, <4 x i32> %a) {
  %i = and <4 x i32> %a, splat (i32 7)
  %q = getelementptr i32, ptr %p, <4 x i32> %i
  %m = icmp sgt <4 x i32> %a, zeroinitializer
  %r = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %q, <4 x i1> %m, <4 x i32> zeroinitializer)
  ret <4 x i32> %r
}
;>   vmov.i32 q1, #7
;>   vand q1, q0, q1
;>   vmov.i32 q2, #0
;>   vpt.s32 gt, q0, q2
;>   vldrwt.u32 q0, [r0, q1, uxtw #2]
;>   bx lr

define void @scatter_some_elements(ptr %p, <4 x i32> %a) {
  %i = and <4 x i32> %a, splat (i32 7)
  %q = getelementptr i32, ptr %p, <4 x i32> %i
  %m = icmp sgt <4 x i32> %a, zeroinitializer
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> %a, <4 x ptr> align 4 %q, <4 x i1> %m)
  ret void
}
;>   vmov.i32 q1, #7
;>   vand q1, q0, q1
;>   vmov.i32 q2, #0
;>   vpt.s32 gt, q0, q2
;>   vstrwt.32 q0, [r0, q1, uxtw #2]
;>   bx lr

define void @move_some_bytes(ptr %p, ptr %to, <4 x i32> %a) {
  %i = and <4 x i32> %a, splat (i32 7)
  %q = getelementptr i8, ptr %p, <4 x i32> %i
  %m = icmp sgt <4 x i32> %a, zeroinitializer
  %v = call <4 x i8> @llvm.masked.gather.v4i8.v4p0(<4 x ptr> align 1 %q, <4 x i1> %m, <4 x i8> poison)
  %t = getelementptr i8, ptr %to, <4 x i32> %i
  call void @llvm.masked.scatter.v4i8.v4p0(<4 x i8> %v, <4 x ptr> align 1 %t, <4 x i1> %m)
  ret void
}
;>   vmov.i32 q1, #7
;>   vand q1, q0, q1
;>   vmov.i32 q2, #0
;>   vptt.s32 gt, q0, q2
;>   vldrbt.u32 q0, [r0, q1]
;>   vstrbt.32 q0, [r1, q1]
;>   bx lr
