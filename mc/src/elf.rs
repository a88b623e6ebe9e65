//! Puts filled sections into an ELF file, with their symbol table, relocations and groups.

use bumpalo::Bump;
use indexmap::IndexMap;
use object::write::elf::{FileHeader, Rel, SectionHeader, SectionIndex, Sym, SymbolIndex, Writer};
use object::{Endianness, elf};
use rustc_hash::FxBuildHasher;
use tinsel_ir::Result;
use tinsel_ir::cpu::Cpu;
use tinsel_ir::mir::{Comdat, Entity, HelperSymbol, Module, Symbol, SymbolKind, Visibility};
use tinsel_ir::tables::RuleSet;
use tinsel_ir::tables::platform::Key;

use super::buffer::File;
use super::format::Format;
use super::inline_asm::needs_assembler;
use super::names::{Text, is_local, is_private};
use super::object::{Base, Contents, Image, Run, fill, out_of_memory};
use super::sections::{LIBRARIES, Plan, STACK_NOTE, SectionId};
use super::{CompiledFunction, Output, Referent};

/// Where a section lies in a relocatable file does not matter, so large alignments need not waste space there.
const FILE_ALIGN: usize = 4;

/// The relocatable ELF file for a module and its functions, which were compiled for [`Output::Object`].
///
/// # Errors
/// If a definition is missing, too large or cannot be expressed, or if the module holds assembly text.
pub fn write_object(module: &Module, functions: &[CompiledFunction], rules: &'static RuleSet) -> Result<Vec<u8>> {
    if let Some((_, origin)) = module.assembly.as_ref().filter(|(text, _)| !text.trim().is_empty()) {
        return Err(needs_assembler("module-level assembly").at(*origin));
    }
    let cpu = Cpu::of_module(rules, &module.target)?;
    let format = Format::new(&cpu);
    let plan = Plan::new(module, functions, &format, Output::Object)?;
    let (image, contents) = fill(&plan)?;
    write(&image, &contents)
}

struct Group {
    index: SectionIndex,
    members: Vec<SectionId>,
    signature: SymbolIndex,
    offset: usize,
}

/// A section's place in the file.
struct Placed {
    header: SectionHeader,
    index: SectionIndex,
    symbol: SymbolIndex,
    /// The section of its relocations.
    relocations: Option<(SectionIndex, object::write::StringId)>,
    relocations_offset: usize,
}

fn write(image: &Image<'_>, contents: &[Contents]) -> Result<Vec<u8>> {
    let (plan, format) = (image.plan, image.plan.format);
    let (names, extra, is_rela) = (Bump::new(), crate::attributes::section(format), format.has_explicit_addends);
    let mut file = File::default();
    let mut writer = Writer::new(Endianness::Little, format.address_bytes == 8, &mut file);
    writer.reserve_file_header();

    // A group's header must come before those of its members.
    let mut groups = IndexMap::<Comdat, Group, FxBuildHasher>::default();
    for (id, comdat) in plan.sections.keys().enumerate().filter_map(|(id, name)| Some((id, name.comdat?))) {
        let new = || Group {
            index: writer.reserve_section_index(),
            members: Vec::new(),
            signature: SymbolIndex(0),
            offset: 0,
        };
        groups.entry(comdat).or_insert_with(new).members.push(id);
    }
    let group_name = (!groups.is_empty()).then(|| writer.add_section_name(b".group"));
    let mut sections = place_sections(image, contents, &names, &mut writer);
    let has_stack_note = plan.sections.keys().any(|section| *section.name == *STACK_NOTE.as_bytes());
    let stack_note = (!has_stack_note).then_some((STACK_NOTE, elf::SHT_PROGBITS, &[][..]));
    let library_names: Vec<u8> = plan.module.libraries.iter().flat_map(|name| name.bytes().chain([0])).collect();
    let libraries = (!library_names.is_empty()).then_some((LIBRARIES.0, LIBRARIES.1, &library_names[..]));
    let extra = extra.iter().map(|extra| (extra.name, extra.kind, &extra.bytes[..]));
    let unloaded: Vec<_> = extra.chain(libraries).chain(stack_note).collect();
    let mut unloaded_headers = Vec::new();
    for &(name, kind, bytes) in &unloaded {
        writer.reserve_section_index();
        unloaded_headers.push(reserve_contents(name.as_bytes(), kind, bytes, &mut writer));
    }

    let mut table = SymbolTable { image, names: &names, symbols: Vec::new(), indices: vec![None; image.extents.len()] };
    let locals = table.fill(contents, &mut sections, &mut groups, &mut writer);
    let members = |group: &Group| -> Vec<SectionIndex> {
        let with_relocations = |placed: &Placed| [placed.index].into_iter().chain(placed.relocations.map(|own| own.0));
        group.members.iter().flat_map(|&id| with_relocations(&sections[id])).collect()
    };
    let group_members: Vec<_> = groups.values().map(members).collect();
    for (group, members) in groups.values_mut().zip(&group_members) {
        group.offset = writer.reserve_comdat(members.len());
    }
    let symtab = writer.reserve_symtab_section_index();
    writer.reserve_symtab();
    if writer.symtab_shndx_needed() {
        writer.reserve_symtab_shndx_section_index();
    }
    writer.reserve_symtab_shndx();
    writer.reserve_strtab_section_index();
    writer.reserve_strtab();
    for (placed, contents) in sections.iter_mut().zip(contents).filter(|(placed, _)| placed.relocations.is_some()) {
        placed.relocations_offset = writer.reserve_relocations(contents.fixups.len(), is_rela);
    }
    writer.reserve_shstrtab_section_index();
    writer.reserve_shstrtab();
    writer.reserve_section_headers();

    let (e_machine, e_flags) = format.header();
    // The flag that retains a section is one of GNU's.
    let os_abi = if plan.sections.keys().any(|name| name.is_retained) { elf::ELFOSABI_GNU } else { elf::ELFOSABI_NONE };
    let header = FileHeader { os_abi, abi_version: 0, e_type: elf::ET_REL, e_machine, e_entry: 0, e_flags };
    writer.write_file_header(&header).map_err(|_| out_of_memory())?;
    let all_bytes = contents.iter().map(|contents| &contents.bytes[..]).chain(unloaded.iter().map(|section| section.2));
    for bytes in all_bytes {
        writer.write_align(FILE_ALIGN);
        writer.write(bytes);
    }
    for (comdat, members) in groups.keys().zip(&group_members) {
        let flags = if plan.module.unmerged_comdats.contains(comdat) { 0 } else { elf::GRP_COMDAT };
        writer.write_align(FILE_ALIGN);
        writer.write(&flags.to_le_bytes());
        members.iter().for_each(|&member| writer.write_comdat_entry(member));
    }
    writer.write_null_symbol();
    table.symbols.iter().for_each(|symbol| writer.write_symbol(symbol));
    writer.write_symtab_shndx();
    writer.write_strtab();
    for contents in contents.iter().filter(|contents| !contents.fixups.is_empty()) {
        writer.write_align_relocation();
        for fixup in &contents.fixups {
            let symbol = match fixup.base {
                Base::Referent(position) => table.indices[position].expect("what a relocation names is listed"),
                Base::Section(id) => sections[id].symbol,
            };
            let (r_offset, r_type, r_addend) = (fixup.offset, fixup.kind, fixup.addend);
            writer.write_relocation(is_rela, &Rel { r_offset, r_sym: symbol.0, r_type, r_addend });
        }
    }
    writer.write_shstrtab();

    writer.write_null_section_header();
    for ((group, members), name) in groups.values().zip(&group_members).zip(group_name.iter().cycle()) {
        writer.write_comdat_section_header(*name, symtab, group.signature, group.offset, members.len());
    }
    for (placed, contents) in sections.iter().zip(contents) {
        writer.write_section_header(&placed.header);
        if let Some((_, name)) = placed.relocations {
            let entry_size = u64::from(format.address_bytes) * if is_rela { 3 } else { 2 };
            writer.write_section_header(&SectionHeader {
                name: Some(name),
                sh_type: if is_rela { elf::SHT_RELA } else { elf::SHT_REL },
                sh_flags: u64::from(elf::SHF_INFO_LINK) | placed.header.sh_flags & u64::from(elf::SHF_GROUP),
                sh_addr: 0,
                sh_offset: placed.relocations_offset as u64,
                sh_size: contents.fixups.len() as u64 * entry_size,
                sh_link: symtab.0,
                sh_info: placed.index.0,
                sh_addralign: format.address_bytes.into(),
                sh_entsize: entry_size,
            });
        }
    }
    unloaded_headers.iter().for_each(|header| writer.write_section_header(header));
    writer.write_symtab_section_header(locals);
    writer.write_symtab_shndx_section_header();
    writer.write_strtab_section_header();
    writer.write_shstrtab_section_header();
    Ok(file.0.into_vec())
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

fn place_sections<'a>(
    image: &'a Image<'a>,
    contents: &[Contents],
    names: &'a Bump,
    writer: &mut Writer<'a>,
) -> Vec<Placed> {
    let format = image.plan.format;
    let prefix: &[u8] = if format.has_explicit_addends { b".rela" } else { b".rel" };
    let mut sections = Vec::new();
    for ((name, section), contents) in image.plan.sections.iter().zip(contents) {
        let header = SectionHeader {
            sh_flags: (section.flags | name.comdat.map_or(0, |_| elf::SHF_GROUP)).into(),
            sh_size: contents.size,
            sh_addralign: section.align.bytes().into(),
            sh_entsize: match section.kind {
                elf::SHT_INIT_ARRAY | elf::SHT_FINI_ARRAY | elf::SHT_PREINIT_ARRAY => format.address_bytes.into(),
                _ => section.is_merged().into(),
            },
            ..reserve_contents(&name.name, section.kind, &contents.bytes, writer)
        };
        let index = writer.reserve_section_index();
        let relocations = (!contents.fixups.is_empty()).then(|| {
            let name = names.alloc_slice_copy(&[prefix, &name.name].concat());
            (writer.reserve_section_index(), writer.add_section_name(name))
        });
        sections.push(Placed { header, index, symbol: SymbolIndex(0), relocations, relocations_offset: 0 });
    }
    sections
}

struct SymbolTable<'a> {
    image: &'a Image<'a>,
    names: &'a Bump,
    symbols: Vec<Sym>,
    /// By position in [`Image::extents`].
    indices: Vec<Option<SymbolIndex>>,
}

fn local(kind: u8, section: Option<SectionIndex>, st_value: u64) -> Sym {
    Sym { name: None, section, st_info: elf::STB_LOCAL << 4 | kind, st_other: 0, st_shndx: 0, st_value, st_size: 0 }
}

impl<'a> SymbolTable<'a> {
    fn add(&mut self, name: &'a [u8], symbol: Sym, writer: &mut Writer<'a>) -> SymbolIndex {
        let index = writer.reserve_symbol_index(symbol.section);
        self.symbols.push(Sym { name: (!name.is_empty()).then(|| writer.add_string(name)), ..symbol });
        index
    }

    /// Lists every symbol, local ones first, and returns how many of those there are.
    fn fill(
        &mut self,
        contents: &[Contents],
        sections: &mut [Placed],
        groups: &mut IndexMap<Comdat, Group, FxBuildHasher>,
        writer: &mut Writer<'a>,
    ) -> u32 {
        let (plan, module) = (self.image.plan, self.image.plan.module);
        writer.reserve_null_symbol_index();
        if let Some(name) = module.source_name.as_ref().filter(|name| !name.contains('\0')) {
            self.add(name.as_bytes(), Sym { st_shndx: elf::SHN_ABS, ..local(elf::STT_FILE, None, 0) }, writer);
        }
        let mut is_named = vec![false; self.indices.len()];
        for (placed, contents) in sections.iter_mut().zip(contents) {
            placed.symbol = self.add(b"", local(elf::STT_SECTION, Some(placed.index), 0), writer);
            if let Some(mapping) = plan.format.get(Key::Mapping) {
                for &(offset, run) in &contents.runs {
                    let name = match run {
                        Run::Code => mapping.texts[0],
                        Run::Data => mapping.texts[1],
                        Run::Foreign(name) => name,
                    };
                    self.add(name.as_bytes(), local(elf::STT_NOTYPE, Some(placed.index), offset), writer);
                }
            }
            for fixup in &contents.fixups {
                if let Base::Referent(position) = fixup.base {
                    is_named[position] = true;
                }
            }
        }
        let is_public =
            |symbol: Symbol| !is_private(symbol, module) && (plan.is_defined(symbol) || is_named[symbol.index()]);
        let namesake = |comdat: Comdat| module.find(&module.comdats[comdat]).filter(|&symbol| is_public(symbol));
        for (&comdat, group) in groups.iter_mut().filter(|(comdat, _)| namesake(**comdat).is_none()) {
            group.signature = self.add(&module.comdats[comdat], local(elf::STT_NOTYPE, Some(group.index), 0), writer);
        }
        let referents =
            module.symbols().map(Referent::Symbol).chain(plan.helpers.iter().copied().map(Referent::Helper));
        let listed = referents.enumerate().filter(|&(position, referent)| {
            is_named[position] || matches!(referent, Referent::Symbol(symbol) if is_public(symbol))
        });
        let (locals, globals): (Vec<_>, Vec<_>) = listed.partition(|&(_, referent)| match referent {
            Referent::Symbol(symbol) => is_local(symbol, module),
            Referent::Helper(helper) => !matches!(helper, HelperSymbol::External(_)),
        });
        let local_count = writer.symbol_count() + locals.len() as u32;
        let mut label = Vec::new();
        for (position, referent) in locals.into_iter().chain(globals) {
            let name: &[u8] = match referent {
                Referent::Helper(HelperSymbol::External(name)) => name.as_bytes(),
                Referent::Symbol(symbol) if is_public(symbol) && !module.name(symbol).contains(&0) => {
                    module.name(symbol)
                }
                _ => {
                    label.clear();
                    self.names.alloc_slice_copy(label.name(referent, module))
                }
            };
            self.indices[position] = Some(self.add(name, self.describe(position, referent, sections), writer));
        }
        for (&comdat, group) in groups {
            group.signature =
                namesake(comdat).and_then(|symbol| self.indices[symbol.index()]).unwrap_or(group.signature);
        }
        local_count
    }

    fn describe(&self, position: usize, referent: Referent, sections: &[Placed]) -> Sym {
        let (plan, extent) = (self.image.plan, self.image.extents[position]);
        let plain = local(elf::STT_NOTYPE, extent.section.map(|id| sections[id].index), extent.offset);
        let symbol = match referent {
            Referent::Symbol(symbol) => symbol,
            Referent::Helper(HelperSymbol::External(_)) => return Sym { st_info: elf::STB_GLOBAL << 4, ..plain },
            Referent::Helper(_) => return plain,
        };
        let about = &plan.module[symbol];
        let kind = match about.kind {
            _ if about.tls.is_some() => elf::STT_TLS,
            _ if !plan.is_defined(symbol) => elf::STT_NOTYPE,
            SymbolKind::Function => elf::STT_FUNC,
            SymbolKind::Label => elf::STT_NOTYPE,
            _ => elf::STT_OBJECT,
        };
        let (binding, visibility) = match (is_local(symbol, plan.module), plan.is_weak(symbol)) {
            (true, _) => (elf::STB_LOCAL, Visibility::Default),
            (false, true) => (elf::STB_WEAK, about.visibility),
            (false, false) => (elf::STB_GLOBAL, about.visibility),
        };
        let st_other = match visibility {
            Visibility::Default => elf::STV_DEFAULT,
            Visibility::Hidden => elf::STV_HIDDEN,
            Visibility::Protected => elf::STV_PROTECTED,
        };
        let tag = if kind == elf::STT_FUNC && plan.is_tagged(symbol) { plan.format.function_tag.into() } else { 0 };
        let (st_shndx, st_value, st_size) = match plan.common_size(symbol) {
            Some(size) => (elf::SHN_COMMON, about.align.bytes().into(), size),
            None => (elf::SHN_UNDEF, extent.offset | tag, extent.size),
        };
        Sym { st_info: binding << 4 | kind, st_other, st_shndx, st_value, st_size, ..plain }
    }
}
