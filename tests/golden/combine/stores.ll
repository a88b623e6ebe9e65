; Stores need less of their value, give way to later ones, or merge.
;! options: -O2 --cpu cortex-m4
;! also: -Os --cpu cortex-m3
;! show: combine-legal

define void @extended(ptr %p, i32 %x) {
  %t = trunc i32 %x to i16
  %e = sext i16 %t to i32
  %b = trunc i32 %e to i8
  store i8 %b, ptr %p
  ret void
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   G_STORE %1(s32), %0(p0) :: (store (s8))
;>   RET reads()

define void @masked(ptr %p, i32 %x) {
  %m = and i32 %x, 511
  %b = trunc i32 %m to i8
  store i8 %b, ptr %p
  ret void
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   G_STORE %1(s32), %0(p0) :: (store (s8))
;>   RET reads()

define void @masked_within(ptr %p, i32 %x) {
  %m = and i32 %x, 511
  %h = trunc i32 %m to i16
  store i16 %h, ptr %p
  ret void
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32) = G_CONSTANT i32 511
;>   %3:_(s32) = G_AND %1, %2
;>   G_STORE %3(s32), %0(p0) :: (store (s16))
;>   RET reads()

define void @overwritten(ptr %p, i32 %x) {
  store i16 1, ptr %p
  store i32 %x, ptr %p
  ret void
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   G_STORE %1(s32), %0(p0) :: (store (s32))
;>   RET reads()

define void @partly_overwritten(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  store i16 1, ptr %p
  ret void
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   G_STORE %1(s32), %0(p0) :: (store (s32))
;>   %2:_(s16) = G_CONSTANT i16 1
;>   G_STORE %2(s16), %0(p0) :: (store (s16))
;>   RET reads()

define void @volatile_overwritten(ptr %p, i32 %x) {
  store volatile i32 1, ptr %p
  store i32 %x, ptr %p
  ret void
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32) = G_CONSTANT i32 1
;>   G_STORE %2(s32), %0(p0) :: (volatile store (s32))
;>   G_STORE %1(s32), %0(p0) :: (store (s32))
;>   RET reads()

define void @constants(ptr %p) {
  store i8 1, ptr %p
  %p1 = getelementptr i8, ptr %p, i32 1
  store i8 -2, ptr %p1
  %p3 = getelementptr i8, ptr %p, i32 3
  store i8 -4, ptr %p3
  %p2 = getelementptr i8, ptr %p, i32 2
  store i8 3, ptr %p2
  ret void
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 -66847231
;>   G_STORE %1(s32), %0(p0) :: (store (s32), align 1)
;>   RET reads()

define void @atomic_constants(ptr %p) {
  store atomic i8 1, ptr %p monotonic, align 1
  %p1 = getelementptr i8, ptr %p, i32 1
  store i8 2, ptr %p1
  ret void
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s8) = G_CONSTANT i8 1
;>   G_STORE %1(s8), %0(p0) :: (store monotonic (s8))
;>   %2:_(s32) = G_CONSTANT i32 1
;>   %3:_(p0) = G_PTR_ADD %0, %2(s32)
;>   %4:_(s8) = G_CONSTANT i8 2
;>   G_STORE %4(s8), %3(p0) :: (store (s8))
;>   RET reads()

define void @little_endian(ptr %p, i32 %x) {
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
;>   G_STORE %1(s32), %0(p0) :: (store (s32), align 1)
;>   RET reads()

define void @little_endian_backwards(ptr %p, i32 %x) {
  %p3 = getelementptr i8, ptr %p, i32 3
  %s3 = lshr i32 %x, 24
  %b3 = trunc i32 %s3 to i8
  store i8 %b3, ptr %p3
  %p2 = getelementptr i8, ptr %p, i32 2
  %s2 = lshr i32 %x, 16
  %b2 = trunc i32 %s2 to i8
  store i8 %b2, ptr %p2
  %p1 = getelementptr i8, ptr %p, i32 1
  %s1 = lshr i32 %x, 8
  %b1 = trunc i32 %s1 to i8
  store i8 %b1, ptr %p1
  %b0 = trunc i32 %x to i8
  store i8 %b0, ptr %p
  ret void
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   G_STORE %1(s32), %0(p0) :: (store (s32), align 1)
;>   RET reads()

define void @big_endian(ptr %p, i32 %x) {
  %s0 = lshr i32 %x, 24
  %b0 = trunc i32 %s0 to i8
  store i8 %b0, ptr %p
  %p1 = getelementptr i8, ptr %p, i32 1
  %s1 = lshr i32 %x, 16
  %b1 = trunc i32 %s1 to i8
  store i8 %b1, ptr %p1
  %p2 = getelementptr i8, ptr %p, i32 2
  %s2 = lshr i32 %x, 8
  %b2 = trunc i32 %s2 to i8
  store i8 %b2, ptr %p2
  %p3 = getelementptr i8, ptr %p, i32 3
  %b3 = trunc i32 %x to i8
  store i8 %b3, ptr %p3
  ret void
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32) = G_BSWAP %1
;>   G_STORE %2(s32), %0(p0) :: (store (s32), align 1)
;>   RET reads()

define void @big_endian_backwards(ptr %p, i32 %x) {
  %p3 = getelementptr i8, ptr %p, i32 3
  %b3 = trunc i32 %x to i8
  store i8 %b3, ptr %p3
  %p2 = getelementptr i8, ptr %p, i32 2
  %s2 = lshr i32 %x, 8
  %b2 = trunc i32 %s2 to i8
  store i8 %b2, ptr %p2
  %p1 = getelementptr i8, ptr %p, i32 1
  %s1 = lshr i32 %x, 16
  %b1 = trunc i32 %s1 to i8
  store i8 %b1, ptr %p1
  %s0 = lshr i32 %x, 24
  %b0 = trunc i32 %s0 to i8
  store i8 %b0, ptr %p
  ret void
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32) = G_BSWAP %1
;>   G_STORE %2(s32), %0(p0) :: (store (s32), align 1)
;>   RET reads()

define void @second_is_volatile(ptr %p, i32 %x) {
  %b0 = trunc i32 %x to i8
  store i8 %b0, ptr %p
  %p1 = getelementptr i8, ptr %p, i32 1
  %s1 = lshr i32 %x, 8
  %b1 = trunc i32 %s1 to i8
  store volatile i8 %b1, ptr %p1
  ret void
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   G_STORE %1(s32), %0(p0) :: (store (s8))
;>   %2:_(s32) = G_CONSTANT i32 1
;>   %3:_(p0) = G_PTR_ADD %0, %2(s32)
;>   %4:_(s32) = G_CONSTANT i32 8
;>   %5:_(s32) = G_LSHR %1, %4
;>   G_STORE %5(s32), %3(p0) :: (volatile store (s8))
;>   RET reads()

define void @past_store(ptr %p, i32 %x, ptr %q) {
  %b0 = trunc i32 %x to i8
  store i8 %b0, ptr %p
  store i8 0, ptr %q
  %p1 = getelementptr i8, ptr %p, i32 1
  %s1 = lshr i32 %x, 8
  %b1 = trunc i32 %s1 to i8
  store i8 %b1, ptr %p1
  ret void
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(p0) = COPY $r2
;>   G_STORE %1(s32), %0(p0) :: (store (s8))
;>   %3:_(s8) = G_CONSTANT i8 0
;>   G_STORE %3(s8), %2(p0) :: (store (s8))
;>   %4:_(s32) = G_CONSTANT i32 1
;>   %5:_(p0) = G_PTR_ADD %0, %4(s32)
;>   %6:_(s32) = G_CONSTANT i32 8
;>   %7:_(s32) = G_LSHR %1, %6
;>   G_STORE %7(s32), %5(p0) :: (store (s8))
;>   RET reads()
