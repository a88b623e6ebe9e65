; Loops that count their own elements. A negative count goes round once, with every lane on.
;! options: -O2 --cpu cortex-m55
;! also: -O2 --cpu cortex-m55 --disable expand-loops
;! also: -O2 --cpu cortex-m55 --disable merge-selects
;! show: remarks asm
target triple = "thumbv8.1m.main-none-eabihf"

define <8 x half> @signed_count(ptr %p, i6 %few) {
entry:
  %n = sext i6 %few to i32
  br label %loop
loop:
  %left = phi i32 [ %n, %entry ], [ %rest, %loop ]
  %from = phi ptr [ %p, %entry ], [ %from.next, %loop ]
  %sum = phi <8 x half> [ zeroinitializer, %entry ], [ %r, %loop ]
  %m = call <8 x i1> @llvm.arm.mve.vctp16(i32 %left)
  %a = call <8 x half> @llvm.masked.load.v8f16.p0(ptr align 4 %from, <8 x i1> %m, <8 x half> zeroinitializer)
  %r = call <8 x half> @llvm.arm.mve.fma.predicated.v8f16.v8i1(<8 x half> %a, <8 x half> %a, <8 x half> %sum, <8 x i1> %m)
  %from.next = getelementptr i8, ptr %from, i32 16
  %rest = add nsw i32 %left, -8
  %again = icmp sgt i32 %left, 8
  br i1 %again, label %loop, label %exit
exit:
  ret <8 x half> %r
}
;>   push {lr}
;>   sbfx lr, r1, #0, #6
;>   cmp.w lr, #0
;>   it lt
;>   movlt.w lr, #8
;>   vmov.i16 q0, #0
;>   dlstp.16 lr, lr
;> .LBB0_1:
;>   vldrh.u16 q1, [r0], #16
;>   vfma.f16 q0, q1, q1
;>   letp lr, .LBB0_1
;>   pop {pc}

define <8 x half> @count_may_wrap(ptr %p, i6 %few) {
entry:
  %n = sext i6 %few to i32
  br label %loop
loop:
  %left = phi i32 [ %n, %entry ], [ %rest, %loop ]
  %from = phi ptr [ %p, %entry ], [ %from.next, %loop ]
  %sum = phi <8 x half> [ zeroinitializer, %entry ], [ %r, %loop ]
  %m = call <8 x i1> @llvm.arm.mve.vctp16(i32 %left)
  %a = call <8 x half> @llvm.masked.load.v8f16.p0(ptr align 4 %from, <8 x i1> %m, <8 x half> zeroinitializer)
  %r = call <8 x half> @llvm.arm.mve.add.predicated.v8f16.v8i1(<8 x half> %sum, <8 x half> %a, <8 x i1> %m, <8 x half> %sum)
  %from.next = getelementptr i8, ptr %from, i32 16
  %rest = add i32 %left, -8
  %again = icmp sgt i32 %rest, 0
  br i1 %again, label %loop, label %exit
exit:
  ret <8 x half> %r
}
;>   push {lr}
;>   sbfx lr, r1, #0, #6
;>   sub.w r1, lr, #8
;>   cmn.w r1, #8
;>   it lt
;>   movlt.w lr, #8
;>   vmov.i16 q0, #0
;>   dlstp.16 lr, lr
;> .LBB1_1:
;>   vldrh.u16 q1, [r0], #16
;>   vadd.f16 q0, q0, q1
;>   letp lr, .LBB1_1
;>   pop {pc}

define <8 x half> @complex(ptr %p, i6 %few) {
entry:
  %n = zext i6 %few to i32
  br label %loop
loop:
  %left = phi i32 [ %n, %entry ], [ %rest, %loop ]
  %from = phi ptr [ %p, %entry ], [ %from.next, %loop ]
  %sum = phi <8 x half> [ zeroinitializer, %entry ], [ %r, %loop ]
  %m = call <8 x i1> @llvm.arm.mve.vctp16(i32 %left)
  %a = call <8 x half> @llvm.masked.load.v8f16.p0(ptr align 4 %from, <8 x i1> %m, <8 x half> zeroinitializer)
  %r = call <8 x half> @llvm.arm.mve.vcmlaq.predicated.v8f16.v8i1(i32 1, <8 x half> %sum, <8 x half> %a, <8 x half> %a, <8 x i1> %m)
  %from.next = getelementptr i8, ptr %from, i32 16
  %rest = add i32 %left, -8
  %again = icmp ugt i32 %left, 8
  br i1 %again, label %loop, label %exit
exit:
  ret <8 x half> %r
}
;>   push {lr}
;>   ubfx lr, r1, #0, #6
;>   vmov.i16 q0, #0
;>   dlstp.16 lr, lr
;> .LBB2_1:
;>   vldrh.u16 q1, [r0], #16
;>   vcmla.f16 q0, q1, q1, #90
;>   letp lr, .LBB2_1
;>   pop {pc}

; The last lane that is on would see one that the loop has left out of the sum.
define <8 x half> @complex_of_changed(ptr %p, i6 %few) {
entry:
  %n = zext i6 %few to i32
  br label %loop
loop:
  %left = phi i32 [ %n, %entry ], [ %rest, %loop ]
  %from = phi ptr [ %p, %entry ], [ %from.next, %loop ]
  %sum = phi <8 x half> [ zeroinitializer, %entry ], [ %r, %loop ]
  %m = call <8 x i1> @llvm.arm.mve.vctp16(i32 %left)
  %a = call <8 x half> @llvm.masked.load.v8f16.p0(ptr align 4 %from, <8 x i1> %m, <8 x half> zeroinitializer)
  %b = fadd <8 x half> %a, splat (half 1.0)
  %r = call <8 x half> @llvm.arm.mve.vcmlaq.predicated.v8f16.v8i1(i32 1, <8 x half> %sum, <8 x half> %b, <8 x half> %b, <8 x i1> %m)
  %from.next = getelementptr i8, ptr %from, i32 16
  %rest = add i32 %left, -8
  %again = icmp ugt i32 %left, 8
  br i1 %again, label %loop, label %exit
exit:
  ret <8 x half> %r
}
;> pin-counters: no tail predication: an instruction works across lanes
;>   push {r4, lr}
;>   ubfx r1, r1, #0, #6
;>   mov.w r3, #15360
;>   lsrs r4, r1, #3
;>   and.w r2, r1, #7
;>   adds r2, #7
;>   add.w lr, r4, r2, lsr #3
;>   vmov.i16 q0, #0
;> .LBB3_1:
;>   vctp.16 r1
;>   vpst
;>   vldrht.u16 q1, [r0], #16
;>   vadd.f16 q1, q1, r3
;>   vpst
;>   vcmlat.f16 q0, q1, q1, #90
;>   subs r1, #8
;>   le lr, .LBB3_1
;>   pop {r4, pc}

define void @idle_phi(ptr %p, i6 %few) {
entry:
  %n = zext i6 %few to i32
  br label %loop
loop:
  %left = phi i32 [ %n, %entry ], [ %rest, %loop ]
  %from = phi ptr [ %p, %entry ], [ %from.next, %loop ]
  %old = phi <8 x half> [ zeroinitializer, %entry ], [ %b, %loop ]
  %m = call <8 x i1> @llvm.arm.mve.vctp16(i32 %left)
  %a = call <8 x half> @llvm.masked.load.v8f16.p0(ptr align 4 %from, <8 x i1> %m, <8 x half> zeroinitializer)
  %b = call <8 x half> @llvm.arm.mve.mul.predicated.v8f16.v8i1(<8 x half> %a, <8 x half> %a, <8 x i1> %m, <8 x half> %old)
  call void @llvm.masked.store.v8f16.p0(<8 x half> %b, ptr align 4 %from, <8 x i1> %m)
  %from.next = getelementptr i8, ptr %from, i32 16
  %rest = add nsw i32 %left, -8
  %again = icmp sgt i32 %left, 8
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
;>   push {lr}
;>   ubfx lr, r1, #0, #6
;>   dlstp.16 lr, lr
;> .LBB4_1:
;>   vldrh.u16 q0, [r0, #0]
;>   vmul.f16 q0, q0, q0
;>   vstrh.16 q0, [r0], #16
;>   letp lr, .LBB4_1
;>   pop {pc}

define void @ended_by_index(ptr %p, i6 %few) {
entry:
  %n = zext i6 %few to i32
  br label %loop
loop:
  %left = phi i32 [ %n, %entry ], [ %rest, %loop ]
  %from = phi ptr [ %p, %entry ], [ %from.next, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %m = call <8 x i1> @llvm.arm.mve.vctp16(i32 %left)
  %a = call <8 x half> @llvm.masked.load.v8f16.p0(ptr align 4 %from, <8 x i1> %m, <8 x half> zeroinitializer)
  %b = fneg <8 x half> %a
  call void @llvm.masked.store.v8f16.p0(<8 x half> %b, ptr align 4 %from, <8 x i1> %m)
  %from.next = getelementptr i8, ptr %from, i32 16
  %rest = add i32 %left, -8
  %next = add nuw i32 %i, 8
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
;>   push {lr}
;>   ubfx lr, r1, #0, #6
;>   dlstp.16 lr, lr
;> .LBB5_1:
;>   vldrh.u16 q0, [r0, #0]
;>   vneg.f16 q0, q0
;>   vstrh.16 q0, [r0], #16
;>   letp lr, .LBB5_1
;>   pop {pc}

; The index may start beyond its bound.
define void @index_out_of_order(ptr %p, i6 %few, i5 %start) {
entry:
  %bound = zext i6 %few to i32
  %first = zext i5 %start to i32
  %n = sub i32 %bound, %first
  br label %loop
loop:
  %left = phi i32 [ %n, %entry ], [ %rest, %loop ]
  %from = phi ptr [ %p, %entry ], [ %from.next, %loop ]
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %m = call <8 x i1> @llvm.arm.mve.vctp16(i32 %left)
  %a = call <8 x half> @llvm.masked.load.v8f16.p0(ptr align 4 %from, <8 x i1> %m, <8 x half> zeroinitializer)
  %b = fneg <8 x half> %a
  call void @llvm.masked.store.v8f16.p0(<8 x half> %b, ptr align 4 %from, <8 x i1> %m)
  %from.next = getelementptr i8, ptr %from, i32 16
  %rest = add i32 %left, -8
  %next = add nuw i32 %i, 8
  %again = icmp ult i32 %next, %bound
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
;>   push {r4, lr}
;>   ubfx r3, r1, #0, #6
;>   ubfx r4, r2, #0, #5
;>   subs r1, r3, r4
;>   sub.w r12, r1, #9
;>   adds r4, #8
;>   movs r2, #1
;>   add.w r2, r2, r12, lsr #3
;>   cmp r4, r3
;>   it hs
;>   movhs r2, #0
;>   add.w lr, r2, #1
;> .LBB6_1:
;>   vctp.16 r1
;>   vpst
;>   vldrht.u16 q0, [r0, #0]
;>   vneg.f16 q0, q0
;>   vpst
;>   vstrht.16 q0, [r0], #16
;>   subs r1, #8
;>   le lr, .LBB6_1
;>   pop {r4, pc}
