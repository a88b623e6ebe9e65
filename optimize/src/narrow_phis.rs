//! Gives narrow phis the width of their register, where their inputs come zero-extended and their users want that.

use tinsel_ir::analysis::Flow;
use tinsel_ir::analysis::flow::Level;
use tinsel_ir::insts::{input_values, table};
use tinsel_ir::mir::{Block, Cursor, EntityVec, Extension, Flags, Function, Inst, Operand, Position, Ty, Value};
use tinsel_ir::op::view;
use tinsel_ir::{Context, Result, op};
use tinsel_pipeline::Pass;

/// Phis that feed each other form a web, which is widened whole or not at all.
struct Webs {
    /// For the result of a narrow phi, another member that is closer to the web's leader, or itself.
    parent: EntityVec<Value, Option<Value>>,
}

impl Webs {
    fn leader(&mut self, mut value: Value) -> Option<Value> {
        loop {
            let parent = self.parent[value]?;
            if parent == value {
                return Some(value);
            }
            self.parent[value] = self.parent[parent];
            value = parent;
        }
    }
}

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    let (function, context, flow) = pass.parts();
    let rules = context.rules();
    let register_type = |ty: Ty| Some(rules.class(rules.bank_for(ty, context.machine.features)?.class).ty);
    let narrow = |phi| {
        let ty = Some(function.ty(function.result(phi))).filter(|ty| ty.is_scalar())?;
        Some((phi, register_type(ty).filter(|wide| wide.is_scalar() && wide.bits() > ty.bits())?))
    };
    let phis: Vec<(Inst, Ty)> = function.blocks().flat_map(|block| function.phis(block)).filter_map(narrow).collect();
    if phis.is_empty() {
        return Ok(());
    }
    flow.require(Level::Frequencies, function, rules);
    let mut webs = Webs { parent: table(function.value_count(), None) };
    phis.iter().map(|phi| function.result(phi.0)).for_each(|value| webs.parent[value] = Some(value));
    for &(phi, _) in &phis {
        for input in input_values(function, phi) {
            if let Some(other) = webs.leader(input) {
                webs.parent[other] = webs.leader(function.result(phi));
            }
        }
    }
    let gains = gains(function, context, flow, &mut webs);
    let mut wide_of: EntityVec<Value, Option<Value>> = table(function.value_count(), None);
    let mut chosen = Vec::new();
    for (phi, ty) in phis {
        let value = function.result(phi);
        if webs.leader(value).is_some_and(|leader| gains[leader] > 0.0) {
            let wide = function.new_value(ty);
            wide_of[value] = Some(wide);
            chosen.push((phi, wide));
        }
    }
    let mut body = None::<(Block, Position)>;
    for (phi, wide) in chosen {
        let (value, ty) = (function.result(phi), function.ty(wide));
        let mut operands = vec![Operand::Value(wide)];
        for (input, from) in function.phi_inputs(phi).collect::<Vec<_>>() {
            let end = Position::before_terminators(function, from, rules);
            let extended = wide_of[input].unwrap_or_else(|| Cursor::new(function, end).convert(op::G_ZEXT, ty, input));
            operands.extend([Operand::Value(extended), from.into()]);
        }
        function.rewrite(phi, op::G_PHI, 1, &operands);
        let Some(block) = function.block_of(phi) else { continue };
        body.take_if(|body| body.0 != block);
        let (_, start) = *body.get_or_insert_with(|| (block, Position::after_phis(function, block)));
        let (bits, mut cursor) = (i64::from(function.ty(value).bits()), Cursor::new(function, start));
        let known = cursor.compute(op::G_ASSERT_ZEXT, ty, &[wide.into(), bits.into()]);
        cursor.emit(op::G_TRUNC, 1, &[value.into(), known.into()]);
    }
    Ok(())
}

/// For each web's leader, the extensions that its users would save less those that its inputs would need.
fn gains(function: &Function, context: &Context, flow: &Flow, webs: &mut Webs) -> EntityVec<Value, f32> {
    let weight = |block| if context.prefers_size() { 1.0 } else { flow.frequency(block) };
    let mut gains = table(function.value_count(), 0.0);
    for &block in flow.cfg.order() {
        for inst in function.insts(block) {
            let wants_zeros = match function.opcode(inst) {
                op::G_ZEXT | op::G_SWITCH | op::G_BRCOND | op::G_UDIV | op::G_UREM | op::G_LSHR => true,
                op::G_ICMP => !function.view(inst, view::G_ICMP).p.is_signed(),
                op::G_PHI => {
                    let Some(leader) = webs.leader(function.result(inst)) else { continue };
                    let inputs = function.phi_inputs(inst);
                    let dear =
                        inputs.filter(|&(input, _)| webs.parent[input].is_none() && !comes_extended(function, input));
                    gains[leader] -= dear.map(|(_, from)| weight(from)).sum::<f32>();
                    false
                }
                _ => false,
            };
            if wants_zeros {
                input_values(function, inst)
                    .filter_map(|input| webs.leader(input))
                    .for_each(|leader| gains[leader] += weight(block));
            }
        }
    }
    gains
}

/// Whether zero-extending a value is likely to cost nothing.
fn comes_extended(function: &Function, value: Value) -> bool {
    let Some(def) = function.def(value) else { return false };
    match function.opcode(def) {
        op::G_CONSTANT | op::G_IMPLICIT_DEF | op::G_LOAD | op::G_ZEXT | op::G_ICMP | op::G_FCMP | op::G_LSHR => true,
        op::G_AND => function.constant(function.view(def, view::G_AND).b).is_some_and(|mask| mask >= 0),
        op::G_TRUNC => function[def].flags.contains(Flags::NUW),
        op::G_PARAMS => {
            let index = function.results(def).iter().position(|&param| param == value.into());
            index.is_some_and(|index| function.signature.params[index].extension == Extension::Zero)
        }
        _ => false,
    }
}
