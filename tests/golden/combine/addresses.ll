; Constants move to the end of an address.
;! options: -O2 --cpu cortex-m4
;! also: -Os --cpu cortex-m3
;! show: combine-legal

define i32 @offsets(ptr %p) {
  %v1 = getelementptr i8, ptr %p, i32 12
  %v2 = getelementptr i8, ptr %v1, i32 -4
  %v3 = load i32, ptr %v2
  ret i32 %v3
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 8
;>   %2:_(p0) = G_PTR_ADD %0, %1(s32)
;>   %3:_(s32) = G_LOAD %2(p0) :: (load (s32))
;>   $r0 = COPY %3
;>   RET reads($r0)

define i8 @across_index(ptr %p, i32 %x) {
  %v1 = and i32 %x, 15
  %v2 = getelementptr i8, ptr %p, i32 12
  %v3 = getelementptr i8, ptr %v2, i32 %v1
  %v4 = getelementptr i8, ptr %v3, i32 3
  %v5 = load i8, ptr %v4
  ret i8 %v5
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32) = G_CONSTANT i32 15
;>   %3:_(s32) = G_AND %1, %2
;>   %4:_(p0) = G_PTR_ADD %0, %3(s32)
;>   %5:_(s32) = G_CONSTANT i32 15
;>   %6:_(p0) = G_PTR_ADD %4, %5(s32)
;>   %7:_(s32) = G_ZEXTLOAD %6(p0) :: (load (s8))
;>   $r0 = COPY %7
;>   RET reads($r0)

define i8 @in_index(ptr %p, i32 %x) {
  %v1 = and i32 %x, 15
  %v2 = add i32 %v1, 3
  %v3 = getelementptr i8, ptr %p, i32 %v2
  %v4 = load i8, ptr %v3
  ret i8 %v4
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32) = G_CONSTANT i32 15
;>   %3:_(s32) = G_AND %1, %2
;>   %4:_(p0) = G_PTR_ADD %0, %3(s32)
;>   %5:_(s32) = G_CONSTANT i32 3
;>   %6:_(p0) = G_PTR_ADD %4, %5(s32)
;>   %7:_(s32) = G_ZEXTLOAD %6(p0) :: (load (s8))
;>   $r0 = COPY %7
;>   RET reads($r0)

define i32 @in_scaled_index(ptr %p, i32 %x) {
  %v1 = and i32 %x, 7
  %v2 = add i32 %v1, 3
  %v3 = getelementptr i32, ptr %p, i32 %v2
  %v4 = load i32, ptr %v3
  ret i32 %v4
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32) = G_CONSTANT i32 7
;>   %3:_(s32) = G_AND %1, %2
;>   %4:_(s32) = G_CONSTANT i32 2
;>   %5:_(s32) = G_SHL %3, %4
;>   %6:_(p0) = G_PTR_ADD %0, %5(s32)
;>   %7:_(s32) = G_CONSTANT i32 12
;>   %8:_(p0) = G_PTR_ADD %6, %7(s32)
;>   %9:_(s32) = G_LOAD %8(p0) :: (load (s32))
;>   $r0 = COPY %9
;>   RET reads($r0)
