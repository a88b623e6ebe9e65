;! options: -O2 --cpu cortex-m3
;! also: -O0 --target aarch64-linux-gnu
;! show: nothing
;! call: single(2.5) = 2.0
;! call: single(3.5) = 4.0
;! call: single(-0.5) = -0.0
;! call: single(0.50000006) = 1.0
;! call: single(1.5) = 2.0
;! call: single(8388607.5) = 8388608.0
;! call: double(-4503599627370494.5) = -4503599627370494.0

; Where no instruction rounds to even, nothing is called.
define float @single(float %x) {
  %y = call float @llvm.roundeven.f32(float %x)
  ret float %y
}

define double @double(double %x) {
  %y = call double @llvm.roundeven.f64(double %x)
  ret double %y
}

define half @half(half %x) {
  %y = call half @llvm.roundeven.f16(half %x)
  ret half %y
}

define fp128 @quad(fp128 %x) {
  %y = call fp128 @llvm.roundeven.f128(fp128 %x)
  ret fp128 %y
}
