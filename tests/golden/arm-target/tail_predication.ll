; Tail predication, and each reason to refuse it. The simulator sees the predicates either way, so only the board shows
; that the loop may do without them: see tests/programs/counted_loops.c.
;! options: -O2 --cpu cortex-m55
;! show: asm
;! trials: 3
target triple = "thumbv8.1m.main-none-eabihf"

define void @squares(ptr noalias %o, ptr %a, i5 %few) {
entry:
  %less = zext i5 %few to i32
  %n = add i32 %less, 1
  %beyond = add i32 %less, 4
  %bound = and i32 %beyond, -4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %on = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 %i, i32 %n)
  %from = getelementptr inbounds i32, ptr %a, i32 %i
  %to = getelementptr inbounds i32, ptr %o, i32 %i
  %x = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %from, <4 x i1> %on, <4 x i32> zeroinitializer)
  %y = mul <4 x i32> %x, %x
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %y, ptr align 4 %to, <4 x i1> %on)
  %next = add nuw i32 %i, 4
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
;>   push {lr}
;>   ubfx r2, r2, #0, #5
;>   add.w lr, r2, #1
;>   dlstp.32 lr, lr
;> .LBB0_1:
;>   vldrw.u32 q0, [r1], #16
;>   vmul.i32 q0, q0, q0
;>   vstrw.32 q0, [r0], #16
;>   letp lr, .LBB0_1
;>   pop {pc}

define i32 @sums_zeros(ptr noalias %o, ptr %a, i5 %few) {
entry:
  %less = zext i5 %few to i32
  %n = add i32 %less, 1
  %beyond = add i32 %less, 4
  %bound = and i32 %beyond, -4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %so_far = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %on = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 %i, i32 %n)
  %from = getelementptr inbounds i32, ptr %a, i32 %i
  %to = getelementptr inbounds i32, ptr %o, i32 %i
  %x = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %from, <4 x i1> %on, <4 x i32> zeroinitializer)
  %part = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %x)
  %sum = add i32 %so_far, %part
  %next = add nuw i32 %i, 4
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %sum
}
;>   push {lr}
;>   ubfx r0, r2, #0, #5
;>   add.w lr, r0, #1
;>   movs r0, #0
;>   dlstp.32 lr, lr
;> .LBB1_1:
;>   vldrw.u32 q0, [r1], #16
;>   vaddva.u32 r0, q0
;>   letp lr, .LBB1_1
;>   pop {pc}

define i32 @sums_what_it_selects(ptr noalias %o, ptr %a, i5 %few) {
entry:
  %less = zext i5 %few to i32
  %n = add i32 %less, 1
  %beyond = add i32 %less, 4
  %bound = and i32 %beyond, -4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %so_far = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %on = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 %i, i32 %n)
  %from = getelementptr inbounds i32, ptr %a, i32 %i
  %to = getelementptr inbounds i32, ptr %o, i32 %i
  %x = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %from, <4 x i1> %on, <4 x i32> zeroinitializer)
  %y = xor <4 x i32> %x, splat (i32 1)
  %z = select <4 x i1> %on, <4 x i32> %y, <4 x i32> zeroinitializer
  %part = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %z)
  %sum = add i32 %so_far, %part
  %next = add nuw i32 %i, 4
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %sum
}
;>   push {lr}
;>   ubfx r0, r2, #0, #5
;>   add.w lr, r0, #1
;>   vmov.i32 q2, #1
;>   vmov.i32 q1, #0
;>   movs r0, #0
;>   dlstp.32 lr, lr
;> .LBB2_1:
;>   vldrw.u32 q0, [r1], #16
;>   veor q0, q0, q2
;>   vaddva.u32 r0, q0
;>   letp lr, .LBB2_1
;>   pop {pc}

define i32 @not_a_sum_of_lanes_that_are_off(ptr noalias %o, ptr %a, i5 %few) {
entry:
  %less = zext i5 %few to i32
  %n = add i32 %less, 1
  %beyond = add i32 %less, 4
  %bound = and i32 %beyond, -4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %so_far = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %on = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 %i, i32 %n)
  %from = getelementptr inbounds i32, ptr %a, i32 %i
  %to = getelementptr inbounds i32, ptr %o, i32 %i
  %x = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %from, <4 x i1> %on, <4 x i32> zeroinitializer)
  %y = xor <4 x i32> %x, splat (i32 1)
  %part = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %y)
  %sum = add i32 %so_far, %part
  %next = add nuw i32 %i, 4
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %sum
}
;>   push {lr}
;>   ubfx r0, r2, #0, #5
;>   add.w lr, r0, #1
;>   vmov.i32 q1, #1
;>   movs r0, #0
;> .LBB3_1:
;>   vctp.32 lr
;>   vpst
;>   vldrwt.u32 q0, [r1], #16
;>   veor q0, q0, q1
;>   vaddva.u32 r0, q0
;>   subs.w lr, lr, #4
;>   bhi.n .LBB3_1
;>   pop {pc}

define <4 x i32> @not_lanes_that_live_on(ptr noalias %o, ptr %a, i5 %few) {
entry:
  %less = zext i5 %few to i32
  %n = add i32 %less, 1
  %beyond = add i32 %less, 4
  %bound = and i32 %beyond, -4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %on = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 %i, i32 %n)
  %from = getelementptr inbounds i32, ptr %a, i32 %i
  %to = getelementptr inbounds i32, ptr %o, i32 %i
  %x = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %from, <4 x i1> %on, <4 x i32> zeroinitializer)
  %y = xor <4 x i32> %x, splat (i32 1)
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %y, ptr align 4 %to, <4 x i1> %on)
  %next = add nuw i32 %i, 4
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret <4 x i32> %y
}
;>   push {lr}
;>   ubfx r2, r2, #0, #5
;>   add.w lr, r2, #1
;>   vmov.i32 q1, #1
;> .LBB4_1:
;>   vctp.32 lr
;>   vpst
;>   vldrwt.u32 q0, [r1], #16
;>   veor q0, q0, q1
;>   vpst
;>   vstrwt.32 q0, [r0], #16
;>   subs.w lr, lr, #4
;>   bhi.n .LBB4_1
;>   vmov.32 r3, q0[0]
;>   vmov.32 r2, q0[1]
;>   vmov.32 r1, q0[2]
;>   vmov.32 r0, q0[3]
;>   vmov d0, r3, r2
;>   vmov d1, r1, r0
;>   pop {pc}

define void @not_a_store_without_a_predicate(ptr noalias %o, ptr %a, i5 %few) {
entry:
  %less = zext i5 %few to i32
  %n = add i32 %less, 1
  %beyond = add i32 %less, 4
  %bound = and i32 %beyond, -4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %on = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 %i, i32 %n)
  %from = getelementptr inbounds i32, ptr %a, i32 %i
  %to = getelementptr inbounds i32, ptr %o, i32 %i
  %x = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %from, <4 x i1> %on, <4 x i32> zeroinitializer)
  store <4 x i32> %x, ptr %to, align 4
  %next = add nuw i32 %i, 4
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
;>   push {lr}
;>   ubfx r2, r2, #0, #5
;>   add.w lr, r2, #1
;> .LBB5_1:
;>   vctp.32 lr
;>   vpst
;>   vldrwt.u32 q0, [r1], #16
;>   vstrw.32 q0, [r0], #16
;>   subs.w lr, lr, #4
;>   bhi.n .LBB5_1
;>   pop {pc}

define void @not_a_second_predicate(ptr noalias %o, ptr %a, i5 %few) {
entry:
  %less = zext i5 %few to i32
  %n = add i32 %less, 1
  %beyond = add i32 %less, 4
  %bound = and i32 %beyond, -4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %on = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 %i, i32 %n)
  %from = getelementptr inbounds i32, ptr %a, i32 %i
  %to = getelementptr inbounds i32, ptr %o, i32 %i
  %x = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %from, <4 x i1> %on, <4 x i32> zeroinitializer)
  %some = icmp sgt <4 x i32> %x, zeroinitializer
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %x, ptr align 4 %to, <4 x i1> %some)
  %next = add nuw i32 %i, 4
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
;>   push {lr}
;>   ubfx r2, r2, #0, #5
;>   add.w lr, r2, #1
;>   vmov.i32 q1, #0
;> .LBB6_1:
;>   vctp.32 lr
;>   vpst
;>   vldrwt.u32 q0, [r1], #16
;>   vcmp.s32 gt, q0, q1
;>   vpst
;>   vstrwt.32 q0, [r0], #16
;>   subs.w lr, lr, #4
;>   bhi.n .LBB6_1
;>   pop {pc}

define i32 @not_a_lane_read_as_a_scalar(ptr noalias %o, ptr %a, i5 %few) {
entry:
  %less = zext i5 %few to i32
  %n = add i32 %less, 1
  %beyond = add i32 %less, 4
  %bound = and i32 %beyond, -4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %so_far = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %on = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 %i, i32 %n)
  %from = getelementptr inbounds i32, ptr %a, i32 %i
  %to = getelementptr inbounds i32, ptr %o, i32 %i
  %x = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %from, <4 x i1> %on, <4 x i32> zeroinitializer)
  %y = mul <4 x i32> %x, %x
  %part = extractelement <4 x i32> %y, i32 3
  %sum = xor i32 %so_far, %part
  %next = add nuw i32 %i, 4
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %sum
}
;>   push {lr}
;>   ubfx r0, r2, #0, #5
;>   add.w lr, r0, #1
;>   movs r0, #0
;> .LBB7_1:
;>   vctp.32 lr
;>   vpst
;>   vldrwt.u32 q0, [r1], #16
;>   vmul.i32 q0, q0, q0
;>   vmov.32 r2, q0[3]
;>   eors r0, r2
;>   subs.w lr, lr, #4
;>   bhi.n .LBB7_1
;>   pop {pc}

define void @not_wider_lanes(ptr noalias %o, ptr %a, i5 %few) {
entry:
  %less = zext i5 %few to i32
  %n = add i32 %less, 1
  %beyond = add i32 %less, 8
  %bound = and i32 %beyond, -8
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %on = call <8 x i1> @llvm.get.active.lane.mask.v8i1.i32(i32 %i, i32 %n)
  %from = getelementptr inbounds i16, ptr %a, i32 %i
  %to = getelementptr inbounds i16, ptr %o, i32 %i
  %x = call <8 x i16> @llvm.masked.load.v8i16.p0(ptr align 2 %from, <8 x i1> %on, <8 x i16> zeroinitializer)
  %w = bitcast <8 x i16> %x to <4 x i32>
  %y = mul <4 x i32> %w, %w
  %z = bitcast <4 x i32> %y to <8 x i16>
  call void @llvm.masked.store.v8i16.p0(<8 x i16> %z, ptr align 2 %to, <8 x i1> %on)
  %next = add nuw i32 %i, 8
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
;>   push {lr}
;>   ubfx r2, r2, #0, #5
;>   add.w lr, r2, #1
;> .LBB8_1:
;>   vctp.16 lr
;>   vpst
;>   vldrht.u16 q0, [r1], #16
;>   vmul.i32 q0, q0, q0
;>   vpst
;>   vstrht.16 q0, [r0], #16
;>   subs.w lr, lr, #8
;>   bhi.n .LBB8_1
;>   pop {pc}
