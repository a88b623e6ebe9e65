//! Gives narrow phis the width of their register, so that known bits pass through them. Their upper bits are zeros or
//! copies of the sign where that saves their users more extensions than it costs their inputs.

use tinsel_ir::analysis::Flow;
use tinsel_ir::analysis::flow::Level;
use tinsel_ir::insts::{input_values, table};
use tinsel_ir::mir::{Block, Cursor, EntityVec, Extension, Flags, Function, Inst, Position, Ty, Value};
use tinsel_ir::op::{self, view};
use tinsel_ir::{Context, Result};
use tinsel_pipeline::Pass;

/// Phis that feed each other form a web, all of which is extended in one way.
struct Webs {
    /// For the result of a narrow phi, another member that is closer to the web's leader, or itself.
    parent: EntityVec<Value, Option<Value>>,
}

impl Webs {
    fn of(function: &Function, phis: impl Iterator<Item = Inst> + Clone) -> Webs {
        let mut webs = Webs { parent: table(function.value_count(), None) };
        phis.clone().map(|phi| function.result(phi)).for_each(|value| webs.parent[value] = Some(value));
        for phi in phis {
            for input in input_values(function, phi) {
                if let Some(other) = webs.leader(input) {
                    webs.parent[other] = webs.leader(function.result(phi));
                }
            }
        }
        webs
    }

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

/// For each way to extend a web, the extensions that its users would save less those that its inputs would need.
#[derive(Clone, Copy, Default)]
struct Gains {
    zero: f32,
    sign: f32,
}

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    let (function, context, flow) = pass.parts();
    let rules = context.rules();
    let narrow = |phi| Some((phi, context.machine.widened(function.ty(function.result(phi)))?));
    let phis: Vec<(Inst, Ty)> = function.blocks().flat_map(|block| function.phis(block)).filter_map(narrow).collect();
    if phis.is_empty() {
        return Ok(());
    }
    flow.require(Level::Frequencies, function, rules);
    let mut webs = Webs::of(function, phis.iter().map(|phi| phi.0));
    let gains = gains(function, context, flow, &mut webs);
    let mut wide_of: EntityVec<Value, Option<Value>> = table(function.value_count(), None);
    let mut chosen = Vec::new();
    for (phi, ty) in phis {
        let value = function.result(phi);
        // A machine with wider registers computes on 32 bits as they are, and only zeros come free above them.
        let is_word = function.ty(value).bits() >= 32;
        let (extend, assert) = match webs.leader(value).map_or_else(Gains::default, |leader| gains[leader]) {
            Gains { zero, sign } if sign > zero.max(0.0) && !is_word => (op::G_SEXT, Some(op::G_ASSERT_SEXT)),
            Gains { zero, .. } if zero > 0.0 => (op::G_ZEXT, Some(op::G_ASSERT_ZEXT)),
            _ if is_word => continue,
            _ => (op::G_ANYEXT, None),
        };
        wide_of[value] = Some(function.new_value(ty));
        chosen.push((phi, ty, extend, assert));
    }
    let mut body = None::<(Block, Position)>;
    for (phi, ty, extend, assert) in chosen {
        let (value, origin) = (function.result(phi), function[phi].origin);
        let (Some(wide), Some(block)) = (wide_of[value], function.block_of(phi)) else { continue };
        // A predecessor that is listed twice must give the same value both times.
        let mut inputs = function.distinct_phi_inputs(phi);
        for (input, from) in &mut inputs {
            let position = Position::before_terminators(function, *from, rules);
            *input =
                wide_of[*input].unwrap_or_else(|| Cursor { function, position, origin }.convert(extend, ty, *input));
        }
        function.set_result(phi, wide);
        function.set_phi_inputs(phi, inputs);
        body.take_if(|body| body.0 != block);
        let (_, position) = *body.get_or_insert_with(|| (block, Position::after_phis(function, block)));
        let (bits, mut cursor) = (i64::from(function.ty(value).bits()), Cursor { function, position, origin });
        let known = assert.map_or(wide, |assert| cursor.compute(assert, ty, &[wide.into(), bits.into()]));
        cursor.emit(op::G_TRUNC, 1, &[value.into(), known.into()]);
    }
    Ok(())
}

/// The gains of each web, by its leader.
fn gains(function: &Function, context: &Context, flow: &Flow, webs: &mut Webs) -> EntityVec<Value, Gains> {
    let weight = |block| if context.prefers_size() { 1.0 } else { flow.frequency(block) };
    let mut gains = table(function.value_count(), Gains::default());
    for &block in flow.cfg.order() {
        for inst in function.insts(block) {
            let wants_sign = match function.opcode(inst) {
                op::G_ZEXT | op::G_SWITCH | op::G_BRCOND | op::G_UDIV | op::G_UREM | op::G_LSHR => false,
                op::G_SEXT | op::G_SITOFP | op::G_SDIV | op::G_SREM | op::G_ASHR => true,
                op::G_ICMP => function.view(inst, view::G_ICMP).p.is_signed(),
                op::G_PHI if let Some(leader) = webs.leader(function.result(inst)) => {
                    for (input, from) in function.phi_inputs(inst).filter(|input| webs.parent[input.0].is_none()) {
                        if !comes_extended(function, input, Extension::Zero) {
                            gains[leader].zero -= weight(from);
                        }
                        // Users can often extend the sign on their way, so an instruction for that seldom pays.
                        if !comes_extended(function, input, Extension::Sign) {
                            gains[leader].sign = f32::NEG_INFINITY;
                        }
                    }
                    continue;
                }
                _ => continue,
            };
            for leader in input_values(function, inst).filter_map(|input| webs.leader(input)) {
                *(if wants_sign { &mut gains[leader].sign } else { &mut gains[leader].zero }) += weight(block);
            }
        }
    }
    gains
}

/// Whether extending a value in this way is likely to cost nothing.
fn comes_extended(function: &Function, value: Value, way: Extension) -> bool {
    let Some(def) = function.def(value) else { return false };
    match (function.opcode(def), way) {
        (op::G_CONSTANT | op::G_IMPLICIT_DEF | op::G_LOAD | op::G_ZEXT, _) => true,
        (op::G_ICMP | op::G_FCMP | op::G_LSHR, Extension::Zero) | (op::G_SEXT | op::G_ASHR, Extension::Sign) => true,
        (op::G_AND, _) => function.constant(function.view(def, view::G_AND).b).is_some_and(|mask| mask >= 0),
        (op::G_TRUNC, Extension::Zero) => function[def].flags.contains(Flags::NUW),
        (op::G_TRUNC, _) => function[def].flags.contains(Flags::NSW),
        (op::G_PARAMS, _) => {
            let index = function.results(def).iter().position(|&param| param == value.into());
            index.is_some_and(|index| function.signature.params[index].extension == way)
        }
        _ => false,
    }
}
