; Comparisons absorb negations, differences and extensions.
;! options: -O2 --cpu cortex-m4 --disable middle-end
;! also: -Os --cpu cortex-m3
;! show: combine-legal

define i1 @constant_first(i32 %x) {
  %v1 = icmp slt i32 7, %x
  ret i1 %v1
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 7
;>   %2:_(s1) = G_ICMP intpred(sgt), %0(s32), %1
;>   %3:_(s32) = G_ZEXT %2(s1)
;>   $r0 = COPY %3
;>   RET reads($r0)

define i1 @itself(i32 %x) {
  %v1 = icmp uge i32 %x, %x
  ret i1 %v1
}
;>   %0:_(s32) = G_CONSTANT i32 1
;>   $r0 = COPY %0
;>   RET reads($r0)

define i1 @negated(i32 %x, i32 %y) {
  %v1 = icmp ult i32 %x, %y
  %v2 = xor i1 %v1, true
  ret i1 %v2
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s1) = G_ICMP intpred(uge), %0(s32), %1
;>   %3:_(s32) = G_ZEXT %2(s1)
;>   $r0 = COPY %3
;>   RET reads($r0)

define i1 @negated_float(float %x, float %y) {
  %v1 = fcmp olt float %x, %y
  %v2 = xor i1 %v1, true
  ret i1 %v2
}
;>   %0:_(f32) = COPY $s0
;>   %1:_(f32) = COPY $s1
;>   %2:_(s1) = G_FCMP floatpred(uge), %0(f32), %1
;>   %3:_(s32) = G_ANYEXT %2(s1)
;>   $r0 = COPY %3
;>   RET reads($r0)

define i32 @negated_choice(i1 %c, i32 %x, i32 %y) {
  %v1 = xor i1 %c, true
  %v2 = select i1 %v1, i32 %x, i32 %y
  ret i32 %v2
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32) = COPY $r2
;>   %3:_(s1) = G_TRUNC %0(s32)
;>   %4:_(s32) = G_SELECT %3(s1), %2, %1
;>   $r0 = COPY %4
;>   RET reads($r0)

define i1 @truth(i32 %x, i32 %y) {
  %v1 = icmp slt i32 %x, %y
  %v2 = zext i1 %v1 to i32
  %v3 = icmp ne i32 %v2, 0
  %v4 = sext i1 %v3 to i32
  %v5 = icmp eq i32 %v4, 0
  ret i1 %v5
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s1) = G_ICMP intpred(sge), %0(s32), %1
;>   %3:_(s32) = G_ZEXT %2(s1)
;>   $r0 = COPY %3
;>   RET reads($r0)

define i1 @difference(i32 %x, i32 %y) {
  %v1 = sub i32 %x, %y
  %v2 = icmp eq i32 %v1, 0
  ret i1 %v2
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s1) = G_ICMP intpred(eq), %0(s32), %1
;>   %3:_(s32) = G_ZEXT %2(s1)
;>   $r0 = COPY %3
;>   RET reads($r0)

define i32 @signed_byte(ptr %p) {
  %v1 = load i8, ptr %p
  %v2 = sext i8 %v1 to i32
  %v3 = icmp eq i8 %v1, -2
  %v4 = select i1 %v3, i32 5, i32 %v2
  ret i32 %v4
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = G_SEXTLOAD %0(p0) :: (load (s8))
;>   %2:_(s32) = G_CONSTANT i32 -2
;>   %3:_(s1) = G_ICMP intpred(eq), %1(s32), %2
;>   %4:_(s32) = G_CONSTANT i32 5
;>   %5:_(s32) = G_SELECT %3(s1), %4, %1
;>   $r0 = COPY %5
;>   RET reads($r0)

define i1 @is_digit(ptr %p) {
  %v1 = load i8, ptr %p
  %v2 = add i8 %v1, -48
  %v3 = icmp ult i8 %v2, 10
  ret i1 %v3
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = G_ZEXTLOAD %0(p0) :: (load (s8))
;>   %2:_(s32) = G_CONSTANT i32 -48
;>   %3:_(s32) = G_ADD %1, %2
;>   %4:_(s32) = G_CONSTANT i32 10
;>   %5:_(s1) = G_ICMP intpred(ult), %3(s32), %4
;>   %6:_(s32) = G_ZEXT %5(s1)
;>   $r0 = COPY %6
;>   RET reads($r0)

define i1 @range_that_wraps(ptr %p) {
  %v1 = load i8, ptr %p
  %v2 = add i8 %v1, 5
  %v3 = icmp ult i8 %v2, 10
  ret i1 %v3
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = G_ZEXTLOAD %0(p0) :: (load (s8))
;>   %2:_(s32) = G_CONSTANT i32 5
;>   %3:_(s32) = G_ADD %1, %2
;>   %4:_(s32) = G_ZEXT_INREG %3, 8
;>   %5:_(s32) = G_CONSTANT i32 10
;>   %6:_(s1) = G_ICMP intpred(ult), %4(s32), %5
;>   %7:_(s32) = G_ZEXT %6(s1)
;>   $r0 = COPY %7
;>   RET reads($r0)

define i32 @both(i32 %x, i32 %y) {
  %v1 = icmp sgt i32 %x, 0
  %v2 = icmp sgt i32 %y, 0
  %v3 = and i1 %v1, %v2
  %v4 = select i1 %v3, i32 %x, i32 7
  ret i32 %v4
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32) = G_CONSTANT i32 0
;>   %3:_(s1) = G_ICMP intpred(sgt), %0(s32), %2
;>   %4:_(s32) = G_CONSTANT i32 0
;>   %5:_(s1) = G_ICMP intpred(sgt), %1(s32), %4
;>   %6:_(s32) = G_CONSTANT i32 7
;>   %7:_(s32) = G_SELECT %5(s1), %0, %6
;>   %8:_(s32) = G_SELECT %3(s1), %7, %6
;>   $r0 = COPY %8
;>   RET reads($r0)

define i32 @either(i32 %x, i32 %y) {
  %v1 = icmp sgt i32 %x, 0
  %v2 = icmp sgt i32 %y, 0
  %v3 = select i1 %v1, i1 true, i1 %v2
  %v4 = select i1 %v3, i32 %x, i32 7
  ret i32 %v4
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32) = G_CONSTANT i32 0
;>   %3:_(s1) = G_ICMP intpred(sgt), %0(s32), %2
;>   %4:_(s32) = G_CONSTANT i32 0
;>   %5:_(s1) = G_ICMP intpred(sgt), %1(s32), %4
;>   %6:_(s32) = G_CONSTANT i32 7
;>   %7:_(s32) = G_SELECT %5(s1), %0, %6
;>   %8:_(s32) = G_SELECT %3(s1), %0, %7
;>   $r0 = COPY %8
;>   RET reads($r0)

define i1 @loaded_byte(ptr %p) {
  %v1 = load i8, ptr %p
  %v2 = icmp ugt i8 %v1, -56
  ret i1 %v2
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = G_ZEXTLOAD %0(p0) :: (load (s8))
;>   %2:_(s32) = G_CONSTANT i32 200
;>   %3:_(s1) = G_ICMP intpred(ugt), %1(s32), %2
;>   %4:_(s32) = G_ZEXT %3(s1)
;>   $r0 = COPY %4
;>   RET reads($r0)

; The upper bits are not known, so they must be cleared.
define i1 @truncated_word(i32 %x) {
  %v1 = trunc i32 %x to i8
  %v2 = icmp ugt i8 %v1, -56
  ret i1 %v2
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_ZEXT_INREG %0, 8
;>   %2:_(s32) = G_CONSTANT i32 200
;>   %3:_(s1) = G_ICMP intpred(ugt), %1(s32), %2
;>   %4:_(s32) = G_ZEXT %3(s1)
;>   $r0 = COPY %4
;>   RET reads($r0)
