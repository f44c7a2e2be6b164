//! `wavesim._native`: the Rust library, as the Python package calls it.

mod host_memory;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use wavesim::bare::Dispatch;

pyo3::create_exception!(wavesim, Error, PyException, "Bad input, or a run that gave no answer.");
pyo3::create_exception!(wavesim, NoAnswer, Error, "The kernel faulted or did not finish.");

/// The program's allocator, for the same speed.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SIGNAL_POLL: Duration = Duration::from_millis(50);

fn raise(error: wavesim::Error) -> PyErr {
    match error.kind() {
        wavesim::ErrorKind::NoAnswer => NoAnswer::new_err(error.to_string()),
        _ => Error::new_err(error.to_string()),
    }
}

/// Does `work` on another thread, without the GIL. A signal such as Ctrl-C sets the flag that `work` is given.
fn interruptibly<T: Send>(py: Python<'_>, work: impl FnOnce(Arc<AtomicBool>) -> PyResult<T> + Send) -> PyResult<T> {
    let cancel = Arc::new(AtomicBool::new(false));
    py.detach(|| {
        std::thread::scope(|scope| {
            let ((sender, receiver), flag) = (mpsc::channel(), cancel.clone());
            scope.spawn(move || drop(sender.send(work(flag))));
            loop {
                match receiver.recv_timeout(SIGNAL_POLL) {
                    Ok(result) => return result,
                    Err(RecvTimeoutError::Disconnected) => return Err(Error::new_err("wavesim failed internally")),
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals())
                            .inspect_err(|_| cancel.store(true, Ordering::Relaxed))?;
                    }
                }
            }
        })
    })
}

#[pyclass(frozen, module = "wavesim._native")]
struct Kernel(wavesim::Kernel);

#[pymethods]
impl Kernel {
    #[new]
    fn new(
        label: String,
        contents: &[u8],
        name: Option<String>,
        passes: Option<String>,
        llc: Option<PathBuf>,
        llc_flags: Option<String>,
        path: Option<PathBuf>,
    ) -> Self {
        let kernel = wavesim::Kernel::new(label, contents);
        let kernel = path.into_iter().fold(kernel, wavesim::Kernel::read_from);
        let kernel = name.into_iter().fold(kernel, wavesim::Kernel::named);
        let kernel = passes.into_iter().fold(kernel, wavesim::Kernel::passes);
        let kernel = llc.into_iter().fold(kernel, wavesim::Kernel::llc);
        Self(llc_flags.into_iter().fold(kernel, wavesim::Kernel::llc_flags))
    }
}

#[pyclass(module = "wavesim._native")]
struct Options(wavesim::Options);

#[pymethods]
impl Options {
    #[new]
    fn new(flags: Vec<String>) -> Self {
        Self(flags.into_iter().fold(wavesim::Options::new(), wavesim::Options::flag))
    }

    fn argument(&mut self, key: &str, spec: &str) {
        self.0 = std::mem::take(&mut self.0).flag(format!("--arg={key}={spec}"));
    }

    fn buffer(&mut self, key: &str, element: &str, contents: &[u8]) {
        self.0 = std::mem::take(&mut self.0).buffer_of(key, element, contents.to_vec());
    }

    fn views(&mut self, contents: &[u8], views: Vec<(String, String, u64)>) {
        let views = views.iter().map(|(key, element, offset)| (key, element.as_str(), *offset));
        self.0 = std::mem::take(&mut self.0).views(contents.to_vec(), views);
    }
}

impl Options {
    fn call<T: Send>(
        &self,
        py: Python<'_>,
        call: impl FnOnce(&wavesim::Options) -> wavesim::Result<T> + Send,
    ) -> PyResult<T> {
        interruptibly(py, |cancel| call(&self.0.clone().cancel_on(cancel)).map_err(raise))
    }
}

/// A result with its text, its JSON and its report.
macro_rules! result_class {
    ($name:ident { $($methods:tt)* }) => {
        #[pyclass(frozen, module = "wavesim._native")]
        struct $name(wavesim::$name);

        #[pymethods]
        impl $name {
            fn text(&self) -> String {
                self.0.to_string()
            }

            fn write_report(&self, py: Python<'_>, folder: PathBuf) -> PyResult<()> {
                py.detach(|| self.0.write_report(folder)).map_err(raise)
            }

            $($methods)*
        }
    };
}

result_class!(Run {
    fn json(&self) -> String {
        self.0.json()
    }

    fn output(&self, key: &str) -> PyResult<(Option<&'static str>, Vec<u8>)> {
        self.0.raw_output(key).map_err(raise)
    }

    fn position(&self, key: &str) -> Option<usize> {
        self.0.position(key)
    }
});

result_class!(Comparison {
    fn json(&self) -> String {
        self.0.json()
    }
});

result_class!(Sweep {
    fn json(&self) -> PyResult<String> {
        self.0.json().map_err(raise)
    }

    fn passed(&self) -> bool {
        self.0.passed()
    }
});

/// The bytes of a kernel's file, within the program's limits.
#[pyfunction]
fn read(py: Python<'_>, path: PathBuf) -> PyResult<Vec<u8>> {
    py.detach(|| wavesim_files::read(&path)).map_err(|error| Error::new_err(error.to_string()))
}

#[pyfunction]
fn run(py: Python<'_>, kernel: &Kernel, options: &Options) -> PyResult<Run> {
    options.call(py, |options| wavesim::run(&kernel.0, options)).map(Run)
}

#[pyfunction]
fn compare(py: Python<'_>, before: &Kernel, after: &Kernel, options: &Options) -> PyResult<Comparison> {
    options.call(py, |options| wavesim::compare(&before.0, &after.0, options)).map(Comparison)
}

type FindingFields = (String, &'static str, &'static str, i64, Option<u32>, String, Option<String>);

#[pyfunction]
fn check(py: Python<'_>, kernel: &Kernel, options: &Options, all_paths: bool) -> PyResult<Vec<FindingFields>> {
    let check = if all_paths { wavesim::check_static } else { wavesim::check };
    let fields = |found: wavesim::Finding| {
        let severity = if found.is_error { "error" } else { "warning" };
        (found.kernel, found.rule, severity, found.pc, found.line, found.message, found.cure)
    };
    Ok(options.call(py, |options| check(&kernel.0, options))?.into_iter().map(fields).collect())
}

#[pyfunction]
fn transform(py: Python<'_>, kernel: &Kernel, options: &Options) -> PyResult<String> {
    options.call(py, |options| wavesim::transform(&kernel.0, options))
}

fn suite(paths: &[PathBuf]) -> wavesim::Result<wavesim::Suite> {
    match paths {
        [] => Ok(wavesim::Suite::built_in()),
        [file] => wavesim::Suite::open(file),
        [before, after, ..] => wavesim::Suite::of_folders(before, after),
    }
}

#[pyfunction]
fn sweep(py: Python<'_>, paths: Vec<PathBuf>, options: &Options) -> PyResult<Sweep> {
    options.call(py, |options| suite(&paths)?.run(options)).map(Sweep)
}

#[pyfunction]
fn sweep_shard(
    py: Python<'_>,
    paths: Vec<PathBuf>,
    options: &Options,
    index: usize,
    count: usize,
) -> PyResult<Vec<u8>> {
    options.call(py, |options| suite(&paths)?.run_shard(index, count, options))
}

#[pyfunction]
fn merge(py: Python<'_>, shards: Vec<Vec<u8>>) -> PyResult<Sweep> {
    py.detach(|| wavesim::Sweep::merge(&shards)).map(Sweep).map_err(raise)
}

#[pyfunction]
fn emulate(
    py: Python<'_>,
    code: (u64, u64),
    grid: ([u32; 3], [u32; 3]),
    registers: (u32, u32, Vec<u32>),
    ranges: Vec<(u64, u64)>,
    budget: u64,
) -> PyResult<()> {
    let ((code_address, code_size), (groups, block), (rsrc2, scratch_bytes, user_data)) = (code, grid, registers);
    interruptibly(py, |cancel| {
        let memory = host_memory::borrow(ranges).map_err(Error::new_err)?;
        let dispatch = Dispatch { code_address, code_size, groups, block, rsrc2, scratch_bytes, user_data, memory };
        let options = wavesim_sim::exec::Options { budget, cancel: Some(cancel), ..Default::default() };
        host_memory::write_back(&dispatch.run(&options).map_err(NoAnswer::new_err)?.memory);
        Ok(())
    })
}

#[pyfunction]
#[pyo3(name = "main")]
fn command_line(py: Python<'_>, args: Vec<OsString>, module_file: PathBuf) -> u8 {
    wavesim_workloads::sweep::set_program_file(module_file);
    py.detach(|| wavesim::cli::main(args))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        Comparison, Error, Kernel, NoAnswer, Options, Run, Sweep, check, command_line, compare, emulate, merge, read,
        run, sweep, sweep_shard, transform,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
