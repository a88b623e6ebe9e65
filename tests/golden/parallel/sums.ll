; Products of neighbouring lanes are added two at a time, where nothing forbids it.
;! options: -O2 --cpu cortex-m4
;! also: -O2 --cpu cortex-m4 --features +strict-align
;! show: select

define i32 @two(ptr %0, ptr %1) {
  %3 = load i16, ptr %0, align 2
  %4 = sext i16 %3 to i32
  %5 = load i16, ptr %1, align 2
  %6 = sext i16 %5 to i32
  %7 = mul nsw i32 %6, %4
  %8 = getelementptr inbounds nuw i8, ptr %0, i32 2
  %9 = load i16, ptr %8, align 2
  %10 = sext i16 %9 to i32
  %11 = getelementptr inbounds nuw i8, ptr %1, i32 2
  %12 = load i16, ptr %11, align 2
  %13 = sext i16 %12 to i32
  %14 = mul nsw i32 %13, %10
  %15 = add i32 %14, %7
  ret i32 %15
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = LDRi %0, 0 :: (load (s32), align 2)  ; load_word
;>   %3:gpr = LDRi %1, 0 :: (load (s32), align 2)  ; load_word
;>   %4:gpr = SMUAD %3, %2  ; first_of_sum
;>   $r0 = COPY %4
;>   RET reads($r0)

define i32 @three(ptr %0, ptr %1, i32 %2) {
  %4 = load i16, ptr %0, align 2
  %5 = sext i16 %4 to i32
  %6 = load i16, ptr %1, align 2
  %7 = sext i16 %6 to i32
  %8 = mul nsw i32 %7, %5
  %9 = add i32 %8, %2
  %10 = getelementptr inbounds nuw i8, ptr %0, i32 2
  %11 = load i16, ptr %10, align 2
  %12 = sext i16 %11 to i32
  %13 = getelementptr inbounds nuw i8, ptr %1, i32 2
  %14 = load i16, ptr %13, align 2
  %15 = sext i16 %14 to i32
  %16 = mul nsw i32 %15, %12
  %17 = add i32 %9, %16
  %18 = getelementptr inbounds nuw i8, ptr %0, i32 4
  %19 = load i16, ptr %18, align 2
  %20 = sext i16 %19 to i32
  %21 = getelementptr inbounds nuw i8, ptr %1, i32 4
  %22 = load i16, ptr %21, align 2
  %23 = sext i16 %22 to i32
  %24 = mul nsw i32 %23, %20
  %25 = add i32 %17, %24
  ret i32 %25
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = COPY $r2
;>   %3:gpr = LDRi %0, 0 :: (load (s32), align 2)  ; load_word
;>   %4:gpr = LDRi %1, 0 :: (load (s32), align 2)  ; load_word
;>   %5:gpr = SMLAD %4, %3, %2  ; dsp_multiply_add
;>   %6:gpr = LDRSHi %0, 4 :: (load (s16))  ; load_signed_half
;>   %7:gpr = LDRSHi %1, 4 :: (load (s16))  ; load_signed_half
;>   %8:gpr = MLA %7, %6, %5  ; multiply_add
;>   $r0 = COPY %8
;>   RET reads($r0)

define i32 @crossed(ptr %0, ptr %1) {
  %3 = load i16, ptr %0, align 2
  %4 = sext i16 %3 to i32
  %5 = getelementptr inbounds nuw i8, ptr %1, i32 2
  %6 = load i16, ptr %5, align 2
  %7 = sext i16 %6 to i32
  %8 = mul nsw i32 %7, %4
  %9 = getelementptr inbounds nuw i8, ptr %0, i32 2
  %10 = load i16, ptr %9, align 2
  %11 = sext i16 %10 to i32
  %12 = load i16, ptr %1, align 2
  %13 = sext i16 %12 to i32
  %14 = mul nsw i32 %13, %11
  %15 = add i32 %14, %8
  ret i32 %15
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = LDRi %0, 0 :: (load (s32), align 2)  ; load_word
;>   %3:gpr = LDRi %1, 0 :: (load (s32), align 2)  ; load_word
;>   %4:gpr = SMUADX %3, %2  ; first_of_sum
;>   $r0 = COPY %4
;>   RET reads($r0)

define i32 @difference(ptr %0, ptr %1) {
  %3 = load i16, ptr %0, align 2
  %4 = sext i16 %3 to i32
  %5 = load i16, ptr %1, align 2
  %6 = sext i16 %5 to i32
  %7 = mul nsw i32 %6, %4
  %8 = getelementptr inbounds nuw i8, ptr %0, i32 2
  %9 = load i16, ptr %8, align 2
  %10 = sext i16 %9 to i32
  %11 = getelementptr inbounds nuw i8, ptr %1, i32 2
  %12 = load i16, ptr %11, align 2
  %13 = sext i16 %12 to i32
  %14 = mul nsw i32 %13, %10
  %15 = sub nsw i32 %7, %14
  ret i32 %15
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = LDRi %0, 0 :: (load (s32), align 2)  ; load_word
;>   %3:gpr = LDRi %1, 0 :: (load (s32), align 2)  ; load_word
;>   %4:gpr = SMUSD %3, %2  ; first_of_sum
;>   $r0 = COPY %4
;>   RET reads($r0)

define i32 @crossed_difference(ptr %0, ptr %1) {
  %3 = getelementptr inbounds nuw i8, ptr %0, i32 2
  %4 = load i16, ptr %3, align 2
  %5 = sext i16 %4 to i32
  %6 = load i16, ptr %1, align 2
  %7 = sext i16 %6 to i32
  %8 = mul nsw i32 %7, %5
  %9 = load i16, ptr %0, align 2
  %10 = sext i16 %9 to i32
  %11 = getelementptr inbounds nuw i8, ptr %1, i32 2
  %12 = load i16, ptr %11, align 2
  %13 = sext i16 %12 to i32
  %14 = mul nsw i32 %13, %10
  %15 = sub nsw i32 %8, %14
  ret i32 %15
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = LDRi %0, 0 :: (load (s32), align 2)  ; load_word
;>   %3:gpr = LDRi %1, 0 :: (load (s32), align 2)  ; load_word
;>   %4:gpr = SMUSDX %3, %2  ; first_of_sum
;>   $r0 = COPY %4
;>   RET reads($r0)

define i32 @both_subtracted(ptr %0, ptr %1, i32 %2) {
  %4 = load i16, ptr %0, align 2
  %5 = sext i16 %4 to i32
  %6 = load i16, ptr %1, align 2
  %7 = sext i16 %6 to i32
  %8 = getelementptr inbounds nuw i8, ptr %0, i32 2
  %9 = load i16, ptr %8, align 2
  %10 = sext i16 %9 to i32
  %11 = getelementptr inbounds nuw i8, ptr %1, i32 2
  %12 = load i16, ptr %11, align 2
  %13 = sext i16 %12 to i32
  %14 = mul nsw i32 %7, %5
  %15 = mul nsw i32 %13, %10
  %16 = add i32 %15, %14
  %17 = sub i32 %2, %16
  ret i32 %17
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = COPY $r2
;>   %3:gpr = LDRi %0, 0 :: (load (s32), align 2)  ; load_word
;>   %4:gpr = LDRi %1, 0 :: (load (s32), align 2)  ; load_word
;>   %5:gpr = SMUAD %4, %3  ; first_of_sum
;>   %6:gpr = SUBrr %2, %5  ; sub
;>   $r0 = COPY %6
;>   RET reads($r0)

define i32 @squares(ptr %0) {
  %2 = load i16, ptr %0, align 2
  %3 = sext i16 %2 to i32
  %4 = mul nsw i32 %3, %3
  %5 = getelementptr inbounds nuw i8, ptr %0, i32 2
  %6 = load i16, ptr %5, align 2
  %7 = sext i16 %6 to i32
  %8 = mul nsw i32 %7, %7
  %9 = add nuw i32 %8, %4
  ret i32 %9
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = LDRi %0, 0 :: (load (s32), align 2)  ; load_word
;>   %2:gpr = SMUAD %1, %1  ; first_of_sum
;>   $r0 = COPY %2
;>   RET reads($r0)

define i32 @constants(ptr %0) {
  %2 = load i16, ptr %0, align 2
  %3 = sext i16 %2 to i32
  %4 = mul nsw i32 %3, 1203
  %5 = getelementptr inbounds nuw i8, ptr %0, i32 2
  %6 = load i16, ptr %5, align 2
  %7 = sext i16 %6 to i32
  %8 = mul nsw i32 %7, -77
  %9 = add nsw i32 %8, %4
  ret i32 %9
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = MOVi32 -5045069  ; constant_word
;>   %2:gpr = LDRi %0, 0 :: (load (s32), align 2)  ; load_word
;>   %3:gpr = SMUAD %2, %1  ; first_of_sum
;>   $r0 = COPY %3
;>   RET reads($r0)

define i32 @halves(i32 %0, i32 %1) {
  %3 = shl i32 %0, 16
  %4 = ashr exact i32 %3, 16
  %5 = shl i32 %1, 16
  %6 = ashr exact i32 %5, 16
  %7 = mul nsw i32 %6, %4
  %8 = ashr i32 %0, 16
  %9 = ashr i32 %1, 16
  %10 = mul nsw i32 %9, %8
  %11 = add i32 %7, %10
  ret i32 %11
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = SMUAD %1, %0  ; first_of_sum
;>   $r0 = COPY %2
;>   RET reads($r0)

define i64 @long_sum(ptr %0, ptr %1, i64 %2) {
  %4 = load i16, ptr %0, align 2
  %5 = sext i16 %4 to i32
  %6 = load i16, ptr %1, align 2
  %7 = sext i16 %6 to i32
  %8 = mul nsw i32 %7, %5
  %9 = sext i32 %8 to i64
  %10 = add i64 %2, %9
  %11 = getelementptr inbounds nuw i8, ptr %0, i32 2
  %12 = load i16, ptr %11, align 2
  %13 = sext i16 %12 to i32
  %14 = getelementptr inbounds nuw i8, ptr %1, i32 2
  %15 = load i16, ptr %14, align 2
  %16 = sext i16 %15 to i32
  %17 = mul nsw i32 %16, %13
  %18 = sext i32 %17 to i64
  %19 = add i64 %10, %18
  ret i64 %19
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = COPY $r2
;>   %3:gpr = COPY $r3
;>   %4:gpr = LDRi %0, 0 :: (load (s32), align 2)  ; load_word
;>   %5:gpr = LDRi %1, 0 :: (load (s32), align 2)  ; load_word
;>   %6:gpr, %7:gpr = SMLALD %5, %4, %2, %3  ; dsp_long_multiply_add
;>   $r0 = COPY %6
;>   $r1 = COPY %7
;>   RET reads($r0, $r1)

define i64 @wrapping_part(ptr %0, ptr %1, i64 %2) {
  %4 = load i16, ptr %0, align 2
  %5 = sext i16 %4 to i32
  %6 = load i16, ptr %1, align 2
  %7 = sext i16 %6 to i32
  %8 = mul nsw i32 %7, %5
  %9 = getelementptr inbounds nuw i8, ptr %0, i32 2
  %10 = load i16, ptr %9, align 2
  %11 = sext i16 %10 to i32
  %12 = getelementptr inbounds nuw i8, ptr %1, i32 2
  %13 = load i16, ptr %12, align 2
  %14 = sext i16 %13 to i32
  %15 = mul nsw i32 %14, %11
  %16 = add i32 %15, %8
  %17 = sext i32 %16 to i64
  %18 = add i64 %2, %17
  ret i64 %18
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = COPY $r2
;>   %3:gpr = COPY $r3
;>   %4:gpr = LDRi %0, 0 :: (load (s32), align 2)  ; load_word
;>   %5:gpr = LDRi %1, 0 :: (load (s32), align 2)  ; load_word
;>   %6:gpr = SMUAD %5, %4  ; first_of_sum
;>   %7:gpr, $cpsr = ADDSrr %2, %6  ; add_pair
;>   %8:gpr = ADCrs %3, %6, asr, 31, $cpsr  ; add_pair
;>   $r0 = COPY %7
;>   $r1 = COPY %8
;>   RET reads($r0, $r1)

define i32 @bytes_backwards(ptr %0, ptr %1) {
  %3 = load i8, ptr %0, align 1
  %4 = sext i8 %3 to i32
  %5 = getelementptr inbounds nuw i8, ptr %1, i32 3
  %6 = load i8, ptr %5, align 1
  %7 = zext i8 %6 to i32
  %8 = mul nsw i32 %7, %4
  %9 = getelementptr inbounds nuw i8, ptr %0, i32 1
  %10 = load i8, ptr %9, align 1
  %11 = sext i8 %10 to i32
  %12 = getelementptr inbounds nuw i8, ptr %1, i32 2
  %13 = load i8, ptr %12, align 1
  %14 = zext i8 %13 to i32
  %15 = mul nsw i32 %14, %11
  %16 = add nsw i32 %15, %8
  %17 = getelementptr inbounds nuw i8, ptr %0, i32 2
  %18 = load i8, ptr %17, align 1
  %19 = sext i8 %18 to i32
  %20 = getelementptr inbounds nuw i8, ptr %1, i32 1
  %21 = load i8, ptr %20, align 1
  %22 = zext i8 %21 to i32
  %23 = mul nsw i32 %22, %19
  %24 = add nsw i32 %16, %23
  %25 = getelementptr inbounds nuw i8, ptr %0, i32 3
  %26 = load i8, ptr %25, align 1
  %27 = sext i8 %26 to i32
  %28 = load i8, ptr %1, align 1
  %29 = zext i8 %28 to i32
  %30 = mul nsw i32 %29, %27
  %31 = add nsw i32 %24, %30
  ret i32 %31
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = LDRi %0, 0 :: (load (s32), align 1)  ; load_word
;>   %3:gpr = SXTB16 %2, 8  ; extend_lanes
;>   %4:gpr = SXTB16 %2, 0  ; extend_lanes
;>   %5:gpr = LDRi %1, 0 :: (load (s32), align 1)  ; load_word
;>   %6:gpr = UXTB16 %5, 0  ; extend_lanes
;>   %7:gpr = UXTB16 %5, 8  ; extend_lanes
;>   %8:gpr = SMUADX %6, %3  ; first_of_sum
;>   %9:gpr = SMLADX %7, %4, %8  ; dsp_multiply_add
;>   $r0 = COPY %9
;>   RET reads($r0)

define i32 @distances(ptr %0, ptr %1) {
  %3 = load i8, ptr %0, align 1
  %4 = zext i8 %3 to i32
  %5 = load i8, ptr %1, align 1
  %6 = zext i8 %5 to i32
  %7 = sub nsw i32 %4, %6
  %8 = call i32 @llvm.abs.i32(i32 %7, i1 true)
  %9 = getelementptr inbounds nuw i8, ptr %0, i32 1
  %10 = load i8, ptr %9, align 1
  %11 = zext i8 %10 to i32
  %12 = getelementptr inbounds nuw i8, ptr %1, i32 1
  %13 = load i8, ptr %12, align 1
  %14 = zext i8 %13 to i32
  %15 = sub nsw i32 %11, %14
  %16 = call i32 @llvm.abs.i32(i32 %15, i1 true)
  %17 = add nuw nsw i32 %16, %8
  %18 = getelementptr inbounds nuw i8, ptr %0, i32 2
  %19 = load i8, ptr %18, align 1
  %20 = zext i8 %19 to i32
  %21 = getelementptr inbounds nuw i8, ptr %1, i32 2
  %22 = load i8, ptr %21, align 1
  %23 = zext i8 %22 to i32
  %24 = sub nsw i32 %20, %23
  %25 = call i32 @llvm.abs.i32(i32 %24, i1 true)
  %26 = add nuw nsw i32 %17, %25
  %27 = getelementptr inbounds nuw i8, ptr %0, i32 3
  %28 = load i8, ptr %27, align 1
  %29 = zext i8 %28 to i32
  %30 = getelementptr inbounds nuw i8, ptr %1, i32 3
  %31 = load i8, ptr %30, align 1
  %32 = zext i8 %31 to i32
  %33 = sub nsw i32 %29, %32
  %34 = call i32 @llvm.abs.i32(i32 %33, i1 true)
  %35 = add nuw nsw i32 %26, %34
  ret i32 %35
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = LDRi %0, 0 :: (load (s32), align 1)  ; load_word
;>   %3:gpr = LDRi %1, 0 :: (load (s32), align 1)  ; load_word
;>   %4:gpr = USAD8 %2, %3  ; first_of_sum
;>   $r0 = COPY %4
;>   RET reads($r0)

define i32 @three_bytes(ptr %0, ptr %1) {
  %3 = load i8, ptr %0, align 1
  %4 = zext i8 %3 to i32
  %5 = load i8, ptr %1, align 1
  %6 = zext i8 %5 to i32
  %7 = mul nuw nsw i32 %6, %4
  %8 = getelementptr inbounds nuw i8, ptr %0, i32 1
  %9 = load i8, ptr %8, align 1
  %10 = zext i8 %9 to i32
  %11 = getelementptr inbounds nuw i8, ptr %1, i32 1
  %12 = load i8, ptr %11, align 1
  %13 = zext i8 %12 to i32
  %14 = mul nuw nsw i32 %13, %10
  %15 = add nuw nsw i32 %14, %7
  %16 = getelementptr inbounds nuw i8, ptr %0, i32 2
  %17 = load i8, ptr %16, align 1
  %18 = zext i8 %17 to i32
  %19 = getelementptr inbounds nuw i8, ptr %1, i32 2
  %20 = load i8, ptr %19, align 1
  %21 = zext i8 %20 to i32
  %22 = mul nuw nsw i32 %21, %18
  %23 = add nuw nsw i32 %15, %22
  ret i32 %23
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = LDRBi %0, 0 :: (load (s8))  ; load_unsigned_byte
;>   %3:gpr = LDRBi %1, 0 :: (load (s8))  ; load_unsigned_byte
;>   %4:gpr = LDRBi %0, 1 :: (load (s8))  ; load_unsigned_byte
;>   %5:gpr = LDRBi %1, 1 :: (load (s8))  ; load_unsigned_byte
;>   %6:gpr = MUL %5, %4  ; multiply
;>   %7:gpr = MLA %3, %2, %6  ; multiply_add
;>   %8:gpr = LDRBi %0, 2 :: (load (s8))  ; load_unsigned_byte
;>   %9:gpr = LDRBi %1, 2 :: (load (s8))  ; load_unsigned_byte
;>   %10:gpr = MLA %9, %8, %7  ; multiply_add
;>   $r0 = COPY %10
;>   RET reads($r0)

define i32 @unsigned_halfwords(ptr %0, ptr %1) {
  %3 = load i16, ptr %0, align 2
  %4 = zext i16 %3 to i32
  %5 = load i16, ptr %1, align 2
  %6 = zext i16 %5 to i32
  %7 = mul nuw i32 %6, %4
  %8 = getelementptr inbounds nuw i8, ptr %0, i32 2
  %9 = load i16, ptr %8, align 2
  %10 = zext i16 %9 to i32
  %11 = getelementptr inbounds nuw i8, ptr %1, i32 2
  %12 = load i16, ptr %11, align 2
  %13 = zext i16 %12 to i32
  %14 = mul nuw i32 %13, %10
  %15 = add i32 %14, %7
  ret i32 %15
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = LDRHi %0, 0 :: (load (s16))  ; load_unsigned_half
;>   %3:gpr = LDRHi %1, 0 :: (load (s16))  ; load_unsigned_half
;>   %4:gpr = LDRHi %0, 2 :: (load (s16))  ; load_unsigned_half
;>   %5:gpr = LDRHi %1, 2 :: (load (s16))  ; load_unsigned_half
;>   %6:gpr = MUL %5, %4  ; multiply
;>   %7:gpr = MLA %3, %2, %6  ; multiply_add
;>   $r0 = COPY %7
;>   RET reads($r0)

define i32 @is_volatile(ptr %0, ptr %1) {
  %3 = load volatile i16, ptr %0, align 2
  %4 = sext i16 %3 to i32
  %5 = load i16, ptr %1, align 2
  %6 = sext i16 %5 to i32
  %7 = mul nsw i32 %6, %4
  %8 = getelementptr inbounds nuw i8, ptr %0, i32 2
  %9 = load volatile i16, ptr %8, align 2
  %10 = sext i16 %9 to i32
  %11 = getelementptr inbounds nuw i8, ptr %1, i32 2
  %12 = load i16, ptr %11, align 2
  %13 = sext i16 %12 to i32
  %14 = mul nsw i32 %13, %10
  %15 = add i32 %14, %7
  ret i32 %15
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = LDRSHi %0, 0 :: (volatile load (s16))  ; load_signed_half
;>   %3:gpr = LDRSHi %1, 0 :: (load (s16))  ; load_signed_half
;>   %4:gpr = LDRSHi %0, 2 :: (volatile load (s16))  ; load_signed_half
;>   %5:gpr = LDRSHi %1, 2 :: (load (s16))  ; load_signed_half
;>   %6:gpr = MUL %5, %4  ; multiply
;>   %7:gpr = MLA %3, %2, %6  ; multiply_add
;>   $r0 = COPY %7
;>   RET reads($r0)

define i32 @past_store(ptr %0, ptr %1, ptr %2) {
  %4 = load i16, ptr %0, align 2
  %5 = sext i16 %4 to i32
  %6 = load i16, ptr %1, align 2
  %7 = sext i16 %6 to i32
  %8 = mul nsw i32 %7, %5
  store i16 0, ptr %2, align 2
  %9 = getelementptr inbounds nuw i8, ptr %0, i32 2
  %10 = load i16, ptr %9, align 2
  %11 = sext i16 %10 to i32
  %12 = getelementptr inbounds nuw i8, ptr %1, i32 2
  %13 = load i16, ptr %12, align 2
  %14 = sext i16 %13 to i32
  %15 = mul nsw i32 %14, %11
  %16 = add i32 %15, %8
  ret i32 %16
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = COPY $r2
;>   %3:gpr = LDRSHi %0, 0 :: (load (s16))  ; load_signed_half
;>   %4:gpr = LDRSHi %1, 0 :: (load (s16))  ; load_signed_half
;>   %5:gpr = MOVi 0  ; constant_subword
;>   STRHi %5, %2, 0 :: (store (s16))  ; store_half
;>   %6:gpr = LDRSHi %0, 2 :: (load (s16))  ; load_signed_half
;>   %7:gpr = LDRSHi %1, 2 :: (load (s16))  ; load_signed_half
;>   %8:gpr = MUL %7, %6  ; multiply
;>   %9:gpr = MLA %4, %3, %8  ; multiply_add
;>   $r0 = COPY %9
;>   RET reads($r0)

define i32 @past_other_store(ptr %0, ptr %1, ptr noalias %2) {
  %4 = load i16, ptr %0, align 2
  %5 = sext i16 %4 to i32
  %6 = load i16, ptr %1, align 2
  %7 = sext i16 %6 to i32
  %8 = mul nsw i32 %7, %5
  store i16 0, ptr %2, align 2
  %9 = getelementptr inbounds nuw i8, ptr %0, i32 2
  %10 = load i16, ptr %9, align 2
  %11 = sext i16 %10 to i32
  %12 = getelementptr inbounds nuw i8, ptr %1, i32 2
  %13 = load i16, ptr %12, align 2
  %14 = sext i16 %13 to i32
  %15 = mul nsw i32 %14, %11
  %16 = add i32 %15, %8
  ret i32 %16
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = COPY $r2
;>   %3:gpr = MOVi 0  ; constant_subword
;>   STRHi %3, %2, 0 :: (store (s16) into %param.2)  ; store_half
;>   %4:gpr = LDRi %0, 0 :: (load (s32) from %param.0, align 2)  ; load_word
;>   %5:gpr = LDRi %1, 0 :: (load (s32) from %param.1, align 2)  ; load_word
;>   %6:gpr = SMUAD %5, %4  ; first_of_sum
;>   $r0 = COPY %6
;>   RET reads($r0)

define i32 @past_call(ptr %0, ptr %1) {
  %3 = load i16, ptr %0, align 2
  %4 = sext i16 %3 to i32
  %5 = load i16, ptr %1, align 2
  %6 = sext i16 %5 to i32
  %7 = mul nsw i32 %6, %4
  call void @other()
  %8 = getelementptr inbounds nuw i8, ptr %0, i32 2
  %9 = load i16, ptr %8, align 2
  %10 = sext i16 %9 to i32
  %11 = getelementptr inbounds nuw i8, ptr %1, i32 2
  %12 = load i16, ptr %11, align 2
  %13 = sext i16 %12 to i32
  %14 = mul nsw i32 %13, %10
  %15 = add i32 %14, %7
  ret i32 %15
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = LDRSHi %0, 0 :: (load (s16))  ; load_signed_half
;>   %3:gpr = LDRSHi %1, 0 :: (load (s16))  ; load_signed_half
;>   BL @other, reads(), writes($r0-$r3, $r12, $lr, $cpsr, $q0-$q3, $vpr)
;>   %4:gpr = LDRSHi %0, 2 :: (load (s16))  ; load_signed_half
;>   %5:gpr = LDRSHi %1, 2 :: (load (s16))  ; load_signed_half
;>   %6:gpr = MUL %5, %4  ; multiply
;>   %7:gpr = MLA %3, %2, %6  ; multiply_add
;>   $r0 = COPY %7
;>   RET reads($r0)

declare void @other()

define i64 @lone_square(ptr %a, i64 %c) {
  %half = load i16, ptr %a
  %word = sext i16 %half to i32
  %square = mul nsw i32 %word, %word
  %long = zext nneg i32 %square to i64
  %sum = add i64 %c, %long
  ret i64 %sum
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r2
;>   %2:gpr = COPY $r3
;>   %3:gpr = LDRSHi %0, 0 :: (load (s16))  ; load_signed_half
;>   %4:gpr, %5:gpr = SMLALBB %3, %3, %1, %2  ; dsp_long_multiply_add
;>   $r0 = COPY %4
;>   $r1 = COPY %5
;>   RET reads($r0, $r1)
