; Operations that change nothing go, and others become simpler ones.
;! options: -O2 --cpu cortex-m4
;! also: -Os --cpu cortex-m3
;! show: combine-legal

define i32 @neutral(i32 %x) {
  %v1 = add i32 %x, 0
  %v2 = or i32 0, %v1
  %v3 = xor i32 %v2, 0
  %v4 = shl i32 %v3, 0
  %v5 = lshr i32 %v4, 0
  %v6 = ashr i32 %v5, 0
  %v7 = and i32 %v6, %v6
  %v8 = or i32 %v7, %v7
  %v9 = mul i32 %v8, 1
  ret i32 %v9
}
;>   %0:_(s32) = COPY $r0
;>   $r0 = COPY %0
;>   RET reads($r0)

define i32 @zero(i32 %x, i32 %y) {
  %v1 = mul i32 %x, 0
  %v2 = shl i32 %v1, %y
  %v3 = lshr i32 %v2, %y
  %v4 = ashr i32 %v3, %y
  %v5 = sub i32 %x, %x
  %v6 = xor i32 %y, %y
  %v7 = or i32 %v4, %v5
  %v8 = or i32 %v7, %v6
  ret i32 %v8
}
;>   %0:_(s32) = G_CONSTANT i32 0
;>   $r0 = COPY %0
;>   RET reads($r0)

define i32 @ones(i32 %x) {
  %v1 = or i32 %x, -1
  ret i32 %v1
}
;>   %0:_(s32) = G_CONSTANT i32 -1
;>   $r0 = COPY %0
;>   RET reads($r0)

define i32 @same_arms(i1 %c, i32 %x) {
  %v1 = select i1 %c, i32 %x, i32 %x
  ret i32 %v1
}
;>   %0:_(s32) = COPY $r1
;>   $r0 = COPY %0
;>   RET reads($r0)

define i32 @redundant_mask(i32 %x) {
  %v1 = lshr i32 %x, 28
  %v2 = and i32 %v1, 31
  ret i32 %v2
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 28
;>   %2:_(s32) = G_LSHR %0, %1
;>   $r0 = COPY %2
;>   RET reads($r0)

define i32 @empty_mask(i32 %x) {
  %v1 = shl i32 %x, 4
  %v2 = and i32 %v1, 12
  ret i32 %v2
}
;>   %0:_(s32) = G_CONSTANT i32 0
;>   $r0 = COPY %0
;>   RET reads($r0)

define i32 @needed_mask(i32 %x) {
  %v1 = shl i32 %x, 4
  %v2 = and i32 %v1, 28
  ret i32 %v2
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 4
;>   %2:_(s32) = G_SHL %0, %1
;>   %3:_(s32) = G_CONSTANT i32 28
;>   %4:_(s32) = G_AND %2, %3
;>   $r0 = COPY %4
;>   RET reads($r0)

define i32 @negations(i32 %x, i32 %y) {
  %v1 = mul i32 %x, -1
  %v2 = add i32 %y, %v1
  %v3 = sub i32 0, %y
  %v4 = sub i32 %v2, %v3
  %v5 = mul i32 %v4, 8
  ret i32 %v5
}
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32) = G_SUB %1, %0
;>   %3:_(s32) = G_ADD %2, %1
;>   %4:_(s32) = G_CONSTANT i32 3
;>   %5:_(s32) = G_SHL %3, %4
;>   $r0 = COPY %5
;>   RET reads($r0)

define i32 @round_trips(i32 %x) {
  %v1 = call i32 @llvm.bswap.i32(i32 %x)
  %v2 = call i32 @llvm.bswap.i32(i32 %v1)
  %v3 = inttoptr i32 %v2 to ptr
  %v4 = ptrtoint ptr %v3 to i32
  %v5 = bitcast i32 %v4 to float
  %v6 = bitcast float %v5 to i32
  ret i32 %v6
}
;>   %0:_(s32) = COPY $r0
;>   $r0 = COPY %0
;>   RET reads($r0)

define i32 @mask_by_clearing(ptr %p) {
  %v1 = load i16, ptr %p
  %v2 = zext i16 %v1 to i32
  %v3 = and i32 %v2, 65533
  ret i32 %v3
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = G_ZEXTLOAD %0(p0) :: (load (s16))
;>   %2:_(s32) = G_CONSTANT i32 -3
;>   %3:_(s32) = G_AND %1, %2
;>   $r0 = COPY %3
;>   RET reads($r0)

define i16 @mask_of_halfword(ptr %p) {
  %v1 = load i16, ptr %p
  %v2 = and i16 %v1, -3520
  ret i16 %v2
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = G_ZEXTLOAD %0(p0) :: (load (s16))
;>   %2:_(s32) = G_CONSTANT i32 62016
;>   %3:_(s32) = G_AND %1, %2
;>   $r0 = COPY %3
;>   RET reads($r0)
