; Shifts, extensions, bit fields and counts.
;! options: -O2
;! also: -O0
target triple = "aarch64-linux-gnu"

define i32 @shift_32(i32 %a, i32 %n) {
  %r = ashr i32 %a, %n
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = ASRWv %0, %1  ; shift
;>   $x0 = COPY %2
;>   RET reads($x0)

define i32 @shift_masked_32(i32 %a, i32 %n) {
  %m = and i32 %n, 31
  %r = shl i32 %a, %m
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = LSLWv %0, %1  ; shift_masked
;>   $x0 = COPY %2
;>   RET reads($x0)

define i32 @shift_imm_32(i32 %a) {
  %r = lshr i32 %a, 9
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = LSRWi %0, 9  ; shift_imm
;>   $x0 = COPY %1
;>   RET reads($x0)

define i32 @rotate_imm_32(i32 %a) {
  %x = lshr i32 %a, 8
  %y = shl i32 %a, 24
  %r = or i32 %x, %y
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = EXTRW %0, %0, 8  ; rotate_imm
;>   $x0 = COPY %1
;>   RET reads($x0)

define i32 @rotate_left_32(i32 %a, i32 %n) {
  %r = call i32 @llvm.fshl.i32(i32 %a, i32 %a, i32 %n)
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = NEGW %1  ; negate
;>   %3:gpr = RORWv %0, %2  ; shift
;>   $x0 = COPY %3
;>   RET reads($x0)

define i32 @rotate_right_32(i32 %a, i32 %n) {
  %r = call i32 @llvm.fshr.i32(i32 %a, i32 %a, i32 %n)
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = RORWv %0, %1  ; shift
;>   $x0 = COPY %2
;>   RET reads($x0)

define i32 @funnel_32(i32 %a, i32 %b) {
  %x = shl i32 %a, 8
  %y = lshr i32 %b, 24
  %r = or i32 %x, %y
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = EXTRW %0, %1, 24  ; funnel
;>   $x0 = COPY %2
;>   RET reads($x0)

define i32 @trailing_zeros_32(i32 %a) {
  %r = call i32 @llvm.cttz.i32(i32 %a, i1 false)
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = RBITW %0  ; bit_operation
;>   %2:gpr = CLZW %1  ; bit_operation
;>   $x0 = COPY %2
;>   RET reads($x0)

define i32 @swap_32(i32 %a) {
  %r = call i32 @llvm.bswap.i32(i32 %a)
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = REVW %0  ; bit_operation
;>   $x0 = COPY %1
;>   RET reads($x0)

define i32 @extend_32(i8 %a) {
  %r = sext i8 %a to i32
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = SBFXW %0, 0, 8  ; extend_in_place
;>   $x0 = COPY %1
;>   RET reads($x0)

define i32 @signed_field_32(i32 %a) {
  %s = lshr i32 %a, 5
  %t = trunc i32 %s to i8
  %r = sext i8 %t to i32
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = SBFXW %0, 5, 8  ; shifted_field
;>   $x0 = COPY %1
;>   RET reads($x0)

define i32 @extend_and_shift_32(i16 %a) {
  %e = sext i16 %a to i32
  %r = shl i32 %e, 6
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = SBFIZW %0, 6, 16  ; extend_in_place_and_shift
;>   $x0 = COPY %1
;>   RET reads($x0)

define i32 @insert_32(i32 %a, i32 %b) {
  %x = and i32 %a, -32
  %y = and i32 %b, 31
  %r = or i32 %x, %y
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = BFIW %0, %1, 0, 5  ; insert_low_bits
;>   $x0 = COPY %2
;>   RET reads($x0)

define i64 @shift_64(i64 %a, i64 %n) {
  %r = ashr i64 %a, %n
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = ASRXv %0, %1  ; shift
;>   $x0 = COPY %2
;>   RET reads($x0)

define i64 @shift_masked_64(i64 %a, i64 %n) {
  %m = and i64 %n, 63
  %r = shl i64 %a, %m
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = LSLXv %0, %1  ; shift_masked
;>   $x0 = COPY %2
;>   RET reads($x0)

define i64 @shift_imm_64(i64 %a) {
  %r = lshr i64 %a, 9
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = LSRXi %0, 9  ; shift_imm
;>   $x0 = COPY %1
;>   RET reads($x0)

define i64 @rotate_imm_64(i64 %a) {
  %x = lshr i64 %a, 8
  %y = shl i64 %a, 56
  %r = or i64 %x, %y
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = EXTRX %0, %0, 8  ; rotate_imm
;>   $x0 = COPY %1
;>   RET reads($x0)

define i64 @rotate_left_64(i64 %a, i64 %n) {
  %r = call i64 @llvm.fshl.i64(i64 %a, i64 %a, i64 %n)
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = NEGX %1  ; negate
;>   %3:gpr = RORXv %0, %2  ; shift
;>   $x0 = COPY %3
;>   RET reads($x0)

define i64 @rotate_right_64(i64 %a, i64 %n) {
  %r = call i64 @llvm.fshr.i64(i64 %a, i64 %a, i64 %n)
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = RORXv %0, %1  ; shift
;>   $x0 = COPY %2
;>   RET reads($x0)

define i64 @funnel_64(i64 %a, i64 %b) {
  %x = shl i64 %a, 8
  %y = lshr i64 %b, 56
  %r = or i64 %x, %y
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = EXTRX %0, %1, 56  ; funnel
;>   $x0 = COPY %2
;>   RET reads($x0)

define i64 @trailing_zeros_64(i64 %a) {
  %r = call i64 @llvm.cttz.i64(i64 %a, i1 false)
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = RBITX %0  ; bit_operation
;>   %2:gpr = CLZX %1  ; bit_operation
;>   $x0 = COPY %2
;>   RET reads($x0)

define i64 @swap_64(i64 %a) {
  %r = call i64 @llvm.bswap.i64(i64 %a)
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = REVX %0  ; bit_operation
;>   $x0 = COPY %1
;>   RET reads($x0)

define i64 @extend_64(i8 %a) {
  %r = sext i8 %a to i64
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = SBFXX %0, 0, 8  ; G_SEXT
;>   $x0 = COPY %1
;>   RET reads($x0)

define i64 @signed_field_64(i64 %a) {
  %s = lshr i64 %a, 5
  %t = trunc i64 %s to i8
  %r = sext i8 %t to i64
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = SBFXX %0, 5, 8  ; shifted_field
;>   $x0 = COPY %1
;>   RET reads($x0)

define i64 @extend_and_shift_64(i16 %a) {
  %e = sext i16 %a to i64
  %r = shl i64 %e, 6
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = SBFIZX %0, 6, 16  ; extend_and_shift
;>   $x0 = COPY %1
;>   RET reads($x0)

define i64 @insert_64(i64 %a, i64 %b) {
  %x = and i64 %a, -32
  %y = and i64 %b, 31
  %r = or i64 %x, %y
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = BFIX %0, %1, 0, 5  ; insert_low_bits
;>   $x0 = COPY %2
;>   RET reads($x0)

define i64 @already_extended(i32 %a, i32 %b) {
  %s = add i32 %a, %b
  %r = zext i32 %s to i64
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = ADDWrr %0, %1  ; zero_extended_operation
;>   $x0 = COPY %2
;>   RET reads($x0)
