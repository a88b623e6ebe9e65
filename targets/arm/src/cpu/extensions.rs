//! Optional parts of the architecture and switches of the compiler, under the names that LLVM gives them.

use tinsel_selector::{Error, Result};

/// Each name, with those that it brings with it. These always come earlier.
const KNOWN: &[(&str, &[&str])] = &[
    ("dsp", &[]),
    ("hwdiv", &[]),
    ("strict-align", &[]),
    ("soft-float", &[]),
    ("read-tp-tpidruro", &[]),
    ("reserve-r9", &[]),
    ("long-calls", &[]),
    ("execute-only", &[]),
    ("fpregs", &[]),
    ("fp64", &["fpregs"]),
    ("fp16", &[]),
    ("d32", &[]),
    ("vfp2sp", &["fpregs"]),
    ("vfp2", &["vfp2sp", "fp64"]),
    ("vfp3d16sp", &["vfp2sp"]),
    ("vfp3d16", &["vfp3d16sp", "vfp2"]),
    ("vfp3sp", &["vfp3d16sp", "d32"]),
    ("vfp3", &["vfp3d16", "vfp3sp"]),
    ("vfp4d16sp", &["vfp3d16sp", "fp16"]),
    ("vfp4d16", &["vfp4d16sp", "vfp3d16"]),
    ("vfp4sp", &["vfp4d16sp", "vfp3sp"]),
    ("vfp4", &["vfp4d16", "vfp4sp", "vfp3"]),
    ("fp-armv8d16sp", &["vfp4d16sp"]),
    ("fp-armv8d16", &["fp-armv8d16sp", "vfp4d16"]),
    ("fp-armv8sp", &["fp-armv8d16sp", "vfp4sp"]),
    ("fp-armv8", &["fp-armv8d16", "fp-armv8sp", "vfp4"]),
    ("fullfp16", &["fp-armv8d16sp"]),
    ("neon", &["vfp3"]),
    ("mve", &["dsp", "fpregs"]),
    ("mve.fp", &["mve", "fullfp16"]),
    ("lob", &[]),
];

/// These allow instructions that are never selected, or ask for what is always done.
const WITHOUT_EFFECT: &[&str] = &[
    "8msecext",
    "aclass",
    "aes",
    "bf16",
    "cde",
    "cdecp0",
    "cdecp1",
    "cdecp2",
    "cdecp3",
    "cdecp4",
    "cdecp5",
    "cdecp6",
    "cdecp7",
    "crc",
    "crypto",
    "db",
    "dotprod",
    "fp16fml",
    "fpregs16",
    "fpregs64",
    "hwdiv-arm",
    "i8mm",
    "mclass",
    "mp",
    "neonfp",
    "noarm",
    "pacbti",
    "perfmon",
    "ras",
    "sb",
    "sha2",
    "thumb-mode",
    "thumb2",
    "trustzone",
    "v6",
    "v6k",
    "v6t2",
    "v7",
    "virtualization",
];

/// A set of extensions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extensions(u64);

impl Extensions {
    /// Turns one on with all that it needs, or off with all that needs it, as `+name` or `-name` says.
    pub fn apply(&mut self, switch: &str) -> Result<()> {
        match switch.split_at_checked(1) {
            Some(("+", name)) if index_of(name).is_some() => self.add(name),
            Some(("+", name)) if WITHOUT_EFFECT.contains(&name) => {}
            Some(("+", name)) => {
                let known: Vec<_> = KNOWN.iter().map(|known| known.0).collect();
                return Err(Error::new(format!("the ARM feature `{name}` is not supported"))
                    .note(format!("the features are {}", known.join(", "))));
            }
            // Compilers list all that they know of and that the CPU lacks.
            Some(("-", name)) => self.remove(name),
            _ => return Err(Error::new(format!("the feature `{switch}` must start with `+` or `-`"))),
        }
        Ok(())
    }

    pub fn add(&mut self, name: &str) {
        let index = index_of(name).expect("the extension is listed");
        self.0 |= 1 << index;
        KNOWN[index].1.iter().for_each(|needed| self.add(needed));
    }

    fn remove(&mut self, name: &str) {
        let Some(index) = index_of(name).filter(|index| self.0 >> index & 1 != 0) else { return };
        self.0 &= !(1 << index);
        KNOWN[index..].iter().filter(|known| known.1.contains(&name)).for_each(|known| self.remove(known.0));
    }

    pub fn has(self, name: &str) -> bool {
        self.0 >> index_of(name).expect("the extension is listed") & 1 != 0
    }
}

fn index_of(name: &str) -> Option<usize> {
    KNOWN.iter().position(|known| known.0 == name)
}
