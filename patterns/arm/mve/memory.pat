// Loads and stores of vectors, whose lanes may be narrower in memory. A form with `_t` does not touch the memory of
// the lanes that its predicate turns off, and loads zero into them.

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
        does t = lanes_at_#n(base + offset, 0xffff, 1 << log, w, is_signed)  aligned 1 << log  lanes w apart  needs mve
    }
    inst VLDR#M#Into#_t(out t: QPR, base: Fixed, offset: vector_offset#log, p: Predicate) {
        asm  "vldr{m}t.{x}{w} {t}, [{base}, #{offset}]"
        bits 111 u:1 1101 offset[7] 001 rn:4  t:3 whole:1 111 width_code:2 offset[6:0]
        does t = lanes_at_#n(base + offset, p, 1 << log, w, is_signed)  aligned 1 << log  lanes w apart  needs mve
    }
    variant predicated: VLDR#M#Into => VLDR#M#Into#_t;
    for (Mode, rest, is_pre, address) in vector_writebacks {
        inst VLDR#M#Into#_#Mode(out t: QPR, out next: Moving, base: next, offset: vector_offset#log) {
            asm  "vldr{m}.{x}{w} {t}, [{base}{rest}"
            bits 111 u:1 110 is_pre:1 offset[7] 011 rn:4  t:3 whole:1 111 width_code:2 offset[6:0]
            does { t = lanes_at_#n(address, 0xffff, 1 << log, w, is_signed); next = base + offset }
            aligned 1 << log  lanes w apart  needs mve
        }
        inst VLDR#M#Into#_#Mode#_t(out t: QPR, out next: Moving, base: next, offset: vector_offset#log, p: Predicate) {
            asm  "vldr{m}t.{x}{w} {t}, [{base}{rest}"
            bits 111 u:1 110 is_pre:1 offset[7] 011 rn:4  t:3 whole:1 111 width_code:2 offset[6:0]
            does { t = lanes_at_#n(address, p, 1 << log, w, is_signed); next = base + offset }
            aligned 1 << log  lanes w apart  needs mve
        }
        variant Mode: VLDR#M#Into => VLDR#M#Into#_#Mode;
        variant Mode: VLDR#M#Into#_t => VLDR#M#Into#_#Mode#_t;
        variant predicated: VLDR#M#Into#_#Mode => VLDR#M#Into#_#Mode#_t;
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
        does { let at = base + offset; let on = 0xffff; all }  aligned 1 << log  lanes w apart  needs mve
    }
    inst VSTR#M#From#_t(t: QPR, base: Fixed, offset: vector_offset#log, on: Predicate) {
        asm  "vstr{m}t.{w} {t}, [{base}, #{offset}]"
        bits 1110 1101 offset[7] 000 rn:4  t:3 whole:1 111 width_code:2 offset[6:0]
        does { let at = base + offset; all }  aligned 1 << log  lanes w apart  needs mve
    }
    variant predicated: VSTR#M#From => VSTR#M#From#_t;
    for (Mode, rest, is_pre, address) in vector_writebacks {
        inst VSTR#M#From#_#Mode(out next: Moving, t: QPR, base: next, offset: vector_offset#log) {
            asm  "vstr{m}.{w} {t}, [{base}{rest}"
            bits 1110 110 is_pre:1 offset[7] 010 rn:4  t:3 whole:1 111 width_code:2 offset[6:0]
            does { let at = address; let on = 0xffff; all; next = base + offset }
            aligned 1 << log  lanes w apart  needs mve
        }
        inst VSTR#M#From#_#Mode#_t(out next: Moving, t: QPR, base: next, offset: vector_offset#log, on: Predicate) {
            asm  "vstr{m}t.{w} {t}, [{base}{rest}"
            bits 1110 110 is_pre:1 offset[7] 010 rn:4  t:3 whole:1 111 width_code:2 offset[6:0]
            does { let at = address; all; next = base + offset }  aligned 1 << log  lanes w apart  needs mve
        }
        variant Mode: VSTR#M#From => VSTR#M#From#_#Mode;
        variant Mode: VSTR#M#From#_t => VSTR#M#From#_#Mode#_t;
        variant predicated: VSTR#M#From#_#Mode => VSTR#M#From#_#Mode#_t;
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

role spill: VSTRW;
role reload: VLDRW;
addressing full_vector { offsets -127..128; steps -127..128; }
