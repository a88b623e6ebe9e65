; Clamps, and conversions that saturate.
;! options: -O2 --cpu cortex-m7
;! show: asm
target triple = "thumbv7em-none-eabihf"

define i32 @to_byte(i32 %x) {
  %low = call i32 @llvm.smax.i32(i32 %x, i32 0)
  %r = call i32 @llvm.umin.i32(i32 %low, i32 255)
  ret i32 %r
}
;>   usat r0, #8, r0
;>   bx lr

define i32 @limit(i32 %x) {
  %is_negative = icmp slt i32 %x, 0
  %r = select i1 %is_negative, i32 -2147483648, i32 2147483647
  ret i32 %r
}
;>   mvn.w r1, #-2147483648
;>   eor.w r0, r1, r0, asr #31
;>   bx lr

define i32 @pack(i32 %a, i32 %b) {
  %scaled = ashr i32 %a, 7
  %first = call i32 @llvm.arm.ssat(i32 %scaled, i32 8)
  %doubled = shl i32 %b, 1
  %second = call i32 @llvm.arm.usat(i32 %doubled, i32 9)
  %low = and i32 %first, 255
  %moved = shl i32 %second, 8
  %high = and i32 %moved, 65280
  %r = or i32 %low, %high
  ret i32 %r
}
;>   ssat r0, #8, r0, asr #7
;>   usat r1, #9, r1, lsl #1
;>   uxtb r0, r0
;>   bfi r0, r1, #8, #8
;>   bx lr

define i32 @from_floats(float %x, double %y) {
  %a = call i32 @llvm.fptosi.sat.i32.f32(float %x)
  %b = call i32 @llvm.fptoui.sat.i32.f64(double %y)
  %r = xor i32 %a, %b
  ret i32 %r
}
;>   vcvt.s32.f32 s0, s0
;>   vmov r1, s0
;>   vcvt.u32.f64 s0, d1
;>   vmov r0, s0
;>   eors r0, r1
;>   bx lr

define float @round_to_half(float %x) {
  %half = fptrunc float %x to half
  %r = fpext half %half to float
  ret float %r
}
;>   vcvtb.f16.f32 s0, s0
;>   vcvtb.f32.f16 s0, s0
;>   bx lr
