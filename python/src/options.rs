//! Passes each of Python's keywords to the library's setter of the same name.
//!
//! `_options.py` declares the keywords, and reduces the several spellings of a value to the one that is taken here.

use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use pyo3::prelude::*;
use wavesim::{Argument, Register};

use crate::calls::{Error, interruptibly, raise};

/// The options of one call.
#[pyclass(module = "wavesim._native")]
pub struct Options {
    options: wavesim::Options,
    pub cancel: Arc<AtomicBool>,
}

fn parse<T: FromStr<Err: ToString>>(text: &str) -> PyResult<T> {
    text.parse().map_err(|error: T::Err| Error::new_err(error.to_string()))
}

/// Parses a Python string.
fn named<T: FromStr<Err: ToString>>(value: &Bound<'_, PyAny>) -> PyResult<T> {
    parse(&value.extract::<String>()?)
}

/// An option that is a dict in Python, such as `reg`, comes here one item at a time.
fn apply(options: wavesim::Options, keyword: &str, value: &Bound<'_, PyAny>) -> PyResult<wavesim::Options> {
    let (text, path) = (|| value.extract::<String>(), || value.extract::<PathBuf>());
    Ok(match keyword {
        "launch" => options.launch(path()?),
        "kernel" => options.kernel(text()?),
        "check_prefix" => options.check_prefix(text()?),
        "chip" => options.chip(named(value)?),
        "groups" => options.groups(value.extract()?),
        "first_group" => options.first_group(value.extract()?),
        "block" => options.block(value.extract()?),
        "arg" => {
            let (argument, spec): (String, String) = value.extract()?;
            options.argument(argument, parse(&spec)?)
        }
        "dump" => {
            let (argument, file): (String, PathBuf) = value.extract()?;
            options.dump(argument, file)
        }
        "lds" => options.lds(value.extract()?),
        "scratch" => options.scratch(value.extract()?),
        "wave_size" => options.wave_size(named(value)?),
        "reg" => {
            let (register, initial): (String, String) = value.extract()?;
            options.reg(parse(&register)?, parse(&initial)?)
        }
        "mem" => {
            let (address, spec): (u64, String) = value.extract()?;
            options.mem(address, parse(&spec)?)
        }
        "fill" => options.fill(named(value)?),

        "functional" => options.functional(value.extract()?),
        "no_check" => options.no_check(value.extract()?),
        "allow" => options.allow([named(value)?]),
        "global_races" => options.global_races(value.extract()?),
        "writeback" => options.writeback(named(value)?),
        "seed" => options.seed(value.extract()?),
        "budget" => options.budget(value.extract()?),
        "sample" => options.sample(value.extract()?),
        "caches" => options.caches(named(value)?),
        "jitter" => options.jitter(value.extract()?),
        "model" => options.model(path()?),
        "set" => {
            let (parameter, number): (String, i64) = value.extract()?;
            options.set(parameter, number)
        }
        "threads" => options.threads(value.extract()?),

        "trials" => options.trials(value.extract()?),
        "effort" => options.effort(value.extract()?),
        "solver" => options.solver(path()?),
        "live_out" => options.live_out(Register::parse_list(&text()?).map_err(raise)?),
        "after_groups" => options.after_groups(value.extract()?),
        "after_block" => options.after_block(value.extract()?),
        "after_lds" => options.after_lds(value.extract()?),
        "ulps" => options.ulps(value.extract()?),
        "rtol" => options.rtol(value.extract()?),
        "atol" => options.atol(value.extract()?),
        "moderate" => options.moderate(value.extract()?),
        "restrict" => options.restrict(value.extract()?),
        "align" => options.align(value.extract()?),
        "repeat" => options.repeat(text()?),
        "savings" => options.savings(named(value)?),

        "registers" => options.registers(value.extract()?),
        "report" => options.report(path()?),
        "force" => options.force(value.extract()?),
        "no_hints" => options.no_hints(value.extract()?),
        "trace" => options.trace(path()?),
        "output" => options.output(path()?),
        "emit" => options.emit(named(value)?),
        "baseline" => options.baseline(path()?),
        "save_baseline" => options.save_baseline(path()?),
        "threshold" => options.threshold(value.extract()?),
        "require" => options.require(named(value)?),
        _ => return Err(Error::new_err("there is no such option")),
    })
}

#[pymethods]
impl Options {
    #[new]
    fn new() -> Self {
        let cancel = Arc::new(AtomicBool::new(false));
        let options = wavesim::Options::new().on_forecast(|forecast| eprintln!("note: {forecast}"));
        Self { options: options.cancel_on(cancel.clone()), cancel }
    }

    fn set(&mut self, keyword: &str, value: &Bound<'_, PyAny>) -> PyResult<()> {
        self.options = apply(std::mem::take(&mut self.options), keyword, value)?;
        Ok(())
    }

    fn buffer(&mut self, key: &str, element: &str, contents: &[u8]) -> PyResult<()> {
        let buffer = Argument::bytes(parse(element)?, contents.to_vec());
        self.options = std::mem::take(&mut self.options).argument(key, buffer);
        Ok(())
    }

    fn map(&mut self, address: u64, contents: &[u8]) -> PyResult<()> {
        self.options = std::mem::take(&mut self.options).mem(address, Argument::bytes(parse("u8")?, contents.to_vec()));
        Ok(())
    }

    fn views(&mut self, contents: &[u8], views: Vec<(String, String, u64)>) -> PyResult<()> {
        let views = views.into_iter().map(|(key, element, offset)| Ok((key, parse(&element)?, offset)));
        let views = views.collect::<PyResult<Vec<_>>>()?;
        self.options = std::mem::take(&mut self.options).views(contents.to_vec(), views);
        Ok(())
    }
}

impl Options {
    /// Makes a call of the library with these options.
    pub fn call<T: Send>(
        &self,
        py: Python<'_>,
        call: impl FnOnce(&wavesim::Options) -> wavesim::Result<T> + Send,
    ) -> PyResult<T> {
        interruptibly(py, &self.cancel, || call(&self.options))
    }
}
