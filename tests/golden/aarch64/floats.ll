; Floating point.
;! options: -O0
;! also: -O2
target triple = "aarch64-linux-gnu"

define float @arithmetic(float %a, float %b) {
  %s = fadd float %a, %b
  %r = fdiv float %s, %b
  ret float %r
}
;>   %0:fpr = COPY $v0
;>   %1:fpr = COPY $v1
;>   %2:fpr = FADDS %0, %1  ; float_arithmetic
;>   %3:fpr = FDIVS %2, %1  ; float_arithmetic
;>   $v0 = COPY %3
;>   RET reads($v0)

define double @floor(double %a) {
  %r = call double @llvm.floor.f64(double %a)
  ret double %r
}
;>   %0:fpr = COPY $v0
;>   %1:fpr = FRINTMD %0  ; float_unary
;>   $v0 = COPY %1
;>   RET reads($v0)

define double @fused(double %a, double %b, double %c) {
  %r = call double @llvm.fma.f64(double %a, double %b, double %c)
  ret double %r
}
;>   %0:fpr = COPY $v0
;>   %1:fpr = COPY $v1
;>   %2:fpr = COPY $v2
;>   %3:fpr = FMADDD %0, %1, %2  ; fused_add
;>   $v0 = COPY %3
;>   RET reads($v0)

define float @fused_subtract(float %a, float %b, float %c) {
  %n = fneg float %a
  %r = call float @llvm.fma.f32(float %n, float %b, float %c)
  ret float %r
}
;>   %0:fpr = COPY $v0
;>   %1:fpr = COPY $v1
;>   %2:fpr = COPY $v2
;>   %3:fpr = FMSUBS %0, %1, %2  ; fused_subtract
;>   $v0 = COPY %3
;>   RET reads($v0)

define float @from_integer(i64 %a) {
  %r = uitofp i64 %a to float
  ret float %r
}
;>   %0:gpr = COPY $x0
;>   %1:fpr = UCVTFSX %0  ; to_float
;>   $v0 = COPY %1
;>   RET reads($v0)

define i32 @to_integer(double %a) {
  %r = fptosi double %a to i32
  ret i32 %r
}
;>   %0:fpr = COPY $v0
;>   %1:gpr = FCVTZSWD %0  ; to_integer
;>   $x0 = COPY %1
;>   RET reads($x0)

define half @shorten(double %a) {
  %r = fptrunc double %a to half
  ret half %r
}
;>   %0:fpr = COPY $v0
;>   %1:fpr = FCVTHD %0  ; change_precision
;>   $v0 = COPY %1
;>   RET reads($v0)

define double @from_bits(i64 %a) {
  %r = bitcast i64 %a to double
  ret double %r
}
;>   %0:gpr = COPY $x0
;>   %1:fpr = FMOV_fromX %0  ; bits_to_float
;>   $v0 = COPY %1
;>   RET reads($v0)

define i32 @to_bits(float %a) {
  %r = bitcast float %a to i32
  ret i32 %r
}
;>   %0:fpr = COPY $v0
;>   %1:gpr = FMOV_toW %0  ; float_to_bits
;>   $x0 = COPY %1
;>   RET reads($x0)

define fp128 @negate_quad(fp128 %a) {
  %r = fneg fp128 %a
  ret fp128 %r
}
;>   %0:quad = COPY $v0
;>   %1:gpr = FMOV_toX %0  ; split_quad
;>   %2:gpr = FMOV_to_high %0  ; split_quad
;>   %3:gpr = MOVZX 0, 0  ; constant_halfword
;>   %4:gpr = EORXrr %1, %3  ; xor
;>   %5:gpr = EORXri %2, -9223372036854775808  ; xor_imm
;>   %6:fpr = FMOV_fromX %4  ; join_quad
;>   %7:quad = FMOV_from_high %6, %5  ; join_quad
;>   $v0 = COPY %7
;>   RET reads($v0)

define i1 @less_quad(fp128 %a, fp128 %b) {
  %r = fcmp olt fp128 %a, %b
  ret i1 %r
}
;>   %0:quad = COPY $v0
;>   %1:quad = COPY $v1
;>   $v0 = COPY %0
;>   $v1 = COPY %1
;>   BL &__letf2, reads($v0, $v1), writes($x0-$x18, $x30, $v0-$v7, $v16-$v31, $nzcv)
;>   %2:gpr = COPY $x0
;>   $nzcv = CMPWri %2, 0  ; truth
;>   %3:gpr = CSET lt, $nzcv  ; truth
;>   $x0 = COPY %3
;>   RET reads($x0)

define i1 @differs(float %a, float %b) {
  %r = fcmp one float %a, %b
  ret i1 %r
}
;>   %0:fpr = COPY $v0
;>   %1:fpr = COPY $v1
;>   $nzcv = FCMPS %0, %1  ; truth
;>   %2:gpr = CSET mi, $nzcv  ; truth
;>   $nzcv = FCMPS %0, %1  ; truth
;>   %3:gpr = CSET gt, $nzcv  ; truth
;>   %4:gpr = ORRWrr %2, %3  ; or
;>   %5:gpr = UBFXW %4, 0, 1  ; G_ZEXT
;>   $x0 = COPY %5
;>   RET reads($x0)

define i1 @same_or_nan(double %a) {
  %r = fcmp ueq double %a, 0.0
  ret i1 %r
}
;>   %0:fpr = COPY $v0
;>   $nzcv = FCMPZD %0  ; truth
;>   %1:gpr = CSET eq, $nzcv  ; truth
;>   $nzcv = FCMPZD %0  ; truth
;>   %2:gpr = CSET vs, $nzcv  ; truth
;>   %3:gpr = ORRWrr %1, %2  ; or
;>   %4:gpr = UBFXW %3, 0, 1  ; G_ZEXT
;>   $x0 = COPY %4
;>   RET reads($x0)

define i1 @always(double %a, double %b) {
  %r = fcmp true double %a, %b
  ret i1 %r
}
;>   %0:gpr = MOVNW 0, 0  ; constant_inverted
;>   %1:gpr = UBFXW %0, 0, 1  ; G_ZEXT
;>   $x0 = COPY %1
;>   RET reads($x0)
