//! Validates each function as it is compiled, and keeps the verdicts.

use std::cell::RefCell;
use std::fmt;
use std::sync::PoisonError;

use tinsel_ir::mir::{Function, Symbol};
use tinsel_ir::{Error, Result};
use tinsel_pipeline::{Compiled, Snapshot};
use tinsel_prover::validate::{Objection, Validator, Verdict, Version};

use super::Program;

thread_local! {
    static VALIDATOR: RefCell<Validator> = RefCell::default();
}

/// What [`Compiler::validate`](crate::Compiler::validate) has found. It prints as the three counts.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Validation {
    /// The functions whose final instructions refine what came in.
    pub validated: Vec<Symbol>,
    /// For each function that a pass has changed the behaviour of: the pass, the block and the values.
    pub refuted: Vec<Error>,
    /// For each of the others, why it could not be decided.
    pub unknown: Vec<Error>,
}

impl fmt::Display for Validation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{} validated, {} refuted, {} unknown",
            self.validated.len(),
            self.refuted.len(),
            self.unknown.len()
        )
    }
}

impl Program<'_> {
    /// The verdicts on the functions compiled so far, in source order, if the compiler validates.
    pub fn validation(&self) -> Option<Validation> {
        let (mut validation, verdicts) =
            (Validation::default(), self.verdicts.lock().unwrap_or_else(PoisonError::into_inner));
        for &(symbol, ref verdict) in verdicts.values() {
            let name = String::from_utf8_lossy(self.module().name(symbol));
            match verdict {
                Verdict::Validated => validation.validated.push(symbol),
                Verdict::Refuted(objection @ Objection { pass, cause, .. }) => {
                    let error =
                        Error::new(format!("`{pass}` has changed what `{name}` does: {cause}")).at(objection.origin);
                    validation.refuted.push(objection.details.iter().fold(error, Error::note));
                }
                Verdict::Unknown(Objection { pass, cause, origin, .. }) => {
                    validation
                        .unknown
                        .push(Error::new(format!("`{name}` is not validated at `{pass}`: {cause}")).at(*origin));
                }
            }
        }
        self.setup.validates.then_some(validation)
    }

    pub(super) fn validate(&self, index: usize, function: &Function, compiled: &Compiled) {
        let versions = compiled.report.snapshots.iter().map(|&Snapshot { pass, phase, ref function, .. }| Version {
            pass,
            phase,
            function,
        });
        let versions: Vec<_> = versions.collect();
        let inlined = Vec::from_iter(compiled.report.inlined.iter().map(|body| &**body));
        let validate = || {
            VALIDATOR.with_borrow_mut(|validator| {
                validator.validate_with(self.module(), &compiled.machine, &versions, &inlined)
            })
        };
        let verdict = self.timed("validate", validate);
        self.verdicts.lock().unwrap_or_else(PoisonError::into_inner).insert(index, (function.symbol, verdict));
    }

    pub(super) fn check_none_is_refuted(&self) -> Result<()> {
        self.validation().and_then(|validation| validation.refuted.into_iter().next()).map_or(Ok(()), Err)
    }
}
