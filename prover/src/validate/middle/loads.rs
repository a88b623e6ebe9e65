//! Checks that each load that is gone would have given what has taken its place, and that nothing else has changed.

use rustc_hash::FxHashSet;
use tinsel_ir::analysis::Cfg;
use tinsel_ir::mir::{Definition, Entity, Function, Inst, MemOperand, Module, Operand, Piece, Value, sign_extend};
use tinsel_ir::op::{self, view};
use tinsel_ir::tables::{Flags, RuleSet};
use tinsel_selector::alias::pointer_distance;

use super::private::{Private, address, is_plain_access};

pub fn are_forwarded(old: &Function, new: &Function, module: &Module, rules: &RuleSet) -> bool {
    if !super::has_same_frame(old, new) || new.inst_count() < old.inst_count() || old.call_sites != new.call_sites {
        return false;
    }
    let mut cfg = Cfg::default();
    cfg.compute(new, rules);
    let checker = Checker { old, new, module, rules, cfg, private: Private::of(new) };
    let is_old = |inst: &Inst| inst.index() < old.inst_count();
    let is_kept = |inst: &Inst| new.block_of(*inst).is_some();
    old.blocks().all(|block| old.insts(block).filter(is_kept).eq(new.insts(block).filter(is_old)))
        && super::insts(new)
            .all(|inst| if is_old(&inst) { checker.is_unchanged(inst) } else { only_moves_bits(new, inst) })
        && super::insts(old).filter(|inst| !is_kept(inst)).all(|load| checker.is_forwarded(load).is_some())
}

fn only_moves_bits(function: &Function, inst: Inst) -> bool {
    let opcode = function.opcode(inst);
    function[inst].flags == Flags::NONE
        && (matches!(opcode, op::G_PHI | op::G_CONSTANT | op::G_FCONSTANT | op::G_GLOBAL_VALUE | op::G_PTR_ADD)
            || matches!(opcode, op::G_ZEXT | op::G_SEXT)
            || KEEP_LOW_BITS.contains(&opcode))
}

const KEEP_LOW_BITS: [tinsel_ir::mir::Opcode; 4] = [op::G_TRUNC, op::G_BITCAST, op::G_PTRTOINT, op::G_INTTOPTR];

struct Checker<'a> {
    old: &'a Function,
    new: &'a Function,
    module: &'a Module,
    rules: &'a RuleSet,
    cfg: Cfg,
    private: Private,
}

impl Checker<'_> {
    fn is_unchanged(&self, inst: Inst) -> bool {
        let Checker { old, new, .. } = self;
        let resolved = |&operand: &Operand| operand.value().map_or(operand, |value| new.resolve(value).into());
        let is_no_stronger =
            |(own, theirs): (&MemOperand, &MemOperand)| own == theirs || own.with(|it| it.range = None) == *theirs;
        (old.opcode(inst), old[inst].flags, old.mems(inst).len())
            == (new.opcode(inst), new[inst].flags, new.mems(inst).len())
            && old.operands(inst).iter().map(resolved).eq(new.resolved_operands(inst))
            && old.mems(inst).iter().zip(new.mems(inst)).all(is_no_stronger)
    }

    /// A value that has the same low bits, from as far back as conversions lead.
    fn source(&self, mut value: Value, bits: u32) -> Value {
        let converts = |&def: &Inst| {
            KEEP_LOW_BITS.contains(&self.new.opcode(def)) || matches!(self.new.opcode(def), op::G_ZEXT | op::G_SEXT)
        };
        while let Some(def) = self.new.def(value).filter(|&def| converts(&def) && self.new[def].flags == Flags::NONE)
            && let from = self.new.unary(def).x
            && self.new.ty(from).bits() >= bits
            && !self.new.ty(from).is_vector()
            && !self.new.ty(value).is_vector()
        {
            value = from;
        }
        value
    }

    fn is_forwarded(&self, load: Inst) -> Option<()> {
        let Checker { old, new, .. } = *self;
        let (opcode, mem) = (old.opcode(load), *old.mems(load).first().filter(|_| is_plain_access(old, load))?);
        let (mut value, bits) = (new.resolve(old.results(load).first()?.value()?), 8 * mem.size);
        if new.ty(value).bits() != bits {
            let extension = new.def_with(value, if opcode == op::G_SEXTLOAD { op::G_SEXT } else { op::G_ZEXT })?;
            value = Some(new.unary(extension).x).filter(|&held| new.ty(held).bits() == bits)?;
        }
        if self.is_constant(load, value) {
            return Some(());
        }
        let later = std::iter::successors(old.next(load), |&inst| old.next(inst));
        let (block, next) = (old.block_of(load)?, later.into_iter().find(|&inst| new.block_of(inst).is_some())?);
        // Each entry claims that the place holds a value just after an instruction, or at the start of a block.
        let (mut pending, mut seen) = (vec![(block, new.prev(next), value)], FxHashSet::default());
        let base =
            new.def(new.base_and_offset(address(new, load, 0)).0).filter(|&def| new.addressed_object(def).is_none());
        while let Some((block, last, value)) = pending.pop() {
            let value = self.source(value, bits);
            if self.is_shown_in(load, base, last, value)? {
                continue;
            }
            let phi = new.def_with(value, op::G_PHI).filter(|&phi| new.block_of(phi) == Some(block));
            for &from in Some(self.cfg.predecessors(block)).filter(|ways| !ways.is_empty())? {
                let input =
                    phi.map_or(Some(value), |phi| Some(new.phi_inputs(phi).find(|input| input.1 == from)?.0))?;
                pending.extend(seen.insert((from, input)).then_some((from, new.last_inst(from), input)));
            }
        }
        Some(())
    }

    /// Whether an access up to `last` moves the value to or from the load's place. `None` if the value may not be there.
    fn is_shown_in(&self, load: Inst, base: Option<Inst>, last: Option<Inst>, value: Value) -> Option<bool> {
        let (new, mem) = (self.new, self.old.mems(load)[0]);
        for inst in std::iter::successors(last, |&inst| new.prev(inst)) {
            if is_plain_access(new, inst)
                && let [theirs] = new.mems(inst)
                && !tinsel_ir::mir::is_block_operation(new.opcode(inst))
                && let moved = new.load_or_store(inst)
                && (theirs.size == mem.size && new.ty(moved.value).bits() >= 8 * mem.size)
                && self.source(moved.value, 8 * mem.size) == value
                && pointer_distance(new, moved.address, address(new, load, 0)) == Some(0)
                && (theirs.range.is_none() || theirs.range == mem.range)
            {
                return Some(true);
            }
            // Above its definition, a name means its value of an earlier trip round a loop.
            let redefines = Some(inst) == base || new.def(value) == Some(inst) && new.opcode(inst) != op::G_PHI;
            if redefines || self.private.interferes(new, self.module, self.rules, load, inst) {
                return None;
            }
        }
        Some(false)
    }

    /// Whether a load is from constant data that has the value.
    fn is_constant(&self, load: Inst, value: Value) -> bool {
        let place = |pointer| {
            let (base, offset) = self.new.base_and_offset(pointer);
            let Operand::Symbol(symbol, start) = self.new.def_as(base, view::G_GLOBAL_VALUE)?.name else { return None };
            Some((symbol, offset.wrapping_add(start.into())))
        };
        let Some((symbol, mut skip)) = place(address(self.new, load, 0)) else { return false };
        let (about, size) = (&self.module[symbol], self.old.mems(load)[0].size);
        let (Definition::Data(data), true) =
            (&about.definition, about.constant && !about.is_interposable(&self.module.target))
        else {
            return false;
        };
        let mut bytes = Vec::new();
        for piece in &data.pieces {
            let inside = skip.max(0)..(piece.size() as i64).min(skip.saturating_add(size.into()));
            match *piece {
                _ if inside.is_empty() => {}
                Piece::Bytes(ref own) => bytes.extend(inside.map(|index| own[index as usize])),
                Piece::Zeros(_) => bytes.extend(inside.map(|_| 0)),
                Piece::Address { symbol, offset, relative_to: None, bytes }
                    if (skip, u32::from(bytes)) == (0, size) =>
                {
                    let bits = self.new.ty(value).bits();
                    return place(value) == Some((symbol, sign_extend(offset, bits)));
                }
                _ => return false,
            }
            skip = skip.saturating_sub(piece.size() as i64);
        }
        let number = self.new.constant(value).or(self.new.def_as(value, view::G_FCONSTANT).map(|float| float.value));
        number.is_some_and(|number| number.to_le_bytes().get(..size as usize) == Some(&bytes))
    }
}
