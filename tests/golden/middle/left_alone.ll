; Variables stay in memory where `setjmp` may come back, and a call is no jump if its callee may reach the frame.
;! options: -O2 --target aarch64-linux-gnu
;! show: asm
;! trials: 0

define i32 @comes_back(ptr %buffer) {
  %count = alloca i32
  store i32 1, ptr %count
  %again = call i32 @setjmp(ptr %buffer)
  %r = load i32, ptr %count
  store i32 2, ptr %count
  call void @work(ptr %buffer)
  ret i32 %r
}
;>   stp x30, x19, [sp, #-32]!
;>   str x20, [sp, #16]
;>   sub sp, sp, #16
;>   mov x19, x0
;>   movz w8, #1, lsl #0
;>   str w8, [sp, #0]
;>   mov x0, x19
;>   bl setjmp
;>   ldr w20, [sp, #0]
;>   movz w8, #2, lsl #0
;>   str w8, [sp, #0]
;>   mov x0, x19
;>   bl work
;>   mov x0, x20
;>   add sp, sp, #16
;>   ldr x20, [sp, #16]
;>   ldp x30, x19, [sp], #32
;>   ret

define void @jumps(ptr %p) {
  call void @work(ptr %p)
  ret void
}
;>   b work

define void @has_shown_its_frame(ptr %p) {
  %own = alloca i32
  store ptr %own, ptr %p
  call void @work(ptr %p)
  ret void
}
;>   stp x29, x30, [sp, #-16]!
;>   sub sp, sp, #16
;>   add x8, sp, #0
;>   str x8, [x0, #0]
;>   bl work
;>   add sp, sp, #16
;>   ldp x29, x30, [sp], #16
;>   ret

define void @told_not_to(ptr %p) {
  notail call void @work(ptr %p)
  ret void
}
;>   stp x29, x30, [sp, #-16]!
;>   bl work
;>   ldp x29, x30, [sp], #16
;>   ret

define void @expects_failure(i1 %c, ptr %p) {
  %likely = call i1 @llvm.expect.i1(i1 %c, i1 false)
  br i1 %likely, label %rare, label %usual
rare:
  store i8 1, ptr %p
  ret void
usual:
  store i16 0, ptr %p
  ret void
}
;>   tbnz x0, #0, .LBB4_1
;>   strh wzr, [x1, #0]
;>   ret
;> .LBB4_1:
;>   movz w8, #1, lsl #0
;>   strb w8, [x1, #0]
;>   ret

declare i32 @setjmp(ptr) returns_twice
declare void @work(ptr)
declare i1 @llvm.expect.i1(i1, i1)
