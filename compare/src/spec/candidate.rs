//! One exact input of a comparison: a trial's chosen inputs, with some of them overridden.
//!
//! Its text is what `--repeat` takes, such as `trial=3,first-group.x=8,kernarg@16=u32:0x1000000`. The text has no
//! character that a shell treats specially.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use wavesim_isa::{File, Part, Reg};

use super::element::{Element, parse_integer};
use super::values::{Arg, Register};

const AXES: [&str; 3] = ["x", "y", "z"];

/// An input on which the two sides may differ.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Candidate {
    /// The trial that supplies everything that is not overridden, counted from 0.
    pub trial: u32,
    /// They are applied in this order, so a lane or an address wins over its whole register or buffer.
    pub overrides: BTreeMap<Input, Bits>,
}

/// Something that a candidate can override. The first four take an axis, from 0 to 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Input {
    /// The id of the first workgroup that runs.
    FirstGroup(usize),
    /// How many workgroups run.
    Groups(usize),
    /// How many more the grid has after those.
    LaterGroups(usize),
    /// The size of a workgroup.
    Block(usize),
    /// The bytes at this offset among the explicit arguments. The hidden ones follow from the launch.
    Kernarg(u32),
    /// Every element of the buffer at this position in [`Inputs::buffers`](crate::inputs::Inputs::buffers).
    Buffer(usize),
    /// The bytes at this address. Where no buffer is, memory is mapped for them.
    Global(u64),
    /// The bytes at this address, in the LDS of a fragment or the LDS that a kernel is passed.
    Lds(u32),
    /// One scalar register by its operand code, VCC and M0 among them.
    Scalar(u8),
    /// A VGPR in every work-item.
    Vector(u8),
    /// A VGPR in the work-item with this index.
    Lane(u8, u32),
    Exec,
    Scc,
}

/// The value of an override.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bits {
    pub value: u64,
    /// 1, 2, 4 or 8. Only an input in memory has a choice.
    pub bytes: usize,
}

impl Bits {
    /// Keeps the low `bytes` of a value.
    pub fn new(value: u64, bytes: usize) -> Self {
        Self { value: value & u64::MAX >> (64 - 8 * bytes), bytes }
    }

    pub fn to_bytes(self) -> Vec<u8> {
        self.value.to_le_bytes()[..self.bytes].into()
    }

    /// Reads up to eight bytes, the lowest first.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self { value: bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)), bytes: bytes.len() }
    }
}

impl Input {
    fn is_in_memory(self) -> bool {
        matches!(self, Input::Kernarg(_) | Input::Buffer(_) | Input::Global(_) | Input::Lds(_))
    }

    /// Its size in bytes, unless an override gives another.
    fn usual_bytes(self) -> usize {
        if self == Input::Exec { 8 } else { 4 }
    }
}

impl Candidate {
    /// A trial with nothing overridden.
    pub fn of_trial(trial: u32) -> Self {
        Self { trial, overrides: BTreeMap::new() }
    }

    /// Overrides a register, a size, an id, or four bytes of memory.
    pub fn with(self, input: Input, value: u64) -> Self {
        self.with_bits(input, Bits::new(value, input.usual_bytes()))
    }

    pub fn with_bits(mut self, input: Input, bits: Bits) -> Self {
        self.overrides.insert(input, bits);
        self
    }

    pub fn without(mut self, input: Input) -> Self {
        self.overrides.remove(&input);
        self
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Input::FirstGroup(axis) => write!(f, "first-group.{}", AXES[axis]),
            Input::Groups(axis) => write!(f, "groups.{}", AXES[axis]),
            Input::LaterGroups(axis) => write!(f, "later-groups.{}", AXES[axis]),
            Input::Block(axis) => write!(f, "block.{}", AXES[axis]),
            Input::Kernarg(offset) => write!(f, "kernarg@{offset}"),
            Input::Buffer(position) => write!(f, "buffer@{position}"),
            Input::Global(address) => write!(f, "global@{address:#x}"),
            Input::Lds(address) => write!(f, "lds@{address:#x}"),
            Input::Scalar(code) => Reg::scalar(code, 1).fmt(f),
            Input::Vector(index) => write!(f, "v{index}"),
            Input::Lane(index, item) => write!(f, "v{index}@{item}"),
            Input::Exec => f.write_str("exec"),
            Input::Scc => f.write_str("scc"),
        }
    }
}

impl FromStr for Input {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let unknown = || format!("`{text}` is not an input such as first-group.x, block.x, kernarg@16, s4 or v0@3");
        if let Some((name, axis)) = text.split_once('.') {
            let axis = AXES.iter().position(|known| *known == axis).ok_or_else(unknown)?;
            return match name {
                "first-group" => Ok(Input::FirstGroup(axis)),
                "groups" => Ok(Input::Groups(axis)),
                "later-groups" => Ok(Input::LaterGroups(axis)),
                "block" => Ok(Input::Block(axis)),
                _ => Err(unknown()),
            };
        }
        let (name, at) = text.split_once('@').map_or((text, None), |(name, at)| (name, Some(at)));
        let word = |at: &str| Element::U32.parse_value(at).map(|at| at as u32);
        let register = match name.parse() {
            Ok(Register::Reg(Reg { file, first, dwords: 1, part: Part::Whole })) => Some((file, first)),
            _ => None,
        };
        Ok(match (name, register, at) {
            ("kernarg", _, Some(offset)) => Input::Kernarg(word(offset)?),
            ("buffer", _, Some(position)) => Input::Buffer(word(position)? as usize),
            ("global", _, Some(address)) => Input::Global(Element::U64.parse_value(address)?),
            ("lds", _, Some(address)) => Input::Lds(word(address)?),
            ("exec", _, None) => Input::Exec,
            ("scc", _, None) => Input::Scc,
            (_, Some((File::Scalar, code)), None) if code < Reg::EXEC => Input::Scalar(code),
            (_, Some((File::Vector, index)), None) => Input::Vector(index),
            (_, Some((File::Vector, index)), Some(item)) => Input::Lane(index, word(item)?),
            _ => return Err(unknown()),
        })
    }
}

impl fmt::Display for Bits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.value < 1 << 20 { write!(f, "{}", self.value) } else { write!(f, "{:#x}", self.value) }
    }
}

/// Trials are counted from 1 in the text, as they are in reports.
impl fmt::Display for Candidate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "trial={}", u64::from(self.trial) + 1)?;
        self.overrides.iter().try_for_each(|(input, bits)| match input.is_in_memory() {
            true => write!(f, ",{input}=u{}:{bits}", 8 * bits.bytes),
            false => write!(f, ",{input}={bits}"),
        })
    }
}

impl FromStr for Candidate {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut candidate = Candidate::default();
        for item in text.split(',').map(str::trim) {
            let (name, value) = item.split_once('=').ok_or_else(|| format!("`{item}` is not like trial=3"))?;
            let name = name.trim().to_ascii_lowercase();
            if name == "trial" {
                let number = Element::U32.parse_value(value)? as u32;
                candidate.trial = number.checked_sub(1).ok_or("trials are counted from 1")?;
                continue;
            }
            let input: Input = name.parse()?;
            if candidate.overrides.insert(input, parse_bits(input, value)?).is_some() {
                return Err(format!("{input} is given twice"));
            }
        }
        Ok(candidate)
    }
}

fn parse_bits(input: Input, text: &str) -> Result<Bits, String> {
    if input.is_in_memory() {
        let Ok(Arg::Scalar { element, bits }) = text.parse() else {
            return Err(format!("{input} takes a scalar such as u32:1024 or f32:1.5, not `{text}`"));
        };
        return Ok(Bits::new(bits, element.bytes()));
    }
    let (value, bytes) = (parse_integer(text)?, input.usual_bytes());
    let fits = (-1 << (8 * bytes - 1)..1 << (8 * bytes)).contains(&value);
    fits.then(|| Bits::new(value as u64, bytes)).ok_or_else(|| format!("{text} does not fit in {input}"))
}
