//! Rewrites a function until the target's `legalize` clauses call every instruction legal.
//!
//! A value of an illegal type is never left bare. Its definition becomes a *wrapper* round legal pieces (a truncation,
//! a merge, a bit cast or a built vector), its users take the pieces out again, and the wrapper dies. Definitions are
//! visited before their users, so a user always finds the wrapper; only phis have to wait.
//!
//! Values that would have too many pieces are first moved to memory, by [`large`].

mod atomic;
mod bitcast;
mod block_memory;
mod divide;
mod large;
mod libcall;
mod memory;
mod phi;
mod repeat;
mod soften;
mod switch;
mod vector;

use tinsel_ir::analysis::Cfg;
use tinsel_ir::mir::{Cursor, Entity, Function, Inst, MemOperand, is_block_operation};
use tinsel_ir::{Context, Error, Result, op};
use tinsel_tables::{Action, Props, RuleId, RuleSet, Stage, TypeSet};

use self::phi::{Pieces, SplitPhi};
use crate::Matcher;
use crate::classes::banked_types;

/// The most rewrites that lead from an instruction of the input to a legal one.
const MAX_DEPTH: usize = 100;

/// Removes or rewrites an instruction whose clause says `custom`.
type Lower<'a> = &'a dyn Fn(&mut Cursor, Inst, &Context) -> Result<()>;

/// Legalises functions. Keep one for each thread, so that its storage is reused.
#[derive(Default)]
pub struct Legalizer {
    doubtful: Vec<Inst>,
    wrappers: Vec<Inst>,
}

impl Legalizer {
    /// Makes every instruction legal, and removes the blocks that are not in `cfg`, the function's graph.
    ///
    /// # Errors
    /// If no clause or rule covers an instruction, or the rules go round in a circle.
    pub fn run(
        &mut self,
        function: &mut Function,
        cfg: &Cfg,
        context: &Context,
        matcher: &mut Matcher,
        lower: Lower,
    ) -> Result<()> {
        let (rules, banked) = (context.machine.rules, banked_types(&context.machine));
        matcher.reset(&context.machine);
        function.remove_unreachable_blocks(cfg);
        self.list_doubtful(function, cfg, context, matcher, banked);
        let limits = large::Limits { pointer: context.machine.abi().pointer, banked };
        if self
            .doubtful
            .iter()
            .any(|&inst| limits.are_passed_by(function, inst) && !is_legal(matcher, function, context, inst))
        {
            large::move_to_memory(function, cfg, context, matcher, limits)?;
            let mut cfg = Cfg::default();
            cfg.compute(function, rules);
            self.list_doubtful(function, &cfg, context, matcher, banked);
        }
        let Legalizer { doubtful, wrappers, .. } = self;
        wrappers.clear();
        let (phis, path) = Default::default();
        let mut run = Run { function, context, matcher, lower, banked, wrappers, phis, path };
        doubtful.iter().try_for_each(|&inst| run.legalize(inst))?;
        while let Some(phi) = run.phis.pop_front() {
            let first_new = run.function.inst_count();
            phi.fill(run.function, rules);
            run.legalize_new(first_new)?;
        }
        for &wrapper in wrappers.iter().rev() {
            if function.block_of(wrapper).is_some() && function.is_dead(wrapper, rules) {
                function.remove(wrapper);
            }
        }
        function.settle_replacements();
        Ok(())
    }

    /// Lists the instructions that may be illegal, definitions before their users.
    fn list_doubtful(
        &mut self,
        function: &Function,
        cfg: &Cfg,
        context: &Context,
        matcher: &mut Matcher,
        banked: TypeSet,
    ) {
        self.doubtful.clear();
        for &block in cfg.order() {
            for inst in function.insts(block) {
                if !is_plainly_legal(function, context.machine.rules, || banked, inst)
                    && (matcher.is_tracing() || !is_sure_to_be_legal(matcher, function, context, inst))
                {
                    self.doubtful.push(inst);
                }
            }
        }
    }
}

/// Whether the legalizer would leave an instruction as it is. The matcher loses its last match.
pub(crate) fn is_legal(matcher: &mut Matcher, function: &Function, context: &Context, inst: Inst) -> bool {
    let rules = context.machine.rules;
    let clause = |matcher: &mut Matcher| matcher.find(Stage::Legalize, function, context, inst);
    is_plainly_legal(function, rules, || banked_types(&context.machine), inst)
        || clause(matcher).is_some_and(|clause| {
            rules.rule(clause).action == Some(Action::Legal)
                && !atomic::is_overlooked(matcher, function, context, inst, clause)
        })
}

/// Whether an instruction is legal whatever becomes of its inputs. That a clause calls an atomic access so is not enough.
#[inline(always)]
fn is_sure_to_be_legal(matcher: &Matcher, function: &Function, context: &Context, inst: Inst) -> bool {
    let clause = matcher.find_by_profile(Stage::Legalize, function, inst);
    clause.is_some_and(|clause| matches!(context.machine.rules.rule(clause).action, Some(Action::Legal)))
        && !function.mems(inst).iter().any(MemOperand::is_atomic)
}

/// Whether an instruction is legal by its opcode and first type alone, as most are.
#[inline(always)]
fn is_plainly_legal(function: &Function, rules: &RuleSet, banked: impl FnOnce() -> TypeSet, inst: Inst) -> bool {
    let opcode = function.opcode(inst);
    let ty = function.operands(inst).first().and_then(|first| first.value()).map(|value| function.ty(value));
    match (rules.always_legal.get(usize::from(opcode.0)), ty) {
        (Some(types), Some(ty)) if types.contains(ty) => true,
        (Some(&TypeSet::ANY) | None, _) => true,
        // These move bits whatever they mean, so the banks say all that there is to say.
        _ if matches!(opcode, op::G_PHI | op::COPY | op::G_IMPLICIT_DEF | op::G_FREEZE) => {
            ty.is_none_or(|ty| banked().contains(ty))
        }
        _ => !rules.props(opcode).contains(Props::GENERIC),
    }
}

/// The width that a `widen` clause asks for.
fn widened(function: &Function, inst: Inst, operand: u8, at_least: u16) -> u32 {
    let value = function.operand(inst, operand.into()).value().expect("a clause widens a value");
    function.ty(value).element_bits().next_power_of_two().max(at_least.into())
}

/// The legalisation of one function.
struct Run<'a> {
    function: &'a mut Function,
    context: &'a Context<'a>,
    matcher: &'a mut Matcher,
    lower: Lower<'a>,
    banked: TypeSet,
    wrappers: &'a mut Vec<Inst>,
    phis: std::collections::VecDeque<SplitPhi>,
    /// The clauses and rules that led to the current instruction.
    path: Vec<RuleId>,
}

impl Run<'_> {
    fn legalize(&mut self, inst: Inst) -> Result<()> {
        if self.function.block_of(inst).is_none() {
            return Ok(());
        }
        let Some(clause) = self.matcher.find(Stage::Legalize, self.function, self.context, inst) else {
            return Err(self.matcher.no_rule(Stage::Legalize, self.function, self.context, inst));
        };
        if self.matcher.is_tracing() {
            self.matcher.record(clause, self.function, self.context);
        }
        match self.context.machine.rules.rule(clause).action {
            Some(Action::Legal) if atomic::is_overlooked(self.matcher, self.function, self.context, inst, clause) => {
                return Err(atomic::undescribed(self.function, inst, clause, self.context.machine.rules));
            }
            Some(Action::Legal) | None => {}
            Some(Action::Defer) => self.wrappers.push(inst),
            Some(Action::Lower)
                if self.function.opcode(inst) == op::G_BITCAST
                    && bitcast::is_wrapper(self.function, inst, self.banked) =>
            {
                self.wrappers.push(inst);
            }
            Some(action) => self.replace(inst, clause, action)?,
        }
        Ok(())
    }

    fn replace(&mut self, inst: Inst, clause: RuleId, action: Action) -> Result<()> {
        let (depth, first_new) = (self.path.len(), self.function.inst_count());
        let (opcode, origin) = (self.function.opcode(inst), self.function[inst].origin);
        if depth >= 2 * MAX_DEPTH {
            return Err(self.circle().at(origin));
        }
        self.path.push(clause);
        self.rewrite(inst, action).map_err(|error| error.at(origin))?;
        self.legalize_new(first_new)?;
        let is_settled = (action == Action::Custom || opcode == op::G_PHI) && self.function.opcode(inst) == opcode;
        if !is_settled {
            self.legalize_if_doubtful(inst)?;
        }
        self.path.truncate(depth);
        Ok(())
    }

    /// Instructions are made before their users, so the order of their ids will do.
    fn legalize_new(&mut self, first: usize) -> Result<()> {
        (first..self.function.inst_count()).try_for_each(|index| self.legalize_if_doubtful(Inst::new(index)))
    }

    #[inline]
    fn legalize_if_doubtful(&mut self, inst: Inst) -> Result<()> {
        let is_legal = is_plainly_legal(self.function, self.context.machine.rules, || self.banked, inst);
        if is_legal { Ok(()) } else { self.legalize(inst) }
    }

    fn rewrite(&mut self, inst: Inst, action: Action) -> Result<()> {
        let (stage, pieces) = match action {
            Action::Widen { operand, at_least } => {
                let wide = widened(self.function, inst, operand, at_least);
                self.matcher.set_wide(wide);
                (Some(Stage::Widen), Pieces::Widened(wide))
            }
            Action::Narrow => (Some(Stage::Narrow), Pieces::Halves),
            Action::Lower => (Some(Stage::Lower), Pieces::Integer),
            Action::Scalarize => (None, Pieces::Lanes),
            _ => (None, Pieces::Integer),
        };
        if self.function.opcode(inst) == op::G_PHI {
            self.phis.push_back(SplitPhi::new(self.function, inst, pieces));
            return Ok(());
        }
        if let Some(rule) = stage.and_then(|stage| self.matcher.find(stage, self.function, self.context, inst)) {
            self.path.push(rule);
            return self.matcher.apply(rule, self.function, self.context);
        }
        let cursor = &mut Cursor::before(self.function, inst);
        let pointer = self.context.machine.abi().pointer;
        match (action, cursor.function.opcode(inst)) {
            (Action::Custom, _) => (self.lower)(cursor, inst, self.context)?,
            (Action::Libcall { name, runtime }, _) => libcall::replace(cursor, inst, name, runtime),
            (Action::Soften, _) => soften::rewrite(cursor, inst),
            (Action::Scalarize, _) => vector::scalarize(cursor, inst, self.context, pointer)?,
            (Action::Narrow | Action::Lower, op::G_LOAD | op::G_ZEXTLOAD | op::G_SEXTLOAD | op::G_STORE) => {
                memory::split(cursor, inst, action == Action::Narrow)?;
            }
            (Action::Lower, op::G_BITCAST) => bitcast::lower(cursor, inst, self.banked),
            (Action::Lower, opcode) if is_block_operation(opcode) => {
                block_memory::lower(cursor, inst, pointer, self.context, self.matcher);
            }
            (Action::Lower, op::G_SWITCH) => switch::lower(cursor, inst, pointer.to_integer(), self.context.level),
            (Action::Lower, op::G_UDIV) => divide::lower(cursor, inst, self.context.machine.rules),
            (Action::Lower, opcode) if atomic::is_update(opcode) => {
                atomic::lower(cursor, inst, self.context.machine.rules);
            }
            _ => return Err(self.matcher.no_rule(stage.unwrap_or(Stage::Legalize), self.function, self.context, inst)),
        }
        Ok(())
    }

    #[cold]
    fn circle(&self) -> Error {
        let (&last, earlier) = self.path.split_last().expect("the path is long");
        let start = earlier.iter().rposition(|&rule| rule == last).unwrap_or(0);
        let error = Error::new("these rules undo each other, so legalisation would never end:");
        earlier[start..].iter().fold(error, |error, &rule| error.note(self.context.machine.rules.describe(rule)))
    }
}
