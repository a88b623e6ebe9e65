//! Follows what registers are known to hold, to drop the copies, constants, spills and reloads that change nothing, and
//! to read a copy's source in its place.

use std::ops::Range;

use smallvec::SmallVec;
use tinsel_ir::analysis::flow::Level;
use tinsel_ir::edges::{branch_before, final_jump};
use tinsel_ir::insts::{as_constant, is_constant, length, props, same_computation, table};
use tinsel_ir::mir::{Block, EntityVec, Function, Inst, Operand, Slot, SlotKind};
use tinsel_ir::op::view;
use tinsel_ir::tables::{Memo, OperandKind, PhysReg, Props, RuleSet, UnitSet};
use tinsel_ir::{Result, op};
use tinsel_pipeline::{Pass, Target};

use crate::analysis::Effects;

/// When more is known, the oldest is forgotten.
const MAX_FACTS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Contents {
    /// What this register, from which it was copied, still holds.
    CopyOf(PhysReg),
    Number(i64),
    /// What this instruction makes out of nothing.
    MadeBy(Inst),
    Spilled(Slot),
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Fact {
    reg: PhysReg,
    contents: Contents,
    /// Writing any of these ends it.
    units: UnitSet,
}

/// The numbers that instructions make, as working one out from its `does` is slow.
#[derive(Default)]
struct Numbers {
    rules: Option<&'static RuleSet>,
    known: Memo<Option<i64>, 3, 256>,
}

impl Numbers {
    fn made_by(&mut self, function: &Function, inst: Inst, rules: &'static RuleSet) -> Option<i64> {
        let (first, second) = match *function.inputs(inst) {
            [Operand::Imm(only)] => (only, 0),
            [Operand::Imm(first), Operand::Imm(second)] => (first, second),
            _ => return as_constant(function, inst, rules),
        };
        if !self.rules.replace(rules).is_none_or(|before| std::ptr::eq(before, rules)) {
            self.known.clear();
        }
        let question = [u64::from(function.opcode(inst).0) + 1, first as u64, second as u64];
        self.known.get(question).unwrap_or_else(|| {
            let number = as_constant(function, inst, rules);
            self.known.set(question, number);
            number
        })
    }
}

struct Tracker<'a> {
    numbers: &'a mut Numbers,
    target: &'a dyn Target,
    rules: &'static RuleSet,
    facts: SmallVec<[Fact; MAX_FACTS]>,
    /// At least the units of every fact, and of the registers that are copies. Most instructions touch neither.
    described: UnitSet,
    copies: UnitSet,
    low_cost: UnitSet,
    allocatable: UnitSet,
}

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    pass.with_storage(propagate);
    Ok(())
}

fn propagate(numbers: &mut Numbers, pass: &mut Pass) {
    let target = pass.target;
    let (function, context, flow) = pass.parts();
    let rules = context.rules();
    // A second return from such a call finds spill slots as they were left, not as they were.
    if function.attributes.calls_returns_twice {
        return;
    }
    flow.require(Level::Graph, function, rules);
    let (low_cost, allocatable) = (context.machine.compact(), context.machine.allocatable(function));
    let mut tracker = Tracker {
        numbers,
        target,
        rules,
        facts: SmallVec::new(),
        described: UnitSet::EMPTY,
        copies: UnitSet::EMPTY,
        low_cost,
        allocatable,
    };
    // A block that has not been visited has no facts, which is right for a back edge.
    let mut at_end: EntityVec<Block, Range<usize>> = table(function.block_count(), 0..0);
    let mut saved = Vec::<Fact>::with_capacity(2 * function.block_count());
    for &block in flow.cfg.order().iter().filter(|&&block| context.prefers_size() || !flow.is_cold(block)) {
        tracker.facts.clear();
        for (index, &from) in flow.cfg.predecessors(block).iter().enumerate() {
            let (known, tested) = (&saved[at_end[from].clone()], tracker.fact_on_edge(function, from, block));
            if index == 0 {
                tracker.facts.extend_from_slice(known);
                tested.inspect(|fact| tracker.learn(fact.reg, fact.contents));
            } else {
                tracker.facts.retain(|fact| known.contains(fact) || tested == Some(*fact));
            }
            if tracker.facts.is_empty() {
                break;
            }
        }
        tracker.summarize();
        let mut next = function.first_inst(block);
        while let Some(inst) = next {
            next = function.next(inst);
            tracker.visit(function, inst);
        }
        at_end[block] = saved.len()..saved.len() + tracker.facts.len();
        saved.extend_from_slice(&tracker.facts);
    }
}

impl Tracker<'_> {
    fn fact(&self, reg: PhysReg, contents: Contents) -> Fact {
        let source = if let Contents::CopyOf(source) = contents { self.rules.units(source) } else { UnitSet::EMPTY };
        Fact { reg, contents, units: self.rules.units(reg) | source }
    }

    fn learn(&mut self, reg: PhysReg, contents: Contents) {
        if self.facts.len() == MAX_FACTS {
            self.facts.remove(0);
        }
        let fact = self.fact(reg, contents);
        self.facts.push(fact);
        self.note(fact);
    }

    #[inline]
    fn note(&mut self, fact: Fact) {
        self.described |= fact.units;
        if let Contents::CopyOf(_) = fact.contents {
            self.copies |= self.rules.units(fact.reg);
        }
    }

    fn summarize(&mut self) {
        (self.described, self.copies) = (UnitSet::EMPTY, UnitSet::EMPTY);
        (0..self.facts.len()).for_each(|index| self.note(self.facts[index]));
    }

    fn fact_on_edge(&self, function: &Function, from: Block, to: Block) -> Option<Fact> {
        let (jump, otherwise) = final_jump(function, from, self.rules)?;
        let (branch, _, then) = branch_before(function, jump, self.rules)?;
        let test = self.target.equality_test(function, branch)?;
        let is_equal = then != otherwise && (to == then) == test.is_taken_if_equal;
        let reg = test.operand.reg().filter(|&reg| is_equal && self.is_tracked(reg))?;
        Some(self.fact(reg, Contents::Number(test.number)))
    }

    fn is_tracked(&self, reg: PhysReg) -> bool {
        self.rules.units(reg).overlaps(self.allocatable)
    }

    fn holders(&self, function: &Function, contents: Contents) -> impl Iterator<Item = PhysReg> {
        let is_same = move |fact: &&Fact| match (fact.contents, contents) {
            (Contents::MadeBy(a), Contents::MadeBy(b)) => same_computation(function, a, b),
            (a, b) => a == b,
        };
        self.facts.iter().filter(is_same).map(|fact| fact.reg)
    }

    fn holds(&self, function: &Function, reg: PhysReg, contents: Contents) -> bool {
        self.holders(function, contents).any(|holder| holder == reg || self.are_copies(holder, reg))
    }

    fn are_copies(&self, a: PhysReg, b: PhysReg) -> bool {
        self.facts
            .iter()
            .any(|fact| [(a, Contents::CopyOf(b)), (b, Contents::CopyOf(a))].contains(&(fact.reg, fact.contents)))
    }

    fn are_equal(&self, a: PhysReg, b: PhysReg) -> bool {
        let is_shared = |fact: &Fact| self.facts.iter().any(|other| other.reg == b && other.contents == fact.contents);
        a == b || self.are_copies(a, b) || self.facts.iter().any(|fact| fact.reg == a && is_shared(fact))
    }

    /// The register and the slot of an instruction that moves the whole of one to or from the other.
    #[inline(always)]
    fn as_spill_or_reload(&self, function: &Function, inst: Inst) -> Option<(PhysReg, Slot)> {
        // A compound operand has more components, which a spill leaves idle.
        let &[Operand::Reg(reg), Operand::Slot(slot), Operand::Imm(0), ..] = function.operands(inst) else {
            return None;
        };
        let (data, bytes) = (function.slots[slot], u32::from(self.rules.register(reg).bits / 8));
        let is_whole = matches!(function.mems(inst), [mem] if mem.size == bytes) && data.size == bytes;
        (data.kind == SlotKind::Spill && is_whole && self.is_tracked(reg)).then_some((reg, slot))
    }

    fn visit(&mut self, function: &mut Function, inst: Inst) {
        let effects =
            if self.described.is_empty() { Effects::default() } else { Effects::of(function, inst, self.rules) };
        if effects.reads.overlaps(self.copies) {
            self.read_sources(function, inst);
        }
        let props = props(function, inst, self.rules);
        if props.contains(Props::STORES) {
            let spill = self.as_spill_or_reload(function, inst);
            if spill.is_some_and(|(reg, slot)| self.holds(function, reg, Contents::Spilled(slot))) {
                return function.remove(inst);
            }
            for operand in function.operands(inst) {
                if let Operand::Slot(slot) = *operand {
                    self.facts.retain(|fact| fact.contents != Contents::Spilled(slot));
                }
            }
            spill.inspect(|&(reg, slot)| self.learn(reg, Contents::Spilled(slot)));
        }
        let written = self.written(function, inst);
        if let Some((reg, contents)) = written {
            let is_there = match contents {
                Contents::CopyOf(source) => self.are_equal(reg, source),
                _ => self.holds(function, reg, contents),
            };
            if is_there {
                return function.remove(inst);
            }
            let is_dear = props.contains(Props::LOADS) || length(function.opcode(inst), self.rules) > 1;
            let holder = self.holders(function, contents).find(|&holder| is_dear && self.is_like(holder, reg));
            if let Some(holder) = holder {
                function.rewrite(inst, op::COPY, 1, &[reg.into(), holder.into()]);
                function.set_mems(inst, &[]);
                return self.visit(function, inst);
            }
        }
        if effects.writes.overlaps(self.described) {
            self.facts.retain(|fact| !fact.units.overlaps(effects.writes));
            self.summarize();
        }
        if let Some((reg, contents)) = written {
            let inherited = self
                .facts
                .iter()
                .find(|fact| contents == Contents::CopyOf(fact.reg) && !matches!(fact.contents, Contents::CopyOf(_)));
            inherited.map(|fact| fact.contents).into_iter().chain([contents]).for_each(|known| self.learn(reg, known));
        }
    }

    /// The one register that an instruction sets, and what to, if that can be named.
    fn written(&mut self, function: &Function, inst: Inst) -> Option<(PhysReg, Contents)> {
        let &[Operand::Reg(reg)] = function.results(inst) else { return None };
        let contents = if let Some(copy) = function.view_if(inst, view::COPY) {
            let source = copy.x.reg()?;
            let is_whole = self.rules.register(source).bits == self.rules.register(reg).bits;
            (is_whole && self.is_tracked(source)).then_some(Contents::CopyOf(source))?
        } else if let Some((_, slot)) = self.as_spill_or_reload(function, inst) {
            Contents::Spilled(slot)
        } else if is_constant(function, inst, self.rules) {
            self.numbers.made_by(function, inst, self.rules).map_or(Contents::MadeBy(inst), Contents::Number)
        } else {
            return None;
        };
        self.is_tracked(reg).then_some((reg, contents))
    }

    /// Whether two registers are of one bank and size, so that a copy between them is a plain move.
    fn is_like(&self, a: PhysReg, b: PhysReg) -> bool {
        self.rules
            .banks
            .iter()
            .map(|bank| self.rules.class(bank.class).members)
            .any(|all| all.contains(a) && all.contains(b))
    }

    /// Makes an instruction read the sources of copies, which may leave the copies unneeded on this path.
    fn read_sources(&self, function: &mut Function, inst: Inst) {
        let info = self.rules.inst(function.opcode(inst));
        for index in function.result_count(inst)..info.operands.len() {
            let Operand::Reg(reg) = function.operand(inst, index) else { continue };
            let source_of = |fact: &Fact| match fact.contents {
                Contents::CopyOf(source) if fact.reg == reg => Some(source),
                _ => None,
            };
            let Some(source) = self.facts.iter().find_map(source_of) else { continue };
            let suits = match info.operands[index].kind {
                OperandKind::Register(class) => {
                    let is_cheap = |reg| self.low_cost.includes(self.rules.units(reg));
                    self.rules.class(class).members.contains(source) && (is_cheap(source) || !is_cheap(reg))
                }
                _ => self.is_like(source, reg),
            };
            let is_constrained = info.requires.is_some() || info.operands.iter().any(|operand| operand.early);
            let is_tied = info.operands[index].tied_to.is_some();
            // Errata forbid some accesses of several registers to overwrite their base.
            let loads_several = function.result_count(inst) > 1 && !function.mems(inst).is_empty();
            if suits && !is_constrained && !is_tied && !loads_several {
                function.set_operand(inst, index, source.into());
            }
        }
    }
}
