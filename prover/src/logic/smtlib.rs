//! Writes formulas in SMT-LIB. Formulas that differ only in the names of their variables get the same text.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use tinsel_tables::{Function, Ty};

use super::term::{Op, Term, Terms};

const ROUNDING_MODES: [&str; 5] = ["RNE", "RTP", "RTN", "RTZ", "RNA"];

/// A float with so long an exponent has every integer of 128 bits in its range.
const AMPLE_EXPONENT_BITS: u32 = 9;

/// Declarations and one assertion.
pub struct Script {
    pub text: String,
    pub logic: &'static str,
    /// The free variables, with their names in the text.
    pub variables: Vec<(Term, String)>,
    /// Whether the text says less than the formula, so that a model of it proves nothing.
    pub is_weaker: bool,
}

struct Printer<'a> {
    terms: &'a Terms,
    names: FxHashMap<Term, String>,
}

fn sort(width: u32) -> String {
    if width == 1 { "Bool".to_owned() } else { format!("(_ BitVec {width})") }
}

fn to_float(width: u32) -> String {
    format!("(_ to_fp {} {})", Ty::exponent_bits(width), Terms::fraction_bits(width) + 1)
}

/// The float whose bits have this name. The theory has no place for the leading bit that the x87's format shows.
fn as_float(width: u32, name: &str) -> String {
    match width {
        80 => format!("({} (concat ((_ extract 79 64) {name}) ((_ extract 62 0) {name})))", to_float(width)),
        _ => format!("({} {name})", to_float(width)),
    }
}

/// Asserts that a lowered `formula` holds for all values of the `bound` variables.
pub fn script(terms: &Terms, formula: Term, bound: &[Term]) -> Script {
    let mut printer = Printer { terms, names: FxHashMap::default() };
    let mut script = Script { text: String::new(), logic: "QF_BV", variables: Vec::new(), is_weaker: false };
    let (mut binders, mut lets, mut float_results, mut depth) = (String::new(), String::new(), String::new(), 0);
    for (index, term) in terms.reachable(&[formula]).into_iter().enumerate() {
        let (node, mut name) = (terms.node(term), format!("t{index}"));
        match node.op {
            Op::Const(value) if node.width == 1 => name = (value == 1).to_string(),
            Op::Const(value) => name = format!("(_ bv{value} {})", node.width),
            Op::Var(_) if bound.contains(&term) => drop(write!(binders, "({name} {})", sort(node.width))),
            Op::Var(_) => {
                let _ = writeln!(script.text, "(declare-const {name} {})", sort(node.width));
                script.variables.push((term, name.clone()));
            }
            // The theory of floats has no way back to bits, so the result is a variable that is equal as a float.
            Op::Float(function, mode) => {
                let _ = writeln!(script.text, "(declare-const {name} {})", sort(node.width));
                script.logic = "QF_BVFP";
                match printer.float(term, function, mode) {
                    Some(value) => drop(write!(float_results, " (= {} {value})", as_float(node.width, &name))),
                    None => script.is_weaker = true,
                }
                if node.width == 80 {
                    let is_small = format!("(= ((_ extract 78 64) {name}) (_ bv0 15))");
                    let _ = write!(float_results, " (= (= ((_ extract 63 63) {name}) #b0) {is_small})");
                }
            }
            _ => {
                let _ = writeln!(lets, "(let (({name} {}))", printer.operation(term));
                depth += 1;
            }
        }
        printer.names.insert(term, name);
    }
    let mut body = format!("{lets}(and true {}{float_results}){}", printer.names[&formula], ")".repeat(depth));
    if !binders.is_empty() {
        (body, script.logic) = (format!("(forall ({binders}) {body})"), "BV");
    }
    let _ = writeln!(script.text, "(assert {body})");
    script
}

impl Printer<'_> {
    /// The term as a vector, even if it has one bit.
    fn vector(&self, term: Term) -> String {
        let name = &self.names[&term];
        if self.terms.width(term) == 1 { format!("(ite {name} #b1 #b0)") } else { name.clone() }
    }

    fn operation(&self, term: Term) -> String {
        let node = self.terms.node(term);
        let is_truth = node.width == 1;
        let call = |name: &str, operand: &dyn Fn(Term) -> String| {
            format!("({name} {})", node.operands().iter().map(|&arg| operand(arg)).collect::<Vec<_>>().join(" "))
        };
        let as_they_are = |name: &str| call(name, &|arg| self.names[&arg].clone());
        let on_vectors = |name: &str| call(name, &|arg| self.vector(arg));
        let name = match node.op {
            Op::Not if is_truth => return as_they_are("not"),
            Op::And if is_truth => return as_they_are("and"),
            Op::Or if is_truth => return as_they_are("or"),
            Op::Xor if is_truth => return as_they_are("xor"),
            Op::Ite => return as_they_are("ite"),
            Op::Eq => return as_they_are("="),
            Op::ULt => return on_vectors("bvult"),
            Op::SLt => return on_vectors("bvslt"),
            Op::Concat => "concat".to_owned(),
            Op::Extract(low) => format!("(_ extract {} {low})", low + node.width - 1),
            Op::SExt => format!("(_ sign_extend {})", node.width - self.terms.width(node.args[0])),
            op => format!("bv{op:?}").to_lowercase(),
        };
        if is_truth { format!("(= #b1 {})", on_vectors(&name)) } else { on_vectors(&name) }
    }

    fn float(&self, term: Term, function: Function, mode: u8) -> Option<String> {
        let node = self.terms.node(term);
        let operation = match function {
            Function::FAdd => "fp.add".to_owned(),
            Function::FMul => "fp.mul".to_owned(),
            Function::FDiv => "fp.div".to_owned(),
            Function::Fma => "fp.fma".to_owned(),
            Function::FSqrt => "fp.sqrt".to_owned(),
            Function::FRound => "fp.roundToIntegral".to_owned(),
            Function::FConvert => to_float(node.width),
            Function::SToF | Function::UToF => {
                let convert = if function == Function::SToF { "to_fp" } else { "to_fp_unsigned" };
                let (integer, precision) = (self.vector(node.args[0]), Terms::fraction_bits(node.width) + 1);
                let exponent = Ty::exponent_bits(node.width);
                // z3 4.8 lets an exponent far above the format's wrap round, so that 2^65 becomes a half's zero. To round
                // with exponents to spare and then give those up is the same, since no integer is subnormal.
                return Some(match exponent < AMPLE_EXPONENT_BITS {
                    true => format!(
                        "({} RNE ((_ {convert} {AMPLE_EXPONENT_BITS} {precision}) RNE {integer}))",
                        to_float(node.width)
                    ),
                    false => format!("((_ {convert} {exponent} {precision}) RNE {integer})"),
                });
            }
            _ => return None,
        };
        let operands =
            node.operands().iter().map(|&arg| format!(" {}", as_float(self.terms.width(arg), &self.names[&arg])));
        Some(format!("({operation} {}{})", ROUNDING_MODES[usize::from(mode)], operands.collect::<String>()))
    }
}
