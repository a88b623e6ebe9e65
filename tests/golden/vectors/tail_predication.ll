; Vector loops that turn off their own last lanes.
;! options: -O2 --cpu cortex-m55
;! also: -O2 --cpu cortex-m55 --disable expand-loops
;! also: -Os --cpu cortex-m55
;! show: remarks asm
;! trials: 8
target triple = "thumbv8.1m.main-none-eabihf"

define void @add(ptr noalias %p, ptr noalias %q, i5 %few) {
entry:
  %less = zext i5 %few to i32
  %n = add i32 %less, 1
  %beyond = add i32 %less, 16
  %bound = and i32 %beyond, -16
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %m = call <16 x i1> @llvm.get.active.lane.mask.v16i1.i32(i32 %i, i32 %n)
  %from = getelementptr i8, ptr %p, i32 %i
  %a = call <16 x i8> @llvm.masked.load.v16i8.p0(ptr align 1 %from, <16 x i1> %m, <16 x i8> zeroinitializer)
  %b = add <16 x i8> %a, splat (i8 3)
  %to = getelementptr i8, ptr %q, i32 %i
  call void @llvm.masked.store.v16i8.p0(<16 x i8> %b, ptr align 1 %to, <16 x i1> %m)
  %next = add i32 %i, 16
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
;>   push {lr}
;>   ubfx r2, r2, #0, #5
;>   add.w lr, r2, #1
;>   movs r2, #3
;>   dlstp.8 lr, lr
;> .LBB0_1:
;>   vldrb.u8 q0, [r0], #16
;>   vadd.i8 q0, q0, r2
;>   vstrb.8 q0, [r1], #16
;>   letp lr, .LBB0_1
;>   pop {pc}

define i32 @sum(ptr noalias %p, ptr noalias %q, i5 %few) {
entry:
  %less = zext i5 %few to i32
  %n = add i32 %less, 1
  %beyond = add i32 %less, 16
  %bound = and i32 %beyond, -16
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i32 [ 0, %entry ], [ %new, %loop ]
  %m = call <16 x i1> @llvm.get.active.lane.mask.v16i1.i32(i32 %i, i32 %n)
  %from = getelementptr i8, ptr %p, i32 %i
  %a = call <16 x i8> @llvm.masked.load.v16i8.p0(ptr align 1 %from, <16 x i1> %m, <16 x i8> zeroinitializer)
  %b = add <16 x i8> %a, splat (i8 3)
  %w = zext <16 x i8> %b to <16 x i32>
  %on = select <16 x i1> %m, <16 x i32> %w, <16 x i32> zeroinitializer
  %s = call i32 @llvm.vector.reduce.add.v16i32(<16 x i32> %on)
  %new = add i32 %acc, %s
  %next = add i32 %i, 16
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %new
}
;>   push {lr}
;>   mov r1, r0
;>   ubfx r0, r2, #0, #5
;>   add.w lr, r0, #1
;>   movs r2, #3
;>   movs r0, #0
;>   dlstp.8 lr, lr
;> .LBB1_1:
;>   vldrb.u8 q0, [r1], #16
;>   vadd.i8 q0, q0, r2
;>   vaddva.u8 r0, q0
;>   letp lr, .LBB1_1
;>   pop {pc}

define <16 x i8> @least(ptr noalias %p, ptr noalias %q, i5 %few) {
entry:
  %less = zext i5 %few to i32
  %n = add i32 %less, 1
  %beyond = add i32 %less, 16
  %bound = and i32 %beyond, -16
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %acc = phi <16 x i8> [ splat (i8 -1), %entry ], [ %new, %loop ]
  %m = call <16 x i1> @llvm.get.active.lane.mask.v16i1.i32(i32 %i, i32 %n)
  %from = getelementptr i8, ptr %p, i32 %i
  %a = call <16 x i8> @llvm.masked.load.v16i8.p0(ptr align 1 %from, <16 x i1> %m, <16 x i8> zeroinitializer)
  %l = call <16 x i8> @llvm.umin.v16i8(<16 x i8> %acc, <16 x i8> %a)
  %new = select <16 x i1> %m, <16 x i8> %l, <16 x i8> %acc
  %next = add i32 %i, 16
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret <16 x i8> %new
}
;>   push {lr}
;>   ubfx r1, r2, #0, #5
;>   add.w lr, r1, #1
;>   vmov.i8 q0, #255
;>   dlstp.8 lr, lr
;> .LBB2_1:
;>   vldrb.u8 q1, [r0], #16
;>   vmin.u8 q0, q0, q1
;>   letp lr, .LBB2_1
;>   pop {pc}

define <4 x float> @float_dot_product(ptr noalias %p, ptr noalias %q, i5 %few) {
entry:
  %less = zext i5 %few to i32
  %n = add i32 %less, 1
  %beyond = add i32 %less, 4
  %bound = and i32 %beyond, -4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %acc = phi <4 x float> [ zeroinitializer, %entry ], [ %new, %loop ]
  %m = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 %i, i32 %n)
  %from = getelementptr i8, ptr %p, i32 %i
  %a = call <4 x i8> @llvm.masked.load.v4i8.p0(ptr align 1 %from, <4 x i1> %m, <4 x i8> zeroinitializer)
  %f = uitofp <4 x i8> %a to <4 x float>
  %product = fmul fast <4 x float> %f, %f
  %on = select <4 x i1> %m, <4 x float> %product, <4 x float> zeroinitializer
  %new = fadd fast <4 x float> %acc, %on
  %next = add i32 %i, 4
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret <4 x float> %new
}
;>   push {lr}
;>   ubfx r1, r2, #0, #5
;>   add.w lr, r1, #1
;>   vmov.i32 q0, #0
;>   dlstp.32 lr, lr
;> .LBB3_1:
;>   vldrb.u32 q1, [r0], #4
;>   vcvt.f32.u32 q1, q1
;>   vfma.f32 q0, q1, q1
;>   letp lr, .LBB3_1
;>   pop {pc}

define void @select(ptr noalias %p, ptr noalias %q, i5 %few) {
entry:
  %less = zext i5 %few to i32
  %n = add i32 %less, 1
  %beyond = add i32 %less, 16
  %bound = and i32 %beyond, -16
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %m = call <16 x i1> @llvm.get.active.lane.mask.v16i1.i32(i32 %i, i32 %n)
  %from = getelementptr i8, ptr %p, i32 %i
  %a = call <16 x i8> @llvm.masked.load.v16i8.p0(ptr align 1 %from, <16 x i1> %m, <16 x i8> zeroinitializer)
  %c = icmp sgt <16 x i8> %a, splat (i8 9)
  %b = select <16 x i1> %c, <16 x i8> %a, <16 x i8> splat (i8 1)
  %to = getelementptr i8, ptr %q, i32 %i
  call void @llvm.masked.store.v16i8.p0(<16 x i8> %b, ptr align 1 %to, <16 x i1> %m)
  %next = add i32 %i, 16
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
;>   push {lr}
;>   ubfx r2, r2, #0, #5
;>   add.w lr, r2, #1
;>   vmov.i8 q2, #9
;>   vmov.i8 q1, #1
;>   dlstp.8 lr, lr
;> .LBB4_1:
;>   vldrb.u8 q0, [r0], #16
;>   vcmp.s8 gt, q0, q2
;>   vpsel q0, q0, q1
;>   vstrb.8 q0, [r1], #16
;>   letp lr, .LBB4_1
;>   pop {pc}

define void @conditional_store(ptr noalias %p, ptr noalias %q, i5 %few) {
entry:
  %less = zext i5 %few to i32
  %n = add i32 %less, 1
  %beyond = add i32 %less, 16
  %bound = and i32 %beyond, -16
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %m = call <16 x i1> @llvm.get.active.lane.mask.v16i1.i32(i32 %i, i32 %n)
  %from = getelementptr i8, ptr %p, i32 %i
  %a = call <16 x i8> @llvm.masked.load.v16i8.p0(ptr align 1 %from, <16 x i1> %m, <16 x i8> zeroinitializer)
  %c = icmp sgt <16 x i8> %a, splat (i8 9)
  %d = icmp ult <16 x i8> %a, splat (i8 99)
  %mc = select <16 x i1> %m, <16 x i1> %c, <16 x i1> zeroinitializer
  %all = and <16 x i1> %mc, %d
  %to = getelementptr i8, ptr %q, i32 %i
  call void @llvm.masked.store.v16i8.p0(<16 x i8> %a, ptr align 1 %to, <16 x i1> %all)
  %next = add i32 %i, 16
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
;>   push {lr}
;>   ubfx r2, r2, #0, #5
;>   add.w lr, r2, #1
;>   vmov.i8 q2, #9
;>   vmov.i8 q1, #99
;>   dlstp.8 lr, lr
;> .LBB5_1:
;>   vldrb.u8 q0, [r0], #16
;>   vptt.s8 gt, q0, q2
;>   vcmpt.u8 hi, q1, q0
;>   vstrbt.8 q0, [r1], #16
;>   letp lr, .LBB5_1
;>   pop {pc}

define void @either_condition(ptr noalias %p, ptr noalias %q, i5 %few) {
entry:
  %less = zext i5 %few to i32
  %n = add i32 %less, 1
  %beyond = add i32 %less, 16
  %bound = and i32 %beyond, -16
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %m = call <16 x i1> @llvm.get.active.lane.mask.v16i1.i32(i32 %i, i32 %n)
  %from = getelementptr i8, ptr %p, i32 %i
  %a = call <16 x i8> @llvm.masked.load.v16i8.p0(ptr align 1 %from, <16 x i1> %m, <16 x i8> zeroinitializer)
  %c = icmp sgt <16 x i8> %a, splat (i8 9)
  %d = icmp eq <16 x i8> %a, zeroinitializer
  %any = or <16 x i1> %c, %d
  %on = and <16 x i1> %m, %any
  %to = getelementptr i8, ptr %q, i32 %i
  call void @llvm.masked.store.v16i8.p0(<16 x i8> %a, ptr align 1 %to, <16 x i1> %on)
  %next = add i32 %i, 16
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
;>   push {lr}
;>   ubfx r2, r2, #0, #5
;>   add.w lr, r2, #1
;>   vmov.i8 q2, #9
;>   vmov.i8 q1, #0
;>   dlstp.8 lr, lr
;> .LBB6_1:
;>   vldrb.u8 q0, [r0], #16
;>   vcmp.s8 gt, q0, q2
;>   vmrs r3, p0
;>   vcmp.i8 eq, q0, q1
;>   vmrs r2, p0
;>   orrs r2, r3
;>   vmsr p0, r2
;>   vpst
;>   vstrbt.8 q0, [r1], #16
;>   letp lr, .LBB6_1
;>   pop {pc}

define void @with_intrinsics(ptr %start, i6 %few) {
entry:
  %n = sext i6 %few to i32
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %left = phi i32 [ %n, %entry ], [ %rest, %loop ]
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  %m = call <8 x i1> @llvm.arm.mve.vctp16(i32 %left)
  %steps = call { <8 x i16>, i32 } @llvm.arm.mve.vidup.v8i16(i32 %left, i32 2)
  %v = extractvalue { <8 x i16>, i32 } %steps, 0
  %b = trunc <8 x i16> %v to <8 x i8>
  call void @llvm.masked.store.v8i8.p0(<8 x i8> %b, ptr align 1 %p, <8 x i1> %m)
  %next = getelementptr i8, ptr %p, i32 8
  %rest = add nsw i32 %left, -8
  %again = icmp sgt i32 %left, 8
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
;>   push {lr}
;>   sbfx lr, r1, #0, #6
;>   cmp.w lr, #0
;>   ble.n .LBB7_2
;>   movs r2, #0
;>   vidup.u16 q1, r2, #2
;>   dlstp.16 lr, lr
;> .LBB7_1:
;>   vadd.i16 q0, q1, lr
;>   vstrb.16 q0, [r0], #8
;>   letp lr, .LBB7_1
;> .LBB7_2:
;>   pop {pc}

define <4 x i32> @product_of_some(ptr %p, <4 x i32> %k, i4 %few) {
entry:
  %less = zext i4 %few to i32
  %n = add i32 %less, 1
  %beyond = add i32 %less, 4
  %bound = and i32 %beyond, -4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %acc = phi <4 x i32> [ %k, %entry ], [ %new, %loop ]
  %m = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 %i, i32 %n)
  %from = getelementptr i32, ptr %p, i32 %i
  %a = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %from, <4 x i1> %m, <4 x i32> poison)
  %factor = select <4 x i1> %m, <4 x i32> %a, <4 x i32> splat (i32 1)
  %new = mul <4 x i32> %acc, %factor
  %next = add i32 %i, 4
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret <4 x i32> %new
}
;>   push {lr}
;>   ubfx r1, r1, #0, #4
;>   add.w lr, r1, #1
;>   dlstp.32 lr, lr
;> .LBB8_1:
;>   vldrw.u32 q1, [r0], #16
;>   vmul.i32 q0, q0, q1
;>   letp lr, .LBB8_1
;>   pop {pc}
