; Neighbouring lanes that are computed alike share one word.
;! options: -O2 --cpu cortex-m4
;! also: -O2 --cpu cortex-m4 --features +strict-align
;! show: select

define void @wrapped(ptr noalias %0, ptr %1, ptr %2) {
  %4 = load i16, ptr %1, align 2
  %5 = load i16, ptr %2, align 2
  %6 = add i16 %5, %4
  store i16 %6, ptr %0, align 2
  %7 = getelementptr inbounds nuw i8, ptr %1, i32 2
  %8 = load i16, ptr %7, align 2
  %9 = getelementptr inbounds nuw i8, ptr %2, i32 2
  %10 = load i16, ptr %9, align 2
  %11 = add i16 %10, %8
  %12 = getelementptr inbounds nuw i8, ptr %0, i32 2
  store i16 %11, ptr %12, align 2
  ret void
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = COPY $r2
;>   %3:gpr = LDRi %2, 0 :: (load (s32) from %param.2, align 2)  ; load_word
;>   %4:gpr = LDRi %1, 0 :: (load (s32) from %param.1, align 2)  ; load_word
;>   %5:gpr = UADD16 %3, %4  ; wrap_lanes
;>   STRi %5, %0, 0 :: (store (s32) into %param.0, align 2)  ; store_word
;>   RET reads()

define void @saturated(ptr noalias %0, ptr %1, ptr %2) {
  %4 = load i16, ptr %1, align 2
  %5 = load i16, ptr %2, align 2
  %6 = call i16 @llvm.ssub.sat.i16(i16 %4, i16 %5)
  store i16 %6, ptr %0, align 2
  %7 = getelementptr inbounds nuw i8, ptr %1, i32 2
  %8 = load i16, ptr %7, align 2
  %9 = getelementptr inbounds nuw i8, ptr %2, i32 2
  %10 = load i16, ptr %9, align 2
  %11 = call i16 @llvm.ssub.sat.i16(i16 %8, i16 %10)
  %12 = getelementptr inbounds nuw i8, ptr %0, i32 2
  store i16 %11, ptr %12, align 2
  ret void
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = COPY $r2
;>   %3:gpr = LDRi %1, 0 :: (load (s32) from %param.1, align 2)  ; load_word
;>   %4:gpr = LDRi %2, 0 :: (load (s32) from %param.2, align 2)  ; load_word
;>   %5:gpr = QSUB16 %3, %4  ; parallel
;>   STRi %5, %0, 0 :: (store (s32) into %param.0, align 2)  ; store_word
;>   RET reads()

define void @saturated_bytes(ptr noalias %0, ptr %1, ptr %2) {
  %4 = load i8, ptr %1, align 1
  %5 = zext i8 %4 to i32
  %6 = load i8, ptr %2, align 1
  %7 = zext i8 %6 to i32
  %8 = add nuw nsw i32 %7, %5
  %9 = call i32 @llvm.umin.i32(i32 %8, i32 255)
  %10 = trunc nuw i32 %9 to i8
  store i8 %10, ptr %0, align 1
  %11 = getelementptr inbounds nuw i8, ptr %1, i32 1
  %12 = load i8, ptr %11, align 1
  %13 = zext i8 %12 to i32
  %14 = getelementptr inbounds nuw i8, ptr %2, i32 1
  %15 = load i8, ptr %14, align 1
  %16 = zext i8 %15 to i32
  %17 = add nuw nsw i32 %16, %13
  %18 = call i32 @llvm.umin.i32(i32 %17, i32 255)
  %19 = trunc nuw i32 %18 to i8
  %20 = getelementptr inbounds nuw i8, ptr %0, i32 1
  store i8 %19, ptr %20, align 1
  %21 = getelementptr inbounds nuw i8, ptr %1, i32 2
  %22 = load i8, ptr %21, align 1
  %23 = zext i8 %22 to i32
  %24 = getelementptr inbounds nuw i8, ptr %2, i32 2
  %25 = load i8, ptr %24, align 1
  %26 = zext i8 %25 to i32
  %27 = add nuw nsw i32 %26, %23
  %28 = call i32 @llvm.umin.i32(i32 %27, i32 255)
  %29 = trunc nuw i32 %28 to i8
  %30 = getelementptr inbounds nuw i8, ptr %0, i32 2
  store i8 %29, ptr %30, align 1
  %31 = getelementptr inbounds nuw i8, ptr %1, i32 3
  %32 = load i8, ptr %31, align 1
  %33 = zext i8 %32 to i32
  %34 = getelementptr inbounds nuw i8, ptr %2, i32 3
  %35 = load i8, ptr %34, align 1
  %36 = zext i8 %35 to i32
  %37 = add nuw nsw i32 %36, %33
  %38 = call i32 @llvm.umin.i32(i32 %37, i32 255)
  %39 = trunc nuw i32 %38 to i8
  %40 = getelementptr inbounds nuw i8, ptr %0, i32 3
  store i8 %39, ptr %40, align 1
  ret void
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = COPY $r2
;>   %3:gpr = LDRi %2, 0 :: (load (s32) from %param.2, align 1)  ; load_word
;>   %4:gpr = LDRi %1, 0 :: (load (s32) from %param.1, align 1)  ; load_word
;>   %5:gpr = UQADD8 %3, %4  ; parallel
;>   STRi %5, %0, 0 :: (store (s32) into %param.0, align 1)  ; store_word
;>   RET reads()

define void @halved(ptr noalias %0, ptr %1, ptr %2) {
  %4 = load i16, ptr %1, align 2
  %5 = sext i16 %4 to i32
  %6 = load i16, ptr %2, align 2
  %7 = sext i16 %6 to i32
  %8 = add nsw i32 %7, %5
  %9 = lshr i32 %8, 1
  %10 = trunc i32 %9 to i16
  store i16 %10, ptr %0, align 2
  %11 = getelementptr inbounds nuw i8, ptr %1, i32 2
  %12 = load i16, ptr %11, align 2
  %13 = sext i16 %12 to i32
  %14 = getelementptr inbounds nuw i8, ptr %2, i32 2
  %15 = load i16, ptr %14, align 2
  %16 = sext i16 %15 to i32
  %17 = add nsw i32 %16, %13
  %18 = lshr i32 %17, 1
  %19 = trunc i32 %18 to i16
  %20 = getelementptr inbounds nuw i8, ptr %0, i32 2
  store i16 %19, ptr %20, align 2
  ret void
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = COPY $r2
;>   %3:gpr = LDRi %2, 0 :: (load (s32) from %param.2, align 2)  ; load_word
;>   %4:gpr = LDRi %1, 0 :: (load (s32) from %param.1, align 2)  ; load_word
;>   %5:gpr = SHADD16 %3, %4  ; parallel
;>   STRi %5, %0, 0 :: (store (s32) into %param.0, align 2)  ; store_word
;>   RET reads()

define void @rectified(ptr noalias %0, ptr %1, ptr %2) {
  %4 = load i16, ptr %1, align 2
  %5 = sext i16 %4 to i32
  %6 = load i16, ptr %2, align 2
  %7 = sext i16 %6 to i32
  %8 = add nsw i32 %7, %5
  %9 = call i32 @llvm.smax.i32(i32 %8, i32 0)
  %10 = call i32 @llvm.umin.i32(i32 %9, i32 32767)
  %11 = trunc nuw nsw i32 %10 to i16
  store i16 %11, ptr %0, align 2
  %12 = getelementptr inbounds nuw i8, ptr %1, i32 2
  %13 = load i16, ptr %12, align 2
  %14 = sext i16 %13 to i32
  %15 = getelementptr inbounds nuw i8, ptr %2, i32 2
  %16 = load i16, ptr %15, align 2
  %17 = sext i16 %16 to i32
  %18 = add nsw i32 %17, %14
  %19 = call i32 @llvm.smax.i32(i32 %18, i32 0)
  %20 = call i32 @llvm.umin.i32(i32 %19, i32 32767)
  %21 = trunc nuw nsw i32 %20 to i16
  %22 = getelementptr inbounds nuw i8, ptr %0, i32 2
  store i16 %21, ptr %22, align 2
  ret void
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = COPY $r2
;>   %3:gpr = LDRi %2, 0 :: (load (s32) from %param.2, align 2)  ; load_word
;>   %4:gpr = LDRi %1, 0 :: (load (s32) from %param.1, align 2)  ; load_word
;>   %5:gpr = QADD16 %3, %4  ; parallel
;>   %6:gpr = MOVi 0  ; constant
;>   %7:gpr = SSUB16 %5, %6  ; greater_lanes
;>   %8:gpr = SEL %5, %6  ; greater_lanes
;>   STRi %8, %0, 0 :: (store (s32) into %param.0, align 2)  ; store_word
;>   RET reads()

define void @lesser(ptr noalias %0, ptr %1, ptr %2) {
  %4 = load i16, ptr %1, align 2
  %5 = load i16, ptr %2, align 2
  %6 = call i16 @llvm.umin.i16(i16 %4, i16 %5)
  store i16 %6, ptr %0, align 2
  %7 = getelementptr inbounds nuw i8, ptr %1, i32 2
  %8 = load i16, ptr %7, align 2
  %9 = getelementptr inbounds nuw i8, ptr %2, i32 2
  %10 = load i16, ptr %9, align 2
  %11 = call i16 @llvm.umin.i16(i16 %8, i16 %10)
  %12 = getelementptr inbounds nuw i8, ptr %0, i32 2
  store i16 %11, ptr %12, align 2
  ret void
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = COPY $r2
;>   %3:gpr = LDRi %1, 0 :: (load (s32) from %param.1, align 2)  ; load_word
;>   %4:gpr = LDRi %2, 0 :: (load (s32) from %param.2, align 2)  ; load_word
;>   %5:gpr = USUB16 %3, %4  ; lesser_lanes
;>   %6:gpr = SEL %4, %3  ; lesser_lanes
;>   STRi %6, %0, 0 :: (store (s32) into %param.0, align 2)  ; store_word
;>   RET reads()

define void @masked(ptr noalias %0, ptr %1, ptr readnone %2) {
  %4 = load i16, ptr %1, align 2
  %5 = and i16 %4, 4080
  store i16 %5, ptr %0, align 2
  %6 = getelementptr inbounds nuw i8, ptr %1, i32 2
  %7 = load i16, ptr %6, align 2
  %8 = and i16 %7, 4080
  %9 = getelementptr inbounds nuw i8, ptr %0, i32 2
  store i16 %8, ptr %9, align 2
  ret void
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = LDRi %1, 0 :: (load (s32) from %param.1, align 2)  ; load_word
;>   %3:gpr = MOVi32 267390960  ; constant_word
;>   %4:gpr = ANDrr %2, %3  ; and
;>   STRi %4, %0, 0 :: (store (s32) into %param.0, align 2)  ; store_word
;>   RET reads()

define void @other_limit(ptr noalias %0, ptr %1, ptr %2) {
  %4 = load i16, ptr %1, align 2
  %5 = sext i16 %4 to i32
  %6 = load i16, ptr %2, align 2
  %7 = sext i16 %6 to i32
  %8 = add nsw i32 %7, %5
  %9 = call i32 @llvm.smax.i32(i32 %8, i32 -32768)
  %10 = call i32 @llvm.smin.i32(i32 %9, i32 32768)
  %11 = trunc i32 %10 to i16
  store i16 %11, ptr %0, align 2
  %12 = getelementptr inbounds nuw i8, ptr %1, i32 2
  %13 = load i16, ptr %12, align 2
  %14 = sext i16 %13 to i32
  %15 = getelementptr inbounds nuw i8, ptr %2, i32 2
  %16 = load i16, ptr %15, align 2
  %17 = sext i16 %16 to i32
  %18 = add nsw i32 %17, %14
  %19 = call i32 @llvm.smax.i32(i32 %18, i32 -32768)
  %20 = call i32 @llvm.smin.i32(i32 %19, i32 32768)
  %21 = trunc i32 %20 to i16
  %22 = getelementptr inbounds nuw i8, ptr %0, i32 2
  store i16 %21, ptr %22, align 2
  ret void
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = COPY $r2
;>   %3:gpr = LDRSHi %1, 0 :: (load (s16) from %param.1)  ; load_signed_half
;>   %4:gpr = LDRSHi %2, 0 :: (load (s16) from %param.2)  ; load_signed_half
;>   %5:gpr = ADDrr %4, %3  ; add
;>   %6:gpr = MOVi32 -32768  ; constant_word
;>   $cpsr = CMPrr %5, %6  ; smax
;>   %7:gpr = MOVccr %5, %6, le, $cpsr  ; smax
;>   $cpsr = CMPri %7, 32768  ; smin_imm
;>   %8:gpr = MOVcci %7, 32768, ge, $cpsr  ; smin_imm
;>   STRHi %8, %0, 0 :: (store (s16) into %param.0)  ; store_half
;>   %9:gpr = LDRSHi %1, 2 :: (load (s16) from %param.1 + 2)  ; load_signed_half
;>   %10:gpr = LDRSHi %2, 2 :: (load (s16) from %param.2 + 2)  ; load_signed_half
;>   %11:gpr = ADDrr %10, %9  ; add
;>   %12:gpr = MOVi32 -32768  ; constant_word
;>   $cpsr = CMPrr %11, %12  ; smax
;>   %13:gpr = MOVccr %11, %12, le, $cpsr  ; smax
;>   $cpsr = CMPri %13, 32768  ; smin_imm
;>   %14:gpr = MOVcci %13, 32768, ge, $cpsr  ; smin_imm
;>   STRHi %14, %0, 2 :: (store (s16) into %param.0 + 2)  ; store_half
;>   RET reads()

define void @in_place(ptr %0) {
  %2 = load i16, ptr %0, align 2
  %3 = add i16 %2, 3
  store i16 %3, ptr %0, align 2
  %4 = getelementptr inbounds nuw i8, ptr %0, i32 2
  %5 = load i16, ptr %4, align 2
  %6 = add i16 %5, 5
  store i16 %6, ptr %4, align 2
  ret void
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = LDRi %0, 0 :: (load (s32), align 2)  ; load_word
;>   %2:gpr = MOVi32 327683  ; constant_word
;>   %3:gpr = UADD16 %1, %2  ; wrap_lanes
;>   STRi %3, %0, 0 :: (store (s32), align 2)  ; store_word
;>   RET reads()

define void @may_overlap(ptr %0, ptr %1) {
  %3 = load i16, ptr %1, align 2
  %4 = add i16 %3, 3
  store i16 %4, ptr %0, align 2
  %5 = getelementptr inbounds nuw i8, ptr %1, i32 2
  %6 = load i16, ptr %5, align 2
  %7 = add i16 %6, 5
  %8 = getelementptr inbounds nuw i8, ptr %0, i32 2
  store i16 %7, ptr %8, align 2
  ret void
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = LDRHi %1, 0 :: (load (s16))  ; load_unsigned_half
;>   %3:gpr = ADDri %2, 3  ; add_imm
;>   STRHi %3, %0, 0 :: (store (s16))  ; store_half
;>   %4:gpr = LDRHi %1, 2 :: (load (s16))  ; load_unsigned_half
;>   %5:gpr = ADDri %4, 5  ; add_imm
;>   STRHi %5, %0, 2 :: (store (s16))  ; store_half
;>   RET reads()

define i32 @reads_flags(ptr %0, i32 %1, i32 %2) {
  %4 = call i32 @llvm.arm.usub8(i32 %1, i32 %2)
  %5 = load i16, ptr %0, align 2
  %6 = add i16 %5, 3
  store i16 %6, ptr %0, align 2
  %7 = getelementptr inbounds nuw i8, ptr %0, i32 2
  %8 = load i16, ptr %7, align 2
  %9 = add i16 %8, 5
  store i16 %9, ptr %7, align 2
  %10 = call i32 @llvm.arm.sel(i32 %4, i32 %2)
  ret i32 %10
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = COPY $r2
;>   %3:gpr = USUB8 %1, %2  ; parallel
;>   %4:gpr = LDRHi %0, 0 :: (load (s16))  ; load_unsigned_half
;>   %5:gpr = ADDri %4, 3  ; add_imm
;>   STRHi %5, %0, 0 :: (store (s16))  ; store_half
;>   %6:gpr = LDRHi %0, 2 :: (load (s16))  ; load_unsigned_half
;>   %7:gpr = ADDri %6, 5  ; add_imm
;>   STRHi %7, %0, 2 :: (store (s16))  ; store_half
;>   %8:gpr = SEL %3, %2  ; choose_lanes
;>   $r0 = COPY %8
;>   RET reads($r0)
