// What the combines share.

/// Set for a function that is optimised for size.
feature for_size;

/// The integers whose every value a `G_CONSTANT` holds.
types to_s64 = below s64 | s64;
/// The integers that most arithmetic is done on.
types whole_register = s32 | s64;
/// What a machine may load and store. A rule on accesses is proved one width at a time, and would gain nothing from others.
types accessed_int = s1 | s8 | s16 | s32 | s64 | s128;
types accessed_lane = accessed_int | float | ptr;

/// The bits that a value may have set.
fn maybe_one(x) = ~known_zero(x);
/// Whether a value is its low `n` bits, zero-extended or sign-extended.
fn fits_unsigned(x, n) = maybe_one(x) >> n == 0;
fn fits_signed(x, n) = sign_bits(x) > width(x) - n;
fn floor_log2(x) = width(x) - 1 - clz(x);

/// `x` with only the bits of the constant `keep`.
pattern and_mask(x, keep) {
    G_AND(x, const keep);
    G_ZEXT_INREG(x, kept_bits) with keep = low_mask(kept_bits);
}
