;! options: -O2 --target thumbv7a-linux-gnueabihf --cpu cortex-a7
;! show: asm
;! trials: 0

define i32 @modes(i32 %a) {
  call void @llvm.write_register.i32(metadata !0, i32 %a)
  call void @llvm.write_register.i32(metadata !1, i32 %a)
  call void @llvm.write_register.i32(metadata !2, i32 %a)
  %e = call i32 @llvm.read_volatile_register.i32(metadata !3)
  %on = or i32 %e, 1073741824
  call void @llvm.write_register.i32(metadata !3, i32 %on)
  %r = call i32 @llvm.read_volatile_register.i32(metadata !1)
  ret i32 %r
}
;>   msr cpsr_c, r0
;>   msr spsr, r0
;>   msr sp_irq, r0
;>   vmrs r0, fpexc
;>   orr.w r0, r0, #1073741824
;>   vmsr fpexc, r0
;>   mrs r0, spsr
;>   bx lr

!0 = !{!"CPSR_c"}
!1 = !{!"spsr"}
!2 = !{!"sp_irq"}
!3 = !{!"fpexc"}
