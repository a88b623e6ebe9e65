//! Works out what the rules may ask about from a CPU's name and features, which have LLVM's names.
//!
//! A feature that the rules declare is switched by its name. Any other must be listed here.

use tinsel_ir::tables::Features;
use tinsel_ir::{Error, Result};
use tinsel_patterns::aarch64::{RULES, feature};

/// Optional parts of the architecture, which no code has to use.
const EXTENSIONS: &str = "\
    aes altnzcv am amvs b16b16 bf16 brbe bti btie ccdp ccidx ccpp chk clrbhb cmh cmpbr complxnum CONTEXTIDREL2 cpa \
    crc crypto cssc d128 dit dotprod ecv el2vmsa el3 ete f16f32dot f16f32mm f16mm f32mm f64mm f8f16mm f8f32mm \
    faminmax fgt flagm fp-armv8 fp16fml fp8 fp8dot2 fp8dot4 fp8fma fpac fpmr fprcvt fptoint fullfp16 gcie gcs hbc hcx \
    i8mm ite jsconv lor ls64 lscp lse lse128 lse2 lsfe lsui lut mec mops mops-go mpam mpamv2 mte mtetc neon nmi nv \
    occmo pan pan-rwv pauth pauth-lr pcdphint perfmon poe2 pops predres prfm-slc-target rand ras rasv2 rcpc rcpc-immo \
    rcpc3 rdm rme sb sel2 sha2 sha3 sm4 spe spe-eef specres2 specrestrict ssbs tev the tlb-rmi tlbid tlbiw tme \
    tracev8.4 trbe uaops vh wfxt xs";

/// How the names of further extensions start: the versions of the architecture, and scalable vectors and matrices.
const EXTENSION_FAMILIES: [&str; 5] = ["v8", "v9", "sve", "ssve", "sme"];

/// How the names start that ask for what is always done, or that choose between ways to do the same thing.
const WITHOUT_EFFECT: &str = "\
    addr-lsl- aggressive- alternate- alu-lsl- arith- ascend- avoid- balance- cmp-bcc- disable- enable-select- \
    exynos-cheap- fmv force-32bit- fuse- ldp-aligned- lsl-fast max-interleave- no-bti-at- no-neg- no-sve- no-zcz- \
    outline-atomics predictable- reserve-x18 slow- store-pair- stp-aligned- use- zcm zcz";

/// The extensions that rules may ask about, each with the first minor version of ARMv8 that must have it.
const MANDATORY: [(&str, u32); 3] = [("crc", 1), ("lse", 1), ("lse2", 4)];

/// The CPUs that have at least a minor version of ARMv8. Code for any other name runs on ARMv8.0-A.
const MODELS: [(u32, &str); 2] = [
    (
        2,
        "a64fx carmel cortex-a55 cortex-a65 cortex-a75 cortex-a76 cortex-a77 cortex-a78 cortex-a78c cortex-x1 \
         cortex-x1c neoverse-e1 neoverse-n1 tsv110",
    ),
    (
        4,
        "ampere1 ampere1a ampere1b apple-m1 apple-m2 apple-m3 apple-m4 cortex-a510 cortex-a520 cortex-a710 \
         cortex-a715 cortex-a720 cortex-a725 cortex-x2 cortex-x3 cortex-x4 cortex-x925 grace neoverse-n2 neoverse-n3 \
         neoverse-v1 neoverse-v2 neoverse-v3 oryon-1",
    ),
];

fn is_extension(name: &str) -> bool {
    EXTENSIONS.split(' ').any(|known| known == name) || EXTENSION_FAMILIES.iter().any(|start| name.starts_with(start))
}

/// Whether a feature says what the program needs and not what its CPU has.
pub(crate) fn is_demand(switch: &str) -> bool {
    forbids_floats(switch) || switch.get(1..).is_some_and(|name| !is_extension(name))
}

fn forbids_floats(switch: &str) -> bool {
    matches!(switch, "-fp-armv8" | "-neon")
}

/// What every CPU of ARMv8.`minor` has.
fn mandatory(minor: u32) -> Features {
    let names = MANDATORY.iter().filter(|extension| extension.1 <= minor);
    names.filter_map(|extension| RULES.feature_named(extension.0)).fold(Features::EMPTY, Features::union)
}

/// The minor version of ARMv8 that a name such as `v8.4a` or `v9a` includes.
fn minor_version(name: &str) -> Option<u32> {
    let version = name.strip_prefix('v')?.strip_suffix('a')?;
    let (major, minor) = version.split_once('.').unwrap_or((version, "0"));
    Some(u32::from(minor.parse::<u8>().ok()?) + if major == "9" { 5 } else { 0 })
}

pub(crate) fn features(cpu: Option<&str>, switches: &str) -> Result<Features> {
    let model = MODELS.iter().find(|model| model.1.split(' ').any(|name| Some(name) == cpu));
    let mut features = feature::UNALIGNED_ACCESS | mandatory(model.map_or(0, |model| model.0));
    // Compilers sort the list, so a version may follow an extension that is turned off.
    let mut forbidden = Features::EMPTY;
    for switch in switches.split(',').map(str::trim).filter(|switch| !switch.is_empty()) {
        let Some((sign @ ("+" | "-"), name)) = switch.split_at_checked(1) else {
            return Err(Error::new(format!("the feature `{switch}` needs a sign")).note(format!("write `+{switch}`")));
        };
        let (named, is_on) = match name {
            "strict-align" => (Some(feature::UNALIGNED_ACCESS), sign == "-"),
            "reserve-lr-for-ra" => (Some(feature::RESERVE_X30), sign == "+"),
            _ => (RULES.feature_named(name), sign == "+"),
        };
        let is_harmless = || is_extension(name) || WITHOUT_EFFECT.split(' ').any(|start| name.starts_with(start));
        match named {
            Some(named) if is_on => (features, forbidden) = (features | named, forbidden.without(named)),
            Some(named) => forbidden |= named,
            None if is_on && is_harmless() => features |= mandatory(minor_version(name).unwrap_or(0)),
            None if !is_on && !forbids_floats(switch) => {}
            None => return Err(Error::new(format!("the feature `{switch}` is not supported"))),
        }
    }
    Ok(features.without(forbidden))
}
