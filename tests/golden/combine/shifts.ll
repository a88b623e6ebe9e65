; Shifts by constants merge, and cut out bit fields.
;! options: -O2 --cpu cortex-m4
;! also: -Os --cpu cortex-m3
;! show: combine-legal

define i32 @twice(i32 %x) {
  %v1 = shl i32 %x, 2
  %v2 = shl i32 %v1, 3
  %v3 = ashr i32 %v2, 1
  %v4 = ashr i32 %v3, 2
  ret i32 %v4
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 5
;>   %2:_(s32) = G_SHL %0, %1
;>   %3:_(s32) = G_CONSTANT i32 3
;>   %4:_(s32) = G_ASHR %2, %3
;>   $r0 = COPY %4
;>   RET reads($r0)

define i32 @sign_twice(i32 %x) {
  %v1 = ashr i32 %x, 20
  %v2 = ashr i32 %v1, 20
  ret i32 %v2
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 31
;>   %2:_(s32) = G_ASHR %0, %1
;>   $r0 = COPY %2
;>   RET reads($r0)

define i32 @sign_bit(i32 %x) {
  %v1 = ashr i32 %x, 3
  %v2 = lshr i32 %v1, 31
  ret i32 %v2
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 31
;>   %2:_(s32) = G_LSHR %0, %1
;>   $r0 = COPY %2
;>   RET reads($r0)

define i32 @extensions(i32 %x, i32 %y) {
  %v1 = shl i32 %x, 24
  %v2 = lshr i32 %v1, 24
  %v3 = shl i32 %y, 21
  %v4 = ashr i32 %v3, 21
  %v5 = xor i32 %v2, %v4
  ret i32 %v5
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32) = G_ZEXT_INREG %0, 8
;>   %3:_(s32) = G_SEXT_INREG %1, 11
;>   %4:_(s32) = G_XOR %2, %3
;>   $r0 = COPY %4
;>   RET reads($r0)

define i32 @index(i32 %x) {
  %v1 = shl i32 %x, 4
  %v2 = or i32 %v1, 4
  %v3 = ashr exact i32 %v2, 2
  %v4 = shl i32 %v3, 2
  ret i32 %v4
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 4
;>   %2:_(s32) = G_SHL %0, %1
;>   %3:_(s32) = G_CONSTANT i32 4
;>   %4:_(s32) = G_OR %2, %3
;>   $r0 = COPY %4
;>   RET reads($r0)

define i32 @shift_back(i32 %x) {
  %v1 = and i32 %x, -256
  %v2 = lshr i32 %v1, 8
  %v3 = shl i32 %v2, 3
  ret i32 %v3
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 -256
;>   %2:_(s32) = G_AND %0, %1
;>   %3:_(s32) = G_CONSTANT i32 5
;>   %4:_(s32) = G_LSHR %2, %3
;>   $r0 = COPY %4
;>   RET reads($r0)

define i16 @unsigned_field(i32 %x) {
  %v1 = trunc i32 %x to i16
  %v2 = lshr i16 %v1, 5
  ret i16 %v2
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 5
;>   %2:_(s32) = G_LSHR %0, %1
;>   %3:_(s32) = G_ZEXT_INREG %2, 11
;>   $r0 = COPY %3
;>   RET reads($r0)

define i16 @signed_field(i32 %x) {
  %v1 = trunc i32 %x to i16
  %v2 = ashr i16 %v1, 5
  ret i16 %v2
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 5
;>   %2:_(s32) = G_LSHR %0, %1
;>   %3:_(s32) = G_SEXT_INREG %2, 11
;>   $r0 = COPY %3
;>   RET reads($r0)

define i32 @top_field(i32 %x) {
  %v1 = lshr i32 %x, 24
  %v2 = trunc i32 %v1 to i8
  %v3 = sext i8 %v2 to i32
  ret i32 %v3
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 24
;>   %2:_(s32) = G_ASHR %0, %1
;>   $r0 = COPY %2
;>   RET reads($r0)

define i32 @to_zero(i32 %x) {
  %v1 = and i32 %x, 255
  %v2 = lshr i32 %v1, 8
  ret i32 %v2
}
;>   %0:_(s32) = G_CONSTANT i32 0
;>   $r0 = COPY %0
;>   RET reads($r0)

define i32 @rotate_left(i32 %x) {
  %v1 = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 5)
  ret i32 %v1
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 27
;>   %2:_(s32) = G_ROTR %0, %1
;>   $r0 = COPY %2
;>   RET reads($r0)

define i32 @rotate_right(i32 %x, i32 %y) {
  %v1 = call i32 @llvm.fshr.i32(i32 %x, i32 %x, i32 %y)
  ret i32 %v1
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32) = G_ROTR %0, %1
;>   $r0 = COPY %2
;>   RET reads($r0)
