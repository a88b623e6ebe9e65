//! Makes narrow loads and phis fill their registers, so that the upper bits are known and extensions fall away.
//!
//! This is not a rule, because the better extension for a load depends on all its users. The load stays where it is,
//! so it may be volatile, and its users may be anywhere.

use tinsel_ir::analysis::Cfg;
use tinsel_ir::mir::{Cursor, EntityVec, Function, Inst, LoadOrStore, Position, Ty, Value};
use tinsel_ir::op::view;
use tinsel_ir::{Context, IntPred, Machine, op};

use crate::Matcher;
use crate::legalize::is_legal;

#[derive(Default)]
pub(super) struct NarrowValues {
    /// How many more users would extend each value with its sign than with zeros.
    votes: EntityVec<Value, i8>,
    /// The widened phis, whose inputs are still narrow, each with whether its users prefer a sign extension.
    phis: Vec<(Inst, bool)>,
}

impl NarrowValues {
    pub fn widen(&mut self, function: &mut Function, context: &Context, cfg: &Cfg, judge: &mut Matcher) {
        self.votes.reset(function.value_count(), 0);
        for &block in cfg.order().iter().rev() {
            let (mut next, mut body) = (function.last_inst(block), Position::End(block));
            while let Some(inst) = next {
                next = function.prev(inst);
                match function.opcode(inst) {
                    op::G_SEXT | op::G_SITOFP => self.vote(function, inst, 1),
                    op::G_ZEXT | op::G_UITOFP => self.vote(function, inst, -1),
                    op::G_ICMP => match function.view(inst, view::G_ICMP).p {
                        IntPred::Eq | IntPred::Ne => {}
                        order => self.vote(function, inst, if order.is_signed() { 1 } else { -1 }),
                    },
                    op::G_LOAD if let Some(wide) = register_type(function, context, inst) => {
                        self.widen_load(function, context, judge, inst, wide);
                    }
                    op::G_PHI => {
                        if let Some(wide) = register_type(function, context, inst) {
                            self.widen_phi(function, inst, wide, body);
                        }
                        continue;
                    }
                    _ => {}
                }
                body = Position::Before(inst);
            }
        }
        for (phi, is_signed) in self.phis.drain(..) {
            extend_inputs(function, context, phi, is_signed);
        }
    }

    fn vote(&mut self, function: &Function, user: Inst, vote: i8) {
        for input in function.inputs(user).iter().filter_map(|input| input.value()) {
            self.votes[input] = self.votes[input].saturating_add(vote);
        }
    }

    fn widen_load(&self, function: &mut Function, context: &Context, judge: &mut Matcher, load: Inst, wide: Ty) {
        let LoadOrStore { value: narrow, address, .. } = function.load_or_store(load);
        if function.mems(load)[0].size != function.ty(narrow).bytes() {
            return;
        }
        let opcode = if self.votes[narrow] > 0 { op::G_SEXTLOAD } else { op::G_ZEXTLOAD };
        let extended = function.new_value(wide);
        function.rewrite(load, opcode, 1, &[extended.into(), address.into()]);
        if is_legal(judge, function, context, load) {
            let (position, origin) = (Position::after(function, load), function[load].origin);
            Cursor { function, position, origin }.emit(op::G_TRUNC, 1, &[narrow.into(), extended.into()]);
        } else {
            function.rewrite(load, op::G_LOAD, 1, &[narrow.into(), address.into()]);
        }
    }

    /// `body` is the position after the block's phis.
    fn widen_phi(&mut self, function: &mut Function, phi: Inst, wide: Ty, body: Position) {
        let (narrow, extended, origin) = (function.result(phi), function.new_value(wide), function[phi].origin);
        let votes = self.votes[narrow].signum();
        self.vote(function, phi, votes);
        function.set_result(phi, extended);
        Cursor { function, position: body, origin }.emit(op::G_TRUNC, 1, &[narrow.into(), extended.into()]);
        self.phis.push((phi, votes > 0));
    }
}

/// The type of the registers that hold an instruction's result, if that is a narrower integer.
fn register_type(function: &Function, context: &Context, inst: Inst) -> Option<Ty> {
    let ty = Some(function.ty(function.result(inst))).filter(|ty| ty.is_scalar() && ty.bits() < 32)?;
    let Machine { rules, features, .. } = context.machine;
    Some(rules.class(rules.bank_for(ty, features)?.class).ty)
        .filter(|wide| wide.is_scalar() && wide.bytes() > ty.bytes())
}

fn extend_inputs(function: &mut Function, context: &Context, phi: Inst, is_signed: bool) {
    let (wide, origin) = (function.ty(function.result(phi)), function[phi].origin);
    // A predecessor that is listed twice must give the same value both times.
    let mut inputs = function.distinct_phi_inputs(phi);
    for (value, from) in &mut inputs {
        let source = function.def_as(*value, view::G_TRUNC).map(|truncation| truncation.x);
        let position = Position::before_terminators(function, *from, context.machine.rules);
        let mut cursor = Cursor { function, position, origin };
        *value = match source.filter(|&source| cursor.ty(source) == wide) {
            Some(source) => source,
            None if is_signed && cursor.function.constant(*value).is_some() => cursor.convert(op::G_SEXT, wide, *value),
            None => cursor.convert(op::G_ANYEXT, wide, *value),
        };
    }
    function.set_phi_inputs(phi, inputs);
}
