; An argument has no other register to go in.
;! options: --features +reserve-x1
;! error
target triple = "aarch64-linux-gnu"
define i64 @second(i64 %a, i64 %b) {
;> error: a value must be passed in x1, which is reserved
  ret i64 %b
}
