;! options: -O2 --target thumb-none-eabi --cpu cortex-m3
;! error

define i32 @round_by(i32 %mode) {
  call void @llvm.set.rounding(i32 %mode)
;> error: this CPU has no instruction for `G_SET_ROUNDING %0(s32)`
;>   lower (patterns/arm/float_mode.pat:26): the CPU lacks `fp32`
  %r = call i32 @llvm.get.rounding()
  ret i32 %r
}
