//! Runs functions of the small target, before or after allocation, with no help from the checker.
//!
//! An instruction computes a hash of its inputs. Branches follow a seeded path, so every run of a seed goes the same way.

use std::collections::HashMap;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use tinsel_ir::mir::{Block, Entity, Function, Inst, Operand, Slot};
use tinsel_ir::op as generic;
use tinsel_ir::tables::{Props, UnitSet};

use crate::small::{LOADS, RULES, STORES, op, scratch};

const MAX_MARKS: usize = 100;

/// 32 bits of a register. `None` is undefined, and so is all that is computed from it.
type Word = Option<u64>;

struct Machine<'a> {
    function: &'a Function,
    values: Vec<Vec<Word>>,
    units: [Word; UnitSet::CAPACITY],
    stack: HashMap<Slot, Vec<Word>>,
    /// Stands for the contents of all other memory.
    heap: u64,
    path: fastrand::Rng,
    seen: Vec<Word>,
}

/// Whether `after` does all that `before` is defined to do.
pub fn agree(before: &Function, after: &Function, seed: u64) -> bool {
    let [expected, found] = [before, after].map(|function| run(function, seed));
    expected.len() == found.len() && expected.iter().zip(&found).all(|(a, b)| a.is_none() || a == b)
}

/// All that the outside sees of a run.
fn run(function: &Function, seed: u64) -> Vec<Word> {
    let mut machine = Machine {
        function,
        values: vec![Vec::new(); function.value_count()],
        units: std::array::from_fn(|unit| Some(unit as u64)),
        stack: HashMap::new(),
        heap: 0,
        path: fastrand::Rng::with_seed(seed),
        seen: Vec::new(),
    };
    let (mut next, mut marks, mut saved) = (function.first_inst(function.entry().unwrap()), 0, None);
    while let Some(mut inst) = next.filter(|_| marks < MAX_MARKS) {
        marks += usize::from(function.opcode(inst) == op::MARK);
        let mut target = machine.step(inst);
        match function.opcode(inst) {
            op::SETJMP => saved = Some((inst, machine.units)),
            op::LONGJMP if machine.path.bool() => {
                (inst, machine.units) = saved.unwrap();
                (marks, target) = (marks + 1, None);
            }
            _ => {}
        }
        next = match target {
            Some(to) => machine.enter(function.block_of(inst).unwrap(), to),
            None => function.next(inst),
        };
    }
    machine.seen
}

fn hash(what: impl std::hash::Hash) -> u64 {
    FxBuildHasher.hash_one(what)
}

impl Machine<'_> {
    fn width(&self, operand: Operand) -> usize {
        match operand {
            Operand::Value(value) => self.function.ty(value).bits() as usize / 32,
            _ => self.read(operand).len(),
        }
    }

    fn read(&self, operand: Operand) -> Vec<Word> {
        match operand {
            Operand::Value(value) => self.values[value.index()].clone(),
            Operand::Reg(reg) => self.read(Operand::reads(RULES.units(reg))),
            Operand::Reads(units) => units.unpack().indices().map(|unit| self.units[unit]).collect(),
            Operand::Imm(number) => vec![Some(number as u64)],
            _ => Vec::new(),
        }
    }

    fn write(&mut self, operand: Operand, mut words: Vec<Word>) {
        words.resize(self.width(operand), None);
        match operand {
            Operand::Value(value) => self.values[value.index()] = words,
            Operand::Reg(reg) => RULES.units(reg).indices().zip(words).for_each(|(unit, word)| self.units[unit] = word),
            _ => unreachable!("a result is a value or a register"),
        }
    }

    fn enter(&mut self, from: Block, to: Block) -> Option<Inst> {
        let function = self.function;
        let input = |phi| function.phi_inputs(phi).find(|input| input.1 == from).unwrap().0;
        let moves: Vec<_> = function.phis(to).map(|phi| (phi, self.read(input(phi).into()))).collect();
        moves.into_iter().for_each(|(phi, words)| self.write(function.operand(phi, 0), words));
        function.insts(to).find(|&inst| function.opcode(inst) != generic::G_PHI)
    }

    /// Returns the block that it jumps to.
    fn step(&mut self, inst: Inst) -> Option<Block> {
        let (opcode, operands) = (self.function.opcode(inst), self.function.operands(inst));
        match (opcode, operands) {
            (generic::COPY, &[to, from]) => self.write(to, self.read(from)),
            (generic::G_IMPLICIT_DEF, &[to]) => self.write(to, Vec::new()),
            (op::B, &[Operand::Block(to)]) => return Some(to),
            (_, &[Operand::Slot(slot)]) => _ = self.stack.remove(&slot),
            (_, &[to, Operand::Slot(slot), _]) if LOADS.contains(&opcode) => {
                self.write(to, self.stack.get(&slot).cloned().unwrap_or_default());
            }
            (_, &[from, Operand::Slot(slot), _]) if STORES.contains(&opcode) => {
                assert!(self.function.slots[slot].size as usize >= 4 * self.width(from));
                self.stack.insert(slot, self.read(from));
            }
            _ => self.compute(inst),
        }
        match (opcode, operands.first()) {
            (op::BCC | op::CBZ, Some(&Operand::Block(to))) => self.path.bool().then_some(to),
            (_, Some(&Operand::Table(table))) => self.path.choice(&self.function.jump_tables[table]).copied(),
            _ => None,
        }
    }

    fn compute(&mut self, inst: Inst) {
        let (function, info) = (self.function, RULES.inst(self.function.opcode(inst)));
        let mut inputs: Vec<_> = function.inputs(inst).iter().map(|&input| self.read(input)).collect();
        if info.commutes.is_some() {
            inputs.sort();
        }
        if info.props.intersects(Props::PINNED) {
            self.seen.extend(inputs.iter().flatten());
            self.heap += 1;
        }
        let heap = info.props.intersects(Props::MEMORY).then_some(self.heap);
        let digest = inputs.iter().flatten().all(Option::is_some).then(|| hash((info.name, &inputs, heap)));
        let word = |place: usize| digest.map(|digest| hash((digest, place)));
        for input in function.inputs(inst) {
            if let Operand::Writes(units) = *input {
                let is_result = |unit| units.unpack() == scratch() && (unit == 0 || unit > 8);
                units
                    .unpack()
                    .indices()
                    .for_each(|unit| self.units[unit] = word(100 + unit).filter(|_| is_result(unit)));
            }
        }
        for (index, &result) in function.results(inst).iter().enumerate() {
            self.write(result, (0..4).map(|part| word(4 * index + part)).collect());
        }
    }
}
