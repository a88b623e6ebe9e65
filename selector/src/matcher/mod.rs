//! The one interpreter of match tables. Combines, legalisation and selection all go through it.

mod answers;
mod apply;
mod explain;
mod fold;
mod inputs;

use tinsel_ir::mir::{Entity, Function, Inst, Opcode, Value};
use tinsel_ir::{Context, op};
use tinsel_tables::bytecode::{Check, Key, MAX_TRY_DEPTH, Op, Reader, Source};
use tinsel_tables::{Bits, Evaluator, ExprId, RuleId, RuleSet, Stage};

use self::answers::{Answers, Reading};
pub use self::explain::{Firing, Miss, Tracing};
use self::inputs::{Inputs, Matched};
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
    /// Where the open `Try`s resume.
    resumes: [u32; MAX_TRY_DEPTH],
    /// How many were open at the last match.
    open_tries: usize,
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
            resumes: [0; MAX_TRY_DEPTH],
            open_tries: 0,
            known: KnownBits::default(),
            tracing: Tracing::Off,
            firings: Vec::new(),
        }
    }
}

impl Matcher {
    /// Forgets all that it knew about the last function.
    pub fn reset(&mut self, rules: &RuleSet) {
        if self.answers.turn_to(rules.exprs) {
            self.evaluator = rules.evaluator();
        }
        self.known.clear();
    }

    /// The first rule of a stage that matches at `root`.
    #[inline]
    pub fn find(&mut self, stage: Stage, function: &Function, context: &Context, root: Inst) -> Option<RuleId> {
        self.matched.start(function, root);
        self.walk(context.machine.rules.tables[stage as usize], 0, function, context)
    }

    /// The next rule that matches, for a caller that does not want the one that [`Matcher::find`] gave.
    pub(crate) fn find_next(&mut self, stage: Stage, function: &Function, context: &Context) -> Option<RuleId> {
        let open_tries = Some(self.open_tries).filter(|&open_tries| open_tries > 0)?;
        self.walk(context.machine.rules.tables[stage as usize], open_tries, function, context)
    }

    /// The same answer as [`Matcher::find`], from trying one rule after another.
    #[doc(hidden)]
    pub fn find_slowly(&mut self, stage: Stage, function: &Function, context: &Context, root: Inst) -> Option<RuleId> {
        self.matched.start(function, root);
        self.walk(context.machine.rules.naive_tables[stage as usize], 0, function, context)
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

    /// Starts at the beginning, or resumes at the innermost of the `Try`s that are open.
    fn walk(&mut self, table: &[u8], open_tries: usize, function: &Function, context: &Context) -> Option<RuleId> {
        let mut depth = open_tries.saturating_sub(1);
        let mut reader = Reader::new(table, if open_tries == 0 { 0 } else { self.resumes[depth] as usize });
        loop {
            let next = reader.visit(
                #[inline(always)]
                |op| match op {
                    Op::Try(resume) => {
                        self.resumes[depth] = resume as u32;
                        depth += 1;
                        Next::GoOn
                    }
                    Op::Check(check) if self.passes(check, function, context) => Next::GoOn,
                    Op::Switch(key, cases) => cases
                        .target(self.key(key, function, context).unwrap_or(usize::MAX))
                        .map_or(Next::Back, Next::Jump),
                    Op::Accept(rule) if self.hazard(rule, function, context).is_none() => Next::Accept(rule),
                    Op::Check(_) | Op::Accept(_) | Op::Fail => Next::Back,
                },
            );
            match next {
                Next::GoOn => {}
                Next::Jump(target) => reader.seek(target),
                Next::Back => {
                    depth = depth.checked_sub(1)?;
                    reader.seek(self.resumes[depth] as usize);
                }
                Next::Accept(rule) => {
                    self.open_tries = depth;
                    return Some(rule);
                }
            }
        }
    }

    #[inline(always)]
    fn passes(&mut self, check: Check, function: &Function, context: &Context) -> bool {
        let matched = &self.matched;
        match check {
            Check::Opcode(source, opcode) => self.reach(source, function, context) == Some(opcode),
            Check::Type(place, types) => matched.ty(function, place).is_some_and(|ty| types.contains(ty)),
            Check::Same(a, b) => match (matched.value(function, a), matched.value(function, b)) {
                (None, None) => matched.stored(function, a) == matched.stored(function, b),
                (a, b) => a == b,
            },
            Check::SameType(a, b) => matched.ty(function, a) == matched.ty(function, b),
            Check::Guard(guard) => self.ask(guard, Reading::Truth, function, context) == Some(1),
        }
    }

    #[inline(always)]
    fn key(&mut self, key: Key, function: &Function, context: &Context) -> Option<usize> {
        match key {
            Key::Opcode(source) => Some(self.reach(source, function, context)?.0.into()),
            Key::Type(place) => Some(self.matched.ty(function, place)?.shape().index()),
            Key::Value(value) => self.ask(value, Reading::Unsigned, function, context)?.try_into().ok(),
        }
    }

    /// Finds an instruction, records it under its number, and returns its opcode.
    #[inline(always)]
    fn reach(&mut self, source: Source, function: &Function, context: &Context) -> Option<Opcode> {
        let (inst, user, number) = match source {
            Source::Root => return Some(function.opcode(self.matched.root())),
            Source::Def { of, into } => (function.def(self.matched.value(function, of)?)?, of.inst, into),
            Source::EarlierStore { into } => (fold::earlier_store(function, context, self.matched.root())?, 0, into),
        };
        let is_built = function.opcode(inst) == op::G_BUILD_VECTOR;
        let inst = if is_built { splat_constant(function, inst)? } else { inst };
        self.matched.record(function, number, inst, user);
        Some(function.opcode(inst))
    }

    fn eval(&mut self, id: ExprId, function: &Function, context: &Context) -> Option<Bits> {
        self.evaluator.eval(id, &mut Inputs { matched: &self.matched, known: &mut self.known, function, context })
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

/// Where the walk goes after an instruction of the table.
enum Next {
    GoOn,
    Jump(usize),
    Back,
    Accept(RuleId),
}
