//! Says which sections, groups and symbols a module's object has.

use std::path::PathBuf;

use bumpalo::Bump;
use indexmap::IndexSet;
use object::elf;
use object::write::elf::Sym;
use rustc_hash::FxBuildHasher;
use tinsel_ir::Result;
use tinsel_ir::cpu::Cpu;
use tinsel_ir::mir::{Comdat, Entity, HelperSymbol, Module, Symbol, SymbolKind, Visibility};
use tinsel_ir::tables::RuleSet;

use super::assembler::{Assembled, assemble_module};
use super::elf_file::{ElfFile, FileGroup, FileSection, FileSymbol, plain_symbol};
use super::format::Format;
use super::names::{Text, is_local, is_private};
use super::object::{Contents, Image, fill, named_referents};
use super::sections::{LIBRARIES, Plan, STACK_NOTE, Section, SectionName};
use super::{CompiledFunction, Output, Referent, attributes};

/// The relocatable ELF file for a module and its functions, which were compiled for [`Output::Object`] or
/// [`Output::Mixed`].
///
/// # Errors
/// If a definition is missing, too large or cannot be expressed, or if assembly in the module is wrong.
pub fn write_object(module: &Module, functions: &[CompiledFunction], rules: &'static RuleSet) -> Result<Vec<u8>> {
    write_object_with(module, functions, rules, &[]).map(|assembled| assembled.object)
}

/// [`write_object`], with the folders in which assembly may look for files, and with its warnings.
///
/// # Errors
/// As for [`write_object`].
pub fn write_object_with(
    module: &Module,
    functions: &[CompiledFunction],
    rules: &'static RuleSet,
    folders: &[PathBuf],
) -> Result<Assembled> {
    let has_assembly = module.assembly.as_ref().is_some_and(|(text, _)| !text.trim().is_empty());
    if has_assembly || functions.iter().any(|function| function.output == Output::Mixed) {
        return assemble_module(module, functions, rules, folders);
    }
    let cpu = Cpu::of_module(rules, &module.target)?;
    let format = Format::new(&cpu);
    let plan = Plan::new(module, functions, &format, Output::Object)?;
    let (image, contents) = fill(&plan)?;
    Ok(Assembled { object: write(&image, &contents)?, warnings: Vec::new() })
}

fn write(image: &Image<'_>, contents: &[Contents]) -> Result<Vec<u8>> {
    let (plan, module, format) = (image.plan, image.plan.module, image.plan.format);
    let (names, extra) = (Bump::new(), attributes::section(format, &attributes::declared(format)));
    let has_stack_note = plan.sections.keys().any(|section| *section.name == *STACK_NOTE.as_bytes());
    let stack_note = (!has_stack_note).then_some((STACK_NOTE, elf::SHT_PROGBITS, &[][..]));
    let library_names: Vec<u8> = module.libraries.iter().flat_map(|name| name.bytes().chain([0])).collect();
    let libraries = (!library_names.is_empty()).then_some((LIBRARIES.0, LIBRARIES.1, &library_names[..]));
    let extra = extra.iter().map(|extra| (extra.name, extra.kind, &extra.bytes[..]));

    let is_named = named_referents(contents, image.extents.len());
    let is_public =
        |symbol: Symbol| !is_private(symbol, module) && (plan.is_defined(symbol) || is_named[symbol.index()]);
    let referents = module.symbols().map(Referent::Symbol).chain(plan.helpers.iter().copied().map(Referent::Helper));
    let listed = referents.enumerate().filter(|&(position, referent)| {
        is_named[position] || matches!(referent, Referent::Symbol(symbol) if is_public(symbol))
    });
    let mut label = Vec::new();
    let symbol = |(position, referent)| {
        let name: &[u8] = match referent {
            Referent::Helper(HelperSymbol::External(name)) => name.as_bytes(),
            Referent::Symbol(symbol) if is_public(symbol) && !module.name(symbol).contains(&0) => module.name(symbol),
            _ => {
                label.clear();
                names.alloc_slice_copy(label.name(referent, module))
            }
        };
        FileSymbol {
            position,
            name,
            section: image.extents[position].section,
            entry: describe(image, position, referent),
        }
    };

    let comdats: IndexSet<Comdat, FxBuildHasher> = plan.sections.keys().filter_map(|name| name.comdat).collect();
    let group = |comdat: &Comdat| FileGroup {
        name: &module.comdats[*comdat],
        namesake: module.find(&module.comdats[*comdat]).filter(|&symbol| is_public(symbol)).map(Entity::index),
        is_merged: !module.unmerged_comdats.contains(comdat),
    };
    ElfFile {
        format,
        source_name: module.source_name.as_ref().filter(|name| !name.contains('\0')).map(String::as_bytes),
        sections: plan.sections.iter().map(|(name, section)| in_file(name, section, &comdats)).collect(),
        contents,
        groups: comdats.iter().map(group).collect(),
        unloaded: extra.chain(libraries).chain(stack_note).collect(),
        symbols: listed.map(symbol).collect(),
        positions: image.extents.len(),
    }
    .write()
}

fn in_file<'a>(name: &'a SectionName, section: &Section, comdats: &IndexSet<Comdat, FxBuildHasher>) -> FileSection<'a> {
    FileSection {
        name: &name.name,
        kind: section.kind,
        flags: section.flags,
        align: section.align.bytes().into(),
        entry_size: section.is_merged().into(),
        linked_to: name.linked_to,
        group: name.comdat.and_then(|comdat| comdats.get_index_of(&comdat)),
    }
}

fn describe(image: &Image<'_>, position: usize, referent: Referent) -> Sym {
    let (plan, extent) = (image.plan, image.extents[position]);
    let plain = plain_symbol(elf::STT_NOTYPE, extent.offset);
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
