; Counted loops on Cortex-M55, and each reason to leave one as it is.
;! options: -O2 --cpu cortex-m55 --disable middle-end
;! also: -O2 --cpu cortex-m55 --disable expand-loops
;! show: remarks asm
;! trials: 6
target triple = "thumbv8.1m.main-none-eabihf"

declare void @g(i32)

define i32 @counted(i32 %x, i4 %few) {
entry:
  %less = zext i4 %few to i32
  %n = add i32 %less, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = phi i32 [ %x, %entry ], [ %w, %loop ]
  %w = mul i32 %v, %v
  %next = add nuw i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %w
}
;>   push {lr}
;>   ubfx r1, r1, #0, #4
;>   add.w lr, r1, #1
;> .LBB1_1:
;>   muls r0, r0, r0
;>   le lr, .LBB1_1
;>   pop {pc}

define i32 @skipped_if_empty(i32 %x, i4 zeroext %few) {
entry:
  %n = zext i4 %few to i32
  %none = icmp eq i32 %n, 0
  br i1 %none, label %exit, label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %loop ]
  %v = phi i32 [ %x, %entry ], [ %w, %loop ]
  %w = mul i32 %v, %v
  %next = add i32 %i, -1
  %done = icmp eq i32 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  %r = phi i32 [ %x, %entry ], [ %w, %loop ]
  call void @g(i32 %r)
  ret i32 %r
}
;>   push {r4, lr}
;>   mov r4, r0
;>   wls lr, r1, .LBB2_1
;> .LBB2_2:
;>   muls r4, r4, r4
;>   le lr, .LBB2_2
;> .LBB2_1:
;>   mov r0, r4
;>   bl g
;>   mov r0, r4
;>   pop {r4, pc}

define i32 @steps_up_to_a_bound(i32 %x, i4 %few) {
entry:
  %n = sext i4 %few to i32
  br label %loop
loop:
  %i = phi i32 [ 3, %entry ], [ %next, %loop ]
  %v = phi i32 [ %x, %entry ], [ %w, %loop ]
  %w = mul i32 %v, %i
  %next = add nsw i32 %i, 4
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %w
}
;>   push {r4, lr}
;>   sbfx r2, r1, #0, #4
;>   sub.w r1, r2, #8
;>   movs r4, #7
;>   movs r3, #1
;>   add.w r1, r3, r1, lsr #2
;>   cmp r4, r2
;>   it ge
;>   movge r1, #0
;>   add.w lr, r1, #1
;>   movs r1, #3
;> .LBB3_1:
;>   muls r0, r1, r0
;>   adds r1, #4
;>   le lr, .LBB3_1
;>   pop {r4, pc}

define i32 @not_if_the_count_may_be_two_to_the_32(i32 %x, i4 %few) {
entry:
  %less = zext i4 %few to i32
  %n = or i32 %less, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = phi i32 [ %x, %entry ], [ %w, %loop ]
  %w = mul i32 %v, %v
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %w
}
;> hardware-loops: no hardware loop: it may run 2^32 times
;>   ubfx r1, r1, #0, #4
;>   orr.w r1, r1, #1
;> .LBB4_1:
;>   muls r0, r0, r0
;>   subs r1, #1
;>   bne.n .LBB4_1
;>   bx lr

define i64 @not_with_a_library_call(i64 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = phi i64 [ %x, %entry ], [ %w, %loop ]
  %odd = or i64 %v, 1
  %w = udiv i64 -1, %odd
  %next = add nuw i32 %i, 1
  %done = icmp eq i32 %next, 9
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %w
}
;> hardware-loops: no hardware loop: it makes a call, perhaps to the compiler's own library
;>   push {r4, lr}
;>   mov r3, r1
;>   movs r4, #9
;> .LBB5_1:
;>   orr.w r2, r0, #1
;>   mov.w r0, #-1
;>   mov.w r1, #-1
;>   bl __aeabi_uldivmod
;>   mov r3, r1
;>   subs r4, #1
;>   bne.n .LBB5_1
;>   pop {r4, pc}

define void @not_with_inline_assembly() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void asm sideeffect "", ""()
  %next = add nuw i32 %i, 1
  %done = icmp eq i32 %next, 9
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
;> hardware-loops: no hardware loop: it has inline assembly
;>   movs r0, #9
;> .LBB6_1:
;>   subs r0, #1
;>   bne.n .LBB6_1
;>   bx lr

define i32 @not_with_another_exit(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %v = phi i32 [ %x, %entry ], [ %w, %latch ]
  %w = mul i32 %v, %v
  %big = icmp ugt i32 %w, 1000
  br i1 %big, label %exit, label %latch
latch:
  %next = add nuw i32 %i, 1
  %done = icmp eq i32 %next, 9
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %w
}
;> hardware-loops: no hardware loop: it has no 32-bit count that is known on entry and tested only at its end
;>   movs r1, #9
;> .LBB7_1:
;>   muls r0, r0, r0
;>   cmp.w r0, #1000
;>   bhi.n .LBB7_3
;>   subs r1, #1
;>   bne.n .LBB7_1
;> .LBB7_3:
;>   bx lr

define void @not_with_a_call() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @g(i32 %i)
  %next = add nuw i32 %i, 1
  %done = icmp eq i32 %next, 9
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
;> hardware-loops: no hardware loop: it makes a call, perhaps to the compiler's own library
;>   push {r4, lr}
;>   movs r4, #0
;> .LBB8_1:
;>   mov r0, r4
;>   bl g
;>   adds r4, #1
;>   cmp r4, #9
;>   bne.n .LBB8_1
;>   pop {r4, pc}

define void @not_for_two_iterations() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr @last
  %next = add nuw i32 %i, 1
  %done = icmp eq i32 %next, 2
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
;> hardware-loops: no hardware loop: it runs only twice
;>   movw r1, #:lower16:(last)
;>   movt r1, #:upper16:(last)
;>   movs r0, #0
;> .LBB9_1:
;>   str r0, [r1, #0]
;>   adds r0, #1
;>   cmp r0, #2
;>   bne.n .LBB9_1
;>   bx lr

@last = global i32 0
