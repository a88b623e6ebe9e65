;! options: -O2 --target aarch64-linux-gnu
;! error

define i32 @checksum(i32 %sum, i32 %word) {
  %a = call i32 @llvm.aarch64.crc32b(i32 %sum, i32 %word)
;> error: this CPU has no instruction for `%2:_(s32) = G_AARCH64_CRC32B %0, %1(s32)`
;>   legal (patterns/aarch64/counts.pat:15): the CPU lacks `crc`
  %r = call i32 @llvm.aarch64.crc32cw(i32 %a, i32 %word)
  ret i32 %r
}
