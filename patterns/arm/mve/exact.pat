// Arithmetic that has more bits inside than its lanes. `idioms.pat` finds it in wider arithmetic.

for (I, F, k, name, u, is_odd, code) in [
    (VABDS, vabds, 0, "vabd.s", 0, 0, 0b0111_0100), (VABDU, vabdu, 0, "vabd.u", 1, 0, 0b0111_0100),
    (VHADDS, vhadds, 0, "vhadd.s", 0, 0, 0b0000_0100), (VHADDU, vhaddu, 0, "vhadd.u", 1, 0, 0b0000_0100),
    (VRHADDS, vhadds, 1, "vrhadd.s", 0, 0, 0b0001_0100), (VRHADDU, vhaddu, 1, "vrhadd.u", 1, 0, 0b0001_0100),
    (VHSUBS, vhsubs, 0, "vhsub.s", 0, 0, 0b0010_0100), (VHSUBU, vhsubu, 0, "vhsub.u", 1, 0, 0b0010_0100),
    (VMULHS, vmulhs, 0, "vmulh.s", 0, 1, 0b1110_0000), (VMULHU, vmulhu, 0, "vmulh.u", 1, 1, 0b1110_0000),
    (VQDMULH, vqdmulh, 0, "vqdmulh.s", 0, 0, 0b1011_0100), (VQRDMULH, vqdmulh, 1, "vqrdmulh.s", 1, 0, 0b1011_0100),
] {
    op G_ARM_#I<V: int_vector>(out d: V, a: V, b: V) { is lanewise  does d = F#_1(a, b, k, width(a)) }
    legalize G_ARM_#I { legal; }
    for (T, w, n, size) in lane_sizes {
        inst I#_#w(out d: QPR, a: QPR, b: QPR) {
            asm  "{name}{w} {d}, {a}, {b}"
            bits 111 u:1 111 (!is_odd):1 00 size:2 a:3 is_odd:1  d:3 0 code:8 b:3 is_odd:1
            does d = F#_#n(a, b, k, w)  lanes w apart  needs mve
        }
        select vector_exact: G_ARM_#I:T(a, b) => I#_#w(a, b);
    }
}

legalize G_SMULH, G_UMULH { legal int_vector if has(mve); }
for (T, w, n, size) in lane_sizes, X in [S, U] {
    select vector_high_product: G_#X#MULH:T(a, b) => VMULH#X#_#w(a, b);
}

// Where lanes have a bit to spare, these only save an instruction.
for (T, w, _, _) in lane_sizes {
    select vector_distance: G_ABS:T(nsw G_SUB(a, b)) => VABDS_#w(a, b);
    select vector_average: G_LSHR:T(nuw G_ADD(a, b), G_ARM_SPLAT(1)) => VHADDU_#w(a, b);
    select vector_halfway: G_ADD:T(G_LSHR(nuw G_SUB(a, b), G_ARM_SPLAT(1)), b) => VHADDU_#w(a, b);
    select vector_signed_average: G_ASHR:T(nsw G_ADD(a, b), G_ARM_SPLAT(1)) => VHADDS_#w(a, b);
    select vector_rounded_average: G_LSHR:T(nuw G_ADD(nuw G_ADD(a, G_ARM_SPLAT(1)), b), G_ARM_SPLAT(1)) => VRHADDU_#w(a, b);
}
