//! Runs machine code as a driver hands it to the hardware: an address, a few register words and the initial SGPRs.

use std::ops::Range;
use std::sync::Arc;

use wavesim_compare::ExperimentOptions;
use wavesim_compare::inputs::Inputs;
use wavesim_isa::{Descriptor, Entry, LoadOptions, Module, Program, Reg, Target, WaveSize};
use wavesim_reports::json;
use wavesim_sim::check::CheckOptions;
use wavesim_sim::exec::{self, COMPILED_MODE};
use wavesim_sim::memory::{Contents, Memory};
use wavesim_sim::timing::{self, Footprint, TimingOptions};
use wavesim_sim::{FaultKind, Fill, Launch, Preset, SimOptions, simulate};

use super::error::{Error, Problem, Result};
use super::options::{Call, Options};
use super::results::{Fault, Summary};

/// A driver does not know how long a kernel is. This many bytes are decoded at first, and more while that is too few.
const FIRST_WINDOW: usize = 16 << 10;
const LARGEST_WINDOW: usize = 4 << 20;

/// The memory that an emulated kernel works on, which holds its code, its arguments and its buffers.
pub trait DeviceMemory: Send + Sync + 'static {
    /// The addresses that the kernel may touch. The ranges may overlap, and any other address is a fault.
    fn ranges(&self) -> Vec<Range<u64>>;

    /// Fills `bytes` from `address` on. They are all within the ranges.
    fn read(&self, address: u64, bytes: &mut [u8]);

    /// Stores `bytes` from `address` on. They are all within the ranges.
    fn write(&self, address: u64, bytes: &[u8]);
}

/// A wave32 dispatch that has no code object, and so no kernel descriptor and no metadata.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dispatch {
    /// The address of the first instruction.
    pub code_address: u64,
    /// An upper bound on the length of the code, which may be generous.
    pub code_size: u64,
    /// The number of workgroups in the grid.
    pub groups: [u32; 3],
    /// The number of work-items in a workgroup.
    pub block: [u32; 3],
    /// The register COMPUTE_PGM_RSRC2, with the size of LDS from bit 15 in units of 512 bytes.
    pub rsrc2: u32,
    /// The bytes of scratch for each work-item.
    pub scratch_bytes: u32,
    /// The initial values of the SGPRs from `s0` up.
    pub user_data: Vec<u32>,
}

/// Computes the values of a dispatch, with registers that start as zero and with denormals kept.
///
/// `memory` is read as the kernel touches it, and is written only after the whole grid has run to its end. So an error
/// leaves it unchanged. Of the options, only the chip, the budget, the threads and the flag that cancels count.
///
/// ```
/// use std::ops::Range;
/// use std::sync::{Arc, Mutex};
/// use wavesim::{DeviceMemory, Dispatch, Options};
///
/// const BASE: u64 = 0x1000;
/// struct Page(Mutex<[u8; 256]>);
///
/// impl DeviceMemory for Page {
///     fn ranges(&self) -> Vec<Range<u64>> {
///         vec![BASE..BASE + 256]
///     }
///     fn read(&self, address: u64, bytes: &mut [u8]) {
///         bytes.copy_from_slice(&self.0.lock().unwrap()[(address - BASE) as usize..][..bytes.len()]);
///     }
///     fn write(&self, address: u64, bytes: &[u8]) {
///         self.0.lock().unwrap()[(address - BASE) as usize..][..bytes.len()].copy_from_slice(bytes);
///     }
/// }
///
/// // global_store_b8 v0, v0, s[0:1]; s_endpgm
/// let page = Arc::new(Page(Mutex::new([0; 256])));
/// page.write(BASE, &[0xdc62_0000_u32, 0, 0xbfb0_0000].map(u32::to_le_bytes).concat());
/// let mut dispatch = Dispatch::new(BASE, 12, [1, 1, 1], [4, 1, 1]);
/// dispatch.user_data = vec![BASE as u32 + 128, 0];
/// wavesim::emulate(&dispatch, page.clone(), &Options::new())?;
/// assert_eq!(page.0.lock().unwrap()[128..132], [0, 1, 2, 3]);
/// # Ok::<(), wavesim::Error>(())
/// ```
pub fn emulate(dispatch: &Dispatch, memory: Arc<dyn DeviceMemory>, options: &Options) -> Result<()> {
    emulate_with(dispatch, memory, options, false).map(drop)
}

/// Like [`emulate`], but also times and checks the dispatch, unless the options turn that off.
///
/// A driver's registers do not say how many VGPRs a wave has, so it is taken to have those that the code names.
pub fn emulate_timed(dispatch: &Dispatch, memory: Arc<dyn DeviceMemory>, options: &Options) -> Result<Emulated> {
    emulate_with(dispatch, memory, options, true)
}

/// The result of [`emulate_timed`].
#[derive(Clone, Debug)]
pub struct Emulated {
    summary: Summary,
    json: String,
}

impl Emulated {
    /// The cycles, stalls, registers and findings.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// The same as the JSON of a [`Run`](crate::Run), without hints.
    pub fn json(&self) -> &str {
        &self.json
    }
}

fn emulate_with(
    dispatch: &Dispatch,
    memory: Arc<dyn DeviceMemory>,
    options: &Options,
    is_measured: bool,
) -> Result<Emulated> {
    let run = options.perform(Call::Other, |settings| {
        let ExperimentOptions { timing, checks, cancel, budget, .. } = settings.experiment;
        let mut exec = exec::ExecOptions { cancel, ..Default::default() };
        exec.budget = budget.unwrap_or(exec.budget);
        // A sample would leave most of the caller's memory unwritten.
        let timing = timing.filter(|_| is_measured).map(|timing| TimingOptions { sample: false, ..timing });
        let checks = checks.filter(|_| is_measured).map(|checks| CheckOptions { real_inputs: true, ..checks });
        dispatch.execute(settings.launch.target()?, map(&memory)?, &SimOptions { exec, timing, checks })
    })?;
    let emulated = Emulated { summary: Summary::of(&run), json: json::document(json::run(&run, false)).to_string() };
    let stored = &run.outcome.execution.memory;
    for Range { start, end } in stored.written() {
        let mut bytes = vec![0; (end - start) as usize];
        stored.read(start, &mut bytes);
        memory.write(start, &bytes);
    }
    Ok(emulated)
}

/// Makes simulated memory that copies each page from `source` when it is first touched.
fn map(source: &Arc<dyn DeviceMemory>) -> Result<Memory> {
    let mut ranges = source.ranges();
    ranges.sort_unstable_by_key(|range| range.start);
    let mut merged: Vec<Range<u64>> = Vec::new();
    for range in ranges.into_iter().filter(|range| !range.is_empty()) {
        match merged.last_mut() {
            Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
            _ => merged.push(range),
        }
    }
    let mut memory = Memory::default();
    for Range { start, end } in merged {
        let source = source.clone();
        let read = move |offset: u64, page: &mut [u8]| {
            // The last page may reach past the end of the range.
            let len = page.len().min((end - start).saturating_sub(offset) as usize);
            if len > 0 {
                source.read(start + offset, &mut page[..len]);
            }
        };
        let name = format!("the range at {start:#x}");
        memory.map(&name, start, end - start, Contents::Generated(Arc::new(read))).map_err(Error::usage)?;
    }
    Ok(memory)
}

impl Dispatch {
    /// A dispatch with no LDS, no scratch and no initial SGPRs.
    pub fn new(code_address: u64, code_size: u64, groups: [u32; 3], block: [u32; 3]) -> Self {
        Self { code_address, code_size, groups, block, rsrc2: 0, scratch_bytes: 0, user_data: Vec::new() }
    }

    fn execute(&self, chip: Option<Target>, memory: Memory, options: &SimOptions) -> Result<wavesim_compare::Run> {
        wavesim_compare::inputs::check_grid(self.groups, self.block).map_err(Error::usage)?;
        let code = self.decode(chip, &memory)?;
        let vgprs = if code.indexes_registers() { 256 } else { code.vgprs_used().max(1) };
        let descriptor = Descriptor { vgprs, ..self.descriptor() };
        let user_sgprs = descriptor.user_sgpr_count.into();
        let exit = code.exit();
        let program = Program { entry: Entry::Kernel { descriptor, metadata: None }, ..code };
        let presets = (0..32).zip(&self.user_data).map(|(n, &value)| Preset::Scalar(Reg::scalar(n, 1), value.into()));
        let launch = Launch {
            groups: self.groups,
            block: self.block,
            fill: Fill::Zero,
            presets: presets.take(if user_sgprs == 0 { usize::MAX } else { user_sgprs }).collect(),
            code_address: Some(self.code_address),
            memory,
            ..Launch::default()
        };
        let outcome = simulate(&program, &launch, options);
        let execution = &outcome.execution;
        let fault = match execution.fault.clone() {
            Some(fault) => fault,
            // The loader appends an `s_endpgm` to code that has none. A GPU would run on into whatever follows.
            None if exit.is_some_and(|exit| execution.counts[exit] > 0) => wavesim_sim::Fault {
                kind: FaultKind::WildJump,
                at: program.code.len(),
                message: "it ran past the end of its code".into(),
            },
            None => {
                let model = options.timing.clone().unwrap_or_default().model.for_target(&program.target);
                let occupancy = timing::occupancy(&model, &Footprint::of(&program, &launch));
                let inputs = Inputs::of_launch(launch);
                let kernel = program.into();
                return Ok(wavesim_compare::Run { kernel, inputs, outcome, occupancy, model, is_grid_given: true });
            }
        };
        Err(Problem::Fault(Fault::new(&program, &fault)).into())
    }

    fn descriptor(&self) -> Descriptor {
        let field = |lowest: u32, width: u32| self.rsrc2 >> lowest & ((1 << width) - 1);
        Descriptor {
            lds_bytes: 512 * field(15, 9),
            scratch_bytes: self.scratch_bytes,
            scratch_enabled: self.scratch_bytes > 0,
            mode: COMPILED_MODE,
            user_sgpr_count: field(1, 5) as u8,
            workgroup_id: [7, 8, 9].map(|bit| field(bit, 1) != 0),
            workgroup_info: field(10, 1) != 0,
            // Not every mock driver fills this field in. Enabling all three ids is harmless, since the id is zero in
            // a dimension of size one.
            workitem_id_dims: 3,
            ..Descriptor::default()
        }
    }

    /// The mapping may be far larger than the kernel, so the window grows only while control can run off its end.
    fn decode(&self, chip: Option<Target>, memory: &Memory) -> Result<Program, wavesim_isa::Error> {
        let (mut window, most) = (FIRST_WINDOW, self.code_size.min(LARGEST_WINDOW as u64) as usize & !3);
        loop {
            let mut code = vec![0; window.min(most)];
            memory.read(self.code_address, &mut code);
            let options = LoadOptions { chip, ..LoadOptions::for_wave_size(WaveSize::Wave32) };
            let program = Module::from_code("the kernel", &code, options).and_then(|module| module.program(None));
            if window >= most || program.as_ref().is_ok_and(|program| program.exit().is_none()) {
                return program;
            }
            window *= 4;
        }
    }
}
