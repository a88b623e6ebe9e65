//! Graphs and dominators against their definitions.

use fastrand::Rng;
use tinsel_ir::analysis::{Cfg, Dominators};
use tinsel_ir::mir::{Block, Cursor, Entity, Function, Operand, Position, Signature, Symbol};
use tinsel_ir::{GENERIC, op};

/// A function whose blocks go to these others.
fn graph(successors: &[Vec<usize>]) -> Function {
    let mut function = Function::new(Symbol::new(0), Signature::default());
    let blocks: Vec<_> = successors.iter().map(|_| function.new_block()).collect();
    for (&block, targets) in blocks.iter().zip(successors) {
        function.append_block(block);
        let operands: Vec<Operand> = targets.iter().map(|&target| blocks[target % blocks.len()].into()).collect();
        Cursor::new(&mut function, Position::End(block)).emit(op::G_SWITCH, 0, &operands);
    }
    function
}

fn reached_without(successors: &[Vec<usize>], avoided: usize) -> Vec<bool> {
    let (mut reached, mut pending) = (vec![false; successors.len()], vec![0]);
    while let Some(block) = pending.pop() {
        if block != avoided && !std::mem::replace(&mut reached[block], true) {
            pending.extend(successors[block].iter().map(|target| target % successors.len()));
        }
    }
    reached
}

fn check_dominators(successors: &[Vec<usize>]) {
    let (function, mut cfg, mut dominators) = (graph(successors), Cfg::default(), Dominators::default());
    cfg.compute(&function, &GENERIC);
    dominators.compute(&function, &cfg);
    let reachable = reached_without(successors, usize::MAX);
    for above in 0..successors.len() {
        for (block, escapes) in reached_without(successors, above).into_iter().enumerate() {
            let expected = reachable[above] && reachable[block] && !escapes;
            assert_eq!(dominators.dominates(Block::new(above), Block::new(block)), expected, "{above} over {block}");
        }
    }
}

fn targets(rng: &mut Rng) -> Vec<usize> {
    (0..rng.usize(..4)).map(|_| rng.usize(..)).collect()
}

fn graphs() -> impl Iterator<Item = (Rng, Vec<Vec<usize>>)> {
    (0..2000)
        .map(Rng::with_seed)
        .map(|mut rng| (rng.fork(), (0..rng.usize(1..14)).map(|_| targets(&mut rng)).collect()))
}

#[test]
fn a_dominator_lies_on_every_path() {
    graphs().for_each(|(_, successors)| check_dominators(&successors));
}

#[test]
fn a_graph_knows_whether_it_is_still_true() {
    for (mut rng, before) in graphs() {
        let mut after = before.clone();
        after[rng.usize(..before.len())] = targets(&mut rng);
        let (function, mut old, mut new) = (graph(&after), Cfg::default(), Cfg::default());
        old.compute(&graph(&before), &GENERIC);
        new.compute(&function, &GENERIC);
        let edges =
            |cfg: &Cfg| cfg.order().iter().map(|&block| (block, cfg.successors(block).to_vec())).collect::<Vec<_>>();
        assert_eq!(old.describes(&function, &GENERIC), edges(&old) == edges(&new), "{before:?} to {after:?}");
    }
}

/// Many joins of the top and the bottom of one long chain use up the quick way's steps.
#[test]
fn dominators_are_right_where_the_tree_is_deep() {
    const LENGTH: usize = 150;
    let joins = || (LENGTH..2 * LENGTH).collect::<Vec<_>>();
    let mut successors: Vec<_> = (1..LENGTH).map(|next| vec![next]).chain([joins()]).collect();
    successors[0].extend(joins());
    successors.resize(2 * LENGTH, Vec::new());
    check_dominators(&successors);
}
