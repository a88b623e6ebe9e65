; Arithmetic in wider lanes that one instruction does in narrow ones, and other idioms.
;! options: -O2 --cpu cortex-m55
;! also: -O0 --cpu cortex-m55
;! show: asm
target triple = "thumbv8.1m.main-none-eabihf"

define i32 @sum_of_distances(<16 x i8> %x, <16 x i8> %y) {
  %a = zext <16 x i8> %x to <16 x i32>
  %b = zext <16 x i8> %y to <16 x i32>
  %d = sub <16 x i32> %a, %b
  %v = call <16 x i32> @llvm.abs.v16i32(<16 x i32> %d, i1 true)
  %r = call i32 @llvm.vector.reduce.add.v16i32(<16 x i32> %v)
  ret i32 %r
}
;>   vabd.u8 q0, q0, q1
;>   vaddv.u8 r0, q0
;>   bx lr

define <8 x i16> @average(<8 x i16> %x, <8 x i16> %y) {
  %a = sext <8 x i16> %x to <8 x i32>
  %b = sext <8 x i16> %y to <8 x i32>
  %s = add <8 x i32> %a, %b
  %v = lshr <8 x i32> %s, splat (i32 1)
  %r = trunc <8 x i32> %v to <8 x i16>
  ret <8 x i16> %r
}
;>   vhadd.s16 q0, q0, q1
;>   bx lr

define <16 x i8> @rounded_average(<16 x i8> %x, <16 x i8> %y) {
  %a = zext <16 x i8> %x to <16 x i32>
  %b = zext <16 x i8> %y to <16 x i32>
  %t = add <16 x i32> %a, splat (i32 1)
  %s = add <16 x i32> %t, %b
  %v = lshr <16 x i32> %s, splat (i32 1)
  %r = trunc <16 x i32> %v to <16 x i8>
  ret <16 x i8> %r
}
;>   vrhadd.u8 q0, q0, q1
;>   bx lr

define <4 x i32> @high_product(<4 x i32> %x, <4 x i32> %y) {
  %a = zext <4 x i32> %x to <4 x i64>
  %b = zext <4 x i32> %y to <4 x i64>
  %p = mul <4 x i64> %a, %b
  %v = lshr <4 x i64> %p, splat (i64 32)
  %r = trunc <4 x i64> %v to <4 x i32>
  ret <4 x i32> %r
}
;>   vmulh.u32 q0, q0, q1
;>   bx lr

define <8 x i16> @rounded_q15_product(<8 x i16> %x, <8 x i16> %y) {
  %a = sext <8 x i16> %x to <8 x i32>
  %b = sext <8 x i16> %y to <8 x i32>
  %p = mul <8 x i32> %a, %b
  %h = add <8 x i32> %p, splat (i32 16384)
  %s = ashr <8 x i32> %h, splat (i32 15)
  %v = call <8 x i32> @llvm.smin.v8i32(<8 x i32> %s, <8 x i32> splat (i32 32767))
  %r = trunc <8 x i32> %v to <8 x i16>
  ret <8 x i16> %r
}
;>   vqrdmulh.s16 q0, q0, q1
;>   bx lr

define <16 x i8> @difference_above_zero(<16 x i8> %x, <16 x i8> %y) {
  %a = sext <16 x i8> %x to <16 x i32>
  %b = sext <16 x i8> %y to <16 x i32>
  %d = sub <16 x i32> %a, %b
  %l = call <16 x i32> @llvm.smax.v16i32(<16 x i32> %d, <16 x i32> splat (i32 0))
  %v = call <16 x i32> @llvm.umin.v16i32(<16 x i32> %l, <16 x i32> splat (i32 100))
  %r = trunc <16 x i32> %v to <16 x i8>
  ret <16 x i8> %r
}
;>   vqsub.s8 q0, q0, q1
;>   vmov.i8 q1, #0
;>   vmax.s8 q0, q0, q1
;>   vmov.i8 q1, #100
;>   vmin.s8 q0, q0, q1
;>   bx lr

define <16 x i8> @not_if_the_clamp_is_wider(<16 x i8> %x, <16 x i8> %y) {
  %a = sext <16 x i8> %x to <16 x i16>
  %b = sext <16 x i8> %y to <16 x i16>
  %d = add <16 x i16> %a, %b
  %l = call <16 x i16> @llvm.smax.v16i16(<16 x i16> %d, <16 x i16> splat (i16 -128))
  %v = call <16 x i16> @llvm.smin.v16i16(<16 x i16> %l, <16 x i16> splat (i16 128))
  %r = trunc <16 x i16> %v to <16 x i8>
  ret <16 x i8> %r
}
;>   sub sp, #48
;>   mov r0, sp
;>   vstrb.8 q0, [sp, #0]
;>   vldrb.s16 q3, [r0, #0]
;>   vldrb.s16 q2, [r0, #8]
;>   add r0, sp, #16
;>   vstrb.8 q1, [sp, #16]
;>   vldrb.s16 q1, [r0, #0]
;>   vldrb.s16 q0, [r0, #8]
;>   vadd.i16 q1, q3, q1
;>   vadd.i16 q0, q2, q0
;>   vmvn.i16 q2, #127
;>   vmax.s16 q1, q1, q2
;>   vmax.s16 q0, q0, q2
;>   vmov.i16 q2, #128
;>   vmin.s16 q1, q1, q2
;>   vmin.s16 q0, q0, q2
;>   add r0, sp, #32
;>   vstrb.16 q1, [r0, #0]
;>   vstrb.16 q0, [r0, #8]
;>   vldrb.u8 q0, [sp, #32]
;>   add sp, #48
;>   bx lr

define <4 x i32> @saturate_signed(<4 x i32> %a) {
  %l = call <4 x i32> @llvm.smax.v4i32(<4 x i32> %a, <4 x i32> splat (i32 -32768))
  %v = call <4 x i32> @llvm.smin.v4i32(<4 x i32> %l, <4 x i32> splat (i32 32767))
  %t = trunc <4 x i32> %v to <4 x i16>
  %r = zext <4 x i16> %t to <4 x i32>
  ret <4 x i32> %r
}
;>   vqmovnb.s32 q0, q0
;>   vmovlb.u16 q0, q0
;>   bx lr

define <4 x i32> @saturate_to_unsigned(<4 x i32> %a) {
  %l = call <4 x i32> @llvm.smin.v4i32(<4 x i32> %a, <4 x i32> splat (i32 65535))
  %v = call <4 x i32> @llvm.smax.v4i32(<4 x i32> %l, <4 x i32> splat (i32 0))
  %t = trunc <4 x i32> %v to <4 x i16>
  %r = zext <4 x i16> %t to <4 x i32>
  ret <4 x i32> %r
}
;>   vqmovunb.s32 q0, q0
;>   vmovlb.u16 q0, q0
;>   bx lr

define <4 x i32> @saturate_unsigned(<4 x i32> %a) {
  %v = call <4 x i32> @llvm.umin.v4i32(<4 x i32> %a, <4 x i32> splat (i32 65535))
  %t = trunc <4 x i32> %v to <4 x i16>
  %r = zext <4 x i16> %t to <4 x i32>
  ret <4 x i32> %r
}
;>   vqmovnb.u32 q0, q0
;>   vmovlb.u16 q0, q0
;>   bx lr

define <4 x i32> @with_a_bit_to_spare(<4 x i32> %x, <4 x i32> %y) {
  %a = lshr <4 x i32> %x, splat (i32 2)
  %b = lshr <4 x i32> %y, splat (i32 2)
  %d = sub nsw <4 x i32> %a, %b
  %distance = call <4 x i32> @llvm.abs.v4i32(<4 x i32> %d, i1 false)
  %s = add nuw <4 x i32> %a, %distance
  %average = lshr <4 x i32> %s, splat (i32 1)
  %t = add nsw <4 x i32> %average, %d
  %signed = ashr <4 x i32> %t, splat (i32 1)
  %more = add nuw <4 x i32> %a, splat (i32 1)
  %u = add nuw <4 x i32> %more, %b
  %rounded = lshr <4 x i32> %u, splat (i32 1)
  %r = xor <4 x i32> %signed, %rounded
  ret <4 x i32> %r
}
;>   vshr.u32 q0, q0, #2
;>   vshr.u32 q1, q1, #2
;>   vsub.i32 q3, q0, q1
;>   vabd.s32 q2, q0, q1
;>   vhadd.u32 q2, q0, q2
;>   vhadd.s32 q2, q2, q3
;>   vrhadd.u32 q0, q0, q1
;>   veor q0, q2, q0
;>   bx lr

define <4 x i32> @products_of_halves(<8 x i16> %x, <8 x i16> %y) {
  %ah = shufflevector <8 x i16> %x, <8 x i16> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  %a = sext <4 x i16> %ah to <4 x i32>
  %bh = shufflevector <8 x i16> %y, <8 x i16> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  %b = sext <4 x i16> %bh to <4 x i32>
  %ch = shufflevector <8 x i16> %x, <8 x i16> poison, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  %c = sext <4 x i16> %ch to <4 x i32>
  %dh = shufflevector <8 x i16> %y, <8 x i16> poison, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  %d = sext <4 x i16> %dh to <4 x i32>
  %p = mul <4 x i32> %a, %b
  %q = mul <4 x i32> %c, %d
  %r = sub <4 x i32> %p, %q
  ret <4 x i32> %r
}
;>   vmullb.s16 q2, q0, q1
;>   vmullt.s16 q0, q0, q1
;>   vsub.i32 q0, q2, q0
;>   bx lr

define <4 x i32> @scaled_halves(<8 x i16> %x) {
  %ah = shufflevector <8 x i16> %x, <8 x i16> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  %a = sext <4 x i16> %ah to <4 x i32>
  %ch = shufflevector <8 x i16> %x, <8 x i16> poison, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  %c = sext <4 x i16> %ch to <4 x i32>
  %p = mul <4 x i32> %a, splat (i32 -300)
  %q = mul <4 x i32> %c, splat (i32 77)
  %r = xor <4 x i32> %p, %q
  ret <4 x i32> %r
}
;>   movw r0, #:lower16:-300
;>   movt r0, #:upper16:-300
;>   vdup.16 q1, r0
;>   vmullb.s16 q2, q0, q1
;>   movs r0, #77
;>   vdup.16 q1, r0
;>   vmullt.s16 q0, q0, q1
;>   veor q0, q2, q0
;>   bx lr

define <16 x i8> @quotient(<16 x i8> %a) {
  %r = udiv <16 x i8> %a, splat (i8 7)
  ret <16 x i8> %r
}
;>   vmov.i8 q1, #37
;>   vmulh.u8 q1, q0, q1
;>   vhadd.u8 q0, q0, q1
;>   vshr.u8 q0, q0, #2
;>   bx lr

define <8 x i16> @negative_quotient(<8 x i16> %a) {
  %r = sdiv <8 x i16> %a, splat (i16 -255)
  ret <8 x i16> %r
}
;>   movw r0, #32897
;>   vdup.16 q1, r0
;>   vmulh.s16 q1, q0, q1
;>   vadd.i16 q1, q1, q0
;>   vshr.s16 q1, q1, #7
;>   vshr.s16 q0, q0, #15
;>   vsub.i16 q0, q1, q0
;>   vneg.s16 q0, q0
;>   bx lr

define <4 x i32> @remainders(<4 x i32> %a) {
  %s = srem <4 x i32> %a, splat (i32 10)
  %u = urem <4 x i32> %a, splat (i32 -3)
  %r = xor <4 x i32> %s, %u
  ret <4 x i32> %r
}
;>   movw r0, #:lower16:1717986919
;>   movt r0, #:upper16:1717986919
;>   vdup.32 q1, r0
;>   vmulh.s32 q1, q0, q1
;>   vshr.s32 q2, q1, #2
;>   vshr.s32 q1, q0, #31
;>   vsub.i32 q3, q2, q1
;>   mvn.w r1, #9
;>   movw r0, #:lower16:-2147483646
;>   movt r0, #:upper16:-2147483646
;>   vdup.32 q1, r0
;>   vmulh.u32 q1, q0, q1
;>   vshr.u32 q2, q1, #31
;>   movs r0, #3
;>   vmov q1, q0
;>   vmla.s32 q1, q2, r0
;>   vmla.s32 q0, q3, r1
;>   veor q0, q0, q1
;>   bx lr

define <4 x i32> @swap_and_rotate(<4 x i32> %a) {
  %s = call <4 x i32> @llvm.bswap.v4i32(<4 x i32> %a)
  %r = call <4 x i32> @llvm.fshl.v4i32(<4 x i32> %s, <4 x i32> %a, <4 x i32> splat (i32 37))
  ret <4 x i32> %r
}
;>   vrev32.8 q1, q0
;>   vshl.i32 q1, q1, #5
;>   vshr.u32 q0, q0, #27
;>   vorr q0, q1, q0
;>   bx lr

define i16 @largest(<8 x i16> %a) {
  %r = call i16 @llvm.vector.reduce.smax.v8i16(<8 x i16> %a)
  ret i16 %r
}
;>   mov.w r0, #32768
;>   vmaxv.s16 r0, q0
;>   bx lr

define i8 @least(<16 x i8> %a) {
  %r = call i8 @llvm.vector.reduce.umin.v16i8(<16 x i8> %a)
  ret i8 %r
}
;>   mov.w r0, #-1
;>   vminv.u8 r0, q0
;>   bx lr

define i8 @parity(<16 x i8> %a) {
  %r = call i8 @llvm.vector.reduce.xor.v16i8(<16 x i8> %a)
  ret i8 %r
}
;>   vmov r3, r0, d0
;>   vmov r2, r1, d1
;>   eors r0, r3
;>   eors r0, r2
;>   eors r0, r1
;>   eor.w r0, r0, r0, lsr #16
;>   eor.w r0, r0, r0, lsr #8
;>   bx lr

define <4 x float> @rounded_extreme(<4 x i32> %x) {
  %f = sitofp <4 x i32> %x to <4 x float>
  %a = fmul <4 x float> %f, splat (float 0.125)
  %b = call <4 x float> @llvm.floor.v4f32(<4 x float> %a)
  %r = call <4 x float> @llvm.maxnum.v4f32(<4 x float> %b, <4 x float> splat (float 3.0))
  ret <4 x float> %r
}
;>   vcvt.f32.s32 q0, q0
;>   mov.w r0, #1040187392
;>   vmul.f32 q0, q0, r0
;>   vrintm.f32 q1, q0
;>   movw r0, #:lower16:1077936128
;>   movt r0, #:upper16:1077936128
;>   vdup.32 q0, r0
;>   vmaxnm.f32 q0, q1, q0
;>   bx lr

define i1 @mask_logic(<4 x i32> %a, <4 x i32> %b) {
  %m = icmp slt <4 x i32> %a, %b
  %k = icmp ugt <4 x i32> %a, splat (i32 9)
  %n = xor <4 x i1> %k, splat (i1 true)
  %both = select <4 x i1> %m, <4 x i1> %n, <4 x i1> zeroinitializer
  %r = call i1 @llvm.vector.reduce.or.v4i1(<4 x i1> %both)
  ret i1 %r
}
;>   vcmp.s32 lt, q0, q1
;>   vmov.i32 q1, #9
;>   vpst
;>   vcmpt.u32 cs, q1, q0
;>   vmrs r0, p0
;>   subs r1, r0, #1
;>   sbcs r0, r1
;>   bx lr

define <16 x i8> @brighter(<16 x i8> %x, i8 %by) {
  %wide = zext i8 %by to i16
  %one = insertelement <16 x i16> poison, i16 %wide, i32 0
  %b = shufflevector <16 x i16> %one, <16 x i16> poison, <16 x i32> zeroinitializer
  %a = zext <16 x i8> %x to <16 x i16>
  %s = add <16 x i16> %a, %b
  %v = call <16 x i16> @llvm.umin.v16i16(<16 x i16> %s, <16 x i16> splat (i16 255))
  %r = trunc <16 x i16> %v to <16 x i8>
  ret <16 x i8> %r
}
;>   vdup.8 q1, r0
;>   vqadd.u8 q0, q0, q1
;>   bx lr

define <16 x i8> @darker(<16 x i8> %x) {
  %a = zext <16 x i8> %x to <16 x i32>
  %d = sub <16 x i32> splat (i32 200), %a
  %v = call <16 x i32> @llvm.smax.v16i32(<16 x i32> %d, <16 x i32> zeroinitializer)
  %r = trunc <16 x i32> %v to <16 x i8>
  ret <16 x i8> %r
}
;>   vmov.i8 q1, #200
;>   vqsub.u8 q0, q1, q0
;>   bx lr

define <8 x i16> @distance_in_its_own_lanes(<8 x i16> %x, <8 x i16> %y) {
  %a = sext <8 x i16> %x to <8 x i32>
  %b = sext <8 x i16> %y to <8 x i32>
  %d = sub <8 x i32> %a, %b
  %v = call <8 x i32> @llvm.abs.v8i32(<8 x i32> %d, i1 true)
  %r = trunc <8 x i32> %v to <8 x i16>
  ret <8 x i16> %r
}
;>   vabd.s16 q0, q0, q1
;>   bx lr

define <4 x i32> @q31_product(<4 x i32> %x, <4 x i32> %y) {
  %r = call <4 x i32> @llvm.arm.mve.vqdmulh.v4i32(<4 x i32> %x, <4 x i32> %y)
  ret <4 x i32> %r
}
;>   vqdmulh.s32 q0, q0, q1
;>   bx lr

define <4 x i32> @small_divisors(<4 x i32> %a) {
  %third = sdiv <4 x i32> %a, splat (i32 3)
  %eighth = udiv <4 x i32> %third, splat (i32 8)
  %r = srem <4 x i32> %eighth, splat (i32 -5)
  ret <4 x i32> %r
}
;>   movw r0, #:lower16:1431655766
;>   movt r0, #:upper16:1431655766
;>   vdup.32 q1, r0
;>   vmulh.s32 q1, q0, q1
;>   vshr.s32 q0, q0, #31
;>   vsub.i32 q0, q1, q0
;>   vshr.u32 q0, q0, #3
;>   movw r0, #:lower16:1717986919
;>   movt r0, #:upper16:1717986919
;>   vdup.32 q1, r0
;>   vmulh.s32 q1, q0, q1
;>   vshr.s32 q2, q1, #1
;>   vshr.s32 q1, q0, #31
;>   vsub.i32 q1, q2, q1
;>   mvn.w r0, #4
;>   vmla.s32 q0, q1, r0
;>   bx lr

define void @quotient_of_few_lanes(ptr %p) optsize {
  %a = load <4 x i16>, ptr %p, align 2
  %s = sdiv <4 x i16> %a, splat (i16 7)
  %r = udiv <4 x i16> %s, splat (i16 14)
  store <4 x i16> %r, ptr %p, align 2
  ret void
}
;>   vldrh.s32 q0, [r0, #0]
;>   movw r1, #18725
;>   vmul.i32 q1, q0, r1
;>   vshr.s32 q1, q1, #16
;>   vshr.s32 q1, q1, #1
;>   vshr.s32 q0, q0, #15
;>   vsub.i32 q1, q1, q0
;>   movw r1, #9363
;>   vdup.16 q0, r1
;>   vmullb.u16 q0, q1, q0
;>   vshr.u32 q0, q0, #16
;>   vsub.i32 q1, q1, q0
;>   vmovlb.u16 q1, q1
;>   vshr.u32 q1, q1, #1
;>   vadd.i32 q0, q1, q0
;>   vmovlb.u16 q0, q0
;>   vshr.u32 q0, q0, #3
;>   vstrh.32 q0, [r0, #0]
;>   bx lr

define i1 @float_mask_logic(<4 x float> %a, <4 x float> %b, i32 %n) {
  %less = fcmp olt <4 x float> %a, %b
  %not = xor <4 x i1> %less, splat (i1 true)
  %r = call i1 @llvm.vector.reduce.or.v4i1(<4 x i1> %not)
  ret i1 %r
}
;>   vcmp.f32 le, q1, q0
;>   vmrs r0, p0
;>   subs r1, r0, #1
;>   sbcs r0, r1
;>   bx lr

define <4 x i32> @two_counts(<4 x i32> %a, <4 x i32> %b, i32 %m, i32 %n) {
  %first = call <4 x i1> @llvm.arm.mve.vctp32(i32 %m)
  %second = call <4 x i1> @llvm.arm.mve.vctp32(i32 %n)
  %both = and <4 x i1> %first, %second
  %r = select <4 x i1> %both, <4 x i32> %a, <4 x i32> %b
  ret <4 x i32> %r
}
;>   vctp.32 r0
;>   vpst
;>   vctpt.32 r1
;>   vpsel q0, q0, q1
;>   bx lr

define <4 x float> @scalar_first(<4 x i32> %x) {
  %f = sitofp <4 x i32> %x to <4 x float>
  %r = fmul <4 x float> splat (float 0.5), %f
  ret <4 x float> %r
}
;>   vcvt.f32.s32 q0, q0
;>   mov.w r0, #1056964608
;>   vmul.f32 q0, q0, r0
;>   bx lr

define i64 @sums_that_go_on(i64 %start, <8 x i16> %x, <8 x i16> %y) {
  %a = sext <8 x i16> %x to <8 x i64>
  %b = sext <8 x i16> %y to <8 x i64>
  %p = mul <8 x i64> %a, %b
  %s = call i64 @llvm.vector.reduce.add.v8i64(<8 x i64> %p)
  %r = add i64 %start, %s
  ret i64 %r
}
;>   vmlalva.s16 r0, r1, q0, q1
;>   bx lr
