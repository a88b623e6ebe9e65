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
    let text = match arguments.explain {
        true => input.program(&compiler.tracing(Tracing::Explain))?.explained_mir(input.source()),
        false => input.program(&compiler)?.mir(),
    };
    output::print(text.map_err(|error| input.failure(&error))?)
}
