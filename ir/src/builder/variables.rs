//! Variables, and their translation to pruned SSA form once the whole control flow is known.
//!
//! A read that its own block does not answer is a placeholder. Phis may go on the iterated dominance frontier of a
//! variable's assignments, and are made only where a read needs them. Nothing walks the blocks between an assignment
//! and a read, so many variables that are live across many blocks cost no more than the phis they get.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use tinsel_tables::RuleSet;

use super::FunctionBuilder;
use crate::analysis::{Cfg, Dominators};
use crate::debug::{self, Entry, Formula, Step};
use crate::mir::{Block, Cursor, EntityVec, Function, Inst, Position, Ty, Value};
use crate::{Result, op};

/// A local variable of the function being built, which can be assigned many times and has no address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Variable(u32);

/// What one block does with one variable.
#[derive(Clone, Copy, Default)]
struct Binding {
    /// The placeholder for its value on entry, if that is read.
    read: Option<Value>,
    /// The last value assigned.
    assigned: Option<Value>,
}

impl FunctionBuilder<'_> {
    /// A new variable. Until it is set, its value is undefined.
    pub fn variable(&mut self, ty: Ty) -> Variable {
        self.scratch.variables.types.push(ty);
        Variable(self.scratch.variables.types.len() as u32 - 1)
    }

    /// Has a debugger show what is assigned to a variable from now on as `entry`.
    pub fn declare_variable(&mut self, entry: Entry, variable: Variable) {
        self.scratch.variables.entries.insert(variable, entry);
    }

    /// A variable's value at this point.
    pub fn get(&mut self, variable: Variable) -> Result<Value> {
        let (ty, block) = self.locate(variable)?;
        let binding = self.scratch.variables.bindings.entry((variable, block)).or_default();
        Ok(binding.assigned.unwrap_or_else(|| *binding.read.get_or_insert_with(|| self.function.new_value(ty))))
    }

    /// Assigns to a variable.
    pub fn set(&mut self, variable: Variable, value: Value) -> Result<()> {
        let ((expected, block), ty) = (self.locate(variable)?, self.ty(value)?);
        if ty != expected {
            return Err(self.error(format_args!("a variable of type {expected} cannot hold a value of type {ty}")));
        }
        self.scratch.variables.bindings.entry((variable, block)).or_default().assigned = Some(value);
        let entry = self.scratch.variables.entries.get(&variable).copied();
        entry.map_or(Ok(()), |entry| self.bind(entry, Formula::value([Step::Value(value)])))
    }

    fn locate(&self, variable: Variable) -> Result<(Ty, Block)> {
        self.position()?;
        let found = self.scratch.variables.types.get(variable.0 as usize).copied().zip(self.current_block());
        found.ok_or_else(|| self.error(format_args!("the variable is of another function")))
    }
}

/// The variables of one function.
#[derive(Default)]
pub(super) struct Variables {
    types: Vec<Ty>,
    /// Those that a debugger shows.
    entries: FxHashMap<Variable, Entry>,
    bindings: IndexMap<(Variable, Block), Binding, FxBuildHasher>,
    cfg: Cfg,
    dominators: Dominators,
    nodes: EntityVec<Block, Node>,
    /// The blocks that define the current variable, by an assignment or a possible phi.
    definers: Vec<Block>,
    /// From each preorder number on, the nearest of `definers` that dominates.
    nearest: Vec<(u32, Option<Block>)>,
}

/// A block in the dominator tree, and what the current variable does there.
#[derive(Clone, Default)]
struct Node {
    /// It dominates the blocks whose preorder numbers are in `start..end`, which is empty if nothing reaches it.
    start: u32,
    end: u32,
    frontier: smallvec::SmallVec<[Block; 2]>,
    assigned: Option<Value>,
    may_need_phi: bool,
    phi: Option<Value>,
}

/// The variable being resolved.
struct Current {
    ty: Ty,
    undefined: Option<Value>,
    phis_without_inputs: Vec<(Inst, Block)>,
}

impl Variables {
    pub fn clear(&mut self) {
        self.types.clear();
        self.entries.clear();
        self.bindings.clear();
    }

    /// Gives every read its value.
    pub fn resolve(&mut self, function: &mut Function, rules: &RuleSet) {
        if self.bindings.values().all(|binding| binding.read.is_none()) {
            return;
        }
        self.survey(function, rules);
        let mut bindings: Vec<_> =
            self.bindings.drain(..).map(|((variable, block), binding)| (variable, block, binding)).collect();
        bindings.sort_unstable_by_key(|&(variable, block, _)| (variable, self.nodes[block].start, block));
        for own in bindings.chunk_by(|a, b| a.0 == b.0) {
            if own.iter().any(|(_, _, binding)| binding.read.is_some()) {
                self.resolve_variable(function, own);
            }
        }
    }

    /// Numbers the dominator tree and finds the dominance frontiers.
    fn survey(&mut self, function: &Function, rules: &RuleSet) {
        self.cfg.compute(function, rules);
        self.dominators.compute(function, &self.cfg);
        self.nodes.reset(function.block_count(), Node::default());
        for (number, &block) in self.dominators.preorder().iter().enumerate().rev() {
            let node = &mut self.nodes[block];
            (node.start, node.end) = (number as u32, node.end.max(number as u32 + 1));
            let end = node.end;
            if let Some(parent) = self.dominators.parent(block) {
                self.nodes[parent].end = self.nodes[parent].end.max(end);
            }
        }
        for &join in self.cfg.order() {
            let stop = self.dominators.parent(join);
            for &predecessor in self.cfg.predecessors(join) {
                let mut runner = Some(predecessor);
                while let Some(block) = runner.filter(|&block| Some(block) != stop) {
                    if self.nodes[block].frontier.last() == Some(&join) {
                        break;
                    }
                    self.nodes[block].frontier.push(join);
                    runner = self.dominators.parent(block);
                }
            }
        }
    }

    fn resolve_variable(&mut self, function: &mut Function, bindings: &[(Variable, Block, Binding)]) {
        self.find_definers(bindings);
        self.index_definers();
        let ty = self.types[bindings[0].0.0 as usize];
        let mut current = Current { ty, undefined: None, phis_without_inputs: Vec::new() };
        for &(_, block, binding) in bindings {
            if let Some(read) = binding.read.filter(|&read| function.resolve(read) == read) {
                let value = self.on_entry(function, block, &mut current);
                function.replace_value(read, value);
            }
        }
        while let Some((phi, block)) = current.phis_without_inputs.pop() {
            let mut inputs = Vec::new();
            for index in 0..self.cfg.predecessors(block).len() {
                let from = self.cfg.predecessors(block)[index];
                inputs.push((self.on_exit(function, Some(from), &mut current), from));
            }
            function.set_phi_inputs(phi, inputs);
            let formula = Formula::value([Step::Value(function.result(phi))]);
            if let Some((debug, &entry)) = function.debug.as_mut().zip(self.entries.get(&bindings[0].0)) {
                debug.bindings.push(debug::Binding { from: Some((block, 0)), ..debug::Binding::new(entry, formula) });
            }
        }
        for block in self.definers.drain(..) {
            let node = &mut self.nodes[block];
            (node.assigned, node.may_need_phi, node.phi) = (None, false, None);
        }
    }

    fn find_definers(&mut self, bindings: &[(Variable, Block, Binding)]) {
        let mut scope = None;
        for &(_, block, binding) in bindings {
            let node = &mut self.nodes[block];
            if node.start == node.end {
                continue;
            }
            // A first assignment that dominates every mention hides all that happens outside its subtree.
            let within =
                scope.get_or_insert(if binding.read.is_none() { node.start + 1..node.end } else { 0..u32::MAX });
            if node.start >= within.end {
                *within = 0..u32::MAX;
            }
            node.assigned = binding.assigned;
            self.definers.extend(binding.assigned.map(|_| block));
        }
        let mut next = 0;
        while let Some(&block) = self.definers.get(next) {
            next += 1;
            for index in 0..self.nodes[block].frontier.len() {
                let join = self.nodes[block].frontier[index];
                let node = &mut self.nodes[join];
                let is_new = scope.as_ref().is_some_and(|scope| scope.contains(&node.start))
                    && !std::mem::replace(&mut node.may_need_phi, true);
                if is_new && node.assigned.is_none() {
                    self.definers.push(join);
                }
            }
        }
    }

    fn index_definers(&mut self) {
        self.definers.sort_unstable_by_key(|&block| self.nodes[block].start);
        self.nearest.clear();
        self.nearest.push((0, None));
        let mut open: Vec<Block> = Vec::new();
        for block in self.definers.iter().copied().map(Some).chain([None]) {
            let start = block.map_or(u32::MAX, |block| self.nodes[block].start);
            while let Some(closed) = open.pop_if(|last| self.nodes[*last].end <= start) {
                self.nearest.push((self.nodes[closed].end, open.last().copied()));
            }
            self.nearest.push((start, block));
            open.extend(block);
        }
    }

    fn on_entry(&mut self, function: &mut Function, block: Block, current: &mut Current) -> Value {
        if self.nodes[block].may_need_phi {
            return self.phi(function, block, current);
        }
        let parent = self.cfg.position(block).and_then(|_| self.dominators.parent(block));
        self.on_exit(function, parent, current)
    }

    fn on_exit(&mut self, function: &mut Function, block: Option<Block>, current: &mut Current) -> Value {
        let definer = block.and_then(|block| {
            self.nearest[self.nearest.partition_point(|entry| entry.0 <= self.nodes[block].start) - 1].1
        });
        match definer {
            Some(block) => self.nodes[block].assigned.unwrap_or_else(|| self.phi(function, block, current)),
            None => *current.undefined.get_or_insert_with(|| {
                let params = function.entry().and_then(|entry| function.first_inst(entry));
                let at = Position::after(function, params.expect("the builder starts with G_PARAMS"));
                Cursor::new(function, at).undefined(current.ty)
            }),
        }
    }

    fn phi(&mut self, function: &mut Function, block: Block, current: &mut Current) -> Value {
        *self.nodes[block].phi.get_or_insert_with(|| {
            let at = function.first_inst(block).map_or(Position::End(block), Position::Before);
            let result = function.new_value(current.ty);
            current.phis_without_inputs.push((Cursor::new(function, at).emit(op::G_PHI, 1, &[result.into()]), block));
            result
        })
    }
}
