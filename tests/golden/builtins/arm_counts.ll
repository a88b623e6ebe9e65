;! options: -O2 --target thumbv7a-linux-gnueabihf --cpu cortex-a7 --features +crc
;! show: asm
;! call: sign_bits(-1) = 31
;! call: sign_bits(1) = 30
;! call: long_sign_bits(-4294967296) = 31
;! call: long_sign_bits(0) = 63

define i32 @checksum(i32 %sum, i32 %word) {
  %a = call i32 @llvm.arm.crc32b(i32 %sum, i32 %word)
  %r = call i32 @llvm.arm.crc32cw(i32 %a, i32 %word)
  ret i32 %r
}
;>   crc32b r0, r0, r1
;>   crc32cw r0, r0, r1
;>   bx lr

define i32 @sign_bits(i32 %x) {
  %r = call i32 @llvm.arm.cls(i32 %x)
  ret i32 %r
}
;>   eor.w r0, r0, r0, asr #31
;>   clz r0, r0
;>   subs r0, #1
;>   bx lr

define i32 @long_sign_bits(i64 %x) {
  %r = call i32 @llvm.arm.cls64(i64 %x)
  ret i32 %r
}
;>   eor.w r0, r0, r1, asr #31
;>   eors.w r1, r1, r1, asr #31
;>   clz r2, r0
;>   clz r0, r1
;>   it eq @ else .LBB2_1
;>   addeq.w r0, r2, #32
;> .LBB2_1:
;>   subs r0, #1
;>   bx lr
