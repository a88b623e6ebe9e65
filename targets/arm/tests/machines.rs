//! What triples, CPUs and features come to.

use tinsel_ir::Result;
use tinsel_ir::cpu::Cpu;
use tinsel_ir::mir::{Function, Module, Signature};
use tinsel_mc::{write_assembly, write_object};
use tinsel_patterns::arm::RULES;

fn module(triple: &str, cpu: &str, features: &str) -> Module {
    let (mut module, given) = (Module::default(), |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty()));
    (module.target.triple, module.target.cpu, module.target.features) = (given(triple), given(cpu), features.into());
    module
}

fn function() -> Function {
    Function::new(Module::default().declare("f"), Signature::default())
}

fn feature_names(module: &Module, function: &Function) -> Result<String> {
    let features = Cpu::of_function(&RULES, &module.target, function)?.machine().features;
    let mut names: Vec<_> = features.indices().map(|index| RULES.features[index]).collect();
    // Only their absence is worth showing.
    if names.contains(&"thumb2") {
        names.retain(|name| !name.starts_with("thumb2"));
    }
    // These only choose among ways to the same result.
    names.retain(|name| !["joins_variables", "overlapping_loads", "slow_mla", "slow_branch"].contains(name));
    names.sort_unstable();
    Ok(names.join(" "))
}

#[test]
fn machines_have_their_features() {
    let cases = [
        ("", "", "", "a_profile dsp fp32 fp64 hard_float unaligned_access"),
        ("", "cortex-m0plus", "", "thumb1"),
        ("thumbv6m-none-eabi", "", "+hwdiv,-strict-align", "thumb1"),
        ("thumbv8m.base-none-eabi", "", "+8msecext", "cmse hwdiv thumb1 thumb2_basics v8m"),
        ("", "cortex-m3", "", "hwdiv unaligned_access"),
        ("thumbv7m-none-eabi", "", "+strict-align", "hwdiv"),
        ("thumbv7em-none-eabi", "generic", "", "dsp hwdiv unaligned_access"),
        ("thumbv7em-none-eabihf", "", "+strict-align", "dsp fp16 fp32 hard_float hwdiv vfp4"),
        ("arm-none-eabi", "cortex-m4", "+strict-align", "dsp fp16 fp32 hwdiv vfp4"),
        ("thumbv7em-none-eabihf", "cortex-m4", "+soft-float,+strict-align", "dsp hwdiv"),
        ("thumbv7em-none-eabi", "cortex-m7", "-fp64,+strict-align", "dsp fast_fma fp16 fp32 fp_armv8 hwdiv vfp4"),
        ("thumbv8m.main-none-eabi", "cortex-m33", "-fpregs,-dsp,+strict-align", "hwdiv v8m"),
        ("thumbv8.1m.main-none-eabi", "", "+strict-align", "hwdiv lob v8_1m v8m"),
        ("thumbv8.1m.main-none-eabi", "", "+strict-align,-lob", "hwdiv v8_1m v8m"),
        ("armv7-unknown-linux-gnueabi", "cortex-a9", "+strict-align", "a_profile d32 dsp fp16 fp32 fp64 mp"),
        ("thumbv8m.main-none-eabi", "cortex-m35p", "-fpregs,+8msecext,+strict-align", "cmse dsp hwdiv v8m"),
        ("thumbv7m-none-eabi", "", "+8msecext,+strict-align", "hwdiv"),
        ("armv7r-none-eabihf", "cortex-r5", "+strict-align", "a_profile dsp fp32 fp64 hard_float hwdiv"),
        ("thumbv7m", "", "+strict-align", "hwdiv"),
        ("armv7l-unknown-linux-androideabi24", "", "+strict-align", "a_profile dsp"),
        ("thumbv7-poky-linux-gnueabihft64", "", "+strict-align", "a_profile dsp fp32 fp64 hard_float"),
        ("arm-linux-gnueabi", "", "+armv7-a,+hwdiv,-hwdiv,-sve,+strict-align", "a_profile dsp"),
    ];
    for (triple, cpu, features, expected) in cases {
        let found = feature_names(&module(triple, cpu, features), &function()).unwrap();
        assert_eq!(found, expected, "{triple} {cpu} {features}");
    }
}

#[test]
fn others_are_refused_by_name() {
    let cases = [
        ("x86_64-linux-gnu", "", "", "`x86_64-linux-gnu` is not supported: it is none of armv7-a, "),
        ("thumbv4t-none-eabi", "", "", "`thumbv4t-none-eabi` is not supported: it is none of"),
        ("thumbv6m-none-eabi", "", "+vfp4d16sp", "armv6-m has no floating-point unit"),
        ("thumbv7em-none-eabihf", "cortex-m23", "", "armv8-m.base cannot pass floats in registers"),
        ("thumbv6m-none-eabi", "", "+execute-only", "execute-only code needs MOVW and MOVT"),
        ("armebv7-none-eabi", "", "", "big-endian"),
        ("thumbv7-apple-ios", "", "", "not ELF"),
        ("armv7-linux-gnu", "", "", "EABI"),
        ("arm-none-eabi", "", "", "names no version"),
        ("thumbv7m-none-eabi", "arm7tdmi", "", "the CPU `arm7tdmi` is not supported"),
        ("thumbv7m-none-eabi", "", "+no-movt", "the feature `+no-movt` is not supported"),
        ("thumbv7m-none-eabi", "", "hwdiv", "must start with `+` or `-`"),
        ("thumbv7m-none-eabi", "", "é", "must start with `+` or `-`"),
    ];
    for (triple, cpu, features, expected) in cases {
        let error = feature_names(&module(triple, cpu, features), &function()).unwrap_err();
        assert!(error.message().contains(expected), "{error}");
    }
}

#[test]
fn a_function_may_have_its_own_features() {
    let (module, mut function) = (module("armv7a-linux-gnueabi", "", "+strict-align"), function());
    function.attributes.features = Some("+hwdiv".to_owned());
    assert_eq!(feature_names(&module, &function).unwrap(), "a_profile dsp hwdiv unaligned_access");
    function.attributes.cpu = Some("cortex-r52".to_owned());
    assert!(feature_names(&module, &function).unwrap_err().message().contains("`cortex-r52`"));
}

#[test]
fn build_attributes_are_well_formed() {
    let module = module("thumbv7em-none-eabihf", "cortex-m4", "");
    let tags = [6, 13, 7, b'M', 9, 2, 10, 6, 17, 1, 20, 1, 23, 3, 24, 1, 25, 1, 27, 1, 28, 1, 34, 1, 36, 1, 38, 1];
    let section = [&b"A\x36\0\0\0aeabi\0\x01\x2c\0\0\0\x05cortex-m4\0"[..], &tags].concat();
    assert!(write_object(&module, &[], &RULES).unwrap().windows(section.len()).any(|bytes| bytes == section));
    assert!(
        write_assembly(&module, &[], &RULES)
            .unwrap()
            .starts_with(b"\t.cpu cortex-m4\n\t.fpu fpv4-sp-d16\n\t.eabi_attribute 6, 13")
    );
}
