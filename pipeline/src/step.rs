//! A row of a table of passes.

use tinsel_ir::Result;
use tinsel_ir::tables::Features;
use tinsel_ir::verify::Phase;

use crate::{Pass, Target};

/// Every pass has this signature.
pub(crate) type Run = fn(&mut Pass) -> Result<()>;

/// One pass with its name and its conditions, or several such rows.
#[derive(Clone, Copy, Debug)]
pub struct Step(Kind);

#[derive(Clone, Copy, Debug)]
enum Kind {
    One(Row),
    Group(&'static [Step]),
}

/// A stretch of a table. Where a module's functions are compiled together, all finish one before any starts the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[doc(hidden)]
pub enum Leg {
    /// The part of the middle end that looks at no other function.
    Alone,
    /// The rest of the middle end, which callees go through before their callers.
    AfterCallees,
    BackEnd,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub name: &'static str,
    pub run: Run,
    pub is_optional: bool,
    pub needs: Features,
    pub reaches: Option<Phase>,
    pub is_repeatable: bool,
    pub leg: Leg,
    pub is_for_every_function: bool,
}

impl Step {
    /// A pass that always runs.
    pub const fn required(name: &'static str, run: fn(&mut Pass) -> Result<()>) -> Step {
        Step(Kind::One(Row {
            name,
            run,
            is_optional: false,
            needs: Features::EMPTY,
            reaches: None,
            is_repeatable: true,
            leg: Leg::BackEnd,
            is_for_every_function: false,
        }))
    }

    /// A pass that `-O0` and `--disable` skip.
    pub const fn optional(name: &'static str, run: fn(&mut Pass) -> Result<()>) -> Step {
        Step(Kind::One(Row { is_optional: true, ..Step::required(name, run).row() }))
    }

    /// Several rows in order.
    pub const fn group(steps: &'static [Step]) -> Step {
        Step(Kind::Group(steps))
    }

    /// The same pass, skipped on a CPU that lacks these features.
    #[must_use]
    pub const fn needing(self, needs: Features) -> Step {
        Step(Kind::One(Row { needs, ..self.row() }))
    }

    /// The same required pass, which leaves functions in this phase. Input that is that far skips it, and all before it.
    #[must_use]
    pub const fn reaching(self, phase: Phase) -> Step {
        assert!(!self.row().is_optional, "only a required pass can change the phase");
        Step(Kind::One(Row { reaches: Some(phase), ..self.row() }))
    }

    /// The same pass, skipped for input that comes in the pass's own phase, since that may have been through it.
    #[must_use]
    pub const fn once(self) -> Step {
        Step(Kind::One(Row { is_repeatable: false, ..self.row() }))
    }

    /// The same pass, as part of the middle end.
    #[must_use]
    #[doc(hidden)]
    pub const fn in_leg(self, leg: Leg) -> Step {
        Step(Kind::One(Row { leg, ..self.row() }))
    }

    /// The same pass of the middle end, which also runs on the functions that the others pass over.
    #[must_use]
    #[doc(hidden)]
    pub const fn in_every_function(self) -> Step {
        Step(Kind::One(Row { is_for_every_function: true, ..self.row() }))
    }

    const fn row(self) -> Row {
        let Kind::One(row) = self.0 else { panic!("this applies to one pass, and not to a group") };
        row
    }
}

/// Visits each pass of a table in order.
pub(crate) fn try_each(steps: &[Step], visit: &mut impl FnMut(&Row) -> Result<()>) -> Result<()> {
    steps.iter().try_for_each(|step| match &step.0 {
        Kind::One(row) => visit(row),
        Kind::Group(steps) => try_each(steps, visit),
    })
}

/// The leg in which a target's table first has a pass.
#[doc(hidden)]
pub fn leg_of(target: &dyn Target, name: &str) -> Option<Leg> {
    let mut found = (name == "input").then_some(Leg::Alone);
    let _ = try_each(target.passes(), &mut |row| {
        found = found.or((row.name == name).then_some(row.leg));
        Ok(())
    });
    found
}

/// A target's passes in order, each with whether it is optional.
pub fn pass_names(target: &dyn Target) -> Vec<(&'static str, bool)> {
    fn list(steps: &[Step]) -> Vec<(&'static str, bool)> {
        let names = |step: &Step| match step.0 {
            Kind::One(row) => vec![(row.name, row.is_optional)],
            Kind::Group(steps) => list(steps),
        };
        steps.iter().flat_map(names).collect()
    }
    [vec![("input", false)], list(target.passes()), vec![("emit", false)]].concat()
}
