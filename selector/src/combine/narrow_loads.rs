//! Makes narrow loads fill their registers, so that the upper bits are known and extensions fall away.
//!
//! This is not a rule, because the better extension for a load depends on all its users. The load stays where it is,
//! so it may be volatile, and its users may be anywhere.

use tinsel_ir::mir::{Cursor, EntityVec, Function, Inst, LoadOrStore, Position, Ty, Value};
use tinsel_ir::op::view;
use tinsel_ir::{Context, IntPred, op};

use crate::Matcher;
use crate::legalize::is_legal;

#[derive(Default)]
pub(super) struct NarrowLoads {
    /// How many more users would extend each value with its sign than with zeros.
    votes: EntityVec<Value, i8>,
    /// Its only user is legal as it is, and may be able to take it from memory.
    stays_narrow: EntityVec<Value, bool>,
}

impl NarrowLoads {
    pub fn reset(&mut self, function: &Function) {
        self.votes.reset(function.value_count(), 0);
        self.stays_narrow.reset(function.value_count(), false);
    }

    /// Takes the instructions with users before definitions. Returns the truncation that a widened load is given.
    #[inline(always)]
    pub fn visit(
        &mut self,
        function: &mut Function,
        context: &Context,
        judge: &mut Matcher,
        inst: Inst,
    ) -> Option<Inst> {
        match function.opcode(inst) {
            op::G_SEXT | op::G_SITOFP => self.vote(function, inst, 1),
            op::G_ZEXT | op::G_UITOFP => self.vote(function, inst, -1),
            op::G_ICMP => {
                let compare = function.view(inst, view::G_ICMP);
                if !matches!(compare.p, IntPred::Eq | IntPred::Ne) {
                    self.vote(function, inst, if compare.p.is_signed() { 1 } else { -1 });
                }
                self.note_narrow_user(function, context, judge, inst, compare.a);
            }
            op::G_ADD | op::G_SUB | op::G_AND | op::G_OR | op::G_XOR => {
                self.note_narrow_user(function, context, judge, inst, function.result(inst));
            }
            op::G_LOAD if function.ty(function.result(inst)).bits() < 32 => {
                return self.widen(function, context, judge, inst);
            }
            _ => {}
        }
        None
    }

    fn vote(&mut self, function: &Function, user: Inst, vote: i8) {
        for input in function.inputs(user).iter().filter_map(|input| input.value()) {
            self.votes[input] = self.votes[input].saturating_add(vote);
        }
    }

    /// `typical` has the type that the user computes on.
    #[inline(always)]
    fn note_narrow_user(
        &mut self,
        function: &Function,
        context: &Context,
        judge: &mut Matcher,
        user: Inst,
        typical: Value,
    ) {
        if matches!(function.ty(typical), Ty::S8 | Ty::S16) && is_legal(judge, function, context, user) {
            for input in function.inputs(user).iter().filter_map(|input| input.value()) {
                self.stays_narrow[input] = function.uses(input) == 1;
            }
        }
    }

    fn widen(&self, function: &mut Function, context: &Context, judge: &mut Matcher, load: Inst) -> Option<Inst> {
        let LoadOrStore { value: narrow, address, .. } = function.load_or_store(load);
        let (ty, size) = (function.ty(narrow), function.mems(load)[0].size);
        let wide = context
            .machine
            .widened(ty)
            .filter(|wide| size == ty.bytes() && size < wide.bytes() && !self.stays_narrow[narrow])?;
        let opcode = if self.votes[narrow] > 0 { op::G_SEXTLOAD } else { op::G_ZEXTLOAD };
        let extended = function.new_value(wide);
        function.rewrite(load, opcode, 1, &[extended.into(), address.into()]);
        if is_legal(judge, function, context, load) {
            let (position, origin) = (Position::after(function, load), function[load].origin);
            Some(Cursor { function, position, origin }.emit(op::G_TRUNC, 1, &[narrow.into(), extended.into()]))
        } else {
            function.rewrite(load, op::G_LOAD, 1, &[narrow.into(), address.into()]);
            None
        }
    }
}
