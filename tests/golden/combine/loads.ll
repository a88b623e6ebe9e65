; Loads extend, shrink, or give way to what was just stored.
;! options: -O2 --cpu cortex-m4
;! also: -Os --cpu cortex-m3
;! show: combine-legal

; The load takes the extension that its users want.
define i32 @many_extensions(ptr %p, ptr %q) {
  %v1 = load i8, ptr %p
  %v2 = sext i8 %v1 to i32
  %v3 = icmp slt i8 %v1, 3
  %v4 = select i1 %v3, i32 %v2, i32 1
  ret i32 %v4
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = G_SEXTLOAD %0(p0) :: (load (s8))
;>   %2:_(s32) = G_CONSTANT i32 3
;>   %3:_(s1) = G_ICMP intpred(slt), %1(s32), %2
;>   %4:_(s32) = G_CONSTANT i32 1
;>   %5:_(s32) = G_SELECT %3(s1), %1, %4
;>   $r0 = COPY %5
;>   RET reads($r0)

define i32 @low_byte(ptr %p) {
  %v1 = load i32, ptr %p
  %v2 = and i32 %v1, 255
  ret i32 %v2
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = G_ZEXTLOAD %0(p0) :: (load (s8), align 4)
;>   $r0 = COPY %1
;>   RET reads($r0)

define i32 @low_half_signed(ptr %p) {
  %v1 = load i32, ptr %p
  %v2 = trunc i32 %v1 to i16
  %v3 = sext i16 %v2 to i32
  ret i32 %v3
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = G_SEXTLOAD %0(p0) :: (load (s16), align 4)
;>   $r0 = COPY %1
;>   RET reads($r0)

define i32 @other_extension(ptr %p) {
  %v1 = load i8, ptr %p
  %v2 = zext i8 %v1 to i32
  %v3 = shl i32 %v2, 24
  %v4 = ashr i32 %v3, 24
  ret i32 %v4
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = G_SEXTLOAD %0(p0) :: (load (s8))
;>   $r0 = COPY %1
;>   RET reads($r0)

define i32 @top_byte(ptr %p) {
  %v1 = load i32, ptr %p
  %v2 = lshr i32 %v1, 24
  ret i32 %v2
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 3
;>   %2:_(p0) = G_PTR_ADD %0, %1(s32)
;>   %3:_(s32) = G_ZEXTLOAD %2(p0) :: (load (s8))
;>   $r0 = COPY %3
;>   RET reads($r0)

define i32 @top_half_signed(ptr %p) {
  %v1 = load i32, ptr %p
  %v2 = ashr i32 %v1, 16
  ret i32 %v2
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 2
;>   %2:_(p0) = G_PTR_ADD %0, %1(s32)
;>   %3:_(s32) = G_SEXTLOAD %2(p0) :: (load (s16))
;>   $r0 = COPY %3
;>   RET reads($r0)

define i32 @odd_shift(ptr %p) {
  %v1 = load i32, ptr %p
  %v2 = lshr i32 %v1, 20
  ret i32 %v2
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = G_LOAD %0(p0) :: (load (s32))
;>   %2:_(s32) = G_CONSTANT i32 20
;>   %3:_(s32) = G_LSHR %1, %2
;>   $r0 = COPY %3
;>   RET reads($r0)

; Volatile and atomic loads keep their width.
define i32 @volatile_low_byte(ptr %p) {
  %v1 = load volatile i32, ptr %p
  %v2 = and i32 %v1, 255
  ret i32 %v2
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = G_LOAD %0(p0) :: (volatile load (s32))
;>   %2:_(s32) = G_CONSTANT i32 255
;>   %3:_(s32) = G_AND %1, %2
;>   $r0 = COPY %3
;>   RET reads($r0)

define i32 @atomic_top_byte(ptr %p) {
  %v1 = load atomic i32, ptr %p monotonic, align 4
  %v2 = lshr i32 %v1, 24
  ret i32 %v2
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = G_LOAD %0(p0) :: (load monotonic (s32))
;>   %2:_(s32) = G_CONSTANT i32 24
;>   %3:_(s32) = G_LSHR %1, %2
;>   $r0 = COPY %3
;>   RET reads($r0)

; A narrowed load would move past a store that may change it.
define i32 @past_store(ptr %p, ptr %q) {
  %v = load i32, ptr %p
  store i32 0, ptr %q
  %r = and i32 %v, 255
  ret i32 %r
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(p0) = COPY $r1
;>   %2:_(s32) = G_LOAD %0(p0) :: (load (s32))
;>   %3:_(s32) = G_CONSTANT i32 0
;>   G_STORE %3(s32), %1(p0) :: (store (s32))
;>   %4:_(s32) = G_CONSTANT i32 255
;>   %5:_(s32) = G_AND %2, %4
;>   $r0 = COPY %5
;>   RET reads($r0)

define i32 @forwarded(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %q = getelementptr i8, ptr %p, i32 4
  store i32 1, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   G_STORE %1(s32), %0(p0) :: (store (s32))
;>   %2:_(s32) = G_CONSTANT i32 4
;>   %3:_(p0) = G_PTR_ADD %0, %2(s32)
;>   %4:_(s32) = G_CONSTANT i32 1
;>   G_STORE %4(s32), %3(p0) :: (store (s32))
;>   $r0 = COPY %1
;>   RET reads($r0)

define i32 @forwarded_byte(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %v = load i8, ptr %p
  %r = sext i8 %v to i32
  ret i32 %r
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   G_STORE %1(s32), %0(p0) :: (store (s32))
;>   %2:_(s32) = G_SEXT_INREG %1, 8
;>   $r0 = COPY %2
;>   RET reads($r0)

define i32 @stored_too_little(ptr %p, i8 %x) {
  store i8 %x, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   G_STORE %1(s32), %0(p0) :: (store (s8))
;>   %2:_(s32) = G_LOAD %0(p0) :: (load (s32))
;>   $r0 = COPY %2
;>   RET reads($r0)

define i32 @maybe_overwritten(ptr %p, ptr %q, i32 %x) {
  store i32 %x, ptr %p
  store i32 1, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(p0) = COPY $r1
;>   %2:_(s32) = COPY $r2
;>   G_STORE %2(s32), %0(p0) :: (store (s32))
;>   %3:_(s32) = G_CONSTANT i32 1
;>   G_STORE %3(s32), %1(p0) :: (store (s32))
;>   %4:_(s32) = G_LOAD %0(p0) :: (load (s32))
;>   $r0 = COPY %4
;>   RET reads($r0)

define i32 @volatile_reload(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %v = load volatile i32, ptr %p
  ret i32 %v
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   G_STORE %1(s32), %0(p0) :: (store (s32))
;>   %2:_(s32) = G_LOAD %0(p0) :: (volatile load (s32))
;>   $r0 = COPY %2
;>   RET reads($r0)

define i32 @after_volatile_store(ptr %p, i32 %x) {
  store volatile i32 %x, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   G_STORE %1(s32), %0(p0) :: (volatile store (s32))
;>   %2:_(s32) = G_LOAD %0(p0) :: (load (s32))
;>   $r0 = COPY %2
;>   RET reads($r0)

; Legalisation makes this load.
define i32 @lane(ptr %p) {
  %v = load <2 x i8>, ptr %p
  %b = extractelement <2 x i8> %v, i32 1
  %r = sext i8 %b to i32
  ret i32 %r
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 1
;>   %2:_(p0) = G_PTR_ADD %0, %1(s32)
;>   %3:_(s32) = G_SEXTLOAD %2(p0) :: (load (s8))
;>   $r0 = COPY %3
;>   RET reads($r0)

define i32 @inner_byte(ptr %p) {
  %v1 = load i32, ptr %p
  %v2 = lshr i32 %v1, 8
  %v3 = and i32 %v2, 255
  ret i32 %v3
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 1
;>   %2:_(p0) = G_PTR_ADD %0, %1(s32)
;>   %3:_(s32) = G_ZEXTLOAD %2(p0) :: (load (s8))
;>   $r0 = COPY %3
;>   RET reads($r0)
