//! Keeps all the uses of a frozen value alike.
//!
//! A `G_FREEZE` is selected as a copy, which is right for whatever an instruction has put in a register. But an
//! undefined value is given no place of its own, and neither are the copies and phis that it reaches.

use rustc_hash::FxHashSet;
use tinsel_ir::mir::{Function, Value};
use tinsel_ir::op;

/// Turns each `G_IMPLICIT_DEF` that reaches one of the values into a `G_ARBITRARY`, which is allocated like any result.
pub(super) fn fix_undefined_sources(function: &mut Function, values: &mut Vec<Value>) {
    let mut seen = FxHashSet::default();
    while let Some(value) = values.pop() {
        let Some(def) = function.def(function.resolve(value)).filter(|&def| seen.insert(def)) else { continue };
        match function.opcode(def) {
            op::G_IMPLICIT_DEF => function[def].opcode = op::G_ARBITRARY,
            op::COPY | op::G_PHI => values.extend(function.inputs(def).iter().filter_map(|input| input.value())),
            _ => {}
        }
    }
}
