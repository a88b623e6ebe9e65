//! The least that a frontend does: declare, build, compile and take the result.

use tinsel::builder::FunctionBuilder;
use tinsel::{Compiler, IntPred, Module, Result, Signature, Ty, op};

/// Euclid's algorithm: `while b != 0 { (a, b) = (b, a % b) } return a`.
fn gcd(builder: &mut FunctionBuilder) -> Result<()> {
    let [a, b] = [builder.variable(Ty::S32), builder.variable(Ty::S32)];
    let [test, body, done] = [(); 3].map(|()| builder.new_block());
    builder.set(a, builder.param(0)?)?;
    builder.set(b, builder.param(1)?)?;
    builder.jump(test)?;

    builder.start_block(test)?;
    let (x, y) = (builder.get(a)?, builder.get(b)?);
    let goes_on = builder.compare_imm(IntPred::Ne, y, 0)?;
    builder.branch(goes_on, body, done)?;

    builder.start_block(body)?;
    let rest = builder.binary(op::G_UREM, x, y)?;
    builder.set(a, y)?;
    builder.set(b, rest)?;
    builder.jump(test)?;

    builder.start_block(done)?;
    builder.ret(&[x])
}

fn main() -> Result<()> {
    let mut module = Module::default();
    let function = module.define_function("gcd", Signature::new([Ty::S32; 2], [Ty::S32]))?.build(gcd)?;
    let compiler = Compiler::new().target("thumbv7em-none-eabihf").cpu("cortex-m4");
    print!("{}", compiler.program(module, vec![function])?.assembly()?);
    Ok(())
}
