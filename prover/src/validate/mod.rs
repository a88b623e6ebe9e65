//! Checks that what each pass made of a function refines what it was given. `docs/validation.md` gives the method.

mod access;
mod attempts;
mod calls;
mod check;
mod claims;
mod code;
mod division;
mod execute;
mod failure;
mod flags;
mod follow;
mod hints;
mod join;
mod lifetimes;
mod liveness;
mod loops;
mod lowered;
mod memory;
mod middle;
mod names;
mod partial;
mod path;
mod proof;
mod refute;
mod registers;
mod replay;
mod stack;
mod template;
mod walk;

use tinsel_ir::Machine;
use tinsel_ir::mir::{Function, Module, Origin};
use tinsel_ir::verify::Phase;

use self::attempts::{Attempt, attempts, milestones};
use self::check::{Check, Pair};
use self::code::Code;
use self::failure::{Cause, Failure, Stop};
use self::middle::Finding;
use self::template::Templates;
use crate::logic::Lemmas;

/// A function as it came, or as a pass left it.
#[derive(Clone, Copy, Debug)]
pub struct Version<'a> {
    /// The pass.
    pub pass: &'static str,
    /// How far the function has come.
    pub phase: Phase,
    /// The function.
    pub function: &'a Function,
}

/// What validation says of one function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Its last version refines its first.
    Validated,
    /// A pass has changed what it does.
    Refuted(Objection),
    /// Neither could be shown.
    Unknown(Objection),
}

/// Why a function is not validated.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Objection {
    /// The first pass that is at fault, or that could not be checked.
    pub pass: &'static str,
    /// What is wrong, or what stands in the way.
    pub cause: String,
    /// The place in the source.
    pub origin: Origin,
    /// For a refutation: the block before and after the pass, the way to it, and the values.
    pub details: Vec<String>,
}

/// Validates functions. Keep one for each thread, so that what it has worked out is reused.
#[derive(Default)]
pub struct Validator {
    templates: Templates,
    lemmas: Lemmas,
}

impl Validator {
    /// Checks each version against the one before it. They must come from one run of a pipeline, since the numbers of
    /// blocks and values are its hints.
    pub fn validate(&mut self, module: &Module, machine: &Machine, versions: &[Version]) -> Verdict {
        self.validate_with(module, machine, versions, &[])
    }

    /// Likewise for a function in which calls have given way to these bodies, which are taken to be right.
    pub fn validate_with(
        &mut self,
        module: &Module,
        machine: &Machine,
        versions: &[Version],
        inlined: &[&Function],
    ) -> Verdict {
        let Some((first, rest)) = versions.split_first() else { return Verdict::Validated };
        let mut changes = vec![*first];
        for &version in rest {
            if !code::is_same(changes[changes.len() - 1], version) {
                changes.push(version);
            }
        }
        for version in
            changes.iter().enumerate().filter(|&(index, it)| index == 0 || it.pass == "inline").map(|it| it.1)
        {
            if let Some((cause, origin)) = code::obstacle(version.function, module, machine) {
                return Verdict::Unknown(Objection { pass: version.pass, cause, origin, details: Vec::new() });
            }
        }
        let (last, mut doubt) = (changes.iter().rposition(|version| middle::is_pass(version.pass)).unwrap_or(0), None);
        for pair in changes[..=last].windows(2) {
            match self.validate_middle(module, machine, [pair[0], pair[1]], inlined, doubt.is_none()) {
                Verdict::Validated => {}
                Verdict::Unknown(objection) => doubt = doubt.or(Some(objection)),
                refuted @ Verdict::Refuted(_) => return refuted,
            }
        }
        let changes = &changes[last..];
        let (mut old, mut reached) = (Code::new(changes[0], machine, &mut self.templates, false, None), 0);
        let mut goals = milestones(changes);
        while let Some(&goal) = goals.last() {
            let (version, is_one_pass) = (changes[goal], goal == reached + 1);
            if !old.is_framed() && version.phase >= Phase::Framed {
                old = Code::new(old.version, machine, &mut self.templates, true, None);
            }
            let new = Code::new(version, machine, &mut self.templates, false, Some(changes[goal - 1].function));
            let pair = Pair { module, machine, old: &old, new: &new };
            let outcome = self.compare(pair, is_one_pass && doubt.is_none());
            match outcome {
                Ok(()) => {}
                Err(_) if !is_one_pass => {
                    goals.push(reached.midpoint(goal));
                    continue;
                }
                Err(failure) => match self.judge(pair, &failure) {
                    Verdict::Unknown(objection) => doubt = doubt.or(Some(objection)),
                    refuted => return refuted,
                },
            }
            (old, reached, _) = (new, goal, goals.pop());
        }
        doubt.map_or(Verdict::Validated, Verdict::Unknown)
    }

    fn validate_middle(
        &mut self,
        module: &Module,
        machine: &Machine,
        [old, new]: [Version; 2],
        inlined: &[&Function],
        tries_hard: bool,
    ) -> Verdict {
        let stand_ins = match middle::examine(new.pass, old.function, new.function, inlined, module, machine) {
            Finding::Right => return Verdict::Validated,
            Finding::Compare(stand_ins) => stand_ins,
            Finding::Doubt(cause) => {
                let origin = new.function.origin;
                return Verdict::Unknown(Objection {
                    pass: new.pass,
                    cause: cause.into(),
                    origin,
                    details: Vec::new(),
                });
            }
        };
        let old = Version { function: stand_ins[0].as_deref().unwrap_or(old.function), ..old };
        let new = Version { function: stand_ins[1].as_deref().unwrap_or(new.function), ..new };
        let [old, new] = [old, new].map(|version| Code::with_markers(version, machine, &mut self.templates));
        let pair = Pair { module, machine, old: &old, new: &new };
        self.compare(pair, tries_hard).map_or_else(|failure| self.judge(pair, &failure), |()| Verdict::Validated)
    }

    /// Refuted, if a run shows that a comparison failed for a reason, and otherwise unknown.
    fn judge(&mut self, pair: Pair, failure: &Failure) -> Verdict {
        let check = Check::new(pair, &mut self.lemmas, Attempt::PLAIN).ok();
        let objection = check.and_then(|mut check| check.refute(failure));
        objection.map_or_else(|| Verdict::Unknown(failure.doubt(pair.new)), Verdict::Refuted)
    }

    /// Gives the failure of the first attempt, if all fail.
    fn compare(&mut self, pair: Pair, tries_hard: bool) -> Result<(), Box<Failure>> {
        let mut first: Option<Box<Failure>> = None;
        for attempt in attempts(pair.old.version, pair.new.version) {
            let mut check = Check::new(pair, &mut self.lemmas, attempt).map_err(Stop::at_last)?;
            let Err(failure) = check.run().map_err(Stop::at_last) else { return Ok(()) };
            if matches!(first.get_or_insert(failure).cause, Cause::Unsupported(_)) || !tries_hard {
                break;
            }
        }
        Err(first.expect("there is an attempt"))
    }
}
