; Comparisons, selects and accesses under a predicate.
;! options: -O0 --target thumbv8.1m.main-none-eabihf --cpu cortex-m55
;! also: -O2 --target thumbv8.1m.main-none-eabihf --cpu cortex-m55

define void @choose(ptr %p, ptr %q) {
  %a = load <8 x i16>, ptr %p, align 2
  %b = load <8 x i16>, ptr %q, align 2
  %m = icmp sgt <8 x i16> %a, %b
  %r = select <8 x i1> %m, <8 x i16> %a, <8 x i16> splat (i16 7)
  store <8 x i16> %r, ptr %p, align 2
  ret void
}

define void @two_conditions(ptr %p, ptr %q) {
  %a = load <16 x i8>, ptr %p, align 1
  %b = load <16 x i8>, ptr %q, align 1
  %m = icmp ult <16 x i8> %a, %b
  %k = icmp ne <16 x i8> %a, zeroinitializer
  %both = and <16 x i1> %m, %k
  %r = sext <16 x i1> %both to <16 x i8>
  store <16 x i8> %r, ptr %p, align 1
  ret void
}

define void @mask_for_wider_lanes(ptr %p, ptr %q) {
  %a = load <8 x i16>, ptr %p, align 2
  %b = load <8 x i16>, ptr %q, align 2
  %m = icmp slt <8 x i16> %a, %b
  %c = zext <8 x i16> %a to <8 x i32>
  %r = select <8 x i1> %m, <8 x i32> %c, <8 x i32> splat (i32 1)
  store <8 x i32> %r, ptr %p, align 4
  ret void
}

define void @one_condition(ptr %p, ptr %q, i32 %n) {
  %a = load <4 x i32>, ptr %p, align 4
  %b = load <4 x i32>, ptr %q, align 4
  %c = icmp ult i32 %n, 9
  %r = select i1 %c, <4 x i32> %a, <4 x i32> %b
  store <4 x i32> %r, ptr %p, align 4
  ret void
}

define void @first_lanes(ptr %p, ptr %q, i32 %n) {
  %left = and i32 %n, 31
  %m = call <8 x i1> @llvm.get.active.lane.mask.v8i1.i32(i32 0, i32 %left)
  %a = call <8 x i16> @llvm.masked.load.v8i16.p0(ptr align 2 %q, <8 x i1> %m, <8 x i16> poison)
  call void @llvm.masked.store.v8i16.p0(<8 x i16> %a, ptr align 2 %p, <8 x i1> %m)
  ret void
}

define void @first_lanes_widened(ptr %p, ptr %q, i32 %n) {
  %left = and i32 %n, 31
  %m = call <8 x i1> @llvm.get.active.lane.mask.v8i1.i32(i32 0, i32 %left)
  %a = call <8 x i8> @llvm.masked.load.v8i8.p0(ptr align 1 %q, <8 x i1> %m, <8 x i8> poison)
  %w = sext <8 x i8> %a to <8 x i32>
  call void @llvm.masked.store.v8i32.p0(<8 x i32> %w, ptr align 4 %p, <8 x i1> %m)
  ret void
}

define void @misaligned_or_else(ptr %p, ptr %q, i32 %n) {
  %a = load <4 x i32>, ptr %p, align 4
  %left = and i32 %n, 31
  %m = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 0, i32 %left)
  %r = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 1 %q, <4 x i1> %m, <4 x i32> %a)
  store <4 x i32> %r, ptr %p, align 4
  ret void
}

define void @gather(ptr %p, ptr %q) {
  %a = load <4 x i32>, ptr %p, align 4
  %i = and <4 x i32> %a, splat (i32 7)
  %at = getelementptr i16, ptr %q, <4 x i32> %i
  %r = call <4 x i16> @llvm.masked.gather.v4i16.v4p0(<4 x ptr> align 2 %at, <4 x i1> splat (i1 true), <4 x i16> poison)
  store <4 x i16> %r, ptr %p, align 2
  ret void
}

define void @gather_and_scatter(ptr %p, ptr %q, i32 %n) {
  %a = load <4 x i32>, ptr %p, align 4
  %left = and i32 %n, 31
  %m = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 0, i32 %left)
  %i = and <4 x i32> %a, splat (i32 7)
  %at = getelementptr i32, ptr %q, <4 x i32> %i
  %g = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %at, <4 x i1> %m, <4 x i32> poison)
  %s = add <4 x i32> %g, %a
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> %s, <4 x ptr> align 4 %at, <4 x i1> %m)
  ret void
}

define void @interleave(ptr %p, ptr %q) {
  %a = load <4 x i32>, ptr %p, align 4
  %b = load <4 x i32>, ptr %q, align 4
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <8 x i32> <i32 0, i32 4, i32 1, i32 5, i32 2, i32 6, i32 3, i32 7>
  store <8 x i32> %r, ptr %p, align 4
  ret void
}

define void @volatile_vector(ptr %p, ptr %q) {
  %a = load volatile <4 x i32>, ptr %q, align 4
  store volatile <4 x i32> %a, ptr %p, align 1
  ret void
}
