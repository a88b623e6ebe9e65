;! options: -O2 --cpu cortex-m55
;! error
target triple = "thumbv8.1m.main-none-eabihf"

define <4 x i32> @custom(<4 x i32> %a) {
  %r = call <4 x i32> @llvm.arm.cde.vcx2q.v4i32(<4 x i32> %a)
;> error: the intrinsic `llvm.arm.cde.vcx2q.v4i32`, with these arguments, is not supported
;>   docs/llvm-ir.md lists the intrinsics that Tinsel reads, and how a target adds one
  ret <4 x i32> %r
}
