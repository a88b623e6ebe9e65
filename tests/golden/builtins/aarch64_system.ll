;! options: -O2 --target aarch64-linux-gnu --features +reserve-x20
;! show: asm
;! trials: 0

define void @barriers() {
  call void @llvm.aarch64.dmb(i32 11)
  call void @llvm.aarch64.isb(i32 15)
  call void @llvm.aarch64.hint(i32 3)
  ret void
}
;>   dmb #11
;>   isb #15
;>   wfi
;>   ret

define void @traps(i1 %c) {
  call void @llvm.debugtrap()
  br i1 %c, label %checked, label %numbered
checked:
  call void @llvm.ubsantrap(i8 200)
  unreachable
numbered:
  call void @llvm.aarch64.break(i32 9)
  unreachable
}
;>   brk #61440
;>   tbz x0, #0, .LBB1_2
;>   brk #21960
;> .LBB1_2:
;>   brk #9

define void @prefetches(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 64
  call void @llvm.prefetch.p0(ptr %q, i32 0, i32 3, i32 1)
  call void @llvm.prefetch.p0(ptr %p, i32 1, i32 0, i32 1)
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 3, i32 0)
  ret void
}
;>   prfm pldl1keep, [x0, #64]
;>   prfm pstl1strm, [x0, #0]
;>   prfm plil1keep, [x0, #0]
;>   ret

define void @chosen_prefetches(ptr %p, i64 %span) {
  call void @llvm.aarch64.prefetch(ptr %p, i32 1, i32 1, i32 1, i32 1)
  call void @llvm.aarch64.range.prefetch(ptr %p, i32 0, i32 1, i64 %span)
  ret void
}
;>   prfm pstl2strm, [x0, #0]
;>   prfm #28, [x0, w1, uxtw]
;>   ret

define i64 @counters() {
  %a = call i64 @llvm.readcyclecounter()
  %b = call i64 @llvm.readsteadycounter()
  %r = add i64 %a, %b
  ret i64 %r
}
;>   mrs x9, cntvct_el0
;>   mrs x8, cntvct_el0
;>   add x0, x9, x8
;>   ret

define i64 @features() {
  %r = call i64 @llvm.aarch64.chkfeat(i64 1)
  ret i64 %r
}
;>   movz x8, #1, lsl #0
;>   mov x16, x8
;>   hint #40
;>   mov x0, x16
;>   ret

define i64 @system(i64 %a) {
  call void @llvm.write_register.i64(metadata !0, i64 %a)
  call void @llvm.write_register.i64(metadata !1, i64 %a)
  call void @llvm.write_register.i64(metadata !2, i64 2)
  %x = call i64 @llvm.read_volatile_register.i64(metadata !0)
  %y = call i64 @llvm.read_volatile_register.i64(metadata !1)
  %z = call i64 @llvm.read_volatile_register.i64(metadata !3)
  %s = add i64 %x, %y
  %r = add i64 %s, %z
  ret i64 %r
}
;>   msr vbar_el1, x0
;>   msr s3_1_c15_c2_0, x0
;>   msr s0_3_c4_c2_6, xzr
;>   mrs x10, vbar_el1
;>   mrs x8, s3_1_c15_c2_0
;>   mrs x9, s3_3_c4_c2_5
;>   add x8, x10, x8
;>   add x0, x8, x9
;>   ret

; The variables outlive the function, which saves neither register.
define void @variables() {
  %a = call i64 @llvm.read_register.i64(metadata !4)
  call void @llvm.write_register.i64(metadata !5, i64 %a)
  ret void
}
;>   mov x8, x18
;>   mov x20, x8
;>   ret

!0 = !{!"VBAR_EL1"}
!1 = !{!"3:1:15:2:0"}
!2 = !{!"daifset"}
!3 = !{!"dit"}
!4 = !{!"x18"}
!5 = !{!"x20"}
