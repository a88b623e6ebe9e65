//! Machine code or text.

/// What a function is compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// Machine code, for [`write_object`](super::write_object).
    Object,
    /// Text, for [`write_assembly`](super::write_assembly).
    Assembly,
}
