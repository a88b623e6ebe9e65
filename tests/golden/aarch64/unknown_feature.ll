; A feature that Tinsel does not know may ask for anything.
;! error
target triple = "aarch64-linux-gnu"
;> error: the feature `+unheard-of` is not supported
define void @f() "target-features"="+v9.2a,+sve2,+fuse-aes,-unheard-of,+unheard-of" {
  ret void
}
