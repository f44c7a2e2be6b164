//! Running one kernel.

use std::fmt;
use std::path::Path;

use wavesim_compare::ExperimentOptions;
use wavesim_files::Draft;
use wavesim_reports::report::{self, Folder};
use wavesim_reports::{hints, json, text};
use wavesim_sim::timing::CsvTrace;

use super::error::{Problem, Result};
use super::kernel::Kernel;
use super::options::{Call, Element, Options};
use super::results::{Fault, Hint, Summary, TextStyle};

/// Simulates a kernel. A fault is an error; findings are not.
///
/// ```
/// use wavesim::{Cause, Kernel, Options};
///
/// let kernel = Kernel::open("workloads/reproducers/shared-half-after.s")?;
/// let run = wavesim::run(&kernel, &Options::new().block([32, 1, 1]).buffer("result", &[0u16; 32]))?;
/// assert_eq!(run.output::<u16>("result")?.len(), 32);
/// assert!(run.summary().stalls[&Cause::Vmcnt] > 0);
/// # Ok::<(), wavesim::Error>(())
/// ```
pub fn run(kernel: &Kernel, options: &Options) -> Result<Run> {
    let run = run_until_fault(kernel, options)?;
    require_finished(&run.run)?;
    Ok(run)
}

/// Like [`run`], but a kernel that faults gives a result too, with the findings up to its [fault](Run::fault).
pub fn run_until_fault(kernel: &Kernel, options: &Options) -> Result<Run> {
    options.perform(Call::Run, |settings| {
        settings.files.clone().and(kernel.ledger()).check()?;
        let built = kernel.build(&*kernel.input()?, &settings)?;
        let folder = options.report_folder()?;
        let draft = options.trace.as_deref().map(Draft::new).transpose()?;
        let trace = draft.as_ref().map(Draft::file).transpose()?.map(CsvTrace::new);
        let mut traced = settings.experiment.clone();
        if let Some(timing) = &mut traced.timing {
            timing.trace.clone_from(&trace);
        }
        let run = wavesim_files::run(&built, &settings.launch, &traced)?;
        options.stop_if_cancelled()?;
        if let Some((draft, trace)) = draft.zip(trace) {
            draft.finish(trace.finish())?;
        }
        let hints = (!options.no_hints).then(|| wavesim_profile::hints(&run, &settings.experiment));
        if let Some(folder) = folder {
            report::write_run(&run, hints.as_deref(), &settings.experiment, folder)?;
        }
        Ok(Run { run, hints, options: settings.experiment })
    })
}

pub(super) fn require_finished(run: &wavesim_compare::Run) -> Result<()> {
    Fault::of_run(run).map_or(Ok(()), |fault| Err(Problem::Fault(fault).into()))
}

/// A run's fault on its line of source, or nothing if it ran to its end.
pub(super) fn fault_text(run: &wavesim_compare::Run, style: TextStyle) -> String {
    run.fault().map(|fault| text::fault(&run.kernel.program, fault, style.format())).unwrap_or_default()
}

/// Has `write` write the report of a finished call that was made with `options`.
pub(super) fn write_later(
    folder: &Path,
    options: &ExperimentOptions,
    write: impl FnOnce(&ExperimentOptions, Folder) -> wavesim_compare::Result<()>,
) -> Result<()> {
    // A flag that is set already was meant for the call, and came too late for it.
    let cancel = options.cancel.clone().filter(|_| !options.is_cancelled());
    let options = ExperimentOptions { cancel, ..options.clone() };
    let written = write(&options, Folder::open(folder, false)?);
    written.map_err(|error| if options.is_cancelled() { Problem::Cancelled.into() } else { error.into() })
}

/// The result of running a kernel. It displays as the command line prints it.
#[derive(Debug)]
pub struct Run {
    run: wavesim_compare::Run,
    /// Absent if none were sought.
    hints: Option<Vec<wavesim_profile::Hint>>,
    options: ExperimentOptions,
}

impl Run {
    /// The cycles, stalls, registers and findings.
    pub fn summary(&self) -> Summary {
        Summary::of(&self.run)
    }

    /// What to change to make the kernel faster, with the most cycles at stake first.
    pub fn hints(&self) -> Vec<Hint> {
        self.hints.iter().flatten().map(|hint| Hint::of(&self.run, hint)).collect()
    }

    /// Why the kernel did not run to its end. Only [`run_until_fault`] returns such a run.
    pub fn fault(&self) -> Option<Fault> {
        Fault::of_run(&self.run)
    }

    /// What was guessed or is approximate. Show these to the user.
    pub fn notes(&self) -> Vec<String> {
        self.run.notes()
    }

    /// The final contents of the buffer with this position or name, read as `T`.
    ///
    /// A buffer that was given no size ends with the last element that was written.
    pub fn output<T: Element>(&self, argument: impl fmt::Display) -> Result<Vec<T>> {
        Ok(bytemuck::pod_collect_to_vec(&self.array(argument)?.bytes))
    }

    /// The name of that buffer's [element type](crate::ElementType), if it is known, and its bytes.
    pub fn raw_output(&self, argument: impl fmt::Display) -> Result<(Option<&'static str>, Vec<u8>)> {
        let array = self.array(argument)?;
        Ok((array.element.map(|element| element.name()), array.bytes.into()))
    }

    /// Whether the kernel stored to that buffer. For one that was given no size, this is an error if it did not.
    pub fn has_stored_to(&self, argument: impl fmt::Display) -> Result<bool> {
        let (address, size, _) = self.run.output_layout(&argument.to_string())?;
        Ok(self
            .run
            .outcome
            .execution
            .memory
            .written()
            .iter()
            .any(|piece| piece.start < address + size && address < piece.end))
    }

    fn array(&self, argument: impl fmt::Display) -> Result<wavesim_compare::spec::Array> {
        require_finished(&self.run)?;
        Ok(self.run.output(&argument.to_string())?)
    }

    /// The position of the argument with this name or position, if there is one.
    pub fn position(&self, argument: impl fmt::Display) -> Option<usize> {
        self.run.inputs.position(&argument.to_string()).ok()
    }

    /// What `wavesim run` prints on standard output.
    pub fn text(&self, style: TextStyle) -> String {
        text::run(
            &self.run,
            self.hints.as_deref().unwrap_or_default(),
            style.format_with_registers(self.options.registers),
        )
    }

    /// The fault on its line of source, as the command line prints it. It is empty if there was none.
    pub fn fault_text(&self, style: TextStyle) -> String {
        fault_text(&self.run, style)
    }

    /// What `wavesim run --json` prints, on one line.
    pub fn json(&self) -> String {
        self.json_value().to_string()
    }

    /// The same document as a value.
    pub fn json_value(&self) -> serde_json::Value {
        let mut document = json::document(json::run(&self.run, self.options.registers));
        document["hints"] = self.hints.iter().flatten().map(|hint| hints::json(&self.run, hint)).collect();
        document
    }

    /// Writes `index.html`, the plots and a timeline.
    ///
    /// The kernel is simulated again for the timeline. Setting the call's [flag](Options::cancel_on) meanwhile stops that.
    pub fn write_report(&self, folder: impl AsRef<Path>) -> Result<()> {
        write_later(folder.as_ref(), &self.options, |options, folder| {
            report::write_run(&self.run, self.hints.as_deref(), options, folder)
        })
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(TextStyle::new()))
    }
}
