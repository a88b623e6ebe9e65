;! options: -O2 --target thumb-none-eabihf --cpu cortex-m4
;! show: asm
;! trials: 0

define i32 @catch(ptr %buffer, i32 %kept) {
  %again = call i32 @llvm.eh.sjlj.setjmp(ptr %buffer)
  %r = add i32 %again, %kept
  ret i32 %r
}
;>   push {r4, r5, r6, r7, lr}
;>   add r7, sp, #12
;>   push.w {r8, r9, r10, r11}
;>   vpush {d8, d9, d10, d11, d12, d13, d14, d15}
;>   sub sp, #4
;>   str r1, [sp, #0]
;>   mov r1, pc
;>   adds r1, #9
;>   str r1, [r0, #4]
;>   str r6, [r0, #12]
;>   movs r0, #0
;>   b.n 1f
;>   movs r0, #1; 1:
;>   ldr r1, [sp, #0]
;>   adds r0, r0, r1
;>   add sp, #4
;>   vpop {d8, d9, d10, d11, d12, d13, d14, d15}
;>   pop.w {r8, r9, r10, r11}
;>   pop {r4, r5, r6, r7, pc}

define void @throw(ptr %buffer) {
  call void @llvm.eh.sjlj.longjmp(ptr %buffer)
  unreachable
}
;>   ldr r7, [r0]
;>   ldr r2, [r0, #4]
;>   ldr r1, [r0, #8]
;>   ldr r6, [r0, #12]
;>   mov sp, r1
;>   bx r2
