;! options: -O2 --target aarch64-linux-gnu
;! also: -O0 --cpu cortex-m4
;! show: nothing
;! trials: 4
;! call: scaled(0x20000000000001, 0, 300) = 1.8347988927920572e+106
;! call: scaled(0x20000000000001, 1, 300) = 1.8347988927920576e+106
;! call: scaled(-0x20000000000003, 0, 400) = -2.325883917745943e+136
;! call: top_of(-1.5e150, 440) = -528315274302620096
;! call: quad_and_back(-0x7000000000000001, 130) = -0x7000000000000001

; A bit far below the last digit decides a tie.
define double @scaled(i64 %high, i1 %low, i9 %by) {
  %wide = sext i64 %high to i600
  %amount = zext i9 %by to i600
  %shifted = shl i600 %wide, %amount
  %bit = zext i1 %low to i600
  %x = or i600 %shifted, %bit
  %real = sitofp i600 %x to double
  ret double %real
}

define i64 @top_of(double %real, i9 %by) {
  %x = fptosi double %real to i600
  %amount = zext i9 %by to i600
  %shifted = ashr i600 %x, %amount
  %top = trunc i600 %shifted to i64
  ret i64 %top
}

define i64 @quad_and_back(i64 %x, i8 %by) {
  %wide = sext i64 %x to i330
  %amount = zext i8 %by to i330
  %shifted = shl i330 %wide, %amount
  %real = sitofp i330 %shifted to fp128
  %whole = fptosi fp128 %real to i330
  %back = ashr i330 %whole, %amount
  %y = trunc i330 %back to i64
  ret i64 %y
}

define fp128 @rounded_to_quad(i200 %x) {
  %real = uitofp i200 %x to fp128
  ret fp128 %real
}

define float @beyond_a_float(i130 %x) {
  %real = uitofp i130 %x to float
  ret float %real
}
