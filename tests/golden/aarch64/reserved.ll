; Reserved registers are neither allocated nor saved.
;! options: --features +reserve-x9,+reserve-x20
;! show: asm
;! skip: keeps_own
target triple = "aarch64-linux-gnu"
declare void @other()

define i64 @across_call(i64 %a, i64 %b) {
  call void @other()
  %sum = add i64 %a, %b
  ret i64 %sum
}
;>   stp x30, x19, [sp, #-32]!
;>   str x21, [sp, #16]
;>   mov x21, x0
;>   mov x19, x1
;>   bl other
;>   add x0, x21, x19
;>   ldr x21, [sp, #16]
;>   ldp x30, x19, [sp], #32
;>   ret

define void @keeps_own() {
  call void asm sideeffect "", "~{x20},~{x21},~{x22}"()
  ret void
}
;>   stp x21, x22, [sp, #-16]!
;>   ldp x21, x22, [sp], #16
;>   ret
