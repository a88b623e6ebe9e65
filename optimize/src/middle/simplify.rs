//! Propagates constants, folds branches, applies the `combine` rules and numbers values, all in one walk down the
//! dominator tree, so that each feeds the others.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};
use tinsel_ir::analysis::Flow;
use tinsel_ir::analysis::flow::Level;
use tinsel_ir::edges::two_way_branch;
use tinsel_ir::insts::{input_values, replace_results};
use tinsel_ir::mir::{Block, Cursor, Entity, EntityVec, Flags, Function, Inst, Operand, Position, Ty, Value};
use tinsel_ir::op::{self, view};
use tinsel_ir::{Context, IntPred, Result};
use tinsel_pipeline::Pass;
use tinsel_selector::{Combiner, Matcher, lowering};

use super::facts::{Facts, Term, Test, decide};
use super::ssa::is_arbitrary;
use super::{dead_code, graph, is_leaf, is_pure, is_same};

/// A walk misses what comes round a loop, and what the change of the graph shows. More walks than this seldom find more.
const MAX_WALKS: usize = 4;

/// What the walk knows of a block's ways out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ways {
    /// It has not come there yet.
    Unseen,
    None,
    Only(Block),
    All,
}

#[derive(Default)]
struct Storage {
    combiner: Combiner,
    facts: Facts,
    ways: EntityVec<Block, Ways>,
    /// The latest instruction with each hash.
    computed: FxHashMap<u64, Inst>,
    insts: Vec<Inst>,
    dead_code: dead_code::Marks,
}

pub(super) fn run(pass: &mut Pass) -> Result<()> {
    if !pass.take_untidy() {
        pass.keep_graph();
        return Ok(());
    }
    pass.with_storage(|storage: &mut Storage, pass| {
        super::reachable_parts(pass);
        let (function, context, flow) = (&mut *pass.function, &pass.context, &mut *pass.flow);
        for _ in 0..MAX_WALKS {
            flow.require(Level::Dominators, function, context.rules());
            let matcher = &mut *pass.matcher;
            let mut walk = Walk { function, context, flow, matcher, storage, has_news: false };
            walk.run()?;
            let has_news = walk.has_news;
            if has_news {
                flow.invalidate();
                tinsel_ir::edges::remove_unreachable(function, flow, context.rules());
            }
            storage.dead_code.sweep(function, &flow.cfg, context.rules());
            if !(graph::simplify(function, flow, context.rules()) | has_news) {
                break;
            }
        }
        Ok(())
    })
}

struct Walk<'a> {
    function: &'a mut Function,
    context: &'a Context<'a>,
    flow: &'a Flow,
    matcher: &'a mut Matcher,
    storage: &'a mut Storage,
    /// An edge has gone, or a loop's phi.
    has_news: bool,
}

impl Walk<'_> {
    fn run(&mut self) -> Result<()> {
        self.storage.combiner.start(self.context, self.matcher);
        self.storage.facts.clear();
        self.storage.ways.reset(self.function.block_count(), Ways::Unseen);
        // Clearing takes as long as the largest function has made the table.
        self.storage.computed.clear();
        self.storage.computed.shrink_to(self.function.inst_count());
        for &block in self.flow.dominators.preorder() {
            self.storage.ways[block] = self.visit_block(block)?;
        }
        for &block in self.flow.cfg.order().iter().rev() {
            let comes_later = |&from: &Block| self.flow.cfg.position(from) >= self.flow.cfg.position(block);
            let ways_in = self.flow.cfg.predecessors(block);
            if self.storage.ways[block] != Ways::None && (self.has_news || ways_in.last().is_some_and(comes_later)) {
                self.has_news |= self.simplify_phis(block);
            }
        }
        self.function.settle_replacements();
        Ok(())
    }

    fn is_open(&self, from: Block, to: Block) -> bool {
        match self.storage.ways[from] {
            Ways::Unseen | Ways::All => true,
            Ways::None => false,
            Ways::Only(only) => only == to,
        }
    }

    fn visit_block(&mut self, block: Block) -> Result<Ways> {
        let is_entry = |&&from: &&Block| self.is_open(from, block) && !self.flow.dominators.dominates(block, from);
        let mut entries = self.flow.cfg.predecessors(block).iter().filter(is_entry);
        match (entries.next(), entries.next()) {
            (None, _) if self.function.entry() != Some(block) => return Ok(Ways::None),
            (Some(&from), None) => self.storage.facts.enter(self.function, from, block),
            _ => {}
        }
        self.simplify_phis(block);
        let mut insts = std::mem::take(&mut self.storage.insts);
        insts.extend(self.function.insts(block));
        for inst in insts.drain(..) {
            if self.function.block_of(inst).is_some() {
                self.visit(block, inst)?;
            }
        }
        self.storage.insts = insts;
        let only = self.fold_branch(block).or_else(|| self.fold_switch(block));
        self.has_news |= only.is_some();
        Ok(only.map_or(Ways::All, Ways::Only))
    }

    /// Replaces the phis that have one value, and says whether there were any. Those that stay lose the inputs of edges
    /// that have gone.
    fn simplify_phis(&mut self, block: Block) -> bool {
        let (mut next, mut has_replaced) = (self.function.first_inst(block), false);
        let mut body = None;
        while let Some(phi) = next.filter(|&inst| self.function.opcode(inst) == op::G_PHI) {
            next = self.function.next(phi);
            if self.has_news && self.function.phi_inputs(phi).any(|(_, from)| !self.is_open(from, block)) {
                let open = Vec::from_iter(self.function.phi_inputs(phi).filter(|input| self.is_open(input.1, block)));
                self.function.set_phi_inputs(phi, open);
            }
            let Some(mut only) = self.only_input(block, phi) else { continue };
            if let Some(def) = self.function.def(only).filter(|&def| is_leaf(self.function, self.context.module, def)) {
                let position = *body.get_or_insert_with(|| Position::after_phis(self.function, block));
                only = super::remake(&mut Cursor::new(self.function, position), def);
            }
            Cursor::before(self.function, phi).replace(phi, only);
            has_replaced = true;
        }
        has_replaced
    }

    fn only_input(&self, block: Block, phi: Inst) -> Option<Value> {
        let (function, module) = (&*self.function, self.context.module);
        let own = function.result(phi);
        let inputs = || input_values(function, phi).filter(|&input| input != own);
        let first = inputs().find(|&input| !is_arbitrary(function, input)).or_else(|| inputs().next())?;
        let def = function.def(first)?;
        // Only a leaf is sure to be there on every way in, and to be no poison.
        let is_leaf = is_leaf(function, module, def);
        let agrees = |input| is_same(function, module, input, first) || is_leaf && is_arbitrary(function, input);
        (inputs().all(agrees) && (is_leaf || function.block_of(def) != Some(block))).then_some(first)
    }

    fn visit(&mut self, block: Block, inst: Inst) -> Result<()> {
        let function = &mut *self.function;
        let is_known = |function: &Function, value| function.constant(value).is_some();
        // Division by a constant, accesses and the order of an address's terms are better left until all is known.
        let is_for_rules = match function.opcode(inst) {
            op::G_CONSTANT | op::G_FRAME_INDEX | op::G_GLOBAL_VALUE | op::G_PHI | op::G_BR => return Ok(()),
            op::G_CALL => {
                let callee = lowering::callee_of(function, inst);
                if matches!(callee, Operand::Symbol(symbol, _) if is_code(self.context, symbol)) {
                    function.set_operand(inst, function.result_count(inst) + 1, callee);
                }
                return Ok(());
            }
            _ if !is_pure(function, inst, self.context.rules()) => return Ok(()),
            _ if function.is_dead(inst, self.context.rules()) => {
                function.remove(inst);
                return Ok(());
            }
            op::G_UDIV | op::G_SDIV | op::G_UREM | op::G_SREM => {
                let [a, b] = function.input_pair(inst);
                is_known(function, a) || function.constant(b) == Some(1)
            }
            op::G_PTR_ADD => {
                let sum = function.view(inst, view::G_PTR_ADD);
                let is_stepped = |inner: tinsel_ir::op::operands::Of_G_PTR_ADD<_>| is_known(function, inner.offset);
                let is_stepped = function.def_as(sum.base, view::G_PTR_ADD).is_some_and(is_stepped);
                function.constant(sum.offset).is_some_and(|step| step == 0 || is_stepped)
            }
            _ => !function.ty(function.result(inst)).is_vector(),
        };
        let first_new = function.inst_count();
        if is_for_rules {
            self.storage.combiner.visit(function, self.context, self.matcher, inst)?;
        }
        for inst in (first_new..self.function.inst_count()).map(Inst::new).chain([inst]) {
            if self.function.block_of(inst).is_some() && self.fold(block, inst).is_none() {
                self.number(block, inst);
            }
        }
        Ok(())
    }

    /// Whether a truth value is known in a block.
    fn truth(&mut self, block: Block, condition: Value) -> Option<bool> {
        let (function, module) = (&*self.function, self.context.module);
        let decide = |test: Test| {
            decide(function, module, test, self.storage.facts.about(&self.flow.dominators, test.value, block))
        };
        decide(Test::of_truth(condition)).or_else(|| {
            let compare = function.def_as(condition, view::G_ICMP)?;
            decide(Test { value: compare.a, predicate: compare.p, other: Term::of(function, compare.b) })
        })
    }

    /// Replaces a comparison or a choice whose outcome is known.
    fn fold(&mut self, block: Block, inst: Inst) -> Option<()> {
        let value = match self.function.opcode(inst) {
            op::G_ICMP => {
                let result = Some(self.function.result(inst)).filter(|&result| self.function.ty(result) == Ty::S1)?;
                let holds = self.truth(block, result).or_else(|| {
                    let bits = self.matcher.known_bits(self.function, self.context, result);
                    ((bits.one | bits.zero) & 1 != 0).then_some(bits.one & 1 != 0)
                })?;
                Cursor::before(self.function, inst).constant(Ty::S1, holds.into())
            }
            op::G_SELECT => {
                let select = self.function.view(inst, view::G_SELECT);
                if self.truth(block, select.c)? { select.a } else { select.b }
            }
            _ => return None,
        };
        Cursor::before(self.function, inst).replace(inst, value);
        Some(())
    }

    /// Reuses a dominating instruction that computes the same.
    fn number(&mut self, block: Block, inst: Inst) {
        let (function, module) = (&mut *self.function, self.context.module);
        let is_own = matches!(function.opcode(inst), op::G_IMPLICIT_DEF | op::G_FREEZE | op::G_GLOBAL_VALUE);
        if is_own || is_leaf(function, module, inst) || !is_pure(function, inst, self.context.rules()) {
            return;
        }
        let Some(earlier) = self.storage.computed.insert(hash(function, inst), inst) else { return };
        let agrees = |(&a, &b): (&Operand, &Operand)| match (a, b) {
            (Operand::Value(a), Operand::Value(b)) => {
                is_same(function, module, function.resolve(a), function.resolve(b))
            }
            _ => a == b,
        };
        let types = |inst| function.results(inst).iter().map(|result| result.value().map(|value| function.ty(value)));
        let (own, theirs) = (function.inputs(inst), function.inputs(earlier));
        if earlier != inst
            && function.block_of(earlier).is_some_and(|home| self.flow.dominators.dominates(home, block))
            && (function.opcode(earlier), theirs.len()) == (function.opcode(inst), own.len())
            && types(earlier).eq(types(inst))
            && (own.iter().zip(theirs).all(agrees)
                || commutes(function, inst) && own.iter().rev().zip(theirs).all(agrees))
        {
            function[earlier].flags = Flags(function[earlier].flags.0 & function[inst].flags.0);
            self.storage.computed.insert(hash(function, inst), earlier);
            function.remove(inst);
            replace_results(function, inst, earlier);
        }
    }

    /// Returns the block's one successor, if it had others.
    fn fold_branch(&mut self, block: Block) -> Option<Block> {
        let (branch, jump) = two_way_branch(self.function, block)?;
        if let Some(negation) = self.function.def_as(branch.c, view::G_XOR)
            && self.function.constant(negation.b) == Some(-1)
        {
            self.function.rewrite(branch.inst, op::G_BRCOND, 0, &[negation.a.into(), jump.target.into()]);
            self.function[branch.inst].flags = self.function[branch.inst].flags.opposite_hints();
            self.function.set(jump.inst, view::G_BR.target, branch.target);
        }
        let (branch, jump) = two_way_branch(self.function, block)?;
        let is_taken = branch.target == jump.target || self.truth(block, branch.c)?;
        let only = if is_taken { branch.target } else { jump.target };
        self.function.remove(branch.inst);
        self.function.set(jump.inst, view::G_BR.target, only);
        Some(only)
    }

    /// Likewise. A switch that stays loses the cases that lead to its default, and becomes a branch if one is left.
    fn fold_switch(&mut self, block: Block) -> Option<Block> {
        let function = &mut *self.function;
        let switch = function.view_if(function.last_inst(block)?, view::G_SWITCH)?;
        let cases = Vec::from_iter(function.switch_cases(switch.inst).filter(|case| case.1 != switch.default));
        let mut facts = self.storage.facts.about(&self.flow.dominators, switch.x, block);
        let known = function.constant(switch.x).or_else(move || {
            facts.find_map(|fact| match fact {
                Test { predicate: IntPred::Eq, other: Term::Number(number), .. } => Some(number),
                _ => None,
            })
        });
        if known.is_some() || cases.is_empty() {
            let only = cases.iter().find(|case| Some(case.0) == known).map_or(switch.default, |case| case.1);
            function.rewrite(switch.inst, op::G_BR, 0, &[only.into()]);
            return Some(only);
        }
        if let [(number, target)] = cases[..] {
            let mut cursor = Cursor::before(function, switch.inst);
            let is_it = cursor.compare_imm(IntPred::Eq, switch.x, number);
            cursor.branch(is_it, target, switch.default);
            function.remove(switch.inst);
            // The successors now come in another order.
            self.has_news = true;
        } else if cases.len() < function.switch_cases(switch.inst).len() {
            let cases = cases.iter().flat_map(|&(number, target)| [number.into(), target.into()]);
            let operands = Vec::from_iter([switch.x.into(), switch.default.into()].into_iter().chain(cases));
            function.rewrite(switch.inst, op::G_SWITCH, 0, &operands);
        }
        None
    }
}

fn is_code(context: &Context, symbol: tinsel_ir::mir::Symbol) -> bool {
    context.module[symbol].kind == tinsel_ir::mir::SymbolKind::Function
}

fn commutes(function: &Function, inst: Inst) -> bool {
    matches!(function.opcode(inst), op::G_ADD | op::G_MUL | op::G_AND | op::G_OR | op::G_XOR)
}

/// The same for instructions whose inputs differ only in their order, or in which of equal leaves they name.
fn hash(function: &Function, inst: Inst) -> u64 {
    let of_input = |(index, &input): (usize, &Operand)| {
        let mut hasher = FxHasher::default();
        let value = input.value().map(|value| function.resolve(value));
        let is_leaf = |&def: &Inst| {
            matches!(function.opcode(def), op::G_CONSTANT | op::G_FCONSTANT | op::G_FRAME_INDEX | op::G_GLOBAL_VALUE)
        };
        match value.and_then(|value| function.def(value)).filter(is_leaf) {
            Some(def) => function.inputs(def)[0].hash(&mut hasher),
            None => value.map_or(input, Operand::Value).hash(&mut hasher),
        }
        (if commutes(function, inst) { 0 } else { index }).hash(&mut hasher);
        hasher.finish()
    };
    let mut hasher = FxHasher::default();
    let inputs = function.inputs(inst).iter().enumerate().map(of_input).fold(0, u64::wrapping_add);
    (function.opcode(inst), function.ty(function.result(inst)), inputs).hash(&mut hasher);
    hasher.finish()
}
