//! Machine code or text.

use tinsel_ir::mir::Function;

/// What a function is compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// Machine code, for [`write_object`](super::write_object).
    Object,
    /// Text, for [`write_assembly`](super::write_assembly).
    Assembly,
    /// Also for [`write_object`](super::write_object): machine code, unless the function has inline assembly. That needs the
    /// rest of the module, so the function then becomes text for Tinsel's assembler.
    Mixed,
}

impl Output {
    /// What a function will be, and whether that takes writing machine code or text.
    #[inline]
    pub(crate) fn for_function(self, function: &Function) -> (Output, Output) {
        let has_assembly = || function.asms.values().iter().any(|asm| !asm.template.trim().is_empty());
        match self {
            Output::Mixed if has_assembly() => (Output::Mixed, Output::Assembly),
            Output::Mixed => (Output::Object, Output::Object),
            plain => (plain, plain),
        }
    }
}
