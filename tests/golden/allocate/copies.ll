;! options: -O2 --cpu cortex-m4
;! also: -O0 --cpu cortex-m4
;! also: -Os --cpu cortex-m3
;! show: allocate

declare i32 @other(i32)

; Arguments and the result stay where they are.
define i32 @in_place(i32 %a, i32 %b) {
  %difference = sub i32 %a, %b
  ret i32 %difference
}
;>   $r0 = SUBrr $r0, $r1  ; sub
;>   RET reads($r0)

; What a call would destroy goes to a saved register, and the constant is made again.
define i32 @across_a_call(i32 %a) {
  %first = call i32 @other(i32 7)
  %second = call i32 @other(i32 7)
  %sum = add i32 %second, %a
  ret i32 %sum
}
;>   $r4 = COPY $r0
;>   $r0 = MOVi 7  ; constant
;>   BL @other, reads($r0), writes($r0-$r3, $r12, $lr, $cpsr, $q0-$q3, $vpr)
;>   $r0 = MOVi 7  ; constant
;>   BL @other, reads($r0), writes($r0-$r3, $r12, $lr, $cpsr, $q0-$q3, $vpr)
;>   $r0 = ADDrr $r0, $r4  ; add
;>   RET reads($r0)

; Phis that trade values need copies, and the counter needs none.
define i32 @trading(i32 %a, i32 %b, i32 %count) {
entry:
  %trips = and i32 %count, 7
  br label %loop
loop:
  %x = phi i32 [ %a, %entry ], [ %y, %loop ]
  %y = phi i32 [ %b, %entry ], [ %x, %loop ]
  %left = phi i32 [ %trips, %entry ], [ %next, %loop ]
  %next = add i32 %left, -1
  %again = icmp sgt i32 %next, 0
  br i1 %again, label %loop, label %done
done:
  %result = sub i32 %x, %y
  ret i32 %result
}
;> bb.0:
;>   $r12 = COPY $r0
;>   $r0 = COPY $r1
;>   $r2 = ANDri $r2, 7  ; and_imm
;>   B %bb.1  ; jump
;> bb.1:
;>   $r3 = COPY $r12
;>   $r12 = COPY $r0
;>   $r2 = SUBri $r2, 1  ; add_negative_imm
;>   $r0 = COPY $r3
;>   $cpsr = CMPri $r2, 0  ; branch
;>   Bcc gt, $cpsr, %bb.1  ; branch
;>   B %bb.2  ; jump
;> bb.2:
;>   $r0 = SUBrr $r3, $r12  ; sub
;>   RET reads($r0)
