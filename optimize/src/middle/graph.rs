//! Skips blocks that only jump, and joins a block to its only predecessor.

use smallvec::SmallVec;
use tinsel_ir::analysis::Flow;
use tinsel_ir::analysis::flow::Level;
use tinsel_ir::edges::{only_jump, retarget};
use tinsel_ir::insts::{input_values, table};
use tinsel_ir::mir::{Block, Cursor, EntityVec, Function, Inst, Operand, Position, Value};
use tinsel_ir::op;
use tinsel_ir::tables::RuleSet;

/// Says whether a branch has come to have one target, which is worth another look at the function.
pub fn simplify(function: &mut Function, flow: &mut Flow, rules: &RuleSet) -> bool {
    flow.require(Level::Graph, function, rules);
    let has_idle_branch = skip_empty_blocks(function, flow, rules);
    flow.require(Level::Graph, function, rules);
    join_blocks(function, flow, rules);
    has_idle_branch
}

fn is_empty(function: &Function, block: Block) -> bool {
    function.last_inst(block).is_some_and(|last| {
        function.opcode(last) == op::G_BR && function.prev(last).is_none_or(|prev| function.opcode(prev) == op::G_PHI)
    }) && function.label(block).is_none()
        && function.entry() != Some(block)
}

/// What each phi of a block takes from one predecessor.
type Row = SmallVec<[Value; 4]>;

struct Skipper<'a> {
    flow: &'a Flow,
    rules: &'a RuleSet,
    /// Where the edges to a block lead instead.
    skipped_to: EntityVec<Block, Option<Block>>,
    /// Its predecessors may have changed, so it has to stay.
    was_target: EntityVec<Block, bool>,
    /// For the ways into the block at hand.
    rows: EntityVec<Block, Option<Row>>,
    /// Likewise for the block that may be skipped.
    own_rows: EntityVec<Block, Row>,
}

fn skip_empty_blocks(function: &mut Function, flow: &mut Flow, rules: &RuleSet) -> bool {
    let (count, order) = (function.block_count(), flow.cfg.order());
    let empty = Vec::from_iter(order.iter().rev().copied().filter(|&block| is_empty(function, block)));
    if empty.is_empty() {
        return false;
    }
    let (skipped_to, was_target) = (table(count, None), table(count, false));
    let (rows, own_rows) = (table(count, None), table(count, Row::new()));
    let mut skipper = Skipper { flow, rules, skipped_to, was_target, rows, own_rows };
    let targets = empty.iter().map(|&block| flow.cfg.successors(block)[0]);
    let (last, first): (Vec<_>, Vec<_>) = targets.partition(|&target| is_empty(function, target));
    first.into_iter().chain(last).for_each(|target| skipper.skip_before(function, target));

    let skipped_to = skipper.skipped_to;
    let skipped = || empty.iter().copied().filter(|&block| skipped_to[block].is_some());
    let mut sources = Vec::from_iter(skipped().flat_map(|block| flow.cfg.predecessors(block)).copied());
    sources.sort_unstable();
    sources.dedup();
    let mut has_idle_branch = false;
    for from in sources.into_iter().filter(|&from| skipped_to[from].is_none()) {
        retarget(function, from, rules, |old| skipped_to[old]);
        has_idle_branch |= tinsel_ir::edges::two_way_branch(function, from).is_some_and(|(a, b)| a.target == b.target);
    }
    for block in skipped() {
        super::remove_block(function, block);
        flow.invalidate();
    }
    has_idle_branch
}

impl Skipper<'_> {
    /// Skips the empty blocks that lead to one, as far back as its phis can tell the ways in apart.
    fn skip_before(&mut self, function: &mut Function, target: Block) {
        if self.skipped_to[target].is_some() || std::mem::replace(&mut self.was_target[target], true) {
            return;
        }
        let cfg = &self.flow.cfg;
        let (phis, mut ways) = (Vec::from_iter(function.phis(target)), cfg.predecessors(target).to_vec());
        let is_header = ways.iter().any(|&from| cfg.position(from) >= cfg.position(target));
        ways.iter().for_each(|&from| self.rows[from] = Some(Row::new()));
        for (column, &phi) in phis.iter().enumerate() {
            for (value, from) in function.phi_inputs(phi) {
                self.rows[from].iter_mut().filter(|row| row.len() == column).for_each(|row| row.push(value));
            }
        }
        let (mut done, mut has_skipped) = (0, false);
        while let Some(&block) = ways.get(done) {
            done += 1;
            // A loop keeps one way in and one way back.
            let is_kept = is_header && cfg.predecessors(block).len() > 1;
            if !is_kept && !self.was_target[block] && is_empty(function, block) && self.can_skip(function, block) {
                (self.skipped_to[block], self.rows[block], has_skipped) = (Some(target), None, true);
                for &from in cfg.predecessors(block) {
                    let row = std::mem::take(&mut self.own_rows[from]);
                    ways.extend(self.rows[from].replace(row).is_none().then_some(from));
                }
            }
        }
        for (column, &phi) in phis.iter().enumerate().filter(|_| has_skipped) {
            function
                .set_phi_inputs(phi, ways.iter().filter_map(|&from| Some((self.rows[from].as_ref()?[column], from))));
        }
        ways.iter().for_each(|&from| self.rows[from] = None);
    }

    /// Works out the rows of an empty block's predecessors.
    fn can_skip(&mut self, function: &Function, block: Block) -> bool {
        let (cfg, Some(row)) = (&self.flow.cfg, &self.rows[block]) else { return false };
        let is_plain = |from| {
            let is_branch = |inst| matches!(function.opcode(inst), op::G_BR | op::G_BRCOND | op::G_SWITCH);
            function.terminators(from, self.rules).all(is_branch)
        };
        let ways_in = cfg.predecessors(block);
        let phis = || function.phis(block);
        let is_only_passed_on = |phi| {
            let value = function.result(phi);
            function.uses(value) == 1 && row.iter().filter(|&&taken| taken == value).count() == 1
        };
        if !ways_in.iter().all(|&from| is_plain(from))
            || phis().next().is_some() && ways_in.iter().any(|&from| cfg.position(from) >= cfg.position(block))
            || !phis().all(is_only_passed_on)
        {
            return false;
        }
        ways_in.iter().for_each(|&from| self.own_rows[from].clone_from(row));
        for phi in phis() {
            let column = row.iter().position(|&taken| taken == function.result(phi)).expect("it is passed on");
            function.phi_inputs(phi).for_each(|(value, from)| self.own_rows[from][column] = value);
        }
        let are_same = |a: &Value, b: &Value| {
            a == b || function.constant(*a).is_some_and(|number| function.constant(*b) == Some(number))
        };
        let agrees = |&from: &Block| {
            self.rows[from].as_ref().is_none_or(|row| row.iter().zip(&self.own_rows[from]).all(|(a, b)| are_same(a, b)))
        };
        ways_in.iter().all(agrees)
    }
}

fn join_blocks(function: &mut Function, flow: &mut Flow, rules: &RuleSet) {
    let mut joined_to: EntityVec<Block, Option<Block>> = table(function.block_count(), None);
    let mut has_joined = false;
    for &block in flow.cfg.order() {
        let Some(from) = flow.only_predecessor(block).filter(|_| function.label(block).is_none()) else { continue };
        let head = joined_to[from].unwrap_or(from);
        let Some((jump, _)) = only_jump(function, head, rules) else { continue };
        function.remove(jump);
        while let Some(inst) = function.first_inst(block) {
            if function.opcode(inst) == op::G_PHI {
                let input = input_values(function, inst).next().expect("a phi has an input for each predecessor");
                Cursor::before(function, inst).replace(inst, input);
            } else {
                function.move_inst(inst, Position::End(head));
            }
        }
        function.unplace_block(block);
        (joined_to[block], has_joined) = (Some(head), true);
    }
    if !has_joined {
        return;
    }
    for &block in flow.cfg.order() {
        let mut next = function.first_inst(block);
        while let Some(phi) = next.filter(|&inst| function.opcode(inst) == op::G_PHI) {
            rename_predecessors(function, phi, &joined_to);
            next = function.next(phi);
        }
    }
    function.settle_replacements();
    flow.invalidate();
}

fn rename_predecessors(function: &mut Function, phi: Inst, joined_to: &EntityVec<Block, Option<Block>>) {
    for index in 0..function.operands(phi).len() {
        if let Operand::Block(from) = function.operands(phi)[index]
            && let Some(head) = joined_to[from]
        {
            function.set_operand(phi, index, head.into());
        }
    }
}
