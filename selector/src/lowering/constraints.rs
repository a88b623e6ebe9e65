//! What the constraints and register names of inline assembly mean, by a target's `inline_assembly` blocks.

use tinsel_ir::cpu::Cpu;
use tinsel_ir::mir::{Cursor, Operand, Ty, Value};
use tinsel_ir::tables::platform::{Accepts, FlagInput, FlagOutput};
use tinsel_ir::tables::{Bits, ClassId, ImmForm, PhysReg, RuleSet, UnitSet};

/// Where a constraint lets a value be.
#[derive(Clone, Copy)]
pub(super) enum Place {
    /// In any register of a class, as a value of this type.
    Class(ClassId, Ty),
    /// In one register, as a value of this type.
    Register(PhysReg, Ty),
    /// In one of these registers and the next, as two values of this type. The template sees the first.
    Pair(&'static [PhysReg], Ty),
    /// For an output, whether the flags meet the condition with this number.
    Condition(FlagOutput, i64),
}

pub(super) struct Constraints<'a> {
    pub cpu: &'a Cpu,
    pub rules: &'static RuleSet,
}

impl Constraints<'_> {
    fn ways(&self, code: &str) -> impl Iterator<Item = Accepts> {
        let all = self.rules.inline_asm.constraints.iter();
        all.filter(move |way| way.code == code && self.cpu.holds(way.when)).map(|way| way.accepts)
    }

    fn places(&self, code: &str, ty: Ty) -> impl Iterator<Item = Place> {
        self.ways(code).filter_map(move |way| match way {
            Accepts::Class(class, held) if held.is_vector() => {
                let has_bank = self.rules.bank_for(ty, self.cpu.machine().features).is_some();
                (has_bank && ty.bits() == held.bits()).then_some(Place::Class(class, ty))
            }
            Accepts::Class(class, held) => (ty.bits() <= held.bits()).then_some(Place::Class(class, held)),
            Accepts::Pair(firsts) => {
                let half = u32::from(self.rules.register(firsts[0]).bits);
                (ty.bits() <= 2 * half).then(|| Place::Pair(firsts, Ty::scalar(half)))
            }
            Accepts::Number(_) | Accepts::Symbol => None,
        })
    }

    /// Where a constraint's letter, or its word, puts a value of a type, if it allows a register.
    pub fn place_for_code(&self, code: &str, ty: Ty) -> Option<Place> {
        self.places(code, ty).next()
    }

    /// Where a register's name, or `@cc` and a condition, puts a value of a type.
    pub fn place_for_name(&self, name: &str, ty: Ty) -> Option<Place> {
        let name = self.own_name(name);
        if let Some(condition) = name.strip_prefix("@cc") {
            let output = self.rules.inline_asm.flag_output?;
            let ImmForm::Enum(known) = self.rules.imm_kind(output.conditions).form else { return None };
            return Some(Place::Condition(output, known.iter().position(|&known| known == condition)? as i64));
        }
        let reg = self.rules.register_named(name)?;
        self.places("", ty).find_map(|place| match place {
            Place::Class(class, ty) => {
                self.rules.class(class).members.contains(reg).then_some(Place::Register(reg, ty))
            }
            Place::Pair(firsts, ty) => {
                firsts.iter().find(|&&first| first == reg).map(|first| Place::Pair(std::slice::from_ref(first), ty))
            }
            _ => None,
        })
    }

    /// Whether one of the target's own constraints allows a number or a symbol.
    pub fn allows(&self, code: &str, constant: Operand) -> bool {
        self.ways(code).any(|way| match (way, constant.imm()) {
            (Accepts::Number(test), Some(number)) => {
                self.rules.evaluator().eval_on(test, Bits::new(number as u128, 64)).is_some_and(Bits::is_true)
            }
            (way, number) => matches!((way, number), (Accepts::Symbol, None)),
        })
    }

    /// The units that a name in a clobber list stands for, if it is known. One that compiled code never uses has none.
    pub fn clobbered_by(&self, name: &str) -> Option<UnitSet> {
        match self.rules.register_named(self.own_name(name)) {
            Some(reg) => Some(self.rules.units(reg).without(self.cpu.machine().absent())),
            None => self.rules.inline_asm.unused.contains(&name).then_some(UnitSet::EMPTY),
        }
    }

    fn own_name<'n>(&self, name: &'n str) -> &'n str {
        self.rules.inline_asm.aliases.iter().find(|alias| alias.0 == name).map_or(name, |alias| alias.1)
    }
}

/// Adds code that keeps the flags, and gives 1 or 0 by whether they meet a condition.
pub(super) fn truth_of(cursor: &mut Cursor, output: FlagOutput, condition: i64) -> Value {
    let input = |input: &FlagInput| match *input {
        FlagInput::Flags => output.flags.into(),
        FlagInput::Condition => condition.into(),
        FlagInput::Immediate(number) => number.into(),
        FlagInput::Constant(number) => cursor.constant(output.ty, number).into(),
    };
    let inputs: Vec<Operand> = output.inputs.iter().map(input).collect();
    cursor.compute(output.opcode, output.ty, &inputs)
}
