//! HIP and OpenCL C as input, and the files of source that any compiled code names.

mod clang;
mod headers;
mod names;
mod texts;

use std::path::Path;

pub(crate) use clang::compile;
pub(crate) use names::mangled_name;
pub use names::{full_name, plain_name};
pub(crate) use texts::attach_texts;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Hip,
    OpenCl,
}

impl Language {
    /// Tells source by the file's name, or else by its text.
    pub(crate) fn of(name: &str, text: &str) -> Option<Language> {
        let extension = Path::new(name).extension().and_then(|extension| extension.to_str()).unwrap_or_default();
        let lines = || text.lines().map(str::trim_start).filter(|line| !line.starts_with([';', '/', '*']));
        // A bug report may quote the source beside the assembly that it is about.
        let is_instruction =
            |line: &str| ["s_", "v_"].iter().any(|unit| line.starts_with(unit)) && !line.contains(['=', '{', '[']);
        let has =
            |marks: &[&str]| marks.iter().any(|mark| text.contains(mark) && lines().any(|line| line.contains(mark)));
        match &*extension.to_ascii_lowercase() {
            "hip" | "cu" | "cpp" | "cc" | "cxx" => Some(Language::Hip),
            "cl" => Some(Language::OpenCl),
            _ if lines().any(is_instruction) => None,
            _ if has(&["__global__ ", "__attribute__((global))"]) => Some(Language::Hip),
            _ => has(&["kernel void ", "kernel __attribute__"]).then_some(Language::OpenCl),
        }
    }
}
