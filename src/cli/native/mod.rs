//! `tinsel run --native`.
#![expect(unsafe_code)]

mod start_up;

use std::ffi::{CString, c_char};
use std::io::Write;
use std::path::PathBuf;

use tinsel::builder::Memory;
use tinsel::codegen::emit::Output;
use tinsel::mir::{Function, Linkage, Passing};
use tinsel::simulator::Datum;
use tinsel::{Compiler, Error, Jit, Level, Module, Signature, Ty};

use super::{Failure, run};

/// Neither name can be C's.
const ENTRY: &str = "tinsel.entry";
const CALLER: &str = "tinsel.caller";

/// It ends the process, as the program would.
pub fn run(arguments: &run::Arguments, libraries: &[PathBuf]) -> Result<(), Failure> {
    let (input, compiler) = arguments.input.open_for_host()?;
    let inputs = input.program(&compiler.clone().stop_after("input"))?.outcomes(Output::Object);
    let inputs: Vec<_> = inputs.map_err(|error| input.failure(&error))?.into_iter().map(|read| read.function).collect();
    let mut program = input.program(&compiler)?;
    let entry = &inputs[arguments.find_entry(program.module(), &inputs)?];
    let values = values(entry, arguments).map_err(Failure::usage)?;
    // The entry may be local to its file.
    let module = program.module_mut();
    let alias = module.declare(ENTRY);
    module[alias].definition = tinsel::mir::Definition::Alias(entry.symbol, 0);
    (module[alias].kind, module[alias].linkage) = (module[entry.symbol].kind, Linkage::External);

    // It outlives the functions that the program registers with `atexit`.
    let jit = Box::leak(Box::new(Jit::new()));
    for library in libraries {
        // SAFETY: the user has asked for its code to run.
        unsafe { jit.load_library(library) }.map_err(Failure::usage)?;
    }
    start_up::bind_static_parts(jit, program.module()).map_err(Failure::usage)?;
    let added = jit.add(&mut program);
    input.conclude(&program, added)?;
    add_caller(jit, &entry.signature, &values).map_err(|error| input.failure(&error.at(entry.origin)))?;

    let mut bits = vec![0u128; entry.signature.results.len()];
    // SAFETY: the caller has this signature and writes one element for each result. The rest is the user's program.
    unsafe {
        let caller: unsafe extern "C" fn(*mut u128) = jit.function(CALLER).map_err(Failure::usage)?;
        start_up::prepare(&jit.take_destructors());
        jit.take_constructors().into_iter().for_each(|constructor| constructor());
        caller(bits.as_mut_ptr());
        start_up::flush_output();
    }
    let results = entry.signature.results.iter().zip(&bits).map(|(result, &bits)| Datum::from_bits(result.ty, bits));
    let _ = writeln!(std::io::stderr(), "{} {}", arguments.entry, run::returned(&Vec::from_iter(results)));
    std::process::exit(bits.first().filter(|_| arguments.entry == "main").map_or(0, |&status| status as i32))
}

/// The bits of each argument.
fn values(entry: &Function, arguments: &run::Arguments) -> tinsel::Result<Vec<u128>> {
    let (name, texts, signature) = (&arguments.entry, &arguments.arguments, &entry.signature);
    let is_in_memory = |passing| matches!(passing, Passing::ByValue(_) | Passing::ResultAddress);
    if signature
        .params
        .iter()
        .chain(&signature.results)
        .any(|param| param.ty.bits() > 128 || is_in_memory(param.passing))
    {
        return Err(Error::new(format!("`{name}` takes or returns a struct in memory, or a value of over 128 bits"))
            .note("call it from another function"));
    }
    let string = |text: &String| CString::new(&**text).unwrap_or_default().into_raw();
    let table = |strings: Vec<*mut c_char>| [strings, vec![std::ptr::null_mut()]].concat().leak().as_ptr();
    let types: Vec<_> = signature.params.iter().map(|param| param.ty).collect();
    if name == "main" && matches!(types[..], [_, list] | [_, list, _] if list.is_pointer()) {
        let list = table([name].into_iter().chain(texts).map(string).collect());
        let all = [texts.len() + 1, list.expose_provenance(), start_up::environment()];
        return Ok(all.into_iter().take(types.len()).map(|word| word as u128).collect());
    }
    arguments.check_count(&types)?;
    let value = |(&ty, text): (&Ty, &String)| match ty.is_pointer() {
        true => Ok(string(text).expose_provenance() as u128),
        false => Datum::parse(ty, text).map(|datum| datum.bits()),
    };
    types.iter().zip(texts).map(value).collect()
}

/// Adds a function that calls the entry with these values, and writes its results to an array of `u128`.
fn add_caller(jit: &mut Jit, signature: &Signature, values: &[u128]) -> tinsel::Result<()> {
    let (compiler, mut module) = (Compiler::host()?.level(Level::None), Module::default());
    let (entry, own) = (module.declare_function(ENTRY), Signature::new([compiler.pointer_type()?], []));
    let caller = module.define_function(CALLER, own)?.build(|builder| {
        let mut arguments = Vec::new();
        for (param, &bits) in signature.params.iter().zip(values) {
            let bits = builder.constant_bits(Ty::S128, &[bits as u64, (bits >> 64) as u64])?;
            let bits = builder.resize(tinsel::op::G_ZEXT, Ty::scalar(param.ty.bits()), bits)?;
            arguments.push(builder.reinterpret(param.ty, bits)?);
        }
        for (index, result) in (0..).zip(builder.call(entry, signature.clone(), &arguments)?) {
            let address = builder.offset(builder.param(0)?, index * size_of::<u128>() as i64)?;
            builder.store(result, address, Memory::natural(Ty::S128))?;
        }
        builder.ret(&[])
    })?;
    jit.add(compiler.program(module, vec![caller])?)
}
