//! Global variables, and their initial values as bytes.

use super::{Module, Operand, Type, Value};

/// The size in bytes above which a global is not laid out.
const LARGEST_GLOBAL: u64 = 1 << 26;

/// A global variable or an alias.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub address_space: u32,
    pub is_constant: bool,
    /// Whether it is another name for the address that `initializer` gives.
    pub is_alias: bool,
    /// Whether `initializer` only repeats that of another module.
    pub is_available_externally: bool,
    /// This is `None` for a variable that another module defines.
    pub initializer: Option<Operand>,
    pub align: Option<u64>,
}

/// A constant table or a device variable, with its initial value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Global {
    pub bytes: Vec<u8>,
    pub align: u32,
    pub writable: bool,
    /// The relocations: each is the offset of a 64-bit pointer in `bytes`, and the symbol that it points to.
    pub pointers: Vec<(usize, String)>,
}

impl Global {
    /// Lays out the global of this name. Returns `None` if there is none, or if its initializer is not plain data.
    pub fn read(ir: &Module, name: &str) -> Option<Global> {
        let variable = ir.variable(name).filter(|variable| !variable.is_alias)?;
        let (size, natural) = variable.ty.layout().filter(|&(size, _)| size <= LARGEST_GLOBAL)?;
        let align = variable.align.unwrap_or(natural).min(4096) as u32;
        let mut global =
            Global { bytes: vec![0; size as usize], align, writable: !variable.is_constant, pointers: Vec::new() };
        global.fill(variable.initializer.as_ref()?, 0)?;
        Some(global)
    }

    /// Writes a constant at byte offset `start`.
    fn fill(&mut self, constant: &Operand, start: u64) -> Option<()> {
        let size = |operand: &Operand| Some(operand.ty.layout()?.0);
        let bytes = match (&constant.value, &constant.ty) {
            (Value::Zero | Value::Undef | Value::Poison, _) => return Some(()),
            (Value::Aggregate(members), Type::Struct(structure)) => {
                let mut placed = members.iter().zip(&structure.fields);
                return placed.try_for_each(|(member, (offset, _))| self.fill(member, start + offset));
            }
            (Value::Aggregate(members), _) => {
                return (0..).zip(members).try_for_each(|(at, member)| self.fill(member, start + at * size(member)?));
            }
            (Value::Splat(member), &Type::Vector(count, _)) => {
                return (0..count.into()).try_for_each(|at: u64| self.fill(member, start + at * size(member)?));
            }
            (Value::Global(name), _) if size(constant)? == 8 => {
                self.pointers.push((start as usize, name.clone()));
                return Some(());
            }
            (Value::Bytes(bytes), _) => bytes.clone(),
            (Value::Bits(bits), _) => bits.to_bytes_le(),
            _ => return None,
        };
        self.bytes.get_mut(start as usize..start as usize + bytes.len())?.copy_from_slice(&bytes);
        Some(())
    }
}
