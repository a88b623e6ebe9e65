//! For `--verify`: follows every path through the marks, to see that the frame is there for all that may need it.

use tinsel_ir::insts::{props, table};
use tinsel_ir::mir::{Block, EntityVec, Inst};
use tinsel_ir::tables::Props;
use tinsel_ir::{Error, Result};

use super::Wrapper;

#[derive(Clone, Copy, Default)]
struct State {
    has_frame: bool,
    /// On some path to here, a pointer to a local has been made.
    is_exposed: bool,
}

impl Wrapper<'_> {
    pub(super) fn check_marks(&self) -> Result<()> {
        let function = &*self.function;
        let mut seen: EntityVec<Block, Option<State>> = table(function.block_count(), None);
        let mut pending = Vec::from_iter(function.entry().map(|entry| (entry, State::default())));
        while let Some((block, mut state)) = pending.pop() {
            match seen[block] {
                Some(known) if known.has_frame != state.has_frame => {
                    return Err(fault("paths with a frame and without one meet").at(function.origin));
                }
                Some(known) if known.is_exposed || !state.is_exposed => continue,
                _ => seen[block] = Some(state),
            }
            for inst in function.insts(block) {
                self.step(inst, &mut state).map_err(|what| fault(what).at(function[inst].origin))?;
                function.for_each_target(inst, |target| pending.push((target, state)));
            }
        }
        Ok(())
    }

    fn step(&self, inst: Inst, state: &mut State) -> Result<(), &'static str> {
        let (opcode, had_frame) = (self.function.opcode(inst), state.has_frame);
        let require = |holds: bool, what| holds.then_some(()).ok_or(what);
        if opcode == self.prologue || opcode == self.epilogue {
            state.has_frame = opcode == self.prologue;
            return require(state.has_frame != had_frame, "the frame is built or released twice");
        }
        if props(self.function, inst, self.rules).contains(Props::RETURN) {
            return require(!had_frame, "the function leaves with its frame");
        }
        state.is_exposed |= self.takes_address(inst);
        require(had_frame || !self.needs_frame(inst), "an instruction that needs the frame has none")?;
        require(had_frame || !state.is_exposed || !self.may_reach_local(inst), "an access may reach a released frame")
    }
}

fn fault(what: &str) -> Error {
    Error::new(format!("shrink wrapping is wrong: {what}")).note("this is a bug in Tinsel")
}
