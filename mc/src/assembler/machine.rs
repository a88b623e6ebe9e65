//! The CPU that instructions are for, which directives may change, and the build attributes.

use std::sync::Arc;

use tinsel_ir::Result;
use tinsel_ir::cpu::Cpu;
use tinsel_ir::mir::TargetOptions;
use tinsel_ir::tables::RuleSet;
use tinsel_ir::tables::platform::{Key, SwitchKind};

use crate::attributes::{self, AttributeSection, Attributes};
use crate::format::Format;

pub(super) struct Machine {
    pub cpu: Arc<Cpu>,
    /// Statements are of another instruction set than the rules declare.
    pub is_foreign: bool,
    /// Why no instruction can be read for now, unless this is empty.
    pub refusal: String,
    /// What directives have given.
    pub attributes: Attributes,
    /// For a module, the CPU that its attributes speak of, whatever its assembly names.
    pub compiled_for: Option<Arc<Cpu>>,
    options: TargetOptions,
    /// The switches that the options list, and those that directives have added.
    listed: Vec<String>,
    added: Vec<String>,
}

fn has_foreign_set(cpu: &Cpu) -> bool {
    Format::new(cpu).get(Key::ForeignMapping).is_some()
}

fn switches(list: &str) -> impl Iterator<Item = String> {
    list.split(',').map(str::trim).filter(|switch| !switch.is_empty()).map(str::to_owned)
}

impl Machine {
    pub fn new(cpu: Arc<Cpu>, options: &TargetOptions) -> Machine {
        Machine {
            is_foreign: has_foreign_set(&cpu),
            cpu,
            refusal: String::new(),
            attributes: Attributes::new(),
            compiled_for: None,
            options: options.clone(),
            listed: switches(&options.features).collect(),
            added: Vec::new(),
        }
    }

    pub fn rules(&self) -> &'static RuleSet {
        self.cpu.machine().rules
    }

    /// Takes a CPU or else an architecture, with what the options and earlier directives have added to the last.
    pub fn choose(&mut self, cpu: Option<&str>, architecture: Option<&str>) -> Result<()> {
        let all = self.rules().cpus.switches;
        let outlasts = |written: &String| {
            let kind = all.iter().find(|switch| Some(switch.name) == written.get(1..)).map(|switch| switch.kind);
            kind == Some(SwitchKind::Demand) || kind == Some(SwitchKind::Extension) && written.starts_with('+')
        };
        self.listed.retain(outlasts);
        self.listed.extend(architecture.map(|name| format!("+{name}")));
        self.options.cpu = cpu.map(str::to_owned);
        self.update()
    }

    /// Applies a list such as `+a,-b`.
    pub fn switch(&mut self, list: &str) -> Result<()> {
        for switch in switches(list) {
            // Compilers list with `-` what we do not know, and that changes nothing.
            let is_known = self.rules().cpus.switches.iter().any(|known| Some(known.name) == switch.get(1..));
            self.added.retain(|earlier| *earlier != switch);
            self.added.push(switch);
            if !is_known {
                self.update()?;
                self.added.pop();
            }
        }
        self.update()
    }

    fn update(&mut self) -> Result<()> {
        self.options.features = [&self.listed[..], &self.added].concat().join(",");
        let new = Cpu::of_module(self.rules(), &self.options)?;
        self.is_foreign &= has_foreign_set(&new) || !has_foreign_set(&self.cpu);
        self.cpu = new;
        Ok(())
    }

    /// A file of assembly has `compilers_own` only if it gives them.
    pub fn attribute_section(&self, compilers_own: &[u32]) -> Option<AttributeSection> {
        let format = Format::new(self.compiled_for.as_ref().unwrap_or(&self.cpu));
        let mut all = attributes::declared(&format);
        all.retain(|tag, _| self.compiled_for.is_some() || !compilers_own.contains(tag));
        all.extend(self.attributes.clone());
        attributes::section(&format, &all)
    }
}
