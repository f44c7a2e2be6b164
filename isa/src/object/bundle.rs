//! Clang's offload bundles, which hold a code object for each chip, and may be compressed.
//!
//! The formats are those of the "Clang Offload Bundler" page of Clang's documentation.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::Read;

use crate::error::{bail, ensure, excerpt, invalid};
use crate::{Invalid, Target, limits, target};

const PLAIN: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
const COMPRESSED: &[u8] = b"CCOB";

pub fn starts(bytes: &[u8]) -> bool {
    // The version's high byte is zero, which no text that starts with these letters has.
    bytes.starts_with(PLAIN) || bytes.starts_with(COMPRESSED) && bytes.get(5) == Some(&0)
}

/// Calls `visit` with one code object of each bundle in `bytes`, and adds the chips of all of them to `chips`.
/// The object is that of the first of the `wanted` chips that the bundle has code for.
pub fn for_each_object(
    mut bytes: &[u8],
    wanted: &[Target],
    chips: &mut BTreeSet<String>,
    mut visit: impl FnMut(&[u8]) -> Result<(), Invalid>,
) -> Result<(), Invalid> {
    while let Some(start) = (0..bytes.len()).find(|&at| starts(&bytes[at..])) {
        bytes = &bytes[start..];
        let (bundle, packed_length) = match bytes.starts_with(COMPRESSED) {
            true => unpack(bytes).map(|(bundle, length)| (Cow::Owned(bundle), Some(length)))?,
            false => (Cow::Borrowed(bytes), None),
        };
        let (entries, length) = entries(&bundle)?;
        chips.extend(entries.iter().map(|(chip, _)| excerpt(chip)));
        let best = wanted.iter().find_map(|wanted| entries.iter().find(|(chip, _)| *chip == wanted.chip));
        best.map_or(Ok(()), |(_, object)| visit(object))?;
        bytes = &bytes[packed_length.unwrap_or(length)..];
    }
    Ok(())
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, length: usize) -> Result<&'a [u8], Invalid> {
        self.0.split_off(..length).ok_or_else(cut_short)
    }

    fn number(&mut self, size: usize) -> Result<usize, Invalid> {
        let value = self.bytes(size)?.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte));
        value.try_into().map_err(|_| cut_short())
    }
}

fn cut_short() -> Invalid {
    invalid!("an offload bundle is cut short or damaged")
}

/// A chip and its code object.
type ChipObject<'a> = (&'a str, &'a [u8]);

/// The GPU entries of a plain bundle, and the bundle's length.
fn entries(bundle: &[u8]) -> Result<(Vec<ChipObject<'_>>, usize), Invalid> {
    let mut reader = Reader(bundle.strip_prefix(PLAIN).ok_or_else(cut_short)?);
    let (mut entries, mut length) = (Vec::new(), PLAIN.len());
    for _ in 0..reader.number(8)? {
        let (offset, size, name_length) = (reader.number(8)?, reader.number(8)?, reader.number(8)?);
        let name = std::str::from_utf8(reader.bytes(name_length)?).map_err(|_| cut_short())?;
        let object = Reader(bundle.get(offset..).ok_or_else(cut_short)?).bytes(size)?;
        length = length.max(offset + size);
        entries.extend(target::chip_of(name).map(|chip| (chip, object)));
    }
    Ok((entries, length))
}

/// The plain bundle within a compressed one, and the length of the compressed one.
fn unpack(bytes: &[u8]) -> Result<(Vec<u8>, usize), Invalid> {
    let mut reader = Reader(&bytes[COMPRESSED.len()..]);
    let (version, method) = (reader.number(2)?, reader.number(2)?);
    let (total, size) = match version {
        1 => (None, reader.number(4)?),
        2 => (Some(reader.number(4)?), reader.number(4)?),
        3 => (Some(reader.number(8)?), reader.number(8)?),
        _ => bail!("the compressed offload bundle has version {version}; versions 1 to 3 are known"),
    };
    let _hash = reader.bytes(8)?;
    let most = limits::UNPACKED_BYTES;
    ensure!(size <= most, "an offload bundle unpacks to {size} bytes, over the limit of {} GiB", most >> 30);
    let header = bytes.len() - reader.0.len();
    let mut packed = bytes.get(header..total.unwrap_or(bytes.len())).ok_or_else(cut_short)?;
    let available = packed.len();
    let bundle = match method {
        0 => miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(packed, size).ok(),
        1 => unzstd(&mut packed, size),
        _ => bail!("the offload bundle is compressed by method {method}, which is neither zlib nor zstd"),
    };
    let bundle = bundle.filter(|bundle| bundle.len() == size).ok_or_else(cut_short)?;
    Ok((bundle, total.unwrap_or(header + available - packed.len())))
}

/// Decompresses zstd data. It stops just after `size` bytes, so that a wrong size cannot exhaust memory.
fn unzstd(packed: &mut &[u8], size: usize) -> Option<Vec<u8>> {
    // The decoder allocates its window at once, and no encoder makes that much larger than the data.
    let window = (2 * size as u64).max(128 << 20);
    let decoder = ruzstd::decoding::StreamingDecoder::new_with_max_window_size(packed, window).ok()?;
    let mut bundle = Vec::new();
    decoder.take(size as u64 + 1).read_to_end(&mut bundle).ok().map(|_| bundle)
}
