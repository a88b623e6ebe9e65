//! `.eh_frame` and `.debug_frame`, as bytes and as directives.

use gimli::write::{
    Address, CallFrameInstruction, CommonInformationEntry, DebugFrame, EhFrame, Expression, FrameDescriptionEntry,
    FrameTable,
};
use gimli::{DW_EH_PE_indirect, DW_EH_PE_pcrel, DW_EH_PE_sdata4, DwEhPe, Encoding, Register};
use tinsel_ir::Result;

use super::registers::Registers;
use crate::format::Format;
use crate::leb128::leb128;
use crate::names::Text;
use crate::table::{Written, unwritable};

/// How code and tables are pointed to, wherever they may be loaded.
pub(crate) const RELATIVE: DwEhPe = DwEhPe(DW_EH_PE_pcrel.0 | DW_EH_PE_sdata4.0);
/// Likewise what may lie in another shared object.
pub(crate) const INDIRECT: DwEhPe = DwEhPe(DW_EH_PE_indirect.0 | RELATIVE.0);

/// The code that one entry describes.
pub(crate) struct Procedure {
    pub start: Address,
    pub size: u32,
    pub rules: Vec<(u32, CallFrameInstruction)>,
    pub traits: Traits,
}

#[derive(Clone, Default)]
pub(crate) struct Traits {
    pub personality: Option<(DwEhPe, Address)>,
    /// The table that the personality routine reads.
    pub handlers: Option<(DwEhPe, Address)>,
    pub return_address: Option<Register>,
    /// It does not start with the rules that functions do.
    pub is_bare: bool,
    pub is_signal_frame: bool,
}

/// The section for the running program, or else that for debuggers.
pub(crate) fn write(
    procedures: impl Iterator<Item = Procedure>,
    is_for_program: bool,
    registers: &Registers,
    format: &Format,
) -> Result<Written> {
    let (word, mut table) = (format.address_bytes, FrameTable::default());
    // Entries are padded to an address, and those of `.eh_frame` need only four bytes.
    let encoding = Encoding { format: gimli::Format::Dwarf32, version: 1, address_size: word };
    for Procedure { start, size, rules, traits } in procedures {
        let is_whole = |rule: &CallFrameInstruction| match *rule {
            CallFrameInstruction::Offset(_, at) | CallFrameInstruction::ValOffset(_, at) => at % i32::from(word) == 0,
            CallFrameInstruction::Cfa(_, at) | CallFrameInstruction::CfaOffset(at) => at >= 0,
            _ => true,
        };
        let (step, first) =
            (format.padding().len() as u8, if traits.is_bare { Vec::new() } else { registers.on_entry() });
        let step = if rules.iter().all(|rule| rule.0.is_multiple_of(step.into())) { step } else { 1 };
        let unit = if rules.iter().map(|rule| &rule.1).chain(&first).all(is_whole) { -(word as i8) } else { -1 };
        let column = traits.return_address.unwrap_or(registers.return_address);
        let mut common = CommonInformationEntry::new(encoding, step, unit, column);
        first.into_iter().for_each(|rule| common.add_instruction(rule));
        let mut own = FrameDescriptionEntry::new(start, size);
        rules.into_iter().for_each(|(offset, rule)| own.add_instruction(offset, rule));
        if is_for_program {
            (common.fde_address_encoding, common.personality) = (RELATIVE, traits.personality);
            (common.lsda_encoding, own.lsda) = traits.handlers.unzip();
            common.signal_trampoline = traits.is_signal_frame;
        }
        let common = table.add_cie(common);
        table.add_fde(common, own);
    }
    let (mut for_program, mut for_debugger) = (EhFrame(Written::default()), DebugFrame(Written::default()));
    match is_for_program {
        true => table.write_eh_frame(&mut for_program).map(|()| for_program.0),
        false => table.write_debug_frame(&mut for_debugger).map(|()| for_debugger.0),
    }
    .map_err(unwritable)
}

/// The line of assembly for a rule that the compiler makes.
pub(crate) fn directive(rule: &CallFrameInstruction) -> Vec<u8> {
    use CallFrameInstruction as Rule;
    let escaped = |code: gimli::DwCfa, reg: Option<Register>, expression: &Expression| {
        let bytes = expression.as_raw().expect("the compiler writes its own bytes");
        let numbers = reg.map(|reg| reg.0.into()).into_iter().chain([bytes.len() as i64]);
        let all = [code.0].into_iter().chain(numbers.flat_map(|number| leb128(number, false, 1)));
        ("escape", all.chain(bytes.iter().copied()).map(i32::from).collect())
    };
    let (name, numbers): (_, Vec<i32>) = match *rule {
        Rule::Cfa(reg, offset) => ("def_cfa", vec![reg.0.into(), offset]),
        Rule::CfaRegister(reg) => ("def_cfa_register", vec![reg.0.into()]),
        Rule::CfaOffset(offset) => ("def_cfa_offset", vec![offset]),
        Rule::Restore(reg) => ("restore", vec![reg.0.into()]),
        Rule::Undefined(reg) => ("undefined", vec![reg.0.into()]),
        Rule::Offset(reg, offset) => ("offset", vec![reg.0.into(), offset]),
        Rule::Register(reg, other) => ("register", vec![reg.0.into(), other.0.into()]),
        Rule::CfaExpression(ref expression) => escaped(gimli::DW_CFA_def_cfa_expression, None, expression),
        Rule::Expression(reg, ref expression) => escaped(gimli::DW_CFA_expression, Some(reg), expression),
        _ => unreachable!("the compiler never writes {rule:?}"),
    };
    let mut line = Vec::new();
    line.text("\t.cfi_").text(name);
    for (index, number) in numbers.into_iter().enumerate() {
        line.text(if index == 0 { " " } else { ", " }).number(number.into());
    }
    line.push(b'\n');
    line
}
