; Naming a CPU changes the instructions on offer, and leaves what the program demands.
;! options: --cpu cortex-m4
;! show: asm
target triple = "thumbv7m-unknown-none-eabi"

define i16 @misaligned(ptr %p) #0 {
  %x = load i16, ptr %p, align 1
  ret i16 %x
}
;>   ldrb r1, [r0, #0]
;>   ldrb r0, [r0, #1]
;>   orr.w r0, r1, r0, lsl #8
;>   bx lr

define float @soft_and_far(float %x) #0 {
  %y = fadd float %x, %x
  ret float %y
}
;>   push {r7, lr}
;>   mov r1, r0
;>   movw r2, #:lower16:(__aeabi_fadd)
;>   movt r2, #:upper16:(__aeabi_fadd)
;>   blx r2
;>   pop {r7, pc}

define i32 @gains_dsp(i32 %a, i32 %b) #1 {
  %sum = call i32 @llvm.sadd.sat.i32(i32 %a, i32 %b)
  ret i32 %sum
}
;>   qadd r0, r0, r1
;>   bx lr
;>   .cpu cortex-m4
;>   .fpu softvfp

attributes #0 = { "target-cpu"="cortex-m3" "target-features"="+armv7-m,+long-calls,+soft-float,+strict-align,-dsp" }
attributes #1 = { "target-cpu"="cortex-m3" "target-features"="+armv7-m,-dsp" }
