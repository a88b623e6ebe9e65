; Each reason to keep explicit predicates in a vector loop, which still ends in LE.
;! options: -O2 --cpu cortex-m55 --disable middle-end
;! also: -O2 --cpu cortex-m55 --disable expand-loops
;! also: -Os --cpu cortex-m55
;! show: remarks asm
;! trials: 8
target triple = "thumbv8.1m.main-none-eabihf"

define void @two_blocks(ptr noalias %p, ptr noalias %q, i5 %few, i1 %write) {
entry:
  %less = zext i5 %few to i32
  %n = add i32 %less, 1
  %beyond = add i32 %less, 16
  %bound = and i32 %beyond, -16
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %m = call <16 x i1> @llvm.get.active.lane.mask.v16i1.i32(i32 %i, i32 %n)
  %from = getelementptr i8, ptr %p, i32 %i
  %a = call <16 x i8> @llvm.masked.load.v16i8.p0(ptr align 1 %from, <16 x i1> %m, <16 x i8> zeroinitializer)
  br i1 %write, label %then, label %latch
then:
  %to = getelementptr i8, ptr %q, i32 %i
  call void @llvm.masked.store.v16i8.p0(<16 x i8> %a, ptr align 1 %to, <16 x i1> %m)
  br label %latch
latch:
  %next = add i32 %i, 16
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
;> pin-counters: no tail predication: it has more than one block
;>   push {r4, r5, lr}
;>   ubfx r2, r2, #0, #5
;>   adds r4, r2, #1
;>   lsrs r5, r4, #4
;>   and.w r2, r4, #15
;>   adds r2, #15
;>   add.w lr, r5, r2, lsr #4
;> .LBB0_1:
;>   lsls r2, r3, #31
;>   beq.n .LBB0_2
;>   vctp.8 r4
;>   vpstt
;>   vldrbt.u8 q0, [r0, #0]
;>   vstrbt.8 q0, [r1, #0]
;> .LBB0_2:
;>   subs r4, #16
;>   adds r0, #16
;>   adds r1, #16
;>   le lr, .LBB0_1
;>   pop {r4, r5, pc}

define i32 @two_registers_of_lanes(ptr noalias %p, ptr noalias %q, i5 %few) {
entry:
  %less = zext i5 %few to i32
  %n = add i32 %less, 1
  %beyond = add i32 %less, 8
  %bound = and i32 %beyond, -8
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %acc = phi <8 x i32> [ zeroinitializer, %entry ], [ %new, %loop ]
  %m = call <8 x i1> @llvm.get.active.lane.mask.v8i1.i32(i32 %i, i32 %n)
  %from = getelementptr i8, ptr %p, i32 %i
  %a = call <8 x i8> @llvm.masked.load.v8i8.p0(ptr align 1 %from, <8 x i1> %m, <8 x i8> zeroinitializer)
  %w = zext <8 x i8> %a to <8 x i32>
  %square = mul <8 x i32> %w, %w
  %new = xor <8 x i32> %acc, %square
  %next = add i32 %i, 8
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  %r = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %new)
  ret i32 %r
}
;> pin-counters: no tail predication: no predicate has just the lanes that its counter counts
;>   push {lr}
;>   ubfx r1, r2, #0, #5
;>   adds r2, r1, #1
;>   lsrs r3, r2, #3
;>   and.w r1, r2, #7
;>   adds r1, #7
;>   add.w lr, r3, r1, lsr #3
;>   vmov.i32 q2, #0
;>   vmov.i32 q3, #0
;> .LBB1_1:
;>   subs r1, r2, #4
;>   it lo
;>   movlo r1, #0
;>   vctp.32 r2
;>   vpst
;>   vldrbt.u32 q1, [r0, #0]
;>   vctp.32 r1
;>   vpst
;>   vldrbt.u32 q0, [r0, #4]
;>   vmul.i32 q1, q1, q1
;>   vmul.i32 q0, q0, q0
;>   veor q2, q2, q1
;>   veor q3, q3, q0
;>   subs r2, #8
;>   adds r0, #8
;>   le lr, .LBB1_1
;>   vaddv.u32 r0, q2
;>   vaddva.u32 r0, q3
;>   pop {pc}

define i16 @mask_as_a_number(ptr noalias %p, ptr noalias %q, i5 %few) {
entry:
  %less = zext i5 %few to i32
  %n = add i32 %less, 1
  %beyond = add i32 %less, 16
  %bound = and i32 %beyond, -16
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i16 [ 0, %entry ], [ %new, %loop ]
  %m = call <16 x i1> @llvm.get.active.lane.mask.v16i1.i32(i32 %i, i32 %n)
  %from = getelementptr i8, ptr %p, i32 %i
  %a = call <16 x i8> @llvm.masked.load.v16i8.p0(ptr align 1 %from, <16 x i1> %m, <16 x i8> zeroinitializer)
  %bits = bitcast <16 x i1> %m to i16
  %new = add i16 %acc, %bits
  %next = add i32 %i, 16
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret i16 %new
}
;> pin-counters: no tail predication: its predicate is needed as a number
;>   push {lr}
;>   ubfx r0, r2, #0, #5
;>   adds r2, r0, #1
;>   lsrs r1, r2, #4
;>   and.w r0, r2, #15
;>   adds r0, #15
;>   add.w lr, r1, r0, lsr #4
;>   movs r0, #0
;> .LBB2_1:
;>   vctp.8 r2
;>   vmrs r1, p0
;>   adds r0, r0, r1
;>   subs r2, #16
;>   le lr, .LBB2_1
;>   pop {pc}

define i8 @lane_as_a_scalar(ptr noalias %p, ptr noalias %q, i5 %few) {
entry:
  %less = zext i5 %few to i32
  %n = add i32 %less, 1
  %beyond = add i32 %less, 16
  %bound = and i32 %beyond, -16
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i8 [ 0, %entry ], [ %new, %loop ]
  %m = call <16 x i1> @llvm.get.active.lane.mask.v16i1.i32(i32 %i, i32 %n)
  %from = getelementptr i8, ptr %p, i32 %i
  %a = call <16 x i8> @llvm.masked.load.v16i8.p0(ptr align 1 %from, <16 x i1> %m, <16 x i8> zeroinitializer)
  %b = add <16 x i8> %a, splat (i8 3)
  %last = extractelement <16 x i8> %b, i32 15
  %new = add i8 %acc, %last
  %next = add i32 %i, 16
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %new
}
;> pin-counters: no tail predication: a lane that may be off is read by an instruction that has no lanes
;>   push {r4, lr}
;>   mov r1, r0
;>   ubfx r0, r2, #0, #5
;>   adds r3, r0, #1
;>   movs r4, #3
;>   lsrs r2, r3, #4
;>   and.w r0, r3, #15
;>   adds r0, #15
;>   add.w lr, r2, r0, lsr #4
;>   movs r0, #0
;> .LBB3_1:
;>   vctp.8 r3
;>   vpst
;>   vldrbt.u8 q0, [r1], #16
;>   vadd.i8 q0, q0, r4
;>   vmov.u8 r2, q0[15]
;>   adds r0, r0, r2
;>   subs r3, #16
;>   le lr, .LBB3_1
;>   pop {r4, pc}

define void @wider_lanes(ptr noalias %p, ptr noalias %q, i5 %few) {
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
  %w = bitcast <16 x i8> %a to <4 x i32>
  %s = lshr <4 x i32> %w, splat (i32 4)
  %b = bitcast <4 x i32> %s to <16 x i8>
  %to = getelementptr i8, ptr %q, i32 %i
  call void @llvm.masked.store.v16i8.p0(<16 x i8> %b, ptr align 1 %to, <16 x i1> %m)
  %next = add i32 %i, 16
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
;> pin-counters: no tail predication: an instruction has wider lanes than the predicate
;>   push {r4, lr}
;>   ubfx r2, r2, #0, #5
;>   adds r2, #1
;>   lsrs r4, r2, #4
;>   and.w r3, r2, #15
;>   adds r3, #15
;>   add.w lr, r4, r3, lsr #4
;> .LBB4_1:
;>   vctp.8 r2
;>   vpst
;>   vldrbt.u8 q0, [r0], #16
;>   vshr.u32 q0, q0, #4
;>   vpst
;>   vstrbt.8 q0, [r1], #16
;>   subs r2, #16
;>   le lr, .LBB4_1
;>   pop {r4, pc}

define void @whole_store(ptr noalias %p, ptr noalias %q, i5 %few) {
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
  %to = getelementptr i8, ptr %q, i32 %i
  store <16 x i8> %a, ptr %to, align 1
  %next = add i32 %i, 16
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
;> pin-counters: no tail predication: a store, or a load that must happen, reaches past the last element
;>   push {r4, lr}
;>   ubfx r2, r2, #0, #5
;>   adds r2, #1
;>   lsrs r4, r2, #4
;>   and.w r3, r2, #15
;>   adds r3, #15
;>   add.w lr, r4, r3, lsr #4
;> .LBB5_1:
;>   vctp.8 r2
;>   vpst
;>   vldrbt.u8 q0, [r0], #16
;>   vstrb.8 q0, [r1], #16
;>   subs r2, #16
;>   le lr, .LBB5_1
;>   pop {r4, pc}

define i8 @across_lanes(ptr noalias %p, ptr noalias %q, i5 %few) {
entry:
  %less = zext i5 %few to i32
  %n = add i32 %less, 1
  %beyond = add i32 %less, 16
  %bound = and i32 %beyond, -16
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i8 [ 0, %entry ], [ %new, %loop ]
  %m = call <16 x i1> @llvm.get.active.lane.mask.v16i1.i32(i32 %i, i32 %n)
  %from = getelementptr i8, ptr %p, i32 %i
  %a = call <16 x i8> @llvm.masked.load.v16i8.p0(ptr align 1 %from, <16 x i1> %m, <16 x i8> zeroinitializer)
  %l = call i8 @llvm.vector.reduce.smax.v16i8(<16 x i8> %a)
  %new = add i8 %acc, %l
  %next = add i32 %i, 16
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %new
}
;> pin-counters: no tail predication: an instruction works across lanes
;>   push {lr}
;>   mov r1, r0
;>   ubfx r0, r2, #0, #5
;>   adds r3, r0, #1
;>   lsrs r2, r3, #4
;>   and.w r0, r3, #15
;>   adds r0, #15
;>   add.w lr, r2, r0, lsr #4
;>   movs r0, #0
;> .LBB6_1:
;>   vctp.8 r3
;>   vpst
;>   vldrbt.u8 q0, [r1], #16
;>   movs r2, #128
;>   vmaxv.s8 r2, q0
;>   adds r0, r0, r2
;>   subs r3, #16
;>   le lr, .LBB6_1
;>   pop {pc}

define i8 @sum_of_all_lanes(ptr noalias %p, ptr noalias %q, i5 %few) {
entry:
  %less = zext i5 %few to i32
  %n = add i32 %less, 1
  %beyond = add i32 %less, 16
  %bound = and i32 %beyond, -16
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i8 [ 0, %entry ], [ %new, %loop ]
  %m = call <16 x i1> @llvm.get.active.lane.mask.v16i1.i32(i32 %i, i32 %n)
  %from = getelementptr i8, ptr %p, i32 %i
  %a = call <16 x i8> @llvm.masked.load.v16i8.p0(ptr align 1 %from, <16 x i1> %m, <16 x i8> zeroinitializer)
  %b = add <16 x i8> %a, splat (i8 3)
  %s = call i8 @llvm.vector.reduce.add.v16i8(<16 x i8> %b)
  %new = add i8 %acc, %s
  %next = add i32 %i, 16
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %new
}
;> pin-counters: no tail predication: a sum takes in lanes that are off
;>   push {r4, lr}
;>   mov r1, r0
;>   ubfx r0, r2, #0, #5
;>   adds r2, r0, #1
;>   movs r3, #3
;>   lsrs r4, r2, #4
;>   and.w r0, r2, #15
;>   adds r0, #15
;>   add.w lr, r4, r0, lsr #4
;>   movs r0, #0
;> .LBB7_1:
;>   vctp.8 r2
;>   vpst
;>   vldrbt.u8 q0, [r1], #16
;>   vadd.i8 q0, q0, r3
;>   vaddva.u8 r0, q0
;>   subs r2, #16
;>   le lr, .LBB7_1
;>   pop {r4, pc}

define <16 x i8> @all_lanes_live_out(ptr noalias %p, ptr noalias %q, i5 %few) {
entry:
  %less = zext i5 %few to i32
  %n = add i32 %less, 1
  %beyond = add i32 %less, 16
  %bound = and i32 %beyond, -16
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %acc = phi <16 x i8> [ zeroinitializer, %entry ], [ %new, %loop ]
  %m = call <16 x i1> @llvm.get.active.lane.mask.v16i1.i32(i32 %i, i32 %n)
  %from = getelementptr i8, ptr %p, i32 %i
  %a = call <16 x i8> @llvm.masked.load.v16i8.p0(ptr align 1 %from, <16 x i1> %m, <16 x i8> zeroinitializer)
  %b = add <16 x i8> %a, splat (i8 3)
  %new = add <16 x i8> %acc, %b
  %next = add i32 %i, 16
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret <16 x i8> %new
}
;> pin-counters: no tail predication: lanes that are off are used after it
;>   push {r4, lr}
;>   ubfx r1, r2, #0, #5
;>   adds r1, #1
;>   movs r3, #3
;>   lsrs r4, r1, #4
;>   and.w r2, r1, #15
;>   adds r2, #15
;>   add.w lr, r4, r2, lsr #4
;>   vmov.i8 q0, #0
;> .LBB8_1:
;>   vctp.8 r1
;>   vpst
;>   vldrbt.u8 q1, [r0], #16
;>   vadd.i8 q1, q1, r3
;>   vadd.i8 q0, q0, q1
;>   subs r1, #16
;>   le lr, .LBB8_1
;>   pop {r4, pc}
