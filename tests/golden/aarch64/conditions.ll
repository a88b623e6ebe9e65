; Comparisons, and the branches and selects that use them.
;! options: -O2 --disable middle-end
;! also: -O0
target triple = "aarch64-linux-gnu"
declare void @act()

define i32 @choose_32(i32 %a, i32 %b, i32 %x) {
  %c = icmp ult i32 %a, %b
  %r = select i1 %c, i32 %x, i32 %b
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = COPY $x2
;>   $nzcv = CMPWrr %0, %1  ; choose
;>   %3:gpr = CSEL %2, %1, lo, $nzcv  ; choose
;>   $x0 = COPY %3
;>   RET reads($x0)

define i32 @or_zero_32(i32 %a, i32 %x) {
  %c = icmp sgt i32 %a, -9
  %r = select i1 %c, i32 %x, i32 0
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   $nzcv = CMNWri %0, 9  ; choose_or_constant
;>   %2:gpr = CSEL_zero %1, gt, $nzcv  ; choose_or_constant
;>   $x0 = COPY %2
;>   RET reads($x0)

define i32 @one_or_32(i32 %a, i32 %x) {
  %c = icmp eq i32 %a, 7
  %r = select i1 %c, i32 1, i32 %x
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   $nzcv = CMPWri %0, 7  ; choose_constant_or
;>   %2:gpr = CSINC_zero %1, ne, $nzcv  ; choose_constant_or
;>   $x0 = COPY %2
;>   RET reads($x0)

define i32 @both_32(i32 %a, i32 %b, i32 %x) {
  %c = icmp slt i32 %a, %b
  %d = icmp ne i32 %x, 3
  %e = and i1 %c, %d
  %r = select i1 %e, i32 %a, i32 %x
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = COPY $x2
;>   $nzcv = CMPWri %2, 3  ; choose
;>   %3:gpr = CSEL %0, %2, ne, $nzcv  ; choose
;>   $nzcv = CMPWrr %0, %1  ; choose
;>   %4:gpr = CSEL %3, %2, lt, $nzcv  ; choose
;>   $x0 = COPY %4
;>   RET reads($x0)

define i1 @either_32(i32 %a, i32 %b, i32 %x) {
  %c = icmp ugt i32 %a, %b
  %d = icmp sle i32 %x, %b
  %r = or i1 %c, %d
  ret i1 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = COPY $x2
;>   $nzcv = CMPWrr %0, %1  ; truth
;>   $nzcv = CCMPWrr %2, %1, 4, ls, $nzcv  ; truth
;>   %3:gpr = CSET le, $nzcv  ; truth
;>   $x0 = COPY %3
;>   RET reads($x0)

define i32 @least_32(i32 %a, i32 %b) {
  %r = call i32 @llvm.umin.i32(i32 %a, i32 %b)
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   $nzcv = CMPWrr %0, %1  ; extreme
;>   %2:gpr = CSEL %0, %1, lo, $nzcv  ; extreme
;>   $x0 = COPY %2
;>   RET reads($x0)

define i32 @abs_32(i32 %a) {
  %r = call i32 @llvm.abs.i32(i32 %a, i1 false)
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   $nzcv = CMPWri %0, 0  ; abs
;>   %1:gpr = CSNEG %0, %0, pl, $nzcv  ; abs
;>   $x0 = COPY %1
;>   RET reads($x0)

define i32 @count_32(i32 %n, i32 %a, i32 %b) {
  %c = icmp slt i32 %a, %b
  %e = zext i1 %c to i32
  %r = add i32 %n, %e
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = COPY $x2
;>   $nzcv = CMPWrr %1, %2  ; add_truth
;>   %3:gpr = CSINC %0, %0, ge, $nzcv  ; add_truth
;>   $x0 = COPY %3
;>   RET reads($x0)

define i32 @mask_32(i32 %a, i32 %b) {
  %c = icmp ult i32 %a, %b
  %r = sext i1 %c to i32
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   $nzcv = CMPWrr %0, %1  ; truth_mask
;>   %2:gpr = CSETM lo, $nzcv  ; truth_mask
;>   $x0 = COPY %2
;>   RET reads($x0)

define void @if_less_32(i32 %a, i32 %b) {
  %c = icmp slt i32 %a, %b
  br i1 %c, label %yes, label %no
yes:
  call void @act()
  ret void
no:
  ret void
}
;> bb.0:
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   $nzcv = CMPWrr %0, %1  ; branch
;>   Bcc lt, $nzcv, %bb.1  ; branch
;>   B %bb.2  ; jump
;> bb.1:
;>   BL @act, reads(), writes($x0-$x18, $x30, $v0-$v7, $v16-$v31, $nzcv)
;>   RET reads()
;> bb.2:
;>   RET reads()

define void @if_zero_32(i32 %a) {
  %c = icmp eq i32 %a, 0
  br i1 %c, label %yes, label %no
yes:
  call void @act()
  ret void
no:
  ret void
}
;> bb.0:
;>   %0:gpr = COPY $x0
;>   unlikely guessed CBZW %0, %bb.1  ; branch_on_zero
;>   B %bb.2  ; jump
;> bb.1:
;>   BL @act, reads(), writes($x0-$x18, $x30, $v0-$v7, $v16-$v31, $nzcv)
;>   RET reads()
;> bb.2:
;>   RET reads()

define void @if_bit_32(i32 %a) {
  %m = and i32 %a, 64
  %c = icmp ne i32 %m, 0
  br i1 %c, label %yes, label %no
yes:
  call void @act()
  ret void
no:
  ret void
}
;> bb.0:
;>   %0:gpr = COPY $x0
;>   TBNZ %0, 6, %bb.1  ; branch_on_bit
;>   B %bb.2  ; jump
;> bb.1:
;>   BL @act, reads(), writes($x0-$x18, $x30, $v0-$v7, $v16-$v31, $nzcv)
;>   RET reads()
;> bb.2:
;>   RET reads()

define void @if_bits_32(i32 %a) {
  %m = and i32 %a, 96
  %c = icmp ne i32 %m, 0
  br i1 %c, label %yes, label %no
yes:
  call void @act()
  ret void
no:
  ret void
}
;> bb.0:
;>   %0:gpr = COPY $x0
;>   $nzcv = TSTWri %0, 96  ; branch
;>   likely guessed Bcc ne, $nzcv, %bb.1  ; branch
;>   B %bb.2  ; jump
;> bb.1:
;>   BL @act, reads(), writes($x0-$x18, $x30, $v0-$v7, $v16-$v31, $nzcv)
;>   RET reads()
;> bb.2:
;>   RET reads()

define void @if_negative_32(i32 %a) {
  %c = icmp slt i32 %a, 0
  br i1 %c, label %yes, label %no
yes:
  call void @act()
  ret void
no:
  ret void
}
;> bb.0:
;>   %0:gpr = COPY $x0
;>   unlikely guessed TBNZ %0, 31, %bb.1  ; branch_on_negative
;>   B %bb.2  ; jump
;> bb.1:
;>   BL @act, reads(), writes($x0-$x18, $x30, $v0-$v7, $v16-$v31, $nzcv)
;>   RET reads()
;> bb.2:
;>   RET reads()

define void @if_positive_32(i32 %a) {
  %c = icmp sgt i32 %a, -1
  br i1 %c, label %yes, label %no
yes:
  call void @act()
  ret void
no:
  ret void
}
;> bb.0:
;>   %0:gpr = COPY $x0
;>   likely guessed TBZ %0, 31, %bb.1  ; branch_on_positive
;>   B %bb.2  ; jump
;> bb.1:
;>   BL @act, reads(), writes($x0-$x18, $x30, $v0-$v7, $v16-$v31, $nzcv)
;>   RET reads()
;> bb.2:
;>   RET reads()

define i64 @choose_64(i64 %a, i64 %b, i64 %x) {
  %c = icmp ult i64 %a, %b
  %r = select i1 %c, i64 %x, i64 %b
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = COPY $x2
;>   $nzcv = CMPXrr %0, %1  ; choose
;>   %3:gpr = CSEL %2, %1, lo, $nzcv  ; choose
;>   $x0 = COPY %3
;>   RET reads($x0)

define i64 @or_zero_64(i64 %a, i64 %x) {
  %c = icmp sgt i64 %a, -9
  %r = select i1 %c, i64 %x, i64 0
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   $nzcv = CMNXri %0, 9  ; choose_or_constant
;>   %2:gpr = CSEL_zero %1, gt, $nzcv  ; choose_or_constant
;>   $x0 = COPY %2
;>   RET reads($x0)

define i64 @one_or_64(i64 %a, i64 %x) {
  %c = icmp eq i64 %a, 7
  %r = select i1 %c, i64 1, i64 %x
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   $nzcv = CMPXri %0, 7  ; choose_constant_or
;>   %2:gpr = CSINC_zero %1, ne, $nzcv  ; choose_constant_or
;>   $x0 = COPY %2
;>   RET reads($x0)

define i64 @both_64(i64 %a, i64 %b, i64 %x) {
  %c = icmp slt i64 %a, %b
  %d = icmp ne i64 %x, 3
  %e = and i1 %c, %d
  %r = select i1 %e, i64 %a, i64 %x
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = COPY $x2
;>   $nzcv = CMPXri %2, 3  ; choose
;>   $nzcv = CCMPXrr %0, %1, 0, ne, $nzcv  ; choose
;>   %3:gpr = CSEL %0, %2, lt, $nzcv  ; choose
;>   $x0 = COPY %3
;>   RET reads($x0)

define i1 @either_64(i64 %a, i64 %b, i64 %x) {
  %c = icmp ugt i64 %a, %b
  %d = icmp sle i64 %x, %b
  %r = or i1 %c, %d
  ret i1 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = COPY $x2
;>   $nzcv = CMPXrr %0, %1  ; truth
;>   $nzcv = CCMPXrr %2, %1, 4, ls, $nzcv  ; truth
;>   %3:gpr = CSET le, $nzcv  ; truth
;>   $x0 = COPY %3
;>   RET reads($x0)

define i64 @least_64(i64 %a, i64 %b) {
  %r = call i64 @llvm.umin.i64(i64 %a, i64 %b)
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   $nzcv = CMPXrr %0, %1  ; extreme
;>   %2:gpr = CSEL %0, %1, lo, $nzcv  ; extreme
;>   $x0 = COPY %2
;>   RET reads($x0)

define i64 @abs_64(i64 %a) {
  %r = call i64 @llvm.abs.i64(i64 %a, i1 false)
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   $nzcv = CMPXri %0, 0  ; abs
;>   %1:gpr = CSNEG %0, %0, pl, $nzcv  ; abs
;>   $x0 = COPY %1
;>   RET reads($x0)

define i64 @count_64(i64 %n, i64 %a, i64 %b) {
  %c = icmp slt i64 %a, %b
  %e = zext i1 %c to i64
  %r = add i64 %n, %e
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = COPY $x2
;>   $nzcv = CMPXrr %1, %2  ; add_truth
;>   %3:gpr = CSINC %0, %0, ge, $nzcv  ; add_truth
;>   $x0 = COPY %3
;>   RET reads($x0)

define i64 @mask_64(i64 %a, i64 %b) {
  %c = icmp ult i64 %a, %b
  %r = sext i1 %c to i64
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   $nzcv = CMPXrr %0, %1  ; truth_mask
;>   %2:gpr = CSETM lo, $nzcv  ; truth_mask
;>   $x0 = COPY %2
;>   RET reads($x0)

define void @if_less_64(i64 %a, i64 %b) {
  %c = icmp slt i64 %a, %b
  br i1 %c, label %yes, label %no
yes:
  call void @act()
  ret void
no:
  ret void
}
;> bb.0:
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   $nzcv = CMPXrr %0, %1  ; branch
;>   Bcc lt, $nzcv, %bb.1  ; branch
;>   B %bb.2  ; jump
;> bb.1:
;>   BL @act, reads(), writes($x0-$x18, $x30, $v0-$v7, $v16-$v31, $nzcv)
;>   RET reads()
;> bb.2:
;>   RET reads()

define void @if_zero_64(i64 %a) {
  %c = icmp eq i64 %a, 0
  br i1 %c, label %yes, label %no
yes:
  call void @act()
  ret void
no:
  ret void
}
;> bb.0:
;>   %0:gpr = COPY $x0
;>   unlikely guessed CBZX %0, %bb.1  ; branch_on_zero
;>   B %bb.2  ; jump
;> bb.1:
;>   BL @act, reads(), writes($x0-$x18, $x30, $v0-$v7, $v16-$v31, $nzcv)
;>   RET reads()
;> bb.2:
;>   RET reads()

define void @if_bit_64(i64 %a) {
  %m = and i64 %a, 64
  %c = icmp ne i64 %m, 0
  br i1 %c, label %yes, label %no
yes:
  call void @act()
  ret void
no:
  ret void
}
;> bb.0:
;>   %0:gpr = COPY $x0
;>   %1:gpr = ANDXri %0, 64  ; and_imm
;>   likely guessed CBNZW %1, %bb.1  ; branch_on_zero
;>   B %bb.2  ; jump
;> bb.1:
;>   BL @act, reads(), writes($x0-$x18, $x30, $v0-$v7, $v16-$v31, $nzcv)
;>   RET reads()
;> bb.2:
;>   RET reads()

define void @if_bits_64(i64 %a) {
  %m = and i64 %a, 96
  %c = icmp ne i64 %m, 0
  br i1 %c, label %yes, label %no
yes:
  call void @act()
  ret void
no:
  ret void
}
;> bb.0:
;>   %0:gpr = COPY $x0
;>   %1:gpr = ANDXri %0, 96  ; and_imm
;>   likely guessed CBNZW %1, %bb.1  ; branch_on_zero
;>   B %bb.2  ; jump
;> bb.1:
;>   BL @act, reads(), writes($x0-$x18, $x30, $v0-$v7, $v16-$v31, $nzcv)
;>   RET reads()
;> bb.2:
;>   RET reads()

define void @if_negative_64(i64 %a) {
  %c = icmp slt i64 %a, 0
  br i1 %c, label %yes, label %no
yes:
  call void @act()
  ret void
no:
  ret void
}
;> bb.0:
;>   %0:gpr = COPY $x0
;>   unlikely guessed TBNZ %0, 63, %bb.1  ; branch_on_negative
;>   B %bb.2  ; jump
;> bb.1:
;>   BL @act, reads(), writes($x0-$x18, $x30, $v0-$v7, $v16-$v31, $nzcv)
;>   RET reads()
;> bb.2:
;>   RET reads()

define void @if_positive_64(i64 %a) {
  %c = icmp sgt i64 %a, -1
  br i1 %c, label %yes, label %no
yes:
  call void @act()
  ret void
no:
  ret void
}
;> bb.0:
;>   %0:gpr = COPY $x0
;>   likely guessed TBZ %0, 63, %bb.1  ; branch_on_positive
;>   B %bb.2  ; jump
;> bb.1:
;>   BL @act, reads(), writes($x0-$x18, $x30, $v0-$v7, $v16-$v31, $nzcv)
;>   RET reads()
;> bb.2:
;>   RET reads()

define void @if_true(i1 %c) {
  br i1 %c, label %yes, label %no
yes:
  call void @act()
  ret void
no:
  ret void
}
;> bb.0:
;>   %0:gpr = COPY $x0
;>   TBNZ %0, 0, %bb.1  ; branch_on_truth
;>   B %bb.2  ; jump
;> bb.1:
;>   BL @act, reads(), writes($x0-$x18, $x30, $v0-$v7, $v16-$v31, $nzcv)
;>   RET reads()
;> bb.2:
;>   RET reads()

define i1 @less_wide(i128 %a, i128 %b) {
  %r = icmp sle i128 %a, %b
  ret i1 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = COPY $x2
;>   %3:gpr = COPY $x3
;>   $nzcv = CMPXrr %2, %0  ; truth
;>   $nzcv = SBCSX %3, %1, $nzcv  ; truth
;>   %4:gpr = CSET ge, $nzcv  ; truth
;>   $x0 = COPY %4
;>   RET reads($x0)

define double @choose_real(double %a, double %b) {
  %c = fcmp olt double %a, %b
  %r = select i1 %c, double %a, double %b
  ret double %r
}
;>   %0:fpr = COPY $v0
;>   %1:fpr = COPY $v1
;>   $nzcv = FCMPD %0, %1  ; choose_float
;>   %2:fpr = FCSEL %0, %1, mi, $nzcv  ; choose_float
;>   $v0 = COPY %2
;>   RET reads($v0)

define i32 @switch(i32 %a) {
  switch i32 %a, label %other [i32 0, label %b0 i32 1, label %b1 i32 2, label %b2 i32 3, label %b3 i32 5, label %b4]
b0:
  ret i32 7
b1:
  ret i32 9
b2:
  ret i32 1
b3:
  ret i32 4
b4:
  ret i32 8
other:
  ret i32 0
}
;>   %jump-table.0 = [%bb.2, %bb.3, %bb.4, %bb.5, %bb.7, %bb.6]
;> bb.0:
;>   %0:gpr = COPY $x0
;>   %1:gpr = UBFXX %0, 0, 32  ; G_ZEXT
;>   $nzcv = CMPXri %1, 5  ; branch
;>   unlikely guessed Bcc hi, $nzcv, %bb.7  ; branch
;>   B %bb.1  ; jump
;> bb.1:
;>   $x16 = TableJump %1, %jump-table.0  ; jump_table
;> bb.2:
;>   %2:gpr = MOVZW 7, 0  ; constant_halfword
;>   $x0 = COPY %2
;>   RET reads($x0)
;> bb.3:
;>   %3:gpr = MOVZW 9, 0  ; constant_halfword
;>   $x0 = COPY %3
;>   RET reads($x0)
;> bb.4:
;>   %4:gpr = MOVZW 1, 0  ; constant_halfword
;>   $x0 = COPY %4
;>   RET reads($x0)
;> bb.5:
;>   %5:gpr = MOVZW 4, 0  ; constant_halfword
;>   $x0 = COPY %5
;>   RET reads($x0)
;> bb.6:
;>   %6:gpr = MOVZW 8, 0  ; constant_halfword
;>   $x0 = COPY %6
;>   RET reads($x0)
;> bb.7:
;>   %7:gpr = MOVZW 0, 0  ; constant_halfword
;>   $x0 = COPY %7
;>   RET reads($x0)

define i32 @computed(i1 %c) {
  %to = select i1 %c, ptr blockaddress(@computed, %one), ptr blockaddress(@computed, %two)
  indirectbr ptr %to, [label %one, label %two]
one:
  ret i32 1
two:
  ret i32 2
}
;>   %jump-table.0 = [%bb.1, %bb.2]
;> bb.0:
;>   %0:gpr = COPY $x0
;>   %1:gpr = MOVaddress @block.35.0, @block.35.0  ; global_address
;>   %2:gpr = MOVaddress @block.35.1, @block.35.1  ; global_address
;>   $nzcv = TSTWri %0, 1  ; choose
;>   %3:gpr = CSEL %1, %2, ne, $nzcv  ; choose
;>   BR %3, %jump-table.0  ; jump_indirect
;> bb.1 label @block.35.0:
;>   %4:gpr = MOVZW 1, 0  ; constant_halfword
;>   $x0 = COPY %4
;>   RET reads($x0)
;> bb.2 label @block.35.1:
;>   %5:gpr = MOVZW 2, 0  ; constant_halfword
;>   $x0 = COPY %5
;>   RET reads($x0)

define i32 @checked(i32 %a) {
  %c = icmp eq i32 %a, 3
  br i1 %c, label %bad, label %good
bad:
  call void @llvm.trap()
  unreachable
good:
  ret i32 %a
}
;> bb.0:
;>   %0:gpr = COPY $x0
;>   $nzcv = CMPWri %0, 3  ; branch
;>   Bcc eq, $nzcv, %bb.1  ; branch
;>   B %bb.2  ; jump
;> bb.1:
;>   BRK  ; trap
;>   G_UNREACHABLE
;> bb.2:
;>   $x0 = COPY %0
;>   RET reads($x0)
