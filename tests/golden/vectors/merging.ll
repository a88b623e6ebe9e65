; Arithmetic in VPT blocks, in place of selects, and selects that nothing needs.
;! options: -O2 --cpu cortex-m55
;! also: -O0 --cpu cortex-m55
;! show: asm
target triple = "thumbv8.1m.main-none-eabihf"

define <4 x i32> @one_block(<4 x i32> %a, <4 x i32> %b, i32 %x) {
  %m = icmp ugt <4 x i32> %a, %b
  %sum = add <4 x i32> %b, splat (i32 300)
  %c = select <4 x i1> %m, <4 x i32> %sum, <4 x i32> %b
  %half = lshr <4 x i32> %a, splat (i32 1)
  %d = select <4 x i1> %m, <4 x i32> %half, <4 x i32> %a
  %r = xor <4 x i32> %c, %d
  ret <4 x i32> %r
}
;>   vcmp.u32 hi, q0, q1
;>   mov.w r0, #300
;>   vpstt
;>   vaddt.i32 q1, q1, r0
;>   vshrt.u32 q0, q0, #1
;>   veor q0, q1, q0
;>   bx lr

define <8 x half> @fused(<8 x half> %sum, <8 x half> %a, <8 x half> %b, i32 %n) {
  %m = call <8 x i1> @llvm.arm.mve.vctp16(i32 %n)
  %r = call <8 x half> @llvm.arm.mve.fma.predicated.v8f16.v8i1(<8 x half> %a, <8 x half> %b, <8 x half> %sum, <8 x i1> %m)
  ret <8 x half> %r
}
;>   vctp.16 r0
;>   vpst
;>   vfmat.f16 q0, q1, q2
;>   bx lr

; The instruction would overwrite the wrong register.
define <8 x half> @other_lanes(<8 x half> %rest, <8 x half> %sum, <8 x half> %a, i32 %n) {
  %m = call <8 x i1> @llvm.arm.mve.vctp16(i32 %n)
  %all = call <8 x half> @llvm.arm.mve.fma.v8f16(<8 x half> %a, <8 x half> %a, <8 x half> %sum)
  %r = select <8 x i1> %m, <8 x half> %all, <8 x half> %rest
  ret <8 x half> %r
}
;>   vfma.f16 q1, q2, q2
;>   vctp.16 r0
;>   vpsel q0, q1, q0
;>   bx lr

define <8 x i16> @still_needed(<8 x i16> %a, <8 x i16> %b) {
  %m = icmp sgt <8 x i16> %a, %b
  %less = sub <8 x i16> %a, %b
  %c = select <8 x i1> %m, <8 x i16> %less, <8 x i16> %a
  %r = mul <8 x i16> %c, %a
  ret <8 x i16> %r
}
;>   vcmp.s16 gt, q0, q1
;>   vsub.i16 q1, q0, q1
;>   vpsel q1, q1, q0
;>   vmul.i16 q0, q1, q0
;>   bx lr

define <8 x i16> @move_in_block(<8 x i16> %best, <8 x i16> %a, <8 x i16> %index, ptr %p) {
  %m = icmp sge <8 x i16> %a, %best
  %r = call <8 x i16> @llvm.arm.mve.orr.predicated.v8i16.v8i1(<8 x i16> %a, <8 x i16> %a, <8 x i1> %m, <8 x i16> %best)
  call void @llvm.masked.store.v8i16.p0(<8 x i16> %index, ptr align 2 %p, <8 x i1> %m)
  ret <8 x i16> %r
}
;>   vptt.s16 ge, q1, q0
;>   vmovt q0, q1
;>   vstrht.16 q2, [r0, #0]
;>   bx lr

define void @unseen(<4 x i32> %a, <4 x i32> %b, <4 x i32> %rest, ptr %p, i32 %n) {
  %m = call <4 x i1> @llvm.arm.mve.vctp32(i32 %n)
  %c = call <4 x i32> @llvm.arm.mve.add.predicated.v4i32.v4i1(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m, <4 x i32> %rest)
  %d = mul <4 x i32> %c, %c
  %e = call <4 x i32> @llvm.arm.mve.sub.predicated.v4i32.v4i1(<4 x i32> %d, <4 x i32> %a, <4 x i1> %m, <4 x i32> %rest)
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %e, ptr align 4 %p, <4 x i1> %m)
  ret void
}
;>   vadd.i32 q1, q0, q1
;>   vmul.i32 q1, q1, q1
;>   vsub.i32 q0, q1, q0
;>   vctp.32 r1
;>   vpst
;>   vstrwt.32 q0, [r0, #0]
;>   bx lr

define void @seen_by_another_mask(<4 x i32> %a, <4 x i32> %b, ptr %p, i2 %few) {
  %n = zext i2 %few to i32
  %m = call <4 x i1> @llvm.arm.mve.vctp32(i32 %n)
  %c = select <4 x i1> %m, <4 x i32> %a, <4 x i32> %b
  %other = icmp ne <4 x i32> %a, zeroinitializer
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %c, ptr align 4 %p, <4 x i1> %other)
  ret void
}
;>   ubfx r1, r1, #0, #2
;>   vctp.32 r1
;>   vpsel q1, q0, q1
;>   vmov.i32 q2, #0
;>   vpt.i32 ne, q0, q2
;>   vstrwt.32 q1, [r0, #0]
;>   bx lr

define void @seen_by_a_shuffle(<4 x i32> %a, <4 x i32> %b, ptr %p, i2 %few) {
  %n = zext i2 %few to i32
  %m = call <4 x i1> @llvm.arm.mve.vctp32(i32 %n)
  %c = select <4 x i1> %m, <4 x i32> %a, <4 x i32> %b
  %d = shufflevector <4 x i32> %c, <4 x i32> poison, <4 x i32> <i32 1, i32 0, i32 3, i32 2>
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %d, ptr align 4 %p, <4 x i1> %m)
  ret void
}
;>   ubfx r1, r1, #0, #2
;>   vctp.32 r1
;>   vpsel q0, q0, q1
;>   vrev64.32 q1, q0
;>   vpst
;>   vstrwt.32 q1, [r0, #0]
;>   bx lr

define <4 x i32> @same_mask_each_time(ptr %p, i3 %few, i32 %lanes) {
entry:
  %less = zext i3 %few to i32
  %n = add i32 %less, 1
  %m = call <4 x i1> @llvm.arm.mve.vctp32(i32 %lanes)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi <4 x i32> [ zeroinitializer, %entry ], [ %r, %loop ]
  %from = getelementptr <4 x i32>, ptr %p, i32 %i
  %a = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %from, <4 x i1> %m, <4 x i32> zeroinitializer)
  %r = add <4 x i32> %sum, %a
  %next = add nuw i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret <4 x i32> %r
}
;>   push {lr}
;>   ubfx r1, r1, #0, #3
;>   add.w lr, r1, #1
;>   vmov.i32 q0, #0
;>   vctp.32 r2
;> .LBB8_1:
;>   vpst
;>   vldrwt.u32 q1, [r0], #16
;>   vadd.i32 q0, q0, q1
;>   le lr, .LBB8_1
;>   pop {pc}
