; A user's rules may add a CPU. The scheduler follows its timings, and so fills the wait for a load only on the other.
;! options: --rules own_cpu.pat
;! show: asm
target triple = "thumbv7m-none-eabi"

define void @usual(ptr %p, ptr %q, i32 %x, i32 %y) {
  %a = load i32, ptr %p
  %b = add i32 %a, 1
  store i32 %b, ptr %p
  %c = xor i32 %x, %y
  %d = sub i32 %c, 9
  store i32 %d, ptr %q
  ret void
}
;>   ldr.w r12, [r0, #0]
;>   eors r2, r3
;>   subs r2, #9
;>   add.w r12, r12, #1
;>   str.w r12, [r0, #0]
;>   str r2, [r1, #0]
;>   bx lr

define void @quick(ptr %p, ptr %q, i32 %x, i32 %y) "target-cpu"="quick-loads" {
  %a = load i32, ptr %p
  %b = add i32 %a, 1
  store i32 %b, ptr %p
  %c = xor i32 %x, %y
  %d = sub i32 %c, 9
  store i32 %d, ptr %q
  ret void
}
;>   ldr.w r12, [r0, #0]
;>   add.w r12, r12, #1
;>   str.w r12, [r0, #0]
;>   eors r2, r3
;>   subs r2, #9
;>   str r2, [r1, #0]
;>   bx lr
;>   .arch armv7-m
;>   .fpu softvfp
