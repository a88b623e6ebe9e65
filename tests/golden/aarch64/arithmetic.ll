; Addition, logic, multiplication and division, at both widths.
;! options: -O2
;! also: -O0
target triple = "aarch64-linux-gnu"

define i32 @add_32(i32 %a, i32 %b) {
  %r = add i32 %a, %b
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = ADDWrr %0, %1  ; add
;>   $x0 = COPY %2
;>   RET reads($x0)

define i32 @add_imm_32(i32 %a) {
  %r = add i32 %a, 8192
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = ADDWri %0, 8192  ; add_imm
;>   $x0 = COPY %1
;>   RET reads($x0)

define i32 @add_negative_32(i32 %a) {
  %r = add i32 %a, -7
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = SUBWri %0, 7  ; add_negative_imm
;>   $x0 = COPY %1
;>   RET reads($x0)

define i32 @add_shifted_32(i32 %a, i32 %b) {
  %s = ashr i32 %b, 3
  %r = add i32 %a, %s
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = ADDWrs %0, %1, asr, 3  ; add_shifted
;>   $x0 = COPY %2
;>   RET reads($x0)

define i32 @add_extended_32(i32 %a, i8 %b) {
  %e = sext i8 %b to i32
  %r = add i32 %a, %e
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = ADDWrx %0, %1, sxtb, 0  ; add_extended
;>   $x0 = COPY %2
;>   RET reads($x0)

define i32 @add_scaled_32(i32 %a, i16 %b) {
  %e = zext i16 %b to i32
  %s = shl i32 %e, 2
  %r = add i32 %a, %s
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = ADDWrx %0, %1, uxth, 2  ; add_scaled
;>   $x0 = COPY %2
;>   RET reads($x0)

define i32 @sub_32(i32 %a, i32 %b) {
  %r = sub i32 %a, %b
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = SUBWrr %0, %1  ; sub
;>   $x0 = COPY %2
;>   RET reads($x0)

define i32 @sub_shifted_32(i32 %a, i32 %b) {
  %s = shl i32 %b, 5
  %r = sub i32 %a, %s
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = SUBWrs %0, %1, lsl, 5  ; sub_shifted
;>   $x0 = COPY %2
;>   RET reads($x0)

define i32 @sub_extended_32(i32 %a, i16 %b) {
  %e = sext i16 %b to i32
  %r = sub i32 %a, %e
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = SUBWrx %0, %1, sxth, 0  ; sub_extended
;>   $x0 = COPY %2
;>   RET reads($x0)

define i32 @negate_32(i32 %a) {
  %r = sub i32 0, %a
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = NEGW %0  ; negate
;>   $x0 = COPY %1
;>   RET reads($x0)

define i32 @logic_32(i32 %a, i32 %b, i32 %c) {
  %x = and i32 %a, %b
  %n = xor i32 %c, -1
  %y = or i32 %x, %n
  %s = lshr i32 %b, 4
  %z = xor i32 %y, %s
  %r = or i32 %z, 240
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = COPY $x2
;>   %3:gpr = ANDWrr %0, %1  ; and
;>   %4:gpr = ORNWrr %3, %2  ; or_not
;>   %5:gpr = EORWrs %4, %1, lsr, 4  ; xor_shifted
;>   %6:gpr = ORRWri %5, 240  ; or_imm
;>   $x0 = COPY %6
;>   RET reads($x0)

define i32 @not_32(i32 %a) {
  %r = xor i32 %a, -1
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = MVNW %0  ; not
;>   $x0 = COPY %1
;>   RET reads($x0)

define i32 @multiply_32(i32 %a, i32 %b) {
  %r = mul i32 %a, %b
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = MULW %0, %1  ; multiply
;>   $x0 = COPY %2
;>   RET reads($x0)

define i32 @times_nine_32(i32 %a) {
  %r = mul i32 %a, 9
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = ADDWrs %0, %0, lsl, 3  ; multiply_by_add
;>   $x0 = COPY %1
;>   RET reads($x0)

define i32 @multiply_add_32(i32 %a, i32 %b, i32 %c) {
  %p = mul i32 %a, %b
  %r = add i32 %p, %c
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = COPY $x2
;>   %3:gpr = MADDW %0, %1, %2  ; multiply_add
;>   $x0 = COPY %3
;>   RET reads($x0)

define i32 @remainder_32(i32 %a, i32 %b) {
  %r = srem i32 %a, %b
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = SDIVW %0, %1  ; divide
;>   %3:gpr = MSUBW %2, %1, %0  ; multiply_subtract
;>   $x0 = COPY %3
;>   RET reads($x0)

define i32 @divide_32(i32 %a, i32 %b) {
  %r = udiv i32 %a, %b
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = UDIVW %0, %1  ; divide
;>   $x0 = COPY %2
;>   RET reads($x0)

define i32 @by_seven_32(i32 %a) {
  %r = udiv i32 %a, 7
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = MOVi32 18725, 9362  ; constant_word
;>   %2:gpr = UMULL %0, %1  ; multiply_high_word
;>   %3:gpr = LSRXi %2, 32  ; multiply_high_word
;>   %4:gpr = SUBWrr %0, %3  ; sub
;>   %5:gpr = ADDWrs %3, %4, lsr, 1  ; add_shifted
;>   %6:gpr = LSRWi %5, 2  ; shift_imm
;>   $x0 = COPY %6
;>   RET reads($x0)

define i64 @add_64(i64 %a, i64 %b) {
  %r = add i64 %a, %b
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = ADDXrr %0, %1  ; add
;>   $x0 = COPY %2
;>   RET reads($x0)

define i64 @add_imm_64(i64 %a) {
  %r = add i64 %a, 8192
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = ADDXri %0, 8192  ; add_imm
;>   $x0 = COPY %1
;>   RET reads($x0)

define i64 @add_negative_64(i64 %a) {
  %r = add i64 %a, -7
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = SUBXri %0, 7  ; add_negative_imm
;>   $x0 = COPY %1
;>   RET reads($x0)

define i64 @add_shifted_64(i64 %a, i64 %b) {
  %s = ashr i64 %b, 3
  %r = add i64 %a, %s
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = ADDXrs %0, %1, asr, 3  ; add_shifted
;>   $x0 = COPY %2
;>   RET reads($x0)

define i64 @add_extended_64(i64 %a, i8 %b) {
  %e = sext i8 %b to i64
  %r = add i64 %a, %e
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = ADDXrx %0, %1, sxtb, 0  ; add_extended
;>   $x0 = COPY %2
;>   RET reads($x0)

define i64 @add_scaled_64(i64 %a, i16 %b) {
  %e = zext i16 %b to i64
  %s = shl i64 %e, 2
  %r = add i64 %a, %s
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = ADDXrx %0, %1, uxth, 2  ; add_scaled
;>   $x0 = COPY %2
;>   RET reads($x0)

define i64 @sub_64(i64 %a, i64 %b) {
  %r = sub i64 %a, %b
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = SUBXrr %0, %1  ; sub
;>   $x0 = COPY %2
;>   RET reads($x0)

define i64 @sub_shifted_64(i64 %a, i64 %b) {
  %s = shl i64 %b, 5
  %r = sub i64 %a, %s
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = SUBXrs %0, %1, lsl, 5  ; sub_shifted
;>   $x0 = COPY %2
;>   RET reads($x0)

define i64 @sub_extended_64(i64 %a, i16 %b) {
  %e = sext i16 %b to i64
  %r = sub i64 %a, %e
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = SUBXrx %0, %1, sxth, 0  ; sub_extended
;>   $x0 = COPY %2
;>   RET reads($x0)

define i64 @negate_64(i64 %a) {
  %r = sub i64 0, %a
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = NEGX %0  ; negate
;>   $x0 = COPY %1
;>   RET reads($x0)

define i64 @logic_64(i64 %a, i64 %b, i64 %c) {
  %x = and i64 %a, %b
  %n = xor i64 %c, -1
  %y = or i64 %x, %n
  %s = lshr i64 %b, 4
  %z = xor i64 %y, %s
  %r = or i64 %z, 240
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = COPY $x2
;>   %3:gpr = ANDXrr %0, %1  ; and
;>   %4:gpr = ORNXrr %3, %2  ; or_not
;>   %5:gpr = EORXrs %4, %1, lsr, 4  ; xor_shifted
;>   %6:gpr = ORRXri %5, 240  ; or_imm
;>   $x0 = COPY %6
;>   RET reads($x0)

define i64 @not_64(i64 %a) {
  %r = xor i64 %a, -1
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = MVNX %0  ; not
;>   $x0 = COPY %1
;>   RET reads($x0)

define i64 @multiply_64(i64 %a, i64 %b) {
  %r = mul i64 %a, %b
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = MULX %0, %1  ; multiply
;>   $x0 = COPY %2
;>   RET reads($x0)

define i64 @times_nine_64(i64 %a) {
  %r = mul i64 %a, 9
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = ADDXrs %0, %0, lsl, 3  ; multiply_by_add
;>   $x0 = COPY %1
;>   RET reads($x0)

define i64 @multiply_add_64(i64 %a, i64 %b, i64 %c) {
  %p = mul i64 %a, %b
  %r = add i64 %p, %c
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = COPY $x2
;>   %3:gpr = MADDX %0, %1, %2  ; multiply_add
;>   $x0 = COPY %3
;>   RET reads($x0)

define i64 @remainder_64(i64 %a, i64 %b) {
  %r = srem i64 %a, %b
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = SDIVX %0, %1  ; divide
;>   %3:gpr = MSUBX %2, %1, %0  ; multiply_subtract
;>   $x0 = COPY %3
;>   RET reads($x0)

define i64 @divide_64(i64 %a, i64 %b) {
  %r = udiv i64 %a, %b
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = UDIVX %0, %1  ; divide
;>   $x0 = COPY %2
;>   RET reads($x0)

define i64 @by_seven_64(i64 %a) {
  %r = udiv i64 %a, 7
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = MOVi64 9363, 37449, 18724, 9362  ; constant_doubleword
;>   %2:gpr = UMULH %0, %1  ; multiply_high
;>   %3:gpr = SUBXrr %0, %2  ; sub
;>   %4:gpr = ADDXrs %2, %3, lsr, 1  ; add_shifted
;>   %5:gpr = LSRXi %4, 2  ; shift_imm
;>   $x0 = COPY %5
;>   RET reads($x0)

define ptr @back(ptr %p, i64 %n) {
  %m = sub i64 0, %n
  %r = getelementptr i8, ptr %p, i64 %m
  ret ptr %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = SUBXrr %0, %1  ; add_negated
;>   $x0 = COPY %2
;>   RET reads($x0)

define i128 @add_wide(i128 %a, i128 %b) {
  %r = add i128 %a, %b
  ret i128 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = COPY $x2
;>   %3:gpr = COPY $x3
;>   %4:gpr, $nzcv = ADDSX %0, %2  ; add_pair
;>   %5:gpr = ADCX %1, %3, $nzcv  ; add_pair
;>   $x0 = COPY %4
;>   $x1 = COPY %5
;>   RET reads($x0, $x1)

define i128 @sub_wide(i128 %a, i128 %b) {
  %r = sub i128 %a, %b
  ret i128 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = COPY $x2
;>   %3:gpr = COPY $x3
;>   %4:gpr, $nzcv = SUBSX %0, %2  ; sub_pair
;>   %5:gpr = SBCX %1, %3, $nzcv  ; sub_pair
;>   $x0 = COPY %4
;>   $x1 = COPY %5
;>   RET reads($x0, $x1)

define i64 @multiply_long(i32 %a, i32 %b) {
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %r = mul i64 %x, %y
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = SMULL %0, %1  ; multiply_long
;>   $x0 = COPY %2
;>   RET reads($x0)

define i128 @multiply_wide(i128 %a, i128 %b) {
  %r = mul i128 %a, %b
  ret i128 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = COPY $x2
;>   %3:gpr = COPY $x3
;>   %4:gpr = MULX %0, %2  ; multiply
;>   %5:gpr = UMULH %0, %2  ; multiply_high
;>   %6:gpr = MADDX %0, %3, %5  ; multiply_add
;>   %7:gpr = MADDX %1, %2, %6  ; multiply_add
;>   $x0 = COPY %4
;>   $x1 = COPY %7
;>   RET reads($x0, $x1)

define i1 @overflows(i32 %a, i32 %b) {
  %p = call {i32, i1} @llvm.smul.with.overflow.i32(i32 %a, i32 %b)
  %r = extractvalue {i32, i1} %p, 1
  ret i1 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = MULW %0, %1  ; multiply
;>   %3:gpr = SMULL %0, %1  ; multiply_high_word
;>   %4:gpr = LSRXi %3, 32  ; multiply_high_word
;>   %5:gpr = ASRWi %2, 31  ; shift_imm
;>   $nzcv = CMPWrr %4, %5  ; truth
;>   %6:gpr = CSET ne, $nzcv  ; truth
;>   $x0 = COPY %6
;>   RET reads($x0)

define ptr @element(ptr %p, i32 %i) {
  %x = sext i32 %i to i64
  %r = getelementptr [24 x i8], ptr %p, i64 %x
  ret ptr %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = MOVZW 24, 0  ; index_long
;>   %3:gpr = SMADDL %1, %2, %0  ; index_long
;>   $x0 = COPY %3
;>   RET reads($x0)

define i1 @not_truth(i1 %a) {
  %r = xor i1 %a, true
  ret i1 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = EORWri %0, 1  ; not_truth
;>   %2:gpr = UBFXW %1, 0, 1  ; G_ZEXT
;>   $x0 = COPY %2
;>   RET reads($x0)
