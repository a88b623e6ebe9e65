//! Modules that hold assembly. The whole goes through the assembler, so that their statements share macros and labels.
//!
//! What the compiler made is not spelled out and read again. A function with no assembly comes as machine code, and in
//! the others each instruction comes as its opcode and operands.

use std::path::PathBuf;

use rustc_hash::FxHashMap;
use tinsel_ir::cpu::Cpu;
use tinsel_ir::mir::{Entity, Inst, Module, Opcode, Operand, Origin, Symbol};
use tinsel_ir::tables::{ImmForm, Props, RuleSet};
use tinsel_ir::{Error, Result};

use super::cursor::{Cursor, quoted};
use super::expression::{Expr, Operator, decimal};
use super::instructions::{Choice, Site};
use super::machine::Machine;
use super::sections::{Patch, Place};
use super::source::{Spot, line_around};
use super::symbols::{Definition, SymbolId};
use super::values::Address;
use super::{Assembled, Assembler};
use crate::assembly::write_text;
use crate::format::Format;
use crate::names::{Name, Text};
use crate::object::{Contents, Fixup, Run, settle};
use crate::operands::imm_kind;
use crate::print::Printer;
use crate::sections::{Item, Plan};
use crate::{CompiledFunction, Output};

pub(super) const FUNCTION: &[u8] = b".compiled_function";
pub(super) const INSTRUCTION: &[u8] = b".compiled_instruction";
/// Starts a comment that gives the origin of the lines after it.
const ORIGIN: &[u8] = b"#origin ";

pub(super) struct Compiled<'a> {
    module: &'a Module,
    functions: &'a [CompiledFunction],
    /// The position of each that is machine code, by its symbol's index.
    positions: FxHashMap<usize, usize>,
    /// What asks for the relocation of a word that the back end has added.
    pub suffixes: Vec<(&'a str, u32)>,
}

pub(crate) fn write_origin(origin: Origin, out: &mut Vec<u8>) {
    origin.offset().into_iter().for_each(|offset| _ = out.text(ORIGIN).number(offset as i64).text("\n"));
}

/// Stands for a function's label and machine code.
pub(crate) fn write_function(function: &CompiledFunction, out: &mut Vec<u8>) {
    out.text(FUNCTION).text(" ").number(function.symbol.index() as i64).text("\n");
}

/// Stands for `inst`, or for an entry of its jump table.
pub(crate) fn write_instruction(
    printer: &Printer,
    inst: Inst,
    opcode: Opcode,
    operands: &[Operand],
    out: &mut Vec<u8>,
) -> Option<()> {
    let (info, function) = (printer.rules.inst(opcode), printer.function);
    out.text(INSTRUCTION).text(" ").number(opcode.0.into());
    for &operand in operands.iter().take(info.operands.len()) {
        out.text(", ");
        match operand {
            Operand::Reg(reg) => _ = out.number(reg.0.into()),
            Operand::Imm(_) | Operand::Block(_) | Operand::Symbol(..) | Operand::Helper(_) => {
                printer.operand(operand, out)?
            }
            _ => _ = out.number(0),
        }
    }
    if info.props.contains(Props::DATA) && opcode != function.opcode(inst) {
        out.text(" - ").name(Name::Table(function.symbol, inst), printer.module).text(" + .");
    }
    out.push(b'\n');
    Some(())
}

/// The object for a module whose functions were compiled for [`Output::Mixed`].
pub(crate) fn assemble_module(
    module: &Module,
    functions: &[CompiledFunction],
    rules: &'static RuleSet,
    folders: &[PathBuf],
) -> Result<Assembled> {
    let cpu = Cpu::of_module(rules, &module.target)?;
    let format = &Format::new(&cpu);
    let plan = Plan::new(module, functions, format, Output::Mixed)?;
    let text = write_text(&plan, Output::Mixed)?;
    let items = plan.sections.values().flat_map(|section| &section.items);
    let suffix = |&(_, item)| match item {
        Item::Word { suffix, relocation, .. } if !suffix.is_empty() => Some((suffix, relocation)),
        _ => None,
    };
    let mut suffixes: Vec<_> = items.filter_map(suffix).collect();
    suffixes.sort_unstable();
    suffixes.dedup();
    let in_code = functions.iter().enumerate().filter(|each| each.1.output == Output::Object);
    let positions = in_code.map(|(position, function)| (function.symbol.index(), position)).collect();
    let mut machine = Machine::new(cpu.clone(), &module.target);
    machine.compiled_for = Some(cpu.clone());
    let compiled = Some(Compiled { module, functions, positions, suffixes });
    let assembled = Assembler::new(&text, format, machine, folders).and_then(|new| Assembler { compiled, ..new }.run());
    let mut assembled = assembled.map_err(|error| trace(&error, &text))?;
    assembled.warnings.iter_mut().for_each(|warning| *warning = trace(warning, &text));
    Ok(assembled)
}

/// Takes an error in a module's text to the statement that the line comes from, and shows the line.
fn trace(error: &Error, text: &[u8]) -> Error {
    let Some(at) = error.origin().offset() else { return error.clone() };
    let line = line_around(text, at);
    let mut before = text[..line.start].rsplit(|&byte| byte == b'\n');
    let origin = before.find_map(|line| decimal(line.strip_prefix(ORIGIN)?));
    let error = error.moved(origin.map_or(Origin::UNKNOWN, |offset| Origin::new(offset as usize)));
    match text[line].trim_ascii() {
        line if line.starts_with(INSTRUCTION) || line.starts_with(FUNCTION) => {
            error.note("in the code that follows this assembly")
        }
        line => error.note(format!("in the assembly {}", quoted(line))),
    }
}

impl Assembler<'_> {
    fn symbol_for(&mut self, name: impl Into<Name>, module: &Module) -> Result<SymbolId> {
        let mut spelled = Vec::new();
        spelled.name(name, module);
        let name = Cursor::new(&spelled, 0).name();
        Ok(self.symbols.named(&name.ok_or_else(|| Error::new("a symbol has no name"))?))
    }

    pub(super) fn compiled_function(&mut self, cursor: &mut Cursor, spot: &Spot) -> Result<()> {
        let index = self.constant(cursor)? as usize;
        let found =
            self.compiled.as_ref().and_then(|own| Some((own.module, own.functions, *own.positions.get(&index)?)));
        let (module, functions, position) = found.ok_or_else(|| Error::new("there is no such function"))?;
        let function = &functions[position];
        let own = self.symbol_for(function.symbol, module)?;
        self.label(own)?;
        self.symbols[own].is_foreign = function.foreign_entry.is_some();
        let start = self.sections.here();
        let mut runs: Vec<_> =
            function.foreign_entry.iter().map(|entry| (0, Run::Foreign(entry.mapping_symbol))).collect();
        runs.push((function.foreign_entry.map_or(0, |entry| entry.bytes), Run::Code));
        runs.extend(
            function.data.iter().flat_map(|data| [(data.start as usize, Run::Data), (data.end as usize, Run::Code)]),
        );
        let mut copied = 0;
        for (offset, run) in runs {
            self.sections.append(&function.bytes[std::mem::replace(&mut copied, offset)..offset])?;
            self.sections.mark(run, spot);
        }
        self.sections.append(&function.bytes[copied..])?;
        let place = |spot: crate::spot::Spot| Place { offset: start.offset + spot.0 as usize, ..start };
        if let Some((frame, own)) = self.open_frame().zip(function.unwinding.as_ref()) {
            frame.rules.extend(own.rules.iter().map(|(spot, rule)| (place(*spot), rule.clone())));
        }
        if let Some((own, info)) = function.debug.as_ref().zip(module.debug.as_ref()) {
            self.tables.lines.extend(own.lines.iter().map(|&(spot, line)| (place(spot), line.numbered(info.version))));
            self.tables.first_line.get_or_insert_with(|| spot.clone());
        }
        for &(label, offset) in &function.labels {
            self.label_within(label, module, start, offset)?;
        }
        for (index, relocation) in function.relocations.iter().enumerate() {
            let symbol = self.symbol_for(relocation.referent, module)?;
            let patch = Patch::Compiled { function: position, relocation: index, symbol };
            self.sections[start.fragment].patches.push((
                start.offset + relocation.offset as usize,
                patch,
                spot.clone(),
            ));
        }
        Ok(())
    }

    fn label_within(&mut self, label: Symbol, module: &Module, start: Place, offset: u32) -> Result<()> {
        let place = Place { offset: start.offset + offset as usize, ..start };
        let label = self.symbol_for(label, module)?;
        self.symbols.define(label, Definition::Label(place))
    }

    pub(super) fn compiled_instruction(&mut self, cursor: &mut Cursor, spot: &Spot) -> Result<()> {
        let rules = self.machine.rules();
        let info = rules.inst(Opcode(self.number_in(0..=rules.insts.len() as i64 - 1, cursor)? as u16));
        let operands = (0..info.operands.len()).map(|index| {
            cursor.expect(b',')?;
            if !imm_kind(info, index, rules).is_some_and(|kind| matches!(kind.form, ImmForm::Symbol { .. })) {
                return self.expression(cursor);
            }
            let symbol = Expr::Linked(self.symbols.named(&cursor.symbol_name()?));
            let offset = if matches!(cursor.peek(), None | Some(b',')) { 0 } else { self.constant(cursor)? };
            Ok(Expr::Binary(Operator::Add, Box::new([symbol, Expr::Number(offset)])))
        });
        let choice = Choice::of_operands(info, operands.collect::<Result<Vec<Expr>>>()?, rules)?;
        if self.governed.is_open() {
            return Err(Error::new("this assembly ends within a block of conditional instructions"));
        }
        self.emit(vec![choice], if info.props.contains(Props::DATA) { Run::Data } else { Run::Code }, spot)
    }

    /// Settles a relocation of machine code, or leaves it to the linker.
    pub(super) fn relocate(
        &self,
        function: usize,
        index: usize,
        symbol: SymbolId,
        site: &Site,
        out: &mut Contents,
    ) -> Result<()> {
        let function = &self.compiled.as_ref().expect("only a module has machine code").functions[function];
        let (relocation, address) = (&function.relocations[index], Address::Symbol(symbol));
        let near =
            site.values.locate(address).filter(|at| at.section == site.section && !self.symbols[symbol].is_foreign);
        let code = &mut out.bytes[(site.address - u64::from(relocation.offset)) as usize..];
        let settled = near.and_then(|at| {
            let distance = at.offset.wrapping_sub(site.address as i64);
            settle(function, relocation, distance, &mut function.rules.evaluator(), &mut Vec::new(), code)
        });
        if settled.is_none() {
            // The code holds its addend already, so a local name for something else can add nothing to that.
            let value = site.values.of(&Expr::Symbol(symbol))?;
            let address =
                value.plus.filter(|plus| matches!(plus, Address::Symbol(_)) && value.offset == 0).unwrap_or(address);
            let (base, addend) = site.values.relocation_base(address, relocation.addend.into(), false)?;
            out.fixups.push(Fixup { offset: site.address, kind: relocation.kind, base, addend });
        }
        Ok(())
    }
}
