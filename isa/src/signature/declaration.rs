//! A function's type and attributes, as far as they decide where its values are passed.

use std::fmt;
use std::ops::Range;

use crate::convention::ImplicitInput;

/// A family of calling conventions that pass values in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    /// `ccc`, `fastcc` and `coldcc`.
    Default,
    /// `amdgpu_gfx`, for the functions that shaders call.
    Gfx,
    /// `amdgpu_cs`, `amdgpu_vs`, `amdgpu_gs`, `amdgpu_hs`, `amdgpu_es` and `amdgpu_ls`.
    Shader,
    /// `amdgpu_ps`. Its first 16 VGPR inputs take registers only if it asks the hardware for them.
    PixelShader,
}

impl Convention {
    pub fn is_shader(self) -> bool {
        matches!(self, Convention::Shader | Convention::PixelShader)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    pub convention: Convention,
    pub parameters: Vec<Parameter>,
    /// Its type has no members if the function returns `void`.
    pub result: Parameter,
    /// The implicit inputs that its `amdgpu-no-*` attributes waive.
    pub waived_inputs: Vec<ImplicitInput>,
    /// For a pixel shader, a bit for each input that has registers even if it is unused: `InitialPSInputAddr`.
    pub reserved_pixel_inputs: u32,
    /// For a pixel shader, the `SPI_PS_INPUT_ADDR` that it was compiled with, if that is known. It shows the inputs
    /// whose last use the compiler removed.
    pub compiled_pixel_inputs: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Parameter {
    pub name: String,
    pub ty: DataType,
    pub in_reg: bool,
    pub extension: Option<Extension>,
    pub passing: Passing,
    /// The `align` attribute of a pointer.
    pub align: Option<u32>,
    /// Whether the compiler may assume that a pointer overlaps no other.
    pub is_restrict: bool,
    /// For an integer, the values that it may have, if others would give poison.
    pub range: Option<Range<i128>>,
    /// Whether the function's body refers to it.
    pub is_used: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Passing {
    #[default]
    Direct,
    /// `byval`: the caller copies the object to the stack, and by default passes no pointer.
    Copy(DataType),
    /// `sret` or `byref`: a pointer to an object of the caller's.
    Reference(DataType),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extension {
    Zero,
    Sign,
}

/// A type of any shape, as the list of the scalars and vectors in it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DataType {
    pub bytes: u32,
    pub align: u32,
    pub members: Vec<Member>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    /// Where it starts in memory, in bytes.
    pub offset: u32,
    pub ty: ScalarType,
    /// The number of elements, if it is a vector.
    pub elements: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarType {
    /// An integer of this many bits.
    Int(u32),
    Half,
    Bfloat,
    Float,
    Double,
    /// A pointer into the address space of this number.
    Pointer(u32),
}

impl ScalarType {
    pub const LDS_POINTER: ScalarType = ScalarType::Pointer(3);
    pub const SCRATCH_POINTER: ScalarType = ScalarType::Pointer(5);
    /// A pointer to constant memory whose high word is implied.
    pub const SHORT_CONSTANT_POINTER: ScalarType = ScalarType::Pointer(6);

    pub fn bits(self) -> u32 {
        match self {
            ScalarType::Int(bits) => bits,
            ScalarType::Half | ScalarType::Bfloat => 16,
            ScalarType::Float | ScalarType::Pointer(2 | 3 | 5 | 6) => 32,
            // These three hold a buffer descriptor, with an offset (7), alone (8), or with an index and an offset (9).
            ScalarType::Pointer(7) => 160,
            ScalarType::Pointer(8) => 128,
            ScalarType::Pointer(9) => 192,
            ScalarType::Double | ScalarType::Pointer(_) => 64,
        }
    }

    /// Whether it is a 64-bit address: a flat, global or constant pointer.
    pub fn is_global_pointer(self) -> bool {
        matches!(self, ScalarType::Pointer(_)) && self.bits() == 64
    }
}

impl fmt::Display for ScalarType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ScalarType::Int(bits) => write!(f, "i{bits}"),
            ScalarType::Half => f.write_str("half"),
            ScalarType::Bfloat => f.write_str("bfloat"),
            ScalarType::Float => f.write_str("float"),
            ScalarType::Double => f.write_str("double"),
            ScalarType::Pointer(0) => f.write_str("ptr"),
            ScalarType::Pointer(space) => write!(f, "ptr addrspace({space})"),
        }
    }
}

impl DataType {
    /// Each scalar as it lies in memory, with its offset in bytes. The elements of a vector lie bit after bit, so
    /// where they are not whole bytes the vector counts as one integer.
    pub fn fields(&self) -> impl Iterator<Item = (u32, ScalarType)> + '_ {
        self.members.iter().flat_map(|member| {
            let (count, bits) = (member.elements.unwrap_or(1), member.ty.bits());
            let (count, ty) =
                if bits.is_multiple_of(8) { (count, member.ty) } else { (1, ScalarType::Int(count * bits)) };
            (0..count).map(move |index| (member.offset + index * (bits / 8), ty))
        })
    }
}
