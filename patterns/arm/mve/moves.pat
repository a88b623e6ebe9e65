// Copies, splats and single lanes.

inst VMOVQ(out d: QPR, m: QPR) {
    asm  "vmov {d}, {m}"
    bits 1110 1111 0010 m:3 0  d:3 0 0001 0101 m:3 0
    does d = m  lanes 8 multiplied  needs mve
}
role copy: VMOVQ;
inst VMOVQ_t(out d: QPR, old: d, m: QPR, p: Predicate) {
    asm  "vmovt {d}, {m}"
    bits 1110 1111 0010 m:3 0  d:3 0 0001 0101 m:3 0
    does d = by_predicate(p, m, old)  lanes 8 apart  needs mve
}
variant merging: VMOVQ => VMOVQ_t;

fn splat(x, w) = match w { 8 => splat8(x), 16 => splat16(x), _ => splat32(x) };
fn get_lane(v, i, w) = zext(zext(v >> zext(i, 32) * w, w), 32);
fn set_lane(v, x, i, w) = {
    let at = zext(i, 32) * w;
    v & ~(zext(low_mask(w), 128) << at) | zext(zext(x, w), 128) << at
};

/// The low bits of `x` in every lane.
op G_ARM_SPLAT<V: full_vector, T: s32>(out d: V, x: T) { does d = splat(x, width(d)) }
op G_ARM_GET_LANE<T: s32, V: full_vector>(out d: T, v: V, i: number) { does d = get_lane(v, i, width(v)) }
op G_ARM_SET_LANE<V: full_vector, T: s32>(out d: V, v: V, x: T, i: number) { does d = set_lane(v, x, i, width(v)) }

types v8x16 = v8s16 | v8f16;
types v4x32 = v4s32 | v4f32;
for (T, w, n, size, get) in [(v16s8, 8, 16, 0, "u8"), (v8x16, 16, 8, 1, "u16"), (v4x32, 32, 4, 2, "32")] {
    imm lane_of_#n range 0..n;
    inst VDUP#w(out d: QPR, x: GPR) {
        asm  "vdup.{w} {d}, {x}"
        bits 1110 1110 1 (w == 8):1 10 d:3 0  x:4 1011 00 (w == 16):1 1 0000
        does d = splat#w(x)  lanes w apart  needs mve
    }
    inst VDUP#w#_t(out d: QPR, old: d, x: GPR, p: Predicate) {
        asm  "vdupt.{w} {d}, {x}"
        bits 1110 1110 1 (w == 8):1 10 d:3 0  x:4 1011 00 (w == 16):1 1 0000
        does d = by_predicate(p, splat#w(x), old)  lanes w apart  needs mve
    }
    variant merging: VDUP#w => VDUP#w#_t;
    inst VGET#w(out x: GPR, v: QPR, i: lane_of_#n) {
        asm  "vmov.{get} {x}, {v}[{i}]"
        bits 1110 1110 (w != 32):1 (w == 8):1 (i << size)[2] 1 v:3 (i << size)[3]  x:4 1011 0 (i << size | size & 1)[1:0] 1 0000
        does x = get_lane(v, i, w)  lanes w exempt  needs mve
    }
    inst VSET#w(out d: QPR, v: d, x: GPR, i: lane_of_#n) {
        asm  "vmov.{w} {d}[{i}], {x}"
        bits 1110 1110 0 (w == 8):1 (i << size)[2] 0 d:3 (i << size)[3]  x:4 1011 0 (i << size | size & 1)[1:0] 1 0000
        does d = set_lane(v, x, i, w)  lanes w exempt  needs mve
    }
    select splat: G_ARM_SPLAT:T(x) => VDUP#w(x);
    select get_lane: G_ARM_GET_LANE(v:T, i) if i in 0..n => VGET#w(v, i);
    select set_lane: G_ARM_SET_LANE:T(v, x, i) if i in 0..n => VSET#w(v, x, i);
}
select same_vector: G_BITCAST:full_vector(x:full_vector) => x;
select frozen_vector: G_FREEZE:full_vector(x) => COPY(x);

legalize G_ARM_SPLAT, G_ARM_GET_LANE, G_ARM_SET_LANE { legal; }
legalize G_FREEZE { legal full_vector if has(mve); }
legalize G_BITCAST { legal full_vector, full_vector if has(mve); }
// Scalarised code finds its lanes in a built vector. One that is still used after that is made by `build-vectors`.
legalize G_BUILD_VECTOR { custom full_vector if has(mve); }
legalize G_EXTRACT_VECTOR_ELT { custom any, full_vector if has(mve); }

// Lanes that count up or down from `start`.
imm lane_step(v) range 1..9 if is_power_of_two(v) encode ctz(v);
fn steps_1(start, step, w) = zext(start, w);
for (n, m) in doublings {
    fn steps_#n(start, step, w) = steps_#m(start + m * step, step, w) ++ steps_#m(start, step, w);
}
for (I, name, is_down, by) in [(VIDUP, "vidup", 0, step), (VDDUP, "vddup", 1, -step)],
    steps in [match width(d) { 8 => steps_16(start, by, 8), 16 => steps_8(start, by, 16), _ => steps_4(start, by, 32) }] {
    op G_ARM_#I<V: int_vector, T: s32>(out d: V, start: T, step: lane_step) { does d = steps }
    /// It also gives the number that would come next.
    op G_ARM_#I#_ON<V: int_vector, T: s32>(out d: V, out next: T, start: T, step: lane_step) {
        does { d = steps; next = start + 128 / width(d) * by }
    }
    legalize G_ARM_#I, G_ARM_#I#_ON { legal if has(mve); }
    for (T, w, n, size) in lane_sizes {
        inst I#w(out d: QPR, out next: Even, start: next, step: lane_step) {
            asm  "{name}.u{w} {d}, {start}, #{step}"
            bits 1110 1110 00 size:2 start[3:1] 1  d:3 is_down:1 1111 step[1] 110 111 step[0]
            does { d = steps_#n(start, by, w); next = start + n * by }  lanes w apart  needs mve
        }
        select count_lanes: G_ARM_#I:T(start, step) => { let (lanes, _next) = I#w(start, step); lanes };
        select count_lanes_on: G_ARM_#I#_ON:T(start, step) => I#w(start, step);
    }
}

// Lanes that count round a buffer of `end` bytes. `_ring_4` gives four lanes, and `_after_4` the number that comes next.
for (I, name, is_down, following) in [
    (VIWDUP, viwdup, 0, if at + step == end { at & 0 } else { at + step }), (VDWDUP, vdwdup, 1, (if at == 0 { end } else { at }) - step),
] {
    fn name#_after_1(at, end, step) = following;
    fn name#_ring_1(at, end, step, w) = zext(at, w);
    for (n, m) in doublings {
        fn name#_after_#n(at, end, step) = name#_after_#m(name#_after_#m(at, end, step), end, step);
        fn name#_ring_#n(at, end, step, w) = name#_ring_#m(name#_after_#m(at, end, step), end, step, w) ++ name#_ring_#m(at, end, step, w);
    }
    for (T, w, n, size) in lane_sizes, meaning in [{ d = name#_ring_#n(start, end, step, w); next = name#_after_#n(start, end, step) }] {
        inst I#w(out d: QPR, out next: Even, start: next, end: Odd, step: lane_step) {
            asm  "{name}.u{w} {d}, {start}, {end}, #{step}"
            bits 1110 1110 00 size:2 start[3:1] 1  d:3 is_down:1 1111 step[1] 110 end[3:1] step[0]
            does meaning  lanes w across  needs mve
        }
        op G_ARM_#I#w<V: T, N: s32>(out d: V, out next: N, start: N, end: N, step: lane_step) { does meaning }
        legalize G_ARM_#I#w { legal if has(mve); }
        select count_round: G_ARM_#I#w(start, end, step) => I#w(start, end, step);
    }
}
