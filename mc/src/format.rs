//! What a target's `object`, `assembly` and `foreign_set` blocks say of one CPU's files.

use tinsel_ir::cpu::Cpu;
use tinsel_ir::mir::Align;
use tinsel_ir::tables::platform::{Key, Setting};

use crate::names::Text;

/// A flavour of little-endian ELF and of GNU assembly. Where a setting is given twice, the later one counts.
pub(crate) struct Format<'a> {
    pub cpu: &'a Cpu,
    /// 4 for 32-bit ELF, or 8.
    pub address_bytes: u8,
    /// Whether relocations hold their addends (RELA), which otherwise lie in the bytes that they apply to (REL).
    pub has_explicit_addends: bool,
    /// What is added to the value of a function's symbol, such as the Thumb bit.
    pub function_tag: u8,
    /// The processor-specific flags of a section whose functions are all for this CPU.
    pub code_flags: u32,
    nop: [u8; 4],
    nop_bytes: usize,
}

/// A field of data that the linker fills in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DataRelocation {
    /// An address, in this many bytes.
    Absolute(u8),
    /// An address minus that of the field, in this many bytes.
    Relative(u8),
    /// An entry of `.init_array` or `.fini_array`.
    Structor,
}

impl<'a> Format<'a> {
    pub fn new(cpu: &'a Cpu) -> Format<'a> {
        let mut format = Format {
            cpu,
            address_bytes: 4,
            has_explicit_addends: true,
            function_tag: 0,
            code_flags: 0,
            nop: [0; 4],
            nop_bytes: 1,
        };
        for &&Setting { key, numbers, .. } in cpu.settings() {
            match key {
                Key::Address => format.address_bytes = numbers[0] as u8,
                Key::ImplicitAddends => format.has_explicit_addends = false,
                Key::FunctionTag => format.function_tag = numbers[0] as u8,
                Key::CodeFlags => format.code_flags |= numbers[0],
                Key::Nop => {
                    format.nop.iter_mut().zip(numbers).for_each(|(byte, &number)| *byte = number as u8);
                    format.nop_bytes = numbers.len();
                }
                _ => {}
            }
        }
        format
    }

    pub fn all(&self, key: Key) -> impl DoubleEndedIterator<Item = &'static Setting> + use<'a> {
        self.cpu.settings().iter().copied().filter(move |setting| setting.key == key)
    }

    pub fn get(&self, key: Key) -> Option<&'static Setting> {
        self.all(key).next_back()
    }

    fn number(&self, key: Key) -> Option<u32> {
        self.get(key).map(|setting| setting.numbers[0])
    }

    fn text(&self, key: Key) -> Option<&'static str> {
        self.get(key).map(|setting| setting.texts[0])
    }

    /// Appends the lines of every setting with a key, and returns how many there are.
    pub fn write_lines(&self, key: Key, out: &mut Vec<u8>) -> usize {
        let lines = self.all(key).flat_map(|setting| setting.texts);
        lines.map(|line| _ = out.text("\t").text(&*self.cpu.fill_in(line)).text("\n")).count()
    }

    /// The ELF header's `e_machine` and `e_flags`.
    pub fn header(&self) -> (u16, u32) {
        let flags = self.all(Key::Flags).fold(0, |all, setting| all | setting.numbers[0]);
        (self.number(Key::Machine).unwrap_or(0) as u16, flags)
    }

    /// The ELF relocation type for a field of data, if there is one.
    pub fn data_relocation(&self, field: DataRelocation) -> Option<u32> {
        let sized = |key, bytes: u8| Some(self.all(key).rfind(|line| line.numbers[0] == bytes.into())?.numbers[1]);
        match field {
            DataRelocation::Absolute(bytes) => sized(Key::Absolute, bytes),
            DataRelocation::Relative(bytes) => sized(Key::Relative, bytes),
            DataRelocation::Structor => self.number(Key::Structor).or_else(|| sized(Key::Absolute, self.address_bytes)),
        }
    }

    /// What follows a function's name in assembly to ask for [`DataRelocation::Structor`].
    pub fn structor_suffix(&self) -> &'static str {
        self.text(Key::Structor).unwrap_or("")
    }

    /// What fills the gaps between functions. Its length is the alignment of every instruction.
    pub fn padding(&self) -> &[u8] {
        &self.nop[..self.nop_bytes]
    }

    pub fn function_align(&self) -> Align {
        Align::of(self.number(Key::FunctionAlign).map_or(0, u64::from).max(self.nop_bytes as u64))
    }

    pub fn function_alias_directive(&self) -> &'static str {
        self.text(Key::FunctionAlias).unwrap_or(".set")
    }

    pub fn attribute_directive(&self) -> &'static str {
        self.text(Key::AttributeDirective).unwrap_or(".attribute")
    }

    /// What starts the name of a symbol or section type, as in `@function`.
    pub fn type_prefix(&self) -> &'static str {
        self.text(Key::TypePrefix).unwrap_or("@")
    }

    pub fn comment_prefix(&self) -> &'static str {
        self.text(Key::Comment).unwrap_or("//")
    }

    /// The most bytes that the assembler makes of one instruction in inline assembly.
    pub fn longest_instruction(&self) -> i64 {
        self.number(Key::LongestInstruction).unwrap_or(16).into()
    }
}
