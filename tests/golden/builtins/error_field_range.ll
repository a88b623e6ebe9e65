;! options: -O2 --target aarch64-linux-gnu
;! error

define i64 @read() {
  %r = call i64 @llvm.read_register.i64(metadata !0)
;> error: input `op1` of G_READ_REGISTER_Numbered is 8, which is no uimm3
  ret i64 %r
}

!0 = !{!"3:8:4:2:0"}
