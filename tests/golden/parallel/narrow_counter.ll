; A counter of two bits cannot count rounds of eight iterations.
;! options: -O2 --cpu cortex-m4
;! show: remarks
target triple = "thumbv7em-none-eabihf"

define void @few(ptr noalias %out, ptr noalias %in, i2 %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %left = phi i2 [ %count, %entry ], [ %fewer, %loop ]
  %from = getelementptr inbounds i8, ptr %in, i32 %i
  %a = load i8, ptr %from
  %b = add i8 %a, 3
  %to = getelementptr inbounds i8, ptr %out, i32 %i
  store i8 %b, ptr %to
  %next = add i32 %i, 1
  %fewer = add i2 %left, -1
  %done = icmp eq i2 %fewer, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
