// Loads and stores of vectors, whose lanes may be narrower in memory. A form with `_t` brings its own VPST: it does
// not touch the memory of the lanes that its predicate turns off, and loads zero into them. `tail.pat` explains `_u`.

for log in [0, 1, 2] {
    imm vector_offset#log(v) range -127 << log..(127 << log) + 1 step 1 << log
        encode if v < 0 { -v >> log } else { 0x80 + (v >> log) };
}

fn lanes_at_1(at, p, bytes, w, is_signed) =
    if !p[0] { zext(0, w) } else if is_signed { sext(load(at, bytes), w) } else { zext(load(at, bytes), w) };
for (n, m) in doublings {
    fn lanes_at_#n(at, p, bytes, w, is_signed) = {
        let first = lanes_at_#m(at, p, bytes, w, is_signed);
        lanes_at_#m(at + m * bytes, p >> m * w / 8, bytes, w, is_signed) ++ first
    };
}

// What follows the base in assembly, the P and W bits, and the address.
list vector_writebacks = [(pre, ", #{offset}]!", 1, base + offset), (post, "], #{offset}", 0, base)];
// The size in memory, and then in the register. Only those of one size can use the high registers as a base.
list vector_loads = [
    (B, "b", 0, v16s8, 8, 16, 0, "", "u", 0, Base, GPR), (H, "h", 1, v8s16, 16, 8, 1, "", "u", 0, Base, GPR),
    (W, "w", 2, v4s32, 32, 4, 2, "", "u", 0, Base, GPR),
    (B, "b", 0, v8s16, 16, 8, 1, S16, "s", 1, Low, Low), (B, "b", 0, v8s16, 16, 8, 1, U16, "u", 0, Low, Low),
    (B, "b", 0, v4s32, 32, 4, 2, S32, "s", 1, Low, Low), (B, "b", 0, v4s32, 32, 4, 2, U32, "u", 0, Low, Low),
    (H, "h", 1, v4s32, 32, 4, 2, S32, "s", 1, Low, Low), (H, "h", 1, v4s32, 32, 4, 2, U32, "u", 0, Low, Low),
];
list vector_stores = [
    (B, "b", 0, v16s8, 8, 16, 0, "", Base, GPR), (H, "h", 1, v8s16, 16, 8, 1, "", Base, GPR),
    (W, "w", 2, v4s32, 32, 4, 2, "", Base, GPR),
    (B, "b", 0, v8s16, 16, 8, 1, 16, Low, Low), (B, "b", 0, v4s32, 32, 4, 2, 32, Low, Low),
    (H, "h", 1, v4s32, 32, 4, 2, 32, Low, Low),
];

fn base_field(base, log, size) = if log == size { base } else { 8 * log + base };

for (M, m, log, T, w, n, width_code, Into, x, is_signed, Fixed, Moving) in vector_loads,
    u in [log != width_code && !is_signed], rn in [base_field(base, log, width_code)], whole in [log == width_code] {
    inst VLDR#M#Into(out t: QPR, base: Fixed, offset: vector_offset#log) {
        asm  "vldr{m}.{x}{w} {t}, [{base}, #{offset}]"
        bits 111 u:1 1101 offset[7] 001 rn:4  t:3 whole:1 111 width_code:2 offset[6:0]
        does t = lanes_at_#n(base + offset, 0xffff, 1 << log, w, is_signed)  aligned 1 << log  needs mve
    }
    inst VLDR#M#Into#_t(out t: QPR, base: Fixed, offset: vector_offset#log, p: Predicate) {
        asm  "vpst" "vldr{m}t.{x}{w} {t}, [{base}, #{offset}]"
        bits (0xfe710f4d):32  111 u:1 1101 offset[7] 001 rn:4  t:3 whole:1 111 width_code:2 offset[6:0]
        does t = lanes_at_#n(base + offset, p, 1 << log, w, is_signed)  aligned 1 << log  needs mve
    }
    inst VLDR#M#Into#_u(out t: QPR, base: Fixed, offset: vector_offset#log, p: Predicate) {
        asm  "vldr{m}.{x}{w} {t}, [{base}, #{offset}]"
        bits 111 u:1 1101 offset[7] 001 rn:4  t:3 whole:1 111 width_code:2 offset[6:0]
        does t = lanes_at_#n(base + offset, p, 1 << log, w, is_signed)  aligned 1 << log  needs mve, v8_1m
    }
    for (Mode, rest, is_pre, address) in vector_writebacks {
        inst VLDR#M#Into#_#Mode(out t: QPR, out next: Moving, base: next, offset: vector_offset#log) {
            asm  "vldr{m}.{x}{w} {t}, [{base}{rest}"
            bits 111 u:1 110 is_pre:1 offset[7] 011 rn:4  t:3 whole:1 111 width_code:2 offset[6:0]
            does { t = lanes_at_#n(address, 0xffff, 1 << log, w, is_signed); next = base + offset }
            aligned 1 << log  needs mve
        }
        inst VLDR#M#Into#_#Mode#_t(out t: QPR, out next: Moving, base: next, offset: vector_offset#log, p: Predicate) {
            asm  "vpst" "vldr{m}t.{x}{w} {t}, [{base}{rest}"
            bits (0xfe710f4d):32  111 u:1 110 is_pre:1 offset[7] 011 rn:4  t:3 whole:1 111 width_code:2 offset[6:0]
            does { t = lanes_at_#n(address, p, 1 << log, w, is_signed); next = base + offset }
            aligned 1 << log  needs mve
        }
        inst VLDR#M#Into#_#Mode#_u(out t: QPR, out next: Moving, base: next, offset: vector_offset#log, p: Predicate) {
            asm  "vldr{m}.{x}{w} {t}, [{base}{rest}"
            bits 111 u:1 110 is_pre:1 offset[7] 011 rn:4  t:3 whole:1 111 width_code:2 offset[6:0]
            does { t = lanes_at_#n(address, p, 1 << log, w, is_signed); next = base + offset }
            aligned 1 << log  needs mve, v8_1m
        }
    }
    op G_ARM_VLDR#M#Into<V: T, P: ptr32, I: s32>(out d: V, at: P, mask: I) {
        does d = lanes_at_#n(at, mask, 1 << log, w, is_signed)
    }
    legalize G_ARM_VLDR#M#Into { legal mem(align >= 1 << log); }
    select load_lanes: G_ARM_VLDR#M#Into(offset_address(base, offset), 0xffff) mem(align >= 1 << log)
        => VLDR#M#Into(base, offset);
    select load_some_lanes: G_ARM_VLDR#M#Into(offset_address(base, offset), mask) mem(align >= 1 << log)
        => VLDR#M#Into#_t(base, offset, VMSR(mask));
}

// Each step stores twice as many lanes of `t` at `at` as the one before.
for (M, m, log, T, w, n, width_code, From, Fixed, Moving) in vector_stores,
    rn in [base_field(base, log, width_code)], whole in [log == width_code],
    one in [if on[0] { store(at, zext(t, 8 << log)) }],
    two in [{ one; let at = at + (1 << log); let t = t >> w; let on = on >> w / 8; one }],
    four in [{ two; let at = at + (2 << log); let t = t >> 2 * w; let on = on >> w / 4; two }],
    eight in [{ four; let at = at + (4 << log); let t = t >> 4 * w; let on = on >> w / 2; four }],
    sixteen in [{ eight; let at = at + (8 << log); let t = t >> 8 * w; let on = on >> w; eight }],
    all in [if n == 4 { four } else if n == 8 { eight } else { sixteen }] {
    inst VSTR#M#From(t: QPR, base: Fixed, offset: vector_offset#log) {
        asm  "vstr{m}.{w} {t}, [{base}, #{offset}]"
        bits 1110 1101 offset[7] 000 rn:4  t:3 whole:1 111 width_code:2 offset[6:0]
        does { let at = base + offset; let on = 0xffff; all }  aligned 1 << log  needs mve
    }
    inst VSTR#M#From#_t(t: QPR, base: Fixed, offset: vector_offset#log, on: Predicate) {
        asm  "vpst" "vstr{m}t.{w} {t}, [{base}, #{offset}]"
        bits (0xfe710f4d):32  1110 1101 offset[7] 000 rn:4  t:3 whole:1 111 width_code:2 offset[6:0]
        does { let at = base + offset; all }  aligned 1 << log  needs mve
    }
    inst VSTR#M#From#_u(t: QPR, base: Fixed, offset: vector_offset#log, on: Predicate) {
        asm  "vstr{m}.{w} {t}, [{base}, #{offset}]"
        bits 1110 1101 offset[7] 000 rn:4  t:3 whole:1 111 width_code:2 offset[6:0]
        does { let at = base + offset; all }  aligned 1 << log  needs mve, v8_1m
    }
    for (Mode, rest, is_pre, address) in vector_writebacks {
        inst VSTR#M#From#_#Mode(out next: Moving, t: QPR, base: next, offset: vector_offset#log) {
            asm  "vstr{m}.{w} {t}, [{base}{rest}"
            bits 1110 110 is_pre:1 offset[7] 010 rn:4  t:3 whole:1 111 width_code:2 offset[6:0]
            does { let at = address; let on = 0xffff; all; next = base + offset }  aligned 1 << log  needs mve
        }
        inst VSTR#M#From#_#Mode#_t(out next: Moving, t: QPR, base: next, offset: vector_offset#log, on: Predicate) {
            asm  "vpst" "vstr{m}t.{w} {t}, [{base}{rest}"
            bits (0xfe710f4d):32  1110 110 is_pre:1 offset[7] 010 rn:4  t:3 whole:1 111 width_code:2 offset[6:0]
            does { let at = address; all; next = base + offset }  aligned 1 << log  needs mve
        }
        inst VSTR#M#From#_#Mode#_u(out next: Moving, t: QPR, base: next, offset: vector_offset#log, on: Predicate) {
            asm  "vstr{m}.{w} {t}, [{base}{rest}"
            bits 1110 110 is_pre:1 offset[7] 010 rn:4  t:3 whole:1 111 width_code:2 offset[6:0]
            does { let at = address; all; next = base + offset }  aligned 1 << log  needs mve, v8_1m
        }
    }
    op G_ARM_VSTR#M#From<V: T, P: ptr32, I: s32>(t: V, at: P, on: I) { does all }
    legalize G_ARM_VSTR#M#From { legal mem(align >= 1 << log); }
    select store_lanes: G_ARM_VSTR#M#From:T(v, offset_address(base, offset), 0xffff) mem(align >= 1 << log)
        => VSTR#M#From(v, base, offset);
    select store_some_lanes: G_ARM_VSTR#M#From:T(v, offset_address(base, offset), mask) mem(align >= 1 << log)
        => VSTR#M#From#_t(v, base, offset, VMSR(mask));
}

// The bytes are the same whatever the lanes, so the alignment chooses: larger lanes reach further.
legalize G_LOAD, G_STORE { legal full_vector mem(size == 16, !atomic) if has(mve); }
for (M, test) in [(B, align == 1), (H, align == 2), (W, align >= 4)] {
    select load_vector: G_LOAD:full_vector(offset_address(base, offset)) mem(size == 16, test) => VLDR#M(base, offset);
    select store_vector: G_STORE:full_vector(v, offset_address(base, offset)) mem(size == 16, test)
        => VSTR#M(v, base, offset);
}

// ---- Four lanes, each at its own offset from `base`

fn gathered_lane(base, offsets, p, bytes, i) = lanes_at_1(base + zext(offsets >> 32 * i, 32), p >> 4 * i, bytes, 32, 0);
fn gathered(base, offsets, p, bytes) = gathered_lane(base, offsets, p, bytes, 3) ++ gathered_lane(base, offsets, p, bytes, 2)
    ++ gathered_lane(base, offsets, p, bytes, 1) ++ gathered_lane(base, offsets, p, bytes, 0);

for (M, m, log) in [(B, "b", 0), (H, "h", 1), (W, "w", 2)],
    one in [if on[0] { store(base + offsets[31:0], zext(t, 8 << log)) }],
    two in [{ one; let offsets = offsets >> 32; let t = t >> 32; let on = on >> 4; one }],
    all in [{ two; let offsets = offsets >> 64; let t = t >> 64; let on = on >> 8; two }] {
    inst VGATHER#M(out early t: QPR, base: GPR, offsets: QPR) {
        asm  "vldr{m}.u32 {t}, [{base}, {offsets}]"
        bits 1111 1100 1001 base:4  t:3 0 1111 0 log[1] 0 log[0] offsets:3 0
        does t = gathered(base, offsets, 0xffff, 1 << log)  aligned 1 << log  needs mve
    }
    inst VGATHER#M#_t(out early t: QPR, base: GPR, offsets: QPR, p: Predicate) {
        asm  "vpst" "vldr{m}t.u32 {t}, [{base}, {offsets}]"
        bits (0xfe710f4d):32  1111 1100 1001 base:4  t:3 0 1111 0 log[1] 0 log[0] offsets:3 0
        does t = gathered(base, offsets, p, 1 << log)  aligned 1 << log  needs mve
    }
    inst VGATHER#M#_u(out early t: QPR, base: GPR, offsets: QPR, p: Predicate) {
        asm  "vldr{m}.u32 {t}, [{base}, {offsets}]"
        bits 1111 1100 1001 base:4  t:3 0 1111 0 log[1] 0 log[0] offsets:3 0
        does t = gathered(base, offsets, p, 1 << log)  aligned 1 << log  needs mve, v8_1m
    }
    inst VSCATTER#M(t: QPR, base: GPR, offsets: QPR) {
        asm  "vstr{m}.32 {t}, [{base}, {offsets}]"
        bits 1110 1100 1000 base:4  t:3 0 1111 0 log[1] 0 log[0] offsets:3 0
        does { let on = 0xffff; all }  aligned 1 << log  needs mve
    }
    inst VSCATTER#M#_t(t: QPR, base: GPR, offsets: QPR, on: Predicate) {
        asm  "vpst" "vstr{m}t.32 {t}, [{base}, {offsets}]"
        bits (0xfe710f4d):32  1110 1100 1000 base:4  t:3 0 1111 0 log[1] 0 log[0] offsets:3 0
        does all  aligned 1 << log  needs mve
    }
    inst VSCATTER#M#_u(t: QPR, base: GPR, offsets: QPR, on: Predicate) {
        asm  "vstr{m}.32 {t}, [{base}, {offsets}]"
        bits 1110 1100 1000 base:4  t:3 0 1111 0 log[1] 0 log[0] offsets:3 0
        does all  aligned 1 << log  needs mve, v8_1m
    }
    op G_ARM_GATHER#M<V: v4s32, P: ptr32, I: s32>(out d: V, base: P, offsets: V, mask: I) {
        does d = gathered(base, offsets, mask, 1 << log)
    }
    op G_ARM_SCATTER#M<V: v4s32, P: ptr32, I: s32>(t: V, base: P, offsets: V, on: I) { does all }
    legalize G_ARM_GATHER#M, G_ARM_SCATTER#M { legal mem(align >= 1 << log); }
    select gather: G_ARM_GATHER#M(base, offsets, 0xffff) mem(align >= 1 << log) => VGATHER#M(base, offsets);
    select gather_some: G_ARM_GATHER#M(base, offsets, mask) mem(align >= 1 << log)
        => VGATHER#M#_t(base, offsets, VMSR(mask));
    select scatter: G_ARM_SCATTER#M(v, base, offsets, 0xffff) mem(align >= 1 << log) => VSCATTER#M(v, base, offsets);
    select scatter_some: G_ARM_SCATTER#M(v, base, offsets, mask) mem(align >= 1 << log)
        => VSCATTER#M#_t(v, base, offsets, VMSR(mask));
}
