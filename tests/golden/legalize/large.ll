;! options: -O2 --target aarch64-linux-gnu
;! also: -O0 --cpu cortex-m55
;! show: nothing
;! trials: 1

; The property tests try each operation on 32-bit words. These are 64-bit words too, and the shapes that they lack.
define i520 @arithmetic(i520 %a, i520 %b) {
  %product = mul i520 %a, %b
  %amount = and i520 %b, 511
  %shifted = ashr i520 %product, %amount
  %swapped = call i520 @llvm.bitreverse.i520(i520 %shifted)
  %least = call i520 @llvm.smin.i520(i520 %swapped, i520 %a)
  %sum = sub i520 %least, 1234567890123456789012345678901234567890123456789012345678901234567890123456789012345
  ret i520 %sum
}

define void @masks(ptr %p, ptr %q, i8 %lane) {
  %a = load <4096 x i1>, ptr %p, align 1
  %b = xor <4096 x i1> %a, splat (i1 true)
  %c = insertelement <4096 x i1> %b, i1 true, i8 %lane
  store <4096 x i1> %c, ptr %q, align 1
  ret void
}

define void @widest_lanes(ptr %p, ptr %q) {
  %a = load <2 x i2044>, ptr %p, align 1
  %lane = extractelement <2 x i2044> %a, i32 1
  %b = insertelement <2 x i2044> %a, i2044 %lane, i32 0
  store <2 x i2044> %b, ptr %q, align 1
  ret void
}

define <16 x i8> @into_a_register(ptr %p, <16 x i8> %x) {
  %a = load <66 x i8>, ptr %p, align 1
  %wide = shufflevector <16 x i8> %x, <16 x i8> poison, <66 x i32> zeroinitializer
  %less = icmp ult <66 x i8> %a, %wide
  %part = shufflevector <66 x i1> %less, <66 x i1> poison, <16 x i32> splat (i32 65)
  %some = shufflevector <66 x i8> %a, <66 x i8> poison, <16 x i32> splat (i32 3)
  %chosen = select <16 x i1> %part, <16 x i8> %some, <16 x i8> %x
  ret <16 x i8> %chosen
}

define i8 @gathered(ptr %p, i66 %on) {
  %steps = call <66 x i32> @llvm.stepvector.v66i32()
  %at = getelementptr i16, ptr %p, <66 x i32> %steps
  %mask = bitcast i66 %on to <66 x i1>
  %lanes = call <66 x i8> @llvm.masked.gather.v66i8.v66p0(<66 x ptr> %at, <66 x i1> %mask, <66 x i8> splat (i8 1))
  %sum = call i8 @llvm.vector.reduce.add.v66i8(<66 x i8> %lanes)
  ret i8 %sum
}
