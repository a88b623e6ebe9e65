//! The tables of the Exception Handling ABI for the Arm Architecture, which describe only a function's body.

use gimli::Register;
use object::elf;
use tinsel_ir::mir::HelperSymbol;

use super::state::{Place, Row};
use crate::Referent;
use crate::leb128::leb128;
use crate::table::{Aim, Filling, Table};

const NONE: (u32, &str) = (elf::R_ARM_NONE, "R_ARM_NONE");
const PREL31: (u32, &str) = (elf::R_ARM_PREL31, "R_ARM_PREL31");
pub(super) const TARGET2: (u32, &str) = (elf::R_ARM_TARGET2, "R_ARM_TARGET2");
/// The relocations that the tables ask for by name.
pub(crate) const RELOCATIONS: [(u32, &str); 3] = [NONE, PREL31, TARGET2];

const STACK_POINTER: Register = Register(13);
const FIRST_DOUBLE: u16 = 256;
const FINISH: u8 = 0xb0;
const CANNOT_UNWIND: u32 = 1;

/// Adds to the unwinder's stack pointer.
fn step(mut bytes: i32, out: &mut Vec<u8>) {
    if bytes > 0x200 {
        out.push(0xb2);
        return out.extend(leb128(((bytes - 0x204) / 4).into(), false, 1));
    }
    while bytes != 0 {
        let part = bytes.clamp(-0x100, 0x100);
        out.push(if part < 0 { 0x40 } else { 0 } | (part.abs() / 4 - 1) as u8);
        bytes -= part;
    }
}

fn pop_core(list: u16, out: &mut Vec<u8>) {
    const LINK: u16 = 1 << 14;
    let from_r4 = (list & !LINK) >> 4;
    if list & 0xf != 0 {
        out.extend([0xb1, list as u8 & 0xf]);
    }
    if (1..=0xff).contains(&from_r4) && (from_r4 + 1).is_power_of_two() {
        out.push(0xa0 | u8::from(list & LINK != 0) << 3 | from_r4.ilog2() as u8);
    } else if list >> 4 != 0 {
        out.extend((0x8000 | list >> 4).to_be_bytes());
    }
}

/// What takes a frame down.
pub(super) fn opcodes(row: &Row) -> Option<Vec<u8>> {
    let Place::Sum(base, above) = row.cfa? else { return None };
    let mut saved = Vec::new();
    for &(Register(number), place) in &row.saved {
        match place {
            Place::Frame(offset) => saved.push((offset, number)),
            Place::Sum(..) => {}
            Place::Memory(..) => return None,
        }
    }
    saved.sort_unstable();
    let (mut out, mut at) = (Vec::from_iter((base != STACK_POINTER).then_some(0x90 | base.0 as u8)), -above);
    let size = |number| if number < FIRST_DOUBLE { 4 } else { 8 };
    let follows = |a: &(i32, u16), b: &(i32, u16)| {
        b.0 == a.0 + size(a.1) && if a.1 < FIRST_DOUBLE { (a.1..FIRST_DOUBLE).contains(&b.1) } else { b.1 == a.1 + 1 }
    };
    for run in saved.chunk_by(follows) {
        let (start, first) = run[0];
        step(start - at, &mut out);
        at = start + size(first) * run.len() as i32;
        match first.checked_sub(FIRST_DOUBLE) {
            Some(8) => out.push(0xd0 | (run.len() as u8 - 1)),
            Some(first) => out.extend([0xc9, (first as u8) << 4 | (run.len() as u8 - 1)]),
            None => pop_core(run.iter().fold(0, |list, reg| list | 1 << reg.1), &mut out),
        }
    }
    step(-at, &mut out);
    Some(out)
}

/// Bytes go into words from the top down.
fn words(bytes: &[u8]) -> impl Iterator<Item = u8> {
    bytes.chunks(4).flat_map(|word| (0..4).rev().map(|index| word.get(index).copied().unwrap_or(FINISH)))
}

/// The opcodes after a count of the further words that they fill, and after any bytes before that.
fn counted(before: &[u8], opcodes: &[u8]) -> Vec<u8> {
    words(&[before, &[((before.len() + opcodes.len()) / 4) as u8], opcodes].concat()).collect()
}

/// What follows the address of a function in the index.
pub(super) enum Description {
    Inline(Table),
    /// It lies in `.ARM.extab`.
    Apart(Table),
}

/// `language` has a personality routine and its data. Without that, one of the ABI's own does the work.
pub(super) fn describe(opcodes: Option<&[u8]>, language: Option<(Referent, Table)>) -> Description {
    let routine = |name| Filling::Named(Aim::Referent(Referent::Helper(HelperSymbol::External(name)), 0), NONE);
    let mut table = Table::default();
    match (opcodes, language) {
        (None, _) => table.bytes.extend(CANNOT_UNWIND.to_le_bytes()),
        (Some(opcodes), Some((personality, data))) => {
            table.add(4, Filling::Named(Aim::Referent(personality, 0), PREL31));
            table.bytes.extend(counted(&[], opcodes));
            table.append(data);
            return Description::Apart(table);
        }
        (Some(opcodes @ [_, _, _, _, ..]), None) => {
            table.add(0, routine("__aeabi_unwind_cpp_pr1"));
            table.bytes.extend(counted(&[0x81], opcodes).into_iter().chain([0; 4]));
            return Description::Apart(table);
        }
        (Some(opcodes), None) => {
            table.add(0, routine("__aeabi_unwind_cpp_pr0"));
            table.bytes.extend(words(&[&[0x80], opcodes].concat()));
        }
    }
    Description::Inline(table)
}

/// A word that leads to a function, or to its description.
pub(super) fn link(to: Aim) -> Table {
    let mut table = Table::default();
    table.add(4, Filling::Named(to, PREL31));
    table
}
