//! Operations on vectors in memory, a lane at a time.

use smallvec::{SmallVec, smallvec};
use tinsel_ir::insts::result_values;
use tinsel_ir::mir::{Cursor, Function, Inst, LoadOrStore, Opcode, Operand, Ty, Value};
use tinsel_ir::op::view;
use tinsel_ir::{op, variant};
use tinsel_tables::Props;

use super::home::{Home, scaled};
use super::{Mover, Outcome, Outcomes};
use crate::legalize::repeat::when;
use crate::legalize::vector::masking;

/// Fewer lanes of a shuffle than this are not worth a loop.
const SHORTEST_RUN: usize = 4;

pub(super) fn has_vector(function: &Function, inst: Inst) -> bool {
    function.operands(inst).iter().any(|operand| operand.value().is_some_and(|value| function.ty(value).is_vector()))
}

/// Where the lanes of an input come from.
#[derive(Clone, Copy)]
enum Lanes {
    Same(Operand),
    In(Home, Ty),
}

impl Lanes {
    fn at(self, cursor: &mut Cursor, index: Value) -> Operand {
        match self {
            Lanes::Same(operand) => operand,
            Lanes::In(home, ty) => home.lane(cursor, ty, index).into(),
        }
    }

    fn value_at(self, cursor: &mut Cursor, index: Value) -> Value {
        self.at(cursor, index).value().expect("the input is a value")
    }
}

impl Mover<'_> {
    pub(super) fn on_vectors(&mut self, cursor: &mut Cursor, inst: Inst) -> Option<Outcomes> {
        let function = &*cursor.function;
        let (opcode, ty) = (function.opcode(inst), function.ty(function.operands(inst).first()?.value()?));
        let outcome = match opcode {
            _ if self.context.machine.rules.props(opcode).contains(Props::LANEWISE) => {
                return Some(self.lanewise(cursor, inst));
            }
            op::G_MASKED_LOAD | op::G_MASKED_STORE if !ty.element_bits().is_multiple_of(8) => return None,
            op::G_MASKED_LOAD | op::G_MASKED_STORE | op::G_GATHER | op::G_SCATTER => {
                return self.masked_access(cursor, inst);
            }
            op::G_EXTRACT_VECTOR_ELT => {
                let extract = function.view(inst, view::G_EXTRACT_VECTOR_ELT);
                let (home, index) = (self.home(cursor, extract.v), self.index(cursor, extract.v, extract.index));
                Outcome::Value(home.lane(cursor, ty, index))
            }
            op::G_INSERT_VECTOR_ELT => {
                let insert = function.view(inst, view::G_INSERT_VECTOR_ELT);
                let (home, index) = (self.own_home(cursor, insert.v), self.index(cursor, insert.v, insert.index));
                home.set_lane(cursor, index, insert.x);
                Outcome::Home(home)
            }
            op::G_BUILD_VECTOR => {
                let home = self.new_home(cursor.function, ty.bits());
                let lanes: Vec<_> = cursor.function.vector_lanes(inst).collect();
                let mut start = 0;
                for run in lanes.chunk_by(|a, b| a == b) {
                    let end = start + run.len() as u32;
                    home.each_lane(cursor, start..end, |cursor, index| home.set_lane(cursor, index, run[0]));
                    start = end;
                }
                Outcome::Home(home)
            }
            op::G_SHUFFLE_VECTOR => Outcome::Home(self.shuffle(cursor, inst)),
            _ => Outcome::Home(self.reduce(cursor, inst, variant::step::of(opcode)?)),
        };
        Some(smallvec![outcome])
    }

    /// What a vector has in every lane, unless that is large itself.
    pub(super) fn splat_of(&self, function: &Function, vector: Value) -> Option<Value> {
        let build = function.def_with(vector, op::G_BUILD_VECTOR)?;
        let (first, lanes) = (function.vector_lane(build, 0), function.inputs(build));
        (lanes.iter().all(|&lane| lane == lanes[0]) && !self.limits.is_large(function.ty(first))).then_some(first)
    }

    fn lanes(&mut self, cursor: &mut Cursor, operand: Operand) -> Lanes {
        let Some(vector) = operand.value().filter(|&value| cursor.ty(value).is_vector()) else {
            return Lanes::Same(operand);
        };
        match self.splat_of(cursor.function, vector) {
            Some(lane) => Lanes::Same(lane.into()),
            None => Lanes::In(self.home(cursor, vector), cursor.ty(vector).element()),
        }
    }

    /// An index past the end gives poison, and must touch nothing outside the vector.
    fn index(&mut self, cursor: &mut Cursor, vector: Value, index: Value) -> Value {
        let (last, index) = (i64::from(cursor.ty(vector).lanes() - 1), self.low_word(cursor, index));
        match cursor.function.constant(index) {
            Some(known) if (0..=last).contains(&known) => index,
            _ => cursor.binary_imm(op::G_UMIN, index, last),
        }
    }

    fn lanewise(&mut self, cursor: &mut Cursor, inst: Inst) -> Outcomes {
        let (opcode, count) = (cursor.function.opcode(inst), cursor.function.result_count(inst));
        let inputs: SmallVec<[Operand; 3]> = cursor.function.resolved_operands(inst).skip(count).collect();
        let inputs: SmallVec<[Lanes; 3]> = inputs.into_iter().map(|input| self.lanes(cursor, input)).collect();
        let types: SmallVec<[Ty; 2]> = result_values(cursor.function, inst).map(|result| cursor.ty(result)).collect();
        let homes: SmallVec<[Home; 2]> = types.iter().map(|ty| self.new_home(cursor.function, ty.bits())).collect();
        homes[0].each_lane(cursor, 0..types[0].lanes(), |cursor, index| {
            let results: SmallVec<[Value; 2]> =
                types.iter().map(|ty| cursor.function.new_value(ty.element())).collect();
            let mut operands: SmallVec<[Operand; 5]> = results.iter().map(|&result| result.into()).collect();
            operands.extend(inputs.iter().map(|lanes| lanes.at(cursor, index)));
            let part = cursor.emit(opcode, count, &operands);
            cursor.function[part].flags = cursor.function[inst].flags;
            homes.iter().zip(results).for_each(|(home, result)| home.set_lane(cursor, index, result));
        });
        homes.into_iter().map(Outcome::Home).collect()
    }

    /// Lanes that come evenly spaced from one input are moved by a loop.
    fn shuffle(&mut self, cursor: &mut Cursor, inst: Inst) -> Home {
        let shuffle = cursor.function.view(inst, view::G_SHUFFLE_VECTOR);
        let (ty, count) = (cursor.ty(shuffle.d), i64::from(cursor.ty(shuffle.a).lanes()));
        let picks: Vec<_> = cursor.function.shuffle_mask(inst).collect();
        let sources = [shuffle.a, shuffle.b].map(|source| self.lanes(cursor, source.into()));
        let (home, mut lane) = (self.new_home(cursor.function, ty.bits()), 0);
        while let Some(&first) = picks.get(lane) {
            let stride = picks.get(lane + 1).map_or(0, |second| second - first);
            let goes_on = |&(&pick, steps): &(&i64, i64)| {
                pick == first + steps * stride && pick.div_euclid(count) == first.div_euclid(count)
            };
            let run = picks[lane..].iter().zip(0..).take_while(goes_on).count();
            let (start, run) = (lane as u32, if run < SHORTEST_RUN { 1 } else { run });
            lane += run;
            let Some(source) = usize::try_from(first.div_euclid(count)).ok().map(|which| sources[which]) else {
                continue;
            };
            home.each_lane(cursor, start..lane as u32, |cursor, index| {
                let pick = if run == 1 {
                    cursor.constant(home.word, first % count)
                } else {
                    let steps = cursor.binary_imm(op::G_MUL, index, stride);
                    cursor.binary_imm(op::G_ADD, steps, first % count - i64::from(start) * stride)
                };
                let value = source.value_at(cursor, pick);
                home.set_lane(cursor, index, value);
            });
        }
        home
    }

    fn reduce(&mut self, cursor: &mut Cursor, inst: Inst, step: Opcode) -> Home {
        let (start, vector) = if view::G_VECREDUCE_SEQ_FADD.covers(cursor.function.opcode(inst)) {
            let ordered = cursor.function.view(inst, view::G_VECREDUCE_SEQ_FADD);
            (Some(ordered.start), ordered.v)
        } else {
            (None, cursor.function.view(inst, view::G_VECREDUCE_ADD).v)
        };
        let (ty, rest) =
            (cursor.ty(cursor.function.result(inst)), u32::from(start.is_none())..cursor.ty(vector).lanes());
        let (lanes, sum) = (self.lanes(cursor, vector.into()), self.new_home(cursor.function, ty.bits()));
        let zero = cursor.constant(sum.word, 0);
        let start = start.unwrap_or_else(|| lanes.value_at(cursor, zero));
        sum.set_lane(cursor, zero, start);
        sum.each_lane(cursor, rest, |cursor, index| {
            let (so_far, lane) = (sum.lane(cursor, ty, zero), lanes.value_at(cursor, index));
            let next = cursor.binary(step, so_far, lane);
            sum.set_lane(cursor, zero, next);
        });
        sum
    }

    fn masked_access(&mut self, cursor: &mut Cursor, inst: Inst) -> Option<Outcomes> {
        let LoadOrStore { value: vector, address, .. } = cursor.function.load_or_store(inst);
        let ((mask, otherwise), whole) = (masking(cursor.function, inst)?, cursor.function.mems(inst)[0]);
        let (ty, loads) = (cursor.ty(vector), otherwise.is_some());
        let (size, is_scattered) = (ty.element().bytes(), cursor.ty(address).is_vector());
        let mem = if is_scattered { whole } else { whole.piece(size.into(), size).with(|lane| lane.offset = None) };
        let [addresses, mask] = [address, mask].map(|input| self.lanes(cursor, input.into()));
        let home = match otherwise {
            Some(otherwise) => self.own_home(cursor, otherwise),
            None => self.home(cursor, vector),
        };
        home.each_lane(cursor, 0..ty.lanes(), |cursor, index| {
            let is_active = mask.value_at(cursor, index);
            when(cursor, home.rules, is_active, |cursor| {
                let mut address = addresses.value_at(cursor, index);
                if !is_scattered {
                    let offset = scaled(cursor, index, size);
                    let offset = cursor.resize(op::G_ZEXT, cursor.ty(address).to_integer(), offset);
                    address = cursor.binary(op::G_PTR_ADD, address, offset);
                }
                if loads {
                    let lane = cursor.load(op::G_LOAD, ty.element(), address, mem);
                    home.set_lane(cursor, index, lane);
                } else {
                    let lane = home.lane(cursor, ty.element(), index);
                    cursor.store(lane, address, mem);
                }
            });
        });
        Some(loads.then_some(Outcome::Home(home)).into_iter().collect())
    }
}
