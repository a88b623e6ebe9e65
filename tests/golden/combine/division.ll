; Division by a constant becomes shifts and multiplications.
;! options: -O2 --cpu cortex-m4
;! also: -Os --cpu cortex-m3
;! show: combine-legal

define i32 @by_one(i32 %x) {
  %v1 = sdiv i32 %x, 1
  ret i32 %v1
}
;>   %0:_(s32) = COPY $r0
;>   $r0 = COPY %0
;>   RET reads($r0)

define i32 @unsigned_by_16(i32 %x) {
  %v1 = udiv i32 %x, 16
  ret i32 %v1
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 4
;>   %2:_(s32) = G_LSHR %0, %1
;>   $r0 = COPY %2
;>   RET reads($r0)

define i32 @unsigned_modulo_16(i32 %x) {
  %v1 = urem i32 %x, 16
  ret i32 %v1
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 15
;>   %2:_(s32) = G_AND %0, %1
;>   $r0 = COPY %2
;>   RET reads($r0)

define i32 @by_8(i32 %x) {
  %v1 = sdiv i32 %x, 8
  ret i32 %v1
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 31
;>   %2:_(s32) = G_ASHR %0, %1
;>   %3:_(s32) = G_CONSTANT i32 29
;>   %4:_(s32) = G_LSHR %2, %3
;>   %5:_(s32) = G_ADD %0, %4
;>   %6:_(s32) = G_CONSTANT i32 3
;>   %7:_(s32) = G_ASHR %5, %6
;>   $r0 = COPY %7
;>   RET reads($r0)

define i32 @modulo_8(i32 %x) {
  %v1 = srem i32 %x, 8
  ret i32 %v1
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 31
;>   %2:_(s32) = G_ASHR %0, %1
;>   %3:_(s32) = G_CONSTANT i32 29
;>   %4:_(s32) = G_LSHR %2, %3
;>   %5:_(s32) = G_ADD %0, %4
;>   %6:_(s32) = G_CONSTANT i32 -8
;>   %7:_(s32) = G_AND %5, %6
;>   %8:_(s32) = G_SUB %0, %7
;>   $r0 = COPY %8
;>   RET reads($r0)

define i32 @unsigned_by_10(i32 %x) {
  %v1 = udiv i32 %x, 10
  ret i32 %v1
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 -858993459
;>   %2:_(s32), %3:_(s32) = G_UMUL_LOHI %0, %1
;>   %4:_(s32) = G_CONSTANT i32 3
;>   %5:_(s32) = G_LSHR %3, %4
;>   $r0 = COPY %5
;>   RET reads($r0)

define i32 @unsigned_by_14(i32 %x) {
  %v1 = udiv i32 %x, 14
  ret i32 %v1
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 1
;>   %2:_(s32) = G_LSHR %0, %1
;>   %3:_(s32) = G_CONSTANT i32 -1840700269
;>   %4:_(s32), %5:_(s32) = G_UMUL_LOHI %2, %3
;>   %6:_(s32) = G_CONSTANT i32 2
;>   %7:_(s32) = G_LSHR %5, %6
;>   $r0 = COPY %7
;>   RET reads($r0)

define i32 @unsigned_by_7(i32 %x) {
  %v1 = udiv i32 %x, 7
  ret i32 %v1
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 613566757
;>   %2:_(s32), %3:_(s32) = G_UMUL_LOHI %0, %1
;>   %4:_(s32) = nuw G_SUB %0, %3
;>   %5:_(s32) = G_CONSTANT i32 1
;>   %6:_(s32) = G_LSHR %4, %5
;>   %7:_(s32) = G_ADD %6, %3
;>   %8:_(s32) = G_CONSTANT i32 2
;>   %9:_(s32) = G_LSHR %7, %8
;>   $r0 = COPY %9
;>   RET reads($r0)

define i32 @by_5(i32 %x) {
  %v1 = sdiv i32 %x, 5
  ret i32 %v1
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 1717986919
;>   %2:_(s32) = G_SMULH %0, %1
;>   %3:_(s32) = G_CONSTANT i32 1
;>   %4:_(s32) = G_ASHR %2, %3
;>   %5:_(s32) = G_CONSTANT i32 31
;>   %6:_(s32) = G_ASHR %0, %5
;>   %7:_(s32) = G_SUB %4, %6
;>   $r0 = COPY %7
;>   RET reads($r0)

define i32 @by_7(i32 %x) {
  %v1 = sdiv i32 %x, 7
  ret i32 %v1
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 -1840700269
;>   %2:_(s32) = G_SMULH %0, %1
;>   %3:_(s32) = G_ADD %2, %0
;>   %4:_(s32) = G_CONSTANT i32 2
;>   %5:_(s32) = G_ASHR %3, %4
;>   %6:_(s32) = G_CONSTANT i32 31
;>   %7:_(s32) = G_ASHR %0, %6
;>   %8:_(s32) = G_SUB %5, %7
;>   $r0 = COPY %8
;>   RET reads($r0)

define i32 @by_minus_3(i32 %x) {
  %v1 = sdiv i32 %x, -3
  ret i32 %v1
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 0
;>   %2:_(s32) = G_CONSTANT i32 1431655766
;>   %3:_(s32) = G_SMULH %0, %2
;>   %4:_(s32) = G_CONSTANT i32 31
;>   %5:_(s32) = G_ASHR %0, %4
;>   %6:_(s32) = G_SUB %3, %5
;>   %7:_(s32) = G_SUB %1, %6
;>   $r0 = COPY %7
;>   RET reads($r0)

define i32 @unsigned_modulo_10(i32 %x) {
  %v1 = urem i32 %x, 10
  ret i32 %v1
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 -858993459
;>   %2:_(s32), %3:_(s32) = G_UMUL_LOHI %0, %1
;>   %4:_(s32) = G_CONSTANT i32 3
;>   %5:_(s32) = G_LSHR %3, %4
;>   %6:_(s32) = G_CONSTANT i32 10
;>   %7:_(s32) = G_MUL %5, %6
;>   %8:_(s32) = G_SUB %0, %7
;>   $r0 = COPY %8
;>   RET reads($r0)

define i32 @modulo_10(i32 %x) {
  %v1 = srem i32 %x, 10
  ret i32 %v1
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 1717986919
;>   %2:_(s32) = G_SMULH %0, %1
;>   %3:_(s32) = G_CONSTANT i32 2
;>   %4:_(s32) = G_ASHR %2, %3
;>   %5:_(s32) = G_CONSTANT i32 31
;>   %6:_(s32) = G_ASHR %0, %5
;>   %7:_(s32) = G_SUB %4, %6
;>   %8:_(s32) = G_CONSTANT i32 10
;>   %9:_(s32) = G_MUL %7, %8
;>   %10:_(s32) = G_SUB %0, %9
;>   $r0 = COPY %10
;>   RET reads($r0)

define i8 @byte_by_3(i8 %x) {
  %v1 = udiv i8 %x, 3
  ret i8 %v1
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 24
;>   %2:_(s32) = G_SHL %0, %1
;>   %3:_(s32) = G_CONSTANT i32 171
;>   %4:_(s32), %5:_(s32) = G_UMUL_LOHI %2, %3
;>   %6:_(s32) = G_CONSTANT i32 1
;>   %7:_(s32) = G_LSHR %5, %6
;>   $r0 = COPY %7
;>   RET reads($r0)

define i64 @long_by_10(i64 %x) {
  %v1 = udiv i64 %x, 10
  ret i64 %v1
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32) = G_CONSTANT i32 -858993459
;>   %3:_(s32) = G_CONSTANT i32 -858993460
;>   %4:_(s32), %5:_(s32) = G_UMUL_LOHI %0, %2
;>   %6:_(s32) = G_CONSTANT i32 0
;>   %7:_(s32), %8:_(s32) = G_UMUL_LOHI %1, %2
;>   %9:_(s32), %10:_(s32) = G_UMUL_LOHI %0, %3
;>   %11:_(s32), %12:_(s32) = G_UMUL_LOHI %1, %3
;>   %13:_(s32), %14:_(s32) = G_ADD_PAIR %7, %8, %5, %6
;>   %15:_(s32) = G_CONSTANT i32 0
;>   %16:_(s32), %17:_(s32) = G_ADD_PAIR %9, %10, %13, %15
;>   %18:_(s32) = G_CONSTANT i32 0
;>   %19:_(s32), %20:_(s32) = G_ADD_PAIR %11, %12, %14, %18
;>   %21:_(s32) = G_CONSTANT i32 0
;>   %22:_(s32), %23:_(s32) = G_ADD_PAIR %19, %20, %17, %21
;>   %24:_(s32) = G_CONSTANT i32 3
;>   %25:_(s32) = G_LSHR %22, %24
;>   %26:_(s32) = G_CONSTANT i32 29
;>   %27:_(s32) = G_SHL %23, %26
;>   %28:_(s32) = G_OR %25, %27
;>   %29:_(s32) = G_CONSTANT i32 3
;>   %30:_(s32) = G_LSHR %23, %29
;>   $r0 = COPY %28
;>   $r1 = COPY %30
;>   RET reads($r0, $r1)

define i32 @elements(i16 %n) {
  %v1 = sext i16 %n to i32
  %v2 = mul i32 %v1, 12
  %v3 = sdiv exact i32 %v2, 12
  ret i32 %v3
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_SEXT_INREG %0, 16
;>   %2:_(s32) = G_CONSTANT i32 12
;>   %3:_(s32) = G_MUL %1, %2
;>   %4:_(s32) = G_CONSTANT i32 2
;>   %5:_(s32) = exact G_ASHR %3, %4
;>   %6:_(s32) = G_CONSTANT i32 -1431655765
;>   %7:_(s32) = G_MUL %5, %6
;>   $r0 = COPY %7
;>   RET reads($r0)

; For size, it stays a division.
define i32 @small(i32 %x) optsize {
  %v1 = udiv i32 %x, 10
  ret i32 %v1
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 10
;>   %2:_(s32) = G_UDIV %0, %1
;>   $r0 = COPY %2
;>   RET reads($r0)
