//! Switches, CPUs and timings, and what features follow from them.

use std::ops::Range;

use indexmap::IndexMap;
use tinsel_tables::platform::{Condition, CpuInfo, Cpus, Switch, SwitchId, SwitchKind, Test, TimingId};

use super::condition::pattern;
use super::{quoted_name, text};
use crate::check::{Names, Scope};
use crate::diagnostic::Checked;
use crate::syntax::ast::entry::Entry;
use crate::syntax::ast::{Name, Term, TermKind};
use crate::{Diagnostic, leak, leak_str};

const MAX_SWITCHES: usize = 1024;

pub struct DeclaredCpus {
    switches: Names<Switch>,
    models: Names<CpuInfo>,
    /// The cycles that each takes unless a CPU says otherwise.
    timings: Names<u8>,
    harmless: Vec<&'static str>,
    unsupported: Vec<&'static str>,
    assumptions: Vec<(SwitchId, Condition)>,
    /// By the feature's index.
    definitions: IndexMap<usize, Condition>,
    refusals: Vec<(&'static str, Condition)>,
}

impl Default for DeclaredCpus {
    fn default() -> DeclaredCpus {
        DeclaredCpus {
            switches: Names::new("switch", MAX_SWITCHES),
            models: Names::new("CPU", usize::MAX),
            timings: Names::new("timing", u8::MAX.into()),
            harmless: Vec::new(),
            unsupported: Vec::new(),
            assumptions: Vec::new(),
            definitions: IndexMap::new(),
            refusals: Vec::new(),
        }
    }
}

impl DeclaredCpus {
    pub fn yield_names(&mut self, shipped: &Range<u16>) {
        (self.models.shipped, self.timings.shipped) = (shipped.clone(), shipped.clone());
    }

    pub fn finish(&self, features: usize) -> Cpus {
        Cpus {
            switches: leak(self.switches.values().copied()),
            harmless: leak(self.harmless.iter().copied()),
            unsupported: leak(self.unsupported.iter().copied()),
            models: leak(self.models.named().map(|(name, model)| CpuInfo { name, ..*model })),
            assumptions: leak(self.assumptions.iter().copied()),
            definitions: leak((0..features).map(|index| self.definitions.get(&index).copied().unwrap_or_default())),
            refusals: leak(self.refusals.iter().copied()),
        }
    }

    /// A switch is one thing, whoever declares it and however often.
    fn declare_switch(&mut self, name: &Name, kind: SwitchKind) -> Checked<()> {
        if name.text.is_empty() || name.text.contains([',', ' ', '*']) {
            return Err(Diagnostic::new(name.span, "a switch's name is one word, with no comma or `*`"));
        }
        if self.switches.get(&name.text).is_some_and(|known| known.1.kind == kind) {
            return Ok(());
        }
        let switch = Switch { name: leak_str(&name.text), kind, brings: &[], excludes: &[], when: &[] };
        self.switches.declare(name, Ok(switch)).map(drop)
    }
}

/// The kind of switch that an entry declares, and how one is written.
fn switch_kind(entry: &Entry) -> Option<(SwitchKind, &'static str)> {
    Some(match entry.word.text.as_str() {
        "architecture" => (SwitchKind::Architecture, "architecture \"name\": SWITCHES if triple(...);"),
        "version" => (SwitchKind::Version, "version \"name\": SWITCHES;"),
        "extension" => (SwitchKind::Extension, "extension \"name\": SWITCHES;"),
        "demand" => (SwitchKind::Demand, "demand \"name\": SWITCHES;"),
        _ => return None,
    })
}

/// The switch that a feature with no definition follows.
fn own_switch(feature: &Name) -> Name {
    Name { text: feature.text.replace('_', "-"), span: feature.span }
}

impl Scope<'_> {
    /// The first round.
    pub(in crate::check) fn declare_switches(&mut self, entry: &Entry) -> Checked<()> {
        let Some((kind, usage)) = switch_kind(entry) else { return Ok(()) };
        entry
            .subjects(usage)?
            .0
            .iter()
            .try_for_each(|name| self.platform.cpus.declare_switch(&quoted_name(name)?, kind))
    }

    /// The second round: a feature whose switch nothing declares is an extension.
    pub(in crate::check) fn declare_own_switch(&mut self, feature: &Name) -> Checked<()> {
        let (cpus, name) = (&mut self.platform.cpus, own_switch(feature));
        if cpus.switches.has(&name.text) { Ok(()) } else { cpus.declare_switch(&name, SwitchKind::Extension) }
    }

    /// The second round.
    pub(in crate::check) fn declare_timing(&mut self, entry: &Entry) -> Checked<()> {
        const USAGE: &str = "timing NAME: CYCLES;";
        let ([Term { kind: TermKind::Name(name), .. }], [cycles]) = entry.subjects(USAGE)? else {
            return Err(entry.mistake(USAGE));
        };
        let cycles = self.number(cycles);
        self.platform.cpus.timings.declare(name, cycles).map(drop)
    }

    pub(in crate::check) fn define_feature(&mut self, feature: &Name, definition: Option<&Term>) -> Checked<()> {
        let index = self.features.find(feature)?.0;
        if self.platform.cpus.definitions.contains_key(&index) {
            return Ok(());
        }
        let own = Term { kind: TermKind::Text(own_switch(feature).text), span: feature.span };
        let definition = definition.unwrap_or(&own);
        self.platform.cpus.definitions.insert(index, self.without_features(definition)?);
        Ok(())
    }

    fn without_features(&self, term: &Term) -> Checked<Condition> {
        let condition = self.condition([term])?;
        if condition.iter().any(|test| matches!(test, Test::Feature(_))) {
            return Err(Diagnostic::new(term.span, "features follow from this condition, so it cannot name one")
                .help("name a switch, in quotes"));
        }
        Ok(condition)
    }

    /// The timing that a `latency` names, and its usual cycles. A function of the same name hides it.
    pub(in crate::check) fn timing(&self, term: &Term) -> Option<(TimingId, u8)> {
        let name = term.name().filter(|name| !self.functions.has(&name.text))?;
        self.platform.cpus.timings.find(name).ok().map(|(index, &cycles)| (TimingId(index as u8), cycles))
    }

    /// A switch in quotes, or that of a feature.
    pub(super) fn switch(&self, term: &Term) -> Checked<SwitchId> {
        let name = term.name().map_or_else(|| quoted_name(term), |feature| Ok(own_switch(feature)))?;
        Ok(SwitchId(self.platform.cpus.switches.find(&name)?.0 as u16))
    }

    fn is_architecture(&self, switch: SwitchId) -> bool {
        self.platform.cpus.switches[switch.0.into()].kind == SwitchKind::Architecture
    }

    /// A switch that something other than a CPU may turn on or off.
    fn optional_switch(&self, term: &Term) -> Checked<SwitchId> {
        let only_cpus = || Diagnostic::new(term.span, "only a `cpu` can bring an architecture");
        Some(self.switch(term)?).filter(|&switch| !self.is_architecture(switch)).ok_or_else(only_cpus)
    }

    pub(super) fn link_cpu_entry(&mut self, entry: &Entry) -> Checked<()> {
        match entry.word.text.as_str() {
            "cpu" => self.add_models(entry)?,
            word @ ("harmless" | "unsupported") => {
                for list in entry.subjects(&format!("{word} \"names\";"))?.0 {
                    let cpus = &mut self.platform.cpus;
                    let patterns = if word == "harmless" { &mut cpus.harmless } else { &mut cpus.unsupported };
                    for name in text(list)?.split_whitespace() {
                        patterns.push(pattern(name, list)?);
                    }
                }
            }
            "assume" => {
                for switch in entry.subjects("assume SWITCHES if CONDITION;")?.0 {
                    let assumption = (self.optional_switch(switch)?, self.condition(entry.guard())?);
                    self.platform.cpus.assumptions.push(assumption);
                }
            }
            "refuse" => {
                const USAGE: &str = "refuse \"message\" if CONDITION;";
                let ([message], Some(guard)) = (entry.subjects(USAGE)?.0, entry.guard()) else {
                    return Err(entry.mistake(USAGE));
                };
                let refusal = (text(message)?, self.condition([guard])?);
                self.platform.cpus.refusals.push(refusal);
            }
            _ => self.link_switches(entry)?,
        }
        Ok(())
    }

    fn link_switches(&mut self, entry: &Entry) -> Checked<()> {
        let Some((kind, usage)) = switch_kind(entry) else { return Ok(()) };
        let (names, others) = entry.subjects(usage)?;
        let (mut brings, mut excludes) = (Vec::new(), Vec::new());
        for other in others {
            match &other.kind {
                TermKind::Unary('!', excluded) => excludes.push(self.optional_switch(excluded)?),
                _ => brings.push(self.optional_switch(other)?),
            }
        }
        let when = match entry.guard() {
            Some(guard) => self.without_features(guard)?,
            None if kind == SwitchKind::Architecture => return Err(entry.mistake(usage)),
            None => &[],
        };
        for name in names {
            let index = usize::from(self.switch(name)?.0);
            let switch = &mut self.platform.cpus.switches.entries[index].1;
            switch.brings = leak([switch.brings, &brings].concat());
            switch.excludes = leak([switch.excludes, &excludes].concat());
            let either = (!switch.when.is_empty() && !when.is_empty()).then_some(Test::Or);
            switch.when = leak([switch.when, when, either.as_slice()].concat());
        }
        Ok(())
    }

    fn add_models(&mut self, entry: &Entry) -> Checked<()> {
        let (names, switches) = entry.subjects("cpu \"name\": SWITCHES { TIMING CYCLES; }")?;
        let brings = leak(switches.iter().map(|switch| self.switch(switch)).collect::<Checked<Vec<_>>>()?);
        if let Some((_, second)) = brings.iter().zip(switches).filter(|each| self.is_architecture(*each.0)).nth(1) {
            return Err(Diagnostic::new(second.span, "a CPU has one architecture"));
        }
        let mut timings: Vec<(TimingId, u8)> = Vec::new();
        for line in &entry.body {
            let timing = TimingId(self.platform.cpus.timings.find(&line.word)?.0 as u8);
            let usage = format!("{} CYCLES;", line.word.text);
            let [cycles] = line.subjects(&usage)?.0 else { return Err(line.mistake(&usage)) };
            if timings.iter().any(|earlier| earlier.0 == timing) {
                return Err(Diagnostic::new(line.word.span, "this timing is given twice"));
            }
            timings.push((timing, self.number(cycles)?));
        }
        let model = CpuInfo { name: "", brings, timings: leak(timings) };
        for name in names {
            pattern(text(name)?, name)?;
            self.platform.cpus.models.declare(&quoted_name(name)?, Ok(model))?;
        }
        Ok(())
    }
}
