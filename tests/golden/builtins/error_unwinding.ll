;! options: -O2 --target aarch64-linux-gnu
;! error

define void @f() {
  call void asm sideeffect alignstack unwind "bl g", ""()
;> error: assembly that unwinds is not supported
;>   unwind from a function
  ret void
}
