//! NumPy's `.npy` files. The header goes through `npyz`; the data stays where it is, so that it can be mapped.

use std::io::{self, Write};
use std::path::Path;

use bytes::Bytes;
use npyz::{DType, Endianness, NpyHeader, TypeChar, WriteOptions, WriterBuilder};
use wavesim_compare::spec::{Array, Element, Order};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy writes far less for an array of numbers, and itself refuses to load a longer header.
const LONGEST_HEADER: usize = 10_000;
/// The header of an array of numbers needs no more brackets, and the parser's time grows steeply with their depth.
const MOST_BRACKETS: usize = 8;

pub(super) fn has_npy_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("npy"))
}

pub(super) fn parse(file: &Bytes) -> Result<Array, String> {
    const RECORDS: &str = "only arrays of plain numbers are read; write records with `tofile` to a .bin file";
    let (text, mut bytes) = split(file).ok_or("the NumPy header is cut short")?;
    if text.len() > LONGEST_HEADER || text.iter().filter(|byte| b"([{".contains(byte)).count() > MOST_BRACKETS {
        return Err(RECORDS.into());
    }
    let header = NpyHeader::from_reader(&file[..]).map_err(|error| format!("the NumPy header is damaged: {error}"))?;
    let DType::Plain(kind) = header.dtype() else { return Err(RECORDS.into()) };
    let element = match kind.type_char() {
        TypeChar::Bool => Some(Element::U8),
        letter @ (TypeChar::Int | TypeChar::Uint | TypeChar::Float) => {
            format!("{}{}", letter.to_str(), kind.size_field().saturating_mul(8)).parse().ok()
        }
        _ => None,
    };
    let element: Element = element
        .ok_or_else(|| format!("arrays of `{kind}` are not read; use `view` to make them integers or floats"))?;
    let shape = header.shape().to_vec();
    let wanted = shape.iter().fold(element.bytes() as u64, |size, &length| size.saturating_mul(length));
    if wanted != bytes.len() as u64 {
        return Err(format!("the header promises {wanted} bytes of data, but there are {}", bytes.len()));
    }
    if kind.endianness() == Endianness::Big {
        let mut swapped = Vec::from(bytes);
        swapped.chunks_exact_mut(element.bytes()).for_each(<[u8]>::reverse);
        bytes = swapped.into();
    }
    let has_two_axes = shape.iter().filter(|&&length| length > 1).count() > 1;
    let order = if has_two_axes && header.order() == npyz::Order::Fortran { Order::Fortran } else { Order::C };
    Ok(Array { shape, order, ..Array::new(Some(element), bytes) })
}

/// Splits a file into the header's text and the data. This is checked here first, because `npyz` would allocate
/// whatever length a damaged file claims for its header.
fn split(file: &Bytes) -> Option<(&[u8], Bytes)> {
    let (start, length) = match *file.get(MAGIC.len()..)? {
        [1, _, low, high, ..] => (10, u16::from_le_bytes([low, high]).into()),
        [_, _, a, b, c, d, ..] => (12, u32::from_le_bytes([a, b, c, d]) as usize),
        _ => return None,
    };
    Some((file[start..].get(..length)?, file.slice(start + length..)))
}

/// Writes what precedes the data in a file of this name: a NumPy header, or nothing.
pub(crate) fn write_header(
    out: &mut dyn Write,
    path: &Path,
    element: Element,
    shape: &[u64],
    order: Order,
) -> io::Result<()> {
    if !has_npy_extension(path) {
        return Ok(());
    }
    // NumPy has no bf16, so those are stored as their bits.
    let letter = if element == Element::Bf16 { "u" } else { &element.name()[..1] };
    let kind = format!("<{letter}{}", element.bytes()).parse().map_err(io::Error::other)?;
    let order = if order == Order::Fortran { npyz::Order::Fortran } else { npyz::Order::C };
    let header = WriteOptions::new_header_only().order(order).dtype(DType::Plain(kind)).shape(shape);
    header.writer(out).write_header_only().map(drop)
}
