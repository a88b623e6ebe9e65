//! The table that tells a personality routine where each call lands, as those of C, C++ and Rust read it.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use tinsel_ir::edges::jump_target;
use tinsel_ir::insts::table;
use tinsel_ir::mir::{Block, Clause, EntityVec, Flags, Function, HelperSymbol, Inst, Symbol};
use tinsel_ir::tables::{Props, RuleSet};
use tinsel_ir::{Error, Result, op};

use super::{ehabi, frames};
use crate::leb128::leb128;
use crate::spot::Spot;
use crate::table::{Aim, Filling, Table};
use crate::{CompiledFunction, Output, Referent};

#[derive(Clone)]
pub(crate) struct Handlers {
    pub personality: Symbol,
    /// The selector of each is its position, from 1.
    types: Vec<Symbol>,
    /// In order. An exception from a call that none covers ends the program.
    pub calls: Vec<Call>,
}

/// A run of calls that are alike in where they land.
#[derive(Clone)]
pub(crate) struct Call {
    pub start: Spot,
    pub end: Spot,
    pub pad: Option<Spot>,
    clauses: Vec<Clause>,
}

/// The branch that says where a call lands. Only jumps may lie between the two.
fn branch_after(call: Inst, function: &Function, rules: &RuleSet) -> Option<Inst> {
    let first_from = |block| {
        std::iter::successors(block, |&block| function.next_block(block)).find_map(|block| function.first_inst(block))
    };
    let onward = |&inst: &Inst| match jump_target(function, inst, rules) {
        Some(target) => first_from(Some(target)),
        None if inst == call => {
            function.next(call).or_else(|| first_from(function.next_block(function.block_of(call)?)))
        }
        None => None,
    };
    let last = std::iter::successors(Some(call), onward).take(function.block_count() + 2).last();
    last.filter(|&last| function.opcode(last) == op::G_BR_UNWIND)
}

/// The handlers of a function, if any of its calls lands.
pub(crate) fn calls(function: &Function, rules: &RuleSet) -> Result<Option<Handlers>> {
    let Some(personality) = function.attributes.personality else { return Ok(None) };
    let (mut starts, mut count): (EntityVec<Block, Spot>, _) = (table(function.block_count(), Spot::START), 0);
    for block in function.blocks() {
        starts[block] = Spot::before(count);
        count += function.insts(block).count();
    }
    let mut calls = Vec::<Call>::new();
    for (count, inst) in function.blocks().flat_map(|block| function.insts(block)).enumerate() {
        let (opcode, end) = (function.opcode(inst), Spot::after(count));
        let props = rules.props(opcode);
        if opcode != op::INLINEASM && (!props.contains(Props::CALL) || props.contains(Props::RETURN)) {
            continue;
        }
        let lost = || Error::new("this call is parted from its `G_BR_UNWIND`").at(function[inst].origin);
        let branch =
            function[inst].flags.contains(Flags::LANDS).then(|| branch_after(inst, function, rules).ok_or_else(lost));
        let branch = branch.transpose()?.map(|branch| function.view(branch, op::view::G_BR_UNWIND));
        let pad = branch.map(|branch| starts[branch.pad]);
        let clauses = branch.and_then(|branch| Clause::all_of(function, branch.inst)).unwrap_or_default();
        match calls.last_mut().filter(|last| last.pad == pad && last.clauses == clauses) {
            Some(last) => last.end = end,
            None => calls.push(Call { start: Spot::before(count), end, pad, clauses }),
        }
    }
    let lands = calls.iter().any(|call| call.pad.is_some());
    Ok(lands.then(|| Handlers { personality, types: function.attributes.caught_types.clone(), calls }))
}

/// The parts of the table that the calls refer to.
struct Lists {
    is_ehabi: bool,
    /// `None` catches anything.
    types: IndexSet<Option<Symbol>, FxBuildHasher>,
    actions: Vec<u8>,
    /// Where each list of clauses starts among the actions.
    chains: IndexMap<Vec<Clause>, usize, FxBuildHasher>,
    filters: Table,
}

fn type_entry(caught: Option<Symbol>, is_ehabi: bool, out: &mut Table) {
    match caught {
        None => out.bytes.extend([0; 4]),
        Some(symbol) if is_ehabi => {
            out.add(4, Filling::Named(Aim::Referent(Referent::Symbol(symbol), 0), ehabi::TARGET2))
        }
        Some(symbol) => {
            out.add(4, Filling::Relative(Aim::Referent(Referent::Helper(HelperSymbol::Address(symbol)), 0)))
        }
    }
}

impl Lists {
    fn selector(&mut self, caught: Option<Symbol>) -> i64 {
        self.types.insert_full(caught).0 as i64 + 1
    }

    fn filter(&mut self, allowed: &[Symbol]) -> i64 {
        let start = self.filters.bytes.len() as i64;
        for caught in allowed.iter().copied().map(Some).chain([None]) {
            if self.is_ehabi {
                type_entry(caught, true, &mut self.filters);
            } else {
                let selector = caught.map_or(0, |_| self.selector(caught));
                self.filters.bytes.extend(leb128(selector, false, 1));
            }
        }
        -1 - if self.is_ehabi { start / 4 } else { start }
    }

    /// What a call's entry says for its clauses. It is 0 if they only clean up.
    fn action(&mut self, clauses: &[Clause]) -> usize {
        if clauses.iter().all(|clause| *clause == Clause::Cleanup) {
            return 0;
        } else if let Some(&known) = self.chains.get(clauses) {
            return known;
        }
        let first = self.actions.len() + 1;
        for (index, clause) in clauses.iter().enumerate() {
            let selector = match clause {
                Clause::Catch(caught) => self.selector(*caught),
                Clause::Filter(allowed) => self.filter(allowed),
                _ => 0,
            };
            // The next record starts one byte after this link does.
            self.actions.extend(leb128(selector, true, 1).into_iter().chain([u8::from(index + 1 < clauses.len())]));
        }
        *self.chains.entry(clauses.into()).or_insert(first)
    }
}

impl Handlers {
    pub fn table(&self, function: &CompiledFunction, is_ehabi: bool) -> Table {
        let (actions, chains, filters) = Default::default();
        let mut lists =
            Lists { is_ehabi, types: self.types.iter().copied().map(Some).collect(), actions, chains, filters };
        // A width that is known beforehand leaves the assembler no size to work out.
        let (width, encoding) = if function.most_bytes <= u16::MAX.into() {
            (2, gimli::DW_EH_PE_udata2)
        } else {
            (4, gimli::DW_EH_PE_udata4)
        };
        let mut calls = Table::default();
        for call in &self.calls {
            for (from, to) in
                [(Spot::START, call.start), (call.start, call.end), (Spot::START, call.pad.unwrap_or(Spot::START))]
            {
                match function.output == Output::Object || from == to {
                    true => calls.bytes.extend(&(to.0 - from.0).to_le_bytes()[..width.into()]),
                    false => calls.add(width, Filling::Distance(function.symbol, from, to)),
                }
            }
            calls.bytes.extend(leb128(lists.action(&call.clauses) as i64, false, 1));
        }
        let mut body = Table { bytes: vec![encoding.0], ..Table::default() };
        body.bytes.extend(leb128(calls.bytes.len() as i64, false, 1));
        body.append(calls);
        body.bytes.extend(lists.actions);
        let mut whole = Table { bytes: vec![gimli::DW_EH_PE_omit.0; 2], ..Table::default() };
        if lists.chains.is_empty() {
            whole.append(body);
            return whole;
        }
        whole.bytes[1] = if is_ehabi { gimli::DW_EH_PE_absptr.0 } else { frames::INDIRECT.0 };
        // The types are aligned, whatever the length of the number that leads to their end.
        let length = leb128((body.bytes.len() + 3 + 4 * lists.types.len()) as i64, false, 1).len();
        body.bytes.resize((2 + length + body.bytes.len()).next_multiple_of(4) - 2 - length, 0);
        lists.types.iter().rev().for_each(|&caught| type_entry(caught, is_ehabi, &mut body));
        whole.bytes.extend(leb128(body.bytes.len() as i64, false, length as u64));
        whole.append(body);
        whole.append(lists.filters);
        whole
    }
}
