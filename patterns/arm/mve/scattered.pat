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

for (M, m, log, T, w, n, width_code) in [
        (B, "b", 0, v16s8, 8, 16, 0), (B, "b", 0, v8s16, 16, 8, 1), (B, "b", 0, v4s32, 32, 4, 2),
        (H, "h", 1, v8s16, 16, 8, 1), (H, "h", 1, v4s32, 32, 4, 2), (W, "w", 2, v4s32, 32, 4, 2),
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
    op G_ARM_GATHER#M#w<V: T, P: ptr32, I: s32>(out d: V, base: P, offsets: V, mask: I) {
        does d = gathered_#n(base, offsets, mask, 1 << log, w, 0)
    }
    op G_ARM_SCATTER#M#w<V: T, P: ptr32, I: s32>(t: V, base: P, offsets: V, on: I) { does { let by = 0; all } }
    legalize G_ARM_GATHER#M#w, G_ARM_SCATTER#M#w { legal mem(align >= 1 << log); }

    select gather: G_ARM_GATHER#M#w(base, offsets, 0xffff) mem(align >= 1 << log) => VGATHER#M#w(base, offsets, 0);
    select gather_some: G_ARM_GATHER#M#w(base, offsets, mask) mem(align >= 1 << log)
        => VGATHER#M#w#_t(base, offsets, 0, VMSR(mask));
    select scatter: G_ARM_SCATTER#M#w(v, base, offsets, 0xffff) mem(align >= 1 << log)
        => VSCATTER#M#w(v, base, offsets, 0);
    select scatter_some: G_ARM_SCATTER#M#w(v, base, offsets, mask) mem(align >= 1 << log)
        => VSCATTER#M#w#_t(v, base, offsets, 0, VMSR(mask));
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
