;! options: -O2 --target aarch64-linux-gnu
;! error

define void @f(i32 %p) {
  call void asm sideeffect "ptrue $0.b", "@3Upl"(i32 %p)
;> error: operand 0 of inline assembly, of type s32, cannot meet the constraint `@3Upl`
  ret void
}
