//! Guesses what a loop changes, so that one round is mostly enough. A wrong guess can only make a check fail.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use tinsel_ir::mir::{Block, Entity, Value};
use tinsel_ir::verify::Phase;
use tinsel_tables::Props;

use super::check::Check;
use super::code::Local;
use super::names::Name;
use super::path::{Cell, Side};
use super::walk::Place;

impl Check<'_> {
    /// The blocks of the new code that go back to this one.
    fn latches(&self, header: Block) -> impl Iterator<Item = Block> {
        let cfg = &self.new.cfg;
        cfg.predecessors(header).iter().copied().filter(move |&from| cfg.position(from) >= cfg.position(header))
    }

    pub fn is_loop_header(&self, block: Block) -> bool {
        self.latches(block).next().is_some()
    }

    pub fn loop_may_store(&self, header: Block) -> bool {
        let (function, cfg) = (self.new.function, &self.new.cfg);
        let (mut body, mut visited): (IndexSet<Block, FxBuildHasher>, _) = (self.latches(header).collect(), 0);
        while let Some(&block) = body.get_index(visited) {
            visited += 1;
            let mut props = function.insts(block).map(|inst| self.machine.rules.props(function.opcode(inst)));
            if props.any(|props| props.intersects(Props::STORES | Props::CALL)) {
                return true;
            }
            body.extend(
                cfg.predecessors(block)
                    .iter()
                    .filter(|&&from| block != header && cfg.position(from) >= cfg.position(header)),
            );
        }
        false
    }

    /// A state at the end of a trip. What is the same phi or register on both sides holds the same new value.
    pub fn guess_trip(&mut self, header: Block, places: &[Place], start: &[Cell]) -> Option<Vec<Cell>> {
        let [old, new] = [self.old.function, self.new.function];
        let twin = |own: Value| (own.index() < new.value_count()).then(|| new.resolve(own));
        let mut phis: Vec<_> = new.phis(header).map(|phi| [None, Some(new.result(phi))]).collect();
        for own in old.phis(header).map(|phi| old.result(phi)) {
            phis.iter_mut().find(|pair| pair[0].is_none() && pair[1] == twin(own))?[0] = Some(own);
        }
        let is_paired = self.new.version.phase < Phase::Allocated && phis.iter().all(|pair| pair[0].is_some());
        if !is_paired && !self.new.is_framed() {
            return None;
        }
        let units = self.old.live[header].units & self.new.live[header].units;
        let at_end = |(&place, &cell): (&Place, &Cell)| {
            let number = match place {
                Place::Unit(_, unit) if self.new.is_framed() && units.has(unit) => Some(unit),
                Place::Local(side, local) => {
                    phis.iter().position(|pair| pair[side as usize].map(Local::from) == Some(local))
                }
                _ => None,
            };
            let Some(number) = number else { return cell };
            let bits = self.variable(Name::Unset(Side::New, Local(number as u32)), 128);
            let poison = if self.new.is_selected() { cell.poison } else { self.terms.bit(bits, 127) };
            Cell { bits: self.terms.zext(bits, self.terms.width(cell.bits)), poison }
        };
        Some(places.iter().zip(start).map(at_end).collect())
    }
}
