//! Keeps very wide integers and very long vectors in stack objects, and computes on them in loops. An operation then
//! takes the same code at any size, where pieces in registers would take code that grows with the size, or its square.
//!
//! This runs before the rest of the legalizer, which is left with words, lanes, and the whole values that calls take.

mod home;
mod integers;
mod vectors;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tinsel_ir::analysis::Cfg;
use tinsel_ir::mir::{Access, Block, Cursor, Entity, Function, Inst, MemOperand, Operand, Position, Slot, Ty, Value};
use tinsel_ir::op::view;
use tinsel_ir::{Context, Result, op};
use tinsel_tables::{Action, Props, Stage, TypeSet};

use self::home::Home;
use super::{MAX_DEPTH, widened};
use crate::Matcher;

const MOST_BITS: u32 = 256;
const MOST_LANES: u32 = 64;

/// Tells what is too large for registers.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub pointer: Ty,
    pub banked: TypeSet,
}

impl Limits {
    fn is_large(self, ty: Ty) -> bool {
        (ty.element_bits() > MOST_BITS || ty.lanes() > MOST_LANES || ty.bits() > Ty::MAX_BITS)
            && !self.banked.contains(ty)
    }

    #[inline]
    pub fn are_passed_by(self, function: &Function, inst: Inst) -> bool {
        let mut types = function.operands(inst).iter().filter_map(|operand| Some(function.ty(operand.value()?)));
        types.any(|ty| ty.bits() > MOST_LANES && self.is_large(ty))
    }
}

/// Rewrites the instructions that pass the limits. `cfg` is out of date afterwards.
pub(super) fn move_to_memory(
    function: &mut Function,
    cfg: &Cfg,
    context: &Context,
    matcher: &mut Matcher,
    limits: Limits,
) -> Result<()> {
    let (Some(block), (residents, vacant, scratch, unplaced)) = (function.entry(), Default::default()) else {
        return Ok(());
    };
    let mut mover = Mover { context, limits, block, residents, vacant, scratch, unplaced };
    let list = |function: &Function| -> Vec<(Inst, Block)> {
        let all = cfg.order().iter().flat_map(|&block| function.insts(block).map(move |inst| (inst, block)));
        all.filter(|&(inst, _)| limits.are_passed_by(function, inst)).collect()
    };
    for (inst, block) in list(function) {
        if function.opcode(inst) == op::G_PHI {
            mover.pass_through_memory(function, inst, block);
        }
    }
    let insts = list(function);
    // Each loop moves the rest of its block to a new one, so the blocks must be short.
    for &(inst, _) in insts.iter().skip(15).step_by(16).rev() {
        if !context.machine.rules.props(function.opcode(inst)).intersects(Props::TERMINATOR | Props::CALL) {
            let rest = function.split_block_after(inst, context.machine.rules);
            let position = Position::after(function, inst);
            Cursor::new(function, position).jump(rest);
        }
    }
    for (inst, block) in insts {
        mover.block = block;
        mover.rewrite(function, matcher, inst, 0)?;
    }
    for inst in mover.unplaced {
        if function.block_of(inst).is_some() && function.is_dead(inst, context.machine.rules) {
            function.remove(inst);
        }
    }
    function.settle_replacements();
    Ok(())
}

/// Where an instruction's result has been put.
enum Outcome {
    /// In a stack object that nothing else needs.
    Home(Home),
    Value(Value),
}

type Outcomes = SmallVec<[Outcome; 2]>;

struct Mover<'a> {
    context: &'a Context<'a>,
    limits: Limits,
    /// Where the current instruction was before any block was split.
    block: Block,
    /// Each large value's home, and the block that defines it.
    residents: FxHashMap<Value, (Home, Block)>,
    /// The stack objects that hold nothing, by size.
    vacant: FxHashMap<u32, Vec<Slot>>,
    /// The homes that are needed only until the current instruction is done.
    scratch: Vec<Home>,
    /// Constants and the like, which are made anew for each user.
    unplaced: Vec<Inst>,
}

impl Mover<'_> {
    /// Makes a phi a load of what its predecessors store.
    fn pass_through_memory(&mut self, function: &mut Function, phi: Inst, block: Block) {
        let ty = function.ty(function.result(phi));
        let home = self.new_home(function, ty.bits());
        for (value, from) in function.distinct_phi_inputs(phi) {
            let position = Position::before_terminators(function, from, self.context.machine.rules);
            home.put(&mut Cursor { origin: function[phi].origin, function, position }, value);
        }
        let position = Position::after_phis(function, block);
        let cursor = &mut Cursor { origin: function[phi].origin, function, position };
        let address = home.start(cursor);
        let loaded = cursor.load(op::G_LOAD, ty, address, home.mem(Access::Load, ty.bytes()));
        cursor.replace(phi, loaded);
    }

    fn rewrite(&mut self, function: &mut Function, matcher: &mut Matcher, inst: Inst, depth: usize) -> Result<()> {
        if function.block_of(inst).is_none() || !self.limits.are_passed_by(function, inst) {
            return Ok(());
        }
        if self.is_made_anew(function, inst) {
            self.unplaced.push(inst);
            return Ok(());
        }
        let values: Vec<_> = function.resolved_operands(inst).filter_map(Operand::value).collect();
        let (first_new, first_scratch) = (function.inst_count(), self.scratch.len());
        let names_registers = function.opcode(inst) == op::COPY && values.len() < function.operands(inst).len();
        let cursor = &mut Cursor::before(function, inst);
        let outcomes = if names_registers { None } else { self.compute(cursor, inst) };
        let is_computed = outcomes.is_some();
        for (&result, outcome) in values.iter().zip(outcomes.into_iter().flatten()) {
            self.deliver(cursor, result, outcome);
        }
        if is_computed || depth < MAX_DEPTH && self.apply_rule(function, matcher, inst)? {
            // While these are rewritten, the instruction still keeps its operands' homes from being reused.
            for new in first_new..function.inst_count() {
                self.rewrite(function, matcher, Inst::new(new), depth + 1)?;
            }
            match is_computed {
                true => function.remove(inst),
                false => self.rewrite(function, matcher, inst, depth + 1)?,
            }
        } else {
            self.keep_whole(function, inst);
        }
        // In another block than its own, a value may be needed again the next time round a loop.
        for value in values.into_iter().filter(|&value| function.uses(value) == 0) {
            if self.residents.get(&value).is_some_and(|resident| resident.1 == self.block) {
                self.scratch.extend(self.residents.remove(&value).map(|resident| resident.0));
            }
        }
        for home in self.scratch.drain(first_scratch..) {
            self.vacant.entry(function.slots[home.slot].size).or_default().push(home.slot);
        }
        Ok(())
    }

    /// Emits what an instruction does, or nothing if that is not known here.
    fn compute(&mut self, cursor: &mut Cursor, inst: Inst) -> Option<Outcomes> {
        let function = &*cursor.function;
        let (opcode, first) = (function.opcode(inst), function.resolve(function.operands(inst).first()?.value()?));
        let (ty, mem) = (function.ty(first), function.mems(inst).first().copied());
        let outcome = match opcode {
            _ if mem.is_some_and(|mem| mem.is_atomic()) => return None,
            op::G_LOAD | op::G_ZEXTLOAD | op::G_SEXTLOAD => {
                let (home, mem) = (self.new_home(cursor.function, ty.bits()), mem?.with(|mem| mem.range = None));
                let to = (home.start(cursor), home.mem(Access::Store, mem.size));
                copy_bytes(cursor, to, (cursor.function.view(inst, view::G_LOAD).address, mem));
                if opcode != op::G_LOAD {
                    home.extend(cursor, home, 8 * mem.size, opcode == op::G_SEXTLOAD);
                }
                Outcome::Home(home)
            }
            op::G_STORE => {
                let (mut home, mem) = (self.home(cursor, first), mem?);
                if 8 * mem.size > ty.bits() {
                    home = self.extended(cursor, home, ty.bits(), 8 * mem.size, false);
                }
                let from = (home.start(cursor), home.mem(Access::Load, mem.size));
                copy_bytes(cursor, (cursor.function.view(inst, view::G_STORE).address, mem), from);
                return Some(Outcomes::new());
            }
            op::COPY | op::G_BITCAST | op::G_FREEZE => self.low_bits(cursor, cursor.function.unary(inst).x, ty),
            op::G_TRUNC if ty.is_scalar() => self.low_bits(cursor, cursor.function.unary(inst).x, ty),
            op::G_AND | op::G_OR | op::G_XOR => {
                let [a, b] = cursor.function.input_pair(inst).map(|input| self.home(cursor, input));
                let home = self.new_home(cursor.function, ty.bits());
                home.join(cursor, a, b, |cursor, a, b| cursor.binary(opcode, a, b));
                Outcome::Home(home)
            }
            op::G_SELECT
                if let select = function.view(inst, view::G_SELECT)
                    && !function.ty(select.c).is_vector() =>
            {
                let [a, b] = [select.a, select.b].map(|input| self.home(cursor, input));
                let home = self.new_home(cursor.function, ty.bits());
                home.join(cursor, a, b, |cursor, a, b| cursor.select(select.c, a, b));
                Outcome::Home(home)
            }
            _ if vectors::has_vector(function, inst) => return self.on_vectors(cursor, inst),
            _ => return self.on_integers(cursor, inst),
        };
        Some([outcome].into_iter().collect())
    }

    fn deliver(&mut self, cursor: &mut Cursor, result: Value, outcome: Outcome) {
        let value = match outcome {
            Outcome::Home(home) if self.limits.is_large(cursor.ty(result)) => {
                self.residents.insert(result, (home, self.block));
                return;
            }
            Outcome::Home(home) => {
                self.scratch.push(home);
                home.get(cursor, cursor.ty(result))
            }
            Outcome::Value(value) => value,
        };
        cursor.function.replace_value(result, value);
    }

    /// Says an operation in simpler ones, by the rules that do so for values in registers.
    fn apply_rule(&self, function: &mut Function, matcher: &mut Matcher, inst: Inst) -> Result<bool> {
        let mut rule = matcher.find(Stage::Lower, function, self.context, inst);
        if rule.is_none() && matches!(function.opcode(inst), op::G_FPTOSI | op::G_FPTOUI | op::G_SITOFP | op::G_UITOFP)
        {
            // A `widen` or `narrow` rule is proved only where a clause asks for it.
            let clause = matcher.find(Stage::Legalize, function, self.context, inst);
            rule = match clause.and_then(|clause| self.context.machine.rules.rule(clause).action) {
                Some(Action::Widen { operand, at_least }) => {
                    matcher.set_wide(widened(function, inst, operand, at_least));
                    matcher.find(Stage::Widen, function, self.context, inst)
                }
                Some(Action::Narrow) => matcher.find(Stage::Narrow, function, self.context, inst),
                _ => None,
            };
        }
        rule.map_or(Ok(false), |rule| matcher.apply(rule, function, self.context).map(|()| true))
    }

    /// Leaves an instruction such as a call to the legalizer, with its inputs loaded and its results stored.
    fn keep_whole(&mut self, function: &mut Function, inst: Inst) {
        for index in function.result_count(inst)..function.operands(inst).len() {
            let input = function.operand(inst, index).value().filter(|&input| function.def(input).is_none());
            if let Some((input, &(home, _))) = input.and_then(|input| Some((input, self.residents.get(&input)?))) {
                let ty = function.ty(input);
                let whole = home.get(&mut Cursor::before(function, inst), ty);
                function.set_operand(inst, index, whole.into());
            }
        }
        // Nothing may come between a tail call and its return.
        let Some(next) = function.next(inst).filter(|&next| function.opcode(next) != op::G_RETURN) else { return };
        for index in 0..function.result_count(inst) {
            let result = function.operand(inst, index).value();
            if let Some(result) = result.filter(|&result| self.limits.is_large(function.ty(result))) {
                let home = self.new_home(function, function.ty(result).bits());
                home.put(&mut Cursor::before(function, next), result);
                self.residents.insert(result, (home, self.block));
            }
        }
    }

    fn is_made_anew(&self, function: &Function, inst: Inst) -> bool {
        match function.opcode(inst) {
            op::G_CONSTANT | op::G_IMPLICIT_DEF => true,
            op::G_BUILD_VECTOR => self.splat_of(function, function.result(inst)).is_some(),
            _ => false,
        }
    }

    /// A home that is the caller's to fill and to pass on.
    fn new_home(&mut self, function: &mut Function, bits: u32) -> Home {
        let reuse = |size| self.vacant.get_mut(&size)?.pop();
        Home::new(function, bits, self.limits.pointer, self.context.machine.rules, reuse)
    }

    fn new_scratch(&mut self, function: &mut Function, bits: u32) -> Home {
        let home = self.new_home(function, bits);
        self.scratch.push(home);
        home
    }

    /// Where a value can be read.
    fn home(&mut self, cursor: &mut Cursor, value: Value) -> Home {
        if let Some(&(home, _)) = self.residents.get(&value) {
            return home;
        }
        let home = self.own_home(cursor, value);
        self.scratch.push(home);
        home
    }

    /// A home with a value in it, which the caller may change and pass on.
    fn own_home(&mut self, cursor: &mut Cursor, value: Value) -> Home {
        let resident = self.residents.get(&value).copied();
        if let Some((home, _)) = resident.filter(|it| it.1 == self.block && cursor.function.uses(value) == 1) {
            self.residents.remove(&value);
            return home;
        }
        let ty = cursor.ty(value);
        let home = self.new_home(cursor.function, ty.bits());
        if let Some((source, _)) = resident {
            home.copy(cursor, source, home.words);
        } else if cursor.function.def_with(value, op::G_IMPLICIT_DEF).is_some() {
            // Whatever is there will do.
        } else if !self.limits.is_large(ty) {
            let fixed = cursor.compute(op::G_FREEZE, ty, &[value.into()]);
            home.put(cursor, fixed);
        } else if let Some(lane) = self.splat_of(cursor.function, value) {
            home.splat(cursor, ty.lanes(), lane);
        } else {
            let number = cursor.function.constant(value).expect("any other large value has a home");
            let number = cursor.constant(Ty::S64, number);
            home.put(cursor, number);
            home.extend(cursor, home, 64, true);
        }
        home
    }

    /// The value of type `ty` whose bits are the low ones of another.
    fn low_bits(&mut self, cursor: &mut Cursor, value: Value, ty: Ty) -> Outcome {
        match self.limits.is_large(ty) {
            true => Outcome::Home(self.own_home(cursor, value).cut_to(ty.bits())),
            false => Outcome::Value(self.home(cursor, value).get(cursor, ty)),
        }
    }

    /// The low `bits` of a home, extended to `wanted` bits and on to the end of that word.
    fn extended(&mut self, cursor: &mut Cursor, home: Home, bits: u32, wanted: u32, is_signed: bool) -> Home {
        // The bits above a value's own are free, so they can be set where they are.
        let fits = wanted <= home.bits();
        let extended = if fits { home } else { self.new_scratch(cursor.function, wanted) };
        extended.extend(cursor, home, bits, is_signed);
        extended
    }
}

/// Copies as many bytes as the memory operands say.
fn copy_bytes(cursor: &mut Cursor, to: (Value, MemOperand), from: (Value, MemOperand)) {
    let length = cursor.constant(Ty::S32, to.1.size.into());
    let copy = cursor.emit(op::G_MEMCPY_INLINE, 0, &[to.0.into(), from.0.into(), length.into()]);
    cursor.function.set_mems(copy, &[to.1, from.1]);
}
