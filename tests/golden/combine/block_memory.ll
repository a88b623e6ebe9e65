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
;>   %0:_(s32) = COPY $r0
;>   %1:_(s32) = COPY $r1
;>   %2:_(s32) = COPY $r2
;>   %3:_(p1) = G_INTTOPTR %0(s32)
;>   %4:_(p1) = G_INTTOPTR %1(s32)
;>   %5:_(s32) = G_CONSTANT i32 15
;>   %6:_(s32) = G_AND %2, %5
;>   %7:_(s1) = G_ICMP intpred(ugt), %3(p1), %4
;>   G_BRCOND %7(s1), %bb.1
;>   G_BR %bb.10
;> bb.1:
;>   %8:_(s32) = G_CONSTANT i32 1
;>   %9:_(s32) = G_AND %6, %8
;>   %10:_(s32) = G_CONSTANT i32 0
;>   %11:_(s1) = G_ICMP intpred(ne), %9(s32), %10
;>   G_BRCOND %11(s1), %bb.2
;>   G_BR %bb.3
;> bb.2:
;>   %12:_(s32) = G_CONSTANT i32 -2
;>   %13:_(s32) = G_AND %6, %12
;>   %14:_(p1) = G_PTR_ADD %4, %13(s32)
;>   %15:_(p1) = G_PTR_ADD %3, %13(s32)
;>   %16:_(s32) = G_ZEXTLOAD %14(p1) :: (load (s8), addrspace 1)
;>   G_STORE %16(s32), %15(p1) :: (store (s8), addrspace 1)
;>   G_BR %bb.3
;> bb.3:
;>   %17:_(s32) = G_CONSTANT i32 2
;>   %18:_(s32) = G_AND %6, %17
;>   %19:_(s32) = G_CONSTANT i32 0
;>   %20:_(s1) = G_ICMP intpred(ne), %18(s32), %19
;>   G_BRCOND %20(s1), %bb.4
;>   G_BR %bb.5
;> bb.4:
;>   %21:_(s32) = G_CONSTANT i32 -4
;>   %22:_(s32) = G_AND %6, %21
;>   %23:_(p1) = G_PTR_ADD %4, %22(s32)
;>   %24:_(p1) = G_PTR_ADD %3, %22(s32)
;>   %25:_(s32) = G_ZEXTLOAD %23(p1) :: (load (s16), align 1, addrspace 1)
;>   G_STORE %25(s32), %24(p1) :: (store (s16), align 1, addrspace 1)
;>   G_BR %bb.5
;> bb.5:
;>   %26:_(s32) = G_CONSTANT i32 -4
;>   %27:_(s32) = G_AND %6, %26
;>   %28:_(s32) = G_CONSTANT i32 0
;>   %29:_(s1) = G_ICMP intpred(ne), %27(s32), %28
;>   G_BRCOND %29(s1), %bb.6
;>   G_BR %bb.9
;> bb.6:
;>   %30:_(s32) = G_CONSTANT i32 0
;>   G_BR %bb.7
;> bb.7:
;>   %31:_(s32) = G_PHI %27, %bb.6, %33, %bb.7
;>   %32:_(s32) = G_CONSTANT i32 -4
;>   %33:_(s32) = G_ADD %31, %32
;>   %34:_(p1) = G_PTR_ADD %4, %33(s32)
;>   %35:_(p1) = G_PTR_ADD %3, %33(s32)
;>   %36:_(s32) = G_LOAD %34(p1) :: (load (s32), align 1, addrspace 1)
;>   G_STORE %36(s32), %35(p1) :: (store (s32), align 1, addrspace 1)
;>   %37:_(s1) = G_ICMP intpred(ne), %33(s32), %30
;>   G_BRCOND %37(s1), %bb.7
;>   G_BR %bb.8
;> bb.8:
;>   G_BR %bb.9
;> bb.9:
;>   G_BR %bb.10
;> bb.10:
;>   %38:_(s1) = G_ICMP intpred(ule), %3(p1), %4
;>   G_BRCOND %38(s1), %bb.11
;>   G_BR %bb.20
;> bb.11:
;>   %39:_(s32) = G_CONSTANT i32 -4
;>   %40:_(s32) = G_AND %6, %39
;>   %41:_(s32) = G_CONSTANT i32 0
;>   %42:_(s1) = G_ICMP intpred(ne), %40(s32), %41
;>   G_BRCOND %42(s1), %bb.12
;>   G_BR %bb.15
;> bb.12:
;>   %43:_(s32) = G_CONSTANT i32 0
;>   G_BR %bb.13
;> bb.13:
;>   %44:_(s32) = G_PHI %43, %bb.12, %46, %bb.13
;>   %45:_(s32) = G_CONSTANT i32 4
;>   %46:_(s32) = G_ADD %44, %45
;>   %47:_(p1) = G_PTR_ADD %4, %44(s32)
;>   %48:_(p1) = G_PTR_ADD %3, %44(s32)
;>   %49:_(s32) = G_LOAD %47(p1) :: (load (s32), align 1, addrspace 1)
;>   G_STORE %49(s32), %48(p1) :: (store (s32), align 1, addrspace 1)
;>   %50:_(s1) = G_ICMP intpred(ne), %46(s32), %40
;>   G_BRCOND %50(s1), %bb.13
;>   G_BR %bb.14
;> bb.14:
;>   G_BR %bb.15
;> bb.15:
;>   %51:_(s32) = G_CONSTANT i32 2
;>   %52:_(s32) = G_AND %6, %51
;>   %53:_(s32) = G_CONSTANT i32 0
;>   %54:_(s1) = G_ICMP intpred(ne), %52(s32), %53
;>   G_BRCOND %54(s1), %bb.16
;>   G_BR %bb.17
;> bb.16:
;>   %55:_(s32) = G_CONSTANT i32 -4
;>   %56:_(s32) = G_AND %6, %55
;>   %57:_(p1) = G_PTR_ADD %4, %56(s32)
;>   %58:_(p1) = G_PTR_ADD %3, %56(s32)
;>   %59:_(s32) = G_ZEXTLOAD %57(p1) :: (load (s16), align 1, addrspace 1)
;>   G_STORE %59(s32), %58(p1) :: (store (s16), align 1, addrspace 1)
;>   G_BR %bb.17
;> bb.17:
;>   %60:_(s32) = G_CONSTANT i32 1
;>   %61:_(s32) = G_AND %6, %60
;>   %62:_(s32) = G_CONSTANT i32 0
;>   %63:_(s1) = G_ICMP intpred(ne), %61(s32), %62
;>   G_BRCOND %63(s1), %bb.18
;>   G_BR %bb.19
;> bb.18:
;>   %64:_(s32) = G_CONSTANT i32 -2
;>   %65:_(s32) = G_AND %6, %64
;>   %66:_(p1) = G_PTR_ADD %4, %65(s32)
;>   %67:_(p1) = G_PTR_ADD %3, %65(s32)
;>   %68:_(s32) = G_ZEXTLOAD %66(p1) :: (load (s8), addrspace 1)
;>   G_STORE %68(s32), %67(p1) :: (store (s8), addrspace 1)
;>   G_BR %bb.19
;> bb.19:
;>   G_BR %bb.20
;> bb.20:
;>   RET reads()
