; A refused loop gets its second counter before a jump from a user's rules.
;! options: -O2 --cpu cortex-m55 --rules added_jump.pat
;! show: remarks asm
;! trials: 8
target triple = "thumbv8.1m.main-none-eabihf"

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
;> expand-loops: the loop subtracts and branches: its counter is used between its step and its branch
;>   push {r4, lr}
;>   ubfx r2, r2, #0, #5
;>   adds r2, #1
;>   lsrs r4, r2, #4
;>   and.w r3, r2, #15
;>   adds r3, #15
;>   add.w lr, r4, r3, lsr #4
;> .LBB0_1:
;>   vctp.8 r2
;>   vpst
;>   vldrbt.u8 q0, [r0], #16
;>   vstrb.8 q0, [r1], #16
;>   subs r2, #16
;>   sub.w lr, lr, #1
;>   add.w lr, lr, #1
;>   subs.w lr, lr, #1
;>   bhi.n .LBB0_1
;>   pop {r4, pc}
