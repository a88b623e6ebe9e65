//! Arithmetic may give any NaN, though a term gives just one. A rule's result must not count on which.

use tinsel_tables::{Arg, Function, InstInfo, Ty};

use super::case::{Case, Datum};
use super::logic::{FALSE, Op, TRUE, Term, Terms};
use super::matched::Matched;

/// Whether a float comes from arithmetic, which may give any NaN.
pub fn is_computed(terms: &mut Terms, float: Term) -> Term {
    let node = terms.node(float);
    match node.op {
        Op::Float(Function::FToS | Function::FToU, _) => FALSE,
        Op::Float(..) => TRUE,
        Op::Xor if terms.without_flip(float).1 => is_computed(terms, node.args[0]),
        Op::Ite => {
            let (then, otherwise) = (is_computed(terms, node.args[1]), is_computed(terms, node.args[2]));
            terms.ite(node.args[0], then, otherwise)
        }
        _ => FALSE,
    }
}

/// Whether a float is a NaN that arithmetic gave.
pub fn is_any_nan(terms: &mut Terms, float: Term) -> Term {
    if let (Op::Float(Function::SToF | Function::UToF, _), ..) = terms.view(float) {
        return FALSE;
    }
    let both = [is_computed(terms, float), terms.is_nan(float)];
    terms.all(both)
}

/// The float, or where `is_open`, any NaN.
fn or_any_nan(terms: &mut Terms, float: Term, is_open: Term) -> Term {
    let (any, zero) = (terms.fresh(terms.width(float)), terms.like(float, 0));
    let (is_nan, usual) = (terms.is_nan(any), terms.not(zero));
    let nan = terms.ite(is_nan, any, usual);
    terms.ite(is_open, nan, float)
}

/// Opens the NaNs among the inputs of a new instruction that looks at their bits. One that the pattern computes too is
/// left, as both sides then see the same.
pub fn open_inputs(
    case: &mut Case,
    matched: &Matched,
    info: &InstInfo,
    args: &[Arg],
    types: &[Ty],
    inputs: &mut [Datum],
) {
    let index = match info.name {
        "G_BITCAST" | "G_STORE" | "G_UNMERGE_VALUES" => 0,
        "G_FCOPYSIGN" => 1,
        _ => return,
    };
    let (operand, float) = (index + usize::from(info.results), inputs[index].bits);
    let is_new = matches!(args[operand], Arg::Temp(_)) && matched.values.values().all(|value| value.bits != float);
    if types[operand].is_float() && is_new {
        let is_open = is_any_nan(&mut case.terms, float);
        inputs[index].bits = or_any_nan(&mut case.terms, float, is_open);
    }
}

/// Arithmetic on constants leaves no trace in its term, so a NaN that it gives is opened at once.
pub fn open_result(case: &mut Case, info: &InstInfo, ty: Ty, result: &mut Datum) {
    let computes = matches!(
        info.name,
        "G_FADD" | "G_FSUB" | "G_FMUL" | "G_FDIV" | "G_FREM" | "G_FMA" | "G_FSQRT" | "G_FPEXT" | "G_FPTRUNC"
    );
    if computes && ty.is_float() && case.terms.value(result.bits).is_some() && case.terms.is_nan(result.bits) == TRUE {
        result.bits = or_any_nan(&mut case.terms, result.bits, TRUE);
    }
}
