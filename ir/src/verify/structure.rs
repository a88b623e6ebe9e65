//! The shape of a whole function: its blocks, its phis and the dominance of definitions over uses.

use tinsel_tables::{Props, RuleSet};

use super::{fault, require};
use crate::analysis::{Cfg, Dominators};
use crate::mir::{Block, EntityVec, Function, Inst, Operand, Value};
use crate::{Error, Result, op};

/// What the phis of the block being checked have to do with another block.
#[derive(Clone, Copy, Default)]
struct Edge {
    /// The block being checked, if this is a predecessor of it.
    to: Option<Block>,
    /// The last phi that listed this block, and what it takes from here.
    listed: Option<(Inst, Value)>,
}

/// Checks the control flow and SSA form of functions. Keep one, so that its storage is reused.
#[derive(Clone, Default)]
pub struct Structure {
    cfg: Cfg,
    dominators: Dominators,
    /// Unoptimised code seldom needs them.
    has_dominators: bool,
    defined_in: EntityVec<Value, Option<Block>>,
    edges: EntityVec<Block, Edge>,
}

/// An error, and the instruction that it is about.
pub(super) type Fault = (Error, Option<Inst>);

impl Structure {
    /// Checks a function whose instructions have passed [`check_types`](super::check_types).
    pub fn check(&mut self, function: &Function, rules: &RuleSet) -> Result<()> {
        self.find_fault(function, rules, false).map_err(|fault| locate(fault, function))
    }

    /// The control flow of the function last checked.
    pub(crate) fn cfg(&self) -> &Cfg {
        &self.cfg
    }

    pub(super) fn find_fault(
        &mut self,
        function: &Function,
        rules: &RuleSet,
        falls_through: bool,
    ) -> Result<(), Fault> {
        if function.entry().is_none() {
            return Err((Error::new("the function has no blocks"), None));
        }
        self.cfg.compute(function, rules);
        self.has_dominators = false;
        self.defined_in.reset(function.value_count(), None);
        self.edges.reset(function.block_count(), Edge::default());
        // In this order a definition that dominates a use has been seen before it.
        for position in 0..self.cfg.order().len() {
            self.check_block(function, rules, self.cfg.order()[position], falls_through)?;
        }
        for block in function.blocks() {
            if self.cfg.position(block).is_none() {
                self.check_block(function, rules, block, falls_through)?;
            }
        }
        function.blocks().try_for_each(|block| self.check_phis(function, block))
    }

    fn check_block(
        &mut self,
        function: &Function,
        rules: &RuleSet,
        block: Block,
        falls_through: bool,
    ) -> Result<(), Fault> {
        let reachable = self.cfg.position(block).is_some();
        let mut before = Props::NONE;
        for inst in function.insts(block) {
            let (opcode, at) = (function.opcode(inst), |error| (error, Some(inst)));
            let props = rules.props(opcode);
            if (props | before).contains(Props::TERMINATOR) || matches!(opcode, op::G_PHI | op::G_PARAMS) {
                check_place(function, inst, props, before).map_err(at)?;
            }
            self.check_values(function, inst, block, reachable).map_err(at)?;
            before = props;
        }
        if !falls_through && !before.contains(ENDS_BLOCK) {
            return Err((Error::new("the block does not end in a jump or a return"), function.last_inst(block)));
        }
        Ok(())
    }

    #[inline(always)]
    fn check_values(&mut self, function: &Function, inst: Inst, block: Block, reachable: bool) -> Result<()> {
        let (results, inputs) = function.operands(inst).split_at(function.result_count(inst));
        for input in inputs {
            if let Operand::Value(value) = *input
                && self.defined_in[value] != Some(block)
                && function.opcode(inst) != op::G_PHI
            {
                self.check_use(function, function.resolve(value), block, reachable)?;
            }
        }
        for result in results {
            if let Operand::Value(value) = *result {
                require!(self.defined_in[value].replace(block).is_none(), "a value is defined twice");
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn check_use(&mut self, function: &Function, value: Value, block: Block, reachable: bool) -> Result<()> {
        if let Some(home) = self.defined_in[value]
            && (home == block || Some(home) == function.entry() || self.dominates(function, home, block))
        {
            return Ok(());
        }
        Self::check_stray_use(function, value, block, reachable)
    }

    fn dominates(&mut self, function: &Function, above: Block, block: Block) -> bool {
        if !std::mem::replace(&mut self.has_dominators, true) {
            self.dominators.compute(function, &self.cfg);
        }
        self.dominators.dominates(above, block)
    }

    #[cold]
    fn check_stray_use(function: &Function, value: Value, block: Block, reachable: bool) -> Result<()> {
        let home = function.def(value).and_then(|def| function.block_of(def));
        require!(home.is_some(), "a value is used but never defined");
        require!(!reachable || home != Some(block), "a value is used before its definition");
        require!(!reachable, "a value is used where its definition does not dominate: some path here goes round it");
        Ok(())
    }

    fn check_phis(&mut self, function: &Function, block: Block) -> Result<(), Fault> {
        if function.phis(block).next().is_none() {
            return Ok(());
        }
        for &predecessor in self.cfg.predecessors(block) {
            self.edges[predecessor].to = Some(block);
        }
        function
            .phis(block)
            .try_for_each(|phi| self.check_phi(function, phi, block).map_err(|error| (error, Some(phi))))
    }

    fn check_phi(&mut self, function: &Function, phi: Inst, block: Block) -> Result<()> {
        require!(function.entry() != Some(block), "the entry block cannot have a phi");
        let mut covered = 0;
        for (value, from) in function.phi_inputs(phi) {
            let reachable = self.cfg.position(from).is_some();
            if !reachable {
                continue;
            }
            require!(self.edges[from].to == Some(block), "the phi lists a block that does not jump here");
            self.check_use(function, value, from, reachable)?;
            match self.edges[from].listed.replace((phi, value)) {
                Some((listed_by, first)) if listed_by == phi => {
                    require!(may_be_equal(function, first, value, 3), "the phi has two values for one predecessor");
                }
                _ => covered += 1,
            }
        }
        require!(covered == self.cfg.predecessors(block).len(), "the phi has no value for a block that jumps here");
        Ok(())
    }
}

const ENDS_BLOCK: Props = Props(Props::TERMINATOR.0 | Props::NO_FALLTHROUGH.0);

/// Gives an error the place of its instruction, or else of the function.
pub(super) fn locate((error, inst): Fault, function: &Function) -> Error {
    error.at(inst.map_or(function.origin, |inst| function[inst].origin)).at(function.origin)
}

/// Checks that an instruction may follow one with the properties `before`.
#[inline]
fn check_place(function: &Function, inst: Inst, props: Props, before: Props) -> Result<()> {
    if before.contains(Props::TERMINATOR) && !props.contains(Props::DATA) {
        require!(!before.contains(ENDS_BLOCK), "the instruction comes after the end of its block");
        let is_jump = match props.contains(Props::GENERIC) {
            true => function.opcode(inst) == op::G_BR,
            false => props.contains(Props::TERMINATOR),
        };
        require!(is_jump, "only a jump may follow a conditional branch in its block");
    }
    match function.opcode(inst) {
        op::G_PHI => {
            let leads = function.prev(inst).is_none_or(|prev| function.opcode(prev) == op::G_PHI);
            require!(leads, "a phi must come before the other instructions of its block");
        }
        op::G_PARAMS => {
            let leads = function.entry().and_then(|entry| function.first_inst(entry)) == Some(inst);
            require!(leads, "G_PARAMS must be the function's first instruction");
        }
        _ if props.contains(Props::TERMINATOR) => {
            let mut wrong = None;
            function.for_each_target(inst, |target| {
                if !function.is_placed(target) {
                    wrong = Some("a block that is not in the function");
                } else if function.entry() == Some(target) {
                    wrong = Some("the entry block, which can have no predecessor");
                }
            });
            if let Some(target) = wrong {
                return Err(fault(format_args!("the branch goes to {target}")));
            }
        }
        _ => {}
    }
    Ok(())
}

/// A constant that a phi lists twice may have been built twice.
fn may_be_equal(function: &Function, a: Value, b: Value, depth: u32) -> bool {
    if a == b || depth == 0 {
        return true;
    }
    let (Some(a), Some(b)) = (function.def(a), function.def(b)) else { return false };
    let alike = |(&x, &y): (&Operand, &Operand)| match (x, y) {
        (Operand::Value(x), Operand::Value(y)) => {
            may_be_equal(function, function.resolve(x), function.resolve(y), depth - 1)
        }
        _ => x == y,
    };
    a != b && function.opcode(a) == function.opcode(b) && function.inputs(a).iter().zip(function.inputs(b)).all(alike)
}
