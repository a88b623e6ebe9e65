; Double-width operations lose the halves that are known or unused.
;! options: -O2 --cpu cortex-m4
;! also: -Os --cpu cortex-m3
;! show: combine-legal

define i32 @low_half(i64 %x, i64 %y) {
  %v1 = add i64 %x, %y
  %v2 = mul i64 %v1, %y
  %v3 = sub i64 %v2, %x
  %v4 = trunc i64 %v3 to i32
  ret i32 %v4
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = COPY $r2
;>   %2:_(s32) = G_ADD %0, %1
;>   %3:_(s32) = G_IMPLICIT_DEF
;>   %4:_(s32) = G_MUL %2, %1
;>   %5:_(s32) = G_IMPLICIT_DEF
;>   %6:_(s32) = G_SUB %4, %0
;>   %7:_(s32) = G_IMPLICIT_DEF
;>   $r0 = COPY %6
;>   RET reads($r0)

define i64 @no_carry(i64 %x, i32 %y) {
  %v1 = zext i32 %y to i64
  %v2 = shl i64 %v1, 32
  %v3 = sub i64 %x, %v2
  %v4 = add i64 %v2, %v3
  %v5 = add i64 %v4, %v2
  ret i64 %v5
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32) = COPY $r2
;>   %3:_(s32) = G_ADD %1, %2
;>   $r0 = COPY %0
;>   $r1 = COPY %3
;>   RET reads($r0, $r1)

define i64 @product_of_high_half(i64 %x) {
  %v1 = mul i64 %x, 21474836480
  ret i64 %v1
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 5
;>   %2:_(s32) = G_CONSTANT i32 0
;>   %3:_(s32) = G_MUL %0, %1
;>   $r0 = COPY %2
;>   $r1 = COPY %3
;>   RET reads($r0, $r1)

define i64 @product_of_one(i64 %x) {
  %v1 = mul i64 %x, 21474836481
  ret i64 %v1
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32) = G_CONSTANT i32 5
;>   %3:_(s32) = G_MUL %0, %2
;>   %4:_(s32) = G_ADD %3, %1
;>   $r0 = COPY %0
;>   $r1 = COPY %4
;>   RET reads($r0, $r1)

define i1 @same_high_halves(i32 %x, i32 %y) {
  %v1 = zext i32 %x to i64
  %v2 = zext i32 %y to i64
  %v3 = icmp slt i64 %v1, %v2
  ret i1 %v3
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s1) = G_ICMP intpred(ult), %0(s32), %1
;>   %3:_(s32) = G_ZEXT %2(s1)
;>   $r0 = COPY %3
;>   RET reads($r0)

define i1 @high_half_decides(i64 %x) {
  %v1 = icmp ult i64 %x, 12884901888
  ret i1 %v1
}
;>   %0:_(s32) = COPY $r1
;>   %1:_(s32) = G_CONSTANT i32 3
;>   %2:_(s1) = G_ICMP intpred(ult), %0(s32), %1
;>   %3:_(s32) = G_ZEXT %2(s1)
;>   $r0 = COPY %3
;>   RET reads($r0)

define i1 @extended_compare(i32 %x, i32 %y) {
  %v1 = sext i32 %x to i64
  %v2 = sext i32 %y to i64
  %v3 = icmp sgt i64 %v1, %v2
  ret i1 %v3
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s1) = G_ICMP intpred(sgt), %0(s32), %1
;>   %3:_(s32) = G_ZEXT %2(s1)
;>   $r0 = COPY %3
;>   RET reads($r0)

define i64 @extended_division(i32 %x, i32 %y) {
  %v1 = zext i32 %x to i64
  %v2 = or i32 %y, 1
  %v3 = zext i32 %v2 to i64
  %v4 = udiv i64 %v1, %v3
  ret i64 %v4
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32) = G_CONSTANT i32 1
;>   %3:_(s32) = G_OR %1, %2
;>   %4:_(s32) = G_UDIV %0, %3
;>   %5:_(s32) = G_CONSTANT i32 0
;>   $r0 = COPY %4
;>   $r1 = COPY %5
;>   RET reads($r0, $r1)

define i64 @signed_product(i32 %x, i32 %y) {
  %v1 = sext i32 %x to i64
  %v2 = sext i32 %y to i64
  %v3 = mul i64 %v1, %v2
  ret i64 %v3
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32), %3:_(s32) = G_SMUL_LOHI %0, %1
;>   $r0 = COPY %2
;>   $r1 = COPY %3
;>   RET reads($r0, $r1)

define i32 @high_half(i32 %x, i32 %y) {
  %v1 = sext i32 %x to i64
  %v2 = sext i32 %y to i64
  %v3 = mul i64 %v1, %v2
  %v4 = lshr i64 %v3, 32
  %v5 = trunc i64 %v4 to i32
  ret i32 %v5
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32) = G_IMPLICIT_DEF
;>   %3:_(s32) = G_SMULH %0, %1
;>   $r0 = COPY %3
;>   RET reads($r0)

define i64 @product_with_constant(i64 %c, i32 %x) {
  %v1 = sext i32 %x to i64
  %v2 = mul i64 %v1, -77
  %v3 = add i64 %v2, %c
  ret i64 %v3
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32) = COPY $r2
;>   %3:_(s32) = G_CONSTANT i32 -77
;>   %4:_(s32), %5:_(s32) = G_ARM_SMLAL %2, %3, %0, %1
;>   $r0 = COPY %4
;>   $r1 = COPY %5
;>   RET reads($r0, $r1)

define i64 @disjoint_lows(i64 %x, i8 %y) {
  %v1 = and i64 %x, -256
  %v2 = zext i8 %y to i64
  %v3 = add i64 %v1, %v2
  ret i64 %v3
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32) = COPY $r2
;>   %3:_(s32) = G_CONSTANT i32 -256
;>   %4:_(s32) = G_AND %0, %3
;>   %5:_(s32) = G_ZEXT_INREG %2, 8
;>   %6:_(s32) = G_OR %4, %5
;>   $r0 = COPY %6
;>   $r1 = COPY %1
;>   RET reads($r0, $r1)
