;! options: -O2 --target thumb-none-eabihf --cpu cortex-m55
;! show: asm
;! trials: 0

define i32 @flags(i32 %a, i32 %b) {
  %both = call { i32, i32 } asm "adds $0, $2, $3", "=r,={@cccs},r,r"(i32 %a, i32 %b)
  %sum = extractvalue { i32, i32 } %both, 0
  %carry = extractvalue { i32, i32 } %both, 1
  %r = add i32 %sum, %carry
  ret i32 %r
}
;>   adds r1, r0, r1
;>   .syntax unified
;>   .thumb
;>   mov.w r0, #0
;>   it hs
;>   movhs r0, #1
;>   adds r0, r1, r0
;>   bx lr

define <4 x i32> @halves(<4 x i32> %x) {
  %r = call <4 x i32> asm "vmov.f64 ${0:e}, ${0:f}", "=x,0"(<4 x i32> %x)
  ret <4 x i32> %r
}
;>   vmov.f64 d0, d1
;>   .syntax unified
;>   .thumb
;>   bx lr

; Only the second keeps the stack aligned to 8 bytes.
define void @unaligned() {
  call void asm sideeffect "nop", "~{r4},~{R5}"()
  ret void
}
;>   push {r4, r5, lr}
;>   nop
;>   .syntax unified
;>   .thumb
;>   pop {r4, r5, pc}

define void @aligned() {
  call void asm sideeffect alignstack "bl f", "~{r4},~{r5}"()
  ret void
}
;>   push {r4, r5, r7, lr}
;>   bl f
;>   .syntax unified
;>   .thumb
;>   pop {r4, r5, r7, pc}

define i32 @pool() {
  %r = call i32 asm "ldr $0, =305419896", "=r"()
  ret i32 %r
}
;>   ldr r0, =305419896
;>   .syntax unified
;>   .thumb
;>   bx lr
;>   .ltorg

define float @mode(float %a, float %b) {
  %p = fmul float %a, %a
  call void asm sideeffect "vmsr fpscr, $0", "r,~{fpscr}"(i32 4456448)
  %r = fadd float %p, %b
  ret float %r
}
;>   vmul.f32 s0, s0, s0
;>   mov.w r0, #4456448
;>   vmsr fpscr, r0
;>   .syntax unified
;>   .thumb
;>   vadd.f32 s0, s0, s1
;>   bx lr

define void @stored(ptr %p) {
  call void asm "movs r2, #1", "=*{r2}"(ptr elementtype(i32) %p)
  ret void
}
;>   movs r2, #1
;>   .syntax unified
;>   .thumb
;>   str r2, [r0, #0]
;>   bx lr

; As an address, a register of any kind is in brackets.
define void @addresses(ptr %p, <4 x i32> %v, float %f) {
  call void asm sideeffect "@ ${0:a} ${1:a} ${2:a} ${3:a} ${4:a}", "r,w,t,i,i"(ptr %p, <4 x i32> %v, float %f, i32 5, ptr @halves)
  ret void
}
;>   @ [r0] [q0] [s4] 5 halves
;>   .syntax unified
;>   .thumb
;>   bx lr
