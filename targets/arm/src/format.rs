//! ARM's flavour of ELF and of GNU assembly.

use object::elf;
use tinsel_ir::mir::Function;
use tinsel_ir::{Machine, Result};
use tinsel_mc::{DataRelocation, ExtraSection, ForeignEntry, Format, InlineOperand, MappingSymbols};
use tinsel_patterns::arm::feature;

use crate::{Arm, attributes, lower};

const SHF_ARM_PURECODE: u32 = 0x2000_0000;

impl Format for Arm {
    fn elf_machine(&self) -> u16 {
        elf::EM_ARM
    }

    fn elf_flags(&self) -> u32 {
        elf::EF_ARM_EABI_VER5
    }

    fn address_bytes(&self) -> u8 {
        4
    }

    fn has_explicit_addends(&self) -> bool {
        false
    }

    fn data_relocation(&self, field: DataRelocation) -> Option<u32> {
        match field {
            DataRelocation::Absolute(1) => Some(elf::R_ARM_ABS8),
            DataRelocation::Absolute(2) => Some(elf::R_ARM_ABS16),
            DataRelocation::Absolute(4) => Some(elf::R_ARM_ABS32),
            DataRelocation::Relative(4) => Some(elf::R_ARM_REL32),
            DataRelocation::Structor => Some(elf::R_ARM_TARGET1),
            _ => None,
        }
    }

    fn padding(&self) -> &[u8] {
        &[0x00, 0xbf]
    }

    fn function_tag(&self) -> u8 {
        1
    }

    fn foreign_entry(&self, function: &Function) -> Option<ForeignEntry> {
        self.arm_entry(function)
    }

    fn code_flags(&self, machine: &Machine) -> u32 {
        if machine.has(feature::EXECUTE_ONLY) { SHF_ARM_PURECODE } else { 0 }
    }

    fn mapping_symbols(&self) -> Option<MappingSymbols> {
        Some(MappingSymbols { code: "$t", data: "$d" })
    }

    fn extra_section(&self) -> Option<ExtraSection> {
        let bytes = attributes::section(&self.cpu, &self.options);
        Some(ExtraSection::new(".ARM.attributes", elf::SHT_ARM_ATTRIBUTES, bytes))
    }

    fn preamble(&self) -> String {
        let mut out = String::new();
        attributes::instruction_set(&self.cpu, &mut out);
        attributes::directives(&self.cpu, &self.options, &mut out);
        out + self.after_inline_assembly()
    }

    fn function_directives(&self, function: &Function, out: &mut String) {
        if let Some(Ok(own)) = self.own_cpu(function) {
            attributes::instruction_set(&own, out);
        }
        out.push_str(if self.arm_entry(function).is_some() { "\t.arm\n" } else { "\t.thumb_func\n" });
    }

    fn finish_function(&self, function: &Function, text: &mut Vec<u8>) {
        // The constants of `ldr r0, =1234` would go to the end of the section, which may be out of reach.
        if function.asms.values().iter().any(|asm| asm.template.contains('=')) {
            text.extend_from_slice(b"\t.ltorg\n");
        }
        if self.arm_entry(function).is_some() {
            text.extend_from_slice(self.after_inline_assembly().as_bytes());
        }
        if self.own_cpu(function).is_some() {
            let mut usual = String::new();
            attributes::instruction_set(&self.cpu, &mut usual);
            text.extend_from_slice(usual.as_bytes());
        }
    }

    fn function_alias_directive(&self) -> &str {
        ".thumb_set"
    }

    fn type_prefix(&self) -> char {
        '%'
    }

    fn comment_prefix(&self) -> &str {
        "@"
    }

    fn structor_suffix(&self) -> &str {
        "(target1)"
    }

    fn longest_instruction(&self) -> u32 {
        // The assembler may put an IT before it.
        6
    }

    fn around_assembly(&self, function: Option<&Function>) -> [&str; 2] {
        self.switches(function)
    }

    fn after_inline_assembly(&self) -> &str {
        "\t.syntax unified\n\t.thumb\n"
    }

    fn inline_operand(&self, operand: &InlineOperand<'_>, out: &mut String) -> Result<()> {
        lower::print_asm_operand(operand, out)
    }
}
