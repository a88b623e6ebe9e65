; A prefetch to write and the counter of cycles depend on the CPU. No hint or breakpoint goes under an IT.
;! options: -O2 --target thumbv7a-linux-gnueabihf --cpu cortex-a7
;! options: -O2 --target thumb-none-eabihf --cpu cortex-m4
;! show: asm
;! trials: 0

define void @barriers() {
  call void @llvm.arm.dmb(i32 11)
  call void @llvm.arm.dsb(i32 15)
  call void @llvm.arm.isb(i32 15)
  call void @llvm.arm.dbg(i32 3)
  call void @llvm.arm.hint(i32 3)
  call void @llvm.arm.hint(i32 5)
  ret void
}
;> == -O2 --target thumbv7a-linux-gnueabihf --cpu cortex-a7
;>   dmb #11
;>   dsb #15
;>   isb #15
;>   dbg #3
;>   wfi
;>   .inst.n 0xbf50 @ sevl
;>   bx lr
;> == -O2 --target thumb-none-eabihf --cpu cortex-m4
;>   dmb #11
;>   dsb #15
;>   isb #15
;>   dbg #3
;>   wfi
;>   .inst.n 0xbf50 @ sevl
;>   bx lr

define i32 @pause(i32 %a, i32 %b) {
  %c = icmp slt i32 %a, %b
  br i1 %c, label %stop, label %on
stop:
  call void @llvm.debugtrap()
  br label %on
on:
  %r = add i32 %a, 1
  ret i32 %r
}
;> == -O2 --target thumbv7a-linux-gnueabihf --cpu cortex-a7
;>   cmp r0, r1
;>   bge.n .LBB1_2
;>   bkpt #0
;> .LBB1_2:
;>   adds r0, #1
;>   bx lr
;> == -O2 --target thumb-none-eabihf --cpu cortex-m4
;>   cmp r0, r1
;>   bge.n .LBB1_2
;>   bkpt #0
;> .LBB1_2:
;>   adds r0, #1
;>   bx lr

define void @sanitized() {
  call void @llvm.ubsantrap(i8 7)
  unreachable
}
;> == -O2 --target thumbv7a-linux-gnueabihf --cpu cortex-a7
;>   udf #254
;> == -O2 --target thumb-none-eabihf --cpu cortex-m4
;>   udf #254

define void @prefetches(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 64
  call void @llvm.prefetch.p0(ptr %q, i32 0, i32 3, i32 1)
  call void @llvm.prefetch.p0(ptr %p, i32 1, i32 0, i32 1)
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 3, i32 0)
  ret void
}
;> == -O2 --target thumbv7a-linux-gnueabihf --cpu cortex-a7
;>   pld [r0, #64]
;>   pldw [r0, #0]
;>   pli [r0, #0]
;>   bx lr
;> == -O2 --target thumb-none-eabihf --cpu cortex-m4
;>   pld [r0, #64]
;>   pld [r0, #0]
;>   pli [r0, #0]
;>   bx lr

define i64 @counters() {
  %a = call i64 @llvm.readcyclecounter()
  %b = call i64 @llvm.readsteadycounter()
  %r = add i64 %a, %b
  ret i64 %r
}
;> == -O2 --target thumbv7a-linux-gnueabihf --cpu cortex-a7
;>   mrc p15, #0, r0, c9, c13, #0
;>   movs r1, #0
;>   bx lr
;> == -O2 --target thumb-none-eabihf --cpu cortex-m4
;>   movs r0, #0
;>   movs r1, #0
;>   bx lr

define i32 @coprocessor(ptr %p) {
  call void @llvm.arm.cdp(i32 1, i32 2, i32 3, i32 4, i32 5, i32 6)
  call void @llvm.arm.ldc2l(i32 1, i32 2, ptr %p)
  %a = call i32 @llvm.read_volatile_register.i32(metadata !0)
  call void @llvm.write_register.i32(metadata !0, i32 %a)
  %b = call i64 @llvm.read_volatile_register.i64(metadata !1)
  call void @llvm.write_register.i64(metadata !1, i64 %b)
  ret i32 %a
}
;> == -O2 --target thumbv7a-linux-gnueabihf --cpu cortex-a7
;>   cdp p1, #2, c3, c4, c5, #6
;>   ldc2l p1, c2, [r0]
;>   mrc p7, #1, r0, c2, c3, #4
;>   mcr p7, #1, r0, c2, c3, #4
;>   mrrc p7, #1, r2, r1, c2
;>   mcrr p7, #1, r2, r1, c2
;>   bx lr
;> == -O2 --target thumb-none-eabihf --cpu cortex-m4
;>   cdp p1, #2, c3, c4, c5, #6
;>   ldc2l p1, c2, [r0]
;>   mrc p7, #1, r0, c2, c3, #4
;>   mcr p7, #1, r0, c2, c3, #4
;>   mrrc p7, #1, r2, r1, c2
;>   mcrr p7, #1, r2, r1, c2
;>   bx lr

!0 = !{!"cp7:1:c2:c3:4"}
!1 = !{!"p7:1:c2"}
