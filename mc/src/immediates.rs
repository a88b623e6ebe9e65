//! Whether numbers fit their operands, and how they are encoded.

use tinsel_ir::tables::{Evaluator, ImmKindId, Memo, Opcode, OperandKind, RuleSet};

/// An evaluator that remembers its answers about immediates, since programs use the same few again and again.
pub struct Immediates {
    rules: &'static RuleSet,
    pub evaluator: Evaluator,
    encodings: Memo<Option<i64>, 2, 1024>,
}

impl Default for Immediates {
    fn default() -> Immediates {
        let rules = &tinsel_ir::GENERIC;
        Immediates { rules, evaluator: rules.evaluator(), encodings: Memo::default() }
    }
}

impl Immediates {
    pub fn turn_to(&mut self, rules: &'static RuleSet) {
        if !std::ptr::eq(self.rules, rules) {
            *self = Immediates { rules, evaluator: rules.evaluator(), encodings: Memo::default() };
        }
    }

    /// What `bits` sees of a number, if that fits.
    #[inline(always)]
    pub fn encoded(&mut self, id: ImmKindId, number: i64) -> Option<i64> {
        let kind = self.rules.imm_kind(id);
        if !kind.spans(number) {
            return None;
        }
        if kind.test.is_none() && kind.encode.is_none() { Some(number) } else { self.look_up(id, number) }
    }

    /// Whether an instruction's operand can hold a number.
    #[inline(always)]
    pub fn fits(&mut self, opcode: Opcode, index: usize, number: i64) -> bool {
        match self.rules.inst(opcode).operands.get(index).map(|operand| operand.kind) {
            Some(OperandKind::Immediate(id)) => {
                let kind = self.rules.imm_kind(id);
                kind.spans(number) && (kind.test.is_none() || self.look_up(id, number).is_some())
            }
            _ => false,
        }
    }

    /// [`Immediates::encoded`], for a kind that has an expression to evaluate.
    #[inline(always)]
    pub(crate) fn look_up(&mut self, id: ImmKindId, number: i64) -> Option<i64> {
        let question = [u64::from(id.0) + 1, number as u64];
        self.encodings.get(question).unwrap_or_else(|| self.work_out(id, number, question))
    }

    #[cold]
    fn work_out(&mut self, id: ImmKindId, number: i64, question: [u64; 2]) -> Option<i64> {
        let kind = self.rules.imm_kind(id);
        let fits = kind.fits(number, &mut self.evaluator);
        let answer = fits.then(|| kind.encoded(number, &mut self.evaluator)).flatten().map(|bits| bits as i64);
        self.encodings.set(question, answer);
        answer
    }
}
