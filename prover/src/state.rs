//! What a rule must keep that no value shows: the registers that a `does` names, side effects and the rounding mode.

use tinsel_tables::{Arg, Effect, InstInfo, Leaf, PhysReg, Props, RegisterRole, RuleSet, Stage, Step};

use super::builtins;
use super::claim::Claims;
use super::expr::leaves;
use super::pattern::Pattern;

/// These agree in the default rounding mode, which is all that their `does` say, but not in the others or in the
/// exceptions that they raise.
const ROUNDINGS: [&str; 3] = ["G_FRINT", "G_FNEARBYINT", "G_INTRINSIC_ROUNDEVEN"];

/// The statements of a `does`, with those under conditions.
pub fn all_effects(effects: &[Effect]) -> Vec<Effect> {
    let with_inner = |&effect: &Effect| match effect {
        Effect::If(_, then) => [vec![effect], all_effects(then)].concat(),
        _ => vec![effect],
    };
    effects.iter().flat_map(with_inner).collect()
}

/// All that an instruction's `does` reads.
pub fn inputs_of(rules: &RuleSet, info: &InstInfo) -> Vec<Leaf> {
    let roots = all_effects(info.does).into_iter().flat_map(|effect| match effect {
        Effect::Let(_, id)
        | Effect::Set(_, id)
        | Effect::SetWord(.., id)
        | Effect::SetRegister(_, id)
        | Effect::If(id, _)
        | Effect::Jump(id)
        | Effect::Call(id)
        | Effect::JumpTable { index: id, .. }
        | Effect::LoadList { address: id, .. }
        | Effect::StoreList { address: id, .. } => vec![id],
        Effect::Store { address, value } => vec![address, value],
        _ => Vec::new(),
    });
    roots.flat_map(|root| leaves(rules, root)).collect()
}

pub fn read_by_name(rules: &RuleSet, info: &InstInfo) -> Vec<PhysReg> {
    let named = |leaf| if let Leaf::Register(reg) = leaf { Some(reg) } else { None };
    inputs_of(rules, info).into_iter().filter_map(named).filter(|&reg| !rules.is_zero(reg)).collect()
}

/// The registers that an instruction reads or sets, and that are none of its operands.
pub fn named_registers(rules: &RuleSet, info: &InstInfo) -> Vec<PhysReg> {
    let set = |effect| if let Effect::SetRegister(reg, _) = effect { Some(reg) } else { None };
    let mut named = read_by_name(rules, info);
    named.extend(all_effects(info.does).into_iter().filter_map(set).chain(builtins::register(rules, info)));
    named.sort_unstable();
    named.dedup();
    named
}

/// Whether a register holds something between rules that no operand shows.
pub fn is_untracked(rules: &RuleSet, reg: PhysReg) -> bool {
    let has_role = |role: RegisterRole| rules.roles.registers[role as usize].iter().any(|member| member.0 == reg);
    rules.units(reg).is_empty()
        || [RegisterRole::StackPointer, RegisterRole::FramePointer, RegisterRole::FrameBase].into_iter().any(has_role)
}

pub fn claims(rules: &RuleSet, pattern: &Pattern, claims: &mut Claims) {
    let emitted = pattern.rule.steps.iter().filter_map(|step| match *step {
        Step::Emit { opcode, args, .. } => Some((rules.inst(opcode), args)),
        _ => None,
    });
    let (emitted, root) = (emitted.collect::<Vec<_>>(), pattern.root().info);

    // To later passes, a result that no operand reads is dead.
    let mut results = Vec::new();
    for &(info, args) in &emitted {
        let (outputs, inputs) = args.split_at(info.results.into());
        for reg in read_by_name(rules, info).into_iter().filter(|&reg| !inputs.contains(&Arg::Register(reg))) {
            claims.require(results.iter().all(|&result| !rules.units(result).overlaps(rules.units(reg))), || {
                let name = rules.register(reg).name;
                format!("`{}` reads `{name}` by name, so nothing keeps the result that is put there", info.name)
            });
        }
        results.extend(outputs.iter().filter_map(|arg| if let Arg::Register(reg) = *arg { Some(reg) } else { None }));
    }

    let has = |info: &InstInfo, props| info.props.intersects(props);
    if has(root, Props::SIDE_EFFECTS) && !emitted.iter().any(|each| has(each.0, Props::SIDE_EFFECTS | Props::CALL)) {
        let is_shown = |effect: &Effect| matches!(effect, Effect::Barrier | Effect::Trap);
        let is_declared = !named_registers(rules, root).is_empty() || all_effects(root.does).iter().any(is_shown);
        let reads_state = emitted.iter().any(|each| !read_by_name(rules, each.0).is_empty());
        claims.require(is_declared && !reads_state, || {
            format!("`{}` has `side_effects`, and the result may be dropped or moved", root.name)
        });
    }

    let roundings = |infos: &mut dyn Iterator<Item = &InstInfo>| -> Vec<&str> {
        infos.map(|info| info.name).filter(|name| ROUNDINGS.contains(name)).collect()
    };
    let (old, new) =
        (roundings(&mut pattern.nodes.iter().map(|node| node.info)), roundings(&mut emitted.iter().map(|each| each.0)));
    for name in new.into_iter().filter(|_| pattern.rule.stage != Stage::Select) {
        let is_fixed = name == ROUNDINGS[2] && old.is_empty();
        claims.require(is_fixed || old.contains(&name), || {
            format!("`{name}` differs from the pattern in another rounding mode, or in the exceptions that it raises")
        });
    }
}
