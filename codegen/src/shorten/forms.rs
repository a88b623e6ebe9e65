//! What `shorten` rules ask of operands, read beforehand so that most are tried in a few steps.

use tinsel_ir::Machine;
use tinsel_ir::mir::Operand;
use tinsel_ir::tables::{ImmForm, InstInfo, OperandKind, Props, RegSet, ShortOperand, Shortening, UnitSet};
use tinsel_mc::operands::Numbers;

enum Test {
    In(&'static RegSet),
    Among(Numbers),
    /// It is the same register as another operand.
    Like(u8),
}

pub(super) struct Form {
    pub rule: &'static Shortening,
    pub to: &'static InstInfo,
    /// Each with the place of its operand in the long instruction.
    tests: Vec<(u8, Test)>,
    /// The tests are all that the rule asks, but that `clobbered` is dead.
    pub is_exact: bool,
    /// It is exact, and the short instruction has the same operands.
    pub keeps_operands: bool,
    pub clobbered: UnitSet,
    /// A guard has counted the machine instructions that follow it, and each must take its condition.
    pub is_alike_under_guard: bool,
}

impl Form {
    /// Those of an instruction's rules that can apply on a machine, in order.
    #[cold]
    pub fn all(long: &'static InstInfo, machine: &Machine) -> Box<[Form]> {
        long.shorter.iter().filter_map(|rule| Form::of(rule, long, machine)).collect()
    }

    fn of(rule: &'static Shortening, long: &InstInfo, machine: &Machine) -> Option<Form> {
        let rules = machine.rules;
        let to = Some(rules.inst(rule.to)).filter(|to| machine.has(to.needs))?;
        let (mut tests, mut clobbered, mut is_exact) = (Vec::new(), UnitSet::EMPTY, rule.guard.is_none());
        for (source, declared) in rule.operands.iter().zip(to.operands) {
            is_exact &= !declared.early;
            let tied_to = declared.tied_to.map(|result| rule.operands[usize::from(result)]);
            match (*source, tied_to) {
                (_, None) => {}
                (ShortOperand::Same(place), Some(ShortOperand::Same(other))) => tests.push((place, Test::Like(other))),
                _ => is_exact = false,
            }
            match (*source, declared.kind) {
                (ShortOperand::Same(place), OperandKind::Register(class)) => {
                    tests.push((place, Test::In(&rules.class(class).members)));
                }
                (ShortOperand::Same(place), OperandKind::Immediate(kind))
                    if let kind = rules.imm_kind(kind)
                        && matches!(kind.form, ImmForm::Number | ImmForm::Enum(_)) =>
                {
                    tests.push((place, Test::Among(Numbers::of(kind))));
                    is_exact &= kind.test.is_none();
                }
                (ShortOperand::Clobber(reg), kind) => {
                    // A register with no units is never known to be dead.
                    clobbered |= Some(rules.units(reg)).filter(|units| rules.is_zero(reg) || !units.is_empty())?;
                    is_exact &=
                        matches!(kind, OperandKind::Register(class) if rules.class(class).members.contains(reg));
                }
                _ => is_exact = false,
            }
        }
        let is_in_place = |(place, source): (u8, &_)| matches!(*source, ShortOperand::Same(own) if own == place);
        let keeps_operands = is_exact
            && (to.results, to.operands.len()) == (long.results, long.operands.len())
            && (0..).zip(rule.operands).all(is_in_place);
        let is_alike_under_guard =
            !long.props.contains(Props::PREDICABLE) || to.props.contains(Props::PREDICABLE) && to.lines == long.lines;
        Some(Form { rule, to, tests, is_exact, keeps_operands, clobbered, is_alike_under_guard })
    }

    /// Whether the rule may apply to an instruction with these operands.
    #[inline(always)]
    pub fn admits(&self, operands: &[Operand]) -> bool {
        self.tests.iter().all(|(place, test)| match (test, operands[usize::from(*place)]) {
            (Test::In(members), Operand::Reg(reg)) => members.contains(reg),
            (Test::Among(numbers), Operand::Imm(number)) => numbers.contains(number),
            (&Test::Like(other), operand) => operands[usize::from(other)].reg() == operand.reg(),
            _ => false,
        })
    }
}
