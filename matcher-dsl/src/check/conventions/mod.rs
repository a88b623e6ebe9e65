//! `role`, `addressing`, `abi` and `routine`: what the passes that name no target are told.

mod abi;
mod c_rules;
mod meaning;
mod routine;

use tinsel_tables::{
    Abi, Addressing, Condition, InstRole, Opcode, PhysReg, RegisterRole, Roles, RuleSet, TypeSet, UnitSet, VariantRole,
};

pub use self::routine::Routine;
use super::declare::expand_run;
use super::{Scope, Unfinished};
use crate::diagnostic::Checked;
use crate::syntax::ast::conventions::{Convention, Setting};
use crate::syntax::ast::{Name, Run, Term, TermKind, TypeUnion};
use crate::{Diagnostic, Span, leak};

/// What code generation cannot do without.
const ESSENTIAL: [InstRole; 6] =
    [InstRole::Jump, InstRole::Call, InstRole::Return, InstRole::Copy, InstRole::Spill, InstRole::Reload];

/// The declarations so far.
#[derive(Default)]
pub(super) struct Conventions {
    registers: Vec<(RegisterRole, PhysReg, Condition)>,
    insts: Vec<(InstRole, Opcode, Condition, Span)>,
    addressing: Vec<(TypeSet, Condition, Addressing)>,
    abi: Option<(Abi, Span)>,
    routines: Vec<Routine>,
}

impl Scope<'_> {
    pub(super) fn add_convention(&mut self, convention: &Convention) -> Checked<()> {
        match convention {
            Convention::Role { name, members, needs, unless } => {
                self.add_role(name, members, self.on_cpus(needs, unless)?)
            }
            Convention::Addressing { types, settings, needs, unless } => {
                self.add_addressing(types, settings, self.on_cpus(needs, unless)?)
            }
            Convention::Routine { symbol, is_runtime, opcode, types } => {
                let routine = self.routine(symbol, *is_runtime, opcode, types)?;
                self.conventions.routines.push(routine);
                Ok(())
            }
            Convention::Abi { name, settings, files } => {
                let abi = self.abi(name, settings, files)?;
                let Some((_, first)) = self.conventions.abi.replace((abi, name.span)) else { return Ok(()) };
                Err(Diagnostic::new(name.span, "a machine has one `abi`").label(first, "the other is declared here"))
            }
        }
    }

    fn on_cpus(&self, needs: &[Name], unless: &[Name]) -> Checked<Condition> {
        Ok(Condition { needs: self.feature_set(needs)?, unless: self.feature_set(unless)? })
    }

    fn add_role(&mut self, name: &Name, members: &[Term], condition: Condition) -> Checked<()> {
        if let Some(&(role, _)) = RegisterRole::NAMED.iter().find(|role| role.1 == name.text) {
            let registers = self.register_list(members)?;
            if registers.len() > 1
                && !matches!(role, RegisterRole::Reserved | RegisterRole::Compact | RegisterRole::CopiedInto)
            {
                return Err(Diagnostic::new(name.span, format!("one register is the `{}`", name.text)));
            }
            self.conventions.registers.extend(registers.into_iter().map(|reg| (role, reg, condition)));
            return Ok(());
        }
        let Some(&(role, _)) = InstRole::NAMED.iter().find(|role| role.1 == name.text) else {
            let known = RegisterRole::NAMED.iter().map(|role| role.1).chain(InstRole::NAMED.iter().map(|role| role.1));
            return Err(Diagnostic::new(name.span, format!("unknown role `{}`", name.text)).suggest(&name.text, known));
        };
        for member in members {
            let (opcode, info) = self.opcode(name_of(member)?)?;
            let condition = Condition { needs: condition.needs | info.needs, ..condition };
            self.conventions.insts.push((role, opcode, condition, member.span));
        }
        Ok(())
    }

    /// The registers that names, runs and classes stand for.
    pub(super) fn register_list(&self, terms: &[Term]) -> Checked<Vec<PhysReg>> {
        let mut registers = Vec::new();
        for term in terms {
            let run = match &term.kind {
                TermKind::Binary(dots, first, last) if dots == ".." => {
                    Run { first: name_of(first)?.clone(), last: Some(name_of(last)?.clone()) }
                }
                _ => Run { first: name_of(term)?.clone(), last: None },
            };
            for name in expand_run(&run)? {
                match self.classes.get(&name.text) {
                    Some((_, class)) => registers.extend(class.order),
                    None => registers.push(PhysReg(self.registers.find(&name)?.0 as u8)),
                }
            }
        }
        Ok(registers)
    }

    fn add_addressing(&mut self, types: &TypeUnion, settings: &[Setting], condition: Condition) -> Checked<()> {
        for shape in self.type_union(types)?.shapes() {
            let size = TermKind::Number { value: shape.example().bytes().into(), width: 0 };
            let mut addressing = Addressing::default();
            for mut setting in settings.iter().cloned() {
                for value in &mut setting.values {
                    value.visit_mut(&mut |term| {
                        if term.name().is_some_and(|name| name.text == "size") {
                            term.kind = size.clone();
                        }
                    });
                }
                match setting.key.text.as_str() {
                    "offsets" => addressing.offsets = self.bounds(only_value(&setting)?)?,
                    "steps" => addressing.steps = self.bounds(only_value(&setting)?)?,
                    "scales" => {
                        for scale in &setting.values {
                            addressing.scales |= u64::from(self.power_of_two(scale)?);
                        }
                    }
                    _ => return Err(unknown_setting(&setting.key, &["offsets", "steps", "scales"])),
                }
            }
            let (declared, own) = (&mut self.conventions.addressing, TypeSet::from_iter([shape]));
            if declared.iter().any(|other| own.is_subset(other.0) && other.1 == condition) {
                return Err(Diagnostic::new(types.span, format!("`{}` has an `addressing` already", shape.name())));
            }
            match declared.iter_mut().find(|other| (other.1, other.2) == (condition, addressing)) {
                Some(alike) => alike.0 = alike.0 | own,
                None => declared.push((own, condition, addressing)),
            }
        }
        Ok(())
    }

    /// The first and the last number of a range, or one number twice.
    fn bounds(&mut self, term: &Term) -> Checked<(i64, i64)> {
        match &term.kind {
            TermKind::Binary(dots, first, end) if dots == ".." => {
                Ok((self.number::<i32>(first)?.into(), i64::from(self.number::<i32>(end)?) - 1))
            }
            _ => self.number::<i32>(term).map(|only| (only.into(), only.into())),
        }
    }

    pub(super) fn power_of_two(&mut self, term: &Term) -> Checked<u32> {
        let number = self.number::<u16>(term)?;
        number
            .is_power_of_two()
            .then_some(number.into())
            .ok_or_else(|| Diagnostic::new(term.span, "expected a power of two"))
    }
}

impl Conventions {
    /// Puts them in the rule set, and checks each instruction's meaning against its role.
    pub(super) fn complete(self, checked: &mut Unfinished, errors: &mut Vec<Diagnostic>) {
        let rules = checked.rules;
        errors.extend(
            self.insts.iter().filter_map(|&(role, opcode, _, span)| meaning::check(&rules, role, opcode, span).err()),
        );
        let variants = std::array::from_fn(|index| {
            let of_kind = checked.variants.iter().filter(|variants| variants.kind == VariantRole::NAMED[index].1);
            let mut pairs: Vec<_> = of_kind.flat_map(|variants| variants.pairs.clone()).collect();
            pairs.sort_unstable();
            leak(pairs)
        });
        let mut inversions = Vec::new();
        // A file with no `abi` may mean anything by the kinds of its variants.
        if let Some((_, span)) = self.abi {
            for role in ESSENTIAL.into_iter().filter(|&role| self.insts.iter().all(|inst| inst.0 != role)) {
                errors.push(Diagnostic::new(span, format!("a machine with an `abi` needs a `role {}`", role.name())));
            }
            for &(branch, opposite) in variants[VariantRole::Opposite as usize] {
                match meaning::inversion(&rules, branch, opposite, checked.inst_docs[usize::from(branch.0)].1) {
                    Ok(inversion) => inversions.extend(inversion),
                    Err(error) => errors.push(error),
                }
            }
        }
        let units = |registers: &[PhysReg]| registers.iter().fold(UnitSet::EMPTY, |all, &reg| all | rules.units(reg));
        let choices = rules.classes.iter().filter(|class| class.order.len() > 1);
        let general = choices.fold(UnitSet::EMPTY, |all, class| all | units(class.order));
        checked.roles = self.insts.iter().map(|&(role, opcode, _, span)| (role, opcode, span)).collect();
        checked.rules.abi = self.abi.map(|abi| abi.0);
        checked.rules.roles = Roles {
            registers: std::array::from_fn(|index| self.registers_in(RegisterRole::NAMED[index].0, &rules)),
            insts: std::array::from_fn(|index| {
                leak(self.insts.iter().filter(|inst| inst.0 as usize == index).map(|inst| (inst.1, inst.2)))
            }),
            variants,
            inversions: leak(inversions),
            addressing: leak(self.addressing),
            pooling: leak(rules.insts.iter().filter(|info| info.pooled.is_some()).map(|info| info.needs)),
            status: rules.registers.iter().fold(UnitSet::EMPTY, |all, reg| all | reg.units).without(general),
            general,
            banked: leak(rules.banks.iter().map(|bank| (units(rules.class(bank.class).order), bank.needs))),
        };
        checked.routines = self.routines;
    }

    fn registers_in(&self, role: RegisterRole, rules: &RuleSet) -> &'static [(PhysReg, Condition)] {
        let by_name = match role {
            RegisterRole::StackPointer => rules.register_named("sp"),
            RegisterRole::ReturnAddress => rules.register_named("lr"),
            _ => None,
        };
        let declared: Vec<_> = self.registers.iter().filter(|reg| reg.0 == role).map(|reg| (reg.1, reg.2)).collect();
        if declared.is_empty() { leak(by_name.map(|reg| (reg, Condition::default()))) } else { leak(declared) }
    }
}

fn name_of(term: &Term) -> Checked<&Name> {
    term.name().ok_or_else(|| Diagnostic::new(term.span, "expected a name"))
}

fn flag(Setting { key, values }: &Setting) -> Checked<bool> {
    values.first().map_or(Ok(true), |value| Err(Diagnostic::new(value.span, format!("`{}` takes no value", key.text))))
}

fn only_value(setting: &Setting) -> Checked<&Term> {
    match &setting.values[..] {
        [only] => Ok(only),
        _ => Err(Diagnostic::new(setting.key.span, format!("`{}` takes one value", setting.key.text))),
    }
}

fn unknown_setting(key: &Name, known: &[&str]) -> Diagnostic {
    Diagnostic::new(key.span, format!("unknown setting `{}`", key.text))
        .help(format!("choose from {}", known.join(", ")))
}
