//! Writes one instruction.

use std::fmt::{self, Display, Formatter};

use tinsel_tables::{ClassId, ImmForm, ImmKind, InstInfo, OperandKind, PhysReg, Props, UnitSet};

use super::{FunctionPrinter, list, name, offset, optional, quoted, word};
use crate::mir::{
    Access, Align, AsmOperand, AsmOperandKind, CallData, Entity, Flags, HelperSymbol, InlineAsm, Inst, MemOperand,
    Object, Operand, Signature, Value, ValueRange,
};
use crate::op;
use crate::spelling;

impl FunctionPrinter<'_> {
    pub(super) fn write_inst(&self, out: &mut Formatter, inst: Inst) -> fmt::Result {
        let (function, rules) = (self.function, self.printer.rules);
        let Some(info) = rules.insts.get(usize::from(function.opcode(inst).0)) else {
            return write!(out, "{:?}", function.opcode(inst));
        };
        let results = function.result_count(inst).min(function.operands(inst).len());
        if results != 0 {
            write!(out, "{} = ", list((0..results).map(|index| self.operand(inst, info, index))))?;
        }
        for (_, flag) in Flags::NAMED.iter().filter(|flag| function[inst].flags.contains(flag.0)) {
            write!(out, "{flag} ")?;
        }
        out.write_str(info.name)?;
        let mut inputs =
            (results..function.operands(inst).len()).filter(|&index| self.is_shown(inst, index)).peekable();
        if inputs.peek().is_some() {
            write!(out, " {}", list(inputs.map(|index| self.operand(inst, info, index))))?;
        }
        if !function.mems(inst).is_empty() {
            write!(out, " :: {}", list(function.mems(inst).iter().map(|mem| self.mem(mem))))?;
        }
        match function[inst].rule.filter(|_| self.printer.shows_rules).and_then(|id| rules.rules.get(usize::from(id.0)))
        {
            Some(rule) => write!(out, "  ; {}", rule.name),
            None => Ok(()),
        }
    }

    /// A signature that the operands imply is left out, and so is what a phi takes from code that has been removed.
    fn is_shown(&self, inst: Inst, index: usize) -> bool {
        let (function, operands) = (self.function, self.function.operands(inst));
        match (function.opcode(inst), operands[index]) {
            (op::G_CALL, Operand::Site(site)) => {
                let types = |operands: &'_ [Operand]| {
                    operands
                        .iter()
                        .filter_map(|operand| operand.value())
                        .map(|value| function.ty(value))
                        .collect::<Vec<_>>()
                };
                let implied =
                    Signature::new(types(operands.get(index + 2..).unwrap_or(&[])), types(&operands[..index]));
                function.call_sites.get(site) != Some(&implied.into())
            }
            (op::G_PHI, _) if index != 0 => match operands[(index - 1) | 1..] {
                [Operand::Value(value), Operand::Block(from), ..] if from.index() < function.block_count() => {
                    function.is_placed(from) && function.def(function.resolve(value)).is_some()
                }
                _ => true,
            },
            _ => true,
        }
    }

    fn operand(&self, inst: Inst, info: &InstInfo, index: usize) -> impl Display {
        let (function, printer) = (self.function, &self.printer);
        fmt::from_fn(move |out| match function.operands(inst)[index] {
            Operand::Value(value) if index < function.result_count(inst) => self.write_result(out, value),
            Operand::Value(value) => {
                let value = function.resolve(value);
                write!(out, "{}", self.value(value))?;
                if introduces_type(info, index) { write!(out, "({})", printer.ty(function.ty(value))) } else { Ok(()) }
            }
            Operand::Reg(reg) => write!(out, "{}", self.register(reg)),
            Operand::Imm(number) => self.write_number(out, inst, info, index, number),
            Operand::Block(block) => write!(out, "{}", self.block(block)),
            Operand::Symbol(symbol, bytes) => write!(out, "{}{}", printer.symbol(symbol), offset(bytes.into())),
            Operand::Slot(slot) => write!(out, "{slot:?}"),
            Operand::Table(table) => write!(out, "{}", self.table(table)),
            Operand::Reads(units) => write!(out, "reads({})", list(&self.cover(units.unpack()))),
            Operand::Writes(units) => write!(out, "writes({})", list(&self.cover(units.unpack()))),
            Operand::Helper(id) if let Some(&helper) = function.helpers.get(id) => self.write_helper(out, helper),
            Operand::Asm(id) if let Some(asm) = function.asms.get(id) => write_asm(out, asm),
            Operand::Site(id) if let Some(call) = function.call_sites.get(id) => {
                let CallData { ref signature, may_tail_call, must_tail_call, no_tail_call, inlining } = *call;
                let (may, must) =
                    (if may_tail_call { " tail" } else { "" }, if must_tail_call { " musttail" } else { "" });
                let never = if no_tail_call { " notail" } else { "" };
                write!(out, "{}{may}{must}{never}{}", printer.signature(signature), word(spelling::INLININGS, inlining))
            }
            foreign => write!(out, "{foreign:?}"),
        })
    }

    fn write_result(&self, out: &mut Formatter, value: Value) -> fmt::Result {
        let (ty, rules) = (self.function.ty(value), self.printer.rules);
        write!(out, "{}:", self.value(value))?;
        let Some(id) = self.function.class(value).filter(|id| usize::from(id.0) < rules.classes.len()) else {
            return write!(out, "_({})", self.printer.ty(ty));
        };
        let (class, lower) = (rules.class(id), rules.class(id).name.to_ascii_lowercase());
        out.write_str(if spelling::class_named(rules, &lower) == Some(id) { &lower } else { class.name })?;
        if self.is_generic && ty != class.ty { write!(out, "({})", self.printer.ty(ty)) } else { Ok(()) }
    }

    fn write_number(&self, out: &mut Formatter, inst: Inst, info: &InstInfo, index: usize, number: i64) -> fmt::Result {
        let result = self.function.operands(inst)[0].value().map(|result| self.function.ty(result).bits());
        let (single, double) = (f32::from_bits(number as u32), f64::from_bits(number as u64));
        match (self.function.opcode(inst), result, info.operands.get(index).map(|declared| declared.kind)) {
            (op::G_CONSTANT, Some(1), _) if matches!(number, 0 | -1) => write!(out, "i1 {}", number != 0),
            (op::G_CONSTANT, Some(bits), _) => write!(out, "i{bits} {number}"),
            (op::G_FCONSTANT, Some(32), _) if single.is_finite() => write!(out, "float {single:?}"),
            (op::G_FCONSTANT, Some(64), _) if double.is_finite() => write!(out, "double {double:?}"),
            (op::G_FCONSTANT, Some(bits), _) => write!(out, "{:#x}", number as u64 & u64::MAX >> (64 - bits.min(64))),
            (_, _, Some(OperandKind::Immediate(kind))) => self.write_immediate(
                out,
                self.printer.rules.imm_kind(kind),
                info.props.contains(Props::GENERIC),
                number,
            ),
            _ => write!(out, "{number}"),
        }
    }

    fn write_immediate(&self, out: &mut Formatter, kind: &ImmKind, is_generic: bool, number: i64) -> fmt::Result {
        match kind.form {
            ImmForm::Enum(names) if let Some(member) = usize::try_from(number).ok().and_then(|at| names.get(at)) => {
                if is_generic {
                    write!(out, "{}({member})", kind.name.to_ascii_lowercase())
                } else {
                    out.write_str(member)
                }
            }
            ImmForm::RegisterList(class) if let Some(members) = self.members(class, kind.bits(number).unsigned()) => {
                write!(out, "{{{}}}", list(members.iter().map(|&reg| self.register(reg))))
            }
            _ => write!(out, "{number}"),
        }
    }

    /// The registers of a class whose numbers are the bits of `mask`, if all have one.
    fn members(&self, class: ClassId, mask: u128) -> Option<Vec<PhysReg>> {
        let rules = self.printer.rules;
        let numbered =
            |number| rules.class(class).order.iter().copied().find(|&reg| rules.register(reg).number == number);
        (0..128).filter(|number| mask >> number & 1 != 0).map(numbered).collect()
    }

    fn register(&self, reg: PhysReg) -> impl Display + use<> {
        let name = self.printer.rules.registers.get(usize::from(reg.0)).map_or("?", |reg| reg.name);
        fmt::from_fn(move |out| write!(out, "${name}"))
    }

    /// The fewest registers that make up some units, with runs of three or more shortened.
    fn cover(&self, mut units: UnitSet) -> Vec<String> {
        let registers = self.printer.rules.registers;
        let mut chosen: Vec<_> = (0..registers.len()).collect();
        chosen.sort_by_key(|&index| std::cmp::Reverse(registers[index].units.indices().count()));
        chosen.retain(|&index| {
            let own = registers[index].units;
            let fits = !own.is_empty() && units.includes(own);
            units = if fits { units.without(own) } else { units };
            fits
        });
        chosen.sort_unstable();
        let family = |index: usize| registers[index].name.trim_end_matches(|last: char| last.is_ascii_digit());
        let named = |&index: &usize| self.register(PhysReg(index as u8)).to_string();
        let runs = chosen.chunk_by(|&a, &b| a + 1 == b && family(a) == family(b)).flat_map(|run| match run {
            [first, _, .., last] => vec![format!("{}-{}", named(first), named(last))],
            _ => run.iter().map(named).collect(),
        });
        let mask = units.indices().fold(0u128, |mask, unit| mask | 1 << unit);
        runs.chain((mask != 0).then(|| format!("{mask:#x}"))).collect()
    }

    fn write_helper(&self, out: &mut Formatter, helper: HelperSymbol) -> fmt::Result {
        match helper {
            HelperSymbol::External(external) => write!(out, "&{}", name(external.as_bytes())),
            HelperSymbol::ExternalAddress(external) => write!(out, "address(&{})", name(external.as_bytes())),
            HelperSymbol::Address(symbol) => write!(out, "address({})", self.printer.symbol(symbol)),
            HelperSymbol::Words([a, b, c, d]) => write!(out, "words({a}, {b}, {c}, {d})"),
            HelperSymbol::Relocated { symbol, relocation, suffix } => {
                write!(out, "relocated({}, {relocation}, {})", self.printer.symbol(symbol), quoted(suffix))
            }
        }
    }

    fn mem(&self, mem: &MemOperand) -> impl Display {
        fmt::from_fn(move |out| {
            let MemOperand {
                access,
                size,
                align,
                space,
                volatile,
                invariant,
                ordering,
                object,
                offset: at,
                tbaa,
                range,
            } = *mem;
            let (verb, preposition) = match access {
                Access::Load => ("load", "from"),
                Access::Store => ("store", "into"),
                Access::LoadStore => ("load store", "on"),
            };
            write!(
                out,
                "({}{}{verb} ",
                if volatile { "volatile " } else { "" },
                if invariant { "invariant " } else { "" }
            )?;
            if mem.is_atomic() {
                write!(out, "{} ", ordering.name())?;
            }
            match size {
                0 => out.write_str("unknown-size")?,
                _ => write!(out, "(s{})", 8 * u64::from(size))?,
            }
            let object = match object {
                Object::Unknown => None,
                Object::Slot(slot) => Some(format!("{slot:?}")),
                Object::Symbol(symbol) => Some(self.printer.symbol(symbol).to_string()),
                Object::Param(index) => Some(format!("%param.{index}")),
            };
            let at = at.map_or(" + ?".into(), |at| offset(at.into()).to_string());
            write!(out, "{}", optional(preposition, object.map(|object| object + &at)))?;
            let facts = [
                (Align::new(size.into()) != Some(align)).then(|| format!("align {}", align.bytes())),
                (space != 0).then(|| format!("addrspace {space}")),
                tbaa.map(|tag| format!("!tbaa !tag.{}", tag.index())),
                range.map(|ValueRange { low, high }| format!("!range({low}, {high})")),
            ];
            facts.iter().flatten().try_for_each(|fact| write!(out, ", {fact}"))?;
            out.write_str(")")
        })
    }
}

/// As in LLVM, an input of a generic opcode shows its type when no earlier operand has the same type variable.
fn introduces_type(info: &InstInfo, index: usize) -> bool {
    let Some(kind @ OperandKind::Typed(_)) = info.operands.get(index).map(|declared| declared.kind) else {
        return false;
    };
    !info.props.contains(Props::STRUCTURAL) && info.operands[..index].iter().all(|earlier| earlier.kind != kind)
}

fn write_asm(out: &mut Formatter, InlineAsm { template, operands, clobbers }: &InlineAsm) -> fmt::Result {
    write!(out, "asm({}", quoted(template))?;
    for AsmOperand { kind, constraint } in operands {
        match kind {
            AsmOperandKind::Output { early: false } => out.write_str(", out")?,
            AsmOperandKind::Output { early: true } => out.write_str(", early_out")?,
            AsmOperandKind::Input => out.write_str(", in")?,
            AsmOperandKind::Tied(to) => write!(out, ", tied {to}")?,
            AsmOperandKind::Memory => out.write_str(", memory")?,
        }
        write!(out, " {}", quoted(constraint))?;
    }
    clobbers.iter().try_for_each(|clobber| write!(out, ", clobber {}", quoted(clobber)))?;
    out.write_str(")")
}
