//! Works out the machine from a triple, a CPU's name and features.

mod extensions;

use tinsel_ir::mir::TargetOptions;
use tinsel_ir::tables::Features;
use tinsel_ir::{Error, Result};
use tinsel_patterns::arm::feature;

use self::extensions::Extensions;
pub(crate) use self::extensions::is_demand;

/// A version and profile of the architecture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Architecture {
    V7A,
    V7M,
    V7EM,
    V8M,
    V81M,
}

use Architecture::{V7A, V7EM, V7M, V8M, V81M};

impl Architecture {
    const ALL: [Architecture; 5] = [V7A, V7M, V7EM, V8M, V81M];

    /// As assemblers and LLVM's features spell it.
    pub fn name(self) -> &'static str {
        ["armv7-a", "armv7-m", "armv7e-m", "armv8-m.main", "armv8.1-m.main"][self as usize]
    }

    /// The one that follows `arm` or `thumb` in a triple.
    fn of_version(version: &str) -> Option<Architecture> {
        match version {
            "v7" | "v7a" | "v7ve" | "v7l" | "v7hl" | "v7neon" => Some(V7A),
            "v7m" => Some(V7M),
            "v7em" => Some(V7EM),
            "v8m.main" => Some(V8M),
            "v8.1m.main" => Some(V81M),
            _ => None,
        }
    }

    /// What every CPU of it has, and the least floating-point unit.
    fn baseline(self) -> (&'static [&'static str], Option<&'static str>) {
        match self {
            V7A => (&["dsp"], Some("vfp3d16")),
            V7M => (&["hwdiv"], None),
            V7EM => (&["hwdiv", "dsp"], Some("vfp4d16sp")),
            V8M => (&["hwdiv"], Some("fp-armv8d16sp")),
            V81M => (&["hwdiv", "lob"], Some("fp-armv8d16sp")),
        }
    }
}

/// A CPU with a name.
struct Model {
    name: &'static str,
    architecture: Architecture,
    extensions: &'static [&'static str],
    /// A fused multiply-add is no slower than its two halves.
    fast_fma: bool,
}

const V7VE: &[&str] = &["vfp4", "neon", "hwdiv", "mp", "virtualization"];

const MODELS: &[Model] = &[
    Model { name: "cortex-m3", architecture: V7M, extensions: &[], fast_fma: false },
    Model { name: "cortex-m4", architecture: V7EM, extensions: &["vfp4d16sp"], fast_fma: false },
    Model { name: "cortex-m7", architecture: V7EM, extensions: &["fp-armv8d16"], fast_fma: true },
    Model { name: "cortex-m33", architecture: V8M, extensions: &["dsp", "fp-armv8d16sp"], fast_fma: false },
    Model { name: "cortex-m55", architecture: V81M, extensions: &["fp-armv8d16", "mve.fp"], fast_fma: false },
    Model { name: "cortex-a5", architecture: V7A, extensions: &["vfp4", "neon", "mp"], fast_fma: false },
    Model { name: "cortex-a7", architecture: V7A, extensions: V7VE, fast_fma: false },
    Model { name: "cortex-a8", architecture: V7A, extensions: &["neon"], fast_fma: false },
    Model { name: "cortex-a9", architecture: V7A, extensions: &["neon", "fp16", "mp"], fast_fma: false },
    Model { name: "cortex-a12", architecture: V7A, extensions: V7VE, fast_fma: true },
    Model { name: "cortex-a15", architecture: V7A, extensions: V7VE, fast_fma: true },
    Model { name: "cortex-a17", architecture: V7A, extensions: V7VE, fast_fma: true },
];

/// The machine that code is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cpu {
    /// `None` for any CPU of the architecture.
    pub name: Option<&'static str>,
    pub architecture: Architecture,
    extensions: Extensions,
    fast_fma: bool,
    hard_float: bool,
    pic: bool,
}

impl Cpu {
    pub fn new(options: &TargetOptions) -> Result<Cpu> {
        let triple = options.triple.as_deref().filter(|triple| !triple.is_empty()).map(Triple::parse).transpose()?;
        let model = options.cpu.as_deref().filter(|&name| !matches!(name, "" | "generic")).map(model).transpose()?;
        let switches = || options.features.split(',').map(str::trim).filter(|switch| !switch.is_empty());
        let architecture_of = |switch: &str| {
            Architecture::ALL.into_iter().find(|architecture| switch.strip_prefix('+') == Some(architecture.name()))
        };
        let stated =
            model.map(|model| model.architecture).or_else(|| switches().filter_map(architecture_of).next_back());
        let architecture = match (stated, &triple) {
            (Some(architecture), _) | (None, &Some(Triple { architecture: Some(architecture), .. })) => architecture,
            (None, None) => V7A,
            (None, Some(_)) => {
                return Err(Error::new("the target names no version of the ARM architecture")
                    .note("use a triple such as `thumbv7em-none-eabihf`, or name a CPU"));
            }
        };
        let (baseline, least_unit) = architecture.baseline();
        let hard_float = triple.as_ref().map_or(least_unit.is_some(), |triple| triple.hard_float);
        let mut extensions = Extensions::default();
        if triple.is_none_or(|triple| triple.is_thumb) {
            extensions.add("thumb-mode");
        }
        baseline.iter().for_each(|name| extensions.add(name));
        match model {
            Some(model) => model.extensions.iter().for_each(|name| extensions.add(name)),
            None => least_unit.into_iter().filter(|_| hard_float).for_each(|name| extensions.add(name)),
        }
        for switch in switches().filter(|&switch| architecture_of(switch).is_none()) {
            match switch {
                "+armv7ve" => ["mp", "virtualization"].into_iter().for_each(|name| extensions.add(name)),
                _ => extensions.apply(switch)?,
            }
        }
        if extensions.has("soft-float") {
            extensions.apply("-fpregs")?;
        }
        Ok(Cpu {
            name: model.map(|model| model.name),
            architecture,
            extensions,
            fast_fma: model.map_or(architecture == V7A, |model| model.fast_fma),
            hard_float: hard_float && !extensions.has("soft-float"),
            pic: options.pic,
        })
    }

    /// Whether it has the extension that LLVM calls `name`.
    pub fn has(&self, name: &str) -> bool {
        self.extensions.has(name)
    }

    /// Whether the source was written for the ARM instruction set, which its assembly is then in.
    pub fn is_in_arm_mode(&self) -> bool {
        self.architecture == V7A && !self.has("thumb-mode")
    }

    /// What the rules can ask about.
    pub fn features(&self) -> Features {
        let (architecture, has_unit) = (self.architecture, self.has("vfp3d16sp"));
        let features = [
            (feature::A_PROFILE, architecture == V7A),
            (feature::V8M, matches!(architecture, V8M | V81M)),
            (feature::V8_1M, architecture == V81M),
            (feature::LOB, architecture == V81M && self.has("lob")),
            (feature::DSP, self.has("dsp") && architecture != V7M),
            (feature::HWDIV, self.has("hwdiv")),
            (feature::MP, self.has("mp") && architecture == V7A),
            (feature::VIRTUALIZATION, self.has("virtualization") && architecture == V7A),
            (feature::UNALIGNED_ACCESS, !self.has("strict-align")),
            (feature::FP32, has_unit),
            (feature::FP64, has_unit && self.has("fp64")),
            (feature::D32, has_unit && self.has("d32")),
            (feature::FP16, has_unit && self.has("fp16")),
            (feature::VFP4, self.has("vfp4d16sp")),
            (feature::FAST_FMA, self.has("vfp4d16sp") && self.fast_fma),
            (feature::FP_ARMV8, self.has("fp-armv8d16sp")),
            (feature::MVE, has_unit && self.has("mve")),
            (feature::MVE_FLOAT, has_unit && self.has("mve.fp")),
            (feature::HARD_FLOAT, self.hard_float),
            (feature::PIC, self.pic),
            (feature::RESERVE_R9, self.has("reserve-r9")),
            (feature::EXECUTE_ONLY, self.has("execute-only")),
            (feature::LONG_CALLS, self.has("long-calls")),
            (feature::THREAD_REGISTER, self.has("read-tp-tpidruro") && architecture == V7A),
        ];
        let present = features.into_iter().filter(|feature| feature.1);
        present.fold(self.extensions.permitted, |all, feature| all | feature.0)
    }
}

fn model(name: &str) -> Result<&'static Model> {
    MODELS.iter().find(|model| model.name == name).ok_or_else(|| {
        let names: Vec<_> = MODELS.iter().map(|model| model.name).collect();
        Error::new(format!("the CPU `{name}` is not supported")).note(format!("the ARM CPUs are {}", names.join(", ")))
    })
}

/// What a triple says.
struct Triple {
    architecture: Option<Architecture>,
    hard_float: bool,
    is_thumb: bool,
}

impl Triple {
    fn parse(triple: &str) -> Result<Triple> {
        let refuse = |cause: &str| {
            Error::new(format!("the target `{triple}` is not supported: {cause}")).note(
                "use a triple such as `armv7a-linux-gnueabihf`, `thumbv7m-none-eabi` or `thumbv8m.main-none-eabihf`",
            )
        };
        let (machine, system) = triple.split_once('-').unwrap_or((triple, "eabi"));
        let version = machine.strip_prefix("thumb").or_else(|| machine.strip_prefix("arm"));
        let architecture = match version.ok_or_else(|| refuse("it is not 32-bit ARM"))? {
            "" => None,
            version if version.starts_with("eb") || version.ends_with("eb") => return Err(refuse("it is big-endian")),
            version => Some(
                Architecture::of_version(version)
                    .ok_or_else(|| refuse("it is none of ARMv7-A, ARMv7-M, ARMv7E-M and ARMv8-M Mainline"))?,
            ),
        };
        let is_foreign = |part: &str| ["apple", "darwin", "windows", "macho", "coff"].contains(&part);
        if system.split('-').any(is_foreign) {
            return Err(refuse("its object files are not ELF"));
        }
        if !system.contains("eabi") && !system.contains("android") {
            return Err(refuse("it does not follow the EABI"));
        }
        Ok(Triple { architecture, hard_float: system.contains("eabihf"), is_thumb: machine.starts_with("thumb") })
    }
}
