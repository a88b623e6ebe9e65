//! One IR for generic and target instructions. Entities are 32-bit indices into flat arrays.

mod asm;
mod cursor;
pub(crate) mod entity;
mod exceptions;
mod function;
mod mem;
mod module;
mod operand;
mod signature;

pub use asm::{AsmOperand, AsmOperandKind, InlineAsm};
pub use cursor::Cursor;
pub use entity::{Asm, Block, CallSite, Entity, EntityVec, Helper, Inst, JumpTable, Origin, Slot, Symbol, Value};
pub use exceptions::Clause;
pub use function::{
    Attributes, Binary, Call, Compactor, Fills, Function, HelperSymbol, InstData, LoadOrStore, Mir, Position, SlotData,
    SlotKind, StackProtector, Unary, sign_extend,
};
#[doc(hidden)]
pub use function::{OperandsPlace, PROBE_STEP};
#[doc(hidden)]
pub use mem::address_operand;
pub use mem::{Access, Align, MemOperand, Object, Tbaa, TbaaTag, TbaaType, ValueRange, is_block_operation};
pub use module::{
    Comdat, Data, Definition, Linkage, Module, Objection, Piece, Structor, SymbolData, SymbolKind, TargetOptions,
    TlsModel, Visibility,
};
pub use operand::Operand;
pub use signature::{CallData, Convention, Extension, Inlining, Param, Passing, Signature};
pub use tinsel_tables::{Flags, Opcode, Ty};
