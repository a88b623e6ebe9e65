; Even at -O0 nothing is stored between the two accesses, since that may clear the monitor.
;! options: -O0 --target thumbv7a-linux-gnueabihf --cpu cortex-a7
;! also: -O2 --target thumbv7a-linux-gnueabihf --cpu cortex-a7
;! show: asm

define void @increment(ptr %p) {
  br label %again
again:
  %old = call i32 @llvm.arm.ldrex.p0(ptr elementtype(i16) %p)
  %new = add i32 %old, 1
  %failed = call i32 @llvm.arm.strex.p0(i32 %new, ptr elementtype(i16) %p)
  %c = icmp ne i32 %failed, 0
  br i1 %c, label %again, label %done
done:
  ret void
}
;>   sub sp, #4
;>   str r0, [sp, #0]
;> .LBB0_1:
;>   ldr r2, [sp, #0]
;>   ldrexh r1, [r2]
;>   adds r1, #1
;>   strexh r0, r1, [r2]
;>   cmp r0, #0
;>   bne.n .LBB0_1
;>   add sp, #4
;>   bx lr

define i32 @swap_halves(ptr %p) {
  %both = call { i32, i32 } @llvm.arm.ldrexd(ptr %p)
  %a = extractvalue { i32, i32 } %both, 0
  %b = extractvalue { i32, i32 } %both, 1
  %r = call i32 @llvm.arm.strexd(i32 %b, i32 %a, ptr %p)
  ret i32 %r
}
;>   mov r3, r0
;>   ldrexd r2, r1, [r3]
;>   strexd r0, r1, r2, [r3]
;>   bx lr

define i32 @cleared(ptr %p) {
  %old = call i32 @llvm.arm.ldrex.p0(ptr elementtype(i32) %p)
  call void @llvm.arm.clrex()
  %r = call i32 @llvm.arm.strex.p0(i32 7, ptr elementtype(i32) %p)
  ret i32 %r
}
;>   mov r2, r0
;>   ldrex r0, [r2]
;>   clrex
;>   movs r1, #7
;>   strex r0, r1, [r2]
;>   bx lr
