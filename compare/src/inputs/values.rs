//! The inputs of one trial, as the simulator takes them and as reports describe them.

use wavesim_sim::Launch;

use crate::error::{Error, Result, suggestion};
use crate::spec::{Element, Order};

/// How far an unbounded buffer extends on each side of its pointer. This covers a 32-bit index into 32-byte
/// elements.
pub(super) const REACH: u64 = 1 << 37;

/// Everything that one trial starts from.
#[derive(Clone, Debug)]
pub struct Inputs {
    pub launch: Launch,
    pub buffers: Vec<Buffer>,
    pub argument_names: Vec<Option<String>>,
    /// A description of each argument or live-in register, for reports.
    pub values: Vec<Value>,
    /// The style of this trial's data in words, such as "edge values".
    pub kind: &'static str,
    pub notes: Vec<String>,
}

/// A buffer in global memory.
#[derive(Clone, Debug)]
pub struct Buffer {
    /// The name that reports use, such as "argument 1 (dst)".
    pub label: String,
    /// Its position among the explicit arguments, if it is one.
    pub index: Option<usize>,
    pub name: Option<String>,
    /// The address that the kernel is given.
    pub address: u64,
    /// The size in bytes, or `None` if the buffer is unbounded.
    pub size: Option<u64>,
    pub element: Option<Element>,
    pub shape: Vec<u64>,
    pub order: Order,
    /// Whether the code uses atomics on it, or loads that bypass the caches.
    pub(crate) is_coherent: bool,
}

/// One input, as text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value {
    pub name: String,
    pub value: String,
    /// Whether the user gave the value. Otherwise it was chosen.
    pub given: bool,
}

impl Buffer {
    pub(super) fn unbounded(label: String, address: u64) -> Self {
        Self {
            label,
            index: None,
            name: None,
            address,
            size: None,
            element: None,
            shape: Vec::new(),
            order: Order::C,
            is_coherent: false,
        }
    }
}

impl Value {
    pub(super) fn chosen(name: String, value: String) -> Self {
        Self { name, value, given: false }
    }
}

impl Inputs {
    /// A launch that somebody else has set up, of whose arguments nothing is known.
    pub fn of_launch(launch: Launch) -> Self {
        Self { launch, buffers: vec![], argument_names: vec![], values: vec![], kind: "given data", notes: vec![] }
    }

    /// The position of the argument with this name or position.
    pub fn position(&self, key: &str) -> Result<usize> {
        position(key, &self.argument_names.iter().map(Option::as_deref).collect::<Vec<_>>())
    }

    /// The buffer of an argument, or the one that is mapped at an address. For a view, it is the whole allocation.
    pub fn buffer_named(&self, key: &str) -> Result<&Buffer> {
        let address = Element::U64.parse_value(key).ok();
        if let Some(mapped) =
            self.buffers.iter().find(|buffer| buffer.index.is_none() && Some(buffer.address) == address)
        {
            return Ok(mapped);
        }
        let index = self.position(key)?;
        let found = self.buffers.iter().find(|buffer| buffer.index == Some(index));
        let found = found.map(|buffer| self.buffer_at(buffer.address).unwrap_or(buffer));
        found.ok_or_else(|| Error::Usage(format!("argument `{key}` is not a buffer")))
    }

    /// The buffer that a mapped address belongs to.
    pub fn buffer_at(&self, address: u64) -> Option<&Buffer> {
        let holds = |buffer: &&Buffer| match buffer.size {
            Some(size) => address.wrapping_sub(buffer.address) < size,
            None => address.abs_diff(buffer.address) <= REACH,
        };
        self.buffers.iter().find(holds)
    }
}

/// The position of the argument that `key` names.
pub(super) fn position(key: &str, names: &[Option<&str>]) -> Result<usize> {
    let by_name = names.iter().position(|name| *name == Some(key));
    by_name.or(key.parse().ok().filter(|&index| index < names.len())).ok_or_else(|| {
        let listed = names.iter().enumerate().map(|(index, name)| match name {
            Some(name) => format!("{index} ({name})"),
            None => index.to_string(),
        });
        let known = if names.is_empty() { "none".into() } else { listed.collect::<Vec<_>>().join(", ") };
        let close = suggestion(key, names.iter().flatten().copied());
        Error::Usage(format!("there is no argument `{key}`: the kernel takes {known}{close}"))
    })
}
