;! options: -O2 --cpu cortex-m55
;! also: -O0 --cpu cortex-m3
;! also: -O2 --target aarch64-linux-gnu
;! show: nothing
;! trials: 4
;! call: one_lane_load("\01\02\03\04", 1) = 0x04030201
;! call: one_lane_load(0, 0) = 7
;! call: one_lane_scatter("\05", 1) = 9
;! call: one_lane_scatter("\05", 0) = 5
;! call: expand("\01\02", 10) = 0x02090109
;! call: compress("\09\09\09\09", 10) = 0x09090402
;! call: pattern("\09\09\09\09\09\09\09\09", 3) = 0x0909020102010201
;! call: pattern("\09\09\09\09\09\09\09\09", 0) = 0x0909090909090909
;! call: active_beyond_the_type(3) = 3
;! call: first_of_many(0) = 100
;! call: first_of_many(0x60000000000) = 41
;! call: least_of_three(0.0, -0.0, 1.0) = -0.0
;! call: sines(0.0) = 0.0
;! call: counters(5, 5) = 0, 4, 0
;! call: counters(0, 5) = 1, 5, 0
;! call: counters(7, 5) = 0, 5, 2
;! call: updated_lanes(1.0, 2.0) = 3.0
;! call: smul_fix(24, -40) = -60
;! call: smul_fix(-1, 1) = -1
;! call: smul_fix_sat(-0x80000000, -0x80000000) = 0x7fffffff
;! call: umul_fix_sat(64, 64) = 255
;! call: umul_fix_sat(64, 63) = 252
;! call: sdiv_fix(-16, 48) = -6
;! call: sdiv_fix_sat(-0x80000000, -1) = 0x7fffffff
;! call: sdiv_fix_sat(-0x80000000, 1) = -0x80000000
;! call: udiv_fix_sat(16, 1) = 255
;! call: udiv_fix_sat(48, 32) = 24
;! call: fixed_lanes(<16, -128, 127, -1>, <32, 127, 127, 1>) = <32, -128, 127, -1>
;! call: saturate_one_bit(-1) = -1

define i32 @one_lane_load(ptr %p, i1 %on) {
  %mask = insertelement <1 x i1> poison, i1 %on, i32 0
  %v = call <1 x i32> @llvm.masked.load.v1i32.p0(ptr align 1 %p, <1 x i1> %mask, <1 x i32> <i32 7>)
  %x = extractelement <1 x i32> %v, i32 0
  ret i32 %x
}

define i8 @one_lane_scatter(ptr %p, i1 %on) {
  %mask = insertelement <1 x i1> poison, i1 %on, i32 0
  %at = insertelement <1 x ptr> poison, ptr %p, i32 0
  call void @llvm.masked.scatter.v1i8.v1p0(<1 x i8> <i8 9>, <1 x ptr> %at, i32 1, <1 x i1> %mask)
  %x = load i8, ptr %p
  ret i8 %x
}

define i32 @expand(ptr %p, i4 %on) {
  %mask = bitcast i4 %on to <4 x i1>
  %v = call <4 x i8> @llvm.masked.expandload.v4i8(ptr %p, <4 x i1> %mask, <4 x i8> splat (i8 9))
  %x = bitcast <4 x i8> %v to i32
  ret i32 %x
}

define i32 @compress(ptr %p, i4 %on) {
  %mask = bitcast i4 %on to <4 x i1>
  call void @llvm.masked.compressstore.v4i8(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, ptr %p, <4 x i1> %mask)
  %x = load i32, ptr %p, align 1
  ret i32 %x
}

define i64 @pattern(ptr %p, i2 %n) {
  %count = zext i2 %n to i64
  call void @llvm.experimental.memset.pattern.p0.i16.i64(ptr %p, i16 513, i64 %count, i1 false)
  %x = load i64, ptr %p, align 1
  ret i64 %x
}

define i16 @active_beyond_the_type(i3 %n) {
  %mask = call <16 x i1> @llvm.get.active.lane.mask.v16i1.i3(i3 0, i3 %n)
  %bits = bitcast <16 x i1> %mask to i16
  %count = call i16 @llvm.ctpop.i16(i16 %bits)
  ret i16 %count
}

define i32 @first_of_many(i64 %x) {
  %bits = zext i64 %x to i100
  %mask = bitcast i100 %bits to <100 x i1>
  %first = call i32 @llvm.experimental.cttz.elts.i32.v100i1(<100 x i1> %mask, i1 false)
  ret i32 %first
}

define float @least_of_three(float %a, float %b, float %c) {
  %1 = insertelement <3 x float> poison, float %a, i32 0
  %2 = insertelement <3 x float> %1, float %b, i32 1
  %3 = insertelement <3 x float> %2, float %c, i32 2
  %least = call float @llvm.vector.reduce.fminimum.v3f32(<3 x float> %3)
  ret float %least
}

define float @sines(float %x) {
  %v = insertelement <70 x float> splat (float 1.0), float %x, i32 69
  %sines = call <70 x float> @llvm.sin.v70f32(<70 x float> %v)
  %last = extractelement <70 x float> %sines, i32 69
  ret float %last
}

define { i8, i8, i8 } @counters(i8 %old, i8 %x) {
  %cell = alloca i8
  store i8 %old, ptr %cell
  atomicrmw uinc_wrap ptr %cell, i8 %x seq_cst
  %up = atomicrmw xchg ptr %cell, i8 %old monotonic
  atomicrmw udec_wrap ptr %cell, i8 %x acquire
  %down = atomicrmw xchg ptr %cell, i8 %old monotonic
  atomicrmw usub_cond ptr %cell, i8 %x release
  %less = load i8, ptr %cell
  %a = insertvalue { i8, i8, i8 } poison, i8 %up, 0
  %b = insertvalue { i8, i8, i8 } %a, i8 %down, 1
  %c = insertvalue { i8, i8, i8 } %b, i8 %less, 2
  ret { i8, i8, i8 } %c
}

define float @updated_lanes(float %a, float %b) {
  %cell = alloca <2 x float>, align 8
  %old = insertelement <2 x float> zeroinitializer, float %a, i32 1
  %x = insertelement <2 x float> zeroinitializer, float %b, i32 1
  store <2 x float> %old, ptr %cell, align 8
  atomicrmw fadd ptr %cell, <2 x float> %x seq_cst, align 8
  atomicrmw fmaximum ptr %cell, <2 x float> %x seq_cst, align 8
  %new = load <2 x float>, ptr %cell, align 8
  %last = extractelement <2 x float> %new, i32 1
  ret float %last
}

define i8 @smul_fix(i8 %a, i8 %b) {
  %r = call i8 @llvm.smul.fix.i8(i8 %a, i8 %b, i32 4)
  ret i8 %r
}

define i32 @smul_fix_sat(i32 %a, i32 %b) {
  %r = call i32 @llvm.smul.fix.sat.i32(i32 %a, i32 %b, i32 31)
  ret i32 %r
}

define i8 @umul_fix_sat(i8 %a, i8 %b) {
  %r = call i8 @llvm.umul.fix.sat.i8(i8 %a, i8 %b, i32 4)
  ret i8 %r
}

define i8 @sdiv_fix(i8 %a, i8 %b) {
  %r = call i8 @llvm.sdiv.fix.i8(i8 %a, i8 %b, i32 4)
  ret i8 %r
}

define i32 @sdiv_fix_sat(i32 %a, i32 %b) {
  %r = call i32 @llvm.sdiv.fix.sat.i32(i32 %a, i32 %b, i32 31)
  ret i32 %r
}

define i8 @udiv_fix_sat(i8 %a, i8 %b) {
  %r = call i8 @llvm.udiv.fix.sat.i8(i8 %a, i8 %b, i32 4)
  ret i8 %r
}

define <4 x i8> @fixed_lanes(<4 x i8> %a, <4 x i8> %b) {
  %r = call <4 x i8> @llvm.smul.fix.sat.v4i8(<4 x i8> %a, <4 x i8> %b, i32 4)
  ret <4 x i8> %r
}

define i1 @saturate_one_bit(i1 %x) {
  %r = call i1 @llvm.sshl.sat.i1(i1 %x, i1 0)
  ret i1 %r
}
