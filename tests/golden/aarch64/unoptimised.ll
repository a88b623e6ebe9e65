; Forms that the combiner would have rewritten.
;! options: -O0
;! also: -O2
target triple = "aarch64-linux-gnu"

define i32 @sub_imm(i32 %a) {
  %r = sub i32 %a, 12
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = SUBWri %0, 12  ; sub_imm
;>   $x0 = COPY %1
;>   RET reads($x0)

define i64 @extend_and_shift(i8 %a) {
  %e = sext i8 %a to i64
  %r = shl i64 %e, 6
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = SBFIZX %0, 6, 8  ; extend_and_shift
;>   $x0 = COPY %1
;>   RET reads($x0)

define i64 @times_eight(i64 %a) {
  %r = mul i64 %a, 8
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = LSLXi %0, 3  ; multiply_by_shift
;>   $x0 = COPY %1
;>   RET reads($x0)

define i64 @load_and_extend(ptr %p) {
  %v = load i32, ptr %p
  %r = sext i32 %v to i64
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = LDRSWi %0, 0 :: (load (s32))  ; load_and_extend
;>   $x0 = COPY %1
;>   RET reads($x0)

define i32 @two_shifts(i32 %a) {
  %s = shl i32 %a, 9
  %r = ashr i32 %s, 20
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = SBFXW %0, 11, 12  ; field_by_two_shifts
;>   $x0 = COPY %1
;>   RET reads($x0)

define i32 @odd_width(i20 %a) {
  %r = sext i20 %a to i32
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = SBFXW %0, 0, 20  ; extend_in_place
;>   $x0 = COPY %1
;>   RET reads($x0)

define i32 @if_not(i1 %c) {
  %n = xor i1 %c, true
  br i1 %n, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}
;> bb.0:
;>   %0:gpr = COPY $x0
;>   TBZ %0, 0, %bb.1  ; branch_on_falsehood
;>   B %bb.2  ; jump
;> bb.1:
;>   %1:gpr = MOVZW 1, 0  ; constant_halfword
;>   $x0 = COPY %1
;>   RET reads($x0)
;> bb.2:
;>   %2:gpr = MOVZW 2, 0  ; constant_halfword
;>   $x0 = COPY %2
;>   RET reads($x0)

define i32 @mask_and_shift(i32 %a) {
  %m = and i32 %a, 1023
  %r = shl i32 %m, 4
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = UBFIZW %0, 4, 10  ; mask_and_shift
;>   $x0 = COPY %1
;>   RET reads($x0)

define i32 @shift_and_mask(i32 %a) {
  %s = shl i32 %a, 4
  %r = and i32 %s, 2032
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = UBFIZW %0, 4, 7  ; shift_and_mask
;>   $x0 = COPY %1
;>   RET reads($x0)

define i64 @masked_field(i64 %a) {
  %s = lshr i64 %a, 7
  %r = and i64 %s, 8191
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = UBFXX %0, 7, 13  ; masked_field
;>   $x0 = COPY %1
;>   RET reads($x0)
