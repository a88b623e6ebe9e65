//! What the checks and switches of a table want to know about a match.

use tinsel_ir::mir::{Function, Inst, Value};
use tinsel_ir::{Context, op};
use tinsel_tables::{ExprId, Place, RuleId};

use super::answers::Reading;
use super::routes::Profile;
use super::{Matcher, fold};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Question {
    /// The opcode that defines a value. Asking records its instruction under a number.
    Def {
        of: Place,
        into: u8,
    },
    /// Likewise, for the store that `after` finds.
    EarlierStore {
        into: u8,
    },
    /// The index of a type's shape.
    Type(Place),
    Same(Place, Place),
    SameType(Place, Place),
    Guard(ExprId),
    Value(ExprId),
    /// Whether a rule may move and change the accesses that it has matched.
    IsSafe(RuleId),
}

/// A number or a truth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Answer(pub u32);

impl Answer {
    /// There is no such thing, or it is beyond the range of any switch.
    pub const NONE: Answer = Answer(u32::MAX);
    pub const YES: Answer = Answer(1);
}

impl Matcher {
    #[inline(always)]
    pub(super) fn answer(&mut self, question: Question, function: &Function, context: &Context) -> Answer {
        self.try_answer(question, function, context).map_or(Answer::NONE, Answer)
    }

    #[inline(always)]
    fn try_answer(&mut self, question: Question, function: &Function, context: &Context) -> Option<u32> {
        let matched = &self.matched;
        Some(match question {
            Question::Def { of, into } => {
                self.reach(function, function.def(matched.value(function, of)?)?, into, of.inst)?
            }
            Question::EarlierStore { into } => {
                self.reach(function, fold::earlier_store(function, context, matched.root())?, into, 0)?
            }
            Question::Type(place) => matched.ty(function, place)?.shape().index() as u32,
            Question::Same(a, b) => match (matched.value(function, a), matched.value(function, b)) {
                (None, None) => (matched.stored(function, a) == matched.stored(function, b)).into(),
                (a, b) => (a == b).into(),
            },
            Question::SameType(a, b) => (matched.ty(function, a) == matched.ty(function, b)).into(),
            Question::Guard(guard) => self.ask(guard, Reading::Truth, function, context).unwrap_or(0) as u32,
            Question::Value(value) => self.ask(value, Reading::Unsigned, function, context)?.try_into().ok()?,
            Question::IsSafe(rule) => self.hazard(rule, function, context).is_none().into(),
        })
    }

    /// Whether all roots with a profile get the same answer to a question that has been asked.
    pub(super) fn is_settled(&self, question: Question, by: &Profile, function: &Function, context: &Context) -> bool {
        match question {
            Question::Type(place) => by.ty(place).is_some(),
            Question::Guard(id) | Question::Value(id) => self.answers.depends_only_on(id, |leaf| by.settles(leaf)),
            Question::IsSafe(rule) => !fold::may_have_hazard(context.machine.rules.rule(rule), function),
            _ => false,
        }
    }

    /// Records an instruction under its number, and returns its opcode.
    #[inline(always)]
    fn reach(&mut self, function: &Function, inst: Inst, number: u8, user: u8) -> Option<u32> {
        let is_built = function.opcode(inst) == op::G_BUILD_VECTOR;
        let inst = if is_built { splat_constant(function, inst)? } else { inst };
        self.matched.record(function, number, inst, user);
        Some(function.opcode(inst).0.into())
    }
}

/// The constant of up to 64 bits that a built vector has in every lane. Patterns see that in the vector's place.
#[cold]
fn splat_constant(function: &Function, build: Inst) -> Option<Inst> {
    let constant = |lane: Value| {
        let def = function.def(lane).filter(|_| function.ty(lane).bits() <= 64)?;
        matches!(function.opcode(def), op::G_CONSTANT | op::G_FCONSTANT).then(|| (def, function.inputs(def)))
    };
    let mut lanes = function.vector_lanes(build).map(constant);
    let (first, number) = lanes.next()??;
    lanes.all(|lane| lane.is_some_and(|lane| lane.1 == number)).then_some(first)
}
