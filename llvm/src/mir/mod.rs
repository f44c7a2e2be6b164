//! LLVM's machine IR, as llc-22 prints it at any stage after instruction selection.
//!
//! A [`Module`] is a file, and a [`Function`] is one machine function in it, with virtual or physical registers. There
//! is no second opcode table for MIR: rules map LLVM's opcode names and operand lists onto the table in `wavesim-isa`
//! (see [`Form`]). An instruction whose registers are all physical therefore converts to an
//! [`Instruction`](wavesim_isa::Instruction).
//!
//! The reader does not depend on indentation, which pasted MIR has often lost, and also takes a bare body or a
//! `-print-after` dump. Bundles are flattened and debug instructions are dropped. Everything else is written back as it
//! was read.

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
mod paste;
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
