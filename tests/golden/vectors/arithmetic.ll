; Integer lanes: whole registers, vectors of several, and vectors narrower than one.
;! options: -O0 --target thumbv8.1m.main-none-eabihf --cpu cortex-m55
;! also: -O2 --target thumbv8.1m.main-none-eabihf --cpu cortex-m55

define void @bytes(ptr %p, ptr %q) {
  %a = load <16 x i8>, ptr %p, align 1
  %b = load <16 x i8>, ptr %q, align 1
  %s = add <16 x i8> %a, %b
  %t = mul <16 x i8> %s, %b
  %r = xor <16 x i8> %t, %a
  store <16 x i8> %r, ptr %p, align 1
  ret void
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:qpr = VLDRB %0, 0 :: (load (s128), align 1)  ; load_lanes
;>   %3:qpr = VLDRB %1, 0 :: (load (s128), align 1)  ; load_lanes
;>   %4:qpr = VADD_8 %2, %3  ; vector_binary
;>   %5:qpr = VMUL_8 %4, %3  ; vector_binary
;>   %6:qpr = VEOR %5, %2  ; vector_logic
;>   VSTRB %6, %0, 0 :: (store (s128), align 1)  ; store_lanes
;>   RET reads()

define void @saturating(ptr %p, ptr %q) {
  %a = load <8 x i16>, ptr %p, align 2
  %b = load <8 x i16>, ptr %q, align 2
  %s = call <8 x i16> @llvm.sadd.sat.v8i16(<8 x i16> %a, <8 x i16> %b)
  %t = call <8 x i16> @llvm.usub.sat.v8i16(<8 x i16> %s, <8 x i16> %b)
  %r = call <8 x i16> @llvm.smin.v8i16(<8 x i16> %t, <8 x i16> %a)
  store <8 x i16> %r, ptr %p, align 2
  ret void
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:qpr = VLDRH %0, 0 :: (load (s128), align 2)  ; load_lanes
;>   %3:qpr = VLDRH %1, 0 :: (load (s128), align 2)  ; load_lanes
;>   %4:qpr = VQADDS_16 %2, %3  ; vector_binary
;>   %5:qpr = VQSUBU_16 %4, %3  ; vector_binary
;>   %6:qpr = VMINS_16 %5, %2  ; vector_binary
;>   VSTRH %6, %0, 0 :: (store (s128), align 2)  ; store_lanes
;>   RET reads()

define void @unary(ptr %p) {
  %a = load <4 x i32>, ptr %p, align 4
  %s = sub <4 x i32> zeroinitializer, %a
  %t = call <4 x i32> @llvm.abs.v4i32(<4 x i32> %s, i1 false)
  %r = call <4 x i32> @llvm.ctlz.v4i32(<4 x i32> %t, i1 false)
  store <4 x i32> %r, ptr %p, align 4
  ret void
}
;>   %0:gpr = COPY $r0
;>   %1:qpr = VLDRW %0, 0 :: (load (s128), align 4)  ; load_lanes
;>   %2:qpr = VNEG_32 %1  ; vector_negate
;>   %3:qpr = VABS_32 %2  ; vector_abs
;>   %4:qpr = VCLZ_32 %3  ; vector_leading_zeros
;>   VSTRW %4, %0, 0 :: (store (s128), align 4)  ; store_lanes
;>   RET reads()

define void @with_scalar(ptr %p, ptr %q, i32 %n) {
  %a = load <4 x i32>, ptr %p, align 4
  %b = load <4 x i32>, ptr %q, align 4
  %s0 = insertelement <4 x i32> poison, i32 %n, i32 0
  %s = shufflevector <4 x i32> %s0, <4 x i32> poison, <4 x i32> zeroinitializer
  %t = mul <4 x i32> %a, %s
  %u = add <4 x i32> %t, %b
  %r = sub <4 x i32> %u, %s
  store <4 x i32> %r, ptr %p, align 4
  ret void
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = COPY $r2
;>   %3:qpr = VLDRW %0, 0 :: (load (s128), align 4)  ; load_lanes
;>   %4:qpr = VLDRW %1, 0 :: (load (s128), align 4)  ; load_lanes
;>   %5:qpr = VMLAr_32 %4, %3, %2  ; vector_multiply_add
;>   %6:qpr = VSUBr_32 %5, %2  ; vector_with_scalar
;>   VSTRW %6, %0, 0 :: (store (s128), align 4)  ; store_lanes
;>   RET reads()

define void @constants(ptr %p) {
  %a = load <8 x i16>, ptr %p, align 2
  %s = and <8 x i16> %a, splat (i16 15)
  %t = or <8 x i16> %s, splat (i16 4096)
  %r = add <8 x i16> %t, <i16 0, i16 1, i16 2, i16 3, i16 4, i16 5, i16 6, i16 7>
  store <8 x i16> %r, ptr %p, align 2
  ret void
}
;>   %0:gpr = COPY $r0
;>   %1:qpr = VLDRH %0, 0 :: (load (s128), align 2)  ; load_lanes
;>   %2:qpr = VMOVi16 15  ; splat_byte
;>   %3:qpr = VAND %1, %2  ; vector_logic
;>   %4:qpr = VORRi16 %3, 4096  ; vector_logic_with_byte
;>   %5:even = MOVi 0  ; constant
;>   %6:qpr, %7:even = VIDUP16 %5, 1  ; count_lanes
;>   %8:qpr = VADD_16 %4, %6  ; vector_binary
;>   VSTRH %8, %0, 0 :: (store (s128), align 2)  ; store_lanes
;>   RET reads()

define void @shifts(ptr %p, ptr %q) {
  %a = load <8 x i16>, ptr %p, align 2
  %b = load <8 x i16>, ptr %q, align 2
  %by = and <8 x i16> %b, splat (i16 15)
  %s = shl <8 x i16> %a, %by
  %t = ashr <8 x i16> %s, %by
  %u = lshr <8 x i16> %t, %by
  %r = shl <8 x i16> %u, splat (i16 3)
  store <8 x i16> %r, ptr %p, align 2
  ret void
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:qpr = VLDRH %0, 0 :: (load (s128), align 2)  ; load_lanes
;>   %3:qpr = VLDRH %1, 0 :: (load (s128), align 2)  ; load_lanes
;>   %4:qpr = VMOVi16 15  ; splat_byte
;>   %5:qpr = VAND %3, %4  ; vector_logic
;>   %6:qpr = VSHLU_16 %2, %5  ; vector_shift_left
;>   %7:qpr = VNEG_16 %5  ; vector_shift_right
;>   %8:qpr = VSHLS_16 %6, %7  ; vector_shift_right
;>   %9:qpr = VNEG_16 %5  ; vector_shift_right
;>   %10:qpr = VSHLU_16 %8, %9  ; vector_shift_right
;>   %11:qpr = VSHLi_16 %10, 3  ; vector_shift_imm
;>   VSTRH %11, %0, 0 :: (store (s128), align 2)  ; store_lanes
;>   RET reads()

define void @narrow(ptr %p, ptr %q) {
  %a = load <4 x i8>, ptr %p, align 1
  %b = load <4 x i8>, ptr %q, align 1
  %s = add <4 x i8> %a, %b
  %r = ashr <4 x i8> %s, splat (i8 1)
  store <4 x i8> %r, ptr %p, align 1
  ret void
}
;>   %0:low = COPY $r0
;>   %1:low = COPY $r1
;>   %2:qpr = VLDRBU32 %0, 0 :: (load (s32), align 1)  ; load_lanes
;>   %3:qpr = VLDRBU32 %1, 0 :: (load (s32), align 1)  ; load_lanes
;>   %4:qpr = VADD_32 %2, %3  ; vector_binary
;>   %5:qpr = VSHLi_32 %4, 24  ; vector_extend_bits
;>   %6:qpr = VSHRSi_32 %5, 24  ; vector_extend_bits
;>   %7:qpr = VSHRSi_32 %6, 1  ; vector_shift_imm
;>   VSTRB32 %7, %0, 0 :: (store (s32), align 1)  ; store_lanes
;>   RET reads()

define void @narrow_halves(ptr %p, ptr %q) {
  %a = load <4 x i16>, ptr %p, align 2
  %b = load <4 x i16>, ptr %q, align 2
  %s = add <4 x i16> %a, %b
  %r = call <4 x i16> @llvm.umax.v4i16(<4 x i16> %s, <4 x i16> %a)
  store <4 x i16> %r, ptr %p, align 2
  ret void
}
;>   %0:low = COPY $r0
;>   %1:low = COPY $r1
;>   %2:qpr = VLDRHU32 %0, 0 :: (load (s64), align 2)  ; load_lanes
;>   %3:qpr = VLDRHU32 %1, 0 :: (load (s64), align 2)  ; load_lanes
;>   %4:qpr = VADD_32 %2, %3  ; vector_binary
;>   %5:qpr = VMOVLBU_32 %4  ; vector_extend_half
;>   %6:qpr = VMAXU_32 %5, %2  ; vector_binary
;>   VSTRH32 %6, %0, 0 :: (store (s64), align 2)  ; store_lanes
;>   RET reads()

define void @through_wider_lanes(ptr %p, ptr %q) {
  %a = load <8 x i16>, ptr %p, align 2
  %b = load <8 x i16>, ptr %q, align 2
  %c = sext <8 x i16> %a to <8 x i32>
  %d = zext <8 x i16> %b to <8 x i32>
  %s = mul <8 x i32> %c, %d
  %t = ashr <8 x i32> %s, splat (i32 15)
  %r = trunc <8 x i32> %t to <8 x i16>
  store <8 x i16> %r, ptr %p, align 2
  ret void
}
;>   %stack.0 = local size 16 align 4
;>   %0:low = COPY $r0
;>   %1:low = COPY $r1
;>   %2:qpr = VLDRHS32 %0, 0 :: (load (s64), align 2)  ; load_lanes
;>   %3:qpr = VLDRHS32 %0, 8 :: (load (s64), align 2)  ; load_lanes
;>   %4:qpr = VLDRHU32 %1, 0 :: (load (s64), align 2)  ; load_lanes
;>   %5:qpr = VLDRHU32 %1, 8 :: (load (s64), align 2)  ; load_lanes
;>   %6:qpr = VMUL_32 %2, %4  ; vector_binary
;>   %7:qpr = VMUL_32 %3, %5  ; vector_binary
;>   %8:qpr = VSHRSi_32 %6, 15  ; vector_shift_imm
;>   %9:qpr = VSHRSi_32 %7, 15  ; vector_shift_imm
;>   VSTRH32 %8, %0, 0 :: (store (s64), align 2)  ; store_lanes
;>   VSTRH32 %9, %0, 8 :: (store (s64), align 2)  ; store_lanes
;>   RET reads()

define void @widen_a_result(ptr %p, ptr %q) {
  %a = load <8 x i16>, ptr %p, align 2
  %b = load <8 x i16>, ptr %q, align 2
  %s = add <8 x i16> %a, %b
  %r = sext <8 x i16> %s to <8 x i32>
  store <8 x i32> %r, ptr %p, align 4
  ret void
}
;>   %stack.0 = local size 16 align 4
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:qpr = VLDRH %0, 0 :: (load (s128), align 2)  ; load_lanes
;>   %3:qpr = VLDRH %1, 0 :: (load (s128), align 2)  ; load_lanes
;>   %4:qpr = VADD_16 %2, %3  ; vector_binary
;>   %5:low = ADDri12 %stack.0, 0  ; frame_address
;>   VSTRH %4, %stack.0, 0 :: (store (s128) into %stack.0, align 4)  ; store_lanes
;>   %6:qpr = VLDRHS32 %5, 0 :: (load (s64) from %stack.0, align 4)  ; load_lanes
;>   %7:qpr = VLDRHS32 %5, 8 :: (load (s64) from %stack.0 + 8, align 4)  ; load_lanes
;>   VSTRW %6, %0, 0 :: (store (s128), align 4)  ; store_lanes
;>   VSTRW %7, %0, 16 :: (store (s128), align 4)  ; store_lanes
;>   RET reads()

define void @odd_minus_even(ptr %p) {
  %a = load <8 x i16>, ptr %p, align 2
  %e = shufflevector <8 x i16> %a, <8 x i16> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  %o = shufflevector <8 x i16> %a, <8 x i16> poison, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  %c = sext <4 x i16> %e to <4 x i32>
  %d = sext <4 x i16> %o to <4 x i32>
  %r = sub <4 x i32> %d, %c
  store <4 x i32> %r, ptr %p, align 4
  ret void
}
;>   %0:gpr = COPY $r0
;>   %1:qpr = VLDRH %0, 0 :: (load (s128), align 2)  ; load_lanes
;>   %2:qpr = VMOVLBS_32 %1  ; vector_extend_half
;>   %3:qpr = VSHRSi_32 %1, 16  ; vector_extend_top
;>   %4:qpr = VSUB_32 %3, %2  ; vector_binary
;>   VSTRW %4, %0, 0 :: (store (s128), align 4)  ; store_lanes
;>   RET reads()

define void @same_bits(ptr %p, ptr %q) {
  %a = load <8 x i16>, ptr %p, align 2
  %b = load <8 x i16>, ptr %q, align 2
  %s = add <8 x i16> %a, %b
  %f = freeze <8 x i16> %s
  %c = bitcast <8 x i16> %f to <4 x i32>
  %r = lshr <4 x i32> %c, splat (i32 8)
  store <4 x i32> %r, ptr %p, align 4
  ret void
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:qpr = VLDRH %0, 0 :: (load (s128), align 2)  ; load_lanes
;>   %3:qpr = VLDRH %1, 0 :: (load (s128), align 2)  ; load_lanes
;>   %4:qpr = VADD_16 %2, %3  ; vector_binary
;>   %5:qpr = COPY %4  ; frozen_vector
;>   %6:qpr = VSHRUi_32 %5, 8  ; vector_shift_imm
;>   VSTRW %6, %0, 0 :: (store (s128), align 4)  ; store_lanes
;>   RET reads()

define i8 @one_lane(ptr %p, ptr %q) {
  %a = load <16 x i8>, ptr %p, align 1
  %b = load <16 x i8>, ptr %q, align 1
  %s = add <16 x i8> %a, %b
  %r = extractelement <16 x i8> %s, i32 11
  ret i8 %r
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:qpr = VLDRB %0, 0 :: (load (s128), align 1)  ; load_lanes
;>   %3:qpr = VLDRB %1, 0 :: (load (s128), align 1)  ; load_lanes
;>   %4:qpr = VADD_8 %2, %3  ; vector_binary
;>   %5:gpr = VGET8 %4, 11  ; get_lane
;>   $r0 = COPY %5
;>   RET reads($r0)

define i32 @any_lane(ptr %p, i32 %n) {
  %a = load <4 x i32>, ptr %p, align 4
  %i = and i32 %n, 3
  %r = extractelement <4 x i32> %a, i32 %i
  ret i32 %r
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:qpr = VLDRW %0, 0 :: (load (s128), align 4)  ; load_lanes
;>   %3:gpr = ANDri %1, 3  ; and_imm
;>   %4:gpr = VGET32 %2, 0  ; get_lane
;>   %5:gpr = VGET32 %2, 1  ; get_lane
;>   $cpsr = CMPri %3, 1  ; choose
;>   %6:gpr = MOVccr %4, %5, eq, $cpsr  ; choose
;>   %7:gpr = VGET32 %2, 2  ; get_lane
;>   $cpsr = CMPri %3, 2  ; choose
;>   %8:gpr = MOVccr %6, %7, eq, $cpsr  ; choose
;>   %9:gpr = VGET32 %2, 3  ; get_lane
;>   $cpsr = CMPri %3, 3  ; choose
;>   %10:gpr = MOVccr %8, %9, eq, $cpsr  ; choose
;>   $r0 = COPY %10
;>   RET reads($r0)

; No instruction divides lanes.
define void @scalarised(ptr %p, ptr %q) {
  %a = load <4 x i32>, ptr %p, align 4
  %b = load <4 x i32>, ptr %q, align 4
  %d = or <4 x i32> %b, splat (i32 1)
  %s = udiv <4 x i32> %a, %d
  %r = add <4 x i32> %s, %a
  store <4 x i32> %r, ptr %p, align 4
  ret void
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:qpr = VLDRW %0, 0 :: (load (s128), align 4)  ; load_lanes
;>   %3:qpr = VLDRW %1, 0 :: (load (s128), align 4)  ; load_lanes
;>   %4:qpr = VORRi32 %3, 1  ; vector_logic_with_byte
;>   %5:gpr = VGET32 %2, 0  ; get_lane
;>   %6:gpr = VGET32 %4, 0  ; get_lane
;>   %7:gpr = UDIV %5, %6  ; unsigned_divide
;>   %8:gpr = VGET32 %2, 1  ; get_lane
;>   %9:gpr = VGET32 %4, 1  ; get_lane
;>   %10:gpr = UDIV %8, %9  ; unsigned_divide
;>   %11:gpr = VGET32 %2, 2  ; get_lane
;>   %12:gpr = VGET32 %4, 2  ; get_lane
;>   %13:gpr = UDIV %11, %12  ; unsigned_divide
;>   %14:gpr = VGET32 %2, 3  ; get_lane
;>   %15:gpr = VGET32 %4, 3  ; get_lane
;>   %16:gpr = UDIV %14, %15  ; unsigned_divide
;>   %17:qpr = VDUP32 %16  ; splat
;>   %18:qpr = VSET32 %17, %7, 0  ; set_lane
;>   %19:qpr = VSET32 %18, %10, 1  ; set_lane
;>   %20:qpr = VSET32 %19, %13, 2  ; set_lane
;>   %21:qpr = VADD_32 %20, %2  ; vector_binary
;>   VSTRW %21, %0, 0 :: (store (s128), align 4)  ; store_lanes
;>   RET reads()
