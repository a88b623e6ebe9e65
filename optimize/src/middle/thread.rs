//! Leads an edge past a short block whose branch it decides.

use rustc_hash::FxHashMap;
use tinsel_ir::analysis::Flow;
use tinsel_ir::analysis::flow::Level;
use tinsel_ir::edges::{only_jump, two_way_branch};
use tinsel_ir::insts::table;
use tinsel_ir::mir::{Block, EntityVec, Function, Value};
use tinsel_ir::op::{self, view};
use tinsel_ir::{Context, Result};
use tinsel_pipeline::Pass;

use super::copies::{Copies, can_copy, has_plain_edges};
use super::facts::{Facts, Term, Test, decide, on_edge};
use super::size::block_size;

/// The most instructions that a block may have beside its test, for speed and for size.
const MAX_SIZE: [u32; 2] = [5, 1];
/// The most copies of one block.
const MAX_COPIES: usize = 8;

pub(super) fn run(pass: &mut Pass) -> Result<()> {
    let (function, context, flow) = super::reachable_parts(pass);
    let rules = context.rules();
    flow.require(Level::Dominators, function, rules);
    let (mut facts, mut copies) = (Facts::default(), None);
    let mut is_copied: EntityVec<Block, bool> = table(function.block_count(), false);
    for &block in flow.dominators.preorder() {
        if let Some(from) = flow.only_predecessor(block) {
            facts.enter(function, from, block);
            continue;
        }
        let mut ways = decided_edges(function, context, flow, &facts, block);
        ways.retain(|&(_, from)| !is_copied[from] && has_plain_edges(function, from, rules));
        ways.sort_unstable();
        let groups = ways.chunk_by(|a, b| a.0.is_some() && a.0 == b.0);
        for group in groups.take(MAX_COPIES) {
            let sources = Vec::from_iter(group.iter().map(|way| way.1));
            copies.get_or_insert_with(Copies::default).copy(function, rules, block, &sources, group[0].0);
            is_copied[block] = true;
        }
    }
    if let Some(copies) = copies {
        copies.finish(function, flow, context);
        pass.mark_untidy();
    }
    Ok(())
}

/// The predecessors that should get a copy of a block, each after the successor that it then goes to, if that is known.
fn decided_edges(
    function: &Function,
    context: &Context,
    flow: &Flow,
    facts: &Facts,
    block: Block,
) -> Vec<(Option<Block>, Block)> {
    let (rules, ways_in) = (context.rules(), flow.cfg.predecessors(block));
    // A copy of a loop's header would be a second way into the loop.
    if flow.cfg.successors(block).len() < 2
        || ways_in.iter().any(|&from| flow.cfg.position(from) >= flow.cfg.position(block))
    {
        return Vec::new();
    }
    let size = block_size(function, block, context);
    if size > 2 + MAX_SIZE[usize::from(context.prefers_size())]
        && function.last_inst(block).is_some_and(|last| function.opcode(last) != op::G_SWITCH)
        || !can_copy(function, block, rules)
    {
        return Vec::new();
    }
    let is_own = |value| tinsel_ir::insts::home(function, value) == Some(block);
    // What a value is on each way in, unless the block computes it.
    let arriving = |value: Value| -> Option<FxHashMap<Block, Value>> {
        match function.def_with(value, op::G_PHI) {
            Some(phi) if is_own(value) => Some(function.phi_inputs(phi).map(|(value, from)| (from, value)).collect()),
            _ => (!is_own(value) || function.constant(value).is_some()).then(FxHashMap::default),
        }
    };
    let Some((branch, jump)) = two_way_branch(function, block) else {
        let Some(switch) = function.last_inst(block).and_then(|last| function.view_if(last, view::G_SWITCH)) else {
            return Vec::new();
        };
        let own = size - super::size::inst_size(function, switch.inst, context);
        let Some(values) = arriving(switch.x).filter(|_| own <= MAX_SIZE[usize::from(context.prefers_size())]) else {
            return Vec::new();
        };
        let cases: FxHashMap<i64, Block> = function.switch_cases(switch.inst).filter(|_| !values.is_empty()).collect();
        let target = |from| Some(*cases.get(&function.constant(*values.get(&from)?)?).unwrap_or(&switch.default));
        return ways_in.iter().filter_map(|&from| Some((Some(target(from)?), from))).collect();
    };
    let compare = function.def_as(branch.c, view::G_ICMP);
    let Some((lefts, rights)) = (match compare {
        Some(compare) => arriving(compare.a).zip(arriving(compare.b)),
        None => arriving(branch.c).zip(Some(FxHashMap::default())),
    }) else {
        return Vec::new();
    };
    let outcome = |from: Block| {
        let on_edge_of = |values: &FxHashMap<Block, Value>, value| *values.get(&from).unwrap_or(&value);
        let test = match compare {
            Some(compare) => {
                let other = Term::of(function, on_edge_of(&rights, compare.b));
                Test { value: on_edge_of(&lefts, compare.a), predicate: compare.p, other }
            }
            None => Test::of_truth(on_edge_of(&lefts, branch.c)),
        };
        let mut own = smallvec::SmallVec::<[Test; 2]>::new();
        on_edge(function, from, block, &mut |fact| own.extend((fact.value == test.value).then_some(fact)));
        let known = own.into_iter().chain(facts.about(&flow.dominators, test.value, from));
        if let Some(holds) = decide(function, context.module, test, known) {
            return Some((Some(if holds { branch.target } else { jump.target }), from));
        }
        // A truth value that is only made to be tested here is better tested where it is made.
        let truth = function.def_with(test.value, op::G_ZEXT).map_or(test.value, |wide| function.unary(wide).x);
        let is_comparison =
            function.def(truth).is_some_and(|def| matches!(function.opcode(def), op::G_ICMP | op::G_FCMP));
        (size <= 2 && !lefts.is_empty() && is_comparison && only_jump(function, from, rules).is_some())
            .then_some((None, from))
    };
    ways_in.iter().copied().filter_map(outcome).collect()
}
