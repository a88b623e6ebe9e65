//! Takes one function to machine code or to assembly.
//!
//! One walk writes the instructions that do not depend on the layout. Branches are then relaxed, and written into the
//! gaps as the rest is copied out.

use std::ops::Range;

use tinsel_ir::cpu::Cpu;
use tinsel_ir::mir::{Block, Entity, EntityVec, Function, Inst, Module, Opcode, Operand, Symbol};
use tinsel_ir::tables::platform::Key;
use tinsel_ir::tables::{ImmForm, InstInfo, OperandKind, Props};
use tinsel_ir::{Error, Machine, Result, op};

use super::compiled::Site;
use super::encode::{before_field, encode, length};
use super::foreign::{ForeignEntry, write_source};
use super::format::Format;
use super::forms::Forms;
use super::guards::Conditions;
use super::inline_asm::{expand, needs_assembler, size_bound};
use super::layout::{InlineTable, Layout, Span};
use super::names::{Name, Text, is_local};
use super::print::Printer;
use super::recent::Recent;
use super::{CompiledFunction, Output, Referent, Relocation, StackUsage, assembler, pools};
use crate::descriptions::Describer;
use crate::immediates::Immediates;
use crate::operands::{imm_kind, suits};
use crate::spot::Stops;

/// Lays out and encodes functions. Keep one for each thread, so that its storage is reused.
#[derive(Default)]
pub struct Emitter {
    layout: Layout,
    /// The output of the instructions that are no spans.
    fixed: Stream,
    /// The blocks that assembly refers to.
    is_target: EntityVec<Block, bool>,
    numbers: Vec<i64>,
    immediates: Immediates,
    forms: Forms,
    recent: Recent,
    describer: Describer,
    stops: Stops,
}

/// Code or text, and the relocations in it.
#[derive(Default)]
struct Stream {
    bytes: Vec<u8>,
    relocations: Vec<Relocation>,
}

impl Emitter {
    /// Compiles a function whose registers are allocated and whose frame is laid out. It is left without jumps to the
    /// next block and, unless it has a literal pool, with each branch in the form that reaches.
    ///
    /// # Errors
    /// If an instruction cannot be encoded, a branch cannot reach, or machine code would have to hold inline assembly.
    pub fn function(
        &mut self,
        function: &mut Function,
        module: &Module,
        machine: &Machine,
        output: Output,
    ) -> Result<CompiledFunction> {
        let (kind, output) = output.for_function(function);
        let cpu = Cpu::of_function(machine.rules, &module.target, function)?;
        let format = &Format::new(&cpu);
        drop_jumps_to_next_block(function, machine);
        let Emitter { layout, fixed, is_target, numbers, immediates, forms, recent, describer, stops } = self;
        let mut descriptions = describer.describe(function, module, format, output, stops)?;
        let mut with_pools = pools::add(function, module, machine, format)?;
        let has_pools = with_pools.is_some();
        let function = with_pools.as_mut().unwrap_or(function);
        forms.turn_to(machine);
        recent.turn_to(machine);
        immediates.turn_to(machine.rules);
        layout.reset(function, format.padding().len());
        fixed.bytes.clear();
        fixed.relocations.clear();
        let mut writer = Writer {
            module,
            machine,
            format,
            output,
            is_mixed: kind == Output::Mixed,
            immediates,
            forms,
            recent,
            numbers,
            site_operands: Vec::new(),
            mentions: Vec::new(),
            data: Vec::new(),
            inline_asms: 0,
            conditions: Conditions::default(),
        };
        let foreign_entry = ForeignEntry::of(function, format);
        if output == Output::Assembly {
            find_targets(function, is_target);
            writer.conditions = Conditions::of(function, machine.rules);
            writer.start_text(function, foreign_entry.is_some(), &mut fixed.bytes);
        }
        stops.start(layout.end, &mut fixed.bytes);
        if let Some(entry) = foreign_entry {
            entry.write(format, output, &mut fixed.bytes);
            layout.end.fixed += entry.bytes as i64;
        }
        for block in function.blocks() {
            if has_pools {
                layout.align_data(function, block, fixed.bytes.len(), machine.rules);
            }
            layout.blocks[block] = layout.end;
            if output == Output::Assembly {
                let own = is_target[block].then_some(Name::Block(function.symbol, block));
                for label in function.label(block).map(Name::from).into_iter().chain(own) {
                    fixed.bytes.name(label, module).text(":\n");
                }
            }
            writer.block(function, block, layout, stops, fixed)?;
        }
        stops.finish(layout.end, &mut fixed.bytes);
        let origin = function.origin;
        layout.relax(function, machine.rules, &mut writer.immediates.evaluator).map_err(|error| error.at(origin))?;
        let Stream { mut bytes, relocations } = writer.fill_gaps(function, layout, fixed)?;
        if output == Output::Assembly {
            writer.end_text(function, foreign_entry.is_some(), &mut bytes)?;
        } else {
            descriptions.resolve(stops, layout);
        }
        Ok(CompiledFunction {
            symbol: function.symbol,
            output: kind,
            stack: StackUsage::of(function),
            rules: machine.rules,
            section_flags: format.code_flags,
            foreign_entry,
            align: layout.align,
            bytes,
            relocations,
            site_operands: writer.site_operands,
            mentions: writer.mentions,
            labels: labels(function)
                .map(|(block, label)| (label, layout.offset(layout.blocks[block]) as u32))
                .collect(),
            data: writer.data,
            most_bytes: layout.offset(layout.end) as u64,
            unwinding: descriptions.unwinding,
            debug: descriptions.debug,
        })
    }
}

fn drop_jumps_to_next_block(function: &mut Function, machine: &Machine) {
    let mut next = function.entry();
    while let Some(block) = next {
        next = function.next_block(block);
        let (Some(last), Some(next)) = (function.last_inst(block), next) else { continue };
        let props = machine.rules.props(function.opcode(last));
        if props.contains(Props::TERMINATOR | Props::NO_FALLTHROUGH)
            && matches!(*function.operands(last), [Operand::Block(target)] if target == next)
        {
            function.remove(last);
        }
    }
}

fn has_own_cpu(function: &Function) -> bool {
    function.attributes.cpu.is_some() || function.attributes.features.is_some()
}

fn find_targets(function: &Function, is_target: &mut EntityVec<Block, bool>) {
    is_target.reset(function.block_count(), false);
    for inst in function.blocks().flat_map(|block| function.insts(block)) {
        function.for_each_target(inst, |target| is_target[target] = true);
    }
}

/// The blocks whose address is taken. Data may still name one that was removed, and gets the function's start.
fn labels(function: &Function) -> impl Iterator<Item = (Block, Symbol)> {
    (0..function.block_count()).map(Block::new).filter_map(|block| Some((block, function.label(block)?)))
}

#[cold]
fn locate(error: Error, function: &Function, inst: Inst) -> Error {
    error.at(function[inst].origin).at(function.origin)
}

#[cold]
fn cannot_emit(info: &InstInfo, operands: &[Operand], cause: &str) -> Error {
    Error::new(format!("cannot emit `{}`: {cause}", info.name)).note(format!("its operands are {operands:?}"))
}

/// The state of emitting one function.
struct Writer<'a> {
    module: &'a Module,
    machine: &'a Machine,
    format: &'a Format<'a>,
    output: Output,
    /// The text is for our own assembler.
    is_mixed: bool,
    immediates: &'a mut Immediates,
    forms: &'a mut Forms,
    recent: &'a mut Recent,
    /// What each operand of the current instruction stands for: as `bits` sees it, or for assembly as it is.
    numbers: &'a mut Vec<i64>,
    site_operands: Vec<i64>,
    mentions: Vec<Referent>,
    data: Vec<Range<u32>>,
    inline_asms: usize,
    conditions: Conditions,
}

impl<'a> Writer<'a> {
    fn printer<'f>(&self, function: &'f Function, inst: Inst) -> Printer<'f>
    where
        'a: 'f,
    {
        Printer {
            function,
            module: self.module,
            rules: self.machine.rules,
            function_tag: self.format.function_tag,
            condition: function.block_of(inst).and_then(|block| self.conditions.on(block)),
        }
    }

    fn start_text(&self, function: &Function, is_foreign: bool, out: &mut Vec<u8>) {
        if has_own_cpu(function) {
            self.format.write_lines(Key::Cpu, out);
        }
        self.format.write_lines(if is_foreign { Key::ForeignMode } else { Key::BeforeFunction }, out);
        out.name(function.symbol, self.module).text(":\n");
        for (_, label) in labels(function).filter(|&(block, _)| !function.is_placed(block)) {
            out.name(label, self.module).text(":\n");
        }
    }

    fn end_text(&self, function: &Function, is_foreign: bool, out: &mut Vec<u8>) -> Result<()> {
        // The constants that inline assembly asks for would go to the end of the section, which may be out of reach.
        if let Some(&[mark, directive]) = self.format.get(Key::Pool).map(|pool| pool.texts)
            && function.asms.values().iter().any(|asm| asm.template.contains(mark))
        {
            out.text("\t").text(directive).text("\n");
        }
        if is_foreign {
            self.format.write_lines(Key::Mode, out);
        }
        if has_own_cpu(function) {
            Format::new(&*Cpu::of_module(self.machine.rules, &self.module.target)?).write_lines(Key::Cpu, out);
        }
        Ok(())
    }

    #[inline]
    fn block(
        &mut self,
        function: &Function,
        block: Block,
        layout: &mut Layout,
        stops: &mut Stops,
        out: &mut Stream,
    ) -> Result<()> {
        for inst in function.insts(block) {
            let is_stop = stops.arrive(inst, layout.end, &mut out.bytes);
            let (opcode, operands) = (function.opcode(inst), function.operands(inst));
            if self.output == Output::Object
                && let Some(length) = self.forms.encode(opcode, operands, |_| None, self.immediates, &mut out.bytes)
            {
                layout.end.fixed += length as i64;
            } else {
                self.place(function, inst, layout, out).map_err(|error| locate(error, function, inst))?;
            }
            if is_stop {
                stops.depart(layout.end, &mut out.bytes);
            }
        }
        Ok(())
    }

    /// Writes an instruction, or leaves a gap for it if it depends on the layout.
    #[inline(never)]
    fn place(&mut self, function: &Function, inst: Inst, layout: &mut Layout, out: &mut Stream) -> Result<()> {
        let (opcode, operands) = (function.opcode(inst), function.operands(inst));
        let info = self.machine.rules.inst(opcode);
        if info.props.contains(Props::GENERIC) {
            return match opcode {
                op::G_UNREACHABLE | op::G_BR_UNWIND | op::G_IMPLICIT_DEF | op::G_ARBITRARY => Ok(()),
                op::INLINEASM => self.inline_asm(function, inst, layout, &mut out.bytes),
                _ => Err(cannot_emit(info, operands, "it is no machine instruction")),
            };
        }
        let has_target = operands.iter().any(|operand| matches!(operand, Operand::Block(_) | Operand::Table(_)));
        if has_target || info.props.contains(Props::DATA) {
            layout.add_span(inst, out.bytes.len(), function, self.machine.rules);
            return Ok(());
        }
        if self.output != Output::Object {
            layout.end.fixed += length(info, operands, self.machine.rules) as i64;
            return self.instruction(function, inst, opcode, operands, |_| 0, out);
        }
        let (start, question) = (out.bytes.len(), Recent::question(opcode, info, operands));
        if !question.is_some_and(|question| self.recent.recall(question, &mut out.bytes)) {
            self.instruction(function, inst, opcode, operands, |_| 0, out)?;
            question.into_iter().for_each(|question| self.recent.keep(question, &out.bytes[start..]));
        }
        layout.end.fixed += (out.bytes.len() - start) as i64;
        Ok(())
    }

    fn inline_asm(&mut self, function: &Function, inst: Inst, layout: &mut Layout, out: &mut Vec<u8>) -> Result<()> {
        let Some(&Operand::Asm(asm)) = function.inputs(inst).first() else {
            return Err(Error::new("inline assembly has no template"));
        };
        let asm = &function.asms[asm];
        if asm.template.trim().is_empty() {
            return Ok(());
        }
        if self.output == Output::Object {
            return Err(needs_assembler());
        }
        let printer = self.printer(function, inst);
        let text = expand(&printer, inst, asm, self.inline_asms, self.format)?;
        self.inline_asms += 1;
        if self.is_mixed {
            assembler::write_origin(function[inst].origin, out);
        }
        let named = function.inputs(inst).iter().filter_map(|&input| Referent::of(input, function, self.module));
        self.mentions.extend(named.map(|(referent, _)| referent));
        // Each line that changes the instruction set makes one instruction at most.
        let switching =
            write_source(Some(function), &text, self.format, out) as i64 * self.format.longest_instruction();
        let size = size_bound(&text, self.module, self.format) + switching;
        layout.end.fixed += size;
        layout.end.slack += size;
        Ok(())
    }

    /// The whole function: the spans, and what lies between them in `fixed`.
    fn fill_gaps(&mut self, function: &Function, layout: &Layout, fixed: &Stream) -> Result<Stream> {
        let size = match self.output {
            Output::Object => layout.offset(layout.end) as usize,
            _ => fixed.bytes.len() + 24 * layout.spans.len(),
        };
        if i32::try_from(size).is_err() {
            return Err(Error::new("the function is larger than 2 GiB").at(function.origin));
        }
        let mut out =
            Stream { bytes: Vec::with_capacity(size), relocations: Vec::with_capacity(fixed.relocations.len()) };
        let (mut copied, mut relocations) = (0, fixed.relocations.iter().peekable());
        let mut copy_to = |cut: usize, out: &mut Stream| {
            let shift = (out.bytes.len() - copied) as u32;
            while let Some(relocation) = relocations.next_if(|next| (next.offset as usize) < cut) {
                out.relocations.push(Relocation { offset: relocation.offset + shift, ..*relocation });
            }
            out.bytes.extend_from_slice(&fixed.bytes[copied..cut]);
            copied = cut;
        };
        for span in &layout.spans {
            copy_to(span.cut, &mut out);
            self.span(function, span, layout, &mut out).map_err(|error| locate(error, function, span.inst))?;
        }
        copy_to(fixed.bytes.len(), &mut out);
        Ok(out)
    }

    fn span(&mut self, function: &Function, span: &Span, layout: &Layout, out: &mut Stream) -> Result<()> {
        let (inst, rules) = (span.inst, self.machine.rules);
        let (opcode, operands) = (function.opcode(inst), function.operands(inst));
        let info = rules.inst(opcode);
        let distance_from = |origin: i64| move |block: Block| layout.offset(layout.blocks[block]) - origin;
        let start = layout.offset(span.start);
        if span.is_padding {
            let end = (start as u64).next_multiple_of(info.align.into()) as i64;
            match self.output {
                Output::Object => out.bytes.resize(end as usize, 0),
                _ => _ = out.bytes.text("\t.p2align ").number(info.align.ilog2().into()).text(", 0\n"),
            }
            self.note_data(info, start..end);
            return Ok(());
        }
        let origin = start & -i64::from(info.align);
        let distance = |block| function.is_placed(block).then(|| distance_from(origin)(block));
        if self.output == Output::Object
            && self.forms.encode(opcode, operands, distance, self.immediates, &mut out.bytes).is_some()
        {
            return Ok(());
        }
        let end = start + length(info, operands, rules) as i64;
        self.instruction(function, inst, opcode, operands, distance_from(origin), out)?;
        self.note_data(info, start..end);

        let Some(table) = InlineTable::after(info, operands, rules) else { return Ok(()) };
        if self.output == Output::Assembly {
            out.bytes.name(Name::Table(function.symbol, inst), self.module).text(":\n");
        }
        for (index, &target) in function.jump_tables[table.table].iter().enumerate() {
            let origin = end + table.origin(index, rules) as i64;
            self.instruction(function, inst, table.entry, &[Operand::Block(target)], distance_from(origin), out)?;
        }
        let size = table.size(function, rules);
        let padded = size.next_multiple_of(self.format.padding().len());
        for _ in size..padded {
            out.bytes.text(if self.output == Output::Object { "\0" } else { "\t.byte 0\n" });
        }
        self.note_data(rules.inst(table.entry), end..end + padded as i64);
        Ok(())
    }

    fn note_data(&mut self, info: &InstInfo, range: Range<i64>) {
        if info.props.contains(Props::DATA) && self.output == Output::Object && !range.is_empty() {
            let start =
                self.data.pop_if(|last| last.end == range.start as u32).map_or(range.start as u32, |last| last.start);
            self.data.push(start..range.end as u32);
        }
    }

    /// Checks and writes `inst`, or an entry of its jump table.
    #[inline]
    fn instruction(
        &mut self,
        function: &Function,
        inst: Inst,
        opcode: Opcode,
        operands: &[Operand],
        distance: impl Fn(Block) -> i64,
        out: &mut Stream,
    ) -> Result<()> {
        let rules = self.machine.rules;
        let info = rules.inst(opcode);
        let fail = |cause: &str| cannot_emit(info, operands, cause);
        if operands.len() < info.operands.len() {
            return Err(fail("operands are missing"));
        }
        if !self.machine.has(info.needs) {
            return Err(fail("the CPU does not have it"));
        }
        self.numbers.clear();
        let mut has_symbol = false;
        for (&operand, declared) in operands.iter().zip(info.operands) {
            let unfit = || fail(&format!("`{}` cannot hold its operand", declared.name));
            let is_tied = declared.tied_to.is_none_or(|result| operands[usize::from(result)] == operand);
            if !is_tied || !suits(operand, declared.kind, rules, &mut self.immediates.evaluator) {
                return Err(unfit());
            }
            let number = match operand {
                Operand::Reg(reg) => Some(rules.register(reg).number.into()),
                Operand::Imm(value) => self.as_seen(value, declared.kind),
                Operand::Block(block) if function.is_placed(block) => self.as_seen(distance(block), declared.kind),
                Operand::Block(_) => None,
                Operand::Symbol(..) | Operand::Helper(_) => {
                    has_symbol = true;
                    let offset = if let Operand::Symbol(_, offset) = operand { offset } else { 0 };
                    let is_in_relocation = self.format.has_explicit_addends && self.output == Output::Object;
                    if is_in_relocation { Some(0) } else { self.as_seen(offset.into(), declared.kind) }
                }
                _ => Some(0),
            };
            self.numbers.push(number.ok_or_else(unfit)?);
        }
        if has_symbol {
            self.refer(function, opcode, operands, out)
                .ok_or_else(|| fail("its symbol has no field with these operands"))?;
        }
        let written = match self.output {
            Output::Object => encode(info, self.numbers, rules, &mut self.immediates.evaluator, &mut out.bytes),
            _ if self.is_mixed => {
                assembler::write_instruction(&self.printer(function, inst), inst, opcode, operands, &mut out.bytes)
            }
            _ => {
                let printer = self.printer(function, inst);
                if printer.condition.is_some() && !info.asm.is_empty() && !info.props.contains(Props::PREDICABLE) {
                    return Err(fail("it takes no condition"));
                }
                printer.instruction(inst, info, operands, self.numbers, &mut self.immediates.evaluator, &mut out.bytes)
            }
        };
        written.ok_or_else(|| fail("an expression in its declaration has no value"))
    }

    /// An immediate as the `bits` or the `asm` sees it.
    #[inline]
    fn as_seen(&mut self, value: i64, kind: OperandKind) -> Option<i64> {
        match (kind, self.output) {
            (OperandKind::Immediate(kind), Output::Object) => self.immediates.encoded(kind, value),
            _ => Some(value),
        }
    }

    /// Records the symbols that the instruction about to be written refers to.
    fn refer(&mut self, function: &Function, opcode: Opcode, operands: &[Operand], out: &mut Stream) -> Option<()> {
        let (rules, module) = (self.machine.rules, self.module);
        let info = rules.inst(opcode);
        for (index, &operand) in operands.iter().enumerate().take(info.operands.len()) {
            let form = imm_kind(info, index, rules).map(|kind| kind.form);
            let Some(ImmForm::Symbol { relocation, at, relative, is_displacement }) = form else { continue };
            let Some((referent, addend)) = Referent::of(operand, function, module) else { continue };
            if self.output == Output::Assembly {
                self.mentions.push(referent);
                continue;
            }
            let before = before_field(info, index as u8, self.numbers, rules, &mut self.immediates.evaluator)?;
            let at = u8::try_from(before + usize::from(at)).ok()?;
            let to_end = if is_displacement { length(info, operands, rules) as i32 - i32::from(at) } else { 0 };
            let addend = addend.checked_sub(to_end)?;
            let may_be_near = relative && matches!(referent, Referent::Symbol(symbol) if is_local(symbol, module));
            let site = may_be_near.then(|| {
                let operands = self.site_operands.len() as u32;
                self.site_operands.extend_from_slice(self.numbers);
                Site { opcode, operand: index as u8, at, operands }
            });
            let offset = (out.bytes.len() + usize::from(at)) as u32;
            out.relocations.push(Relocation { offset, kind: relocation, referent, addend, site });
        }
        Some(())
    }
}
