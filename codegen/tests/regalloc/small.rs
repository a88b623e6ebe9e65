//! The target of `small.pat`, and a quick way to write its functions.

use tinsel_codegen::regalloc::{Allocator, GroupOrder, Groups, Mode, Request};
use tinsel_ir::analysis::Flow;
use tinsel_ir::mir::{
    Access, Align, Block, Cursor, Entity, Function, Inst, MemOperand, Module, Opcode, Operand, Origin, Position,
    Signature, Value,
};
use tinsel_ir::tables::{ClassId, Features, OperandKind, PhysReg, UnitSet};
use tinsel_ir::text::Printer;
use tinsel_ir::verify::{Phase, verify};
use tinsel_ir::{Machine, Result, op as generic};

tinsel_macros::rules!(in "" with tinsel_ir::tables; "tests/regalloc/small.pat");

pub const MODES: [Mode; 2] = [Mode::Fast, Mode::Optimizing];
pub const BANKS: [ClassId; 4] = [class::GPR, class::SPR, class::DPR, class::QPR];
pub const LOADS: [Opcode; 4] = [op::LDRR, op::LDRS, op::LDRD, op::LDRQ];
pub const STORES: [Opcode; 4] = [op::STRR, op::STRS, op::STRD, op::STRQ];
pub const SHOWS: [Opcode; 4] = [op::SHOWR, op::SHOWS, op::SHOWD, op::SHOWQ];
pub const CONSTANTS: [Opcode; 4] = [op::CONSTR, op::CONSTS, op::CONSTD, op::CONSTQ];

pub fn machine() -> Machine {
    Machine::new(&RULES, Features::EMPTY)
}

pub fn units(regs: &[PhysReg]) -> UnitSet {
    regs.iter().fold(UnitSet::EMPTY, |all, &reg| all | RULES.units(reg))
}

/// What a call changes.
pub fn scratch() -> UnitSet {
    units(&[reg::R0, reg::R1, reg::R2, reg::R7, reg::FLAGS, reg::Q0, reg::Q1])
}

/// The place in [`BANKS`] of the class that has a register.
pub fn bank_of(reg: PhysReg) -> usize {
    BANKS.iter().position(|&bank| RULES.class(bank).members.contains(reg)).unwrap()
}

pub fn access(direction: Access, bank: usize) -> MemOperand {
    MemOperand::new(direction, RULES.class(BANKS[bank]).ty.bytes(), Align::of(4))
}

/// A way for an allocation to be wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    LosesSpills,
    SpillsAnotherRegister,
    ReloadsAnotherSlot,
    ReloadsHalf,
    ReloadChangesFlags,
    JumpsElsewhere,
}

impl Fault {
    /// Spoils an instruction that the allocator has added.
    fn put_in(self, function: &mut Function, inst: Inst) {
        let (opcode, first) = (function.opcode(inst), function.operands(inst).first().and_then(|first| first.reg()));
        let (is_spill, is_reload) = (STORES.contains(&opcode), LOADS.contains(&opcode));
        match self {
            Fault::LosesSpills if is_spill => function.remove(inst),
            Fault::SpillsAnotherRegister if is_spill && first == Some(reg::R1) => {
                function.set(inst, op::view::STRR.a, reg::R2)
            }
            Fault::ReloadsAnotherSlot if is_reload => {
                function.set(inst, op::view::LDRR.base, function.slots.keys().next_back().unwrap());
            }
            Fault::ReloadsHalf if is_reload && first == Some(reg::D0) => {
                function[inst].opcode = op::LDRS;
                function.set(inst, op::view::LDRS.d, reg::S0);
                function.mems_mut(inst)[0].size = 4;
            }
            Fault::ReloadChangesFlags if is_reload => {
                Cursor::before(function, inst).emit(op::CMP, 1, &[reg::FLAGS.into(), reg::R0.into(), reg::R0.into()]);
            }
            Fault::JumpsElsewhere if opcode == op::B => {
                let second = function.blocks().nth(1).unwrap();
                function.set(inst, op::view::B.to, second);
            }
            _ => {}
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Setup {
    pub reserved: UnitSet,
    /// Runs of loads or of stores ask for this.
    pub order: Option<GroupOrder>,
    pub fault: Option<Fault>,
}

impl Setup {
    pub fn allocate(&self, allocator: &mut Allocator, function: &mut Function, mode: Mode, verify: bool) -> Result<()> {
        let allocatable = machine().allocatable(function).without(self.reserved);
        let (saved, groups) =
            (allocatable.without(scratch()), &|function: &_, groups: &mut _| self.groups(function, groups));
        let request = Request { machine: machine(), allocatable, saved, groups, mode, verify };
        let old_count = function.inst_count();
        let allocation = allocator.allocate(function, &mut Flow::default(), &request)?;
        if let Some(fault) = self.fault {
            let insts = function.blocks().flat_map(|block| function.insts(block));
            let added: Vec<_> = insts.filter(|inst| inst.index() >= old_count).collect();
            added.into_iter().for_each(|inst| fault.put_in(function, inst));
        }
        allocation.check(function)
    }

    fn groups(&self, function: &Function, groups: &mut Groups) {
        let Some(order) = self.order else { return };
        for block in function.blocks() {
            let insts: Vec<_> = function.insts(block).collect();
            for run in insts.chunk_by(|&a, &b| function.opcode(a) == function.opcode(b)) {
                if LOADS.contains(&function.opcode(run[0])) || STORES.contains(&function.opcode(run[0])) {
                    groups.add(order, run.iter().map(|&inst| (inst, 0)));
                }
            }
        }
    }
}

/// A function being written.
#[derive(Clone)]
pub struct Code {
    pub module: Module,
    pub function: Function,
    pub at: Position,
}

impl Code {
    pub fn new() -> Code {
        let mut module = Module::default();
        let mut function = Function::new(module.declare("f"), Signature::default());
        let entry = function.new_block();
        function.append_block(entry);
        Code { module, function, at: Position::End(entry) }
    }

    pub fn block(&mut self) -> Block {
        let block = self.function.new_block();
        self.function.append_block(block);
        block
    }

    /// Goes on in a block, and returns the one that it leaves.
    pub fn enter(&mut self, block: Block) -> Block {
        match std::mem::replace(&mut self.at, Position::End(block)) {
            Position::End(left) => left,
            Position::Before(inst) => self.function.block_of(inst).unwrap(),
        }
    }

    pub fn value(&mut self, class: ClassId) -> Value {
        let value = self.function.new_value(RULES.class(class).ty);
        self.function.set_class(value, class);
        value
    }

    pub fn emit(&mut self, opcode: Opcode, results: usize, operands: &[Operand]) -> Inst {
        let inst = self.function.insert(self.at, opcode, results, operands, Origin::UNKNOWN);
        for (opcodes, direction) in [(LOADS, Access::Load), (STORES, Access::Store)] {
            if let Some(bank) = opcodes.iter().position(|&other| other == opcode) {
                self.function.set_mems(inst, &[access(direction, bank)]);
            }
        }
        inst
    }

    /// An instruction with no results.
    pub fn run(&mut self, opcode: Opcode, inputs: &[Operand]) -> Inst {
        self.emit(opcode, 0, inputs)
    }

    /// An instruction with one result.
    pub fn compute(&mut self, opcode: Opcode, inputs: &[Operand]) -> Operand {
        let OperandKind::Register(class) = RULES.inst(opcode).operands[0].kind else { panic!("it has no result") };
        let result = self.value(class).into();
        self.emit(opcode, 1, &[&[result], inputs].concat());
        result
    }

    pub fn copy(&mut self, to: impl Into<Operand>, from: impl Into<Operand>) {
        self.emit(generic::COPY, 1, &[to.into(), from.into()]);
    }

    /// The contents of a machine register.
    pub fn take(&mut self, reg: PhysReg) -> Operand {
        let value = self.value(BANKS[bank_of(reg)]);
        self.copy(value, reg);
        value.into()
    }

    pub fn call(&mut self, opcode: Opcode, arguments: &[(PhysReg, Operand)]) {
        arguments.iter().for_each(|&(reg, value)| self.copy(reg, value));
        let reads = units(&arguments.iter().map(|argument| argument.0).collect::<Vec<_>>());
        self.run(opcode, &[0.into(), Operand::reads(reads), Operand::writes(scratch())]);
    }

    pub fn give(&mut self, value: Operand) {
        self.copy(reg::R0, value);
        self.run(op::RET, &[Operand::reads(units(&[reg::R0]))]);
    }

    /// A phi whose inputs [`Code::feed`] adds.
    pub fn phi(&mut self, class: ClassId) -> Operand {
        let result = self.value(class).into();
        self.emit(generic::G_PHI, 1, &[result]);
        result
    }

    pub fn feed(&mut self, phi: Operand, inputs: &[(Operand, Block)]) {
        let phi = self.function.def(phi.value().unwrap()).unwrap();
        self.function.set_phi_inputs(phi, inputs.iter().map(|input| (input.0.value().unwrap(), input.1)));
    }

    pub fn verify(&self, phase: Phase) {
        if let Err(error) = verify(&self.function, &self.module, &machine(), phase) {
            panic!("{error:?}\n{}", self.text());
        }
    }

    pub fn allocate(&self, allocator: &mut Allocator, setup: &Setup, mode: Mode, check: bool) -> Result<Code> {
        let mut code = self.clone();
        setup.allocate(allocator, &mut code.function, mode, check)?;
        Ok(code)
    }

    pub fn text(&self) -> String {
        Printer::new(&self.module, &RULES).with_lasting_numbers().function(&self.function)
    }
}
