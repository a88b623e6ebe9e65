; A truth value travels as a byte that holds 0 or 1, though nothing marks it `zeroext`.
;! options: -O0
;! options: -O2
;! show: asm
target triple = "aarch64-linux-gnu"
declare void @take(i1)
declare signext i1 @all_ones()

define i1 @yes() {
  ret i1 true
}
;> == -O0
;>   movn w0, #0, lsl #0
;>   ubfx w0, w0, #0, #1
;>   ret
;> == -O2
;>   movz w0, #1, lsl #0
;>   ret

define void @pass_low_bit(i64 %x) {
  %bit = trunc i64 %x to i1
  tail call void @take(i1 %bit)
  ret void
}
;> == -O0
;>   stp x29, x30, [sp, #-16]!
;>   ubfx w0, w0, #0, #1
;>   bl take
;>   ldp x29, x30, [sp], #16
;>   ret
;> == -O2
;>   ubfx w0, w0, #0, #1
;>   b take

define i1 @no_jump() {
  %x = tail call signext i1 @all_ones()
  ret i1 %x
}
;> == -O0
;>   stp x29, x30, [sp, #-16]!
;>   bl all_ones
;>   ubfx w0, w0, #0, #1
;>   ldp x29, x30, [sp], #16
;>   ret
;> == -O2
;>   stp x29, x30, [sp, #-16]!
;>   bl all_ones
;>   ubfx w0, w0, #0, #1
;>   ldp x29, x30, [sp], #16
;>   ret
