//! Random functions of the small target: any graph, any pressure, and every kind of operand.

use fastrand::Rng;
use tinsel_codegen::regalloc::GroupOrder;
use tinsel_ir::analysis::{Cfg, Dominators};
use tinsel_ir::mir::{AsmOperand, AsmOperandKind, Block, Entity, InlineAsm, Opcode, Operand, Position, Value};
use tinsel_ir::op as generic;
use tinsel_ir::tables::{ClassId, OperandKind, UnitSet};

use crate::small::*;

#[rustfmt::skip]
const CORE: &[Opcode] = &[
    op::CONSTR, op::ADDR, op::ADDR, op::ADDR, op::ACCR, op::SUBR, op::SHOWR, op::SHOWR, op::LDRR, op::STRR, op::FAR,
    op::MLA, op::MUL, op::EARLY, op::PAIR, op::PAIRS, op::STEP,
];
#[rustfmt::skip]
const FLOAT: &[Opcode] = &[
    op::CONSTS, op::CONSTD, op::CONSTQ, op::ADDS, op::ADDD, op::ADDQ, op::ACCS, op::ACCD, op::SUBD, op::SUBQ, op::SHOWS,
    op::SHOWD, op::SHOWQ, op::LDRS, op::LDRD, op::STRD, op::SPLIT, op::WIDEN, op::JOIN,
];

struct Generator {
    code: Code,
    rng: Rng,
    /// The values whose definitions dominate the position.
    available: Vec<Value>,
    /// How far back among those an input may be.
    reach: usize,
    has_floats: bool,
}

pub fn generate(seed: u64) -> (Code, Setup) {
    let mut rng = Rng::with_seed(seed);
    let setup = Setup {
        reserved: [UnitSet::EMPTY, units(&[reg::R6]), units(&[reg::R5, reg::R6, reg::Q3])][rng.usize(..3)],
        order: [None, Some(GroupOrder::Ascending), Some(GroupOrder::Consecutive)][rng.usize(..3)],
        fault: None,
    };
    let (reach, has_floats) = (2 << rng.usize(..5), rng.bool());
    let mut generator = Generator { code: Code::new(), rng, available: Vec::new(), reach, has_floats };
    generator.function();
    (generator.code, setup)
}

impl Generator {
    fn one_in(&mut self, count: usize) -> bool {
        self.rng.usize(..count) == 0
    }

    fn function(&mut self) {
        let size = 1 << self.rng.usize(..6);
        let (count, length) = (self.rng.usize(1..=size), 2 << self.rng.usize(..4));
        (1..count).for_each(|_| _ = self.code.block());
        (0..count).for_each(|index| self.end_block(index, count));
        self.code.function.attributes.calls_returns_twice = self.one_in(10);
        self.code.function.attributes.optimize_size = self.one_in(4);
        let (mut cfg, mut dominators) = (Cfg::default(), Dominators::default());
        cfg.compute(&self.code.function, &RULES);
        dominators.compute(&self.code.function, &cfg);
        let mut at_end = vec![Vec::new(); count];
        let unreachable = (0..count).map(Block::new).filter(|&block| cfg.position(block).is_none());
        for block in cfg.order().iter().copied().chain(unreachable) {
            let mut above = cfg.order().iter().rev().filter(|&&other| other != block);
            let parent = above.find(|&&other| cfg.position(block).is_some() && dominators.dominates(other, block));
            self.available = at_end[parent.map_or(0, |parent| parent.index())].clone();
            self.fill(block, !cfg.predecessors(block).is_empty(), length);
            at_end[block.index()] = std::mem::take(&mut self.available);
        }
        for &block in cfg.order() {
            for phi in self.code.function.phis(block).collect::<Vec<_>>() {
                let class = self.code.function.class(self.code.function.result(phi)).unwrap();
                let mut inputs = Vec::new();
                for from in (0..count).map(Block::new) {
                    let (function, mut leads_here) = (&self.code.function, false);
                    for inst in function.terminators(from, &RULES) {
                        function.for_each_target(inst, |target| leads_here |= target == block);
                    }
                    if !leads_here {
                        continue;
                    }
                    self.available = at_end[from.index()].clone();
                    self.code.at = Position::before_terminators(&self.code.function, from, &RULES);
                    let input = (self.input(class).value().unwrap(), from);
                    inputs.extend(std::iter::repeat_n(input, 1 + usize::from(self.one_in(10))));
                }
                self.code.function.set_phi_inputs(phi, inputs);
            }
        }
    }

    /// Adds terminators, with a number in place of each value.
    fn end_block(&mut self, index: usize, count: usize) {
        self.code.enter(Block::new(index));
        if index + 1 == count || self.one_in(30) {
            self.code.run(op::RET, &[Operand::reads(units(&[reg::R0]))]);
            return;
        }
        let target = |rng: &mut Rng| {
            let range = if rng.usize(..3) == 0 { 1..count } else { index + 1..count.min(index + 5) };
            Block::new(rng.usize(range))
        };
        match self.rng.usize(..10) {
            0 => {
                let targets = (0..self.rng.usize(1..6)).map(|_| target(&mut self.rng)).collect();
                let table = self.code.function.jump_tables.push(targets);
                self.code.run(if self.rng.bool() { op::SWITCH } else { op::INDIRECT }, &[table.into(), 0.into()]);
                return;
            }
            1..4 => _ = self.code.run(op::BCC, &[target(&mut self.rng).into(), reg::FLAGS.into()]),
            4..7 => _ = self.code.run(op::CBZ, &[target(&mut self.rng).into(), 0.into()]),
            _ => {}
        }
        let next = if self.one_in(5) { target(&mut self.rng) } else { Block::new(index + 1) };
        self.code.run(op::B, &[next.into()]);
    }

    fn fill(&mut self, block: Block, may_have_phis: bool, length: usize) {
        let end = self.code.function.first_inst(block).unwrap();
        self.code.at = Position::Before(end);
        for _ in 0..if may_have_phis { self.rng.usize(..=self.reach.min(6)) } else { 0 } {
            let class = self.class();
            self.available.extend(self.code.phi(class).value());
        }
        if block.index() == 0 {
            for reg in [reg::R0, reg::R1, reg::R2, reg::D0, reg::S2] {
                self.available.extend(self.code.take(reg).value());
            }
            if self.code.function.attributes.calls_returns_twice {
                (0..length).for_each(|_| self.statement(false));
                self.code.call(op::SETJMP, &[]);
            }
        }
        self.code.run(op::MARK, &[(block.index() as i64).into()]);
        (0..self.rng.usize(..=length)).for_each(|_| self.statement(true));
        let input = self.input(class::GPR);
        match self.code.function.opcode(end) {
            op::RET => self.code.copy(reg::R0, input),
            op::BCC => _ = self.code.emit(op::CMP, 1, &[reg::FLAGS.into(), input, input]),
            op::B => {}
            _ => self.code.function.set_operand(end, 1, input),
        }
    }

    fn class(&mut self) -> ClassId {
        let any = if self.has_floats && self.rng.bool() { BANKS[self.rng.usize(1..4)] } else { class::GPR };
        if self.one_in(12) { class::LOW } else { any }
    }

    fn result(&mut self, class: ClassId) -> Operand {
        let value = self.code.value(class);
        self.available.push(value);
        value.into()
    }

    fn input(&mut self, class: ClassId) -> Operand {
        let (function, members) = (&self.code.function, RULES.class(class).members);
        let suits = |value: &&Value| members.includes(RULES.class(function.class(**value).unwrap()).members);
        let choices: Vec<_> = self.available.iter().rev().filter(suits).take(self.reach).copied().collect();
        match self.rng.choice(choices).filter(|_| !self.one_in(25)) {
            Some(value) => value.into(),
            None => {
                let result = self.result(class);
                match self.one_in(8) {
                    true => self.code.emit(generic::G_IMPLICIT_DEF, 1, &[result]),
                    false => {
                        let constant = CONSTANTS[bank_of(RULES.class(class).order[0])];
                        self.code.emit(constant, 1, &[result, self.rng.i64(0..4).into()])
                    }
                };
                result
            }
        }
    }

    fn statement(&mut self, may_jump: bool) {
        match self.rng.usize(..40) {
            0..3 => self.call(may_jump),
            3 => self.assembly(),
            4..7 => self.copy(),
            7 => {
                let [a, b, c] = [(); 3].map(|()| self.input(class::GPR));
                self.code.emit(op::CMP, 1, &[reg::FLAGS.into(), a, b]);
                let result = self.result(class::GPR);
                self.code.emit(op::PICK, 1, &[result, b, c, reg::FLAGS.into()]);
            }
            8 => {
                let opcode = [op::LDRR, op::STRR, op::LDRS][self.rng.usize(..2 + usize::from(self.has_floats))];
                (0..self.rng.usize(2..6)).for_each(|_| self.instruction(opcode));
            }
            _ => {
                let opcodes = if self.has_floats && self.rng.bool() { FLOAT } else { CORE };
                let opcode = opcodes[self.rng.usize(..opcodes.len())];
                self.instruction(opcode);
            }
        }
    }

    fn instruction(&mut self, opcode: Opcode) {
        let info = RULES.inst(opcode);
        let mut operands = vec![Operand::Imm(self.rng.i64(0..4)); info.operands.len()];
        for (index, declared) in info.operands.iter().enumerate().rev() {
            if let OperandKind::Register(class) = declared.kind {
                operands[index] = if index < info.results.into() { self.result(class) } else { self.input(class) };
            }
        }
        self.code.emit(opcode, info.results.into(), &operands);
    }

    fn copy(&mut self) {
        let from = self.class();
        let words = [class::GPR, class::LOW, class::SPR];
        let to = if words.contains(&from) { words[self.rng.usize(..2 + usize::from(self.has_floats))] } else { from };
        let source = self.input(from);
        let result = self.result(to);
        self.code.copy(result, source);
    }

    fn call(&mut self, may_jump: bool) {
        let mut arguments = Vec::new();
        for reg in [reg::R0, reg::R1, reg::R2, reg::S1, reg::D1, reg::Q1] {
            if (self.has_floats || bank_of(reg) == 0) && self.rng.bool() {
                arguments.push((reg, self.input(BANKS[bank_of(reg)])));
            }
        }
        let jumps = may_jump && self.code.function.attributes.calls_returns_twice;
        self.code.call(if jumps { op::LONGJMP } else { op::CALL }, &arguments);
        for reg in [reg::R0, reg::D0, reg::S3] {
            if self.rng.bool() {
                self.available.extend(self.code.take(reg).value());
            }
        }
    }

    fn assembly(&mut self) {
        let (mut asm, mut inputs) = (InlineAsm::default(), Vec::new());
        let outputs = self.rng.u32(0..3);
        for _ in 0..outputs {
            asm.operands.push(AsmOperand::new(AsmOperandKind::Output { early: self.rng.bool() }, "r"));
        }
        for index in 0..self.rng.u32(0..4) {
            let is_tied = index < outputs && self.rng.bool();
            asm.operands
                .push(AsmOperand::new(if is_tied { AsmOperandKind::Tied(index) } else { AsmOperandKind::Input }, "r"));
            inputs.push(self.input(class::GPR));
        }
        if self.rng.bool() {
            inputs.push(Operand::writes(units(&[reg::R1, reg::S1, reg::FLAGS])));
        }
        let mut operands: Vec<_> = (0..outputs).map(|_| self.result(class::GPR)).collect();
        operands.push(Operand::Asm(self.code.function.asms.push(asm)));
        self.code.emit(generic::INLINEASM, outputs as usize, &[operands, inputs].concat());
    }
}
