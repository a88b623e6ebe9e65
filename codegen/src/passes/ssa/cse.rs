//! Reuses the result of an instruction that dominates another just like it, and flags that are still as they were set.

use tinsel_ir::analysis::Flow;
use tinsel_ir::analysis::flow::Level;
use tinsel_ir::insts::{
    hash_inst, is_only_copied, length, loads_variable, names_registers, only_spoils_flags, props, replace_results,
    same_computation, table,
};
use tinsel_ir::mir::{Block, Entity, EntityVec, Function, Inst, Operand};
use tinsel_ir::tables::{Props, RuleSet, UnitSet};
use tinsel_ir::{Result, op};
use tinsel_pipeline::Pass;

use crate::analysis::Effects;

/// How many entries of one bucket are compared.
const MAX_PROBES: usize = 8;

/// Where an instruction stands, as far as reuse cares.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Place {
    block: Block,
    /// Instructions with the same stretch lie on one path with no call and no join.
    stretch: u32,
    /// The instruction that set the flags, for one that reads them.
    flags: Option<Inst>,
}

struct Entry {
    inst: Inst,
    place: Place,
    shadowed: Option<u32>,
}

struct Cse<'a> {
    rules: &'a RuleSet,
    flow: &'a Flow,
    status: UnitSet,
    buckets: Vec<Option<u32>>,
    entries: Vec<Entry>,
    stretches: u32,
    stretch_at_end: EntityVec<Block, u32>,
}

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    let (function, context, flow) = pass.parts();
    let rules = context.rules();
    flow.require(Level::Dominators, function, rules);
    let mut cse = Cse {
        rules,
        flow,
        status: context.rules().status_units(),
        buckets: vec![None; (function.inst_count() / 2).next_power_of_two()],
        entries: Vec::with_capacity(function.inst_count() / 4),
        stretches: 0,
        stretch_at_end: table(function.block_count(), 0),
    };
    flow.dominators.preorder().iter().for_each(|&block| cse.visit(function, block));
    function.settle_replacements();
    Ok(())
}

impl Cse<'_> {
    fn new_stretch(&mut self) -> u32 {
        self.stretches += 1;
        self.stretches
    }

    fn visit(&mut self, function: &mut Function, block: Block) {
        let continued = self.flow.only_predecessor(block).map(|from| self.stretch_at_end[from]);
        let mut stretch = continued.unwrap_or_else(|| self.new_stretch());
        // The last instruction to write the flags, if they depend on nothing but its values.
        let mut flags = None::<Inst>;
        let mut next = function.first_inst(block);
        while let Some(inst) = next {
            next = function.next(inst);
            let props = props(function, inst, self.rules);
            if props.contains(Props::CALL) {
                stretch = self.new_stretch();
            }
            if props.intersects(Props::PINNED | Props::STRUCTURAL) && flags.is_none() {
                continue;
            }
            let is_pure = !props.intersects(Props::PINNED | Props::STRUCTURAL)
                && !loads_variable(function, inst, self.rules)
                && !function.follows_float_mode(inst);
            if !names_registers(function.operands(inst), self.rules) {
                if is_pure && function.result_count(inst) > 0 {
                    self.look_up(function, inst, Place { block, stretch, flags: None });
                } else if props.contains(Props::CALL) || function.opcode(inst) == op::INLINEASM {
                    flags = None;
                }
                continue;
            }
            if is_pure && only_spoils_flags(function, inst, self.rules) {
                self.look_up(function, inst, Place { block, stretch, flags: None });
                if function.block_of(inst).is_none() {
                    continue;
                }
            }
            let is_status = |operand: &Operand| match *operand {
                Operand::Reg(reg) if self.status.overlaps(self.rules.units(reg)) => true,
                _ => !names_registers(&[*operand], self.rules),
            };
            let is_pure = is_pure && function.operands(inst).iter().all(is_status);
            let Effects { reads, writes } = Effects::of(function, inst, self.rules);
            if writes.overlaps(self.status) || function.opcode(inst) == op::INLINEASM {
                let is_repeatable = is_pure && reads.is_empty();
                match flags.filter(|&setter| is_repeatable && same_computation(function, setter, inst)) {
                    Some(setter) if self.reuse(function, inst, setter) => {}
                    _ => flags = is_repeatable.then_some(inst),
                }
            } else if is_pure
                && flags.is_some_and(|setter| Effects::of(function, setter, self.rules).writes.includes(reads))
            {
                self.look_up(function, inst, Place { block, stretch, flags });
            }
        }
        self.stretch_at_end[block] = stretch;
    }

    fn look_up(&mut self, function: &mut Function, inst: Inst, place: Place) {
        let hash = hash_inst(function, inst, function.inputs(inst)) as usize;
        let bucket = hash.wrapping_add(place.flags.map_or(0, Entity::index)) & (self.buckets.len() - 1);
        // Blocks come in the tree's pre-order, so an entry that does not dominate this one dominates no later one.
        while let Some(entry) = self.buckets[bucket].map(|index| &self.entries[index as usize])
            && !self.flow.dominators.dominates(entry.place.block, place.block)
        {
            self.buckets[bucket] = entry.shadowed;
        }
        let found = std::iter::successors(self.buckets[bucket], |&index| self.entries[index as usize].shadowed)
            .take(MAX_PROBES)
            .map(|index| &self.entries[index as usize])
            .find(|entry| entry.place.flags == place.flags && same_computation(function, entry.inst, inst))
            .filter(|entry| self.is_worth_keeping(function, inst, entry.place.stretch == place.stretch))
            .map(|entry| entry.inst);
        if !found.is_some_and(|earlier| self.reuse(function, inst, earlier)) {
            let shadowed = self.buckets[bucket].replace(self.entries.len() as u32);
            self.entries.push(Entry { inst, place, shadowed });
        }
    }

    /// Whether holding an earlier result in a register beats computing it again.
    fn is_worth_keeping(&self, function: &Function, inst: Inst, is_near: bool) -> bool {
        let is_constant = function.inputs(inst).iter().all(|input| input.value().is_none());
        let is_cheap = length(function.opcode(inst), self.rules) == 1 && function.mems(inst).is_empty();
        !is_constant || !is_cheap || is_near && !is_only_copied(function, inst, self.rules)
    }

    fn reuse(&self, function: &mut Function, inst: Inst, earlier: Inst) -> bool {
        let members = |value| function.class(value).map(|class| self.rules.class(class).members).unwrap_or_default();
        let suits = |pair| match pair {
            (&Operand::Value(old), &Operand::Value(new)) => members(old).includes(members(new)),
            (old, new) => old == new,
        };
        if !function.results(inst).iter().zip(function.results(earlier)).all(suits) {
            return false;
        }
        function.remove(inst);
        replace_results(function, inst, earlier);
        true
    }
}
