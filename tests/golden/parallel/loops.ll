; A loop is unrolled only if its lanes then combine.
;! options: -O2 --cpu cortex-m4
;! also: -O2 --cpu cortex-m4 --features +strict-align
;! show: asm

define i32 @dot(ptr %0, ptr %1, i32 %2) {
  %4 = and i32 %2, 15
  %5 = icmp eq i32 %4, 0
  br i1 %5, label %6, label %8

6:
  %7 = phi i32 [ 0, %3 ], [ %18, %8 ]
  ret i32 %7

8:
  %9 = phi i32 [ %19, %8 ], [ 0, %3 ]
  %10 = phi i32 [ %18, %8 ], [ 0, %3 ]
  %11 = getelementptr inbounds nuw i16, ptr %0, i32 %9
  %12 = load i16, ptr %11, align 2
  %13 = sext i16 %12 to i32
  %14 = getelementptr inbounds nuw i16, ptr %1, i32 %9
  %15 = load i16, ptr %14, align 2
  %16 = sext i16 %15 to i32
  %17 = mul nsw i32 %16, %13
  %18 = add i32 %17, %10
  %19 = add nuw nsw i32 %9, 1
  %20 = icmp eq i32 %19, %4
  br i1 %20, label %6, label %8
}
;>   ands.w r12, r2, #15
;>   beq.n .LBB0_7
;>   push {r4, r5, r6, r7, lr}
;>   mov r3, r0
;>   sub.w r0, r12, #1
;>   lsrs r2, r0, #2
;>   beq.n .LBB0_8
;>   mov r4, r1
;>   mov r5, r3
;>   movs r0, #0
;>   mov r6, r2
;> .LBB0_3:
;>   ldr r7, [r5], #8
;>   ldr lr, [r4], #8
;>   smlad lr, lr, r7, r0
;>   ldr.w r7, [r5, #-4]
;>   ldr.w r0, [r4, #-4]
;>   smlad r0, r0, r7, lr
;>   subs r6, #1
;>   bne.n .LBB0_3
;> .LBB0_5:
;>   lsls r4, r2, #2
;>   add.w r3, r3, r4, lsl #1
;>   add.w r1, r1, r4, lsl #1
;>   sub.w r2, r12, r2, lsl #2
;> .LBB0_2:
;>   ldrsh r4, [r3], #2
;>   ldrsh r5, [r1], #2
;>   mla r0, r5, r4, r0
;>   subs r2, #1
;>   bne.n .LBB0_2
;>   pop {r4, r5, r6, r7, pc}
;> .LBB0_7:
;>   movs r0, #0
;>   bx lr
;> .LBB0_8:
;>   movs r0, #0
;>   b.n .LBB0_5

define i32 @sum(ptr %0, i32 %1) {
  %3 = and i32 %1, 31
  %4 = icmp eq i32 %3, 0
  br i1 %4, label %15, label %5

5:
  %6 = phi i32 [ %13, %5 ], [ 0, %2 ]
  %7 = phi i32 [ %9, %5 ], [ %3, %2 ]
  %8 = phi ptr [ %10, %5 ], [ %0, %2 ]
  %9 = add nsw i32 %7, -1
  %10 = getelementptr inbounds nuw i8, ptr %8, i32 1
  %11 = load i8, ptr %8, align 1
  %12 = zext i8 %11 to i32
  %13 = add i32 %6, %12
  %14 = icmp samesign ugt i32 %7, 1
  br i1 %14, label %5, label %15

15:
  %16 = phi i32 [ 0, %2 ], [ %13, %5 ]
  ret i32 %16
}
;>   ands.w r2, r1, #31
;>   beq.n .LBB1_7
;>   push {r4, r5, lr}
;>   subs r1, r2, #1
;>   it ls
;>   movls r1, #0
;>   lsrs r3, r1, #3
;>   beq.n .LBB1_8
;>   mov.w r12, #0
;>   movs r1, #0
;>   mov r4, r3
;> .LBB1_3:
;>   ldr r5, [r0], #8
;>   usada8 r1, r5, r12, r1
;>   ldr.w r5, [r0, #-4]
;>   usada8 r1, r5, r12, r1
;>   subs r4, #1
;>   bne.n .LBB1_3
;> .LBB1_5:
;>   mvn.w r4, #7
;>   mla r2, r3, r4, r2
;> .LBB1_2:
;>   ldrb r3, [r0], #1
;>   add r1, r3
;>   subs r2, #1
;>   bhi.n .LBB1_2
;>   mov r0, r1
;>   pop {r4, r5, pc}
;> .LBB1_7:
;>   movs r1, #0
;>   mov r0, r1
;>   bx lr
;> .LBB1_8:
;>   movs r1, #0
;>   b.n .LBB1_5

define void @may_overlap(ptr %0, ptr %1, i32 %2) {
  %4 = and i32 %2, 15
  %5 = icmp eq i32 %4, 0
  br i1 %5, label %6, label %7

6:
  ret void

7:
  %8 = phi i32 [ %13, %7 ], [ 0, %3 ]
  %9 = getelementptr inbounds nuw i8, ptr %1, i32 %8
  %10 = load i8, ptr %9, align 1
  %11 = add i8 %10, 1
  %12 = getelementptr inbounds nuw i8, ptr %0, i32 %8
  store i8 %11, ptr %12, align 1
  %13 = add nuw nsw i32 %8, 1
  %14 = icmp eq i32 %13, %4
  br i1 %14, label %6, label %7
}
;>   ands.w r2, r2, #15
;>   beq.n .LBB2_1
;> .LBB2_2:
;>   ldrb r3, [r1], #1
;>   adds r3, #1
;>   strb r3, [r0], #1
;>   subs r2, #1
;>   bne.n .LBB2_2
;> .LBB2_1:
;>   bx lr
