//! The line of source that an instruction was compiled from.
//!
//! Compilers name the innermost line, which after inlining is often in a library that the author cannot change. So an
//! instruction is given the innermost line *in the author's own files*: those in the folder of the function into which
//! everything was inlined.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A file of source, as the debug information names it.
#[derive(Clone, Debug, Default)]
pub struct SourceFile {
    /// What `name` is relative to, unless it is absolute. It is empty if the compiler did not say.
    pub folder: String,
    pub name: String,
    /// The contents, if whoever built the program could find them.
    pub text: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    pub file: Arc<SourceFile>,
    /// Counted from 1. Within a list of [`Frames`], 0 stands for code that belongs to no one line.
    pub line: u32,
}

impl SourceFile {
    pub fn new(folder: impl Into<String>, name: impl Into<String>) -> Self {
        Self { folder: folder.into(), name: name.into(), text: None }
    }

    pub fn path(&self) -> PathBuf {
        Path::new(&self.folder).join(&self.name)
    }

    /// The name without any folder.
    pub fn short_name(&self) -> &str {
        self.name.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    fn is_beside(&self, other: &SourceFile) -> bool {
        std::ptr::eq(self, other) || self.path().parent() == other.path().parent()
    }
}

impl PartialEq for SourceFile {
    fn eq(&self, other: &Self) -> bool {
        (&self.folder, &self.name) == (&other.folder, &other.name) || self.path() == other.path()
    }
}

impl Eq for SourceFile {}

impl SourceLine {
    /// The line's text without its indentation, if the file was found.
    pub fn text(&self) -> Option<&str> {
        Some(self.file.text.as_deref()?.lines().nth(self.line.checked_sub(1)? as usize)?.trim())
    }
}

impl fmt::Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.short_name(), self.line)
    }
}

/// A line, followed by the calls through which it was inlined, from the inside out.
pub(crate) type Frames = Vec<SourceLine>;

/// Picks the author's line from each list of frames. `marks` and `function_starts` are in address order.
pub(crate) fn own_lines(marks: Vec<(u32, Frames)>, function_starts: &[u32]) -> Vec<(u32, Option<Arc<SourceLine>>)> {
    // Assembly from an older LLVM, or without its comments, does not say what was inlined where. A line from another
    // folder is then taken to belong to the last line that was the function's own.
    let lists_calls = marks.iter().any(|(_, frames)| frames.len() > 1);
    let mut last_own: Option<(usize, SourceLine)> = None;
    let own = |(address, frames): (u32, Frames)| {
        let function = function_starts.partition_point(|&start| start <= address);
        let is_own = |frame: &&SourceLine| frame.file.is_beside(&frames[frames.len() - 1].file);
        let mut line = frames.iter().find(is_own).filter(|frame| frame.line > 0).cloned();
        if let Some(line) = line.as_mut().filter(|_| !lists_calls) {
            match &last_own {
                Some((of, last)) if *of == function && !line.file.is_beside(&last.file) => *line = last.clone(),
                _ => last_own = Some((function, line.clone())),
            }
        }
        (address, line.map(Arc::new))
    };
    marks.into_iter().map(own).collect()
}

/// The calls that LLVM lists in the comment of a `.loc`, as in `; a.h:3:9 @[ b.h:7:1 @[ k.hip:12:5 ] ]`.
pub(crate) fn calls_in_comment(comment: &str) -> impl Iterator<Item = (&str, u32)> {
    comment.split(" @[ ").skip(1).filter_map(|call| {
        let (rest, last) = call.trim_end_matches([' ', ']']).rsplit_once(':')?;
        // A column of 0 is left out.
        let with_column = rest.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse().ok()?)));
        with_column.or_else(|| Some((rest, last.parse().ok()?)))
    })
}
