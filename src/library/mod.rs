//! The public interface: thin wrappers, so that the internal crates stay free to change.

#[allow(missing_docs)]
pub mod bare;
mod error;
mod kernel;
mod options;
mod results;
mod sweep;

pub use error::{Error, ErrorKind, Result};
pub use kernel::Kernel;
pub use options::{Element, Options};
pub use results::{Comparison, Finding, Run, Summary, Verdict};
pub use sweep::{Suite, Sweep};

/// Simulates a kernel. A fault is an error; findings are not.
///
/// ```
/// use wavesim::{Kernel, Options};
///
/// let kernel = Kernel::open("workloads/reproducers/shared-half-after.s")?;
/// let run = wavesim::run(&kernel, &Options::new().block([32, 1, 1]).buffer("result", &[0u16; 32]))?;
/// assert_eq!(run.output::<u16>("result")?.len(), 32);
/// assert!(run.summary().stalls["vmcnt"] > 0);
/// # Ok::<(), wavesim::Error>(())
/// ```
pub fn run(kernel: &Kernel, options: &Options) -> Result<Run> {
    options.perform(&[kernel], |given| {
        let run = wavesim_files::run(&kernel.built(given)?, &given.spec, &given.options).map_err(Error::of)?;
        finished(&run)?;
        Ok(Run { run, options: given.options.clone() })
    })
}

fn finished(run: &wavesim_compare::Run) -> Result<()> {
    run.fault().map_or(Ok(()), |fault| {
        let place = run.kernel.program.place(fault.at);
        let pc = place.line.map_or_else(|| format!(": pc {}", run.kernel.program.pc(fault.at)), |_| String::new());
        Err(Error::new(ErrorKind::NoAnswer, format_args!("{place}{pc}: {fault}")))
    })
}

/// Runs both kernels on the same inputs. A diff that is given as both stands for its two sides.
pub fn compare(before: &Kernel, after: &Kernel, options: &Options) -> Result<Comparison> {
    options.perform(&[before, after], |given| {
        let sides = before.diff_sides(after, &given.spec)?;
        let [before, after] = sides.as_ref().map_or([before, after], <[Kernel; 2]>::each_ref);
        let (before, after) = rayon::join(|| before.built(given), || after.built(given));
        let comparison = wavesim_files::compare(&before?, &after?, &given.spec, &given.options).map_err(Error::of)?;
        Ok(Comparison { comparison, options: given.options.clone() })
    })
}

/// Runs every kernel of the file, or the one named, and returns what the checks find.
///
/// A fault is an error unless a rule was broken too.
pub fn check(kernel: &Kernel, options: &Options) -> Result<Vec<Finding>> {
    each_kernel(kernel, options, |kernel, given, _| {
        let run = wavesim_files::check(&kernel, &given.spec, &given.options).map_err(Error::of)?.run;
        if !run.has_errors() {
            finished(&run)?;
        }
        Ok(results::findings(&run.kernel.program, &run.outcome.findings))
    })
}

/// As [`check`], over every path and with nothing run.
///
/// ```
/// let code = wavesim::Kernel::new("early.s", "ds_load_b32 v1, v0\nv_add_f32 v2, v1, v1");
/// let findings = wavesim::check_static(&code, &wavesim::Options::new())?;
/// assert!(findings[0].is_error && findings[0].line == Some(2));
/// # Ok::<(), wavesim::Error>(())
/// ```
pub fn check_static(kernel: &Kernel, options: &Options) -> Result<Vec<Finding>> {
    each_kernel(kernel, options, |kernel, _, checks| {
        let examined = wavesim_compare::examine(kernel, checks);
        Ok(results::findings(&examined.kernel.program, &examined.findings))
    })
}

fn each_kernel(
    kernel: &Kernel,
    options: &Options,
    find: impl Fn(
        wavesim_compare::BuiltProgram,
        &crate::cli::Settings,
        &wavesim_sim::check::CheckOptions,
    ) -> Result<Vec<Finding>>
    + Sync,
) -> Result<Vec<Finding>> {
    options.perform(&[kernel], |given| {
        let nothing = || Error::bad_input("--functional and --no-check leave nothing to check");
        let checks = given.options.checks.as_ref().ok_or_else(nothing)?;
        let found = kernel.input.each_kernel(
            &kernel.build.clone().for_machine(&given.options),
            &kernel.spec(&given.spec),
            |built| find(built, given, checks),
        );
        let lists = found.map_err(Error::of)?.into_iter().map(|list| list.map_err(Error::of)?);
        Ok(lists.collect::<Result<Vec<_>>>()?.concat())
    })
}

/// The assembly that a kernel's [passes](Kernel::passes) make of it.
pub fn transform(kernel: &Kernel, options: &Options) -> Result<String> {
    options.perform(&[kernel], |given| wavesim_toolchain::assembly(&kernel.built(given)?).map_err(Error::of))
}
