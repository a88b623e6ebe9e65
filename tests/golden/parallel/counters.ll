; Equal counters merge, and a counter that has reached its bound gives way to that.
;! options: -O2 --cpu cortex-m4 --disable middle-end
;! show: reduce-strength

define i32 @equal(ptr %p, i32 %x) {
entry:
  %low = and i32 %x, 12
  %n = add i32 %low, 8
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %j = phi i32 [ 0, %entry ], [ %j.next, %latch ]
  %q = getelementptr i8, ptr %p, i32 %i
  %v = load i8, ptr %q
  store i8 1, ptr %q
  %i.next = add i32 %i, 4
  %j.next = add i32 %j, 4
  br label %latch
latch:
  %done = icmp eq i32 %j.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %i.next
}
;> bb.0:
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32) = G_CONSTANT i32 12
;>   %3:_(s32) = G_AND %1, %2
;>   %4:_(s32) = G_CONSTANT i32 8
;>   %5:_(s32) = G_ADD %3, %4
;>   %6:_(s32) = G_CONSTANT i32 0
;>   %7:_(s32) = G_CONSTANT i32 8
;>   %8:_(s32) = G_ADD %3, %7
;>   G_BR %bb.1
;> bb.1:
;>   %9:_(s32) = G_PHI %8, %bb.0, %16, %bb.2
;>   %10:_(p0) = G_PHI %0, %bb.0, %14, %bb.2
;>   %11:_(s8) = G_CONSTANT i8 1
;>   G_STORE %11(s8), %10(p0) :: (store (s8))
;>   %12:_(s32) = G_CONSTANT i32 4
;>   G_BR %bb.2
;> bb.2:
;>   %13:_(s32) = G_CONSTANT i32 4
;>   %14:_(p0) = G_PTR_ADD %10, %13(s32)
;>   %15:_(s32) = G_CONSTANT i32 -4
;>   %16:_(s32) = G_ADD %9, %15
;>   %17:_(s32) = G_CONSTANT i32 0
;>   %18:_(s1) = G_ICMP intpred(eq), %16(s32), %17
;>   G_BRCOND %18(s1), %bb.3
;>   G_BR %bb.1
;> bb.3:
;>   $r0 = COPY %5
;>   RET reads($r0)

define i32 @start_apart(ptr %p, i32 %x) {
entry:
  %low = and i32 %x, 12
  %n = add i32 %low, 8
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %j = phi i32 [ 4, %entry ], [ %j.next, %latch ]
  %q = getelementptr i8, ptr %p, i32 %i
  %v = load i8, ptr %q
  store i8 1, ptr %q
  %i.next = add i32 %i, 4
  %j.next = add i32 %j, 4
  br label %latch
latch:
  %done = icmp eq i32 %j.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %i.next
}
;> bb.0:
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32) = G_CONSTANT i32 12
;>   %3:_(s32) = G_AND %1, %2
;>   %4:_(s32) = G_CONSTANT i32 0
;>   %5:_(s32) = G_CONSTANT i32 4
;>   %6:_(s32) = G_ADD %3, %5
;>   G_BR %bb.1
;> bb.1:
;>   %7:_(s32) = G_PHI %6, %bb.0, %14, %bb.2
;>   %8:_(s32) = G_PHI %4, %bb.0, %12, %bb.2
;>   %9:_(p0) = G_PTR_ADD %0, %8(s32)
;>   %10:_(s8) = G_CONSTANT i8 1
;>   G_STORE %10(s8), %9(p0) :: (store (s8))
;>   %11:_(s32) = G_CONSTANT i32 4
;>   %12:_(s32) = G_ADD %8, %11
;>   G_BR %bb.2
;> bb.2:
;>   %13:_(s32) = G_CONSTANT i32 -4
;>   %14:_(s32) = G_ADD %7, %13
;>   %15:_(s32) = G_CONSTANT i32 0
;>   %16:_(s1) = G_ICMP intpred(eq), %14(s32), %15
;>   G_BRCOND %16(s1), %bb.3
;>   G_BR %bb.1
;> bb.3:
;>   $r0 = COPY %12
;>   RET reads($r0)

define i32 @leaves_early(ptr %p, i32 %x) {
entry:
  %low = and i32 %x, 12
  %n = add i32 %low, 8
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %j = phi i32 [ 0, %entry ], [ %j.next, %latch ]
  %q = getelementptr i8, ptr %p, i32 %i
  %v = load i8, ptr %q
  store i8 1, ptr %q
  %i.next = add i32 %i, 4
  %j.next = add i32 %j, 4
  %found = icmp slt i8 %v, 0
  br i1 %found, label %exit, label %latch
latch:
  %done = icmp eq i32 %j.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %i.next
}
;> bb.0:
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32) = G_CONSTANT i32 12
;>   %3:_(s32) = G_AND %1, %2
;>   %4:_(s32) = G_CONSTANT i32 8
;>   %5:_(s32) = G_ADD %3, %4
;>   %6:_(s32) = G_CONSTANT i32 0
;>   %7:_(s32) = G_CONSTANT i32 0
;>   G_BR %bb.1
;> bb.1:
;>   %8:_(s32) = G_PHI %6, %bb.0, %13, %bb.2
;>   %9:_(p0) = G_PTR_ADD %0, %8(s32)
;>   %10:_(s32) = G_SEXTLOAD %9(p0) :: (load (s8))
;>   %11:_(s8) = G_CONSTANT i8 1
;>   G_STORE %11(s8), %9(p0) :: (store (s8))
;>   %12:_(s32) = G_CONSTANT i32 4
;>   %13:_(s32) = G_ADD %8, %12
;>   %14:_(s32) = G_CONSTANT i32 4
;>   %15:_(s32) = G_CONSTANT i32 0
;>   %16:_(s1) = G_ICMP intpred(slt), %10(s32), %15
;>   G_BRCOND %16(s1), %bb.3
;>   G_BR %bb.2
;> bb.2:
;>   %17:_(s1) = G_ICMP intpred(eq), %13(s32), %5
;>   G_BRCOND %17(s1), %bb.3
;>   G_BR %bb.1
;> bb.3:
;>   $r0 = COPY %13
;>   RET reads($r0)
