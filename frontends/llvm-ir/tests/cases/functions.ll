;; Memory operands
@table = global [4 x i16] zeroinitializer
define i16 @f(ptr addrspace(3) %p) {
  %slot = alloca [2 x i32], align 8
  call void @llvm.lifetime.start.p0(i64 8, ptr nonnull %slot)
  %high = getelementptr inbounds i8, ptr %slot, i32 4
  store volatile i32 1, ptr %high, align 4, !tbaa !0
  %flag = load i8, ptr addrspace(3) %p, !range !5, !invariant.load !{}
  %last = load atomic i16, ptr getelementptr ([4 x i16], ptr @table, i32 0, i32 3) acquire, align 2
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %slot, ptr align 2 @table, i64 8, i1 false)
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret i16 %last
}
!0 = !{!1, !2, i64 4}
!1 = !{!"pair", !2, i64 0, !2, i64 4}
!2 = !{!"int", !3, i64 0}
!3 = !{!"root"}
!5 = !{i8 0, i8 2, i8 5, i8 7}
;> mir 1
;> data @table align 2 = [zeros 8]
;> declare @f
;> !type.0 = [0: !type.1, 4: !type.1]
;> !type.1 = [0: !type.2]
;> !type.2 = []
;> !tag.0 = !type.1 at 4 in !type.0
;> function @f(p3) -> s16 {
;>   %stack.0 = array size 8 align 8
;> bb.0:
;>   %0:_(p3) = G_PARAMS
;>   G_LIFETIME_START %stack.0
;>   %1:_(p0) = G_FRAME_INDEX %stack.0
;>   %2:_(s32) = G_CONSTANT i32 4
;>   %3:_(p0) = inbounds G_PTR_ADD %1, %2(s32)
;>   %4:_(s32) = G_CONSTANT i32 1
;>   G_STORE %4(s32), %3(p0) :: (volatile store (s32) into %stack.0 + 4, !tbaa !tag.0)
;>   %5:_(s8) = G_LOAD %0(p3) :: (invariant load (s8), addrspace 3, !range(0, 7))
;>   %6:_(p0) = G_GLOBAL_VALUE @table
;>   %7:_(s32) = G_CONSTANT i32 6
;>   %8:_(p0) = G_PTR_ADD %6, %7(s32)
;>   %9:_(s16) = G_LOAD %8(p0) :: (load acquire (s16) from @table + 6)
;>   %10:_(p0) = G_FRAME_INDEX %stack.0
;>   %11:_(p0) = G_GLOBAL_VALUE @table
;>   %12:_(s64) = G_CONSTANT i64 8
;>   %13:_(s1) = G_CONSTANT i1 false
;>   %14:_(s32) = G_CONSTANT i32 8
;>   G_MEMCPY %10(p0), %11(p0), %14(s32) :: (store (s64) into %stack.0), (load (s64) from @table, align 2)
;>   G_LIFETIME_END %stack.0
;>   G_RETURN %9
;> }

;; One lifetime marker that names no stack object drops them all
define void @f(i1 %c) {
  %a = alloca i32
  %either = select i1 %c, ptr %a, ptr %a
  call void @llvm.lifetime.start.p0(ptr %either)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}
;> mir 1
;> declare @f
;> function @f(s1) {
;>   %stack.0 = local size 4 align 4
;> bb.0:
;>   %0:_(s1) = G_PARAMS
;>   %1:_(p0) = G_FRAME_INDEX %stack.0
;>   %2:_(p0) = G_FRAME_INDEX %stack.0
;>   %3:_(p0) = G_SELECT %0(s1), %1, %2
;>   G_RETURN
;> }

;; An address adds its constant part last
%entry = type { i8, [3 x i32], i64 }
define ptr @f(ptr %base, i8 %row, i64 %column) {
  %at = getelementptr inbounds %entry, ptr %base, i8 %row, i32 1, i64 %column
  ret ptr %at
}
;> mir 1
;> declare @f
;> function @f(p0, s8, s64) -> p0 {
;> bb.0:
;>   %0:_(p0), %1:_(s8), %2:_(s64) = G_PARAMS
;>   %3:_(s32) = G_SEXT %1(s8)
;>   %4:_(s32) = G_CONSTANT i32 24
;>   %5:_(s32) = G_MUL %3, %4
;>   %6:_(p0) = G_PTR_ADD %0, %5(s32)
;>   %7:_(s32) = G_TRUNC %2(s64)
;>   %8:_(s32) = G_CONSTANT i32 2
;>   %9:_(s32) = G_SHL %7, %8
;>   %10:_(p0) = G_PTR_ADD %6, %9(s32)
;>   %11:_(s32) = G_CONSTANT i32 4
;>   %12:_(p0) = G_PTR_ADD %10, %11(s32)
;>   G_RETURN %12
;> }

;; Implicit numbers, uses ahead of definitions, phis and blocks that nothing reaches
define i32 @f(i32, i1) {
  br i1 %1, label %make, label %3, !prof !0
  br label %end
use:
  %twice = add nuw nsw i32 %made, %made
  br label %end
make:
  %made = sdiv exact i32 %0, -3
  br label %use
"dead end":
  %self = add i32 %self, 1
  br label %end
end:
  %r = phi i32 [ 7, %3 ], [ %twice, %use ], [ %self, %"dead end" ]
  ret i32 %r
}
!0 = !{!"branch_weights", !"expected", i32 1, i32 2000}
;> mir 1
;> declare @f
;> function @f(s32, s1) -> s32 {
;> bb.0:
;>   %0:_(s32), %1:_(s1) = G_PARAMS
;>   unlikely G_BRCOND %1(s1), %bb.3
;>   G_BR %bb.1
;> bb.1:
;>   %2:_(s32) = G_CONSTANT i32 7
;>   G_BR %bb.4
;> bb.2:
;>   %3:_(s32) = nsw nuw G_ADD %5, %5
;>   G_BR %bb.4
;> bb.3:
;>   %4:_(s32) = G_CONSTANT i32 -3
;>   %5:_(s32) = exact G_SDIV %0, %4
;>   G_BR %bb.2
;> bb.4:
;>   %6:_(s32) = G_PHI %2, %bb.1, %3, %bb.2
;>   G_RETURN %6
;> }

;; Aggregates are their leaves
define { i8, [2 x float] } @f(ptr %p, [2 x i32] alignstack(8) %pair) {
  %old = load { i8, [2 x float] }, ptr %p, align 8
  %bits = extractvalue [2 x i32] %pair, 1
  %real = bitcast i32 %bits to float
  %new = insertvalue { i8, [2 x float] } %old, float %real, 1, 0
  ret { i8, [2 x float] } %new
}
;> mir 1
;> declare @f
;> function @f(p0, s32 first_member stack_align 8, s32 next_member) -> (s8, f32, f32) {
;> bb.0:
;>   %0:_(p0), %1:_(s32), %2:_(s32) = G_PARAMS
;>   %3:_(s8) = G_LOAD %0(p0) :: (load (s8), align 8)
;>   %4:_(s32) = G_CONSTANT i32 4
;>   %5:_(p0) = G_PTR_ADD %0, %4(s32)
;>   %6:_(f32) = G_LOAD %5(p0) :: (load (s32))
;>   %7:_(s32) = G_CONSTANT i32 8
;>   %8:_(p0) = G_PTR_ADD %0, %7(s32)
;>   %9:_(f32) = G_LOAD %8(p0) :: (load (s32), align 8)
;>   %10:_(f32) = G_BITCAST %2(s32)
;>   G_RETURN %3, %10, %9
;> }

;; Calls
define void @f(ptr %callee, i8 %c, <1 x i64> %v) {
  call arm_aapcscc void %callee(ptr sret(i64) null, ptr noundef byval([9 x i16]) align 4 null, <1 x i64> %v)
  %n = tail call i32 (i8, ...) @g(i8 %c, double 2.0) nounwind
  ret void
}
declare i32 @g(i8 signext, ...) returns_twice
;> mir 1
;> declare @f
;> declare @g
;> function @f(p0, s8, <2 x s32>) calls_returns_twice unwind_table {
;> bb.0:
;>   %0:_(p0), %1:_(s8), %2:_(<2 x s32>) = G_PARAMS
;>   %3:_(s64) = G_BITCAST %2(<2 x s32>)
;>   %4:_(p0) = G_CONSTANT i32 0
;>   %5:_(p0) = G_CONSTANT i32 0
;>   %6:_(<2 x s32>) = G_BITCAST %3(s64)
;>   G_CALL (p0 sret, p0 byval 18 align 4, <2 x s32>) soft_float, %0, %4, %5, %6
;>   %7:_(f64) = G_FCONSTANT double 2.0
;>   %8:_(s32) = G_CALL (s8 signext, ..., f64) -> s32 tail, @g, %1, %7
;>   G_RETURN
;> }

;; Debug information is dropped
define i32 @f(i32 %x) !dbg !1 {
    #dbg_value(i32 %x, !2, !DIExpression(DW_OP_deref), !3)
  call void @llvm.dbg.value(metadata i32 %x, metadata !2, metadata !DIExpression()), !dbg !3
  call void @llvm.assume(i1 true) [ "align"(ptr null, i32 8) ]
  ret i32 %x, !dbg !3
}
!1 = distinct !DISubprogram(name: "f};")
;> mir 1
;> declare @f
;> function @f(s32) -> s32 {
;> bb.0:
;>   %0:_(s32) = G_PARAMS
;>   G_RETURN %0
;> }

;; Block addresses
@jumps = constant [1 x i32] [i32 sub (i32 ptrtoint (ptr blockaddress(@f, %b) to i32), i32 ptrtoint (ptr blockaddress(@f, %a) to i32))]
define void @f() {
  indirectbr ptr blockaddress(@f, %a), [label %a, label %b]
a:
  ret void
b:
  unreachable
}
;> mir 1
;> data @jumps constant align 4 = [s32 @block.1.0 - @block.1.1]
;> declare @f
;> label @block.1.0 private = code
;> label @block.1.1 private = code
;> function @f() {
;>   %jump-table.0 = [%bb.1, %bb.2]
;> bb.0:
;>   G_PARAMS
;>   %0:_(p0) = G_GLOBAL_VALUE @block.1.1
;>   G_BRINDIRECT %0(p0), %jump-table.0
;> bb.1 label @block.1.1:
;>   G_RETURN
;> bb.2 label @block.1.0:
;>   G_UNREACHABLE
;> }

;; Inline assembly
define i32 @f(ptr %p, i32 %x) {
  %r = call i32 asm sideeffect "$0 $1 $2 $3 $4", "=&r,=*rm,1,I,*m,~{cc}"(ptr elementtype(i32) %p, i32 %x, i32 5, ptr elementtype(i8) %p)
  ret i32 %r
}
;> mir 1
;> declare @f
;> function @f(p0, s32) -> s32 {
;> bb.0:
;>   %0:_(p0), %1:_(s32) = G_PARAMS
;>   %2:_(s32) = G_CONSTANT i32 5
;>   %3:_(s32), %4:_(s32) = INLINEASM asm("$0 $1 $2 $3 $4", early_out "r", out "r", tied 1 "1", in "I", memory "m", clobber "cc"), %1, 5, %0
;>   G_STORE %4(s32), %0(p0) :: (store (s32), align 1)
;>   G_RETURN %3
;> }

;; Atomics
define i1 @f(ptr %p, float %x) {
entry:
  fence syncscope("singlethread") seq_cst
  %pair = cmpxchg weak volatile ptr %p, i16 1, i16 2 release acquire
  %ok = extractvalue { i16, i1 } %pair, 1
  %old = atomicrmw fmax ptr %p, float %x seq_cst
  br label %end
end:
  %r = phi i1 [ %ok, %entry ]
  ret i1 %r
}
;> mir 1
;> declare @f
;> function @f(p0, f32) -> s1 {
;> bb.0:
;>   %0:_(p0), %1:_(f32) = G_PARAMS
;>   G_FENCE ordering(seq_cst), 0
;>   %2:_(s16) = G_CONSTANT i16 1
;>   %3:_(s16) = G_CONSTANT i16 2
;>   %4:_(s16) = G_ATOMIC_CMPXCHG %0(p0), %2, %3 :: (volatile load store acq_rel (s16))
;>   %5:_(s1) = G_ICMP intpred(eq), %4(s16), %2
;>   %6:_(s32) = G_LOAD %0(p0) :: (load monotonic (s32))
;>   G_BR %bb.1
;> bb.1:
;>   %7:_(s32) = G_PHI %6, %bb.0, %11, %bb.1
;>   %8:_(f32) = G_BITCAST %7(s32)
;>   %9:_(f32) = G_FMAXNUM %8, %1
;>   %10:_(s32) = G_BITCAST %9(f32)
;>   %11:_(s32) = G_ATOMIC_CMPXCHG %0(p0), %7, %10 :: (load store seq_cst (s32))
;>   %12:_(s1) = G_ICMP intpred(ne), %11(s32), %7
;>   G_BRCOND %12(s1), %bb.1
;>   G_BR %bb.2
;> bb.2:
;>   G_BR %bb.3
;> bb.3:
;>   %13:_(s1) = G_PHI %5, %bb.2
;>   G_RETURN %13
;> }

;; Masked accesses, with the alignment in either place
define void @f(ptr %p, <4 x i1> %m) {
  %v = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr %p, i32 2, <4 x i1> %m, <4 x i32> poison)
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %v, ptr align 4 %p, <4 x i1> %m)
  ret void
}
;> mir 1
;> declare @f
;> function @f(p0, <4 x s1>) {
;> bb.0:
;>   %0:_(p0), %1:_(<4 x s1>) = G_PARAMS
;>   %2:_(s32) = G_CONSTANT i32 2
;>   %3:_(<4 x s32>) = G_IMPLICIT_DEF
;>   %4:_(<4 x s32>) = G_MASKED_LOAD %0(p0), %1(<4 x s1>), %3 :: (load (s128), align 2)
;>   G_MASKED_STORE %4(<4 x s32>), %0(p0), %1(<4 x s1>) :: (store (s128), align 4)
;>   G_RETURN
;> }
