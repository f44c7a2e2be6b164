//! Arrays in memory, and in `.npy` and raw files.

use std::path::Path;

use bytes::Bytes;

use super::{Element, foreign, npy};
use crate::{Error, Result, files};

/// The contents of a buffer, little-endian. Cloning is cheap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    /// Absent for raw bytes.
    pub element: Option<Element>,
    pub shape: Vec<u64>,
    pub order: Order,
    pub bytes: Bytes,
    /// Present if `bytes` are an allocation that the array is only a part of.
    pub view: Option<View>,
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
        Self { element, shape: vec![len as u64], order: Order::C, bytes, view: None }
    }

    /// Reads a `.npy` file, told by its first bytes, or else raw bytes.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = files::read_data(path)?;
        let array = if bytes.starts_with(npy::MAGIC) {
            npy::parse(&bytes)
        } else if npy::is_named_so(path) {
            Err("not a NumPy file: it does not begin as `numpy.save` writes".into())
        } else if let Some(foreign::Format { name, loader, .. }) = foreign::of_file(path, &bytes) {
            Err(format!(
                "this is {name}, and only .npy files and raw bytes are read; load it with {loader} and write \
                 one array with numpy.save, or name the file .bin if the kernel is to see these very bytes"
            ))
        } else {
            Ok(Self::new(None, bytes))
        };
        array.map_err(|message| Error::in_file(path, message))
    }
}
