//! One entry of a suite: its two sides, its axes and what is expected of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use wavesim_compare::spec::Dims;
use wavesim_compare::{ExperimentOptions, LaunchSpec, Verdict, suggestion};
use wavesim_toolchain::Build;
use wavesim_transforms::Pass;

use super::axes::{self, Axes};
use super::generate::Generator;
use super::results::Coordinate;
use crate::reproducers::{self, Reproducer};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Case {
    pub name: Arc<str>,
    pub about: Option<Arc<str>>,
    /// A built-in case to start from.
    pub reproducer: Option<String>,
    /// Settings that the two sides share. `complete` copies them into `before` and `after`.
    pub both: Source,
    pub before: Source,
    pub after: Source,
    pub launch: LaunchSpec,
    pub launch_file: Option<PathBuf>,
    pub axes: Axes,
    pub trials: Option<u32>,
    pub tolerance: Option<Tolerance>,
    pub full_gpu: bool,
    pub expect: Option<Verdict>,
    pub threshold: Option<f64>,
    pub min_gain: Option<f64>,
}

/// One side of a case. All but `text` may hold `{axis}` placeholders.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "Side")]
pub struct Source {
    /// A file or a folder. If `text` is given too, this is only the name that reports show.
    pub file: Option<String>,
    pub text: Option<String>,
    pub generate: Option<String>,
    pub passes: Option<String>,
    pub llc: Option<String>,
    pub flags: Option<String>,
    /// The side's own shape, where that follows from an axis such as a tile size. A size may be a quotient, `256/{tile}`.
    pub groups: Option<String>,
    pub block: Option<String>,
}

/// How far apart two floats may be.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tolerance {
    ulps: u64,
    relative: f64,
    absolute: f64,
}

impl From<Tolerance> for wavesim_compare::Tolerance {
    fn from(Tolerance { ulps, relative, absolute }: Tolerance) -> Self {
        Self { ulps, relative, absolute }
    }
}

/// What a suite sets for the cases that do not set it themselves.
pub struct Defaults {
    pub axes: Axes,
    pub threshold: Option<f64>,
    pub trials: Option<u32>,
}

/// An error in a case. `near` is a piece of the suite's text, which is searched for to find the line.
pub struct Mistake {
    pub near: String,
    pub message: String,
}

pub fn mistake(near: &str, message: impl ToString) -> Mistake {
    Mistake { near: near.to_owned(), message: message.to_string() }
}

impl From<&Reproducer> for Case {
    fn from(reproducer: &Reproducer) -> Self {
        let source = |side: &reproducers::Side| Source {
            file: Some(side.file.into()),
            text: Some(side.text.into()),
            passes: side.passes.map(Into::into),
            ..Source::default()
        };
        Self {
            name: reproducer.name.into(),
            about: Some(reproducer.about.into()),
            before: source(&reproducer.before),
            after: source(&reproducer.after),
            launch: reproducer.spec(),
            expect: Some(reproducer.expect),
            ..Self::default()
        }
    }
}

impl Case {
    /// Fills in what the case takes from the suite, from a reproducer and from a launch file.
    pub fn complete(&mut self, suite: &Defaults, folder: &Path) -> Result<(), Mistake> {
        let named = |name| Reproducer::named(name).map(Case::from).map_err(|error| mistake(name, error));
        let base = self.reproducer.as_deref().map(named).transpose()?.unwrap_or_default();
        if self.name.is_empty() {
            self.name = base.name;
        }
        self.before = self.before.clone().or(&self.both).or(&base.before);
        self.after = self.after.clone().or(&self.both).or(&base.after);
        self.launch.resolve_paths(folder);
        let from_file =
            self.launch_file.as_ref().map(|path| wavesim_files::read_launch(&folder.join(path))).transpose();
        let from_file = from_file.map_err(|error| mistake("launch_file", error))?.unwrap_or_default();
        self.launch = base.launch.overridden_by(from_file).overridden_by(self.launch.clone());
        let inherited: Vec<_> = suite.axes.0.iter().filter(|(axis, _)| !self.axes.has(axis)).cloned().collect();
        self.axes.0.extend(inherited);
        self.about = self.about.take().or(base.about);
        self.expect = self.expect.or(base.expect);
        self.threshold = self.threshold.or(suite.threshold);
        self.trials = self.trials.or(suite.trials);
        Ok(())
    }

    /// Finds, before the sweep starts, the mistakes that would spoil many rows. Each value of each axis is tried
    /// once.
    pub fn check(&self, folder: &Path) -> Result<(), Mistake> {
        if self.axes.points() > axes::MOST_POINTS {
            return Err(mistake("axes", format!("the axes have more than {} points", axes::MOST_POINTS)));
        } else if self.trials == Some(0) {
            return Err(mistake("trials", "`trials` must be at least 1"));
        } else if self.threshold.is_some_and(|percent| !(0.0..f64::INFINITY).contains(&percent)) {
            return Err(mistake("threshold", "`threshold` is a slowdown in percent, from 0 up"));
        } else if self.min_gain.is_some_and(|percent| !percent.is_finite() || percent >= 100.0) {
            return Err(mistake("min_gain", "`min_gain` is a share of BEFORE's cycles in percent, below 100"));
        } else if !self.launch.dump.is_empty() {
            return Err(mistake("dump", "a sweep writes no buffers; use `dump` with `wavesim run`"));
        }
        let first = self.axes.point(0);
        for (index, (axis, values)) in self.axes.0.iter().enumerate() {
            let (near, fills_in) = (format!("{axis:?}"), self.has_placeholder(axis));
            if !fills_in && !axes::is_built_in(axis) {
                return Err(mistake(&near, unknown_axis(axis)));
            }
            for value in values {
                let mut point = first.clone();
                point[index].value = value.clone();
                let (mut spec, mut options) = (LaunchSpec::default(), ExperimentOptions::default());
                axes::apply(&point[index..=index], folder, &mut spec, &mut options).map_err(|e| mistake(&near, e))?;
                if fills_in {
                    self.before.check(&point).and(self.after.check(&point))?;
                }
            }
        }
        self.before.check(&first).and(self.after.check(&first))
    }

    fn has_placeholder(&self, axis: &str) -> bool {
        self.before.templates().chain(self.after.templates()).any(|text| text.contains(&format!("{{{axis}}}")))
    }
}

fn unknown_axis(axis: &str) -> String {
    format!(
        "`{axis}` is not an axis: choose from {}, arg.N and the model's parameters, such as dram.latency, or \
         write {{{axis}}} in a side's file, generate, passes, llc, flags, groups or block{}",
        axes::BUILT_IN.join(", "),
        suggestion(axis, axes::BUILT_IN)
    )
}

impl Source {
    /// This side, with what it leaves out taken from `other`.
    fn or(mut self, other: &Source) -> Source {
        let other = other.clone();
        if self.file.is_none() && self.text.is_none() && self.generate.is_none() {
            (self.file, self.text, self.generate) = (other.file, other.text, other.generate);
        }
        Source {
            passes: self.passes.or(other.passes),
            llc: self.llc.or(other.llc),
            flags: self.flags.or(other.flags),
            groups: self.groups.or(other.groups),
            block: self.block.or(other.block),
            ..self
        }
    }

    fn templates(&self) -> impl Iterator<Item = &String> {
        [&self.file, &self.generate, &self.passes, &self.llc, &self.flags, &self.groups, &self.block]
            .into_iter()
            .flatten()
    }

    /// The file or folder that is read.
    pub fn path(&self, point: &[Coordinate], folder: &Path) -> Option<PathBuf> {
        self.file.as_ref().filter(|_| self.text.is_none()).map(|file| folder.join(axes::fill(file, point)))
    }

    pub fn build(&self, point: &[Coordinate], folder: &Path) -> Build {
        let filled = |template: &Option<String>| template.as_ref().map(|text| axes::fill(text, point));
        // A bare name is looked up on PATH.
        let locate = |llc: String| if llc.contains(std::path::is_separator) { folder.join(llc) } else { llc.into() };
        Build {
            passes: filled(&self.passes),
            llc: filled(&self.llc).map(locate),
            llc_flags: filled(&self.flags),
            ..Build::default()
        }
    }

    /// The side's own `groups` and `block`.
    pub fn shape(&self, point: &[Coordinate]) -> Result<[Option<Dims>; 2], String> {
        let size = |text: &str| {
            let quotient = text.split_once('/').and_then(|(all, each)| {
                Some(all.trim().parse::<u32>().ok()?.div_ceil(each.trim().parse().ok().filter(|&each| each > 0)?))
            });
            quotient.map_or_else(|| text.trim().to_owned(), |size| size.to_string())
        };
        let sizes =
            |template: &String| axes::fill(template, point).split(',').map(size).collect::<Vec<_>>().join(",").parse();
        Ok([self.groups.as_ref().map(sizes).transpose()?, self.block.as_ref().map(sizes).transpose()?])
    }

    pub fn check(&self, point: &[Coordinate]) -> Result<(), Mistake> {
        self.shape(point)
            .map_err(|error| mistake(self.groups.as_ref().or(self.block.as_ref()).map_or("", |text| text), error))?;
        if self.generate.is_some() == (self.file.is_some() || self.text.is_some()) {
            return Err(mistake("(", "each side needs one of `file`, `text` and `generate`, of its own or in `both`"));
        }
        if let Some(passes) = &self.passes {
            Pass::parse_list(&axes::fill(passes, point)).map_err(|error| mistake(passes, error))?;
        }
        if let Some(generate) = &self.generate {
            axes::fill(generate, point).parse::<Generator>().map_err(|error| mistake(generate, error))?;
        }
        if let Some(flags) = &self.flags {
            wavesim_toolchain::split_flags(&axes::fill(flags, point)).map_err(|error| mistake("flags", error))?;
        }
        Ok(())
    }
}
