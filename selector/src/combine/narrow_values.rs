//! Makes narrow loads and phis fill their registers, so that the upper bits are known and extensions fall away.
//!
//! This is not a rule, because the better extension for a load depends on all its users. The load stays where it is,
//! so it may be volatile, and its users may be anywhere.

use crate::analysis::Cfg;
use crate::legalize::is_legal;
use crate::mir::{Cursor, EntityVec, Function, Inst, Opcode, Position, Value};
use crate::{Context, IntPred, Matcher, op};

#[derive(Default)]
pub(super) struct NarrowValues {
    /// How many more users would extend each value with its sign than with zeros.
    votes: EntityVec<Value, i8>,
}

impl NarrowValues {
    pub fn widen(&mut self, function: &mut Function, context: &Context, cfg: &Cfg, judge: &mut Matcher) {
        self.votes.reset(function.value_count(), 0);
        for &block in cfg.order().iter().rev() {
            let mut next = function.last_inst(block);
            while let Some(inst) = next {
                next = function.prev(inst);
                match function.opcode(inst) {
                    op::G_SEXT | op::G_SITOFP => self.vote(function, inst, 1),
                    op::G_ZEXT | op::G_UITOFP => self.vote(function, inst, -1),
                    op::G_ICMP if function.imm(inst, 1) >= IntPred::Sgt as i64 => self.vote(function, inst, 1),
                    op::G_ICMP if function.imm(inst, 1) > IntPred::Ne as i64 => self.vote(function, inst, -1),
                    op::G_LOAD => {
                        let is_signed = self.votes.get(function.value(inst, 0)).is_some_and(|&votes| votes > 0);
                        let opcode = if is_signed { op::G_SEXTLOAD } else { op::G_ZEXTLOAD };
                        extend_load(function, context, judge, inst, opcode);
                    }
                    _ => {}
                }
            }
        }
    }

    fn vote(&mut self, function: &Function, user: Inst, vote: i8) {
        for input in function.inputs(user).iter().filter_map(|input| input.value()) {
            self.votes[input] = self.votes[input].saturating_add(vote);
        }
    }
}

/// Loads a register as wide as the address, if the target can.
fn extend_load(function: &mut Function, context: &Context, judge: &mut Matcher, load: Inst, opcode: Opcode) {
    let [narrow, address] = [0, 1].map(|index| function.value(load, index));
    let (ty, wide) = (function.ty(narrow), function.ty(address).to_integer());
    if !ty.is_scalar() || ty.bytes() >= wide.bytes() || function.mems(load)[0].size != ty.bytes() {
        return;
    }
    let extended = function.new_value(wide);
    function.rewrite(load, opcode, 1, &[extended.into(), address.into()]);
    if is_legal(judge, function, context, load) {
        let (position, origin) = (Position::after(function, load), function[load].origin);
        Cursor { function, position, origin }.emit(op::G_TRUNC, 1, &[narrow.into(), extended.into()]);
    } else {
        function.rewrite(load, op::G_LOAD, 1, &[narrow.into(), address.into()]);
    }
}
