// Gathers and scatters: each lane is at its own offset from `base`. The memory operand describes any one of them.

fn gathered_1(base, offsets, p, bytes, w, by) = lanes_at_1(base + (zext(zext(offsets, w), 32) << by), p, bytes, w, 0);
for (n, m) in doublings {
    fn gathered_#n(base, offsets, p, bytes, w, by) = {
        let first = gathered_#m(base, offsets, p, bytes, w, by);
        gathered_#m(base, offsets >> m * w, p >> m * w / 8, bytes, w, by) ++ first
    };
}

// Offsets count bytes or elements.
for log in [0, 1, 2] {
    imm offset_shift#log(v) range 0..log + 1 if v == 0 || v == log encode v != 0;
}
imm scaling range 1..3;

// In lanes of 32 bits, a shift before the access says the same as offsets that count elements.
list only_bytes = [("", 0)];
list bytes_or_elements = [("", 0), (_ELEMENTS, 1)];

for (M, m, log, T, w, n, width_code, units) in [
        (B, "b", 0, v16s8, 8, 16, 0, only_bytes), (B, "b", 0, v8s16, 16, 8, 1, only_bytes), (B, "b", 0, v4s32, 32, 4, 2, only_bytes),
        (H, "h", 1, v8s16, 16, 8, 1, bytes_or_elements), (H, "h", 1, v4s32, 32, 4, 2, only_bytes), (W, "w", 2, v4s32, 32, 4, 2, only_bytes),
    ],
    one in [if on[0] { store(base + (zext(zext(offsets, w), 32) << by), zext(t, 8 << log)) }],
    two in [{ one; let offsets = offsets >> w; let t = t >> w; let on = on >> w / 8; one }],
    four in [{ two; let offsets = offsets >> 2 * w; let t = t >> 2 * w; let on = on >> w / 4; two }],
    eight in [{ four; let offsets = offsets >> 4 * w; let t = t >> 4 * w; let on = on >> w / 2; four }],
    sixteen in [{ eight; let offsets = offsets >> 8 * w; let t = t >> 8 * w; let on = on >> w; eight }],
    all in [if n == 4 { four } else if n == 8 { eight } else { sixteen }] {
    inst VGATHER#M#w(out early t: QPR, base: GPR, offsets: QPR, by: offset_shift#log) {
        asm  "vldr{m}.u{w} {t}, [{base}, {offsets}{, uxtw #{log} if scaling(by)}]"
        bits 1111 1100 1001 base:4  t:3 0 111 width_code:2 log[1] 0 log[0] offsets:3 by:1
        does t = gathered_#n(base, offsets, 0xffff, 1 << log, w, by)  aligned 1 << log  lanes w apart  needs mve
    }
    inst VGATHER#M#w#_t(out early t: QPR, base: GPR, offsets: QPR, by: offset_shift#log, p: Predicate) {
        asm  "vldr{m}t.u{w} {t}, [{base}, {offsets}{, uxtw #{log} if scaling(by)}]"
        bits 1111 1100 1001 base:4  t:3 0 111 width_code:2 log[1] 0 log[0] offsets:3 by:1
        does t = gathered_#n(base, offsets, p, 1 << log, w, by)  aligned 1 << log  lanes w apart  needs mve
    }
    inst VSCATTER#M#w(t: QPR, base: GPR, offsets: QPR, by: offset_shift#log) {
        asm  "vstr{m}.{w} {t}, [{base}, {offsets}{, uxtw #{log} if scaling(by)}]"
        bits 1110 1100 1000 base:4  t:3 0 111 width_code:2 log[1] 0 log[0] offsets:3 by:1
        does { let on = 0xffff; all }  aligned 1 << log  lanes w apart  needs mve
    }
    inst VSCATTER#M#w#_t(t: QPR, base: GPR, offsets: QPR, by: offset_shift#log, on: Predicate) {
        asm  "vstr{m}t.{w} {t}, [{base}, {offsets}{, uxtw #{log} if scaling(by)}]"
        bits 1110 1100 1000 base:4  t:3 0 111 width_code:2 log[1] 0 log[0] offsets:3 by:1
        does all  aligned 1 << log  lanes w apart  needs mve
    }
    for I in [VGATHER, VSCATTER] { variant predicated: I#M#w => I#M#w#_t; }
    for (Of, scale) in units {
        op G_ARM_GATHER#M#w#Of<V: T, P: ptr32, I: s32>(out d: V, base: P, offsets: V, mask: I) {
            does d = gathered_#n(base, offsets, mask, 1 << log, w, scale)
        }
        op G_ARM_SCATTER#M#w#Of<V: T, P: ptr32, I: s32>(t: V, base: P, offsets: V, on: I) { does { let by = scale; all } }
        legalize G_ARM_GATHER#M#w#Of, G_ARM_SCATTER#M#w#Of { legal mem(align >= 1 << log); }

        select gather: G_ARM_GATHER#M#w#Of(base, offsets, 0xffff) mem(align >= 1 << log) => VGATHER#M#w(base, offsets, scale);
        select gather_some: G_ARM_GATHER#M#w#Of(base, offsets, mask) mem(align >= 1 << log)
            => VGATHER#M#w#_t(base, offsets, scale, VMSR(mask));
        select scatter: G_ARM_SCATTER#M#w#Of(v, base, offsets, 0xffff) mem(align >= 1 << log)
            => VSCATTER#M#w(v, base, offsets, scale);
        select scatter_some: G_ARM_SCATTER#M#w#Of(v, base, offsets, mask) mem(align >= 1 << log)
            => VSCATTER#M#w#_t(v, base, offsets, scale, VMSR(mask));
    }
}

// Narrower lanes would lose bits in the shift, which the instruction keeps.
for (M, log) in [(H32, 1), (W32, 2)] {
    pattern scaled#M(indices) { G_SHL(indices, G_ARM_SPLAT(log)); }
    select gather_elements: G_ARM_GATHER#M(base, scaled#M(indices), 0xffff) mem(align >= 1 << log)
        => VGATHER#M(base, indices, log);
    select gather_some_elements: G_ARM_GATHER#M(base, scaled#M(indices), mask) mem(align >= 1 << log)
        => VGATHER#M#_t(base, indices, log, VMSR(mask));
    select scatter_elements: G_ARM_SCATTER#M(v, base, scaled#M(indices), 0xffff) mem(align >= 1 << log)
        => VSCATTER#M(v, base, indices, log);
    select scatter_some_elements: G_ARM_SCATTER#M(v, base, scaled#M(indices), mask) mem(align >= 1 << log)
        => VSCATTER#M#_t(v, base, indices, log, VMSR(mask));
}

// The offsets of the words of two lanes of 64 bits. Only the low word of such a lane's offset counts.
fn word_offsets(x) = x[95:64] + 4 ++ x[95:64] ++ x[31:0] + 4 ++ x[31:0];
op G_ARM_WORD_OFFSETS<V: v4s32>(out d: V, a: V) { does d = word_offsets(a) }
legalize G_ARM_WORD_OFFSETS { legal if has(mve); }
select word_offsets: G_ARM_WORD_OFFSETS(a) => VSET32(VSET32(a, ADDri(VGET32(a, 0), 4), 1), ADDri(VGET32(a, 2), 4), 3);

for store_words in [{
    store(base + offsets[31:0], t[31:0]); store(base + offsets[63:32], t[63:32]);
    store(base + offsets[95:64], t[95:64]); store(base + offsets[127:96], t[127:96])
}] {
    inst VGATHERD(out early t: QPR, base: GPR, pair: QPR) {
        asm  "vldrd.u64 {t}, [{base}, {pair}]"
        bits 1111 1100 1001 base:4  t:3 0 1111 1101 pair:3 0
        does t = gathered_4(base, word_offsets(pair), 0xffff, 4, 32, 0)  aligned 4  lanes 64 apart  needs mve
    }
    inst VSCATTERD(t: QPR, base: GPR, pair: QPR) {
        asm  "vstrd.64 {t}, [{base}, {pair}]"
        bits 1110 1100 1000 base:4  t:3 0 1111 1101 pair:3 0
        does { let offsets = word_offsets(pair); store_words }  aligned 4  lanes 64 apart  needs mve
    }

    // Each lane holds an address.
    inst VGATHER_at(out early t: QPR, offsets: QPR, base: vector_offset2) {
        asm  "vldrw.u32 {t}, [{offsets}, #{base}]"
        bits 1111 1101 base[7] 001 offsets:3 0  t:3 1 1110 0 base[6:0]
        does t = gathered_4(zext(0, 32), vadd_4(offsets, splat32(base), 0, 32), 0xffff, 4, 32, 0)
        aligned 4  lanes 32 apart  needs mve
    }
    inst VSCATTER_at(t: QPR, offsets: QPR, base: vector_offset2) {
        asm  "vstrw.32 {t}, [{offsets}, #{base}]"
        bits 1111 1101 base[7] 000 offsets:3 0  t:3 1 1110 0 base[6:0]
        does store_words  aligned 4  lanes 32 apart  needs mve
    }
}
select gather_pair: G_ARM_GATHERW32(base, G_ARM_WORD_OFFSETS(pair), 0xffff) mem(align >= 4) => VGATHERD(base, pair);
select scatter_pair: G_ARM_SCATTERW32(v, base, G_ARM_WORD_OFFSETS(pair), 0xffff) mem(align >= 4) => VSCATTERD(v, base, pair);
select gather_near: G_ARM_GATHERW32(0, G_ADD(at, G_ARM_SPLAT(const k)), 0xffff) mem(align >= 4) => VGATHER_at(at, k);
select scatter_near: G_ARM_SCATTERW32(v, 0, G_ADD(at, G_ARM_SPLAT(const k)), 0xffff) mem(align >= 4) => VSCATTER_at(v, at, k);
