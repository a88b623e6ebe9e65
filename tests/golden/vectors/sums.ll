; Sums across lanes.
;! options: -O0 --target thumbv8.1m.main-none-eabihf --cpu cortex-m55
;! also: -O2 --target thumbv8.1m.main-none-eabihf --cpu cortex-m55

define i32 @words(ptr %p) {
  %a = load <4 x i32>, ptr %p, align 4
  %r = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %a)
  ret i32 %r
}
;>   %0:gpr = COPY $r0
;>   %1:qpr = VLDRW %0, 0 :: (load (s128), align 4)  ; load_lanes
;>   %2:even = VADDVU_32_first %1  ; first_sum_lanes
;>   $r0 = COPY %2
;>   RET reads($r0)

define i32 @several_registers(ptr %p) {
  %a = load <8 x i32>, ptr %p, align 4
  %r = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %a)
  ret i32 %r
}
;>   %0:gpr = COPY $r0
;>   %1:qpr = VLDRW %0, 0 :: (load (s128), align 4)  ; load_lanes
;>   %2:qpr = VLDRW %0, 16 :: (load (s128), align 4)  ; load_lanes
;>   %3:even = VADDVU_32_first %1  ; first_sum_lanes
;>   %4:even = VADDVU_32 %3, %2  ; sum_lanes
;>   $r0 = COPY %4
;>   RET reads($r0)

define i32 @bytes(ptr %p, i32 %n) {
  %a = load <16 x i8>, ptr %p, align 1
  %w = zext <16 x i8> %a to <16 x i32>
  %s = call i32 @llvm.vector.reduce.add.v16i32(<16 x i32> %w)
  %r = add i32 %s, %n
  ret i32 %r
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:qpr = VLDRB %0, 0 :: (load (s128), align 1)  ; load_lanes
;>   %3:even = VADDVU_8_first %2  ; first_sum_lanes
;>   %4:gpr = ADDrr %3, %1  ; add
;>   $r0 = COPY %4
;>   RET reads($r0)

define i64 @long(ptr %p) {
  %a = load <4 x i32>, ptr %p, align 4
  %w = sext <4 x i32> %a to <4 x i64>
  %r = call i64 @llvm.vector.reduce.add.v4i64(<4 x i64> %w)
  ret i64 %r
}
;>   %0:gpr = COPY $r0
;>   %1:qpr = VLDRW %0, 0 :: (load (s128), align 4)  ; load_lanes
;>   %2:even = MOVi 0  ; constant
;>   %3:odd = MOVi 0  ; constant
;>   %4:even, %5:odd = VADDLVS %2, %3, %1  ; long_sum_lanes
;>   $r0 = COPY %4
;>   $r1 = COPY %5
;>   RET reads($r0, $r1)

define i32 @products(ptr %p, ptr %q, i32 %n) {
  %a = load <8 x i16>, ptr %p, align 2
  %b = load <8 x i16>, ptr %q, align 2
  %left = and i32 %n, 31
  %m = call <8 x i1> @llvm.get.active.lane.mask.v8i1.i32(i32 0, i32 %left)
  %c = sext <8 x i16> %a to <8 x i32>
  %d = sext <8 x i16> %b to <8 x i32>
  %t = mul <8 x i32> %c, %d
  %z = select <8 x i1> %m, <8 x i32> %t, <8 x i32> zeroinitializer
  %r = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %z)
  ret i32 %r
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = COPY $r2
;>   %3:qpr = VLDRH %0, 0 :: (load (s128), align 2)  ; load_lanes
;>   %4:qpr = VLDRH %1, 0 :: (load (s128), align 2)  ; load_lanes
;>   %5:gpr = ANDri %2, 31  ; and_imm
;>   %6:gpr = SUBri %5, 0  ; sub_imm
;>   $cpsr = CMPri %5, 0  ; choose_imm
;>   %7:gpr = MOVcci %6, 0, lo, $cpsr  ; choose_imm
;>   %8:qpr = VMOVi16 0  ; splat_byte
;>   $vpr = VCTP16 %7  ; first_lanes
;>   %9:gpr = VMRS $vpr  ; first_lanes
;>   $vpr = VMSR %9  ; vector_choose
;>   %10:qpr = VPSEL %3, %8, $vpr  ; vector_choose
;>   %11:even = VMLAVS_16_first %10, %4  ; first_sum_products
;>   $r0 = COPY %11
;>   RET reads($r0)

define i64 @long_products(ptr %p, ptr %q) {
  %a = load <8 x i16>, ptr %p, align 2
  %b = load <8 x i16>, ptr %q, align 2
  %c = sext <8 x i16> %a to <8 x i32>
  %d = sext <8 x i16> %b to <8 x i32>
  %t = mul <8 x i32> %c, %d
  %w = sext <8 x i32> %t to <8 x i64>
  %r = call i64 @llvm.vector.reduce.add.v8i64(<8 x i64> %w)
  ret i64 %r
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:qpr = VLDRH %0, 0 :: (load (s128), align 2)  ; load_lanes
;>   %3:qpr = VLDRH %1, 0 :: (load (s128), align 2)  ; load_lanes
;>   %4:even, %5:odd = VMLALVS_16_first %2, %3  ; first_long_sum_products
;>   $r0 = COPY %4
;>   $r1 = COPY %5
;>   RET reads($r0, $r1)

; These products may wrap before they are extended.
define i64 @wrapped_products(ptr %p, ptr %q) {
  %a = load <4 x i32>, ptr %p, align 4
  %b = load <4 x i32>, ptr %q, align 4
  %t = mul <4 x i32> %a, %b
  %w = zext <4 x i32> %t to <4 x i64>
  %r = call i64 @llvm.vector.reduce.add.v4i64(<4 x i64> %w)
  ret i64 %r
}
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:qpr = VLDRW %0, 0 :: (load (s128), align 4)  ; load_lanes
;>   %3:qpr = VLDRW %1, 0 :: (load (s128), align 4)  ; load_lanes
;>   %4:qpr = VMUL_32 %2, %3  ; vector_binary
;>   %5:even = MOVi 0  ; constant
;>   %6:odd = MOVi 0  ; constant
;>   %7:even, %8:odd = VADDLVU %5, %6, %4  ; long_sum_lanes
;>   $r0 = COPY %7
;>   $r1 = COPY %8
;>   RET reads($r0, $r1)

define i32 @carried_round_a_loop(ptr %p) {
entry:
  %a = load <8 x i16>, ptr %p, align 2
  %w = zext <8 x i16> %a to <8 x i32>
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %sum = phi <8 x i32> [zeroinitializer, %entry], [%more, %loop]
  %more = add <8 x i32> %sum, %w
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 3
  br i1 %done, label %exit, label %loop
exit:
  %r = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %more)
  ret i32 %r
}
;> bb.0:
;>   %0:low = COPY $r0
;>   %1:qpr = VLDRHU32 %0, 0 :: (load (s64), align 2)  ; load_lanes
;>   %2:qpr = VLDRHU32 %0, 8 :: (load (s64), align 2)  ; load_lanes
;>   %3:gpr = MOVi 0  ; constant
;>   %4:qpr = VMOVi32 0  ; splat_byte
;>   B %bb.1  ; jump
;> bb.1:
;>   %5:gpr = G_PHI %3, %bb.0, %10, %bb.1
;>   %6:qpr = G_PHI %4, %bb.0, %8, %bb.1
;>   %7:qpr = G_PHI %4, %bb.0, %9, %bb.1
;>   %8:qpr = VADD_32 %6, %1  ; vector_binary
;>   %9:qpr = VADD_32 %7, %2  ; vector_binary
;>   %10:gpr = ADDri %5, 1  ; add_imm
;>   $cpsr = CMPri %10, 3  ; branch
;>   Bcc eq, $cpsr, %bb.2  ; branch
;>   B %bb.1  ; jump
;> bb.2:
;>   %11:even = VADDVU_32_first %8  ; first_sum_lanes
;>   %12:even = VADDVU_32 %11, %9  ; sum_lanes
;>   $r0 = COPY %12
;>   RET reads($r0)

define i8 @products_of_two_widths(ptr %p, <8 x i16> %y) {
  %x = load <8 x i8>, ptr %p, align 1
  %a = sext <8 x i8> %x to <8 x i32>
  %b = sext <8 x i16> %y to <8 x i32>
  %m = mul <8 x i32> %b, %a
  %s = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %m)
  %t = trunc i32 %s to i8
  %q = mul <8 x i8> %x, %x
  %u = call i8 @llvm.vector.reduce.add.v8i8(<8 x i8> %q)
  %r = add i8 %t, %u
  ret i8 %r
}
;>   %0:low = COPY $r0
;>   %1:qpr = COPY $q0
;>   %2:qpr = VLDRBU16 %0, 0 :: (load (s64), align 1)  ; load_lanes
;>   %3:qpr = VLDRBS16 %0, 0 :: (load (s64), align 1)  ; load_lanes
;>   %4:even = VMLAVS_16_first %3, %1  ; first_sum_products
;>   %5:even = MOVi 0  ; constant_subword
;>   %6:even = VMLAVU_16 %5, %2, %2  ; sum_products
;>   %7:gpr = ADDrr %4, %6  ; add
;>   $r0 = COPY %7
;>   RET reads($r0)

define i64 @long_sums_of_bytes(<16 x i8> %x, <16 x i8> %y) {
  %a = sext <16 x i8> %x to <16 x i64>
  %b = sext <16 x i8> %y to <16 x i64>
  %p = mul <16 x i64> %a, %b
  %products = call i64 @llvm.vector.reduce.add.v16i64(<16 x i64> %p)
  %lanes = call i64 @llvm.vector.reduce.add.v16i64(<16 x i64> %a)
  %r = xor i64 %products, %lanes
  ret i64 %r
}
;>   %0:qpr = COPY $q0
;>   %1:qpr = COPY $q1
;>   %2:even = VMLAVS_8_first %0, %1  ; first_sum_products
;>   %3:gpr = MOVi 0  ; constant
;>   %4:gpr = MOVi 0  ; constant
;>   %5:gpr, $cpsr = ADDSrr %3, %2  ; add_pair
;>   %6:gpr = ADCrs %4, %2, asr, 31, $cpsr  ; add_pair
;>   %7:even = VADDVS_8_first %0  ; first_sum_lanes
;>   %8:gpr = MOVi 0  ; constant
;>   %9:gpr = MOVi 0  ; constant
;>   %10:gpr, $cpsr = ADDSrr %8, %7  ; add_pair
;>   %11:gpr = ADCrs %9, %7, asr, 31, $cpsr  ; add_pair
;>   %12:gpr = EORrr %5, %10  ; xor
;>   %13:gpr = EORrr %6, %11  ; xor
;>   $r0 = COPY %12
;>   $r1 = COPY %13
;>   RET reads($r0, $r1)

define i32 @few_bytes(ptr %p) {
  %x = load <4 x i8>, ptr %p, align 1
  %a = sext <4 x i8> %x to <4 x i32>
  %r = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %a)
  ret i32 %r
}
;>   %0:low = COPY $r0
;>   %1:qpr = VLDRBS32 %0, 0 :: (load (s32), align 1)  ; load_lanes
;>   %2:even = VADDVS_32_first %1  ; first_sum_lanes
;>   $r0 = COPY %2
;>   RET reads($r0)
