//! What a gfx1100 program is: opcodes, operands, bytes, text, code objects and MIR.
//!
//! Every kind of input becomes a [`Module`], a memory image with its kernels. Text is assembled
//! first, so that text and bytes are decoded into a [`Program`] by the same path.

mod error;
mod instruction;
pub mod mir;
mod module;
mod opcode;
mod operand;
mod program;
mod registers;
mod sync;

pub use error::{Error, Place};
pub use instruction::{CachePolicy, Dpp, DualHalf, Instruction, Modifiers};
pub use module::{LoadOptions, Module};
pub use opcode::{Class, Flags, Format, Opcode, OpcodeInfo, Type};
pub use operand::{File, Operand, Part, Reg, Special, WaveSize};
pub use program::{Argument, ArgumentKind, Descriptor, Image, Metadata, Program, Source, SourceLine, Statement};
pub use registers::RegSet;
pub use sync::{Delay, DelayAlu, DepCtr, Wait, message};
