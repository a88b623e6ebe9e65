;! options: -O2 --target aarch64-linux-gnu
;! error

define void @write() {
  call void @llvm.write_register.i64(metadata !0, i64 0)
;> error: the target has no register `midr_el1` that can be written as 64 bits
;>   docs/builtins.md lists the names, and how to give a register by its numbers
  ret void
}

!0 = !{!"midr_el1"}
