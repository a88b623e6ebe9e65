; Addressing modes, folded loads, and updates in place.
;! options: -O2
;! also: -O0
;! show: asm
target triple = "x86_64-linux-gnu"

@counter = dso_local global i32 5, align 4
@table = dso_local global [8 x i64] zeroinitializer, align 8
declare void @fill(ptr)

define i32 @element(ptr %p, i64 %i) {
  %m = and i64 %i, 7
  %q = getelementptr i32, ptr %p, i64 %m
  %f = getelementptr i8, ptr %q, i64 8
  %r = load i32, ptr %f
  ret i32 %r
}
;>   andl $7, %esi
;>   movl 8(%rdi,%rsi,4), %eax
;>   ret

define i64 @extended(ptr %p) {
  %a = load i8, ptr %p
  %r = sext i8 %a to i64
  ret i64 %r
}
;>   movsbq (%rdi), %rax
;>   ret

define void @copy_half(ptr %p, ptr %q) {
  %a = load i16, ptr %p
  store i16 %a, ptr %q
  ret void
}
;>   movzwl (%rdi), %eax
;>   movw %ax, (%rsi)
;>   ret

define void @constant(ptr %p) {
  store i64 -3, ptr %p
  ret void
}
;>   movq $-3, (%rdi)
;>   ret

define i32 @with_memory(i32 %a, ptr %p) {
  %b = load i32, ptr @counter
  %s = sub i32 %a, %b
  %c = load i32, ptr %p
  %r = mul i32 %s, %c
  ret i32 %r
}
;>   subl counter(%rip), %edi
;>   imull (%rsi), %edi
;>   movq %rdi, %rax
;>   ret

define ptr @move_by_memory(ptr %p) {
  %n = load i64, ptr getelementptr (i8, ptr @table, i64 16)
  %r = getelementptr i8, ptr %p, i64 %n
  ret ptr %r
}
;>   addq table+16(%rip), %rdi
;>   movq %rdi, %rax
;>   ret

define void @update(ptr %p, i8 %x) {
  %a = load i8, ptr %p
  %s = xor i8 %a, %x
  store i8 %s, ptr %p
  ret void
}
;>   xorb %sil, (%rdi)
;>   ret

define void @update_by_constant(ptr %p) {
  %a = load i64, ptr %p
  %s = or i64 %a, 64
  store i64 %s, ptr %p
  ret void
}
;>   orq $64, (%rdi)
;>   ret

define void @count() {
  %a = load i32, ptr @counter
  %s = add i32 %a, 1
  store i32 %s, ptr @counter
  ret void
}
;>   incl counter(%rip)
;>   ret

define void @volatile_stays_apart(ptr %p) {
  %a = load volatile i32, ptr %p
  %s = add i32 %a, 1
  store volatile i32 %s, ptr %p
  ret void
}
;>   movl (%rdi), %eax
;>   incl %eax
;>   movl %eax, (%rdi)
;>   ret

define void @advance(ptr %p, i64 %n) {
  %a = load ptr, ptr %p
  %s = getelementptr i8, ptr %a, i64 %n
  store ptr %s, ptr %p
  ret void
}
;>   addq %rsi, (%rdi)
;>   ret

define void @advance_by_constant(ptr %p) {
  %a = load ptr, ptr %p
  %s = getelementptr i8, ptr %a, i64 16
  store ptr %s, ptr %p
  ret void
}
;>   addq $16, (%rdi)
;>   ret

define ptr @address() {
  ret ptr getelementptr (i8, ptr @table, i64 8)
}
;>   leaq table+8(%rip), %rax
;>   ret

define void @locals() {
  %a = alloca [32 x i8]
  call void @fill(ptr %a)
  %b = getelementptr i8, ptr %a, i64 16
  call void @fill(ptr %b)
  ret void
}
;>   subq $40, %rsp
;>   leaq 0(%rsp), %rdi
;>   call fill@PLT
;>   leaq 16(%rsp), %rdi
;>   call fill@PLT
;>   addq $40, %rsp
;>   ret
