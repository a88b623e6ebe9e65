; Stack objects become values, field by field, unless something else may reach them.
;! options: -O2 --target aarch64-linux-gnu --validate
;! also: -O2 --cpu cortex-m3
;! show: tail-calls remarks
;! call: triangle(4) = 6
;! call: swapped_halves(0x100000002) = 0x200000001
;! call: bit_field(5) = 5
;! skip: triangle

define i32 @triangle(i32 %n) {
  %sum = alloca i32
  %i = alloca i32
  store i32 0, ptr %sum
  store i32 0, ptr %i
  br label %test
test:
  %a = load i32, ptr %i
  %more = icmp ne i32 %a, %n
  br i1 %more, label %body, label %done
body:
  %b = load i32, ptr %sum
  %c = add i32 %b, %a
  store i32 %c, ptr %sum
  %d = add i32 %a, 1
  store i32 %d, ptr %i
  br label %test
done:
  %r = load i32, ptr %sum
  ret i32 %r
}
;> bb.0:
;>   %0:_(s32) = G_PARAMS
;>   %1:_(s32) = G_CONSTANT i32 0
;>   %2:_(s32) = G_CONSTANT i32 0
;>   %3:_(s32) = G_CONSTANT i32 0
;>   %4:_(s1) = G_ICMP intpred(ne), %0(s32), %3
;>   G_BRCOND %4(s1), %bb.1
;>   G_BR %bb.2
;> bb.1:
;>   %5:_(s32) = G_PHI %2, %bb.0, %7, %bb.1
;>   %6:_(s32) = G_PHI %1, %bb.0, %9, %bb.1
;>   %7:_(s32) = G_ADD %5, %6
;>   %8:_(s32) = G_CONSTANT i32 1
;>   %9:_(s32) = G_ADD %6, %8
;>   %10:_(s1) = G_ICMP intpred(ne), %9(s32), %0
;>   G_BRCOND %10(s1), %bb.1
;>   G_BR %bb.2
;> bb.2:
;>   %11:_(s32) = G_PHI %2, %bb.0, %7, %bb.1
;>   G_RETURN %11

define i64 @swapped_halves(i64 %x) {
  %union = alloca i64
  store i64 %x, ptr %union
  %high = getelementptr i8, ptr %union, i32 4
  %a = load i32, ptr %union
  %b = load i32, ptr %high
  store i32 %b, ptr %union
  store i32 %a, ptr %high
  %r = load i64, ptr %union
  ret i64 %r
}
;>   %0:_(s64) = G_PARAMS
;>   %1:_(s64) = G_CONSTANT i64 32
;>   %2:_(s64) = G_ROTR %0, %1
;>   G_RETURN %2

; The fields of a copy take their types from the object that it came from.
define void @through_a_temporary(ptr %to, float %x, i32 %n) {
  %own = alloca { float, i32 }
  %copy = alloca { float, i32 }
  store float %x, ptr %own
  %second = getelementptr i8, ptr %own, i32 4
  store i32 %n, ptr %second
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %copy, ptr align 4 %own, i32 8, i1 false)
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %to, ptr align 4 %copy, i32 8, i1 false)
  ret void
}
;>   %0:_(p0), %1:_(f32), %2:_(s32) = G_PARAMS
;>   G_STORE %1(f32), %0(p0) :: (store (s32))
;>   %3:_(s64) = G_CONSTANT i64 4
;>   %4:_(p0) = G_PTR_ADD %0, %3(s64)
;>   G_STORE %2(s32), %4(p0) :: (store (s32))
;>   G_RETURN

; What has not been set is no poison, or this would be.
define i32 @bit_field(i32 %x) {
  %bits = alloca i32
  %old = load i32, ptr %bits
  %kept = and i32 %old, -8
  %low = and i32 %x, 7
  %new = or i32 %kept, %low
  store i32 %new, ptr %bits
  %again = load i32, ptr %bits
  %r = and i32 %again, 7
  ret i32 %r
}
;>   %0:_(s32) = G_PARAMS
;>   %1:_(s32) = G_CONSTANT i32 7
;>   %2:_(s32) = G_AND %0, %1
;>   G_RETURN %2

define i32 @stays(i32 %i) {
  %device = alloca i32
  %table = alloca [2 x i32]
  %passed = alloca i32
  store volatile i32 %i, ptr %device
  store i64 30064771073, ptr %table, align 4
  %bit = and i32 %i, 1
  %element = getelementptr inbounds i32, ptr %table, i32 %bit
  %r = load i32, ptr %element
  store i32 %r, ptr %passed
  call void @look(ptr %passed)
  ret i32 %r
}
;>   %stack.0 = local size 4 align 4
;>   %stack.1 = array size 8 align 4
;>   %stack.2 = local size 4 align 4
;>   %0:_(s32) = G_PARAMS
;>   %1:_(p0) = G_FRAME_INDEX %stack.0
;>   G_STORE %0(s32), %1(p0) :: (volatile store (s32) into %stack.0)
;>   %2:_(s64) = G_CONSTANT i64 30064771073
;>   %3:_(p0) = G_FRAME_INDEX %stack.1
;>   G_STORE %2(s64), %3(p0) :: (store (s64) into %stack.1, align 4)
;>   %4:_(s32) = G_CONSTANT i32 1
;>   %5:_(s32) = G_AND %0, %4
;>   %6:_(s64) = G_SEXT %5(s32)
;>   %7:_(s64) = G_CONSTANT i64 2
;>   %8:_(s64) = G_SHL %6, %7
;>   %9:_(p0) = G_FRAME_INDEX %stack.1
;>   %10:_(p0) = inbounds G_PTR_ADD %9, %8(s64)
;>   %11:_(s32) = G_LOAD %10(p0) :: (load (s32))
;>   %12:_(p0) = G_FRAME_INDEX %stack.2
;>   G_STORE %11(s32), %12(p0) :: (store (s32) into %stack.2)
;>   %13:_(p0) = G_FRAME_INDEX %stack.2
;>   G_CALL @look, %13
;>   G_RETURN %11
;> promote: an object of 4 bytes stays in memory: an access is volatile or atomic
;> promote: an object of 8 bytes stays in memory: it is accessed at a variable offset
;> promote: an object of 4 bytes stays in memory: its address is passed to a call

declare void @look(ptr)
declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)
