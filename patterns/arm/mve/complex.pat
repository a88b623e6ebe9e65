// Arithmetic on pairs of lanes, which are the real and the imaginary part of a number.

imm angle(v) range 0..271 if v in [0, 90, 180, 270] encode (v >= 180) ++ (v == 90 || v == 270);
imm right_angle(v) range 90..271 if v in [90, 270] encode v == 270;

// With whether each exchanges the parts of `a`, rounds and subtracts.
list dual_products = [
    (VQDMLADH, "vqdmladh", 0, 0, 0), (VQDMLADHX, "vqdmladhx", 1, 0, 0), (VQRDMLADH, "vqrdmladh", 0, 1, 0),
    (VQRDMLADHX, "vqrdmladhx", 1, 1, 0), (VQDMLSDH, "vqdmlsdh", 0, 0, 1), (VQDMLSDHX, "vqdmlsdhx", 1, 0, 1),
    (VQRDMLSDH, "vqrdmlsdh", 0, 1, 1), (VQRDMLSDHX, "vqrdmlsdhx", 1, 1, 1),
];

for (T, w, size, pairs) in [(v16s8, 8, 0, 8), (v8s16, 16, 1, 4), (v4s32, 32, 2, 2)] {
    // `a` plus `b` turned by an angle, and half of that.
    for (I, F, name, is_whole) in [(VCADD, vcadd, "vcadd.i", 1), (VHCADD, vhcadd, "vhcadd.s", 0)] {
        inst I#w(out early d: QPR, a: QPR, b: QPR, k: right_angle) {
            asm  "{name}{w} {d}, {a}, {b}, #{k}"
            bits 111 is_whole:1 1110 00 size:2 a:3 0  d:3 k:1 1111 0000 b:3 0
            does d = F#_#pairs(a, b, k, 2 * w)  lanes w across  needs mve
        }
        op G_ARM_#I#w<V: T>(out d: V, a: V, b: V, k: right_angle) { does d = F#_#pairs(a, b, k, 2 * w) }
        legalize G_ARM_#I#w { legal if has(mve); }
        select complex_sum: G_ARM_#I#w(a, b, k) => I#w(a, b, k);
    }

    // One part of a product of fractions. The other lane of each pair stays as it is.
    for (I, name, exchanges, rounds, subtracts) in dual_products, how in [exchanges + 2 * rounds + 4 * subtracts],
        even in [match w { 8 => 0x5555, 16 => 0x3333, _ => 0x0f0f }],
        value in [by_predicate(zext(if exchanges { ~even } else { even }, 16), vqdual_#pairs(a, b, how, 2 * w), old)] {
        inst I#w(out early d: QPR, old: d, a: QPR, b: QPR) {
            asm  "{name}.s{w} {d}, {a}, {b}"
            bits 111 subtracts:1 1110 00 size:2 a:3 0  d:3 exchanges:1 1110 0000 b:3 rounds:1
            does d = value  lanes w across  needs mve
        }
        op G_ARM_#I#w<V: T>(out d: V, old: V, a: V, b: V) { does d = value }
        legalize G_ARM_#I#w { legal if has(mve); }
        select complex_fraction: G_ARM_#I#w(old, a, b) => I#w(old, a, b);
    }
}

// A product is of one part of `a`, which the angle chooses, and `b` turned by it.
for (T, w, n, pairs) in [(v8f16, 16, 8, 4), (v4f32, 32, 4, 2)],
    part in [vpart_#pairs(a, a, k, 2 * w)], turned in [vturn_#pairs(b, b, k, 2 * w)] {
    inst VFCADD#w(out early d: QPR, a: QPR, b: QPR, k: right_angle) {
        asm  "vcadd.f{w} {d}, {a}, {b}, #{k}"
        bits 1111 110 k:1 100 (w == 32):1 a:3 0  d:3 0 1000 0100 b:3 0
        does d = vfadd_#n(a, turned, 0, w)  lanes w across  needs mve_float
    }
    inst VCMUL#w(out early d: QPR, a: QPR, b: QPR, k: angle) {
        asm  "vcmul.f{w} {d}, {a}, {b}, #{k}"
        bits 111 (w == 32):1 1110 0011 a:3 0  d:3 k[1] 1110 0000 b:3 k[0]
        does d = vfmul_#n(part, turned, 0, w)  lanes w across  needs mve_float
    }
    inst VCMLA#w(out early d: QPR, c: d, a: QPR, b: QPR, k: angle) {
        asm  "vcmla.f{w} {d}, {a}, {b}, #{k}"
        bits 1111 110 k:2 01 (w == 32):1 a:3 0  d:3 0 1000 0100 b:3 0
        does d = fused_#n(part, turned, c, w)  lanes w across  needs mve_float
    }
    inst VCMLA#w#_t(out early d: QPR, c: d, a: QPR, b: QPR, k: angle, p: Predicate) {
        asm  "vcmlat.f{w} {d}, {a}, {b}, #{k}"
        bits 1111 110 k:2 01 (w == 32):1 a:3 0  d:3 0 1000 0100 b:3 0
        does d = by_predicate(p, fused_#n(part, turned, c, w), c)  lanes w across  needs mve_float
    }
    variant merging: VCMLA#w => VCMLA#w#_t;
    op G_ARM_VFCADD#w<V: T>(out d: V, a: V, b: V, k: right_angle) { does d = vfadd_#n(a, turned, 0, w) }
    op G_ARM_VCMUL#w<V: T>(out d: V, a: V, b: V, k: angle) { does d = vfmul_#n(part, turned, 0, w) }
    op G_ARM_VCMLA#w<V: T>(out d: V, c: V, a: V, b: V, k: angle) { does d = fused_#n(part, turned, c, w) }
    legalize G_ARM_VFCADD#w, G_ARM_VCMUL#w, G_ARM_VCMLA#w { legal if has(mve_float); }
    select complex_float_sum: G_ARM_VFCADD#w(a, b, k) => VFCADD#w(a, b, k);
    select complex_product: G_ARM_VCMUL#w(a, b, k) => VCMUL#w(a, b, k);
    select complex_multiply_add: G_ARM_VCMLA#w(c, a, b, k) => VCMLA#w(c, a, b, k);
}
