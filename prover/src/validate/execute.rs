//! Runs a block of either side on terms.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use tinsel_ir::mir::{Block, Inst, Operand, SlotKind, Value};
use tinsel_ir::op::{self, view};
use tinsel_ir::verify::Phase;
use tinsel_tables::{Flags, Props};

use super::check::Check;
use super::code::Kind;
use super::division;
use super::failure::{Going, differs, unsupported};
use super::hints::asserted;
use super::names::Name;
use super::path::{Cell, Exits, Path, Side};
use super::template::{Control, Place, Step, Template};
use crate::logic::{FALSE, Node, Op, TRUE, Term};

type Made = SmallVec<[Term; 24]>;

/// The ways out of a block so far.
struct Leaving {
    exits: Exits,
    /// When none of them is taken.
    stays: Term,
}

impl Check<'_> {
    /// Runs the block that a side is at the start of. With no exit, it has left the function.
    pub fn run_block(&mut self, path: &mut Path, side: Side) -> Going<Exits> {
        let (code, block) = (self.code(side), path.blocks[side as usize]);
        let mut leaving = Leaving { exits: Exits::new(), stays: TRUE };
        for &(inst, ref kind) in &code.blocks[block] {
            let is_terminator = || self.machine.rules.props(code.function.opcode(inst)).contains(Props::TERMINATOR);
            let outcome = match leaving.stays {
                FALSE => break,
                stays if stays != TRUE && !is_terminator() => unsupported("code after a branch"),
                _ => self.execute(path, side, inst, kind, &mut leaving),
            };
            outcome.map_err(|stop| stop.at(path, code.function[inst].origin))?;
        }
        let next = code.function.next_block(block).filter(|_| code.version.phase == Phase::Final);
        self.leave_for(&mut leaving, TRUE, next);
        Ok(leaving.exits)
    }

    /// Takes a side along an edge.
    pub fn enter(&mut self, path: &mut Path, side: Side, to: Block) -> Going<()> {
        let (function, from) = (self.code(side).function, std::mem::replace(&mut path.blocks[side as usize], to));
        let mut arriving = SmallVec::<[(Value, Cell); 8]>::new();
        for phi in function.phis(to) {
            let Some((input, _)) = function.phi_inputs(phi).find(|input| input.1 == from) else {
                return unsupported("a phi with no input for an edge");
            };
            arriving.push((function.result(phi), self.operand(path, side, input.into())?));
        }
        arriving.into_iter().try_for_each(|(value, cell)| self.define(path, side, value.into(), cell))
    }

    fn leave_for(&mut self, leaving: &mut Leaving, when: Term, to: Option<Block>) {
        let taken = if when == TRUE { leaving.stays } else { self.terms.and(leaving.stays, when) };
        leaving.stays = if when == TRUE { FALSE } else { self.terms.and_not(leaving.stays, when) };
        leaving.exits.extend((taken != FALSE).then_some((taken, to)));
    }

    /// Leaves by which of some different terms a value equals.
    fn leave_by_cases(
        &mut self,
        leaving: &mut Leaving,
        value: Term,
        cases: Vec<(Term, Block)>,
        otherwise: Option<Block>,
    ) {
        let mut ways = IndexMap::<Block, Term, FxBuildHasher>::default();
        for (case, to) in cases.into_iter().filter(|case| Some(case.1) != otherwise) {
            let (is_it, earlier) = (self.terms.eq(value, case), ways.entry(to).or_insert(FALSE));
            *earlier = self.terms.or(*earlier, is_it);
        }
        let any = self.terms.any(ways.values().copied());
        for (when, to) in ways.into_iter().map(|(to, when)| (when, Some(to))).chain([(self.terms.not(any), otherwise)])
        {
            let taken = self.terms.and(leaving.stays, when);
            leaving.exits.extend((taken != FALSE).then_some((taken, to)));
        }
        leaving.stays = FALSE;
    }

    /// The old code may take it that its behaviour is defined. The new code must show that.
    #[inline]
    pub fn undefined_if(&mut self, path: &mut Path, side: Side, condition: Term) {
        match side {
            _ if condition == FALSE => {}
            Side::New => path.trace.claims.push(condition),
            Side::Old => {
                let defined = self.terms.not(condition);
                self.assume(&mut path.past.facts, defined);
            }
        }
    }

    pub fn width_of(&self, side: Side, value: Value) -> u32 {
        let code = self.code(side);
        let class = code.function.class(value).filter(|_| code.is_selected() || code.function.ty(value).bits() == 0);
        class.map_or(code.function.ty(value), |class| self.machine.rules.class(class).ty).bits().clamp(1, 128)
    }

    #[inline]
    pub fn operand(&mut self, path: &Path, side: Side, operand: Operand) -> Going<Cell> {
        Ok(match operand {
            Operand::Value(value) if let Some(cell) = self.known(side, value.into()) => cell,
            Operand::Value(value) => self.local(side, value.into(), self.width_of(side, value)),
            Operand::Reg(reg) => self.register(&path.registers[side as usize], reg),
            Operand::Imm(number) => self.terms.constant(number as u128, 64).into(),
            Operand::Symbol(symbol, offset) => {
                let start = self.symbol_address(symbol);
                self.terms.offset(start, offset as u128).into()
            }
            Operand::Helper(helper) => self.helper_address(self.code(side).function.helpers[helper])?.into(),
            Operand::Slot(slot) => self.slot_address(side, slot)?.into(),
            _ => return unsupported("such an operand"),
        })
    }

    /// Sets a result.
    #[inline]
    pub fn define(&mut self, path: &mut Path, side: Side, result: Operand, cell: Cell) -> Going<()> {
        let value = match result {
            Operand::Value(value) => value,
            Operand::Reg(reg) => return self.set_register(path, side, reg, cell),
            _ => return unsupported("such a result"),
        };
        let width = self.width_of(side, value);
        let own = self.resized(cell, width);
        let own = self.as_promised(path, side, value, own);
        let hint = if side == Side::Old { self.hint(value, width).filter(|&hint| hint != own) } else { None };
        let cell = hint.and_then(|hint| self.adopted(path, hint, own)).unwrap_or(own);
        self.set_local(side, value.into(), cell);
        Ok(())
    }

    fn execute(&mut self, path: &mut Path, side: Side, inst: Inst, kind: &Kind, leaving: &mut Leaving) -> Going<()> {
        let code = self.code(side);
        match *kind {
            Kind::Declared(_) if side == Side::Old && self.is_legalizing() && self.run_as_libcall(path, inst)? => {
                Ok(())
            }
            Kind::Declared(ref template) => self.run_template(path, side, inst, template, leaving),
            Kind::Builtin => self.run_builtin(path, side, inst, leaving),
            Kind::Spill(reg, slot) | Kind::Reload(reg, slot) => {
                let bits = u32::from(self.machine.rules.register(reg).bits);
                if bits > 8 * code.function.slots[slot].size
                    || code.function.inputs(inst).last() != Some(&Operand::Imm(0))
                {
                    return differs("a register does not fit its spill slot");
                } else if matches!(kind, Kind::Spill(..)) {
                    let cell = self.register(&path.registers[side as usize], reg);
                    self.set_local(side, code.spilled(slot), cell);
                    return Ok(());
                }
                let mut cell = self.local(side, code.spilled(slot), bits);
                if let missing @ 1.. = bits.saturating_sub(self.terms.width(cell.bits)) {
                    let rest = self.variable(Name::Unset(side, code.spilled(slot)), missing);
                    cell = self.concat(rest.into(), cell);
                }
                self.set_register(path, side, reg, cell)
            }
            Kind::Opaque if self.machine.rules.props(code.function.opcode(inst)).contains(Props::TERMINATOR) => {
                if code.function.opcode(inst) != op::G_RETURN {
                    return unsupported(format!("`{}`", self.machine.rules.inst(code.function.opcode(inst)).name));
                }
                leaving.stays = FALSE;
                self.run_opaque(path, side, inst)
            }
            Kind::Opaque => self.run_opaque(path, side, inst),
        }
    }

    fn run_builtin(&mut self, path: &mut Path, side: Side, inst: Inst, leaving: &mut Leaving) -> Going<()> {
        let (code, function) = (self.code(side), self.code(side).function);
        let cell = match function.opcode(inst) {
            op::G_PARAMS => return self.run_params(path, side, inst),
            op::G_UNREACHABLE => {
                self.leave_for(leaving, TRUE, None);
                return Ok(());
            }
            op::G_SWITCH => {
                let switch = function.view(inst, view::G_SWITCH);
                let value = self.operand(path, side, switch.x.into())?;
                self.undefined_if(path, side, value.poison);
                let mut cases: Vec<_> = function
                    .switch_cases(inst)
                    .map(|(case, to)| (self.terms.like(value.bits, case as u128), to))
                    .collect();
                let mut seen = rustc_hash::FxHashSet::default();
                cases.retain(|case| seen.insert(case.0));
                self.leave_by_cases(leaving, value.bits, cases, Some(switch.default));
                return Ok(());
            }
            op::G_CONSTANT => {
                let constant = function.view(inst, view::G_CONSTANT);
                self.terms.constant(constant.value as u128, self.width_of(side, constant.d)).into()
            }
            op::G_IMPLICIT_DEF | op::G_ARBITRARY => self.undefined_value(side, inst),
            op::G_FREEZE => self.frozen(path, side, inst)?,
            op::G_ASSERT_ZEXT | op::G_ASSERT_SEXT | op::G_ASSERT_ALIGN => {
                let value = self.operand(path, side, asserted(function, inst).0.into())?;
                let bits = self.as_asserted(function, inst, value.bits);
                let is_kept = self.terms.eq(bits, value.bits);
                let is_fine = self.either(is_kept, value.poison);
                let is_broken = self.terms.not(is_fine);
                self.undefined_if(path, side, is_broken);
                Cell { bits, ..value }
            }
            _ => {
                let mut cell = self.operand(path, side, function.inputs(inst)[0])?;
                let width =
                    function.results(inst)[0].reg().map_or(0, |reg| self.machine.rules.register(reg).bits.into());
                if let (false, missing @ 1..) =
                    (code.is_selected(), u32::saturating_sub(width, self.terms.width(cell.bits)))
                {
                    let upper = self.variable(Name::Unspecified, missing);
                    self.leave_open(side, upper);
                    cell = self.concat(upper.into(), cell);
                }
                cell
            }
        };
        self.define(path, side, function.results(inst)[0], cell)
    }

    fn undefined_value(&mut self, side: Side, inst: Inst) -> Cell {
        let code = self.code(side);
        let Some(value) = code.function.results(inst)[0].value() else {
            let any = self.variable(Name::Choice(u32::MAX, 0, [FALSE; 2]), 128);
            self.leave_open(side, any);
            return any.into();
        };
        let (width, is_fixed) = (self.width_of(side, value), code.function.opcode(inst) == op::G_ARBITRARY);
        if is_fixed && self.new.version.pass == super::middle::PROMOTE {
            let any = self.variable(Name::NeverSet, 128);
            self.leave_open(side, any);
            return self.terms.zext(any, width).into();
        }
        let hint = if side == Side::Old { self.hint(value, width).filter(|hint| hint.poison == FALSE) } else { None };
        let bits = hint.map_or_else(|| self.variable(Name::Unset(side, value.into()), width), |hint| hint.bits);
        self.leave_open(side, bits);
        // In selected code that is checked, it is some value like any other.
        Cell { bits, poison: if is_fixed || side == Side::New && code.is_selected() { FALSE } else { TRUE } }
    }

    fn frozen(&mut self, path: &Path, side: Side, inst: Inst) -> Going<Cell> {
        let freeze = self.code(side).function.unary(inst);
        let value = self.operand(path, side, freeze.x.into())?;
        let width = self.terms.width(value.bits);
        if value.poison == FALSE {
            return Ok(value);
        }
        let any = self.variable(Name::Choice(u32::MAX, 0, [value.bits, value.poison]), width);
        let own = Cell::from(self.terms.ite(value.poison, any, value.bits));
        let hint =
            if side == Side::Old { self.hint(freeze.d, width).filter(|hint| hint.poison == FALSE) } else { None };
        let chosen = hint.filter(|&hint| hint == own || self.refines(path.past.facts, hint, value));
        self.leave_open(side, any);
        Ok(chosen.unwrap_or(own))
    }

    /// Makes a template's terms, and says when an input is poison. Each truth value that is left open is `choice`.
    fn instantiate(
        &mut self,
        path: &mut Path,
        side: Side,
        inst: Inst,
        template: &Template,
        choice: Option<Term>,
    ) -> Going<(Made, Term)> {
        let (operands, mut made, mut poison) = (self.code(side).function.operands(inst), Made::new(), FALSE);
        let mut inputs = SmallVec::<[Term; 4]>::new();
        for (index, &step) in template.steps.iter().enumerate() {
            made.push(match step {
                Step::Read(place, width) => {
                    let operand = match place {
                        Place::Operand(index) => operands[index],
                        Place::Register(reg) => reg.into(),
                    };
                    let cell = self.operand(path, side, operand)?;
                    poison = self.either(poison, cell.poison);
                    inputs.push(cell.bits);
                    self.resized(cell, width).bits
                }
                Step::Choice(1) if let Some(choice) = choice => choice,
                Step::Choice(width) => {
                    let first = [0, 1].map(|index| inputs.get(index).copied().unwrap_or(FALSE));
                    let open = self.variable(Name::Choice(template.number, index, first), width);
                    self.leave_open(side, open);
                    open
                }
                Step::Load { address, bytes } => {
                    self.undefined_if(path, side, std::mem::replace(&mut poison, FALSE));
                    let loaded = self.load(path, side, inst, made[address], bytes)?;
                    poison = loaded.poison;
                    loaded.bits
                }
                Step::Build(node, operands) => {
                    let arity = node.operands().len();
                    let mut args =
                        std::array::from_fn(|index| if index < arity { made[operands[index]] } else { FALSE });
                    // If-conversion makes branches of conditional moves.
                    if node.op == Op::Ite && self.old.is_framed() {
                        args[0] = self.settled(path.past.facts, args[0]);
                    }
                    self.terms.build(Node { args, ..node })
                }
            });
        }
        Ok((made, poison))
    }

    fn run_template(
        &mut self,
        path: &mut Path,
        side: Side,
        inst: Inst,
        template: &Template,
        leaving: &mut Leaving,
    ) -> Going<()> {
        let (code, function) = (self.code(side), self.code(side).function);
        if let Some(compare) =
            function.view_if(inst, view::G_ICMP).filter(|it| side == Side::Old && function.ty(it.a).is_pointer())
        {
            for (pointer, other) in [(compare.a, compare.b), (compare.b, compare.a)] {
                let [pointer, other] =
                    [self.operand(path, side, pointer.into())?, self.operand(path, side, other.into())?];
                if self.replay.is_some() || self.terms.value(other.bits).is_some() {
                    self.assume_object_is_not_null(path, pointer.bits);
                }
            }
        }
        let (made, mut poison) = self.instantiate(path, side, inst, template, None)?;
        let mut stored_poison = FALSE;
        if poison != FALSE {
            (poison, stored_poison) = self.spread_poison(path, side, inst, template, poison)?;
        }
        if let Some(undefined) = template.undefined {
            self.undefined_if(path, side, made[undefined]);
        }
        poison = template.poison.map_or(poison, |own| self.either(poison, made[own]));
        let stack_before = path.registers[side as usize].stack_pointer;
        let mut return_address = None;
        for &(place, value) in &template.sets {
            let cell = Cell { bits: made[value], poison };
            match place {
                Place::Register(reg) if template.control == Control::Return && self.is_program_counter(reg) => {
                    return_address = Some(cell)
                }
                Place::Register(reg) => self.set_register(path, side, reg, cell)?,
                Place::Operand(index) if side == Side::Old && !code.is_selected() => {
                    let cell = self.chosen(path, inst, template, cell)?;
                    self.define(path, side, function.operands(inst)[index], cell)?;
                }
                Place::Operand(index) => self.define(path, side, function.operands(inst)[index], cell)?,
            }
        }
        for &[address, value] in &template.stores {
            self.store(
                path,
                side,
                inst,
                made[address],
                Cell { bits: made[value], poison: stored_poison },
                stack_before,
            )?;
        }
        if self.frame.is_some() && side == Side::Old && function.mems(inst).is_empty() {
            let is_local = |operand: &Operand| matches!(*operand, Operand::Slot(slot) if function.slots[slot].kind != SlotKind::Outgoing);
            path.past.is_exposed |= function.inputs(inst).iter().any(is_local);
        }
        let table = |index: usize| match function.operands(inst)[index] {
            Operand::Table(table) => &function.jump_tables[table][..],
            _ => &[],
        };
        match template.control {
            Control::Continue => {
                // Such an instruction may still list what it changes.
                if matches!(function.operands(inst).last(), Some(Operand::Writes(_))) {
                    return unsupported("an instruction that changes further registers");
                }
            }
            Control::Jump { when, target } if let Operand::Block(to) = function.operands(inst)[target] => {
                self.undefined_if(path, side, poison);
                self.leave_for(leaving, made[when], Some(to));
            }
            Control::Jump { when, target } if made[when] == TRUE => {
                let address = self.operand(path, side, function.operands(inst)[target])?;
                self.undefined_if(path, side, address.poison);
                let mut targets: Vec<_> = (0..function.operands(inst).len())
                    .flat_map(table)
                    .filter_map(|&to| Some((function.label(to)?, to)))
                    .collect();
                targets.sort_unstable();
                targets.dedup();
                let cases = targets.into_iter().map(|(label, to)| (self.symbol_address(label), to)).collect();
                self.leave_by_cases(leaving, address.bits, cases, None);
            }
            Control::Table { index, table: operand } => {
                self.undefined_if(path, side, poison);
                let cases = table(operand)
                    .iter()
                    .zip(0..)
                    .map(|(&to, entry)| (self.terms.like(made[index], entry), to))
                    .collect();
                self.leave_by_cases(leaving, made[index], cases, None);
            }
            Control::CallComputed(callee) => self.call(path, side, inst, Cell { bits: made[callee], poison }, false)?,
            _ if leaving.stays != TRUE && !matches!(template.control, Control::Call(_)) => {
                return unsupported("a return after a branch");
            }
            control @ (Control::Call(callee) | Control::TailCall(callee)) => {
                let callee = self.operand(path, side, function.operands(inst)[callee])?;
                self.call(path, side, inst, callee, matches!(control, Control::TailCall(_)))?
            }
            Control::Return => self.leave(path, side, inst, return_address)?,
            _ => self.trap(path, side, inst)?,
        }
        if matches!(template.control, Control::TailCall(_) | Control::Return | Control::Trap) {
            leaving.stays = FALSE;
        }
        Ok(())
    }

    /// When an instruction's results are poison, and when what it stores is, given when any of its inputs is.
    fn spread_poison(
        &mut self,
        path: &mut Path,
        side: Side,
        inst: Inst,
        template: &Template,
        any: Term,
    ) -> Going<(Term, Term)> {
        let function = self.code(side).function;
        let mut input = |value: Value| self.operand(path, side, value.into());
        if let Some(select) = function.view_if(inst, view::G_SELECT) {
            let [condition, then, otherwise] = [input(select.c)?, input(select.a)?, input(select.b)?];
            let chosen = self.terms.ite(condition.bits, then.poison, otherwise.poison);
            return Ok((self.either(condition.poison, chosen), FALSE));
        } else if let Some(store) = function.view_if(inst, view::G_STORE) {
            let [value, address] = [input(store.value)?, input(store.address)?];
            self.undefined_if(path, side, address.poison);
            return Ok((FALSE, value.poison));
        } else if !self.machine.rules.props(function.opcode(inst)).contains(Props::GENERIC) {
            // A machine instruction computes with whatever bits it finds, but it may store an undefined register.
            let stored = template.stores.first().and_then(|store| match template.steps[store[1]] {
                Step::Read(Place::Operand(index), _) if template.stores.len() == 1 => {
                    Some(function.operands(inst)[index])
                }
                _ => None,
            });
            let stored =
                stored.map_or(Ok(FALSE), |operand| self.operand(path, side, operand).map(|cell| cell.poison))?;
            return Ok((if self.code(side).is_selected() { FALSE } else { any }, stored));
        } else if let (Some(_), Some(&divisor)) = (template.undefined, function.inputs(inst).last()) {
            let divisor = self.operand(path, side, divisor)?;
            self.undefined_if(path, side, divisor.poison);
        }
        Ok((any, FALSE))
    }

    /// The result of a generic instruction of the old code, in the form that the new code has chosen for it.
    fn chosen(&mut self, path: &mut Path, inst: Inst, template: &Template, mut own: Cell) -> Going<Cell> {
        let (function, width) = (self.old.function, self.terms.width(own.bits));
        let opcode = function.opcode(inst);
        let divides = matches!(opcode, op::G_UDIV | op::G_SDIV | op::G_UREM | op::G_SREM);
        let is_open = template.steps.iter().any(|step| matches!(step, Step::Choice(_)));
        let shifts = matches!(opcode, op::G_SHL | op::G_LSHR | op::G_ASHR)
            && function.constant(function.binary(inst).b).is_none();
        let (true, &[Operand::Value(result)]) = (divides || shifts || is_open, function.results(inst)) else {
            return Ok(own);
        };
        let source = function.view_if(inst, view::G_ANYEXT).map(|extension| extension.x);
        let hint = self.hint(result, width).or_else(|| self.hint(source?, width));
        let forms = match (hint, opcode) {
            (Some(hint), _) if hint.bits == own.bits => return Ok(own),
            (None, _) => Vec::new(),
            (Some(hint), op::G_ANYEXT | op::G_LOAD) => {
                let low = self
                    .terms
                    .zext(own.bits, source.map_or_else(|| 8 * function.mems(inst)[0].size, |x| function.ty(x).bits()));
                return Ok(Cell { bits: self.with_low_bits(hint.bits, low), ..own });
            }
            // A larger amount makes poison, so the new code may look at its low bits only.
            _ if shifts => {
                let operands = function.binary(inst);
                let [x, amount] = [
                    self.operand(path, Side::Old, operands.a.into())?,
                    self.operand(path, Side::Old, operands.b.into())?,
                ];
                let how = if opcode == op::G_SHL {
                    Op::Shl
                } else if opcode == op::G_LSHR {
                    Op::LShr
                } else {
                    Op::AShr
                };
                let counted = [width.next_power_of_two().ilog2().max(1), 8, 32];
                let amounts = counted.map(|bits| self.terms.zext(amount.bits, bits));
                amounts.map(|amount| self.terms.shift(how, x.bits, amount)).to_vec()
            }
            _ if divides => {
                let operands = function.binary(inst);
                let [x, divisor] = [
                    self.operand(path, Side::Old, operands.a.into())?,
                    self.operand(path, Side::Old, operands.b.into())?,
                ];
                let is_exact = function[inst].flags.contains(Flags::EXACT) && matches!(opcode, op::G_UDIV | op::G_SDIV);
                if is_exact {
                    let cause = division::lacks_zeros(&mut self.terms, x.bits, divisor.bits);
                    own.poison = self.either(own.poison, cause);
                }
                division::other_forms(&mut self.terms, opcode, is_exact, x.bits, divisor.bits)
            }
            _ => {
                let mut form = |choice| {
                    Going::Ok(self.instantiate(path, Side::Old, inst, template, Some(choice))?.0[template.sets[0].1])
                };
                vec![form(FALSE)?, form(TRUE)?]
            }
        };
        let mut is_hinted = |hint: &Cell| {
            forms.contains(&hint.bits)
                || !shifts && forms.iter().any(|&form| self.lemmas.are_equal(&self.terms, hint.bits, form))
        };
        Ok(hint.filter(&mut is_hinted).map_or(own, |hint| Cell { bits: hint.bits, ..own }))
    }
}
