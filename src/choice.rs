//! Puts the CPU and features that the user chose in place of those that a file names.

use tinsel_ir::cpu::{Triple, is_demand};
use tinsel_ir::mir::{Attributes, TargetOptions};

use crate::backends::{self, Backend};

/// What the user chose of the machine.
#[derive(Clone, Default)]
pub(crate) struct Choice {
    pub triple: Option<String>,
    pub cpu: Option<String>,
    pub features: String,
    pub pic: Option<bool>,
    pub function_sections: Option<bool>,
    pub data_sections: Option<bool>,
    pub stack_sizes: Option<bool>,
    pub unwind_tables: Option<bool>,
}

/// What a [`Choice`] does to the functions of one module.
#[derive(Clone)]
pub(crate) struct Override {
    /// They lose their CPU, and the features that came with it.
    replaces_cpu: bool,
    changes_architecture: bool,
    /// The back end that their features were written for, unless another was chosen.
    backend: Option<&'static Backend>,
    /// What is added to their features.
    features: String,
    unwind_tables: Option<bool>,
}

impl Choice {
    /// Changes a module's options, and says what is left to do to its functions.
    pub fn apply(&self, options: &mut TargetOptions) -> Override {
        let architecture = |triple: &str| Triple::new(triple).spelling;
        let changes_architecture = (self.triple.as_deref().zip(options.triple.as_deref()))
            .is_some_and(|(chosen, written)| architecture(chosen) != architecture(written));
        let triple = self.triple.clone().or_else(|| options.triple.clone());
        let written_for = backends::find(options.triple.as_deref().or(triple.as_deref())).ok();
        let rest = Override {
            replaces_cpu: self.cpu.is_some() || changes_architecture,
            changes_architecture,
            backend: written_for.filter(|old| backends::find(triple.as_deref()).is_ok_and(|new| old.root == new.root)),
            features: self.features.clone(),
            unwind_tables: self.unwind_tables,
        };
        if rest.replaces_cpu {
            options.cpu = self.cpu.clone();
        }
        options.triple = triple;
        options.features = rest.features(&options.features);
        options.pic = self.pic.unwrap_or(options.pic);
        options.pie &= options.pic;
        options.function_sections = self.function_sections.unwrap_or(options.function_sections);
        options.data_sections = self.data_sections.unwrap_or(options.data_sections);
        options.stack_sizes = self.stack_sizes.unwrap_or(options.stack_sizes);
        rest
    }
}

impl Override {
    /// Changes a function, above all one that names a CPU or features of its own.
    pub fn apply(&self, attributes: &mut Attributes) {
        attributes.unwind_table = self.unwind_tables.unwrap_or(attributes.unwind_table);
        attributes.cpu.take_if(|_| self.replaces_cpu);
        attributes.features.iter_mut().for_each(|features| *features = self.features(features));
    }

    fn features(&self, written: &str) -> String {
        let kept = written.split(',').map(str::trim).filter(|switch| !self.replaces_cpu || self.outlasts_cpu(switch));
        Vec::from_iter(kept.chain([&*self.features]).filter(|switch| !switch.is_empty())).join(",")
    }

    fn outlasts_cpu(&self, switch: &str) -> bool {
        match switch {
            "+strict-align" => true,
            // Another triple says for itself how floats are passed.
            "+soft-float" if self.changes_architecture => false,
            _ => self.backend.is_some_and(|backend| is_demand(backend.rules, switch)),
        }
    }
}
