; A pointer that a loop carries round leads, in the first iteration, to where it came from.
;! options: -O2 --cpu cortex-m4
;! show: remarks
;! call: reads_what_it_has_stored() = 7
target triple = "thumbv7em-none-eabihf"

@out = global [32 x i8] zeroinitializer
@in = global [32 x i8] c"\04\01\01\01\01\01\01\01\01\01\01\01\01\01\01\01\01\01\01\01\01\01\01\01\01\01\01\01\01\01\01\01"
@other = global [32 x i8] zeroinitializer

define i8 @reads_what_it_has_stored() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %carried = phi ptr [ @out, %entry ], [ %later, %loop ]
  %seen = phi i8 [ 0, %entry ], [ %all, %loop ]
  %from = getelementptr inbounds i8, ptr @in, i32 %i
  %a = load i8, ptr %from
  %b = add i8 %a, 3
  %to = getelementptr inbounds i8, ptr @out, i32 %i
  store i8 %b, ptr %to
  %c = load i8, ptr %carried
  %all = xor i8 %seen, %c
  %later = getelementptr inbounds i8, ptr @other, i32 %i
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 32
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %all
}
;> parallel-dsp: neighbouring stores stay apart: an access between them may touch the same memory; `restrict` would rule that out
;> parallel-dsp: 4 neighbouring values are computed and stored together
;> parallel-dsp: this loop is unrolled 8 times, which makes its lanes neighbours
