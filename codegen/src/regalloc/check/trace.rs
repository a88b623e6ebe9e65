//! Follows every read backwards until each path reaches what wrote it.
//!
//! A demand says that a cell must hold some content. A move passes the demands on its target to its source, an edge
//! turns a phi into its input, and any other write must produce exactly what is demanded.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use tinsel_ir::analysis::Cfg;
use tinsel_ir::mir::{Block, Entity, Inst, Operand};
use tinsel_ir::tables::UnitSet;
use tinsel_ir::{Error, Result};

use super::meaning::{Content, Meaning};
use super::{Cell, Comparison};

#[derive(Clone, Copy)]
struct Demand {
    content: Content,
    reader: Inst,
}

type Demands = SmallVec<[Demand; 1]>;

struct Tracer<'t, 'a> {
    pair: &'t Comparison<'a>,
    meaning: &'t Meaning<'a>,
    demands: FxHashMap<Cell, Demands>,
}

pub(super) fn check_reads<'a>(pair: &Comparison<'a>, meaning: &Meaning<'a>, cfg: &Cfg) -> Result<()> {
    let mut at_end = vec![Vec::new(); cfg.order().len()];
    let mut seen = FxHashSet::default();
    let mut visited = vec![false; cfg.order().len()];
    // The last block first, so that only loops cause second visits.
    let mut pending: std::collections::BinaryHeap<_> = (0..cfg.order().len()).collect();
    while let Some(position) = pending.pop() {
        let (block, is_first_visit) = (cfg.order()[position], !std::mem::replace(&mut visited[position], true));
        let mut tracer = Tracer { pair, meaning, demands: FxHashMap::default() };
        std::mem::take(&mut at_end[position]).into_iter().for_each(|(cell, demand)| tracer.demand(cell, demand));
        for inst in pair.after.insts_backwards(block) {
            tracer.undo(inst)?;
            for &(cell, content) in meaning.reads[inst].iter().filter(|_| is_first_visit) {
                tracer.demand(cell, Demand { content, reader: inst });
            }
        }
        if position == 0 {
            tracer
                .demands
                .keys()
                .try_for_each(|&cell| tracer.expect(&tracer.demands[&cell], Content::Incoming(cell), None))?;
        }
        for &from in cfg.predecessors(block) {
            let Some(earlier) = cfg.position(from).map(|position| position as usize) else { continue };
            let source = original_source(pair, cfg, from)?;
            for (&cell, demand) in tracer.demands.iter().flat_map(|(cell, all)| all.iter().map(move |one| (cell, one)))
            {
                let content = meaning.across_edge(pair.before, demand.content, source, block);
                if content != Content::Undefined && seen.insert((from.index() as u32, cell, content)) {
                    if visited[earlier] && at_end[earlier].is_empty() {
                        pending.push(earlier);
                    }
                    at_end[earlier].push((cell, Demand { content, ..*demand }));
                }
            }
        }
    }
    Ok(())
}

/// The block that phis know a predecessor as.
fn original_source(pair: &Comparison, cfg: &Cfg, from: Block) -> Result<Block> {
    match cfg.predecessors(from) {
        _ if !pair.is_new_block(from) => Ok(from),
        &[source] if !pair.is_new_block(source) => Ok(source),
        _ => Err(Error::new(format!("register allocation is wrong: {from:?} was added, and is not on one edge"))),
    }
}

impl Tracer<'_, '_> {
    fn demand(&mut self, cell: Cell, demand: Demand) {
        let demands = self.demands.entry(cell).or_default();
        if demands.iter().all(|known| known.content != demand.content) {
            demands.push(demand);
        }
    }

    /// Turns the demands after an instruction into those before it.
    fn undo(&mut self, inst: Inst) -> Result<()> {
        let pair = self.pair;
        let operands = pair.after.operands(inst);
        if let Some((reg, slot)) = pair.spill_access(inst) {
            let in_slot = |parts: usize| (0..parts as u8).map(move |part| Cell::Slot { slot, part });
            let in_reg = pair.cells(reg);
            if pair.after.result_count(inst) == 0 {
                let whole = in_slot((pair.after.slots[slot].size as usize * 8).div_ceil(super::PART_BITS));
                return self.pass(inst, in_slot(in_reg.len()).zip(in_reg), whole);
            }
            return self.pass(
                inst,
                in_reg.iter().copied().zip(in_slot(in_reg.len())),
                pair.all_cells(pair.rules.units(reg)),
            );
        }
        if let (true, &[Operand::Reg(to), Operand::Reg(from)]) = (pair.is_move(pair.after, inst), operands) {
            return self.pass(
                inst,
                pair.cells(to).into_iter().zip(pair.cells(from)),
                pair.all_cells(pair.rules.units(to)),
            );
        }
        let namesake = self.meaning.namesake(pair, inst);
        let mut in_results = UnitSet::EMPTY;
        for (index, reg) in pair.after.results(inst).iter().enumerate().filter_map(|(index, r)| Some((index, r.reg()?)))
        {
            for (part, cell) in pair.cells(reg).into_iter().enumerate() {
                self.write(inst, cell, Content::Result { inst: namesake, index: index as u16, part: part as u8 })?;
            }
            in_results |= pair.rules.units(reg);
        }
        let listed =
            |operand: &Operand| if let Operand::Writes(units) = *operand { units.unpack() } else { UnitSet::EMPTY };
        let written = operands.iter().map(listed).fold(in_results, UnitSet::union);
        pair.all_cells(written).try_for_each(|cell| self.write(inst, cell, Content::Left(inst, cell)))
    }

    /// Passes demands from targets to sources. The rest of the `written` cells are left with nothing of use.
    fn pass(
        &mut self,
        inst: Inst,
        moves: impl Iterator<Item = (Cell, Cell)>,
        mut written: impl Iterator<Item = Cell>,
    ) -> Result<()> {
        let passed: SmallVec<[_; 4]> = moves.filter_map(|(to, from)| Some((from, self.demands.remove(&to)?))).collect();
        written.try_for_each(|cell| self.write(inst, cell, Content::Undefined))?;
        for (cell, demands) in passed {
            demands.into_iter().for_each(|demand| self.demand(cell, demand));
        }
        Ok(())
    }

    fn write(&mut self, writer: Inst, cell: Cell, content: Content) -> Result<()> {
        self.demands.remove(&cell).map_or(Ok(()), |demands| self.expect(&demands, content, Some(writer)))
    }

    fn expect(&self, demands: &[Demand], content: Content, writer: Option<Inst>) -> Result<()> {
        let Some(unmet) = demands.iter().find(|demand| demand.content != content) else { return Ok(()) };
        let after = self.pair.after;
        let found = match writer.and_then(|writer| Some((after.opcode(writer), after.block_of(writer)?))) {
            Some((opcode, block)) => format!("what {} in {block:?} wrote", self.pair.rules.inst(opcode).name),
            None => "something that was never written".to_owned(),
        };
        Err(self.pair.fault(unmet.reader, format_args!("may read {found} in place of its input")))
    }
}
