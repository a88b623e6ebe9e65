//! Brings vectors to what MVE computes on: whole registers, and predicates with a bit for each byte.
//!
//! A vector of another size becomes several registers, or one with lanes wider than its own. An instruction that has no
//! such form is left for the legalizer to scalarise. So that it finds its lanes, each converted value stays defined, by
//! a built vector that dies if nothing needs it. First of all, the rules find what one instruction does of wide vectors.

mod blocks;
mod forms;
mod groups;
mod lanes;
mod masks;
mod memory;
mod merging;
mod operations;
mod predicates;
mod reductions;
mod scattered;
mod shuffles;
mod singles;
mod unseen;
mod vpt;

use smallvec::SmallVec;
use tinsel_ir::analysis::Cfg;
use tinsel_ir::mir::{Cursor, Entity, Flags, Function, Inst, Object, Operand, Position, Ty, Value};
use tinsel_ir::op::view;
use tinsel_ir::tables::{Props, RuleSet};
use tinsel_ir::{Machine, Result, op};
use tinsel_pipeline::Pass;
use tinsel_selector::Combiner;

pub(crate) use self::blocks::expand_blocks;
use self::forms::{Form, Forms, Pieces};
pub(crate) use self::groups::place_groups;
pub(crate) use self::lanes::{build_vectors, extract};
pub(crate) use self::merging::{merge_selects, overwrites_input};
pub(crate) use self::predicates::forward_predicates;
pub(crate) use self::singles::copy_lanes;
pub(crate) use self::vpt::{is_predicated, open_blocks, opens_block};

const REGISTER_BITS: u32 = 128;
/// As many as four registers of bytes, which one instruction loads.
const MOST_LANES: u32 = 64;

/// Whether values of a type can be kept in registers, or in predicates.
fn is_supported(ty: Ty) -> bool {
    let element = ty.element();
    let fits = element.bits() == 32
        || element.is_scalar() && matches!(element.bits(), 8 | 16)
        || element == Ty::F16 && ty.bits() >= REGISTER_BITS;
    ty.lanes().is_power_of_two() && (4..=MOST_LANES).contains(&ty.lanes()) && (fits || element == Ty::S1)
}

pub(crate) fn is_native(ty: Ty) -> bool {
    is_supported(ty) && ty.bits() == REGISTER_BITS && !ty.element().is_pointer()
}

fn has_vectors(function: &Function) -> bool {
    function.values().any(|value| function.ty(value).is_vector())
}

fn is_mask(ty: Ty) -> bool {
    ty.element() == Ty::S1
}

/// The narrowest lanes in which a vector fills whole registers.
fn natural_width(ty: Ty) -> u32 {
    ty.element_bits().max(REGISTER_BITS / ty.lanes()).max(8)
}

/// The type of a register that holds part of a vector in lanes of `width` bits. A float in a wider lane is only bits.
fn piece_type(ty: Ty, width: u32) -> Ty {
    let is_float = ty.element().is_float() && ty.element_bits() == width;
    Ty::vector(REGISTER_BITS / width, if is_float { ty.element() } else { Ty::scalar(width) })
}

fn piece_count(ty: Ty, width: u32) -> u32 {
    ty.lanes() * width / REGISTER_BITS
}

/// The index of a lane's width in a table for 8, 16 and 32 bits.
fn size_code(width: u32) -> usize {
    width.ilog2() as usize - 3
}

fn gives_scalar(function: &Function, inst: Inst) -> bool {
    function.result_count(inst) == 1
        && function.inputs(inst).len() == 1
        && !function.ty(function.result(inst)).is_vector()
}

/// Lets a phi of 64-bit lanes that all come from whole registers stay in one.
fn carry_as_words(function: &mut Function, phi: Inst, rules: &RuleSet) {
    let Some(block) = function.block_of(phi).filter(|_| function.opcode(phi) == op::G_PHI) else { return };
    let (result, words) = (function.result(phi), Ty::vector(4, Ty::S32));
    let is_cast = |(input, _)| function.def_as(input, view::G_BITCAST).is_some_and(|it| is_native(function.ty(it.x)));
    if function.ty(result) != Ty::vector(2, Ty::S64) || !function.phi_inputs(phi).all(is_cast) {
        return;
    }
    let mut inputs: Vec<_> = function.phi_inputs(phi).collect();
    let mut made = std::collections::BTreeMap::new();
    for (input, from) in &mut inputs {
        let cursor = &mut Cursor::new(function, Position::before_terminators(function, *from, rules));
        *input = *made.entry(*from).or_insert_with(|| cursor.convert(op::G_BITCAST, words, *input));
    }
    let carried = function.new_value(words);
    function.set(phi, view::G_PHI.d, carried);
    function.set_phi_inputs(phi, inputs);
    Cursor::new(function, Position::after_phis(function, block)).emit(
        op::G_BITCAST,
        1,
        &[result.into(), carried.into()],
    );
}

/// The pass, with storage that is reused.
#[derive(Default)]
struct Vectors {
    combiner: Combiner,
    forms: Forms,
    insts: Vec<Inst>,
    /// Each phi of a vector that is no one register, with the phis of its pieces.
    phis: Vec<(Inst, SmallVec<[Inst; 4]>)>,
}

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    pass.with_storage(Vectors::run)
}

impl Vectors {
    fn run(&mut self, pass: &mut Pass) -> Result<()> {
        let (function, machine) = (&mut *pass.function, pass.context.machine);
        if !has_vectors(function) {
            return Ok(());
        }
        let cfg = pass.flow.graph(function, machine.rules);
        function.remove_unreachable_blocks(cfg);
        self.list_insts(function, cfg);
        self.insts.iter().for_each(|&inst| lanes::expose_splat(function, inst));
        self.insts.iter().for_each(|&inst| carry_as_words(function, inst, machine.rules));
        self.list_insts(function, cfg);
        unseen::drop_selects(function, &self.insts, machine.rules);
        self.combiner.run_on_vectors(function, cfg, &pass.context, pass.matcher)?;

        self.list_insts(function, cfg);
        self.forms.clear();
        self.phis.clear();
        let first_scratch = function.slots.len();
        for index in 0..self.insts.len() {
            self.convert(function, self.insts[index], &machine);
        }
        for (whole, parts) in std::mem::take(&mut self.phis) {
            self.fill_phi(function, whole, &parts, &machine);
        }
        // A copy would hide what makes a register from the rules for its users.
        for &inst in &self.insts {
            if let Some(copy) = function.view_if(inst, view::COPY)
                && let (Operand::Value(to), Operand::Value(from)) = (copy.d, copy.x)
                && function.block_of(inst).is_some()
                && function.ty(to) == function.ty(from)
            {
                function.remove(inst);
                function.replace_value(to, from);
            }
        }
        function.settle_replacements();
        self.list_insts(function, cfg);
        self.sweep(function, first_scratch, machine.rules);
        Ok(())
    }

    /// Removes what nothing needs, and so stores to this pass's own stack objects that are not read.
    fn sweep(&self, function: &mut Function, first_scratch: usize, rules: &RuleSet) {
        let mut is_read = vec![false; function.slots.len() - first_scratch];
        for &inst in self.insts.iter().rev() {
            let scratch = match function.mems(inst).first().map(|mem| mem.object) {
                Some(Object::Slot(slot)) => slot.index().checked_sub(first_scratch),
                _ => None,
            };
            let stores = rules.props(function.opcode(inst)).contains(Props::STORES);
            if function.is_dead(inst, rules) || stores && scratch.is_some_and(|index| !is_read[index]) {
                function.remove(inst);
            } else if let Some(index) = scratch {
                is_read[index] = true;
            }
        }
    }

    /// Definitions come before their users.
    fn list_insts(&mut self, function: &Function, cfg: &Cfg) {
        self.insts.clear();
        self.insts.extend(cfg.order().iter().flat_map(|&block| function.insts(block)));
    }

    fn convert(&mut self, function: &mut Function, inst: Inst, machine: &Machine) {
        let types = || function.operands(inst).iter().filter_map(|operand| Some(function.ty(operand.value()?)));
        if !types().any(Ty::is_vector) || types().any(|ty| ty.is_vector() && !is_supported(ty)) {
            return;
        }
        if function.opcode(inst) == op::G_PHI {
            return self.split_phi(function, inst);
        }
        self.forms.note_indices(function, inst);
        let cursor = &mut Cursor::before(function, inst);
        if let Some(loaded) = self.forms.unchanged_load(cursor.function, inst) {
            return cursor.replace(inst, loaded);
        }
        let form = match cursor.function.opcode(inst) {
            op::G_STORE | op::G_MASKED_STORE | op::G_SCATTER => return self.forms.store(cursor, inst),
            op::G_LOAD | op::G_MASKED_LOAD | op::G_GATHER => self.forms.load(cursor, inst),
            _ if gives_scalar(cursor.function, inst) => return self.forms.reduce(cursor, inst),
            _ => self.forms.operation(cursor, inst, machine),
        };
        let Some(form) = form else { return };
        let result = cursor.function.result(inst);
        let stays = matches!(form, Form::Splat(_) | Form::FirstLanes(_));
        self.forms.set(result, form);
        if !stays {
            self.redefine(cursor, inst, result);
        }
    }

    /// Makes `inst` define its result from that value's form.
    fn redefine(&mut self, cursor: &mut Cursor, inst: Inst, result: Value) {
        let (opcode, inputs) = self.forms.wrapper(cursor, result);
        let operands: Vec<Operand> = [result].into_iter().chain(inputs).map(Operand::from).collect();
        cursor.function.rewrite(inst, opcode, 1, &operands);
        cursor.function.set_mems(inst, &[]);
        cursor.function[inst].flags = Flags::NONE;
    }

    /// The whole phi stays, with a result that nothing uses, until its inputs have their forms.
    fn split_phi(&mut self, function: &mut Function, phi: Inst) {
        let (result, block) = (function.result(phi), function.block_of(phi).expect("the phi is in a block"));
        let ty = function.ty(result);
        if is_native(ty) {
            return;
        }
        let width = natural_width(ty);
        let part = if is_mask(ty) { Ty::S32 } else { piece_type(ty, width) };
        let values: SmallVec<_> = (0..piece_count(ty, width)).map(|_| function.new_value(part)).collect();
        let unused = function.new_value(ty);
        function.set(phi, view::G_PHI.d, unused);
        let mut cursor = Cursor::before(function, phi);
        self.phis.push((phi, values.iter().map(|&value: &Value| cursor.emit(op::G_PHI, 1, &[value.into()])).collect()));
        let form = if is_mask(ty) { Form::Predicates } else { Form::Registers };
        self.forms.set(result, form(Pieces { width, values }));
        cursor.position = Position::after_phis(cursor.function, block);
        let (opcode, inputs) = self.forms.wrapper(&mut cursor, result);
        let operands: Vec<Operand> = [result].into_iter().chain(inputs).map(Operand::from).collect();
        cursor.emit(opcode, 1, &operands);
    }

    fn fill_phi(&mut self, function: &mut Function, whole: Inst, parts: &[Inst], machine: &Machine) {
        let mut inputs: Vec<_> = function.phi_inputs(whole).collect();
        inputs.sort_by_key(|input| input.1);
        inputs.dedup_by_key(|input| input.1);
        let width = natural_width(function.ty(function.result(whole)));
        let pieces_of = |&(value, from)| {
            let position = Position::before_terminators(function, from, machine.rules);
            (self.forms.held(&mut Cursor::new(function, position), value, width), from)
        };
        let inputs: Vec<_> = inputs.iter().map(pieces_of).collect();
        for (index, &part) in parts.iter().enumerate() {
            function.set_phi_inputs(part, inputs.iter().map(|(pieces, from)| (pieces[index], *from)));
        }
        function.remove(whole);
    }
}
