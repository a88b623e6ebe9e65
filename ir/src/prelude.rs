//! The generic opcodes, from the rule language's prelude.

tinsel_macros::rules!();

impl IntPred {
    /// Whether it orders numbers by their sign.
    #[inline]
    pub fn is_signed(self) -> bool {
        self.as_unsigned() != self
    }
}
