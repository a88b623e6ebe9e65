//! Follows the values that variables name up to allocation, where it notes which instruction puts each in which register.

#![allow(missing_docs, reason = "only the crates of the back end see these")]

use smallvec::SmallVec;
use tinsel_tables::{PhysReg, RuleSet, UnitSet};

use super::{FunctionDebug, PointData, Stage, Step};
use crate::analysis::Cfg;
use crate::mir::{Block, Entity, EntityVec, Function, Inst, Operand, Slot, Symbol, Value};
use crate::op;

/// What a value was once seen to be. That stays true when its instruction is gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Equation {
    Number(i64),
    Slot(Slot),
    Symbol(Symbol, i32),
    /// In as many bits as it has.
    Sum(Value, i64),
    Extension {
        of: Value,
        is_signed: bool,
    },
    Halves(Value, Value),
}

/// What a register or a stack slot is known to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Held {
    Value(Value),
    Number(i64),
}

#[derive(Clone, Copy, Debug)]
pub enum Home {
    Reg(PhysReg),
    Slot(Slot),
}

#[derive(Clone, Copy, Default)]
struct Fact {
    equation: Option<Equation>,
    /// Where its bits are found from allocation on.
    same_as: Option<Value>,
    /// Its width, from allocation on.
    bits: u32,
    /// How many bits must be moved to move it, for all that needs it. It is 0 if nothing does.
    needed_bits: u32,
    /// The block whose phi defines it.
    phi_block: Option<Block>,
    /// It has come to mean something else.
    is_forgotten: bool,
}

/// What is known of a function's values.
#[derive(Clone, Default)]
pub struct Values {
    facts: EntityVec<Value, Fact>,
    /// The registers in which instructions leave values. Each [`Stage::In`] has a run of these.
    pub definitions: Vec<(PhysReg, Value)>,
    /// Where parameters arrive.
    pub arguments: Vec<(PhysReg, Value)>,
    /// A block, one that goes to it, a phi, and what that takes on this edge. They are sorted.
    pub phis: Vec<(Block, Block, Value, Held)>,
    /// Where allocation has phis when their blocks begin. They are sorted by block.
    pub homes: Vec<(Block, Value, Home)>,
    /// The blocks of which some instructions have been merged with others.
    pub merged: Vec<Block>,
    /// The control flow just before allocation. It is there if any value is needed.
    pub cfg: Option<Cfg>,
}

/// Where the needed values come from in selected code.
pub struct Selected {
    /// Each is in a register that is known, or else in the result with an index. They are sorted.
    definitions: Vec<(Inst, Result<PhysReg, usize>, Value)>,
    block_count: usize,
}

impl Values {
    /// The value that holds this one's bits, and an equation that gives them. There is none if it is forgotten.
    pub fn explain(&self, value: Value) -> Option<(Value, Option<Equation>)> {
        let own = self.facts.get(value).filter(|fact| !fact.is_forgotten)?;
        let same = own.same_as.unwrap_or(value);
        let other = Some(self.facts[same]).filter(|fact| !fact.is_forgotten)?;
        Some((same, other.equation.or(own.equation)))
    }

    pub fn bits(&self, value: Value) -> u32 {
        self.facts[value].bits
    }

    pub fn needed_bits(&self, value: Value) -> u32 {
        self.facts[value].needed_bits
    }

    pub fn phi_block(&self, value: Value) -> Option<Block> {
        self.facts[value].phi_block
    }

    pub fn phi_blocks(&self) -> impl Iterator<Item = Block> {
        self.facts.values().iter().filter(|fact| fact.needed_bits > 0).filter_map(|fact| fact.phi_block)
    }

    pub fn is_needed_phi(&self, value: Value) -> bool {
        self.facts.get(value).is_some_and(|fact| fact.phi_block.is_some() && fact.needed_bits > 0)
    }

    /// For a pass that changes what a value means.
    pub fn forget(&mut self, value: Value) {
        self.facts.grow(value.index() + 1, Fact::default());
        self.facts[value].is_forgotten = true;
    }

    pub(super) fn rename_slots(&mut self, new: impl Fn(Slot) -> Slot) {
        for fact in self.facts.values_mut() {
            if let Some(Equation::Slot(slot)) = &mut fact.equation {
                *slot = new(*slot);
            }
        }
    }

    /// Notes that the low bits of a value are needed, and so all that they can be had from.
    fn require(&mut self, value: Value, bits: u32, function: &Function, selected: &mut Selected, rules: &RuleSet) {
        let mut pending = vec![(value, bits)];
        while let Some((value, bits)) = pending.pop() {
            let same = source(value, function);
            let fact = &mut self.facts[value];
            let is_new = fact.bits == 0;
            if fact.needed_bits >= bits {
                continue;
            }
            (fact.needed_bits, fact.bits) = (bits, function.ty(value).bits());
            let whole = |value| (value, function.ty(value).bits());
            match fact.equation {
                Some(Equation::Number(_) | Equation::Slot(_) | Equation::Symbol(..)) | None => {}
                Some(Equation::Sum(of, _) | Equation::Extension { of, .. }) => pending.push(whole(of)),
                Some(Equation::Halves(low, high)) => pending.extend([low, high].map(whole)),
            }
            if same != value {
                fact.same_as = Some(same);
                pending.push((same, bits));
                continue;
            }
            let Some(def) = function.def(value) else { continue };
            if function.opcode(def) == op::G_PHI {
                pending.extend(function.phi_inputs(def).map(|input| (input.0, bits)));
            } else if is_new {
                self.note_definition(value, def, function, selected, rules);
            }
        }
    }

    fn note_definition(
        &mut self,
        value: Value,
        def: Inst,
        function: &Function,
        selected: &mut Selected,
        rules: &RuleSet,
    ) {
        let (op::COPY, &[_, Operand::Reg(reg)]) = (function.opcode(def), function.operands(def)) else {
            let index = function.results(def).iter().position(|&result| result == value.into());
            return selected.definitions.extend(index.map(|index| (def, Err(index), value)));
        };
        // Allocation may drop the copy, so the value is taken to come from what wrote the register.
        let mut earlier = std::iter::successors(function.prev(def), |&inst| function.prev(inst));
        match earlier.find(|&inst| written(function, inst, rules).overlaps(rules.units(reg))) {
            Some(writer) => selected.definitions.push((writer, Ok(reg), value)),
            None if function.block_of(def) == function.entry() && !rules.units(reg).is_empty() => {
                self.arguments.push((reg, value));
            }
            None => selected.definitions.push((def, Err(0), value)),
        }
    }

    fn note_phis(&mut self, function: &Function) {
        for block in function.blocks() {
            for phi in function.phis(block) {
                let result = function.result(phi);
                self.facts[result].phi_block = Some(block);
                for (input, from) in function.phi_inputs(phi).filter(|_| self.facts[result].needed_bits > 0) {
                    let held = match self.explain(input) {
                        Some((_, Some(Equation::Number(number)))) => Held::Number(number),
                        Some((same, _)) => Held::Value(same),
                        None => continue,
                    };
                    self.phis.push((block, from, result, held));
                }
            }
        }
        self.phis.sort_unstable();
    }
}

fn written(function: &Function, inst: Inst, rules: &RuleSet) -> UnitSet {
    let named = function.results(inst).iter().filter_map(|result| result.reg()).map(|reg| rules.units(reg));
    let unnamed = |operand: &Operand| if let Operand::Writes(units) = *operand { Some(units.unpack()) } else { None };
    named.chain(function.inputs(inst).iter().filter_map(unnamed)).fold(UnitSet::EMPTY, |all, units| all | units)
}

/// The value that one is a copy of, as far back as that goes.
fn source(value: Value, function: &Function) -> Value {
    const MAX_COPIES: usize = 16;
    let copied = |&value: &Value| function.def_as(value, op::view::COPY)?.x.value();
    std::iter::successors(Some(function.resolve(value)), copied).take(MAX_COPIES).last().unwrap_or(value)
}

/// `facts` has what earlier instructions have shown.
fn equation(function: &Function, inst: Inst, facts: &EntityVec<Value, Fact>) -> Option<(Value, Equation)> {
    let [Operand::Value(result), ref inputs @ ..] = *function.operands(inst) else { return None };
    let number = |value| match facts[function.resolve(value)].equation {
        Some(Equation::Number(number)) => Some(number),
        _ => None,
    };
    let equation = match (function.opcode(inst), inputs) {
        _ if function.result_count(inst) != 1 || function.ty(result).is_vector() => return None,
        (op::G_CONSTANT | op::G_FCONSTANT, &[Operand::Imm(number)]) => Equation::Number(number),
        (op::G_FRAME_INDEX, &[Operand::Slot(slot)]) => Equation::Slot(slot),
        (op::G_GLOBAL_VALUE, &[Operand::Symbol(symbol, offset)]) => Equation::Symbol(symbol, offset),
        (op::G_ADD | op::G_PTR_ADD, &[Operand::Value(a), Operand::Value(b)]) => Equation::Sum(a, number(b)?),
        (op::G_SUB, &[Operand::Value(a), Operand::Value(b)]) => Equation::Sum(a, number(b)?.wrapping_neg()),
        (op::G_MERGE_VALUES, &[Operand::Value(low), Operand::Value(high)]) => Equation::Halves(low, high),
        (opcode @ (op::G_ZEXT | op::G_SEXT), &[Operand::Value(of)]) => {
            Equation::Extension { of, is_signed: opcode == op::G_SEXT }
        }
        (
            op::G_TRUNC
            | op::G_BITCAST
            | op::G_INTTOPTR
            | op::G_PTRTOINT
            | op::G_FREEZE
            | op::G_ASSERT_ALIGN
            | op::G_ASSERT_ZEXT
            | op::G_ASSERT_SEXT,
            &[Operand::Value(x), ..],
        ) => Equation::Sum(x, 0),
        _ => return None,
    };
    Some((result, equation))
}

impl FunctionDebug {
    fn named_values(&self) -> impl Iterator<Item = Value> {
        let steps = self.bindings.iter().flat_map(|binding| binding.formula.all_steps());
        steps.filter_map(|step| if let Step::Value(value) = *step { Some(value) } else { None })
    }
}

impl Function {
    /// Tells the debugger what the generic instructions, removed ones included, say of their results.
    #[doc(hidden)]
    pub fn note_equations(&mut self) {
        let Some(mut debug) = self.debug.take_if(|debug| debug.named_values().next().is_some()) else { return };
        let facts = &mut debug.values.facts;
        facts.grow(self.value_count(), Fact::default());
        for inst in (0..self.inst_count()).map(Inst::new) {
            if let Some((value, equation)) = equation(self, inst, facts) {
                facts[value].equation = Some(equation);
            }
        }
        self.debug = Some(debug);
    }

    /// Finds where the values that variables need are defined, just before they get registers.
    #[doc(hidden)]
    pub fn survey_variables(&mut self, cfg: impl FnOnce(&Function) -> Cfg, rules: &RuleSet) -> Option<Selected> {
        let mut debug = self.debug.take_if(|debug| debug.named_values().next().is_some())?;
        let mut selected = Selected { definitions: Vec::new(), block_count: self.block_count() };
        debug.values.facts.grow(self.value_count(), Fact::default());
        for value in SmallVec::<[Value; 16]>::from_iter(debug.named_values()) {
            debug.values.require(value, self.ty(value).bits(), self, &mut selected, rules);
        }
        debug.values.note_phis(self);
        debug.values.cfg = Some(cfg(self));
        selected.definitions.sort_unstable();
        self.debug = Some(debug);
        Some(selected)
    }

    /// Gives each allocated instruction a point of its own, which says what it defines. Later passes pass that on unawares.
    #[doc(hidden)]
    pub fn mark_definitions(&mut self, selected: &Selected) {
        let Some(mut debug) = self.debug.take() else { return };
        for block in Vec::from_iter(self.blocks()) {
            let mut next = self.first_inst(block);
            while let Some(inst) = next {
                let (origin, all) = (self[inst].origin, &mut debug.values.definitions);
                let (first, own) = (all.len() as u32, selected.definitions.partition_point(|each| each.0 < inst));
                for &(_, place, value) in selected.definitions[own..].iter().take_while(|each| each.0 == inst) {
                    let reg = place.map_or_else(|index| self.results(inst).get(index)?.reg(), Some);
                    all.extend(reg.map(|reg| (reg, value)));
                }
                let is_old = block.index() < selected.block_count;
                let stage = if is_old { Stage::In(block, first, all.len() as u32) } else { Stage::Between };
                let (location, moment) = debug.at(origin).map_or((None, None), |point| (point.location, point.moment));
                self[inst].origin = origin.with_point(Some(debug.points.push(PointData { location, moment, stage })));
                next = self.next(inst);
            }
        }
        self.debug = Some(debug);
    }
}
