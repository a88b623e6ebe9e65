; Conversions that saturate.
;! options: -O2
;! show: asm
target triple = "aarch64-linux-gnu"

define i64 @from_floats(float %x, double %y) {
  %a = call i32 @llvm.fptosi.sat.i32.f32(float %x)
  %b = call i64 @llvm.fptoui.sat.i64.f64(double %y)
  %wide = zext i32 %a to i64
  %r = xor i64 %wide, %b
  ret i64 %r
}
;>   fcvtzs w8, s0
;>   fcvtzu x9, d1
;>   ubfx x8, x8, #0, #32
;>   eor x0, x8, x9
;>   ret
