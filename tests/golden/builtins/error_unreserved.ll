;! options: -O2 --target aarch64-linux-gnu
;! error

define i64 @read() {
  %r = call i64 @llvm.read_register.i64(metadata !0)
;> error: a variable is in x20, which is not reserved
;>   generate the IR with `-ffixed-x20`
  ret i64 %r
}

!0 = !{!"x20"}
