//! Numbers in seven bits to a byte.

use smallvec::SmallVec;

/// A number in LEB128, in at least so many bytes.
pub(crate) fn leb128(value: i64, is_signed: bool, least: u64) -> SmallVec<[u8; 10]> {
    let (mut rest, mut bytes) = (if is_signed { i128::from(value) } else { i128::from(value as u64) }, SmallVec::new());
    loop {
        let low = rest as u8 & 0x7f;
        rest >>= 7;
        let is_last = rest == -i128::from(is_signed && low >= 0x40) && bytes.len() as u64 + 1 >= least;
        bytes.push(low | u8::from(!is_last) << 7);
        if is_last {
            return bytes;
        }
    }
}
