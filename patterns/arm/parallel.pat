// What the parallel DSP pass makes beside the operations of the intrinsics.

// A sum that starts from nothing.
for (Adding, I) in [(SMLAD, SMUAD), (SMLADX, SMUADX), (SMLSD, SMUSD), (SMLSDX, SMUSDX), (USADA8, USAD8)] {
    select first_of_sum: G_ARM_#Adding(a, b, 0) => I(a, b);
}

// A generic operation on each lane. Its instructions set the GE flags, so the pass makes none where SEL may read those.
fn lane_add(a, b) = a + b;
fn lane_sub(a, b) = a - b;
fn lane_umin(a, b) = if a <u b { a } else { b };
fn lane_umax(a, b) = if a <u b { b } else { a };

for (NAME, f) in [(ADD, lane_add), (SUB, lane_sub), (UMIN, lane_umin), (UMAX, lane_umax), (SMIN, min), (SMAX, max)] {
    op G_ARM_LANES_#NAME#8<T: s32>(out d: T, a: T, b: T) {
        does {
            d = f(a[31:24], b[31:24]) ++ f(a[23:16], b[23:16]) ++ f(a[15:8], b[15:8]) ++ f(a[7:0], b[7:0]);
            apsr_ge = undefined(4)
        }
    }
    op G_ARM_LANES_#NAME#16<T: s32>(out d: T, a: T, b: T) {
        does { d = f(a[31:16], b[31:16]) ++ f(a[15:0], b[15:0]); apsr_ge = undefined(4) }
    }
    legalize G_ARM_LANES_#NAME#8, G_ARM_LANES_#NAME#16 { legal if has(dsp); }
}

for n in [8, 16] {
    for OP in [ADD, SUB] {
        select wrap_lanes: G_ARM_LANES_#OP#n(a, b) => U#OP#n(a, b);
    }
    for S in [S, U] {
        select greater_lanes: G_ARM_LANES_#S#MAX#n(a, b) => { S#SUB#n(a, b); SEL(a, b) };
        select lesser_lanes: G_ARM_LANES_#S#MIN#n(a, b) => { S#SUB#n(a, b); SEL(b, a) };
    }
}
