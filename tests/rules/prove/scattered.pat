include "../machine.pat";

// Two halfwords, each at its own offset.
fn two_lanes(base, offsets) = load16(base + zext(offsets[31:16], 32)) ++ load16(base + zext(offsets[15:0], 32));
op G_GATHER2<T: s32, P: ptr32>(out d: T, base: P, offsets: T) { does d = two_lanes(base, offsets) }
inst GATHER(out d: GPR, a: GPR, b: GPR) { asm "gather {d}, {a}, {b}"  bits (13):8 d:8 a:8 b:8  does d = two_lanes(a, b)  aligned 2 }

select right: G_GATHER2(p, offsets) mem(size == 2, align >= 2, space == 0) => GATHER(p, offsets);
select misaligned: G_GATHER2(p, offsets) mem(space == 1) => GATHER(p, offsets);
select as_one_range: G_GATHER2(p, offsets) mem(align >= 2, space == 2) => GATHER(p, offsets) mem(size = 4);
select never_of_all_lanes: G_GATHER2(p, offsets) mem(size == 4, align >= 2, space == 3) => GATHER(p, offsets);
