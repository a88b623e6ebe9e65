//! Memory, strings, the heap and ways to stop, from the C library.

use rustc_hash::FxHashMap;

use super::Kind::{Pointer, Size};
use super::{INT, Library};
use crate::fault::Run;
use crate::memory::Zone;
use crate::word::Word;
use crate::{Fault, FaultKind, Simulator};

const HEAP_ALIGN: u32 = 8;

/// What `malloc` has handed out.
#[derive(Default)]
pub struct Heap {
    sizes: FxHashMap<u64, u64>,
    /// Freed blocks, by the power of two that they have room for.
    free: FxHashMap<u64, Vec<u64>>,
}

impl Simulator<'_> {
    /// The bytes up to a zero, or the first `most`.
    pub(super) fn string(&mut self, address: u64, most: u64) -> Run<Vec<u8>> {
        let mut bytes = Vec::new();
        while (bytes.len() as u64) < most {
            match self.byte(address + bytes.len() as u64)? {
                0 => break,
                byte => bytes.push(byte),
            }
        }
        Ok(bytes)
    }

    fn byte(&mut self, address: u64) -> Run<u8> {
        self.spend(1)?;
        let byte = self.memory.load_word(address, 1)?;
        Ok(self.known(&[byte])? as u8)
    }

    pub(super) fn compare(&mut self, a: u64, b: u64, most: u64, stops_at_zero: bool) -> Run<u64> {
        for offset in 0..most {
            let (x, y) = (self.byte(a + offset)?, self.byte(b + offset)?);
            if x != y || stops_at_zero && x == 0 {
                return Ok((i64::from(x) - i64::from(y)) as u64);
            }
        }
        Ok(0)
    }

    pub(super) fn copy(&mut self, to: u64, from: u64, size: u64, may_overlap: bool) -> Run<u64> {
        self.spend(size / 4)?;
        match size {
            0 => {}
            _ if may_overlap => self.memory.copy(to, from, size)?,
            _ => self.memory.copy_apart(to, from, size)?,
        }
        Ok(to)
    }

    fn fill(&mut self, to: u64, byte: u64, size: u64) -> Run<u64> {
        self.spend(size / 4)?;
        if size != 0 {
            self.memory.fill(to, Word::new(byte.into(), 8), size)?;
        }
        Ok(to)
    }

    /// Null if there is no room.
    fn malloc(&mut self, size: u64) -> u64 {
        let room = size.max(HEAP_ALIGN.into()).checked_next_power_of_two().unwrap_or(size);
        let reused = self.heap.free.get_mut(&room).and_then(Vec::pop);
        let Some(address) = reused.or_else(|| self.memory.reserve(Zone::Heap, room, HEAP_ALIGN).ok()) else { return 0 };
        self.memory.add_object(address, size.next_multiple_of(HEAP_ALIGN.into()));
        self.heap.sizes.insert(address, size);
        address
    }

    fn free(&mut self, address: u64) -> Run<u64> {
        if address != 0 {
            let size = self.heap.sizes.remove(&address);
            let size = size
                .ok_or_else(|| Fault::new(FaultKind::Memory, format!("{address:#x} is freed, but is not allocated")))?;
            self.memory.remove_object(address);
            self.heap.free.entry(size.max(HEAP_ALIGN.into()).next_power_of_two()).or_default().push(address);
        }
        Ok(0)
    }
}

pub fn add_to(library: &mut Library) {
    add_block_operations(library);
    add_strings(library);
    library.acting("malloc", &[Size], &[Pointer], |simulator, x| Ok(simulator.malloc(x[0])));
    library.acting("free", &[Pointer], &[], |simulator, x| simulator.free(x[0]));
    library.acting("calloc", &[Size, Size], &[Pointer], |simulator, x| {
        match simulator.malloc(x[0].saturating_mul(x[1])) {
            0 => Ok(0),
            address => simulator.fill(address, 0, x[0] * x[1]),
        }
    });
    library.acting("realloc", &[Pointer, Size], &[Pointer], |simulator, x| {
        let (kept, address) = (simulator.heap.sizes.get(&x[0]).map_or(0, |&old| old.min(x[1])), simulator.malloc(x[1]));
        if address != 0 {
            simulator.copy(address, x[0], kept, false)?;
            simulator.free(x[0])?;
        }
        Ok(address)
    });
    library.acting("abs", &[INT], &[INT], |_, x| Ok((x[0] as i32).unsigned_abs().into()));
    library.acting("exit", &[INT], &[], |_, x| {
        Err(Fault::new(FaultKind::Exit(x[0] as i32), format!("the program exited with status {}", x[0] as i32)))
    });
    for name in ["abort", "__assert_fail", "__stack_chk_fail"] {
        library.acting(name, &[], &[], move |_, _| {
            Err(Fault::new(FaultKind::Trap, format!("the program called `{name}`")))
        });
    }
}

fn add_block_operations(library: &mut Library) {
    library.acting("memset", &[Pointer, INT, Size], &[Pointer], |simulator, x| simulator.fill(x[0], x[1], x[2]));
    for (name, may_overlap) in [("memcpy", false), ("memmove", true)] {
        library.acting(name, &[Pointer, Pointer, Size], &[Pointer], move |simulator, x| {
            simulator.copy(x[0], x[1], x[2], may_overlap)
        });
    }
    for (suffix, align) in [("", 1), ("4", 4), ("8", 8)] {
        let aligned = move |address: u64| match address % align {
            0 => Ok(address),
            _ => Err(Fault::new(
                FaultKind::Alignment,
                format!("the helper needs alignment {align}, but the address is {address:#x}"),
            )),
        };
        for (name, may_overlap) in [("memcpy", false), ("memmove", true)] {
            library.acting(&format!("__aeabi_{name}{suffix}"), &[Pointer, Pointer, Size], &[], move |simulator, x| {
                if x[2] == 0 { Ok(0) } else { simulator.copy(aligned(x[0])?, aligned(x[1])?, x[2], may_overlap) }
            });
        }
        let fill = move |simulator: &mut Simulator, to, byte, size| {
            if size == 0 { Ok(0) } else { simulator.fill(aligned(to)?, byte, size) }
        };
        library.acting(&format!("__aeabi_memset{suffix}"), &[Pointer, Size, INT], &[], move |simulator, x| {
            fill(simulator, x[0], x[2], x[1])
        });
        library.acting(&format!("__aeabi_memclr{suffix}"), &[Pointer, Size], &[], move |simulator, x| {
            fill(simulator, x[0], 0, x[1])
        });
    }
}

fn add_strings(library: &mut Library) {
    for (name, stops_at_zero) in [("memcmp", false), ("bcmp", false), ("strncmp", true)] {
        library.acting(name, &[Pointer, Pointer, Size], &[INT], move |simulator, x| {
            simulator.compare(x[0], x[1], x[2], stops_at_zero)
        });
    }
    library.acting("strcmp", &[Pointer, Pointer], &[INT], |simulator, x| simulator.compare(x[0], x[1], u64::MAX, true));
    library.acting("strlen", &[Pointer], &[Size], |simulator, x| Ok(simulator.string(x[0], u64::MAX)?.len() as u64));
    library.acting("strcpy", &[Pointer, Pointer], &[Pointer], |simulator, x| {
        let length = simulator.string(x[1], u64::MAX)?.len() as u64;
        simulator.copy(x[0], x[1], length + 1, false)
    });
    library.acting("strchr", &[Pointer, INT], &[Pointer], |simulator, x| {
        let found = simulator.string(x[0], u64::MAX)?.into_iter().chain([0]).position(|byte| byte == x[1] as u8);
        Ok(found.map_or(0, |offset| x[0] + offset as u64))
    });
}
