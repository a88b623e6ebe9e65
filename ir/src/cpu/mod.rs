//! Works out a machine from a triple, a CPU's name and a list of switches, by the declarations in its rules.

mod resolve;
mod triple;

use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::Arc;

use smallvec::SmallVec;
pub use target_lexicon::{Architecture, Environment, OperatingSystem};
use tinsel_tables::RuleSet;
use tinsel_tables::platform::{Condition, Setting, Subject, SwitchKind, Test};

pub use self::resolve::is_demand;
pub use self::triple::Triple;
use crate::mir::{Function, TargetOptions};
use crate::{Machine, Result};

/// How many machines a thread remembers.
const REMEMBERED: usize = 8;

thread_local! {
    /// The latest last.
    static RECENT: RefCell<Vec<Arc<Cpu>>> = const { RefCell::new(Vec::new()) };
}

/// The machine that a module or a function is for.
pub struct Cpu {
    machine: Machine,
    /// With a function's own CPU and features in place of its module's.
    options: TargetOptions,
    triple: Option<Triple>,
    /// For each of the rules' switches.
    is_on: Vec<bool>,
    settings: Vec<&'static Setting>,
}

impl Cpu {
    /// The machine that a module's options name.
    ///
    /// # Errors
    /// If the rules do not support the triple, the CPU or a feature.
    pub fn of_module(rules: &'static RuleSet, options: &TargetOptions) -> Result<Arc<Cpu>> {
        Cpu::find(rules, options, options.cpu.as_deref(), &options.features)
    }

    /// The same for a function, which may name a CPU and features of its own.
    ///
    /// # Errors
    /// If the rules do not support the triple, the CPU or a feature.
    pub fn of_function(rules: &'static RuleSet, options: &TargetOptions, function: &Function) -> Result<Arc<Cpu>> {
        let cpu = function.attributes.cpu.as_deref().or(options.cpu.as_deref());
        Cpu::find(rules, options, cpu, function.attributes.features.as_deref().unwrap_or(&options.features))
            .map_err(|error| error.at(function.origin))
    }

    fn find(rules: &'static RuleSet, options: &TargetOptions, cpu: Option<&str>, features: &str) -> Result<Arc<Cpu>> {
        let rest = |options: &TargetOptions| (options.pic, options.wchar_size, options.min_enum_size);
        let is_same = |known: &&Arc<Cpu>| {
            let own = &known.options;
            std::ptr::eq(known.machine.rules, rules)
                && (rest(own), &own.triple, own.cpu.as_deref(), &*own.features)
                    == (rest(options), &options.triple, cpu, features)
        };
        RECENT.with_borrow_mut(|recent| {
            if let Some(known) = recent.iter().rev().find(is_same) {
                return Ok(known.clone());
            }
            let options =
                TargetOptions { cpu: cpu.map(str::to_owned), features: features.to_owned(), ..options.clone() };
            let new = Arc::new(Cpu::resolve(rules, options)?);
            if recent.len() == REMEMBERED {
                recent.remove(0);
            }
            recent.push(new.clone());
            Ok(new)
        })
    }

    /// Its rules, features and timings.
    pub fn machine(&self) -> Machine {
        self.machine
    }

    /// Its name, unless it is any CPU of its architecture.
    pub fn name(&self) -> Option<&str> {
        self.options.cpu.as_deref().filter(|&name| !matches!(name, "" | "generic"))
    }

    /// The lines of the rules' `object`, `assembly` and `foreign_set` blocks that apply to it.
    #[doc(hidden)]
    pub fn settings(&self) -> &[&'static Setting] {
        &self.settings
    }

    /// A declared text, with `{triple}`, `{cpu}` and `{architecture}` filled in.
    #[doc(hidden)]
    pub fn fill_in<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if !text.contains('{') {
            return text.into();
        }
        let mut switches = self.machine.rules.cpus.switches.iter().zip(&self.is_on);
        let architecture = switches.find(|(switch, is_on)| **is_on && switch.kind == SwitchKind::Architecture);
        text.replace("{architecture}", architecture.map_or("", |found| found.0.name))
            .replace("{cpu}", self.name().unwrap_or("generic"))
            .replace("{triple}", self.options.triple.as_deref().unwrap_or_default())
            .into()
    }

    /// Whether a declared condition is true of it.
    #[doc(hidden)]
    pub fn holds(&self, condition: Condition) -> bool {
        let mut stack = SmallVec::<[bool; 16]>::new();
        for test in condition {
            let mut pop = || stack.pop() == Some(true);
            let truth = match *test {
                Test::Switch(switch) => self.is_on[usize::from(switch.0)],
                Test::Feature(index) => self.holds(self.machine.rules.cpus.definitions[usize::from(index)]),
                Test::Given(subject, pattern) => self.given(subject).is_some_and(|text| matches(pattern, &text)),
                Test::Not => !pop(),
                Test::And => pop() & pop(),
                Test::Or => pop() | pop(),
            };
            stack.push(truth);
        }
        stack.pop().unwrap_or(true)
    }

    fn given(&self, subject: Subject) -> Option<Cow<'_, str>> {
        let whole = self.triple.as_ref().filter(|triple| !triple.is_bare);
        Some(match subject {
            Subject::Triple => self.triple.as_ref()?.spelling.as_str().into(),
            Subject::System => whole?.system.into_str(),
            Subject::Environment => whole?.environment.into_str(),
            Subject::Cpu => self.name()?.into(),
            Subject::RelocationModel => if self.options.pic { "pic" } else { "static" }.into(),
            Subject::WcharSize => self.options.wchar_size?.to_string().into(),
            Subject::EnumSize => self.options.min_enum_size?.to_string().into(),
        })
    }
}

impl std::fmt::Debug for Cpu {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Cpu").field("options", &self.options).finish_non_exhaustive()
    }
}

/// A `*` in the pattern stands for any text.
fn matches(pattern: &str, text: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => text.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => pattern == text,
    }
}
