; Extensions and truncations cancel or merge.
;! options: -O2 --cpu cortex-m4
;! also: -Os --cpu cortex-m3
;! show: combine-legal

define i8 @cancel(i8 %x) {
  %v1 = zext i8 %x to i32
  %v2 = trunc i32 %v1 to i8
  %v3 = sext i8 %v2 to i32
  %v4 = trunc i32 %v3 to i8
  ret i8 %v4
}
;>   %0:_(s32) = COPY $r0
;>   $r0 = COPY %0
;>   RET reads($r0)

define i8 @truncate_past(i16 %x) {
  %v1 = sext i16 %x to i32
  %v2 = trunc i32 %v1 to i8
  ret i8 %v2
}
;>   %0:_(s32) = COPY $r0
;>   $r0 = COPY %0
;>   RET reads($r0)

define i16 @truncate_part(i8 %x) {
  %v1 = sext i8 %x to i32
  %v2 = trunc i32 %v1 to i16
  ret i16 %v2
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_SEXT_INREG %0, 8
;>   $r0 = COPY %1
;>   RET reads($r0)

define i32 @twice(i8 %x, i8 %y) {
  %v1 = zext i8 %x to i16
  %v2 = sext i16 %v1 to i32
  %v3 = sext i8 %y to i16
  %v4 = sext i16 %v3 to i32
  %v5 = mul i32 %v2, %v4
  ret i32 %v5
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32) = G_ZEXT_INREG %0, 8
;>   %3:_(s32) = G_SEXT_INREG %1, 8
;>   %4:_(s32) = G_MUL %2, %3
;>   $r0 = COPY %4
;>   RET reads($r0)

define i32 @in_place(i32 %x) {
  %v1 = trunc i32 %x to i16
  %v2 = trunc i16 %v1 to i8
  %v3 = sext i8 %v2 to i32
  ret i32 %v3
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_SEXT_INREG %0, 8
;>   $r0 = COPY %1
;>   RET reads($r0)

define i32 @redundant(i32 %x, i32 %y) {
  %v1 = lshr i32 %x, 24
  %v2 = trunc i32 %v1 to i8
  %v3 = zext i8 %v2 to i32
  %v4 = ashr i32 %y, 16
  %v5 = trunc i32 %v4 to i16
  %v6 = sext i16 %v5 to i32
  %v7 = mul i32 %v3, %v6
  ret i32 %v7
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32) = G_CONSTANT i32 24
;>   %3:_(s32) = G_LSHR %0, %2
;>   %4:_(s32) = G_CONSTANT i32 16
;>   %5:_(s32) = G_ASHR %1, %4
;>   %6:_(s32) = G_MUL %3, %5
;>   $r0 = COPY %6
;>   RET reads($r0)

define i32 @fewer_bits(i32 %x) {
  %v1 = trunc i32 %x to i16
  %v2 = zext i16 %v1 to i32
  %v3 = trunc i32 %v2 to i8
  %v4 = sext i8 %v3 to i32
  ret i32 %v4
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_SEXT_INREG %0, 8
;>   $r0 = COPY %1
;>   RET reads($r0)

define i32 @mask_inside(i32 %x) {
  %v1 = trunc i32 %x to i8
  %v2 = sext i8 %v1 to i32
  %v3 = and i32 %v2, 60
  ret i32 %v3
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 60
;>   %2:_(s32) = G_AND %0, %1
;>   $r0 = COPY %2
;>   RET reads($r0)

define i32 @mask_across(i32 %x) {
  %v1 = trunc i32 %x to i8
  %v2 = zext i8 %v1 to i32
  %v3 = and i32 %v2, 1020
  ret i32 %v3
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 252
;>   %2:_(s32) = G_AND %0, %1
;>   $r0 = COPY %2
;>   RET reads($r0)

define i32 @shifted_out(i32 %x) {
  %v1 = trunc i32 %x to i8
  %v2 = zext i8 %v1 to i32
  %v3 = shl i32 %v2, 24
  ret i32 %v3
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 24
;>   %2:_(s32) = G_SHL %0, %1
;>   $r0 = COPY %2
;>   RET reads($r0)

define i32 @narrow_mask(i32 %x) {
  %v1 = trunc i32 %x to i8
  %v2 = and i8 %v1, -16
  %v3 = zext i8 %v2 to i32
  ret i32 %v3
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 240
;>   %2:_(s32) = G_AND %0, %1
;>   $r0 = COPY %2
;>   RET reads($r0)

define i32 @both_true(i32 %x, i32 %y) {
  %v1 = icmp sgt i32 %x, 5
  %v2 = icmp ugt i32 %y, 7
  %v3 = and i1 %v1, %v2
  %v4 = zext i1 %v3 to i32
  ret i32 %v4
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32) = G_CONSTANT i32 5
;>   %3:_(s1) = G_ICMP intpred(sgt), %0(s32), %2
;>   %4:_(s32) = G_CONSTANT i32 7
;>   %5:_(s1) = G_ICMP intpred(ugt), %1(s32), %4
;>   %6:_(s32) = G_ZEXT %3(s1)
;>   %7:_(s32) = G_ZEXT %5(s1)
;>   %8:_(s32) = G_AND %6, %7
;>   $r0 = COPY %8
;>   RET reads($r0)

define i32 @choices(i1 %c, i1 %d, ptr %p, ptr %q) {
  %v1 = load i8, ptr %p
  %v2 = load i8, ptr %q
  %v3 = select i1 %c, i8 %v1, i8 %v2
  %v4 = select i1 %d, i8 %v3, i8 -3
  %v5 = select i1 %c, i8 7, i8 %v4
  %v6 = zext i8 %v5 to i32
  ret i32 %v6
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(p0) = COPY $r2
;>   %3:_(p0) = COPY $r3
;>   %4:_(s1) = G_TRUNC %0(s32)
;>   %5:_(s1) = G_TRUNC %1(s32)
;>   %6:_(s32) = G_ZEXTLOAD %2(p0) :: (load (s8))
;>   %7:_(s32) = G_ZEXTLOAD %3(p0) :: (load (s8))
;>   %8:_(s32) = G_SELECT %4(s1), %6, %7
;>   %9:_(s32) = G_CONSTANT i32 253
;>   %10:_(s32) = G_SELECT %5(s1), %8, %9
;>   %11:_(s32) = G_CONSTANT i32 7
;>   %12:_(s32) = G_SELECT %4(s1), %11, %10
;>   $r0 = COPY %12
;>   RET reads($r0)

define i32 @constant_choice(i1 %c) {
  %v1 = select i1 %c, i8 -3, i8 9
  %v2 = sext i8 %v1 to i32
  ret i32 %v2
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s1) = G_TRUNC %0(s32)
;>   %2:_(s32) = G_CONSTANT i32 -3
;>   %3:_(s32) = G_CONSTANT i32 9
;>   %4:_(s32) = G_SELECT %1(s1), %2, %3
;>   $r0 = COPY %4
;>   RET reads($r0)

; A widened phi has known upper bits.
define i32 @narrow_phi(i1 %c, ptr %p) {
entry:
  br i1 %c, label %load, label %join
load:
  %v = load i8, ptr %p
  br label %join
join:
  %r = phi i8 [ -56, %entry ], [ %v, %load ]
  %w = zext i8 %r to i32
  ret i32 %w
}
;> bb.0:
;>   %0:_(s32) = COPY $r0
;>   %1:_(p0) = COPY $r1
;>   %2:_(s1) = G_TRUNC %0(s32)
;>   %3:_(s32) = G_CONSTANT i32 200
;>   G_BRCOND %2(s1), %bb.1
;>   G_BR %bb.2
;> bb.1:
;>   %4:_(s32) = G_ZEXTLOAD %1(p0) :: (load (s8))
;>   G_BR %bb.2
;> bb.2:
;>   %5:_(s32) = G_PHI %3, %bb.0, %4, %bb.1
;>   %6:_(s32) = G_ASSERT_ZEXT %5, 8
;>   $r0 = COPY %6
;>   RET reads($r0)

; Or copies of its sign, where that is what its users want.
define i32 @signed_phi(i1 %c, ptr %p) {
entry:
  br i1 %c, label %load, label %join
load:
  %v = load i8, ptr %p
  br label %join
join:
  %r = phi i8 [ -56, %entry ], [ %v, %load ]
  %w = sext i8 %r to i32
  ret i32 %w
}
;> bb.0:
;>   %0:_(s32) = COPY $r0
;>   %1:_(p0) = COPY $r1
;>   %2:_(s1) = G_TRUNC %0(s32)
;>   %3:_(s32) = G_CONSTANT i32 -56
;>   G_BRCOND %2(s1), %bb.1
;>   G_BR %bb.2
;> bb.1:
;>   %4:_(s32) = G_SEXTLOAD %1(p0) :: (load (s8))
;>   G_BR %bb.2
;> bb.2:
;>   %5:_(s32) = G_PHI %3, %bb.0, %4, %bb.1
;>   %6:_(s32) = G_ASSERT_SEXT %5, 8
;>   $r0 = COPY %6
;>   RET reads($r0)
