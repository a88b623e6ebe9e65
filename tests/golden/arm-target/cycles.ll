; What saves cycles on a Cortex-M4, beside a Cortex-M7 and the code for size.
;! options: -O2 --cpu cortex-m4 --validate --disable middle-end
;! also: -O2 --cpu cortex-m7
;! also: -Os --cpu cortex-m4
;! show: asm
target triple = "thumbv7em-none-eabihf"

define void @scale_pairs(ptr noalias %to, ptr noalias %from, float %by, float %plus) {
  br label %loop
loop:
  %source = phi ptr [ %from, %0 ], [ %next_source, %loop ]
  %target = phi ptr [ %to, %0 ], [ %next_target, %loop ]
  %left = phi i32 [ 8, %0 ], [ %next_left, %loop ]
  %a = load float, ptr %source
  %x = call float @llvm.fmuladd.f32(float %a, float %by, float %plus)
  store float %x, ptr %target
  %second = getelementptr i8, ptr %source, i32 8
  %b = load float, ptr %second
  %y = call float @llvm.fmuladd.f32(float %b, float %by, float %plus)
  %other = getelementptr i8, ptr %target, i32 4
  store float %y, ptr %other
  %next_source = getelementptr i8, ptr %source, i32 16
  %next_target = getelementptr i8, ptr %target, i32 8
  %next_left = add i32 %left, -1
  %more = icmp ne i32 %next_left, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
;>   movs r2, #8
;> .LBB0_1:
;>   vldr s2, [r1, #0]
;>   vldr s3, [r1, #8]
;>   vmul.f32 s2, s2, s0
;>   vmul.f32 s3, s3, s0
;>   vadd.f32 s2, s2, s1
;>   vadd.f32 s3, s3, s1
;>   vstr s2, [r0, #0]
;>   vstr s3, [r0, #4]
;>   adds r1, #16
;>   adds r0, #8
;>   subs r2, #1
;>   bne.n .LBB0_1
;>   bx lr
