;; Padding, packing and forward references among types
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
%outer = type { i8, %inner, <{ i8, i32 }>, [2 x i24] }
%inner = type { i64, i1 }
%hidden = type opaque
@value = global %outer { i8 -1, %inner { i64 258, i1 true }, <{ i8, i32 }> <{ i8 3, i32 4 }>, [2 x i24] [i24 -1, i24 5] }
@sparse = global { i8, [100 x i32], i16 } { i8 1, [100 x i32] zeroinitializer, i16 2 }, align 16
@elsewhere = external global %hidden
;> mir 1
;> data @value align 16 = ["\FF\00\00\00\00\00\00\00\02\01\00\00\00\00\00\00\01\00\00\00\00\00\00\00\03\04\00\00\00\00\00\00\FF\FF\FF\00\05\00\00\00"]
;> data @sparse align 16 = ["\01\00\00\00", zeros 400, "\02\00\00\00"]
;> data @elsewhere

;; Numbers
@wide = global [2 x i128] [i128 -2, i128 18446744073709551616]
@odd = global i65 -18446744073709551616
@singles = global [3 x float] [float 1.5, float 0x36A0000000000000, float 0xFFF4000000000000]
@halves = global [2 x half] [half 0xH3C00, half -2.0]
@quad = global fp128 0xL00000000000000013FFF000000000000
@lanes = global <3 x i16> splat (i16 7)
@bits = global <10 x i1> <i1 1, i1 0, i1 0, i1 true, i1 poison, i1 0, i1 0, i1 0, i1 0, i1 1>
@text = constant [6 x i8] c"a\22;\\}\00"
;> mir 1
;> data @wide align 16 = ["\FE\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\00\00\00\00\00\00\00\00\01\00\00\00\00\00\00\00"]
;> data @odd align 8 = ["\00\00\00\00\00\00\00\00\01\00\00\00\00\00\00\00"]
;> data @singles align 4 = ["\00\00\C0?\01\00\00\00\00\00\A0\FF"]
;> data @halves align 2 = ["\00<\00\C0"]
;> data @quad align 16 = ["\01\00\00\00\00\00\00\00\00\00\00\00\00\00\FF?"]
;> data @lanes align 8 = ["\07\00\07\00\07\00\00\00"]
;> data @bits align 2 = ["\09\02"]
;> data @text constant = ["a\22;\5C}\00"]

;; Addresses
%pair = type { i32, [4 x i16] }
@pair = global %pair zeroinitializer
@inside = global ptr getelementptr inbounds nuw (%pair, ptr @pair, i32 1, i32 1, i32 -1)
@fixed = global ptr inttoptr (i8 -1 to ptr)
@offset = global i32 ptrtoint (ptr getelementptr (%pair, ptr null, i32 0, i32 1) to i32)
@distance = global i32 sub (i32 ptrtoint (ptr @pair to i32), i32 ptrtoint (ptr @distance to i32))
@second = alias i16, getelementptr (i8, ptr @pair, i32 6)
;> mir 1
;> data @pair align 4 = [zeros 12]
;> data @inside align 4 = [s32 @pair + 14]
;> data @fixed align 4 = ["\FF\00\00\00"]
;> data @offset align 4 = ["\04\00\00\00"]
;> data @distance align 4 = [s32 @pair - @distance]
;> data @second = @pair + 6

;; Linkage and placement
$group = comdat any
@"gr\C3\B6\C3\9Fe x" = weak_odr hidden global i32 1, section ".data.own", comdat($group), align 8
@0 = private unnamed_addr constant i8 0
@"\01exact" = common dso_local global i32 0
@local = internal thread_local(initialexec) global i32 0
@maybe = extern_weak global i32
@copy = available_externally constant i32 5
@llvm.used = appending global [1 x ptr] [ptr @0], section "llvm.metadata"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @start, ptr null }]
module asm ".globl marker"
declare void @start()
define available_externally void @inlinable() {
  ret void
}
;> mir 1
;> asm ".globl marker\0A"
;> comdat "group"
;> data @"gr\C3\B6\C3\9Fe x" weak hidden odr align 8 section ".data.own" comdat "group" = ["\01\00\00\00"]
;> data @__unnamed.0 private constant unnamed_addr retained = ["\00"]
;> data @exact common dso_local align 4 = ["\00\00\00\00"]
;> data @local internal tls_initial_exec align 4 = ["\00\00\00\00"]
;> data @maybe weak align 4
;> data @copy constant align 4
;> declare @start
;> declare @inlinable
;> constructor @start priority 101

;; The module has the CPU of most functions, and its flags
source_filename = "a.c"
target triple = "thumbv7em-unknown-none-eabihf"
define void @odd() #1 {
  ret void
}
define void @first() #0 section ".fast" align 32 {
  ret void
}
define void @second() optsize #0 {
  ret void
}
attributes #0 = { nounwind memory(none) alignstack=8 "target-cpu"="cortex-m4" "target-features"="+dsp" }
attributes #1 = { sspstrong "interrupt"="IRQ" "frame-pointer"="all" "target-cpu"="cortex-m3" "target-features"="-dsp" }
!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"wchar_size", i32 2}
!1 = !{i32 8, !"PIC Level", i32 2}
;> mir 1
;> target "thumbv7em-unknown-none-eabihf" cpu "cortex-m4" features "+dsp" pic wchar_size 2
;> source "a.c"
;> declare @odd
;> declare @first align 32 section ".fast"
;> declare @second
;> function @odd() frame_pointer sspstrong interrupt "IRQ" cpu "cortex-m3" features "-dsp" {
;> bb.0:
;>   G_PARAMS
;>   G_RETURN
;> }
;> function @first() stack_align 8 {
;> bb.0:
;>   G_PARAMS
;>   G_RETURN
;> }
;> function @second() optsize stack_align 8 {
;> bb.0:
;>   G_PARAMS
;>   G_RETURN
;> }

;; Keys of constructors, and what is kept or only for tools
$own = comdat any
$counters = comdat nodeduplicate
@own = linkonce_odr global i32 0, comdat
@theirs = external global i32
@counters = internal global i32 0, comdat
@other_name = alias i32, ptr @counters
@note = private constant [2 x i8] c"a\00", section "llvm.metadata"
@llvm.used = appending global [1 x ptr] [ptr @other_name], section "llvm.metadata"
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @start, ptr @own }, { i32, ptr, ptr } { i32 65535, ptr @start, ptr @theirs }]
declare void @start() "dontcall-warn"="slow"
!llvm.linker.options = !{}
;> mir 1
;> comdat "own"
;> comdat "counters" unmerged
;> data @own weak odr linkonce align 4 comdat "own" = ["\00\00\00\00"]
;> data @theirs align 4
;> data @counters internal retained align 4 comdat "counters" = ["\00\00\00\00"]
;> data @other_name = @counters
;> data @note private constant section "llvm.metadata"
;> declare @start call_warning "slow"
;> constructor @start comdat "own"

;; A function that names no features has none, and soft floats are a feature
define void @soft() "target-cpu"="cortex-m4" "use-soft-float"="true" {
  ret void
}
define void @one() "target-cpu"="cortex-m7" "target-features"="+dsp" "implicit-section-name"="fast" {
  ret void
}
define void @two() "target-cpu"="cortex-m7" "target-features"="+dsp" "stackrealign" "warn-stack-size"="64" {
  ret void
}
define void @plain() "target-cpu"="cortex-m3" alignstack(32) {
  ret void
}
define void @three() "target-cpu"="cortex-m7" "target-features"="+dsp" {
  ret void
}
;> mir 1
;> target cpu "cortex-m7" features "+dsp"
;> declare @soft
;> declare @one section "fast"
;> declare @two
;> declare @plain
;> declare @three
;> function @soft() cpu "cortex-m4" features "+soft-float" {
;> bb.0:
;>   G_PARAMS
;>   G_RETURN
;> }
;> function @one() {
;> bb.0:
;>   G_PARAMS
;>   G_RETURN
;> }
;> function @two() stack_align 1 frame_limit 64 {
;> bb.0:
;>   G_PARAMS
;>   G_RETURN
;> }
;> function @plain() stack_align 32 cpu "cortex-m3" features "" {
;> bb.0:
;>   G_PARAMS
;>   G_RETURN
;> }
;> function @three() {
;> bb.0:
;>   G_PARAMS
;>   G_RETURN
;> }

;; variables that state no alignment get what the optimiser assumes
target datalayout = "e-p:32:32-i8:8:16-i64:32-a:0:32"
@byte = global i8 0
@pair = global i64 0
@fields = global { i8 } zeroinitializer
@small = global [16 x i8] zeroinitializer
@large = global [17 x i8] zeroinitializer
@stated = global [17 x i8] zeroinitializer, align 1
@elsewhere = external global [17 x i8]
;> mir 1
;> data @byte align 2 = ["\00"]
;> data @pair align 4 = ["\00\00\00\00\00\00\00\00"]
;> data @fields align 4 = [zeros 1]
;> data @small align 2 = [zeros 16]
;> data @large align 16 = [zeros 17]
;> data @stated = [zeros 17]
;> data @elsewhere
