; A write may change the flags, so the comparison comes after it.
;! options: -O2 --target thumb-none-eabihf --cpu cortex-m33
;! show: asm
;! trials: 0

define i32 @masked(i32 %a, i32 %b) {
  %c = icmp ult i32 %a, %b
  %old = call i32 @llvm.read_volatile_register.i32(metadata !0)
  call void @llvm.write_register.i32(metadata !1, i32 %a)
  %r = select i1 %c, i32 %old, i32 %b
  ret i32 %r
}
;>   mrs r2, primask
;>   msr apsr_nzcvq, r0
;>   cmp r0, r1
;>   it lo
;>   movlo r1, r2
;>   mov r0, r1
;>   bx lr

define void @new_stack(i32 %top) {
  call void @llvm.write_register.i32(metadata !2, i32 %top)
  ret void
}
;>   mov sp, r0
;>   bx lr

define i32 @allowed(ptr %p) {
  %r = call i32 @llvm.arm.cmse.tt(ptr %p)
  ret i32 %r
}
;>   tt r0, r0
;>   bx lr

!0 = !{!"primask"}
!1 = !{!"apsr_nzcvq"}
!2 = !{!"sp"}
