//! A list scheduler for processors that issue in order. It runs on allocated code, so it adds no spills.
//!
//! The instructions from one that sets the flags to the last that reads them move as one. Nothing comes to lie where
//! the flags are live, and so every short encoding stays possible.

mod graph;

use graph::{Graph, MAX_NODES, Node};
use tinsel_ir::Machine;
use tinsel_ir::mir::{Block, Function, Inst, Module, Position};
use tinsel_ir::tables::{Props, RuleSet, UnitSet};
use tinsel_selector::alias::{may_alias, must_stay_ordered};

use crate::analysis::Effects;

/// How far beyond a region its results' readers are looked for.
const LOOKAHEAD: usize = 8;
/// A longer run of instructions with live flags stays where it is.
const MAX_LENGTH: usize = 8;
const BARRIER: Props = Props(Props::SIDE_EFFECTS.0 | Props::CALL.0 | Props::TERMINATOR.0 | Props::DATA.0);

/// Reorders instructions so that fewer wait for a result. Keep one for each thread, so that its storage is reused.
#[derive(Default)]
pub struct Scheduler {
    /// A load takes two cycles, or one just after another.
    pub overlaps_loads: bool,
    insts: Vec<Inst>,
    nodes: Vec<Node>,
    graph: Graph,
}

impl Scheduler {
    /// Schedules each block by the CPU's latencies. `flags` are the units that short encodings may clobber.
    ///
    /// A stretch of code keeps its order unless the new one is estimated to take fewer cycles.
    pub fn run(&mut self, function: &mut Function, module: &Module, machine: &Machine, flags: UnitSet) {
        for block in function.blocks().collect::<Vec<_>>() {
            self.run_on_block(function, block, module, machine, flags);
        }
    }

    /// Likewise, for one block.
    pub fn run_on_block(
        &mut self,
        function: &mut Function,
        block: Block,
        module: &Module,
        machine: &Machine,
        flags: UnitSet,
    ) {
        self.insts.clear();
        self.insts.extend(function.insts(block));
        let is_slow = |&inst: &Inst| self.overlaps_loads || machine.latency(function.opcode(inst)) > 1;
        if self.insts.len() > 3 && self.insts.iter().any(is_slow) {
            self.make_nodes(function, machine, flags);
            self.schedule_block(function, module, machine.rules, block);
        }
    }

    fn make_nodes(&mut self, function: &Function, machine: &Machine, flags: UnitSet) {
        let rules = machine.rules;
        self.nodes.clear();
        // What a comparison below reads. Its maker may come to set the flags itself, so it must stay near.
        let (mut live, mut compared, mut is_above_comparison) = (UnitSet::EMPTY, UnitSet::EMPTY, false);
        for (place, &inst) in self.insts.iter().enumerate().rev() {
            let (info, effects) = (rules.inst(function.opcode(inst)), Effects::of(function, inst, rules));
            let latency = machine.latency(function.opcode(inst)).into();
            let may_overlap =
                self.overlaps_loads && info.props.contains(Props::LOADS) && function.mems(inst).len() == 1;
            let mut node = Node { first: place, length: 1, effects, latency, props: info.props, may_overlap };
            let is_compared = effects.writes.overlaps(compared) && latency == 1;
            if is_compared {
                node.effects.reads |= flags;
            }
            if let Some(rest) = self.nodes.pop_if(|_| !live.is_empty() || is_compared && is_above_comparison) {
                node.effects.reads |= rest.effects.reads.without(effects.writes);
                node.effects.writes |= rest.effects.writes;
                node.latency = node.latency.max(rest.latency + 1);
                node.length += rest.length;
                (node.props, node.may_overlap) = (node.props | rest.props, false);
            }
            self.nodes.push(node);
            live = effects.live_before(live) & flags;
            is_above_comparison = !effects.writes.is_empty() && flags.includes(effects.writes);
            compared =
                if is_above_comparison { effects.reads.without(flags) } else { compared.without(effects.writes) };
        }
        self.nodes.reverse();
    }

    fn schedule_block(&mut self, function: &mut Function, module: &Module, rules: &RuleSet, block: Block) {
        let mut repeats = false;
        for terminator in function.terminators(block, rules) {
            function.for_each_target(terminator, |target| repeats |= target == block);
        }
        let Scheduler { insts, nodes, graph, .. } = self;
        let is_fixed = |node: &Node| node.props.intersects(BARRIER) || node.length > MAX_LENGTH;
        let insts_of = |node: &Node| &insts[node.first..][..node.length];
        let mut start = 0;
        while start < nodes.len() {
            let count = nodes[start..].iter().take(MAX_NODES).take_while(|node| !is_fixed(node)).count();
            let (region, later) = nodes[start..].split_at(count);
            start += count.max(1);
            // In a loop of one block, what this trip leaves is read at the top of the next.
            let following = later.iter().chain(nodes.iter().take_while(|_| repeats)).take(LOOKAHEAD);
            let is_ordered = |a: &Node, b: &Node| {
                let conflict =
                    |x, y| may_alias(function, module, rules, x, y) || must_stay_ordered(function, rules, x, y);
                insts_of(a).iter().any(|&x| insts_of(b).iter().any(|&y| conflict(x, y)))
            };
            if let Some(order) = graph.better_order(region, following, is_ordered) {
                let at = later.first().map_or(Position::End(block), |next| Position::Before(insts[next.first]));
                order.iter().flat_map(|&node| insts_of(&region[node])).for_each(|&inst| function.move_inst(inst, at));
            }
        }
    }
}
