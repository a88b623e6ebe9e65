//! The volatile accesses of a run, which must all happen once and in their order.

use std::ops::Range;

use tinsel_ir::mir::Access;

#[derive(Clone)]
pub struct VolatileAccess {
    pub access: Access,
    pub bytes: Range<u64>,
    /// How many calls of undefined functions came before it.
    pub calls: usize,
}

/// Says how the accesses of another run differ. One may be made in several pieces, with nothing between them.
pub fn compare(expected: &[VolatileAccess], found: &[VolatileAccess]) -> Result<(), String> {
    let differs = |found, expected| Err(format!("it makes {}, where the input makes {}", name(found), name(expected)));
    let mut found = found.iter();
    for whole in expected {
        let mut left = whole.bytes.end - whole.bytes.start;
        while left > 0 {
            let is_piece = |piece: &VolatileAccess| {
                (piece.access, piece.calls) == (whole.access, whole.calls)
                    && whole.bytes.start <= piece.bytes.start
                    && piece.bytes.end <= whole.bytes.end
                    && piece.bytes.end - piece.bytes.start <= left
            };
            match found.next() {
                Some(piece) if is_piece(piece) => left -= piece.bytes.end - piece.bytes.start,
                other => return differs(other, Some(whole)),
            }
        }
    }
    found.next().map_or(Ok(()), |extra| differs(Some(extra), None))
}

fn name(access: Option<&VolatileAccess>) -> String {
    let Some(VolatileAccess { access, bytes, calls }) = access else { return "no further volatile access".into() };
    let (verb, size) = (if *access == Access::Load { "load" } else { "store" }, bytes.end - bytes.start);
    format!("a volatile {size}-byte {verb} at {:#x} after {calls} of its calls", bytes.start)
}
