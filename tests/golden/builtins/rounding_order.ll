; In a function that changes the rounding mode, no float operation is shared, hoisted, sunk or fused across the change.
;! options: -O2 --target thumb-none-eabihf --cpu cortex-m7
;! options: -O2 --target aarch64-linux-gnu
;! show: asm
;! trials: 0

define float @interval(float %a, float %b) {
  call void @llvm.set.rounding(i32 2)
  %up = fdiv float %a, %b
  call void @llvm.set.rounding(i32 3)
  %down = fdiv float %a, %b
  %r = fsub float %up, %down
  ret float %r
}
;> == -O2 --target thumb-none-eabihf --cpu cortex-m7
;>   vmrs r0, fpscr
;>   bic.w r0, r0, #12582912
;>   orr.w r0, r0, #4194304
;>   vmsr fpscr, r0
;>   vdiv.f32 s2, s0, s1
;>   vmrs r0, fpscr
;>   bic.w r0, r0, #12582912
;>   orr.w r0, r0, #8388608
;>   vmsr fpscr, r0
;>   vdiv.f32 s0, s0, s1
;>   vsub.f32 s0, s2, s0
;>   bx lr
;> == -O2 --target aarch64-linux-gnu
;>   mrs x8, fpcr
;>   and x8, x8, #-12582913
;>   orr x8, x8, #4194304
;>   msr fpcr, x8
;>   fdiv s2, s0, s1
;>   mrs x8, fpcr
;>   and x8, x8, #-12582913
;>   orr x8, x8, #8388608
;>   msr fpcr, x8
;>   fdiv s0, s0, s1
;>   fsub s0, s2, s0
;>   ret

define void @each_mode(float %a, float %b, ptr %p) {
  br label %again
again:
  %mode = phi i32 [ 3, %0 ], [ %next, %again ]
  call void @llvm.set.rounding(i32 %mode)
  %sum = fadd float %a, %b
  store volatile float %sum, ptr %p
  %next = add i32 %mode, -1
  %c = icmp sge i32 %next, 0
  br i1 %c, label %again, label %done
done:
  ret void
}
;> == -O2 --target thumb-none-eabihf --cpu cortex-m7
;>   movs r2, #3
;> .LBB1_1:
;>   vmrs r1, fpscr
;>   subs r2, #1
;>   bfi r1, r2, #22, #2
;>   vmsr fpscr, r1
;>   vadd.f32 s2, s0, s1
;>   vstr s2, [r0, #0]
;>   cmp r2, #0
;>   bge.n .LBB1_1
;>   bx lr
;> == -O2 --target aarch64-linux-gnu
;>   movz w9, #3, lsl #0
;> .LBB1_1:
;>   mrs x8, fpcr
;>   and x10, x8, #-12582913
;>   sub w9, w9, #1
;>   and w8, w9, #3
;>   lsl w8, w8, #22
;>   orr x8, x10, x8
;>   msr fpcr, x8
;>   fadd s2, s0, s1
;>   str s2, [x0, #0]
;>   cmp w9, #0
;>   b.ge .LBB1_1
;>   ret

define float @seldom(float %a, float %b, i1 %c) {
  %q = fdiv float %a, %b
  call void @llvm.set.rounding(i32 0)
  br i1 %c, label %used, label %unused
used:
  ret float %q
unused:
  ret float %a
}
;> == -O2 --target thumb-none-eabihf --cpu cortex-m7
;>   vdiv.f32 s1, s0, s1
;>   vmrs r1, fpscr
;>   bic.w r1, r1, #12582912
;>   orr.w r1, r1, #12582912
;>   vmsr fpscr, r1
;>   lsls r0, r0, #31
;>   it eq @ else .LBB2_1
;>   bxeq lr
;> .LBB2_1:
;>   vmov.f32 s0, s1
;>   bx lr
;> == -O2 --target aarch64-linux-gnu
;>   fdiv s1, s0, s1
;>   mrs x8, fpcr
;>   and x8, x8, #-12582913
;>   orr x8, x8, #12582912
;>   msr fpcr, x8
;>   tbz x0, #0, .LBB2_2
;>   mov v0.16b, v1.16b
;>   ret
;> .LBB2_2:
;>   ret

define float @product(float %a, float %b, float %c) {
  %p = fmul float %a, %b
  call void @llvm.set.rounding(i32 0)
  %r = fadd float %p, %c
  ret float %r
}
;> == -O2 --target thumb-none-eabihf --cpu cortex-m7
;>   vmul.f32 s0, s0, s1
;>   vmrs r0, fpscr
;>   bic.w r0, r0, #12582912
;>   orr.w r0, r0, #12582912
;>   vmsr fpscr, r0
;>   vadd.f32 s0, s0, s2
;>   bx lr
;> == -O2 --target aarch64-linux-gnu
;>   fmul s0, s0, s1
;>   mrs x8, fpcr
;>   and x8, x8, #-12582913
;>   orr x8, x8, #12582912
;>   msr fpcr, x8
;>   fadd s0, s0, s2
;>   ret
