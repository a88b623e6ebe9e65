//! `tinsel run`.

use std::io::Write;
use std::path::PathBuf;

use tinsel::codegen::Compiled;
use tinsel::codegen::emit::Output;
use tinsel::mir::{Function, Structor, Symbol};
use tinsel::simulator::{Datum, Fault, FaultKind, Image, Program, Simulator};
use tinsel::{Compiler, Error, Module, Ty};

use super::{Failure, input, output};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pub input: input::Arguments,
    /// The function to call
    #[arg(long, value_name = "NAME", default_value = "main")]
    pub entry: String,
    /// Its arguments: numbers, vectors such as '<1, 2>', or text for a pointer
    #[arg(value_name = "ARG", allow_negative_numbers = true)]
    pub arguments: Vec<String>,
    /// Run the code as it is after a pass; `input` runs it as it was read
    #[arg(long, value_name = "PASS")]
    stop_after: Option<String>,
    /// Give up after this many steps
    #[arg(long, value_name = "N", default_value_t = 1_000_000_000)]
    max_steps: u64,
    /// Stop where poison or undefined bits decide a branch or an address
    #[arg(long)]
    strict: bool,
    /// Run it on this machine, with its C library
    #[arg(long, conflicts_with_all = ["stop_after", "max_steps", "strict", "target", "relocation_model"])]
    native: bool,
    /// A shared library in which to look for symbols too
    #[arg(long, value_name = "FILE.so", requires = "native")]
    library: Vec<PathBuf>,
}

impl Arguments {
    /// The index of the function to call.
    pub fn find_entry(&self, module: &Module, functions: &[Function]) -> Result<usize, Failure> {
        let names = functions.iter().map(|function| module.name(function.symbol));
        names.clone().position(|name| name == self.entry.as_bytes()).ok_or_else(|| {
            let names = Vec::from_iter(names.take(20).map(String::from_utf8_lossy)).join(", ");
            let hint = format!("choose one with `--entry`; the file defines: {names}");
            Failure::usage(Error::new(format!("there is no function `{}`", self.entry)).note(hint))
        })
    }

    pub fn check_count(&self, types: &[Ty]) -> tinsel::Result<()> {
        if types.len() == self.arguments.len() {
            return Ok(());
        }
        let types = Vec::from_iter(types.iter().map(Ty::to_string)).join(", ");
        Err(Error::new(format!("`{}` takes ({types}), so give one argument for each", self.entry)))
    }
}

pub fn returned(results: &[Datum]) -> String {
    format!("returned {}", Vec::from_iter(results.iter().map(Datum::to_string)).join(", ")).trim_end().to_owned()
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    if arguments.native {
        return cfg_select! {
            target_os = "linux" => super::native::run(arguments, &arguments.library),
            _ => Compiler::host().map(drop).map_err(Failure::usage),
        };
    }
    let (input, compiler) = arguments.input.open()?;
    let inputs = input.program(&compiler.clone().stop_after("input"))?.outcomes(Output::Object);
    let inputs: Vec<_> = inputs.map_err(|error| input.failure(&error))?.into_iter().map(|read| read.function).collect();
    let compiled = input.program(&arguments.stop_after.iter().fold(compiler, Compiler::stop_after))?;
    let outcomes = input.conclude(&compiled, compiled.outcomes(Output::Assembly))?;
    let (module, name) = (compiled.module(), &arguments.entry);
    let index = arguments.find_entry(module, &inputs)?;
    let (entry, Compiled { machine, phase, .. }) = (&inputs[index], &outcomes[index].compiled);
    let functions: Vec<_> = outcomes.iter().map(|outcome| outcome.function.clone()).collect();
    let image = Image::new(module, &inputs, *machine).map_err(|fault| input.failure(&fault.into()))?;
    let (image, program) = (image.with_target(compiled.target()), Program::new(functions, *phase));
    let mut simulator = Simulator::new(&image, &program).with_step_limit(arguments.max_steps).strict(arguments.strict);
    let values = values(&mut simulator, entry, arguments).map_err(Failure::usage)?;

    let results = call_each(&mut simulator, in_order(&module.constructors)).and_then(|()| {
        let results = simulator.call(entry.symbol, &values)?;
        call_each(&mut simulator, in_order(&module.destructors).rev()).map(|()| results)
    });
    output::print(simulator.take_output())?;
    let ending = match results {
        Ok(results) => returned(&results),
        Err(fault) if let FaultKind::Exit(status) = fault.kind() => format!("exited with status {status}"),
        Err(fault) => return Err(input.failure(&fault.into())),
    };
    let count = simulator.instructions();
    let _ =
        writeln!(std::io::stderr(), "{name} {ending} after {count} instruction{}", if count == 1 { "" } else { "s" });
    Ok(())
}

fn in_order(structors: &[Structor]) -> impl DoubleEndedIterator<Item = Symbol> {
    let mut sorted = structors.to_vec();
    sorted.sort_by_key(|structor| structor.priority);
    sorted.into_iter().map(|structor| structor.function)
}

fn call_each(simulator: &mut Simulator, mut functions: impl Iterator<Item = Symbol>) -> Result<(), Fault> {
    functions.try_for_each(|function| simulator.call(function, &[]).map(drop))
}

fn values(simulator: &mut Simulator, entry: &Function, arguments: &Arguments) -> tinsel::Result<Vec<Datum>> {
    let (name, texts) = (&arguments.entry, &arguments.arguments);
    let types: Vec<_> = entry.signature.params.iter().map(|param| param.ty).collect();
    let string =
        |simulator: &mut Simulator, ty: Ty, text: &str| simulator.buffer(ty, &[text.as_bytes(), &[0]].concat());
    if let [count, pointer] = types[..]
        && name == "main"
        && pointer.is_pointer()
    {
        let mut table = Vec::new();
        for text in [name].into_iter().chain(texts) {
            table.extend(&string(simulator, pointer, text)?.bits().to_le_bytes()[..pointer.bytes() as usize]);
        }
        table.resize(table.len() + pointer.bytes() as usize, 0);
        return Ok(vec![Datum::from_bits(count, texts.len() as u128 + 1), simulator.buffer(pointer, &table)?]);
    }
    arguments.check_count(&types)?;
    let value = |(&ty, text): (&Ty, &String)| {
        if ty.is_pointer() { Ok(string(simulator, ty, text)?) } else { Datum::parse(ty, text) }
    };
    types.iter().zip(texts).map(value).collect()
}
