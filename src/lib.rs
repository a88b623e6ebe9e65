//! Table-driven instruction selection, with complete back ends.
//!
//! A frontend declares symbols in a [`Module`], builds each [`Function`], and hands both to a [`Compiler`]. Text in
//! one of the built-in [`Language`]s goes through [`Compiler::read`]. Either way the result is a [`Program`], which
//! gives an object file, assembly or machine IR.
//!
//! ```
//! use tinsel::{Compiler, Language};
//!
//! let text = "define i32 @scale(i32 %a, i32 %b) {
//!     %shifted = shl i32 %b, 2
//!     %sum = add i32 %a, %shifted
//!     ret i32 %sum
//! }";
//! let compiler = Compiler::new().target("thumbv7em-none-eabihf").cpu("cortex-m4");
//! let assembly = compiler.read(Language::LlvmIr, text.as_bytes())?.assembly()?;
//! assert!(assembly.contains("lsl #2"));
//! # Ok::<(), tinsel::Error>(())
//! ```

mod backends;
mod choice;
pub mod codegen;
mod compiler;
mod coverage;
#[cfg(feature = "rule-compiler")]
pub mod dsl;
mod explain;
#[cfg(feature = "golden")]
pub mod golden;
mod host;
#[cfg(feature = "jit")]
mod jit;
mod language;
mod place;
mod program;
#[cfg(feature = "rule-compiler")]
mod rule_files;
pub mod selector;
#[cfg(feature = "simulator")]
pub mod simulator;
mod systems;

pub use compiler::Compiler;
pub use coverage::Coverage;
#[cfg(feature = "jit")]
pub use jit::Jit;
pub use language::Language;
pub use place::SourceText;
#[cfg(feature = "prover")]
pub use program::Validation;
pub use program::{Outcome, Program};
#[cfg(feature = "rule-compiler")]
pub use rule_files::RuleFiles;
pub use tinsel_ir::mir::{Function, Module, Signature, Ty};
pub use tinsel_ir::{Error, FloatPred, IntPred, Level, Ordering, Result, builder, c, debug, mir, op};
pub use tinsel_patterns::rules;

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
mod embedding_manual {}

#[cfg(doctest)]
#[doc = include_str!("../docs/debugging.md")]
#[doc = include_str!("../docs/unwinding.md")]
mod debugging_manual {}

#[cfg(all(doctest, feature = "jit", target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
#[doc = include_str!("../docs/jit.md")]
mod jit_manual {}
