; Loops whose ends cannot reach their starts. Each division of a vector is 64 of scalars.
;! options: -O2 --cpu cortex-m55 --disable middle-end
;! show: remarks
;! trials: 2
target triple = "thumbv8.1m.main-none-eabihf"

define void @counted(ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load <64 x i32>, ptr %q, align 1
  %o0 = or <64 x i32> %v, splat (i32 1)
  %d1 = udiv <64 x i32> splat (i32 -1), %o0
  %o1 = or <64 x i32> %d1, splat (i32 1)
  %d2 = udiv <64 x i32> splat (i32 -1), %o1
  %o2 = or <64 x i32> %d2, splat (i32 1)
  %d3 = udiv <64 x i32> splat (i32 -1), %o2
  %o3 = or <64 x i32> %d3, splat (i32 1)
  %d4 = udiv <64 x i32> splat (i32 -1), %o3
  %o4 = or <64 x i32> %d4, splat (i32 1)
  %d5 = udiv <64 x i32> splat (i32 -1), %o4
  %o5 = or <64 x i32> %d5, splat (i32 1)
  %d6 = udiv <64 x i32> splat (i32 -1), %o5
  %o6 = or <64 x i32> %d6, splat (i32 1)
  store <64 x i32> %o6, ptr %q, align 1
  %next = add nuw i32 %i, 1
  %done = icmp eq i32 %next, 3
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
;> expand-loops: the loop subtracts and branches: it is too long

define void @masked(ptr noalias %p, ptr noalias %q, i5 %few) {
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
  %v = load <64 x i32>, ptr %q, align 1
  %o0 = or <64 x i32> %v, splat (i32 1)
  %d1 = udiv <64 x i32> splat (i32 -1), %o0
  %o1 = or <64 x i32> %d1, splat (i32 1)
  %d2 = udiv <64 x i32> splat (i32 -1), %o1
  %o2 = or <64 x i32> %d2, splat (i32 1)
  %d3 = udiv <64 x i32> splat (i32 -1), %o2
  %o3 = or <64 x i32> %d3, splat (i32 1)
  %d4 = udiv <64 x i32> splat (i32 -1), %o3
  %o4 = or <64 x i32> %d4, splat (i32 1)
  %d5 = udiv <64 x i32> splat (i32 -1), %o4
  %o5 = or <64 x i32> %d5, splat (i32 1)
  %d6 = udiv <64 x i32> splat (i32 -1), %o5
  %o6 = or <64 x i32> %d6, splat (i32 1)
  %d7 = udiv <64 x i32> splat (i32 -1), %o6
  %o7 = or <64 x i32> %d7, splat (i32 1)
  %d8 = udiv <64 x i32> splat (i32 -1), %o7
  %o8 = or <64 x i32> %d8, splat (i32 1)
  %d9 = udiv <64 x i32> splat (i32 -1), %o8
  %o9 = or <64 x i32> %d9, splat (i32 1)
  %d10 = udiv <64 x i32> splat (i32 -1), %o9
  %o10 = or <64 x i32> %d10, splat (i32 1)
  %d11 = udiv <64 x i32> splat (i32 -1), %o10
  %o11 = or <64 x i32> %d11, splat (i32 1)
  store <64 x i32> %o11, ptr %q, align 1
  call void @llvm.masked.store.v16i8.p0(<16 x i8> splat (i8 1), ptr align 1 %from, <16 x i1> %m)
  %next = add i32 %i, 16
  %done = icmp eq i32 %next, %bound
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
;> pin-counters: no tail predication: it is too long
;> merge-accesses: neighbouring accesses are merged: they are plain and aligned, and their registers suit
;> merge-accesses: neighbouring accesses are merged: they are plain and aligned, and their registers suit
;> expand-loops: the loop subtracts and branches: it is too long
