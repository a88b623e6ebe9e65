; Each state has a stack of its own.
;! options: -O2 --target thumb-none-eabi --cpu cortex-m33 --features +8msecext
;! error

define void @five(ptr %f) {
  call void %f(i32 1, i32 2, i32 3, i32 4, i32 5) "cmse_nonsecure_call"
;> error: a call between secure and non-secure code cannot have arguments on the stack
  ret void
}
