; An IT counts the instructions after it, so a MOVW and MOVT under one must not be shortened to a single move.
;! show: asm
target triple = "thumbv7em-none-eabihf"

define i32 @stores_zero(i32 %a, i32 %b, ptr %p, ptr %q) optsize {
  %is_greater = icmp sgt i32 %a, %b
  br i1 %is_greater, label %clear, label %keep
clear:
  store float 0.0, ptr %p
  br label %done
keep:
  store i32 %a, ptr %q
  br label %done
done:
  %sum = add i32 %a, 7
  ret i32 %sum
}
;>   cmp r0, r1
;>   iteee le @ else .LBB0_1
;>   strle r0, [r3, #0]
;> .LBB0_1:
;>   movwgt r1, #:lower16:0
;>   movtgt r1, #:upper16:0
;>   strgt r1, [r2, #0]
;> .LBB0_3:
;>   adds r0, #7
;>   bx lr
