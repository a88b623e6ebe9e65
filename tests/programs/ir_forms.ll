; Forms that clang seldom makes of C: aggregates as values, i1 arithmetic, odd-sized accesses and clashing phis.
;! run: linux
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv7-unknown-linux-gnueabihf"

%record = type { i8, { i64, [2 x i16] }, double }

@format = private constant [6 x i8] c"%llx\0A\00"
@record = global %record { i8 -1, { i64, [2 x i16] } { i64 81985529216486895, [2 x i16] [i16 2, i16 -3] }, double 1.5 }
@bytes = global [16 x i8] c"\81\92\A3\B4\C5\D6\E7\F8\19\2A\3B\4C\5D\6E\7F\80", align 1
@distance = global i32 sub (i32 ptrtoint (ptr getelementptr (i8, ptr @bytes, i32 9) to i32), i32 ptrtoint (ptr @bytes to i32))

declare i32 @printf(ptr, ...)

define internal void @show(i64 %value) #0 {
  call i32 (ptr, ...) @printf(ptr @format, i64 %value)
  ret void
}

define %record @choose(i1 %first, %record %a, %record %b) #0 {
  %chosen = select i1 %first, %record %a, %record %b
  ret %record %chosen
}

define void @aggregates(i1 %first) #0 {
  %loaded = load %record, ptr @record
  %changed = insertvalue %record %loaded, i16 77, 1, 1, 0
  %chosen = call %record @choose(i1 %first, %record %changed, %record zeroinitializer)
  %frozen = freeze %record %chosen
  store %record %frozen, ptr @record
  %inner = extractvalue %record %frozen, 1
  %wide = extractvalue { i64, [2 x i16] } %inner, 0
  call void @show(i64 %wide)
  %halves = load i32, ptr getelementptr (%record, ptr @record, i32 0, i32 1, i32 1)
  %halves.wide = zext i32 %halves to i64
  call void @show(i64 %halves.wide)
  ret void
}

define void @booleans(i32 %x) #0 {
  %a = trunc i32 %x to i1
  %shifted = lshr i32 %x, 1
  %b = trunc i32 %shifted to i1
  %sum = add i1 %a, %b
  %less = icmp slt i1 %a, %b
  %sum.wide = sext i1 %sum to i64
  %less.real = sitofp i1 %less to double
  %less.bits = bitcast double %less.real to i64
  %both = xor i64 %sum.wide, %less.bits
  call void @show(i64 %both)
  ret void
}

define void @odd_sizes(i8 %index) #0 {
  %at = getelementptr i8, ptr getelementptr (i8, ptr @bytes, i32 4), i8 %index
  %three = load i24, ptr %at, align 1
  %seven = load i56, ptr %at, align 1
  %five = sext i24 %three to i40
  %swapped = call i48 @llvm.bswap.i48(i48 1250999896491)
  store i48 %swapped, ptr %at, align 1
  store i40 %five, ptr %at, align 1
  %seven.wide = sext i56 %seven to i64
  call void @show(i64 %seven.wide)
  %after = load i64, ptr %at, align 1
  call void @show(i64 %after)
  ret void
}

; The phis read each other, one is used after the loop, and the switch has two edges to one block.
define i64 @phis(i32 %rounds) #0 {
entry:
  br label %loop
loop:
  %a = phi i64 [ 1, %entry ], [ %b, %loop ], [ %b, %loop ]
  %b = phi i64 [ 8589934592, %entry ], [ %a, %loop ], [ %a, %loop ]
  %left = phi i32 [ %rounds, %entry ], [ %next, %loop ], [ %next, %loop ]
  %next = add i32 %left, -1
  switch i32 %left, label %loop [ i32 0, label %done
                                  i32 2, label %loop ]
unreached:
  br label %done
done:
  %last = phi i32 [ %left, %loop ], [ poison, %unreached ]
  %kept = phi i64 [ %a, %loop ], [ undef, %unreached ]
  %last.wide = zext i32 %last to i64
  %result = add i64 %kept, %last.wide
  ret i64 %result
}

define i32 @main() #0 {
  call void @aggregates(i1 true)
  call void @aggregates(i1 false)
  call void @booleans(i32 4)
  call void @booleans(i32 5)
  call void @booleans(i32 6)
  call void @booleans(i32 7)
  call void @odd_sizes(i8 -3)
  call void @odd_sizes(i8 2)
  %odd = call i64 @phis(i32 3)
  call void @show(i64 %odd)
  %even = call i64 @phis(i32 4)
  call void @show(i64 %even)
  %distance = load i32, ptr @distance
  %distance.wide = zext i32 %distance to i64
  call void @show(i64 %distance.wide)
  ret i32 0
}

declare i48 @llvm.bswap.i48(i48)

attributes #0 = { noinline nounwind "target-cpu"="cortex-a7" }
