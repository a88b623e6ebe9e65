; `-mcpu=cortex-m55+nolob` takes the loop instructions away.
;! options: --cpu cortex-m55
;! options: --cpu cortex-m55 --features -lob
;! show: asm
target triple = "thumbv8.1m.main-unknown-none-eabihf"

define void @ticks(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i8 1, ptr %p
  %next = add nuw nsw i32 %i, 1
  %done = icmp eq i32 %next, 100
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
;> == --cpu cortex-m55
;>   push {lr}
;>   movs r1, #1
;>   mov.w lr, #100
;> .LBB0_1:
;>   strb r1, [r0, #0]
;>   le lr, .LBB0_1
;>   pop {pc}
;> == --cpu cortex-m55 --features -lob
;>   movs r2, #1
;>   movs r1, #100
;> .LBB0_1:
;>   strb r2, [r0, #0]
;>   subs r1, #1
;>   bne.n .LBB0_1
;>   bx lr
