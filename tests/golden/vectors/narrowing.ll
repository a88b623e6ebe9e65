; Lanes that go into the halves of others.
;! options: -O2 --cpu cortex-m55
;! also: -O0 --cpu cortex-m55
;! show: asm
target triple = "thumbv8.1m.main-none-eabihf"

define <8 x i16> @shifted(<8 x i16> %old, <4 x i32> %a, <4 x i32> %b) {
  %low = call <8 x i16> @llvm.arm.mve.vshrn.v8i16.v4i32(<8 x i16> %old, <4 x i32> %a, i32 16, i32 0, i32 0, i32 0, i32 0, i32 0)
  %r = call <8 x i16> @llvm.arm.mve.vshrn.v8i16.v4i32(<8 x i16> %low, <4 x i32> %b, i32 3, i32 0, i32 0, i32 1, i32 1, i32 1)
  ret <8 x i16> %r
}
;>   vshrnb.i32 q0, q1, #16
;>   vshrnt.i32 q0, q2, #3
;>   bx lr

define <16 x i8> @shifted_and_saturated(<8 x i16> %a, <8 x i16> %b) {
  %low = call <16 x i8> @llvm.arm.mve.vshrn.v16i8.v8i16(<16 x i8> undef, <8 x i16> %a, i32 7, i32 1, i32 0, i32 0, i32 0, i32 0)
  %r = call <16 x i8> @llvm.arm.mve.vshrn.v16i8.v8i16(<16 x i8> %low, <8 x i16> %b, i32 8, i32 1, i32 0, i32 1, i32 0, i32 1)
  ret <16 x i8> %r
}
;>   vmov q2, q0
;>   .inst.w 0xee800f40 + (0 << 28) + (0 << 7) + ((16 - 7) << 16) + (0 << 13) + (2 << 1) @ vqshrnb.s16 q0, q2, #7
;>   .inst.w 0xee801f40 + (0 << 28) + (1 << 7) + ((16 - 8) << 16) + (0 << 13) + (1 << 1) @ vqshrunt.s16 q0, q1, #8
;>   bx lr

define <8 x i16> @saturated(<8 x i16> %old, <4 x i32> %a, <4 x i32> %b) {
  %top = call <8 x i16> @llvm.arm.mve.vqmovn.v8i16.v4i32(<8 x i16> %old, <4 x i32> %a, i32 1, i32 1, i32 1)
  %r = call <8 x i16> @llvm.arm.mve.vqmovn.v8i16.v4i32(<8 x i16> %top, <4 x i32> %b, i32 0, i32 0, i32 0)
  ret <8 x i16> %r
}
;>   vqmovnt.u32 q0, q1
;>   vqmovnb.s32 q0, q2
;>   bx lr

define <8 x i16> @in_turn(<4 x i32> %a, <4 x i32> %b) {
  %both = shufflevector <4 x i32> %a, <4 x i32> %b, <8 x i32> <i32 0, i32 4, i32 1, i32 5, i32 2, i32 6, i32 3, i32 7>
  %r = trunc <8 x i32> %both to <8 x i16>
  ret <8 x i16> %r
}
;>   vmovnt.i32 q0, q1
;>   bx lr

define <4 x i32> @quarters(ptr %p) {
  %all = load <16 x i16>, ptr %p, align 2
  %evens = shufflevector <16 x i16> %all, <16 x i16> poison, <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 8, i32 10, i32 12, i32 14>
  %tops = shufflevector <8 x i16> %evens, <8 x i16> poison, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  %r = sext <4 x i16> %tops to <4 x i32>
  ret <4 x i32> %r
}
;>   vld20.16 {q0, q1}, [r0]
;>   vld21.16 {q0, q1}, [r0]
;>   vshr.s32 q0, q0, #16
;>   bx lr
