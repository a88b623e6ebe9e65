//! Tail predication: the loop itself turns off the lanes past its last element, so it needs no `VCTP` and no `VPST`.
//!
//! That also turns them off in instructions that had no predicate. Only the last iteration has such lanes, so one walk
//! over the body shows whether what they then hold can be seen.

use std::sync::LazyLock;

use tinsel_codegen::analysis::Effects;
use tinsel_patterns::arm::{RULES, feature, op, reg};
use tinsel_selector::mir::{Block, Cursor, Function, Inst, Opcode, Operand};
use tinsel_selector::tables::{AsmPiece, InstInfo, Props, RuleSet, UnitSet};

use super::expand::Latch;
use crate::registers::{FLOAT, units};

const PREDICATE: UnitSet = units(reg::VPR);
/// The most instructions under one `VPST`.
const BLOCK_LENGTH: usize = 4;

/// For each width of lane: the `VCTP`, and the start, predicate and end of a loop that does without it.
const FORMS: [(u32, [Opcode; 4]); 3] = [
    (8, [op::VCTP8, op::DLSTP8, op::TailPredicate8, op::LETP8]),
    (16, [op::VCTP16, op::DLSTP16, op::TailPredicate16, op::LETP16]),
    (32, [op::VCTP32, op::DLSTP32, op::TailPredicate32, op::LETP32]),
];

/// For each predicated opcode, the one that leaves predication to what is round it.
static UNDER_PREDICATE: LazyLock<Vec<Option<Opcode>>> = LazyLock::new(|| {
    let bare = |info: &InstInfo| {
        let takes_predicate = info.name.ends_with("_t") || info.name == "VPSEL";
        takes_predicate.then(|| RULES.opcode_named(&format!("{}_u", info.name.trim_end_matches("_t"))))?
    };
    RULES.insts.iter().map(bare).collect()
});

fn under_predicate(opcode: Opcode) -> Option<Opcode> {
    *UNDER_PREDICATE.get(usize::from(opcode.0))?
}

/// How an instruction with no predicate treats lanes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lanes {
    /// Each lane of its result depends on that lane of its operands.
    Apart,
    /// Likewise, and it is zero where any vector operand is.
    Multiplied,
    /// It adds up the products of its operands' lanes.
    Summed,
}

/// What an instruction's first word says: how it treats lanes, and their widest size in bits.
fn describe(info: &InstInfo) -> (Option<Lanes>, u32) {
    let Some(AsmPiece::Text(text)) = info.asm.first() else { return (None, 0) };
    let word = text.trim_start_matches("vpst\n").split(' ').next().unwrap_or_default();
    let (mnemonic, types) = word.split_once('.').unwrap_or((word, ""));
    let width = types.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).max().unwrap_or(8);
    let moves_one_lane = info.name.starts_with("VGET") || info.name.starts_with("VSET");
    match mnemonic {
        "vmovlb" => (Some(Lanes::Multiplied), 2 * width),
        "vand" => (Some(Lanes::Multiplied), width),
        "vmul" if !types.contains('f') => (Some(Lanes::Multiplied), width),
        "vaddva" | "vaddlva" | "vmlava" | "vmlalva" | "vmladava" | "vmlaldava" => (Some(Lanes::Summed), width),
        // These read no vector or work on bytes, so the size of their lanes does not matter.
        "vmov" | "vdup" if !moves_one_lane => (Some(Lanes::Apart), 8),
        "vabs" | "vadd" | "vbic" | "vclz" | "vcvt" | "veor" | "vfma" | "vfmas" | "vmax" | "vmaxnm" | "vmin"
        | "vminnm" | "vmla" | "vmul" | "vmvn" | "vneg" | "vorn" | "vorr" | "vqadd" | "vqsub" | "vshl" | "vshr"
        | "vsub" => (Some(Lanes::Apart), width),
        _ => (None, width),
    }
}

/// What the lanes that are off hold in the last iteration.
#[derive(Default)]
struct Tails {
    /// The registers in which tail predication would change them.
    changed: UnitSet,
    /// Those in which they are zero without it.
    zero: UnitSet,
}

impl Tails {
    fn pass(&mut self, function: &Function, inst: Inst, lane_bits: u32, rules: &RuleSet) -> Result<(), &'static str> {
        let (info, effects) = (rules.inst(function.opcode(inst)), Effects::of(function, inst, rules));
        let require = |holds: bool, cause| holds.then_some(()).ok_or(cause);
        let vector =
            |operand: &Operand| operand.reg().map(|reg| rules.units(reg) & FLOAT).filter(|units| !units.is_empty());
        let any_zero = function.inputs(inst).iter().filter_map(vector).any(|units| self.zero.includes(units));
        let (lanes, width) = describe(info);
        require(!effects.writes.overlaps(PREDICATE), "it has a second predicate")?;
        require(!info.props.contains(Props::GENERIC), "it has inline assembly")?;
        let (is_changed, is_zero) = if !info.needs.overlaps(feature::MVE | feature::MVE_FLOAT) {
            require(!effects.reads.overlaps(self.changed), "a lane that may be off is read as a scalar")?;
            (false, false)
        } else if function.opcode(inst) == op::VPSEL {
            let otherwise = vector(&function.operand(inst, 2)).unwrap_or(FLOAT);
            (otherwise != effects.writes || self.changed.overlaps(otherwise), self.zero.includes(otherwise))
        } else if effects.reads.overlaps(PREDICATE) {
            require(under_predicate(function.opcode(inst)).is_some(), "its predicate is used as a number")?;
            require(width <= lane_bits, "an instruction has wider lanes than the predicate")?;
            (false, true)
        } else if info.props.intersects(Props::MEMORY) {
            let is_plain_load = !info.props.contains(Props::STORES) && function.has_only_plain_accesses(inst);
            require(
                is_plain_load && !effects.reads.overlaps(FLOAT),
                "a store, or a load that must happen, has no predicate",
            )?;
            (true, false)
        } else {
            let lanes = lanes.ok_or("an instruction moves values between lanes")?;
            require(width <= lane_bits, "an instruction has wider lanes than the predicate")?;
            require(lanes != Lanes::Summed || any_zero, "a sum takes in lanes that are off, and that may not be zero")?;
            (true, lanes == Lanes::Multiplied && any_zero)
        };
        let written = effects.writes & FLOAT;
        let update = |units: UnitSet, holds| if holds { units | written } else { units.without(written) };
        (self.changed, self.zero) = (update(self.changed, is_changed), update(self.zero, is_zero));
        Ok(())
    }
}

/// A loop that can be tail-predicated.
pub(super) struct TailLoop {
    vctp: Inst,
    forms: [Opcode; 4],
}

impl TailLoop {
    /// Checks a loop that is entered from one block, given what is live after it.
    pub fn check(
        function: &Function,
        latch: &Latch,
        entry: Block,
        live_after: UnitSet,
        rules: &RuleSet,
    ) -> Result<TailLoop, &'static str> {
        if latch.header != latch.block {
            return Err("it has more than one block");
        }
        let effects = |inst| Effects::of(function, inst, rules);
        let first =
            function.insts(latch.block).find(|&inst| (effects(inst).reads | effects(inst).writes).overlaps(PREDICATE));
        let is_own = |(bits, forms): &(u32, [Opcode; 4]), vctp| {
            i64::from(128 / bits) == latch.amount
                && function.opcode(vctp) == forms[0]
                && function.operand(vctp, 1) == reg::LR.into()
        };
        let found = first.and_then(|vctp| Some((vctp, FORMS.into_iter().find(|form| is_own(form, vctp))?)));
        let (vctp, (lane_bits, forms)) = found.ok_or("its first predicate is not that of its counter")?;

        let written = function.insts(latch.block).fold(UnitSet::EMPTY, |all, inst| all | effects(inst).writes);
        let mut tails = Tails { zero: zeros_after(function, entry, rules).without(written), ..Tails::default() };
        for inst in function.insts(latch.block).filter(|&inst| inst != vctp) {
            if inst != latch.step && effects(inst).writes.overlaps(units(reg::LR)) {
                return Err("its counter leaves the link register");
            }
            tails.pass(function, inst, lane_bits, rules)?;
        }
        if tails.changed.overlaps(live_after) {
            return Err("lanes that are off are used after it");
        }
        Ok(TailLoop { vctp, forms })
    }

    /// Rewrites the loop. `start` is where it is entered from, and `count` holds the number of elements there.
    pub fn rewrite(&self, start: &mut Cursor, count: Operand, latch: &Latch) {
        let [_, begin, predicate, end] = self.forms;
        start.emit(begin, 1, &[reg::LR.into(), count]);
        let function = &mut *start.function;
        function[self.vctp].opcode = predicate;
        for inst in function.insts(latch.block).collect::<Vec<_>>() {
            function[inst].opcode = match (function.opcode(inst), function.operands(inst)) {
                (op::VPSEL, [result, chosen, ..]) if result == chosen => op::VPSEL_in_place,
                (opcode, _) => under_predicate(opcode).unwrap_or(opcode),
            };
        }
        latch.end_with(function, end);
    }
}

/// The vector registers that a block leaves all zero.
fn zeros_after(function: &Function, block: Block, rules: &RuleSet) -> UnitSet {
    function.insts(block).fold(UnitSet::EMPTY, |zeros, inst| {
        let written = Effects::of(function, inst, rules).writes;
        let is_splat = matches!(function.opcode(inst), op::VMOVi8 | op::VMOVi16 | op::VMOVi32);
        if is_splat && function.imm(inst, 1) == 0 { zeros | written } else { zeros.without(written) }
    })
}

/// Lets predicated instructions in a row share one `VPST`.
pub(crate) fn share_predicates(function: &mut Function) {
    let bare = |function: &Function, inst| under_predicate(function.opcode(inst)).filter(|&bare| bare != op::VPSEL_u);
    let insts: Vec<Inst> = function
        .blocks()
        .flat_map(|block| function.insts(block))
        .filter(|&inst| bare(function, inst).is_some())
        .collect();
    let runs: Vec<&[Inst]> =
        insts.chunk_by(|&a, &b| function.next(a) == Some(b)).flat_map(|run| run.chunks(BLOCK_LENGTH)).collect();
    for run in runs.into_iter().filter(|run| run.len() > 1) {
        Cursor::before(function, run[0]).emit(op::VPST, 0, &[(run.len() as i64 - 1).into()]);
        for &inst in run {
            function[inst].opcode = bare(function, inst).expect("it is predicated");
        }
    }
}
