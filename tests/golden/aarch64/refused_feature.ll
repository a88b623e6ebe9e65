; Hardening is never dropped in silence.
;! error
target triple = "aarch64-linux-gnu"
;> error: the feature `+harden-sls-retbr` is not supported

define void @f() "target-features"="+neon,+harden-sls-retbr" {
  ret void
}
