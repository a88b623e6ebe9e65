; A vector instruction from a user's rules runs with lanes turned off only if it declares them. A scalar one may.
;! options: -O2 --cpu cortex-m55 --rules added_instructions.pat
;! show: remarks asm
;! trials: 8
target triple = "thumbv8.1m.main-none-eabihf"

define <16 x i8> @vector_inside(ptr %p, <16 x i8> %k, i5 %few) {
entry:
  %less = zext i5 %few to i32
  %n = add i32 %less, 1
  %beyond = add i32 %less, 16
  %bound = and i32 %beyond, -16
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %acc = phi <16 x i8> [ %k, %entry ], [ %new, %loop ]
  %m = call <16 x i1> @llvm.get.active.lane.mask.v16i1.i32(i32 %i, i32 %n)
  %from = getelementptr i8, ptr %p, i32 %i
  %a = call <16 x i8> @llvm.masked.load.v16i8.p0(ptr align 1 %from, <16 x i1> %m, <16 x i8> zeroinitializer)
  %new = xor <16 x i8> %acc, %a
  %next = add i32 %i, 16
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret <16 x i8> %new
}
;> pin-counters: no tail predication: it has a vector instruction that does not declare its lanes
;>   push {lr}
;>   ubfx r1, r1, #0, #5
;>   adds r1, #1
;>   lsrs r3, r1, #4
;>   and.w r2, r1, #15
;>   adds r2, #15
;>   add.w lr, r3, r2, lsr #4
;> .LBB0_1:
;>   vctp.8 r1
;>   vpst
;>   vldrbt.u8 q1, [r0], #16
;>   veor q0, q0, q1
;>   subs r1, #16
;>   le lr, .LBB0_1
;>   pop {pc}

define i32 @scalar_inside(ptr noalias %p, ptr noalias %q, i32 %k, i5 %few) {
entry:
  %less = zext i5 %few to i32
  %n = add i32 %less, 1
  %beyond = add i32 %less, 16
  %bound = and i32 %beyond, -16
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i32 [ %k, %entry ], [ %new, %loop ]
  %m = call <16 x i1> @llvm.get.active.lane.mask.v16i1.i32(i32 %i, i32 %n)
  %from = getelementptr i8, ptr %p, i32 %i
  %a = call <16 x i8> @llvm.masked.load.v16i8.p0(ptr align 1 %from, <16 x i1> %m, <16 x i8> zeroinitializer)
  %to = getelementptr i8, ptr %q, i32 %i
  call void @llvm.masked.store.v16i8.p0(<16 x i8> %a, ptr align 1 %to, <16 x i1> %m)
  %new = call i32 @llvm.bitreverse.i32(i32 %acc)
  %next = add i32 %i, 16
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %new
}
;>   push {lr}
;>   ubfx r3, r3, #0, #5
;>   add.w lr, r3, #1
;>   dlstp.8 lr, lr
;> .LBB1_1:
;>   vldrb.u8 q0, [r0], #16
;>   vstrb.8 q0, [r1], #16
;>   rbit r2, r2
;>   letp lr, .LBB1_1
;>   mov r0, r2
;>   pop {pc}

define float @vector_before(ptr %to, i8 %byte, i6 %few, float %x) {
  %square = fmul float %x, %x
  %n = zext i6 %few to i32
  call void @llvm.memset.p0.i32(ptr %to, i8 %byte, i32 %n, i1 false)
  ret float %square
}
;>   push {lr}
;>   vmul.f32 s0, s0, s0
;>   ubfx lr, r2, #0, #6
;>   cmp.w lr, #0
;>   beq.n .LBB2_1
;>   vdup.8 q1, r1
;>   dlstp.8 lr, lr
;> .LBB2_2:
;>   vstrb.8 q1, [r0], #16
;>   letp lr, .LBB2_2
;> .LBB2_1:
;>   pop {pc}

define <16 x i8> @declared_lanes(ptr %p, <16 x i8> %k, i5 %few) {
entry:
  %less = zext i5 %few to i32
  %n = add i32 %less, 1
  %beyond = add i32 %less, 16
  %bound = and i32 %beyond, -16
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %acc = phi <16 x i8> [ %k, %entry ], [ %new, %loop ]
  %m = call <16 x i1> @llvm.get.active.lane.mask.v16i1.i32(i32 %i, i32 %n)
  %from = getelementptr i8, ptr %p, i32 %i
  %a = call <16 x i8> @llvm.masked.load.v16i8.p0(ptr align 1 %from, <16 x i1> %m, <16 x i8> zeroinitializer)
  %both = or <16 x i8> %acc, %a
  %new = select <16 x i1> %m, <16 x i8> %both, <16 x i8> %acc
  %next = add i32 %i, 16
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret <16 x i8> %new
}
;>   push {lr}
;>   ubfx r1, r1, #0, #5
;>   add.w lr, r1, #1
;>   dlstp.8 lr, lr
;> .LBB3_1:
;>   vldrb.u8 q1, [r0], #16
;>   vorr q0, q0, q1
;>   letp lr, .LBB3_1
;>   pop {pc}
