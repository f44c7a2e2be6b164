//! The types of IR, and their sizes and alignments under AMDGPU's data layout.

use std::fmt;
use std::sync::Arc;

use wavesim_isa::signature::{DataType, Member, ScalarType};

/// The most bytes in a type that is passed or returned.
const MOST_PASSED_BYTES: u64 = 1 << 16;

/// A type, with every name replaced by what it stands for. Cloning is cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Void,
    /// A typed pointer keeps only its address space.
    Scalar(ScalarType),
    Vector(u32, ScalarType),
    Array(u64, Arc<Type>),
    Struct(Arc<Struct>),
    /// A type that has no values in memory or is not understood, such as `metadata`, `token` or `fp128`.
    Opaque(Arc<str>),
}

/// A struct with its layout. That is computed once, since types that are built from each other could otherwise take
/// exponential time.
#[derive(Debug, PartialEq, Eq)]
pub struct Struct {
    /// Each field, after its offset in bytes.
    pub fields: Vec<(u64, Type)>,
    layout: Option<(u64, u64)>,
    scalars: u64,
    depth: u32,
}

impl Type {
    pub const BOOL: Type = Type::int(1);

    pub const fn int(bits: u32) -> Type {
        Type::Scalar(ScalarType::Int(bits))
    }

    pub fn structure(types: Vec<Type>, is_packed: bool) -> Type {
        let (mut layout, mut fields) = (Some((0_u64, 1)), Vec::new());
        for ty in types {
            let mut offset = 0;
            layout = layout.zip(ty.layout()).and_then(|((end, widest), (size, align))| {
                let align = if is_packed { 1 } else { align };
                offset = end.checked_next_multiple_of(align)?;
                Some((offset.checked_add(size)?, align.max(widest)))
            });
            fields.push((offset, ty));
        }
        Type::Struct(Arc::new(Struct {
            layout: layout.and_then(|(end, align)| Some((end.checked_next_multiple_of(align)?, align))),
            scalars: fields.iter().fold(0, |count, (_, ty)| ty.scalar_count().saturating_add(count)),
            depth: 1 + fields.iter().map(|(_, ty)| ty.depth()).max().unwrap_or(0),
            fields,
        }))
    }

    /// The distance between two values in an array, and their alignment, both in bytes.
    pub fn layout(&self) -> Option<(u64, u64)> {
        let natural = |bits: u64| bits.div_ceil(8).checked_next_power_of_two().map(|size| (size, size));
        match self {
            Type::Void | Type::Opaque(_) => None,
            &Type::Scalar(ScalarType::Int(bits @ 65..)) => Some((u64::from(bits).div_ceil(64) * 8, 8)),
            Type::Scalar(scalar) => natural(scalar.bits().into()),
            Type::Vector(count, element) => natural(u64::from(*count) * u64::from(element.bits())),
            Type::Array(count, element) => {
                let (size, align) = element.layout()?;
                Some((size.checked_mul(*count)?, align))
            }
            Type::Struct(structure) => structure.layout,
        }
    }

    /// The scalar itself, or the element of a vector.
    pub fn element(&self) -> Option<ScalarType> {
        match *self {
            Type::Scalar(scalar) | Type::Vector(_, scalar) => Some(scalar),
            _ => None,
        }
    }

    /// A scalar or a vector of the same shape, with another element.
    pub fn with_element(&self, element: ScalarType) -> Type {
        if let Type::Vector(count, _) = *self { Type::Vector(count, element) } else { Type::Scalar(element) }
    }

    /// A field of a struct or an element of an array.
    pub fn member(&self, index: u64) -> Option<&Type> {
        match self {
            Type::Array(count, element) => (index < *count).then_some(element),
            Type::Struct(structure) => structure.fields.get(usize::try_from(index).ok()?).map(|(_, ty)| ty),
            _ => None,
        }
    }

    /// The number of integers, floats and pointers in a value.
    pub fn scalar_count(&self) -> u64 {
        match self {
            Type::Void | Type::Opaque(_) => 0,
            Type::Scalar(_) => 1,
            Type::Vector(count, _) => (*count).into(),
            Type::Array(count, element) => count.saturating_mul(element.scalar_count()),
            Type::Struct(structure) => structure.scalars,
        }
    }

    pub(super) fn depth(&self) -> u32 {
        match self {
            Type::Array(_, element) => 1 + element.depth(),
            Type::Struct(structure) => structure.depth,
            _ => 0,
        }
    }

    /// The scalars and vectors in a value, in order. The caller must know that they are few and lie within 4 GiB.
    pub fn members(&self) -> Vec<Member> {
        let mut members = Vec::new();
        self.add_members(0, &mut members);
        members
    }

    fn add_members(&self, offset: u64, members: &mut Vec<Member>) {
        match self {
            _ if self.scalar_count() == 0 => {}
            &Type::Scalar(ty) => members.push(Member { offset: offset as u32, ty, elements: None }),
            &Type::Vector(count, ty) => members.push(Member { offset: offset as u32, ty, elements: Some(count) }),
            Type::Array(count, element) => {
                let size = element.layout().map_or(0, |(size, _)| size);
                (0..*count).for_each(|index| element.add_members(offset + index * size, members));
            }
            Type::Struct(structure) => {
                structure.fields.iter().for_each(|(start, ty)| ty.add_members(offset + start, members));
            }
            Type::Void | Type::Opaque(_) => {}
        }
    }

    /// The type as a calling convention sees it. Returns `None` if it is not understood, or too large.
    pub(super) fn data_type(&self) -> Option<DataType> {
        if *self == Type::Void {
            return Some(DataType::default());
        }
        let (bytes, align) = self.layout().filter(|&(bytes, _)| bytes <= MOST_PASSED_BYTES)?;
        Some(DataType { bytes: bytes as u32, align: u32::try_from(align).ok()?, members: self.members() })
    }
}

/// A struct is written out in full, and as if it were not packed.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Void => f.write_str("void"),
            Type::Scalar(scalar) => scalar.fmt(f),
            Type::Vector(count, element) => write!(f, "<{count} x {element}>"),
            Type::Array(count, element) => write!(f, "[{count} x {element}]"),
            Type::Struct(structure) => {
                let fields: Vec<String> = structure.fields.iter().map(|(_, ty)| ty.to_string()).collect();
                write!(f, "{{ {} }}", fields.join(", "))
            }
            Type::Opaque(name) => f.write_str(name),
        }
    }
}
