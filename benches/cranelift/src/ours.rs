//! Builds and compiles with the Tinsel that the enclosing module names.

use std::num::NonZeroUsize;

use super::tinsel::builder::{self, FunctionBuilder, Memory};
use super::tinsel::mir::{Align, Symbol, Value};
use super::tinsel::{Compiler, IntPred, Language, Level, Module, Program, Result, Signature, Ty, op};
use crate::Job;
use crate::plan::{Input, Operation, Statement, VARIABLES};

fn compiler(optimizes: bool) -> Compiler {
    let level = if optimizes { Level::Speed } else { Level::None };
    Compiler::new().target("aarch64-linux-gnu").level(level).threads(NonZeroUsize::MIN)
}

fn job(program: Program<'_>) -> Job<'_> {
    Box::new(move || Ok(program.machine_code()?.iter().map(|code| code.bytes().len()).sum()))
}

pub fn of_plans(plans: &[Vec<Statement>], optimizes: bool) -> Result<Job<'static>> {
    let mut module = Module::default();
    let callee = module.declare_function("callee");
    let signature = Signature::new([Ty::pointer(0, 64), Ty::S64, Ty::S64], [Ty::S64]);
    let build = |(index, plan): (usize, &Vec<Statement>)| {
        module.define_function(format!("f{index}"), signature.clone())?.build(|builder| function(builder, callee, plan))
    };
    let functions = plans.iter().enumerate().map(build).collect::<Result<_>>()?;
    compiler(optimizes).program(module, functions).map(job)
}

/// LLVM IR is read anew for each compilation, so it goes by way of machine IR, which is read once.
pub fn of_llvm_ir(text: &[u8]) -> Result<Job<'static>> {
    let mir = compiler(false).stop_after("input").read(Language::LlvmIr, text)?.mir()?;
    compiler(false).read(Language::Mir, mir.leak().as_bytes()).map(job)
}

pub fn function(builder: &mut FunctionBuilder, callee: Symbol, body: &[Statement]) -> Result<()> {
    let variables = [(); VARIABLES].map(|()| builder.variable(Ty::S64));
    for (index, &variable) in variables.iter().enumerate() {
        builder.set(variable, builder.param(1 + index % 2)?)?;
    }
    let frame = Frame { variables, pointer: builder.param(0)?, callee };
    frame.statements(builder, body)?;
    let mut sum = builder.get(variables[0])?;
    for &variable in &variables[1..] {
        let term = builder.get(variable)?;
        sum = builder.binary(op::G_ADD, sum, term)?;
    }
    builder.ret(&[sum])
}

struct Frame {
    variables: [builder::Variable; VARIABLES],
    pointer: Value,
    callee: Symbol,
}

impl Frame {
    fn input(&self, builder: &mut FunctionBuilder, input: Input) -> Result<Value> {
        match input {
            Input::Variable(variable) => builder.get(self.variables[variable.0]),
            Input::Constant(number) => builder.constant(Ty::S64, number),
        }
    }

    fn statements(&self, builder: &mut FunctionBuilder, body: &[Statement]) -> Result<()> {
        body.iter().try_for_each(|statement| self.statement(builder, statement))
    }

    fn statement(&self, builder: &mut FunctionBuilder, statement: &Statement) -> Result<()> {
        let (variables, memory) = (&self.variables, Memory::aligned(Align::of(8)));
        match *statement {
            Statement::Compute { to, operation, a, b } => {
                let opcode = match operation {
                    Operation::Add => op::G_ADD,
                    Operation::Subtract => op::G_SUB,
                    Operation::Multiply => op::G_MUL,
                    Operation::And => op::G_AND,
                    Operation::Xor => op::G_XOR,
                    Operation::ShiftLeft => op::G_SHL,
                };
                let (a, b) = (builder.get(variables[a.0])?, self.input(builder, b)?);
                let value = builder.binary(opcode, a, b)?;
                builder.set(variables[to.0], value)
            }
            Statement::Load { to, offset } => {
                let address = builder.offset(self.pointer, offset.into())?;
                let value = builder.load(Ty::S64, address, memory)?;
                builder.set(variables[to.0], value)
            }
            Statement::Store { from, offset } => {
                let (value, address) = (builder.get(variables[from.0])?, builder.offset(self.pointer, offset.into())?);
                builder.store(value, address, memory)
            }
            Statement::Call { to, arguments: [a, b] } => {
                let arguments = [builder.get(variables[a.0])?, builder.get(variables[b.0])?];
                let results = builder.call(self.callee, Signature::new([Ty::S64; 2], [Ty::S64]), &arguments)?;
                builder.set(variables[to.0], results[0])
            }
            Statement::If { a, b, ref then, ref otherwise } => {
                let [yes, no, join] = [(); 3].map(|()| builder.new_block());
                let (a, b) = (builder.get(variables[a.0])?, self.input(builder, b)?);
                let is_less = builder.compare(IntPred::Slt, a, b)?;
                builder.branch(is_less, yes, no)?;
                for (block, body) in [(yes, then), (no, otherwise)] {
                    builder.start_block(block)?;
                    self.statements(builder, body)?;
                    builder.jump(join)?;
                }
                builder.start_block(join)
            }
            Statement::Repeat { counter, ref body } => {
                let [head, done] = [(); 2].map(|()| builder.new_block());
                builder.jump(head)?;
                builder.start_block(head)?;
                self.statements(builder, body)?;
                let count = builder.get(variables[counter.0])?;
                let count = builder.binary_imm(op::G_ADD, count, -1)?;
                builder.set(variables[counter.0], count)?;
                let goes_on = builder.compare_imm(IntPred::Ne, count, 0)?;
                builder.branch(goes_on, head, done)?;
                builder.start_block(done)
            }
        }
    }
}
