; A user's declarations take the names of shipped ones, and the other shipped rules work as before.
;! options: --cpu cortex-m4 --rules own_builtin.pat
;! show: asm
;! call: both(1000) = 127
target triple = "thumbv7em-none-eabihf"

define i32 @both(i32 %x) {
  call void @llvm.arm.dmb(i32 11)
  call void @llvm.arm.isb(i32 15)
  call void @llvm.arm.hint(i32 3)
  %r = call i32 @llvm.arm.cls(i32 %x)
  ret i32 %r
}
;>   dsb #11
;>   isb #15
;>   wfi
;>   ssat r0, #8, r0
;>   bx lr
