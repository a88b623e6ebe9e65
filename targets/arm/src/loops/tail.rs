//! Whether a loop may itself turn off the lanes past its last element, so that it needs no `VCTP`.
//!
//! That also turns them off in instructions that had no predicate. Only the last iteration has such lanes, so one walk
//! over the body shows whether what they then hold can be seen. The walk is made on values, to choose the loop's
//! counter, and again on registers, since the allocator adds copies and spills.

use tinsel_codegen::analysis::Effects;
use tinsel_ir::mir::{Block, Function, Inst, Opcode, Operand, Value};
use tinsel_ir::op as generic;
use tinsel_ir::tables::{Features, Lanes, Mixing, Props, RuleSet, UnitSet};
use tinsel_patterns::arm::op::view;
use tinsel_patterns::arm::variant::{merging, predicated};
use tinsel_patterns::arm::{class, feature, op, reg};

use crate::registers::{is_in, units};
use crate::vectors::is_predicated;

/// No loop of more instructions is within the reach of `LETP`.
const LONGEST: usize = 2048;
const PREDICATE: Operand = Operand::Reg(reg::VPR);
const VECTOR_FEATURES: Features = feature::MVE.union(feature::MVE_FLOAT);

/// The instructions for one width of lane.
#[derive(Clone, Copy)]
pub(super) struct Forms {
    bits: u32,
    mask: Opcode,
    pub start: Opcode,
    pub guarded_start: Opcode,
    pub end: Opcode,
}

const FORMS: [Forms; 3] = [
    Forms { bits: 8, mask: op::VCTP8, start: op::DLSTP8, guarded_start: op::WLSTP8, end: op::LETP8 },
    Forms { bits: 16, mask: op::VCTP16, start: op::DLSTP16, guarded_start: op::WLSTP16, end: op::LETP16 },
    Forms { bits: 32, mask: op::VCTP32, start: op::DLSTP32, guarded_start: op::WLSTP32, end: op::LETP32 },
];

/// Whether an instruction may have lanes, and does not declare how it treats them.
pub(super) fn has_unknown_lanes(function: &Function, inst: Inst, rules: &RuleSet) -> bool {
    let info = rules.inst(function.opcode(inst));
    let names_lanes = |&operand: &Operand| operand == PREDICATE || is_vector(function, operand);
    info.lanes.is_none()
        && !info.props.contains(Props::GENERIC)
        && (info.needs.overlaps(VECTOR_FEATURES) || function.operands(inst).iter().any(names_lanes))
}

pub(super) fn is_zeros(function: &Function, inst: Inst) -> bool {
    matches!(function.opcode(inst), op::VMOVi8 | op::VMOVi16 | op::VMOVi32) && function.view(inst, view::VMOVi8).k == 0
}

fn is_vector(function: &Function, operand: Operand) -> bool {
    match operand {
        Operand::Reg(reg) => is_in(class::QPR, reg),
        Operand::Value(value) => function.class(value) == Some(class::QPR),
        _ => false,
    }
}

/// Some registers and values.
#[derive(Default)]
pub(super) struct Places {
    pub units: UnitSet,
    pub values: Vec<Value>,
}

impl Places {
    fn has(&self, operand: Operand, test: fn(UnitSet, UnitSet) -> bool) -> bool {
        match operand {
            Operand::Reg(reg) => !units(reg).is_empty() && test(self.units, units(reg)),
            Operand::Value(value) => self.values.contains(&value),
            _ => false,
        }
    }

    fn add(&mut self, operand: Operand) {
        match operand {
            Operand::Reg(reg) => self.units |= units(reg),
            _ => self.values.extend(operand.value()),
        }
    }
}

/// What the predicate register holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Predicate {
    FromOutside,
    /// Just the lanes that the loop leaves on, and so nothing will be there.
    Implied,
    Other,
}

/// A loop of one block that can be tail-predicated, if nothing after it reads what is `changed`.
pub(super) struct TailLoop<'f> {
    function: &'f Function,
    rules: &'f RuleSet,
    pub forms: Forms,
    predicate: Predicate,
    /// The vectors and predicates in whose lanes that are off tail predication would leave something else.
    pub changed: Places,
    /// Those in which such lanes are zero without it.
    zero: Places,
    /// The `VCTP`s of the counter.
    pub masks: Vec<Inst>,
    /// The instructions that need no predicate but the loop's own.
    pub implied: Vec<Inst>,
}

fn require(holds: bool, cause: &'static str) -> Result<(), &'static str> {
    holds.then_some(()).ok_or(cause)
}

impl<'f> TailLoop<'f> {
    /// Checks a loop whose counter falls by `lanes`, given the vectors that are all zero throughout.
    pub fn check(
        function: &'f Function,
        [header, latch]: [Block; 2],
        (counter, lanes): (Operand, i64),
        zero: Places,
        rules: &'f RuleSet,
    ) -> Result<Self, &'static str> {
        require(header == latch, "it has more than one block")?;
        require(function.insts(latch).nth(LONGEST).is_none(), "it is too long")?;
        let is_own = |forms: Forms, inst: Inst| {
            let opcode = function.opcode(inst);
            predicated::base_of(opcode).unwrap_or(opcode) == forms.mask && function.inputs(inst).contains(&counter)
        };
        let suits = |&forms: &Forms| {
            i64::from(128 / forms.bits) == lanes && function.insts(latch).any(|inst| is_own(forms, inst))
        };
        let forms = FORMS.into_iter().find(suits).ok_or("no predicate has just the lanes that its counter counts")?;
        let (changed, masks, implied) = Default::default();
        let mut tail =
            TailLoop { function, rules, forms, predicate: Predicate::FromOutside, changed, zero, masks, implied };
        for inst in function.insts(latch).filter(|&inst| function.opcode(inst) != generic::G_PHI) {
            tail.pass(inst, is_own(forms, inst))?;
        }
        Ok(tail)
    }

    fn is_changed(&self, operand: Operand) -> bool {
        self.changed.has(operand, UnitSet::overlaps)
    }

    fn is_zero(&self, operand: Operand) -> bool {
        self.zero.has(operand, UnitSet::includes)
    }

    fn pass(&mut self, inst: Inst, is_mask: bool) -> Result<(), &'static str> {
        let (function, opcode) = (self.function, self.function.opcode(inst));
        require(
            !has_unknown_lanes(function, inst, self.rules),
            "it has a vector instruction that does not declare its lanes",
        )?;
        require(!matches!(opcode, op::ReadFPSCR | op::WriteFPSCR), "it uses FPSCR, which says how wide its lanes are")?;
        let (effects, inputs) = (Effects::of(function, inst, self.rules), function.inputs(inst));
        if inputs.contains(&PREDICATE) && self.predicate != Predicate::Other {
            let can_do_without = is_predicated(opcode) || opcode == op::VPSEL;
            require(can_do_without && self.predicate == Predicate::Implied, "its predicate is needed as a number")?;
            self.implied.extend((!is_mask).then_some(inst));
        }
        let copied = function.view_if(inst, generic::view::COPY).map(|copy| copy.x).filter(|&x| is_vector(function, x));
        let (is_changed, is_zero) = match () {
            () if is_mask => (true, true),
            () if let Some(vector) = copied => (self.is_changed(vector), self.is_zero(vector)),
            () if let Some(lanes) = self.rules.inst(opcode).switched_lanes() => self.pass_vector(inst, lanes)?,
            () => self.pass_scalar(inst, effects)?,
        };
        if effects.writes.overlaps(units(reg::VPR)) {
            let stays = is_mask && (opcode == self.forms.mask || self.predicate == Predicate::Implied);
            self.predicate = if stays { Predicate::Implied } else { Predicate::Other };
        }
        self.masks.extend(is_mask.then_some(inst));
        for (places, holds) in [(&mut self.changed, is_changed), (&mut self.zero, is_zero)] {
            places.units = places.units.without(effects.writes);
            // Not the base of an access, which may be a later result.
            function.results(inst).iter().take(holds.into()).for_each(|&result| places.add(result));
        }
        Ok(())
    }

    /// Whether the result of an instruction that the loop leaves alone would change, and whether it is zero.
    fn pass_scalar(&self, inst: Inst, effects: Effects) -> Result<(bool, bool), &'static str> {
        let inputs = self.function.inputs(inst);
        let is_changed = effects.reads.overlaps(self.changed.units) || inputs.iter().any(|&it| self.is_changed(it));
        // Predicates are combined in core registers, bit by bit.
        Ok(match self.function.opcode(inst) {
            op::VMRS | op::VMSR | op::ANDrr => (is_changed, inputs.iter().any(|&input| self.is_zero(input))),
            op::ORRrr | op::EORrr => (is_changed, inputs.iter().all(|&input| self.is_zero(input))),
            _ => require(!is_changed, READ_AS_SCALAR).map(|()| (false, false))?,
        })
    }

    /// The same for one whose lanes it turns off.
    fn pass_vector(&self, inst: Inst, lanes: Lanes) -> Result<(bool, bool), &'static str> {
        let function = self.function;
        let (info, inputs) = (self.rules.inst(function.opcode(inst)), function.inputs(inst));
        let (vectors, mut scalars): (Vec<_>, Vec<_>) = inputs.iter().partition(|&&input| is_vector(function, input));
        scalars.retain(|&input| input != PREDICATE);
        require(!scalars.iter().any(|&input| self.is_changed(input)), READ_AS_SCALAR)?;
        let is_masked = inputs.contains(&PREDICATE) && self.is_zero(PREDICATE);
        if let Some(select) = function.view_if(inst, view::VPSEL) {
            let (result, otherwise) = (select.d, select.b);
            // The allocator gives a phi the register of its next value where it can.
            let phi = otherwise.value().and_then(|value| function.def_with(value, generic::G_PHI));
            let is_in_place = otherwise == result || phi.is_some_and(|phi| function.inputs(phi).contains(&result));
            let is_kept = is_masked && is_in_place && !self.is_changed(otherwise);
            return Ok((!is_kept, is_masked && self.is_zero(otherwise)));
        }
        let reads_lanes = !vectors.is_empty() || info.props.contains(Props::LOADS) && inputs.contains(&PREDICATE);
        let is_wider = reads_lanes && u32::from(lanes.bits) > self.forms.bits;
        require(!is_wider, "an instruction has wider lanes than the predicate")?;
        if info.props.intersects(Props::MEMORY) {
            let may_shrink = !info.props.contains(Props::STORES) && function.has_only_plain_accesses(inst);
            require(is_masked || may_shrink, "a store, or a load that must happen, reaches past the last element")?;
            return Ok((!is_masked && may_shrink, is_masked && info.props.contains(Props::LOADS)));
        }
        if function.results(inst).contains(&PREDICATE) {
            return Ok((!is_masked, is_masked));
        }
        // Lanes that are on may depend on those that are off, if those are as they would have been.
        let sees_no_change = lanes.mixing != Mixing::Across
            || matches!(*function.results(inst), [result] if is_vector(function, result))
                && !vectors.iter().any(|&input| self.is_changed(input));
        require(sees_no_change, "an instruction works across lanes")?;
        if merging::base_of(function.opcode(inst)).is_some() {
            return Ok((!is_masked || self.is_changed(inputs[0]), is_masked && self.is_zero(inputs[0])));
        }
        let any_zero = vectors.iter().any(|&input| self.is_zero(input));
        match lanes.mixing {
            Mixing::Summed => require(any_zero, "a sum takes in lanes that are off").map(|()| (false, false)),
            Mixing::Multiplied => Ok((true, any_zero)),
            Mixing::Apart | Mixing::Across | Mixing::Exempt => Ok((true, is_zeros(function, inst))),
        }
    }
}

const READ_AS_SCALAR: &str = "a lane that may be off is read by an instruction that has no lanes";
pub(super) const USED_AFTERWARDS: &str = "lanes that are off are used after it";
