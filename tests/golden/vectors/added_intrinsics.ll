; Intrinsics that a user's rules declare.
;! options: -O2 --cpu cortex-m55 --rules added_intrinsics.pat
;! show: asm
target triple = "thumbv8.1m.main-none-eabihf"

define <8 x i16> @own(<8 x i16> %a) {
  %b = call <8 x i16> @llvm.own.doubled.v8i16(<8 x i16> %a, i32 0)
  %r = call <8 x i16> @llvm.own.doubled.v8i16(<8 x i16> %b, i32 1)
  ret <8 x i16> %r
}
;>   vshl.i16 q0, q0, #1
;>   vqadd.s16 q0, q0, q0
;>   bx lr

define <4 x i32> @beside_a_shipped_one(<4 x i32> %a, <4 x i32> %b) {
  %c = call <4 x i32> @llvm.arm.mve.vhadd.v4i32(<4 x i32> %a, <4 x i32> %b, i32 2)
  %r = call <4 x i32> @llvm.arm.mve.vhadd.v4i32(<4 x i32> %c, <4 x i32> %b, i32 1)
  ret <4 x i32> %r
}
;>   veor q0, q0, q1
;>   vshl.i32 q0, q0, #1
;>   vhadd.u32 q0, q0, q1
;>   bx lr
