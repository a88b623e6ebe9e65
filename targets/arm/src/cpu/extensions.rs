//! Optional parts of the architecture and switches of the compiler, under the names that LLVM gives them.

use tinsel_ir::tables::Features;
use tinsel_ir::{Error, Result};
use tinsel_patterns::arm::RULES;

/// Each name, with those that it brings with it. These always come earlier.
const KNOWN: &[(&str, &[&str])] = &[
    ("dsp", &[]),
    ("hwdiv", &[]),
    ("mp", &[]),
    ("virtualization", &[]),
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

/// What a program asks of its code, whatever the CPU.
const DEMANDS: &[&str] =
    &["strict-align", "soft-float", "read-tp-tpidruro", "reserve-r9", "long-calls", "execute-only", "thumb-mode"];

/// These ask for what is always done, or allow instructions. Those matter only if the rules declare such a feature.
const PERMISSIONS: &str = "\
    8msecext aclass aes bf16 cde cdecp0 cdecp1 cdecp2 cdecp3 cdecp4 cdecp5 cdecp6 cdecp7 crc crypto db dotprod \
    fix-cmse-cve-2021-35465 fix-cortex-a57-aes-1742098 fp16fml fpregs16 fpregs64 hwdiv-arm i8mm mclass neonfp \
    no-bti-at-return-twice no-neg-immediates noarm pacbti perfmon ras sb sha2 thumb2 trustzone v6 v6k v6t2 v7";

/// Whether a feature says what the program needs and not what its CPU has. One that is unknown may.
pub(crate) fn is_demand(switch: &str) -> bool {
    let Some((sign, name)) = switch.split_at_checked(1) else { return false };
    let is_version = matches!(name.trim_start_matches("arm").as_bytes(), [b'v', b'0'..=b'9', ..]);
    DEMANDS.contains(&name) || sign == "+" && !(is_version || index_of(name).is_some() || is_permission(name))
}

fn is_permission(name: &str) -> bool {
    PERMISSIONS.split(' ').any(|known| known == name)
}

/// A set of extensions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extensions {
    /// A bit for each of [`names`].
    members: u64,
    /// The features of the rules that are named among the permissions.
    pub permitted: Features,
}

impl Extensions {
    /// Turns one on with all that it needs, or off with all that needs it, as `+name` or `-name` says.
    pub fn apply(&mut self, switch: &str) -> Result<()> {
        let Some((sign @ ("+" | "-"), name)) = switch.split_at_checked(1) else {
            return Err(Error::new(format!("the feature `{switch}` must start with `+` or `-`")));
        };
        if index_of(name).is_some() {
            if sign == "+" { self.add(name) } else { self.remove(name) }
        } else if is_permission(name) {
            let feature = RULES.feature_named(name).unwrap_or_default();
            self.permitted = if sign == "+" { self.permitted | feature } else { self.permitted.without(feature) };
        } else if sign == "+" {
            // With the other sign, compilers list all that they know of and that the CPU lacks.
            return Err(Error::new(format!("the ARM feature `{name}` is not supported"))
                .note(format!("the features are {}", Vec::from_iter(names()).join(", "))));
        }
        Ok(())
    }

    pub fn add(&mut self, name: &str) {
        let index = index_of(name).expect("the extension is listed");
        self.members |= 1 << index;
        KNOWN.get(index).into_iter().flat_map(|known| known.1).for_each(|needed| self.add(needed));
    }

    fn remove(&mut self, name: &str) {
        let Some(index) = index_of(name).filter(|index| self.members >> index & 1 != 0) else { return };
        self.members &= !(1 << index);
        KNOWN.iter().skip(index).filter(|known| known.1.contains(&name)).for_each(|known| self.remove(known.0));
    }

    pub fn has(self, name: &str) -> bool {
        self.members >> index_of(name).expect("the extension is listed") & 1 != 0
    }
}

fn names() -> impl Iterator<Item = &'static str> {
    KNOWN.iter().map(|known| known.0).chain(DEMANDS.iter().copied())
}

fn index_of(name: &str) -> Option<usize> {
    names().position(|known| known == name)
}
