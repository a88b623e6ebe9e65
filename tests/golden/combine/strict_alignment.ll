; Where misaligned accesses fault, only those that are known to be aligned merge.
;! options: -O2 --cpu cortex-m4 --features +strict-align
;! also: -Os --cpu cortex-m3
;! show: combine-legal

define i32 @misaligned_loads(ptr %p) {
  %b0 = load i8, ptr %p, align 1
  %w0 = zext i8 %b0 to i32
  %p1 = getelementptr i8, ptr %p, i32 1
  %b1 = load i8, ptr %p1, align 1
  %w1 = zext i8 %b1 to i32
  %s1 = shl i32 %w1, 8
  %r1 = or i32 %w0, %s1
  %p2 = getelementptr i8, ptr %p, i32 2
  %b2 = load i8, ptr %p2, align 1
  %w2 = zext i8 %b2 to i32
  %s2 = shl i32 %w2, 16
  %r2 = or i32 %r1, %s2
  %p3 = getelementptr i8, ptr %p, i32 3
  %b3 = load i8, ptr %p3, align 1
  %w3 = zext i8 %b3 to i32
  %s3 = shl i32 %w3, 24
  %r3 = or i32 %r2, %s3
  ret i32 %r3
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = G_ZEXTLOAD %0(p0) :: (load (s8))
;>   %2:_(s32) = G_CONSTANT i32 1
;>   %3:_(p0) = G_PTR_ADD %0, %2(s32)
;>   %4:_(s32) = G_ZEXTLOAD %3(p0) :: (load (s8))
;>   %5:_(s32) = G_CONSTANT i32 8
;>   %6:_(s32) = G_SHL %4, %5
;>   %7:_(s32) = G_OR %1, %6
;>   %8:_(s32) = G_CONSTANT i32 2
;>   %9:_(p0) = G_PTR_ADD %0, %8(s32)
;>   %10:_(s32) = G_ZEXTLOAD %9(p0) :: (load (s8))
;>   %11:_(s32) = G_CONSTANT i32 16
;>   %12:_(s32) = G_SHL %10, %11
;>   %13:_(s32) = G_OR %7, %12
;>   %14:_(s32) = G_CONSTANT i32 3
;>   %15:_(p0) = G_PTR_ADD %0, %14(s32)
;>   %16:_(s32) = G_ZEXTLOAD %15(p0) :: (load (s8))
;>   %17:_(s32) = G_CONSTANT i32 24
;>   %18:_(s32) = G_SHL %16, %17
;>   %19:_(s32) = G_OR %13, %18
;>   $r0 = COPY %19
;>   RET reads($r0)

define i32 @aligned_loads(ptr align 4 %p) {
  %b0 = load i8, ptr %p, align 4
  %w0 = zext i8 %b0 to i32
  %p1 = getelementptr i8, ptr %p, i32 1
  %b1 = load i8, ptr %p1, align 1
  %w1 = zext i8 %b1 to i32
  %s1 = shl i32 %w1, 8
  %r1 = or i32 %w0, %s1
  %p2 = getelementptr i8, ptr %p, i32 2
  %b2 = load i8, ptr %p2, align 1
  %w2 = zext i8 %b2 to i32
  %s2 = shl i32 %w2, 16
  %r2 = or i32 %r1, %s2
  %p3 = getelementptr i8, ptr %p, i32 3
  %b3 = load i8, ptr %p3, align 1
  %w3 = zext i8 %b3 to i32
  %s3 = shl i32 %w3, 24
  %r3 = or i32 %r2, %s3
  ret i32 %r3
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(p0) = G_ASSERT_ALIGN %0, 4
;>   %2:_(s32) = G_LOAD %1(p0) :: (load (s32))
;>   $r0 = COPY %2
;>   RET reads($r0)

define void @misaligned_stores(ptr %p, i32 %x) {
  %b0 = trunc i32 %x to i8
  store i8 %b0, ptr %p
  %p1 = getelementptr i8, ptr %p, i32 1
  %s1 = lshr i32 %x, 8
  %b1 = trunc i32 %s1 to i8
  store i8 %b1, ptr %p1
  ret void
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   G_STORE %1(s32), %0(p0) :: (store (s8))
;>   %2:_(s32) = G_CONSTANT i32 1
;>   %3:_(p0) = G_PTR_ADD %0, %2(s32)
;>   %4:_(s32) = G_CONSTANT i32 8
;>   %5:_(s32) = G_LSHR %1, %4
;>   G_STORE %5(s32), %3(p0) :: (store (s8))
;>   RET reads()

define void @aligned_stores(ptr align 4 %p, i32 %x) {
  %b0 = trunc i32 %x to i8
  store i8 %b0, ptr %p
  %p1 = getelementptr i8, ptr %p, i32 1
  %s1 = lshr i32 %x, 8
  %b1 = trunc i32 %s1 to i8
  store i8 %b1, ptr %p1
  %p2 = getelementptr i8, ptr %p, i32 2
  %s2 = lshr i32 %x, 16
  %b2 = trunc i32 %s2 to i8
  store i8 %b2, ptr %p2
  %p3 = getelementptr i8, ptr %p, i32 3
  %s3 = lshr i32 %x, 24
  %b3 = trunc i32 %s3 to i8
  store i8 %b3, ptr %p3
  ret void
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(p0) = G_ASSERT_ALIGN %0, 4
;>   G_STORE %1(s32), %2(p0) :: (store (s32))
;>   RET reads()

; A copy goes by the lesser alignment of its two memory operands.
define void @misaligned_source(ptr noalias %p, ptr noalias %q) {
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %p, ptr align 2 %q, i32 6, i1 false)
  ret void
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(p0) = COPY $r1
;>   %2:_(s32) = G_ZEXTLOAD %1(p0) :: (load (s16) from %param.1)
;>   %3:_(s32) = G_CONSTANT i32 2
;>   %4:_(p0) = G_PTR_ADD %1, %3(s32)
;>   %5:_(s32) = G_ZEXTLOAD %4(p0) :: (load (s16) from %param.1 + 2)
;>   %6:_(s32) = G_CONSTANT i32 4
;>   %7:_(p0) = G_PTR_ADD %1, %6(s32)
;>   %8:_(s32) = G_ZEXTLOAD %7(p0) :: (load (s16) from %param.1 + 4)
;>   G_STORE %2(s32), %0(p0) :: (store (s16) into %param.0, align 4)
;>   %9:_(s32) = G_CONSTANT i32 2
;>   %10:_(p0) = G_PTR_ADD %0, %9(s32)
;>   G_STORE %5(s32), %10(p0) :: (store (s16) into %param.0 + 2)
;>   %11:_(s32) = G_CONSTANT i32 4
;>   %12:_(p0) = G_PTR_ADD %0, %11(s32)
;>   G_STORE %8(s32), %12(p0) :: (store (s16) into %param.0 + 4, align 4)
;>   RET reads()

define void @misaligned_target(ptr noalias %p, ptr noalias %q) {
  call void @llvm.memcpy.p0.p0.i32(ptr align 1 %p, ptr align 4 %q, i32 3, i1 false)
  ret void
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(p0) = COPY $r1
;>   %2:_(s32) = G_ZEXTLOAD %1(p0) :: (load (s8) from %param.1, align 4)
;>   %3:_(s32) = G_CONSTANT i32 1
;>   %4:_(p0) = G_PTR_ADD %1, %3(s32)
;>   %5:_(s32) = G_ZEXTLOAD %4(p0) :: (load (s8) from %param.1 + 1)
;>   %6:_(s32) = G_CONSTANT i32 2
;>   %7:_(p0) = G_PTR_ADD %1, %6(s32)
;>   %8:_(s32) = G_ZEXTLOAD %7(p0) :: (load (s8) from %param.1 + 2, align 2)
;>   G_STORE %2(s32), %0(p0) :: (store (s8) into %param.0)
;>   %9:_(s32) = G_CONSTANT i32 1
;>   %10:_(p0) = G_PTR_ADD %0, %9(s32)
;>   G_STORE %5(s32), %10(p0) :: (store (s8) into %param.0 + 1)
;>   %11:_(s32) = G_CONSTANT i32 2
;>   %12:_(p0) = G_PTR_ADD %0, %11(s32)
;>   G_STORE %8(s32), %12(p0) :: (store (s8) into %param.0 + 2)
;>   RET reads()

define void @both_aligned(ptr noalias %p, ptr noalias %q) {
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %p, ptr align 4 %q, i32 7, i1 false)
  ret void
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(p0) = COPY $r1
;>   %2:_(s32) = G_LOAD %1(p0) :: (load (s32) from %param.1)
;>   %3:_(s32) = G_CONSTANT i32 4
;>   %4:_(p0) = G_PTR_ADD %1, %3(s32)
;>   %5:_(s32) = G_ZEXTLOAD %4(p0) :: (load (s16) from %param.1 + 4, align 4)
;>   %6:_(s32) = G_CONSTANT i32 6
;>   %7:_(p0) = G_PTR_ADD %1, %6(s32)
;>   %8:_(s32) = G_ZEXTLOAD %7(p0) :: (load (s8) from %param.1 + 6, align 2)
;>   G_STORE %2(s32), %0(p0) :: (store (s32) into %param.0)
;>   %9:_(s32) = G_CONSTANT i32 4
;>   %10:_(p0) = G_PTR_ADD %0, %9(s32)
;>   G_STORE %5(s32), %10(p0) :: (store (s16) into %param.0 + 4, align 4)
;>   %11:_(s32) = G_CONSTANT i32 6
;>   %12:_(p0) = G_PTR_ADD %0, %11(s32)
;>   G_STORE %8(s32), %12(p0) :: (store (s8) into %param.0 + 6, align 2)
;>   RET reads()
