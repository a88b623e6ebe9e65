; What nothing needs is left out. Data, assembly and `llvm.compiler.used` can need a function too.
;! options: -O2 --target aarch64-linux-gnu
;! show: file
;! trials: 0
module asm "b in_assembly"
@llvm.compiler.used = appending global [1 x ptr] [ptr @marked], section "llvm.metadata"
@text = private constant [2 x i8] c"a\00"
@unused_table = internal constant ptr @in_unused_table
@table = constant ptr @in_table

define internal ptr @in_unused_table() {
  ret ptr @text
}

define internal void @in_table() {
  ret void
}

define internal void @in_assembly() {
  ret void
}

define internal void @marked() {
  ret void
}

define linkonce_odr i32 @inlined() {
  ret i32 7
}

define i32 @seven() {
  %r = call i32 @inlined()
  ret i32 %r
}
;> b in_assembly
;>
;>
;>   .text
;>
;>   .p2align 2
;>   .type in_table,@function
;> in_table:
;>   ret
;>   .size in_table, .-in_table
;>
;>   .p2align 2
;>   .type in_assembly,@function
;> in_assembly:
;>   ret
;>   .size in_assembly, .-in_assembly
;>
;>   .p2align 2
;>   .type marked,@function
;> marked:
;>   ret
;>   .size marked, .-marked
;>
;>   .p2align 2
;>   .globl seven
;>   .type seven,@function
;> seven:
;>   movz w0, #7, lsl #0
;>   ret
;>   .size seven, .-seven
;>   .p2align 2
;>
;>   .section .rodata,"a",@progbits
;>   .p2align 3
;>   .globl table
;>   .type table,@object
;> table:
;>   .quad in_table
;>   .size table, 8
;>
;>   .section .note.GNU-stack,"",@progbits
