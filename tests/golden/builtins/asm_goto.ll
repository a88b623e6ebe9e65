;! options: -O2
;! show: asm
;! trials: 0
target triple = "thumbv7em-none-eabihf"

define i32 @count_down(i32 %n) {
entry:
  %left = callbr i32 asm "subs $0, #1\0A\09bmi ${2:l}\0A\09beq $3 @ $$2", "=r,0,!i,!i,~{cc}"(i32 %n)
          to label %above [label %below, label %zero]
above:
  ret i32 %left
below:
  %negated = sub i32 0, %left
  ret i32 %negated
zero:
  ret i32 7
}
;>   subs r0, #1
;>   bmi .Lgoto0_1
;>   beq .Lgoto0_2 @ $2
;>   mov r1, #0
;>   b .Lgoto0_0
;> .Lgoto0_1:
;>   mov r1, #1
;>   b .Lgoto0_0
;> .Lgoto0_2:
;>   mov r1, #2
;> .Lgoto0_0:
;>   .syntax unified
;>   .thumb
;>   cmp r1, #1
;>   itt eq @ else .LBB0_4
;>   rsbeq r0, r0, #0
;>   bxeq lr
;> .LBB0_4:
;>   cmp r1, #2
;>   itt eq @ else .LBB0_1
;>   moveq r0, #7
;>   bxeq lr
;> .LBB0_1:
;>   bx lr
