//! Gives every fragment its address, and every instruction the shortest form that fits.

use object::elf::SHT_NOBITS;
use tinsel_ir::{Error, Result};

use super::Assembler;
use super::cursor::quoted;
use super::instructions::{Site, first_fitting};
use super::sections::{FragmentId, Tail};
use crate::leb128::leb128;
use crate::object::MAX_CONTENTS;

/// Real code settles in a few rounds, but a chain of branches that each push the next out of reach would take a round
/// for each. In this round all that have not grown take their longest form.
const EXACT_ROUNDS: usize = 48;
const MAX_ROUNDS: usize = 64;

impl Assembler<'_> {
    pub(super) fn lay_out(&mut self) -> Result<()> {
        let rows: Vec<Vec<FragmentId>> =
            self.sections.all.values().map(|section| section.fragments().collect()).collect();
        for row in &rows {
            row.iter().for_each(|&id| self.sections[id].anchor = row[0]);
        }
        let mut unsettled = None;
        for round in 0..MAX_ROUNDS {
            unsettled = rows.iter().fold(None, |moved, row| self.place(row).or(moved));
            // Nothing grows for an address that is about to change.
            if unsettled.is_none() || round >= EXACT_ROUNDS {
                unsettled = self.grow(rows.iter().flatten().copied(), round == EXACT_ROUNDS).or(unsettled);
            }
            if unsettled.is_none() {
                return self.check_sizes(&rows);
            }
        }
        let error = Error::new("the size of this never settles, as it depends on itself");
        Err(unsettled
            .and_then(|id| self.sections[id].tail.as_ref())
            .into_iter()
            .fold(error, |error, tail| tail.1.locate(error)))
    }

    /// Returns a fragment whose tail has changed its size, or else one that has moved.
    fn place(&mut self, row: &[FragmentId]) -> Option<FragmentId> {
        let (mut address, mut resized, mut moved) = (0u64, None, None);
        for &id in row {
            moved = moved.or((std::mem::replace(&mut self.sections[id].address, address) != address).then_some(id));
            let size = self.tail_size(id).unwrap_or(0);
            resized = resized.or((std::mem::replace(&mut self.sections[id].tail_size, size) != size).then_some(id));
            // A size that is absurd is refused at the end.
            address = (address + self.sections[id].bytes.len() as u64).saturating_add(size).min(1 << 62);
        }
        resized.or(moved)
    }

    /// The size of a fragment's tail with the addresses as they are, unless it is one that only grows.
    pub(super) fn tail_size(&self, id: FragmentId) -> Result<u64> {
        let (fragment, values) = (&self.sections[id], self.values());
        let start = fragment.address + fragment.bytes.len() as u64;
        match fragment.tail.as_ref().map(|tail| &tail.0) {
            Some(&Tail::Align { bytes, most, .. }) => Ok(Tail::padding(start, bytes, most)),
            Some(Tail::Fill { count, pattern }) => {
                let count = u64::try_from(values.constant(count)?).map_err(|_| Error::new("this size is negative"))?;
                Ok(count.saturating_mul(pattern.len() as u64))
            }
            Some(Tail::Origin { to, .. }) => {
                let value = values.of(to)?;
                let base = match value.plus.map(|address| values.locate(address)) {
                    None if value.minus.is_none() => 0,
                    Some(Some(at)) if value.minus.is_none() && at.section == fragment.section => at.offset,
                    _ => return Err(Error::new("expected an offset, or a place in this section")),
                };
                let gap = base.wrapping_add(value.offset).checked_sub(start as i64).and_then(|gap| gap.try_into().ok());
                gap.ok_or_else(|| Error::new(format!("this goes back: the section already has {start} bytes")))
            }
            _ => Ok(fragment.tail_size),
        }
    }

    /// Returns a fragment whose tail has grown.
    fn grow(&mut self, all: impl Iterator<Item = FragmentId>, to_longest: bool) -> Option<FragmentId> {
        let values = self.values();
        let needed = |id: FragmentId| {
            let fragment = &self.sections[id];
            let (address, size) = (fragment.address + fragment.bytes.len() as u64, fragment.tail_size);
            let needed = match &fragment.tail.as_ref()?.0 {
                Tail::Instruction(choices) => {
                    let site = Site { values: &values, format: self.format, section: fragment.section, address };
                    let longer = || first_fitting(choices, size as usize + 1, &site).ok().filter(|_| to_longest);
                    longer().or_else(|| first_fitting(choices, size as usize, &site).ok())?.bytes.len()
                }
                Tail::Leb128 { value, is_signed } => leb128(values.constant(value).ok()?, *is_signed, size).len(),
                _ => return None,
            };
            (needed as u64 > size).then_some((id, needed as u64))
        };
        let grown: Vec<_> = all.filter_map(needed).collect();
        grown.iter().for_each(|&(id, size)| self.sections[id].tail_size = size);
        grown.first().map(|first| first.0)
    }

    fn check_sizes(&self, rows: &[Vec<FragmentId>]) -> Result<()> {
        let mut in_file = 0;
        for ((key, section), row) in self.sections.all.iter().zip(rows) {
            let is_zeros = section.kind == SHT_NOBITS;
            let limit =
                if is_zeros { 1 << (8 * self.format.address_bytes - 1).min(61) } else { MAX_CONTENTS - in_file };
            let mut end = 0;
            for fragment in row.iter().map(|&id| &self.sections[id]) {
                end = (fragment.address + fragment.bytes.len() as u64).saturating_add(fragment.tail_size);
                if end > limit {
                    let name = quoted(&key.name);
                    let error =
                        Error::new(format!("this does not fit in section {name}, which has room for {limit} bytes"));
                    return Err(fragment.tail.iter().fold(error, |error, tail| tail.1.locate(error)));
                }
            }
            in_file += if is_zeros { 0 } else { end };
        }
        Ok(())
    }
}
