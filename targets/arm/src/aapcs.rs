//! The Procedure Call Standard for the Arm Architecture, and its variant that passes floats in the unit's registers.

use tinsel_ir::mir::{Align, Convention, Cursor, Function, Operand, Param, Passing, Signature, Ty};
use tinsel_ir::tables::{RuleSet, UnitSet};
use tinsel_ir::{Error, Machine, Result, op as generic};
use tinsel_patterns::arm::{feature, op, reg};
use tinsel_selector::lowering::{Assignment, CallingConvention, Location, Part};

use crate::registers::{CALL_CLOBBERED, POINTER};
use crate::vectors::is_native;

pub(crate) const STACK_ALIGN: Align = Align::of(8);
/// How many core registers carry arguments.
const CORE_ARGUMENTS: u32 = 4;
/// The most members of an aggregate that travels in the floating-point registers.
const MAX_HOMOGENEOUS: usize = 4;
const MAX_STACK_BYTES: u32 = 1 << 29;

/// The calling convention on one CPU.
#[derive(Clone, Copy)]
pub(crate) struct Aapcs(pub Machine);

impl Aapcs {
    /// Where the first unnamed argument of a variadic function lies, once the prologue has stored the registers.
    pub fn first_unnamed(&self, signature: &Signature) -> Result<i32> {
        Ok(self.assign(signature, &signature.params, Passing::NextMember)?.next_in_memory())
    }

    /// Each value that is passed as `continued` belongs to the aggregate before it.
    fn assign(&self, signature: &Signature, values: &[Param], continued: Passing) -> Result<Assigner> {
        let uses_unit = signature.variadic.is_none()
            && match signature.convention {
                Convention::C => self.0.has(feature::HARD_FLOAT),
                convention => convention == Convention::HardFloat,
            };
        let mut assigner = Assigner {
            out: Assignment::default(),
            index: 0,
            next_core: 0,
            free_singles: u16::MAX,
            has_doubles: self.0.has(feature::FP64),
            has_vectors: self.0.has(feature::MVE),
        };
        let float_size = |param: &Param| singles_in(param.ty).filter(|_| uses_unit);
        for members in values.chunk_by(|_, next| next.passing == continued) {
            let first = &members[0];
            if !self.0.has(feature::FP32) && members.iter().any(|param| float_size(param).is_some()) {
                return Err(Error::new("the hard-float calling convention needs a floating-point unit")
                    .note("add one, as with `+vfp4d16sp`, or use a triple that does not end in `hf`"));
            }
            let is_alike = |param: &Param| match float_size(first) {
                None => param.ty == first.ty,
                size => float_size(param) == size && param.ty.is_vector() == first.ty.is_vector(),
            };
            let is_whole =
                members.iter().all(is_alike) && (float_size(first).is_none() || members.len() <= MAX_HOMOGENEOUS);
            for members in members.chunks(if is_whole { members.len() } else { 1 }) {
                match (members[0].passing, float_size(&members[0])) {
                    (Passing::ByValue(size), _) if size <= MAX_STACK_BYTES => assigner.object(size, members[0].align),
                    (Passing::ByValue(_), _) => assigner.out.stack_bytes = u32::MAX,
                    (_, Some(singles)) => assigner.floats(members, singles),
                    (_, None) => assigner.integers(members),
                }
                if assigner.out.stack_bytes > MAX_STACK_BYTES {
                    return Err(Error::new("the arguments need more than 512 MiB of stack"));
                }
            }
        }
        Ok(assigner)
    }

    /// The callee, as a value if it cannot be reached by name.
    fn reach(&self, cursor: &mut Cursor, callee: Operand) -> Operand {
        let is_plain_name = matches!(callee, Operand::Symbol(_, 0) | Operand::Helper(_));
        if callee.value().is_some() || is_plain_name && !self.0.has(feature::LONG_CALLS) {
            return callee;
        }
        cursor.compute(generic::G_GLOBAL_VALUE, POINTER, &[callee]).into()
    }
}

impl CallingConvention for Aapcs {
    fn rules(&self) -> &'static RuleSet {
        self.0.rules
    }

    fn pointer(&self) -> Ty {
        POINTER
    }

    fn stack_align(&self) -> Align {
        STACK_ALIGN
    }

    fn params(&self, signature: &Signature) -> Result<Assignment> {
        Ok(self.assign(signature, &signature.params, Passing::NextMember)?.out)
    }

    fn results(&self, signature: &Signature) -> Result<Option<Assignment>> {
        let assignment = self.assign(signature, &signature.results, Passing::Direct)?.out;
        Ok((assignment.stack_bytes == 0).then_some(assignment))
    }

    fn call(&self, cursor: &mut Cursor, callee: Operand, reads: UnitSet) {
        let callee = self.reach(cursor, callee);
        let opcode = if callee.value().is_some() { op::BLX } else { op::BL };
        cursor.emit(opcode, 0, &[callee, Operand::reads(reads), Operand::writes(CALL_CLOBBERED)]);
    }

    fn tail_call(&self, cursor: &mut Cursor, callee: Operand, reads: UnitSet) {
        let (opcode, callee) = match self.reach(cursor, callee) {
            Operand::Value(address) => {
                cursor.copy(reg::R12, address);
                (op::TailBX, reg::R12.into())
            }
            name => (op::TailB, name),
        };
        cursor.emit(opcode, 0, &[callee, Operand::reads(reads)]);
    }

    fn allows_tail_calls(&self, function: &Function) -> bool {
        function.attributes.interrupt.is_none()
    }

    fn leave(&self, cursor: &mut Cursor, reads: UnitSet) {
        cursor.emit(op::RET, 0, &[Operand::reads(reads)]);
    }
}

/// How many single-precision registers a type takes, if the variant passes it in those.
fn singles_in(ty: Ty) -> Option<u32> {
    match ty.bits() {
        64 | 128 if ty.is_vector() => Some(ty.bits() / 32),
        16 | 32 | 64 if ty.is_float() => Some(ty.bits().div_ceil(32)),
        _ => None,
    }
}

fn words_in(ty: Ty) -> u32 {
    ty.bits().div_ceil(32)
}

fn needs_doubleword(param: &Param) -> bool {
    param.stack_align.map_or(param.ty.bits() > 32, |align| align >= STACK_ALIGN)
}

/// Hands out registers and stack to values in order.
struct Assigner {
    out: Assignment,
    /// The value whose turn it is.
    index: u32,
    next_core: u32,
    free_singles: u16,
    has_doubles: bool,
    has_vectors: bool,
}

impl Assigner {
    fn add(&mut self, ty: Ty, location: Location) {
        self.out.parts.push(Part::new(self.index, ty, location));
    }

    /// The place of the next word, with the core registers counted as lying just below the stack arguments.
    fn next_in_memory(&self) -> i32 {
        if self.next_core < CORE_ARGUMENTS {
            -4 * (CORE_ARGUMENTS - self.next_core) as i32
        } else {
            self.out.stack_bytes as i32
        }
    }

    /// Skips what a value of so many words cannot use.
    fn start_in_core(&mut self, words: u32, doubleword: bool) {
        if doubleword {
            self.next_core = self.next_core.next_multiple_of(2);
        }
        // Only the first thing on the stack can start in registers.
        if self.next_core + words > CORE_ARGUMENTS && self.out.stack_bytes > 0 {
            self.next_core = CORE_ARGUMENTS;
        }
        if self.next_core == CORE_ARGUMENTS {
            self.start_on_stack(doubleword);
        }
    }

    fn start_on_stack(&mut self, doubleword: bool) {
        self.out.stack_bytes = self.out.stack_bytes.next_multiple_of(if doubleword { 8 } else { 4 });
    }

    fn add_in_core(&mut self, ty: Ty) {
        self.add(ty, Location::Reg(reg::R0.nth(self.next_core)));
        self.next_core += 1;
    }

    /// Adds the last `words` of a value.
    fn add_on_stack(&mut self, ty: Ty, words: u32) {
        let fits_a_register = matches!(ty, Ty::F32 | Ty::F64 | POINTER) || self.has_vectors && is_native(ty);
        let is_whole = words == words_in(ty) && fits_a_register;
        let (part, count) = if is_whole { (ty, 1) } else { (Ty::S32, words) };
        for _ in 0..count {
            self.add(part, Location::Stack(self.out.stack_bytes as i32));
            self.out.stack_bytes += part.bytes();
        }
    }

    fn integers(&mut self, members: &[Param]) {
        let (ty, words) = (members[0].ty, words_in(members[0].ty));
        self.start_in_core(words * members.len() as u32, needs_doubleword(&members[0]));
        for _ in members {
            let in_core = words.min(CORE_ARGUMENTS - self.next_core);
            (0..in_core).for_each(|_| self.add_in_core(if ty == POINTER { ty } else { Ty::S32 }));
            self.add_on_stack(ty, words - in_core);
            self.index += 1;
        }
    }

    fn object(&mut self, size: u32, align: Align) {
        let words = size.div_ceil(4);
        self.start_in_core(words, align >= STACK_ALIGN);
        let (start, in_core) = (self.next_in_memory(), words.min(CORE_ARGUMENTS - self.next_core));
        (0..in_core).for_each(|_| self.add_in_core(Ty::S32));
        self.add(POINTER, Location::Stack(start));
        self.out.stack_bytes += 4 * (words - in_core);
        self.index += 1;
    }

    /// The members take the lowest run of free registers, even one that earlier values have skipped.
    fn floats(&mut self, members: &[Param], singles: u32) {
        let length = singles * members.len() as u32;
        let run = |first: u32| (((1u32 << length) - 1) << first) as u16;
        let first = (0..=16 - length).step_by(singles as usize).find(|&first| run(first) & !self.free_singles == 0);
        self.free_singles &= first.map_or(0, |first| !run(first));
        if first.is_none() {
            self.start_on_stack(needs_doubleword(&members[0]));
        }
        for (place, member) in (0..).zip(members) {
            match (first.map(|first| first + place * singles), member.ty.element()) {
                (None, _) => self.add_on_stack(member.ty, singles),
                (Some(first), _) if self.has_vectors && is_native(member.ty) => {
                    self.add(member.ty, Location::Reg(reg::Q0.nth(first / 4)));
                }
                (Some(first), Ty::F64) if self.has_doubles => {
                    (0..singles / 2).for_each(|step| self.add(Ty::F64, Location::Reg(reg::D0.nth(first / 2 + step))));
                }
                (Some(first), element) => {
                    let part = if element == Ty::F32 { element } else { Ty::S32 };
                    (0..singles).for_each(|step| self.add(part, Location::Reg(reg::S0.nth(first + step))));
                }
            }
            self.index += 1;
        }
    }
}
