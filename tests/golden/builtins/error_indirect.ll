; The struct fits no register, and the template would be given its address.
;! options: -O2 --target aarch64-linux-gnu
;! error

define void @f(ptr %p) {
  call void asm "movi $0.2d, #0", "=*w"(ptr elementtype({ double, double, double }) %p)
;> error: operand 0 of inline assembly, of type p0, cannot meet the constraint `w`
  ret void
}
