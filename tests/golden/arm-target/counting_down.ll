; Hardware loops whose counters run down to a bound.
;! options: -O2 --cpu cortex-m55
;! show: remarks asm
;! trials: 48
target triple = "thumbv8.1m.main-none-eabihf"

define void @while_above_one(ptr %p, i6 %few) {
entry:
  %all = zext i6 %few to i32
  %n = lshr i32 %all, 2
  %any = icmp ne i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %left = phi i32 [ %n, %entry ], [ %rest, %loop ]
  store volatile i32 7, ptr %p
  %rest = add i32 %left, -1
  %again = icmp ugt i32 %left, 1
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
;>   push {lr}
;>   ubfx r1, r1, #0, #6
;>   lsr.w lr, r1, #2
;>   wls lr, lr, .LBB0_2
;>   movs r1, #7
;> .LBB0_1:
;>   str r1, [r0, #0]
;>   le lr, .LBB0_1
;> .LBB0_2:
;>   pop {pc}

define void @far_enough_above(ptr %p, i6 %few) {
entry:
  %all = sext i6 %few to i32
  %n = and i32 %all, 63
  %any = icmp ugt i32 %n, 3
  br i1 %any, label %loop, label %exit
loop:
  %left = phi i32 [ %n, %entry ], [ %rest, %loop ]
  store volatile i32 7, ptr %p
  %rest = add i32 %left, -4
  %again = icmp ugt i32 %left, 7
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
;>   sbfx r1, r1, #0, #6
;>   and.w r1, r1, #63
;>   cmp r1, #3
;>   it ls @ else .LBB1_3
;>   bxls lr
;> .LBB1_3:
;>   push {lr}
;>   lsr.w lr, r1, #2
;>   movs r1, #7
;> .LBB1_1:
;>   str r1, [r0, #0]
;>   le lr, .LBB1_1
;>   pop {pc}

define void @perhaps_far_below(ptr %p, i6 %few) {
entry:
  %all = sext i6 %few to i32
  %n = and i32 %all, 63
  %any = icmp ugt i32 %n, 2
  br i1 %any, label %loop, label %exit
loop:
  %left = phi i32 [ %n, %entry ], [ %rest, %loop ]
  store volatile i32 7, ptr %p
  %rest = add i32 %left, -4
  %again = icmp ugt i32 %left, 7
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
;>   sbfx r1, r1, #0, #6
;>   and.w r1, r1, #63
;>   cmp r1, #2
;>   it ls @ else .LBB2_3
;>   bxls lr
;> .LBB2_3:
;>   push {lr}
;>   sub.w r2, r1, #8
;>   movs r3, #1
;>   add.w r2, r3, r2, lsr #2
;>   cmp r1, #7
;>   it ls
;>   movls r2, #0
;>   add.w lr, r2, #1
;>   movs r1, #7
;> .LBB2_1:
;>   str r1, [r0, #0]
;>   le lr, .LBB2_1
;>   pop {pc}

define void @signed_after_step(ptr %p, i5 %few) {
entry:
  %n = sext i5 %few to i32
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %left = phi i32 [ %n, %entry ], [ %rest, %loop ]
  store volatile i32 7, ptr %p
  %rest = add i32 %left, -2
  %again = icmp sgt i32 %rest, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
;>   sbfx r1, r1, #0, #5
;>   cmp r1, #0
;>   it le @ else .LBB3_3
;>   bxle lr
;> .LBB3_3:
;>   push {lr}
;>   adds r1, #1
;>   lsr.w lr, r1, #1
;>   movs r1, #7
;> .LBB3_1:
;>   str r1, [r0, #0]
;>   le lr, .LBB3_1
;>   pop {pc}

define void @perhaps_negative(ptr %p, i5 %few) {
entry:
  %n = sext i5 %few to i32
  br label %loop
loop:
  %left = phi i32 [ %n, %entry ], [ %rest, %loop ]
  store volatile i32 7, ptr %p
  %rest = add i32 %left, -1
  %again = icmp sgt i32 %left, 1
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
;>   push {lr}
;>   sbfx r2, r1, #0, #5
;>   subs r1, r2, #2
;>   adds r1, #1
;>   cmp r2, #1
;>   it le
;>   movle r1, #0
;>   add.w lr, r1, #1
;>   movs r1, #7
;> .LBB4_1:
;>   str r1, [r0, #0]
;>   le lr, .LBB4_1
;>   pop {pc}

define void @byte_counter(ptr %p, i8 %n) {
entry:
  br label %loop
loop:
  %left = phi i8 [ %n, %entry ], [ %rest, %loop ]
  store volatile i32 7, ptr %p
  %rest = add i8 %left, -1
  %done = icmp eq i8 %rest, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
;>   push {lr}
;>   subs r1, #1
;>   movs r2, #1
;>   uxtab lr, r2, r1, ror #0
;>   movs r1, #7
;> .LBB5_1:
;>   str r1, [r0, #0]
;>   le lr, .LBB5_1
;>   pop {pc}
