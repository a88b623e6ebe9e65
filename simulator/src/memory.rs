//! A sparse address space whose objects have gaps between them, so that an access that strays faults.

use std::collections::BTreeMap;
use std::ops::Range;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use crate::fault::Run;
use crate::samples::{self, Style};
use crate::word::{Word, Words, repack, zeros};
use crate::{Fault, FaultKind};

const PAGE: u64 = 64;
const MAX_PAGES: usize = (256 << 20) / PAGE as usize;
const GAP: u64 = 16;

#[derive(Clone)]
struct Page {
    bytes: [u8; PAGE as usize],
    undefined: [u8; PAGE as usize],
    /// A bit for each byte.
    poison: u64,
}

/// A part of the address space. Whatever is in none is seeded memory, or unmapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    /// Globals that a 16-bit pointer can reach.
    Near,
    Data,
    Heap,
    /// Stack objects that have no place in a frame yet.
    Locals,
    Stack,
}

const ZONES: [Zone; 5] = [Zone::Near, Zone::Data, Zone::Heap, Zone::Locals, Zone::Stack];

/// Neither half of a global's address is zero, so that both must be made.
const BOUNDS: [Range<u64>; 5] = [
    0x200..0x8000,
    0x2041_8000..0x2c00_0000,
    0x2c00_0000..0x3c00_0000,
    0x3c00_0000..0x3f00_0000,
    0x3f00_0000..0x3f80_0000,
];
const SMALL_BOUNDS: [Range<u64>; 5] = [0x200..0x800, 0x800..0x4000, 0x4000..0x5000, 0x5000..0x6800, 0x6800..0x8000];

#[derive(Clone, Copy)]
struct Object {
    end: u64,
    is_constant: bool,
}

/// One access to globals or seeded memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Touch {
    pub address: u64,
    pub size: u64,
    pub writes: bool,
}

#[derive(Clone)]
pub struct Memory {
    pages: FxHashMap<u64, Box<Page>>,
    objects: BTreeMap<u64, Object>,
    bounds: &'static [Range<u64>; 5],
    next: [u64; 5],
    /// Set if all outside the zones can be accessed and holds seeded values.
    seed: Option<(u64, Style)>,
    /// Kept only with a seed.
    pub touches: Vec<Touch>,
    pub has_had_locals: bool,
    /// The stack pointer. An interrupt may overwrite the stack below it at any time.
    pub stack_floor: u64,
}

impl Memory {
    pub fn new(pointer_bits: u32) -> Memory {
        let bounds = if pointer_bits == 16 { &SMALL_BOUNDS } else { &BOUNDS };
        let stack = &bounds[Zone::Stack as usize];
        let objects = BTreeMap::from([(stack.start, Object { end: stack.end, is_constant: false })]);
        let next = bounds.each_ref().map(|zone| zone.start);
        Memory {
            pages: FxHashMap::default(),
            objects,
            bounds,
            next,
            seed: None,
            touches: Vec::new(),
            has_had_locals: false,
            stack_floor: 0,
        }
    }

    pub fn seed(&mut self, seed: u64, style: Style) {
        self.seed = Some((seed, style));
    }

    pub fn bounds(&self, zone: Zone) -> Range<u64> {
        self.bounds[zone as usize].clone()
    }

    pub fn zone_of(&self, address: u64) -> Option<Zone> {
        self.bounds.iter().position(|zone| zone.contains(&address)).map(|index| ZONES[index])
    }

    /// An address that nothing else has, with no object there.
    pub fn reserve(&mut self, zone: Zone, size: u64, align: u32) -> Run<u64> {
        // No more aligned than asked, so that code which assumes more faults.
        let align = u64::from(align);
        let start = (self.next[zone as usize] + GAP).next_multiple_of(align) | align;
        let end = start.checked_add(size).filter(|&end| end < self.bounds(zone).end);
        let what = if zone == Zone::Locals { "the stack" } else { "the simulator's memory" };
        self.next[zone as usize] = end.ok_or_else(|| Fault::new(FaultKind::Limit, format!("{what} is full")))?;
        Ok(start)
    }

    /// A new object. Its size is rounded up to its alignment, since an aligned load may be widened.
    pub fn allocate(&mut self, zone: Zone, size: u64, align: u32) -> Run<u64> {
        let size = size.checked_next_multiple_of(align.min(16).into()).unwrap_or(size);
        let start = self.reserve(zone, size, align)?;
        self.add_object(start, size);
        self.has_had_locals |= zone == Zone::Locals;
        Ok(start)
    }

    pub fn add_object(&mut self, start: u64, size: u64) {
        self.objects.insert(start, Object { end: start + size, is_constant: false });
    }

    /// Removes the object that starts here, and gives its size.
    pub fn remove_object(&mut self, start: u64) -> Option<u64> {
        self.objects.remove(&start).map(|object| object.end - start)
    }

    /// The bytes of the object that starts here.
    pub fn object(&self, start: u64) -> Option<Range<u64>> {
        self.objects.get(&start).map(|object| start..object.end)
    }

    pub fn make_constant(&mut self, start: u64) {
        self.objects.entry(start).and_modify(|object| object.is_constant = true);
    }

    pub fn locals_mark(&self) -> u64 {
        self.next[Zone::Locals as usize]
    }

    /// Frees the locals allocated since a mark, and forgets what they held.
    pub fn release_locals(&mut self, mark: u64) {
        let top = self.locals_mark();
        if mark >= top || self.zone_of(mark) != Some(Zone::Locals) {
            return;
        }
        while let Some((&start, _)) = self.objects.range(mark..=top).next() {
            self.objects.remove(&start);
        }
        for number in mark / PAGE..=top / PAGE {
            if let Some(page) = self.pages.get_mut(&number) {
                page.undefined[mark.saturating_sub(number * PAGE) as usize..].fill(u8::MAX);
            }
        }
        self.next[Zone::Locals as usize] = mark;
    }

    /// Checks that an access is allowed.
    pub fn touch(&mut self, address: u64, size: u64, writes: bool) -> Run {
        let end = address.saturating_add(size);
        let object =
            self.objects.range(..=address).next_back().map(|found| *found.1).filter(|object| end <= object.end);
        let is_seeded = || {
            let is_outside = |zone: &Range<u64>| end <= zone.start || zone.end <= address;
            self.seed.is_some() && address >= self.bounds[0].end && self.bounds.iter().all(is_outside)
        };
        let problem = match object {
            Some(object) if writes && object.is_constant => Some("changes a constant"),
            Some(_) if address < self.stack_floor && self.bounds(Zone::Stack).contains(&address) => {
                Some("is below the stack pointer")
            }
            None if !is_seeded() => Some("is not inside an object"),
            _ => None,
        };
        if let Some(problem) = problem {
            let access = if writes { "store" } else { "load" };
            return Err(Fault::new(FaultKind::Memory, format!("a {size}-byte {access} at {address:#x} {problem}")));
        }
        if self.pages.len() > MAX_PAGES {
            return Err(Fault::new(FaultKind::Limit, "the simulator's memory is full"));
        }
        if self.seed.is_some() && matches!(self.zone_of(address), None | Some(Zone::Near | Zone::Data)) {
            self.touches.push(Touch { address, size, writes });
        }
        Ok(())
    }

    fn page(&mut self, address: u64) -> &mut Page {
        let (number, bounds, seed) = (address / PAGE, self.bounds, self.seed);
        self.pages.entry(number).or_insert_with(|| {
            let mut page = Box::new(Page { bytes: [0; _], undefined: [0; _], poison: 0 });
            let zone = bounds.iter().position(|zone| zone.contains(&address)).map(|index| ZONES[index]);
            let mut rng = Rng::with_seed(number ^ seed.map_or(0, |seed| seed.0));
            match (zone, seed) {
                (Some(Zone::Near | Zone::Data), _) => {}
                (None, Some((_, style))) => {
                    for chunk in page.bytes.chunks_exact_mut(8) {
                        chunk.copy_from_slice(&samples::memory(style, &mut rng).to_le_bytes());
                    }
                }
                _ => {
                    rng.fill(&mut page.bytes);
                    page.undefined.fill(u8::MAX);
                }
            }
            page
        })
    }

    /// Up to 16 bytes, with no check.
    pub fn peek(&mut self, address: u64, size: u32) -> Word {
        let (at, inside) = ((address % PAGE) as usize, size.min((PAGE - address % PAGE) as u32));
        let page = self.page(address);
        let number = |bytes: &[u8]| {
            let mut all = [0; 16];
            all[..inside as usize].copy_from_slice(&bytes[at..][..inside as usize]);
            u128::from_le_bytes(all)
        };
        let poison = page.poison >> at & ((1 << inside) - 1) != 0;
        let word = Word { bits: number(&page.bytes), undefined: number(&page.undefined), width: 8 * inside, poison };
        if inside == size { word } else { word.below(self.peek(address.wrapping_add(inside.into()), size - inside)) }
    }

    /// Writes a word of whole bytes, with no check.
    pub fn poke(&mut self, address: u64, word: Word) {
        let (at, inside) = ((address % PAGE) as usize, (word.width / 8).min((PAGE - address % PAGE) as u32));
        let (page, count, mask) = (self.page(address), inside as usize, ((1 << inside) - 1) << at);
        page.bytes[at..][..count].copy_from_slice(&word.bits.to_le_bytes()[..count]);
        page.undefined[at..][..count].copy_from_slice(&word.undefined.to_le_bytes()[..count]);
        page.poison = if word.poison { page.poison | mask } else { page.poison & !mask };
        if 8 * inside < word.width {
            self.poke(address.wrapping_add(inside.into()), word.slice(8 * inside, word.width - 8 * inside));
        }
    }

    pub fn load_word(&mut self, address: u64, size: u32) -> Run<Word> {
        self.touch(address, size.into(), false)?;
        Ok(self.peek(address, size))
    }

    pub fn store_word(&mut self, address: u64, word: Word) -> Run {
        self.touch(address, (word.width / 8).into(), true)?;
        self.poke(address, word);
        Ok(())
    }

    /// A word for each byte, so that poison stays where it is.
    pub fn load_bytes(&mut self, address: u64, size: u64) -> Run<Words> {
        self.touch(address, size, false)?;
        Ok((0..size).map(|offset| self.peek(address + offset, 1)).collect())
    }

    /// Stores words cut, or padded with zeros, to `size` bytes.
    pub fn store(&mut self, address: u64, size: u32, words: &[Word]) -> Run {
        self.touch(address, size.into(), true)?;
        match words {
            [word] if word.width == 8 * size => self.poke(address, *word),
            _ => (address..).zip(repack(words, (0..size).map(|_| 8), zeros)).for_each(|(at, byte)| self.poke(at, byte)),
        }
        Ok(())
    }

    pub fn store_bytes(&mut self, address: u64, bytes: &[u8]) -> Run {
        self.touch(address, bytes.len() as u64, true)?;
        (address..).zip(bytes).for_each(|(at, &byte)| self.poke(at, Word::new(byte.into(), 8)));
        Ok(())
    }

    /// C's `memmove`.
    pub fn copy(&mut self, to: u64, from: u64, size: u64) -> Run {
        self.touch(from, size, false)?;
        self.touch(to, size, true)?;
        for step in 0..size {
            let offset = if to <= from { step } else { size - 1 - step };
            let byte = self.peek(from + offset, 1);
            self.poke(to + offset, byte);
        }
        Ok(())
    }

    /// C's `memcpy`. The two may be the very same bytes, as when a struct is assigned to itself.
    pub fn copy_apart(&mut self, to: u64, from: u64, size: u64) -> Run {
        if (1..size).contains(&to.abs_diff(from)) {
            return Err(Fault::undefined("the source and destination of a copy overlap"));
        }
        self.copy(to, from, size)
    }

    pub fn fill(&mut self, to: u64, byte: Word, size: u64) -> Run {
        self.touch(to, size, true)?;
        (0..size).for_each(|offset| self.poke(to + offset, byte));
        Ok(())
    }
}
