//! Writes into memory operands what their pointers show, so that it outlives the generic instructions.

use tinsel_ir::mir::{Align, Entity, Function, Inst, MemOperand, Module, Object, Value};

use super::address::{Root, address_of, root_of};
use super::{has_one_name, reads_constant};
use crate::KnownBits;

/// Gives each generic access its object, its offset and its invariance, and raises its alignment where known bits
/// prove more.
pub fn refine_mem_operands(function: &mut Function, module: &Module, known: &mut KnownBits) {
    for inst in (0..function.inst_count()).map(Inst::new) {
        if function.block_of(inst).is_none() {
            continue;
        }
        for index in 0..function.mems(inst).len() {
            let Some(address) = address_of(function, inst, index) else { continue };
            let mut mem = function.mems(inst)[index];
            // No instruction asks more than this of an access of a word or two.
            if mem.align.bytes() < 4 || !(1..=8).contains(&mem.size) {
                mem.align = mem.align.max(Align::of(!known.bits(function, module, address).zero as u64));
            }
            locate(&mut mem, function, module, address);
            function.mems_mut(inst)[index] = mem;
        }
    }
}

fn locate(mem: &mut MemOperand, function: &Function, module: &Module, address: Value) {
    let Some((root, offset)) = root_of(function, address).filter(|found| has_one_name(function, found.0)) else {
        return;
    };
    let object = match root {
        Root::Slot(slot) => Object::Slot(slot),
        Root::Symbol(symbol) => Object::Symbol(symbol),
        // Any parameter is worth naming beside a `noalias` one, since it cannot reach what that does.
        Root::Param(index) if function.signature.params.iter().any(|param| param.noalias) => Object::Param(index),
        Root::Param(_) => return,
    };
    if mem.object == Object::Unknown || mem.object == object && mem.offset.is_none() {
        (mem.object, mem.offset) = (object, offset);
    }
    mem.invariant |= reads_constant(module, mem, Some(root));
}
