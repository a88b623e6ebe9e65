//! Does a vector operation one lane at a time.

use smallvec::SmallVec;
use tinsel_ir::insts::input_values;
use tinsel_ir::mir::{
    Align, Cursor, Function, Inst, LoadOrStore, MemOperand, Object, Opcode, Operand, SlotData, SlotKind, Ty, Value,
};
use tinsel_ir::op::view;
use tinsel_ir::{Context, Error, IntPred, Result, op, variant};
use tinsel_tables::Props;

type Lanes = SmallVec<[Value; 16]>;

pub(super) fn scalarize(cursor: &mut Cursor, inst: Inst, context: &Context, pointer: Ty) -> Result<()> {
    let opcode = cursor.function.opcode(inst);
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
            None => {
                let first = cursor.function.operands(inst).iter().find_map(|operand| operand.value());
                let of = first.map_or(String::new(), |first| format!(" of {}", cursor.ty(first)));
                return Err(Error::new(format!("{}{of} cannot be scalarized", info.name)));
            }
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
    let whole: SmallVec<[Operand; 6]> = function.resolved_operands(inst).collect();
    let mut results = vec![Lanes::new(); count];
    for lane in 0..function.ty(function.result(inst)).lanes() {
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
    let [vector, index] = cursor.function.input_pair(inst);
    if let Some(lane) = constant_lane(cursor, vector, index) {
        return cursor.lane(vector, lane);
    }
    let lanes = lanes_of(cursor, vector);
    lanes.iter().enumerate().skip(1).fold(lanes[0], |chosen, (lane, &value)| {
        is_lane(cursor, index, lane).map_or(chosen, |is_lane| cursor.select(is_lane, value, chosen))
    })
}

fn insert(cursor: &mut Cursor, inst: Inst) -> Value {
    let insert = cursor.function.view(inst, view::G_INSERT_VECTOR_ELT);
    let (vector, new, index) = (insert.v, insert.x, insert.index);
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
    let shuffle = cursor.function.view(inst, view::G_SHUFFLE_VECTOR);
    let (sources, ty) = ([shuffle.a, shuffle.b], cursor.ty(shuffle.a));
    let mask: SmallVec<[i64; 16]> = cursor.function.shuffle_mask(inst).collect();
    let lane = |pick| match u32::try_from(pick) {
        Ok(from) => cursor.lane(sources[(from / ty.lanes()) as usize], from % ty.lanes()),
        Err(_) => cursor.undefined(ty.element()),
    };
    let lanes: Lanes = mask.into_iter().map(lane).collect();
    cursor.vector(&lanes)
}

fn reduce(cursor: &mut Cursor, inst: Inst, step: Opcode) -> Value {
    let inputs: SmallVec<[Value; 2]> = input_values(cursor.function, inst).collect();
    let lanes: Lanes = inputs.into_iter().flat_map(|input| lanes_of(cursor, input)).collect();
    lanes[1..].iter().fold(lanes[0], |sum, &lane| cursor.binary(step, sum, lane))
}

/// The mask of an access that has one, and what a load gives in the lanes that are masked off.
pub(super) fn masking(function: &Function, inst: Inst) -> Option<(Value, Option<Value>)> {
    Some(match function.opcode(inst) {
        op::G_MASKED_LOAD => {
            let load = function.view(inst, view::G_MASKED_LOAD);
            (load.mask, Some(load.otherwise))
        }
        op::G_GATHER => {
            let gather = function.view(inst, view::G_GATHER);
            (gather.mask, Some(gather.otherwise))
        }
        op::G_MASKED_STORE => (function.view(inst, view::G_MASKED_STORE).mask, None),
        op::G_SCATTER => (function.view(inst, view::G_SCATTER).mask, None),
        _ => return None,
    })
}

/// Loads and stores, masked or not. A lane that is masked off goes to a stack object, which needs no branch.
fn access(cursor: &mut Cursor, inst: Inst, pointer: Ty) -> Result<()> {
    let function = &*cursor.function;
    let (opcode, whole, stores) = (function.opcode(inst), function.mems(inst)[0], function.result_count(inst) == 0);
    let LoadOrStore { value: vector, address, .. } = function.load_or_store(inst);
    let (mask, otherwise) = masking(function, inst).unzip();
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
        lanes.push(is_active.zip(otherwise.flatten()).map_or(loaded, |(is_active, otherwise)| {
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
    let LoadOrStore { value: vector, address, .. } = cursor.function.load_or_store(inst);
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
