; Half precision, alone and in lanes.
;! options: -O2 --cpu cortex-m55
;! also: -O0 --cpu cortex-m55
;! show: asm
target triple = "thumbv8.1m.main-none-eabihf"

define half @polynomial(half %x, ptr %p) {
  %k = load half, ptr %p, align 2
  %m = fmul half %x, %k
  %s = fadd half %m, 0xH3555
  %r = fdiv half %s, %x
  store half %r, ptr %p, align 2
  ret half %r
}
;>   vldr.16 s2, [r0, #0]
;>   movw r1, #13653
;>   vmov s1, r1
;>   vmla.f16 s1, s0, s2
;>   vdiv.f16 s0, s1, s0
;>   vstr.16 s0, [r0, #0]
;>   bx lr

define half @choose(half %a, half %b) {
  %c = fcmp olt half %a, %b
  %r = select i1 %c, half %b, half %a
  ret half %r
}
;>   vcmp.f16 s0, s1
;>   vmrs APSR_nzcv, fpscr
;>   it mi
;>   vmovmi.f32 s0, s1
;>   bx lr

define i16 @bits(i16 %x, half %y) {
  %h = bitcast i16 %x to half
  %m = call half @llvm.copysign.f16(half %y, half %h)
  %n = fneg half %m
  %r = bitcast half %n to i16
  ret i16 %r
}
;>   vmov r1, s0
;>   bfi r0, r1, #0, #15
;>   vmov s0, r0
;>   vneg.f16 s0, s0
;>   vmov r0, s0
;>   bx lr

define half @through_single(half %x, float %y) {
  %w = fpext half %x to float
  %s = fadd float %w, %y
  %r = fptrunc float %s to half
  ret half %r
}
;>   vcvtb.f32.f16 s0, s0
;>   vadd.f32 s0, s0, s1
;>   vcvtb.f16.f32 s0, s0
;>   bx lr

define half @misaligned(ptr %p) {
  %r = load half, ptr %p, align 1
  ret half %r
}
;>   ldrh r0, [r0, #0]
;>   vmov s0, r0
;>   bx lr

define <8 x half> @lanes(<8 x half> %a, <8 x half> %b, <8 x i16> %n) {
  %f = sitofp <8 x i16> %n to <8 x half>
  %m = fneg <8 x half> %a
  %s = call <8 x half> @llvm.fma.v8f16(<8 x half> %m, <8 x half> %b, <8 x half> %f)
  %c = fcmp ogt <8 x half> %s, %a
  %r = select <8 x i1> %c, <8 x half> %a, <8 x half> %b
  ret <8 x half> %r
}
;>   vcvt.f16.s16 q2, q2
;>   vneg.f16 q3, q0
;>   vfma.f16 q2, q3, q1
;>   vcmp.f16 gt, q2, q0
;>   vpsel q0, q0, q1
;>   bx lr

define <8 x half> @from_words(<8 x i8> %n, <8 x half> %a) {
  %f = uitofp <8 x i8> %n to <8 x half>
  %r = fsub <8 x half> %a, %f
  ret <8 x half> %r
}
;>   push {r4, r5, r6, lr}
;>   vmov r1, r0, d0
;>   lsrs r2, r1, #8
;>   orr.w r4, r2, r0, lsl #24
;>   lsrs r2, r1, #16
;>   orr.w r12, r2, r0, lsl #16
;>   lsrs r2, r1, #24
;>   orr.w r3, r2, r0, lsl #8
;>   lsrs r5, r0, #8
;>   lsrs r6, r0, #16
;>   lsrs r2, r0, #24
;>   vdup.16 q0, r2
;>   vmov.16 q0[0], r1
;>   vmov.16 q0[1], r4
;>   vmov.16 q0[2], r12
;>   vmov.16 q0[3], r3
;>   vmov.16 q0[4], r0
;>   vmov.16 q0[5], r5
;>   vmov.16 q0[6], r6
;>   vmovlb.u8 q0, q0
;>   vcvt.f16.u16 q0, q0
;>   vsub.f16 q0, q1, q0
;>   pop {r4, r5, r6, pc}
