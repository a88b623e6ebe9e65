//! `target datalayout`: the widths of pointers and the alignments of types.

use tinsel_ir::Result;
use tinsel_ir::mir::{Align, Ty};

use crate::{fault, unsupported};

/// What a type must have, and what it gets where there is a choice.
#[derive(Clone, Copy)]
pub struct Alignment {
    pub required: Align,
    pub preferred: Align,
}

impl Alignment {
    fn of(required: u64, preferred: u64) -> Alignment {
        Alignment { required: Align::of(required), preferred: Align::of(preferred) }
    }
}

/// For each width in bits, rising, its alignment.
type Alignments = Vec<(u32, Alignment)>;

pub struct DataLayout {
    /// By address space; the first also stands for those that are not listed.
    pointers: Vec<(Ty, Alignment)>,
    integers: Alignments,
    floats: Alignments,
    vectors: Alignments,
    pub aggregate: Alignment,
}

/// LLVM's defaults, which a file's layout amends.
impl Default for DataLayout {
    fn default() -> DataLayout {
        DataLayout {
            pointers: vec![(Ty::pointer(0, 64), Alignment::of(8, 8))],
            integers: [(8, 1), (16, 2), (32, 4), (64, 4)]
                .map(|(bits, bytes)| (bits, Alignment::of(bytes, u64::from(bits) / 8)))
                .into(),
            floats: Vec::new(),
            vectors: Vec::new(),
            aggregate: Alignment::of(1, 8),
        }
    }
}

impl DataLayout {
    /// The layout for a file that states none: everything is aligned to its size, up to two pointers.
    pub fn natural(pointer_bits: u32) -> Result<DataLayout> {
        let pair = 2 * pointer_bits;
        DataLayout::parse(
            &format!("p:{pointer_bits}:{pointer_bits}-i64:64-i128:{pair}-v128:{pair}-a:0:{pointer_bits}"),
            0,
        )
    }

    pub fn parse(text: &str, at: usize) -> Result<DataLayout> {
        let mut layout = DataLayout::default();
        for item in text.split('-').filter(|item| !item.is_empty()) {
            if item == "E" {
                return Err(unsupported(at, "a big-endian data layout", "generate the IR for a little-endian target"));
            }
            layout.amend(item).ok_or_else(|| fault(at, format!("cannot use `{item}` in a data layout")))?;
        }
        Ok(layout)
    }

    fn amend(&mut self, item: &str) -> Option<()> {
        let (kind, rest) = item.split_at_checked(1)?;
        let mut numbers = rest.split(':').map(|number| if number.is_empty() { Some(0) } else { number.parse().ok() });
        let mut next = || -> Option<u32> { numbers.next()? };
        let align = |required: Option<u32>, preferred: Option<u32>| {
            let of = |bits: u32| Align::new((bits / 8).max(1).into());
            Some(Alignment { required: of(required?)?, preferred: of(preferred.max(required)?)? })
        };
        let table = match kind {
            "p" => {
                let (space, bits) = (next()?, next()?);
                // No type can name a higher space.
                let Ok(space) = u8::try_from(space) else { return Some(()) };
                let pointer = (matches!(bits, 16 | 32 | 64).then(|| Ty::pointer(space, bits))?, align(next(), next())?);
                self.pointers.retain(|old| old.0.address_space() != space);
                self.pointers.insert(if space == 0 { 0 } else { self.pointers.len() }, pointer);
                return Some(());
            }
            "a" => {
                self.aggregate = next().and_then(|_| align(next(), next()))?;
                return Some(());
            }
            "i" => &mut self.integers,
            "f" => &mut self.floats,
            "v" => &mut self.vectors,
            "e" | "m" | "n" | "F" | "S" | "P" | "A" | "G" => return Some(()),
            _ => return None,
        };
        let entry = (next().filter(|&bits| bits <= Ty::MAX_BITS)?, align(next(), next())?);
        match table.binary_search_by_key(&entry.0, |old| old.0) {
            Ok(index) => table[index] = entry,
            Err(index) => table.insert(index, entry),
        }
        Some(())
    }

    fn pointer_entry(&self, space: u8) -> (Ty, Alignment) {
        *self.pointers.iter().find(|pointer| pointer.0.address_space() == space).unwrap_or(&self.pointers[0])
    }

    pub fn pointer(&self, space: u8) -> Ty {
        Ty::pointer(space, self.pointer_entry(space).0.bits())
    }

    #[inline]
    pub fn align(&self, ty: Ty) -> Alignment {
        let bits = ty.bits();
        let entry = if ty.is_pointer() {
            return self.pointer_entry(ty.address_space()).1;
        } else if ty.is_scalar() {
            self.integers.iter().find(|entry| entry.0 >= bits).or(self.integers.last())
        } else {
            if ty.is_float() { &self.floats } else { &self.vectors }.iter().find(|entry| entry.0 == bits)
        };
        let natural = ty.bytes().next_power_of_two().into();
        entry.map_or_else(|| Alignment::of(natural, natural), |entry| entry.1)
    }
}
