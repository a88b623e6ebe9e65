//! Adds copies until the operands of each phi and each tie can certainly share a register. Coalescing removes most of
//! them again.

use bumpalo::Bump;
use bumpalo::collections::Vec;
use smallvec::SmallVec;
use tinsel_ir::mir::{Block, Cursor, Entity, Function, Inst, Operand, Position, Value};
use tinsel_ir::{Result, op};

use crate::analysis::Effects;
use crate::regalloc::{Constraints, Rewriter};

/// What a predecessor must give a phi.
#[derive(Clone, Copy)]
struct EdgeCopy {
    from: Block,
    to: Value,
    source: Value,
    /// The value of the phi, which the copy is to overwrite if coalescing goes well.
    replaces: Value,
}

pub(super) fn isolate(out: &mut Rewriter, needs: &mut Constraints, block_costs: &[f32], scratch: &Bump) -> Result<()> {
    let mut copies = Vec::new_in(scratch);
    // Values that may be constants with no use left.
    let mut sources = Vec::new_in(scratch);
    let given = scratch.alloc_slice_fill_copy(out.function.block_count(), None);
    let mut next_block = out.function.entry();
    while let Some(block) = next_block {
        let body = Position::after_phis(out.function, block);
        let mut next = out.function.first_inst(block);
        while let Some(inst) = next {
            next = out.function.next(inst);
            let opcode = out.function.opcode(inst);
            if opcode == op::G_PHI {
                isolate_phi(out, inst, body, given, &mut copies);
            } else if opcode == op::INLINEASM || out.file.has_ties(opcode) {
                needs.gather(out.function, inst, out.rules, out.file)?;
                isolate_ties(out, inst, block, needs, block_costs, &mut sources);
            } else if opcode == op::COPY {
                repeat_constant_argument(out, inst, &mut sources);
            }
        }
        next_block = out.function.next_block(block);
    }
    copies.sort_by_key(|copy| copy.from);
    let readers = scratch.alloc_slice_fill_copy(out.function.value_count(), 0);
    for group in copies.chunk_by_mut(|a, b| a.from == b.from) {
        put_reads_before_writes(group, readers);
        let at = place_for(out, group);
        group
            .iter()
            .for_each(|copy| define(out, at, copy.to, copy.source, block_costs[copy.from.index()], block_costs));
    }
    for source in copies.iter().map(|copy| copy.source).chain(sources) {
        if out.function.uses(source) == 0
            && let Some(recipe) = out.recipe(source)
        {
            out.function.remove(recipe);
        }
    }
    Ok(())
}

/// The end of the copies' block. They go above a comparison there, where the flags do not rule out short forms, unless
/// it reads something that they replace.
fn place_for(out: &Rewriter, copies: &[EdgeCopy]) -> Position {
    let function = &*out.function;
    let at = Position::before_terminators(function, copies[0].from, out.rules);
    let Position::Before(terminator) = at else { return at };
    let may_follow = |&inst: &Inst| {
        let is_replaced = |input: &Operand| copies.iter().any(|copy| *input == copy.replaces.into());
        matches!(*function.results(inst), [Operand::Reg(flags)] if !out.file.units(flags).overlaps(out.file.allocatable())
            && function.inputs(terminator).contains(&flags.into()))
            && function
                .inputs(inst)
                .iter()
                .all(|input| matches!(input, Operand::Value(_) | Operand::Imm(_)) && !is_replaced(input))
    };
    function.prev(terminator).filter(may_follow).map_or(at, Position::Before)
}

fn like(function: &mut Function, value: Value) -> Value {
    let new = function.new_value(function.ty(value));
    function.class(value).into_iter().for_each(|class| function.set_class(new, class));
    new
}

fn isolate_phi(
    out: &mut Rewriter,
    phi: Inst,
    body: Position,
    given: &mut [Option<(Inst, Value)>],
    copies: &mut Vec<EdgeCopy>,
) {
    let function = &mut *out.function;
    let result = function.result(phi);
    let merged = like(function, result);
    function.set_result(phi, merged);
    Cursor::new(function, body).copy(result, merged);
    for (position, (source, from)) in function.phi_inputs(phi).collect::<SmallVec<[_; 8]>>().into_iter().enumerate() {
        let to = match given[from.index()] {
            Some((to_phi, to)) if to_phi == phi => to,
            _ => {
                let to = like(function, result);
                copies.push(EdgeCopy { from, to, source, replaces: result });
                given[from.index()].insert((phi, to)).1
            }
        };
        function.set_phi_input(phi, position, to);
    }
}

/// Orders copies so that, cycles apart, a phi's old value is read before its new one is made.
fn put_reads_before_writes(copies: &mut [EdgeCopy], readers: &mut [u32]) {
    const MAX_ROUNDS: usize = 8;
    let reads_another = |copy: &EdgeCopy| u32::from(copy.source != copy.replaces);
    copies.iter().for_each(|copy| readers[copy.source.index()] += reads_another(copy));
    let mut placed = 0;
    for _ in 0..MAX_ROUNDS {
        let waiting = placed..copies.len();
        for index in waiting {
            let copy = copies[index];
            if readers[copy.replaces.index()] == 0 {
                readers[copy.source.index()] -= reads_another(&copy);
                copies.swap(placed, index);
                placed += 1;
            }
        }
    }
    copies[placed..].iter().for_each(|copy| readers[copy.source.index()] = 0);
}

fn isolate_ties(
    out: &mut Rewriter,
    inst: Inst,
    block: Block,
    needs: &Constraints,
    block_costs: &[f32],
    sources: &mut Vec<Value>,
) {
    let at = match out.is_terminator(inst) {
        true => Position::before_terminators(out.function, block, out.rules),
        false => Position::Before(inst),
    };
    for input in &needs.inputs {
        if let Some(result) = input.tied_to {
            let own = like(out.function, needs.results[usize::from(result)].value);
            out.function.set_operand(inst, input.index, own.into());
            define(out, at, own, input.value, block_costs[block.index()], block_costs);
            sources.push(input.value);
        }
    }
}

/// Whether making a constant costs about as little as copying it.
fn is_like_a_copy(out: &Rewriter, recipe: Inst) -> bool {
    out.length(recipe) <= 1 && out.function.mems(recipe).is_empty()
}

/// Copies a value, or makes it again if it is a constant and that costs no more.
fn define(out: &mut Rewriter, at: Position, to: Value, source: Value, cost_here: f32, block_costs: &[f32]) {
    let function = &*out.function;
    let is_no_hotter = |def| function.block_of(def).is_some_and(|block| cost_here <= block_costs[block.index()]);
    let recipe =
        out.recipe(source).filter(|&def| is_like_a_copy(out, def) || function.uses(source) == 0 && is_no_hotter(def));
    let suits = |to, source| out.file.usable(source).includes(out.file.usable(to));
    match recipe.filter(|_| function.class(to).zip(function.class(source)).is_some_and(|(to, from)| suits(to, from))) {
        Some(recipe) if out.rules.inst(function.opcode(recipe)).pooled.is_some() => {
            out.repeat(before_flags(out, at), to.into(), recipe)
        }
        Some(recipe) => out.repeat(at, to.into(), recipe),
        None => out.cursor(at).copy(to, source),
    };
}

/// The place before the instructions that set the flags which are read just at `at`. There, a constant may need no pool.
fn before_flags(out: &Rewriter, at: Position) -> Position {
    let Position::Before(reader) = at else { return at };
    let effects = |inst| Effects::of(out.function, inst, out.rules);
    let reads_flags = |inst| effects(inst).reads.overlaps(out.rules.status_units());
    let setter = |&inst: &Inst| {
        out.function
            .prev(inst)
            .filter(|&before| reads_flags(inst) && effects(before).writes.overlaps(out.rules.status_units()))
    };
    Position::Before(std::iter::successors(Some(reader), setter).last().unwrap_or(reader))
}

/// A cheap constant that has other uses is made again for a call, which is as good as a copy and ties up no register.
fn repeat_constant_argument(out: &mut Rewriter, copy: Inst, sources: &mut Vec<Value>) {
    let [to, from] = [0, 1].map(|index| out.function.operand(copy, index));
    let Some((reg, source)) = to.reg().zip(from.value()) else { return };
    let suits = out.function.class(source).is_some_and(|class| out.file.usable(class).contains(reg));
    if let Some(recipe) = out.recipe(source).filter(|&recipe| suits && is_like_a_copy(out, recipe)) {
        out.repeat(Position::Before(copy), to, recipe);
        out.function.remove(copy);
        sources.push(source);
    }
}
