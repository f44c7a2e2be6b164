//! Runs machine code as a driver hands it to the hardware: an address, a register word and the initial SGPRs.

use std::sync::Arc;

use wavesim_isa::{Class, Descriptor, Image, Instruction, Opcode, Program, Reg, Source, Statement, WaveSize};
use wavesim_sim::exec::{self, Execution};
use wavesim_sim::memory::Memory;
use wavesim_sim::{Fill, Launch, Preset};

/// Nearest even, denormals kept, DX10 clamp and IEEE on: what LLVM asks for. A bare dispatch does not say.
const MODE: u32 = 0x3f0;
const LONGEST_INSTRUCTION: usize = 20;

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
        let program = Program {
            name: "kernel".to_owned(),
            wave_size: WaveSize::Wave32,
            descriptor: Some(self.descriptor()),
            metadata: None,
            code: self.decode()?,
            entry: 0,
            implicit_end: false,
            image: Arc::new(Image::default()),
            source: Arc::new(Source::default()),
            notes: Vec::new(),
        };
        let presets = (0..32).zip(&self.user_data).map(|(n, &value)| Preset::Scalar(Reg::scalar(n, 1), value.into()));
        let user_sgprs = self.descriptor().user_sgpr_count.into();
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
            mode: MODE,
            user_sgpr_count: field(1, 5) as u8,
            workgroup_id: [7, 8, 9].map(|bit| field(bit, 1) != 0),
            workgroup_info: field(10, 1) != 0,
            // Drivers that fake a GPU do not all fill this field in, and a dimension of one item gives zero anyway.
            workitem_id_dims: 3,
            ..Descriptor::default()
        }
    }

    /// Reads up to the last `s_endpgm` that a branch can reach. After a call, reads on to the end of the code.
    fn decode(&self) -> Result<Vec<Statement>, String> {
        let (mut code, mut address, mut furthest, mut calls) = (Vec::<Statement>::new(), 0, 0, false);
        while u64::from(address) < self.code_size.min(1 << 30) {
            let mut bytes = [0; LONGEST_INSTRUCTION];
            self.memory.read(self.code_address.wrapping_add(address.into()), &mut bytes);
            let (instruction, size) = match Instruction::decode(&bytes, WaveSize::Wave32) {
                Ok((instruction, _)) if instruction.opcode == Opcode::s_code_end => break,
                Ok(decoded) if bytes != [0; LONGEST_INSTRUCTION] => decoded,
                _ if calls && address > furthest => break,
                Ok(_) => return Err(format!("pc {address}: there is no code here, only zeros or unmapped memory")),
                Err(why) => return Err(format!("pc {address}: {why}")),
            };
            let statement =
                Statement { instruction, address, size: size as u8, line: None, origin: None, target: None };
            furthest = furthest.max(branch_destination(&statement).unwrap_or(0));
            calls |= matches!(instruction.opcode, Opcode::s_swappc_b64 | Opcode::s_setpc_b64 | Opcode::s_call_b64);
            code.push(statement);
            address += size as u32;
            let leaves = instruction.opcode.class() == Class::End || instruction.opcode == Opcode::s_branch;
            if leaves && address > furthest && !calls {
                break;
            }
        }
        for index in 0..code.len() {
            let found = |address| code.binary_search_by_key(&address, |statement| statement.address).ok();
            code[index].target = branch_destination(&code[index]).and_then(found).map(|index| index as u32);
        }
        if code.is_empty() { Err("there is no code at the entry".to_owned()) } else { Ok(code) }
    }
}

fn branch_destination(statement: &Statement) -> Option<u32> {
    let Instruction { opcode, imm, .. } = statement.instruction;
    let is_relative = opcode.class() == Class::Branch && opcode.info().src.is_empty();
    (statement.address + 4).checked_add_signed(4 * i32::from(imm as i16)).filter(|_| is_relative)
}
