//! Adds constants of any size in Thumb-2, with no scratch register and without touching the flags.

use tinsel_ir::mir::Cursor;
use tinsel_ir::tables::PhysReg;
use tinsel_patterns::arm::op;

const PLAIN_LIMIT: u32 = 4096;

/// Numbers that add up to `total`: modified immediates, and last any that twelve bits hold.
fn terms(mut total: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let term = if total < PLAIN_LIMIT { total } else { total & 0xff00_0000 >> total.leading_zeros() };
        total -= term;
        (term > 0).then_some(term)
    })
}

pub(super) fn move_stack(cursor: &mut Cursor, bytes: i64) {
    let [plain, modified] = if bytes < 0 { [op::SUBsp12, op::SUBsp] } else { [op::ADDsp12, op::ADDsp] };
    for term in terms(bytes.unsigned_abs() as u32) {
        cursor.emit(if term < PLAIN_LIMIT { plain } else { modified }, 0, &[i64::from(term).into()]);
    }
}

/// `to = from + amount`.
pub(super) fn add(cursor: &mut Cursor, to: PhysReg, mut from: PhysReg, amount: i64) {
    let [plain, modified] = if amount < 0 { [op::SUBri12, op::SUBri] } else { [op::ADDri12, op::ADDri] };
    for term in terms(amount.unsigned_abs() as u32).chain((amount == 0).then_some(0)) {
        cursor.emit(
            if term < PLAIN_LIMIT { plain } else { modified },
            1,
            &[to.into(), from.into(), i64::from(term).into()],
        );
        from = to;
    }
}
