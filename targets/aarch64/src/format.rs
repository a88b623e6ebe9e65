//! AArch64's flavour of ELF and of GNU assembly.

use object::elf;
use tinsel_ir::mir::Function;
use tinsel_ir::{Machine, Result};
use tinsel_mc::{DataRelocation, Format, InlineOperand, MappingSymbols};
use tinsel_patterns::aarch64::feature;
use tinsel_pipeline::Target;

use crate::{AArch64, inline_asm};

const SHF_AARCH64_PURECODE: u32 = 0x2000_0000;
const NOP: [u8; 4] = 0xd503_201f_u32.to_le_bytes();

impl Format for AArch64 {
    fn elf_machine(&self) -> u16 {
        elf::EM_AARCH64
    }

    fn address_bytes(&self) -> u8 {
        8
    }

    fn has_explicit_addends(&self) -> bool {
        true
    }

    fn data_relocation(&self, field: DataRelocation) -> Option<u32> {
        Some(match field {
            DataRelocation::Absolute(8) | DataRelocation::Structor => elf::R_AARCH64_ABS64,
            DataRelocation::Absolute(4) => elf::R_AARCH64_ABS32,
            DataRelocation::Absolute(2) => elf::R_AARCH64_ABS16,
            DataRelocation::Relative(8) => elf::R_AARCH64_PREL64,
            DataRelocation::Relative(4) => elf::R_AARCH64_PREL32,
            _ => return None,
        })
    }

    fn padding(&self) -> &[u8] {
        &NOP
    }

    fn code_flags(&self, machine: &Machine) -> u32 {
        if machine.has(feature::EXECUTE_ONLY) { SHF_AARCH64_PURECODE } else { 0 }
    }

    fn mapping_symbols(&self) -> Option<MappingSymbols> {
        Some(MappingSymbols { code: "$x", data: "$d" })
    }

    fn function_directives(&self, function: &Function, out: &mut String) {
        if self.features(function).is_ok_and(|features| features.includes(feature::CRC)) {
            out.push_str("\t.arch_extension crc\n");
        }
    }

    fn longest_instruction(&self) -> u32 {
        NOP.len() as u32
    }

    fn inline_operand(&self, operand: &InlineOperand<'_>, out: &mut String) -> Result<()> {
        inline_asm::print_operand(operand, out)
    }
}
