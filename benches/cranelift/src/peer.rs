//! Builds and compiles with Cranelift, reusing its contexts as its documentation advises.

use anyhow::{Result, anyhow};
use cranelift_codegen::Context;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    AbiParam, ExtFuncData, ExternalName, FuncRef, Function, InstBuilder, MemFlagsData, Signature, UserExternalName,
    Value,
};
use cranelift_codegen::isa::{self, CallConv};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};

use crate::Job;
use crate::plan::{Input, Operation, Statement, VARIABLES};

pub fn of_plans(plans: &[Vec<Statement>], level: &str, allocator: &str) -> Result<Job<'static>> {
    let mut flags = settings::builder();
    for (name, value) in [("opt_level", level), ("regalloc_algorithm", allocator), ("enable_verifier", "false")] {
        flags.set(name, value)?;
    }
    let isa = isa::lookup_by_name("aarch64-unknown-linux-gnu")?.finish(settings::Flags::new(flags))?;
    let (mut context, mut scratch) = (Context::new(), FunctionBuilderContext::new());
    let build = |plan: &Vec<Statement>| {
        let mut built = Function::with_name_signature(Default::default(), signature(3));
        let mut builder = FunctionBuilder::new(&mut built, &mut scratch);
        let name = ExternalName::user(builder.func.declare_imported_user_function(UserExternalName::new(0, 0)));
        let signature = builder.import_signature(signature(2));
        let callee = builder.import_function(ExtFuncData { name, signature, colocated: true, patchable: false });
        function(&mut builder, callee, plan);
        builder.finalize(isa.frontend_config());
        built
    };
    let functions: Vec<_> = plans.iter().map(build).collect();
    Ok(Box::new(move || {
        let compile = |function| {
            context.clear();
            context.func.clone_from(function);
            let code = context.compile(&*isa, &mut Default::default()).map_err(|error| anyhow!("{}", error.inner))?;
            Ok(code.code_buffer().len())
        };
        functions.iter().map(compile).sum()
    }))
}

pub fn signature(params: usize) -> Signature {
    let word = AbiParam::new(I64);
    Signature { params: vec![word; params], returns: vec![word], call_conv: CallConv::SystemV }
}

pub fn function(builder: &mut FunctionBuilder, callee: FuncRef, body: &[Statement]) {
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    builder.seal_block(entry);
    let params = builder.block_params(entry).to_vec();
    let variables = [(); VARIABLES].map(|()| builder.declare_var(I64));
    variables.iter().enumerate().for_each(|(index, &variable)| builder.def_var(variable, params[1 + index % 2]));
    Frame { variables, pointer: params[0], callee }.statements(builder, body);
    let terms = variables.map(|variable| builder.use_var(variable));
    let sum = terms[1..].iter().fold(terms[0], |sum, &term| builder.ins().iadd(sum, term));
    builder.ins().return_(&[sum]);
}

struct Frame {
    variables: [Variable; VARIABLES],
    pointer: Value,
    callee: FuncRef,
}

impl Frame {
    fn input(&self, builder: &mut FunctionBuilder, input: Input) -> Value {
        match input {
            Input::Variable(variable) => builder.use_var(self.variables[variable.0]),
            Input::Constant(number) => builder.ins().iconst(I64, number),
        }
    }

    fn statements(&self, builder: &mut FunctionBuilder, body: &[Statement]) {
        body.iter().for_each(|statement| self.statement(builder, statement));
    }

    fn statement(&self, builder: &mut FunctionBuilder, statement: &Statement) {
        let variables = &self.variables;
        match *statement {
            Statement::Compute { to, operation, a, b } => {
                let (a, b) = (builder.use_var(variables[a.0]), self.input(builder, b));
                let value = match operation {
                    Operation::Add => builder.ins().iadd(a, b),
                    Operation::Subtract => builder.ins().isub(a, b),
                    Operation::Multiply => builder.ins().imul(a, b),
                    Operation::And => builder.ins().band(a, b),
                    Operation::Xor => builder.ins().bxor(a, b),
                    Operation::ShiftLeft => builder.ins().ishl(a, b),
                };
                builder.def_var(variables[to.0], value);
            }
            Statement::Load { to, offset } => {
                let value = builder.ins().load(I64, MemFlagsData::trusted(), self.pointer, offset);
                builder.def_var(variables[to.0], value);
            }
            Statement::Store { from, offset } => {
                let value = builder.use_var(variables[from.0]);
                builder.ins().store(MemFlagsData::trusted(), value, self.pointer, offset);
            }
            Statement::Call { to, arguments } => {
                let arguments = arguments.map(|argument| builder.use_var(variables[argument.0]));
                let call = builder.ins().call(self.callee, &arguments);
                builder.def_var(variables[to.0], builder.inst_results(call)[0]);
            }
            Statement::If { a, b, ref then, ref otherwise } => {
                let [yes, no, join] = [(); 3].map(|()| builder.create_block());
                let (a, b) = (builder.use_var(variables[a.0]), self.input(builder, b));
                let is_less = builder.ins().icmp(IntCC::SignedLessThan, a, b);
                builder.ins().brif(is_less, yes, &[], no, &[]);
                for (block, body) in [(yes, then), (no, otherwise)] {
                    builder.switch_to_block(block);
                    builder.seal_block(block);
                    self.statements(builder, body);
                    builder.ins().jump(join, &[]);
                }
                builder.switch_to_block(join);
                builder.seal_block(join);
            }
            Statement::Repeat { counter, ref body } => {
                let [head, done] = [(); 2].map(|()| builder.create_block());
                builder.ins().jump(head, &[]);
                builder.switch_to_block(head);
                self.statements(builder, body);
                let (count, step) = (builder.use_var(variables[counter.0]), builder.ins().iconst(I64, -1));
                let count = builder.ins().iadd(count, step);
                builder.def_var(variables[counter.0], count);
                builder.ins().brif(count, head, &[], done, &[]);
                builder.seal_block(head);
                builder.switch_to_block(done);
                builder.seal_block(done);
            }
        }
    }
}
