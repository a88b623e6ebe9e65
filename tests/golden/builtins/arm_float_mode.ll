;! options: -O2 --target thumb-none-eabihf --cpu cortex-m7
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
;>   vmrs r1, fpscr
;>   subs r0, #1
;>   bfi r1, r0, #22, #2
;>   vmsr fpscr, r1
;>   vmrs r0, fpscr
;>   add.w r0, r0, #4194304
;>   ubfx r0, r0, #22, #2
;>   bx lr

define void @modes() {
  %m = call i32 @llvm.get.fpmode.i32()
  call void @llvm.reset.fpmode()
  call void @llvm.set.fpmode.i32(i32 %m)
  ret void
}
;>   vmrs r2, fpscr
;>   vmrs r0, fpscr
;>   movw r1, #:lower16:-133734145
;>   movt r1, #:upper16:-133734145
;>   ands r0, r1
;>   vmsr fpscr, r0
;>   vmrs r0, fpscr
;>   movw r1, #:lower16:-134217569
;>   movt r1, #:upper16:-134217569
;>   ands r1, r0
;>   movw r0, #:lower16:134217568
;>   movt r0, #:upper16:134217568
;>   ands r0, r2
;>   orrs r0, r1
;>   vmsr fpscr, r0
;>   bx lr

define void @environment() {
  %e = call i32 @llvm.get.fpenv.i32()
  call void @llvm.reset.fpenv()
  call void @llvm.set.fpenv.i32(i32 %e)
  ret void
}
;>   vmrs r1, fpscr
;>   vmrs r0, fpscr
;>   and.w r0, r0, #458752
;>   vmsr fpscr, r0
;>   vmsr fpscr, r1
;>   bx lr

define float @by_mode(double %x, i32 %s) {
  call void @llvm.write_register.i32(metadata !0, i32 %s)
  %old = call i32 @llvm.read_volatile_register.i32(metadata !0)
  %r = call float @llvm.arm.vcvtru.f64(double %x)
  ret float %r
}
;>   vmsr fpscr, r0
;>   vmrs r0, fpscr
;>   vcvtr.u32.f64 s0, d0
;>   bx lr

!0 = !{!"fpscr"}
