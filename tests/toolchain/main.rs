//! End-to-end tests: programs go from clang through Tinsel and GNU `ld`, and run under QEMU.
//!
//! `docs/testing.md` describes the suites.

mod abi;
mod assembler;
mod assembly;
mod boards;
mod builtins;
mod c_types;
mod case;
mod cc;
mod cmsis_dsp;
mod contents;
mod corpus;
mod csmith;
mod debugger;
mod dwarf;
mod freertos;
mod handlers;
mod instructions;
mod limits;
mod loader;
mod loops;
mod merging;
mod names;
mod objects;
mod page;
mod programs;
mod random_ir;
mod rust;
mod signatures;
mod stack_usage;
mod torture;
mod toy;
mod translator;

use libtest_mimic::{Arguments, Completion, Trial};
use std::process::ExitCode;

fn main() -> anyhow::Result<ExitCode> {
    // The longest cases come first, so that no thread is left alone with one at the end.
    let long_suites = [
        corpus::cases(),
        programs::cases()?,
        rust::cases()?,
        dwarf::cases(),
        debugger::cases(),
        torture::cases()?,
        assembler::cases(),
        instructions::cases(),
        abi::cases()?,
        c_types::cases()?,
        merging::cases()?,
        loops::cases()?,
        csmith::cases()?,
        random_ir::cases()?,
        builtins::cases()?,
        freertos::cases()?,
        limits::cases(),
    ];
    let short_suites = [
        boards::cases(),
        toy::cases()?,
        translator::cases()?,
        page::cases(),
        loader::cases(),
        names::cases(),
        objects::cases()?,
        handlers::cases(),
        assembly::cases()?,
        cc::cases(),
        stack_usage::cases(),
        cmsis_dsp::cases()?,
    ];
    let arguments = Arguments::from_args();
    let is_asked_for = case::is_ci() || arguments.filter.is_some() || arguments.include_ignored;
    let left_out = |trial: Trial| {
        Trial::ignorable_test(trial.name(), || Ok(Completion::ignored_with("a long suite: name it, or set CI=true")))
    };
    let long = long_suites.into_iter().flatten().map(|trial| if is_asked_for { trial } else { left_out(trial) });
    Ok(libtest_mimic::run(&arguments, long.chain(short_suites.into_iter().flatten()).collect()).exit_code())
}
