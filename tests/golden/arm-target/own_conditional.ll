; A user's instruction goes under an IT only if its `asm` has a place for the condition.
;! options: --cpu cortex-m4 --rules own_conditional.pat
;! show: asm
target triple = "thumbv7em-none-eabihf"

define i32 @undeclared(i32 %x, i32 %limit) {
  %is_low = icmp ult i32 %x, %limit
  br i1 %is_low, label %change, label %done
change:
  %changed = call i32 @llvm.bitreverse.i32(i32 %x)
  br label %done
done:
  %result = phi i32 [ %x, %0 ], [ %changed, %change ]
  ret i32 %result
}
;>   cmp r0, r1
;>   bhs.n .LBB0_2
;>   rbit r0, r0
;> .LBB0_2:
;>   bx lr

define i32 @declared(i32 %x, i32 %limit) {
  %is_low = icmp ult i32 %x, %limit
  br i1 %is_low, label %change, label %done
change:
  %changed = call i32 @llvm.ctlz.i32(i32 %x, i1 false)
  br label %done
done:
  %result = phi i32 [ %x, %0 ], [ %changed, %change ]
  ret i32 %result
}
;>   cmp r0, r1
;>   it lo @ else .LBB1_2
;>   clzlo r0, r0
;> .LBB1_2:
;>   bx lr
