//! LLVM's machine IR, as llc-22 prints it at any stage after instruction selection.
//!
//! A [`Module`] is a file, and a [`Function`] one function of it, with virtual or physical
//! registers. LLVM's opcodes are mapped onto the one opcode table by rule, so an instruction whose
//! registers are all physical converts to an [`Instruction`](wavesim_isa::Instruction).
//!
//! The reader does not depend on indentation, and takes a bare body or one of llc's debug dumps.
//! Bundles are flattened and debug instructions dropped; all else is written back as it was read.

mod body;
mod convert;
mod document;
mod error;
mod form;
mod function;
mod header;
mod inst;
mod kernel;
mod lanes;
mod memory;
mod names;
mod operand;
mod print;
mod pseudo;
mod register;
mod shape;

pub use document::{Module, is_mir};
pub use error::{Error, Problem};
pub use form::{Field, Form};
pub use function::{Block, Function, Successor, VirtualRegister};
pub use header::StackObject;
pub use inst::{Inst, Op};
pub use kernel::KernelInfo;
pub use lanes::{Lanes, Span};
pub use memory::{Access, AddressSpace};
pub use operand::{Operand, RegFlags, RegOperand, Symbol, SymbolPart};
pub use pseudo::Pseudo;
pub use register::{RegClass, Register, VReg};
