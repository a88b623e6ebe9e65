; Even at -O0 nothing is stored between the two accesses, since that may clear the monitor.
;! options: -O0 --target aarch64-linux-gnu
;! also: -O2 --target aarch64-linux-gnu
;! show: asm

define void @increment(ptr %p) {
  br label %again
again:
  %old = call i64 @llvm.aarch64.ldaxr.p0(ptr elementtype(i16) %p)
  %new = add i64 %old, 1
  %failed = call i32 @llvm.aarch64.stlxr.p0(i64 %new, ptr elementtype(i16) %p)
  %c = icmp ne i32 %failed, 0
  br i1 %c, label %again, label %done
done:
  ret void
}
;>   sub sp, sp, #16
;>   str x0, [sp, #0]
;> .LBB0_1:
;>   ldr x0, [sp, #0]
;>   ldaxrh w9, [x0]
;>   add x9, x9, #1
;>   stlxrh w8, w9, [x0]
;>   cbnz w8, .LBB0_1
;>   add sp, sp, #16
;>   ret

define i32 @swap_halves(ptr %p) {
  %both = call { i64, i64 } @llvm.aarch64.ldxp(ptr %p)
  %a = extractvalue { i64, i64 } %both, 0
  %b = extractvalue { i64, i64 } %both, 1
  %r = call i32 @llvm.aarch64.stlxp(i64 %b, i64 %a, ptr %p)
  ret i32 %r
}
;>   mov x10, x0
;>   ldxp x9, x8, [x10]
;>   stlxp w0, x8, x9, [x10]
;>   ret

define i32 @cleared(ptr %p) {
  %old = call i64 @llvm.aarch64.ldxr.p0(ptr elementtype(i32) %p)
  call void @llvm.aarch64.clrex()
  %r = call i32 @llvm.aarch64.stxr.p0(i64 7, ptr elementtype(i32) %p)
  ret i32 %r
}
;>   mov x9, x0
;>   ldxr w8, [x9]
;>   clrex
;>   movz x8, #7, lsl #0
;>   stxr w0, w8, [x9]
;>   ret
