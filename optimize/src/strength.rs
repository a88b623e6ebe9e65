//! Gives the addresses in an innermost loop pointers of their own, and counts down where nothing else needs the counter.

use smallvec::SmallVec;
use tinsel_ir::analysis::Flow;
use tinsel_ir::analysis::flow::Level;
use tinsel_ir::insts::{home, input_values, props};
use tinsel_ir::mir::{Block, Cursor, Flags, Function, Inst, Operand, Position, Ty, Value};
use tinsel_ir::op::view;
use tinsel_ir::tables::Props;
use tinsel_ir::{Context, IntPred, Result, op};
use tinsel_pipeline::Pass;

use crate::{Atom, Counter, ExitTest, Induction, Linear, Recurrence};

const MAX_GROUPS: usize = 16;
const MAX_ACCESSES: usize = 64;
/// A longer loop, or one that calls, is taken to have no register to spare.
const SHORT_LOOP: usize = 80;
const SPARE_REGISTERS: i32 = 2;
/// The instructions that each iteration may pay for a register that is not spare.
const SPILL_COST: f32 = 2.0;

struct Access {
    inst: Inst,
    block: Block,
    transfer: Transfer,
    /// From the group's `address`.
    offset: i64,
}

/// Accesses whose addresses are a constant apart.
struct Group {
    /// That of the first access.
    address: Linear,
    recurrence: Recurrence,
    accesses: SmallVec<[Access; 2]>,
}

/// What goes away when some uses do.
#[derive(Default)]
struct Savings {
    lost_uses: SmallVec<[(Value, u32); 16]>,
    /// For each iteration.
    instructions: f32,
    registers: i32,
}

impl Savings {
    fn uses_left(&self, function: &Function, value: Value) -> u32 {
        function.uses(value) - self.lost_uses.iter().find(|lost| lost.0 == value).map_or(0, |lost| lost.1)
    }
}

/// How an instruction's user takes it, which decides whether it costs anything.
#[derive(Clone, Copy)]
enum Role {
    Address { scales: u64 },
    Index { scales: u64 },
    Addend,
    Other,
}

/// An instruction's one access, whose address is its first pointer after what it loads or stores.
#[derive(Clone, Copy)]
struct Transfer {
    ty: Ty,
    address: Value,
    /// The position of the address among the operands.
    index: usize,
}

impl Transfer {
    /// Any generic load or store, and whatever else moves vectors: a target's own may move several.
    fn of(function: &Function, inst: Inst) -> Option<Transfer> {
        let is_plain = matches!(function.opcode(inst), op::G_LOAD | op::G_ZEXTLOAD | op::G_SEXTLOAD | op::G_STORE);
        let mut values = function.resolved_operands(inst).map_while(Operand::value).enumerate();
        let ty = function.ty(values.next().filter(|_| function.mems(inst).len() == 1)?.1);
        let (index, address) = values.find(|&(_, value)| !function.ty(value).is_vector())?;
        (is_plain || ty.is_vector() && function.ty(address).is_pointer()).then_some(Transfer { ty, address, index })
    }
}

struct Reducer<'a> {
    context: &'a Context<'a>,
    flow: &'a Flow,
    induction: &'a Induction,
    spare_registers: i32,
}

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    let (function, context, flow) = pass.parts();
    let rules = context.rules();
    flow.require(Level::Loops, function, rules);
    let mut inductions = Induction::find(function, &flow.cfg, &flow.loops);
    if crate::counters::simplify(function, flow, &mut inductions) {
        inductions = Induction::find(function, &flow.cfg, &flow.loops);
    }
    for induction in inductions {
        if induction.counters.is_empty() || flow.cfg.successors(induction.entry).len() != 1 {
            continue;
        }
        flow.require(Level::Frequencies, function, rules);
        let insts = || induction.blocks.iter().flat_map(|&block| function.insts(block));
        let is_tight =
            insts().count() > SHORT_LOOP || insts().any(|inst| props(function, inst, rules).contains(Props::CALL));
        let spare_registers = if is_tight { 0 } else { SPARE_REGISTERS };
        Reducer { context, flow, induction: &induction, spare_registers }.reduce(function);
    }
    Ok(())
}

impl Reducer<'_> {
    fn reduce(&mut self, function: &mut Function) {
        let mut groups = self.groups(function);
        // A machine may add narrower values, and yet have no other arithmetic on them.
        let least_bits = self.context.machine.abi().pointer.bits().min(32);
        for counter in &self.induction.counters {
            if function.ty(counter.phi).bits() < least_bits {
                continue;
            }
            let follows = |group: &mut Group| group.address.factor(Atom::Value(counter.phi)) != 0;
            let own: Vec<Group> = groups.extract_if(.., follows).collect();
            let test = self.test_of(function, counter);
            if !self.replace_counter(function, counter, &own, test.as_ref()) {
                for group in &own {
                    if self.pays(self.savings(function, std::slice::from_ref(group)), std::slice::from_ref(group)) {
                        self.give_pointer(function, group);
                    }
                }
                test.inspect(|test| self.test_next(function, counter, test));
            }
        }
    }

    fn runs_each_time(&self, block: Block) -> bool {
        self.flow.dominators.dominates(block, self.induction.latch)
    }

    /// The accesses whose addresses are computed from a counter, rather than being one.
    fn groups(&self, function: &Function) -> Vec<Group> {
        let (induction, loops) = (self.induction, &self.flow.loops);
        let insts = induction.blocks.iter().flat_map(|&block| function.insts(block).map(move |inst| (inst, block)));
        let mut groups = Vec::<Group>::new();
        let accesses = insts.filter_map(|(inst, block)| Some((inst, block, Transfer::of(function, inst)?)));
        for (inst, block, transfer) in accesses.take(MAX_ACCESSES) {
            let Some(address) = induction.expand(function, loops, transfer.address) else { continue };
            if matches!(address.terms(), [] | [(_, 1)]) {
                continue;
            }
            let (least, most) = self.context.machine.addressing(transfer.ty).offsets;
            let offset_in = |group: &Group| address.constant().wrapping_sub(group.address.constant());
            let is_near = |group: &&mut Group| {
                group.address.terms() == address.terms() && (least..=most).contains(&offset_in(group))
            };
            if let Some(group) = groups.iter_mut().find(is_near) {
                group.accesses.push(Access { inst, block, transfer, offset: offset_in(group) });
            } else if let Some(recurrence) = induction.recurrence(function, loops, &address)
                && recurrence.step.as_constant() != Some(0)
                && groups.len() < MAX_GROUPS
            {
                groups.push(Group {
                    address,
                    recurrence,
                    accesses: smallvec::smallvec![Access { inst, block, transfer, offset: 0 }],
                });
            }
        }
        groups
    }

    /// The test for equality, made in every iteration, that ends the loop by a counter.
    fn test_of(&self, function: &Function, counter: &Counter) -> Option<ExitTest> {
        let dominators = std::iter::successors(Some(self.induction.latch), |&block| self.flow.dominators.parent(block));
        let blocks = dominators.take_while(|&block| self.flow.loops.contains(self.induction.id, block));
        blocks.take(MAX_GROUPS).filter_map(|block| self.induction.exit_test(function, &self.flow.loops, block)).find(
            |test| {
                test.predicate == IntPred::Ne
                    && [counter.phi, counter.next].contains(&test.tested)
                    && function.uses(function.result(test.compare)) == 1
            },
        )
    }

    fn savings(&self, function: &Function, groups: &[Group]) -> Savings {
        let mut savings = Savings::default();
        for access in groups.iter().flat_map(|group| &group.accesses) {
            let role = Role::Address { scales: self.context.machine.addressing(access.transfer.ty).scales };
            self.drop_use(function, access.transfer.address, role, &mut savings);
        }
        savings
    }

    /// Its depth is bounded by that of the expansion of the address.
    fn drop_use(&self, function: &Function, value: Value, role: Role, savings: &mut Savings) {
        match savings.lost_uses.iter_mut().find(|lost| lost.0 == value) {
            Some(lost) => lost.1 += 1,
            None => savings.lost_uses.push((value, 1)),
        }
        let Some((def, block)) = function.def(value).zip(home(function, value)) else { return };
        let opcode = function.opcode(def);
        if savings.uses_left(function, value) > 0 || matches!(opcode, op::G_CONSTANT | op::G_FRAME_INDEX) {
            return;
        }
        if opcode == op::G_GLOBAL_VALUE || self.induction.is_outside(function, &self.flow.loops, value) {
            savings.registers += 1;
            return;
        }
        if opcode == op::G_PHI {
            return;
        }
        let constant = function.constant(function.binary(def).b);
        let (cost, inner) = match (opcode, role, constant) {
            (op::G_PTR_ADD, Role::Address { .. }, Some(_)) | (op::G_SHL, Role::Addend, _) => (0.0, Role::Other),
            (op::G_PTR_ADD, Role::Address { scales }, None) if scales != 0 => (0.0, Role::Index { scales }),
            (op::G_SHL, Role::Index { scales }, Some(by)) if scales >> by & 1 != 0 => (0.0, Role::Other),
            (op::G_MUL, Role::Addend, _) => (0.5, Role::Other),
            (op::G_PTR_ADD | op::G_ADD | op::G_SUB | op::G_OR, _, None) => (1.0, Role::Addend),
            _ => (1.0, Role::Other),
        };
        savings.instructions += cost * self.flow.frequency(block) / self.flow.frequency(self.induction.blocks[0]);
        input_values(function, def).for_each(|input| self.drop_use(function, input, inner, savings));
    }

    /// The access that can move a group's pointer as it goes.
    fn mover<'g>(&self, group: &'g Group) -> Option<&'g Access> {
        let step = group.recurrence.step.as_constant()?;
        let can_move = |access: &&Access| {
            let (least, most) = self.context.machine.addressing(access.transfer.ty).steps;
            self.runs_each_time(access.block) && (least..=most).contains(&step)
        };
        let needs_offset = |access: &&Access| group.recurrence.start.constant().wrapping_add(access.offset) != 0;
        group.accesses.iter().rev().filter(can_move).min_by_key(needs_offset)
    }

    /// Whether pointers for some groups cost less than they save. If so, it counts their registers as taken.
    fn pays(&mut self, savings: Savings, groups: &[Group]) -> bool {
        let additions = groups.iter().filter(|group| self.mover(group).is_none()).count();
        let variable_steps = groups.iter().filter(|group| group.recurrence.step.as_constant().is_none()).count();
        let registers = (groups.len() + variable_steps) as i32 - savings.registers;
        let least_gain = if self.context.prefers_size() { 0.9 } else { 0.4 };
        let spills = (registers - self.spare_registers).max(0);
        let pays = savings.instructions - additions as f32 - SPILL_COST * spills as f32 >= least_gain;
        if pays {
            self.spare_registers -= registers - spills;
        }
        pays
    }

    /// Does without a counter, if it serves only addresses and the exit test and that pays.
    fn replace_counter(
        &mut self,
        function: &mut Function,
        counter: &Counter,
        groups: &[Group],
        test: Option<&ExitTest>,
    ) -> bool {
        let Some(increment) = increment_of(function, counter) else { return false };
        let mut savings = self.savings(function, groups);
        let is_used_once =
            |value| savings.uses_left(function, value) == 1 + u32::from(test.is_some_and(|test| test.tested == value));
        let counts_down = test.is_some_and(|test| test.tested == counter.next && test.bound.as_constant() == Some(0));
        if !is_used_once(counter.phi) || !is_used_once(counter.next) || counts_down {
            return false;
        }
        // A count that ends at zero needs no comparison, and takes over the bound's register.
        savings.instructions += 1.0;
        savings.registers += i32::from(test.is_none_or(|test| test.bound.as_constant().is_none()));
        if !self.pays(savings, groups) {
            return false;
        }
        groups.iter().for_each(|group| self.give_pointer(function, group));
        test.inspect(|test| self.count_down(function, test));
        if let Some(phi) = function.def(counter.phi).filter(|_| function.uses(counter.next) == 1) {
            function.remove_with_dead_inputs(phi, self.context.rules());
            debug_assert!(function.block_of(increment).is_none());
        }
        true
    }

    /// Adds a counter whose increment stands at `position`, and returns its phi and its next value.
    fn add_counter(
        &self,
        function: &mut Function,
        ty: Ty,
        start: &Linear,
        step: &Linear,
        position: Position,
    ) -> [Value; 2] {
        let Induction { entry, latch, .. } = *self.induction;
        let pointer = if ty.is_pointer() { ty } else { Ty::pointer(0, ty.bits()) };
        let before_loop = Position::before_terminators(function, entry, self.context.rules());
        let mut cursor = Cursor::new(function, before_loop);
        let start = start.emit(&mut cursor, ty, pointer);
        if step.as_constant().is_some() {
            cursor.position = position;
        }
        let step = step.emit(&mut cursor, ty.to_integer(), pointer);
        let phi = cursor.function.new_value(ty);
        cursor.position = position;
        let next = cursor.binary(if ty.is_pointer() { op::G_PTR_ADD } else { op::G_ADD }, phi, step);
        let header = self.induction.blocks[0];
        cursor.position = cursor.function.first_inst(header).map_or(Position::End(header), Position::Before);
        cursor.emit(op::G_PHI, 1, &[phi.into(), start.into(), entry.into(), next.into(), latch.into()]);
        [phi, next]
    }

    fn give_pointer(&self, function: &mut Function, group: &Group) {
        let rules = self.context.rules();
        let anchor = self.mover(group).map_or(0, |access| access.offset);
        let mut start = group.recurrence.start.clone();
        start.add_constant(anchor);
        let ty = function.ty(group.accesses[0].transfer.address);
        let end = Position::before_terminators(function, self.induction.latch, rules);
        let [pointer, _] = self.add_counter(function, ty, &start, &group.recurrence.step, end);
        for access in &group.accesses {
            let address = Cursor::before(function, access.inst).offset(pointer, access.offset - anchor);
            self.set_input(function, access.inst, access.transfer.index, address);
        }
    }

    fn set_input(&self, function: &mut Function, inst: Inst, index: usize, new: Value) {
        let (old, rules) = (function.operand(inst, index).value(), self.context.rules());
        function.set_operand(inst, index, new.into());
        if let Some(def) = old.and_then(|old| function.def(old)).filter(|&def| function.is_dead(def, rules)) {
            function.remove_with_dead_inputs(def, rules);
        }
    }

    /// Tests the distance to the bound instead, which wraps round exactly as the counter did.
    fn count_down(&self, function: &mut Function, test: &ExitTest) {
        let ty = function.ty(test.tested).to_integer();
        let mut start = test.bound.clone().plus(&test.start, -1);
        start.add_constant(test.step);
        let step = Linear::number(ty.bits(), test.step.wrapping_abs().wrapping_neg());
        let start = start.times(test.step.signum());
        let [_, left] = self.add_counter(function, ty, &start, &step, Position::Before(test.branch));
        let predicate = function.view(test.compare, view::G_ICMP).p;
        let condition = Cursor::before(function, test.branch).compare_imm(predicate, left, 0);
        self.set_input(function, test.branch, view::G_BRCOND.c.index(), condition);
    }

    /// Tests a counter's next value in place of its present one, so that the two can share a register.
    fn test_next(&self, function: &mut Function, counter: &Counter, test: &ExitTest) {
        let Some(increment) = increment_of(function, counter) else { return };
        let comes_first = |(from, to)| self.flow.dominators.dominates(from, to);
        if test.tested == counter.phi
            && function.block_of(increment).zip(function.block_of(test.branch)).is_some_and(comes_first)
            && let Some(bound) = test.bound.as_constant()
        {
            // The last increment had no reader, and so could overflow.
            function[increment].flags = Flags::NONE;
            let predicate = function.view(test.compare, view::G_ICMP).p;
            let mut cursor = Cursor::before(function, test.branch);
            let condition = cursor.compare_imm(predicate, counter.next, bound.wrapping_add(test.step));
            self.set_input(function, test.branch, view::G_BRCOND.c.index(), condition);
        }
    }
}

/// The one addition that steps a counter.
fn increment_of(function: &Function, counter: &Counter) -> Option<Inst> {
    let adds = |&def: &Inst| matches!(function.opcode(def), op::G_ADD | op::G_PTR_ADD);
    function.def(counter.next).filter(adds).filter(|&def| function.inputs(def).contains(&Operand::Value(counter.phi)))
}
