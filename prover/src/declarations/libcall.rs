//! A `libcall` or `runtime` clause, which is proved as the rule that puts its routine's opcode in the place of its own.

use tinsel_matcher_dsl::Routine;
use tinsel_tables::bytecode::Check;
use tinsel_tables::{Action, Arg, Flags, MemSource, Rule, RuleSet, Shape, Step, Ty, TypeExpr};

use super::{Claimed, wrong};
use crate::case::{Case, Stop, Style};
use crate::form::{Judge, Judgement};
use crate::legality::Legality;
use crate::logic::{SolverError, WORD};
use crate::matched::Matched;
use crate::pattern::Pattern;
use crate::replacement;
use crate::types::{Typing, Typings, takes};

pub fn judge(judge: &mut Judge, clause: &'static Rule, routine: Option<&Routine>) -> Result<Judgement, SolverError> {
    let (rules, legality) = (judge.rules, judge.legality);
    let steps = routine.map_or(&[][..], |routine| Vec::leak(vec![call(rules, &Pattern::new(rules, clause), routine)]));
    let pattern = Pattern::new(rules, Box::leak(Box::new(Rule { steps, ..*clause })));
    if let Some(routine) = routine
        && let Some(ty) = huge_type(legality, &pattern, routine)
    {
        return judge.judge(|_| wrong(format!("it is also called with `{ty}`, which it is not declared as taking")));
    }
    let typings = Typings::new(rules, &pattern, judge.every_width);
    let typings: Vec<_> = typings.iter().collect();
    judge.judge(|case| {
        let index = case.choose(|_| Ok((0..typings.len() as u128).collect()))?;
        claims(case, legality, &pattern, typings[index as usize], routine)
    })
}

/// An integer type that is too wide to be among the typings, and that only this clause takes.
fn huge_type(legality: &Legality, clause: &Pattern, routine: &Routine) -> Option<Ty> {
    let root = clause.root();
    let earlier = legality.clauses(root.opcode).iter().take_while(|other| other.rule.checks != clause.rule.checks);
    let huge: Vec<_> = Shape::all().map(Shape::example).filter(|ty| ty.is_scalar() && ty.bits() > WORD).collect();
    let places = root.places().filter(|_| routine.types.len() == root.info.operands.len());
    places.flat_map(|place| huge.iter().map(move |&ty| (usize::from(place.operand), ty))).find_map(|(index, ty)| {
        let kind = |index: usize| root.info.operands[index].kind;
        let type_at = |at: usize| if kind(at) == kind(index) { ty } else { routine.types[at] };
        let matches = |clause: &Pattern| {
            clause.checks.iter().all(|check| match *check {
                Check::Type(place, types) => types.contains(type_at(place.operand.into())),
                _ => !matches!(check, Check::Guard(_)),
            })
        };
        (takes(root.info, index, ty) && matches(clause) && !earlier.clone().any(matches)).then_some(ty)
    })
}

/// The routine gets the instruction's values, and gives as many results as that takes.
fn call(rules: &RuleSet, clause: &Pattern, routine: &Routine) -> Step {
    let (root, info) = (clause.root(), rules.inst(routine.opcode));
    let results = (0..info.results).map(|index| match index < root.info.results {
        true => Arg::Matched(root.place(index.into())),
        false => Arg::NewTemp(index, TypeExpr::Fixed(routine.types[usize::from(index)])),
    });
    let is_value =
        |place: &tinsel_tables::Place| crate::allocated::kind_of(rules, root.info, place.operand.into()).is_none();
    let args = results.chain(root.inputs().filter(is_value).map(Arg::Matched)).collect::<Vec<_>>().leak();
    let mem =
        (0..info.accesses.min(root.info.accesses)).map(|index| MemSource { inst: 0, index, offset: None, size: None });
    Step::Emit { opcode: routine.opcode, args, flags: Flags::NONE, mem: mem.collect::<Vec<_>>().leak() }
}

fn claims(
    case: &mut Case,
    legality: &Legality,
    pattern: &Pattern,
    typing: Typing,
    routine: Option<&Routine>,
) -> Claimed {
    let (rules, root) = (case.rules, pattern.root());
    let Some(Action::Libcall { name, runtime }) = pattern.rule.action else { return Err(Stop::Excluded) };
    let mut matched = Matched::new(case, pattern, typing, &[]);
    legality.assume_first(case, &mut matched)?;
    for guard in pattern.guards() {
        let holds = crate::expr::holds(case, guard, &mut matched)?;
        case.assume(holds)?;
    }
    let Some(routine) = routine else {
        crate::refute::witness(case, 0)?.ok_or(Stop::Excluded)?;
        return Err(Stop::Unknown(format!(
            "nothing says what it does; declare it, as in `routine \"{name}\" = OPCODE TYPES;`"
        )));
    };

    let own: Vec<_> = root.places().filter_map(|place| typing.of(place)).collect();
    let (results, arguments) = own.split_at(root.info.results.into());
    let (gives, takes) = routine.types.split_at(rules.inst(routine.opcode).results.into());
    // Helpers give their results in consecutive registers, where a C function might need memory for them.
    let has_results = results == gives || routine.is_runtime && gives.starts_with(results);
    if arguments != takes || !has_results {
        let listed = |types: &[Ty]| types.iter().map(Ty::to_string).collect::<Vec<_>>().join(", ");
        let [own, declared] =
            [(arguments, results), (takes, gives)].map(|(a, r)| format!("({}) -> ({})", listed(a), listed(r)));
        return wrong(format!("it is called as {own}, but is declared as {declared}"));
    }
    let files = rules.abi.iter().flat_map(|abi| abi.files);
    let is_passed_apart =
        files.filter(|file| !file.needs.is_empty()).any(|file| own.iter().any(|&ty| file.types.contains(ty)));
    if runtime != routine.is_runtime && is_passed_apart {
        let word = if routine.is_runtime { "runtime" } else { "libcall" };
        return wrong(format!("it expects its floats in other registers, where `{word}` puts them"));
    }
    if routine.opcode == root.opcode {
        return Ok(Default::default());
    }

    matched.establish(case)?;
    for place in root.inputs() {
        if let Some(ty) = typing.of(place) {
            let value = matched.value(case, place)?;
            case.name(root.info.operands[usize::from(place.operand)].name, value, Style::Typed(ty));
        }
    }
    Ok((replacement::claims(case, &mut matched, legality, false)?, matched.run.choices))
}
