; With no unit, rounding is to nearest, and a clobber or a long jump has none of its registers to save.
;! options: -O2 --target thumb-none-eabi --cpu cortex-m3
;! show: asm
;! trials: 0

define i32 @mode() {
  call void asm sideeffect "", "~{d8},~{s31},~{q4},~{fpscr}"()
  %r = call i32 @llvm.get.rounding()
  ret i32 %r
}
;>   movs r0, #1
;>   bx lr

define i32 @catch(ptr %buffer) {
  %r = call i32 @llvm.eh.sjlj.setjmp(ptr %buffer)
  ret i32 %r
}
;>   push {r4, r5, r6, r7, lr}
;>   add r7, sp, #12
;>   push.w {r8, r9, r10, r11}
;>   mov r1, pc
;>   adds r1, #9
;>   str r1, [r0, #4]
;>   str r6, [r0, #12]
;>   movs r0, #0
;>   b.n 1f
;>   movs r0, #1; 1:
;>   pop.w {r8, r9, r10, r11}
;>   pop {r4, r5, r6, r7, pc}
