// Types, operand kinds and functions that every rule can use.

types odd = s2_7 | s9_15 | s17_31 | s33_63 | s65_127 | huge_odd;
types int = s1 | s8 | s16 | s32 | s64 | s128 | huge | odd;
types float = f16 | f32 | f64 | f128;
types ptr = ptr16 | ptr32 | ptr64;
types vector = v16s8 | v8s16 | v4s32 | v2s64 | v8f16 | v4f32 | v2f64 | v16s1 | v8s1 | v4s1 | other_vector;
types int_or_ptr = int | ptr;
types lane = int | float | f80 | ptr;
types any = lane | vector;

imm number: 64;
label block;
symbol global;
table jump_table;
slot frame_slot;
site call_site;
template assembly;

/// How `G_ICMP` compares.
enum IntPred { eq, ne, ugt, uge, ult, ule, sgt, sge, slt, sle }

/// How `G_FCMP` compares. The bits of a member's index allow equal, greater, less and unordered operands.
enum FloatPred { false, oeq, ogt, oge, olt, ole, one, ord, uno, ueq, ugt, uge, ult, ule, une, true }

/// How an access is ordered against those of other threads.
enum Ordering { not_atomic, unordered, monotonic, acquire, release, acq_rel, seq_cst }

fn all_ones = -1;
fn unsigned(x) = zext(x, 0);
fn signed(x) = sext(x, 0);
fn low_mask(n) = (1 << n) - 1;
fn min_signed(x) = -(1 << width(x) - 1);
fn max_signed(x) = low_mask(width(x) - 1);
fn is_power_of_two(x) = popcount(x) == 1;
fn is_low_mask(x) = x != 0 && x & (x + 1) == 0;
fn min(a, b) = if a < b { a } else { b };
fn max(a, b) = if a < b { b } else { a };

fn load8(address) = load(address, 1);
fn load16(address) = load(address, 2);
fn load32(address) = load(address, 4);
fn load64(address) = load(address, 8);

fn acquires(order) = order in [Ordering.acquire, Ordering.acq_rel, Ordering.seq_cst];
fn releases(order) = order in [Ordering.release, Ordering.acq_rel, Ordering.seq_cst];

fn uadd_overflows(a, b) = a + b <u a;
fn usub_overflows(a, b) = a <u b;
fn sadd_overflows(a, b) = (a ^ (a + b)) & (b ^ (a + b)) < 0;
fn ssub_overflows(a, b) = (a ^ b) & (a ^ (a - b)) < 0;
fn umul_high(a, b) = zext(zext(a, 2 * width(a)) * zext(b, 2 * width(a)) >> width(a), width(a));
fn smul_high(a, b) = zext(sext(a, 2 * width(a)) * sext(b, 2 * width(a)) >> width(a), width(a));
fn umul_overflows(a, b) = umul_high(a, b) != 0;
fn smul_overflows(a, b) = smul_high(a, b) != a * b >>s width(a) - 1;
fn signed_limit(towards) = if towards < 0 { min_signed(towards) } else { max_signed(towards) };

fn compare(p, a, b) = match p {
    IntPred.eq => a == b, IntPred.ne => a != b,
    IntPred.ugt => b <u a, IntPred.uge => b <=u a, IntPred.ult => a <u b, IntPred.ule => a <=u b,
    IntPred.sgt => a > b, IntPred.sge => a >= b, IntPred.slt => a < b, _ => a <= b,
};
fn is_signed(p) = p >= IntPred.sgt;
fn is_equality(p) = p <= IntPred.ne;

/// The predicate that holds with the operands exchanged.
fn swapped(p) -> IntPred = match p {
    eq => eq, ne => ne, ugt => ult, uge => ule, ult => ugt, ule => uge, sgt => slt, sge => sle, slt => sgt, sle => sge,
};
/// The predicate that holds when this one does not.
fn inverted(p) -> IntPred = match p {
    eq => ne, ne => eq, ugt => ule, uge => ult, ult => uge, ule => ugt, sgt => sle, sge => slt, slt => sge, sle => sgt,
};
/// The same comparison of unsigned numbers.
fn as_unsigned(p) -> IntPred = match p { sgt => ugt, sge => uge, slt => ult, sle => ule, _ => p };

fn is_nan(x) = !feq(x, x);
fn fneg(x) = x ^ min_signed(x);
fn fabs(x) = x & max_signed(x);
fn fcompare(p, a, b) = if feq(a, b) { p[0] } else if flt(b, a) { p[1] } else if flt(a, b) { p[2] } else { p[3] };
