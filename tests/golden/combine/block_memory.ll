; Short copies and fills become loads and stores.
;! options: -O2 --cpu cortex-m4
;! also: -Os --cpu cortex-m3
;! show: combine-legal

define void @nothing(ptr noalias %p, ptr noalias %q) {
  call void @llvm.memcpy.p0.p0.i32(ptr align 1 %p, ptr align 1 %q, i32 0, i1 false)
  ret void
}
;>   RET reads()

define void @overlapping_tail(ptr noalias %p, ptr noalias %q) {
  call void @llvm.memcpy.p0.p0.i32(ptr align 1 %p, ptr align 1 %q, i32 7, i1 false)
  ret void
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(p0) = COPY $r1
;>   %2:_(s32) = G_LOAD %1(p0) :: (load (s32) from %param.1, align 1)
;>   %3:_(s32) = G_CONSTANT i32 3
;>   %4:_(p0) = G_PTR_ADD %1, %3(s32)
;>   %5:_(s32) = G_LOAD %4(p0) :: (load (s32) from %param.1 + 3, align 1)
;>   G_STORE %2(s32), %0(p0) :: (store (s32) into %param.0, align 1)
;>   %6:_(s32) = G_CONSTANT i32 3
;>   %7:_(p0) = G_PTR_ADD %0, %6(s32)
;>   G_STORE %5(s32), %7(p0) :: (store (s32) into %param.0 + 3, align 1)
;>   RET reads()

define void @words(ptr noalias %p, ptr noalias %q) {
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %p, ptr align 4 %q, i32 24, i1 false)
  ret void
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(p0) = COPY $r1
;>   %2:_(s32) = G_LOAD %1(p0) :: (load (s32) from %param.1)
;>   %3:_(s32) = G_CONSTANT i32 4
;>   %4:_(p0) = G_PTR_ADD %1, %3(s32)
;>   %5:_(s32) = G_LOAD %4(p0) :: (load (s32) from %param.1 + 4)
;>   %6:_(s32) = G_CONSTANT i32 8
;>   %7:_(p0) = G_PTR_ADD %1, %6(s32)
;>   %8:_(s32) = G_LOAD %7(p0) :: (load (s32) from %param.1 + 8)
;>   %9:_(s32) = G_CONSTANT i32 12
;>   %10:_(p0) = G_PTR_ADD %1, %9(s32)
;>   %11:_(s32) = G_LOAD %10(p0) :: (load (s32) from %param.1 + 12)
;>   G_STORE %2(s32), %0(p0) :: (store (s32) into %param.0)
;>   %12:_(s32) = G_CONSTANT i32 4
;>   %13:_(p0) = G_PTR_ADD %0, %12(s32)
;>   G_STORE %5(s32), %13(p0) :: (store (s32) into %param.0 + 4)
;>   %14:_(s32) = G_CONSTANT i32 8
;>   %15:_(p0) = G_PTR_ADD %0, %14(s32)
;>   G_STORE %8(s32), %15(p0) :: (store (s32) into %param.0 + 8)
;>   %16:_(s32) = G_CONSTANT i32 12
;>   %17:_(p0) = G_PTR_ADD %0, %16(s32)
;>   G_STORE %11(s32), %17(p0) :: (store (s32) into %param.0 + 12)
;>   %18:_(s32) = G_CONSTANT i32 16
;>   %19:_(p0) = G_PTR_ADD %1, %18(s32)
;>   %20:_(s32) = G_LOAD %19(p0) :: (load (s32) from %param.1 + 16)
;>   %21:_(s32) = G_CONSTANT i32 20
;>   %22:_(p0) = G_PTR_ADD %1, %21(s32)
;>   %23:_(s32) = G_LOAD %22(p0) :: (load (s32) from %param.1 + 20)
;>   %24:_(s32) = G_CONSTANT i32 16
;>   %25:_(p0) = G_PTR_ADD %0, %24(s32)
;>   G_STORE %20(s32), %25(p0) :: (store (s32) into %param.0 + 16)
;>   %26:_(s32) = G_CONSTANT i32 20
;>   %27:_(p0) = G_PTR_ADD %0, %26(s32)
;>   G_STORE %23(s32), %27(p0) :: (store (s32) into %param.0 + 20)
;>   RET reads()

define void @too_long(ptr noalias %p, ptr noalias %q) {
  call void @llvm.memcpy.p0.p0.i32(ptr align 1 %p, ptr align 1 %q, i32 17, i1 false)
  ret void
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(p0) = COPY $r1
;>   %2:_(s32) = G_CONSTANT i32 17
;>   $r0 = COPY %0
;>   $r1 = COPY %1
;>   $r2 = COPY %2
;>   BL &memcpy, reads($r0-$r2), writes($r0-$r3, $r12, $lr, $cpsr, $q0-$q3, $vpr)
;>   RET reads()

define void @volatile_copy(ptr noalias %p, ptr noalias %q) {
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %p, ptr align 4 %q, i32 4, i1 true)
  ret void
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(p0) = COPY $r1
;>   %2:_(s32) = G_LOAD %1(p0) :: (volatile load (s32) from %param.1)
;>   G_STORE %2(s32), %0(p0) :: (volatile store (s32) into %param.0)
;>   RET reads()

define void @for_size(ptr noalias %p, ptr noalias %q) optsize {
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %p, ptr align 4 %q, i32 24, i1 false)
  ret void
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(p0) = COPY $r1
;>   %2:_(s32) = G_CONSTANT i32 24
;>   $r0 = COPY %0
;>   $r1 = COPY %1
;>   $r2 = COPY %2
;>   BL &memcpy, reads($r0-$r2), writes($r0-$r3, $r12, $lr, $cpsr, $q0-$q3, $vpr)
;>   RET reads()

define void @move(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i32(ptr align 4 %p, ptr align 4 %q, i32 14, i1 false)
  ret void
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(p0) = COPY $r1
;>   %2:_(s32) = G_LOAD %1(p0) :: (load (s32))
;>   %3:_(s32) = G_CONSTANT i32 4
;>   %4:_(p0) = G_PTR_ADD %1, %3(s32)
;>   %5:_(s32) = G_LOAD %4(p0) :: (load (s32))
;>   %6:_(s32) = G_CONSTANT i32 8
;>   %7:_(p0) = G_PTR_ADD %1, %6(s32)
;>   %8:_(s32) = G_LOAD %7(p0) :: (load (s32))
;>   %9:_(s32) = G_CONSTANT i32 12
;>   %10:_(p0) = G_PTR_ADD %1, %9(s32)
;>   %11:_(s32) = G_ZEXTLOAD %10(p0) :: (load (s16), align 4)
;>   G_STORE %2(s32), %0(p0) :: (store (s32))
;>   %12:_(s32) = G_CONSTANT i32 4
;>   %13:_(p0) = G_PTR_ADD %0, %12(s32)
;>   G_STORE %5(s32), %13(p0) :: (store (s32))
;>   %14:_(s32) = G_CONSTANT i32 8
;>   %15:_(p0) = G_PTR_ADD %0, %14(s32)
;>   G_STORE %8(s32), %15(p0) :: (store (s32))
;>   %16:_(s32) = G_CONSTANT i32 12
;>   %17:_(p0) = G_PTR_ADD %0, %16(s32)
;>   G_STORE %11(s32), %17(p0) :: (store (s16), align 4)
;>   RET reads()

define void @long_move(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i32(ptr align 4 %p, ptr align 4 %q, i32 20, i1 false)
  ret void
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(p0) = COPY $r1
;>   %2:_(s32) = G_CONSTANT i32 20
;>   $r0 = COPY %0
;>   $r1 = COPY %1
;>   $r2 = COPY %2
;>   BL &memmove, reads($r0-$r2), writes($r0-$r3, $r12, $lr, $cpsr, $q0-$q3, $vpr)
;>   RET reads()

define void @fill(ptr %p) {
  call void @llvm.memset.p0.i32(ptr align 4 %p, i8 -85, i32 11, i1 false)
  ret void
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = G_CONSTANT i32 -1414812757
;>   G_STORE %1(s32), %0(p0) :: (store (s32))
;>   %2:_(s32) = G_CONSTANT i32 4
;>   %3:_(p0) = G_PTR_ADD %0, %2(s32)
;>   G_STORE %1(s32), %3(p0) :: (store (s32))
;>   %4:_(s32) = G_CONSTANT i32 7
;>   %5:_(p0) = G_PTR_ADD %0, %4(s32)
;>   G_STORE %1(s32), %5(p0) :: (store (s32), align 1)
;>   RET reads()

define void @fill_with_value(ptr %p, i8 %b) {
  call void @llvm.memset.p0.i32(ptr %p, i8 %b, i32 6, i1 false)
  ret void
}
;>   %0:_(p0) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32) = G_ZEXT_INREG %1, 8
;>   %3:_(s32) = G_CONSTANT i32 16843009
;>   %4:_(s32) = G_MUL %2, %3
;>   G_STORE %4(s32), %0(p0) :: (store (s32), align 1)
;>   %5:_(s32) = G_CONSTANT i32 4
;>   %6:_(p0) = G_PTR_ADD %0, %5(s32)
;>   G_STORE %4(s32), %6(p0) :: (store (s16), align 1)
;>   RET reads()

; The library cannot reach this address space.
define void @other_space(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %n = and i32 %x, 15
  call void @llvm.memmove.p1.p1.i32(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %n, i1 false)
  ret void
}
;> bb.0:
;>   %0:_(p1) = COPY $r0
;>   %1:_(p1) = COPY $r1
;>   %2:_(s32) = COPY $r2
;>   %3:_(s32) = G_CONSTANT i32 15
;>   %4:_(s32) = G_AND %2, %3
;>   %5:_(s1) = G_ICMP intpred(ugt), %0(p1), %1
;>   G_BRCOND %5(s1), %bb.1
;>   G_BR %bb.10
;> bb.1:
;>   %6:_(s32) = G_CONSTANT i32 1
;>   %7:_(s32) = G_AND %4, %6
;>   %8:_(s32) = G_CONSTANT i32 0
;>   %9:_(s1) = G_ICMP intpred(ne), %7(s32), %8
;>   G_BRCOND %9(s1), %bb.2
;>   G_BR %bb.3
;> bb.2:
;>   %10:_(s32) = G_CONSTANT i32 -2
;>   %11:_(s32) = G_AND %4, %10
;>   %12:_(p1) = G_PTR_ADD %1, %11(s32)
;>   %13:_(p1) = G_PTR_ADD %0, %11(s32)
;>   %14:_(s32) = G_ZEXTLOAD %12(p1) :: (load (s8), addrspace 1)
;>   G_STORE %14(s32), %13(p1) :: (store (s8), addrspace 1)
;>   G_BR %bb.3
;> bb.3:
;>   %15:_(s32) = G_CONSTANT i32 2
;>   %16:_(s32) = G_AND %4, %15
;>   %17:_(s32) = G_CONSTANT i32 0
;>   %18:_(s1) = G_ICMP intpred(ne), %16(s32), %17
;>   G_BRCOND %18(s1), %bb.4
;>   G_BR %bb.5
;> bb.4:
;>   %19:_(s32) = G_CONSTANT i32 -4
;>   %20:_(s32) = G_AND %4, %19
;>   %21:_(p1) = G_PTR_ADD %1, %20(s32)
;>   %22:_(p1) = G_PTR_ADD %0, %20(s32)
;>   %23:_(s32) = G_ZEXTLOAD %21(p1) :: (load (s16), align 1, addrspace 1)
;>   G_STORE %23(s32), %22(p1) :: (store (s16), align 1, addrspace 1)
;>   G_BR %bb.5
;> bb.5:
;>   %24:_(s32) = G_CONSTANT i32 -4
;>   %25:_(s32) = G_AND %4, %24
;>   %26:_(s32) = G_CONSTANT i32 0
;>   %27:_(s1) = G_ICMP intpred(ne), %25(s32), %26
;>   G_BRCOND %27(s1), %bb.6
;>   G_BR %bb.9
;> bb.6:
;>   %28:_(s32) = G_CONSTANT i32 0
;>   G_BR %bb.7
;> bb.7:
;>   %29:_(s32) = G_PHI %25, %bb.6, %31, %bb.7
;>   %30:_(s32) = G_CONSTANT i32 -4
;>   %31:_(s32) = G_ADD %29, %30
;>   %32:_(p1) = G_PTR_ADD %1, %31(s32)
;>   %33:_(p1) = G_PTR_ADD %0, %31(s32)
;>   %34:_(s32) = G_LOAD %32(p1) :: (load (s32), align 1, addrspace 1)
;>   G_STORE %34(s32), %33(p1) :: (store (s32), align 1, addrspace 1)
;>   %35:_(s1) = G_ICMP intpred(ne), %31(s32), %28
;>   G_BRCOND %35(s1), %bb.7
;>   G_BR %bb.8
;> bb.8:
;>   G_BR %bb.9
;> bb.9:
;>   G_BR %bb.10
;> bb.10:
;>   %36:_(s1) = G_ICMP intpred(ule), %0(p1), %1
;>   G_BRCOND %36(s1), %bb.11
;>   G_BR %bb.20
;> bb.11:
;>   %37:_(s32) = G_CONSTANT i32 -4
;>   %38:_(s32) = G_AND %4, %37
;>   %39:_(s32) = G_CONSTANT i32 0
;>   %40:_(s1) = G_ICMP intpred(ne), %38(s32), %39
;>   G_BRCOND %40(s1), %bb.12
;>   G_BR %bb.15
;> bb.12:
;>   %41:_(s32) = G_CONSTANT i32 0
;>   G_BR %bb.13
;> bb.13:
;>   %42:_(s32) = G_PHI %41, %bb.12, %44, %bb.13
;>   %43:_(s32) = G_CONSTANT i32 4
;>   %44:_(s32) = G_ADD %42, %43
;>   %45:_(p1) = G_PTR_ADD %1, %42(s32)
;>   %46:_(p1) = G_PTR_ADD %0, %42(s32)
;>   %47:_(s32) = G_LOAD %45(p1) :: (load (s32), align 1, addrspace 1)
;>   G_STORE %47(s32), %46(p1) :: (store (s32), align 1, addrspace 1)
;>   %48:_(s1) = G_ICMP intpred(ne), %44(s32), %38
;>   G_BRCOND %48(s1), %bb.13
;>   G_BR %bb.14
;> bb.14:
;>   G_BR %bb.15
;> bb.15:
;>   %49:_(s32) = G_CONSTANT i32 2
;>   %50:_(s32) = G_AND %4, %49
;>   %51:_(s32) = G_CONSTANT i32 0
;>   %52:_(s1) = G_ICMP intpred(ne), %50(s32), %51
;>   G_BRCOND %52(s1), %bb.16
;>   G_BR %bb.17
;> bb.16:
;>   %53:_(s32) = G_CONSTANT i32 -4
;>   %54:_(s32) = G_AND %4, %53
;>   %55:_(p1) = G_PTR_ADD %1, %54(s32)
;>   %56:_(p1) = G_PTR_ADD %0, %54(s32)
;>   %57:_(s32) = G_ZEXTLOAD %55(p1) :: (load (s16), align 1, addrspace 1)
;>   G_STORE %57(s32), %56(p1) :: (store (s16), align 1, addrspace 1)
;>   G_BR %bb.17
;> bb.17:
;>   %58:_(s32) = G_CONSTANT i32 1
;>   %59:_(s32) = G_AND %4, %58
;>   %60:_(s32) = G_CONSTANT i32 0
;>   %61:_(s1) = G_ICMP intpred(ne), %59(s32), %60
;>   G_BRCOND %61(s1), %bb.18
;>   G_BR %bb.19
;> bb.18:
;>   %62:_(s32) = G_CONSTANT i32 -2
;>   %63:_(s32) = G_AND %4, %62
;>   %64:_(p1) = G_PTR_ADD %1, %63(s32)
;>   %65:_(p1) = G_PTR_ADD %0, %63(s32)
;>   %66:_(s32) = G_ZEXTLOAD %64(p1) :: (load (s8), addrspace 1)
;>   G_STORE %66(s32), %65(p1) :: (store (s8), addrspace 1)
;>   G_BR %bb.19
;> bb.19:
;>   G_BR %bb.20
;> bb.20:
;>   RET reads()
