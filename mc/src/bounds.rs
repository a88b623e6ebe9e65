//! The most bytes that code can take, however it is laid out.

use tinsel_ir::cpu::Cpu;
use tinsel_ir::mir::{Function, Inst, Module, Operand};
use tinsel_ir::tables::RuleSet;
use tinsel_ir::{Result, op};

use crate::format::Format;
use crate::inline_asm::{expand, size_bound};
use crate::layout::InlineTable;
use crate::print::Printer;

/// The most bytes that an allocated function can take, with its literal pools.
///
/// # Errors
/// If its CPU is unknown.
pub fn most_bytes(function: &Function, module: &Module, rules: &'static RuleSet) -> Result<u64> {
    let cpu = Cpu::of_function(rules, &module.target, function)?;
    let bounds = Bounds { function, module, rules, format: &Format::new(&cpu) };
    // At worst, each constant has a pool to itself, and the padding and the jump are as long as the constant.
    let in_pool =
        |inst| rules.inst(function.opcode(inst)).pooled.map_or(0, |own| 2 * rules.inst(own.1).encoding.longest());
    let insts = function.blocks().flat_map(|block| function.insts(block));
    Ok(insts.map(|inst| bounds.of(inst) as u64 + in_pool(inst) as u64).sum())
}

pub(crate) struct Bounds<'a> {
    pub function: &'a Function,
    pub module: &'a Module,
    pub rules: &'static RuleSet,
    pub format: &'a Format<'a>,
}

impl Bounds<'_> {
    /// With its jump table, and without what it puts in a pool.
    pub fn of(&self, inst: Inst) -> i64 {
        let Bounds { function, module, rules, format } = *self;
        let opcode = function.opcode(inst);
        if let (op::INLINEASM, &[Operand::Asm(asm), ..]) = (opcode, function.inputs(inst)) {
            let printer = Printer { function, module, rules, function_tag: format.function_tag, condition: None };
            // Emission reports a fault in the template.
            let text = expand(&printer, inst, &function.asms[asm], 0, format);
            return text.map_or(0, |text| size_bound(&text, module, format));
        }
        let first = rules.inst(opcode).pooled.map_or(opcode, |(load, _)| load);
        let forms = std::iter::successors(Some(rules.inst(first)), |form| Some(rules.inst(form.relaxed?)));
        let sizes = forms.map(|form| {
            let table = InlineTable::after(form, function.operands(inst), rules);
            form.encoding.longest() + table.map_or(0, |table| table.size(function, rules) + format.padding().len())
        });
        sizes.max().unwrap_or(0) as i64
    }
}
