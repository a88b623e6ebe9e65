;! options: -O2 --target thumb-none-eabihf --cpu cortex-m4
;! error

define i32 @swap_halves(ptr %p) {
  %both = call { i32, i32 } @llvm.arm.ldrexd(ptr %p)
;> error: this CPU has no instruction for `%1:_(s32), %2:_(s32) = G_ARM_LDREXD %0(p0) :: (volatile load (s64))`
;>   legal (patterns/arm/exclusives.pat:66): the CPU lacks `a_profile`
  %a = extractvalue { i32, i32 } %both, 0
  %b = extractvalue { i32, i32 } %both, 1
  %r = call i32 @llvm.arm.strexd(i32 %b, i32 %a, ptr %p)
  ret i32 %r
}
