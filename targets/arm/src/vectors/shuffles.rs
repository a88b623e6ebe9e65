//! Shuffles. Few instructions move lanes within registers, so most are done by the load before or the store after.

use smallvec::smallvec;
use tinsel_ir::mir::{Access, Cursor, Extension, Function, Inst, Opcode, Operand, Ty, Value};
use tinsel_ir::op::{self, view};
use tinsel_patterns::arm::op as arm;

use super::forms::{Form, Forms, Pieces, Values, is_nonzero, truth_lanes};
use super::lanes::splat;
use super::memory::{Place, scratch};
use super::scattered::{gather_lanes, scatter_lanes};
use super::{REGISTER_BITS, is_mask, is_native, natural_width, piece_count, piece_type, size_code};

/// For two registers and then for four, by the size of their lanes.
const GROUP_LOADS: [[Opcode; 3]; 2] = [
    [arm::G_ARM_VLD2_8, arm::G_ARM_VLD2_16, arm::G_ARM_VLD2_32],
    [arm::G_ARM_VLD4_8, arm::G_ARM_VLD4_16, arm::G_ARM_VLD4_32],
];
const GROUP_STORES: [[Opcode; 3]; 2] = [
    [arm::G_ARM_VST2_8, arm::G_ARM_VST2_16, arm::G_ARM_VST2_32],
    [arm::G_ARM_VST4_8, arm::G_ARM_VST4_16, arm::G_ARM_VST4_32],
];

/// Some lanes of a vector that is loaded with no mask.
#[derive(Clone)]
pub(super) struct Picked {
    source: Value,
    lanes: Vec<u32>,
    /// The registers that have been made, for each width of lanes.
    made: Vec<Pieces>,
}

/// What a shuffle says.
#[derive(Clone)]
pub(super) struct Shuffle {
    /// Only the first, if it takes nothing from the second.
    sources: Values,
    from: Ty,
    /// An index into the lanes of both sources. Where any will do, it is the one after that before it.
    lanes: Vec<u32>,
}

impl Shuffle {
    fn of(function: &Function, inst: Inst) -> Shuffle {
        let shuffle = function.view(inst, view::G_SHUFFLE_VECTOR);
        let from = function.ty(shuffle.a);
        let known = |index: i64| u32::try_from(index).ok().filter(|&lane| lane < 2 * from.lanes());
        let count = 1 + u32::from(function.shuffle_mask(inst).filter_map(known).any(|lane| lane >= from.lanes()));
        let mut last = u32::MAX;
        let lane = |index| {
            last = known(index).unwrap_or(last.wrapping_add(1) % (count * from.lanes()));
            last
        };
        let sources = [shuffle.a, shuffle.b][..count as usize].into();
        Shuffle { sources, from, lanes: function.shuffle_mask(inst).map(lane).collect() }
    }
}

fn has_step(lanes: &[u32], step: u32) -> bool {
    (0..).zip(lanes).all(|(index, &lane)| lane == lanes[0] + index * step)
}

/// The stride, if `lanes` are every second or fourth lane of a vector, all through it.
fn stride_of(lanes: &[u32], from: Ty) -> Option<u32> {
    let stride = from.lanes() / lanes.len() as u32;
    (matches!(stride, 2 | 4) && lanes[0] < stride && has_step(lanes, stride)).then_some(stride)
}

/// What does a shuffle that only reverses the lanes of each word, or of each two.
fn reversal(function: &Function, inst: Inst) -> Option<Opcode> {
    let bits = function.ty(function.result(inst)).element_bits();
    let flips = |flip: i64| (0i64..).zip(function.shuffle_mask(inst)).all(|(at, lane)| lane < 0 || lane == at ^ flip);
    let known = [(16, 1, arm::G_ARM_VREV32_16), (16, 3, arm::G_ARM_VREV64_16), (32, 1, arm::G_ARM_VREV64_32)];
    known.into_iter().find(|&(width, flip, _)| width == bits && flips(flip)).map(|found| found.2)
}

impl Forms {
    pub fn shuffle(&mut self, cursor: &mut Cursor, inst: Inst, ty: Ty) -> Option<Form> {
        let function = &*cursor.function;
        let shuffle = Shuffle::of(function, inst);
        self.shuffles.insert(function.result(inst), shuffle.clone());
        let Shuffle { sources, from, lanes } = shuffle;
        if !from.is_vector() {
            return None;
        }
        if has_step(&lanes, 0) {
            return Some(Form::Splat(cursor.lane(sources[sources.len() - 1], lanes[0] % from.lanes())));
        }
        if is_mask(ty) {
            return Some(Form::Predicates(self.shuffle_masks(cursor, &sources, &lanes, ty)));
        }
        match (self.get(sources[0]), sources.len()) {
            (Some(Form::Loaded(loaded)), 1) if loaded.place.mask.is_none() => {
                return Some(Form::Picked(Picked { source: sources[0], lanes, made: Vec::new() }));
            }
            // Parts of the lanes of an interleaved load are cheaper than a gather.
            (Some(Form::Picked(first)), 1)
                if !(stride_of(&first.lanes, function.ty(first.source)).is_some()
                    && stride_of(&lanes, from).is_some_and(|stride| stride * from.element_bits() <= 32)) =>
            {
                let lanes = lanes.iter().map(|&lane| first.lanes[lane as usize]).collect();
                return Some(Form::Picked(Picked { source: first.source, lanes, made: Vec::new() }));
            }
            _ => {}
        }
        let width = self.common_width(cursor.function, &sources);
        if let Some(opcode) = reversal(cursor.function, inst).filter(|_| ty == from && width == ty.element_bits()) {
            let pieces = self.pieces(cursor, sources[0], width, Extension::Any);
            let reverse = |piece| {
                let bits = cursor.reinterpret(piece_type(Ty::S8, width), piece);
                let reversed = cursor.compute(opcode, cursor.ty(bits), &[bits.into()]);
                cursor.reinterpret(piece_type(ty, width), reversed)
            };
            let values = pieces.into_iter().map(reverse).collect();
            return Some(Form::Registers(Pieces { width, values }));
        }
        if let Some(stride) = stride_of(&lanes, from).filter(|stride| stride * width <= 32)
            && width == from.element_bits()
        {
            return Some(Form::Registers(self.parts_of_lanes(cursor, sources[0], stride, lanes[0])));
        }
        let width = width.max(natural_width(ty));
        let held = Pieces { width, values: self.all_pieces(cursor, &sources, width) };
        Some(Form::Registers(self.permute(cursor, &held, ty, &lanes)))
    }

    /// The truncation to one register of a shuffle that takes the lanes of two in turn.
    pub fn join_halves(&mut self, cursor: &mut Cursor, ty: Ty, wide: Value) -> Option<Value> {
        let Shuffle { sources, from, lanes } = self.shuffles.get(&wide)?.clone();
        let is_in_turn = (0..).zip(&lanes).all(|(at, &lane)| lane == at % 2 * from.lanes() + at / 2);
        (is_native(ty) && is_native(from) && from.element_bits() == 2 * ty.element_bits() && is_in_turn).then(|| {
            let pieces = self.all_pieces(cursor, &sources, from.element_bits());
            let joined = cursor.binary(arm::G_ARM_VMOVNT, pieces[0], pieces[1]);
            cursor.reinterpret(ty, joined)
        })
    }

    fn all_pieces(&mut self, cursor: &mut Cursor, sources: &[Value], width: u32) -> Values {
        sources.iter().flat_map(|&source| self.pieces(cursor, source, width, Extension::Any)).collect()
    }

    /// Some lanes of registers, as a vector of type `ty`. Unless they are whole registers, they go through the stack.
    fn permute(&mut self, cursor: &mut Cursor, held: &Pieces, ty: Ty, lanes: &[u32]) -> Pieces {
        let count = REGISTER_BITS / held.width;
        let registers = lanes.chunks(count as usize);
        if registers.clone().all(|lanes| lanes.len() == count as usize && lanes[0] % count == 0 && has_step(lanes, 1)) {
            return Pieces {
                values: registers.map(|lanes| held.values[(lanes[0] / count) as usize]).collect(),
                ..*held
            };
        }
        let mut place = scratch(cursor, Ty::vector(count * held.values.len() as u32, ty.element()));
        self.store_pieces(cursor, place, held);
        place.mem.access = Access::Load;
        self.load_lanes(cursor, place, lanes, natural_width(ty))
    }

    /// Some lanes of a vector in memory.
    fn load_lanes(&mut self, cursor: &mut Cursor, place: Place, lanes: &[u32], width: u32) -> Pieces {
        let register = |lanes: &[u32]| match has_step(lanes, 1) {
            true => {
                let run = place.part(cursor, lanes[0], lanes.len() as u32);
                self.load_pieces(cursor, run, width, false)[0]
            }
            false => gather_lanes(cursor, place, lanes),
        };
        Pieces { width, values: lanes.chunks((REGISTER_BITS / width) as usize).map(register).collect() }
    }

    fn shuffle_masks(&mut self, cursor: &mut Cursor, sources: &[Value], lanes: &[u32], ty: Ty) -> Pieces {
        let (width, new_width) = (self.common_width(cursor.function, sources), natural_width(ty));
        let predicates: Values = sources.iter().flat_map(|&mask| self.predicates(cursor, mask, width)).collect();
        // A predicate has a bit for each byte, whatever its lanes.
        let is_same_bytes = (0..).zip(lanes).all(|(index, &lane)| lane == index * new_width / width);
        if let (&[mut bits], true, 1) = (&predicates[..], is_same_bytes, piece_count(ty, new_width)) {
            if new_width > width {
                let ones = (1 << (new_width / 8)) - 1;
                let lowest = cursor.binary_imm(op::G_AND, bits, 0xffff / ones);
                bits = cursor.binary_imm(op::G_MUL, lowest, ones);
            }
            return Pieces { width: new_width, values: smallvec![bits] };
        }
        let held =
            Pieces { width, values: predicates.iter().map(|&bits| truth_lanes(cursor, bits, width, 1)).collect() };
        let Pieces { width, values } = self.permute(cursor, &held, ty.with_element(Ty::S8), lanes);
        Pieces { width, values: values.iter().map(|&piece| is_nonzero(cursor, piece)).collect() }
    }

    /// Every second or fourth lane is a part of lanes that are as many times as wide.
    fn parts_of_lanes(&mut self, cursor: &mut Cursor, source: Value, stride: u32, first: u32) -> Pieces {
        let bits = cursor.ty(source).element_bits();
        let (wide, pieces) = (piece_type(Ty::S8, stride * bits), self.pieces(cursor, source, bits, Extension::Any));
        let part = |piece| {
            let whole = cursor.reinterpret(wide, piece);
            if first == 0 {
                return whole;
            }
            let by = cursor.constant(Ty::S32, (first * bits).into());
            let by = splat(cursor, wide, by);
            cursor.binary(op::G_LSHR, whole, by)
        };
        Pieces { width: stride * bits, values: pieces.into_iter().map(part).collect() }
    }

    /// The registers of a value that is picked from memory, and whether their lanes are extended with zeros.
    pub fn pick(&mut self, function: &mut Function, value: Value, mut picked: Picked, width: u32) -> (Pieces, bool) {
        let Some(Form::Loaded(loaded)) = self.get(picked.source) else { unreachable!("a form does not change") };
        let (place, cursor) = (loaded.place, &mut Cursor::before(function, loaded.at));
        let bits = place.ty.element_bits();
        let stride = stride_of(&picked.lanes, place.ty).filter(|stride| [bits, stride * bits].contains(&width));
        if let Some(made) = picked.made.iter().find(|made| made.width == width) {
            return (made.clone(), stride.is_none());
        }
        let pieces = match stride {
            Some(stride) if width == bits => {
                let groups = self.groups(cursor, picked.source, stride);
                Pieces { width, values: groups.iter().map(|group| group[picked.lanes[0] as usize]).collect() }
            }
            Some(stride) => self.parts_of_lanes(cursor, picked.source, stride, picked.lanes[0]),
            None => self.load_lanes(cursor, place, &picked.lanes, width),
        };
        picked.made.push(pieces.clone());
        self.set(value, Form::Picked(picked));
        (pieces, stride.is_none())
    }

    /// A loaded vector as groups of `stride` registers, each with every so many lanes.
    fn groups(&mut self, cursor: &mut Cursor, source: Value, stride: u32) -> Vec<Values> {
        let Some(Form::Loaded(mut loaded)) = self.get(source).cloned() else { unreachable!("a form does not change") };
        if loaded.groups.first().is_some_and(|group| group.len() == stride as usize) {
            return loaded.groups;
        }
        let (place, bits) = (loaded.place, loaded.place.ty.element_bits());
        let lanes = stride * REGISTER_BITS / bits;
        let group = |index| {
            let part = place.part(cursor, index * lanes, lanes);
            let results: Values = (0..stride).map(|_| cursor.function.new_value(piece_type(Ty::S8, bits))).collect();
            let operands: Vec<_> = results.iter().chain([&part.address]).map(|&value| Operand::from(value)).collect();
            cursor.emit_access(GROUP_LOADS[stride as usize / 4][size_code(bits)], results.len(), &operands, part.mem);
            results.iter().map(|&result| cursor.reinterpret(piece_type(place.ty, bits), result)).collect()
        };
        let groups: Vec<Values> = (0..place.ty.lanes() / lanes).map(group).collect();
        loaded.groups.clone_from(&groups);
        self.set(source, Form::Loaded(loaded));
        groups
    }

    /// Stores the sources of a shuffle that takes each of their lanes once. `place` is aligned and has no mask.
    pub fn store_shuffled(&mut self, cursor: &mut Cursor, value: Value, place: Place) -> Option<()> {
        let Shuffle { sources, from, lanes } = self.shuffles.get(&value)?.clone();
        let mut places = vec![u32::MAX; from.lanes() as usize * sources.len()];
        (0..).zip(&lanes).for_each(|(index, &lane)| places[lane as usize] = index);
        if from.lanes() < 4 || places.len() != lanes.len() || places.contains(&u32::MAX) || has_step(&lanes, 1) {
            return None;
        }
        let (bits, width) = (from.element_bits(), self.common_width(cursor.function, &sources));
        let pieces = self.all_pieces(cursor, &sources, width);
        // The number of vectors that take turns, each of whole registers.
        let in_turn = |&stride: &u32| {
            let members = places.chunks(places.len() / stride as usize);
            pieces.len() >= stride as usize
                && (0..).zip(members).all(|(turn, at)| at[0] == turn && has_step(at, stride))
        };
        let stride = [2, 4].into_iter().find(in_turn);
        let count = pieces.len() / stride.unwrap_or(1) as usize;
        match stride {
            Some(stride) if width == bits => {
                let lanes = stride * REGISTER_BITS / bits;
                for index in 0..count {
                    let part = place.part(cursor, index as u32 * lanes, lanes);
                    let members = pieces[index..].iter().step_by(count);
                    let operands = members.map(|&piece| cursor.reinterpret(piece_type(Ty::S8, bits), piece).into());
                    let operands: Vec<Operand> = operands.chain([part.address.into()]).collect();
                    cursor.emit_access(GROUP_STORES[stride as usize / 4][size_code(bits)], 0, &operands, part.mem);
                }
            }
            Some(2) if width == 2 * bits => {
                let join = |index: usize| cursor.binary(arm::G_ARM_VMOVNT, pieces[index], pieces[count + index]);
                let joined = Pieces { width: bits, values: (0..count).map(join).collect() };
                self.store_pieces(cursor, place, &joined);
            }
            _ => {
                for (&piece, lanes) in pieces.iter().zip(places.chunks((REGISTER_BITS / width) as usize)) {
                    scatter_lanes(cursor, place, piece, lanes);
                }
            }
        }
        Some(())
    }
}
