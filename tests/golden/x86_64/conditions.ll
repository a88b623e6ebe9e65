; Comparisons, and the branches and conditional moves that use them.
;! options: -O2 --disable middle-end
;! also: -O0
;! also: -O2 --disable widen-phis
;! show: asm
target triple = "x86_64-linux-gnu"

declare void @act(i32)

define i32 @choose(i32 %a, i32 %b, i32 %x) {
  %c = icmp ult i32 %a, %b
  %r = select i1 %c, i32 %x, i32 %b
  ret i32 %r
}
;>   cmpl %esi, %edi
;>   cmovbl %edx, %esi
;>   movq %rsi, %rax
;>   ret

define ptr @choose_by_bit(i64 %a, i64 %n, ptr %p, ptr %q) {
  %s = lshr i64 %a, %n
  %b = and i64 %s, 1
  %c = icmp eq i64 %b, 0
  %r = select i1 %c, ptr %p, ptr %q
  ret ptr %r
}
;>   movq %rcx, %rax
;>   movq %rsi, %rcx
;>   shrq %cl, %rdi
;>   andl $1, %edi
;>   cmoveq %rdx, %rax
;>   ret

define i32 @extremes(i32 %a, i32 %b) {
  %s = call i32 @llvm.smin.i32(i32 %a, i32 %b)
  %r = call i32 @llvm.abs.i32(i32 %s, i1 false)
  ret i32 %r
}
;>   cmpl %esi, %edi
;>   cmovgl %esi, %edi
;>   movq %rdi, %rax
;>   negl %eax
;>   cmovsl %edi, %eax
;>   ret

define i1 @truth(i16 %a) {
  %r = icmp sgt i16 %a, 300
  ret i1 %r
}
;>   cmpw $300, %di
;>   setg %al
;>   movzbl %al, %eax
;>   ret

define i8 @truth_as_byte(i128 %a, i128 %b) {
  %c = icmp sgt i128 %a, %b
  %r = zext i1 %c to i8
  ret i8 %r
}
;>   cmpq %rdi, %rdx
;>   sbbq %rsi, %rcx
;>   setl %al
;>   movzbl %al, %eax
;>   ret

define i64 @truth_as_number(i32 %a) {
  %b = and i32 %a, 12
  %c = icmp ne i32 %b, 0
  %r = zext i1 %c to i64
  ret i64 %r
}
;>   testb $12, %dil
;>   setne %al
;>   movzbl %al, %eax
;>   ret

define void @on_memory(ptr %p) {
  %a = load i8, ptr %p
  %c = icmp eq i8 %a, 47
  br i1 %c, label %yes, label %no
yes:
  call void @act(i32 0)
  br label %no
no:
  ret void
}
;>   cmpb $47, (%rdi)
;>   jne .LBB7_2
;>   pushq %rax
;>   xorl %edi, %edi
;>   call act@PLT
;>   popq %rcx
;>   ret
;> .LBB7_2:
;>   ret

define void @on_a_result(i32 %a, i32 %b) {
  %s = xor i32 %a, %b
  %t = sub i32 %s, %a
  %c = icmp eq i32 %t, 0
  br i1 %c, label %no, label %yes
yes:
  call void @act(i32 %t)
  br label %no
no:
  ret void
}
;>   xorl %edi, %esi
;>   subl %edi, %esi
;>   je .LBB8_1
;>   pushq %rax
;>   movq %rsi, %rdi
;>   call act@PLT
;>   popq %rcx
;>   ret
;> .LBB8_1:
;>   ret

define void @table(i32 %a) {
  switch i32 %a, label %bad [i32 0, label %w i32 1, label %x i32 2, label %y i32 3, label %z i32 4, label %w i32 5, label %y]
w:
  call void @act(i32 9)
  ret void
x:
  call void @act(i32 4)
  ret void
y:
  call void @act(i32 7)
  ret void
z:
  ret void
bad:
  call void @llvm.trap()
  unreachable
}
;>   pushq %rax
;>   movl %edi, %eax
;>   cmpq $5, %rax
;>   ja .LBB9_1
;>   leaq .LJT9_4(%rip), %r11
;>   movslq (%r11,%rax,4), %rax
;>   addq %r11, %rax
;>   jmp *%rax
;> .LJT9_4:
;>   .long .LBB9_2 - .LJT9_4
;>   .long .LBB9_3 - .LJT9_4
;>   .long .LBB9_4 - .LJT9_4
;>   .long .LBB9_5 - .LJT9_4
;>   .long .LBB9_2 - .LJT9_4
;>   .long .LBB9_4 - .LJT9_4
;> .LBB9_2:
;>   movl $9, %edi
;>   jmp .LBB9_7
;> .LBB9_3:
;>   movl $4, %edi
;>   jmp .LBB9_7
;> .LBB9_4:
;>   movl $7, %edi
;> .LBB9_7:
;>   call act@PLT
;> .LBB9_5:
;>   popq %rcx
;>   ret
;> .LBB9_1:
;>   ud2

define i32 @computed_goto(i1 %c) {
  %to = select i1 %c, ptr blockaddress(@computed_goto, %x), ptr blockaddress(@computed_goto, %y)
  indirectbr ptr %to, [label %x, label %y]
x:
  ret i32 1
y:
  ret i32 2
}
;>   leaq .L_block.10.0(%rip), %rcx
;>   testb $1, %dil
;>   leaq .L_block.10.1(%rip), %rax
;>   cmovneq %rcx, %rax
;>   jmp *%rax
;> .L_block.10.0:
;> .LBB10_1:
;>   movl $1, %eax
;>   ret
;> .L_block.10.1:
;> .LBB10_2:
;>   movl $2, %eax
;>   ret

define i1 @both(i32 %a, i32 %b) {
  %c = icmp slt i32 %a, %b
  %d = icmp ugt i32 %a, 9
  %r = xor i1 %c, %d
  ret i1 %r
}
;>   cmpl %esi, %edi
;>   setl %al
;>   cmpl $9, %edi
;>   seta %cl
;>   xorl %ecx, %eax
;>   andl $1, %eax
;>   ret

; The loop's own counter stays a byte.
define void @narrow_counter(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%next, %loop]
  call void @act(i32 1)
  %next = add i8 %i, 1
  %done = icmp eq i8 %next, %n
  br i1 %done, label %end, label %loop
end:
  ret void
}
;>   pushq %rbp
;>   pushq %rbx
;>   pushq %rax
;>   movq %rdi, %rbx
;>   xorl %ebp, %ebp
;> .LBB12_1:
;>   movl $1, %edi
;>   call act@PLT
;>   incl %ebp
;>   cmpb %bl, %bpl
;>   jne .LBB12_1
;>   popq %rcx
;>   popq %rbx
;>   popq %rbp
;>   ret
