//! Source that was written for another instruction set than it is compiled to, as ARM code is to Thumb-2.
//!
//! Its assembly stays in that set, and so does the first instruction of what an exception vector may go to.

use tinsel_ir::mir::Function;
use tinsel_ir::op;
use tinsel_ir::tables::platform::Key;

use crate::Output;
use crate::format::Format;

/// The start of a function in the other set. It is aligned like an address, and its symbol has no tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ForeignEntry {
    /// Of the code that goes on to the function's own.
    pub bytes: usize,
    pub mapping_symbol: &'static str,
}

/// A naked function's code is its assembly alone, which may be a table of vectors.
fn is_only_assembly(function: &Function) -> bool {
    let mut insts = function.blocks().flat_map(|block| function.insts(block));
    function.attributes.naked && insts.all(|inst| matches!(function.opcode(inst), op::INLINEASM | op::G_UNREACHABLE))
}

impl ForeignEntry {
    pub fn of(function: &Function, format: &Format<'_>) -> Option<ForeignEntry> {
        if !function.attributes.naked && function.attributes.interrupt.is_none() {
            return None;
        }
        let bytes = if is_only_assembly(function) { 0 } else { format.get(Key::LeaveBytes)?.numbers.len() };
        Some(ForeignEntry { bytes, mapping_symbol: format.get(Key::ForeignMapping)?.texts[0] })
    }

    pub fn write(self, format: &Format<'_>, output: Output, out: &mut Vec<u8>) {
        match (format.get(Key::LeaveBytes).filter(|_| self.bytes > 0), output) {
            (Some(leave), Output::Object) => out.extend(leave.numbers.iter().map(|&byte| byte as u8)),
            (Some(_), _) => _ = format.write_lines(Key::Leave, out),
            (None, _) => {}
        }
    }
}

/// Appends a function's assembly, or the module's, in the set that it was written for, and undoes any change of mode.
/// Returns how many lines the change of set takes.
pub(crate) fn write_source(function: Option<&Function>, text: &str, format: &Format<'_>, out: &mut Vec<u8>) -> usize {
    let is_alone = function.is_none_or(is_only_assembly);
    let before = format.write_lines(if is_alone { Key::ForeignMode } else { Key::Enter }, out);
    out.extend(function.map(|_| b'\t'));
    out.extend_from_slice(text.as_bytes());
    out.push(b'\n');
    let after = if is_alone { 0 } else { format.write_lines(Key::Leave, out) };
    format.write_lines(Key::Mode, out);
    before + after
}
