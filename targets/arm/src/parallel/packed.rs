//! Finds neighbouring narrow stores whose values are computed alike, and computes them all in one word.

use tinsel_ir::mir::{Cursor, Inst, Opcode, Ty, Value};
use tinsel_ir::op::{self, view};
use tinsel_patterns::arm::op as arm;

use super::Pairing;
use super::lanes::{Lane, PerLane, are_neighbours};

/// The most operations between a load and a store.
const MAX_DEPTH: u32 = 8;

/// How to compute a word of lanes.
enum Packed {
    Loaded(PerLane<Lane>),
    Constant(i64),
    /// The low bits of one value in every lane.
    Repeated(Value),
    Operation(Opcode, Box<[Packed; 2]>),
}

impl Packed {
    fn sets_lane_flags(&self) -> bool {
        let Packed::Operation(opcode, operands) = self else { return false };
        [[ADD, SUB], MIN, MAX].as_flattened().as_flattened().contains(opcode)
            || operands.iter().any(Packed::sets_lane_flags)
    }
}

const LANE_FLAG_READERS: [Opcode; 5] = [
    arm::G_ARM_SEL,
    arm::G_READ_REGISTER_Status,
    arm::G_READ_REGISTER_Special,
    arm::G_READ_REGISTER_Program,
    op::INLINEASM,
];

/// An operation's opcodes on bytes and on halfwords.
type Widths = [Opcode; 2];

/// An operation's opcodes on unsigned lanes and on signed ones.
type Signs = [Widths; 2];

const ADD: Widths = [arm::G_ARM_LANES_ADD8, arm::G_ARM_LANES_ADD16];
const SUB: Widths = [arm::G_ARM_LANES_SUB8, arm::G_ARM_LANES_SUB16];
const ADD_SATURATING: Signs = [[arm::G_ARM_UQADD8, arm::G_ARM_UQADD16], [arm::G_ARM_QADD8, arm::G_ARM_QADD16]];
const SUB_SATURATING: Signs = [[arm::G_ARM_UQSUB8, arm::G_ARM_UQSUB16], [arm::G_ARM_QSUB8, arm::G_ARM_QSUB16]];
const HALF_SUM: Signs = [[arm::G_ARM_UHADD8, arm::G_ARM_UHADD16], [arm::G_ARM_SHADD8, arm::G_ARM_SHADD16]];
const HALF_DIFFERENCE: Signs = [[arm::G_ARM_UHSUB8, arm::G_ARM_UHSUB16], [arm::G_ARM_SHSUB8, arm::G_ARM_SHSUB16]];
const MIN: Signs =
    [[arm::G_ARM_LANES_UMIN8, arm::G_ARM_LANES_UMIN16], [arm::G_ARM_LANES_SMIN8, arm::G_ARM_LANES_SMIN16]];
const MAX: Signs =
    [[arm::G_ARM_LANES_UMAX8, arm::G_ARM_LANES_UMAX16], [arm::G_ARM_LANES_SMAX8, arm::G_ARM_LANES_SMAX16]];

/// One value for each lane, and how much further the search may go.
#[derive(Clone)]
struct Column {
    values: PerLane<Value>,
    depth: u32,
}

impl Column {
    fn lane_bits(&self) -> u32 {
        32 / self.values.len() as u32
    }

    fn operation(&self, opcodes: Widths, a: Packed, b: Packed) -> Packed {
        Packed::Operation(opcodes[usize::from(self.lane_bits() == 16)], Box::new([a, b]))
    }

    /// The word with a number in each lane.
    fn word_of(&self, numbers: impl DoubleEndedIterator<Item = i64>) -> i64 {
        numbers.rfold(0, |word, number| word << self.lane_bits() | number & ((1 << self.lane_bits()) - 1))
    }
}

impl Pairing<'_, '_> {
    pub fn pack_stores(&mut self) {
        let stores: Vec<_> =
            self.function().insts(self.block).filter(|&it| self.function().opcode(it) == op::G_STORE).collect();
        let mut stores: Vec<_> =
            stores.into_iter().filter_map(|store| Some((self.place_of_access(store)?, store))).collect();
        stores.sort_by_key(|store| store.0);
        let mut rest = &stores[..];
        while let Some(&(first, _)) = rest.first() {
            let run = rest
                .iter()
                .zip(0..first.lanes_per_word() as i64)
                .take_while(|(store, index)| store.0 == first.plus(*index));
            let group: PerLane<_> = run.map(|(store, _)| store.1).collect();
            let is_packed = group.len() == first.lanes_per_word() && self.pack_group(&group).is_some();
            rest = &rest[if is_packed { group.len() } else { 1 }..];
        }
    }

    fn pack_group(&mut self, stores: &[Inst]) -> Option<()> {
        let column = Column {
            values: stores.iter().map(|&store| self.function().view(store, view::G_STORE).value).collect(),
            depth: MAX_DEPTH,
        };
        // Stores of constants are the combiner's, and those of one value gain too little.
        let is_trivial = |packed: &Packed| matches!(packed, Packed::Constant(_) | Packed::Repeated(_));
        let packed = self.wrapped(&column).filter(|packed| !is_trivial(packed))?;
        if packed.sets_lane_flags() && self.may_read_lane_flags() {
            self.remark(stores[0], || {
                "neighbouring stores stay apart: packing would change the GE flags, which this function may read".into()
            });
            return None;
        }
        let last = stores.iter().copied().max_by_key(|&store| self.order(store))?;
        let mem = self.word_access(stores);
        let mem =
            mem.and_then(|mem| stores.iter().try_for_each(|&store| self.check_move(store, last, stores)).map(|()| mem));
        let mem = self.or_remark(mem, stores[0], "stores")?;
        let word = self.emit(&packed, &column, last)?;
        let address = self.function().view(stores[0], view::G_STORE).address;
        Cursor::before(self.pass.function, last).store(word, address, mem);
        self.remark(last, || format!("{} neighbouring values are computed and stored together", stores.len()));
        for &store in stores {
            self.pass.function.remove_with_dead_inputs(store, self.pass.context.machine.rules);
        }
        self.has_paired = true;
        Some(())
    }

    fn may_read_lane_flags(&mut self) -> bool {
        let function = &*self.pass.function;
        *self.state.may_read_lane_flags.get_or_insert_with(|| {
            let mut insts = function.blocks().flat_map(|block| function.insts(block));
            insts.any(|inst| LANE_FLAG_READERS.contains(&function.opcode(inst)))
        })
    }

    fn emit(&mut self, packed: &Packed, shape: &Column, before: Inst) -> Option<Value> {
        Some(match packed {
            Packed::Loaded(lanes) => self.word(lanes, before)?,
            Packed::Constant(word) => Cursor::before(self.pass.function, before).constant(Ty::S32, *word),
            Packed::Repeated(value) => {
                let mut cursor = Cursor::before(self.pass.function, before);
                let lane = cursor.convert(op::G_TRUNC, Ty::scalar(shape.lane_bits()), *value);
                let lane = cursor.convert(op::G_ZEXT, Ty::S32, lane);
                cursor.binary_imm(op::G_MUL, lane, shape.word_of(shape.values.iter().map(|_| 1)))
            }
            Packed::Operation(opcode, operands) => {
                let (a, b) = (self.emit(&operands[0], shape, before)?, self.emit(&operands[1], shape, before)?);
                Cursor::before(self.pass.function, before).binary(*opcode, a, b)
            }
        })
    }

    /// The opcode that defines every value of a column, with the instructions. They must die once it is packed, but a
    /// load or its extension may serve a neighbouring word too.
    fn defs(&self, column: &Column) -> Option<(Opcode, PerLane<Inst>)> {
        let function = self.function();
        let defs: PerLane<_> = column.values.iter().map(|&value| function.def(value)).collect::<Option<_>>()?;
        let (opcode, ty) = (function.opcode(defs[0]), function.ty(column.values[0]));
        let may_stay = matches!(opcode, op::G_LOAD | op::G_SEXT | op::G_ZEXT | op::G_CONSTANT);
        let is_alike = |(&def, &value): (&Inst, &Value)| {
            function.opcode(def) == opcode
                && function.ty(value) == ty
                && (may_stay || self.private_def(value).is_some())
        };
        (column.depth > 0
            && ty.is_scalar()
            && ty.bits() >= column.lane_bits()
            && defs.iter().zip(&column.values).all(is_alike))
        .then_some((opcode, defs))
    }

    /// What instructions with two inputs take.
    fn inputs(&self, column: &Column, defs: &[Inst]) -> [Column; 2] {
        let (a, b) = defs.iter().map(|&def| self.function().binary(def)).map(|it| (it.a, it.b)).unzip();
        [a, b].map(|values| Column { values, depth: column.depth - 1 })
    }

    fn constants(&self, column: &Column) -> Option<PerLane<i64>> {
        column.values.iter().map(|&value| self.function().constant(value)).collect()
    }

    /// Whether each value is the number that its lane would stand for. A value as wide as a lane is taken as asked.
    fn all_fit(&mut self, column: &Column, is_signed: bool) -> bool {
        column.values.iter().all(|&value| self.fits(value, column.lane_bits(), is_signed))
    }

    /// The low bits of each value.
    fn wrapped(&mut self, column: &Column) -> Option<Packed> {
        let (first, bits) = (column.values[0], column.lane_bits());
        let width = Some(self.function().ty(first)).filter(|ty| ty.is_scalar() && ty.bits() >= bits)?.bits();
        if let Some(numbers) = self.constants(column) {
            return Some(Packed::Constant(column.word_of(numbers.into_iter())));
        }
        if column.values.iter().all(|&value| value == first) {
            return (self.is_loop && self.local_def(first).is_none()).then_some(Packed::Repeated(first));
        }
        let (opcode, defs) = self.defs(column)?;
        let opcodes = match opcode {
            op::G_LOAD => {
                let lanes: PerLane<_> =
                    column.values.iter().map(|&value| self.loaded_lane(value, false)).collect::<Option<_>>()?;
                return are_neighbours(&lanes, 1).then_some(Packed::Loaded(lanes));
            }
            op::G_TRUNC | op::G_SEXT | op::G_ZEXT => {
                let values = defs.iter().map(|&def| self.function().unary(def).x).collect();
                return self.wrapped(&Column { values, depth: column.depth - 1 });
            }
            op::G_LSHR | op::G_ASHR if width > bits => return self.halved(column, &defs),
            op::G_SMIN | op::G_SMAX | op::G_UMIN | op::G_UMAX if width > bits => {
                let saturated =
                    |is_signed| self.all_fit(column, is_signed).then(|| self.saturated(column, is_signed))?;
                return [true, false].into_iter().find_map(saturated);
            }
            op::G_AND | op::G_OR | op::G_XOR => [opcode; 2],
            op::G_ADD => ADD,
            op::G_SUB => SUB,
            _ if width > bits => return None,
            op::G_UADDSAT | op::G_SADDSAT => ADD_SATURATING[usize::from(opcode == op::G_SADDSAT)],
            op::G_USUBSAT | op::G_SSUBSAT => SUB_SATURATING[usize::from(opcode == op::G_SSUBSAT)],
            op::G_UMIN | op::G_SMIN => MIN[usize::from(opcode == op::G_SMIN)],
            op::G_UMAX | op::G_SMAX => MAX[usize::from(opcode == op::G_SMAX)],
            _ => return None,
        };
        self.operation(column, &defs, opcodes)
    }

    fn operation(&mut self, column: &Column, defs: &[Inst], opcodes: Widths) -> Option<Packed> {
        let [a, b] = self.inputs(column, defs);
        Some(column.operation(opcodes, self.wrapped(&a)?, self.wrapped(&b)?))
    }

    /// A sum or difference of two lanes, in a type so wide that it is exact.
    fn exact_sum(&mut self, column: &Column, is_signed: bool, [sum, difference]: [Signs; 2]) -> Option<Packed> {
        let (opcode, defs) = self.defs(column).filter(|found| matches!(found.0, op::G_ADD | op::G_SUB))?;
        let is_wide = self.function().ty(column.values[0]).bits() >= column.lane_bits() + 2;
        let opcodes = if opcode == op::G_ADD { sum } else { difference }[usize::from(is_signed)];
        (is_wide && self.inputs(column, &defs).iter().all(|terms| self.all_fit(terms, is_signed)))
            .then(|| self.operation(column, &defs, opcodes))?
    }

    fn halved(&mut self, column: &Column, shifts: &[Inst]) -> Option<Packed> {
        let [sum, by] = self.inputs(column, shifts);
        self.constants(&by).filter(|by| by.iter().all(|&by| by == 1))?;
        [true, false].into_iter().find_map(|is_signed| self.exact_sum(&sum, is_signed, [HALF_SUM, HALF_DIFFERENCE]))
    }

    /// The number nearest to each signed value that a lane can hold. The values are wider than a lane.
    fn saturated(&mut self, column: &Column, is_signed: bool) -> Option<Packed> {
        let bits = column.lane_bits();
        let (least, most) = if is_signed { (-1 << (bits - 1), (1 << (bits - 1)) - 1) } else { (0, (1 << bits) - 1) };
        let Some((opcode @ (op::G_SMIN | op::G_SMAX | op::G_UMIN | op::G_UMAX), defs)) = self.defs(column) else {
            return match self.constants(column) {
                Some(numbers) => {
                    Some(Packed::Constant(column.word_of(numbers.iter().map(|&it| it.clamp(least, most)))))
                }
                None if self.all_fit(column, is_signed) => self.wrapped(column),
                None => self.exact_sum(column, is_signed, [ADD_SATURATING, SUB_SATURATING]),
            };
        };
        let [a, b] = self.inputs(column, &defs);
        let magnitude_bits = self.function().ty(column.values[0]).bits() - 1;
        let mut operands = a.values.iter().chain(&b.values);
        if matches!(opcode, op::G_UMIN | op::G_UMAX) && !operands.all(|&value| self.fits(value, magnitude_bits, false))
        {
            return None;
        }
        // Saturating keeps order, so it can be done to the operands instead. A bound at a lane's limit then does nothing.
        let is_min = matches!(opcode, op::G_SMIN | op::G_UMIN);
        let is_idle = |bound: &i64| if is_min { *bound >= most } else { *bound <= least };
        let first = self.saturated(&a, is_signed)?;
        if self.constants(&b).is_some_and(|bounds| bounds.iter().all(is_idle)) {
            return Some(first);
        }
        Some(column.operation(
            if is_min { MIN } else { MAX }[usize::from(is_signed)],
            first,
            self.saturated(&b, is_signed)?,
        ))
    }
}
