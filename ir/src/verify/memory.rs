//! An instruction's memory operands against its opcode and types.

use tinsel_tables::Props;

use super::types::Subject;
use super::{counted, require};
use crate::mir::{Access, MemOperand, Object, address_operand, is_block_operation, sign_extend};
use crate::op::view;
use crate::{Ordering, Result, op};

impl Subject<'_> {
    pub fn check_memory(&self) -> Result<()> {
        let (mems, name) = (self.function.mems(self.inst), self.info.name);
        let is_generic = self.info.props.contains(Props::GENERIC);
        require!(
            mems.len() == self.info.accesses.into() || !is_generic && mems.is_empty(),
            "{name} takes {}, not {}",
            counted(self.info.accesses.into(), "memory operand"),
            mems.len()
        );
        for (index, mem) in mems.iter().enumerate() {
            self.check_facts(mem)?;
            // A target's own `op` may have any operands.
            if usize::from(self.opcode.0) < crate::GENERIC.insts.len() {
                self.check_generic_access(index, mem)?;
            } else {
                let needed = if mem.access == Access::Store { Props::STORES } else { Props::LOADS };
                let allowed = mem.access == Access::LoadStore || self.info.props.intersects(needed | Props::CALL);
                require!(allowed, "{name} makes no {}", direction(mem.access));
            }
        }
        Ok(())
    }

    fn check_facts(&self, mem: &MemOperand) -> Result<()> {
        let object_exists = match mem.object {
            Object::Slot(slot) => self.function.slots.get(slot).is_some(),
            Object::Param(index) => (index as usize) < self.function.signature.params.len(),
            Object::Unknown | Object::Symbol(_) => true,
        };
        require!(object_exists, "the memory operand names no stack object or parameter of this function");
        let is_possible = match mem.ordering {
            Ordering::Acquire => mem.access != Access::Store,
            Ordering::Release => mem.access != Access::Load,
            Ordering::AcqRel => mem.access == Access::LoadStore,
            _ => true,
        };
        require!(is_possible, "a {} cannot have {} ordering", direction(mem.access), mem.ordering.name());
        Ok(())
    }

    fn check_generic_access(&self, index: usize, mem: &MemOperand) -> Result<()> {
        let name = self.info.name;
        let is_block = is_block_operation(self.opcode);
        let access = match (self.info.props.contains(Props::LOADS), self.info.props.contains(Props::STORES)) {
            _ if is_block && index == 0 => Access::Store,
            (true, true) if !is_block => Access::LoadStore,
            (true, _) => Access::Load,
            (false, _) => Access::Store,
        };
        require!(
            mem.access == access,
            "{name} needs a {} as its memory operand, not a {}",
            direction(access),
            direction(mem.access)
        );
        let pointer = self.ty(address_operand(self.opcode, index))?;
        require!(
            pointer.address_space() == mem.space,
            "{name} has a {pointer} address, but its memory operand is in address space {}",
            mem.space
        );
        if is_block {
            let index = view::G_MEMCPY.length.index();
            let bits = self.ty(index)?.bits();
            let length = self.function.operand(self.inst, index).value().and_then(|it| self.function.constant(it));
            let agrees = mem.size == 0 || length.is_none_or(|length| length == sign_extend(mem.size.into(), bits));
            require!(agrees, "the length of {name} is not the size of its memory operand");
            require!(!mem.is_atomic(), "{name} cannot be atomic");
            return Ok(());
        }
        require!(access != Access::LoadStore || mem.is_atomic(), "{name} needs an atomic ordering");
        let ty = self.ty(view::G_STORE.value.index())?;
        let fits = match self.opcode {
            op::G_ZEXTLOAD | op::G_SEXTLOAD => u64::from(mem.size) * 8 < ty.bits().into(),
            op::G_STORE if ty.is_scalar() => mem.size <= ty.bytes().next_power_of_two(),
            op::G_GATHER | op::G_SCATTER => mem.size == ty.element().bytes(),
            _ if ty.is_scalar() => mem.size <= ty.bytes(),
            _ => mem.size == ty.bytes(),
        };
        require!(fits && mem.size != 0, "{name} of type {ty} cannot access {}", counted(mem.size as usize, "byte"));
        Ok(())
    }
}

fn direction(access: Access) -> &'static str {
    match access {
        Access::Load => "load",
        Access::Store => "store",
        Access::LoadStore => "load and store",
    }
}
