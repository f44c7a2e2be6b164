//! What a program is: targets, opcodes, operands, bytes, text and code objects.
//!
//! Every kind of input becomes a [`Module`], a memory image with its kernels. Text is assembled
//! first, so that text and bytes are decoded into a [`Program`] by the same path.

mod assembler;
mod convention;
mod descriptor;
mod dual;
mod encoding;
mod entry;
mod error;
mod functions;
mod idioms;
mod image;
mod instruction;
mod legality;
mod limits;
mod listing;
mod load;
mod metadata;
mod module;
mod object;
pub mod opaque;
mod opcode;
mod operand;
mod origin;
mod pass_report;
pub mod paste;
mod polling;
mod program;
mod reach;
mod registers;
pub mod signature;
mod slot;
mod spelling;
mod sync;
mod syntax;
mod target;
mod text;
mod unit;

pub use convention::{CallingConvention, ImplicitInput};
pub use descriptor::Descriptor;
pub use dual::DualViolation;
pub use encoding::{Encoded, UnusedSource};
pub use entry::{Boundary, Entry, Exit};
pub use error::{Error, Invalid, Place};
pub use functions::EntryName;
pub use idioms::Idioms;
pub use instruction::{CachePolicy, Dpp, DualHalf, ImageControl, Instruction, Modifiers};
pub use limits::check_program_size;
pub use listing::symbol;
pub use load::LoadOptions;
pub use metadata::{Argument, ArgumentKind, Metadata, PointerAccess, Promises};
pub use module::Module;
pub use object::is_binary;
pub use opcode::{Class, Family, Feature, Flags, Format, Opcode, OpcodeInfo, Relation, Type, Update};
pub use operand::{Dword, File, Operand, Part, Reg, Special, WaveSize};
pub use origin::{SourceFile, SourceLine};
pub use pass_report::{PassReport, Remark};
pub use polling::Poll;
pub use program::{Image, Program, Source, Statement};
pub use registers::{ModeWrite, RegSet, set_bits};
pub use spelling::{closest, suggestion};
pub use sync::{Delay, DelayAlu, DepCtr, Wait, message};
pub use target::{CounterLimits, Hazard, RegisterFile, RegisterFileOverride, Target};
pub use text::decode_text;
