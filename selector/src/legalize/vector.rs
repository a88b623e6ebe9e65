//! Does a vector operation one lane at a time.

use smallvec::SmallVec;
use tinsel_ir::mir::{Align, Cursor, Inst, MemOperand, Object, Opcode, Operand, SlotData, SlotKind, Ty, Value};
use tinsel_ir::{Context, Error, IntPred, Result, op, variant};
use tinsel_tables::Props;

type Lanes = SmallVec<[Value; 16]>;

pub(super) fn scalarize(cursor: &mut Cursor, inst: Inst, context: &Context, pointer: Ty) -> Result<()> {
    let (opcode, first) = (cursor.function.opcode(inst), cursor.function.value(inst, 0));
    let info = context.machine.rules.inst(opcode);
    let value = match opcode {
        _ if info.props.contains(Props::LANEWISE) || opcode == op::G_IMPLICIT_DEF => {
            lanewise(cursor, inst);
            return Ok(());
        }
        _ if info.props.intersects(Props::LOADS | Props::STORES) => return access(cursor, inst, pointer),
        op::G_EXTRACT_VECTOR_ELT => extract(cursor, inst),
        op::G_INSERT_VECTOR_ELT => insert(cursor, inst),
        op::G_SHUFFLE_VECTOR => shuffle(cursor, inst),
        _ => match variant::step::of(opcode) {
            Some(step) => reduce(cursor, inst, step),
            None => return Err(Error::new(format!("{} of {} cannot be scalarized", info.name, cursor.ty(first)))),
        },
    };
    cursor.replace(inst, value);
    Ok(())
}

fn lanes_of(cursor: &mut Cursor, vector: Value) -> Lanes {
    (0..cursor.ty(vector).lanes()).map(|lane| cursor.lane(vector, lane)).collect()
}

fn lanewise(cursor: &mut Cursor, inst: Inst) {
    let function = &*cursor.function;
    let (opcode, flags, count) = (function.opcode(inst), function[inst].flags, function.result_count(inst));
    let whole: SmallVec<[Operand; 6]> =
        (0..function.operands(inst).len()).map(|at| function.operand(inst, at)).collect();
    let mut results = vec![Lanes::new(); count];
    for lane in 0..function.ty(function.value(inst, 0)).lanes() {
        let mut operands = whole.clone();
        for (index, operand) in operands.iter_mut().enumerate() {
            let Operand::Value(value) = operand else { continue };
            if let Some(result) = results.get_mut(index) {
                *value = cursor.function.new_value(cursor.ty(*value).element());
                result.push(*value);
            } else {
                *value = cursor.lane(*value, lane);
            }
        }
        let part = cursor.emit(opcode, count, &operands);
        cursor.function[part].flags = flags;
    }
    let built: SmallVec<[Value; 2]> = results.iter().map(|lanes| cursor.vector(lanes)).collect();
    cursor.function.remove(inst);
    whole
        .iter()
        .filter_map(|old| old.value())
        .zip(built)
        .for_each(|(old, new)| cursor.function.replace_value(old, new));
}

/// Whether `index` is `lane`, if its type can say so at all.
fn is_lane(cursor: &mut Cursor, index: Value, lane: usize) -> Option<Value> {
    let fits = lane.checked_shr(cursor.ty(index).bits()).is_none_or(|rest| rest == 0);
    fits.then(|| cursor.compare_imm(IntPred::Eq, index, lane as i64))
}

/// The lane that a constant index names; one past the end gives poison, so any lane will do.
fn constant_lane(cursor: &Cursor, vector: Value, index: Value) -> Option<u32> {
    let mask = u64::MAX >> 64u32.saturating_sub(cursor.ty(index).bits());
    Some(((cursor.function.constant(index)? as u64 & mask) % u64::from(cursor.ty(vector).lanes())) as u32)
}

fn extract(cursor: &mut Cursor, inst: Inst) -> Value {
    let [vector, index] = [1, 2].map(|index| cursor.function.value(inst, index));
    if let Some(lane) = constant_lane(cursor, vector, index) {
        return cursor.lane(vector, lane);
    }
    let lanes = lanes_of(cursor, vector);
    lanes.iter().enumerate().skip(1).fold(lanes[0], |chosen, (lane, &value)| {
        is_lane(cursor, index, lane).map_or(chosen, |is_lane| cursor.select(is_lane, value, chosen))
    })
}

fn insert(cursor: &mut Cursor, inst: Inst) -> Value {
    let [vector, new, index] = [1, 2, 3].map(|index| cursor.function.value(inst, index));
    let mut lanes = lanes_of(cursor, vector);
    if let Some(lane) = constant_lane(cursor, vector, index) {
        lanes[lane as usize] = new;
    } else {
        for (lane, old) in lanes.iter_mut().enumerate() {
            *old = is_lane(cursor, index, lane).map_or(*old, |is_lane| cursor.select(is_lane, new, *old));
        }
    }
    cursor.vector(&lanes)
}

fn shuffle(cursor: &mut Cursor, inst: Inst) -> Value {
    let sources = [1, 2].map(|index| cursor.function.value(inst, index));
    let (ty, indices) = (cursor.ty(sources[0]), 3..cursor.function.operands(inst).len());
    let lane = |index| match u32::try_from(cursor.function.imm(inst, index)) {
        Ok(from) => cursor.lane(sources[(from / ty.lanes()) as usize], from % ty.lanes()),
        Err(_) => cursor.undefined(ty.element()),
    };
    let lanes: Lanes = indices.map(lane).collect();
    cursor.vector(&lanes)
}

fn reduce(cursor: &mut Cursor, inst: Inst, step: Opcode) -> Value {
    let inputs = 1..cursor.function.operands(inst).len();
    let lanes: Lanes = inputs.flat_map(|index| lanes_of(cursor, cursor.function.value(inst, index))).collect();
    lanes[1..].iter().fold(lanes[0], |sum, &lane| cursor.binary(step, sum, lane))
}

/// Loads and stores, masked or not. A lane that is masked off goes to a stack object, which needs no branch.
fn access(cursor: &mut Cursor, inst: Inst, pointer: Ty) -> Result<()> {
    let function = &*cursor.function;
    let (opcode, whole, stores) = (function.opcode(inst), function.mems(inst)[0], function.result_count(inst) == 0);
    let operand = |index| (index < function.operands(inst).len()).then(|| function.value(inst, index));
    let (vector, address, mask, otherwise) = (function.value(inst, 0), function.value(inst, 1), operand(2), operand(3));
    let (ty, element) = (function.ty(vector), function.ty(vector).element());
    let is_scattered = matches!(opcode, op::G_GATHER | op::G_SCATTER);
    // A volatile access that fits a word may be for a device, and so stays one access.
    let stays_whole = whole.is_atomic() || whole.volatile && ty.bits() <= pointer.bits() && whole.size == ty.bytes();
    if mask.is_none() && (element.bits() % 8 != 0 || stays_whole) {
        return packed_access(cursor, inst, whole);
    }
    let size = if is_scattered { whole.size } else { whole.size / ty.lanes() };
    if !is_scattered && element.bits() % 8 != 0 {
        return Err(Error::new(format!("a masked access needs lanes that are whole bytes, unlike those of {ty}")));
    }
    if mask.is_some() && cursor.ty(address).element() != pointer {
        return Err(Error::new(format!("this CPU has no masked access to {ty} in address space {}", whole.space)));
    }
    let spare_align = whole.align.min(Align::of(size.into()));
    let spare = mask.map(|_| cursor.function.slots.push(SlotData::new(SlotKind::Local, size, spare_align)));
    let mut lanes = Lanes::new();
    for lane in 0..ty.lanes() {
        let offset = i64::from(lane * size);
        let (mut at, mut mem) = match is_scattered {
            true => (cursor.lane(address, lane), whole),
            false => (cursor.offset(address, offset), whole.piece(offset, size)),
        };
        let is_active = mask.map(|mask| cursor.lane(mask, lane));
        if let Some((is_active, spare)) = is_active.zip(spare) {
            let spare = cursor.slot_address(pointer, spare);
            at = cursor.select(is_active, at, spare);
            let align = mem.align.min(spare_align);
            (mem.align, mem.object, mem.offset, mem.tbaa, mem.invariant) = (align, Object::Unknown, None, None, false);
        }
        if stores {
            let value = cursor.lane(vector, lane);
            cursor.store(value, at, mem);
            continue;
        }
        let extends = matches!(opcode, op::G_ZEXTLOAD | op::G_SEXTLOAD);
        let loaded = cursor.load(if extends { opcode } else { op::G_LOAD }, element, at, mem);
        lanes.push(is_active.zip(otherwise).map_or(loaded, |(is_active, otherwise)| {
            let otherwise = cursor.lane(otherwise, lane);
            cursor.select(is_active, loaded, otherwise)
        }));
    }
    if stores {
        cursor.function.remove(inst);
    } else {
        let built = cursor.vector(&lanes);
        cursor.replace(inst, built);
    }
    Ok(())
}

/// Lanes that are no whole bytes lie in memory as one integer.
fn packed_access(cursor: &mut Cursor, inst: Inst, mem: MemOperand) -> Result<()> {
    let (vector, address) = (cursor.function.value(inst, 0), cursor.function.value(inst, 1));
    let ty = cursor.ty(vector);
    if ty.bits() > Ty::MAX_BITS {
        return Err(Error::new(format!("{ty} is packed in memory, and so may have at most {} bits", Ty::MAX_BITS)));
    }
    let integer = Ty::scalar(ty.bits());
    if cursor.function.result_count(inst) == 0 {
        let bits = cursor.packed(vector);
        cursor.store(bits, address, mem);
        cursor.function.remove(inst);
    } else {
        let bits = cursor.load(op::G_LOAD, integer, address, mem);
        let loaded = cursor.reinterpret(ty, bits);
        cursor.replace(inst, loaded);
    }
    Ok(())
}
