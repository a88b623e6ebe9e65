//! Writes a function's heading, stack objects and blocks, and numbers its parts.

use std::fmt::{self, Display, Formatter};

use tinsel_tables::Props;

use super::{Printer, list, optional, quoted, switches, word};
use crate::mir::{Align, Attributes, Block, Entity, Function, Inst, JumpTable, Operand, SlotData, SlotKind, Value};
use crate::spelling::{FUNCTION_SWITCHES, INLININGS, SLOT_KINDS, STACK_PROTECTORS};

/// Numbers for entities, in the order in which they are met.
#[derive(Default)]
struct Numbers {
    by_index: Vec<Option<u32>>,
    count: u32,
}

impl Numbers {
    /// Gives an entity the next number, and returns true, unless it has one.
    fn meet(&mut self, entity: impl Entity) -> bool {
        if self.by_index.len() <= entity.index() {
            self.by_index.resize(entity.index() + 1, None);
        }
        let is_new = self.by_index[entity.index()].is_none();
        if is_new {
            self.by_index[entity.index()] = Some(self.count);
            self.count += 1;
        }
        is_new
    }

    /// What was never met comes after all that was.
    fn of(&self, entity: impl Entity) -> usize {
        let number = self.by_index.get(entity.index()).copied().flatten();
        number.map_or(self.count as usize + entity.index(), |number| number as usize)
    }
}

/// Writes the parts of one function, numbered alike. It displays as the whole function.
pub struct FunctionPrinter<'a> {
    pub(super) printer: Printer<'a>,
    pub(super) function: &'a Function,
    /// Some generic instruction is left, so the types of values with a class still matter.
    pub(super) is_generic: bool,
    values: Numbers,
    blocks: Numbers,
    tables: Numbers,
    used_tables: Vec<JumpTable>,
}

impl<'a> FunctionPrinter<'a> {
    pub(super) fn new(printer: Printer<'a>, function: &'a Function) -> FunctionPrinter<'a> {
        let (mut values, mut blocks, mut tables) = <(Numbers, Numbers, Numbers)>::default();
        let (mut is_generic, mut used_tables) = (false, Vec::new());
        for block in function.blocks() {
            if printer.renumbers {
                blocks.meet(block);
            }
            for inst in function.insts(block) {
                let props = printer.rules.insts.get(usize::from(function.opcode(inst).0)).map(|info| info.props);
                is_generic |=
                    props.is_none_or(|props| props.contains(Props::GENERIC) && !props.contains(Props::STRUCTURAL));
                for (index, &operand) in function.operands(inst).iter().enumerate() {
                    match operand {
                        Operand::Value(value) if printer.renumbers && index < function.result_count(inst) => {
                            values.meet(value);
                        }
                        Operand::Table(table) if tables.meet(table) => used_tables.push(table),
                        _ => {}
                    }
                }
            }
        }
        FunctionPrinter { printer, function, is_generic, values, blocks, tables, used_tables }
    }

    /// A printer that does not look through the function: it names things by their indices, and shows every type.
    pub(super) fn by_index(printer: Printer<'a>, function: &'a Function) -> FunctionPrinter<'a> {
        let (values, blocks, tables, used_tables) = Default::default();
        FunctionPrinter { printer, function, is_generic: true, values, blocks, tables, used_tables }
    }

    /// One instruction, with no newline.
    pub fn inst(&self, inst: Inst) -> String {
        fmt::from_fn(|out| self.write_inst(out, inst)).to_string()
    }

    /// A value's name, such as `%3`.
    pub fn value(&self, value: Value) -> impl Display + use<> {
        let number = self.values.of(value);
        fmt::from_fn(move |out| write!(out, "%{number}"))
    }

    /// A block's name as an operand, such as `%bb.1`.
    pub fn block(&self, block: Block) -> impl Display + use<> {
        let number = self.blocks.of(block);
        fmt::from_fn(move |out| write!(out, "%bb.{number}"))
    }

    pub(super) fn table(&self, table: JumpTable) -> String {
        format!("%jump-table.{}", self.tables.of(table))
    }

    fn write_heading(&self, out: &mut Formatter) -> fmt::Result {
        let Function { symbol, signature, attributes, .. } = self.function;
        let Attributes { stack_protector, interrupt, cpu, features, stack_align, frame_limit, .. } = attributes;
        write!(out, "function {}{}", self.printer.symbol(*symbol), self.printer.signature(signature))?;
        write!(out, "{}{}", switches(FUNCTION_SWITCHES, attributes.clone()), word(STACK_PROTECTORS, *stack_protector))?;
        write!(out, "{}", word(INLININGS, attributes.inlining))?;
        write!(out, "{}", optional("stack_align", stack_align.map(Align::bytes)))?;
        write!(out, "{}", optional("frame_limit", *frame_limit))?;
        write!(out, "{}", optional("personality", attributes.personality.map(|routine| self.printer.symbol(routine))))?;
        attributes
            .caught_types
            .iter()
            .try_for_each(|&caught| write!(out, " catches {}", self.printer.symbol(caught)))?;
        for (key, text) in [("interrupt", interrupt), ("cpu", cpu), ("features", features)] {
            write!(out, "{}", optional(key, text.as_ref().map(quoted)))?;
        }
        writeln!(out, " {{")
    }
}

impl Display for FunctionPrinter<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let function = self.function;
        self.write_heading(out)?;
        for (slot, &SlotData { size, align, kind, from_entry: _ }) in function.slots.iter() {
            let incoming = optional("incoming", if let SlotKind::Incoming(at) = kind { Some(at) } else { None });
            writeln!(out, "  {slot:?} ={}{incoming} size {size} align {}", word(SLOT_KINDS, kind), align.bytes())?;
        }
        for &table in &self.used_tables {
            let targets = function.jump_tables.get(table).into_iter().flatten().map(|&block| self.block(block));
            writeln!(out, "  {} = [{}]", self.table(table), list(targets))?;
        }
        for block in function.blocks() {
            let label = optional("label", function.label(block).map(|label| self.printer.symbol(label)));
            writeln!(out, "bb.{}{label}:", self.blocks.of(block))?;
            for inst in function.insts(block) {
                out.write_str("  ")?;
                self.write_inst(out, inst)?;
                writeln!(out)?;
            }
        }
        writeln!(out, "}}")
    }
}
