// Predicates. Between rules one is a number in a core register; `forward-predicates` removes the moves that are idle.
//
// An instruction whose name ends in `_t` must be in a VPT block, which `vpt-blocks` opens with a `VPST` or a `VPT`.
// A `variant merging` keeps its first input where the predicate is off, and `merge-selects` makes it of a `VPSEL`.

/// Each member's index is one less than the number of instructions in the block.
enum PlainBlock { vpst, vpstt, vpsttt, vpstttt }
enum TestedBlock { vpt, vptt, vpttt, vptttt }

inst VPST(length: PlainBlock) {
    asm  "{length}"
    bits 1111 1110 0 (length == 0):1 11 0001  (8 >> length)[2:0] 0 1111 0100 1101
    does barrier  needs mve
}

inst VMRS(out t: GPR, p: Predicate) {
    asm  "vmrs {t}, p0"
    bits (0xeefd):16  t:4 (0xa10):12
    does t = zext(p, 32)  lanes 8 exempt  needs mve
}
inst VMSR(out p: Predicate, t: GPR) {
    asm  "vmsr p0, {t}"
    bits (0xeeed):16  t:4 (0xa10):12
    does p = t[15:0]  lanes 8 exempt  needs mve
}

fn first_lanes(count, size) = if count <u 16 >> size { ~(zext(-1, 16) << (count << size)) } else { zext(-1, 16) };
imm lane_size range 0..3;

// Each of these three gives only bits that `on` has too.

/// The predicate of the first `count` lanes, each of `1 << size` bytes.
op G_ARM_VCTP<T: s32>(out d: T, size: lane_size, count: T, on: T) { does d = on & zext(first_lanes(count, size), 32) }
op G_ARM_VCMP<T: s32, V: int_vector>(out d: T, p: IntPred, a: V, b: V, on: T) {
    does d = on & zext(match width(a) { 8 => vcmp_16(a, b, p, 8), 16 => vcmp_8(a, b, p, 16), _ => vcmp_4(a, b, p, 32) }, 32)
}
op G_ARM_VFCMP<T: s32, V: float_vector>(out d: T, p: FloatPred, a: V, b: V, on: T) {
    does d = on & zext(if width(a) == 16 { vfcmp_8(a, b, p, 16) } else { vfcmp_4(a, b, p, 32) }, 32)
}

// A test under a predicate keeps both out of the core registers, unless that predicate is a constant.
fn varies(x) = known_zero(x) | known_one(x) != all_ones;
pattern lane_comparison(on, tested) {
    G_ARM_VCMP(p, a:int_vector, b, 0xffff) with tested = G_ARM_VCMP(p, a, b, on);
    G_ARM_VFCMP(p, a:float_vector, b, 0xffff) with tested = G_ARM_VFCMP(p, a, b, on);
}
combine compare_under_mask over count_under_mask: G_AND(on, lane_comparison(on, tested)) if varies(on) => tested;
combine count_under_mask: G_AND(on, G_ARM_VCTP(size, count, 0xffff)) if varies(on) => G_ARM_VCTP(size, count, on);
combine opposite_lanes: G_XOR(G_ARM_VCMP(p, a:int_vector, b, 0xffff), 0xffff) => G_ARM_VCMP(inverted(p), a, b, 0xffff);
combine opposite_float_lanes: G_XOR(G_ARM_VFCMP(p, a:float_vector, b, 0xffff), 0xffff) => G_ARM_VFCMP(15 - p, a, b, 0xffff);

for (_, w, _, size) in lane_sizes {
    inst VCTP#w(out p: Predicate, count: GPR) {
        asm  "vctp.{w} {count}"
        bits 1111 0000 00 size:2 count:4  1110 1000 0000 0001
        does p = first_lanes(count, size)  lanes w apart  needs mve
    }
    inst VCTP#w#_t(out p: Predicate, count: GPR, on: Predicate) {
        asm  "vctpt.{w} {count}"
        bits 1111 0000 00 size:2 count:4  1110 1000 0000 0001
        does p = on & first_lanes(count, size)  lanes w apart  needs mve
    }
    variant predicated: VCTP#w => VCTP#w#_t;
    select first_lanes: G_ARM_VCTP(size, count, 0xffff) => VMRS(VCTP#w(count));
    select some_first_lanes: G_ARM_VCTP(size, count, on) => VMRS(VCTP#w#_t(count, VMSR(on)));
}

list integer_conditions = [
    (eq, "eq", "i", 0b000), (ne, "ne", "i", 0b001), (uge, "cs", "u", 0b010), (ugt, "hi", "u", 0b011),
    (sge, "ge", "s", 0b100), (slt, "lt", "s", 0b101), (sgt, "gt", "s", 0b110), (sle, "le", "s", 0b111),
];
list real_conditions = [
    (oeq, "eq", "f", 0b000), (une, "ne", "f", 0b001), (oge, "ge", "f", 0b100), (ult, "lt", "f", 0b101),
    (ogt, "gt", "f", 0b110), (ule, "le", "f", 0b111),
];
// What the instructions lack, with the condition that holds when the operands are exchanged.
list integer_reversals = [(ult, ugt), (ule, uge)];
list real_reversals = [(olt, ogt), (ole, oge), (ugt, ult), (uge, ule)];

// The bits of a condition lie apart in encodings.
for (T, w, n, size, I, F, Pred, conditions, reversals, unit) in [
    (v16s8, 8, 16, 0, VCMP, vcmp, IntPred, integer_conditions, integer_reversals, mve),
    (v8s16, 16, 8, 1, VCMP, vcmp, IntPred, integer_conditions, integer_reversals, mve),
    (v4s32, 32, 4, 2, VCMP, vcmp, IntPred, integer_conditions, integer_reversals, mve),
    (v8f16, 16, 8, 3, VFCMP, vfcmp, FloatPred, real_conditions, real_reversals, mve_float),
    (v4f32, 32, 4, 3, VFCMP, vfcmp, FloatPred, real_conditions, real_reversals, mve_float),
] {
    for (P, name, x, code) in conditions {
        inst I#P#_#w(out p: Predicate, a: QPR, b: QPR) {
            asm  "vcmp.{x}{w} {name}, {a}, {b}"
            bits 111 (size != 3 || w == 16):1 1110 00 size:2 a:3 1  000 code[2] 1111 code[0] 000 b:3 code[1]
            does p = F#_#n(a, b, Pred.P, w)  lanes w apart  needs unit
        }
        inst I#P#_#w#_t(out p: Predicate, a: QPR, b: QPR, on: Predicate) {
            asm  "vcmpt.{x}{w} {name}, {a}, {b}"
            bits 111 (size != 3 || w == 16):1 1110 00 size:2 a:3 1  000 code[2] 1111 code[0] 000 b:3 code[1]
            does p = on & F#_#n(a, b, Pred.P, w)  lanes w apart  needs unit
        }
        /// The comparison and a `VPST` in one.
        inst I#P#_#w#_block(out p: Predicate, a: QPR, b: QPR, length: TestedBlock) {
            asm  "{length}.{x}{w} {name}, {a}, {b}"
            bits 111 (size != 3 || w == 16):1 1110 0 (length == 0):1 size:2 a:3 1  (8 >> length)[2:0] code[2] 1111 code[0] 000 b:3 code[1]
            does { p = F#_#n(a, b, Pred.P, w); barrier }  lanes w apart  needs unit
        }
        variant predicated: I#P#_#w => I#P#_#w#_t;
        variant opening_block: I#P#_#w => I#P#_#w#_block;
        select vector_compare: G_ARM_#I(P, a:T, b, 0xffff) => VMRS(I#P#_#w(a, b));
        select compare_some_lanes: G_ARM_#I(P, a:T, b, on) => VMRS(I#P#_#w#_t(a, b, VMSR(on)));
    }
    for (P, reversed) in reversals {
        select vector_compare_reversed: G_ARM_#I(P, a:T, b, 0xffff) => VMRS(I#reversed#_#w(b, a));
        select compare_some_lanes_reversed: G_ARM_#I(P, a:T, b, on) => VMRS(I#reversed#_#w#_t(b, a, VMSR(on)));
    }
}

fn byte_mask_1(p) = sext(p[0], 8);
for (n, m) in doublings {
    fn byte_mask_#n(p) = byte_mask_#m(p >> m) ++ byte_mask_#m(p);
}
fn by_predicate(p, a, b) = { let mask = byte_mask_16(p); a & mask | b & ~mask };

inst VPSEL(out d: QPR, a: QPR, b: QPR, p: Predicate) {
    asm  "vpsel {d}, {a}, {b}"
    bits 1111 1110 0011 a:3 1  d:3 0 1111 0000 b:3 1
    does d = by_predicate(p, a, b)  lanes 8 apart  needs mve
}
/// Each byte from `a` where its bit of `mask` is set.
op G_ARM_VPSEL<V: full_vector, T: s32>(out d: V, mask: T, a: V, b: V) { does d = by_predicate(mask, a, b) }
select vector_choose: G_ARM_VPSEL:full_vector(mask, a, b) => VPSEL(a, b, VMSR(mask));

legalize G_ARM_VCTP, G_ARM_VCMP, G_ARM_VPSEL { legal; }
legalize G_ARM_VFCMP { legal if !(p in [false, one, ord, uno, ueq, true]); }
