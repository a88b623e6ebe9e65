//! End-to-end tests: programs go from clang through Tinsel and GNU `ld`, and run under QEMU.
//!
//! `docs/testing.md` describes the suites.

mod abi;
mod assembler;
mod boards;
mod builtins;
mod case;
mod corpus;
mod csmith;
mod handlers;
mod instructions;
mod limits;
mod loops;
mod merging;
mod names;
mod objects;
mod page;
mod programs;
mod random_ir;
mod signatures;
mod torture;
mod toy;
mod translator;

use libtest_mimic::Arguments;
use std::process::ExitCode;

fn main() -> anyhow::Result<ExitCode> {
    // The longest cases come first, so that no thread is left alone with one at the end.
    let suites = [
        corpus::cases(),
        programs::cases()?,
        torture::cases()?,
        assembler::cases(),
        instructions::cases(),
        abi::cases()?,
        boards::cases(),
        merging::cases()?,
        loops::cases()?,
        csmith::cases()?,
        random_ir::cases()?,
        builtins::cases()?,
        toy::cases()?,
        limits::cases(),
        translator::cases()?,
        page::cases(),
        names::cases(),
        objects::cases()?,
        handlers::cases(),
    ];
    Ok(libtest_mimic::run(&Arguments::from_args(), suites.into_iter().flatten().collect()).exit_code())
}
