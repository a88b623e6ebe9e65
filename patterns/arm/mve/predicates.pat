// Predicates. Between rules one is a number in a core register; `forward-predicates` removes the moves that are idle.

inst VMRS(out t: GPR, p: Predicate) {
    asm  "vmrs {t}, p0"
    bits (0xeefd):16  t:4 (0xa10):12
    does t = zext(p, 32)  needs mve
}
inst VMSR(out p: Predicate, t: GPR) {
    asm  "vmsr p0, {t}"
    bits (0xeeed):16  t:4 (0xa10):12
    does p = t[15:0]  needs mve
}

fn first_lanes(count, size) = if count <u 16 >> size { ~(zext(-1, 16) << (count << size)) } else { zext(-1, 16) };
imm lane_size range 0..3;

/// The predicate of the first `count` lanes, each of `1 << size` bytes.
op G_ARM_VCTP<T: s32>(out d: T, count: T, size: lane_size) { does d = zext(first_lanes(count, size), 32) }
op G_ARM_VCMP<T: s32, V: int_vector>(out d: T, p: IntPred, a: V, b: V) {
    does d = zext(match width(a) { 8 => vcmp_16(a, b, p, 8), 16 => vcmp_8(a, b, p, 16), _ => vcmp_4(a, b, p, 32) }, 32)
}
op G_ARM_VFCMP<T: s32, V: v4f32>(out d: T, p: FloatPred, a: V, b: V) { does d = zext(vfcmp_4(a, b, p, 32), 32) }

// The bits of a condition lie apart in encodings.
for (T, w, n, size) in lane_sizes {
    inst VCTP#w(out p: Predicate, count: GPR) {
        asm  "vctp.{w} {count}"
        bits 1111 0000 00 size:2 count:4  1110 1000 0000 0001
        does p = first_lanes(count, size)  needs mve
    }
    select first_lanes: G_ARM_VCTP(count, size) => VMRS(VCTP#w(count));

    for (P, name, x, code) in [
        (eq, "eq", "i", 0b000), (ne, "ne", "i", 0b001), (uge, "cs", "u", 0b010), (ugt, "hi", "u", 0b011),
        (sge, "ge", "s", 0b100), (slt, "lt", "s", 0b101), (sgt, "gt", "s", 0b110), (sle, "le", "s", 0b111),
    ] {
        inst VCMP#P#_#w(out p: Predicate, a: QPR, b: QPR) {
            asm  "vcmp.{x}{w} {name}, {a}, {b}"
            bits 1111 1110 00 size:2 a:3 1  000 code[2] 1111 code[0] 000 b:3 code[1]
            does p = vcmp_#n(a, b, IntPred.P, w)  needs mve
        }
        select vector_compare: G_ARM_VCMP(P, a:T, b) => VMRS(VCMP#P#_#w(a, b));
    }
    for (P, reversed) in [(ult, ugt), (ule, uge)] {
        select vector_compare_reversed: G_ARM_VCMP(P, a:T, b) => VMRS(VCMP#reversed#_#w(b, a));
    }
}
for (P, name, code) in [
    (oeq, "eq", 0b000), (une, "ne", 0b001), (oge, "ge", 0b100), (ult, "lt", 0b101), (ogt, "gt", 0b110),
    (ule, "le", 0b111),
] {
    inst VFCMP#P(out p: Predicate, a: QPR, b: QPR) {
        asm  "vcmp.f32 {name}, {a}, {b}"
        bits 1110 1110 0011 a:3 1  000 code[2] 1111 code[0] 000 b:3 code[1]
        does p = vfcmp_4(a, b, FloatPred.P, 32)  needs mve_float
    }
    select vector_float_compare: G_ARM_VFCMP(P, a, b) => VMRS(VFCMP#P(a, b));
}
for (P, reversed) in [(olt, ogt), (ole, oge), (ugt, ult), (uge, ule)] {
    select vector_float_compare_reversed: G_ARM_VFCMP(P, a, b) => VMRS(VFCMP#reversed(b, a));
}

fn byte_mask_1(p) = sext(p[0], 8);
for (n, m) in doublings {
    fn byte_mask_#n(p) = byte_mask_#m(p >> m) ++ byte_mask_#m(p);
}
fn by_predicate(p, a, b) = { let mask = byte_mask_16(p); a & mask | b & ~mask };

inst VPSEL(out d: QPR, a: QPR, b: QPR, p: Predicate) {
    asm  "vpsel {d}, {a}, {b}"
    bits 1111 1110 0011 a:3 1  d:3 0 1111 0000 b:3 1
    does d = by_predicate(p, a, b)  needs mve
}
/// Each byte from `a` where its bit of `mask` is set.
op G_ARM_VPSEL<V: full_vector, T: s32>(out d: V, mask: T, a: V, b: V) { does d = by_predicate(mask, a, b) }
select vector_choose: G_ARM_VPSEL:full_vector(mask, a, b) => VPSEL(a, b, VMSR(mask));

legalize G_ARM_VCTP, G_ARM_VCMP, G_ARM_VPSEL { legal; }
legalize G_ARM_VFCMP { legal if !(p in [false, one, ord, uno, ueq, true]); }
