//! Where the arguments and results of a function or a shader live.
//!
//! A [`Declaration`] is what LLVM IR says of a function. Lowering it by its calling convention gives a [`Signature`],
//! which has a home for every scalar. The rules are those of LLVM 22, and the tests hold them against llc.

mod declaration;
mod lower;

pub use declaration::{Convention, DataType, Declaration, Extension, Member, Parameter, Passing, ScalarType};

use std::ops::Range;

use crate::convention::ImplicitInput;
use crate::operand::{Part, Reg};

/// The inputs and outputs of a function or a shader. Vectors and aggregates are taken apart into their scalars.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub convention: Convention,
    /// In the order of the declaration. A result that is too large for the registers adds a first argument, which
    /// points to where the result goes.
    pub arguments: Vec<Scalar>,
    /// The results that come back in registers.
    pub results: Vec<Scalar>,
    /// The implicit inputs that the caller provides.
    pub implicit_inputs: Vec<(ImplicitInput, Reg)>,
    /// The bytes of arguments that lie above the stack pointer at the call.
    pub stack_bytes: u32,
}

/// One integer, float or pointer that is passed or returned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scalar {
    /// The name for reports, such as `%x` or `%v[2]`.
    pub name: String,
    pub ty: ScalarType,
    /// How an integer fills the rest of its last word. With no extension, those bits are padding.
    pub extension: Option<Extension>,
    /// One for each 32 bits, from the lowest. There is none for an input that a pixel shader does not ask for.
    pub homes: Vec<Home>,
    /// For a pointer, the alignment in bytes that it is promised to have. It is 1 if nothing is promised.
    pub align: u32,
    /// For a pointer, whether the compiler may assume that it overlaps no other.
    pub is_restrict: bool,
    /// For a pointer that is `sret`, `byref` or `byval`, what it points to.
    pub pointee: Option<DataType>,
    /// For an integer, the values that it may have, if others would give poison.
    pub range: Option<Range<i128>>,
}

/// The place of up to 32 bits of a scalar, which start at its lowest bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    /// One register, or the half of one that holds an element of a vector of 16-bit values.
    Register(Reg),
    /// An offset in bytes from the stack pointer at the call.
    Stack(u32),
}

/// One home of a scalar, and the bits of the aligned word around it that the scalar defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word {
    pub home: Home,
    pub mask: u32,
}

impl Word {
    /// The position of the scalar's bits in the word.
    pub fn shift(&self) -> u32 {
        self.mask.trailing_zeros()
    }
}

impl Scalar {
    /// Its homes, each with the bits that have a meaning there. In memory, a value fills whole bytes.
    pub fn words(&self) -> impl Iterator<Item = Word> + '_ {
        self.homes.iter().zip((0..).step_by(32)).map(|(&home, first)| {
            let bits = (self.defined_bits() - first).min(32);
            let (bits, shift) = match home {
                Home::Register(reg) => (bits, if reg.part == Part::Hi { 16 } else { 0 }),
                Home::Stack(offset) => (bits.next_multiple_of(8), offset % 4 * 8),
            };
            Word { home, mask: u32::MAX >> (32 - bits) << shift }
        })
    }

    /// How many of the bits in its homes have a meaning. The rest are padding.
    pub fn defined_bits(&self) -> u32 {
        if self.extension.is_some() { self.ty.bits().next_multiple_of(32) } else { self.ty.bits() }
    }

    /// The whole registers among its homes.
    pub fn registers(&self) -> impl Iterator<Item = Reg> + '_ {
        self.homes.iter().filter_map(|home| match *home {
            Home::Register(reg) => Some(Reg { part: Part::Whole, ..reg }),
            Home::Stack(_) => None,
        })
    }
}

impl Signature {
    /// The registers that hold arguments, in order and each once.
    pub fn argument_registers(&self) -> Vec<Reg> {
        registers_of(&self.arguments)
    }

    /// The registers that hold results, in order and each once.
    pub fn result_registers(&self) -> Vec<Reg> {
        registers_of(&self.results)
    }
}

fn registers_of(scalars: &[Scalar]) -> Vec<Reg> {
    let mut registers: Vec<Reg> = scalars.iter().flat_map(Scalar::registers).collect();
    registers.dedup();
    registers
}
