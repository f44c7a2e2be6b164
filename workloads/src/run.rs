//! One kernel, run once.

use std::path::Path;

use wavesim_sim::check::Finding;
use wavesim_sim::timing::{Model, Occupancy};
use wavesim_sim::{Fault, Outcome};

use crate::experiment::Experiment;
use crate::inputs::{Buffer, Inputs};
use crate::spec::{Array, Element, write_header};
use crate::{Error, Kernel, LaunchSpec, Options, Result, files};

/// A wild store would otherwise make the dump of an unbounded buffer fill the disk.
const MOST_UNBOUNDED_BYTES: u64 = 1 << 32;

#[derive(Debug)]
pub struct Run {
    pub kernel: Kernel,
    pub inputs: Inputs,
    /// Values, timing, findings, and the fault if there was one.
    pub outcome: Outcome,
    pub occupancy: Occupancy,
    pub model: Model,
}

/// Runs a kernel, and writes the buffers that `spec` asks for unless it faults.
pub fn run(kernel: &Kernel, spec: &LaunchSpec, options: &Options) -> Result<Run> {
    let experiment = Experiment::new(vec![&kernel.program], spec, options)?;
    check_dumps(&experiment, spec)?;
    let run = experiment.measure(0, kernel)?;
    run.write_dumps(spec)?;
    Ok(run)
}

/// Refuses a dump that cannot be made before the time for the run is spent.
pub(crate) fn check_dumps(experiment: &Experiment<'_>, spec: &LaunchSpec) -> Result<()> {
    if !spec.dump.is_empty() && experiment.options.timing.as_ref().is_some_and(|timing| timing.sample) {
        return Err(Error::Usage("a sampled run computes only part of the output, so nothing can be dumped".into()));
    }
    spec.dump.keys().try_for_each(|key| buffer(&experiment.inputs, key).map(drop))?;
    let label =
        |key: &str| buffer(&experiment.inputs, key).map_or_else(|_| key.to_owned(), |buffer| buffer.label.clone());
    spec.files_by_buffer(label).check()
}

/// The buffer of an argument, or the one that is mapped at an address. For a view, it is the whole allocation.
fn buffer<'a>(inputs: &'a Inputs, key: &str) -> Result<&'a Buffer> {
    let address = Element::U64.parse_value(key).ok();
    if let Some(mapped) = inputs.buffers.iter().find(|buffer| buffer.index.is_none() && Some(buffer.address) == address)
    {
        return Ok(mapped);
    }
    let index = inputs.position(key)?;
    let found = inputs.buffers.iter().find(|buffer| buffer.index == Some(index));
    let found = found.map(|buffer| inputs.buffer_at(buffer.address).unwrap_or(buffer));
    found.ok_or_else(|| Error::Usage(format!("argument `{key}` is not a buffer")))
}

impl Run {
    pub fn fault(&self) -> Option<&Fault> {
        self.outcome.execution.fault.as_ref()
    }

    pub fn has_errors(&self) -> bool {
        self.outcome.findings.iter().any(Finding::is_error)
    }

    /// Executed by all waves; after sampling, extrapolated to the grid.
    pub fn instructions(&self) -> u64 {
        self.extrapolated(self.outcome.execution.instructions)
    }

    /// A count over the workgroups that ran, for the whole grid.
    pub(crate) fn extrapolated(&self, executed: u64) -> u64 {
        match self.outcome.timing.as_ref().and_then(|timing| timing.sample) {
            Some(sample) => (executed as f64 * sample.groups as f64 / sample.groups_timed as f64) as u64,
            None => executed,
        }
    }

    /// Whether only a part of the grid ran.
    pub fn is_sampled(&self) -> bool {
        self.outcome.timing.as_ref().is_some_and(|timing| timing.sample.is_some())
    }

    /// What the user should know about how the file was read, the inputs chosen and the values computed.
    pub fn notes(&self) -> Vec<String> {
        let execution = &self.outcome.execution;
        let mut notes = [&self.kernel.program.notes[..], &self.inputs.notes, &execution.notes].concat();
        if !execution.approximate.is_empty() {
            let names: Vec<&str> = execution.approximate.iter().map(|opcode| opcode.name()).collect();
            notes.push(format!(
                "the last bits may differ from the card's, since no captures settle how these round: {}",
                names.join(", ")
            ));
        }
        notes
    }

    /// The final contents of the buffer with this position, name or mapped address.
    ///
    /// An unbounded buffer ends with the last element that was written.
    pub fn output(&self, argument: &str) -> Result<Array> {
        if self.is_sampled() {
            return Err(Error::Usage("a sampled run computes only part of the output".into()));
        }
        let buffer = buffer(&self.inputs, argument)?;
        let (size, shape) = self.extent(buffer)?;
        let mut bytes = vec![0; size as usize];
        self.outcome.execution.memory.read(buffer.address, &mut bytes);
        Ok(Array { shape, order: buffer.order, ..Array::new(whole_elements(buffer, size), bytes.into()) })
    }

    /// The size and shape of a buffer.
    fn extent(&self, buffer: &Buffer) -> Result<(u64, Vec<u64>)> {
        let size = match buffer.size {
            Some(size) => size,
            None => {
                let written = self.outcome.execution.memory.written();
                let own = written
                    .iter()
                    .filter(|range| self.inputs.buffer_at(range.start).is_some_and(|at| at.address == buffer.address));
                let end = own.map(|range| range.end.saturating_sub(buffer.address)).max().unwrap_or(0);
                if end == 0 || end > MOST_UNBOUNDED_BYTES {
                    let why = if end == 0 { "was not written" } else { "was written more than 4 GiB from its start" };
                    return Err(Error::Usage(format!(
                        "{} has no size and {why}; give it one, like f32[1024]",
                        buffer.label
                    )));
                }
                end.next_multiple_of(buffer.element.map_or(1, Element::bytes) as u64)
            }
        };
        let flat = || vec![size / whole_elements(buffer, size).map_or(1, Element::bytes) as u64];
        Ok((size, if buffer.shape.is_empty() { flat() } else { buffer.shape.clone() }))
    }

    pub(crate) fn write_dumps(&self, spec: &LaunchSpec) -> Result<()> {
        match self.fault() {
            Some(_) => Ok(()),
            None => spec.dump.iter().try_for_each(|(key, path)| self.write_dump(buffer(&self.inputs, key)?, path)),
        }
    }

    fn write_dump(&self, buffer: &Buffer, path: &Path) -> Result<()> {
        const CHUNK: usize = 1 << 18;
        let (size, shape) = self.extent(buffer)?;
        files::write_with(path, |file| {
            write_header(file, path, whole_elements(buffer, size).unwrap_or(Element::U8), &shape, buffer.order)?;
            let mut chunk = vec![0; CHUNK.min(size as usize)];
            (0..size).step_by(CHUNK).try_for_each(|offset| {
                let chunk = &mut chunk[..CHUNK.min((size - offset) as usize)];
                self.outcome.execution.memory.read(buffer.address + offset, chunk);
                file.write_all(chunk)
            })
        })
    }
}

fn whole_elements(buffer: &Buffer, size: u64) -> Option<Element> {
    buffer.element.filter(|element| size.is_multiple_of(element.bytes() as u64))
}
