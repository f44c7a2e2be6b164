//! What a program does with each of its inputs, found without running it.
//!
//! The program becomes a graph of values. Each input is followed forward for as long as it stays a
//! pointer or an offset, which tells what buffer each load reads and each store writes. Uses
//! (address, loop bound, f16...) are then carried backward to the inputs.
//!
//! This is a guess that only steers the choice of inputs: EXEC is ignored, all of LDS is one value,
//! and where two pointers merge, the accesses count towards the first.

mod access;
mod alu;
mod graph;
mod tracer;
mod uses;

use std::collections::BTreeMap;

use wavesim_isa::Program;

pub use graph::Cell;
use tracer::Tracer;
pub use uses::Uses;

use super::data::hash;
use crate::spec::Element;

/// An input. A pointer goes by the origin of its high word.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// The pointer to the arguments.
    Kernarg,
    Register(Cell),
    /// The word at a fixed offset from a pointer.
    Field(Box<Origin>, i32),
    /// All that is behind a pointer.
    Data(Box<Origin>),
    Lds,
    /// A buffer at a fixed address: one that the user maps, or an undefined symbol.
    Fixed(u64),
    /// Behind a pointer that could not be traced.
    Elsewhere,
}

impl Origin {
    pub fn field(&self, offset: i32) -> Origin {
        Origin::Field(Box::new(self.clone()), offset)
    }

    /// The register or word that lies `words` above this one.
    pub fn beside(&self, words: i8) -> Option<Origin> {
        Some(match self {
            Origin::Register(Cell::Scalar(index)) => Origin::Register(Cell::Scalar(index.checked_add_signed(words)?)),
            Origin::Register(Cell::Vector(index)) => Origin::Register(Cell::Vector(index.checked_add_signed(words)?)),
            Origin::Field(pointer, offset) => pointer.field(offset.checked_add(4 * i32::from(words))?),
            _ => return None,
        })
    }

    /// A number that is the same in every run, to draw the input's values from.
    pub fn key(&self) -> u64 {
        match self {
            Origin::Kernarg => 1,
            Origin::Lds => 2,
            Origin::Register(Cell::Scalar(index)) => hash(3, (*index).into()),
            Origin::Register(Cell::Vector(index)) => hash(4, (*index).into()),
            Origin::Register(_) | Origin::Elsewhere => 5,
            Origin::Fixed(address) => hash(6, *address),
            Origin::Field(pointer, offset) => hash(pointer.key(), *offset as u64),
            Origin::Data(pointer) => !pointer.key(),
        }
    }

    pub fn data(&self) -> Origin {
        Origin::Data(Box::new(self.clone()))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Usage {
    pub uses: Uses,
    /// The constants that it is compared with.
    pub constants: Vec<u32>,
    /// For data: the bytes in the narrowest load.
    pub narrowest: Option<u32>,
    /// For data: the float types that are stored to it, and whether anything else is.
    stored: (Uses, bool),
    /// For a lane's address: the accesses made from it.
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

/// The inputs of one or more programs.
#[derive(Debug, Default)]
pub struct Survey {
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
    stored: (Uses::empty(), false),
    footprint: Vec::new(),
};

impl Survey {
    pub fn new(programs: &[&Program]) -> Self {
        let mut survey = Survey::default();
        for (position, program) in programs.iter().enumerate() {
            let mut tracer = Tracer::new(program);
            tracer.spread_uses();
            tracer.spread_float_types();
            tracer.report(program, &mut survey);
            if position == 0 {
                let results = tracer.graph.live_out.iter();
                survey.float_results = results.map(|(&cell, &node)| (cell, tracer.graph.values[node].made)).collect();
            }
        }
        for usage in survey.inputs.values_mut() {
            sort_distinct(&mut usage.constants);
            sort_distinct(&mut usage.footprint);
        }
        sort_distinct(&mut survey.constants);
        survey
    }

    pub fn of(&self, origin: &Origin) -> &Usage {
        // No input leads to a fixed address, so the accesses to it are among those that could not be traced.
        let is_fixed = matches!(origin, Origin::Data(pointer) if matches!(**pointer, Origin::Fixed(_)));
        self.inputs.get(if is_fixed { &Origin::Elsewhere } else { origin }).unwrap_or(&UNUSED)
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

fn sort_distinct<T: Ord>(items: &mut Vec<T>) {
    items.sort_unstable();
    items.dedup();
}

/// Whether a word is the high half of a 64-bit integer.
pub fn is_upper_word(uses: Uses) -> bool {
    uses.contains(Uses::UPPER) || uses.contains(Uses::TO_HIGH) && !uses.intersects(Uses::ADDRESS)
}
