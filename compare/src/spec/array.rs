//! The contents of a buffer that the user supplies or asks for.

use std::path::PathBuf;

use bytes::Bytes;

use super::element::Element;

/// The contents of a buffer, little-endian. Cloning is cheap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    /// The type of the elements, or `None` for raw bytes.
    pub element: Option<Element>,
    pub shape: Vec<u64>,
    pub order: Order,
    pub bytes: Bytes,
    /// This is set if `bytes` holds a whole allocation, of which the array is only a part.
    pub view: Option<View>,
    /// The file that it was read from, if any.
    pub file: Option<PathBuf>,
}

/// How the elements of an array with several axes lie in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Order {
    /// The last index changes fastest.
    #[default]
    C,
    /// The first index changes fastest.
    Fortran,
}

/// Where a pointer points in an allocation that other pointers may share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct View {
    /// Views with the same number are of the same memory.
    pub allocation: usize,
    pub offset: u64,
}

impl Array {
    /// A one-dimensional array.
    pub fn new(element: Option<Element>, bytes: Bytes) -> Self {
        let len = bytes.len() / element.map_or(1, Element::bytes);
        Self { element, shape: vec![len as u64], order: Order::C, bytes, view: None, file: None }
    }
}
