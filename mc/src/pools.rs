//! Puts the constants of `pooled` instructions among the code, where their loads reach them.
//!
//! Pools are placed before branches are relaxed, so distances are judged with every instruction in its longest form.

use indexmap::IndexMap;
use tinsel_ir::insts::Operands;
use tinsel_ir::mir::{Block, Cursor, Function, Inst, Module, Opcode, Operand, Position};
use tinsel_ir::tables::{InstInfo, InstRole, Props, RuleSet};
use tinsel_ir::{Machine, Result};

use crate::bounds::Bounds;
use crate::format::Format;
use crate::guards::Conditions;
use crate::operands::imm_kind;

/// An instruction, with the most bytes that may come before it and up to its end.
#[derive(Clone, Copy)]
struct Placed {
    inst: Inst,
    start: i64,
    end: i64,
    /// It is a guard, or under one, so nothing may be put after it.
    is_guarded: bool,
}

/// The data instruction that holds a constant, and its operand.
type Entry = (Opcode, Operand);

/// The function with its pools, unless it needs none. Each entry is a block of one data instruction.
pub(crate) fn add(
    function: &Function,
    module: &Module,
    machine: &Machine,
    format: &Format,
) -> Result<Option<Function>> {
    let rules = machine.rules;
    let insts = || function.blocks().flat_map(|block| function.insts(block));
    if !machine.has_pools() || insts().all(|inst| rules.inst(function.opcode(inst)).pooled.is_none()) {
        return Ok(None);
    }
    let (bounds, mut end) = (Bounds { function, module, rules, format }, 0);
    let conditions = Conditions::of(function, rules);
    let code = Vec::from_iter(insts().map(|inst| {
        let start = end;
        end += bounds.of(inst);
        let is_guarded = function.block_of(inst).is_some_and(|block| conditions.on(block).is_some())
            || rules.guards.iter().any(|guard| guard.opcode == function.opcode(inst));
        Placed { inst, start, end, is_guarded }
    }));
    let (jump, mut function) = (machine.opcode(InstRole::Jump)?, function.clone());
    let mut rest = &code[..];
    while let Some(first) = rest.iter().position(|placed| entry(&function, placed.inst, rules).is_some()) {
        let served = served_by_one_pool(&function, &rest[first..], rules.inst(jump), rules);
        let (users, later) = rest[first..].split_at(served);
        let last = users[served - 1].inst;
        let mut before = function.block_of(last).expect("it was found in one");
        if !later.is_empty() && !stops(&function, last, rules) {
            let after = function.split_block_after(last, rules);
            Cursor::new(&mut function, Position::End(before)).emit(jump, 0, &[after.into()]);
        }
        let mut blocks = IndexMap::<Entry, Block>::new();
        for &Placed { inst, .. } in users {
            let Some((load, (data, constant))) = entry(&function, inst, rules) else { continue };
            let block = *blocks.entry((data, constant)).or_insert_with(|| {
                before = function.new_block_after(before);
                function.insert(Position::End(before), data, 0, &[constant], function[inst].origin);
                before
            });
            let mut operands = Operands::from_slice(function.results(inst));
            operands.push(block.into());
            function.rewrite(inst, load, operands.len() - 1, &operands);
        }
        rest = later;
    }
    Ok(Some(function))
}

/// What loads a pooled instruction's constant, and from what.
fn entry(function: &Function, inst: Inst, rules: &RuleSet) -> Option<(Opcode, Entry)> {
    let (load, data) = rules.inst(function.opcode(inst)).pooled?;
    Some((load, (data, *function.inputs(inst).first()?)))
}

/// Whether control never goes from an instruction to the next.
fn stops(function: &Function, inst: Inst, rules: &RuleSet) -> bool {
    rules.props(function.opcode(inst)).contains(Props::NO_FALLTHROUGH)
}

/// How many instructions come before the pool of the first. If it can, the pool lies where nothing has to jump over it.
fn served_by_one_pool(function: &Function, code: &[Placed], jump: &InstInfo, rules: &RuleSet) -> usize {
    let (mut entries, mut bytes, mut latest_start) = (Vec::new(), 0, i64::MAX);
    let (mut to_last_stop, mut to_last_gap) = (None, 1);
    for (count, &Placed { inst, start, end, is_guarded }) in code.iter().enumerate() {
        if let Some((load, entry)) = entry(function, inst, rules).filter(|(_, entry)| !entries.contains(entry)) {
            let (load, data) = (rules.inst(load), rules.inst(entry.0));
            let reach = imm_kind(load, load.results.into(), rules).map_or(0, |label| label.max);
            // The load may count from before its start, and the pool may begin with padding.
            let lost = i64::from(load.align) + i64::from(data.align) + jump.encoding.longest() as i64;
            latest_start = latest_start.min(start + reach - lost - bytes);
            bytes += data.encoding.longest() as i64;
            entries.push(entry);
        }
        if end > latest_start {
            return to_last_stop.unwrap_or(to_last_gap);
        }
        if !is_guarded {
            to_last_gap = count + 1;
            to_last_stop = stops(function, inst, rules).then_some(to_last_gap).or(to_last_stop);
        }
    }
    code.len()
}
