//! Build attributes, which tell the linker what an object needs and how it passes values.

use std::fmt::Write;

use tinsel_ir::mir::TargetOptions;
use tinsel_patterns::arm::feature;

use crate::cpu::{Architecture, Cpu};

const TAG_FILE: u8 = 1;
const TAG_CPU_NAME: u8 = 5;

/// An attribute whose value is a small number. Zero is the default, and is left out.
struct Attribute {
    tag: u8,
    name: &'static str,
    value: u8,
}

/// By rising tag.
fn attributes(cpu: &Cpu, options: &TargetOptions) -> impl Iterator<Item = Attribute> {
    let features = cpu.features();
    let has = |feature| features.includes(feature);
    let (is_a, is_v8m) = (has(feature::A_PROFILE), has(feature::V8M));
    let when = |holds: bool, value: u8| if holds { value } else { 0 };
    let architecture = match cpu.architecture {
        Architecture::V7A | Architecture::V7M => 10,
        Architecture::V7EM => 13,
        Architecture::V8M => 17,
        Architecture::V81M => 21,
    };
    let unit = 3 + when(has(feature::VFP4), 2) + when(has(feature::FP_ARMV8), 2) + u8::from(!cpu.has("d32"));
    let all = [
        (6, "CPU_arch", architecture),
        (7, "CPU_arch_profile", if is_a { b'A' } else { b'M' }),
        (8, "ARM_ISA_use", is_a.into()),
        (9, "THUMB_ISA_use", if is_v8m { 3 } else { 2 }),
        (10, "FP_arch", when(has(feature::FP32), unit)),
        (14, "ABI_PCS_R9_use", when(has(feature::RESERVE_R9), 3)),
        (15, "ABI_PCS_RW_data", options.pic.into()),
        (16, "ABI_PCS_RO_data", options.pic.into()),
        (17, "ABI_PCS_GOT_use", 1 + u8::from(options.pic)),
        (18, "ABI_PCS_wchar_t", options.wchar_size.filter(|size| matches!(size, 2 | 4)).unwrap_or(0)),
        (20, "ABI_FP_denormal", 1),
        (23, "ABI_FP_number_model", 3),
        (24, "ABI_align_needed", 1),
        (25, "ABI_align_preserved", 1),
        (26, "ABI_enum_size", options.min_enum_size.map_or(0, |size| if size == 1 { 1 } else { 2 })),
        (27, "ABI_HardFP_use", (has(feature::FP32) && !has(feature::FP64)).into()),
        (28, "ABI_VFP_args", has(feature::HARD_FLOAT).into()),
        (34, "CPU_unaligned_access", has(feature::UNALIGNED_ACCESS).into()),
        (36, "FP_HP_extension", has(feature::FP16).into()),
        (38, "ABI_FP_16bit_format", 1),
        (44, "DIV_use", when(is_a && has(feature::HWDIV), 2)),
        (46, "DSP_extension", (is_v8m && has(feature::DSP)).into()),
        (48, "MVE_arch", u8::from(cpu.has("mve")) + u8::from(cpu.has("mve.fp"))),
    ];
    all.into_iter().filter(|attribute| attribute.2 != 0).map(|(tag, name, value)| Attribute { tag, name, value })
}

/// The contents of `.ARM.attributes`.
pub(crate) fn section(cpu: &Cpu, options: &TargetOptions) -> Vec<u8> {
    // Each level starts with a length that counts `extra` bytes before it, and itself.
    let sized = |extra: usize, body: &[u8]| [&((extra + 4 + body.len()) as u32).to_le_bytes(), body].concat();
    let mut tags = cpu.name.map_or(Vec::new(), |name| [&[TAG_CPU_NAME], name.as_bytes(), b"\0"].concat());
    tags.extend(attributes(cpu, options).flat_map(|attribute| [attribute.tag, attribute.value]));
    let vendor = [&b"aeabi\0"[..], &[TAG_FILE], &sized(1, &tags)].concat();
    [&b"A"[..], &sized(0, &vendor)].concat()
}

/// The directives that make an assembler write the same attributes.
pub(crate) fn directives(cpu: &Cpu, options: &TargetOptions, out: &mut String) {
    for Attribute { tag, name, value } in attributes(cpu, options) {
        _ = writeln!(out, "\t.eabi_attribute {tag}, {value}\t@ Tag_{name}");
    }
}

/// The directives that make an assembler accept the CPU's instructions.
pub(crate) fn instruction_set(cpu: &Cpu, out: &mut String) {
    let features = cpu.features();
    let has = |feature| features.includes(feature);
    let has_crc = has(feature::A_PROFILE | feature::CRC);
    // GNU as 2.40 knows ARMv8.1-M, but none of its CPUs, and allows checksums only from ARMv8-A on.
    _ = match cpu.name.filter(|_| !has(feature::V8_1M)) {
        _ if has_crc => writeln!(out, "\t.arch armv8-a"),
        Some(name) => writeln!(out, "\t.cpu {name}"),
        None => writeln!(out, "\t.arch {}", cpu.architecture.name()),
    };
    let unit = match (has(feature::FP_ARMV8), has(feature::VFP4), cpu.has("neon"), cpu.has("d32"), has(feature::FP64)) {
        _ if !has(feature::FP32) => "softvfp",
        (true, _, true, ..) => "neon-fp-armv8",
        (true, _, _, true, _) => "fp-armv8",
        (true, .., true) => "fpv5-d16",
        (true, ..) => "fpv5-sp-d16",
        (_, true, true, ..) => "neon-vfpv4",
        (_, true, _, true, _) => "vfpv4",
        (_, true, .., true) => "vfpv4-d16",
        (_, true, ..) => "fpv4-sp-d16",
        (_, _, true, ..) => "neon",
        (.., true, _) => "vfpv3",
        (.., true) => "vfpv3-d16",
        _ => "vfpv3xd",
    };
    let half = if has(feature::FP16) && !has(feature::VFP4) { "-fp16" } else { "" };
    _ = writeln!(out, "\t.fpu {unit}{half}");
    let extensions = [
        ("crc", has_crc),
        ("idiv", has(feature::A_PROFILE | feature::HWDIV) && !has_crc),
        ("mp", has(feature::MP) && cpu.name.is_none()),
        ("virt", has(feature::VIRTUALIZATION) && cpu.name.is_none()),
        ("dsp", has(feature::V8M | feature::DSP)),
        (if cpu.has("mve.fp") { "mve.fp" } else { "mve" }, cpu.has("mve")),
    ];
    for (name, _) in extensions.into_iter().filter(|extension| extension.1) {
        _ = writeln!(out, "\t.arch_extension {name}");
    }
}
