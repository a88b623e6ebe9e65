//! The common intrinsics of `arm_mve.h`, as the generic vector code from which the target makes those instructions.

mod accesses;
mod lanewise;

use tinsel_ir::mir::{Opcode, Ty, Value};
use tinsel_ir::{Result, op};

use super::{Body, Leaves};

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
}
