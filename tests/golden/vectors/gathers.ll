; Gathers and scatters with the offsets that the instructions take.
;! options: -O2 --cpu cortex-m55
;! also: -O0 --cpu cortex-m55
;! show: asm
target triple = "thumbv8.1m.main-none-eabihf"

define <16 x i8> @bytes(ptr %p, <16 x i8> %any) {
  %at = and <16 x i8> %any, splat (i8 31)
  %r = call <16 x i8> @llvm.arm.mve.vldr.gather.offset.v16i8.p0.v16i8(ptr %p, <16 x i8> %at, i32 8, i32 0, i32 1)
  ret <16 x i8> %r
}
;>   vmov.i8 q1, #31
;>   vand q1, q0, q1
;>   vldrb.u8 q0, [r0, q1]
;>   bx lr

define <8 x i16> @bytes_in_halfwords(ptr %p, <8 x i16> %any) {
  %at = lshr <8 x i16> %any, splat (i16 11)
  %r = call <8 x i16> @llvm.arm.mve.vldr.gather.offset.v8i16.p0.v8i16(ptr %p, <8 x i16> %at, i32 8, i32 0, i32 1)
  ret <8 x i16> %r
}
;>   vshr.u16 q1, q0, #11
;>   vldrb.u16 q0, [r0, q1]
;>   bx lr

define <8 x i16> @signed_bytes(ptr %p, <8 x i16> %any) {
  %at = lshr <8 x i16> %any, splat (i16 11)
  %r = call <8 x i16> @llvm.arm.mve.vldr.gather.offset.v8i16.p0.v8i16(ptr %p, <8 x i16> %at, i32 8, i32 0, i32 0)
  ret <8 x i16> %r
}
;>   vshr.u16 q0, q0, #11
;>   vldrb.u16 q1, [r0, q0]
;>   vmovlb.s8 q0, q1
;>   bx lr

define void @some_halfwords(ptr %p, <8 x i16> %any, i32 %n) {
  %at = lshr <8 x i16> %any, splat (i16 11)
  %m = call <8 x i1> @llvm.arm.mve.vctp16(i32 %n)
  call void @llvm.arm.mve.vstr.scatter.offset.predicated.p0.v8i16.v8i16.v8i1(ptr %p, <8 x i16> %at, <8 x i16> %any, i32 16, i32 1, <8 x i1> %m)
  ret void
}
;>   vshr.u16 q1, q0, #11
;>   vctp.16 r1
;>   vpst
;>   vstrht.16 q0, [r0, q1, uxtw #1]
;>   bx lr

; No access of halfwords scales its offsets by four.
define <8 x i16> @too_far_apart(ptr %p, <8 x i16> %any) {
  %at = lshr <8 x i16> %any, splat (i16 12)
  %r = call <8 x i16> @llvm.arm.mve.vldr.gather.offset.v8i16.p0.v8i16(ptr %p, <8 x i16> %at, i32 16, i32 2, i32 1)
  ret <8 x i16> %r
}
;>   sub sp, #32
;>   vshr.u16 q0, q0, #12
;>   mov r1, sp
;>   vstrh.16 q0, [sp, #0]
;>   vldrh.u32 q1, [r1, #0]
;>   vldrh.u32 q0, [r1, #8]
;>   vshl.i32 q1, q1, #2
;>   vshl.i32 q0, q0, #2
;>   vldrh.u32 q2, [r0, q1]
;>   vldrh.u32 q1, [r0, q0]
;>   add r0, sp, #16
;>   vstrh.32 q2, [r0, #0]
;>   vstrh.32 q1, [r0, #8]
;>   vldrh.u16 q0, [sp, #16]
;>   add sp, #32
;>   bx lr

define void @long_lanes(ptr %p, <4 x i32> %any, i1 %c) {
entry:
  %small = lshr <4 x i32> %any, splat (i32 29)
  %first = bitcast <4 x i32> %small to <2 x i64>
  br i1 %c, label %other, label %join
other:
  %moved = add <4 x i32> %small, %small
  %second = bitcast <4 x i32> %moved to <2 x i64>
  br label %join
join:
  %at = phi <2 x i64> [ %first, %entry ], [ %second, %other ]
  %x = call <2 x i64> @llvm.arm.mve.vldr.gather.offset.v2i64.p0.v2i64(ptr %p, <2 x i64> %at, i32 64, i32 3, i32 1)
  %to = getelementptr i8, ptr %p, i32 8
  call void @llvm.arm.mve.vstr.scatter.offset.p0.v2i64.v2i64(ptr %to, <2 x i64> %at, <2 x i64> %x, i32 64, i32 3)
  ret void
}
;>   vshr.u32 q0, q0, #29
;>   lsls r1, r1, #31
;>   beq.n .LBB5_2
;>   vadd.i32 q0, q0, q0
;> .LBB5_2:
;>   vshl.i32 q0, q0, #3
;>   vldrd.u64 q1, [r0, q0]
;>   adds r0, #8
;>   vstrd.64 q1, [r0, q0]
;>   bx lr

define <4 x i32> @some_long_lanes(ptr %p, <4 x i32> %any, i2 %few) {
  %small = and <4 x i32> %any, splat (i32 24)
  %at = bitcast <4 x i32> %small to <2 x i64>
  %n = zext i2 %few to i32
  %m = call <2 x i1> @llvm.arm.mve.vctp64(i32 %n)
  %x = call <2 x i64> @llvm.arm.mve.vldr.gather.offset.predicated.v2i64.p0.v2i64.v2i1(ptr %p, <2 x i64> %at, i32 64, i32 0, i32 1, <2 x i1> %m)
  %r = bitcast <2 x i64> %x to <4 x i32>
  ret <4 x i32> %r
}
;>   vmov.i32 q1, #24
;>   vand q1, q0, q1
;>   ubfx r3, r1, #0, #2
;>   vmov.32 r1, q1[0]
;>   adds r2, r1, #4
;>   vmov.32 r1, q1[2]
;>   vmov.32 q1[1], r2
;>   adds r1, #4
;>   vmov.32 q1[3], r1
;>   movw r1, #65535
;>   cmp r3, #0
;>   it eq
;>   moveq r1, #0
;>   and.w r2, r1, #15
;>   movw r1, #65535
;>   it eq
;>   moveq r1, #0
;>   and.w r1, r1, #240
;>   orrs r2, r1
;>   movw r1, #65535
;>   cmp r3, #1
;>   it ls
;>   movls r1, #0
;>   and.w r1, r1, #3840
;>   orr.w r2, r2, r1
;>   movw r1, #65535
;>   it ls
;>   movls r1, #0
;>   and.w r1, r1, #61440
;>   orrs r1, r2
;>   vmsr p0, r1
;>   vpst
;>   vldrwt.u32 q0, [r0, q1]
;>   bx lr

define void @whole_addresses(ptr %p) {
  %start = ptrtoint ptr %p to i32
  %both = call { <4 x i32>, i32 } @llvm.arm.mve.vidup.v4i32(i32 %start, i32 8)
  %at = extractvalue { <4 x i32>, i32 } %both, 0
  %x = call <4 x i32> @llvm.arm.mve.vldr.gather.base.v4i32.v4i32(<4 x i32> %at, i32 36)
  call void @llvm.arm.mve.vstr.scatter.base.v4i32.v4i32(<4 x i32> %at, i32 4, <4 x i32> %x)
  ret void
}
;>   vidup.u32 q0, r0, #8
;>   vldrw.u32 q1, [q0, #36]
;>   vstrw.32 q1, [q0, #4]
;>   bx lr
