//! Vectors of the shapes that MVE keeps in registers, in the idioms that its instructions stand for.

use tinsel::Ty;

use crate::body::{Body, POINTER, Value, list};

fn access(ty: Ty) -> String {
    format!("(s{}), align {})", ty.bits(), ty.element().bytes())
}

fn pointer(body: &mut Body) -> Value {
    body.param_with(POINTER, "align 4")
}

/// A vector from memory or from a register.
fn source(body: &mut Body, ty: Ty) -> Value {
    if ty.bits() == 128 && body.rng.bool() {
        return body.operand(ty);
    }
    let address = pointer(body);
    body.define(ty, format!("G_LOAD {address} :: (load {}", access(ty)))
}

fn with_number(body: &mut Body, opcode: &str, a: Value, number: i64) -> Value {
    let b = body.constant(a.ty, number);
    body.binary(opcode, a, b)
}

fn resize(body: &mut Body, extension: &str, a: Value, bits: u32) -> Value {
    body.resize(extension, a, a.ty.with_element(Ty::scalar(bits)))
}

/// Lanes in one of the orders that have instructions, or in any, now and then with one left open.
fn shuffle(body: &mut Body, a: Value, b: Value) -> Value {
    let (n, stride, start) = (a.ty.lanes() as i32, body.pick(&[2, 4]), body.rng.i32(0..4));
    let mut picks: Vec<i32> = match body.rng.u8(..8) {
        0 | 1 if n / stride >= 4 => (start % stride..n).step_by(stride as usize).collect(),
        2 | 3 if n <= 32 => (0..2 * n).map(|index| index % stride * (2 * n / stride) + index / stride).collect(),
        4 => (0..n).rev().collect(),
        5 => (start..).take(body.pick(&[4, n]) as usize).collect(),
        6 if n <= 32 && start == 0 => (0..2 * n).collect(),
        6 if n <= 8 => (0..2 * n).map(|index| index / 2).collect(),
        _ => (0..body.pick(&[4, 8, 16])).map(|_| body.rng.i32(0..2 * n)).collect(),
    };
    if body.rng.u8(..6) == 0 {
        picks[start as usize] = -1;
    }
    body.define(Ty::vector(picks.len() as u32, a.ty.element()), format!("G_SHUFFLE_VECTOR {a}, {b}, {}", list(picks)))
}

fn mask(body: &mut Body, a: Value, depth: u8) -> Value {
    let ty = a.ty.with_element(Ty::S1);
    if depth == 0 {
        let (b, predicate) = (source(body, a.ty), body.word("eq ne ugt uge ult ule sgt sge slt sle"));
        return body.define(ty, format!("G_ICMP {predicate}, {a}, {b}"));
    }
    let choices = [mask(body, a, 0), body.constant(ty, 0), body.constant(ty, 1)];
    let (first, second, third) = (mask(body, a, depth - 1), body.pick(&choices), body.pick(&choices));
    let reversed = list((0..ty.lanes()).rev());
    match body.word("AND AND OR XOR SELECT SELECT SHUFFLE") {
        "SELECT" => body.define(ty, format!("G_SELECT {first}, {second}, {third}")),
        "SHUFFLE" => body.define(ty, format!("G_SHUFFLE_VECTOR {first}, {first}, {reversed}")),
        opcode => body.binary(opcode, first, second),
    }
}

/// Arithmetic in wider lanes, with constants at and beside those that let it be narrowed.
fn widened(body: &mut Body, a: Value) -> Value {
    let (bits, extension) = (a.ty.element_bits(), body.word("SEXT ZEXT"));
    let (b, wide_bits) = (source(body, a.ty), body.pick(&[2 * bits, (2 * bits).max(32)]));
    let near = |body: &mut Body, number: i64| number + body.pick(&[0, 0, 0, 0, 0, 1, -1]);
    let other = if body.rng.u8(..8) == 0 { body.word("SEXT ZEXT") } else { extension };
    let (a, b) = (resize(body, extension, a, wide_bits), resize(body, other, b, wide_bits));
    let opcode = body.word("ADD SUB MUL");
    let mut wide = body.binary(opcode, a, b);
    let shift = if opcode == "MUL" { i64::from(bits) - body.rng.i64(0..2) } else { body.rng.i64(0..2) };
    if shift > 0 {
        if body.rng.bool() {
            let half = near(body, 1 << (shift - 1));
            wide = with_number(body, "ADD", wide, half);
        }
        let opcode = body.word("ASHR ASHR LSHR");
        wide = with_number(body, opcode, wide, shift);
    } else if body.rng.u8(..4) == 0 {
        wide = body.define(wide.ty, format!("G_ABS {wide}"));
    }
    let top = 1i64 << (bits - u32::from(body.word("same same same other") == "same" && extension == "SEXT"));
    let mut bounds = [("SMAX", if top == 1 << bits { 0 } else { -top }), (body.word("SMIN UMIN"), top - 1)];
    body.rng.shuffle(&mut bounds);
    for &(opcode, bound) in &bounds[..body.pick(&[0, 1, 2, 2])] {
        let bound = near(body, bound);
        wide = with_number(body, opcode, wide, bound);
    }
    resize(body, extension, wide, bits)
}

fn step(body: &mut Body, a: Value) -> Value {
    match body.rng.u8(..10) {
        0..4 => {
            let b = source(body, a.ty);
            shuffle(body, a, b)
        }
        4 | 5 if a.ty.lanes() <= 16 => widened(body, a),
        6 => {
            let (opcode, divisor) = (body.word("SDIV UDIV SREM UREM"), body.number(a.ty));
            let divisor = tinsel::mir::sign_extend(divisor, a.ty.element_bits());
            with_number(body, opcode, a, if divisor.unsigned_abs() > 1 { divisor } else { 3 })
        }
        7 => {
            let depth = body.rng.u8(..3);
            let (mask, b) = (mask(body, a, depth), source(body, a.ty));
            body.define(a.ty, format!("G_SELECT {mask}, {a}, {b}"))
        }
        _ => {
            let (extension, bits) = (body.word("SEXT ZEXT"), body.pick(&[8, 16, 32]));
            resize(body, extension, a, bits)
        }
    }
}

pub fn registers(body: &mut Body) {
    let bits = body.pick(&[8, 16, 32]);
    let lanes = (128 / bits * body.pick(&[1, 1, 1, 2, 4]) / body.pick(&[1, 1, 1, 2])).max(4);
    let mut value = source(body, Ty::vector(lanes, Ty::scalar(bits)));
    for _ in 0..body.rng.u8(1..4) {
        value = step(body, value);
    }
    match body.rng.u8(..6) {
        0 => {
            let opcode = body.word("ADD AND OR XOR SMAX SMIN UMAX UMIN");
            let reduced = body.define(value.ty.element(), format!("G_VECREDUCE_{opcode} {value}"));
            body.give(reduced);
        }
        1 if value.ty.bits() == 128 => body.give(value),
        _ => {
            let address = pointer(body);
            body.line(format!("G_STORE {value}, {address} :: (store {}", access(value.ty)));
        }
    }
}
