//! One instruction against its declaration.

use tinsel_tables::{
    Bits, ClassId, Expr, ExprId, Function as Builtin, ImmForm, ImmKind, InstInfo, Leaf, OperandKind, Place, Props,
    RuleSet, TypeSet,
};

use super::{counted, fault, require};
use crate::mir::{Block, Entity, Function, Inst, Opcode, Operand, Ty};
use crate::{Result, op};

/// Checks an instruction's operands, types and memory operands against its declaration.
pub fn check_types(function: &Function, inst: Inst, rules: &RuleSet) -> Result<()> {
    require!(inst.index() < function.inst_count(), "the instruction is of another function");
    let opcode = function.opcode(inst);
    let checked = match rules.insts.get(usize::from(opcode.0)) {
        Some(info) => Subject { function, rules, inst, opcode, info, operands: function.operands(inst) }.check(),
        None => Err(fault(format_args!("opcode {} is of another rule set", opcode.0))),
    };
    checked.map_err(|error| error.at(function[inst].origin))
}

/// The instruction being checked.
pub(super) struct Subject<'a> {
    pub function: &'a Function,
    pub rules: &'a RuleSet,
    pub inst: Inst,
    pub opcode: Opcode,
    pub info: &'static InstInfo,
    pub operands: &'a [Operand],
}

impl Subject<'_> {
    #[inline]
    fn check(&self) -> Result<()> {
        self.check_arity()?;
        for (index, (declared, &operand)) in self.info.operands.iter().zip(self.operands).enumerate() {
            match declared.kind {
                OperandKind::Typed(variable) => self.check_typed(index, variable, operand)?,
                OperandKind::Register(class) => self.check_register(index, class, operand)?,
                OperandKind::Immediate(kind) => self.check_immediate(index, self.rules.imm_kind(kind), operand)?,
            }
        }
        if let Some(requires) = self.info.requires {
            self.check_requirement(requires)?;
        }
        if self.info.accesses != 0 || !self.function.mems(self.inst).is_empty() {
            self.check_memory()?;
        }
        self.check_builtin()
    }

    #[inline]
    fn check_arity(&self) -> Result<()> {
        let InstInfo { name, props, .. } = *self.info;
        let (declared, results) = (self.info.operands.len(), self.function.result_count(self.inst));
        let declared_results = usize::from(self.info.results);
        if results == declared_results && self.operands.len() == declared {
            return Ok(());
        }
        require!(results <= self.operands.len(), "{name} has more results than operands");
        let variadic = props.contains(Props::VARIADIC);
        require!(
            results == declared_results || variadic && declared == 0,
            "{name} has {}, not {results}",
            counted(declared_results, "result")
        );
        let is_implicit = |operand: &Operand| matches!(operand, Operand::Reads(_) | Operand::Writes(_));
        let may_follow = |rest: &[Operand]| variadic || !props.contains(Props::GENERIC) && rest.iter().all(is_implicit);
        require!(
            self.operands.get(declared..).is_some_and(may_follow),
            "{name} takes {}{}, not {}",
            if variadic { "at least " } else { "" },
            counted(declared - declared_results, "input"),
            self.operands.len() - results
        );
        Ok(())
    }

    /// An operand as messages name it.
    #[cold]
    pub fn describe(&self, index: usize) -> String {
        let results = self.function.result_count(self.inst);
        let (role, number) = if index < results { ("result", index + 1) } else { ("input", index - results + 1) };
        match self.info.operands.get(index) {
            Some(declared) => format!("{role} `{}` of {}", declared.name, self.info.name),
            None => format!("{role} {number} of {}", self.info.name),
        }
    }

    /// The type of an operand that must be a value.
    #[inline]
    pub fn ty(&self, index: usize) -> Result<Ty> {
        match self.operands.get(index) {
            Some(&Operand::Value(value)) if value.index() < self.function.value_count() => Ok(self.function.ty(value)),
            _ => Err(fault(format_args!("{} must be a value of this function", self.describe(index)))),
        }
    }

    /// Checks that an operand is a value of one type.
    #[inline]
    pub fn expect_type(&self, index: usize, expected: Ty) -> Result<()> {
        let ty = self.ty(index)?;
        require!(ty == expected, "{} has type {ty}, but must be {expected}", self.describe(index));
        Ok(())
    }

    pub fn is_block(&self, block: Block) -> bool {
        block.index() < self.function.block_count()
    }

    /// Whether an operand is a value of this function or a register of the rule set.
    pub fn is_value_or_register(&self, operand: Operand) -> bool {
        match operand {
            Operand::Value(value) => value.index() < self.function.value_count(),
            Operand::Reg(reg) => usize::from(reg.0) < self.rules.registers.len(),
            _ => false,
        }
    }

    #[inline]
    fn check_typed(&self, index: usize, variable: u8, operand: Operand) -> Result<()> {
        if operand.reg().is_some() && self.info.props.contains(Props::STRUCTURAL) && self.opcode != op::G_PHI {
            require!(self.is_value_or_register(operand), "{} is a register of another target", self.describe(index));
            return Ok(());
        }
        let ty = self.ty(index)?;
        let earlier = &self.info.operands[..index];
        if let Some(first) = earlier.iter().position(|other| other.kind == OperandKind::Typed(variable)) {
            let expected = self.ty(first)?;
            require!(
                ty == expected,
                "{} has type {ty}, but must be {expected} like `{}`",
                self.describe(index),
                earlier[first].name
            );
            return Ok(());
        }
        let (allowed, lanewise) =
            (self.info.type_variables[usize::from(variable)], self.info.props.contains(Props::LANEWISE));
        require!(
            self.info.takes(variable, ty),
            "{} has type {ty}, but must be {}",
            self.describe(index),
            describe_types(allowed)
        );
        if lanewise && index != 0 {
            let lanes = self.ty(0)?.lanes();
            let is_one_condition = self.opcode == op::G_SELECT && !ty.is_vector();
            require!(
                ty.lanes() == lanes || is_one_condition,
                "{} has type {ty}, but the result has {}",
                self.describe(index),
                counted(lanes as usize, "lane")
            );
        }
        Ok(())
    }

    fn check_register(&self, index: usize, class: ClassId, operand: Operand) -> Result<()> {
        let class = self.rules.class(class);
        let fits = match operand {
            Operand::Reg(reg) => self.is_value_or_register(operand) && class.members.contains(reg),
            Operand::Slot(slot) => {
                class.takes_slots && index >= self.info.results.into() && self.function.slots.get(slot).is_some()
            }
            _ => self.is_value_or_register(operand),
        };
        require!(fits, "{} must be a register of class {}", self.describe(index), class.name);
        Ok(())
    }

    #[inline]
    fn check_immediate(&self, index: usize, kind: &ImmKind, operand: Operand) -> Result<()> {
        let function = self.function;
        let is_own = match (kind.form, operand) {
            (ImmForm::Number | ImmForm::Enum(_) | ImmForm::RegisterList(_), Operand::Imm(number)) => {
                require!(self.fits(kind, number), "{} is {number}, which is no {}", self.describe(index), kind.name);
                true
            }
            (ImmForm::Label, Operand::Block(block)) => self.is_block(block),
            (ImmForm::Symbol { .. }, Operand::Symbol(_, offset)) => {
                let fits = offset == 0 || self.fits(kind, offset.into());
                require!(fits, "{} has offset {offset}, which {} cannot hold", self.describe(index), kind.name);
                true
            }
            (ImmForm::Symbol { .. }, Operand::Helper(helper)) => function.helpers.get(helper).is_some(),
            (ImmForm::Table { .. }, Operand::Table(table)) => {
                function.jump_tables.get(table).is_some_and(|blocks| blocks.iter().all(|&block| self.is_block(block)))
            }
            (ImmForm::Slot, Operand::Slot(slot)) => function.slots.get(slot).is_some(),
            (ImmForm::CallSite, Operand::Site(site)) => function.call_sites.get(site).is_some(),
            (ImmForm::Assembly, Operand::Asm(asm)) => function.asms.get(asm).is_some(),
            _ => return Err(fault(format_args!("{} must be {}", self.describe(index), describe_form(kind)))),
        };
        require!(is_own, "{} is of another function", self.describe(index));
        Ok(())
    }

    #[inline]
    fn fits(&self, kind: &ImmKind, number: i64) -> bool {
        match kind.form {
            ImmForm::Enum(names) => usize::try_from(number).is_ok_and(|member| member < names.len()),
            _ if kind.test.is_none() && kind.step == 1 => (kind.min..=kind.max).contains(&number),
            _ => kind.fits(number, &mut self.rules.evaluator()),
        }
    }

    fn lane_width(&self, place: Place) -> Option<u32> {
        Some(self.function.ty(self.operands[usize::from(place.operand)].value()?).element_bits())
    }

    /// Nearly every requirement compares two widths, which needs no evaluator.
    #[inline]
    fn compare_widths(&self, requires: ExprId) -> Option<bool> {
        let width = |id| match self.rules.expr(id) {
            Expr::Leaf(Leaf::Width(place)) => self.lane_width(place),
            _ => None,
        };
        match self.rules.expr(requires) {
            Expr::Apply(Builtin::Eq, [a, b, _]) => Some(width(a)? == width(b)?),
            Expr::Apply(Builtin::SLt, [a, b, _]) => Some(width(a)? < width(b)?),
            _ => None,
        }
    }

    #[inline(never)]
    fn evaluate(&self, requires: ExprId) -> bool {
        let value = self.rules.evaluator().eval(requires, &mut |leaf| match leaf {
            Leaf::Width(place) => Some(Bits::number(self.lane_width(place)?.into())),
            Leaf::Operand(Place { operand, .. }) => match self.info.operands[usize::from(operand)].kind {
                OperandKind::Immediate(kind) => {
                    Some(self.rules.imm_kind(kind).bits(self.operands[usize::from(operand)].imm()?))
                }
                _ => Some(Bits::number(self.rules.register(self.operands[usize::from(operand)].reg()?).number.into())),
            },
            _ => None,
        });
        // What a machine instruction requires of its registers cannot be judged until they are allocated.
        value.map_or(!self.info.props.contains(Props::GENERIC), Bits::is_true)
    }

    #[inline]
    fn check_requirement(&self, requires: ExprId) -> Result<()> {
        require!(
            self.compare_widths(requires).unwrap_or_else(|| self.evaluate(requires)),
            "{} cannot have {}{}",
            self.info.name,
            self.list_operands(),
            self.rules.guard_text(requires).map(|text| format!(": it requires {text}")).unwrap_or_default()
        );
        Ok(())
    }

    #[cold]
    fn list_operands(&self) -> String {
        let listed = self.info.operands.iter().zip(self.operands).filter_map(|(declared, operand)| match *operand {
            Operand::Value(value) => Some(format!("{}: {}", declared.name, self.function.ty(value))),
            Operand::Imm(number) => Some(format!("{} = {number}", declared.name)),
            _ => None,
        });
        listed.collect::<Vec<_>>().join(", ")
    }
}

#[cold]
fn describe_types(set: TypeSet) -> String {
    let families = [
        (TypeSet::matching(Ty::is_scalar), "an integer"),
        (TypeSet::matching(Ty::is_float), "a float"),
        (TypeSet::matching(Ty::is_pointer), "a pointer"),
        (TypeSet::matching(Ty::is_vector), "a vector"),
    ];
    let parts = families.into_iter().filter(|family| !(set & family.0).is_empty());
    let parts =
        parts.map(|(family, name)| if family.is_subset(set) { name.into() } else { (set & family).to_string() });
    parts.collect::<Vec<String>>().join(" or ")
}

#[cold]
fn describe_form(kind: &ImmKind) -> String {
    match kind.form {
        ImmForm::Number => "a number".into(),
        ImmForm::Enum(names) => format!("one of {}", names.join(", ")),
        ImmForm::RegisterList(_) => "a list of registers".into(),
        ImmForm::Label => "a block".into(),
        ImmForm::Symbol { .. } => "a symbol".into(),
        ImmForm::Table { .. } => "a jump table".into(),
        ImmForm::Slot => "a stack object".into(),
        ImmForm::CallSite => "a signature".into(),
        ImmForm::Assembly => "inline assembly".into(),
    }
}
