; Sums across lanes.
;! options: -O0 --target thumbv8.1m.main-none-eabihf --cpu cortex-m55
;! also: -O2 --target thumbv8.1m.main-none-eabihf --cpu cortex-m55

define i32 @words(ptr %p) {
  %a = load <4 x i32>, ptr %p, align 4
  %r = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %a)
  ret i32 %r
}

define i32 @several_registers(ptr %p) {
  %a = load <8 x i32>, ptr %p, align 4
  %r = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %a)
  ret i32 %r
}

define i32 @bytes(ptr %p, i32 %n) {
  %a = load <16 x i8>, ptr %p, align 1
  %w = zext <16 x i8> %a to <16 x i32>
  %s = call i32 @llvm.vector.reduce.add.v16i32(<16 x i32> %w)
  %r = add i32 %s, %n
  ret i32 %r
}

define i64 @long(ptr %p) {
  %a = load <4 x i32>, ptr %p, align 4
  %w = sext <4 x i32> %a to <4 x i64>
  %r = call i64 @llvm.vector.reduce.add.v4i64(<4 x i64> %w)
  ret i64 %r
}

define i32 @products(ptr %p, ptr %q, i32 %n) {
  %a = load <8 x i16>, ptr %p, align 2
  %b = load <8 x i16>, ptr %q, align 2
  %left = and i32 %n, 31
  %m = call <8 x i1> @llvm.get.active.lane.mask.v8i1.i32(i32 0, i32 %left)
  %c = sext <8 x i16> %a to <8 x i32>
  %d = sext <8 x i16> %b to <8 x i32>
  %t = mul <8 x i32> %c, %d
  %z = select <8 x i1> %m, <8 x i32> %t, <8 x i32> zeroinitializer
  %r = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %z)
  ret i32 %r
}

define i64 @long_products(ptr %p, ptr %q) {
  %a = load <8 x i16>, ptr %p, align 2
  %b = load <8 x i16>, ptr %q, align 2
  %c = sext <8 x i16> %a to <8 x i32>
  %d = sext <8 x i16> %b to <8 x i32>
  %t = mul <8 x i32> %c, %d
  %w = sext <8 x i32> %t to <8 x i64>
  %r = call i64 @llvm.vector.reduce.add.v8i64(<8 x i64> %w)
  ret i64 %r
}

; These products may wrap before they are extended.
define i64 @wrapped_products(ptr %p, ptr %q) {
  %a = load <4 x i32>, ptr %p, align 4
  %b = load <4 x i32>, ptr %q, align 4
  %t = mul <4 x i32> %a, %b
  %w = zext <4 x i32> %t to <4 x i64>
  %r = call i64 @llvm.vector.reduce.add.v4i64(<4 x i64> %w)
  ret i64 %r
}

define i32 @carried_round_a_loop(ptr %p) {
entry:
  %a = load <8 x i16>, ptr %p, align 2
  %w = zext <8 x i16> %a to <8 x i32>
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %sum = phi <8 x i32> [zeroinitializer, %entry], [%more, %loop]
  %more = add <8 x i32> %sum, %w
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 3
  br i1 %done, label %exit, label %loop
exit:
  %r = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %more)
  ret i32 %r
}
