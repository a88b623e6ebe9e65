//! Keeps variables right while passes renumber, copy and remove the values that they name.

use smallvec::SmallVec;

use super::dwarf::DW_OP_plus;
use super::{Binding, Equation, Formula, FunctionDebug, InlinedCall, Step, Values};
use crate::mir::{Block, Function, Inst, Value};

/// How many equations are followed to a value that is still computed.
const MAX_DEPTH: usize = 4;

type Steps = SmallVec<[Step; 1]>;

impl Formula {
    /// Replaces each step. A variable is lost where one of its steps is.
    #[doc(hidden)]
    pub fn rename(&mut self, new: &impl Fn(Step) -> Option<Step>) {
        self.steps = self.steps.iter().map(|&step| new(step)).collect::<Option<_>>().unwrap_or_default();
        self.regions.iter_mut().for_each(|region| region.1.rename(new));
    }

    fn settle(&mut self, function: &Function, values: &Values, word_bits: u32) {
        self.regions.iter_mut().for_each(|region| region.1.settle(function, values, word_bits));
        let old = std::mem::take(&mut self.steps);
        let is_spelt = old.iter().all(|&step| match step {
            Step::Value(value) => spell(function, values, value, MAX_DEPTH, &mut self.steps).is_some(),
            _ => {
                self.steps.push(step);
                true
            }
        });
        // The stack machine has only words, so a larger constant has to come in pieces.
        let bits = |step: &Step| if let Step::Value(value) = *step { function.ty(value).bits() } else { 0 };
        match (old.iter().map(bits).max().filter(|&bits| bits > word_bits), &self.steps[..]) {
            (Some(bits), [Step::Number(_)]) => self.whole_bits = Some(bits),
            (Some(_), [_, _, ..]) => self.steps.clear(),
            _ if !is_spelt => self.steps.clear(),
            _ => {}
        }
    }
}

/// Appends the steps that give a value from constants and from values that are still computed.
fn spell(function: &Function, values: &Values, value: Value, depth: usize, out: &mut Steps) -> Option<()> {
    values.explain(value)?;
    let (value, bits) = (function.resolve(value), function.ty(value).bits());
    let sum = |step: i64| [Step::Number(step), Step::Plain(DW_OP_plus)].into_iter().filter(move |_| step != 0);
    let cut = Step::Extend { bits, is_signed: false };
    match values.explain(value)?.1 {
        Some(Equation::Number(number)) => out.push(Step::Number(number & !(-1i64).unbounded_shl(bits))),
        Some(Equation::Slot(slot)) => out.push(Step::Slot(slot)),
        Some(Equation::Symbol(symbol, offset)) => {
            out.extend([Step::Symbol(symbol)].into_iter().chain(sum(offset.into())))
        }
        _ if function.def(value).is_some() => out.push(Step::Value(value)),
        Some(Equation::Sum(of, step)) => {
            spell(function, values, of, depth.checked_sub(1)?, out)?;
            out.extend(sum(step).chain([cut]));
        }
        Some(Equation::Extension { of, is_signed }) => {
            spell(function, values, of, depth.checked_sub(1)?, out)?;
            out.extend([Step::Extend { bits: function.ty(of).bits(), is_signed }, cut]);
        }
        _ => return None,
    }
    Some(())
}

/// A value that has come to have several definitions.
pub struct Split {
    /// The value.
    pub value: Value,
    /// The branch that ends the block that defined it.
    pub branch: Inst,
    /// The phis in which its definitions meet.
    pub phis: Vec<Value>,
}

impl Function {
    /// Has variables name only values that are still computed, and no constants among those.
    #[doc(hidden)]
    pub fn settle_variables(&mut self, word_bits: u32) {
        self.note_equations();
        let Some(mut debug) = self.debug.take() else { return };
        let values = std::mem::take(&mut debug.values);
        debug.bindings.iter_mut().for_each(|binding| binding.formula.settle(self, &values, word_bits));
        self.debug = Some(debug);
    }

    /// Has [settled](Self::settle_variables) variables follow values to their phis. The splits are in the order of their values.
    #[doc(hidden)]
    pub fn split_variables(&mut self, splits: &[Split]) {
        let Some(mut debug) = self.debug.take() else { return };
        let find = |step: Step| match step {
            Step::Value(value) => splits.binary_search_by_key(&value, |split| split.value).ok().map(|it| &splits[it]),
            _ => None,
        };
        let mut bindings = std::mem::take(&mut debug.bindings);
        for binding in &mut bindings {
            if let Some(split) = binding.formula.steps.iter().find_map(|&step| find(step)) {
                self.follow_split(&debug, split, binding);
            }
            binding.formula.rename(&|step| find(step).is_none().then_some(step));
        }
        debug.bindings = bindings;
        self.debug = Some(debug);
    }

    /// A phi has the value wherever the start of its block dominates, if the definition dominates that in turn.
    fn follow_split(&self, debug: &FunctionDebug, split: &Split, binding: &mut Binding) -> Option<()> {
        let (body, defined) = self.built_in(debug, split.branch)?;
        let dominators = &debug.graph_of(body)?.1;
        let bound = debug.seen_from(body, binding.inlined_at, binding.from);
        for &phi in &split.phis {
            let mut insts = self.def(phi).and_then(|def| self.block_of(def)).into_iter().flat_map(|it| self.insts(it));
            let start = insts.find_map(|inst| {
                let point = debug.at(self[inst].origin)?;
                debug.seen_from(body, point.location.and_then(|at| at.inlined_at), point.moment)
            });
            let Some((start, _)) = start.filter(|start| start.0 != defined && dominators.dominates(defined, start.0))
            else {
                continue;
            };
            let mut formula = Formula { regions: Vec::new(), ..binding.formula.clone() };
            formula.rename(&|step| Some(if step == Step::Value(split.value) { Step::Value(phi) } else { step }));
            if bound.is_some_and(|bound| dominators.dominates(start, bound.0)) {
                binding.formula = formula;
                break;
            } else if debug.body_of(binding.inlined_at) == body {
                binding.formula.regions.push((start, formula));
            }
        }
        Some(())
    }

    /// The body that an instruction comes from, and its block there.
    fn built_in(&self, debug: &FunctionDebug, inst: Inst) -> Option<(Option<InlinedCall>, Block)> {
        let point = debug.at(self[inst].origin)?;
        Some((debug.body_of(point.location.and_then(|at| at.inlined_at)), point.moment?.0))
    }
}
