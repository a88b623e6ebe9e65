//! Liveness of registers that overlap.

use tinsel_codegen::analysis::LiveUnits;
use tinsel_ir::analysis::Cfg;
use tinsel_ir::mir::{Block, Function};
use tinsel_ir::tables::UnitSet;
use tinsel_ir::text::parse;

tinsel_macros::rules!(in "" with tinsel_ir::tables; "tests/regalloc/small.pat");

/// `d0` is `s0` and `s1`.
const FUNCTION: &str = "phase allocated
    function @f() {
      $d0 = CONSTD 1
      $r1 = CONSTR 2
      B %bb.loop
    bb.loop:
      SHOWS $s0
      $s1 = CONSTS 3
      SHOWD $d0
      CBZ %bb.loop, $r0
      B %bb.done
    bb.done:
      $d1 = ADDD $d0, $d0
      SHOWR $r1
      RET
    }";

fn subject() -> (Function, Cfg, [Block; 3]) {
    let function = parse(FUNCTION, &RULES).unwrap().functions.remove(0);
    let mut cfg = Cfg::default();
    cfg.compute(&function, &RULES);
    let blocks = function.blocks().collect::<Vec<_>>().try_into().unwrap();
    (function, cfg, blocks)
}

#[test]
fn writing_half_of_a_register_leaves_the_other_live() {
    let (function, cfg, [entry, body, done]) = subject();
    let mut live = LiveUnits::default();
    live.compute(&function, &RULES, &cfg);
    let [r0, r1, s0, d0] = [reg::R0, reg::R1, reg::S0, reg::D0].map(|reg| RULES.units(reg));
    assert_eq!([entry, body, done].map(|block| live.live_in(block)), [r0, r0 | r1 | s0, r1 | d0]);
    assert_eq!([body, done].map(|block| live.live_out(block)), [r0 | r1 | d0, UnitSet::EMPTY]);
}
