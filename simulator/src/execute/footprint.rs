//! The bytes that an instruction would access if none of its conditions held it back.

use std::ops::Range;

use tinsel_ir::tables::{Bits, Effect, Env, Evaluator, Expr, ExprId, Leaf, RuleSet};

pub enum Reach {
    Range(Range<u64>),
    /// The addresses come from the lanes of a vector.
    Lanes,
}

impl Reach {
    /// `vectors` are the indices of the operands that are vectors, and `leaf` gives the values of all.
    pub fn of(
        does: &[Effect],
        rules: &'static RuleSet,
        evaluator: &mut Evaluator,
        vectors: &[usize],
        mut leaf: impl FnMut(Leaf) -> Option<Bits>,
    ) -> Option<Reach> {
        let [with_zeros, with_ones] = [0, u128::MAX].map(|lanes| {
            let inputs = Inputs(|asked| match asked {
                Leaf::Operand(place) if vectors.contains(&place.operand.into()) => {
                    Some(Bits::new(lanes, Bits::MAX_WIDTH))
                }
                Leaf::Word(..) => Some(Bits::new(lanes, Bits::MAX_WIDTH)),
                _ => leaf(asked),
            });
            let mut footprint = Footprint { rules, evaluator, inputs, locals: Vec::new(), accesses: Vec::new() };
            footprint.effects(does).and_then(|()| span_of(&footprint.accesses))
        });
        Some(if with_zeros == with_ones { Reach::Range(with_zeros?) } else { Reach::Lanes })
    }
}

/// From the lowest address to the highest.
pub fn span_of(accesses: &[Range<u64>]) -> Option<Range<u64>> {
    accesses.iter().cloned().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
}

/// A walk through both arms of every condition, which reads no memory.
struct Footprint<'e, L> {
    rules: &'static RuleSet,
    evaluator: &'e mut Evaluator,
    inputs: Inputs<L>,
    /// The locals that are in scope, innermost last.
    locals: Vec<(u8, Bits)>,
    accesses: Vec<Range<u64>>,
}

struct Inputs<L>(L);

impl<L: FnMut(Leaf) -> Option<Bits>> Env for Inputs<L> {
    fn leaf(&mut self, leaf: Leaf) -> Option<Bits> {
        (self.0)(leaf)
    }

    fn load(&mut self, _: Bits, bytes: u32) -> Option<Bits> {
        Some(Bits::new(0, 8 * bytes))
    }
}

impl<L: FnMut(Leaf) -> Option<Bits>> Footprint<'_, L> {
    fn eval(&mut self, id: ExprId) -> Option<Bits> {
        self.evaluator.eval(id, &mut self.inputs)
    }

    fn note(&mut self, address: ExprId, bytes: u32) -> Option<()> {
        let address = self.eval(address)?.unsigned() as u64;
        self.accesses.push(address..address.saturating_add(bytes.into()));
        Some(())
    }

    fn bind(&mut self, local: u8, value: ExprId) -> Option<()> {
        self.expression(value)?;
        let value = self.eval(value)?;
        self.evaluator.set_local(local, value);
        self.locals.push((local, value));
        Some(())
    }

    fn effects(&mut self, effects: &[Effect]) -> Option<()> {
        effects.iter().try_for_each(|effect| match *effect {
            Effect::Let(local, value) => self.bind(local, value),
            Effect::Set(_, value) | Effect::SetWord(.., value) | Effect::SetRegister(_, value) => {
                self.expression(value)
            }
            Effect::Store { address, value } => self.eval(value).and_then(|value| self.note(address, value.span() / 8)),
            Effect::If(_, then) => self.effects(then),
            _ => Some(()),
        })
    }

    fn expression(&mut self, id: ExprId) -> Option<()> {
        match self.rules.expr(id) {
            Expr::Let { local, value, body } => {
                self.bind(local, value)?;
                self.expression(body)?;
                self.locals.pop();
                let outer = self.locals.iter().rev().find(|outer| outer.0 == local);
                outer.into_iter().for_each(|&(local, value)| self.evaluator.set_local(local, value));
                Some(())
            }
            Expr::Load { address, bytes } => {
                self.eval(bytes).and_then(|bytes| self.note(address, bytes.unsigned() as u32))
            }
            other => other.children().try_for_each(|child| self.expression(child)),
        }
    }
}
