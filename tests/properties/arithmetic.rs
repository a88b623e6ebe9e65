//! Operations on integers of any width and on floats.

use tinsel::Ty;

use crate::body::{Body, Value};

const BINARY: &str = "ADD SUB MUL AND OR XOR UMULH SMULH SMIN SMAX UMIN UMAX UADDSAT SADDSAT USUBSAT SSUBSAT ROTR";
pub const INTEGER_TESTS: &str = "eq ne ugt uge ult ule sgt sge slt sle";

/// One operation on `a`, whose other operands `other` supplies. The first result has the type of `a`.
pub fn integer_operation(body: &mut Body, a: Value, other: &mut dyn FnMut(&mut Body) -> Value) -> Value {
    let kind = body.rng.u8(..14);
    operation_of_kind(body, kind, a, other)
}

pub fn operation_of_kind(body: &mut Body, kind: u8, a: Value, other: &mut dyn FnMut(&mut Body) -> Value) -> Value {
    let (ty, bits, truth) = (a.ty, a.ty.element_bits(), a.ty.with_element(Ty::S1));
    let instruction = match kind {
        0 => format!("G_{} {a}", body.word("ABS CTLZ CTTZ CTPOP BITREVERSE FREEZE")),
        1 if bits % 16 == 0 => format!("G_BSWAP {a}"),
        2 if bits > 1 => format!("G_{}_INREG {a}, {}", body.word("ZEXT SEXT"), body.rng.u32(1..bits)),
        3 | 4 => {
            let amount = if body.rng.bool() && bits > 1 {
                let (amount, mask) = (other(body), body.constant(ty, (1 << bits.ilog2()) - 1));
                body.define(ty, format!("G_AND {amount}, {mask}"))
            } else {
                let choices = [bits / 2, bits - 1, body.rng.u32(..bits), body.rng.u32(..bits)];
                let amount = body.pick(&choices);
                body.constant(ty, amount.into())
            };
            format!("G_{} {a}, {amount}", body.word("SHL LSHR ASHR"))
        }
        5 => format!("G_{} {a}, {}, {}", body.word("FSHL FSHR"), other(body), other(body)),
        6 if bits > 1 => {
            let number = body.number(ty);
            let divisor = if body.rng.bool() && tinsel::mir::sign_extend(number, bits).unsigned_abs() > 1 {
                body.constant(ty, number)
            } else {
                let (any, one) = (body.param(ty), body.constant(ty, 1));
                body.define(ty, format!("G_UMAX {any}, {one}"))
            };
            format!("G_{} {a}, {divisor}", body.word("UDIV SDIV UREM SREM"))
        }
        7 => {
            let (result, overflows, b) = (body.fresh(ty), body.fresh(truth), other(body));
            let opcode = body.word("UADDO SADDO USUBO SSUBO UMULO SMULO");
            body.line(format!("{result}, {overflows} = G_{opcode} {a}, {b}"));
            body.give(overflows);
            return result;
        }
        8 | 9 => {
            let compare = format!("G_ICMP intpred({}), {a}, {}", body.word(INTEGER_TESTS), other(body));
            match (body.define(truth, compare), body.rng.bool() && bits > 1) {
                (holds, true) => format!("G_{} {holds}", body.word("ZEXT SEXT")),
                (holds, false) => format!("G_SELECT {holds}, {}, {}", other(body), other(body)),
            }
        }
        _ => format!("G_{} {a}, {}", body.word(BINARY), other(body)),
    };
    body.define(ty, instruction)
}

pub fn resize(body: &mut Body, value: Value, to: Ty) -> Value {
    let opcode = match to.element_bits().cmp(&value.ty.element_bits()) {
        std::cmp::Ordering::Less => "TRUNC",
        std::cmp::Ordering::Equal => return value,
        std::cmp::Ordering::Greater => body.word("ZEXT SEXT"),
    };
    body.define(to, format!("G_{opcode} {value}"))
}

pub fn integers(body: &mut Body) {
    let ty = body.integer(260);
    let a = body.param(ty);
    let result = integer_operation(body, a, &mut |body| body.operand(ty));
    body.give(result);
}

/// Division by a constant, whose rules are `unproved`. A reciprocal's error is largest next to the last multiple.
pub fn divisions(body: &mut Body) {
    let (ty, is_signed, is_exact) =
        (body.pick(&[Ty::S8, Ty::S16, Ty::S32, Ty::S32, Ty::S64]), body.rng.bool(), body.rng.u8(..4) == 0);
    let (low, high): (i128, i128) =
        if is_signed { (-1 << (ty.bits() - 1), 1 << (ty.bits() - 1)) } else { (0, 1 << ty.bits()) };
    let magnitude = (body.rng.i128(0..high) >> body.rng.u32(..ty.bits())).max(3);
    let divisor = if is_signed && body.rng.bool() { -magnitude } else { magnitude };
    let multiples = [low, -magnitude, 0, magnitude, high - 1].map(|near| near / magnitude * magnitude);
    let steps: &[i128] = if is_exact { &[0] } else { &[-1, 0, 1] };
    let dividends = multiples.iter().flat_map(|multiple| steps.iter().map(move |step| multiple + step));
    for dividend in dividends.filter(|dividend| (low..high).contains(dividend)) {
        body.prelude += &format!(";! call: f({dividend}) = {}\n", dividend / divisor);
    }
    let (x, flag, opcode) =
        (body.param(ty), if is_exact { "exact " } else { "" }, if is_signed { "SDIV" } else { "UDIV" });
    let quotient = body.define(ty, format!("{flag}G_{opcode} {x}, {divisor}"));
    body.give(quotient);
}

/// Several operations that share values and change widths, which gives the combiner and larger rules work.
pub fn expressions(body: &mut Body) {
    let odd = body.integer(64);
    let types = [Ty::S32, Ty::S32, Ty::S32, Ty::S64, Ty::S16, Ty::S8, odd];
    let mut ty = body.pick(&types);
    let mut values = vec![body.param(ty), body.param(ty)];
    for _ in 0..body.rng.u8(2..8) {
        ty = if body.rng.u8(..4) == 0 { body.pick(&types) } else { ty };
        let mut other = |body: &mut Body| {
            let (value, number) = (body.pick(&values), body.number(ty));
            if body.rng.bool() { resize(body, value, ty) } else { body.constant(ty, number) }
        };
        let a = resize(body, values[values.len() - 1], ty);
        let result = if body.rng.bool() {
            let instruction = format!("G_{} {a}, {}", body.word("ADD SUB AND OR XOR MUL"), other(body));
            body.define(ty, instruction)
        } else {
            integer_operation(body, a, &mut other)
        };
        values.push(result);
    }
    body.give(values[values.len() - 1]);
}

pub fn float_operation(body: &mut Body, a: Value) -> Value {
    let ty = a.ty;
    let instruction = match body.rng.u8(..7) {
        0 => format!(
            "G_{} {a}",
            body.word("FNEG FABS FRINT FNEARBYINT INTRINSIC_ROUNDEVEN FCEIL FFLOOR INTRINSIC_TRUNC INTRINSIC_ROUND")
        ),
        1 if ty != Ty::F128 => format!("G_FSQRT {a}"),
        2 => format!("G_{} {a}, {}, {}", body.word("FMA FMULADD"), body.param(ty), body.param(ty)),
        3 | 4 if ty != Ty::F128 => {
            let test = body.word("false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true");
            let b = body.param(ty);
            let holds = body.define(ty.with_element(Ty::S1), format!("G_FCMP floatpred({test}), {a}, {b}"));
            format!("G_SELECT {holds}, {a}, {}", body.param(ty))
        }
        _ => format!("G_{} {a}, {}", body.word("FADD FSUB FMUL FDIV FREM FMINNUM FMAXNUM FCOPYSIGN"), body.param(ty)),
    };
    body.define(ty, instruction)
}

fn float_or_quad(body: &mut Body) -> Ty {
    if body.rng.u8(..8) == 0 { Ty::F128 } else { body.float() }
}

pub fn floats(body: &mut Body) {
    let ty = float_or_quad(body);
    let mut value = body.param(ty);
    for _ in 0..body.rng.u8(1..3) {
        value = float_operation(body, value);
    }
    body.give(value);
}

pub fn convert(body: &mut Body, value: Value, to: Ty) -> Value {
    let opcode = match (value.ty.element().is_float(), to.element().is_float()) {
        _ if value.ty == to => return value,
        (false, false) => return resize(body, value, to),
        (false, true) => body.word("SITOFP UITOFP"),
        (true, false) => body.word("FPTOSI FPTOUI"),
        (true, true) if to.bits() > value.ty.bits() => "FPEXT",
        (true, true) => "FPTRUNC",
    };
    body.define(to, format!("G_{opcode} {value}"))
}

pub fn conversions(body: &mut Body) {
    let float = float_or_quad(body);
    let (integer, other) = (body.integer(if float == Ty::F128 { 64 } else { 128 }), body.float());
    let choices = [(float, integer), (integer, float), (float, other), (integer, body.integer(260))];
    let (from, to) = body.pick(&choices);
    let value = body.param(from);
    let result = convert(body, value, to);
    body.give(result);
}
