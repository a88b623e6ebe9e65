//! `tinsel select`.

use tinsel::selector::Tracing;

use super::{Failure, input, output};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: input::Arguments,
    /// Say where each rule is, and why those that nearly fired did not
    #[arg(long)]
    explain: bool,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let (input, compiler) = arguments.input.open()?;
    let compiler = compiler.stop_after("select");
    let program = input.program(&compiler.tracing(if arguments.explain { Tracing::Explain } else { Tracing::Off }))?;
    let text = if arguments.explain { program.explained_mir(input.source()) } else { program.mir() };
    output::print(input.conclude(&program, text)?)
}
