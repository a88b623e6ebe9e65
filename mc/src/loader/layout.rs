//! Gives the sections, symbols and stubs of an object their offsets in one block.

use std::ops::Range;

use object::elf;
use object::read::elf::{SectionHeader, Sym};
use smallvec::SmallVec;
use tinsel_ir::tables::platform::Aim;
use tinsel_ir::{Error, Result};

use super::relocation::rule_for;
use super::{ADDRESS_BYTES, File, LE, is_replaceable, malformed, shown};
use crate::format::Format;

/// What may be done with some memory once it is loaded, besides reading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Permission {
    /// Running it.
    Execute,
    /// Nothing.
    Read,
    /// Changing it.
    Write,
}

/// A part of the block that starts a page.
#[derive(Clone, Debug)]
pub struct Segment {
    /// Its offsets, of which there is at least one.
    pub bytes: Range<usize>,
    /// What it is for.
    pub permission: Permission,
}

/// What relocations ask of a symbol.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    #[default]
    Nothing,
    Address,
    /// A stub, whose last word also serves as its entry in the global offset table.
    Stub,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Placed {
    /// Set if it lies in the block.
    pub offset: Option<usize>,
    pub need: Need,
    pub stub: Option<usize>,
}

/// The code comes first, so that it reaches its stubs and constants however large the variables are.
pub(super) struct Layout {
    /// By their indices in the file.
    pub sections: Vec<Option<Range<usize>>>,
    pub symbols: Vec<Placed>,
    pub segments: SmallVec<[Segment; 3]>,
    pub align: usize,
    pub unwind_table: Option<usize>,
    end: usize,
}

impl Layout {
    pub fn new(file: &File, format: &Format, stub_bytes: usize, page: usize) -> Result<Layout> {
        let mut layout = Layout {
            sections: vec![None; file.sections.len()],
            symbols: vec![Placed::default(); file.symbols.len()],
            segments: SmallVec::new(),
            align: page,
            unwind_table: None,
            end: 0,
        };
        let permissions = file.sections.iter().map(|section| permission(file, section)).collect::<Result<Vec<_>>>()?;
        layout.note_needs(file, format, &permissions)?;
        for permission in [Permission::Execute, Permission::Read, Permission::Write] {
            let start = layout.take(0, page as u64)?.start;
            for (index, section) in file.sections.iter().enumerate() {
                if permissions[index] == Some(permission) {
                    let bytes = layout.take(section.sh_size(LE), section.sh_addralign(LE))?;
                    if file.sections.section_name(LE, section) == Ok(b".eh_frame") {
                        layout.unwind_table = Some(bytes.start);
                        layout.take(size_of::<u32>() as u64, 1)?;
                    }
                    layout.sections[index] = Some(bytes);
                }
            }
            for (index, symbol) in file.symbols.iter().enumerate() {
                if permission == Permission::Execute && layout.symbols[index].need == Need::Stub {
                    layout.symbols[index].stub = Some(layout.take(stub_bytes as u64, ADDRESS_BYTES as u64)?.start);
                } else if permission == Permission::Write && symbol.is_common(LE) {
                    layout.symbols[index].offset = Some(layout.take(symbol.st_size(LE), symbol.st_value(LE))?.start);
                }
            }
            layout.segments.extend((layout.end > start).then_some(Segment { bytes: start..layout.end, permission }));
        }
        for (index, symbol) in file.symbols.enumerate() {
            if symbol.st_type() == elf::STT_GNU_IFUNC {
                return Err(Error::new(format!(
                    "{} is an indirect function, which cannot be loaded",
                    shown(file.name(index))
                )));
            }
            let section = file.symbols.symbol_section(LE, symbol, index).map_err(malformed)?;
            if let Some(Some(bytes)) = section.and_then(|section| layout.sections.get(section.0)) {
                layout.symbols[index.0].offset = Some(bytes.start.wrapping_add(symbol.st_value(LE) as usize));
            }
        }
        Ok(layout)
    }

    fn note_needs(&mut self, file: &File, format: &Format, permissions: &[Option<Permission>]) -> Result<()> {
        let loaded = Vec::from_iter(permissions.iter().map(|permission| permission.map(|_| 0..0)));
        file.for_each_fixup(&loaded, |fixup| {
            let symbol = &file.symbols.symbols()[fixup.symbol.0];
            let need = match rule_for(fixup.kind, format)?.aim {
                Aim::Entry => Need::Stub,
                Aim::Callee if symbol.is_undefined(LE) || symbol.is_absolute(LE) || is_replaceable(symbol) => {
                    Need::Stub
                }
                _ => Need::Address,
            };
            let placed = &mut self.symbols[fixup.symbol.0];
            placed.need = placed.need.max(need);
            Ok(())
        })
    }

    fn take(&mut self, size: u64, align: u64) -> Result<Range<usize>> {
        let align = (align as usize).max(1);
        let start = self.end.next_multiple_of(align);
        let end = start.checked_add(size as usize).filter(|&end| end < isize::MAX as usize / 2);
        self.end = end.ok_or_else(|| Error::new("the program is too large to load"))?;
        self.align = self.align.max(align);
        Ok(start..self.end)
    }
}

/// `None` for a section that is not loaded.
fn permission(file: &File, section: &elf::SectionHeader64<object::LittleEndian>) -> Result<Option<Permission>> {
    let has = |flag: u32| section.sh_flags(LE) & u64::from(flag) != 0;
    let name = || file.sections.section_name(LE, section).unwrap_or_default();
    let refusal = |fault| Err(Error::new(format!("the section {} {fault}, so it cannot be loaded", shown(name()))));
    match (has(elf::SHF_EXECINSTR), has(elf::SHF_WRITE)) {
        _ if !has(elf::SHF_ALLOC) => Ok(None),
        _ if has(elf::SHF_TLS) => refusal("is thread-local"),
        (true, true) => refusal("is both writable and executable"),
        (true, false) => Ok(Some(Permission::Execute)),
        (false, true) if !name().starts_with(b".data.rel.ro") => Ok(Some(Permission::Write)),
        (false, _) => Ok(Some(Permission::Read)),
    }
}
