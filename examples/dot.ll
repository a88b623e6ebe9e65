; A dot product of two 16-bit vectors of four elements, for a Cortex-M4.
target triple = "thumbv7em-none-eabihf"

define i32 @dot(ptr %a, ptr %b) "target-cpu"="cortex-m4" {
  %a0 = load i16, ptr %a
  %a0.wide = sext i16 %a0 to i32
  %b0 = load i16, ptr %b
  %b0.wide = sext i16 %b0 to i32
  %product0 = mul i32 %a0.wide, %b0.wide
  %a1.at = getelementptr i16, ptr %a, i32 1
  %a1 = load i16, ptr %a1.at
  %a1.wide = sext i16 %a1 to i32
  %b1.at = getelementptr i16, ptr %b, i32 1
  %b1 = load i16, ptr %b1.at
  %b1.wide = sext i16 %b1 to i32
  %product1 = mul i32 %a1.wide, %b1.wide
  %sum1 = add i32 %product0, %product1
  %a2.at = getelementptr i16, ptr %a, i32 2
  %a2 = load i16, ptr %a2.at
  %a2.wide = sext i16 %a2 to i32
  %b2.at = getelementptr i16, ptr %b, i32 2
  %b2 = load i16, ptr %b2.at
  %b2.wide = sext i16 %b2 to i32
  %product2 = mul i32 %a2.wide, %b2.wide
  %sum2 = add i32 %sum1, %product2
  %a3.at = getelementptr i16, ptr %a, i32 3
  %a3 = load i16, ptr %a3.at
  %a3.wide = sext i16 %a3 to i32
  %b3.at = getelementptr i16, ptr %b, i32 3
  %b3 = load i16, ptr %b3.at
  %b3.wide = sext i16 %b3 to i32
  %product3 = mul i32 %a3.wide, %b3.wide
  %sum3 = add i32 %sum2, %product3
  ret i32 %sum3
}
