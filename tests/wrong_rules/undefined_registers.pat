// A register that holds no value may give other bits at each read.

//! on thumbv7m-none-eabi

// Wrong: the uses of the frozen value must agree, so it needs a register of its own.
select frozen_in_place: G_FREEZE:s32(x) => x;

// Wrong: the same, for a pointer.
select frozen_pointer: G_FREEZE:ptr32(p) => p;

// Wrong: the arm that is not chosen is read twice, and the two need not cancel.
select blend: G_SELECT:s32(c, a, b) => EORrr(b, ANDrr(EORrr(a, b), SBFX(c, 0, 1)));

// Wrong: what is known of poison need not be true of its register.
select or_in: G_SELECT:s32(c, a, b) if known_zero(b) == -1 => ORRrr(ANDrr(a, SBFX(c, 0, 1)), b);
