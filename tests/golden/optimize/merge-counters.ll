;! options: -O2 --cpu cortex-m4
;! show: nothing
;! call: unchanging_phis(5) = 14

; Two phis that only carry themselves have no increments to merge.
define i32 @unchanging_phis(i32 %n) {
entry:
  br label %loop
loop:
  %a = phi i32 [ 7, %entry ], [ %a, %loop ]
  %b = phi i32 [ 7, %entry ], [ %b, %loop ]
  %left = phi i32 [ %n, %entry ], [ %next, %loop ]
  %next = lshr i32 %left, 1
  %more = icmp ne i32 %next, 0
  br i1 %more, label %loop, label %done
done:
  %sum = add i32 %a, %b
  ret i32 %sum
}
