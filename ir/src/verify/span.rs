//! How many bytes the `does` of a target's instruction or `op` touches.

use tinsel_tables::{Bits, Effect, Env, Evaluator, ImmForm, Leaf, OperandKind, RuleSet};

use crate::mir::{Function, Inst};

/// The bytes from the lowest that an instruction accesses to the highest, if its meaning shows any.
#[doc(hidden)]
pub fn access_span(function: &Function, inst: Inst, rules: &RuleSet) -> Option<u32> {
    // One of the two fillings turns on every lane of a predicated access.
    let spans = [0, u128::MAX].map(|filling| {
        let mut trial = Trial { function, inst, rules, filling, touched: None };
        trial.run(rules.inst(function.opcode(inst)).does, &mut rules.evaluator())?;
        trial.touched.and_then(|(_, low, high)| u32::try_from(high - low).ok())
    });
    spans[0].max(spans[1])
}

/// One run of an instruction, with the same bits in every register.
struct Trial<'a> {
    function: &'a Function,
    inst: Inst,
    rules: &'a RuleSet,
    filling: u128,
    /// The first address, and the lowest and highest offsets from it.
    touched: Option<(Bits, i128, i128)>,
}

impl Trial<'_> {
    fn touch(&mut self, address: Bits, bytes: u32) {
        let (first, low, high) = self.touched.get_or_insert((address, 0, 0));
        let offset = Bits::new(address.unsigned().wrapping_sub(first.unsigned()), first.span().min(64)).signed();
        (*low, *high) = (offset.min(*low), (offset + i128::from(bytes)).max(*high));
    }

    fn kind(&self, operand: u8) -> OperandKind {
        self.rules.inst(self.function.opcode(self.inst)).operands[usize::from(operand)].kind
    }

    fn run(&mut self, effects: &[Effect], evaluator: &mut Evaluator) -> Option<()> {
        for &effect in effects {
            match effect {
                Effect::Let(local, value) => {
                    let value = evaluator.eval(value, self)?;
                    evaluator.set_local(local, value);
                }
                Effect::Set(_, value)
                | Effect::SetWord(.., value)
                | Effect::SetRegister(_, value)
                | Effect::Jump(value) => {
                    evaluator.eval(value, self)?;
                }
                Effect::Store { address, value } => {
                    let (address, value) = (evaluator.eval(address, self)?, evaluator.eval(value, self)?);
                    self.touch(address, value.width() / 8);
                }
                Effect::LoadList { address, list } | Effect::StoreList { address, list } => {
                    let OperandKind::Immediate(kind) = self.kind(list) else { return None };
                    let ImmForm::RegisterList(class) = self.rules.imm_kind(kind).form else { return None };
                    let count = self.leaf(Leaf::Operand(tinsel_tables::Place::root(list)))?.unsigned().count_ones();
                    let address = evaluator.eval(address, self)?;
                    self.touch(address, count * self.rules.class(class).ty.bytes());
                }
                Effect::If(_, body) => self.run(body, evaluator)?,
                _ => {}
            }
        }
        Some(())
    }
}

impl Env for Trial<'_> {
    fn leaf(&mut self, leaf: Leaf) -> Option<Bits> {
        let filled = |bits: u32| Some(Bits::new(self.filling, bits.min(Bits::MAX_WIDTH)));
        let register_bits = |class| self.rules.class(class).order.first().map(|&reg| self.rules.register(reg).bits);
        match leaf {
            Leaf::Operand(place) => match self.kind(place.operand) {
                OperandKind::Register(class) => filled(register_bits(class)?.into()),
                OperandKind::Immediate(kind) => {
                    let number = self.function.operand(self.inst, place.operand.into()).imm();
                    Some(self.rules.imm_kind(kind).bits(number.unwrap_or(0)))
                }
                OperandKind::Typed(_) => {
                    filled(self.function.ty(self.function.operand(self.inst, place.operand.into()).value()?).bits())
                }
            },
            Leaf::Word(..) => filled(Bits::MAX_WIDTH),
            Leaf::Register(reg) => filled(self.rules.register(reg).bits.into()),
            Leaf::Undefined(bits) => filled(bits.into()),
            _ => None,
        }
    }

    fn load(&mut self, address: Bits, bytes: u32) -> Option<Bits> {
        self.touch(address, bytes);
        Some(Bits::new(self.filling, 8 * bytes))
    }
}
