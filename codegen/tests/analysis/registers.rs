//! Liveness and reaching definitions of registers that overlap.

use tinsel_codegen::analysis::{LiveUnits, ReachingDefinitions, Source};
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

#[test]
fn a_definition_reaches_only_the_parts_that_nothing_else_writes() {
    let (function, cfg, [entry, body, done]) = subject();
    let mut reaching = ReachingDefinitions::default();
    reaching.compute(&function, &RULES, &cfg, UnitSet(!0));
    let nth = |block, index| function.insts(block).nth(index).unwrap();
    for (inst, reg, expected) in [
        (nth(body, 0), reg::S0, Source::Inst(nth(entry, 0))),
        (nth(body, 0), reg::S1, Source::Several),
        (nth(body, 2), reg::S1, Source::Inst(nth(body, 1))),
        (nth(body, 2), reg::D0, Source::Several),
        (nth(done, 0), reg::S1, Source::Inst(nth(body, 1))),
        (nth(done, 0), reg::D0, Source::Several),
        (nth(done, 1), reg::S3, Source::Inst(nth(done, 0))),
        (nth(done, 1), reg::R0, Source::Entry),
        (nth(done, 1), reg::R1, Source::Inst(nth(entry, 1))),
    ] {
        assert_eq!(reaching.before(&function, &RULES, inst, RULES.units(reg)), expected, "{inst:?} {reg:?}");
    }
}
