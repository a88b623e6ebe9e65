//! The whole of a compiled `.pat` file.

use crate::platform::{Cpus, InlineRules, Setting};
use crate::{
    BankInfo, ClassId, ClassInfo, Effect, Evaluator, Expr, ExprId, Features, Guard, Idle, ImmForm, ImmKind, ImmKindId,
    InstInfo, Leaf, Opcode, OperandKind, PhysReg, Props, RegInfo, Rule, RuleId, Ty, TypeSet, UnitSet,
};

/// The declarations and match tables of a `.pat` file and all that it includes.
#[derive(Clone, Copy, Debug, crate::Pack)]
pub struct RuleSet {
    /// The paths of the files that it was made from.
    pub files: &'static [&'static str],
    /// The names of the CPU features, by their bit.
    pub features: &'static [&'static str],
    #[doc(hidden)]
    pub cpus: Cpus,
    /// The flavour of ELF and of assembly.
    #[doc(hidden)]
    pub settings: &'static [Setting],
    #[doc(hidden)]
    pub relocations: &'static [crate::platform::RelocationRule],
    #[doc(hidden)]
    pub inline_asm: InlineRules,
    /// A [`Syntax`](crate::platform::Syntax), which stays packed until something is assembled.
    #[doc(hidden)]
    pub syntax: Option<crate::Packed>,
    /// The registers, in the order of their declarations.
    pub registers: &'static [RegInfo],
    /// Each register's units again, and none for every other index, so that looking them up needs no test.
    #[doc(hidden)]
    pub units: &'static [UnitSet; 256],
    /// The register classes.
    pub classes: &'static [ClassInfo],
    #[doc(hidden)]
    pub banks: &'static [BankInfo],
    #[doc(hidden)]
    pub roles: crate::Roles,
    /// The calling convention.
    pub abi: Option<crate::Abi>,
    /// Pairs of address spaces that share no byte.
    pub disjoint_spaces: &'static [(u8, u8)],
    #[doc(hidden)]
    pub imm_kinds: &'static [ImmKind],
    /// The generic and target opcodes.
    pub insts: &'static [InstInfo],
    #[doc(hidden)]
    pub guards: &'static [Guard],
    #[doc(hidden)]
    pub intrinsics: &'static [crate::Intrinsic],
    #[doc(hidden)]
    pub exprs: &'static [Expr],
    /// Guards as they were written, sorted by id.
    #[doc(hidden)]
    pub guard_texts: &'static [(ExprId, &'static str)],
    #[doc(hidden)]
    pub rules: &'static [Rule],
    /// The optimised table of each [`Stage`](crate::Stage).
    #[doc(hidden)]
    pub tables: [&'static [u8]; 6],
    /// The same rules one after another: the oracle for tests, and the source of explanations.
    #[doc(hidden)]
    pub naive_tables: [&'static [u8]; 6],
    /// For each generic opcode, the types of its first operand that make it legal whatever else holds.
    #[doc(hidden)]
    pub always_legal: &'static [TypeSet],
}

impl RuleSet {
    /// What [`RuleSet::units`] must hold for some registers.
    #[doc(hidden)]
    pub fn units_of(registers: &[RegInfo]) -> [UnitSet; 256] {
        std::array::from_fn(|index| registers.get(index).map_or(UnitSet::EMPTY, |reg| reg.units))
    }

    /// An opcode's declaration.
    #[inline]
    pub fn inst(&self, opcode: Opcode) -> &'static InstInfo {
        &self.insts[usize::from(opcode.0)]
    }

    /// An opcode's properties.
    #[inline]
    pub fn props(&self, opcode: Opcode) -> Props {
        self.inst(opcode).props
    }

    /// A register's declaration.
    #[inline]
    pub fn register(&self, reg: PhysReg) -> &'static RegInfo {
        &self.registers[usize::from(reg.0)]
    }

    /// Whether a register always reads as zero.
    #[inline]
    pub fn is_zero(&self, reg: PhysReg) -> bool {
        self.register(reg).is_zero
    }

    /// The units that a register occupies.
    #[inline]
    pub fn units(&self, reg: PhysReg) -> UnitSet {
        self.units[usize::from(reg.0)]
    }

    /// The units of the registers that are declared from `first` to `last`.
    pub const fn span(&self, first: PhysReg, last: PhysReg) -> UnitSet {
        let own = self.registers[first.0 as usize].units;
        if first.0 >= last.0 { own } else { own.union(self.span(first.nth(1), last)) }
    }

    /// The units of registers such as the flags, which no value can live in because no class offers them as a choice.
    #[inline]
    pub fn status_units(&self) -> UnitSet {
        self.roles.status
    }

    /// Whether an instruction's operand can hold a number.
    #[inline]
    pub fn fits(&self, opcode: Opcode, index: usize, number: i64) -> bool {
        let Some(OperandKind::Immediate(kind)) = self.inst(opcode).operands.get(index).map(|operand| operand.kind)
        else {
            return false;
        };
        let kind = self.imm_kind(kind);
        kind.spans(number) && (kind.test.is_none() || kind.fits(number, &mut self.evaluator()))
    }

    /// A class's declaration.
    #[inline]
    pub fn class(&self, class: ClassId) -> &'static ClassInfo {
        &self.classes[usize::from(class.0)]
    }

    /// An immediate kind's declaration.
    #[inline]
    #[doc(hidden)]
    pub fn imm_kind(&self, kind: ImmKindId) -> &'static ImmKind {
        &self.imm_kinds[usize::from(kind.0)]
    }

    /// A rule.
    #[inline]
    pub fn rule(&self, rule: RuleId) -> &'static Rule {
        &self.rules[usize::from(rule.0)]
    }

    /// A rule's name, file and line.
    pub fn describe(&self, rule: RuleId) -> String {
        let rule = self.rule(rule);
        format!("{} ({}:{})", rule.name, self.files[usize::from(rule.file)], rule.line)
    }

    /// A node of an expression.
    #[doc(hidden)]
    pub fn expr(&self, id: ExprId) -> Expr {
        self.exprs[usize::from(id.0)]
    }

    /// A guard as it was written.
    #[doc(hidden)]
    pub fn guard_text(&self, id: ExprId) -> Option<&'static str> {
        self.guard_texts.binary_search_by_key(&id, |entry| entry.0).ok().map(|index| self.guard_texts[index].1)
    }

    /// An evaluator for this rule set's expressions.
    #[doc(hidden)]
    pub fn evaluator(&self) -> Evaluator {
        Evaluator::new(self.exprs)
    }

    /// The bank that holds values of a type on a CPU.
    #[doc(hidden)]
    pub fn bank_for(&self, ty: Ty, features: Features) -> Option<&'static BankInfo> {
        self.banks.iter().find(|bank| bank.types.contains(ty) && features.includes(bank.needs))
    }

    /// The opcode with a name.
    pub fn opcode_named(&self, name: &str) -> Option<Opcode> {
        self.insts.iter().position(|inst| inst.name == name).map(|index| Opcode(index as u16))
    }

    /// The register with a name, or whose lowest bits have it.
    pub fn register_named(&self, name: &str) -> Option<PhysReg> {
        let own = self.registers.iter().position(|reg| reg.name == name).map(|index| PhysReg(index as u8));
        let mut parts = self.classes.iter().flat_map(|class| class.parts);
        own.or_else(|| parts.find(|part| part.name == name && part.low == 0).map(|part| part.whole))
    }

    /// The class with a name.
    pub fn class_named(&self, name: &str) -> Option<ClassId> {
        self.classes.iter().position(|class| class.name == name).map(|index| ClassId(index as u8))
    }

    /// The feature with a name, in which a dash may stand for an underscore.
    pub fn feature_named(&self, name: &str) -> Option<Features> {
        let spelled = || name.bytes().map(|byte| if byte == b'-' { b'_' } else { byte });
        self.features.iter().position(|feature| feature.bytes().eq(spelled())).map(Features::only)
    }

    /// The zero register of a class, or the first of 0 and 1 that fits.
    #[doc(hidden)]
    pub fn idle(&self, opcode: Opcode, index: usize) -> Option<Idle> {
        match self.inst(opcode).operands[index].kind {
            OperandKind::Register(class) => {
                self.class(class).order.iter().copied().find(|&reg| self.is_zero(reg)).map(Idle::Zero)
            }
            OperandKind::Immediate(kind) if matches!(self.imm_kind(kind).form, ImmForm::Number | ImmForm::Enum(_)) => {
                [0, 1].into_iter().find(|&number| self.fits(opcode, index, number)).map(Idle::Number)
            }
            _ => None,
        }
    }

    /// The register that a copy with no input reads.
    #[doc(hidden)]
    pub fn copied_register(&self, copy: &InstInfo) -> Option<PhysReg> {
        let &[Effect::Set(0, value)] = copy.does else { return None };
        if let Expr::Leaf(Leaf::Register(reg)) = self.expr(value) { Some(reg) } else { None }
    }
}
