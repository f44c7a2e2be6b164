//! Runs machine code as a driver hands it to the hardware: an address, a register word and the initial SGPRs.

use wavesim_isa::{Descriptor, LoadOptions, Module, Program, Reg, WaveSize};
use wavesim_sim::exec::{self, COMPILED_MODE, Execution};
use wavesim_sim::memory::Memory;
use wavesim_sim::{Fill, Launch, Preset};

/// How many bytes of code are read at first, and at most.
const FIRST_WINDOW: usize = 16 << 10;
const LAST_WINDOW: usize = 4 << 20;

/// A wave32 dispatch with no code object.
#[derive(Clone, Debug)]
pub struct Dispatch {
    /// The entry. `memory` holds the code.
    pub code_address: u64,
    /// A bound on the code's length, which may be generous.
    pub code_size: u64,
    pub groups: [u32; 3],
    pub block: [u32; 3],
    /// COMPUTE_PGM_RSRC2, with the LDS size from bit 15 in units of 512 bytes.
    pub rsrc2: u32,
    /// For each lane.
    pub scratch_bytes: u32,
    /// The first SGPRs.
    pub user_data: Vec<u32>,
    pub memory: Memory,
}

impl Dispatch {
    /// Values only. The error says why the code could not be read or did not finish.
    pub fn run(self, options: &exec::Options) -> Result<Execution, String> {
        wavesim_compare::inputs::check_grid(self.groups, self.block)?;
        let descriptor = self.descriptor();
        let user_sgprs = descriptor.user_sgpr_count.into();
        let code = self.decode().map_err(|error| error.to_string())?;
        let exit = code.exit();
        let program = Program { entry: wavesim_isa::Entry::Kernel { descriptor, metadata: None }, ..code };
        let presets = (0..32).zip(&self.user_data).map(|(n, &value)| Preset::Scalar(Reg::scalar(n, 1), value.into()));
        let launch = Launch {
            groups: self.groups,
            block: self.block,
            fill: Fill::Zero,
            presets: presets.take(if user_sgprs == 0 { usize::MAX } else { user_sgprs }).collect(),
            code_address: Some(self.code_address),
            memory: self.memory,
            ..Launch::default()
        };
        let mut execution = exec::execute(&program, &launch, options, None);
        match execution.fault.take() {
            Some(fault) => {
                Err(format!("pc {} (`{}`): {fault}", program.pc(fault.at), program.code[fault.at].instruction))
            }
            // The loader ends code that has no end of its own.
            None if exit.is_some_and(|exit| execution.counts[exit] > 0) => {
                Err("the kernel ran past the end of its code".to_owned())
            }
            None => Ok(execution),
        }
    }

    fn descriptor(&self) -> Descriptor {
        let field = |lowest: u32, width: u32| self.rsrc2 >> lowest & ((1 << width) - 1);
        Descriptor {
            lds_bytes: 512 * field(15, 9),
            scratch_bytes: self.scratch_bytes,
            scratch_enabled: self.scratch_bytes > 0,
            vgprs: 256,
            mode: COMPILED_MODE,
            user_sgpr_count: field(1, 5) as u8,
            workgroup_id: [7, 8, 9].map(|bit| field(bit, 1) != 0),
            workgroup_info: field(10, 1) != 0,
            // Drivers that fake a GPU do not all fill this field in, and a dimension of one item gives zero anyway.
            workitem_id_dims: 3,
            ..Descriptor::default()
        }
    }

    /// The mapping may be far larger than the kernel, so more of it is read only while control leaves what was.
    fn decode(&self) -> Result<Program, wavesim_isa::Error> {
        let (mut window, most) = (FIRST_WINDOW, self.code_size.min(LAST_WINDOW as u64) as usize & !3);
        loop {
            let mut code = vec![0; window.min(most)];
            self.memory.read(self.code_address, &mut code);
            let options = LoadOptions::for_wave_size(WaveSize::Wave32);
            let program = Module::from_code("the kernel", &code, options).and_then(|module| module.program(None));
            if window >= most || program.as_ref().is_ok_and(|program| program.exit().is_none()) {
                return program;
            }
            window *= 4;
        }
    }
}
