//! Puts filled sections into an ELF file, with their symbol table, relocations and groups.

use bumpalo::Bump;
use object::write::StringId;
use object::write::elf::{FileHeader, Rel, SectionHeader, SectionIndex, Sym, SymbolIndex, Writer};
use object::{Endianness, elf};
use tinsel_ir::Result;
use tinsel_ir::tables::platform::Key;

use super::buffer::File;
use super::format::Format;
use super::object::{Base, Contents, Run, out_of_memory};
use super::sections::SectionId;

/// Where a section lies in a relocatable file does not matter, so large alignments need not waste space there.
const FILE_ALIGN: usize = 4;

/// All that goes into a relocatable file.
pub(crate) struct ElfFile<'a> {
    pub format: &'a Format<'a>,
    pub source_name: Option<&'a [u8]>,
    pub sections: Vec<FileSection<'a>>,
    /// One for each section.
    pub contents: &'a [Contents],
    pub groups: Vec<FileGroup<'a>>,
    /// The name, type and bytes of each further section, which has no flags, symbols or relocations.
    pub unloaded: Vec<(&'a str, u32, &'a [u8])>,
    pub symbols: Vec<FileSymbol<'a>>,
    /// The positions of the symbols lie below this.
    pub positions: usize,
}

pub(crate) struct FileSection<'a> {
    pub name: &'a [u8],
    pub kind: u32,
    pub flags: u32,
    pub align: u64,
    pub entry_size: u64,
    pub linked_to: Option<SectionId>,
    /// An index into [`ElfFile::groups`].
    pub group: Option<usize>,
}

pub(crate) struct FileGroup<'a> {
    pub name: &'a [u8],
    /// The position of the symbol with that name, if the file lists one.
    pub namesake: Option<usize>,
    /// The linker keeps one group of the name.
    pub is_merged: bool,
}

pub(crate) struct FileSymbol<'a> {
    /// What [`Base::Referent`] knows it by.
    pub position: usize,
    pub name: &'a [u8],
    pub section: Option<SectionId>,
    /// With no name and no section.
    pub entry: Sym,
}

/// A local symbol in no section.
pub(crate) fn plain_symbol(kind: u8, st_value: u64) -> Sym {
    Sym {
        name: None,
        section: None,
        st_info: elf::STB_LOCAL << 4 | kind,
        st_other: 0,
        st_shndx: 0,
        st_value,
        st_size: 0,
    }
}

struct Group {
    index: SectionIndex,
    members: Vec<SectionIndex>,
    signature: SymbolIndex,
    offset: usize,
}

/// A section's place in the file.
struct Placed {
    header: SectionHeader,
    index: SectionIndex,
    symbol: SymbolIndex,
    /// The section of its relocations.
    relocations: Option<(SectionIndex, StringId)>,
    relocations_offset: usize,
}

/// The entries in order, and the index of the symbol at each position.
struct SymbolTable {
    entries: Vec<Sym>,
    indices: Vec<Option<SymbolIndex>>,
    local_count: u32,
}

impl SymbolTable {
    fn add<'w>(
        &mut self,
        name: &'w [u8],
        section: Option<SectionIndex>,
        entry: &Sym,
        writer: &mut Writer<'w>,
    ) -> SymbolIndex {
        let index = writer.reserve_symbol_index(section);
        self.entries.push(Sym { name: (!name.is_empty()).then(|| writer.add_string(name)), section, ..*entry });
        index
    }
}

impl ElfFile<'_> {
    pub fn write(&self) -> Result<Vec<u8>> {
        let (names, is_rela, mut file) = (Bump::new(), self.format.has_explicit_addends, File::default());
        let mut writer = Writer::new(Endianness::Little, self.format.address_bytes == 8, &mut file);
        writer.reserve_file_header();

        // A group's header must come before those of its members.
        let new = |_| Group {
            index: writer.reserve_section_index(),
            members: Vec::new(),
            signature: SymbolIndex(0),
            offset: 0,
        };
        let mut groups: Vec<_> = self.groups.iter().map(new).collect();
        let group_name = (!groups.is_empty()).then(|| writer.add_section_name(b".group"));
        let mut sections = self.place_sections(&names, &mut groups, &mut writer);
        let mut unloaded_headers = Vec::new();
        for &(name, kind, bytes) in &self.unloaded {
            writer.reserve_section_index();
            unloaded_headers.push(reserve_contents(name.as_bytes(), kind, bytes, &mut writer));
        }
        let table = self.list_symbols(&mut sections, &mut groups, &mut writer);
        groups.iter_mut().for_each(|group| group.offset = writer.reserve_comdat(group.members.len()));
        let symtab = writer.reserve_symtab_section_index();
        writer.reserve_symtab();
        if writer.symtab_shndx_needed() {
            writer.reserve_symtab_shndx_section_index();
        }
        writer.reserve_symtab_shndx();
        writer.reserve_strtab_section_index();
        writer.reserve_strtab();
        for (placed, contents) in
            sections.iter_mut().zip(self.contents).filter(|(placed, _)| placed.relocations.is_some())
        {
            placed.relocations_offset = writer.reserve_relocations(contents.fixups.len(), is_rela);
        }
        writer.reserve_shstrtab_section_index();
        writer.reserve_shstrtab();
        writer.reserve_section_headers();

        self.write_contents(&sections, &groups, &table, &mut writer)?;

        writer.write_null_section_header();
        for (group, name) in groups.iter().zip(group_name.iter().cycle()) {
            writer.write_comdat_section_header(*name, symtab, group.signature, group.offset, group.members.len());
        }
        for (placed, contents) in sections.iter().zip(self.contents) {
            writer.write_section_header(&placed.header);
            if let Some((_, name)) = placed.relocations {
                let entry_size = u64::from(self.format.address_bytes) * if is_rela { 3 } else { 2 };
                writer.write_section_header(&SectionHeader {
                    name: Some(name),
                    sh_type: if is_rela { elf::SHT_RELA } else { elf::SHT_REL },
                    sh_flags: u64::from(elf::SHF_INFO_LINK) | placed.header.sh_flags & u64::from(elf::SHF_GROUP),
                    sh_addr: 0,
                    sh_offset: placed.relocations_offset as u64,
                    sh_size: contents.fixups.len() as u64 * entry_size,
                    sh_link: symtab.0,
                    sh_info: placed.index.0,
                    sh_addralign: self.format.address_bytes.into(),
                    sh_entsize: entry_size,
                });
            }
        }
        unloaded_headers.iter().for_each(|header| writer.write_section_header(header));
        writer.write_symtab_section_header(table.local_count);
        writer.write_symtab_shndx_section_header();
        writer.write_strtab_section_header();
        writer.write_shstrtab_section_header();
        Ok(file.0.into_vec())
    }

    /// All that comes before the headers of the sections.
    fn write_contents(
        &self,
        sections: &[Placed],
        groups: &[Group],
        table: &SymbolTable,
        writer: &mut Writer,
    ) -> Result<()> {
        let (e_machine, e_flags) = self.format.header();
        // The flag that retains a section is one of GNU's.
        let is_gnu = self.sections.iter().any(|section| section.flags & elf::SHF_GNU_RETAIN != 0);
        let os_abi = if is_gnu { elf::ELFOSABI_GNU } else { elf::ELFOSABI_NONE };
        let header = FileHeader { os_abi, abi_version: 0, e_type: elf::ET_REL, e_machine, e_entry: 0, e_flags };
        writer.write_file_header(&header).map_err(|_| out_of_memory())?;
        let loaded = self.contents.iter().map(|contents| &contents.bytes[..]);
        for bytes in loaded.chain(self.unloaded.iter().map(|section| section.2)) {
            writer.write_align(FILE_ALIGN);
            writer.write(bytes);
        }
        for (group, placed) in self.groups.iter().zip(groups) {
            writer.write_align(FILE_ALIGN);
            writer.write(&if group.is_merged { elf::GRP_COMDAT } else { 0 }.to_le_bytes());
            placed.members.iter().for_each(|&member| writer.write_comdat_entry(member));
        }
        writer.write_null_symbol();
        table.entries.iter().for_each(|symbol| writer.write_symbol(symbol));
        writer.write_symtab_shndx();
        writer.write_strtab();
        for contents in self.contents.iter().filter(|contents| !contents.fixups.is_empty()) {
            writer.write_align_relocation();
            for fixup in &contents.fixups {
                let symbol = match fixup.base {
                    Base::Referent(position) => table.indices[position].expect("what a relocation names is listed"),
                    Base::Section(id) => sections[id].symbol,
                };
                let (r_offset, r_type, r_addend) = (fixup.offset, fixup.kind, fixup.addend);
                writer.write_relocation(
                    self.format.has_explicit_addends,
                    &Rel { r_offset, r_sym: symbol.0, r_type, r_addend },
                );
            }
        }
        writer.write_shstrtab();
        Ok(())
    }

    fn place_sections<'w>(&'w self, names: &'w Bump, groups: &mut [Group], writer: &mut Writer<'w>) -> Vec<Placed> {
        let prefix: &[u8] = if self.format.has_explicit_addends { b".rela" } else { b".rel" };
        let mut all = Vec::new();
        for (section, contents) in self.sections.iter().zip(self.contents) {
            let header = SectionHeader {
                sh_flags: (section.flags | section.group.map_or(0, |_| elf::SHF_GROUP)).into(),
                sh_size: contents.size,
                sh_addralign: section.align,
                sh_entsize: match section.kind {
                    elf::SHT_INIT_ARRAY | elf::SHT_FINI_ARRAY | elf::SHT_PREINIT_ARRAY => {
                        self.format.address_bytes.into()
                    }
                    _ => section.entry_size,
                },
                ..reserve_contents(section.name, section.kind, &contents.bytes, writer)
            };
            let index = writer.reserve_section_index();
            let relocations = (!contents.fixups.is_empty()).then(|| {
                let name = names.alloc_slice_copy(&[prefix, section.name].concat());
                (writer.reserve_section_index(), writer.add_section_name(name))
            });
            if let Some(group) = section.group {
                groups[group].members.extend([index].into_iter().chain(relocations.map(|own| own.0)));
            }
            all.push(Placed { header, index, symbol: SymbolIndex(0), relocations, relocations_offset: 0 });
        }
        for (id, section) in self.sections.iter().enumerate() {
            all[id].header.sh_link = section.linked_to.map_or(0, |other| all[other].index.0);
        }
        all
    }

    /// Local ones come first.
    fn list_symbols<'w>(
        &'w self,
        sections: &mut [Placed],
        groups: &mut [Group],
        writer: &mut Writer<'w>,
    ) -> SymbolTable {
        let mut table = SymbolTable { entries: Vec::new(), indices: vec![None; self.positions], local_count: 0 };
        writer.reserve_null_symbol_index();
        if let Some(name) = self.source_name {
            table.add(name, None, &Sym { st_shndx: elf::SHN_ABS, ..plain_symbol(elf::STT_FILE, 0) }, writer);
        }
        let mapping = self.format.get(Key::Mapping);
        for (placed, contents) in sections.iter_mut().zip(self.contents) {
            placed.symbol = table.add(b"", Some(placed.index), &plain_symbol(elf::STT_SECTION, 0), writer);
            for (&(offset, run), mapping) in contents.runs.iter().zip(mapping.iter().cycle()) {
                let name = match run {
                    Run::Code => mapping.texts[0],
                    Run::Data => mapping.texts[1],
                    Run::Foreign(name) => name,
                };
                table.add(name.as_bytes(), Some(placed.index), &plain_symbol(elf::STT_NOTYPE, offset), writer);
            }
        }
        for (group, placed) in self.groups.iter().zip(&mut *groups).filter(|each| each.0.namesake.is_none()) {
            placed.signature = table.add(group.name, Some(placed.index), &plain_symbol(elf::STT_NOTYPE, 0), writer);
        }
        for are_local in [true, false] {
            table.local_count = writer.symbol_count();
            for symbol in
                self.symbols.iter().filter(|symbol| (symbol.entry.st_info >> 4 == elf::STB_LOCAL) == are_local)
            {
                let section = symbol.section.map(|id| sections[id].index);
                table.indices[symbol.position] = Some(table.add(symbol.name, section, &symbol.entry, writer));
            }
        }
        for (group, placed) in self.groups.iter().zip(groups) {
            placed.signature = group.namesake.and_then(|position| table.indices[position]).unwrap_or(placed.signature);
        }
        table
    }
}

fn reserve_contents<'a>(name: &'a [u8], kind: u32, bytes: &[u8], writer: &mut Writer<'a>) -> SectionHeader {
    SectionHeader {
        name: Some(writer.add_section_name(name)),
        sh_type: kind,
        sh_flags: 0,
        sh_addr: 0,
        sh_offset: writer.reserve(bytes.len(), FILE_ALIGN) as u64,
        sh_size: bytes.len() as u64,
        sh_link: 0,
        sh_info: 0,
        sh_addralign: 1,
        sh_entsize: 0,
    }
}
