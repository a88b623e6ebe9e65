; The predicate is set again after assembly that changes it.
;! options: -O2 --target thumb-none-eabihf --cpu cortex-m55
;! show: asm

define void @after_vpr(ptr %p, ptr %q, <4 x i32> %x, <4 x i32> %y) {
  %c = icmp ugt <4 x i32> %x, %y
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %x, ptr align 4 %p, <4 x i1> %c)
  call void asm sideeffect "", "~{vpr}"()
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %y, ptr align 4 %q, <4 x i1> %c)
  ret void
}
;>   vcmp.u32 hi, q0, q1
;>   vmrs r2, p0
;>   vpst
;>   vstrwt.32 q0, [r0, #0]
;>   vmsr p0, r2
;>   vpst
;>   vstrwt.32 q1, [r1, #0]
;>   bx lr

define void @after_p0(ptr %p, ptr %q, <4 x i32> %x, <4 x i32> %y) {
  %c = icmp ugt <4 x i32> %x, %y
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %x, ptr align 4 %p, <4 x i1> %c)
  call void asm sideeffect "", "~{p0}"()
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %y, ptr align 4 %q, <4 x i1> %c)
  ret void
}
;>   vcmp.u32 hi, q0, q1
;>   vmrs r2, p0
;>   vpst
;>   vstrwt.32 q0, [r0, #0]
;>   vmsr p0, r2
;>   vpst
;>   vstrwt.32 q1, [r1, #0]
;>   bx lr
