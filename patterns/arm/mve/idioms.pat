// What one instruction does in narrow lanes, and C in `int`. These apply before the `vectors` pass splits wide vectors.

// ---- One form for each clamp

combine clamp_from_below: G_SMAX:vector(inner @ G_SMIN(x, const high), const low)
    if has(mve) && is_power_of_two(width(x)) && low <= high && one_use(inner)
    => G_SMIN(G_SMAX(x, low), high);
combine clamp_with_sign: G_UMIN:vector(floored @ G_SMAX(_, const low), const high) if has(mve) && low >= 0 && high >= 0
    => G_SMIN(floored, high);
for (G, limit) in [(G_SMAX, min_signed(x)), (G_SMIN, max_signed(x)), (G_UMAX, 0), (G_UMIN, all_ones)] {
    combine idle_bound: G:int_vector(x, const bound) if has(mve) && bound == limit => x;
}

// ---- Operands that are extended, and a result that is truncated again

fn is_wider(wide, x) = width(wide) in [16, 32, 64] && width(wide) > width(x);
// Whether a lane of `x` can hold a number.
fn S_holds(x, k) = k == sext(zext(k, width(x)), width(k));
fn U_holds(x, k) = k >> width(x) == 0;

pattern shifted_down(x, by) { G_LSHR(x, by); G_ASHR(x, by); }

for (X, EXT) in [(S, G_SEXT), (U, G_ZEXT)], narrows in [is_wider(wide, a) && has(mve)] {
    pattern X#_beside(b, a) { EXT(b); const k if X#_holds(a, k) with b = k; }
    pattern X#_sum(a, b) { wide @ G_ADD(EXT(a:int_vector), X#_beside(b, a)) if narrows; }
    pattern X#_product(a, b) { wide @ G_MUL(EXT(a:int_vector), X#_beside(b, a)) if narrows; }
    pattern X#_difference(a, b) {
        wide @ G_SUB(EXT(a:int_vector), X#_beside(b, a)) if narrows;
        wide @ G_SUB(const k, EXT(b:int_vector)) if is_wider(wide, b) && has(mve) && X#_holds(b, k) with a = k;
    }
    pattern X#_rounded_sum(a, b) {
        G_ADD(X#_sum(a, b), 1);
        wide @ G_ADD(G_ADD(EXT(a:int_vector), 1), EXT(b)) if narrows;
    }

    combine narrow_again: G_TRUNC:int_vector(EXT(x)) if has(mve) => x;
    combine lane_distance: G_ABS:vector(X#_difference(a, b)) => G_ZEXT(G_ARM_VABD#X(a, b));
    combine lane_average: G_TRUNC:int_vector(shifted_down(X#_sum(a, b), 1)) => G_ARM_VHADD#X(a, b);
    combine rounded_lane_average: G_TRUNC:int_vector(shifted_down(X#_rounded_sum(a, b), 1)) => G_ARM_VRHADD#X(a, b);
    combine high_half: G_TRUNC:int_vector(shifted_down(X#_product(a, b), const by)) if by == width(a) => G_ARM_VMULH#X(a, b);

    for (wide_value, SAT) in [(X#_sum(a, b), G_#X#ADDSAT), (X#_difference(a, b), G_#X#SUBSAT)] {
        combine clamped_lanes: d @ G_TRUNC:int_vector(G_SMIN(G_SMAX(wide_value, const low), const high))
            if X#_holds(d, low) && X#_holds(d, high) => G_#X#MIN(G_#X#MAX(SAT(a, b), low), high);
    }
}

// These can pass only one of their bounds.
for MIN in [G_SMIN, G_UMIN] {
    combine capped_sum: G_TRUNC:int_vector(MIN(U_sum(a, b), const high)) if U_holds(a, high) => G_UMIN(G_UADDSAT(a, b), high);
}
combine floored_difference: d @ G_TRUNC:int_vector(G_SMAX(U_difference(a, b), const low)) if U_holds(d, low)
    => G_UMAX(G_USUBSAT(a, b), low);

// A product of fractions, perhaps rounded, in `int` or in twice the width.
fn is_usual_width(wide, a) = width(wide) == 32 || width(wide) == 2 * width(a);
pattern fraction(a, product) {
    wide @ G_ASHR(S_product(a, b), const by) if is_usual_width(wide, a) && by == width(a) - 1
        with product = G_ARM_VQDMULH(a, b);
    wide @ G_ASHR(G_ADD(S_product(a, b), const half), const by)
        if is_usual_width(wide, a) && by == width(a) - 1 && half == 1 << width(a) - 2
        with product = G_ARM_VQRDMULH(a, b);
}
combine capped_fraction: G_TRUNC:int_vector(G_SMIN(fraction(a, product), const high)) if S_holds(a, high)
    => G_SMIN(product, high);
combine clamped_fraction: G_TRUNC:int_vector(G_SMIN(G_SMAX(fraction(a, product), const low), const high))
    if S_holds(a, low) && S_holds(a, high) => G_SMIN(G_SMAX(product, low), high);

// ---- A clamp to half the width, in lanes that fill registers

fn halves_registers(d, x) =
    width(x) in [16, 32] && width(x) == 2 * width(d) && lanes(x) in [4, 8, 16, 32, 64] && lanes(x) * width(x) >= 128;

for (X, clamp, bounds) in [
    (NS, G_SMIN(G_SMAX(x, const low), const high), low == min_signed(d) && high == max_signed(d)),
    (UN, G_SMIN(G_SMAX(x, const low), const high), low == 0 && high == low_mask(width(d))),
    (NU, G_UMIN(x, const high), high == low_mask(width(d))),
] {
    combine saturate_halves: d @ G_TRUNC:vector(clamp) if has(mve) && halves_registers(d, x) && bounds => G_TRUNC(G_ARM_VQMOV#X(x));
}

// ---- What `arm_mve.h` writes in several steps

combine saturated_negation: G_SELECT:int_vector(G_ICMP:vector(eq, x:int_vector, const least), const most, G_SUB(0, x))
    if has(mve) && least == min_signed(x) && most == max_signed(x) => G_SSUBSAT(0, x);
combine saturated_magnitude: G_SELECT:int_vector(G_ICMP:vector(sgt, x:int_vector, 0), x, negated @ G_SSUBSAT(0, x)) if has(mve)
    => G_SMAX(x, negated);
// The instruction would overwrite the loop's counter, and need a copy of it each time.
for I in [G_ARM_VIDUP, G_ARM_VDDUP] {
    combine count_from_counter: (d, next) @ I#_ON:int_vector(start, step) if is_phi(start) && unused(next)
        => (G_ADD(I:d(G_CONSTANT:s32(0), step), G_ARM_SPLAT:d(start)), G_IMPLICIT_DEF());
}
// A predicated move.
combine lanes_with_themselves: G_OR:int_vector(x, x) if has(mve) => x;
// Lanes of 64 bits would be taken apart.
combine words_again: G_BITCAST:v4s32(G_BITCAST:v2s64(x:v4s32)) if has(mve) => x;

// ---- `llvm.fptosi.sat` and `llvm.fptoui.sat`, which is how the instruction converts anyway

for (T, Whole, w, X, G, most, above, below) in [
    (v4f32, v4s32, 32, S, G_FPTOSI, low_mask(31), 0x4f000000, -0x31000000), (v4f32, v4s32, 32, U, G_FPTOUI, -1, 0x4f800000, 0),
    (v8f16, v8s16, 16, S, G_FPTOSI, low_mask(15), 0x7800, -0x800), (v8f16, v8s16, 16, U, G_FPTOUI, -1, 0x7c00, 0),
] {
    combine saturating_conversion: G_SELECT:Whole(G_FCMP:vector(uno, x:T, x), 0,
        G_SELECT(G_FCMP:vector(ole, x, G_FCONSTANT(low)), G_XOR(const inverse, all_ones),
            G_SELECT(G_FCMP:vector(oge, x, G_FCONSTANT(high)), const largest, G(x))))
        if has(mve_float) && low == below && high == above && largest == most && inverse == most => G_ARM_VWHOLE#X#w(x);
}

// ---- What no one instruction does

for (G, left) in [(G_FSHL, by), (G_FSHR, width(a) - by)], by_part in [unsigned(n) %u width(a)] {
    combine funnel_lanes: G:vector(a, b, const n) if has(mve) && by_part != 0
        => { let by = by_part; G_OR(G_SHL(a, left), G_LSHR(b, width(a) - left)) };
}
// VMLA has no form that subtracts.
combine subtract_multiple: G_SUB:vector(c, product @ G_MUL(a, const k)) if has(mve) && one_use(product) => G_ADD(c, G_MUL(a, -k));
