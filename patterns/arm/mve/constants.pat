// Constants that an instruction holds: one byte, at the same place in each lane.

fn lane_bits(k, w) = zext(zext(k, w), 64);
fn byte_place(v) = if v == 0 { 0 } else { ctz(v) & 24 };

for (T, w, mode) in [(v16s8, 8, 0b1110), (v8x16, 16, 0b1000), (v4x32, 32, 0b0000)] {
    imm placed_byte#w(v): 64 range 0..1 << w if v >> byte_place(v) < 256 encode (v >> byte_place(v)) + 32 * byte_place(v);
    bits with_byte#w(d, k, inverts, combines) =
        111 k[7] 1111 1000 0 k[6:4]  d:3 0 mode[3] (mode[2:1] | k[9:8]):2 combines:1 01 inverts:1 1 k[3:0];
    inst VMOVi#w(out d: QPR, k: placed_byte#w) {
        asm "vmov.i{w} {d}, #{k}"  bits with_byte#w(d, k, 0, 0)  does d = splat#w(k)  lanes w apart  needs mve
    }
    select splat_byte: G_ARM_SPLAT:T(const k) => VMOVi#w(lane_bits(k, w));
}

for (T, Whole, w) in [(v8x16, v8s16, 16), (v4x32, v4s32, 32)] {
    inst VMVNi#w(out d: QPR, k: placed_byte#w) {
        asm "vmvn.i{w} {d}, #{k}"  bits with_byte#w(d, k, 1, 0)  does d = ~splat#w(k)  lanes w apart  needs mve
    }
    select splat_inverted_byte: G_ARM_SPLAT:T(const k) if !placed_byte#w(lane_bits(k, w)) => VMVNi#w(lane_bits(~k, w));

    for (I, name, G, inverts, value, byte) in [(VORR, "vorr", G_OR, 0, a | splat#w(k), c), (VBIC, "vbic", G_AND, 1, a & ~splat#w(k), ~c)] {
        inst I#i#w(out d: QPR, a: d, k: placed_byte#w) {
            asm "{name}.i{w} {d}, #{k}"  bits with_byte#w(d, k, inverts, 1)  does d = value  lanes w apart  needs mve
        }
        select vector_logic_with_byte: G:Whole(a, G_ARM_SPLAT(const c)) if one_use(a) && !is_phi(a) => I#i#w(a, lane_bits(byte, w));
    }
}
