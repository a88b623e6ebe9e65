; Float lanes. They come from small integers here, since the vector unit takes subnormals as zero.
;! options: -O0 --target thumbv8.1m.main-none-eabihf --cpu cortex-m55
;! also: -O2 --target thumbv8.1m.main-none-eabihf --cpu cortex-m55

define void @arithmetic(ptr %p, ptr %q) {
  %a0 = load <4 x i8>, ptr %p
  %b0 = load <4 x i8>, ptr %q
  %ai = sext <4 x i8> %a0 to <4 x i32>
  %bi = zext <4 x i8> %b0 to <4 x i32>
  %c = sitofp <4 x i32> %ai to <4 x float>
  %d = uitofp <4 x i32> %bi to <4 x float>
  %s = fadd <4 x float> %c, %d
  %t = fmul <4 x float> %s, splat (float 0.5)
  %u = fneg <4 x float> %t
  %v = call <4 x float> @llvm.fabs.v4f32(<4 x float> %u)
  %r = fptoui <4 x float> %v to <4 x i32>
  store <4 x i32> %r, ptr %p, align 4
  ret void
}

define void @fused(ptr %p, ptr %q) {
  %a0 = load <4 x i8>, ptr %p
  %b0 = load <4 x i8>, ptr %q
  %ai = sext <4 x i8> %a0 to <4 x i32>
  %bi = zext <4 x i8> %b0 to <4 x i32>
  %c = sitofp <4 x i32> %ai to <4 x float>
  %d = uitofp <4 x i32> %bi to <4 x float>
  %r = call <4 x float> @llvm.fma.v4f32(<4 x float> %c, <4 x float> %d, <4 x float> %c)
  store <4 x float> %r, ptr %p, align 4
  ret void
}

define void @fused_by_scalar(ptr %p, ptr %q) {
  %a0 = load <4 x i8>, ptr %p
  %b0 = load <4 x i8>, ptr %q
  %ai = sext <4 x i8> %a0 to <4 x i32>
  %bi = zext <4 x i8> %b0 to <4 x i32>
  %c = sitofp <4 x i32> %ai to <4 x float>
  %d = uitofp <4 x i32> %bi to <4 x float>
  %r = call <4 x float> @llvm.fma.v4f32(<4 x float> splat (float 3.0), <4 x float> %d, <4 x float> %c)
  store <4 x float> %r, ptr %p, align 4
  ret void
}

define void @fused_plus_scalar(ptr %p, ptr %q) {
  %a0 = load <4 x i8>, ptr %p
  %b0 = load <4 x i8>, ptr %q
  %ai = sext <4 x i8> %a0 to <4 x i32>
  %bi = zext <4 x i8> %b0 to <4 x i32>
  %c = sitofp <4 x i32> %ai to <4 x float>
  %d = uitofp <4 x i32> %bi to <4 x float>
  %r = call <4 x float> @llvm.fma.v4f32(<4 x float> %c, <4 x float> %d, <4 x float> splat (float 3.0))
  store <4 x float> %r, ptr %p, align 4
  ret void
}

define void @compare(ptr %p, ptr %q) {
  %a0 = load <4 x i8>, ptr %p
  %b0 = load <4 x i8>, ptr %q
  %ai = sext <4 x i8> %a0 to <4 x i32>
  %bi = zext <4 x i8> %b0 to <4 x i32>
  %c = sitofp <4 x i32> %ai to <4 x float>
  %d = uitofp <4 x i32> %bi to <4 x float>
  %m = fcmp ogt <4 x float> %c, %d
  %k = fcmp olt <4 x float> %c, zeroinitializer
  %either = or <4 x i1> %m, %k
  %r = select <4 x i1> %either, <4 x float> %c, <4 x float> %d
  store <4 x float> %r, ptr %p, align 4
  ret void
}
