//! Gives LLVM's values our types. It calls a float `s32`, and lets a shift's amount have any width.

use tinsel_tables::{InstInfo, OperandKind, RuleSet, TypeSet};

use crate::mir::{Cursor, EntityVec, Function, Inst, Opcode, Operand, Position, Ty, Value};
use crate::op;
use crate::text::parse::draft::{Draft, DraftInst};

/// The float type with the same lanes and widths, or `ty` if there is none.
fn as_float(ty: Ty) -> Ty {
    match ty.element_bits() {
        bits @ (16 | 32 | 64 | 128) if ty.element().is_scalar() => ty.with_element(Ty::float(bits)),
        _ => ty,
    }
}

fn as_integer(ty: Ty) -> Ty {
    if ty.element().is_float() { ty.to_integer() } else { ty }
}

fn takes_only_floats(info: &InstInfo, index: usize) -> bool {
    let Some(OperandKind::Typed(variable)) = info.operands.get(index).map(|declared| declared.kind) else {
        return false;
    };
    info.type_variables[usize::from(variable)].is_subset(TypeSet::matching(Ty::is_float))
}

/// For an instruction that only moves bits into its result, the first input that it may take them from.
fn first_moved(opcode: Opcode) -> Option<usize> {
    match opcode {
        op::COPY | op::G_PHI | op::G_FREEZE | op::G_IMPLICIT_DEF => Some(1),
        op::G_SELECT => Some(2),
        _ => None,
    }
}

/// Retypes the results of float operations, and the loads and moves that are connected to those.
pub(super) fn find_floats(draft: &mut Draft, rules: &RuleSet) {
    let is_whole =
        |inst: &DraftInst, ty: Option<Ty>| inst.mems.iter().flatten().all(|mem| Some(mem.size) == ty.map(Ty::bytes));
    let mut neighbours = EntityVec::<Value, Vec<Value>>::default();
    neighbours.reset(draft.values.len(), Vec::new());
    let mut may_change = EntityVec::<Value, bool>::default();
    may_change.reset(draft.values.len(), false);
    let is_float = |value: &Value| draft.values[*value].ty.is_some_and(|ty| ty.element().is_float());
    let mut pending: Vec<Value> = draft.values.keys().filter(is_float).collect();
    for inst in &draft.insts {
        let values = (0..inst.results.len() + inst.inputs.len()).filter_map(|index| Some((index, inst.value(index)?)));
        let info = rules.inst(inst.opcode);
        for (index, value) in values {
            let is_float = match inst.opcode {
                op::G_RETURN => draft.function.signature.results[index].ty.is_float(),
                _ => takes_only_floats(info, index),
            };
            pending.extend(is_float.then_some(value));
            if index < inst.results.len() {
                let is_load = inst.opcode == op::G_LOAD && is_whole(inst, draft.values[value].ty);
                may_change[value] = is_float || is_load || first_moved(inst.opcode).is_some();
            } else if let (Some(first), Some(result)) = (first_moved(inst.opcode), inst.value(0))
                && index >= first
            {
                neighbours[result].push(value);
                neighbours[value].push(result);
            }
        }
    }
    while let Some(value) = pending.pop() {
        let ty = &mut draft.values[value].ty;
        if may_change[value] {
            *ty = ty.map(as_float);
        }
        if ty.is_some_and(|ty| ty.element().is_float()) {
            pending.append(&mut neighbours[value]);
        }
    }
}

/// The type that an input has to have, if it may differ from what LLVM gave it.
fn needed_type(function: &Function, rules: &RuleSet, inst: Inst, index: usize, own: Ty) -> Option<Ty> {
    let opcode = function.opcode(inst);
    let result = function.results(inst).first().and_then(|result| result.value()).map(|result| function.ty(result));
    Some(match opcode {
        op::G_RETURN => function.signature.results.get(index)?.ty,
        op::G_BITCAST => return None,
        op::G_STORE if function.mems(inst).iter().all(|mem| mem.size == own.bytes()) => return None,
        op::G_SHL | op::G_LSHR | op::G_ASHR | op::G_ROTR | op::G_FSHL | op::G_FSHR => result?,
        op::G_INTTOPTR => result?.to_integer(),
        _ if first_moved(opcode).is_some_and(|first| index >= first) => result?,
        _ if takes_only_floats(rules.inst(opcode), index) => as_float(own),
        _ => as_integer(own),
    })
}

/// Converts each input to the type that its opcode needs, and drops the copies that change nothing.
pub(super) fn convert_operands(function: &mut Function, rules: &RuleSet) {
    let insts: Vec<Inst> = function.blocks().flat_map(|block| function.insts(block)).collect();
    for &inst in &insts {
        for index in function.result_count(inst)..function.operands(inst).len() {
            let Some(value) = function.operand(inst, index).value() else { continue };
            let own = function.ty(value);
            let Some(needed) = needed_type(function, rules, inst, index, own).filter(|&needed| needed != own) else {
                continue;
            };
            let mut cursor = Cursor::before(function, inst);
            if let (op::G_PHI, Some(&Operand::Block(from))) =
                (cursor.function.opcode(inst), cursor.function.operands(inst).get(index + 1))
            {
                cursor.position = Position::before_terminators(cursor.function, from, rules);
            }
            let is_move =
                first_moved(cursor.function.opcode(inst)).is_some() || cursor.function.opcode(inst) == op::G_RETURN;
            let converted = if needed.bits() == own.bits() || is_move {
                cursor.reinterpret(needed, value)
            } else {
                let integer = cursor.reinterpret(own.to_integer(), value);
                cursor.resize(op::G_ZEXT, needed, integer)
            };
            function.set_operand(inst, index, converted.into());
        }
        resize_address(function, inst);
    }
    for inst in insts {
        if let (op::COPY, 1, &[Operand::Value(to), Operand::Value(from)]) =
            (function.opcode(inst), function.result_count(inst), function.operands(inst))
            && function.resolve(from) != to
        {
            function.remove(inst);
            function.replace_value(to, from);
        }
    }
    function.settle_replacements();
}

/// LLVM's `G_PTRTOINT` may also extend or truncate.
fn resize_address(function: &mut Function, inst: Inst) {
    let (op::G_PTRTOINT, 1, &[Operand::Value(result), Operand::Value(pointer)]) =
        (function.opcode(inst), function.result_count(inst), function.operands(inst))
    else {
        return;
    };
    let (to, from) = (function.ty(result), function.ty(pointer).to_integer());
    if to.bits() != from.bits() {
        let address = Cursor::before(function, inst).compute(op::G_PTRTOINT, from, &[pointer.into()]);
        let opcode = if to.bits() < from.bits() { op::G_TRUNC } else { op::G_ZEXT };
        function.rewrite(inst, opcode, 1, &[result.into(), address.into()]);
    }
}
