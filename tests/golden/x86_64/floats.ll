; Scalar floats in SSE registers, and `long double` on the x87.
;! options: -O2
;! also: -O0
;! show: asm
target triple = "x86_64-linux-gnu"

define double @arithmetic(double %a, double %b, ptr %p) {
  %s = fdiv double %a, %b
  %c = load double, ptr %p
  %t = fadd double %s, %c
  %r = call double @llvm.sqrt.f64(double %t)
  ret double %r
}
;>   divsd %xmm1, %xmm0
;>   addsd (%rdi), %xmm0
;>   sqrtsd %xmm0, %xmm0
;>   ret

define void @signs(ptr %p) {
  %a = load float, ptr %p
  %s = call float @llvm.fabs.f32(float %a)
  %t = fmul float %s, %a
  %u = fneg float %t
  store float %u, ptr %p
  ret void
}
;>   movss (%rdi), %xmm1
;>   movl $2147483647, %eax
;>   movd %eax, %xmm0
;>   andps %xmm1, %xmm0
;>   mulss %xmm1, %xmm0
;>   movl $-2147483648, %eax
;>   movd %eax, %xmm1
;>   xorps %xmm1, %xmm0
;>   movss %xmm0, (%rdi)
;>   ret

define i1 @equal(double %a) {
  %r = fcmp oeq double %a, 0.0
  ret i1 %r
}
;>   xorps %xmm1, %xmm1
;>   cmpeqsd %xmm1, %xmm0
;>   movd %xmm0, %eax
;>   andl $1, %eax
;>   ret

define i32 @less(float %a, float %b) {
  %c = fcmp olt float %a, %b
  %r = zext i1 %c to i32
  ret i32 %r
}
;>   ucomiss %xmm0, %xmm1
;>   seta %al
;>   movzbl %al, %eax
;>   ret

define i32 @words(i32 %a) {
  %s = uitofp i32 %a to float
  %t = fpext float %s to double
  %u = fmul double %t, 0.5
  %r = fptoui double %u to i32
  ret i32 %r
}
;>   movl %edi, %eax
;>   xorps %xmm0, %xmm0
;>   cvtsi2ssq %rax, %xmm0
;>   cvtss2sd %xmm0, %xmm0
;>   movabsq $4602678819172646912, %rax
;>   movq %rax, %xmm1
;>   mulsd %xmm1, %xmm0
;>   cvttsd2si %xmm0, %rax
;>   ret

define double @from_unsigned(i64 %a) {
  %r = uitofp i64 %a to double
  ret double %r
}
;>   movq %rdi, %rcx
;>   shrq $1, %rdi
;>   movq %rcx, %rax
;>   andl $1, %eax
;>   orq %rax, %rdi
;>   testq %rcx, %rcx
;>   cmovlq %rdi, %rcx
;>   xorps %xmm0, %xmm0
;>   cvtsi2sdq %rcx, %xmm0
;>   movq %xmm0, %rax
;>   addsd %xmm0, %xmm0
;>   movq %xmm0, %rcx
;>   cmovlq %rcx, %rax
;>   movq %rax, %xmm0
;>   ret

define i64 @to_unsigned(float %a) {
  %r = fptoui float %a to i64
  ret i64 %r
}
;>   movaps %xmm0, %xmm1
;>   movl $1593835520, %eax
;>   movd %eax, %xmm2
;>   cvttss2si %xmm0, %rcx
;>   subss %xmm2, %xmm0
;>   cvttss2si %xmm0, %rax
;>   movabsq $-9223372036854775808, %rdx
;>   xorq %rdx, %rax
;>   ucomiss %xmm1, %xmm2
;>   cmovaq %rcx, %rax
;>   ret

define fp128 @quad(fp128 %a) {
  %r = fneg fp128 %a
  ret fp128 %r
}
;>   movq %xmm0, %rcx
;>   movhlps %xmm0, %xmm0
;>   movq %xmm0, %rax
;>   movabsq $-9223372036854775808, %rdx
;>   xorq %rdx, %rax
;>   movq %rcx, %xmm0
;>   movq %rax, %xmm1
;>   movlhps %xmm1, %xmm0
;>   ret

define x86_fp80 @extended(x86_fp80 %a, double %b) {
  %c = fpext double %b to x86_fp80
  %r = fmul x86_fp80 %a, %c
  ret x86_fp80 %r
}
;>   subq $64, %rsp
;>   movq 72(%rsp), %rsi
;>   movzwl 80(%rsp), %edx
;>   movsd %xmm0, (%rsp)
;>   leaq 0(%rsp), %rax
;>   fldl (%rax)
;>   fstpt (%rax)
;>   movq (%rsp), %rcx
;>   movzwl 8(%rsp), %eax
;>   movq %rsi, 16(%rsp)
;>   movw %dx, 24(%rsp)
;>   movq %rcx, 32(%rsp)
;>   movw %ax, 40(%rsp)
;>   leaq 16(%rsp), %rax
;>   fldt 16(%rax)
;>   fldt (%rax)
;>   fmul %st(1), %st
;>   fstpt (%rax)
;>   fstp %st(0)
;>   movq 16(%rsp), %rcx
;>   movzwl 24(%rsp), %eax
;>   movq %rcx, 48(%rsp)
;>   movw %ax, 56(%rsp)
;>   leaq 48(%rsp), %rax
;>   fldt (%rax)
;>   addq $64, %rsp
;>   ret
