//! The syntax of the values of `--arg`, `--reg`, `--groups` and `--live-out`.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use wavesim_isa::{File, Part, Reg};

use super::array::Array;
use super::candidate::Candidate;
use super::element::{Element, parse_integer};

/// Stores a type as the text that the command line takes.
macro_rules! serde_as_text {
    ($($type:ty),*) => {$(
        impl Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    )*};
}

serde_as_text!(Arg, Register, RegValue, Address, Candidate);

/// The value of an explicit argument.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Arg {
    /// `u32:1024`, `f16:1.5`
    Scalar { element: Element, bits: u64 },
    /// `f32[4096]:zero`
    Buffer { element: Element, len: u64, init: Init },
    /// `@x.npy`: a buffer, or the bytes of a struct that is passed by value. It is read into an `Array` before a run.
    File(PathBuf),
    /// As `File`, but already in memory. It has no text form that can be read back.
    Array(Array),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Init {
    /// Chosen for each trial, like a buffer that was not given.
    #[default]
    Random,
    Zero,
    /// 0, 1, 2...
    Iota,
}

impl FromStr for Arg {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if let Some(path) = text.strip_prefix('@') {
            return Ok(Arg::File(path.into()));
        }
        if let Some((element, rest)) = text.split_once('[') {
            let (len, init) = rest.split_once(']').ok_or_else(|| format!("`{text}` has no closing `]`"))?;
            let init = match init.trim() {
                "" | ":random" => Init::Random,
                ":zero" => Init::Zero,
                ":iota" => Init::Iota,
                other => return Err(format!("`{other}` is not one of `:random`, `:zero` and `:iota`")),
            };
            return Ok(Arg::Buffer { element: element.parse()?, len: Element::U64.parse_value(len)?, init });
        }
        let (element, value) = text.split_once(':').ok_or_else(|| {
            format!("`{text}` has no type; write a scalar as u32:1024, a buffer as f32[4096], a file as @x.npy")
        })?;
        let element: Element = element.parse()?;
        Ok(Arg::Scalar { element, bits: element.parse_value(value)? })
    }
}

impl fmt::Display for Arg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Arg::Scalar { element, bits } => write!(f, "{element}:{}", element.show(*bits)),
            Arg::Buffer { element, len, init: Init::Random } => write!(f, "{element}[{len}]"),
            Arg::Buffer { element, len, init: Init::Zero } => write!(f, "{element}[{len}]:zero"),
            Arg::Buffer { element, len, init: Init::Iota } => write!(f, "{element}[{len}]:iota"),
            Arg::File(path) | Arg::Array(Array { file: Some(path), .. }) => write!(f, "@{}", path.display()),
            Arg::Array(Array { element, bytes, .. }) => {
                let element = element.unwrap_or(Element::U8);
                write!(f, "an array of {} {element}", bytes.len() / element.bytes())
            }
        }
    }
}

/// A register as a user names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Register {
    Reg(Reg),
    Scc,
    Mode,
}

impl FromStr for Register {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim().to_ascii_lowercase();
        let reg = match name.as_str() {
            "scc" => return Ok(Register::Scc),
            "mode" => return Ok(Register::Mode),
            "vcc" => Some(Reg::scalar(Reg::VCC, 2)),
            "vcc_lo" => Some(Reg::scalar(Reg::VCC, 1)),
            "vcc_hi" => Some(Reg::scalar(Reg::VCC + 1, 1)),
            "exec" => Some(Reg::scalar(Reg::EXEC, 2)),
            "exec_lo" => Some(Reg::scalar(Reg::EXEC, 1)),
            "exec_hi" => Some(Reg::scalar(Reg::EXEC + 1, 1)),
            "m0" => Some(Reg::scalar(Reg::M0, 1)),
            numbered => numbered_register(numbered),
        };
        reg.map(Register::Reg)
            .ok_or_else(|| format!("`{text}` is not a register such as s3, s[4:5], v7, vcc, exec, m0, scc or mode"))
    }
}

fn numbered_register(name: &str) -> Option<Reg> {
    let (file, last_allowed) = match name.chars().next()? {
        's' => (File::Scalar, Reg::SGPR_COUNT - 1),
        'v' => (File::Vector, u8::MAX),
        _ => return None,
    };
    let (numbers, part) = match name[1..].split_once('.') {
        None => (&name[1..], Part::Whole),
        Some((number, "l")) => (number, Part::Lo),
        Some((number, "h")) => (number, Part::Hi),
        Some(_) => return None,
    };
    let numbers = numbers.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(numbers);
    let (first, last) = numbers.split_once(':').unwrap_or((numbers, numbers));
    let (first, last): (u8, u8) = (first.parse().ok()?, last.parse().ok()?);
    let dwords = last.checked_sub(first)?.checked_add(1)?;
    let valid = last <= last_allowed && (part == Part::Whole || file == File::Vector && dwords == 1);
    valid.then_some(Reg { file, first, dwords, part })
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Register::Reg(reg) => reg.fmt(f),
            Register::Scc => f.write_str("scc"),
            Register::Mode => f.write_str("mode"),
        }
    }
}

/// What a register starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RegValue {
    /// A negative number is sign-extended.
    Bits(u64),
    /// The work-item's index in its workgroup.
    Id,
}

impl FromStr for RegValue {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bits = match text.trim().split_once(':') {
            None if text.trim() == "id" => return Ok(RegValue::Id),
            None => {
                parse_integer(text).map_err(|_| format!("`{text}` is not an integer, `id`, or like f32:1.5"))? as u64
            }
            Some((element, value)) => element.parse::<Element>()?.parse_value(value)?,
        };
        Ok(RegValue::Bits(bits))
    }
}

impl fmt::Display for RegValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            RegValue::Bits(bits) => write!(f, "{bits:#x}"),
            RegValue::Id => f.write_str("id"),
        }
    }
}

/// A virtual address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Address(pub u64);

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Element::U64.parse_value(text).map(Address)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}", self.0)
    }
}

/// An extent in x, y and z, none of them zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Vec<u32>", into = "Vec<u32>")]
pub struct Dims(pub [u32; 3]);

impl TryFrom<Vec<u32>> for Dims {
    type Error = String;

    fn try_from(sizes: Vec<u32>) -> Result<Self, String> {
        if !(1..=3).contains(&sizes.len()) || sizes.contains(&0) {
            return Err("give one to three sizes, each at least 1".into());
        }
        Ok(Dims(std::array::from_fn(|axis| sizes.get(axis).copied().unwrap_or(1))))
    }
}

impl From<Dims> for Vec<u32> {
    fn from(dims: Dims) -> Self {
        dims.0.into()
    }
}

impl FromStr for Dims {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let sizes = text.split(',').map(|size| Element::U32.parse_value(size).map(|size| size as u32));
        sizes.collect::<Result<Vec<_>, _>>()?.try_into()
    }
}

impl fmt::Display for Dims {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            [x, 1, 1] => write!(f, "{x}"),
            [x, y, 1] => write!(f, "{x},{y}"),
            [x, y, z] => write!(f, "{x},{y},{z}"),
        }
    }
}

/// The id of a workgroup in x, y and z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Vec<u32>", into = "Vec<u32>")]
pub struct GroupId(pub [u32; 3]);

impl TryFrom<Vec<u32>> for GroupId {
    type Error = String;

    fn try_from(ids: Vec<u32>) -> Result<Self, String> {
        if !(1..=3).contains(&ids.len()) {
            return Err("give one to three numbers".into());
        }
        Ok(GroupId(std::array::from_fn(|axis| ids.get(axis).copied().unwrap_or(0))))
    }
}

impl From<GroupId> for Vec<u32> {
    fn from(id: GroupId) -> Self {
        id.0.into()
    }
}

impl FromStr for GroupId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let ids = text.split(',').map(|id| Element::U32.parse_value(id).map(|id| id as u32));
        ids.collect::<Result<Vec<_>, _>>()?.try_into()
    }
}

impl fmt::Display for GroupId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            [x, 0, 0] => write!(f, "{x}"),
            [x, y, 0] => write!(f, "{x},{y}"),
            [x, y, z] => write!(f, "{x},{y},{z}"),
        }
    }
}
