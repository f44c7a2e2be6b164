//! Arrays in `.npy` and raw files.

use std::path::Path;

use wavesim_compare::spec::{Array, Element, foreign};
use wavesim_compare::{Error, Result, Run};

use crate::io::{read_data, write_with};
use crate::npy;

/// Reads an array. A file that starts with NumPy's magic bytes is a `.npy` file, and any other is raw bytes, unless
/// it is in a known format that is not supported.
pub fn read_array(path: &Path) -> Result<Array> {
    let bytes = read_data(path)?;
    let array = if bytes.starts_with(npy::MAGIC) {
        npy::parse(&bytes)
    } else if npy::has_npy_extension(path) {
        Err("not a NumPy file: it does not begin as `numpy.save` writes".into())
    } else if let Some(foreign::Format { name, loader, .. }) = foreign::of_file(path, &bytes) {
        Err(format!(
            "this is {name}, and only .npy files and raw bytes are read; load it with {loader} and write \
             one array with numpy.save, or name the file .bin if the kernel is to see these very bytes"
        ))
    } else {
        Ok(Array::new(None, bytes))
    };
    let array = array.map_err(|message| Error::in_file(path, message))?;
    Ok(Array { file: Some(path.to_owned()), ..array })
}

/// Writes one buffer of a finished run, a piece at a time, since it may be as large as the host's memory.
pub fn write_output(run: &Run, argument: &str, path: &Path) -> Result<()> {
    const CHUNK: usize = 1 << 18;
    let (address, size, Array { element, shape, order, .. }) = run.output_layout(argument)?;
    write_with(path, |file| {
        npy::write_header(file, path, element.unwrap_or(Element::U8), &shape, order)?;
        let mut chunk = vec![0; CHUNK.min(size as usize)];
        (0..size).step_by(CHUNK).try_for_each(|offset| {
            let chunk = &mut chunk[..CHUNK.min((size - offset) as usize)];
            run.outcome.execution.memory.read(address + offset, chunk);
            file.write_all(chunk)
        })
    })
}
