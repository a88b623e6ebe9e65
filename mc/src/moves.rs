//! What an instruction's `does` shows of how it moves registers, small sums and numbers about.

use smallvec::SmallVec;
use tinsel_ir::mir::{Function, Inst, Operand};
use tinsel_ir::tables::{
    Bits, Effect, Expr, ExprId, Function as Builtin, ImmForm, InstInfo, Leaf, MAX_LOCALS, PhysReg, RuleSet, UnitSet,
    apply,
};

use crate::operands::{imm_kind, numbered};

/// A register, as it was before the instruction, plus a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sum(pub PhysReg, pub i64);

/// What is known of a value.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Term {
    Unknown,
    Number(Bits),
    /// So many of its low bits are those of a sum.
    Sum(Sum, u32),
    /// So many are loaded, from an address that may be known.
    Loaded(Option<Sum>, u32),
    /// The low bits of two registers, the lower first, and how many of each.
    Pair([PhysReg; 2], u32),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Move {
    Set(PhysReg, Term),
    Store(Option<Sum>, Term),
}

pub(crate) type Moves = SmallVec<[Move; 10]>;

/// The units that an instruction's operands say that it writes. A list of registers is among its [`Moves`].
#[inline]
pub(crate) fn written_units(function: &Function, inst: Inst, rules: &RuleSet) -> UnitSet {
    let results = function.result_count(inst);
    let written = function.operands(inst).iter().enumerate().map(|(index, operand)| match *operand {
        Operand::Reg(reg) if index < results => rules.units(reg),
        Operand::Writes(units) => units.unpack(),
        _ => UnitSet::EMPTY,
    });
    written.fold(UnitSet::EMPTY, |all, units| all | units)
}

/// Reads instructions. Keep one, as it is large.
pub(crate) struct Reader {
    locals: [Term; MAX_LOCALS],
}

impl Default for Reader {
    fn default() -> Reader {
        Reader { locals: [Term::Unknown; MAX_LOCALS] }
    }
}

struct Reading<'a, F> {
    locals: &'a mut [Term; MAX_LOCALS],
    rules: &'a RuleSet,
    info: &'a InstInfo,
    operands: &'a [Operand],
    number_in: F,
}

impl Reader {
    /// The moves of an allocated instruction, in order. `number_in` may know that a register holds a constant.
    pub fn read(
        &mut self,
        function: &Function,
        inst: Inst,
        rules: &RuleSet,
        number_in: impl Fn(PhysReg) -> Option<i64>,
        moves: &mut Moves,
    ) {
        moves.clear();
        let (info, operands) = (rules.inst(function.opcode(inst)), function.operands(inst));
        Reading { locals: &mut self.locals, rules, info, operands, number_in }.effects(info.does, true, moves);
    }
}

impl Term {
    pub fn sum(self) -> Option<Sum> {
        if let Term::Sum(sum, _) = self { Some(sum) } else { None }
    }

    /// What is still known when only so many low bits are kept.
    fn cut(self, width: u32) -> Term {
        match self {
            Term::Sum(sum, bits) => Term::Sum(sum, bits.min(width)),
            Term::Loaded(address, bits) => Term::Loaded(address, bits.min(width)),
            _ => Term::Unknown,
        }
    }
}

impl<F: Fn(PhysReg) -> Option<i64>> Reading<'_, F> {
    /// Effects that may not happen move nothing that is known.
    fn effects(&mut self, effects: &[Effect], are_sure: bool, moves: &mut Moves) {
        let if_sure = |term| if are_sure { term } else { Term::Unknown };
        for &effect in effects {
            match effect {
                Effect::Let(local, value) => self.locals[usize::from(local)] = self.term(value),
                Effect::Set(index, value) => {
                    let reg = self.operands.get(usize::from(index)).and_then(|result| result.reg());
                    moves.extend(reg.map(|reg| Move::Set(reg, if_sure(self.term(value)))));
                }
                Effect::SetRegister(reg, value) => moves.push(Move::Set(reg, if_sure(self.term(value)))),
                Effect::Store { address, value } => match (self.term(address).sum(), if_sure(self.term(value))) {
                    (address, Term::Pair(halves, bits)) => moves.extend((0..).zip(halves).map(|(index, reg)| {
                        let address = address.map(|Sum(base, start)| Sum(base, start + index * i64::from(bits / 8)));
                        Move::Store(address, Term::Sum(Sum(reg, 0), bits))
                    })),
                    (address, value) => moves.push(Move::Store(address, value)),
                },
                Effect::LoadList { address, list } | Effect::StoreList { address, list } => {
                    let mut address = self.term(address).sum();
                    for reg in self.listed(list) {
                        let bits = self.rules.register(reg).bits.into();
                        moves.push(match effect {
                            Effect::LoadList { .. } => Move::Set(reg, if_sure(Term::Loaded(address, bits))),
                            _ => Move::Store(address, if_sure(Term::Sum(Sum(reg, 0), bits))),
                        });
                        address.iter_mut().for_each(|address| address.1 += i64::from(bits / 8));
                    }
                }
                Effect::If(condition, inner) => match self.term(condition) {
                    Term::Number(truth) if !truth.is_true() => {}
                    condition => self.effects(inner, are_sure && matches!(condition, Term::Number(_)), moves),
                },
                _ => {}
            }
        }
    }

    fn listed(&self, list: u8) -> impl Iterator<Item = PhysReg> {
        let form = imm_kind(self.info, list.into(), self.rules).map(|kind| kind.form);
        let class = if let Some(ImmForm::RegisterList(class)) = form { Some(class) } else { None };
        let mut mask = self.operands[usize::from(list)].imm().unwrap_or(0) as u64;
        let numbers = std::iter::from_fn(move || {
            let number = (mask != 0).then(|| mask.trailing_zeros());
            mask &= mask.wrapping_sub(1);
            number
        });
        numbers.filter_map(move |number| numbered(class?, number.into(), self.rules))
    }

    fn register(&self, reg: PhysReg) -> Term {
        let about = self.rules.register(reg);
        match if about.is_zero { Some(0) } else { (self.number_in)(reg) } {
            Some(number) if u32::from(about.bits) <= Bits::MAX_WIDTH => {
                Term::Number(Bits::new(number as u128, about.bits.into()))
            }
            _ => Term::Sum(Sum(reg, 0), about.bits.into()),
        }
    }

    fn term(&mut self, id: ExprId) -> Term {
        match self.rules.exprs[usize::from(id.0)] {
            Expr::Literal { value, width } => Term::Number(Bits::new(value as u128, width.into())),
            Expr::Local(local) => self.locals[usize::from(local)],
            Expr::Leaf(Leaf::Register(reg)) => self.register(reg),
            Expr::Leaf(Leaf::Operand(place)) => {
                let index = usize::from(place.operand);
                match (self.operands.get(index), imm_kind(self.info, index, self.rules)) {
                    (Some(&Operand::Reg(reg)), _) => self.register(reg),
                    (Some(&Operand::Imm(number)), Some(kind)) => Term::Number(kind.bits(number)),
                    _ => Term::Unknown,
                }
            }
            Expr::Let { local, value, body } => {
                let value = self.term(value);
                let outer = std::mem::replace(&mut self.locals[usize::from(local)], value);
                let result = self.term(body);
                self.locals[usize::from(local)] = outer;
                result
            }
            Expr::If { condition, then, otherwise } => match self.term(condition) {
                Term::Number(truth) => self.term(if truth.is_true() { then } else { otherwise }),
                _ => Term::Unknown,
            },
            Expr::Slice { value, low, width } => match self.term(value) {
                Term::Number(number) => Term::Number(Bits::new(number.unsigned() >> low, width.into())),
                term if low == 0 => term.cut(width.into()),
                _ => Term::Unknown,
            },
            Expr::Load { address, bytes } => match (self.term(address), self.term(bytes)) {
                (address, Term::Number(bytes)) => Term::Loaded(address.sum(), 8 * bytes.unsigned() as u32),
                _ => Term::Unknown,
            },
            Expr::Apply(function, [a, b, _]) if function.arity() <= 2 => {
                let a = self.term(a);
                self.apply(function, a, b)
            }
            _ => Term::Unknown,
        }
    }

    fn apply(&mut self, function: Builtin, a: Term, b: ExprId) -> Term {
        // Most instructions compute something else, and it takes no look at their second operand to see that.
        let moves = matches!(function, Builtin::Add | Builtin::Sub | Builtin::ZExt | Builtin::SExt | Builtin::Concat);
        if !moves && !matches!(a, Term::Number(_)) {
            return Term::Unknown;
        }
        match (function, a, if function.arity() == 1 { a } else { self.term(b) }) {
            (_, Term::Number(a), Term::Number(b)) => apply(function, a, b, a).map_or(Term::Unknown, Term::Number),
            (Builtin::Add, Term::Sum(Sum(reg, start), bits), Term::Number(step))
            | (Builtin::Add, Term::Number(step), Term::Sum(Sum(reg, start), bits)) => {
                Term::Sum(Sum(reg, start.wrapping_add(step.signed() as i64)), bits)
            }
            (Builtin::Sub, Term::Sum(Sum(reg, start), bits), Term::Number(step)) => {
                Term::Sum(Sum(reg, start.wrapping_sub(step.signed() as i64)), bits)
            }
            (Builtin::ZExt | Builtin::SExt, _, Term::Number(width)) if width.is_true() => {
                a.cut(width.unsigned() as u32)
            }
            (Builtin::Concat, Term::Sum(Sum(high, 0), bits), Term::Sum(Sum(low, 0), own)) if bits == own => {
                Term::Pair([low, high], bits)
            }
            (Builtin::Concat, _, low) => low.cut(u32::MAX),
            _ => Term::Unknown,
        }
    }
}
