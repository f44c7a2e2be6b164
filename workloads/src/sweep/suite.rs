//! Suite files: what to compare, over which axes, and what to expect.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use wavesim_compare::{Error, LaunchSpec, Result};
use wavesim_files as files;
use wavesim_toolchain::Build;

use super::axes::Axes;
use super::case::{Case, Defaults, Mistake, Source, mistake};
use crate::reproducers;

/// The newest version of the suite file.
const VERSION: u32 = 1;

/// The comparisons to make.
#[derive(Clone, Debug)]
pub struct Suite {
    pub(super) name: String,
    /// The file that it was read from.
    pub(super) file: Option<PathBuf>,
    /// Where relative paths start.
    pub(super) folder: PathBuf,
    pub(super) cases: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Suite")]
struct File {
    #[serde(default, rename = "version")]
    _version: u32,
    name: Option<String>,
    /// This and the next two are defaults for the cases.
    threshold: Option<f64>,
    trials: Option<u32>,
    #[serde(default)]
    axes: Axes,
    cases: Vec<Case>,
}

impl Suite {
    /// The suite of the built-in reproducers.
    pub fn built_in() -> Self {
        let cases = reproducers::ALL.iter().map(Case::from).collect();
        Self { name: "Built-in reproducers".into(), file: None, folder: PathBuf::new(), cases }
    }

    /// Two folders, or files, whose kernels are paired by name. They may be the same, built in two ways.
    pub fn of_paths(paths: [&Path; 2], builds: [Build; 2], launch: LaunchSpec) -> Result<Self> {
        let text = |path: &Path| path.to_str().map(str::to_owned).ok_or(Error::in_file(path, "its name is not UTF-8"));
        let source = |path: &Path, build: &Build| {
            let (llc, flags) = (build.llc.as_deref().map(text).transpose()?, build.all_flags());
            let source =
                Source { file: Some(text(path)?), passes: build.passes.clone(), llc, flags, ..Source::default() };
            source.check(&[]).map_err(|mistake| Error::Usage(mistake.message))?;
            Ok::<_, Error>(source)
        };
        let (before, after) = (source(paths[0], &builds[0])?, source(paths[1], &builds[1])?);
        let [first, second] = paths.map(Path::display);
        let name = if paths[0] == paths[1] { first.to_string() } else { format!("{first} against {second}") };
        Ok(Self {
            name,
            file: None,
            folder: PathBuf::new(),
            cases: vec![Case { before, after, launch, ..Case::default() }],
        })
    }

    /// Reads a suite file. The paths in it are relative to its folder.
    pub fn read(path: &Path) -> Result<Self> {
        let (text, folder) = (files::read_text(path)?, path.parent().unwrap_or(Path::new("")));
        Ok(Self { file: Some(path.to_owned()), ..Self::from_ron(&path.display().to_string(), &text, folder)? })
    }

    /// `name` is for messages, and relative paths start from `folder`.
    pub fn from_ron(name: &str, text: &str, folder: &Path) -> Result<Self> {
        let error = |line: usize, message: String| wavesim_isa::Error::at_line(name, text, line as u32, message);
        let file: File = files::parse_ron(name, text, "suite", VERSION)?;
        if file.cases.is_empty() {
            return Err(error(line_with(text, 1, "cases").unwrap_or(1), "the suite has no cases".into()).into());
        }

        let defaults = Defaults { axes: file.axes, threshold: file.threshold, trials: file.trials };
        let (mut cases, mut names, mut start) = (file.cases, BTreeSet::new(), 1);
        for case in &mut cases {
            let label = if case.name.is_empty() { case.reproducer.as_deref().unwrap_or("") } else { &case.name };
            let is_new = names.insert(label.to_owned());
            start = line_with(text, start + usize::from(!is_new), &format!("{label:?}")).unwrap_or(start);
            let checked = match is_new {
                true => case.complete(&defaults, folder).and_then(|()| case.check(folder)),
                false if label.is_empty() => Err(mistake("cases", "only one case may go without a `name`")),
                false => Err(mistake(label, format!("two cases have the name `{label}`"))),
            };
            checked.map_err(|Mistake { near, message }| {
                error(line_with(text, start, &near).or_else(|| line_with(text, 1, &near)).unwrap_or(start), message)
            })?;
        }
        let stem = || Path::new(name).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name: file.name.unwrap_or_else(stem), file: None, folder: folder.to_owned(), cases })
    }
}

/// The first line from `start` on that has `needle` and is not a comment.
fn line_with(text: &str, start: usize, needle: &str) -> Option<usize> {
    let mut lines = (1..).zip(text.lines()).skip(start - 1);
    lines.find(|(_, line)| line.contains(needle) && !line.trim_start().starts_with("//")).map(|(number, _)| number)
}
