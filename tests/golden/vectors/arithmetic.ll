; Integer lanes: whole registers, vectors of several, and vectors narrower than one.
;! options: -O0 --target thumbv8.1m.main-none-eabihf --cpu cortex-m55
;! also: -O2 --target thumbv8.1m.main-none-eabihf --cpu cortex-m55

define void @bytes(ptr %p, ptr %q) {
  %a = load <16 x i8>, ptr %p, align 1
  %b = load <16 x i8>, ptr %q, align 1
  %s = add <16 x i8> %a, %b
  %t = mul <16 x i8> %s, %b
  %r = xor <16 x i8> %t, %a
  store <16 x i8> %r, ptr %p, align 1
  ret void
}

define void @saturating(ptr %p, ptr %q) {
  %a = load <8 x i16>, ptr %p, align 2
  %b = load <8 x i16>, ptr %q, align 2
  %s = call <8 x i16> @llvm.sadd.sat.v8i16(<8 x i16> %a, <8 x i16> %b)
  %t = call <8 x i16> @llvm.usub.sat.v8i16(<8 x i16> %s, <8 x i16> %b)
  %r = call <8 x i16> @llvm.smin.v8i16(<8 x i16> %t, <8 x i16> %a)
  store <8 x i16> %r, ptr %p, align 2
  ret void
}

define void @unary(ptr %p) {
  %a = load <4 x i32>, ptr %p, align 4
  %s = sub <4 x i32> zeroinitializer, %a
  %t = call <4 x i32> @llvm.abs.v4i32(<4 x i32> %s, i1 false)
  %r = call <4 x i32> @llvm.ctlz.v4i32(<4 x i32> %t, i1 false)
  store <4 x i32> %r, ptr %p, align 4
  ret void
}

define void @with_scalar(ptr %p, ptr %q, i32 %n) {
  %a = load <4 x i32>, ptr %p, align 4
  %b = load <4 x i32>, ptr %q, align 4
  %s0 = insertelement <4 x i32> poison, i32 %n, i32 0
  %s = shufflevector <4 x i32> %s0, <4 x i32> poison, <4 x i32> zeroinitializer
  %t = mul <4 x i32> %a, %s
  %u = add <4 x i32> %t, %b
  %r = sub <4 x i32> %u, %s
  store <4 x i32> %r, ptr %p, align 4
  ret void
}

define void @constants(ptr %p) {
  %a = load <8 x i16>, ptr %p, align 2
  %s = and <8 x i16> %a, splat (i16 15)
  %t = or <8 x i16> %s, splat (i16 4096)
  %r = add <8 x i16> %t, <i16 0, i16 1, i16 2, i16 3, i16 4, i16 5, i16 6, i16 7>
  store <8 x i16> %r, ptr %p, align 2
  ret void
}

define void @shifts(ptr %p, ptr %q) {
  %a = load <8 x i16>, ptr %p, align 2
  %b = load <8 x i16>, ptr %q, align 2
  %by = and <8 x i16> %b, splat (i16 15)
  %s = shl <8 x i16> %a, %by
  %t = ashr <8 x i16> %s, %by
  %u = lshr <8 x i16> %t, %by
  %r = shl <8 x i16> %u, splat (i16 3)
  store <8 x i16> %r, ptr %p, align 2
  ret void
}

define void @narrow(ptr %p, ptr %q) {
  %a = load <4 x i8>, ptr %p, align 1
  %b = load <4 x i8>, ptr %q, align 1
  %s = add <4 x i8> %a, %b
  %r = ashr <4 x i8> %s, splat (i8 1)
  store <4 x i8> %r, ptr %p, align 1
  ret void
}

define void @narrow_halves(ptr %p, ptr %q) {
  %a = load <4 x i16>, ptr %p, align 2
  %b = load <4 x i16>, ptr %q, align 2
  %s = add <4 x i16> %a, %b
  %r = call <4 x i16> @llvm.umax.v4i16(<4 x i16> %s, <4 x i16> %a)
  store <4 x i16> %r, ptr %p, align 2
  ret void
}

define void @through_wider_lanes(ptr %p, ptr %q) {
  %a = load <8 x i16>, ptr %p, align 2
  %b = load <8 x i16>, ptr %q, align 2
  %c = sext <8 x i16> %a to <8 x i32>
  %d = zext <8 x i16> %b to <8 x i32>
  %s = mul <8 x i32> %c, %d
  %t = ashr <8 x i32> %s, splat (i32 15)
  %r = trunc <8 x i32> %t to <8 x i16>
  store <8 x i16> %r, ptr %p, align 2
  ret void
}

define void @widen_a_result(ptr %p, ptr %q) {
  %a = load <8 x i16>, ptr %p, align 2
  %b = load <8 x i16>, ptr %q, align 2
  %s = add <8 x i16> %a, %b
  %r = sext <8 x i16> %s to <8 x i32>
  store <8 x i32> %r, ptr %p, align 4
  ret void
}

define void @odd_minus_even(ptr %p) {
  %a = load <8 x i16>, ptr %p, align 2
  %e = shufflevector <8 x i16> %a, <8 x i16> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  %o = shufflevector <8 x i16> %a, <8 x i16> poison, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  %c = sext <4 x i16> %e to <4 x i32>
  %d = sext <4 x i16> %o to <4 x i32>
  %r = sub <4 x i32> %d, %c
  store <4 x i32> %r, ptr %p, align 4
  ret void
}

define void @same_bits(ptr %p, ptr %q) {
  %a = load <8 x i16>, ptr %p, align 2
  %b = load <8 x i16>, ptr %q, align 2
  %s = add <8 x i16> %a, %b
  %f = freeze <8 x i16> %s
  %c = bitcast <8 x i16> %f to <4 x i32>
  %r = lshr <4 x i32> %c, splat (i32 8)
  store <4 x i32> %r, ptr %p, align 4
  ret void
}

define i8 @one_lane(ptr %p, ptr %q) {
  %a = load <16 x i8>, ptr %p, align 1
  %b = load <16 x i8>, ptr %q, align 1
  %s = add <16 x i8> %a, %b
  %r = extractelement <16 x i8> %s, i32 11
  ret i8 %r
}

define i32 @any_lane(ptr %p, i32 %n) {
  %a = load <4 x i32>, ptr %p, align 4
  %i = and i32 %n, 3
  %r = extractelement <4 x i32> %a, i32 %i
  ret i32 %r
}

; No instruction divides lanes.
define void @scalarised(ptr %p, ptr %q) {
  %a = load <4 x i32>, ptr %p, align 4
  %b = load <4 x i32>, ptr %q, align 4
  %d = or <4 x i32> %b, splat (i32 1)
  %s = udiv <4 x i32> %a, %d
  %r = add <4 x i32> %s, %a
  store <4 x i32> %r, ptr %p, align 4
  ret void
}
