; Comparisons, selects and accesses under a predicate.
;! options: -O0 --target thumbv8.1m.main-none-eabihf --cpu cortex-m55
;! also: -O2 --target thumbv8.1m.main-none-eabihf --cpu cortex-m55

define void @choose(ptr %p, ptr %q) {
  %a = load <8 x i16>, ptr %p, align 2
  %b = load <8 x i16>, ptr %q, align 2
  %m = icmp sgt <8 x i16> %a, %b
  %r = select <8 x i1> %m, <8 x i16> %a, <8 x i16> splat (i16 7)
  store <8 x i16> %r, ptr %p, align 2
  ret void
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:qpr = VLDRH %0, 0 :: (load (s128), align 2)  ; load_lanes
;>   %3:qpr = VLDRH %1, 0 :: (load (s128), align 2)  ; load_lanes
;>   $vpr = VCMPsgt_16 %2, %3  ; vector_compare
;>   %4:gpr = VMRS $vpr  ; vector_compare
;>   %5:qpr = VMOVi16 7  ; splat_byte
;>   $vpr = VMSR %4  ; vector_choose
;>   %6:qpr = VPSEL %2, %5, $vpr  ; vector_choose
;>   VSTRH %6, %0, 0 :: (store (s128), align 2)  ; store_lanes
;>   RET reads()

define void @two_conditions(ptr %p, ptr %q) {
  %a = load <16 x i8>, ptr %p, align 1
  %b = load <16 x i8>, ptr %q, align 1
  %m = icmp ult <16 x i8> %a, %b
  %k = icmp ne <16 x i8> %a, zeroinitializer
  %both = and <16 x i1> %m, %k
  %r = sext <16 x i1> %both to <16 x i8>
  store <16 x i8> %r, ptr %p, align 1
  ret void
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:qpr = VLDRB %0, 0 :: (load (s128), align 1)  ; load_lanes
;>   %3:qpr = VLDRB %1, 0 :: (load (s128), align 1)  ; load_lanes
;>   $vpr = VCMPugt_8 %3, %2  ; vector_compare_reversed
;>   %4:gpr = VMRS $vpr  ; vector_compare_reversed
;>   %5:qpr = VMOVi8 0  ; splat_byte
;>   $vpr = VCMPne_8 %2, %5  ; vector_compare
;>   %6:gpr = VMRS $vpr  ; vector_compare
;>   %7:gpr = ANDrr %4, %6  ; and
;>   %8:qpr = VMOVi8 255  ; splat_byte
;>   %9:qpr = VMOVi8 0  ; splat_byte
;>   $vpr = VMSR %7  ; vector_choose
;>   %10:qpr = VPSEL %8, %9, $vpr  ; vector_choose
;>   VSTRB %10, %0, 0 :: (store (s128), align 1)  ; store_lanes
;>   RET reads()

define void @mask_for_wider_lanes(ptr %p, ptr %q) {
  %a = load <8 x i16>, ptr %p, align 2
  %b = load <8 x i16>, ptr %q, align 2
  %m = icmp slt <8 x i16> %a, %b
  %c = zext <8 x i16> %a to <8 x i32>
  %r = select <8 x i1> %m, <8 x i32> %c, <8 x i32> splat (i32 1)
  store <8 x i32> %r, ptr %p, align 4
  ret void
}
;>   %stack.0 = local size 8 align 4
;>   %0:low = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:qpr = VLDRH %0, 0 :: (load (s128), align 2)  ; load_lanes
;>   %3:qpr = VLDRHU32 %0, 0 :: (load (s64), align 2)  ; load_lanes
;>   %4:qpr = VLDRHU32 %0, 8 :: (load (s64), align 2)  ; load_lanes
;>   %5:qpr = VLDRH %1, 0 :: (load (s128), align 2)  ; load_lanes
;>   $vpr = VCMPslt_16 %2, %5  ; vector_compare
;>   %6:gpr = VMRS $vpr  ; vector_compare
;>   %7:qpr = VMOVi32 1  ; splat_byte
;>   %8:qpr = VMOVi16 1  ; splat_byte
;>   %9:qpr = VMOVi16 0  ; splat_byte
;>   $vpr = VMSR %6  ; vector_choose
;>   %10:qpr = VPSEL %8, %9, $vpr  ; vector_choose
;>   %11:low = ADDri12 %stack.0, 0  ; frame_address
;>   VSTRB16 %10, %11, 0 :: (store (s64) into %stack.0, align 4)  ; store_lanes
;>   %12:qpr = VLDRBU32 %11, 0 :: (load (s32) from %stack.0)  ; load_lanes
;>   %13:qpr = VLDRBU32 %11, 4 :: (load (s32) from %stack.0 + 4)  ; load_lanes
;>   %14:qpr = VMOVi32 0  ; splat_byte
;>   $vpr = VCMPne_32 %12, %14  ; vector_compare
;>   %15:gpr = VMRS $vpr  ; vector_compare
;>   %16:qpr = VMOVi32 0  ; splat_byte
;>   $vpr = VCMPne_32 %13, %16  ; vector_compare
;>   %17:gpr = VMRS $vpr  ; vector_compare
;>   $vpr = VMSR %15  ; vector_choose
;>   %18:qpr = VPSEL %3, %7, $vpr  ; vector_choose
;>   $vpr = VMSR %17  ; vector_choose
;>   %19:qpr = VPSEL %4, %7, $vpr  ; vector_choose
;>   VSTRW %18, %0, 0 :: (store (s128), align 4)  ; store_lanes
;>   VSTRW %19, %0, 16 :: (store (s128), align 4)  ; store_lanes
;>   RET reads()

define void @one_condition(ptr %p, ptr %q, i32 %n) {
  %a = load <4 x i32>, ptr %p, align 4
  %b = load <4 x i32>, ptr %q, align 4
  %c = icmp ult i32 %n, 9
  %r = select i1 %c, <4 x i32> %a, <4 x i32> %b
  store <4 x i32> %r, ptr %p, align 4
  ret void
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = COPY $r2
;>   %3:qpr = VLDRW %0, 0 :: (load (s128), align 4)  ; load_lanes
;>   %4:qpr = VLDRW %1, 0 :: (load (s128), align 4)  ; load_lanes
;>   %5:gpr = MOVW 65535  ; constant_halfword
;>   $cpsr = CMPri %2, 9  ; choose_else_imm
;>   %6:gpr = MOVcci %5, 0, hs, $cpsr  ; choose_else_imm
;>   $vpr = VMSR %6  ; vector_choose
;>   %7:qpr = VPSEL %3, %4, $vpr  ; vector_choose
;>   VSTRW %7, %0, 0 :: (store (s128), align 4)  ; store_lanes
;>   RET reads()

define void @first_lanes(ptr %p, ptr %q, i32 %n) {
  %left = and i32 %n, 31
  %m = call <8 x i1> @llvm.get.active.lane.mask.v8i1.i32(i32 0, i32 %left)
  %a = call <8 x i16> @llvm.masked.load.v8i16.p0(ptr align 2 %q, <8 x i1> %m, <8 x i16> poison)
  call void @llvm.masked.store.v8i16.p0(<8 x i16> %a, ptr align 2 %p, <8 x i1> %m)
  ret void
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = COPY $r2
;>   %3:gpr = ANDri %2, 31  ; and_imm
;>   %4:gpr = SUBri %3, 0  ; sub_imm
;>   $cpsr = CMPri %3, 0  ; choose_imm
;>   %5:gpr = MOVcci %4, 0, lo, $cpsr  ; choose_imm
;>   $vpr = VCTP16 %5  ; first_lanes
;>   %6:gpr = VMRS $vpr  ; first_lanes
;>   $vpr = VMSR %6  ; load_some_lanes
;>   %7:qpr = VLDRH_t %1, 0, $vpr :: (load (s128), align 2)  ; load_some_lanes
;>   $vpr = VCTP16 %5  ; first_lanes
;>   %8:gpr = VMRS $vpr  ; first_lanes
;>   $vpr = VMSR %8  ; store_some_lanes
;>   VSTRH_t %7, %0, 0, $vpr :: (store (s128), align 2)  ; store_some_lanes
;>   RET reads()

define void @first_lanes_widened(ptr %p, ptr %q, i32 %n) {
  %left = and i32 %n, 31
  %m = call <8 x i1> @llvm.get.active.lane.mask.v8i1.i32(i32 0, i32 %left)
  %a = call <8 x i8> @llvm.masked.load.v8i8.p0(ptr align 1 %q, <8 x i1> %m, <8 x i8> poison)
  %w = sext <8 x i8> %a to <8 x i32>
  call void @llvm.masked.store.v8i32.p0(<8 x i32> %w, ptr align 4 %p, <8 x i1> %m)
  ret void
}
;>   %0:gpr = COPY $r0
;>   %1:low = COPY $r1
;>   %2:gpr = COPY $r2
;>   %3:gpr = ANDri %2, 31  ; and_imm
;>   %4:gpr = SUBri %3, 0  ; sub_imm
;>   $cpsr = CMPri %3, 0  ; choose_imm
;>   %5:gpr = MOVcci %4, 0, lo, $cpsr  ; choose_imm
;>   $vpr = VCTP32 %5  ; first_lanes
;>   %6:gpr = VMRS $vpr  ; first_lanes
;>   %7:gpr = SUBri %5, 4  ; sub_imm
;>   $cpsr = CMPri %5, 4  ; choose_imm
;>   %8:gpr = MOVcci %7, 0, lo, $cpsr  ; choose_imm
;>   $vpr = VCTP32 %8  ; first_lanes
;>   %9:gpr = VMRS $vpr  ; first_lanes
;>   $vpr = VMSR %6  ; load_some_lanes
;>   %10:qpr = VLDRBS32_t %1, 0, $vpr :: (load (s32), align 1)  ; load_some_lanes
;>   $vpr = VMSR %9  ; load_some_lanes
;>   %11:qpr = VLDRBS32_t %1, 4, $vpr :: (load (s32), align 1)  ; load_some_lanes
;>   $vpr = VCTP32 %5  ; first_lanes
;>   %12:gpr = VMRS $vpr  ; first_lanes
;>   %13:gpr = SUBri %5, 4  ; sub_imm
;>   $cpsr = CMPri %5, 4  ; choose_imm
;>   %14:gpr = MOVcci %13, 0, lo, $cpsr  ; choose_imm
;>   $vpr = VCTP32 %14  ; first_lanes
;>   %15:gpr = VMRS $vpr  ; first_lanes
;>   $vpr = VMSR %12  ; store_some_lanes
;>   VSTRW_t %10, %0, 0, $vpr :: (store (s128), align 4)  ; store_some_lanes
;>   $vpr = VMSR %15  ; store_some_lanes
;>   VSTRW_t %11, %0, 16, $vpr :: (store (s128), align 4)  ; store_some_lanes
;>   RET reads()

define void @misaligned_or_else(ptr %p, ptr %q, i32 %n) {
  %a = load <4 x i32>, ptr %p, align 4
  %left = and i32 %n, 31
  %m = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 0, i32 %left)
  %r = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 1 %q, <4 x i1> %m, <4 x i32> %a)
  store <4 x i32> %r, ptr %p, align 4
  ret void
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = COPY $r2
;>   %3:qpr = VLDRW %0, 0 :: (load (s128), align 4)  ; load_lanes
;>   %4:gpr = ANDri %2, 31  ; and_imm
;>   %5:gpr = SUBri %4, 0  ; sub_imm
;>   $cpsr = CMPri %4, 0  ; choose_imm
;>   %6:gpr = MOVcci %5, 0, lo, $cpsr  ; choose_imm
;>   $vpr = VCTP32 %6  ; first_lanes
;>   %7:gpr = VMRS $vpr  ; first_lanes
;>   $vpr = VMSR %7  ; load_some_lanes
;>   %8:qpr = VLDRB_t %1, 0, $vpr :: (load (s128), align 1)  ; load_some_lanes
;>   $vpr = VCTP32 %6  ; first_lanes
;>   %9:gpr = VMRS $vpr  ; first_lanes
;>   $vpr = VMSR %9  ; vector_choose
;>   %10:qpr = VPSEL %8, %3, $vpr  ; vector_choose
;>   VSTRW %10, %0, 0 :: (store (s128), align 4)  ; store_lanes
;>   RET reads()

define void @gather(ptr %p, ptr %q) {
  %a = load <4 x i32>, ptr %p, align 4
  %i = and <4 x i32> %a, splat (i32 7)
  %at = getelementptr i16, ptr %q, <4 x i32> %i
  %r = call <4 x i16> @llvm.masked.gather.v4i16.v4p0(<4 x ptr> align 2 %at, <4 x i1> splat (i1 true), <4 x i16> poison)
  store <4 x i16> %r, ptr %p, align 2
  ret void
}
;>   %0:low = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:qpr = VLDRW %0, 0 :: (load (s128), align 4)  ; load_lanes
;>   %3:qpr = VMOVi32 7  ; splat_byte
;>   %4:qpr = VAND %2, %3  ; vector_logic
;>   %5:qpr = VGATHERH32 %1, %4, 1 :: (load (s16))  ; gather_elements
;>   VSTRH32 %5, %0, 0 :: (store (s64), align 2)  ; store_lanes
;>   RET reads()

define void @gather_and_scatter(ptr %p, ptr %q, i32 %n) {
  %a = load <4 x i32>, ptr %p, align 4
  %left = and i32 %n, 31
  %m = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 0, i32 %left)
  %i = and <4 x i32> %a, splat (i32 7)
  %at = getelementptr i32, ptr %q, <4 x i32> %i
  %g = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %at, <4 x i1> %m, <4 x i32> poison)
  %s = add <4 x i32> %g, %a
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> %s, <4 x ptr> align 4 %at, <4 x i1> %m)
  ret void
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = COPY $r2
;>   %3:qpr = VLDRW %0, 0 :: (load (s128), align 4)  ; load_lanes
;>   %4:gpr = ANDri %2, 31  ; and_imm
;>   %5:gpr = SUBri %4, 0  ; sub_imm
;>   $cpsr = CMPri %4, 0  ; choose_imm
;>   %6:gpr = MOVcci %5, 0, lo, $cpsr  ; choose_imm
;>   %7:qpr = VMOVi32 7  ; splat_byte
;>   %8:qpr = VAND %3, %7  ; vector_logic
;>   $vpr = VCTP32 %6  ; first_lanes
;>   %9:gpr = VMRS $vpr  ; first_lanes
;>   $vpr = VMSR %9  ; gather_some_elements
;>   %10:qpr = VGATHERW32_t %1, %8, 2, $vpr :: (load (s32))  ; gather_some_elements
;>   %11:qpr = VADD_32 %10, %3  ; vector_binary
;>   $vpr = VCTP32 %6  ; first_lanes
;>   %12:gpr = VMRS $vpr  ; first_lanes
;>   $vpr = VMSR %12  ; scatter_some_elements
;>   VSCATTERW32_t %11, %1, %8, 2, $vpr :: (store (s32))  ; scatter_some_elements
;>   RET reads()

define void @interleave(ptr %p, ptr %q) {
  %a = load <4 x i32>, ptr %p, align 4
  %b = load <4 x i32>, ptr %q, align 4
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <8 x i32> <i32 0, i32 4, i32 1, i32 5, i32 2, i32 6, i32 3, i32 7>
  store <8 x i32> %r, ptr %p, align 4
  ret void
}
;>   %stack.0 = local size 32 align 4
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:qpr = VLDRW %0, 0 :: (load (s128), align 4)  ; load_lanes
;>   %3:qpr = VLDRW %1, 0 :: (load (s128), align 4)  ; load_lanes
;>   VST2_32 %2, %3, %0, 0 :: (store (s256), align 4)  ; store_pairs
;>   RET reads()

define void @volatile_vector(ptr %p, ptr %q) {
  %a = load volatile <4 x i32>, ptr %q, align 4
  store volatile <4 x i32> %a, ptr %p, align 1
  ret void
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:qpr = VLDRW %1, 0 :: (volatile load (s128), align 4)  ; load_vector
;>   VSTRB %2, %0, 0 :: (volatile store (s128), align 1)  ; store_vector
;>   RET reads()
