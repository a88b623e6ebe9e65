; Neighbouring loads that are ORed together become one.
;! options: -O2 --cpu cortex-m4
;! also: -Os --cpu cortex-m3
;! show: combine-legal

define i32 @little_endian(ptr %p) {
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
;>   %1:_(s32) = G_LOAD %0(p0) :: (load (s32), align 1)
;>   $r0 = COPY %1
;>   RET reads($r0)

define i32 @big_endian(ptr %p) {
  %b0 = load i8, ptr %p, align 1
  %w0 = zext i8 %b0 to i32
  %s0 = shl i32 %w0, 24
  %p1 = getelementptr i8, ptr %p, i32 1
  %b1 = load i8, ptr %p1, align 1
  %w1 = zext i8 %b1 to i32
  %s1 = shl i32 %w1, 16
  %r1 = or i32 %s0, %s1
  %p2 = getelementptr i8, ptr %p, i32 2
  %b2 = load i8, ptr %p2, align 1
  %w2 = zext i8 %b2 to i32
  %s2 = shl i32 %w2, 8
  %r2 = or i32 %r1, %s2
  %p3 = getelementptr i8, ptr %p, i32 3
  %b3 = load i8, ptr %p3, align 1
  %w3 = zext i8 %b3 to i32
  %r3 = or i32 %r2, %w3
  ret i32 %r3
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = G_LOAD %0(p0) :: (load (s32), align 1)
;>   %2:_(s32) = G_BSWAP %1
;>   $r0 = COPY %2
;>   RET reads($r0)

define i32 @big_endian_half(ptr %p) {
  %b0 = load i8, ptr %p, align 1
  %w0 = zext i8 %b0 to i32
  %s0 = shl i32 %w0, 8
  %p1 = getelementptr i8, ptr %p, i32 1
  %b1 = load i8, ptr %p1, align 1
  %w1 = zext i8 %b1 to i32
  %r1 = or i32 %s0, %w1
  ret i32 %r1
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = G_ZEXTLOAD %0(p0) :: (load (s16), align 1)
;>   %2:_(s32) = G_BSWAP %1
;>   %3:_(s32) = G_CONSTANT i32 16
;>   %4:_(s32) = G_LSHR %2, %3
;>   $r0 = COPY %4
;>   RET reads($r0)

define i32 @halves(ptr %p) {
  %b0 = load i16, ptr %p, align 2
  %w0 = zext i16 %b0 to i32
  %p1 = getelementptr i8, ptr %p, i32 2
  %b1 = load i16, ptr %p1, align 2
  %w1 = zext i16 %b1 to i32
  %s1 = shl i32 %w1, 16
  %r1 = or i32 %w0, %s1
  ret i32 %r1
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = G_LOAD %0(p0) :: (load (s32), align 2)
;>   $r0 = COPY %1
;>   RET reads($r0)

define i32 @wrong_places(ptr %p) {
  %b0 = load i8, ptr %p, align 1
  %w0 = zext i8 %b0 to i32
  %p1 = getelementptr i8, ptr %p, i32 1
  %b1 = load i8, ptr %p1, align 1
  %w1 = zext i8 %b1 to i32
  %s1 = shl i32 %w1, 16
  %r1 = or i32 %w0, %s1
  ret i32 %r1
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = G_ZEXTLOAD %0(p0) :: (load (s8))
;>   %2:_(s32) = G_CONSTANT i32 1
;>   %3:_(p0) = G_PTR_ADD %0, %2(s32)
;>   %4:_(s32) = G_ZEXTLOAD %3(p0) :: (load (s8))
;>   %5:_(s32) = G_CONSTANT i32 16
;>   %6:_(s32) = G_SHL %4, %5
;>   %7:_(s32) = G_OR %1, %6
;>   $r0 = COPY %7
;>   RET reads($r0)

define i32 @second_is_volatile(ptr %p) {
  %b0 = load i8, ptr %p, align 1
  %w0 = zext i8 %b0 to i32
  %p1 = getelementptr i8, ptr %p, i32 1
  %b1 = load volatile i8, ptr %p1, align 1
  %w1 = zext i8 %b1 to i32
  %s1 = shl i32 %w1, 8
  %r1 = or i32 %w0, %s1
  ret i32 %r1
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = G_ZEXTLOAD %0(p0) :: (load (s8))
;>   %2:_(s32) = G_CONSTANT i32 1
;>   %3:_(p0) = G_PTR_ADD %0, %2(s32)
;>   %4:_(s32) = G_ZEXTLOAD %3(p0) :: (volatile load (s8))
;>   %5:_(s32) = G_CONSTANT i32 8
;>   %6:_(s32) = G_SHL %4, %5
;>   %7:_(s32) = G_OR %1, %6
;>   $r0 = COPY %7
;>   RET reads($r0)

define i32 @second_is_atomic(ptr %p) {
  %b0 = load i8, ptr %p, align 1
  %w0 = zext i8 %b0 to i32
  %p1 = getelementptr i8, ptr %p, i32 1
  %b1 = load atomic i8, ptr %p1 monotonic, align 1
  %w1 = zext i8 %b1 to i32
  %s1 = shl i32 %w1, 8
  %r1 = or i32 %w0, %s1
  ret i32 %r1
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = G_ZEXTLOAD %0(p0) :: (load (s8))
;>   %2:_(s32) = G_CONSTANT i32 1
;>   %3:_(p0) = G_PTR_ADD %0, %2(s32)
;>   %4:_(s32) = G_ZEXTLOAD %3(p0) :: (load monotonic (s8))
;>   %5:_(s32) = G_CONSTANT i32 8
;>   %6:_(s32) = G_SHL %4, %5
;>   %7:_(s32) = G_OR %1, %6
;>   $r0 = COPY %7
;>   RET reads($r0)

define i32 @past_store(ptr %p, ptr %q) {
  %b0 = load i8, ptr %p, align 1
  %w0 = zext i8 %b0 to i32
  store i8 0, ptr %q
  %p1 = getelementptr i8, ptr %p, i32 1
  %b1 = load i8, ptr %p1, align 1
  %w1 = zext i8 %b1 to i32
  %s1 = shl i32 %w1, 8
  %r1 = or i32 %w0, %s1
  ret i32 %r1
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(p0) = COPY $r1
;>   %2:_(s32) = G_ZEXTLOAD %0(p0) :: (load (s8))
;>   %3:_(s8) = G_CONSTANT i8 0
;>   G_STORE %3(s8), %1(p0) :: (store (s8))
;>   %4:_(s32) = G_CONSTANT i32 1
;>   %5:_(p0) = G_PTR_ADD %0, %4(s32)
;>   %6:_(s32) = G_ZEXTLOAD %5(p0) :: (load (s8))
;>   %7:_(s32) = G_CONSTANT i32 8
;>   %8:_(s32) = G_SHL %6, %7
;>   %9:_(s32) = G_OR %2, %8
;>   $r0 = COPY %9
;>   RET reads($r0)
