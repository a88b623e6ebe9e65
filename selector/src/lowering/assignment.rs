//! Gives each argument and result its place, by the target's `abi`.

use smallvec::SmallVec;
use tinsel_ir::mir::{Param, Passing, Signature, Ty};
use tinsel_ir::tables::{ArgumentFile, PhysReg, RuleSet, UnitSet};
use tinsel_ir::{Error, Machine, Result};

const MAX_STACK_BYTES: u64 = 1 << 29;

/// Where a part of a value travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    /// In a register.
    Reg(PhysReg),
    /// This many bytes above the stack pointer at the call.
    Stack(i32),
}

/// A piece of a parameter or result. The parts of one value have one type, and run from its lowest bits up.
///
/// What is passed `ByValue` has a part for each register that it starts in, and then one on the stack that stands for
/// the whole object. That offset is negative if there were registers: the callee's prologue must store them there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    /// The index of its parameter or result.
    pub index: u32,
    /// The value's own type, its lanes' type, or one of its file's carriers.
    pub ty: Ty,
    /// Where it travels.
    pub location: Location,
}

/// Where all the parameters, or all the results, of a signature travel.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Assignment {
    /// In the order of the values.
    pub(super) parts: SmallVec<[Part; 12]>,
    /// For each of the `abi`'s files, a bit for each register that is taken or skipped.
    taken: SmallVec<[u32; 4]>,
    /// How much of the stack they take.
    pub stack_bytes: u32,
}

impl Assignment {
    /// Where the parameters travel.
    ///
    /// # Errors
    /// If one of them cannot be passed.
    pub fn of_params(machine: &Machine, signature: &Signature) -> Result<Assignment> {
        match too_wide(&signature.params) {
            Some(ty) => Err(Error::new(format!("a value of type {ty} is too large to pass"))
                .note(format!("the limit is {} bits; pass its address", Ty::MAX_BITS))),
            None => Assigner::over(machine, signature, &signature.params, Passing::NextMember),
        }
    }

    /// The registers of the results, or `None` if they must be returned through memory.
    ///
    /// # Errors
    /// If one of them cannot be returned.
    pub fn of_results(machine: &Machine, signature: &Signature) -> Result<Option<Assignment>> {
        if too_wide(&signature.results).is_some() {
            return Ok(None);
        }
        let assignment = Assigner::over(machine, signature, &signature.results, Passing::Direct)?;
        Ok((assignment.stack_bytes == 0).then_some(assignment))
    }

    /// How many registers of the `abi`'s file with this index lie before the first that is left for further values.
    pub fn registers_taken(&self, file: usize) -> usize {
        (u32::BITS - self.taken[file].leading_zeros()) as usize
    }

    /// The offset of the next word, with the registers of a `homed` file counted as lying below the stack arguments.
    pub fn next_in_memory(&self, machine: &Machine) -> i32 {
        let (abi, last) = (machine.abi(), machine.abi().files.len() - 1);
        match abi.files[last].registers.len() - self.registers_taken(last) {
            left @ 1.. if abi.files[last].homed => -((left as u32 * abi.pointer.bytes()) as i32),
            _ => self.stack_bytes as i32,
        }
    }

    /// Each value's index with its parts.
    pub fn values(&self) -> impl Iterator<Item = (usize, &[Part])> {
        self.parts.chunk_by(|a, b| a.index == b.index).map(|parts| (parts[0].index as usize, parts))
    }

    /// The registers that carry something.
    pub(super) fn units(&self, rules: &RuleSet) -> UnitSet {
        self.parts.iter().fold(UnitSet::EMPTY, |units, part| match part.location {
            Location::Reg(reg) => units | rules.units(reg),
            Location::Stack(_) => units,
        })
    }
}

fn too_wide(values: &[Param]) -> Option<Ty> {
    values.iter().map(|value| value.ty).find(|ty| ty.bits() > Ty::MAX_BITS)
}

/// A value as so many parts of one type.
#[derive(Clone, Copy)]
struct Parts {
    ty: Ty,
    count: u32,
}

impl Parts {
    #[inline(always)]
    fn carrying(ty: Ty, file: &ArgumentFile) -> Parts {
        let wide_enough = file.carriers.iter().find(|carrier| carrier.bits() >= ty.bits());
        let carrier = *wide_enough.unwrap_or(&file.carriers[file.carriers.len() - 1]);
        Parts { ty: carrier, count: ty.bits().div_ceil(carrier.bits()) }
    }
}

/// Hands out registers and stack to values in order.
struct Assigner<'a> {
    machine: &'a Machine,
    signature: &'a Signature,
    files: &'static [ArgumentFile],
    /// The size of a pointer, and so of a place on the stack.
    word: u32,
    are_results: bool,
    /// The value whose turn it is.
    index: u32,
    /// The end of what is on the stack, which may be past the limit.
    stack_end: u64,
    out: Assignment,
}

impl Assigner<'_> {
    /// Each value that is passed as `continued` belongs to the aggregate before it.
    fn over(machine: &Machine, signature: &Signature, values: &[Param], continued: Passing) -> Result<Assignment> {
        let (files, word) = (machine.abi().files, machine.abi().pointer.bytes());
        let out = Assignment { taken: SmallVec::from_elem(0, files.len()), ..Assignment::default() };
        let mut assigner = Assigner {
            machine,
            signature,
            files,
            word,
            are_results: continued == Passing::Direct,
            index: 0,
            stack_end: 0,
            out,
        };
        for members in values.chunk_by(|_, next| next.passing == continued) {
            for members in members.chunks(if assigner.stay_together(members) { members.len() } else { 1 }) {
                assigner.assign(members)?;
            }
        }
        if assigner.stack_end > MAX_STACK_BYTES {
            return Err(Error::new("the arguments need more than 512 MiB of stack"));
        }
        Ok(Assignment { stack_bytes: assigner.stack_end as u32, ..assigner.out })
    }

    /// The index of the file that takes a type.
    #[inline(always)]
    fn file_of(&self, ty: Ty) -> usize {
        self.machine.argument_file(ty, self.signature.convention, self.signature.variadic.is_some())
    }

    fn stay_together(&self, members: &[Param]) -> bool {
        let [first, _, ..] = members else { return true };
        let file = &self.files[self.file_of(first.ty)];
        let goes_by_size = first.ty.is_vector() && !file.vector_bits.is_empty();
        let is_alike = |other: &Param| {
            other.ty == first.ty || goes_by_size && other.ty.is_vector() && other.ty.bits() == first.ty.bits()
        };
        members.len() <= file.members as usize && members.iter().all(is_alike)
    }

    fn assign(&mut self, members: &[Param]) -> Result<()> {
        let (first, abi) = (&members[0], self.machine.abi());
        let natural =
            if let Passing::ByValue(_) = first.passing { self.word } else { first.ty.bytes().next_power_of_two() };
        let align = first.stack_align.map_or(natural, |align| align.bytes()).clamp(self.word, abi.stack_align);
        let file = self.file_of(first.ty);
        if file + 1 < self.files.len() && self.machine.absent().overlaps(self.files[file].units) {
            return Err(Error::new("the hard-float calling convention needs a floating-point unit")
                .note("add one to the CPU's features, or use a triple that does not end in `hf`"));
        }
        match (first.passing, abi.result_address) {
            (Passing::ResultAddress, Some(reg)) => self.add(abi.pointer, Location::Reg(reg)),
            (Passing::ByValue(size), _) => self.object(
                size,
                first.align.bytes().clamp(align, if abi.aligns_objects { u32::MAX } else { abi.stack_align }),
            ),
            _ => return self.values(members, file, align),
        }
        self.index += 1;
        Ok(())
    }

    fn add(&mut self, ty: Ty, location: Location) {
        self.out.parts.push(Part { index: self.index, ty, location });
    }

    fn registers(&self, file: &ArgumentFile) -> &'static [PhysReg] {
        if self.are_results { file.results } else { file.registers }
    }

    fn register_bits(&self, file: &ArgumentFile) -> u32 {
        self.machine.rules.register(file.results[0]).bits.into()
    }

    fn is_banked(&self, ty: Ty, among: UnitSet) -> bool {
        let rules = self.machine.rules;
        let line = rules.banks.iter().position(|bank| bank.types.contains(ty) && self.machine.has(bank.needs));
        line.is_some_and(|line| rules.roles.banked[line].0.overlaps(among))
    }

    fn parts_in_registers(&self, ty: Ty, file: &ArgumentFile) -> Parts {
        let lane = ty.element();
        if !ty.is_scalar() && self.is_banked(ty, file.units) {
            Parts { ty, count: 1 }
        } else if lane.is_float() && lane.bits() >= self.register_bits(file) && self.is_banked(lane, file.units) {
            Parts { ty: lane, count: ty.lanes() }
        } else {
            Parts::carrying(ty, file)
        }
    }

    fn parts_on_stack(&self, ty: Ty, file: &ArgumentFile) -> Parts {
        let fills_words = ty.is_float() && ty.bytes() >= self.word;
        let is_whole = fills_words || !ty.is_scalar() && self.is_banked(ty, self.machine.rules.roles.general);
        if is_whole { Parts { ty, count: 1 } } else { Parts::carrying(ty, file) }
    }

    /// Takes a run of registers that starts at a multiple of `step`, and gives the indices of as many as there are.
    /// What does not fit as a whole leaves none for the values after it, unless the file says so.
    #[inline(always)]
    fn take(&mut self, index: usize, wanted: u64, step: u32) -> std::ops::Range<u32> {
        let (file, taken) = (&self.files[index], u64::from(self.out.taken[index]));
        let (count, below) = (self.registers(file).len() as u32, |end: u32| (1u64 << end) - 1);
        let lowest =
            if file.back_fill { 0 } else { (u64::BITS - taken.leading_zeros()).next_multiple_of(step).min(count) };
        let fits = |start: &u32| u64::from(*start) + wanted <= count.into();
        let run = |start: u32| below(wanted as u32) << start;
        let start = match file.back_fill {
            true => (0..=count).step_by(step as usize).take_while(fits).find(|&start| run(start) & taken == 0),
            false => Some(lowest).filter(fits),
        };
        if let Some(start) = start {
            let end = start + wanted as u32;
            self.out.taken[index] |= if file.back_fill { run(start) } else { below(end) } as u32;
            return start..end;
        }
        if !file.leaves_rest {
            self.out.taken[index] = below(count) as u32;
        }
        // Only the first thing on the stack can start in registers.
        if file.homed && self.stack_end == 0 { lowest..count } else { count..count }
    }

    fn step(&self, file: &ArgumentFile, align: u32) -> u32 {
        if file.even && align > self.word { 2 } else { 1 }
    }

    /// The register that is made of some of a file's.
    fn register(&self, file: &ArgumentFile, first: u32, count: u32) -> Result<PhysReg> {
        let (rules, own) = (self.machine.rules, &self.registers(file)[first as usize..][..count as usize]);
        let [_, _, ..] = own else { return Ok(own[0]) };
        let units = own.iter().fold(UnitSet::EMPTY, |all, &reg| all | rules.units(reg));
        let whole = rules.registers.iter().position(|reg| reg.units == units).map(|index| PhysReg(index as u8));
        whole.ok_or_else(|| {
            Error::new(format!("no register is made of the {count} from {}", rules.register(own[0]).name))
        })
    }

    fn values(&mut self, members: &[Param], index: usize, align: u32) -> Result<()> {
        let (file, bits) = (&self.files[index], self.register_bits(&self.files[index]));
        let each = members[0].ty.bits().div_ceil(bits);
        let step = if file.back_fill { each.next_power_of_two() } else { self.step(file, align) };
        let mut registers = self.take(index, u64::from(each) * members.len() as u64, step);
        if registers.is_empty() {
            self.stack_end = self.stack_end.next_multiple_of(align.into());
        }
        for member in members {
            let here = each.min(registers.end - registers.start);
            let parts = match here {
                0 => self.parts_on_stack(member.ty, file),
                _ if here == each => self.parts_in_registers(member.ty, file),
                _ => Parts::carrying(member.ty, file),
            };
            let span = parts.ty.bits().div_ceil(bits);
            for _ in 0..parts.count {
                if registers.is_empty() {
                    self.add(parts.ty, Location::Stack(self.stack_end as i32));
                    self.stack_end += u64::from(parts.ty.bytes());
                } else {
                    self.add(parts.ty, Location::Reg(self.register(file, registers.start, span)?));
                    registers.start += span;
                }
            }
            self.index += 1;
        }
        self.stack_end = self.stack_end.next_multiple_of(self.word.into());
        Ok(())
    }

    /// A copy of memory, which can start in registers only if those count as memory.
    fn object(&mut self, size: u32, align: u32) {
        let (index, pointer) = (self.files.len() - 1, self.machine.abi().pointer);
        let (file, words) = (&self.files[index], u64::from(size.div_ceil(self.word)));
        let count = file.registers.len() as u32;
        let registers = if file.homed { self.take(index, words, self.step(file, align)) } else { count..count };
        let start = match count - registers.start {
            0 => {
                self.stack_end = self.stack_end.next_multiple_of(align.into());
                self.stack_end as i32
            }
            below => -((below * self.word) as i32),
        };
        self.stack_end += u64::from(self.word) * (words - registers.len() as u64);
        registers.for_each(|number| self.add(pointer.to_integer(), Location::Reg(file.registers[number as usize])));
        self.add(pointer, Location::Stack(start));
    }
}
