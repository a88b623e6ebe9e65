//! The common intrinsics of `arm_mve.h`, as the generic vector code from which the target makes those instructions.

use tinsel_selector::builder::Memory;
use tinsel_selector::mir::{Access, Align, Opcode, Operand, Ty, Value};
use tinsel_selector::{Result, op};

use super::{Body, Leaves};
use crate::fault;

/// The bits of a predicate, one for each byte of a register.
const BYTES: u32 = 16;

fn is_mask(ty: Ty) -> bool {
    ty.is_vector() && ty.element() == Ty::S1
}

fn with_bits(ty: Ty, bits: u32) -> Ty {
    ty.with_element(Ty::scalar(bits))
}

/// Whether a flag says that lanes are unsigned, and the opcodes that follow from that.
#[derive(Clone, Copy)]
struct Unsigned(bool);

impl Unsigned {
    fn choose(self, signed: Opcode, unsigned: Opcode) -> Opcode {
        if self.0 { unsigned } else { signed }
    }

    fn extension(self) -> Opcode {
        self.choose(op::G_SEXT, op::G_ZEXT)
    }
}

impl Body<'_> {
    /// `llvm.arm.mve.NAME`, or `None` if it is not one that is known.
    pub(super) fn mve_intrinsic(&mut self, name: &str, results: &[Ty], values: &[Value]) -> Result<Option<Leaves>> {
        let fits =
            |ty: Ty| !ty.is_vector() || matches!(ty.lanes(), 4 | 8 | 16) && (is_mask(ty) || ty.bits() == 8 * BYTES);
        if !values.iter().map(|&value| self.ty(value)).chain(results.iter().copied()).all(fits) {
            return Ok(None);
        }
        // After the predicate may come what the other lanes get.
        let (name, (values, rest)) = match name.strip_suffix(".predicated") {
            Some(plain) => match values.iter().position(|&value| is_mask(self.ty(value))) {
                Some(at) => (plain, values.split_at(at)),
                None => return Ok(None),
            },
            None => (name, (values, &[][..])),
        };
        let mask = rest.first().copied();
        if let Some(leaves) = self.mve_access(name, results, values, mask)? {
            return Ok(Some(leaves));
        }
        let value = match (name, results, values) {
            ("vmlldava", [Ty::S32, Ty::S32], &[unsigned, subtracts, exchanges, low, high, a, b]) => {
                let [low, high] =
                    [self.builder.convert(op::G_ZEXT, Ty::S64, low)?, self.builder.convert(op::G_ZEXT, Ty::S64, high)?];
                let high = self.builder.binary_imm(op::G_SHL, high, 32)?;
                let start = self.builder.binary(op::G_OR, low, high)?;
                let sum = self.dot_product(start, [a, b], [unsigned, subtracts, exchanges], mask)?;
                let high = self.builder.binary_imm(op::G_LSHR, sum, 32)?;
                return [sum, high]
                    .map(|half| self.builder.convert(op::G_TRUNC, Ty::S32, half))
                    .into_iter()
                    .collect::<Result<_>>()
                    .map(Some);
            }
            ("vidup" | "vddup", &[ty, Ty::S32], &[start, step]) if mask.is_none() && ty.is_vector() => {
                let step = self.immediate(step)?.wrapping_mul(if name == "vidup" { 1 } else { -1 });
                let lanes =
                    (0..ty.lanes()).map(|lane| self.builder.constant(ty.element(), step.wrapping_mul(lane.into())));
                let lanes = lanes.collect::<Result<Leaves>>()?;
                let (offsets, first) = (self.builder.vector(&lanes)?, self.spread(ty, start)?);
                let next = self.builder.binary_imm(op::G_ADD, start, step.wrapping_mul(ty.lanes().into()))?;
                return Ok(Some([self.builder.binary(op::G_ADD, offsets, first)?, next].into_iter().collect()));
            }
            (_, &[ty], _) if !ty.is_vector() => self.across_lanes(name, ty, values, mask)?,
            (_, &[ty], _) if is_mask(ty) => self.predicate(name, ty, values)?,
            (_, &[ty], _) => match (self.lanewise(name, ty, values)?, rest) {
                (Some(value), &[mask, inactive]) => Some(self.builder.select(mask, value, inactive)?),
                // These keep the operand that they overwrite, and those that narrow have a mask for the wider lanes.
                (Some(value), &[mask]) => {
                    let mask = self.spread_mask(mask, ty.lanes())?;
                    Some(self.builder.select(mask, value, values[if name == "fma" { 2 } else { 0 }])?)
                }
                (value, _) => value,
            },
            _ => None,
        };
        Ok(value.map(|value| [value].into_iter().collect()))
    }

    fn flag(&self, argument: Value) -> Result<bool> {
        Ok(self.immediate(argument)? != 0)
    }

    /// The low bits of a word in every lane.
    fn spread(&mut self, ty: Ty, word: Value) -> Result<Value> {
        let lane = self.builder.resize(op::G_ZEXT, ty.element(), word)?;
        self.builder.splat(ty.lanes(), lane)
    }

    /// The mask for the same bytes in another number of lanes.
    fn spread_mask(&mut self, mask: Value, lanes: u32) -> Result<Value> {
        let old = self.ty(mask).lanes();
        if old == lanes {
            Ok(mask)
        } else {
            self.shuffled(mask, mask, (0..lanes).map(|lane| (lane * old / lanes).into()))
        }
    }

    fn predicate(&mut self, name: &str, ty: Ty, values: &[Value]) -> Result<Option<Value>> {
        Ok(Some(match (name, values) {
            ("vctp8" | "vctp16" | "vctp32", &[count]) => self.first_lanes(ty.lanes(), count)?,
            // `pred.i2v`: each lane has its lowest bit.
            ("pred", &[word]) => {
                let bits = self.builder.convert(op::G_TRUNC, Ty::S16, word)?;
                let bytes = self.builder.reinterpret(Ty::vector(BYTES, Ty::S1), bits)?;
                self.spread_mask(bytes, ty.lanes())?
            }
            _ => return Ok(None),
        }))
    }

    fn across_lanes(&mut self, name: &str, ty: Ty, values: &[Value], mask: Option<Value>) -> Result<Option<Value>> {
        Ok(Some(match (name, values) {
            // `pred.v2i`
            ("pred", &[lanes]) if is_mask(self.ty(lanes)) => {
                let bytes = self.spread_mask(lanes, BYTES)?;
                let bits = self.builder.reinterpret(Ty::S16, bytes)?;
                self.builder.convert(op::G_ZEXT, ty, bits)?
            }
            ("addv" | "addlv", &[x, unsigned]) => {
                let terms = self.extended(x, ty.bits(), Unsigned(self.flag(unsigned)?))?;
                self.sum_of(terms, mask)?
            }
            ("vmldava", &[unsigned, subtracts, exchanges, start, a, b]) => {
                self.dot_product(start, [a, b], [unsigned, subtracts, exchanges], mask)?
            }
            ("vabav", &[unsigned, start, a, b]) => {
                let Some(distances) = self.exact("abd", [a, b], Unsigned(self.flag(unsigned)?))? else {
                    return Ok(None);
                };
                let terms = self.extended(distances, ty.bits(), Unsigned(true))?;
                let sum = self.sum_of(terms, mask)?;
                self.builder.binary(op::G_ADD, start, sum)?
            }
            ("minv" | "maxv", &[start, x, unsigned]) => {
                let (unsigned, from) = (Unsigned(self.flag(unsigned)?), self.ty(x));
                let (across, pair) = match name {
                    "minv" => ([op::G_VECREDUCE_SMIN, op::G_VECREDUCE_UMIN], [op::G_SMIN, op::G_UMIN]),
                    _ => ([op::G_VECREDUCE_SMAX, op::G_VECREDUCE_UMAX], [op::G_SMAX, op::G_UMAX]),
                };
                let (starts, start) =
                    (self.spread(from, start)?, self.builder.resize(op::G_ZEXT, from.element(), start)?);
                let lanes = mask.map_or(Ok(x), |mask| self.builder.select(mask, x, starts))?;
                let found = self.builder.compute(across[usize::from(unsigned.0)], from.element(), &[lanes])?;
                let found = self.builder.binary(pair[usize::from(unsigned.0)], found, start)?;
                self.builder.resize(unsigned.extension(), ty, found)?
            }
            _ => return Ok(None),
        }))
    }

    fn extended(&mut self, x: Value, bits: u32, unsigned: Unsigned) -> Result<Value> {
        self.builder.resize(unsigned.extension(), with_bits(self.ty(x), bits.min(64)), x)
    }

    fn sum_of(&mut self, terms: Value, mask: Option<Value>) -> Result<Value> {
        let zeros = self.builder.constant(self.ty(terms), 0)?;
        let terms = mask.map_or(Ok(terms), |mask| self.builder.select(mask, terms, zeros))?;
        self.builder.compute(op::G_VECREDUCE_ADD, self.ty(terms).element(), &[terms])
    }

    /// The flags say whether the lanes are unsigned, whether odd products are subtracted, and whether neighbouring lanes
    /// of `a` change places.
    fn dot_product(
        &mut self,
        start: Value,
        [mut a, b]: [Value; 2],
        flags: [Value; 3],
        mask: Option<Value>,
    ) -> Result<Value> {
        let (unsigned, bits, lanes) = (Unsigned(self.flag(flags[0])?), self.ty(start).bits(), self.ty(a).lanes());
        if self.flag(flags[2])? {
            a = self.shuffled(a, a, (0..lanes.into()).map(|lane: i64| lane ^ 1))?;
        }
        let (a, b) = (self.extended(a, bits, unsigned)?, self.extended(b, bits, unsigned)?);
        let mut terms = self.builder.binary(op::G_MUL, a, b)?;
        if self.flag(flags[1])? {
            let signs =
                (0..lanes).map(|lane| self.builder.constant(Ty::scalar(bits.min(64)), 1 - 2 * i64::from(lane % 2)));
            let signs = signs.collect::<Result<Leaves>>()?;
            let signs = self.builder.vector(&signs)?;
            terms = self.builder.binary(op::G_MUL, terms, signs)?;
        }
        let sum = self.sum_of(terms, mask)?;
        self.builder.binary(op::G_ADD, start, sum)
    }

    fn lanewise(&mut self, name: &str, ty: Ty, values: &[Value]) -> Result<Option<Value>> {
        let is_float = ty.element().is_float();
        let either = |integer, float| if is_float { float } else { integer };
        let value = match (name, values) {
            ("add", &[a, b]) => self.builder.binary(either(op::G_ADD, op::G_FADD), a, b)?,
            ("sub", &[a, b]) => self.builder.binary(either(op::G_SUB, op::G_FSUB), a, b)?,
            ("mul", &[a, b]) => self.builder.binary(either(op::G_MUL, op::G_FMUL), a, b)?,
            ("and" | "orr" | "eor" | "bic" | "orn", &[a, b]) => {
                let [a, b] = [a, b].map(|x| self.builder.reinterpret(ty.to_integer(), x));
                let b = if matches!(name, "bic" | "orn") { self.builder.binary_imm(op::G_XOR, b?, -1) } else { b };
                let opcode = match name {
                    "and" | "bic" => op::G_AND,
                    "eor" => op::G_XOR,
                    _ => op::G_OR,
                };
                let bits = self.builder.binary(opcode, a?, b?)?;
                self.builder.reinterpret(ty, bits)?
            }
            ("mvn", &[a]) => self.builder.binary_imm(op::G_XOR, a, -1)?,
            ("abs", &[a]) => self.builder.compute(either(op::G_ABS, op::G_FABS), ty, &[a])?,
            ("neg", &[a]) if is_float => self.builder.compute(op::G_FNEG, ty, &[a])?,
            ("neg", &[a]) => self.builder.constant(ty, 0).and_then(|zeros| self.builder.binary(op::G_SUB, zeros, a))?,
            ("fma", &[a, b, c]) => self.builder.compute(op::G_FMA, ty, &[a, b, c])?,
            ("vmla.n", &[sum, a, word]) => {
                let product = self.spread(ty, word).and_then(|factor| self.builder.binary(op::G_MUL, a, factor))?;
                self.builder.binary(op::G_ADD, sum, product)?
            }
            ("min" | "max" | "qadd" | "qsub", &[a, b, unsigned]) => {
                let unsigned = Unsigned(self.flag(unsigned)?);
                let opcode = match name {
                    "min" => either(unsigned.choose(op::G_SMIN, op::G_UMIN), op::G_FMINNUM),
                    "max" => either(unsigned.choose(op::G_SMAX, op::G_UMAX), op::G_FMAXNUM),
                    "qadd" => unsigned.choose(op::G_SADDSAT, op::G_UADDSAT),
                    _ => unsigned.choose(op::G_SSUBSAT, op::G_USUBSAT),
                };
                self.builder.binary(opcode, a, b)?
            }
            ("vabd" | "abd", &[a, b, _]) if is_float => {
                let difference = self.builder.binary(op::G_FSUB, a, b)?;
                self.builder.compute(op::G_FABS, ty, &[difference])?
            }
            ("shl.imm", &[a, by]) => self.builder.binary_imm(op::G_SHL, a, self.immediate(by)?)?,
            ("shr.imm" | "vrshr.imm", &[a, by, unsigned]) => {
                self.shift_right(a, self.immediate(by)?, Unsigned(self.flag(unsigned)?), name == "vrshr.imm")?
            }
            ("vmull" | "mull.int", &[a, b, unsigned, top]) => {
                let (unsigned, first) = (Unsigned(self.flag(unsigned)?), i64::from(self.flag(top)?));
                let [a, b] = [a, b].map(|x| {
                    let half = self.shuffled(x, x, (0..ty.lanes().into()).map(|lane: i64| first + 2 * lane))?;
                    self.builder.convert(unsigned.extension(), ty, half)
                });
                self.builder.binary(op::G_MUL, a?, b?)?
            }
            ("vqmovn", &[old, x, to_unsigned, unsigned, top]) => {
                let x = self.saturate_to(x, ty.element_bits(), [self.flag(unsigned)?, self.flag(to_unsigned)?])?;
                self.put_in_halves(old, x, self.flag(top)?)?
            }
            ("vshrn", &[old, x, by, saturates, rounds, to_unsigned, unsigned, top]) => {
                let signs = [self.flag(unsigned)?, self.flag(to_unsigned)?];
                let x = self.shift_right(x, self.immediate(by)?, Unsigned(signs[0]), self.flag(rounds)?)?;
                let x = if self.flag(saturates)? { self.saturate_to(x, ty.element_bits(), signs)? } else { x };
                self.put_in_halves(old, x, self.flag(top)?)?
            }
            (_, &[a, b]) => return self.exact(name.trim_start_matches('v'), [a, b], Unsigned(false)),
            (_, &[a, b, unsigned]) if self.ty(unsigned) == Ty::S32 => {
                return self.exact(name.trim_start_matches('v'), [a, b], Unsigned(self.flag(unsigned)?));
            }
            _ => return Ok(None),
        };
        Ok(Some(value))
    }

    /// Arithmetic in lanes of twice the width.
    fn exact(&mut self, name: &str, [a, b]: [Value; 2], unsigned: Unsigned) -> Result<Option<Value>> {
        let (ty, bits) = (self.ty(a), self.ty(a).element_bits());
        if !matches!(bits, 8 | 16 | 32) {
            return Ok(None);
        }
        let (opcode, rounds, shift) = match name {
            "abd" => (op::G_SUB, false, 0),
            "hadd" | "rhadd" => (op::G_ADD, name == "rhadd", 1),
            "hsub" => (op::G_SUB, false, 1),
            "mulh" | "rmulh" => (op::G_MUL, name == "rmulh", bits),
            "qdmulh" | "qrdmulh" => (op::G_MUL, name == "qrdmulh", bits - 1),
            _ => return Ok(None),
        };
        let (a, b) = (self.extended(a, 2 * bits, unsigned)?, self.extended(b, 2 * bits, unsigned)?);
        let mut wide = self.builder.binary(opcode, a, b)?;
        if rounds {
            wide = self.builder.binary_imm(op::G_ADD, wide, 1 << (shift - 1))?;
        }
        wide = match shift {
            0 => self.builder.compute(op::G_ABS, self.ty(wide), &[wide])?,
            _ => self.builder.binary_imm(op::G_ASHR, wide, shift.into())?,
        };
        if name.starts_with('q') {
            wide = self.saturate_to(wide, bits, [false; 2])?;
        }
        self.builder.convert(op::G_TRUNC, ty, wide).map(Some)
    }

    /// The amount may be as large as the lanes are wide.
    fn shift_right(&mut self, x: Value, by: i64, unsigned: Unsigned, rounds: bool) -> Result<Value> {
        let (opcode, bits) = (unsigned.choose(op::G_ASHR, op::G_LSHR), self.ty(x).element_bits().into());
        if !(1..=bits).contains(&by) {
            return Err(fault(self.start, format!("the shift must be from 1 to {bits}")));
        }
        if !rounds && by < bits {
            return self.builder.binary_imm(opcode, x, by);
        }
        let nearly = self.builder.binary_imm(opcode, x, by - 1)?;
        let shifted = self.builder.binary_imm(opcode, nearly, 1)?;
        if rounds { self.builder.binary(op::G_SUB, nearly, shifted) } else { Ok(shifted) }
    }

    /// Clamps lanes to what `bits` can hold, given whether they are unsigned before and after.
    fn saturate_to(&mut self, x: Value, bits: u32, [is_unsigned, to_unsigned]: [bool; 2]) -> Result<Value> {
        let beyond = 1i64 << (bits.min(32) - u32::from(!to_unsigned));
        if is_unsigned {
            return self.builder.binary_imm(op::G_UMIN, x, beyond - 1);
        }
        let above = self.builder.binary_imm(op::G_SMAX, x, if to_unsigned { 0 } else { -beyond })?;
        self.builder.binary_imm(op::G_SMIN, above, beyond - 1)
    }

    /// Puts the low halves of `wide` in the even or the odd lanes of `old`.
    fn put_in_halves(&mut self, old: Value, wide: Value, is_top: bool) -> Result<Value> {
        let (ty, half) = (self.ty(old), i64::from(self.ty(old).element_bits().min(32)));
        let (low, old) = ((1 << half) - 1, self.builder.reinterpret(self.ty(wide), old)?);
        let kept = self.builder.binary_imm(op::G_AND, old, if is_top { low } else { !low })?;
        let new = match is_top {
            true => self.builder.binary_imm(op::G_SHL, wide, half)?,
            false => self.builder.binary_imm(op::G_AND, wide, low)?,
        };
        let both = self.builder.binary(op::G_OR, kept, new)?;
        self.builder.reinterpret(ty, both)
    }

    fn mve_access(
        &mut self,
        name: &str,
        results: &[Ty],
        values: &[Value],
        mask: Option<Value>,
    ) -> Result<Option<Leaves>> {
        let count = if name.ends_with("2q") { 2 } else { 4 };
        Ok(Some(match (name, results, values) {
            ("vld2q" | "vld4q", &[ty, ..], &[address]) => {
                let whole = Ty::vector(count * ty.lanes(), ty.element());
                let all = self.builder.load(whole, address, Memory::natural(ty.element()))?;
                let member = |turn: i64| self.shuffled(all, all, (turn..whole.lanes().into()).step_by(count as usize));
                (0..count.into()).map(member).collect::<Result<_>>()?
            }
            // clang always writes all the stages of a store together, so the last stands for them.
            ("vst2q" | "vst4q", [], [address, members @ .., stage]) if members.len() == count as usize => {
                if self.immediate(*stage)? + 1 == count.into() {
                    self.store_in_turn(*address, members)?;
                }
                Leaves::new()
            }
            ("vldr.gather.offset", &[ty], &[base, offsets, size, shift, unsigned]) => {
                let stored = self.stored_type(ty, size)?;
                let zeros = self.builder.constant(stored, 0)?;
                let loaded = self.at_offsets(op::G_GATHER, zeros, [base, offsets, shift], mask)?[0];
                let lanes = self.builder.resize(Unsigned(self.flag(unsigned)?).extension(), ty.to_integer(), loaded)?;
                [self.builder.reinterpret(ty, lanes)?].into_iter().collect()
            }
            ("vstr.scatter.offset", [], &[base, offsets, x, size, shift]) => {
                let (stored, bits) =
                    (self.stored_type(self.ty(x), size)?, self.builder.reinterpret(self.ty(x).to_integer(), x)?);
                let lanes = self.builder.resize(op::G_ZEXT, stored, bits)?;
                self.at_offsets(op::G_SCATTER, lanes, [base, offsets, shift], mask)?
            }
            _ => return Ok(None),
        }))
    }

    fn store_in_turn(&mut self, address: Value, members: &[Value]) -> Result<()> {
        let (ty, count) = (self.ty(members[0]), members.len() as i64);
        let lanes = i64::from(ty.lanes());
        let [first, second] = match *members {
            [a, b, c, d] => [self.shuffled(a, b, 0..2 * lanes)?, self.shuffled(c, d, 0..2 * lanes)?],
            _ => [members[0], members[1]],
        };
        let all =
            self.shuffled(first, second, (0..count * lanes).map(|index| index % count * lanes + index / count))?;
        self.builder.store(all, address, Memory::natural(ty.element()))
    }

    fn stored_type(&self, ty: Ty, size: Value) -> Result<Ty> {
        match self.immediate(size)? {
            bits @ (8 | 16 | 32) => Ok(with_bits(ty, bits as u32)),
            _ => Err(fault(self.start, "the elements in memory must have 8, 16 or 32 bits")),
        }
    }

    /// A gather, for which `lanes` is what is not loaded, or a scatter.
    fn at_offsets(
        &mut self,
        opcode: Opcode,
        lanes: Value,
        [base, offsets, shift]: [Value; 3],
        mask: Option<Value>,
    ) -> Result<Leaves> {
        let (ty, offsets) = (self.ty(lanes), self.extended(offsets, self.pointer.bits(), Unsigned(true))?);
        let bases = self.builder.splat(ty.lanes(), base)?;
        let addresses = self.builder.index(bases, offsets, 1 << self.immediate(shift)?.clamp(0, 2))?;
        let mask = mask.map_or_else(|| self.builder.constant(with_bits(ty, 1), -1), Ok)?;
        let (access, results, inputs) = match opcode {
            op::G_GATHER => (Access::Load, &[ty][..], [addresses, mask, lanes]),
            _ => (Access::Store, &[][..], [lanes, addresses, mask]),
        };
        let bytes = ty.element().bytes();
        let mem = self.builder.mem_operand(access, bytes, addresses, Memory::aligned(Align::of(bytes.into())))?;
        Ok(Leaves::from_slice(&self.builder.instruction(opcode, results, &inputs.map(Operand::from), &[mem])?))
    }
}
