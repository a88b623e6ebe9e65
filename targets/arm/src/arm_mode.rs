//! Source for the ARM instruction set. Its code is Thumb-2 like any other, but its assembly stays ARM code, and so does
//! the first instruction of what an exception vector may go to.

use tinsel_ir::mir::Function;
use tinsel_ir::op;
use tinsel_mc::ForeignEntry;

use crate::Arm;

// Each of these goes on to the next instruction in the other set, and changes no register or flag.
const TO_ARM: &str = "\t.p2align 2\n\t.inst.n 0x4778\t@ bx pc\n\tnop\n\t.arm\n";
const TO_THUMB: ForeignEntry = ForeignEntry {
    bytes: &0xe24f_f003_u32.to_le_bytes(),
    text: "\t.arm\n\tsub pc, pc, #3\n\t.thumb\n",
    mapping_symbol: "$a",
};

/// A naked function's code is its assembly alone, which may be a table of vectors.
fn is_only_assembly(function: &Function) -> bool {
    let mut insts = function.blocks().flat_map(|block| function.insts(block));
    function.attributes.naked && insts.all(|inst| matches!(function.opcode(inst), op::INLINEASM | op::G_UNREACHABLE))
}

impl Arm {
    fn is_in_arm_mode(&self, function: Option<&Function>) -> bool {
        function.and_then(|function| self.own_cpu(function)?.ok()).unwrap_or(self.cpu).is_in_arm_mode()
    }

    pub(crate) fn arm_entry(&self, function: &Function) -> Option<ForeignEntry> {
        let may_be_vector = function.attributes.naked || function.attributes.interrupt.is_some();
        (may_be_vector && self.is_in_arm_mode(Some(function))).then(|| {
            if is_only_assembly(function) { ForeignEntry { bytes: &[], text: "", ..TO_THUMB } } else { TO_THUMB }
        })
    }

    /// The lines before and after a function's assembly, or the module's.
    pub(crate) fn switches(&self, function: Option<&Function>) -> [&'static str; 2] {
        match self.is_in_arm_mode(function) {
            false => ["", ""],
            true if function.is_none_or(is_only_assembly) => ["\t.arm\n", ""],
            true => [TO_ARM, TO_THUMB.text],
        }
    }
}
