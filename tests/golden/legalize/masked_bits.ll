;! options: -O2 --cpu cortex-m4
;! error

define <4 x i12> @packed(ptr %p, <4 x i1> %mask) {
  %v = call <4 x i12> @llvm.masked.load.v4i12.p0(ptr %p, <4 x i1> %mask, <4 x i12> zeroinitializer)
;> error: a masked access needs lanes that are whole bytes, unlike those of <4 x s12>
  ret <4 x i12> %v
}
