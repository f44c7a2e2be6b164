//! Recognises data files in formats that wavesim does not read, such as CSV and pickles. Passed as raw bytes, they
//! would be nonsense to a kernel, so the user is told how to convert them.

use std::path::Path;

/// How much of a file's start is examined.
const SAMPLE: usize = 4096;

/// What a file is, and the Python expression that loads an array from it.
pub struct Format {
    pub name: &'static str,
    pub loader: &'static str,
    extensions: &'static [&'static str],
    magic: &'static [&'static [u8]],
}

const TEXT: Format =
    Format { name: "numbers as text", loader: "numpy.loadtxt", extensions: &["csv", "tsv"], magic: &[] };
const SAFETENSORS: Format = Format {
    name: "a safetensors file",
    loader: "safetensors.numpy.load_file",
    extensions: &["safetensors"],
    magic: &[],
};

const FORMATS: [Format; 12] = [
    TEXT,
    SAFETENSORS,
    Format { name: "a PyTorch file", loader: "torch.load", extensions: &["pt", "pth", "ckpt"], magic: &[] },
    Format { name: "an archive of arrays", loader: "numpy.load", extensions: &["npz", "zip"], magic: &[b"PK\x03\x04"] },
    Format {
        name: "a pickle",
        loader: "pickle.load",
        extensions: &["pkl", "pickle", "joblib"],
        magic: &[b"\x80\x02cnumpy", b"\x80\x03cnumpy", b"\x80\x04\x95", b"\x80\x05\x95"],
    },
    Format { name: "JSON", loader: "json.load", extensions: &["json"], magic: &[] },
    Format { name: "an HDF5 file", loader: "h5py.File", extensions: &["h5", "hdf5"], magic: &[b"\x89HDF\r\n"] },
    Format { name: "a MATLAB file", loader: "scipy.io.loadmat", extensions: &["mat"], magic: &[b"MATLAB 5"] },
    Format { name: "a Matrix Market file", loader: "scipy.io.mmread", extensions: &["mtx"], magic: &[b"%%MatrixM"] },
    Format { name: "a Parquet table", loader: "pandas.read_parquet", extensions: &["parquet"], magic: &[b"PAR1"] },
    Format { name: "a spreadsheet", loader: "pandas.read_excel", extensions: &["xlsx", "xls", "ods"], magic: &[] },
    Format {
        name: "a compressed file",
        loader: "its decompressor",
        extensions: &["gz", "bz2", "xz", "zst"],
        magic: &[b"\xfd7zXZ\0"],
    },
];

fn has_extension(path: &Path, known: &[&str]) -> bool {
    path.extension().is_some_and(|extension| known.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// The format that a file's name or contents show, unless its name says that raw bytes are meant.
pub fn of_file(path: &Path, bytes: &[u8]) -> Option<&'static Format> {
    let by_name = FORMATS.iter().find(|format| has_extension(path, format.extensions));
    by_name.or_else(|| of_contents(bytes).filter(|_| !has_extension(path, &["bin", "raw"])))
}

pub fn of_contents(bytes: &[u8]) -> Option<&'static Format> {
    // A safetensors file starts with the length of its JSON header in eight bytes.
    if let [_, _, _, _, 0, 0, 0, 0, b'{', b'"', ..] = bytes {
        return Some(&SAFETENSORS);
    }
    let by_magic = FORMATS.iter().find(|format| format.magic.iter().any(|magic| bytes.starts_with(magic)));
    by_magic.or_else(|| is_table(&bytes[..bytes.len().min(SAMPLE)]).then_some(&TEXT))
}

/// Whether this is text that holds only numbers, apart from comments and a line of headings.
fn is_table(sample: &[u8]) -> bool {
    let Ok(text) = wavesim_isa::decode_text("", sample) else { return false };
    if text.contains(|c: char| c.is_control() && !c.is_whitespace()) {
        return false;
    }
    let is_number = |word: &str| word.parse::<f64>().is_ok() || super::element::parse_integer(word).is_ok();
    let lines: Vec<&str> = text.lines().filter(|line| !line.starts_with('#') && !line.trim().is_empty()).collect();
    let rows = lines.iter().skip(usize::from(lines.len() > 2));
    let words = rows.flat_map(|row| row.split(|c: char| c.is_whitespace() || ",;[]\"".contains(c)));
    let mut words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    // The sample may end in the middle of a number.
    if sample.len() == SAMPLE {
        words.pop();
    }
    words.len() > 1 && words.into_iter().all(is_number)
}
