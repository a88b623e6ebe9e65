//! Lets calls become jumps in a function whose frame no callee can reach.

use tinsel_ir::Result;
use tinsel_ir::mir::Passing;
use tinsel_ir::op;
use tinsel_pipeline::Pass;

use super::objects::Objects;

pub(super) fn run(pass: &mut Pass) -> Result<()> {
    let (function, _, flow) = super::reachable_parts(pass);
    let shows_frame =
        |opcode| matches!(opcode, op::G_DYN_STACKALLOC | op::G_STACKSAVE | op::G_FRAME_ADDRESS | op::G_VASTART);
    if function.call_sites.is_empty()
        || function.signature.params.iter().any(|param| matches!(param.passing, Passing::ByValue(_)))
        || function.attributes.personality.is_some()
        || function.find_by_opcode(0, shows_frame).is_some()
    {
        return Ok(());
    }
    let objects = Objects::find(function, &flow.cfg);
    if function.slots.keys().all(|slot| objects.is_private(slot)) {
        function.call_sites.values_mut().iter_mut().for_each(|call| call.may_tail_call |= !call.no_tail_call);
    }
    Ok(())
}
