//! What each generic opcode lets one know of its results. `None` means nothing.

use tinsel_ir::mir::{Inst, Opcode, Operand, Param, SymbolKind, Value, ValueRange};
use tinsel_ir::op::{self, view};

use super::Search;
use super::facts::Facts;

impl Search<'_> {
    /// The facts of values that have one width.
    fn all<const N: usize>(&mut self, values: [Value; N]) -> Option<[Facts; N]> {
        let mut all = [self.facts(values[0])?; N];
        for index in 1..N {
            all[index] = self.facts(values[index]).filter(|facts| facts.width == all[0].width)?;
        }
        Some(all)
    }

    fn only_input(&mut self, inst: Inst) -> Option<Facts> {
        self.facts(self.function.unary(inst).x)
    }

    pub(super) fn transfer(&mut self, inst: Inst, value: Value) -> Option<Facts> {
        let function = self.function;
        let (opcode, width) = (function.opcode(inst), function.ty(value).bits());
        let position = || function.results(inst).iter().position(|&result| result == Operand::Value(value));
        let aligned = |param: &Param| param.ty.is_pointer().then(|| Facts::aligned(param.align.log2(), width));
        Some(match opcode {
            // A copy that selection has made may stand for a `G_FREEZE`.
            op::COPY if function[inst].rule.is_some() => return None,
            op::COPY => self.facts(function.view(inst, view::COPY).x.value()?)?,
            op::G_BITCAST | op::G_PTRTOINT | op::G_INTTOPTR => self.only_input(inst)?,
            // Freezing poison gives any bits, whatever was known of them.
            op::G_FREEZE => Facts::constant(function.constant(function.unary(inst).x)? as u128, width),
            op::G_FCONSTANT => Facts::constant(function.view(inst, view::G_FCONSTANT).value as u128, width),
            op::G_PHI => self.phi(inst, value, width)?,
            op::G_SELECT => {
                let select = function.view(inst, view::G_SELECT);
                match self.facts(select.c)?.number() {
                    Some(condition) => self.facts(if condition == 0 { select.b } else { select.a })?,
                    None => self.all([select.a, select.b]).map(|[a, b]| a.or_else(b))?,
                }
            }
            op::G_ICMP => {
                let compare = function.view(inst, view::G_ICMP);
                let [a, b] = self.all([compare.a, compare.b])?;
                Facts::truth(a.compare(compare.p, b))
            }
            op::G_ICMP_PAIR => {
                let compare = function.view(inst, view::G_ICMP_PAIR);
                let [a_low, a_high, b_low, b_high] = self.all([compare.al, compare.ah, compare.bl, compare.bh])?;
                Facts::truth(a_low.below(a_high)?.compare(compare.p, b_low.below(b_high)?))
            }

            op::G_TRUNC | op::G_ANYEXT => self.only_input(inst)?.resized(width),
            op::G_ZEXT => self.only_input(inst)?.zero_extended(width),
            op::G_SEXT => self.only_input(inst)?.sign_extended(width),
            op::G_ZEXT_INREG | op::G_ASSERT_ZEXT | op::G_SEXT_INREG | op::G_ASSERT_SEXT => {
                let extension = function.view(inst, view::G_ZEXT_INREG);
                let (x, kept) = (self.facts(extension.x)?, extension.n as u32);
                match opcode {
                    op::G_SEXT_INREG => x.resized(kept).sign_extended(width),
                    op::G_ASSERT_SEXT => x.with_sign_bits(width + 1 - kept),
                    _ => x.resized(kept).zero_extended(width),
                }
            }
            op::G_ASSERT_ALIGN => {
                let promise = function.view(inst, view::G_ASSERT_ALIGN);
                self.facts(promise.x)?.and_also(Facts::aligned(promise.bytes.trailing_zeros(), width))
            }
            op::G_UBFX | op::G_SBFX => {
                let extract = function.view(inst, view::G_UBFX);
                let field = self.facts(extract.x)?.slice(extract.low as u32, extract.n as u32);
                if opcode == op::G_SBFX { field.sign_extended(width) } else { field.zero_extended(width) }
            }
            op::G_MERGE_VALUES => self.merge(inst)?,
            op::G_UNMERGE_VALUES => {
                self.facts(function.view(inst, view::G_UNMERGE_VALUES).x)?.slice(position()? as u32 * width, width)
            }

            op::G_PARAMS => aligned(function.signature.params.get(position()?)?)?,
            op::G_CALL => aligned(function.call_sites[function.call(inst)?.site].signature.results.get(position()?)?)?,
            op::G_FRAME_INDEX | op::G_GLOBAL_VALUE => self.address(function.addressed_object(inst)?, width)?,
            op::G_DYN_STACKALLOC => {
                Facts::aligned(function.view(inst, view::G_DYN_STACKALLOC).align.trailing_zeros(), width)
            }
            op::G_LOAD => self.loaded(inst, width)?.resized(width),
            op::G_ZEXTLOAD => self.loaded(inst, width)?.zero_extended(width),
            op::G_SEXTLOAD => self.loaded(inst, width)?.sign_extended(width),

            op::G_FSHL | op::G_FSHR => {
                let shift = function.view(inst, view::G_FSHL);
                self.all([shift.a, shift.b, shift.n]).and_then(|[a, b, by]| funnel(opcode, a, b, by))?
            }
            op::G_ROTR => self.all(function.input_pair(inst)).and_then(|[a, by]| funnel(op::G_FSHR, a, a, by))?,
            op::G_ADD_PAIR | op::G_SUB_PAIR => {
                let halves = function.view(inst, view::G_ADD_PAIR);
                pair(opcode, position()?, self.all([halves.al, halves.ah, halves.bl, halves.bh])?)
            }
            op::G_CTLZ
            | op::G_CTTZ
            | op::G_CTPOP
            | op::G_BSWAP
            | op::G_BITREVERSE
            | op::G_ABS
            | op::G_FNEG
            | op::G_FABS => unary(opcode, self.only_input(inst)?)?,
            _ => {
                let operation = binary(opcode, position()?)?;
                self.all(function.input_pair(inst)).and_then(|[a, b]| operation(a, b))?
            }
        })
    }

    fn address(&self, of: Operand, width: u32) -> Option<Facts> {
        match of {
            Operand::Slot(slot) => Some(Facts::aligned(self.function.slots[slot].align.log2(), width)),
            // The low bits of an address of code may tell the instruction set.
            Operand::Symbol(symbol, offset) if self.module[symbol].kind == SymbolKind::Data => {
                let start = Facts::aligned(self.module[symbol].align.log2(), width);
                Some(start.add(Facts::constant(offset as u128, width)))
            }
            _ => None,
        }
    }

    /// What a load into `width` bits reads, at the width of its access.
    fn loaded(&self, inst: Inst, width: u32) -> Option<Facts> {
        let [mem] = self.function.mems(inst) else { return None };
        let bits = mem.size.checked_mul(8).filter(|bits| (1..=width).contains(bits))?;
        let Some(ValueRange { low, high }) = mem.range else { return Some(Facts::unknown(bits)) };
        let first = Facts::constant(low as u128, bits);
        let last = Facts::constant((i128::from(high) - 1) as u128, bits);
        let mut facts = Facts::unknown(bits);
        if first.one <= last.one {
            facts = Facts::between(first.one, last.one, bits);
        }
        if first.signed_bounds() <= last.signed_bounds() {
            facts = facts.and_also(Facts::between_signed(first.signed_bounds().0, last.signed_bounds().0, bits));
        }
        Some(facts)
    }

    fn merge(&mut self, inst: Inst) -> Option<Facts> {
        let function = self.function;
        let merge = function.view(inst, view::G_MERGE_VALUES);
        let [low, high] = self.all([merge.low, merge.high])?;
        // A sign extension that has been narrowed to halves.
        let spreads_sign = function
            .def_as(merge.high, view::G_ASHR)
            .is_some_and(|shift| shift.a == merge.low && function.constant(shift.n) == Some(i64::from(low.width) - 1));
        Some(low.below(high)?.with_sign_bits(if spreads_sign { low.width + low.sign_bits } else { 1 }))
    }

    fn phi(&mut self, phi: Inst, own: Value, width: u32) -> Option<Facts> {
        let mut shared = None::<Facts>;
        // Adding steps to the phi itself, as a loop does, keeps the bits that are below all of them.
        let mut kept_bits = width;
        for (input, _) in self.function.phi_inputs(phi).filter(|input| input.0 != own) {
            if let Some(step) = self.step_from(own, input) {
                kept_bits = kept_bits.min(self.facts(step)?.trailing_zeros());
            } else {
                let facts = self.facts(input).filter(|facts| facts.width == width)?;
                shared = Some(shared.map_or(facts, |shared| shared.or_else(facts)));
            }
            if kept_bits == 0 || shared.is_some_and(Facts::is_unknown) {
                return None;
            }
        }
        Some(shared?.resized(kept_bits).resized(width))
    }

    /// What is added to or taken from `start` to make `next`.
    fn step_from(&self, start: Value, next: Value) -> Option<Value> {
        let def = self.function.def(next)?;
        let opcode = Some(self.function.opcode(def))
            .filter(|&opcode| matches!(opcode, op::G_ADD | op::G_SUB | op::G_PTR_ADD))?;
        match self.function.input_pair(def) {
            [from, step] if from == start => Some(step),
            [step, from] if from == start && opcode == op::G_ADD => Some(step),
            _ => None,
        }
    }
}

fn unary(opcode: Opcode, x: Facts) -> Option<Facts> {
    let (width, (low, high)) = (x.width, x.bounds());
    let spare = 128 - width;
    let count = |least: u32, most: u32| Facts::between(least.min(width).into(), most.min(width).into(), width);
    let sign = Facts::constant(1 << (width - 1), width);
    Some(match opcode {
        op::G_CTLZ => count(high.leading_zeros() - spare, low.leading_zeros() - spare),
        op::G_CTTZ => count(high.trailing_zeros(), low.trailing_zeros()),
        op::G_CTPOP => count(low.count_ones(), high.count_ones()),
        op::G_BSWAP => x.permuted(|known| known.swap_bytes() >> spare),
        op::G_BITREVERSE => x.permuted(|known| known.reverse_bits() >> spare),
        op::G_FNEG => x.xor(sign),
        op::G_FABS => x.and(sign.not()),
        op::G_ABS => match x.signed_bounds() {
            (0.., _) => x,
            (least, most) => Facts::between(0, least.unsigned_abs().max(most.unsigned_abs()), width)
                .and_also(Facts::aligned(x.trailing_zeros(), width)),
        },
        _ => return None,
    })
}

/// How to know the result at `position` of an opcode with two inputs of one width.
fn binary(opcode: Opcode, position: usize) -> Option<fn(Facts, Facts) -> Option<Facts>> {
    Some(match (opcode, position) {
        (op::G_AND, _) => |a, b| Some(a.and(b)),
        (op::G_OR, _) => |a, b| Some(a.or(b)),
        (op::G_XOR, _) => |a, b| Some(a.xor(b)),
        (op::G_SHL, _) => |a, by| by.for_each_amount(|by| a.shl(by)),
        (op::G_LSHR, _) => |a, by| by.for_each_amount(|by| a.lshr(by)),
        (op::G_ASHR, _) => |a, by| by.for_each_amount(|by| a.ashr(by)),
        (op::G_ADD | op::G_PTR_ADD | op::G_UADDO | op::G_SADDO, 0) => |a, b| Some(a.add(b)),
        (op::G_SUB | op::G_USUBO | op::G_SSUBO, 0) => |a, b| Some(a.sub(b)),
        (op::G_MUL | op::G_UMULO | op::G_SMULO | op::G_UMUL_LOHI | op::G_SMUL_LOHI, 0) => |a, b| Some(a.mul(b)),
        (op::G_UMULH, _) | (op::G_UMUL_LOHI, 1) => Facts::umul_high,
        (op::G_SMULH, _) | (op::G_SMUL_LOHI, 1) => Facts::smul_high,
        (op::G_UDIV | op::G_UDIVREM, 0) => |a, b| Some(a.udiv(b)),
        (op::G_SDIV | op::G_SDIVREM, 0) => |a, b| Some(a.sdiv(b)),
        (op::G_UREM, _) | (op::G_UDIVREM, 1) => |a, b| Some(a.urem(b)),
        (op::G_SREM, _) | (op::G_SDIVREM, 1) => |a, b| Some(a.srem(b)),
        (op::G_UMIN, _) => |a, b| Some(a.rising(b, u128::min).and_also(a.or_else(b))),
        (op::G_UMAX, _) => |a, b| Some(a.rising(b, u128::max).and_also(a.or_else(b))),
        (op::G_SMIN, _) => |a, b| Some(a.rising_signed(b, i128::min).and_also(a.or_else(b))),
        (op::G_SMAX, _) => |a, b| Some(a.rising_signed(b, i128::max).and_also(a.or_else(b))),
        (op::G_UADDSAT, _) => |a, b| Some(a.rising(b, u128::saturating_add)),
        (op::G_SADDSAT, _) => |a, b| Some(a.rising_signed(b, i128::saturating_add)),
        // A difference rises with the complement of what is taken away.
        (op::G_USUBSAT, _) => |a, b| Some(a.not().rising(b, u128::saturating_add).not()),
        (op::G_SSUBSAT, _) => |a, b| Some(a.rising_signed(b.not(), |a, not_b| a.saturating_sub(!not_b))),
        (op::G_UADDO, 1) => |a, b| Some(a.carry(b)),
        (op::G_USUBO, 1) => |a, b| Some(a.borrow(b)),
        (op::G_SADDO | op::G_SSUBO, 1) => |a, b| never(a.sign_bits > 1 && b.sign_bits > 1),
        (op::G_UMULO, 1) => |a, b| never(a.umul_high(b)?.number() == Some(0)),
        (op::G_SMULO, 1) => |a, b| never(a.sign_bits + b.sign_bits > a.width + 1),
        _ => return None,
    })
}

/// An overflow bit, where it is known to be clear.
fn never(is_impossible: bool) -> Option<Facts> {
    is_impossible.then(|| Facts::truth(Some(false)))
}

fn funnel(opcode: Opcode, high: Facts, low: Facts, by: Facts) -> Option<Facts> {
    let width = by.width;
    let by = match by.number() {
        Some(number) => Facts::constant(number % u128::from(width), width),
        None => by.urem(Facts::constant(width.into(), width)),
    };
    by.for_each_amount(|by| low.funnel(high, if opcode == op::G_FSHL { width - by } else { by }))
}

fn pair(opcode: Opcode, position: usize, [a_low, a_high, b_low, b_high]: [Facts; 4]) -> Facts {
    match (opcode, position) {
        (op::G_ADD_PAIR, 0) => a_low.add(b_low),
        (op::G_ADD_PAIR, _) => a_high.add_with(b_high, a_low.carry(b_low)),
        (_, 0) => a_low.sub(b_low),
        (_, _) => a_high.add_with(b_high.not(), a_low.borrow(b_low).not()),
    }
}
