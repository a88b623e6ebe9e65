; The instructions that only intrinsics ask for, and the long shifts.
;! options: -O2 --cpu cortex-m55
;! also: -O0 --cpu cortex-m55
;! show: asm
target triple = "thumbv8.1m.main-none-eabihf"

define i32 @rounded(i32 %x) {
  %r = call i32 @llvm.arm.mve.srshr(i32 %x, i32 32)
  ret i32 %r
}
;>   srshr r0, #32
;>   bx lr

define { i32, i32 } @saturated(i32 %l, i32 %h) {
  %r = call { i32, i32 } @llvm.arm.mve.uqshll(i32 %l, i32 %h, i32 5)
  ret { i32, i32 } %r
}
;>   uqshll r0, r1, #5
;>   bx lr

define { i32, i32 } @either_way(i32 %l, i32 %h, i32 %n) {
  %r = call { i32, i32 } @llvm.arm.mve.asrl(i32 %l, i32 %h, i32 %n)
  ret { i32, i32 } %r
}
;>   asrl r0, r1, r2
;>   bx lr

define i32 @by_itself(i32 %x) {
  %r = call i32 @llvm.arm.mve.sqrshr(i32 %x, i32 %x)
  ret i32 %r
}
;>   mov r1, r0
;>   sqrshr r0, r1
;>   bx lr

define { i32, i32 } @limited(i32 %l, i32 %h, i32 %n) {
  %r = call { i32, i32 } @llvm.arm.mve.uqrshll(i32 %l, i32 %h, i32 %n, i32 64)
  ret { i32, i32 } %r
}
;>   uqrshll r0, r1, #64, r2
;>   bx lr

define i64 @wide_shift(i64 %x, i64 %n) {
  %m = and i64 %n, 63
  %r = lshr i64 %x, %m
  ret i64 %r
}
;>   and.w r2, r2, #63
;>   rsbs r2, r2, #0
;>   lsll r0, r1, r2
;>   bx lr

define <8 x i16> @scale(<8 x i16> %a, i32 %n) {
  %r = call <8 x i16> @llvm.arm.mve.vshl.scalar.v8i16(<8 x i16> %a, i32 %n, i32 1, i32 1, i32 0)
  ret <8 x i16> %r
}
;>   vqrshl.s16 q0, r0
;>   bx lr

define <8 x i16> @reverse(<8 x i16> %a, i32 %n) {
  %r = call <8 x i16> @llvm.arm.mve.vbrsr.v8i16(<8 x i16> %a, i32 %n)
  ret <8 x i16> %r
}
;>   vbrsr.16 q0, q0, r0
;>   bx lr

define <4 x i32> @shift_whole(<4 x i32> %a, i32 %c) {
  %p = call { i32, <4 x i32> } @llvm.arm.mve.vshlc.v4i32(<4 x i32> %a, i32 %c, i32 8)
  %r = extractvalue { i32, <4 x i32> } %p, 1
  ret <4 x i32> %r
}
;>   vshlc q0, r0, #8
;>   bx lr

define <8 x i16> @ring(i32 %at, i32 %end) {
  %p = call { <8 x i16>, i32 } @llvm.arm.mve.viwdup.v8i16(i32 %at, i32 %end, i32 2)
  %r = extractvalue { <8 x i16>, i32 } %p, 0
  ret <8 x i16> %r
}
;>   viwdup.u16 q0, r0, r1, #2
;>   bx lr

define <8 x half> @fixed(<8 x i16> %a) {
  %r = call <8 x half> @llvm.arm.mve.vcvt.fix.v8f16.v8i16(i32 0, <8 x i16> %a, i32 15)
  ret <8 x half> %r
}
;>   vcvt.f16.s16 q0, q0, #15
;>   bx lr

define <4 x i32> @nearest(<4 x float> %a) {
  %r = call <4 x i32> @llvm.arm.mve.vcvta.v4i32.v4f32(i32 1, <4 x float> %a)
  ret <4 x i32> %r
}
;>   vcvta.u32.f32 q0, q0
;>   bx lr

define <4 x float> @widen(<8 x half> %a) {
  %r = call <4 x float> @llvm.arm.mve.vcvt.widen(<8 x half> %a, i32 1)
  ret <4 x float> %r
}
;>   .inst.w 0xfe3f1e01 + (0 << 13) + (0 << 1) @ vcvtt.f32.f16 q0, q0
;>   bx lr

define <8 x half> @narrow(<8 x half> %old, <4 x float> %a) {
  %r = call <8 x half> @llvm.arm.mve.vcvt.narrow(<8 x half> %old, <4 x float> %a, i32 0)
  ret <8 x half> %r
}
;>   .inst.w 0xee3f0e01 + (0 << 13) + (1 << 1) @ vcvtb.f16.f32 q0, q1
;>   bx lr

define <4 x i32> @turned_sum(<4 x i32> %a, <4 x i32> %b) {
  %r = call <4 x i32> @llvm.arm.mve.vcaddq.v4i32(i32 0, i32 1, <4 x i32> %a, <4 x i32> %b)
  ret <4 x i32> %r
}
;>   vmov q2, q0
;>   vhcadd.s32 q0, q2, q1, #270
;>   bx lr

define <4 x i32> @real_part(<4 x i32> %a, <4 x i32> %b) {
  %r = call <4 x i32> @llvm.arm.mve.vqdmlad.v4i32(<4 x i32> %a, <4 x i32> %a, <4 x i32> %b, i32 0, i32 0, i32 1)
  ret <4 x i32> %r
}
;>   vmov q2, q0
;>   vqdmlsdh.s32 q0, q2, q1
;>   bx lr

define <4 x float> @float_sum(<4 x float> %a, <4 x float> %b) {
  %r = call <4 x float> @llvm.arm.mve.vcaddq.v4f32(i32 1, i32 0, <4 x float> %a, <4 x float> %b)
  ret <4 x float> %r
}
;>   vmov q2, q0
;>   vcadd.f32 q0, q2, q1, #90
;>   bx lr

define <4 x float> @product(<4 x float> %a, <4 x float> %b) {
  %r = call <4 x float> @llvm.arm.mve.vcmulq.v4f32(i32 2, <4 x float> %a, <4 x float> %b)
  ret <4 x float> %r
}
;>   vmov q2, q0
;>   vcmul.f32 q0, q2, q1, #180
;>   bx lr

define <8 x half> @accumulate(<8 x half> %c, <8 x half> %a, <8 x half> %b) {
  %r = call <8 x half> @llvm.arm.mve.vcmlaq.v8f16(i32 3, <8 x half> %c, <8 x half> %a, <8 x half> %b)
  ret <8 x half> %r
}
;>   vcmla.f16 q0, q1, q2, #270
;>   bx lr

define { i32, i32 } @high_sum(i32 %l, i32 %h, <4 x i32> %a, <4 x i32> %b) {
  %r = call { i32, i32 } @llvm.arm.mve.vrmlldavha.v4i32(i32 0, i32 1, i32 1, i32 %l, i32 %h, <4 x i32> %a, <4 x i32> %b)
  ret { i32, i32 } %r
}
;>   vrmlsldavhax.s32 r0, r1, q0, q1
;>   bx lr

define float @largest(float %x, <4 x float> %a) {
  %r = call float @llvm.arm.mve.maxnmav.f32.v4f32(float %x, <4 x float> %a)
  ret float %r
}
;>   vmov r0, s0
;>   vmaxnmav.f32 r0, q1
;>   vmov s0, r0
;>   bx lr

define <4 x float> @neighbours(<4 x float> %a) {
  %r = shufflevector <4 x float> %a, <4 x float> poison, <4 x i32> <i32 1, i32 poison, i32 3, i32 2>
  ret <4 x float> %r
}
;>   vrev64.32 q1, q0
;>   vmov q0, q1
;>   bx lr

define <4 x i32> @long_products(<4 x i32> %a, <4 x i32> %b) {
  %p = call <2 x i64> @llvm.arm.mve.vmull.v2i64.v4i32(<4 x i32> %a, <4 x i32> %b, i32 0, i32 1)
  %r = bitcast <2 x i64> %p to <4 x i32>
  ret <4 x i32> %r
}
;>   vmov q2, q0
;>   vmullt.s32 q0, q2, q1
;>   bx lr

define <4 x i32> @magnitude(<4 x i32> %a) {
  %is_positive = icmp sgt <4 x i32> %a, zeroinitializer
  %is_least = icmp eq <4 x i32> %a, splat (i32 -2147483648)
  %minus = sub <4 x i32> zeroinitializer, %a
  %negated = select <4 x i1> %is_least, <4 x i32> splat (i32 2147483647), <4 x i32> %minus
  %r = select <4 x i1> %is_positive, <4 x i32> %a, <4 x i32> %negated
  ret <4 x i32> %r
}
;>   vqabs.s32 q0, q0
;>   bx lr

define <8 x i16> @both_halves(<4 x i32> %a, <4 x i32> %b) {
  %even = call <8 x i16> @llvm.arm.mve.vqmovn.v8i16.v4i32(<8 x i16> poison, <4 x i32> %a, i32 0, i32 0, i32 0)
  %r = call <8 x i16> @llvm.arm.mve.vqmovn.v8i16.v4i32(<8 x i16> %even, <4 x i32> %b, i32 0, i32 0, i32 1)
  ret <8 x i16> %r
}
;>   vmov q2, q0
;>   vqmovnb.s32 q0, q2
;>   vqmovnt.s32 q0, q1
;>   bx lr

define <8 x i16> @saturated_signs(<8 x i16> %a, <8 x i16> %b) {
  %x = call <8 x i16> @llvm.ssub.sat.v8i16(<8 x i16> zeroinitializer, <8 x i16> %a)
  %size = call <8 x i16> @llvm.smax.v8i16(<8 x i16> %a, <8 x i16> %x)
  %y = call <8 x i16> @llvm.ssub.sat.v8i16(<8 x i16> zeroinitializer, <8 x i16> %b)
  %r = xor <8 x i16> %size, %y
  ret <8 x i16> %r
}
;>   vqabs.s16 q2, q0
;>   vqneg.s16 q0, q1
;>   veor q0, q2, q0
;>   bx lr

define <4 x i32> @leading_signs(<4 x i32> %a) {
  %r = call <4 x i32> @llvm.arm.mve.vcls.v4i32(<4 x i32> %a)
  ret <4 x i32> %r
}
;>   vcls.s32 q0, q0
;>   bx lr

define <16 x i8> @greatest_size(<16 x i8> %best, <16 x i8> %a) {
  %size = call <16 x i8> @llvm.abs.v16i8(<16 x i8> %a, i1 false)
  %r = call <16 x i8> @llvm.umax.v16i8(<16 x i8> %best, <16 x i8> %size)
  ret <16 x i8> %r
}
;>   vmaxa.s8 q0, q1
;>   bx lr

define <8 x half> @greatest_float_size(<8 x half> %best, <8 x half> %a, i32 %n) {
  %m = call <8 x i1> @llvm.arm.mve.vctp16(i32 %n)
  %r = call <8 x half> @llvm.arm.mve.vmaxnma.predicated.v8f16.v8i1(<8 x half> %best, <8 x half> %a, <8 x i1> %m)
  ret <8 x half> %r
}
;>   vctp.16 r0
;>   vpst
;>   vmaxnmat.f16 q0, q1
;>   bx lr

define <8 x half> @float_distance(<8 x half> %a, <8 x half> %b) {
  %r = call <8 x half> @llvm.arm.mve.vabd.v8f16(<8 x half> %a, <8 x half> %b, i32 0)
  ret <8 x half> %r
}
;>   vabd.f16 q0, q0, q1
;>   bx lr

define <4 x i32> @rounded_away(<4 x float> %a) {
  %r = call <4 x i32> @llvm.arm.mve.vcvta.v4i32.v4f32(i32 0, <4 x float> %a)
  ret <4 x i32> %r
}
;>   vcvta.s32.f32 q0, q0
;>   bx lr

define <4 x i32> @saturated_conversion(<4 x float> %a) {
  %r = call <4 x i32> @llvm.fptosi.sat.v4i32.v4f32(<4 x float> %a)
  ret <4 x i32> %r
}
;>   vcvt.s32.f32 q0, q0
;>   bx lr

define <8 x i16> @unsigned_conversion(<8 x half> %a) {
  %r = call <8 x i16> @llvm.fptoui.sat.v8i16.v8f16(<8 x half> %a)
  ret <8 x i16> %r
}
;>   vcvt.u16.f16 q0, q0
;>   bx lr

define <8 x i16> @scaled_by_scalar(<8 x i16> %a, i32 %by) {
  %r = call <8 x i16> @llvm.arm.mve.vshl.scalar.v8i16(<8 x i16> %a, i32 %by, i32 1, i32 0, i32 0)
  ret <8 x i16> %r
}
;>   vqshl.s16 q0, r0
;>   bx lr

define i32 @greatest_from(i32 %start, <8 x i16> %a) {
  %r = call i32 @llvm.arm.mve.maxv.v8i16(i32 %start, <8 x i16> %a, i32 0)
  ret i32 %r
}
;>   vmaxv.s16 r0, q0
;>   bx lr

define i32 @exchanged_products(i32 %start, <16 x i8> %a, <16 x i8> %b, i32 %n) {
  %m = call <16 x i1> @llvm.arm.mve.vctp8(i32 %n)
  %r = call i32 @llvm.arm.mve.vmldava.predicated.v16i8.v16i1(i32 0, i32 0, i32 1, i32 %start, <16 x i8> %a, <16 x i8> %b, <16 x i1> %m)
  ret i32 %r
}
;>   vmov.i8 q2, #0
;>   vctp.8 r1
;>   vpsel q1, q1, q2
;>   vmladavax.s8 r0, q0, q1
;>   bx lr

define { i32, i32 } @subtracted_products(i32 %l, i32 %h, <8 x i16> %a, <8 x i16> %b) {
  %r = call { i32, i32 } @llvm.arm.mve.vmlldava.v8i16(i32 0, i32 1, i32 0, i32 %l, i32 %h, <8 x i16> %a, <8 x i16> %b)
  ret { i32, i32 } %r
}
;>   vmlsldava.s16 r0, r1, q0, q1
;>   bx lr

define { i32, i32 } @first_long_sum(<8 x i16> %a, <8 x i16> %b) {
  %r = call { i32, i32 } @llvm.arm.mve.vmlldava.v8i16(i32 0, i32 0, i32 0, i32 0, i32 0, <8 x i16> %a, <8 x i16> %b)
  ret { i32, i32 } %r
}
;>   vmlalv.s16 r0, r1, q0, q1
;>   bx lr

define { i32, i32 } @first_rounded_sum(<4 x i32> %a, <4 x i32> %b) {
  %r = call { i32, i32 } @llvm.arm.mve.vrmlldavha.v4i32(i32 0, i32 0, i32 0, i32 0, i32 0, <4 x i32> %a, <4 x i32> %b)
  ret { i32, i32 } %r
}
;>   vrmlaldavh.s32 r0, r1, q0, q1
;>   bx lr

define { i32, i32 } @by_constants(i32 %l, i32 %h) {
  %down = call { i32, i32 } @llvm.arm.mve.asrl(i32 %l, i32 %h, i32 6)
  %low = extractvalue { i32, i32 } %down, 0
  %high = extractvalue { i32, i32 } %down, 1
  %r = call { i32, i32 } @llvm.arm.mve.lsll(i32 %low, i32 %high, i32 -32)
  ret { i32, i32 } %r
}
;>   asrl r0, r1, #6
;>   lsrl r0, r1, #32
;>   bx lr

define i32 @word_of_pair(i64 %x) {
  %down = lshr i64 %x, 31
  %r = trunc i64 %down to i32
  ret i32 %r
}
;>   lsrl r0, r1, #31
;>   bx lr

define <4 x i32> @scaled_by_lanes(<4 x i32> %a, <4 x i32> %by) {
  %r = call <4 x i32> @llvm.arm.mve.vshl.vector.v4i32.v4i32(<4 x i32> %a, <4 x i32> %by, i32 0, i32 1, i32 1)
  ret <4 x i32> %r
}
;>   vrshl.u32 q0, q0, q1
;>   bx lr
