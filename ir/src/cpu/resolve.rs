//! Decides which switches are on: the architecture's, the CPU's, the assumed ones, and then those of the list in order.

use tinsel_tables::platform::{CpuInfo, Cpus, SwitchId, SwitchKind};
use tinsel_tables::{Features, RuleSet};

use super::{Cpu, Triple, matches};
use crate::mir::TargetOptions;
use crate::{Error, Machine, Result};

/// Whether a switch such as `+strict-align` says what the program needs, and so holds on any CPU. An unknown one may.
pub fn is_demand(rules: &RuleSet, written: &str) -> bool {
    let Some((sign, name)) = written.split_at_checked(1) else { return false };
    match switch_named(&rules.cpus, name) {
        Some(switch) => kind_of(&rules.cpus, switch) == SwitchKind::Demand,
        None => {
            sign == "+" && !rules.cpus.harmless.iter().chain(rules.cpus.unsupported).any(|each| matches(each, name))
        }
    }
}

fn switch_named(cpus: &Cpus, name: &str) -> Option<SwitchId> {
    cpus.switches.iter().position(|switch| switch.name == name).map(|index| SwitchId(index as u16))
}

fn kind_of(cpus: &Cpus, switch: SwitchId) -> SwitchKind {
    cpus.switches[usize::from(switch.0)].kind
}

fn of_kind(cpus: &Cpus, kind: SwitchKind) -> impl Iterator<Item = SwitchId> + Clone {
    (0..cpus.switches.len() as u16).map(SwitchId).filter(move |&switch| kind_of(cpus, switch) == kind)
}

fn listed(cpus: &Cpus, switches: impl Iterator<Item = SwitchId>) -> String {
    Vec::from_iter(switches.map(|switch| cpus.switches[usize::from(switch.0)].name)).join(", ")
}

/// Each known switch of a list such as `+a,-b`, with whether it is turned on.
fn read_list(cpus: &Cpus, list: &str) -> Result<Vec<(SwitchId, bool)>> {
    // Rules that know no architecture and no CPU take input that was made for any.
    let is_strict = !cpus.models.is_empty() || of_kind(cpus, SwitchKind::Architecture).next().is_some();
    let mut known = Vec::new();
    for written in list.split(',').map(str::trim).filter(|written| !written.is_empty()) {
        let Some((sign @ ("+" | "-"), name)) = written.split_at_checked(1) else {
            return Err(Error::new(format!("the feature `{written}` must start with `+` or `-`")));
        };
        match switch_named(cpus, name) {
            Some(switch) => known.push((switch, sign == "+")),
            // Compilers list with `-` all that they know of and that the CPU lacks.
            None if sign == "-" || !is_strict || cpus.harmless.iter().any(|each| matches(each, name)) => {}
            None => {
                let usual = of_kind(cpus, SwitchKind::Extension).chain(of_kind(cpus, SwitchKind::Demand));
                return Err(Error::new(format!("the feature `{written}` is not supported"))
                    .note(format!("the features are {}", listed(cpus, usual))));
            }
        }
    }
    Ok(known)
}

impl Cpu {
    pub(super) fn resolve(rules: &'static RuleSet, options: TargetOptions) -> Result<Cpu> {
        let (cpus, machine) = (&rules.cpus, Machine::new(rules, Features::EMPTY));
        let triple = options.triple.as_deref().filter(|triple| !triple.is_empty()).map(Triple::new);
        let mut cpu = Cpu { machine, options, triple, is_on: vec![false; cpus.switches.len()], settings: Vec::new() };
        let (of_triple, model) = (cpu.architecture_of_triple()?, cpu.model()?);
        let list = read_list(cpus, &cpu.options.features)?;

        let brought = model.map_or(&[][..], |model| model.brings).iter().copied();
        let added = list.iter().filter(|each| each.1).map(|each| each.0);
        let is = |kind| move |switch: &SwitchId| kind_of(cpus, *switch) == kind;
        let architecture = brought.clone().chain(added.clone().rev()).find(is(SwitchKind::Architecture)).or(of_triple);
        // Compilers sort the list, so a version may follow an extension of it that is turned off.
        let first = architecture.into_iter().chain(brought).chain(added.filter(is(SwitchKind::Version)));
        first.for_each(|switch| cpu.turn_on(switch));
        for &(switch, when) in cpus.assumptions {
            if cpu.holds(when) {
                cpu.turn_on(switch);
            }
        }
        for &(switch, is_on) in list.iter().filter(|each| is_optional(kind_of(cpus, each.0))) {
            if is_on { cpu.turn_on(switch) } else { cpu.turn_off(switch) }
        }
        for (index, switch) in cpus.switches.iter().enumerate() {
            if cpu.is_on[index] {
                switch.excludes.iter().for_each(|&excluded| cpu.turn_off(excluded));
            }
        }
        if let Some((message, _)) = cpus.refusals.iter().find(|refusal| cpu.holds(refusal.1)) {
            return Err(Error::new(cpu.fill_in(message).into_owned()));
        }

        let present = cpus.definitions.iter().enumerate().filter(|(_, when)| cpu.holds(when));
        cpu.machine.features = present.fold(Features::EMPTY, |all, (index, _)| all | Features::only(index));
        cpu.machine.timings = model.map_or(&[], |model| model.timings);
        let mut is_settled = false;
        for setting in rules.settings {
            is_settled &= setting.is_else;
            if !is_settled && cpu.holds(setting.when) {
                is_settled = true;
                cpu.settings.push(setting);
            }
        }
        Ok(cpu)
    }

    /// With no triple, it is the first that is declared.
    fn architecture_of_triple(&self) -> Result<Option<SwitchId>> {
        let cpus = &self.machine.rules.cpus;
        let all = of_kind(cpus, SwitchKind::Architecture);
        let (Some(triple), Some(_)) = (&self.triple, all.clone().next()) else { return Ok(all.clone().next()) };
        let cause = match all.clone().find(|switch| self.holds(cpus.switches[usize::from(switch.0)].when)) {
            _ if triple.is_big_endian() => "it is big-endian".to_owned(),
            _ if !triple.is_elf() => "its object files are not ELF".to_owned(),
            None => format!("it is none of {}", listed(cpus, all)),
            found => return Ok(found),
        };
        Err(Error::new(format!("{}: {cause}", self.fill_in("the target `{triple}` is not supported"))))
    }

    fn model(&self) -> Result<Option<&'static CpuInfo>> {
        let (Some(name), models @ [_, ..]) = (self.name(), self.machine.rules.cpus.models) else { return Ok(None) };
        let exact = models.iter().find(|model| model.name == name);
        exact.or_else(|| models.iter().find(|model| matches(model.name, name))).map(Some).ok_or_else(|| {
            Error::new(format!("the CPU `{name}` is not supported"))
                .note(format!("the CPUs are {}", Vec::from_iter(models.iter().map(|model| model.name)).join(", ")))
        })
    }

    fn turn_on(&mut self, switch: SwitchId) {
        let (index, switches) = (usize::from(switch.0), self.machine.rules.cpus.switches);
        if !std::mem::replace(&mut self.is_on[index], true) {
            switches[index].brings.iter().for_each(|&brought| self.turn_on(brought));
        }
    }

    /// What needs it goes too.
    fn turn_off(&mut self, switch: SwitchId) {
        if std::mem::take(&mut self.is_on[usize::from(switch.0)]) {
            let others = (0..).map(SwitchId).zip(self.machine.rules.cpus.switches);
            let needing = others.filter(|(_, other)| is_optional(other.kind) && other.brings.contains(&switch));
            needing.for_each(|(other, _)| self.turn_off(other));
        }
    }
}

fn is_optional(kind: SwitchKind) -> bool {
    matches!(kind, SwitchKind::Extension | SwitchKind::Demand)
}
