;! options: -O2 --target thumbv7a-linux-gnueabihf --cpu cortex-a7
;! error

define i32 @read() {
  %r = call i32 @llvm.read_register.i32(metadata !0)
;> error: this CPU has no instruction for `%0:_(s32) = G_READ_REGISTER_Special special(basepri)`
;>   legal (patterns/arm/special_registers.pat:61): the CPU has `a_profile`
  ret i32 %r
}

!0 = !{!"basepri"}
