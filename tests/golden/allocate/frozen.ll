; Every use of a frozen value sees the same bits, even if nothing ever made them.
;! options: -O2 --cpu cortex-m4
;! also: -O0 --cpu cortex-m4
;! also: -O2 --cpu cortex-m55
;! show: select
;! trials: 0
;! call: across_a_call() = 0
;! call: through_a_phi(0) = 0
;! call: wide() = 0
;! call: vector() = 0
target triple = "thumbv7em-none-eabihf"

@kept = global [4 x i32] zeroinitializer, align 16

define i32 @across_a_call() {
  %x = freeze i32 poison
  store volatile i32 %x, ptr @kept
  call i32 @abs(i32 1)
  %before = load volatile i32, ptr @kept
  %difference = xor i32 %before, %x
  ret i32 %difference
}
;>   %0:gpr = G_ARBITRARY
;>   %1:gpr = COPY %0  ; frozen
;>   %2:gpr = MOVaddress @kept, @kept  ; global_address
;>   STRi %1, %2, 0 :: (volatile store (s32) into @kept)  ; store_word
;>   %3:gpr = MOVi 1  ; constant
;>   $r0 = COPY %3
;>   BL @abs, reads($r0), writes($r0-$r3, $r12, $lr, $cpsr, $q0-$q3, $vpr)
;>   %4:gpr = MOVaddress @kept, @kept  ; global_address
;>   %5:gpr = LDRi %4, 0 :: (volatile load (s32) from @kept)  ; load_word
;>   %6:gpr = EORrr %5, %1  ; xor
;>   $r0 = COPY %6
;>   RET reads($r0)

; The assembly leaves no register to keep it in.
define i32 @through_a_phi(i32 %a) {
entry:
  %zero = icmp eq i32 %a, 0
  br i1 %zero, label %join, label %other
other:
  %loaded = load volatile i32, ptr @kept
  br label %join
join:
  %maybe = phi i32 [ undef, %entry ], [ %loaded, %other ]
  %x = freeze i32 %maybe
  store volatile i32 %x, ptr @kept
  call void asm sideeffect "", "~{r0},~{r1},~{r2},~{r3},~{r4},~{r5},~{r6},~{r7},~{r8},~{r9},~{r10},~{r11},~{r12},~{lr}"()
  %before = load volatile i32, ptr @kept
  %difference = xor i32 %before, %x
  ret i32 %difference
}
;> bb.0:
;>   %0:gpr = COPY $r0
;>   %1:gpr = G_ARBITRARY
;>   $cpsr = CMPri %0, 0  ; branch
;>   unlikely guessed Bcc eq, $cpsr, %bb.2  ; branch
;>   B %bb.1  ; jump
;> bb.1:
;>   %2:gpr = MOVaddress @kept, @kept  ; global_address
;>   %3:gpr = LDRi %2, 0 :: (volatile load (s32) from @kept)  ; load_word
;>   B %bb.2  ; jump
;> bb.2:
;>   %4:gpr = G_PHI %1, %bb.0, %3, %bb.1
;>   %5:gpr = COPY %4  ; frozen
;>   %6:gpr = MOVaddress @kept, @kept  ; global_address
;>   STRi %5, %6, 0 :: (volatile store (s32) into @kept)  ; store_word
;>   INLINEASM asm("", clobber "r0", clobber "r1", clobber "r2", clobber "r3", clobber "r4", clobber "r5", clobber "r6", clobber "r7", clobber "r8", clobber "r9", clobber "r10", clobber "r11", clobber "r12", clobber "lr"), reads(), writes($r0-$r12, $lr, $cpsr)
;>   %7:gpr = MOVaddress @kept, @kept  ; global_address
;>   %8:gpr = LDRi %7, 0 :: (volatile load (s32) from @kept)  ; load_word
;>   %9:gpr = EORrr %8, %5  ; xor
;>   $r0 = COPY %9
;>   RET reads($r0)

define i64 @wide() {
  %x = freeze i64 undef
  store volatile i64 %x, ptr @kept
  call i32 @abs(i32 1)
  %before = load volatile i64, ptr @kept
  %difference = xor i64 %before, %x
  ret i64 %difference
}
;>   %0:gpr = G_ARBITRARY
;>   %1:gpr = G_ARBITRARY
;>   %2:gpr = COPY %0  ; frozen
;>   %3:gpr = COPY %1  ; frozen
;>   %4:gpr = MOVaddress @kept, @kept  ; global_address
;>   STRDi %2, %3, %4, 0 :: (volatile store (s64) into @kept)  ; store_pair
;>   %5:gpr = MOVi 1  ; constant
;>   $r0 = COPY %5
;>   BL @abs, reads($r0), writes($r0-$r3, $r12, $lr, $cpsr, $q0-$q3, $vpr)
;>   %6:gpr = MOVaddress @kept, @kept  ; global_address
;>   %7:gpr, %8:gpr = LDRD_apart %6 :: (volatile load (s64) from @kept)  ; load_pair
;>   %9:gpr = EORrr %7, %2  ; xor
;>   %10:gpr = EORrr %8, %3  ; xor
;>   $r0 = COPY %9
;>   $r1 = COPY %10
;>   RET reads($r0, $r1)

define i32 @vector() {
  %x = freeze <4 x i32> poison
  store <4 x i32> %x, ptr @kept
  call i32 @abs(i32 1)
  %before = load <4 x i32>, ptr @kept
  %differences = xor <4 x i32> %before, %x
  %difference = call i32 @llvm.vector.reduce.or.v4i32(<4 x i32> %differences)
  ret i32 %difference
}
;>   %0:gpr = G_ARBITRARY
;>   %1:gpr = G_ARBITRARY
;>   %2:gpr = G_ARBITRARY
;>   %3:gpr = G_ARBITRARY
;>   %4:gpr = COPY %0  ; frozen
;>   %5:gpr = COPY %1  ; frozen
;>   %6:gpr = COPY %2  ; frozen
;>   %7:gpr = COPY %3  ; frozen
;>   %8:gpr = MOVaddress @kept, @kept  ; global_address
;>   STRi %4, %8, 0 :: (store (s32) into @kept, align 16)  ; store_word
;>   STRi %5, %8, 4 :: (store (s32) into @kept + 4)  ; store_word
;>   STRi %6, %8, 8 :: (store (s32) into @kept + 8, align 8)  ; store_word
;>   STRi %7, %8, 12 :: (store (s32) into @kept + 12)  ; store_word
;>   %9:gpr = MOVi 1  ; constant
;>   $r0 = COPY %9
;>   BL @abs, reads($r0), writes($r0-$r3, $r12, $lr, $cpsr, $q0-$q3, $vpr)
;>   %10:gpr = MOVaddress @kept, @kept  ; global_address
;>   %11:gpr = LDRi %10, 0 :: (load (s32) from @kept, align 16)  ; load_word
;>   %12:gpr = LDRi %10, 4 :: (load (s32) from @kept + 4)  ; load_word
;>   %13:gpr = LDRi %10, 8 :: (load (s32) from @kept + 8, align 8)  ; load_word
;>   %14:gpr = LDRi %10, 12 :: (load (s32) from @kept + 12)  ; load_word
;>   %15:gpr = EORrr %11, %4  ; xor
;>   %16:gpr = EORrr %12, %5  ; xor
;>   %17:gpr = EORrr %13, %6  ; xor
;>   %18:gpr = EORrr %14, %7  ; xor
;>   %19:gpr = ORRrr %15, %16  ; or
;>   %20:gpr = ORRrr %19, %17  ; or
;>   %21:gpr = ORRrr %20, %18  ; or
;>   $r0 = COPY %21
;>   RET reads($r0)

declare i32 @abs(i32)
