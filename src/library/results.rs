//! What runs, checks and comparisons return.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use wavesim_isa::Program;
use wavesim_reports::sweep::{self as report, Folder};
use wavesim_reports::text::Format;
use wavesim_reports::{json, text};
use wavesim_sim::check::{self, Severity};

use super::{Element, Error, Result};

/// An error or a warning from a check.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The kernel's name.
    pub kernel: String,
    /// The rule's name, as `--allow` takes it.
    pub rule: &'static str,
    /// False for a warning.
    pub is_error: bool,
    /// The instruction's offset from the entry.
    pub pc: i64,
    /// Its line, if the kernel is text.
    pub line: Option<u32>,
    /// What is wrong.
    pub message: String,
    /// What would put it right.
    pub cure: Option<String>,
}

pub(super) fn findings(program: &Program, findings: &[check::Finding]) -> Vec<Finding> {
    let public = |finding: &check::Finding| Finding {
        kernel: program.name.clone(),
        rule: finding.rule.name(),
        is_error: finding.is_error(),
        pc: program.pc(finding.at),
        line: program.code[finding.at].line,
        message: wavesim_reports::findings::message(finding),
        cure: wavesim_reports::findings::cure(finding),
    };
    findings.iter().filter(|finding| finding.severity != Severity::Note).map(public).collect()
}

/// The figures of one run. Those of timing are absent or empty under `--functional`, and after a fault.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// From launch to the last wave's end.
    pub cycles: Option<u64>,
    /// The same, at the model's clock.
    pub microseconds: Option<f64>,
    /// Executed by all waves.
    pub instructions: u64,
    /// Wave-cycles by cause.
    pub stalls: BTreeMap<String, u64>,
    /// Used, before rounding.
    pub vgprs: u32,
    /// Waves on each SIMD.
    pub occupancy: u32,
    /// Errors and warnings.
    pub findings: Vec<Finding>,
    /// What was guessed or is approximate. Show these to the user.
    pub notes: Vec<String>,
}

impl Summary {
    fn of(run: &wavesim_compare::Run) -> Self {
        let (program, timing) = (&run.kernel.program, run.outcome.timing.as_ref());
        let stalls = timing.iter().flat_map(|timing| timing.stalls.iter());
        Self {
            cycles: timing.map(|timing| timing.cycles),
            microseconds: timing.map(|timing| timing.microseconds),
            instructions: run.instructions(),
            stalls: stalls.map(|(cause, cycles)| (cause.to_string(), *cycles)).collect(),
            vgprs: program.vgprs_used(),
            occupancy: run.occupancy.waves_per_simd,
            findings: findings(program, &run.outcome.findings),
            notes: run.notes(),
        }
    }
}

/// A kernel that ran to its end. It displays as the command line prints it.
#[derive(Debug)]
pub struct Run {
    pub(super) run: wavesim_compare::Run,
    pub(super) options: wavesim_compare::ExperimentOptions,
}

impl Run {
    /// Cycles, stalls, registers and findings.
    pub fn summary(&self) -> Summary {
        Summary::of(&self.run)
    }

    /// The final contents of the buffer with this position or name, read as `T`.
    ///
    /// A buffer that was given no size ends with the last element that was written.
    pub fn output<T: Element>(&self, argument: impl fmt::Display) -> Result<Vec<T>> {
        let array = self.run.output(&argument.to_string()).map_err(Error::of)?;
        Ok(bytemuck::pod_collect_to_vec(&array.bytes))
    }

    /// That buffer's element type as `--arg` names it, if it is known, and its bytes.
    pub fn raw_output(&self, argument: impl fmt::Display) -> Result<(Option<&'static str>, Vec<u8>)> {
        let array = self.run.output(&argument.to_string()).map_err(Error::of)?;
        Ok((array.element.map(|element| element.name()), array.bytes.into()))
    }

    /// The position of the argument with this name or position, if there is one.
    pub fn position(&self, argument: impl fmt::Display) -> Option<usize> {
        self.run.inputs.position(&argument.to_string()).ok()
    }

    /// What `wavesim run --json` prints.
    pub fn json(&self) -> String {
        json::document(json::run(&self.run, self.options.registers)).to_string()
    }

    /// Writes `index.html`, the plots and a timeline.
    pub fn write_report(&self, folder: impl AsRef<Path>) -> Result<()> {
        report::write_run(&self.run, &self.options, open(folder.as_ref())?).map_err(Error::of)
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::run(&self.run, Format { registers: self.options.registers, ..Format::default() }))
    }
}

pub(super) fn open(folder: &Path) -> Result<Folder> {
    Folder::open(folder, false).map_err(Error::of)
}

/// The first of these that applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The second kernel breaks a rule.
    Hazard,
    /// The first alone breaks a rule, or faults.
    Fixed,
    /// The outputs differ, or the second alone faults.
    Differs,
    /// Nothing was written, or no instruction that differs ran.
    Inconclusive,
    /// The outputs were the same on every trial.
    Equal,
}

/// Two kernels on the same inputs. It displays as the command line prints it.
#[derive(Debug)]
pub struct Comparison {
    pub(super) comparison: wavesim_compare::Comparison,
    pub(super) options: wavesim_compare::ExperimentOptions,
}

impl Comparison {
    /// Whether the second kernel is still right.
    pub fn verdict(&self) -> Verdict {
        match self.comparison.verdict {
            wavesim_compare::Verdict::Hazard => Verdict::Hazard,
            wavesim_compare::Verdict::Fixed => Verdict::Fixed,
            wavesim_compare::Verdict::Differs => Verdict::Differs,
            wavesim_compare::Verdict::Inconclusive => Verdict::Inconclusive,
            wavesim_compare::Verdict::Equal => Verdict::Equal,
        }
    }

    /// The first kernel's cycles minus the second's, if both were timed.
    pub fn cycles_recovered(&self) -> Option<i64> {
        self.comparison.cycles_recovered()
    }

    /// The first kernel's figures.
    pub fn before(&self) -> Summary {
        Summary::of(&self.comparison.before)
    }

    /// The second kernel's figures.
    pub fn after(&self) -> Summary {
        Summary::of(&self.comparison.after)
    }

    /// What `wavesim compare --json` prints.
    pub fn json(&self) -> String {
        json::document(json::comparison(&self.comparison, self.options.registers)).to_string()
    }

    /// Writes `index.html`, the plots and a timeline.
    pub fn write_report(&self, folder: impl AsRef<Path>) -> Result<()> {
        report::write_comparison(&self.comparison, &self.options, open(folder.as_ref())?).map_err(Error::of)
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::comparison(&self.comparison, Format::default()))
    }
}
