; Constant vectors, and single lanes.
;! options: -O2 --cpu cortex-m55
;! also: -O0 --cpu cortex-m55
;! show: asm
;! also: -O2 --cpu cortex-m55 --relocation-model pic
target triple = "thumbv8.1m.main-none-eabihf"

define <4 x i32> @high_byte() {
  ret <4 x i32> splat (i32 -2147483648)
}
;>   vmov.i32 q0, #2147483648
;>   bx lr

define <8 x i16> @inverted() {
  ret <8 x i16> splat (i16 32767)
}
;>   vmvn.i16 q0, #32768
;>   bx lr

define <4 x float> @real() {
  ret <4 x float> splat (float 2.0)
}
;>   vmov.i32 q0, #1073741824
;>   bx lr

define <4 x i32> @bits_in_place(<4 x i32> %a) {
  %b = and <4 x i32> %a, splat (i32 -2)
  %r = or <4 x i32> %b, splat (i32 768)
  ret <4 x i32> %r
}
;>   vbic.i32 q0, #1
;>   vorr.i32 q0, #768
;>   bx lr

define <4 x i32> @one_odd_word() {
  ret <4 x i32> <i32 5, i32 0, i32 0, i32 0>
}
;>   movs r0, #5
;>   vmov.i32 q0, #0
;>   vmov.32 q0[0], r0
;>   bx lr

define <8 x i16> @from_memory() {
  ret <8 x i16> <i16 3, i16 1, i16 4, i16 1, i16 -5, i16 9, i16 2, i16 6>
}
;>   movw r0, #:lower16:(.LW_65539_65540_655355_393218)
;>   movt r0, #:upper16:(.LW_65539_65540_655355_393218)
;>   vldrw.u32 q0, [r0, #0]
;>   bx lr

define <8 x i16> @counting(i32 %start, ptr %p) {
  %both = call { <8 x i16>, i32 } @llvm.arm.mve.vidup.v8i16(i32 %start, i32 2)
  %next = extractvalue { <8 x i16>, i32 } %both, 1
  store i32 %next, ptr %p
  %r = extractvalue { <8 x i16>, i32 } %both, 0
  ret <8 x i16> %r
}
;>   vidup.u16 q0, r0, #2
;>   str r0, [r1, #0]
;>   bx lr

define float @sum_of_floats(<4 x float> %a) {
  %r = call float @llvm.vector.reduce.fadd.v4f32(float -0.0, <4 x float> %a)
  ret float %r
}
;>   vmov.f32 s5, s1
;>   vadd.f32 s0, s0, s5
;>   vadd.f32 s0, s0, s2
;>   vadd.f32 s0, s0, s3
;>   bx lr

define half @sum_of_halves(<8 x half> %a) {
  %x = extractelement <8 x half> %a, i32 2
  %y = extractelement <8 x half> %a, i32 5
  %r = fadd half %x, %y
  ret half %r
}
;>   vmov.u16 r0, q0[5]
;>   vmov s0, r0
;>   vadd.f16 s0, s1, s0
;>   bx lr

define i32 @neighbours(<4 x i32> %a) {
  %x = extractelement <4 x i32> %a, i32 3
  %y = extractelement <4 x i32> %a, i32 2
  %r = sub i32 %x, %y
  ret i32 %r
}
;>   vmov r0, r1, d1
;>   subs r0, r1, r0
;>   bx lr

define <8 x i16> @one_lane(<8 x i16> %a, i16 %x) {
  %r = insertelement <8 x i16> %a, i16 %x, i32 6
  ret <8 x i16> %r
}
;>   vmov.16 q0[6], r0
;>   bx lr

define <4 x float> @one_float(<4 x float> %a, float %x) {
  %r = insertelement <4 x float> %a, float %x, i32 2
  ret <4 x float> %r
}
;>   vmov.f32 s2, s4
;>   bx lr

define <8 x half> @loaded_factor(<8 x half> %a, ptr %p) {
  %x = load half, ptr %p
  %one = insertelement <8 x half> poison, half %x, i32 0
  %all = shufflevector <8 x half> %one, <8 x half> poison, <8 x i32> zeroinitializer
  %r = fmul <8 x half> %a, %all
  ret <8 x half> %r
}
;>   ldrh r0, [r0, #0]
;>   vmul.f16 q0, q0, r0
;>   bx lr
