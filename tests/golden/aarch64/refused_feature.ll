; Hardening is never dropped in silence.
;! error
target triple = "aarch64-linux-gnu"
;> error: the feature `+harden-sls-retbr` is not supported
;>   the features are lse, crc, lse2, for-size, strict-align, execute-only, fix-cortex-a53-835769, reserve-x30, reserve-lr-for-ra, fp-armv8, neon, reserve-x1, reserve-x2, reserve-x3, reserve-x4, reserve-x5, reserve-x6, reserve-x7, reserve-x9, reserve-x10, reserve-x11, reserve-x12, reserve-x13, reserve-x14, reserve-x15, reserve-x20, reserve-x21, reserve-x22, reserve-x23, reserve-x24, reserve-x25, reserve-x26, reserve-x27, reserve-x28

define void @f() "target-features"="+neon,+harden-sls-retbr" {
  ret void
}
