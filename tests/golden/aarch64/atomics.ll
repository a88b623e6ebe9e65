; Ordered accesses, fences and exclusive loops.
;! options: -O2
;! also: -O0
target triple = "aarch64-linux-gnu"

define i64 @acquire(ptr %p) {
  %r = load atomic i64, ptr %p acquire, align 8
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = LDARX %0 :: (load acquire (s64))  ; load_acquire
;>   $x0 = COPY %1
;>   RET reads($x0)

define i32 @acquire_unsigned(ptr %p) {
  %v = load atomic i8, ptr %p seq_cst, align 1
  %r = zext i8 %v to i32
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = LDARB %0 :: (load seq_cst (s8))  ; load_acquire_unsigned
;>   $x0 = COPY %1
;>   RET reads($x0)

define i32 @acquire_signed(ptr %p) {
  %v = load atomic i16, ptr %p seq_cst, align 2
  %r = sext i16 %v to i32
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = LDARH %0 :: (load seq_cst (s16))  ; load_acquire_signed
;>   %2:gpr = SBFXX %1, 0, 16  ; load_acquire_signed
;>   $x0 = COPY %2
;>   RET reads($x0)

define void @release(ptr %p, i32 %v) {
  store atomic i32 %v, ptr %p release, align 4
  ret void
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   STLRW %1, %0 :: (store release (s32))  ; store_release
;>   RET reads()

define void @fences() {
  fence seq_cst
  fence acquire
  fence syncscope("singlethread") seq_cst
  ret void
}
;>   DMB  ; fence
;>   DMB_LOAD  ; acquire_fence
;>   CompilerBarrier  ; signal_fence
;>   RET reads()

define i16 @compare_exchange(ptr %p, i16 %old, i16 %new) {
  %pair = cmpxchg ptr %p, i16 %old, i16 %new seq_cst seq_cst
  %r = extractvalue {i16, i1} %pair, 0
  ret i16 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = COPY $x2
;>   %3:gpr, %4:gpr, $nzcv = CompareExchangeH %0, %1, %2 :: (load store seq_cst (s16))  ; compare_exchange
;>   $x0 = COPY %3
;>   RET reads($x0)

define i64 @exchange(ptr %p, i64 %v) {
  %r = atomicrmw xchg ptr %p, i64 %v acq_rel
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr, %3:gpr = ExchangeX %0, %1 :: (load store acq_rel (s64))  ; exchange
;>   $x0 = COPY %2
;>   RET reads($x0)

define i8 @fetch_add(ptr %p, i8 %v) {
  %r = atomicrmw add ptr %p, i8 %v monotonic
  ret i8 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr, %3:gpr, %4:gpr = FetchADDB %0, %1 :: (load store monotonic (s8))  ; fetch_and_update
;>   $x0 = COPY %2
;>   RET reads($x0)

define i32 @fetch_max(ptr %p, i32 %v) {
  %r = atomicrmw max ptr %p, i32 %v seq_cst
  ret i32 %r
}
;> bb.0:
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = LDRWi %0, 0 :: (volatile load (s32))  ; load
;>   B %bb.1  ; jump
;> bb.1:
;>   %3:gpr = G_PHI %2, %bb.0, %5, %bb.1
;>   $nzcv = CMPWrr %3, %1  ; extreme
;>   %4:gpr = CSEL %3, %1, gt, $nzcv  ; extreme
;>   %5:gpr, %6:gpr, $nzcv = CompareExchangeW %0, %3, %4 :: (load store seq_cst (s32))  ; compare_exchange
;>   $nzcv = CMPWrr %5, %3  ; branch
;>   Bcc ne, $nzcv, %bb.1  ; branch
;>   B %bb.2  ; jump
;> bb.2:
;>   $x0 = COPY %5
;>   RET reads($x0)

define i128 @load_pair(ptr %p) {
  %r = load atomic i128, ptr %p acquire, align 16
  ret i128 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr, %2:gpr, %3:gpr = LoadPair %0 :: (load acquire (s128))  ; load_pair
;>   $x0 = COPY %1
;>   $x1 = COPY %2
;>   RET reads($x0, $x1)

define void @store_pair(ptr %p, fp128 %v) {
  store atomic fp128 %v, ptr %p seq_cst, align 16
  ret void
}
;>   %0:gpr = COPY $x0
;>   %1:quad = COPY $v0
;>   %2:gpr = FMOV_toX %1  ; split_quad
;>   %3:gpr = FMOV_to_high %1  ; split_quad
;>   %4:gpr = StorePair %2, %3, %0 :: (store seq_cst (s128))  ; store_pair
;>   RET reads()

define i128 @compare_exchange_pair(ptr %p, i128 %old, i128 %new) {
  %pair = cmpxchg ptr %p, i128 %old, i128 %new seq_cst seq_cst
  %r = extractvalue {i128, i1} %pair, 0
  ret i128 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x2
;>   %2:gpr = COPY $x3
;>   %3:gpr = COPY $x4
;>   %4:gpr = COPY $x5
;>   %5:gpr, %6:gpr, %7:gpr, %8:gpr, %9:gpr, $nzcv = CompareExchangePair %0, %1, %2, %3, %4 :: (load store seq_cst (s128))  ; compare_exchange_pair
;>   $x0 = COPY %5
;>   $x1 = COPY %6
;>   RET reads($x0, $x1)
