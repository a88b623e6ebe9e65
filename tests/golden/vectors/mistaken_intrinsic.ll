;! options: -O2 --cpu cortex-m55 --rules added_intrinsics.pat
;! error
target triple = "thumbv8.1m.main-none-eabihf"

define i32 @untyped(i8 %a) {
  %r = call i32 @llvm.own.untyped(i8 %a)
;> error: the declaration of this intrinsic does not give the type of G_ZEXT
  ret i32 %r
}
