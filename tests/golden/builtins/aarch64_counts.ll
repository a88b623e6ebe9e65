;! options: -O2 --target aarch64-linux-gnu --features +crc
;! show: asm
;! call: sign_bits(-1) = 31
;! call: sign_bits(1) = 30
;! call: long_sign_bits(-4294967296) = 31
;! call: long_sign_bits(0) = 63

define i32 @checksum(i32 %sum, i32 %word) {
  %a = call i32 @llvm.aarch64.crc32b(i32 %sum, i32 %word)
  %r = call i32 @llvm.aarch64.crc32cw(i32 %a, i32 %word)
  ret i32 %r
}
;>   crc32b w8, w0, w1
;>   crc32cw w0, w8, w1
;>   ret

define i32 @sign_bits(i32 %x) {
  %r = call i32 @llvm.aarch64.cls(i32 %x)
  ret i32 %r
}
;>   cls w0, w0
;>   ret

define i32 @long_sign_bits(i64 %x) {
  %r = call i32 @llvm.aarch64.cls64(i64 %x)
  ret i32 %r
}
;>   cls x0, x0
;>   ret
