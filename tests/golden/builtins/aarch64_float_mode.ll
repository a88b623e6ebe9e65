;! options: -O2 --target aarch64-linux-gnu
;! show: asm
;! call: round_by(0) = 0
;! call: round_by(2) = 2
;! call: round_by(3) = 3
;! trials: 0

define i32 @round_by(i32 %mode) {
  call void @llvm.set.rounding(i32 %mode)
  %r = call i32 @llvm.get.rounding()
  ret i32 %r
}
;>   mrs x8, fpcr
;>   and x9, x8, #-12582913
;>   sub w8, w0, #1
;>   and w8, w8, #3
;>   lsl w8, w8, #22
;>   orr x8, x9, x8
;>   msr fpcr, x8
;>   mrs x8, fpcr
;>   add w8, w8, #4194304
;>   ubfx w0, w8, #22, #2
;>   ret

define void @modes() {
  %m = call i32 @llvm.get.fpmode.i32()
  call void @llvm.reset.fpmode()
  call void @llvm.set.fpmode.i32(i32 %m)
  ret void
}
;>   mrs x9, fpcr
;>   mrs x8, fpcr
;>   movn x10, #48903
;>   movk x10, #63488, lsl #16
;>   and x8, x8, x10
;>   msr fpcr, x8
;>   ubfx x8, x9, #0, #32
;>   msr fpcr, x8
;>   ret

define void @environment() {
  %e = call i64 @llvm.get.fpenv.i64()
  call void @llvm.reset.fpenv()
  call void @llvm.set.fpenv.i64(i64 %e)
  ret void
}
;>   mrs x8, fpcr
;>   and x9, x8, #4294967295
;>   mrs x8, fpsr
;>   orr x9, x9, x8, lsl #32
;>   mrs x8, fpcr
;>   movn x10, #48903
;>   movk x10, #63488, lsl #16
;>   and x8, x8, x10
;>   msr fpcr, x8
;>   movz x8, #0, lsl #0
;>   msr fpsr, x8
;>   and x8, x9, #4294967295
;>   msr fpcr, x8
;>   lsr x8, x9, #32
;>   msr fpsr, x8
;>   ret
