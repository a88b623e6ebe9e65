; A loop is unrolled only if its lanes then combine.
;! options: -O2 --cpu cortex-m4 --disable middle-end
;! also: -O2 --cpu cortex-m4 --features +strict-align
;! show: parallel-dsp

define i32 @dot(ptr %0, ptr %1, i32 %2) {
  %4 = and i32 %2, 15
  %5 = icmp eq i32 %4, 0
  br i1 %5, label %6, label %8

6:
  %7 = phi i32 [ 0, %3 ], [ %18, %8 ]
  ret i32 %7

8:
  %9 = phi i32 [ %19, %8 ], [ 0, %3 ]
  %10 = phi i32 [ %18, %8 ], [ 0, %3 ]
  %11 = getelementptr inbounds nuw i16, ptr %0, i32 %9
  %12 = load i16, ptr %11, align 2
  %13 = sext i16 %12 to i32
  %14 = getelementptr inbounds nuw i16, ptr %1, i32 %9
  %15 = load i16, ptr %14, align 2
  %16 = sext i16 %15 to i32
  %17 = mul nsw i32 %16, %13
  %18 = add i32 %17, %10
  %19 = add nuw nsw i32 %9, 1
  %20 = icmp eq i32 %19, %4
  br i1 %20, label %6, label %8
}
;> bb.0:
;>   %0:_(p0), %1:_(p0), %2:_(s32) = G_PARAMS
;>   %3:_(s32) = G_CONSTANT i32 15
;>   %4:_(s32) = G_AND %2, %3
;>   %5:_(s32) = G_CONSTANT i32 0
;>   %6:_(s1) = G_ICMP intpred(eq), %4(s32), %5
;>   %7:_(s32) = G_CONSTANT i32 0
;>   %8:_(s32) = G_CONSTANT i32 0
;>   %9:_(s32) = G_CONSTANT i32 0
;>   G_BRCOND %6(s1), %bb.4
;>   G_BR %bb.1
;> bb.1:
;>   %10:_(s32) = G_CONSTANT i32 -1
;>   %11:_(s32) = G_ADD %4, %10
;>   %12:_(s32) = G_CONSTANT i32 2
;>   %13:_(s32) = G_LSHR %11, %12
;>   %14:_(s32) = G_CONSTANT i32 0
;>   %15:_(s1) = G_ICMP intpred(ne), %13(s32), %14
;>   G_BRCOND %15(s1), %bb.2
;>   G_BR %bb.3
;> bb.2:
;>   %16:_(s32) = G_PHI %8, %bb.1, %56, %bb.2
;>   %17:_(s32) = G_PHI %9, %bb.1, %51, %bb.2
;>   %18:_(s32) = G_PHI %13, %bb.1, %58, %bb.2
;>   %19:_(s32) = G_CONSTANT i32 1
;>   %20:_(s32) = G_SHL %16, %19
;>   %21:_(p0) = inbounds G_PTR_ADD %0, %20(s32)
;>   %22:_(s32) = G_CONSTANT i32 1
;>   %23:_(s32) = G_SHL %16, %22
;>   %24:_(p0) = inbounds G_PTR_ADD %1, %23(s32)
;>   %25:_(s32) = G_CONSTANT i32 1
;>   %26:_(s32) = nsw nuw G_ADD %16, %25
;>   %27:_(s1) = G_ICMP intpred(eq), %26(s32), %4
;>   %28:_(s32) = G_CONSTANT i32 1
;>   %29:_(s32) = G_ADD %16, %28
;>   %30:_(s32) = G_LOAD %21(p0) :: (load (s32), align 2)
;>   %31:_(s32) = G_LOAD %24(p0) :: (load (s32), align 2)
;>   %32:_(s32) = G_ARM_SMLAD %31, %30, %17
;>   %33:_(s32) = G_CONSTANT i32 1
;>   %34:_(s32) = nsw nuw G_ADD %29, %33
;>   %35:_(s1) = G_ICMP intpred(eq), %34(s32), %4
;>   %36:_(s32) = G_CONSTANT i32 2
;>   %37:_(s32) = G_ADD %16, %36
;>   %38:_(s32) = G_CONSTANT i32 1
;>   %39:_(s32) = G_SHL %37, %38
;>   %40:_(p0) = inbounds G_PTR_ADD %0, %39(s32)
;>   %41:_(s32) = G_CONSTANT i32 1
;>   %42:_(s32) = G_SHL %37, %41
;>   %43:_(p0) = inbounds G_PTR_ADD %1, %42(s32)
;>   %44:_(s32) = G_CONSTANT i32 1
;>   %45:_(s32) = nsw nuw G_ADD %37, %44
;>   %46:_(s1) = G_ICMP intpred(eq), %45(s32), %4
;>   %47:_(s32) = G_CONSTANT i32 3
;>   %48:_(s32) = G_ADD %16, %47
;>   %49:_(s32) = G_LOAD %40(p0) :: (load (s32), align 2)
;>   %50:_(s32) = G_LOAD %43(p0) :: (load (s32), align 2)
;>   %51:_(s32) = G_ARM_SMLAD %50, %49, %32
;>   %52:_(s32) = G_CONSTANT i32 1
;>   %53:_(s32) = nsw nuw G_ADD %48, %52
;>   %54:_(s1) = G_ICMP intpred(eq), %53(s32), %4
;>   %55:_(s32) = G_CONSTANT i32 4
;>   %56:_(s32) = G_ADD %16, %55
;>   %57:_(s32) = G_CONSTANT i32 -1
;>   %58:_(s32) = G_ADD %18, %57
;>   %59:_(s32) = G_CONSTANT i32 0
;>   %60:_(s1) = G_ICMP intpred(ne), %58(s32), %59
;>   G_BRCOND %60(s1), %bb.2
;>   G_BR %bb.3
;> bb.3:
;>   %61:_(s32) = G_PHI %9, %bb.1, %51, %bb.2
;>   %62:_(s32) = G_CONSTANT i32 4
;>   %63:_(s32) = G_MUL %13, %62
;>   %64:_(s32) = G_ADD %8, %63
;>   G_BR %bb.5
;> bb.4:
;>   %65:_(s32) = G_PHI %7, %bb.0, %79, %bb.5
;>   G_RETURN %65
;> bb.5:
;>   %66:_(s32) = G_PHI %64, %bb.3, %81, %bb.5
;>   %67:_(s32) = G_PHI %61, %bb.3, %79, %bb.5
;>   %68:_(s32) = G_CONSTANT i32 1
;>   %69:_(s32) = G_SHL %66, %68
;>   %70:_(p0) = inbounds G_PTR_ADD %0, %69(s32)
;>   %71:_(s16) = G_LOAD %70(p0) :: (load (s16))
;>   %72:_(s32) = G_SEXT %71(s16)
;>   %73:_(s32) = G_CONSTANT i32 1
;>   %74:_(s32) = G_SHL %66, %73
;>   %75:_(p0) = inbounds G_PTR_ADD %1, %74(s32)
;>   %76:_(s16) = G_LOAD %75(p0) :: (load (s16))
;>   %77:_(s32) = G_SEXT %76(s16)
;>   %78:_(s32) = nsw G_MUL %77, %72
;>   %79:_(s32) = G_ADD %78, %67
;>   %80:_(s32) = G_CONSTANT i32 1
;>   %81:_(s32) = nsw nuw G_ADD %66, %80
;>   %82:_(s1) = G_ICMP intpred(eq), %81(s32), %4
;>   G_BRCOND %82(s1), %bb.4
;>   G_BR %bb.5

define i32 @sum(ptr %0, i32 %1) {
  %3 = and i32 %1, 31
  %4 = icmp eq i32 %3, 0
  br i1 %4, label %15, label %5

5:
  %6 = phi i32 [ %13, %5 ], [ 0, %2 ]
  %7 = phi i32 [ %9, %5 ], [ %3, %2 ]
  %8 = phi ptr [ %10, %5 ], [ %0, %2 ]
  %9 = add nsw i32 %7, -1
  %10 = getelementptr inbounds nuw i8, ptr %8, i32 1
  %11 = load i8, ptr %8, align 1
  %12 = zext i8 %11 to i32
  %13 = add i32 %6, %12
  %14 = icmp samesign ugt i32 %7, 1
  br i1 %14, label %5, label %15

15:
  %16 = phi i32 [ 0, %2 ], [ %13, %5 ]
  ret i32 %16
}
;> bb.0:
;>   %0:_(p0), %1:_(s32) = G_PARAMS
;>   %2:_(s32) = G_CONSTANT i32 31
;>   %3:_(s32) = G_AND %1, %2
;>   %4:_(s32) = G_CONSTANT i32 0
;>   %5:_(s1) = G_ICMP intpred(eq), %3(s32), %4
;>   %6:_(s32) = G_CONSTANT i32 0
;>   %7:_(s32) = G_CONSTANT i32 0
;>   G_BRCOND %5(s1), %bb.5
;>   G_BR %bb.1
;> bb.1:
;>   %8:_(s32) = G_CONSTANT i32 -2
;>   %9:_(s32) = G_ADD %3, %8
;>   %10:_(s32) = G_CONSTANT i32 1
;>   %11:_(s1) = G_ICMP intpred(ugt), %3(s32), %10
;>   %12:_(s32) = G_CONSTANT i32 1
;>   %13:_(s32) = G_ADD %9, %12
;>   %14:_(s32) = G_CONSTANT i32 0
;>   %15:_(s32) = G_SELECT %11(s1), %13, %14
;>   %16:_(s32) = G_CONSTANT i32 3
;>   %17:_(s32) = G_LSHR %15, %16
;>   %18:_(s32) = G_CONSTANT i32 0
;>   %19:_(s1) = G_ICMP intpred(ne), %17(s32), %18
;>   G_BRCOND %19(s1), %bb.2
;>   G_BR %bb.3
;> bb.2:
;>   %20:_(s32) = G_PHI %6, %bb.1, %103, %bb.2
;>   %21:_(s32) = G_PHI %3, %bb.1, %107, %bb.2
;>   %22:_(p0) = G_PHI %0, %bb.1, %109, %bb.2
;>   %23:_(s32) = G_PHI %17, %bb.1, %111, %bb.2
;>   %24:_(s32) = G_CONSTANT i32 -1
;>   %25:_(s32) = nsw G_ADD %21, %24
;>   %26:_(s32) = G_CONSTANT i32 1
;>   %27:_(p0) = inbounds G_PTR_ADD %22, %26(s32)
;>   %28:_(s32) = G_CONSTANT i32 1
;>   %29:_(s1) = G_ICMP intpred(ugt), %21(s32), %28
;>   %30:_(s32) = G_CONSTANT i32 -1
;>   %31:_(s32) = G_ADD %21, %30
;>   %32:_(s32) = G_CONSTANT i32 1
;>   %33:_(p0) = G_PTR_ADD %22, %32(s32)
;>   %34:_(s32) = G_CONSTANT i32 -1
;>   %35:_(s32) = nsw G_ADD %31, %34
;>   %36:_(s32) = G_CONSTANT i32 1
;>   %37:_(p0) = inbounds G_PTR_ADD %33, %36(s32)
;>   %38:_(s32) = G_CONSTANT i32 1
;>   %39:_(s1) = G_ICMP intpred(ugt), %31(s32), %38
;>   %40:_(s32) = G_CONSTANT i32 -2
;>   %41:_(s32) = G_ADD %21, %40
;>   %42:_(s32) = G_CONSTANT i32 2
;>   %43:_(p0) = G_PTR_ADD %22, %42(s32)
;>   %44:_(s32) = G_CONSTANT i32 -1
;>   %45:_(s32) = nsw G_ADD %41, %44
;>   %46:_(s32) = G_CONSTANT i32 1
;>   %47:_(p0) = inbounds G_PTR_ADD %43, %46(s32)
;>   %48:_(s32) = G_CONSTANT i32 1
;>   %49:_(s1) = G_ICMP intpred(ugt), %41(s32), %48
;>   %50:_(s32) = G_CONSTANT i32 -3
;>   %51:_(s32) = G_ADD %21, %50
;>   %52:_(s32) = G_CONSTANT i32 3
;>   %53:_(p0) = G_PTR_ADD %22, %52(s32)
;>   %54:_(s32) = G_CONSTANT i32 -1
;>   %55:_(s32) = nsw G_ADD %51, %54
;>   %56:_(s32) = G_CONSTANT i32 1
;>   %57:_(p0) = inbounds G_PTR_ADD %53, %56(s32)
;>   %58:_(s32) = G_LOAD %22(p0) :: (load (s32), align 1)
;>   %59:_(s32) = G_CONSTANT i32 0
;>   %60:_(s32) = G_ARM_USADA8 %58, %59, %20
;>   %61:_(s32) = G_CONSTANT i32 1
;>   %62:_(s1) = G_ICMP intpred(ugt), %51(s32), %61
;>   %63:_(s32) = G_CONSTANT i32 -4
;>   %64:_(s32) = G_ADD %21, %63
;>   %65:_(s32) = G_CONSTANT i32 4
;>   %66:_(p0) = G_PTR_ADD %22, %65(s32)
;>   %67:_(s32) = G_CONSTANT i32 -1
;>   %68:_(s32) = nsw G_ADD %64, %67
;>   %69:_(s32) = G_CONSTANT i32 1
;>   %70:_(p0) = inbounds G_PTR_ADD %66, %69(s32)
;>   %71:_(s32) = G_CONSTANT i32 1
;>   %72:_(s1) = G_ICMP intpred(ugt), %64(s32), %71
;>   %73:_(s32) = G_CONSTANT i32 -5
;>   %74:_(s32) = G_ADD %21, %73
;>   %75:_(s32) = G_CONSTANT i32 5
;>   %76:_(p0) = G_PTR_ADD %22, %75(s32)
;>   %77:_(s32) = G_CONSTANT i32 -1
;>   %78:_(s32) = nsw G_ADD %74, %77
;>   %79:_(s32) = G_CONSTANT i32 1
;>   %80:_(p0) = inbounds G_PTR_ADD %76, %79(s32)
;>   %81:_(s32) = G_CONSTANT i32 1
;>   %82:_(s1) = G_ICMP intpred(ugt), %74(s32), %81
;>   %83:_(s32) = G_CONSTANT i32 -6
;>   %84:_(s32) = G_ADD %21, %83
;>   %85:_(s32) = G_CONSTANT i32 6
;>   %86:_(p0) = G_PTR_ADD %22, %85(s32)
;>   %87:_(s32) = G_CONSTANT i32 -1
;>   %88:_(s32) = nsw G_ADD %84, %87
;>   %89:_(s32) = G_CONSTANT i32 1
;>   %90:_(p0) = inbounds G_PTR_ADD %86, %89(s32)
;>   %91:_(s32) = G_CONSTANT i32 1
;>   %92:_(s1) = G_ICMP intpred(ugt), %84(s32), %91
;>   %93:_(s32) = G_CONSTANT i32 -7
;>   %94:_(s32) = G_ADD %21, %93
;>   %95:_(s32) = G_CONSTANT i32 7
;>   %96:_(p0) = G_PTR_ADD %22, %95(s32)
;>   %97:_(s32) = G_CONSTANT i32 -1
;>   %98:_(s32) = nsw G_ADD %94, %97
;>   %99:_(s32) = G_CONSTANT i32 1
;>   %100:_(p0) = inbounds G_PTR_ADD %96, %99(s32)
;>   %101:_(s32) = G_LOAD %66(p0) :: (load (s32), align 1)
;>   %102:_(s32) = G_CONSTANT i32 0
;>   %103:_(s32) = G_ARM_USADA8 %101, %102, %60
;>   %104:_(s32) = G_CONSTANT i32 1
;>   %105:_(s1) = G_ICMP intpred(ugt), %94(s32), %104
;>   %106:_(s32) = G_CONSTANT i32 -8
;>   %107:_(s32) = G_ADD %21, %106
;>   %108:_(s32) = G_CONSTANT i32 8
;>   %109:_(p0) = G_PTR_ADD %22, %108(s32)
;>   %110:_(s32) = G_CONSTANT i32 -1
;>   %111:_(s32) = G_ADD %23, %110
;>   %112:_(s32) = G_CONSTANT i32 0
;>   %113:_(s1) = G_ICMP intpred(ne), %111(s32), %112
;>   G_BRCOND %113(s1), %bb.2
;>   G_BR %bb.3
;> bb.3:
;>   %114:_(s32) = G_PHI %6, %bb.1, %103, %bb.2
;>   %115:_(p0) = G_PHI %0, %bb.1, %109, %bb.2
;>   %116:_(s32) = G_CONSTANT i32 -8
;>   %117:_(s32) = G_MUL %17, %116
;>   %118:_(s32) = G_ADD %3, %117
;>   G_BR %bb.4
;> bb.4:
;>   %119:_(s32) = G_PHI %114, %bb.3, %128, %bb.4
;>   %120:_(s32) = G_PHI %118, %bb.3, %123, %bb.4
;>   %121:_(p0) = G_PHI %115, %bb.3, %125, %bb.4
;>   %122:_(s32) = G_CONSTANT i32 -1
;>   %123:_(s32) = nsw G_ADD %120, %122
;>   %124:_(s32) = G_CONSTANT i32 1
;>   %125:_(p0) = inbounds G_PTR_ADD %121, %124(s32)
;>   %126:_(s8) = G_LOAD %121(p0) :: (load (s8))
;>   %127:_(s32) = G_ZEXT %126(s8)
;>   %128:_(s32) = G_ADD %119, %127
;>   %129:_(s32) = G_CONSTANT i32 1
;>   %130:_(s1) = G_ICMP intpred(ugt), %120(s32), %129
;>   G_BRCOND %130(s1), %bb.4
;>   G_BR %bb.5
;> bb.5:
;>   %131:_(s32) = G_PHI %7, %bb.0, %128, %bb.4
;>   G_RETURN %131

define void @may_overlap(ptr %0, ptr %1, i32 %2) {
  %4 = and i32 %2, 15
  %5 = icmp eq i32 %4, 0
  br i1 %5, label %6, label %7

6:
  ret void

7:
  %8 = phi i32 [ %13, %7 ], [ 0, %3 ]
  %9 = getelementptr inbounds nuw i8, ptr %1, i32 %8
  %10 = load i8, ptr %9, align 1
  %11 = add i8 %10, 1
  %12 = getelementptr inbounds nuw i8, ptr %0, i32 %8
  store i8 %11, ptr %12, align 1
  %13 = add nuw nsw i32 %8, 1
  %14 = icmp eq i32 %13, %4
  br i1 %14, label %6, label %7
}
;> bb.0:
;>   %0:_(p0), %1:_(p0), %2:_(s32) = G_PARAMS
;>   %3:_(s32) = G_CONSTANT i32 15
;>   %4:_(s32) = G_AND %2, %3
;>   %5:_(s32) = G_CONSTANT i32 0
;>   %6:_(s1) = G_ICMP intpred(eq), %4(s32), %5
;>   %7:_(s32) = G_CONSTANT i32 0
;>   G_BRCOND %6(s1), %bb.1
;>   G_BR %bb.2
;> bb.1:
;>   G_RETURN
;> bb.2:
;>   %8:_(s32) = G_PHI %15, %bb.2, %7, %bb.0
;>   %9:_(p0) = inbounds G_PTR_ADD %1, %8(s32)
;>   %10:_(s8) = G_LOAD %9(p0) :: (load (s8))
;>   %11:_(s8) = G_CONSTANT i8 1
;>   %12:_(s8) = G_ADD %10, %11
;>   %13:_(p0) = inbounds G_PTR_ADD %0, %8(s32)
;>   G_STORE %12(s8), %13(p0) :: (store (s8))
;>   %14:_(s32) = G_CONSTANT i32 1
;>   %15:_(s32) = nsw nuw G_ADD %8, %14
;>   %16:_(s1) = G_ICMP intpred(eq), %15(s32), %4
;>   G_BRCOND %16(s1), %bb.1
;>   G_BR %bb.2
