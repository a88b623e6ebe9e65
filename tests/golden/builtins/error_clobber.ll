;! options: -O2 --target thumbv7a-linux-gnueabihf --cpu cortex-a7
;! error

define void @f() {
  call void asm sideeffect "", "~{d32}"()
;> error: inline assembly clobbers `d32`, which is no register
  ret void
}
