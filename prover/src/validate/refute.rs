//! Looks for a run that shows a difference.
//!
//! A check may fail only because it has forgotten or mismatched something. So this follows single paths from the entry
//! for values that lead to the failure, and believes it only once a replay on those values shows a difference.

use std::collections::VecDeque;

use tinsel_ir::mir::{Block, EntityVec};
use tinsel_ir::text::Printer;

use super::Objection;
use super::attempts::Attempt;
use super::check::{Check, Pair};
use super::failure::{Cause, Failure, Going, Stop};
use super::follow::Progress;
use super::names::Name;
use super::path::{Memory, Path, Side};
use super::registers::Source;
use super::replay::Inputs;
use crate::logic::{Model, TRUE, Term};

const MAX_PATHS: u64 = 120;
const MAX_SEARCHES: usize = 10;
const MAX_STEPS: usize = 500_000;
/// What running an instruction takes from the budget for proofs.
const STEPS_PER_INST: usize = 100;
/// How many blocks a path may have beyond the shortest way to the failure.
const MAX_DETOUR: u32 = 60;
/// The most instructions of a block that are shown.
const MAX_LINES: usize = 40;

impl Check<'_> {
    pub fn refute(&mut self, failure: &Failure) -> Option<Objection> {
        if matches!(failure.cause, Cause::Unsupported(_)) {
            return None;
        }
        let distances = self.distances_to(failure.blocks.map_or(self.new.function.entry()?, |blocks| blocks[1]));
        let mut searches = 0;
        self.lemmas.budget = self.lemmas.budget.min(MAX_STEPS);
        for seed in 0..MAX_PATHS {
            self.event_memories.clear();
            let (mut path, mut way) = (self.first_path()?, Vec::new());
            if self.lemmas.budget == 0 {
                break;
            }
            let found = match self.wander(&mut path, &distances, seed, &mut way) {
                Err(Stop::Failed(found)) => found,
                _ if failure.blocks.is_none() => Stop::from(Cause::Lost).at_last(),
                _ => continue,
            };
            if let Some(objection) = self.confirm(&path, &found, &way, seed) {
                return Some(objection);
            }
            searches += 1;
            if searches == MAX_SEARCHES {
                break;
            }
        }
        None
    }

    fn distances_to(&self, goal: Block) -> EntityVec<Block, u32> {
        let (mut distances, mut pending) = (EntityVec::default(), VecDeque::from([(goal, 0)]));
        distances.reset(self.new.function.block_count(), u32::MAX);
        while let Some((block, distance)) = pending.pop_front() {
            if distances[block] == u32::MAX {
                distances[block] = distance;
                pending.extend(self.new.cfg.predecessors(block).iter().map(|&from| (from, distance + 1)));
            }
        }
        distances
    }

    /// Follows one random path that tends towards the failure. The later seeds stray further.
    fn wander(
        &mut self,
        path: &mut Path,
        distances: &EntityVec<Block, u32>,
        seed: u64,
        way: &mut Vec<Block>,
    ) -> Going<()> {
        let mut random = fastrand::Rng::with_seed(seed);
        let (straying, mut has_arrived) = (seed.min(5) as f32 / 10.0, false);
        for _ in 0..distances[path.blocks[1]].saturating_add(MAX_DETOUR).min(10_000) {
            way.push(path.blocks[1]);
            self.lemmas.budget =
                self.lemmas.budget.saturating_sub(STEPS_PER_INST / 4 * self.new.blocks[path.blocks[1]].len());
            has_arrived |= distances[path.blocks[1]] == 0;
            let mut exits = self.step(path)?;
            random.shuffle(&mut exits);
            let distance = |to: Option<Block>| to.map_or(u32::MAX, |to| distances[to]);
            if !has_arrived {
                let strays = random.f32() < straying;
                exits.sort_by_key(
                    |exit| if strays { u32::from(distance(exit.1) == u32::MAX) } else { distance(exit.1) },
                );
            }
            let mut goal = None;
            for &exit in &exits {
                if self.take(path, exit)? {
                    goal = exit.1;
                    break;
                }
            }
            for _ in 0..MAX_DETOUR {
                match self.catch_up(path, goal)? {
                    Progress::Forks(exits) if let Some(&exit) = random.choice(&exits) => self.fork(path, exit),
                    Progress::Aligned | Progress::Stuck => break,
                    _ => return Ok(()),
                }
            }
        }
        Ok(())
    }

    fn confirm(&mut self, path: &Path, failure: &Failure, way: &[Block], seed: u64) -> Option<Objection> {
        let when = if let Cause::Differs { when, .. } = failure.cause { when } else { TRUE };
        let mut random = fastrand::Rng::with_seed(seed);
        let overlap = if seed % 4 >= 2 { self.some_overlap(path, &mut random) } else { None };
        let facts: Vec<_> =
            self.lists.iter(failure.facts.unwrap_or(path.past.facts)).chain([when]).chain(overlap).collect();
        let formula = self.terms.all(facts);
        let mut model = self.terms.find_model(formula)?;
        let used = self.terms.variables(formula);
        // A model is mostly zeros, which read well but hide much.
        if seed % 2 == 1 {
            self.terms.scatter(formula, &mut model, &mut random);
        }
        let mut others: Vec<_> = self.names.values().copied().filter(|term| !used.contains(term)).collect();
        others.sort_unstable();
        model.extend(others.into_iter().map(|term| (term, random.u128(..))));
        let length = (way.iter().map(|&block| self.new.blocks[block].len()).sum(), self.event_memories.len());
        let inputs = Inputs { seed, length, ..self.inputs_of(&used, &model) };
        let budget = self.lemmas.budget.saturating_sub(STEPS_PER_INST * length.0);
        let pair = Pair { module: self.module, machine: self.machine, old: self.old, new: self.new };
        let mut run = Check::new(pair, self.lemmas, Attempt::PLAIN).ok()?;
        run.lemmas.budget = budget;
        let seen = run.replay(inputs)?;
        let Cause::Differs { what, values, .. } = seen.cause else { return None };
        let values = values.map(|values| values.map(|term| run.partial(term).bits));
        let mut objection = Objection { cause: what, ..failure.doubt(self.new) };
        let blocks = failure.blocks.unwrap_or(path.blocks);
        objection.details.push(format!(
            "the way there: {}",
            way.iter().map(|block| format!("{block:?}")).collect::<Vec<_>>().join(", ")
        ));
        objection.details.extend(self.describe(&used, &model));
        if let Some([old, new]) = values {
            objection.details.push(if old == new {
                format!("the input has {old:#x}, and the output has poison")
            } else {
                format!("the input has {old:#x}, and the output has {new:#x}")
            });
        }
        for (side, when) in [(Side::Old, "before"), (Side::New, "after")] {
            let (function, block) = (self.code(side).function, blocks[side as usize]);
            let printer = Printer::new(self.module, self.machine.rules).with_lasting_numbers();
            let printer = printer.of(function);
            let lines: Vec<_> =
                function.insts(block).take(MAX_LINES).map(|inst| format!("\n    {}", printer.inst(inst))).collect();
            objection.details.push(format!("{block:?} {when} `{}`:{}", objection.pass, lines.concat()));
        }
        Some(objection)
    }

    /// That one of the new code's latest stores has the address of another access.
    fn some_overlap(&mut self, path: &Path, random: &mut fastrand::Rng) -> Option<Term> {
        let accesses = &path.trace.accesses;
        let pairs = accesses
            .windows(2)
            .filter(|pair| pair[0].range.base != pair[1].range.base && pair.iter().any(|it| it.is_store));
        let pair = random.choice(Vec::from_iter(pairs))?;
        let [a, b] = [0, 1].map(|index| self.address(pair[index].range));
        (self.terms.width(a) == self.terms.width(b)).then(|| self.terms.eq(a, b))
    }

    fn inputs_of(&mut self, used: &[Term], model: &Model) -> Inputs {
        let (mut inputs, mut named) =
            (Inputs::default(), Vec::from_iter(self.names.iter().map(|(&key, &term)| (term, key))));
        // Of two loads from one place, the one that matters decides.
        named.sort_unstable_by_key(|&(term, _)| (!used.contains(&term), term));
        for (term, (name, width)) in named {
            let value = model.get(&term).copied().unwrap_or(0);
            let Name::Loaded(memory, range) = name else {
                inputs.named.insert((name, width), value);
                continue;
            };
            let is_past = |event: &&Memory| memory != Memory::CONSTANT && event.changes <= memory.changes;
            let (epoch, address) = (self.event_memories.iter().filter(is_past).count(), self.address(range));
            for (byte, address) in
                value.to_le_bytes().into_iter().zip(self.terms.eval(address, model)..).take(range.size as usize)
            {
                inputs.bytes.entry((epoch, address)).or_insert(byte);
            }
        }
        inputs
    }

    /// The values that the path depends on.
    fn describe(&mut self, used: &[Term], model: &Model) -> Vec<String> {
        let mut named: Vec<_> =
            self.names.iter().filter(|(_, term)| used.contains(term)).map(|(&(name, _), &term)| (term, name)).collect();
        named.sort_unstable_by_key(|named| named.0);
        let unit_name =
            |unit| self.machine.rules.registers.iter().find(|reg| reg.units.has(unit)).map_or("", |reg| reg.name);
        let describe = |(term, name): (Term, Name)| {
            let mut value = self.terms.eval(term, model);
            let what = match name {
                Name::Param(index) => {
                    value <<= self.old.function.signature.params[index].ty.bits() - self.terms.width(term);
                    format!("parameter {index}")
                }
                Name::Unit(Source::Caller, unit) => format!("{} on entry", unit_name(unit)),
                Name::Unit(Source::Callee(_), unit) => format!("{} after a call", unit_name(unit)),
                Name::Result(..) => "the result of a call".to_owned(),
                Name::Loaded(_, range) => {
                    let address = self.terms.eval(range.base, model).wrapping_add(range.offset as u128)
                        & crate::logic::mask(self.terms.width(range.base));
                    format!("what is loaded from {address:#x}")
                }
                _ => return None,
            };
            Some(format!("{what} is {value:#x}"))
        };
        named.into_iter().filter_map(describe).collect()
    }
}
