//! The flags that no `does` can say: `contract` and `nsz`. Those of pointers are in [`super::origins`].

use tinsel_tables::{Effect, Flags, Function, InstInfo, Leaf, RuleSet, Ty};

use super::case::Case;
use super::expr::leaves;
use super::logic::{Op, Term};
use super::pattern::Pattern;
use super::run::Run;

fn rounds(info: &InstInfo) -> bool {
    matches!(info.name, "G_FADD" | "G_FSUB" | "G_FMUL" | "G_FDIV" | "G_FMA" | "G_FMULADD")
}

/// One lane of a result, with what its instruction's flags leave open.
pub fn loosened(case: &mut Case, run: &mut Run, flags: Flags, ty: Ty, mut result: Term) -> Term {
    if flags.contains(Flags::CONTRACT) && ty.is_float() {
        result = contracted(case, run, result);
    }
    if flags.contains(Flags::NSZ) && ty.is_float() {
        result = with_either_zero(case, run, result);
    }
    result
}

/// The same for an instruction that outlives the rule. It may have any flags, so a sum may yet be fused with anything.
pub fn loosened_by_any(case: &mut Case, run: &mut Run, info: &InstInfo, ty: Ty, result: Term) -> Term {
    match info.name {
        "G_FADD" | "G_FSUB" => case.terms.fresh(ty.bits()),
        _ if ty.is_float() && (rounds(info) || info.name == "G_FNEG") => with_either_zero(case, run, result),
        _ => result,
    }
}

fn with_either_zero(case: &mut Case, run: &mut Run, result: Term) -> Term {
    let magnitude = case.terms.extract(result, 0, case.terms.width(result) - 1);
    let (is_zero, flips) = (case.terms.is(magnitude, 0), run.choice(case, 1));
    let (changes, flipped) = (case.terms.and(is_zero, flips), case.terms.flip_sign(result));
    case.terms.ite(changes, flipped, result)
}

/// A sum with `contract` may be fused with a product that has it too.
fn contracted(case: &mut Case, run: &mut Run, result: Term) -> Term {
    let (op, a, b) = case.terms.view(result);
    let (product, _) = case.terms.without_flip(result);
    if case.terms.view(product).0 == Op::Float(Function::FMul, 0) {
        run.fusable.push(product);
    }
    let mut value = result;
    for (addend, other) in [(a, b), (b, a)].into_iter().filter(|_| op == Op::Float(Function::FAdd, 0)) {
        let (product, is_negated) = case.terms.without_flip(addend);
        if run.fusable.contains(&product) {
            let (_, x, y) = case.terms.view(product);
            let x = if is_negated { case.terms.flip_sign(x) } else { x };
            let fused = case.terms.float(Function::Fma, 0, case.terms.width(result), &[x, y, other]);
            let fuses = run.choice(case, 1);
            value = case.terms.ite(fuses, fused, value);
        }
    }
    value
}

/// Why a new instruction cannot have its flags, whatever its operands are.
pub fn fault(rules: &RuleSet, pattern: &Pattern, info: &InstInfo, flags: Flags) -> Option<String> {
    // It may be fused with what lies outside the pattern, so all that it stands for must have allowed that.
    let mut replaced = pattern.outlived(rules).filter(|node| rounds(node.info)).peekable();
    let may_fuse = replaced.peek().is_some() && replaced.all(|node| node.flags.contains(Flags::CONTRACT));
    let has_floats = info.type_variables.iter().any(|types| types.shapes().any(|it| it.example().element().is_float()));
    Flags::NAMED.iter().filter(|named| flags.contains(named.0)).find_map(|&(flag, word)| {
        let has_meaning = match flag {
            Flags::CONTRACT if !may_fuse => {
                return Some(format!(
                    "`{}` has `contract`, and not all the arithmetic that it replaces does",
                    info.name
                ));
            }
            Flags::CONTRACT | Flags::NSZ => has_floats,
            Flags::INBOUNDS | Flags::NUW if info.name == "G_PTR_ADD" => true,
            _ => reads(rules, info.does, flag),
        };
        (!has_meaning).then(|| format!("`{}` has `{word}`, to which it gives no meaning", info.name))
    })
}

fn reads(rules: &RuleSet, does: &[Effect], flag: Flags) -> bool {
    let is_flag = |leaf: &Leaf| matches!(*leaf, Leaf::HasFlags(_, flags) if flags.contains(flag));
    does.iter().any(|effect| match *effect {
        Effect::If(condition, then) => leaves(rules, condition).iter().any(is_flag) || reads(rules, then, flag),
        Effect::Let(_, value) | Effect::Set(_, value) => leaves(rules, value).iter().any(is_flag),
        _ => false,
    })
}
