; Constants and the addresses of stack objects.
;! options: -O2
;! also: -O0
target triple = "aarch64-linux-gnu"
@counter = dso_local global i32 0

define i64 @halfword() {
  ret i64 4294967296
}
;>   %0:gpr = MOVZX 1, 32  ; constant_halfword
;>   $x0 = COPY %0
;>   RET reads($x0)

define i32 @inverted() {
  ret i32 -65537
}
;>   %0:gpr = MOVNW 1, 16  ; constant_inverted
;>   $x0 = COPY %0
;>   RET reads($x0)

define i64 @bitmask() {
  ret i64 71777214294589695
}
;>   %0:gpr = MOVXi 71777214294589695  ; constant_bitmask
;>   $x0 = COPY %0
;>   RET reads($x0)

define i32 @word() {
  ret i32 305419896
}
;>   %0:gpr = MOVi32 22136, 4660  ; constant_word
;>   $x0 = COPY %0
;>   RET reads($x0)

define i64 @unsigned_word() {
  ret i64 2596069104
}
;>   %0:gpr = MOVi32 57072, 39612  ; constant_unsigned_word
;>   $x0 = COPY %0
;>   RET reads($x0)

define i64 @negative_word() {
  ret i64 -305419896
}
;>   %0:gpr = MOVi32_negative 22135, 60875  ; constant_negative_word
;>   $x0 = COPY %0
;>   RET reads($x0)

define i64 @doubleword() {
  ret i64 81985529216486895
}
;>   %0:gpr = MOVi64 52719, 35243, 17767, 291  ; constant_doubleword
;>   $x0 = COPY %0
;>   RET reads($x0)

define i64 @beyond_a_word(i64 %a) {
  %r = add i64 %a, 4294967297
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = MOVXi 4294967297  ; constant_bitmask
;>   %2:gpr = ADDXrr %0, %1  ; add
;>   $x0 = COPY %2
;>   RET reads($x0)

define double @zero() {
  ret double 0.0
}
;>   %0:fpr = FZERO  ; float_zero
;>   $v0 = COPY %0
;>   RET reads($v0)

define float @real() {
  ret float 1.5
}
;>   %0:gpr = MOVZW 16320, 16  ; constant_halfword
;>   %1:fpr = FMOV_fromW %0  ; bits_to_float
;>   $v0 = COPY %1
;>   RET reads($v0)

define i64 @on_stack(i64 %a) {
  %s = alloca [4 x i64]
  %e = getelementptr i8, ptr %s, i64 8
  %odd = trunc i64 %a to i1
  %p = select i1 %odd, ptr %s, ptr %e
  store volatile i64 %a, ptr %p
  %r = load volatile i64, ptr %p
  ret i64 %r
}
;>   %stack.0 = array size 32 align 8
;>   %0:gpr = COPY $x0
;>   %1:gpr = ADDXri %stack.0, 8  ; frame_address_offset
;>   %2:gpr = ADDXri %stack.0, 0  ; frame_address
;>   $nzcv = TSTWri %0, 1  ; choose
;>   %3:gpr = CSEL %2, %1, ne, $nzcv  ; choose
;>   STRXi %0, %3, 0 :: (volatile store (s64) into %stack.0 + ?)  ; store
;>   %4:gpr = LDRXi %3, 0 :: (volatile load (s64) from %stack.0 + ?)  ; load
;>   $x0 = COPY %4
;>   RET reads($x0)

define i32 @address(i32 %a) {
  store i32 %a, ptr @counter
  %r = load volatile i32, ptr @counter
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = MOVaddress @counter, @counter  ; global_address
;>   STRWi %0, %1, 0 :: (store (s32) into @counter)  ; store
;>   %2:gpr = MOVaddress @counter, @counter  ; global_address
;>   %3:gpr = LDRWi %2, 0 :: (volatile load (s32) from @counter)  ; load
;>   $x0 = COPY %3
;>   RET reads($x0)
