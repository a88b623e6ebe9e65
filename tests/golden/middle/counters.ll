; A counter is tested for equality if it is sure to meet its bound, and is made wide if it cannot wrap round.
;! options: -O2 --target aarch64-linux-gnu --validate
;! also: -O2 --target x86_64-linux-gnu
;! show: tail-calls
;! trials: 0
;! call: sum("abc", 3) = 294
;! call: sum("abc", -1) = 0
;! call: down_to_zero("abc", 2) = 294
;! call: at_least_once("abc", 0) = 97

define i32 @sum(ptr %p, i32 %n) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %total = phi i32 [ 0, %entry ], [ %more, %body ]
  %goes_on = icmp slt i32 %i, %n
  br i1 %goes_on, label %body, label %done
body:
  %at = getelementptr inbounds i8, ptr %p, i32 %i
  %byte = load i8, ptr %at
  %wide = zext i8 %byte to i32
  %more = add i32 %total, %wide
  %next = add i32 %i, 1
  br label %test
done:
  ret i32 %total
}
;> bb.0:
;>   %0:_(p0), %1:_(s32) = G_PARAMS
;>   %2:_(s32) = G_CONSTANT i32 0
;>   %3:_(s32) = G_CONSTANT i32 0
;>   %4:_(s1) = G_ICMP intpred(sgt), %1(s32), %3
;>   %5:_(s64) = G_CONSTANT i64 1
;>   %6:_(s64) = G_CONSTANT i64 0
;>   %7:_(s64) = G_SEXT %1(s32)
;>   G_BRCOND %4(s1), %bb.1
;>   G_BR %bb.2
;> bb.1:
;>   %8:_(s64) = G_PHI %6, %bb.0, %14, %bb.1
;>   %9:_(s32) = G_PHI %2, %bb.0, %13, %bb.1
;>   %10:_(p0) = inbounds G_PTR_ADD %0, %8(s64)
;>   %11:_(s8) = G_LOAD %10(p0) :: (load (s8))
;>   %12:_(s32) = G_ZEXT %11(s8)
;>   %13:_(s32) = G_ADD %9, %12
;>   %14:_(s64) = nsw G_ADD %8, %5
;>   %15:_(s1) = G_ICMP intpred(ne), %14(s64), %7
;>   G_BRCOND %15(s1), %bb.1
;>   G_BR %bb.2
;> bb.2:
;>   %16:_(s32) = G_PHI %2, %bb.0, %13, %bb.1
;>   G_RETURN %16

define i32 @down_to_zero(ptr %p, i32 %last) {
entry:
  br label %test
test:
  %i = phi i32 [ %last, %entry ], [ %next, %body ]
  %total = phi i32 [ 0, %entry ], [ %more, %body ]
  %goes_on = icmp sge i32 %i, 0
  br i1 %goes_on, label %body, label %done
body:
  %at = getelementptr inbounds i8, ptr %p, i32 %i
  %byte = load i8, ptr %at
  %wide = zext i8 %byte to i32
  %more = add i32 %total, %wide
  %next = sub nsw i32 %i, 1
  br label %test
done:
  ret i32 %total
}
;> bb.0:
;>   %0:_(p0), %1:_(s32) = G_PARAMS
;>   %2:_(s32) = G_CONSTANT i32 0
;>   %3:_(s32) = G_CONSTANT i32 0
;>   %4:_(s1) = G_ICMP intpred(sge), %1(s32), %3
;>   %5:_(s64) = G_CONSTANT i64 -1
;>   %6:_(s64) = G_SEXT %1(s32)
;>   %7:_(s64) = G_CONSTANT i64 0
;>   G_BRCOND %4(s1), %bb.1
;>   G_BR %bb.2
;> bb.1:
;>   %8:_(s64) = G_PHI %6, %bb.0, %14, %bb.1
;>   %9:_(s32) = G_PHI %2, %bb.0, %13, %bb.1
;>   %10:_(p0) = inbounds G_PTR_ADD %0, %8(s64)
;>   %11:_(s8) = G_LOAD %10(p0) :: (load (s8))
;>   %12:_(s32) = G_ZEXT %11(s8)
;>   %13:_(s32) = G_ADD %9, %12
;>   %14:_(s64) = nsw G_ADD %8, %5
;>   %15:_(s1) = G_ICMP intpred(ne), %8(s64), %7
;>   G_BRCOND %15(s1), %bb.1
;>   G_BR %bb.2
;> bb.2:
;>   %16:_(s32) = G_PHI %2, %bb.0, %13, %bb.1
;>   G_RETURN %16

; It may start beyond its bound.
define i32 @at_least_once(ptr %p, i32 %n) {
entry:
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %total = phi i32 [ 0, %entry ], [ %more, %body ]
  %at = getelementptr inbounds i8, ptr %p, i32 %i
  %byte = load i8, ptr %at
  %wide = zext i8 %byte to i32
  %more = add i32 %total, %wide
  %next = add i32 %i, 1
  %goes_on = icmp slt i32 %next, %n
  br i1 %goes_on, label %body, label %done
done:
  ret i32 %more
}
;> bb.0:
;>   %0:_(p0), %1:_(s32) = G_PARAMS
;>   %2:_(s32) = G_CONSTANT i32 0
;>   %3:_(s32) = G_CONSTANT i32 0
;>   G_BR %bb.1
;> bb.1:
;>   %4:_(s32) = G_PHI %2, %bb.0, %12, %bb.1
;>   %5:_(s32) = G_PHI %3, %bb.0, %10, %bb.1
;>   %6:_(s64) = G_SEXT %4(s32)
;>   %7:_(p0) = inbounds G_PTR_ADD %0, %6(s64)
;>   %8:_(s8) = G_LOAD %7(p0) :: (load (s8))
;>   %9:_(s32) = G_ZEXT %8(s8)
;>   %10:_(s32) = G_ADD %5, %9
;>   %11:_(s32) = G_CONSTANT i32 1
;>   %12:_(s32) = G_ADD %4, %11
;>   %13:_(s1) = G_ICMP intpred(slt), %12(s32), %1
;>   G_BRCOND %13(s1), %bb.1
;>   G_BR %bb.2
;> bb.2:
;>   G_RETURN %10
