// Integer arithmetic on lanes.

legalize G_ADD, G_SUB, G_MUL, G_AND, G_OR, G_XOR, G_SHL, G_LSHR, G_ASHR, G_SMIN, G_SMAX, G_UMIN, G_UMAX, G_ABS, G_CTLZ,
    G_SADDSAT, G_UADDSAT, G_SSUBSAT, G_USUBSAT { legal int_vector if has(mve); }
legalize G_ZEXT_INREG, G_SEXT_INREG { legal int_vector if has(mve); }

for (I, name, G, u, code, value, mixing) in [
    (VAND, "vand", G_AND, 0, 0b00, a & b, multiplied),
    (VORR, "vorr", G_OR, 0, 0b10, a | b, apart), (VEOR, "veor", G_XOR, 1, 0b00, a ^ b, apart),
] {
    inst I(out d: QPR, a: QPR, b: QPR) {
        asm  "{name} {d}, {a}, {b}"
        bits 111 u:1 1111 00 code:2 a:3 0  d:3 0 0001 0101 b:3 0
        does d = value  commutes a, b  lanes 8 mixing  needs mve
    }
    select vector_logic: G:int_vector(a, b) => I(a, b);
}

for (T, w, n, size) in lane_sizes {
    for (I, F, name, x, G, u, code, mixing) in [
        (VADD, vadd, "vadd", "i", G_ADD, 0, 0b1000_0100, apart), (VSUB, vsub, "vsub", "i", G_SUB, 1, 0b1000_0100, apart),
        (VMUL, vmul, "vmul", "i", G_MUL, 0, 0b1001_0101, multiplied),
        (VMAXS, vmaxs, "vmax", "s", G_SMAX, 0, 0b0110_0100, apart), (VMAXU, vmaxu, "vmax", "u", G_UMAX, 1, 0b0110_0100, apart),
        (VMINS, vmins, "vmin", "s", G_SMIN, 0, 0b0110_0101, apart), (VMINU, vminu, "vmin", "u", G_UMIN, 1, 0b0110_0101, apart),
        (VQADDS, vqadds, "vqadd", "s", G_SADDSAT, 0, 0b0000_0101, apart),
        (VQADDU, vqaddu, "vqadd", "u", G_UADDSAT, 1, 0b0000_0101, apart),
        (VQSUBS, vqsubs, "vqsub", "s", G_SSUBSAT, 0, 0b0010_0101, apart),
        (VQSUBU, vqsubu, "vqsub", "u", G_USUBSAT, 1, 0b0010_0101, apart),
    ] {
        inst I#_#w(out d: QPR, a: QPR, b: QPR) {
            asm  "{name}.{x}{w} {d}, {a}, {b}"
            bits 111 u:1 1111 00 size:2 a:3 0  d:3 0 code:8 b:3 0
            does d = F#_#n(a, b, 0, w)  lanes w mixing  needs mve
        }
        inst I#_#w#_t(out d: QPR, old: d, a: QPR, b: QPR, p: Predicate) {
            asm  "{name}t.{x}{w} {d}, {a}, {b}"
            bits 111 u:1 1111 00 size:2 a:3 0  d:3 0 code:8 b:3 0
            does d = by_predicate(p, F#_#n(a, b, 0, w), old)  lanes w apart  needs mve
        }
        variant merging: I#_#w => I#_#w#_t;
        select vector_binary: G:T(a, b) => I#_#w(a, b);
    }

    // These take one operand for all lanes from a core register.
    for (I, F, name, G, code, mixing) in [
        (VADD, vadd, "vadd", G_ADD, 0b0_1111_0100, apart), (VSUB, vsub, "vsub", G_SUB, 0b1_1111_0100, apart),
        (VMUL, vmul, "vmul", G_MUL, 0b1_1110_0110, multiplied),
    ] {
        inst I#r_#w(out d: QPR, a: QPR, x: GPR) {
            asm  "{name}.i{w} {d}, {a}, {x}"
            bits 1110 1110 00 size:2 a:3 1  d:3 code:9 x:4
            does d = F#_#n(a, splat#w(x), 0, w)  lanes w mixing  needs mve
        }
        inst I#r_#w#_t(out d: QPR, old: d, a: QPR, x: GPR, p: Predicate) {
            asm  "{name}t.i{w} {d}, {a}, {x}"
            bits 1110 1110 00 size:2 a:3 1  d:3 code:9 x:4
            does d = by_predicate(p, F#_#n(a, splat#w(x), 0, w), old)  lanes w apart  needs mve
        }
        variant merging: I#r_#w => I#r_#w#_t;
        select vector_with_scalar: G:T(a, G_ARM_SPLAT(x)) => I#r_#w(a, x);
    }
    inst VMLAr_#w(out d: QPR, c: d, a: QPR, x: GPR) {
        asm  "vmla.s{w} {d}, {a}, {x}"
        bits 1110 1110 00 size:2 a:3 1  d:3 0 1110 0100 x:4
        does d = vadd_#n(c, vmul_#n(a, splat#w(x), 0, w), 0, w)  lanes w apart  needs mve
    }
    select vector_multiply_add: G_ADD:T(c, p @ G_MUL(a, G_ARM_SPLAT(x))) if one_use(p) => VMLAr_#w(c, a, x);

    for (I, F, name, code) in [
        (VABS, vabs, "vabs.s", 0b1_0011_0), (VNEG, vneg, "vneg.s", 0b1_0011_1), (VCLZ, vclz, "vclz.i", 0b0_0100_1),
        (VQABS, vqabs, "vqabs.s", 0b0_0111_0), (VQNEG, vqneg, "vqneg.s", 0b0_0111_1), (VCLS, vcls, "vcls.s", 0b0_0100_0),
    ] {
        inst I#_#w(out d: QPR, a: QPR) {
            asm  "{name}{w} {d}, {a}"
            bits 1111 1111 1011 size:2 0 code[5]  d:3 0 code[4:0] 100 a:3 0
            does d = F#_#n(a, a, 0, w)  lanes w apart  needs mve
        }
    }
    select vector_abs: G_ABS:T(a) => VABS_#w(a);
    select vector_leading_zeros: G_CTLZ:T(a) => VCLZ_#w(a);
    select vector_negate: G_SUB:T(G_ARM_SPLAT(0), a) => VNEG_#w(a);
    select vector_negate_saturating: G_SSUBSAT:T(G_ARM_SPLAT(0), a) => VQNEG_#w(a);
    select vector_abs_saturating: G_SMAX:T(a, G_SSUBSAT(G_ARM_SPLAT(0), a)) => VQABS_#w(a);
    select vector_leading_signs: G_SUB:T(G_CTLZ(G_XOR(a, G_ASHR(a, G_ARM_SPLAT(const top)))), G_ARM_SPLAT(1)) if top == w - 1
        => VCLS_#w(a);

    for (I, F, G, is_min) in [(VMAXA, vmax, G_UMAX, 0), (VMINA, vmin, G_UMIN, 1)] {
        inst I#_#w(out d: QPR, c: d, a: QPR) {
            asm  "{F}a.s{w} {d}, {a}"
            bits 1110 1110 0011 size:2 11  d:3 is_min:1 1110 1000 a:3 1
            does d = F#u_#n(c, vabs_#n(a, a, 0, w), 0, w)  lanes w apart  needs mve
        }
        select vector_extreme_size: G:T(c, sizes @ G_ABS(a)) if one_use(sizes) => I#_#w(c, a);
    }

    imm lane_shift#w range 1..w;
    for (I, F, name, x, G, u, code, field) in [
        (VSHL, vshl, "vshl", "i", G_SHL, 0, 0b0101, w + k),
        (VSHRS, vshrs, "vshr", "s", G_ASHR, 0, 0b0000, 2 * w - k), (VSHRU, vshru, "vshr", "u", G_LSHR, 1, 0b0000, 2 * w - k),
    ] {
        inst I#i_#w(out d: QPR, a: QPR, k: lane_shift#w) {
            asm  "{name}.{x}{w} {d}, {a}, #{k}"
            bits 111 u:1 1111 10 field:6  d:3 0 code:4 0101 a:3 0
            does d = F#_#n(a, a, k, w)  lanes w apart  needs mve
        }
        inst I#i_#w#_t(out d: QPR, old: d, a: QPR, k: lane_shift#w, p: Predicate) {
            asm  "{name}t.{x}{w} {d}, {a}, #{k}"
            bits 111 u:1 1111 10 field:6  d:3 0 code:4 0101 a:3 0
            does d = by_predicate(p, F#_#n(a, a, k, w), old)  lanes w apart  needs mve
        }
        variant merging: I#i_#w => I#i_#w#_t;
        select vector_shift_imm: G:T(a, G_ARM_SPLAT(const k)) => I#i_#w(a, k);
    }
    // A negative amount shifts to the right.
    for (X, x, is_unsigned, right, extend) in [(S, s, 0, G_ASHR, G_SEXT_INREG), (U, u, 1, G_LSHR, G_ZEXT_INREG)] {
        inst VSHL#X#_#w(out d: QPR, a: QPR, b: QPR) {
            asm  "vshl.{x}{w} {d}, {a}, {b}"
            bits 111 is_unsigned:1 1111 00 size:2 b:3 0  d:3 0 0100 0100 a:3 0
            does d = vshl#x#_#n(a, b, 0, w)  lanes w apart  needs mve
        }
        select vector_shift_right: right:T(a, b) => VSHL#X#_#w(a, VNEG_#w(b));
        select vector_extend_bits: extend:T(a, k) => VSHR#X#i_#w(VSHLi_#w(a, w - k), w - k);
        select vector_extend_top: extend:T(G_LSHR(a, G_ARM_SPLAT(const by)), k) if by + k == w => VSHR#X#i_#w(a, by);
    }
    select vector_shift_left: G_SHL:T(a, b) => VSHLU_#w(a, b);
}

for (T, w, n, half) in [(v8s16, 16, 8, 8), (v4s32, 32, 4, 16)],
    (X, x, is_unsigned, extend) in [(S, s, 0, G_SEXT_INREG), (U, u, 1, G_ZEXT_INREG)] {
    inst VMOVLB#X#_#w(out d: QPR, a: QPR) {
        asm  "vmovlb.{x}{half} {d}, {a}"
        bits 111 is_unsigned:1 1110 101 half:5  d:3 0 1111 0100 a:3 0
        does d = vmovl#x#_#n(a, a, 0, w)  lanes w multiplied  needs mve
    }
    select vector_extend_half: extend:T(a, half) => VMOVLB#X#_#w(a);

    // The products of the bottom halves of lanes, and of their top halves.
    for (I, part, is_top) in [(VMULLB, "b", 0), (VMULLT, "t", 1)] {
        inst I#X#_#w(out d: QPR, a: QPR, b: QPR) {
            asm  "vmull{part}.{x}{half} {d}, {a}, {b}"
            bits 111 is_unsigned:1 1110 000 (half == 16):1 a:3 1  d:3 is_top:1 1110 0000 b:3 0
            does d = vmull#x#_#n(a, b, is_top * half, w)  lanes w multiplied  needs mve
        }
    }
    pattern top_half#X#w(a) { extend(G_LSHR(a, G_ARM_SPLAT(half)), half); }
    select vector_bottom_product: G_MUL:T(extend(a, half), extend(b, half)) => VMULLB#X#_#w(a, b);
    select vector_top_product: G_MUL:T(top_half#X#w(a), top_half#X#w(b)) => VMULLT#X#_#w(a, b);
    pattern narrow_splat#X#w(k) {
        G_ARM_SPLAT(k) if if is_unsigned { known_zero(k) | low_mask(half) == all_ones } else { sign_bits(k) > 32 - half };
    }
    select vector_bottom_scaled: G_MUL:T(extend(a, half), narrow_splat#X#w(k)) => VMULLB#X#_#w(a, VDUP#half(k));
    select vector_top_scaled: G_MUL:T(top_half#X#w(a), narrow_splat#X#w(k)) => VMULLT#X#_#w(a, VDUP#half(k));
}

for (T, w, n) in [(v8s16, 16, 8), (v4s32, 32, 4)] {
    inst VREV#w(out d: QPR, a: QPR) {
        asm  "vrev{w}.8 {d}, {a}"
        bits 1111 1111 1011 0000  d:3 0 000 (w == 16):1 (w == 32):1 100 a:3 0
        does d = vrev_#n(a, a, 0, w)  lanes w apart  needs mve
    }
    legalize G_BSWAP { legal T if has(mve); }
    select vector_swap_bytes: G_BSWAP:T(a) => VREV#w(a);
}

// Each group of lanes in reverse.
for (group, w, T, value) in [
    (32, 16, v8s16, vswap_4(a, a, 0, 32)), (64, 16, v8s16, vswap_twice_2(a, a, 0, 64)), (64, 32, v4s32, vswap_2(a, a, 0, 64)),
] {
    inst VREV#group#_#w(out early d: QPR, a: QPR) {
        asm  "vrev{group}.{w} {d}, {a}"
        bits 1111 1111 1011 (w / 16):2 00  d:3 0 0000 (group == 32):1 100 a:3 0
        does d = value  lanes 32 across  needs mve
    }
    op G_ARM_VREV#group#_#w<V: T>(out d: V, a: V) { does d = value }
    legalize G_ARM_VREV#group#_#w { legal; }
    select vector_reverse_lanes: G_ARM_VREV#group#_#w(a) => VREV#group#_#w(a);
}

// Products of 64 bits, each in two lanes.
for (X, x, is_unsigned) in [(S, s, 0), (U, u, 1)], (I, part, is_top) in [(VMULLB, "b", 0), (VMULLT, "t", 1)],
    value in [vmull#x#_2(a, b, is_top * 32, 64)] {
    inst I#X#_64(out early d: QPR, a: QPR, b: QPR) {
        asm  "vmull{part}.{x}32 {d}, {a}, {b}"
        bits 111 is_unsigned:1 1110 0010 a:3 1  d:3 is_top:1 1110 0000 b:3 0
        does d = value  lanes 32 across  needs mve
    }
    op G_ARM_#I#X<V: v4s32>(out d: V, a: V, b: V) { does d = value }
    legalize G_ARM_#I#X { legal if has(mve); }
    select vector_long_product: G_ARM_#I#X(a, b) => I#X#_64(a, b);
}
