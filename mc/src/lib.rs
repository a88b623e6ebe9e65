//! Turns allocated functions into an ELF object or GNU assembly, by the `asm` and `bits` of their instructions.
//!
//! Each thread takes functions through an [`Emitter`]. [`write_object`] or [`write_assembly`] then joins them with the
//! module's data. GNU `as` makes the same section contents from the assembly as the object has, and so does
//! [`assemble`].

mod assembler;
mod assembly;
mod attributes;
mod bounds;
mod buffer;
mod compiled;
mod debug;
mod descriptions;
mod elf;
mod elf_file;
mod emitter;
mod encode;
mod foreign;
mod format;
mod forms;
#[doc(hidden)]
pub mod guards;
#[doc(hidden)]
pub mod immediates;
mod inline_asm;
mod layout;
mod leb128;
#[cfg(feature = "loader")]
pub mod loader;
mod modifiers;
mod moves;
mod names;
mod object;
#[doc(hidden)]
pub mod operands;
mod output;
mod pools;
mod print;
mod recent;
mod referent;
mod sections;
mod spot;
mod table;
mod unwind;

pub use assembler::{Assembled, assemble};
pub use assembly::write_assembly;
pub use bounds::most_bytes;
pub use compiled::{CompiledFunction, Relocation, StackUsage};
pub use elf::{write_object, write_object_with};
pub use emitter::Emitter;
pub use output::Output;
pub use referent::Referent;
