; What BMI, LZCNT, POPCNT and SSE4.1 add.
;! options: -O2
;! options: -O2 --cpu haswell
;! also: -O0
;! show: asm
target triple = "x86_64-linux-gnu"

define i32 @and_not(i32 %a, i32 %b) {
  %n = xor i32 %a, -1
  %r = and i32 %n, %b
  ret i32 %r
}
;> == -O2
;>   notl %edi
;>   andl %esi, %edi
;>   movq %rdi, %rax
;>   ret
;> == -O2 --cpu haswell
;>   andnl %esi, %edi, %eax
;>   ret

define i64 @clear_lowest_bit(i64 %a) {
  %n = add i64 %a, -1
  %r = and i64 %n, %a
  ret i64 %r
}
;> == -O2
;>   leaq -1(%rdi), %rax
;>   andq %rdi, %rax
;>   ret
;> == -O2 --cpu haswell
;>   blsrq %rdi, %rax
;>   ret

define i64 @shift(i64 %a, i64 %n) {
  %r = shl i64 %a, %n
  ret i64 %r
}
;> == -O2
;>   movq %rsi, %rcx
;>   shlq %cl, %rdi
;>   movq %rdi, %rax
;>   ret
;> == -O2 --cpu haswell
;>   shlxq %rsi, %rdi, %rax
;>   ret

define i32 @leading_zeros(i32 %a) {
  %r = call i32 @llvm.ctlz.i32(i32 %a, i1 false)
  ret i32 %r
}
;> == -O2
;>   bsrl %edi, %eax
;>   movl $63, %ecx
;>   cmovel %ecx, %eax
;>   xorl $31, %eax
;>   ret
;> == -O2 --cpu haswell
;>   lzcntl %edi, %eax
;>   ret

define i64 @trailing_zeros(i64 %a) {
  %r = call i64 @llvm.cttz.i64(i64 %a, i1 false)
  ret i64 %r
}
;> == -O2
;>   bsfq %rdi, %rax
;>   movl $64, %ecx
;>   cmoveq %rcx, %rax
;>   ret
;> == -O2 --cpu haswell
;>   tzcntq %rdi, %rax
;>   ret

define double @round_down(double %a) {
  %r = call double @llvm.floor.f64(double %a)
  ret double %r
}
;> == -O2
;>   pushq %rax
;>   call floor@PLT
;>   popq %rcx
;>   ret
;> == -O2 --cpu haswell
;>   roundsd $9, %xmm0, %xmm0
;>   ret
