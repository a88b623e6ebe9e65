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
;>   %0:low = COPY $r0
;>   %1:low = COPY $r1
;>   %2:qpr = VLDRBS32 %0, 0 :: (load (s32))  ; load_lanes
;>   %3:qpr = VLDRBU32 %1, 0 :: (load (s32))  ; load_lanes
;>   %4:qpr = VITOF %2  ; vector_float_unary
;>   %5:qpr = VUTOF %3  ; vector_float_unary
;>   %6:qpr = VFADD %4, %5  ; vector_float
;>   %7:gpr = MOVi 1056964608  ; constant
;>   %8:qpr = VFMULr %6, %7  ; vector_float_with_scalar
;>   %9:qpr = VFNEG %8  ; vector_float_unary
;>   %10:qpr = VFABS %9  ; vector_float_unary
;>   %11:qpr = VFTOU %10  ; vector_float_unary
;>   VSTRW %11, %0, 0 :: (store (s128), align 4)  ; store_lanes
;>   RET reads()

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
;>   %0:low = COPY $r0
;>   %1:low = COPY $r1
;>   %2:qpr = VLDRBS32 %0, 0 :: (load (s32))  ; load_lanes
;>   %3:qpr = VLDRBU32 %1, 0 :: (load (s32))  ; load_lanes
;>   %4:qpr = VITOF %2  ; vector_float_unary
;>   %5:qpr = VUTOF %3  ; vector_float_unary
;>   %6:qpr = VFMAQ %4, %4, %5  ; vector_fused
;>   VSTRW %6, %0, 0 :: (store (s128), align 4)  ; store_lanes
;>   RET reads()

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
;>   %0:low = COPY $r0
;>   %1:low = COPY $r1
;>   %2:qpr = VLDRBS32 %0, 0 :: (load (s32))  ; load_lanes
;>   %3:qpr = VLDRBU32 %1, 0 :: (load (s32))  ; load_lanes
;>   %4:qpr = VITOF %2  ; vector_float_unary
;>   %5:qpr = VUTOF %3  ; vector_float_unary
;>   %6:gpr = MOVi32 1077936128  ; constant_word
;>   %7:qpr = VFMAQr %4, %5, %6  ; vector_fused_by_scalar
;>   VSTRW %7, %0, 0 :: (store (s128), align 4)  ; store_lanes
;>   RET reads()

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
;>   %0:low = COPY $r0
;>   %1:low = COPY $r1
;>   %2:qpr = VLDRBS32 %0, 0 :: (load (s32))  ; load_lanes
;>   %3:qpr = VLDRBU32 %1, 0 :: (load (s32))  ; load_lanes
;>   %4:qpr = VITOF %2  ; vector_float_unary
;>   %5:qpr = VUTOF %3  ; vector_float_unary
;>   %6:gpr = MOVi32 1077936128  ; constant_word
;>   %7:qpr = VFMASQr %4, %5, %6  ; vector_fused_plus_scalar
;>   VSTRW %7, %0, 0 :: (store (s128), align 4)  ; store_lanes
;>   RET reads()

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
;>   %0:low = COPY $r0
;>   %1:low = COPY $r1
;>   %2:qpr = VLDRBS32 %0, 0 :: (load (s32))  ; load_lanes
;>   %3:qpr = VLDRBU32 %1, 0 :: (load (s32))  ; load_lanes
;>   %4:qpr = VITOF %2  ; vector_float_unary
;>   %5:qpr = VUTOF %3  ; vector_float_unary
;>   $vpr = VFCMPogt_32 %4, %5  ; vector_compare
;>   %6:gpr = VMRS $vpr  ; vector_compare
;>   %7:qpr = VMOVi32 0  ; splat_byte
;>   $vpr = VFCMPogt_32 %7, %4  ; vector_compare_reversed
;>   %8:gpr = VMRS $vpr  ; vector_compare_reversed
;>   %9:gpr = ORRrr %6, %8  ; or
;>   $vpr = VMSR %9  ; vector_choose
;>   %10:qpr = VPSEL %4, %5, $vpr  ; vector_choose
;>   VSTRW %10, %0, 0 :: (store (s128), align 4)  ; store_lanes
;>   RET reads()
