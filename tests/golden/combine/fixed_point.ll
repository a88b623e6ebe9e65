; Arithmetic on fractions, and counts of bits, as signal processing has them.
;! options: -O2 --cpu cortex-m4
;! show: rules asm
target triple = "thumbv7em-none-eabihf"

define i32 @rounded_high_word(i32 %a, i32 %b, i32 %c) {
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %z = zext i32 %c to i64
  %high = shl i64 %z, 32
  %start = or disjoint i64 %high, 2147483648
  %product = mul nsw i64 %x, %y
  %sum = add i64 %start, %product
  %down = lshr i64 %sum, 32
  %r = trunc i64 %down to i32
  ret i32 %r
}
;> rules: accumulate_long_product, zero_high_half, half_left_shift, bitwise_halves, unwrap_halves, half_right_shift, low_half, fold_binary, neutral_operand, high_word_of_sum, add_rounded_high
;>   smmlar r0, r0, r1, r2
;>   bx lr

define i32 @high_word(i32 %a, i32 %b, i32 %c) {
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %z = zext i32 %c to i64
  %high = shl i64 %z, 32
  %start = or disjoint i64 %high, 0
  %product = mul nsw i64 %x, %y
  %sum = add i64 %start, %product
  %down = lshr i64 %sum, 32
  %r = trunc i64 %down to i32
  ret i32 %r
}
;> rules: neutral_operand, accumulate_long_product, zero_high_half, half_left_shift, unwrap_halves, half_right_shift, low_half, high_word_of_sum
;>   smmla r0, r0, r1, r2
;>   bx lr

define i64 @shifted_factor(i32 %a, i32 %b) {
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %up = shl nsw i64 %x, 4
  %r = mul i64 %up, %y
  ret i64 %r
}
;> rules: shift_after_product, sign_high_half, product_of_signed_halves, short_left_shift
;>   smull r1, r2, r0, r1
;>   lsls r0, r1, #4
;>   lsrs r1, r1, #28
;>   orr.w r1, r1, r2, lsl #4
;>   bx lr

define i32 @clamped(i64 %x) {
  %floored = call i64 @llvm.smax.i64(i64 %x, i64 -2147483648)
  %capped = call i64 @llvm.smin.i64(i64 %floored, i64 2147483647)
  %r = trunc i64 %capped to i32
  ret i32 %r
}
;> rules: clamp_to_word, truncate_extension, unwrap_halves
;>   mov r2, r0
;>   mvn.w r0, #-2147483648
;>   eor.w r0, r0, r1, asr #31
;>   cmp.w r1, r2, asr #31
;>   it eq
;>   moveq r0, r2
;>   bx lr

define i32 @doubled_high_word(i64 %x) {
  %down = lshr i64 %x, 31
  %word = trunc i64 %down to i32
  %r = and i32 %word, -2
  ret i32 %r
}
;> rules: short_right_shift, low_half, masked_term, redundant_mask
;>   lsls r0, r1, #1
;>   bx lr

define i32 @set_and_clear(i32 %a, i32 %b) {
  %x = and i32 %a, 8
  %y = and i32 %b, 8
  %set = icmp ne i32 %x, 0
  %clear = icmp eq i32 %y, 0
  %both = select i1 %set, i1 %clear, i1 false
  %r = zext i1 %both to i32
  ret i32 %r
}
;> rules: both_bits
;>   mvns r1, r1
;>   ands r0, r1
;>   ubfx r0, r0, #3, #1
;>   bx lr

define i32 @bits_of_floats(ptr %p) {
  %x = load float, ptr %p
  %a = bitcast float %x to i32
  %b = bitcast float 1.5 to i32
  %r = xor i32 %a, %b
  ret i32 %r
}
;> rules: constant_bits, load_bits
;>   ldr r0, [r0, #0]
;>   eor.w r0, r0, #1069547520
;>   bx lr

define float @from_negative_zero(float %x) {
  %r = fadd float -0.0, %x
  ret float %r
}
;> rules: add_negative_zero
;>   bx lr
