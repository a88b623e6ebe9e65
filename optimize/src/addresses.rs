//! Shapes addresses so that selection, which sees one access at a time, folds only what is best for all of them.

use tinsel_ir::analysis::Flow;
use tinsel_ir::analysis::flow::Level;
use tinsel_ir::insts::{home, table};
use tinsel_ir::mir::{Block, Cursor, EntityVec, Function, Inst, LoadOrStore, Mir, Ty, Value};
use tinsel_ir::op::view;
use tinsel_ir::{Result, op};
use tinsel_pipeline::Pass;

/// How many leading bits of a large offset go into the shared base: few enough for one addition.
const BASE_BITS: u32 = 8;

type Sum = op::operands::Of_G_PTR_ADD<Mir>;

/// An access whose offset no instruction holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Far {
    base: Value,
    offset: i64,
    reach: i64,
    access: Inst,
}

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    let (function, context, flow) = pass.parts();
    flow.require(Level::Loops, function, context.rules());
    let (mut indexed, mut far, mut fixed) = (Vec::<(Inst, Block, Sum, u64)>::new(), Vec::new(), Vec::new());
    for &block in flow.cfg.order() {
        let is_access =
            |&inst: &Inst| matches!(function.opcode(inst), op::G_LOAD | op::G_ZEXTLOAD | op::G_SEXTLOAD | op::G_STORE);
        for access in function.insts(block).filter(is_access).filter(|&access| !function.mems(access)[0].is_atomic()) {
            let LoadOrStore { value, address, .. } = function.load_or_store(access);
            let addressing = || context.machine.addressing(function.ty(value));
            let Some(sum) = function.def_as(address, view::G_PTR_ADD) else {
                fixed.extend(
                    function.constant(address).map(|at| (function.ty(address), at, addressing().offsets.1, access)),
                );
                continue;
            };
            let addressing = addressing();
            let (base, reach) = (sum.base, addressing.offsets.1);
            match function.constant(sum.offset) {
                None if addressing.scales != 0 => indexed.push((access, block, sum, addressing.scales)),
                Some(offset) if offset > reach && function.def_with(base, op::G_FRAME_INDEX).is_none() => {
                    far.push(Far { base, offset, reach, access });
                }
                _ => {}
            }
        }
    }
    if !indexed.is_empty() {
        keep_needed_sums(function, flow, &indexed);
    }
    far.sort_unstable();
    share_bases(function, &far);
    fixed.sort_by_key(|&(ty, at, ..)| (ty.address_space(), at));
    share_fixed_bases(function, &fixed);
    Ok(())
}

/// Stops accesses from redoing a sum that has to be in a register anyway, which would keep its parts alive too.
fn keep_needed_sums(function: &mut Function, flow: &Flow, indexed: &[(Inst, Block, Sum, u64)]) {
    let mut foldable: EntityVec<Value, u32> = table(function.value_count(), 0);
    indexed.iter().for_each(|&(_, _, sum, _)| foldable[sum.d] += 1);
    let (mut kept, mut repeated) = (Vec::new(), Vec::new());
    for &(access, block, sum, scales) in indexed {
        let (address, index) = (sum.d, sum.offset);
        let shift = function.def_as(index, view::G_SHL).and_then(|shift| function.constant(shift.n));
        let needs_shift = shift.is_some_and(|by| (0..64).contains(&by) && scales >> by & 1 == 0);
        let is_invariant = |id| home(function, address).is_some_and(|home| !flow.loops.contains(id, home));
        if needs_shift && (function.uses(address) > 1 || function.uses(index) > 1)
            || flow.loops.innermost(block).is_some_and(is_invariant)
        {
            kept.push(access);
        } else if function.uses(address) > foldable[address] {
            let can_wait = flow.cfg.successors(block).len() > 1
                && function.uses(address) == 2
                && is_only_user_in_block(function, sum, access);
            if can_wait { repeated.push((access, sum)) } else { kept.push(access) }
        }
    }
    kept.into_iter().for_each(|access| add_last(function, access, function.load_or_store(access).address, 0));
    // With a sum of its own for this access, the other can sink to the path that needs it.
    for (access, sum) in repeated {
        let address = Cursor::before(function, access).binary(op::G_PTR_ADD, sum.base, sum.offset);
        function.set_address(access, address);
    }
}

/// Whether an access is the one instruction in the rest of a sum's block, which must be short, that uses the sum.
fn is_only_user_in_block(function: &Function, sum: Sum, access: Inst) -> bool {
    const MAX_SCAN: usize = 16;
    let rest = || std::iter::successors(function.next(sum.inst), |&inst| function.next(inst));
    let uses_sum = |&inst: &Inst| function.inputs(inst).contains(&sum.d.into());
    rest().nth(MAX_SCAN).is_none() && rest().filter(uses_sum).eq([access])
}

/// Gives far accesses that are near each other the same nearer base, which later passes then compute once.
fn share_bases(function: &mut Function, mut far: &[Far]) {
    while let Some(first) = far.first() {
        let start = first.offset & -1 << (first.offset.ilog2() + 1).saturating_sub(BASE_BITS);
        let count = far.iter().take_while(|next| next.base == first.base && next.offset - start <= next.reach).count();
        for &Far { base, offset, access, .. } in far[..count].iter().filter(|_| count > 1) {
            let mut cursor = Cursor::before(function, access);
            let distance = cursor.constant(cursor.ty(base).to_integer(), start);
            let nearer = cursor.binary(op::G_PTR_ADD, base, distance);
            add_last(function, access, nearer, offset - start);
        }
        far = &far[count.max(1)..];
    }
}

/// Reaches the registers of a device from the lowest. Each access has its pointer's type, its address and its reach.
fn share_fixed_bases(function: &mut Function, mut fixed: &[(Ty, i64, i64, Inst)]) {
    while let Some(&(ty, lowest, ..)) = fixed.first() {
        let is_near = |&&(own, at, reach, _): &&(Ty, i64, i64, Inst)| own == ty && at.abs_diff(lowest) <= reach as u64;
        let (near, rest) = fixed.split_at(fixed.iter().take_while(is_near).count().max(1));
        // A word's offset may have to be a multiple of its size.
        let start = if near.iter().all(|access| access.1 == lowest) { lowest } else { lowest & !3 };
        for &(_, at, _, access) in near.iter().filter(|access| access.1 != start) {
            let base = Cursor::before(function, access).constant(ty, start);
            add_last(function, access, base, at - start);
        }
        fixed = rest;
    }
}

/// Makes an access add a constant, even 0, to a base. Selection folds that addition and looks no further.
fn add_last(function: &mut Function, access: Inst, base: Value, offset: i64) {
    let mut cursor = Cursor::before(function, access);
    let offset = cursor.constant(cursor.ty(base).to_integer(), offset);
    let address = cursor.binary(op::G_PTR_ADD, base, offset);
    function.set_address(access, address);
}
