//! Applies the `select` rules that turn their root into one instruction of the target, as most do.
//!
//! Such a rule is read once into a *patch*, which has its fixed operands ready and lists the others by kind. Applying
//! that does what [`Matcher::apply`] and then [`classes::constrain_operands`] would, in a fraction of the steps.

use smallvec::SmallVec;
use tinsel_ir::Context;
use tinsel_ir::mir::{Access, Entity, Flags, Function, Inst, Opcode, Operand, Value, sign_extend};
use tinsel_tables::{Arg, ClassId, ExprId, MemSource, OperandKind, Place, Props, RuleId, RuleSet, Step};

use crate::Matcher;
use crate::classes::{self, Fitted};
use crate::matcher::access_of;

const MAX_VALUES: usize = 3;
const MAX_NUMBERS: usize = 2;

/// An input of the new instruction.
#[derive(Clone, Copy)]
struct Hole<T> {
    index: u8,
    source: T,
}

pub(super) struct Patch {
    opcode: Opcode,
    flags: Flags,
    /// Those of the root's that it keeps.
    kept_flags: Flags,
    /// That of the root's one memory operand, which it keeps. Otherwise the root has none.
    access: Option<Access>,
    /// That of its one result, which is the root's.
    result: Option<ClassId>,
    operand_count: usize,
    fixed: SmallVec<[Hole<Operand>; 2]>,
    values: SmallVec<[Hole<(Place, ClassId)>; MAX_VALUES]>,
    /// Each with its width.
    numbers: SmallVec<[Hole<(ExprId, u8)>; MAX_NUMBERS]>,
    /// A matched operand that is no value, such as a block.
    copied: Option<Hole<Place>>,
}

impl Patch {
    #[cold]
    fn of(id: RuleId, rules: &RuleSet) -> Option<Box<Patch>> {
        let rule = rules.rule(id);
        let [Step::Emit { opcode, args, flags, mem }] = *rule.steps else { return None };
        let info = Some(rules.inst(opcode)).filter(|info| !info.props.contains(Props::GENERIC) && info.results <= 1)?;
        let access = match mem {
            [] => None,
            [MemSource { inst: 0, index: 0, offset: None, size: None }] => Some(access_of(info.props)?),
            _ => return None,
        };
        let kept_flags = if info.props.contains(Props::TERMINATOR) { Flags::HINTS } else { Flags::NONE };
        let ((fixed, values, numbers, result, copied), operand_count) = (Default::default(), args.len());
        let mut patch =
            Patch { opcode, flags, kept_flags, access, result, operand_count, fixed, values, numbers, copied };
        for (index, (&arg, declared)) in (0..).zip(args.iter().zip(info.operands)) {
            match (arg, declared.kind) {
                (Arg::Matched(place), OperandKind::Register(class)) if index < info.results => {
                    patch.result = Some((place == Place::root(0)).then_some(class)?);
                }
                _ if index < info.results => return None,
                (Arg::Matched(place), OperandKind::Register(class)) => {
                    patch.values.push(Hole { index, source: (place, class) })
                }
                (Arg::Matched(source), _) if patch.copied.is_none() => patch.copied = Some(Hole { index, source }),
                (Arg::Immediate(value), OperandKind::Immediate(kind)) => {
                    let width = rules.imm_kind(kind).width;
                    match rules.evaluator().eval(value, &mut |_| None) {
                        Some(number) => {
                            let source = Operand::Imm(sign_extend(number.signed() as i64, width.into()));
                            patch.fixed.push(Hole { index, source });
                        }
                        None => patch.numbers.push(Hole { index, source: (value, width) }),
                    }
                }
                (Arg::Register(reg), _) => patch.fixed.push(Hole { index, source: reg.into() }),
                _ => return None,
            }
        }
        let fits = args.len() == info.operands.len() && !patch.values.spilled() && !patch.numbers.spilled();
        (fits && rule.folded.is_empty()).then(|| Box::new(patch))
    }

    /// Changes the root of the last match. `None` leaves it as it was, for a match that takes more than a patch.
    #[inline(always)]
    pub fn apply(
        &self,
        rule: RuleId,
        root: Inst,
        function: &mut Function,
        context: &Context,
        matcher: &mut Matcher,
    ) -> Option<()> {
        let rules = context.machine.rules;
        let has_same_access = match function.mems(root) {
            [] => self.access.is_none(),
            [mem] => self.access == Some(mem.access),
            _ => false,
        };
        let results = usize::from(self.result.is_some());
        (has_same_access && function.result_count(root) == results).then_some(())?;
        let mut numbers = [0; MAX_NUMBERS];
        for (number, &Hole { source: (value, width), .. }) in numbers.iter_mut().zip(&self.numbers) {
            *number = sign_extend(matcher.immediate(value, function, context)?, width.into());
        }
        let copied = self.copied.map(|hole| (hole.index, *matcher.stored(function, hole.source)));
        copied.is_none_or(|copied| copied.1.value().is_none()).then_some(())?;
        if let Some(class) = self.result {
            let result = function.value_at(function.place_of_operands(root), 0)?;
            classes::constrain(function, rules, result, class).then_some(())?;
        }
        let mut values = [Fitted::Value(Value::new(0)); MAX_VALUES];
        for (value, &Hole { source: (place, class), .. }) in values.iter_mut().zip(&self.values) {
            *value = classes::fit(function, rules, matcher.value_at(function, place)?, class)?;
        }

        let data = &mut function[root];
        (data.flags, data.rule) = (self.flags | Flags(data.flags.0 & self.kept_flags.0), Some(rule));
        let mut inputs = function.replace_inputs(root, self.opcode, self.operand_count);
        self.fixed.iter().for_each(|hole| inputs.set(hole.index.into(), hole.source));
        for (&number, hole) in numbers.iter().zip(&self.numbers) {
            inputs.set(hole.index.into(), Operand::Imm(number));
        }
        if let Some((index, operand)) = copied {
            inputs.set(index.into(), operand);
        }
        for (&value, hole) in values.iter().zip(&self.values) {
            match value {
                Fitted::Value(value) => inputs.set_value(hole.index.into(), value),
                Fitted::Slot(slot) => inputs.set(hole.index.into(), slot.into()),
            }
        }
        Some(())
    }
}

/// The patches of one rule set, each made when it is first wanted.
#[derive(Default)]
pub(super) struct Patches {
    rules: Option<&'static RuleSet>,
    by_rule: Vec<Option<Option<Box<Patch>>>>,
}

impl Patches {
    pub fn turn_to(&mut self, rules: &'static RuleSet) {
        if !self.rules.replace(rules).is_some_and(|before| std::ptr::eq(before, rules)) {
            self.by_rule = rules.rules.iter().map(|_| None).collect();
        }
    }

    #[inline(always)]
    pub fn of(&mut self, rule: RuleId, rules: &RuleSet) -> Option<&Patch> {
        self.by_rule[usize::from(rule.0)].get_or_insert_with(|| Patch::of(rule, rules)).as_deref()
    }
}
