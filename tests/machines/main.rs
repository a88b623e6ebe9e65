//! Small machines that have what no shipped one has. Their code runs on the simulator after every pass.
//!
//! `tests/rules/prove/` proves their rules.

mod assembler;
mod large;
mod riscv;
mod target;
mod x86;
