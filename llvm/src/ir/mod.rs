//! LLVM IR as a typed syntax tree.
//!
//! [`Module::read`] turns a text into [`Function`]s and [`Variable`]s. It takes the IR of current LLVM and the typed
//! pointers of older versions, and it verifies no more than it needs to give each value a type. A [`Signature`] and a
//! [`Global`] are views of that tree, with the parts that machine code depends on.

mod atomic;
mod attributes;
mod declaration;
mod function;
mod global;
mod idioms;
mod instruction;
mod module;
mod read;
mod signature;
mod types;

pub use atomic::{Ordering, Scope};
pub use attributes::{Attachment, Attribute, Attributes};
pub use function::{Block, BlockId, Body, Function, LocalId, Parameter};
pub use global::{Global, Variable};
pub use instruction::{
    Access, AtomicOp, BinaryOp, Call, CastOp, Flags, FloatOp, FloatPredicate, Instruction, IntPredicate, Opcode,
    Operand, Value,
};
pub use module::Module;
pub use read::ReadError;
pub use signature::Signature;
pub use types::{Struct, Type};
pub use wavesim_isa::signature::ScalarType;
