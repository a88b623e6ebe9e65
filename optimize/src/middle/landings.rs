//! Keeps exceptions going to their pads when the calls that threw them are inlined.

use smallvec::SmallVec;
use tinsel_ir::insts::input_values;
use tinsel_ir::mir::{Clause, Cursor, Entity, Flags, Function, Inst, Operand, Position};
use tinsel_ir::op::{self, view};
use tinsel_ir::tables::RuleSet;

use super::is_pure;

/// How an exception may leave a function. Each is harder to inline than the one before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Escape {
    Never,
    /// Through a call that has no pad.
    ThroughCall,
    /// Through a pad, or past one.
    ThroughPad,
}

impl Escape {
    pub fn at(function: &Function, inst: Inst) -> Escape {
        let catches_all = |clauses: Vec<Clause>| clauses.contains(&Clause::Catch(None));
        match function.opcode(inst) {
            op::G_CALL if !function[inst].flags.contains(Flags::LANDS) => Escape::ThroughCall,
            op::G_BR_UNWIND if !Clause::all_of(function, inst).is_some_and(catches_all) => Escape::ThroughPad,
            op::G_RESUME => Escape::ThroughPad,
            _ => Escape::Never,
        }
    }
}

fn after(function: &Function, inst: Inst) -> impl Iterator<Item = Inst> {
    std::iter::successors(function.next(inst), |&inst| function.next(inst))
}

/// The `G_BR_UNWIND` of a call, if it has one and all that lies between them is pure.
pub fn branch_of(function: &Function, call: Inst, rules: &RuleSet) -> Option<Inst> {
    let call = Some(call).filter(|&call| function[call].flags.contains(Flags::LANDS))?;
    let branch =
        function.view_if(after(function, call).find(|&it| !is_pure(function, it, rules))?, view::G_BR_UNWIND)?;
    let jump = function.view_if(function.next(branch.inst)?, view::G_BR)?;
    (jump.target != branch.pad).then_some(branch.inst)
}

/// Makes what the pad's phis take before the call, since it may throw at any point once it is inlined.
pub fn hoist_inputs(function: &mut Function, call: Inst, branch: Inst) {
    let mut late = vec![call];
    for inst in Vec::from_iter(after(function, call).take_while(|&inst| inst != branch)) {
        if input_values(function, inst).filter_map(|input| function.def(input)).any(|def| late.contains(&def)) {
            late.push(inst);
        } else {
            function.move_inst(inst, Position::Before(call));
        }
    }
}

/// Removes a `G_BR_UNWIND`. The calls from instruction number `first` on land in its pad instead, if they have none.
pub fn hand_over(function: &mut Function, branch: Inst, first: usize, rules: &RuleSet) {
    let may_land = |&inst: &Inst| {
        function.block_of(inst).is_some()
            && Escape::at(function, inst) == Escape::ThroughCall
            && function.call(inst).is_some_and(|call| !function.call_sites[call.site].signature.nonsecure)
    };
    let calls = Vec::from_iter((first..function.inst_count()).map(Inst::new).filter(may_land));
    let operands = SmallVec::<[Operand; 4]>::from_slice(function.operands(branch));
    for &call in calls.iter().rev() {
        let (next, origin) = (function.split_block_after(call, rules), function[call].origin);
        function[call].flags |= Flags::LANDS;
        let position = Position::End(function.block_of(call).expect("it was in a block"));
        let mut cursor = Cursor { function, position, origin };
        cursor.emit(op::G_BR_UNWIND, 0, &operands);
        cursor.jump(next);
    }
    let throwers = Vec::from_iter(calls.iter().filter_map(|&call| function.block_of(call)));
    let (pad, old) = (function.view(branch, view::G_BR_UNWIND).pad, function.block_of(branch));
    old.into_iter().for_each(|old| function.replace_predecessor(pad, old, &throwers));
    function.remove(branch);
}
