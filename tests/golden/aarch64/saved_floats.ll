; Floats that live across a call stay in v8 to v15, unless they need the upper halves, which the callee may change.
;! options: -O2
;! also: -O0
;! show: asm
target triple = "aarch64-linux-gnu"

declare void @g()

define double @kept(double %a, double %b, float %c) {
  call void @g()
  %wide = fpext float %c to double
  %sum = fadd double %a, %b
  %r = fmul double %sum, %wide
  ret double %r
}
;>   stp x29, x30, [sp, #-48]!
;>   stp d8, d9, [sp, #16]
;>   str d10, [sp, #32]
;>   mov v10.16b, v0.16b
;>   mov v9.16b, v1.16b
;>   mov v8.16b, v2.16b
;>   bl g
;>   fcvt d1, s8
;>   fadd d0, d10, d9
;>   fmul d0, d0, d1
;>   ldp d8, d9, [sp, #16]
;>   ldr d10, [sp, #32]
;>   ldp x29, x30, [sp], #48
;>   ret

define fp128 @spilled(fp128 %a) {
  call void @g()
  ret fp128 %a
}
;>   stp x29, x30, [sp, #-16]!
;>   sub sp, sp, #16
;>   str q0, [sp, #0]
;>   bl g
;>   ldr q0, [sp, #0]
;>   add sp, sp, #16
;>   ldp x29, x30, [sp], #16
;>   ret
