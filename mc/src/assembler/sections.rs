//! What has been assembled so far. A section is a row of fragments: known bytes, and then something whose size may vary.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use object::elf::{SHF_EXECINSTR, SHT_NOBITS};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use tinsel_ir::{Error, Result};

use super::expression::Expr;
use super::instructions::Choice;
use super::source::Spot;
use super::symbols::SymbolId;
use crate::object::Run;
use crate::sections::{SectionId, usual_section};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct FragmentId(usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub fragment: FragmentId,
    pub offset: usize,
}

pub(super) struct Fragment {
    pub section: SectionId,
    pub bytes: Vec<u8>,
    pub patches: Vec<(usize, Patch, Spot)>,
    /// Where runs of code and of data start.
    pub runs: Vec<(usize, Run, Spot)>,
    pub tail: Option<(Tail, Spot)>,
    pub tail_size: u64,
    /// The earliest fragment from which its distance is known, and that distance.
    pub anchor: FragmentId,
    pub address: u64,
}

/// Bytes whose number is known, but not their value.
pub(super) enum Patch {
    Data {
        value: Expr,
        bytes: u8,
        relocation: Option<u32>,
    },
    Instruction(Vec<Choice>, usize),
    /// A relocation of a function that was compiled to machine code, by the indices of both.
    Compiled {
        function: usize,
        relocation: usize,
        symbol: SymbolId,
    },
}

pub(super) type Pattern = SmallVec<[u8; 8]>;

pub(super) enum Tail {
    /// The shortest of these that fits.
    Instruction(Vec<Choice>),
    /// With no pattern, code is padded with instructions that do nothing. More padding than `most` is left out.
    Align {
        bytes: u64,
        pattern: Option<Pattern>,
        most: u64,
    },
    Fill {
        count: Expr,
        pattern: Pattern,
    },
    /// Goes on to an offset in the section.
    Origin {
        to: Expr,
        filling: u8,
    },
    Leb128 {
        value: Expr,
        is_signed: bool,
    },
}

impl Tail {
    /// The padding that an alignment needs at an address.
    pub fn padding(address: u64, bytes: u64, most: u64) -> u64 {
        Some(address.next_multiple_of(bytes) - address).filter(|&padding| padding <= most).unwrap_or(0)
    }
}

/// What tells sections apart.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct SectionKey {
    pub name: Vec<u8>,
    /// The group's signature, and whether the linker keeps only one of that name.
    pub group: Option<(SymbolId, bool)>,
    /// A symbol in the section with which the linker orders and keeps this one.
    pub linked_to: Option<SymbolId>,
    pub is_retained: bool,
    pub serial: Option<i64>,
}

pub(super) struct Section {
    pub kind: u32,
    pub flags: u32,
    pub align: u64,
    pub entry_size: u64,
    /// Where it was first named.
    pub spot: Option<Spot>,
    subsections: BTreeMap<u32, Subsection>,
}

impl Section {
    pub fn fragments(&self) -> impl Iterator<Item = FragmentId> {
        self.subsections.values().flat_map(|subsection| subsection.fragments.iter().copied())
    }

    pub fn is_executable(&self) -> bool {
        self.flags & SHF_EXECINSTR != 0
    }
}

/// The values that wait for a literal pool, each with its size.
pub(super) type Pool = IndexMap<(u8, Expr), (SymbolId, Spot), FxBuildHasher>;

#[derive(Default)]
struct Subsection {
    fragments: Vec<FragmentId>,
    pool: Pool,
    run: Option<Run>,
}

/// A section, and a subsection's number.
pub(super) type Position = (SectionId, u32);

pub(super) struct Sections {
    pub all: IndexMap<SectionKey, Section, FxBuildHasher>,
    fragments: Vec<Fragment>,
    position: Position,
    /// The last fragment there.
    open: FragmentId,
}

impl std::ops::Index<FragmentId> for Sections {
    type Output = Fragment;
    fn index(&self, id: FragmentId) -> &Fragment {
        &self.fragments[id.0]
    }
}

impl std::ops::IndexMut<FragmentId> for Sections {
    fn index_mut(&mut self, id: FragmentId) -> &mut Fragment {
        &mut self.fragments[id.0]
    }
}

impl Sections {
    /// It starts in `.text`.
    pub fn new() -> Sections {
        let mut sections =
            Sections { all: IndexMap::default(), fragments: Vec::new(), position: (0, 0), open: FragmentId(0) };
        let text = sections.find(SectionKey { name: b".text".into(), ..SectionKey::default() });
        sections.switch_to((text, 0));
        sections
    }

    /// A new section has the type and the flags that go with its name.
    pub fn find(&mut self, key: SectionKey) -> SectionId {
        let entry = self.all.entry(key);
        let id = entry.index();
        entry.or_insert_with_key(|key| {
            let (kind, flags) = usual_section(&key.name);
            Section { kind, flags, align: 1, entry_size: 0, spot: None, subsections: BTreeMap::new() }
        });
        id
    }

    pub fn position(&self) -> Position {
        self.position
    }

    pub fn switch_to(&mut self, position: Position) {
        self.position = position;
        match self.subsection().fragments.last() {
            Some(&last) => self.open = last,
            None => self.start_fragment(None),
        }
    }

    pub fn current(&mut self) -> &mut Section {
        &mut self.all[self.position.0]
    }

    fn subsection(&mut self) -> &mut Subsection {
        self.all[self.position.0].subsections.entry(self.position.1).or_default()
    }

    fn start_fragment(&mut self, known: Option<(FragmentId, u64)>) {
        let id = FragmentId(self.fragments.len());
        let (anchor, address) = known.unwrap_or((id, 0));
        let (bytes, patches, runs) = Default::default();
        self.fragments.push(Fragment {
            section: self.position.0,
            bytes,
            patches,
            runs,
            tail: None,
            tail_size: 0,
            anchor,
            address,
        });
        self.subsection().fragments.push(id);
        self.open = id;
    }

    pub fn here(&self) -> Place {
        Place { fragment: self.open, offset: self[self.open].bytes.len() }
    }

    pub fn pool(&mut self) -> &mut Pool {
        &mut self.subsection().pool
    }

    /// Where literals still wait.
    pub fn waiting_pools(&self) -> Vec<Position> {
        let all = self.all.values().enumerate();
        let subsections = all.flat_map(|(id, section)| section.subsections.iter().map(move |each| (id, each)));
        subsections.filter(|(_, each)| !each.1.pool.is_empty()).map(|(id, each)| (id, *each.0)).collect()
    }

    /// Says what the bytes from here on are.
    pub fn mark(&mut self, run: Run, spot: &Spot) {
        if self.subsection().run.replace(run) != Some(run) {
            let Place { fragment, offset } = self.here();
            self[fragment].runs.push((offset, run, spot.clone()));
        }
    }

    pub fn require_align(&mut self, bytes: u64) {
        let section = self.current();
        section.align = section.align.max(bytes);
    }

    fn check_contents(&self, are_zeros: bool) -> Result<()> {
        if self.all[self.position.0].kind == SHT_NOBITS && !are_zeros {
            return Err(Error::new("this section can hold nothing but zeros"));
        }
        Ok(())
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.check_contents(bytes.iter().all(|&byte| byte == 0))?;
        self.fragments[self.open.0].bytes.extend_from_slice(bytes);
        Ok(())
    }

    /// Leaves so many bytes for later.
    pub fn reserve(&mut self, bytes: usize, patch: Patch, spot: &Spot) -> Result<()> {
        self.check_contents(false)?;
        let fragment = &mut self.fragments[self.open.0];
        fragment.patches.push((fragment.bytes.len(), patch, spot.clone()));
        fragment.bytes.resize(fragment.bytes.len() + bytes, 0);
        Ok(())
    }

    /// Ends the open fragment. `size` is the least that its tail can have.
    pub fn close(&mut self, tail: Tail, size: u64, spot: &Spot) -> Result<()> {
        self.check_contents(match &tail {
            Tail::Fill { pattern, .. } | Tail::Align { pattern: Some(pattern), .. } => {
                pattern.iter().all(|&byte| byte == 0)
            }
            Tail::Align { .. } | Tail::Origin { filling: 0, .. } => true,
            _ => false,
        })?;
        let start = Some(self.subsection().fragments[0]).filter(|_| self.position.1 == 0);
        let fragment = &mut self.fragments[self.open.0];
        let (anchor, end) = (fragment.anchor, fragment.address + fragment.bytes.len() as u64);
        let known = match &tail {
            Tail::Fill { count: Expr::Number(_), .. } => Some(size),
            &Tail::Align { bytes, most, .. } if start == Some(anchor) => Some(Tail::padding(end, bytes, most)),
            _ => None,
        };
        (fragment.tail, fragment.tail_size) = (Some((tail, spot.clone())), known.unwrap_or(size));
        // A size that is absurd is refused at layout.
        self.start_fragment(known.and_then(|size| Some((anchor, end.checked_add(size).filter(|&end| end < 1 << 62)?))));
        Ok(())
    }
}
