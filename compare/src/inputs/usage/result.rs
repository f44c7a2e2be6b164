//! What the analysis finds: a name for each input, and how the program uses it.

use std::collections::BTreeMap;

use wavesim_isa::signature::Home;

use super::graph::Cell;
use super::uses::Uses;
use crate::inputs::params::hash;
use crate::spec::Element;

/// Identifies an input. A pointer is identified by the origin of its high word, since offsets are added to the low
/// one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// The pointer to the arguments.
    Kernarg,
    Register(Cell),
    /// The word at a fixed offset from a pointer.
    Field(Box<Origin>, i32),
    /// All the memory that a pointer leads to.
    Data(Box<Origin>),
    Lds,
    /// A buffer at a fixed address: one that the user maps, or an undefined symbol.
    Fixed(u64),
    /// The memory behind any pointer that could not be traced to an input.
    Untraced,
}

impl Origin {
    /// The word that holds part of an argument of a function.
    pub fn of_home(home: Home) -> Origin {
        Origin::Register(match home {
            Home::Register(reg) => Cell::of(reg, 0),
            Home::Stack(offset) => Cell::Spill(offset as i32 & !3),
        })
    }

    pub fn field(&self, offset: i32) -> Origin {
        Origin::Field(Box::new(self.clone()), offset)
    }

    /// The register or word that lies `words` above this one.
    pub fn beside(&self, words: i8) -> Option<Origin> {
        Some(match self {
            Origin::Register(Cell::Scalar(index)) => Origin::Register(Cell::Scalar(index.checked_add_signed(words)?)),
            Origin::Register(Cell::Vector(index)) => Origin::Register(Cell::Vector(index.checked_add_signed(words)?)),
            Origin::Register(Cell::Spill(at)) => Origin::Register(Cell::Spill(at.checked_add(4 * i32::from(words))?)),
            Origin::Field(pointer, offset) => pointer.field(offset.checked_add(4 * i32::from(words))?),
            _ => return None,
        })
    }

    /// A number that identifies the input in every run, from which its random values are derived.
    pub fn key(&self) -> u64 {
        match self {
            Origin::Kernarg => 1,
            Origin::Lds => 2,
            Origin::Register(Cell::Scalar(index)) => hash(3, (*index).into()),
            Origin::Register(Cell::Vector(index)) => hash(4, (*index).into()),
            Origin::Register(Cell::Spill(offset)) => hash(7, *offset as u64),
            Origin::Register(_) | Origin::Untraced => 5,
            Origin::Fixed(address) => hash(6, *address),
            Origin::Field(pointer, offset) => hash(pointer.key(), *offset as u64),
            Origin::Data(pointer) => !pointer.key(),
        }
    }

    pub fn data(&self) -> Origin {
        Origin::Data(Box::new(self.clone()))
    }
}

/// How the programs use one input.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    pub uses: Uses,
    /// The constants that it is compared with.
    pub constants: Vec<u32>,
    /// For memory, the size in bytes of the narrowest load from it.
    pub narrowest: Option<u32>,
    /// For memory, the size in bytes of the first program's widest access to it, rounded down to a power of two.
    pub widest_in_before: Option<u32>,
    /// For memory, the alignment without which the first program's scalar loads and atomics would go wrong.
    pub alignment_in_before: u32,
    /// For memory, whether anything is stored to it.
    pub is_written: bool,
    /// For memory, the float types that are stored to it, and whether anything else is.
    pub(super) stored: (Uses, bool),
    /// For memory, whether an atomic or a load with `glc` goes to it.
    pub is_coherent: bool,
    /// For a per-lane address, the accesses that are made relative to it.
    pub footprint: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub offset: i32,
    pub bytes: u32,
    pub stores: bool,
}

impl Usage {
    /// The type of what is stored, if that is always the result of float arithmetic.
    pub fn stored_float(&self) -> Option<Element> {
        self.stored.0.float().filter(|_| !self.stored.1)
    }
}

/// How one or more programs use their inputs. The uses of all the programs are merged.
#[derive(Debug, Default)]
pub struct UsageAnalysis {
    pub inputs: BTreeMap<Origin, Usage>,
    /// Every constant that something is compared with.
    pub constants: Vec<u32>,
    /// The registers in which the first program, a fragment, leaves floats.
    pub float_results: BTreeMap<Cell, Uses>,
    /// Whether the workgroup's id is read, in each dimension.
    pub reads_group_id: [bool; 3],
}

static UNUSED: Usage = Usage {
    uses: Uses::empty(),
    constants: Vec::new(),
    narrowest: None,
    widest_in_before: None,
    alignment_in_before: 0,
    is_written: false,
    stored: (Uses::empty(), false),
    is_coherent: false,
    footprint: Vec::new(),
};

impl UsageAnalysis {
    /// How an input is used. One that the programs never read has no uses.
    pub fn of(&self, origin: &Origin) -> &Usage {
        // No input leads to a fixed address, so the accesses to it are among those that could not be traced.
        let is_fixed = matches!(origin, Origin::Data(pointer) if matches!(**pointer, Origin::Fixed(_)));
        self.inputs.get(if is_fixed { &Origin::Untraced } else { origin }).unwrap_or(&UNUSED)
    }

    /// The words that are loaded from fixed offsets of a pointer, in order.
    pub fn fields(&self, pointer: &Origin) -> impl Iterator<Item = (i32, &Usage)> {
        let fields = self.inputs.range(pointer.field(i32::MIN)..=pointer.field(i32::MAX));
        fields.filter_map(|(origin, usage)| match origin {
            Origin::Field(_, offset) => Some((*offset, usage)),
            _ => None,
        })
    }
}
