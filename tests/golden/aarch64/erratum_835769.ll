; Android's triples ask that no multiply-add of 64 bits follow an access. Naming a CPU leaves that so.
;! options: --cpu cortex-a57
;! show: asm
target triple = "aarch64-unknown-linux-android21"

define i64 @wide(ptr %p, i64 %b, i64 %c) #0 {
  %a = load i64, ptr %p
  %product = mul i64 %a, %b
  %sum = add i64 %product, %c
  ret i64 %sum
}
;>   ldr x8, [x0, #0]
;>   nop
;>   madd x0, x8, x1, x2
;>   ret

define i32 @narrow(ptr %p, i32 %b, i32 %c) #0 {
  %a = load i32, ptr %p
  %product = mul i32 %a, %b
  %sum = add i32 %product, %c
  ret i32 %sum
}
;>   ldr w8, [x0, #0]
;>   madd w0, w8, w1, w2
;>   ret

attributes #0 = { "target-features"="+fix-cortex-a53-835769,+neon,+outline-atomics,+v8a,-fmv" }
