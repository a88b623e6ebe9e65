//! What one instruction asks of the allocator, whether it is declared, structural or inline assembly.

use tinsel_ir::mir::{AsmOperandKind, Function, Inst, Operand, Value};
use tinsel_ir::tables::{ClassId, OperandKind, RegSet, RuleSet, UnitSet};
use tinsel_ir::{Error, Result, op};

use super::registers::{RegisterFile, only};

/// An operand that is a value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mention {
    /// The registers that suit it, after the instruction's own machine registers are taken out.
    pub allowed: RegSet,
    pub value: Value,
    /// The value's class.
    pub class: ClassId,
    /// Its place among the instruction's operands.
    pub index: usize,
    /// For an input, the place in [`Constraints::results`] of the result that shares its register.
    pub tied_to: Option<u16>,
    /// A result that shares a register with no input, unless that is tied to it.
    pub early: bool,
}

/// Filled again for each instruction, so that its storage is reused.
#[derive(Default)]
pub(super) struct Constraints {
    pub results: Vec<Mention>,
    pub inputs: Vec<Mention>,
    /// The allocatable units that it reads as machine registers.
    pub reads: UnitSet,
    /// All the units that it writes as machine registers.
    pub writes: UnitSet,
    /// Each input's place among the operands, with that of the result that it is tied to.
    ties: Vec<(usize, usize)>,
}

impl Constraints {
    #[inline(always)]
    pub fn gather(&mut self, function: &Function, inst: Inst, rules: &RuleSet, file: &RegisterFile) -> Result<()> {
        match self.gather_simple(function, inst, file) {
            Some(()) => Ok(()),
            None => self.gather_any(function, inst, rules, file),
        }
    }

    /// The quick way for an instruction with no tie, no early result and no machine register that values could get.
    #[inline(always)]
    fn gather_simple(&mut self, function: &Function, inst: Inst, file: &RegisterFile) -> Option<()> {
        let (opcode, results, operands) = (function.opcode(inst), function.result_count(inst), function.operands(inst));
        let declared = file.simple_operands(opcode).filter(|declared| declared.len() == operands.len())?;
        self.results.clear();
        self.inputs.clear();
        (self.reads, self.writes) = (UnitSet::EMPTY, UnitSet::EMPTY);
        for (index, (operand, info)) in operands.iter().zip(declared).enumerate() {
            if let Operand::Value(value) = *operand {
                let class = function.class(value)?;
                let narrow = if let OperandKind::Register(narrow) = info.kind { narrow } else { class };
                let allowed = file.usable(class) & file.usable(narrow);
                let list = if index < results { &mut self.results } else { &mut self.inputs };
                list.push(Mention { allowed, value, class, index, tied_to: None, early: false });
            } else if let Operand::Reg(reg) = *operand {
                let units = file.units(reg);
                if opcode != op::COPY && units.overlaps(file.allocatable()) {
                    return None;
                }
                if index < results { self.writes |= units } else { self.reads |= units & file.allocatable() }
            }
        }
        Some(())
    }

    pub fn gather_any(&mut self, function: &Function, inst: Inst, rules: &RuleSet, file: &RegisterFile) -> Result<()> {
        self.results.clear();
        self.inputs.clear();
        self.ties.clear();
        let (opcode, results) = (function.opcode(inst), function.result_count(inst));
        let declared = rules.inst(opcode).operands;
        let (mut reads, mut writes, mut early_writes) = (UnitSet::EMPTY, UnitSet::EMPTY, UnitSet::EMPTY);
        for (index, &operand) in function.operands(inst).iter().enumerate() {
            let info = declared.get(index);
            let early = info.is_some_and(|info| info.early);
            match operand {
                Operand::Value(value) => {
                    let class = function.class(value).ok_or_else(|| unclassed(function, inst, value))?;
                    let allowed = match info.map(|info| info.kind) {
                        Some(OperandKind::Register(narrow)) => file.usable(class) & file.usable(narrow),
                        _ => file.usable(class),
                    };
                    let list = if index < results { &mut self.results } else { &mut self.inputs };
                    list.push(Mention { allowed, value, class, index, tied_to: None, early });
                }
                Operand::Reg(reg) if index >= results => reads |= file.units(reg),
                Operand::Reg(reg) if early => early_writes |= file.units(reg),
                Operand::Reg(reg) => writes |= file.units(reg),
                Operand::Reads(units) => reads |= units.unpack(),
                Operand::Writes(units) => writes |= units.unpack(),
                _ => {}
            }
            if let Some(result) = info.and_then(|info| info.tied_to) {
                self.ties.push((index, result.into()));
            }
        }
        if opcode == op::INLINEASM {
            early_writes |= self.read_template(function, inst, file);
        }
        (self.reads, self.writes) = (reads & file.allocatable(), writes | early_writes);
        if !self.ties.is_empty() || opcode != op::COPY && (self.writes | reads).overlaps(file.allocatable()) {
            self.narrow(function, inst, rules, file, early_writes)?;
        }
        if opcode == op::INLINEASM {
            self.put_hardest_first();
        }
        Ok(())
    }

    /// Takes ties and early results from inline assembly, and returns the units that it may write before it reads.
    #[cold]
    fn read_template(&mut self, function: &Function, inst: Inst, file: &RegisterFile) -> UnitSet {
        let (operands, results) = (function.operands(inst), function.result_count(inst));
        let Some(&Operand::Asm(asm)) = operands.get(results) else { return UnitSet::EMPTY };
        let listed = &function.asms[asm].operands;
        let mut early_writes = UnitSet::EMPTY;
        let (mut next_result, mut next_input) = (0..results, results + 1..operands.len());
        let places: Vec<_> = (listed.iter())
            .map(|operand| matches!(operand.kind, AsmOperandKind::Output { .. }))
            .map(|is_output| if is_output { next_result.next() } else { next_input.next() })
            .collect();
        for (operand, &place) in listed.iter().zip(&places) {
            let Some(place) = place else { continue };
            match (operand.kind, operands[place]) {
                (AsmOperandKind::Output { early: true }, Operand::Reg(reg)) => early_writes |= file.units(reg),
                (AsmOperandKind::Output { early: true }, _) => {
                    self.results.iter_mut().filter(|result| result.index == place).for_each(|found| found.early = true);
                }
                (AsmOperandKind::Tied(to), _) => {
                    let result = places.get(to as usize).copied().flatten().filter(|&result| result < results);
                    self.ties.extend(result.map(|result| (place, result)));
                }
                _ => {}
            }
        }
        let clobbers =
            |operand: &Operand| if let Operand::Writes(units) = *operand { units.unpack() } else { UnitSet::EMPTY };
        operands.iter().map(clobbers).fold(early_writes, UnitSet::union)
    }

    /// Keeps values out of the instruction's machine registers, and gives tied operands the same choice.
    fn narrow(
        &mut self,
        function: &Function,
        inst: Inst,
        rules: &RuleSet,
        file: &RegisterFile,
        early_writes: UnitSet,
    ) -> Result<()> {
        for result in &mut self.results {
            let taken = if result.early { self.writes | self.reads } else { self.writes };
            result.allowed = file.clear_of(result.allowed, taken);
        }
        for input in &mut self.inputs {
            input.allowed = file.clear_of(input.allowed, early_writes | self.reads);
        }
        let operands = function.operands(inst);
        for &(input_index, result_index) in &self.ties {
            let input = self.inputs.iter_mut().find(|input| input.index == input_index);
            let result = self.results.iter_mut().enumerate().find(|result| result.1.index == result_index);
            match (input, result, operands[input_index], operands[result_index]) {
                (Some(input), Some((place, result)), ..) => {
                    result.allowed = result.allowed & input.allowed;
                    (input.allowed, input.tied_to) = (result.allowed, Some(place as u16));
                }
                (Some(other), None, _, Operand::Reg(reg)) | (None, Some((_, other)), Operand::Reg(reg), _) => {
                    other.allowed = file.usable(other.class) & only(reg);
                }
                (None, None, input, result) if input == result => {}
                _ => return Err(unsatisfiable(function, inst, rules).note("two tied operands cannot be the same")),
            }
        }
        Ok(())
    }

    /// Operands with few choices must choose before the others have taken those.
    #[cold]
    fn put_hardest_first(&mut self) {
        let before = self.results.clone();
        self.results.sort_by_key(|result| result.allowed.len());
        self.inputs.sort_by_key(|input| input.allowed.len());
        for place in self.inputs.iter_mut().filter_map(|input| input.tied_to.as_mut()) {
            let index = before[usize::from(*place)].index;
            *place = self.results.iter().take_while(|result| result.index != index).count() as u16;
        }
    }
}

#[cold]
fn unclassed(function: &Function, inst: Inst, value: Value) -> Error {
    Error::new(format!("{value:?} has no register class")).at(function[inst].origin)
}

/// The error for an instruction whose operands cannot all have registers.
#[cold]
pub(super) fn unsatisfiable(function: &Function, inst: Inst, rules: &RuleSet) -> Error {
    let error = if function.opcode(inst) == op::INLINEASM {
        Error::new("inline assembly needs more registers than are available")
            .note("use fewer register operands or clobbers, or looser constraints")
    } else {
        Error::new(format!("no registers suit the operands of {}", rules.inst(function.opcode(inst)).name))
    };
    error.at(function[inst].origin)
}
