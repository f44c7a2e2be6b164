//! Arrays in memory, and in `.npy` and raw files.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use bytes::Bytes;

use super::Element;
use crate::{Error, Result, files};

const NPY_MAGIC: &[u8] = b"\x93NUMPY";

/// The contents of a buffer, little-endian and in C order. Cloning is cheap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    /// Absent for raw bytes.
    pub element: Option<Element>,
    pub shape: Vec<u64>,
    pub bytes: Bytes,
}

impl Array {
    /// A one-dimensional array.
    pub fn new(element: Option<Element>, bytes: Bytes) -> Self {
        let len = bytes.len() / element.map_or(1, Element::bytes);
        Self { element, shape: vec![len as u64], bytes }
    }

    /// Reads a `.npy` file, told by its first bytes, or else raw bytes.
    pub fn read(path: &Path) -> Result<Self> {
        let unreadable = |error: io::Error| files::cannot("read", path, &error);
        let mut file = File::open(path).map_err(unreadable)?;
        let mut bytes = Vec::new();
        (&mut file).take(NPY_MAGIC.len() as u64).read_to_end(&mut bytes).map_err(unreadable)?;
        if bytes != NPY_MAGIC {
            if is_npy(path) {
                return Err(Error::in_file(path, "not a NumPy file: it does not begin as `numpy.save` writes"));
            }
            return Ok(Self::new(None, files::rest_of(file, bytes).map_err(unreadable)?));
        }
        let header = read_header(&mut file).map_err(|_| Error::in_file(path, "the NumPy header is cut short"))?;
        let bytes = files::rest_of(file, Vec::new()).map_err(unreadable)?;
        from_npy(&header, bytes).map_err(|message| Error::in_file(path, message))
    }
}

fn is_npy(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("npy"))
}

fn read_header(file: &mut File) -> io::Result<String> {
    let (mut version, mut length) = ([0; 2], [0; 4]);
    file.read_exact(&mut version)?;
    file.read_exact(&mut length[..if version[0] == 1 { 2 } else { 4 }])?;
    let length = u64::from(u32::from_le_bytes(length));
    let mut header = String::new();
    let got = file.take(length).read_to_string(&mut header)?;
    if got as u64 == length { Ok(header) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}

fn from_npy(header: &str, mut bytes: Bytes) -> Result<Array, String> {
    let header = header.replace('"', "'").replace(' ', "");
    let field = |start: &str, end: char| Some(header.split_once(start)?.1.split_once(end)?.0);
    let descr = field("'descr':'", '\'').ok_or("only arrays of plain numbers are read; use `tofile` for records")?;
    let lengths = field("'shape':(", ')').ok_or("the NumPy header has no shape")?.split_terminator(',');
    let shape: Vec<u64> =
        lengths.map(str::parse).collect::<Result<_, _>>().map_err(|_| "the NumPy header has a bad shape")?;
    let code = descr.trim_start_matches(['<', '>', '|', '=']);
    let element = match code {
        "b1" => Element::U8,
        _ => (Element::ALL.into_iter().find(|&element| npy_code(element) == code))
            .ok_or_else(|| format!("arrays of `{descr}` are not read; use `view` to make them integers or floats"))?,
    };
    if header.contains("'fortran_order':True") && shape.iter().filter(|&&length| length > 1).count() > 1 {
        return Err("the array is in Fortran order; save `numpy.ascontiguousarray` of it, or its transpose".into());
    }
    let wanted = shape.iter().fold(element.bytes() as u64, |size, &length| size.saturating_mul(length));
    if wanted != bytes.len() as u64 {
        return Err(format!("the header promises {wanted} bytes of data, but there are {}", bytes.len()));
    }
    if descr.starts_with('>') {
        let mut swapped = Vec::from(bytes);
        swapped.chunks_exact_mut(element.bytes()).for_each(<[u8]>::reverse);
        bytes = swapped.into();
    }
    Ok(Array { element: Some(element), shape, bytes })
}

/// NumPy has no bf16, so those are stored as their bits.
fn npy_code(element: Element) -> String {
    let kind = if element == Element::Bf16 { "u" } else { &element.name()[..1] };
    format!("{kind}{}", element.bytes())
}

/// Writes what precedes the data in a file of this name: a NumPy header, or nothing.
pub(crate) fn write_header(out: &mut dyn Write, path: &Path, element: Element, shape: &[u64]) -> io::Result<()> {
    if !is_npy(path) {
        return Ok(());
    }
    let shape: String = shape.iter().map(|length| format!("{length},")).collect();
    let fields = format!("{{'descr': '<{}', 'fortran_order': False, 'shape': ({shape}), }}", npy_code(element));
    // The data starts at a multiple of 64 bytes, after ten of prefix and a newline.
    let width = (fields.len() + 11).next_multiple_of(64) - 11;
    out.write_all(NPY_MAGIC)?;
    out.write_all(&[1, 0])?;
    out.write_all(&(width as u16 + 1).to_le_bytes())?;
    writeln!(out, "{fields:width$}")
}
