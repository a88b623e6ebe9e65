//! A new machine instruction meets its `requires`, whichever registers it is given.

use tinsel_tables::{Arg, Leaf, Props};

use super::allocated::{Allocated, Condition, class_of, index_of};
use super::case::{Case, Going};
use super::claim::Claims;
use super::execute::Instruction;
use super::expr::leaves;
use super::logic::{TRUE, Term};

pub fn claims(case: &mut Case, inst: &Instruction, args: &[Arg], claims: &mut Claims) -> Going<()> {
    let info = inst.info;
    let Some(requires) = info.requires.filter(|_| !info.props.contains(Props::GENERIC)) else { return Ok(()) };
    let mentioned = leaves(case.rules, requires).into_iter().filter_map(|leaf| match leaf {
        Leaf::Operand(place) => Some(usize::from(place.operand)),
        _ => None,
    });
    let registers: Vec<_> = mentioned.filter(|&index| class_of(info, index).is_some()).collect();
    if !registers.is_empty() && info.props.contains(Props::PLACED) {
        return Ok(());
    }
    let mut operands: Vec<Term> = Vec::new();
    for (index, (operand, &arg)) in info.operands.iter().zip(args).enumerate() {
        operands.push(match (class_of(info, index), operand.tied_to, arg) {
            (None, ..) => inst.inputs[index - usize::from(info.results)].bits,
            (_, Some(result), _) => operands[usize::from(result)],
            (.., Arg::Register(reg)) => index_of(case, reg),
            _ => case.terms.fresh(super::allocated::REGISTER_BITS),
        });
    }
    let (allocated, mut is_valid, mut holds) = (Allocated { info, operands }, TRUE, TRUE);
    for (condition, term) in allocated.conditions(case)? {
        match condition {
            Condition::Requires => holds = term,
            _ if registers.is_empty() => {}
            _ => is_valid = case.terms.and(is_valid, term),
        }
    }
    for index in registers {
        allocated.show(case, index, &format!("`{}` of {}", info.operands[index].name, info.name));
    }
    let holds = case.terms.implies(is_valid, holds);
    claims.add(holds, || Condition::Requires.fault(info));
    Ok(())
}
