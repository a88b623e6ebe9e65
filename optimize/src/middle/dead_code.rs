//! Removes the instructions that nothing needs, cycles of phis included.

use tinsel_ir::analysis::Cfg;
use tinsel_ir::insts::input_values;
use tinsel_ir::mir::{EntityVec, Function, Inst};
use tinsel_ir::tables::{Props, RuleSet};

#[derive(Default)]
pub struct Marks {
    is_needed: EntityVec<Inst, bool>,
    pending: Vec<Inst>,
    doubtful: Vec<Inst>,
}

impl Marks {
    pub fn sweep(&mut self, function: &mut Function, cfg: &Cfg, rules: &RuleSet) {
        self.is_needed.reset(function.inst_count(), false);
        // Users come before definitions, but for phis, so nearly all is settled when the walk reaches it.
        for inst in cfg.order().iter().rev().flat_map(|&block| function.insts_backwards(block)) {
            let props = rules.props(function.opcode(inst));
            if self.is_needed[inst]
                || props.intersects(Props::PINNED)
                || props.contains(Props::LOADS) && !function.has_only_plain_accesses(inst)
                || function.results(inst).iter().any(|result| result.value().is_none())
            {
                self.is_needed[inst] = true;
                input_values(function, inst)
                    .filter_map(|it| function.def(it))
                    .for_each(|def| self.is_needed[def] = true);
            } else {
                self.doubtful.push(inst);
            }
        }
        self.pending.extend(self.doubtful.iter().filter(|&&inst| self.is_needed[inst]));
        while let Some(inst) = self.pending.pop() {
            let defs = input_values(function, inst).filter_map(|input| function.def(input));
            self.pending.extend(defs.filter(|&def| !std::mem::replace(&mut self.is_needed[def], true)));
        }
        self.doubtful.drain(..).filter(|&inst| !self.is_needed[inst]).for_each(|inst| function.remove(inst));
    }
}
