//! `llvm.read_register` and `llvm.write_register`. The target's rules declare the names, as `docs/builtins.md` says.

use tinsel_ir::mir::{Opcode, Operand, Ty};
use tinsel_ir::tables::{ImmForm, OperandKind, Props, RegisterRole, RuleSet};
use tinsel_ir::{Result, op};

use super::Body;
use super::locals::Local;
use crate::attributes::ParamAttributes;
use crate::lexer::shown;
use crate::types::Type;
use crate::{fault, metadata};

// How the names of the operations start.
const READ: &str = "G_READ_REGISTER_";
const WRITE: &str = "G_WRITE_REGISTER_";

impl Body<'_> {
    /// Reads the arguments of an intrinsic that names a register in metadata. `None` if this is no such intrinsic.
    pub(super) fn register_intrinsic(&mut self, name: &str, ty: Type) -> Result<Option<Local>> {
        match name {
            "read_register" | "read_volatile_register" => self.read_register(ty).map(Some),
            "write_register" => self.write_register().map(|()| Some(Local::Nothing)),
            _ => Ok(None),
        }
    }

    fn is_stack_pointer(&self, name: &str) -> bool {
        let rules = self.source.rules;
        let in_role = rules.roles.registers[RegisterRole::StackPointer as usize];
        name == "sp" || in_role.iter().any(|reg| rules.register(reg.0).name == name)
    }

    fn read_register(&mut self, ty: Type) -> Result<Local> {
        let name = self.register_name()?;
        self.lex.expect(b')')?;
        self.call_attributes()?;
        let ty = ty.ty().ok_or_else(|| fault(self.start, "a register is read as an integer"))?;
        if self.is_stack_pointer(&name) {
            let stack = self.builder.compute(op::G_STACKSAVE, self.pointer, &[])?;
            return self.builder.reinterpret(ty, stack).map(Local::Value);
        }
        let (opcode, inputs) = self.register_operation(READ, &name, ty, "read")?;
        Ok(Local::Value(self.operation(opcode, &[ty], &inputs)?[0]))
    }

    fn write_register(&mut self) -> Result<()> {
        let name = self.register_name()?;
        self.lex.expect(b',')?;
        let ty = self.value_type()?;
        ParamAttributes::parse(&mut self.lex, &mut self.types)?;
        let value = self.value(ty)?;
        self.lex.expect(b')')?;
        self.call_attributes()?;
        if self.is_stack_pointer(&name) {
            let stack = self.builder.reinterpret(self.pointer, value)?;
            return self.operation(op::G_STACKRESTORE, &[], &[stack.into()]).map(drop);
        }
        let (opcode, mut inputs) = self.register_operation(WRITE, &name, ty, "written")?;
        inputs.push(value.into());
        self.operation(opcode, &[], &inputs).map(drop)
    }

    /// Whether a register is one that liveness does not track, and that writing may change the mode of floats.
    pub(super) fn holds_float_mode(&self, name: &str) -> bool {
        let rules = self.source.rules;
        let fixed = rules.register_named(name).filter(|&reg| rules.units(reg).is_empty());
        let write =
            fixed.and_then(|reg| find_operation(rules, WRITE, name, Ty::scalar(rules.register(reg).bits.into())));
        write.is_some_and(|(opcode, _)| rules.props(opcode).contains(Props::CHANGES_FLOAT_MODE))
    }

    /// Reads up to the end of the first argument.
    fn register_name(&mut self) -> Result<String> {
        self.lex.expect(b'(')?;
        self.lex.expect_word("metadata")?;
        let name = self.source.metadata.text(self.source.text, metadata::reference(&mut self.lex)?)?;
        let name = name.ok_or_else(|| fault(self.start, "the metadata names no register"))?;
        Ok(shown(name).to_ascii_lowercase())
    }

    fn register_operation(&self, prefix: &str, name: &str, ty: Ty, verb: &str) -> Result<(Opcode, Vec<Operand>)> {
        find_operation(self.source.rules, prefix, name, ty).ok_or_else(|| {
            fault(self.start, format!("the target has no register `{name}` that can be {verb} as {} bits", ty.bits()))
                .note("docs/builtins.md lists the names, and how to give a register by its numbers")
        })
    }
}

/// The `op` whose first input is an enum with a member that spells `name`, and the inputs that stand for the name.
fn find_operation(rules: &RuleSet, prefix: &str, name: &str, ty: Ty) -> Option<(Opcode, Vec<Operand>)> {
    let mut candidates = (0..).zip(rules.insts).filter(|(_, info)| info.name.starts_with(prefix));
    candidates.find_map(|(index, info)| {
        info.type_variables.first().filter(|types| types.contains(ty))?;
        let OperandKind::Immediate(kind) = info.operands.get(usize::from(info.results))?.kind else { return None };
        let ImmForm::Enum(members) = rules.imm_kind(kind).form else { return None };
        let (member, numbers) = (0..).zip(members).find_map(|(at, member)| Some((at, numbers_in(name, member)?)))?;
        Some((Opcode(index), [member].into_iter().chain(numbers).map(Operand::Imm).collect()))
    })
}

/// The numbers that `name` has where `spelling` has an `N`, if the two are otherwise alike. An underscore may be a colon.
fn numbers_in(mut name: &str, spelling: &str) -> Option<Vec<i64>> {
    let mut numbers = Vec::new();
    for letter in spelling.chars() {
        name = match letter {
            'N' => {
                let rest = name.trim_start_matches(|digit: char| digit.is_ascii_digit());
                numbers.push(name[..name.len() - rest.len()].parse().ok()?);
                rest
            }
            '_' => name.strip_prefix(['_', ':'])?,
            _ => name.strip_prefix(letter)?,
        };
    }
    name.is_empty().then_some(numbers)
}
