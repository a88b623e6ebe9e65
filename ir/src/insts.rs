//! Questions about single instructions that several passes ask.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use smallvec::SmallVec;

use crate::mir::{Block, EntityVec, Function, Inst, Opcode, Operand, Position, Value};
use crate::op::{self, view};
use crate::tables::{Effect, Leaf, OperandKind, PhysReg, Props, RuleSet};

pub type Operands = SmallVec<[Operand; 8]>;

/// A table with an item for each entity.
pub fn table<K: crate::mir::Entity, V: Clone>(len: usize, item: V) -> EntityVec<K, V> {
    let mut table = EntityVec::default();
    table.reset(len, item);
    table
}

#[inline]
pub fn props(function: &Function, inst: Inst, rules: &RuleSet) -> Props {
    rules.props(function.opcode(inst))
}

#[inline]
pub fn input_values(function: &Function, inst: Inst) -> impl Iterator<Item = Value> {
    function.inputs(inst).iter().filter_map(|input| Some(function.resolve(input.value()?)))
}

#[inline]
pub fn result_values(function: &Function, inst: Inst) -> impl Iterator<Item = Value> {
    function.results(inst).iter().filter_map(|result| result.value())
}

#[inline]
pub fn home(function: &Function, value: Value) -> Option<Block> {
    function.block_of(function.def(value)?)
}

/// Whether operands name machine registers, other than those that are always zero.
#[inline]
pub fn names_registers(operands: &[Operand], rules: &RuleSet) -> bool {
    operands.iter().any(|operand| match *operand {
        Operand::Reg(reg) => !rules.is_zero(reg),
        _ => matches!(operand, Operand::Reads(_) | Operand::Writes(_)),
    })
}

/// Whether an instruction makes the address of a word in which the back end keeps an address. That can always be read.
pub fn names_helper(function: &Function, inst: Inst) -> bool {
    function.inputs(inst).iter().any(|input| matches!(input, Operand::Helper(_)))
}

/// Whether the only machine register that an instruction names is the flags, which it sets beside a value and which
/// nothing then reads. That holds of most arithmetic on some machines. It is for code that is not allocated yet.
pub fn only_spoils_flags(function: &Function, inst: Inst, rules: &RuleSet) -> bool {
    const MAX_SCAN: usize = 32;
    let [Operand::Value(_), flags @ Operand::Reg(reg)] = *function.results(inst) else { return false };
    if !rules.status_units().overlaps(rules.units(reg)) || names_registers(function.inputs(inst), rules) {
        return false;
    }
    let mut later = std::iter::successors(function.next(inst), |&inst| function.next(inst));
    let next_use = later.by_ref().take(MAX_SCAN).find(|&next| function.operands(next).contains(&flags));
    next_use.map_or_else(|| later.next().is_none(), |next| !function.inputs(next).contains(&flags))
}

/// Whether an instruction does nothing but compute values from values and, perhaps, from a plain load.
#[inline]
pub fn is_movable(function: &Function, inst: Inst, rules: &RuleSet) -> bool {
    !names_registers(function.operands(inst), rules) && only_computes(function, inst, rules)
}

/// Whether it does, or would if it did not [spoil the flags](only_spoils_flags).
#[inline]
pub fn is_movable_past_dead_flags(function: &Function, inst: Inst, rules: &RuleSet) -> bool {
    only_computes(function, inst, rules)
        && (!names_registers(function.operands(inst), rules) || only_spoils_flags(function, inst, rules))
}

#[inline]
fn only_computes(function: &Function, inst: Inst, rules: &RuleSet) -> bool {
    let props = props(function, inst, rules);
    !props.intersects(Props::PINNED)
        && function.opcode(inst) != op::G_PHI
        && function.result_count(inst) > 0
        && !function.follows_float_mode(inst)
        && (!props.contains(Props::LOADS) || function.has_only_plain_accesses(inst))
}

/// Whether an instruction loads from memory that may change.
#[inline]
pub fn loads_variable(function: &Function, inst: Inst, rules: &RuleSet) -> bool {
    let is_invariant = || function.has_only_plain_accesses(inst) && function.mems(inst).iter().all(|mem| mem.invariant);
    props(function, inst, rules).contains(Props::LOADS) && !is_invariant()
}

/// Whether a plain load may read something else after an instruction than before it.
#[inline]
pub fn may_change_memory(function: &Function, inst: Inst, rules: &RuleSet) -> bool {
    let props = props(function, inst, rules);
    props.intersects(Props::STORES | Props::CALL | Props::SIDE_EFFECTS)
        || props.contains(Props::LOADS) && !function.has_only_plain_accesses(inst)
}

/// The number, sign-extended from the register's width, if all that an instruction does is to set its result to it.
pub fn as_constant(function: &Function, inst: Inst, rules: &RuleSet) -> Option<i64> {
    let info = rules.inst(function.opcode(inst));
    let (&[Effect::Set(0, value)], OperandKind::Register(class)) = (info.does, info.operands.first()?.kind) else {
        return None;
    };
    let width = Some(rules.class(class).ty.bits()).filter(|&width| width <= i64::BITS)?;
    let mut immediate = |leaf| {
        let Leaf::Operand(place) = leaf else { return None };
        let OperandKind::Immediate(kind) = info.operands[usize::from(place.operand)].kind else { return None };
        Some(rules.imm_kind(kind).bits(function.operands(inst)[usize::from(place.operand)].imm()?))
    };
    Some(rules.evaluator().eval(value, &mut immediate)?.resize(width).signed() as i64)
}

/// About how many machine instructions one of an opcode becomes.
#[inline]
pub fn length(opcode: Opcode, rules: &RuleSet) -> u32 {
    const TYPICAL_BYTES: usize = 4;
    rules.inst(opcode).encoding.shortest().div_ceil(TYPICAL_BYTES).max(1) as u32
}

/// Hashes some of an instruction's operands, consistently with [`same_operands`].
#[inline]
pub fn hash_inst(function: &Function, inst: Inst, operands: &[Operand]) -> u64 {
    let mut hasher = FxHasher::default();
    function.opcode(inst).hash(&mut hasher);
    for &operand in operands {
        match operand {
            Operand::Value(value) => function.resolve(value).hash(&mut hasher),
            Operand::Helper(helper) => function.helpers[helper].hash(&mut hasher),
            _ => operand.hash(&mut hasher),
        }
    }
    hasher.finish()
}

#[inline]
pub fn same_operands(function: &Function, a: &[Operand], b: &[Operand]) -> bool {
    a.len() == b.len()
        && a.iter().zip(b).all(|pair| match pair {
            (&Operand::Value(a), &Operand::Value(b)) => function.resolve(a) == function.resolve(b),
            (&Operand::Helper(a), &Operand::Helper(b)) => function.helpers[a] == function.helpers[b],
            (a, b) => a == b,
        })
}

/// Whether two instructions apply one opcode to the same inputs.
#[inline]
pub fn same_computation(function: &Function, a: Inst, b: Inst) -> bool {
    function.opcode(a) == function.opcode(b) && same_operands(function, function.inputs(a), function.inputs(b))
}

/// Adds an instruction just like another, which must define no value.
pub fn duplicate(function: &mut Function, inst: Inst, at: Position) -> Inst {
    let (operands, mems) = (Operands::from_slice(function.operands(inst)), function.mems(inst).to_vec());
    let data = function[inst];
    let copy = function.insert(at, data.opcode, function.result_count(inst), &operands, data.origin);
    (function[copy].flags, function[copy].rule) = (data.flags, data.rule);
    function.set_mems(copy, &mems);
    copy
}

/// Whether the one user of an instruction's result only moves it to another register, so that sharing it would save
/// nothing. A constant is made just before its user, or else at the end of a block for a phi.
pub fn is_only_copied(function: &Function, inst: Inst, rules: &RuleSet) -> bool {
    const MAX_SCAN: usize = 24;
    let value = function.result(inst);
    let mut later = std::iter::successors(function.next(inst), |&inst| function.next(inst)).take(MAX_SCAN);
    let user = later
        .find_map(|user| Some((user, function.operands(user).iter().position(|&operand| operand == value.into())?)));
    let is_tied =
        |opcode, index: usize| rules.inst(opcode).operands.get(index).is_some_and(|operand| operand.tied_to.is_some());
    function.uses(value) == 1
        && user.is_none_or(|(user, index)| function.opcode(user) == op::COPY || is_tied(function.opcode(user), index))
}

/// Narrows the classes of the values among `operands` to those that `opcode` declares, or else changes nothing.
pub fn constrain(function: &mut Function, opcode: Opcode, operands: &[Operand], rules: &RuleSet) -> bool {
    let mut narrowed = SmallVec::<[_; 4]>::new();
    for (operand, declared) in operands.iter().zip(rules.inst(opcode).operands) {
        let OperandKind::Register(needed) = declared.kind else { continue };
        let allowed = rules.class(needed);
        match *operand {
            Operand::Value(value) => match function.class(value).map(|class| rules.class(class).members) {
                Some(members) if allowed.members.includes(members) => {}
                Some(members) if !members.includes(allowed.members) => return false,
                _ => narrowed.push((value, needed)),
            },
            Operand::Reg(reg) if allowed.members.contains(reg) => {}
            Operand::Slot(_) if allowed.takes_slots => {}
            _ => return false,
        }
    }
    narrowed.into_iter().for_each(|(value, class)| function.set_class(value, class));
    true
}

/// Whether an allocated instruction sets its one result to something that is the same wherever it runs.
#[inline(always)]
pub fn is_constant(function: &Function, inst: Inst, rules: &RuleSet) -> bool {
    function.result_count(inst) == 1
        && !names_registers(function.inputs(inst), rules)
        && !props(function, inst, rules).intersects(Props::PINNED | Props::MEMORY | Props::STRUCTURAL)
}

/// A machine's load or store of one register, `data`, at `base` plus `offset`.
#[derive(Clone, Copy)]
pub struct OffsetAccess {
    pub data: Operand,
    pub base: Operand,
    pub offset: i64,
}

impl OffsetAccess {
    /// The position of `offset` among the operands.
    pub const OFFSET: usize = 2;

    /// Views an instruction that has just such operands, whatever it calls them.
    #[inline(always)]
    pub fn of(function: &Function, inst: Inst) -> Option<OffsetAccess> {
        let &[data, base, Operand::Imm(offset)] = function.operands(inst) else { return None };
        Some(OffsetAccess { data, base, offset })
    }
}

/// The destination and the source of a copy between registers.
#[inline]
pub fn as_register_copy(function: &Function, inst: Inst) -> Option<(PhysReg, PhysReg)> {
    let copy = function.view_if(inst, view::COPY).filter(|_| function.operands(inst).len() == 2)?;
    copy.d.reg().zip(copy.x.reg())
}

/// Gives the uses of one instruction's results to those of another like it.
pub fn replace_results(function: &mut Function, old: Inst, new: Inst) {
    for index in 0..function.result_count(old) {
        if let (Operand::Value(old), Operand::Value(new)) = (function.results(old)[index], function.results(new)[index])
        {
            function.replace_value(old, new);
        }
    }
}

/// Whether an opcode's operand is a base to which the operand after it is added.
#[inline]
pub fn takes_offset(rules: &RuleSet, opcode: Opcode, index: usize) -> bool {
    let kind = rules.inst(opcode).operands.get(index).map(|operand| operand.kind);
    matches!(kind, Some(OperandKind::Register(class)) if rules.class(class).takes_slots)
}
