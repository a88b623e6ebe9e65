; Calls that the simulator has to follow through every phase: into its library, with unnamed arguments, by value, with
; results in memory, and through pointers.
;! options: -O0
;! also: -O2 --cpu cortex-m3 --target thumbv7m-none-eabi
;! also: -O2 --target armv7a-linux-gnueabihf --relocation-model pic
;! show: nothing
;! call: report(-7, "seven", 0.25) = 27 prints "-7 seven 1099511627776 0.3\n"
;! call: add_unnamed() = 5000000008
;! call: by_value(3) = 33
;! call: through_memory(5) = 11
;! call: through_a_table(1, 20) = 19
;! call: on_the_heap("text") = 4 prints "text\n"
;! skip: sum
target triple = "thumbv7em-none-eabihf"

@format = private constant [17 x i8] c"%d %s %lld %.1f\0A\00"
@steps = internal constant [2 x ptr] [ptr @up, ptr @down]

declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
declare ptr @malloc(i32)
declare ptr @strcpy(ptr, ptr)
declare i32 @strlen(ptr)
declare void @free(ptr)
declare void @llvm.va_start.p0(ptr)

define i32 @report(i32 %n, ptr %text, double %x) {
  %more = fadd double %x, 0.0625
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %n, ptr %text, i64 1099511627776, double %more)
  ret i32 %length
}

define i64 @sum(i32 %first, ...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %second = va_arg ptr %list, i32
  %third = va_arg ptr %list, i64
  %fourth = va_arg ptr %list, i32
  %two = add i32 %first, %second
  %three = add i32 %two, %fourth
  %wide = zext i32 %three to i64
  %all = add i64 %wide, %third
  ret i64 %all
}

define i64 @add_unnamed() {
  %all = call i64 (i32, ...) @sum(i32 1, i32 2, i64 5000000000, i32 5)
  ret i64 %all
}

define i32 @take_ends(i32 %scale, ptr byval([6 x i32]) align 4 %copy) {
  %first = load i32, ptr %copy
  store i32 0, ptr %copy
  %end = getelementptr i32, ptr %copy, i32 5
  %last = load i32, ptr %end
  %scaled = mul i32 %first, %scale
  %sum = add i32 %scaled, %last
  ret i32 %sum
}

define i32 @by_value(i32 %n) {
  %array = alloca [6 x i32]
  store i32 %n, ptr %array
  %end = getelementptr i32, ptr %array, i32 5
  store i32 9, ptr %end
  %taken = call i32 @take_ends(i32 7, ptr byval([6 x i32]) align 4 %array)
  %kept = load i32, ptr %array
  %sum = add i32 %taken, %kept
  ret i32 %sum
}

define [5 x i32] @five(i32 %n) {
  %all = insertvalue [5 x i32] [i32 6, i32 0, i32 0, i32 0, i32 0], i32 %n, 4
  ret [5 x i32] %all
}

define i32 @through_memory(i32 %n) {
  %all = call [5 x i32] @five(i32 %n)
  %first = extractvalue [5 x i32] %all, 0
  %last = extractvalue [5 x i32] %all, 4
  %sum = add i32 %first, %last
  ret i32 %sum
}

define internal i32 @up(i32 %n) {
  %next = add i32 %n, 1
  ret i32 %next
}

define internal i32 @down(i32 %n) {
  %next = sub i32 %n, 1
  ret i32 %next
}

define i32 @through_a_table(i1 %which, i32 %n) {
  %index = zext i1 %which to i32
  %entry = getelementptr ptr, ptr @steps, i32 %index
  %step = load ptr, ptr %entry
  %next = tail call i32 %step(i32 %n)
  ret i32 %next
}

define i32 @on_the_heap(ptr %text) {
  %length = call i32 @strlen(ptr %text)
  %size = add i32 %length, 1
  %copy = call ptr @malloc(i32 %size)
  call ptr @strcpy(ptr %copy, ptr %text)
  call i32 @puts(ptr %copy)
  call void @free(ptr %copy)
  ret i32 %length
}
