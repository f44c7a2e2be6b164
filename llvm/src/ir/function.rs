//! Functions and their blocks.

use std::ops::Range;

use super::attributes::attached;
use super::{Attachment, Attributes, Instruction, Operand, ReadError, Type};

/// A parameter or the result of an instruction, as an index into [`Body::names`]. The parameters come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LocalId(pub usize);

/// An index into [`Body::blocks`]. The entry block is number 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(pub usize);

/// A `define` or a `declare`.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub result: Type,
    /// All that stands before the result's type: the linkage, the calling convention and the result's attributes.
    pub prefix: Attributes,
    pub parameters: Vec<Parameter>,
    /// The function's own attributes, with those of the groups that it names.
    pub attributes: Attributes,
    pub metadata: Vec<Attachment>,
    /// This is `None` for a `declare`. A body that cannot be read leaves the rest of the module usable.
    pub body: Option<Result<Body, ReadError>>,
    /// Its lines, counted from 0.
    pub lines: Range<usize>,
    /// The text from the calling convention to the end of the parameters, on one line.
    pub(super) prototype: String,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    /// Its name without the `%`. An unnamed one has its number.
    pub name: String,
    pub ty: Type,
    pub attributes: Attributes,
    /// Whether the body names it.
    pub is_used: bool,
}

#[derive(Clone, Debug)]
pub struct Body {
    pub blocks: Vec<Block>,
    /// The name of each local value, without the `%`.
    pub names: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub name: String,
    /// The last one is a terminator, and no other is.
    pub instructions: Vec<Instruction>,
}

impl Function {
    pub fn is_kernel(&self) -> bool {
        self.prefix.names().any(|word| word.ends_with("_kernel"))
    }

    pub fn attached(&self, kind: &str) -> Option<&[Operand]> {
        attached(&self.metadata, kind)
    }

    /// The instructions in the order of the text. There are none unless the function has a body that was read.
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.body.iter().flatten().flat_map(|body| &body.blocks).flat_map(|block| &block.instructions)
    }
}

impl Block {
    pub fn successors(&self) -> &[BlockId] {
        self.instructions.last().map_or(&[], |last| last.opcode.successors())
    }
}
