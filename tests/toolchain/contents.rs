//! What an object means to the linker, as text that is the same whoever wrote the object.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail};
use object::elf::{R_ARM_ABS32, R_ARM_REL32, R_ARM_TARGET1, SHF_ALLOC};
use object::read::{File, Section, Symbol};
use object::{
    Architecture, Object, ObjectComdat, ObjectSection, ObjectSymbol, RelocationFlags, RelocationTarget, SectionFlags,
    SymbolFlags, SymbolKind,
};

const BYTES_PER_LINE: usize = 16;
const SHOWN_LINES: usize = 12;

/// Fails unless two objects have the same loaded sections, relocations, symbols and groups.
pub fn ensure_same(ours: &Path, theirs: &Path) -> Result<()> {
    let (own, other) = (facts(ours)?, facts(theirs)?);
    if own == other {
        return Ok(());
    }
    let only = |a: &BTreeSet<String>, b| Vec::from_iter(a.difference(b).take(SHOWN_LINES).cloned()).join("\n  ");
    bail!(
        "only {} has\n  {}\nand only {} has\n  {}",
        ours.display(),
        only(&own, &other),
        theirs.display(),
        only(&other, &own)
    )
}

fn facts(path: &Path) -> Result<BTreeSet<String>> {
    let bytes = std::fs::read(path)?;
    let file = File::parse(&*bytes).with_context(|| format!("{} is no object file", path.display()))?;
    let mut facts = BTreeSet::new();
    for section in file.sections().filter(|section| section.size() > 0) {
        if matches!(section.flags(), SectionFlags::Elf { sh_flags } if sh_flags & u64::from(SHF_ALLOC) != 0) {
            describe_section(&file, &section, &mut facts)?;
        }
    }
    for symbol in file.symbols().filter(|symbol| !matches!(symbol.kind(), SymbolKind::Section | SymbolKind::File)) {
        if let SymbolFlags::Elf { st_info, st_other } = symbol.flags()
            && !(symbol.is_local()
                && ["$", ".L"].iter().any(|start| symbol.name().is_ok_and(|name| name.starts_with(start))))
        {
            let (name, place) = (symbol.name()?, place(&file, &symbol)?);
            facts.insert(format!(
                "symbol {name}: {place}+{:#x}, {} bytes, {st_info:#x} {st_other}",
                symbol.address(),
                symbol.size()
            ));
        }
    }
    for group in file.comdats() {
        let members = group.sections().map(|index| Ok(file.section_by_index(index)?.name()?.to_owned()));
        facts.insert(format!("group {}: {:?}", group.name()?, members.collect::<Result<BTreeSet<_>>>()?));
    }
    Ok(facts)
}

fn place(file: &File, symbol: &Symbol) -> Result<String> {
    Ok(match symbol.section_index() {
        Some(index) => file.section_by_index(index)?.name()?.to_owned(),
        None => format!("{:?}", symbol.section()),
    })
}

/// A relocation may count from a local symbol or from its section. This makes all count from the section.
fn describe_section(file: &File, section: &Section, facts: &mut BTreeSet<String>) -> Result<()> {
    let (name, mut bytes) = (section.name()?, section.data()?.to_vec());
    facts.insert(format!(
        "{name}: {} bytes, aligned to {}, {:?} {:x?}",
        section.size(),
        section.align(),
        section.kind(),
        section.flags()
    ));
    for (offset, relocation) in section.relocations() {
        let (RelocationTarget::Symbol(symbol), RelocationFlags::Elf { r_type }) =
            (relocation.target(), relocation.flags())
        else {
            bail!("a relocation in {name} has no symbol");
        };
        let symbol = file.symbol_by_index(symbol)?;
        let (target, mut addend) = match symbol.is_local() {
            true => (place(file, &symbol)?, relocation.addend() + symbol.address() as i64),
            false => (symbol.name()?.to_owned(), relocation.addend()),
        };
        if file.architecture() == Architecture::Arm && matches!(r_type, R_ARM_ABS32 | R_ARM_REL32 | R_ARM_TARGET1) {
            let word = bytes
                .get_mut(offset as usize..)
                .and_then(<[u8]>::first_chunk_mut)
                .context("a relocation lies outside")?;
            addend += i64::from(i32::from_le_bytes(std::mem::take(word)));
        }
        facts.insert(format!("{name}+{offset:#08x}: relocation {r_type} to {target}{addend:+}"));
    }
    let lines = bytes.chunks(BYTES_PER_LINE).zip((0..).step_by(BYTES_PER_LINE));
    facts.extend(lines.map(|(line, offset): (_, usize)| format!("{name}+{offset:#08x}: {line:02x?}")));
    Ok(())
}
