; Operations on constants are done at compile time.
;! options: -O2 --cpu cortex-m4
;! also: -Os --cpu cortex-m3
;! show: combine-legal

define i32 @arithmetic() {
  %v1 = add i32 7, 5
  %v2 = sub i32 %v1, 100
  %v3 = mul i32 %v2, 3
  %v4 = sdiv i32 %v3, 7
  %v5 = srem i32 %v4, 10
  %v6 = udiv i32 %v5, 3
  %v7 = urem i32 %v6, 1000
  ret i32 %v7
}
;>   %0:_(s32) = G_CONSTANT i32 763
;>   $r0 = COPY %0
;>   RET reads($r0)

define i32 @logic() {
  %v1 = and i32 -3, 1023
  %v2 = or i32 %v1, 4096
  %v3 = xor i32 %v2, 85
  %v4 = shl i32 %v3, 19
  %v5 = ashr i32 %v4, 3
  %v6 = lshr i32 %v5, 2
  ret i32 %v6
}
;>   %0:_(s32) = G_CONSTANT i32 1021968384
;>   $r0 = COPY %0
;>   RET reads($r0)

define i32 @counts() {
  %v1 = call i32 @llvm.bswap.i32(i32 4660)
  %v2 = call i32 @llvm.bitreverse.i32(i32 %v1)
  %v3 = call i32 @llvm.ctlz.i32(i32 %v2, i1 false)
  %v4 = call i32 @llvm.ctpop.i32(i32 %v3)
  %v5 = call i32 @llvm.cttz.i32(i32 %v4, i1 false)
  ret i32 %v5
}
;>   %0:_(s32) = G_CONSTANT i32 1
;>   $r0 = COPY %0
;>   RET reads($r0)

define i32 @conversions() {
  %v1 = trunc i32 456 to i8
  %v2 = sext i8 %v1 to i16
  %v3 = zext i16 %v2 to i32
  %v4 = inttoptr i32 %v3 to ptr
  %v5 = ptrtoint ptr %v4 to i32
  %v6 = freeze i32 %v5
  ret i32 %v6
}
;>   %0:_(s32) = G_CONSTANT i32 65480
;>   $r0 = COPY %0
;>   RET reads($r0)

define i32 @choices(i32 %x, i32 %y) {
  %v1 = icmp slt i32 -1, 0
  %v2 = icmp ult i32 -1, 0
  %v3 = select i1 %v1, i32 %x, i32 %y
  %v4 = select i1 %v2, i32 %y, i32 %v3
  ret i32 %v4
}
;>   %0:_(s32) = COPY $r0
;>   $r0 = COPY %0
;>   RET reads($r0)

define i32 @gathered(i32 %x) {
  %v1 = add i32 %x, 3
  %v2 = sub i32 %v1, 10
  %v3 = mul i32 %v2, 3
  %v4 = mul i32 %v3, 7
  %v5 = and i32 %v4, 4095
  %v6 = and i32 %v5, -4
  %v7 = or i32 %v6, 1
  %v8 = or i32 %v7, 8192
  %v9 = xor i32 %v8, 6
  %v10 = xor i32 %v9, 12
  %v11 = sub i32 9, %v10
  %v12 = add i32 %v11, 2
  ret i32 %v12
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 -7
;>   %2:_(s32) = G_ADD %0, %1
;>   %3:_(s32) = G_CONSTANT i32 21
;>   %4:_(s32) = G_MUL %2, %3
;>   %5:_(s32) = G_CONSTANT i32 4092
;>   %6:_(s32) = G_AND %4, %5
;>   %7:_(s32) = G_CONSTANT i32 8193
;>   %8:_(s32) = G_OR %6, %7
;>   %9:_(s32) = G_CONSTANT i32 10
;>   %10:_(s32) = G_XOR %8, %9
;>   %11:_(s32) = G_CONSTANT i32 11
;>   %12:_(s32) = G_SUB %11, %10
;>   $r0 = COPY %12
;>   RET reads($r0)
