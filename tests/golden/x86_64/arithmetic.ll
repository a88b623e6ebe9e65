; Sums by LEA, logic, shifts, products and quotients.
;! options: -O2
;! also: -O0
;! show: asm
target triple = "x86_64-linux-gnu"

define i32 @add(i32 %a, i32 %b) {
  %s = add i32 %a, %b
  %t = xor i32 %s, %a
  %r = add i32 %t, 1
  ret i32 %r
}
;>   addl %edi, %esi
;>   xorl %edi, %esi
;>   leal 1(%rsi), %eax
;>   ret

define i32 @add_in_place(i32 %a, i32 %b) {
  %s = mul i32 %a, %b
  %t = add i32 %s, %b
  %u = or i32 %t, %a
  %r = add i32 %u, 77
  ret i32 %r
}
;>   movq %rdi, %rax
;>   imull %esi, %eax
;>   addl %esi, %eax
;>   orl %edi, %eax
;>   addl $77, %eax
;>   ret

define i64 @add_scaled(i64 %a, i64 %b) {
  %s = shl i64 %b, 3
  %r = add i64 %a, %s
  ret i64 %r
}
;>   leaq (%rdi,%rsi,8), %rax
;>   ret

define i64 @add_three(i64 %a, i64 %b) {
  %s = add i64 %a, %b
  %r = add i64 %s, 12
  ret i64 %r
}
;>   leaq 12(%rdi,%rsi,1), %rax
;>   ret

define i32 @add_three_scaled(i32 %a, i32 %b) {
  %t = shl i32 %b, 2
  %s = add i32 %a, %t
  %r = add i32 %s, -5
  ret i32 %r
}
;>   leal -5(%rdi,%rsi,4), %eax
;>   ret

define ptr @field_of_element(ptr %p, i64 %i) {
  %q = getelementptr i8, ptr %p, i64 24
  %r = getelementptr i32, ptr %q, i64 %i
  ret ptr %r
}
;>   leaq 24(%rdi,%rsi,4), %rax
;>   ret

define ptr @move_back(ptr %p, i64 %i) {
  %n = sub i64 0, %i
  %r = getelementptr i8, ptr %p, i64 %n
  ret ptr %r
}
;>   subq %rsi, %rdi
;>   movq %rdi, %rax
;>   ret

define i64 @subtract(i64 %a, i64 %b) {
  %s = sub i64 %a, %b
  %t = and i64 %s, %a
  %n = sub i64 0, %t
  %u = xor i64 %n, -1
  %r = or i64 %u, 640
  ret i64 %r
}
;>   movq %rdi, %rax
;>   subq %rsi, %rax
;>   andq %rdi, %rax
;>   negq %rax
;>   notq %rax
;>   orq $640, %rax
;>   ret

define i64 @masks(i64 %a, i64 %b) {
  %s = and i64 %a, 4026531840
  %t = and i64 %b, -64
  %u = xor i64 %s, 9
  %r = sub i64 %u, %t
  ret i64 %r
}
;>   andl $-268435456, %edi
;>   andq $-64, %rsi
;>   xorq $9, %rdi
;>   subq %rsi, %rdi
;>   movq %rdi, %rax
;>   ret

define i128 @pairs(i128 %a, i128 %b, i128 %c) {
  %s = add i128 %a, %b
  %r = sub i128 %s, %c
  ret i128 %r
}
;>   addq %rdx, %rdi
;>   adcq %rcx, %rsi
;>   subq %r8, %rdi
;>   sbbq %r9, %rsi
;>   movq %rdi, %rax
;>   movq %rsi, %rdx
;>   ret

define i32 @shifts(i32 %a, i32 %n) {
  %m = and i32 %n, 31
  %s = ashr i32 %a, %m
  %t = lshr i32 %s, 3
  %r = shl i32 %t, 1
  ret i32 %r
}
;>   movq %rsi, %rcx
;>   sarl %cl, %edi
;>   shrl $3, %edi
;>   leal (%rdi,%rdi), %eax
;>   ret

define i64 @rotations(i64 %a, i64 %n) {
  %s = call i64 @llvm.fshr.i64(i64 %a, i64 %a, i64 %n)
  %t = call i64 @llvm.fshl.i64(i64 %s, i64 %s, i64 7)
  %u = call i64 @llvm.bswap.i64(i64 %t)
  %r = call i64 @llvm.fshl.i64(i64 %u, i64 %u, i64 %a)
  ret i64 %r
}
;>   movq %rsi, %rcx
;>   movq %rdi, %rax
;>   rorq %cl, %rax
;>   rorq $57, %rax
;>   bswapq %rax
;>   movq %rdi, %rcx
;>   rolq %cl, %rax
;>   ret

define i32 @by_constants(i32 %a, i32 %b) {
  %s = mul i32 %a, 9
  %t = mul i32 %b, 1000
  %r = xor i32 %s, %t
  ret i32 %r
}
;>   leal (%rdi,%rdi,8), %eax
;>   imull $1000, %esi, %ecx
;>   xorl %ecx, %eax
;>   ret

define i128 @whole_product(i64 %a, i64 %b) {
  %x = zext i64 %a to i128
  %y = zext i64 %b to i128
  %r = mul i128 %x, %y
  ret i128 %r
}
;>   movq %rdi, %rax
;>   mulq %rsi
;>   ret

define i32 @by_reciprocals(i32 %a, i32 %b) {
  %s = udiv i32 %a, 10
  %t = sdiv i32 %b, 3
  %r = xor i32 %s, %t
  ret i32 %r
}
;>   movl $-858993459, %ecx
;>   movl %edi, %eax
;>   imulq %rcx, %rax
;>   shrq $32, %rax
;>   shrl $3, %eax
;>   movl $1431655766, %edx
;>   movslq %esi, %rcx
;>   movslq %edx, %rdx
;>   imulq %rdx, %rcx
;>   shrq $32, %rcx
;>   sarl $31, %esi
;>   subl %esi, %ecx
;>   xorl %ecx, %eax
;>   ret

define i64 @by_reciprocal(i64 %a) {
  %r = udiv i64 %a, 10
  ret i64 %r
}
;>   movabsq $-3689348814741910323, %rcx
;>   movq %rdi, %rax
;>   mulq %rcx
;>   shrq $3, %rdx
;>   movq %rdx, %rax
;>   ret

define i64 @divide(i64 %a, i64 %b) {
  %s = udiv i64 %a, %b
  %r = srem i64 %s, %a
  ret i64 %r
}
;>   movq %rdi, %rax
;>   xorl %edx, %edx
;>   divq %rsi
;>   cqto
;>   idivq %rdi
;>   movq %rdx, %rax
;>   ret

define i64 @constants(i64 %a) {
  %s = xor i64 %a, 81985529216486895
  %t = or i64 %s, 4026531840
  %r = udiv i64 -7, %t
  ret i64 %r
}
;>   movabsq $81985529216486895, %rax
;>   xorq %rax, %rdi
;>   movl $-268435456, %eax
;>   orq %rax, %rdi
;>   movq $-7, %rax
;>   xorl %edx, %edx
;>   divq %rdi
;>   ret

define i64 @extensions(i8 %a, i16 %b, i32 %c, i1 %d) {
  %s = zext i8 %a to i64
  %t = sext i16 %b to i64
  %m = mul i32 %c, %c
  %u = sext i32 %m to i64
  %v = sext i1 %d to i64
  %w = xor i64 %s, %t
  %x = or i64 %u, %v
  %r = sub i64 %w, %x
  ret i64 %r
}
;>   movzbl %dil, %eax
;>   movswq %si, %rsi
;>   imull %edx, %edx
;>   movslq %edx, %rdx
;>   andl $1, %ecx
;>   negq %rcx
;>   xorq %rsi, %rax
;>   orq %rcx, %rdx
;>   subq %rdx, %rax
;>   ret

define i32 @in_place(i32 %a, i32 %b, i1 %c) {
  %s = and i32 %a, 255
  %t = shl i32 %b, 16
  %u = ashr i32 %t, 16
  %v = zext i1 %c to i32
  %w = xor i32 %s, %u
  %r = or i32 %w, %v
  ret i32 %r
}
;>   movzbl %dil, %eax
;>   movswl %si, %ecx
;>   andl $1, %edx
;>   xorl %ecx, %eax
;>   orl %edx, %eax
;>   ret

; At -O0 nothing turns these into a sum and a shift.
define i32 @as_written(i32 %a) {
  %s = sub i32 %a, 5
  %r = mul i32 %s, 16
  ret i32 %r
}
;>   leal -5(%rdi), %eax
;>   shll $4, %eax
;>   ret

define i64 @result_extended(i64 %a, i64 %b) {
  %s = udiv i64 %a, %b
  %t = trunc i64 %s to i32
  %r = sext i32 %t to i64
  ret i64 %r
}
;>   movq %rdi, %rax
;>   xorl %edx, %edx
;>   divq %rsi
;>   cltq
;>   ret

define i64 @low_word(i64 %a) {
  %t = trunc i64 %a to i32
  %r = zext i32 %t to i64
  ret i64 %r
}
;>   movl %edi, %eax
;>   ret
