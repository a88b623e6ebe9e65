//! Sub-registers: their declarations, and their numbers.

use tinsel_tables::{Expr, ExprId, Leaf, OperandKind, PartInfo, PhysReg, Place};

use super::Scope;
use super::declare::expand_run;
use crate::diagnostic::Checked;
use crate::syntax::ast::{Name, Registers, Run};
use crate::{Diagnostic, leak, leak_str};

impl Scope<'_> {
    pub(super) fn declare_parts(&mut self, declared: &Registers, wholes: &Run, at: u16) -> Checked<()> {
        let (names, wholes, bits) = (expand_run(&declared.names)?, expand_run(wholes)?, declared.bits);
        let error = |message: &str| Err(Diagnostic::new(declared.names.first.span, message));
        if declared.fixed {
            return error("a sub-register is fixed or zero if the register that it lies in is");
        } else if names.len() != wholes.len() {
            return error("each sub-register lies in one register, so both runs must be as long");
        }
        for (index, (name, outer)) in names.iter().zip(&wholes).enumerate() {
            let (whole, part) = self.register_or_part(outer)?;
            let info = self.registers[whole.0.into()];
            let (start, room, number) =
                part.map_or((0, info.bits, info.number), |part| (part.low, part.bits, part.number));
            if bits == 0 || bits >= room || at > room - bits {
                return error(&format!("a sub-register is some of the {room} bits of `{}`", outer.text));
            }
            let low = start + at;
            if low + bits > 128 && !(low | bits).is_multiple_of(128) {
                return error("past bit 127, a sub-register starts and ends at multiples of 128");
            }
            let number = declared.number.map_or(number, |first| first.wrapping_add(index as u8));
            self.registers.refuse_clash(name)?;
            self.parts.declare(name, Ok(PartInfo { name: leak_str(&name.text), whole, low, bits, number }))?;
        }
        Ok(())
    }

    /// The register that has a name, or else the sub-register with the register that it lies in.
    pub(super) fn register_or_part(&self, name: &Name) -> Checked<(PhysReg, Option<PartInfo>)> {
        if self.parts.has(&name.text) {
            return self.parts.find(name).map(|(_, part)| (part.whole, Some(*part)));
        }
        Ok((PhysReg(self.registers.find(name)?.0 as u8), None))
    }

    /// The number of a register or sub-register.
    pub(super) fn register_number(&self, name: &str) -> Option<u8> {
        self.registers.get(name).map(|reg| reg.1.number).or(self.parts.get(name).map(|part| part.1.number))
    }

    /// An operand, where a register stands for its number. That of a part may not be its register's, as for x86's `ah`.
    pub(super) fn as_number(&mut self, index: usize, kind: OperandKind) -> ExprId {
        let index = self.leaf(Leaf::Operand(Place::root(index as u8)));
        let OperandKind::Register(class) = kind else { return index };
        let parts = self.classes[class.0.into()].parts.iter();
        let numbers: Vec<_> = parts.map(|part| (self.registers[part.whole.0.into()].number, part.number)).collect();
        if numbers.iter().all(|(whole, own)| whole == own) {
            return index;
        }
        let last = numbers.iter().map(|pair| pair.0).max().unwrap_or(0);
        let own = |whole| numbers.iter().find(|pair| pair.0 == whole).map_or(0, |pair| pair.1.into());
        self.intern(Expr::Lookup { index, values: leak((0..=last).map(own)) })
    }
}
