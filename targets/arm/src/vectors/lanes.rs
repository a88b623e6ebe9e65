//! Moves between scalars and the lanes of a register.

use smallvec::SmallVec;
use tinsel_ir::mir::{Access, Align, Cursor, Entity, Extension, Function, HelperSymbol, Inst, MemOperand, Ty, Value};
use tinsel_ir::op::view;
use tinsel_ir::{IntPred, Result, op};
use tinsel_patterns::arm::op as arm;
use tinsel_pipeline::Pass;

use super::is_native;
use crate::registers::POINTER;

/// The bits of a constant integer or float, sign-extended.
pub(super) fn constant_bits(function: &Function, scalar: Value) -> Option<i64> {
    function.constant(scalar).or_else(|| Some(function.def_as(scalar, view::G_FCONSTANT)?.value))
}

/// The scalar that an instruction puts in every lane.
pub(super) fn splat_of(function: &Function, inst: Inst) -> Option<Value> {
    if function.opcode(inst) == op::G_BUILD_VECTOR {
        let first = function.vector_lanes(inst).next()?;
        return function.vector_lanes(inst).all(|lane| are_alike(function, lane, first)).then_some(first);
    }
    let shuffle = function.view_if(inst, view::G_SHUFFLE_VECTOR).filter(|it| function.ty(it.d).is_vector())?;
    let insert = function.def_as(shuffle.a, view::G_INSERT_VECTOR_ELT)?;
    let lane =
        function.constant(insert.index).filter(|lane| (0..function.ty(insert.d).lanes().into()).contains(lane))?;
    function.shuffle_mask(inst).all(|index| index == lane).then_some(insert.x)
}

/// Writes a splat as rules can match it: as a built vector, with any extension of its scalar after it.
pub(super) fn expose_splat(function: &mut Function, inst: Inst) {
    let Some(scalar) = splat_of(function, inst) else { return };
    let ty = function.ty(function.result(inst));
    let extension = function.def(scalar).filter(|&def| {
        matches!(function.opcode(def), op::G_ZEXT | op::G_SEXT)
            && is_native(ty.with_element(function.ty(function.unary(def).x)))
    });
    if extension.is_some() || function.opcode(inst) == op::G_SHUFFLE_VECTOR {
        let (opcode, lane) = extension.map_or((op::COPY, scalar), |def| (function.opcode(def), function.unary(def).x));
        let cursor = &mut Cursor::before(function, inst);
        let built = cursor.vector(&vec![lane; ty.lanes() as usize]);
        let extended = cursor.convert(opcode, ty, built);
        cursor.replace(inst, extended);
    }
}

fn are_alike(function: &Function, a: Value, b: Value) -> bool {
    a == b || constant_bits(function, a).is_some_and(|bits| constant_bits(function, b) == Some(bits))
}

/// A lane's value as an `s32`.
pub(super) fn to_word(cursor: &mut Cursor, scalar: Value, extension: Extension) -> Value {
    let bits = cursor.ty(scalar).bits();
    match (constant_bits(cursor.function, scalar), extension) {
        (Some(number), Extension::Sign) => cursor.constant(Ty::S32, number),
        (Some(number), _) => cursor.constant(Ty::S32, number & ((1 << bits) - 1)),
        _ if bits == 32 => cursor.reinterpret(Ty::S32, scalar),
        (_, Extension::Any) => {
            let bits = cursor.packed(scalar);
            cursor.convert(op::G_ANYEXT, Ty::S32, bits)
        }
        (_, Extension::Zero) => cursor.convert(op::G_ZEXT, Ty::S32, scalar),
        (_, Extension::Sign) => cursor.convert(op::G_SEXT, Ty::S32, scalar),
    }
}

pub(super) fn splat(cursor: &mut Cursor, ty: Ty, word: Value) -> Value {
    cursor.compute(arm::G_ARM_SPLAT, ty, &[word.into()])
}

pub(super) fn get_lane(cursor: &mut Cursor, register: Value, lane: u32, element: Ty) -> Value {
    // Such a lane is a single register.
    if element == Ty::F16 && cursor.ty(register).element_bits() == 16 && lane.is_multiple_of(2) {
        let words = cursor.reinterpret(Ty::vector(4, Ty::S32), register);
        return get_lane(cursor, words, lane / 2, element);
    }
    let word = cursor.compute(arm::G_ARM_GET_LANE, Ty::S32, &[register.into(), i64::from(lane).into()]);
    let bits = cursor.convert(op::G_TRUNC, element.to_integer(), word);
    cursor.reinterpret(element, bits)
}

/// A register with one lane replaced, unless the insertion is part of building a vector from its scalars.
pub(super) fn insert(cursor: &mut Cursor, inst: Inst) -> Option<Value> {
    let function = &*cursor.function;
    let insert = function.view(inst, view::G_INSERT_VECTOR_ELT);
    let (vector, ty) = (function.resolve(insert.v), function.ty(insert.d));
    let lane = function.constant(insert.index).filter(|lane| (0..ty.lanes().into()).contains(lane))?;
    let is_built = matches!(
        function.opcode(function.def(vector)?),
        op::G_IMPLICIT_DEF | op::G_BUILD_VECTOR | op::G_INSERT_VECTOR_ELT
    );
    (is_native(ty) && !is_built).then(|| {
        let word = to_word(cursor, insert.x, Extension::Any);
        cursor.compute(arm::G_ARM_SET_LANE, ty, &[vector.into(), word.into(), lane.into()])
    })
}

/// The value of a `G_EXTRACT_VECTOR_ELT` from one register. An index past the end may give any lane.
pub(crate) fn extract(cursor: &mut Cursor, inst: Inst) -> Value {
    let extract = cursor.function.view(inst, view::G_EXTRACT_VECTOR_ELT);
    let (vector, index) = (extract.v, extract.index);
    let ty = cursor.ty(vector);
    let lane = |cursor: &mut Cursor, lane| match cursor.function.def_with(vector, op::G_BUILD_VECTOR) {
        Some(_) => cursor.lane(vector, lane),
        None => get_lane(cursor, vector, lane, ty.element()),
    };
    if let Some(known) = cursor.function.constant(index) {
        let unsigned = known as u64 & u64::MAX >> 64u32.saturating_sub(cursor.ty(index).bits());
        return lane(cursor, unsigned as u32 % ty.lanes());
    }
    let index = cursor.resize(op::G_ZEXT, Ty::S32, index);
    (1..ty.lanes()).fold(lane(cursor, 0), |chosen, number| {
        let (is_it, value) = (cursor.compare_imm(IntPred::Eq, index, number.into()), lane(cursor, number));
        cursor.select(is_it, value, chosen)
    })
}

/// Replaces each `G_BUILD_VECTOR` that is still needed as a whole.
pub(crate) fn build_vectors(pass: &mut Pass) -> Result<()> {
    let function = &mut *pass.function;
    for inst in (0..function.inst_count()).map(Inst::new) {
        if function.opcode(inst) == op::G_BUILD_VECTOR && function.block_of(inst).is_some() {
            let whole = function.result(inst);
            let built = (function.uses(whole) > 0).then(|| build(&mut Cursor::before(function, inst), inst));
            function.remove(inst);
            built.into_iter().for_each(|built| function.replace_value(whole, built));
        }
    }
    function.settle_replacements();
    Ok(())
}

fn load_words(cursor: &mut Cursor, ty: Ty, words: [u32; 4]) -> Value {
    let data = cursor.function.helper(HelperSymbol::Words(words));
    let address = cursor.compute(op::G_GLOBAL_VALUE, POINTER, &[data.into()]);
    let mut mem = MemOperand::new(Access::Load, ty.bytes(), Align::of(4));
    mem.invariant = true;
    cursor.load(op::G_LOAD, ty, address, mem)
}

fn build(cursor: &mut Cursor, inst: Inst) -> Value {
    let function = &*cursor.function;
    let ty = function.ty(function.result(inst));
    let mut lanes: SmallVec<[Value; 16]> = function.vector_lanes(inst).collect();
    let mut filled = ty;
    if let Some(numbers) = lanes.iter().map(|&lane| constant_bits(function, lane)).collect::<Option<Vec<_>>>()
        && numbers.iter().any(|&number| number != numbers[0])
    {
        let step = numbers[1] - numbers[0];
        if matches!(step.abs(), 1 | 2 | 4 | 8) && numbers.is_sorted_by(|a, b| b - a == step) {
            let (opcode, start) =
                (if step > 0 { arm::G_ARM_VIDUP } else { arm::G_ARM_VDDUP }, cursor.constant(Ty::S32, numbers[0]));
            let steps = cursor.compute(opcode, ty.to_integer(), &[start.into(), step.abs().into()]);
            return cursor.reinterpret(ty, steps);
        }
        let bits = ty.element_bits();
        let word = |lanes: &[i64]| lanes.iter().rev().fold(0, |word, &lane| word << bits | lane & ((1 << bits) - 1));
        let words: [u32; 4] =
            std::array::from_fn(|at| word(&numbers[at * numbers.len() / 4..][..numbers.len() / 4]) as u32);
        if words.iter().filter(|&&word| word != words[3]).count() > 1 {
            return load_words(cursor, ty, words);
        }
        lanes = words.iter().map(|&word| cursor.constant(Ty::S32, word.into())).collect();
        filled = Ty::vector(4, Ty::S32);
    }
    // Start with the last lane everywhere: a sum starts as one number and then zeros.
    let common = lanes[lanes.len() - 1];
    let word = to_word(cursor, common, Extension::Any);
    let mut vector = splat(cursor, filled, word);
    for (index, &lane) in (0i64..).zip(&lanes) {
        if !are_alike(cursor.function, lane, common) && cursor.function.def_with(lane, op::G_IMPLICIT_DEF).is_none() {
            let word = to_word(cursor, lane, Extension::Any);
            vector = cursor.compute(arm::G_ARM_SET_LANE, filled, &[vector.into(), word.into(), index.into()]);
        }
    }
    cursor.reinterpret(ty, vector)
}
