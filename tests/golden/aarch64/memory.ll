; Addressing modes, which depend on the size of the access, and pairs.
;! options: -O2
;! also: -O0
target triple = "aarch64-linux-gnu"

define i64 @scaled(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 64
  %r = load i64, ptr %q
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = LDRXi %0, 64 :: (load (s64))  ; load
;>   $x0 = COPY %1
;>   RET reads($x0)

define i32 @unscaled(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 -3
  %r = load i32, ptr %q, align 1
  ret i32 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = LDRWi %0, -3 :: (load (s32), align 1)  ; load
;>   $x0 = COPY %1
;>   RET reads($x0)

define i16 @indexed(ptr %p, i64 %n) {
  %i = and i64 %n, 7
  %q = getelementptr i16, ptr %p, i64 %i
  %r = load i16, ptr %q
  ret i16 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = ANDXri %1, 7  ; and_imm
;>   %3:gpr = LDRHr %0, %2, 1 :: (load (s16))  ; load_r_indexed
;>   $x0 = COPY %3
;>   RET reads($x0)

define i8 @wrong_scale(ptr %p, i64 %n) {
  %i = and i64 %n, 7
  %q = getelementptr i32, ptr %p, i64 %i
  %r = load i8, ptr %q
  ret i8 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = UBFIZX %1, 2, 3  ; mask_and_shift
;>   %3:gpr = LDRBr %0, %2, 0 :: (load (s8))  ; load_r_indexed
;>   $x0 = COPY %3
;>   RET reads($x0)

define double @signed_index(ptr %p, i32 %n) {
  %s = ashr i32 %n, 29
  %i = sext i32 %s to i64
  %q = getelementptr double, ptr %p, i64 %i
  %r = load double, ptr %q
  ret double %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = ASRWi %1, 29  ; shift_imm
;>   %3:fpr = LDRDs %0, %2, 3 :: (load (s64))  ; load_s_indexed
;>   $v0 = COPY %3
;>   RET reads($v0)

define void @store_indexed(ptr %p, i32 %n, i32 %v) {
  %m = urem i32 %n, 5
  %i = zext i32 %m to i64
  %q = getelementptr i32, ptr %p, i64 %i
  store i32 %v, ptr %q
  ret void
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = COPY $x2
;>   %3:gpr = MOVi32 52429, 52428  ; constant_word
;>   %4:gpr = UMULL %1, %3  ; multiply_high_word
;>   %5:gpr = LSRXi %4, 32  ; multiply_high_word
;>   %6:gpr = LSRWi %5, 2  ; shift_imm
;>   %7:gpr = MOVZW 5, 0  ; constant_halfword
;>   %8:gpr = MSUBW %6, %7, %1  ; multiply_subtract
;>   STRWu %2, %0, %8, 2 :: (store (s32))  ; store_u_indexed
;>   RET reads()

define void @store_zero(ptr %p) {
  store i16 0, ptr %p
  ret void
}
;>   %0:gpr = COPY $x0
;>   STRH_zero %0, 0 :: (store (s16))  ; store_zero
;>   RET reads()

define void @store_quad(ptr %p, fp128 %v) {
  store fp128 %v, ptr %p
  ret void
}
;>   %0:gpr = COPY $x0
;>   %1:quad = COPY $v0
;>   STRQi %1, %0, 0 :: (store (s128))  ; store
;>   RET reads()

define i64 @load_pair(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 8
  %a = load i64, ptr %p
  %b = load i64, ptr %q
  %r = xor i64 %a, %b
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = LDRXi %0, 0 :: (load (s64))  ; load
;>   %2:gpr = LDRXi %0, 8 :: (load (s64))  ; load
;>   %3:gpr = EORXrr %1, %2  ; xor
;>   $x0 = COPY %3
;>   RET reads($x0)

define void @store_pair(ptr %p, i64 %a, i64 %b) {
  %q = getelementptr i8, ptr %p, i64 8
  store i64 %a, ptr %p
  store i64 %b, ptr %q
  ret void
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = COPY $x2
;>   STRXi %1, %0, 0 :: (store (s64))  ; store
;>   STRXi %2, %0, 8 :: (store (s64))  ; store
;>   RET reads()

define i64 @volatile_is_no_pair(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 8
  %a = load volatile i64, ptr %p
  %b = load volatile i64, ptr %q
  %r = xor i64 %a, %b
  ret i64 %r
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = LDRXi %0, 0 :: (volatile load (s64))  ; load
;>   %2:gpr = LDRXi %0, 8 :: (volatile load (s64))  ; load
;>   %3:gpr = EORXrr %1, %2  ; xor
;>   $x0 = COPY %3
;>   RET reads($x0)

define i32 @restored(i64 %n, i32 %v) {
  %top = call ptr @llvm.stacksave.p0()
  %size = and i64 %n, 15
  %more = add i64 %size, 1
  %p = alloca i32, i64 %more
  store volatile i32 %v, ptr %p
  %w = load volatile i32, ptr %p
  call void @llvm.stackrestore.p0(ptr %top)
  ret i32 %w
}
;>   %0:gpr = COPY $x0
;>   %1:gpr = COPY $x1
;>   %2:gpr = ReadSP  ; stack_save
;>   %3:gpr = ANDXri %0, 15  ; and_imm
;>   %4:gpr = ADDXri %3, 1  ; add_imm
;>   %5:gpr = ReadSP  ; stack_save
;>   %6:gpr = SUBXrs %5, %4, lsl, 2  ; sub_shifted
;>   %7:gpr = ANDXri %6, -16  ; and_imm
;>   Allocate %7
;>   STRWi %1, %7, 0 :: (volatile store (s32))  ; store
;>   %8:gpr = LDRWi %7, 0 :: (volatile load (s32))  ; load
;>   WriteSP %2  ; stack_restore
;>   $x0 = COPY %8
;>   RET reads($x0)

define ptr @thread() {
  %r = call ptr @llvm.thread.pointer.p0()
  ret ptr %r
}
;>   %0:gpr = ReadThreadPointer  ; thread_pointer
;>   $x0 = COPY %0
;>   RET reads($x0)
