;! options: -O2 --cpu cortex-m7
;! options: -O2 --cpu cortex-m7 --disable schedule
;! show: asm

; The shift fills the wait for the load.
define i32 @independent(ptr %p, i32 %a, i32 %b) {
  %loaded = load i32, ptr %p
  %sum = add i32 %loaded, 1
  %shifted = lshr i32 %a, %b
  %result = mul i32 %sum, %shifted
  ret i32 %result
}
;> == -O2 --cpu cortex-m7
;>   ldr r0, [r0, #0]
;>   lsrs r1, r2
;>   adds r0, #1
;>   muls r0, r1, r0
;>   bx lr
;> == -O2 --cpu cortex-m7 --disable schedule
;>   ldr r0, [r0, #0]
;>   adds r0, #1
;>   lsrs r1, r2
;>   muls r0, r1, r0
;>   bx lr

; The store may change what is loaded, so the load stays below it.
define i32 @after_a_store(ptr %p, ptr %q, i32 %a) {
  store i32 %a, ptr %q
  %loaded = load i32, ptr %p
  %sum = add i32 %loaded, 1
  ret i32 %sum
}
;> == -O2 --cpu cortex-m7
;>   str r2, [r1, #0]
;>   ldr r0, [r0, #0]
;>   adds r0, #1
;>   bx lr
;> == -O2 --cpu cortex-m7 --disable schedule
;>   str r2, [r1, #0]
;>   ldr r0, [r0, #0]
;>   adds r0, #1
;>   bx lr
