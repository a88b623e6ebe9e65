; Atomic accesses, fences, thread-locals and hints.
;! options: -O2
;! also: -O0
;! show: asm
;! skip: long_jump
target triple = "x86_64-linux-gnu"

@own = internal thread_local global i32 0, align 4

define void @store_in_order(ptr %p, i32 %a) {
  store atomic i32 %a, ptr %p seq_cst, align 4
  ret void
}
;>   movl %esi, (%rdi)
;>   mfence
;>   ret

define i8 @exchange(ptr %p, i8 %a) {
  %r = atomicrmw xchg ptr %p, i8 %a acquire
  ret i8 %r
}
;>   xchgb %sil, (%rdi)
;>   movzbl %sil, %eax
;>   ret

define i64 @add_and_subtract(ptr %p, i64 %a) {
  %s = atomicrmw add ptr %p, i64 %a seq_cst
  %r = atomicrmw sub ptr %p, i64 %s monotonic
  ret i64 %r
}
;>   lock xaddq %rsi, (%rdi)
;>   movq %rsi, %rax
;>   negq %rax
;>   lock xaddq %rax, (%rdi)
;>   movq %rax, %rax
;>   ret

define i16 @by_a_loop(ptr %p, i16 %a) {
  %r = atomicrmw or ptr %p, i16 %a seq_cst
  ret i16 %r
}
;>   movzwl (%rdi), %r8d
;> .LBB4_2:
;>   movq %rsi, %rdx
;>   orl %r8d, %edx
;>   movq %r8, %rax
;>   lock cmpxchgw %dx, (%rdi)
;>   movzwl %ax, %ecx
;>   cmpw %r8w, %cx
;>   movq %rcx, %r8
;>   jne .LBB4_2
;>   movq %rcx, %rax
;>   ret

define void @fences() {
  fence acquire
  fence seq_cst
  ret void
}
;>   mfence
;>   ret

define i32 @thread_local() {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @own)
  %r = load i32, ptr %p
  ret i32 %r
}
;>   movq %fs:0, %rax
;>   leaq own@TPOFF(%rax), %rax
;>   movl (%rax), %eax
;>   ret

define void @hints(ptr %p) {
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 3, i32 1)
  call void @llvm.x86.sse2.pause()
  ret void
}
;>   prefetcht0 (%rdi)
;>   pause
;>   ret

define i64 @cycles() {
  call void @llvm.debugtrap()
  %r = call i64 @llvm.readcyclecounter()
  ret i64 %r
}
;>   int3
;>   rdtsc
;>   shlq $32, %rdx
;>   orq %rax, %rdx
;>   movq %rdx, %rax
;>   ret

define i64 @saved_state() {
  %r = call i64 @llvm.x86.xgetbv(i32 0)
  ret i64 %r
}
;>   xorl %ecx, %ecx
;>   xgetbv
;>   shlq $32, %rdx
;>   orq %rax, %rdx
;>   movq %rdx, %rax
;>   ret

define void @long_jump(ptr %buffer) {
  call void @llvm.eh.sjlj.longjmp(ptr %buffer)
  unreachable
}
;>   movq %rdi, %rdx
;>   movq (%rdx), %rbp
;>   movq 8(%rdx), %rcx
;>   movq 24(%rdx), %r15
;>   movq 16(%rdx), %rsp
;>   movl $1, %eax
;>   jmp *%rcx
