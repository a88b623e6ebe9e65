//! The one interpreter of match tables. Combines, legalisation and selection all go through it.

mod answers;
mod apply;
mod explain;
mod fold;
mod inputs;
mod questions;
mod routes;

use tinsel_ir::mir::{Entity, Function, Inst, MemOperand, Opcode, Operand, Value};
use tinsel_ir::{Context, Machine};
use tinsel_tables::bytecode::{Check, Key, MAX_TRY_DEPTH, Op, Reader, Source};
use tinsel_tables::{Bits, Evaluator, ExprId, RuleId, RuleSet, Stage};

use self::answers::{Answers, Reading};
pub(crate) use self::apply::access_of;
pub use self::explain::{Firing, Miss, Tracing};
use self::inputs::{Inputs, Matched};
use self::questions::{Answer, Question};
use self::routes::{Routes, Turn, TurnId};
use crate::KnownBits;

/// The most temporaries that the rule compiler allows in one result.
const MAX_TEMPS: usize = 64;

/// Finds and applies rules. Keep one for each thread, and [`reset`](Matcher::reset) it for each pass.
pub struct Matcher {
    matched: Matched,
    evaluator: Evaluator,
    answers: Answers,
    /// The values that the result being built has named.
    temps: [Value; MAX_TEMPS],
    /// The operands and memory operands of the instruction being built.
    operands: [Operand; 256],
    mems: Vec<MemOperand>,
    routes: Routes,
    /// What the current walk has asked, in order.
    trail: Vec<(Question, Answer)>,
    pub(crate) known: KnownBits,
    tracing: Tracing,
    firings: Vec<Firing>,
}

impl Default for Matcher {
    fn default() -> Matcher {
        Matcher {
            matched: Matched::default(),
            evaluator: Evaluator::new(&[]),
            answers: Answers::default(),
            temps: [Value::new(0); MAX_TEMPS],
            operands: [Operand::Imm(0); _],
            mems: Vec::new(),
            routes: Routes::default(),
            trail: Vec::new(),
            known: KnownBits::default(),
            tracing: Tracing::Off,
            firings: Vec::new(),
        }
    }
}

impl Matcher {
    /// Forgets all that it knew about the last function.
    pub fn reset(&mut self, machine: &Machine) {
        if self.answers.turn_to(machine.rules.exprs) {
            self.evaluator = machine.rules.evaluator();
        }
        self.routes.turn_to(machine);
        self.known.clear();
    }

    /// The known bits of a value, from the cache that the rules use.
    #[doc(hidden)]
    pub fn known_bits(&mut self, function: &Function, context: &Context, value: Value) -> crate::Known {
        self.known.bits(function, context.module, value)
    }

    /// The first rule of a stage that matches at `root`.
    pub fn find(&mut self, stage: Stage, function: &Function, context: &Context, root: Inst) -> Option<RuleId> {
        self.routes.turn_to(&context.machine);
        self.find_inline(stage, function, context, root)
    }

    /// [`Matcher::find`] for the loops that visit every instruction, with the machine of the last reset.
    #[inline(always)]
    pub(crate) fn find_inline(
        &mut self,
        stage: Stage,
        function: &Function,
        context: &Context,
        root: Inst,
    ) -> Option<RuleId> {
        self.matched.start(function, root);
        let mut next = self.routes.start(self.routes.profile(stage, function, root).way);
        let telling = self.routes.telling(stage, function.opcode(root));
        loop {
            let Some(turn) = next else { return self.explore(stage, function, context, root) };
            // The commonest questions are told apart by tests, which a processor foresees better than one jump.
            let answer = if let Turn::End(found) = self.routes[turn] {
                debug_assert_eq!(found, self.walk(context.rules().tables[stage as usize], None, function, context));
                return found;
            } else if let Turn::Ask(Question::Def { of, into }) = self.routes[turn] {
                let opcode = self.answer(Question::Def { of, into }, function, context);
                self.routes.class_of(telling, opcode)
            } else if let Turn::Ask(Question::Guard(guard)) = self.routes[turn] {
                self.answer(Question::Guard(guard), function, context)
            } else {
                self.answer_other(turn, function, context)
            };
            next = self.routes.follow(turn, answer);
        }
    }

    #[inline(never)]
    fn answer_other(&mut self, turn: TurnId, function: &Function, context: &Context) -> Answer {
        let Turn::Ask(question) = self.routes[turn] else { return Answer::NONE };
        self.answer(question, function, context)
    }

    /// The rule that matches at `root`, if it is known to do so at every root with that profile.
    #[inline(always)]
    pub(crate) fn find_by_profile(&self, stage: Stage, function: &Function, root: Inst) -> Option<RuleId> {
        match self.routes[self.routes.start(self.routes.profile(stage, function, root).way)?] {
            Turn::End(found) => found,
            Turn::Ask(_) => None,
        }
    }

    /// Walks the table where no route is known, and leaves one.
    #[cold]
    #[inline(never)]
    fn explore(&mut self, stage: Stage, function: &Function, context: &Context, root: Inst) -> Option<RuleId> {
        let found = self.walk(context.rules().tables[stage as usize], None, function, context);
        let (profile, mut trail) = (self.routes.profile(stage, function, root), std::mem::take(&mut self.trail));
        trail.retain(|&(question, _)| !self.is_settled(question, &profile, function, context));
        self.routes.learn(stage, function.opcode(root), profile.way, &trail, found);
        self.trail = trail;
        found
    }

    /// The next rule that matches at the same root, for a caller that does not want `refused`.
    pub(crate) fn find_after(&mut self, refused: RuleId, function: &Function, context: &Context) -> Option<RuleId> {
        let rules = context.rules();
        self.walk(rules.tables[rules.rule(refused).stage as usize], Some(refused), function, context)
    }

    /// The same answer as [`Matcher::find`], from trying one rule after another.
    #[doc(hidden)]
    pub fn find_slowly(&mut self, stage: Stage, function: &Function, context: &Context, root: Inst) -> Option<RuleId> {
        self.matched.start(function, root);
        self.walk(context.machine.rules.naive_tables[stage as usize], None, function, context)
    }

    /// A test for the opcodes that some rule of a stage has as its root.
    pub(crate) fn roots(stage: Stage, rules: &RuleSet) -> impl FnMut(Opcode) -> bool + use<> {
        let (first, mut known) = (Reader::new(rules.tables[stage as usize], 0).read(), [None; 256]);
        move |opcode| {
            let has_rules = || match first {
                Op::Switch(Key::Opcode(Source::Root), cases) => cases.target(opcode.0.into()).is_some(),
                _ => true,
            };
            known.get_mut(usize::from(opcode.0)).map_or_else(has_rules, |known| *known.get_or_insert_with(has_rules))
        }
    }

    /// Sets the width that `wide` stands for in `widen` rules.
    pub(crate) fn set_wide(&mut self, bits: u32) {
        self.matched.wide = bits;
    }

    /// The first rule that a table accepts, of those that come `after` another.
    fn walk(&mut self, table: &[u8], after: Option<RuleId>, function: &Function, context: &Context) -> Option<RuleId> {
        let (mut reader, mut resumes, mut depth) = (Reader::new(table, 0), [0; MAX_TRY_DEPTH], 0);
        self.trail.clear();
        loop {
            let goes_on = match reader.read() {
                Op::Try(resume) => {
                    (resumes[depth], depth) = (resume as u32, depth + 1);
                    true
                }
                Op::Check(check) => self.passes(check, function, context),
                Op::Switch(key, cases) => {
                    cases.target(self.key(key, function, context).0 as usize).map(|to| reader.seek(to)).is_some()
                }
                Op::Accept(rule)
                    if Some(rule) > after && self.recall(Question::IsSafe(rule), function, context) == Answer::YES =>
                {
                    return Some(rule);
                }
                Op::Accept(_) | Op::Fail => false,
            };
            if !goes_on {
                depth = depth.checked_sub(1)?;
                reader.seek(resumes[depth] as usize);
            }
        }
    }

    fn passes(&mut self, check: Check, function: &Function, context: &Context) -> bool {
        let question = match check {
            Check::Opcode(source, opcode) => {
                return self.key(Key::Opcode(source), function, context).0 == opcode.0.into();
            }
            Check::Type(place, types) => {
                let Answer(shape) = self.key(Key::Type(place), function, context);
                return types.0.checked_shr(shape).is_some_and(|from_there| from_there & 1 != 0);
            }
            Check::Same(a, b) => Question::Same(a, b),
            Check::SameType(a, b) => Question::SameType(a, b),
            Check::Guard(guard) => Question::Guard(guard),
        };
        self.recall(question, function, context) == Answer::YES
    }

    fn key(&mut self, key: Key, function: &Function, context: &Context) -> Answer {
        let question = match key {
            Key::Opcode(Source::Root) => return Answer(function.opcode(self.matched.root()).0.into()),
            Key::Opcode(Source::Def { of, into }) => Question::Def { of, into },
            Key::Opcode(Source::EarlierStore { into }) => Question::EarlierStore { into },
            Key::Type(place) => Question::Type(place),
            Key::Value(value) => Question::Value(value),
        };
        self.recall(question, function, context)
    }

    /// Answers a question, and adds it to the trail unless it is there.
    fn recall(&mut self, question: Question, function: &Function, context: &Context) -> Answer {
        self.trail.iter().find(|asked| asked.0 == question).map(|asked| asked.1).unwrap_or_else(|| {
            let answer = self.answer(question, function, context);
            self.trail.push((question, answer));
            answer
        })
    }

    fn eval(&mut self, id: ExprId, function: &Function, context: &Context) -> Option<Bits> {
        self.evaluator.eval(id, &mut Inputs { matched: &self.matched, known: &mut self.known, function, context })
    }
}
