//! The builder that collects the steps of a program, and hands out rows for temporaries and constants.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use wavesim_isa::{Flags, Format, Instruction, Operand, Part, Reg, Type};

use super::ports::{Input, Ports, Row, Target};
use crate::exec::host::Host;
use crate::exec::mode::Mode;
use crate::exec::options::ExecOptions;
use crate::exec::step::Step;
use crate::exec::wave::{Lanes, Layout, slot};

/// The error for an opcode that has no implementation.
pub(in crate::exec) struct Unknown;

/// One step: the product of two of the wave's rows is added to a third.
#[derive(Clone, Copy, Default)]
pub(super) struct Product {
    pub factors: [u16; 2],
    pub sum: Target,
}

/// Collects the steps of a program.
pub(in crate::exec) struct Lowering {
    pub steps: Vec<Step>,
    pub host: Host,
    pub layout: Layout,
    pub mode: Mode,
    pub canonical_nans: bool,
    pub constants: Vec<Lanes>,
    /// Instructions share their constants, which keeps those in the host's cache. The key is a hash of the lanes.
    constant_rows: FxHashMap<u64, usize>,
    /// The steps that are plain `v_fmac_f32`, by index, so that neighbours can be batched.
    pub(super) products: Vec<(usize, Product)>,
    /// Whether the instruction is a dual-issue pair.
    pub(super) is_pair: bool,
    /// The half of the wave that steps are being made for: 0, or 1 for lanes 32-63.
    pub(super) half: usize,
    /// The scalar slot that says which of them the instruction writes.
    pub(super) active: u8,
    pub(super) temporaries: usize,
    most_temporaries: usize,
}

impl Lowering {
    pub fn new(options: &ExecOptions, layout: Layout, mode: Mode) -> Self {
        let (steps, constants, constant_rows, products) = Default::default();
        Self {
            steps,
            host: options.host,
            layout,
            mode,
            canonical_nans: options.canonical_nans,
            constants,
            constant_rows,
            products,
            is_pair: false,
            half: 0,
            active: Reg::EXEC,
            temporaries: 0,
            most_temporaries: 0,
        }
    }

    /// How many rows beyond its registers a wave needs for the steps so far.
    pub fn temporaries_needed(&self) -> usize {
        self.most_temporaries
    }

    /// Writes the active lanes of a VGPR, or of one of its halves.
    pub(super) fn write(&mut self, destination: Operand, value: Input) {
        let Some(reg) = destination.vgpr() else { return };
        for (n, row) in value.into_iter().enumerate().take(reg.dwords.into()) {
            let target = self.register_target(reg, n);
            let ports = self.ports([row, target.as_row()], target);
            self.steps.push(match reg.part {
                Part::Whole => ports.vector(|new: u32| new),
                Part::Lo => ports.vector(|new: u32, old: u32| old & 0xffff_0000 | new & 0xffff),
                Part::Hi => ports.vector(|new: u32, old: u32| old & 0xffff | new << 16),
            });
        }
    }

    /// Packs a row of truth values into a lane mask, with 0 for inactive lanes.
    pub(super) fn collect_mask(&mut self, truth: Row, destination: u8) {
        let (active, slot) = (self.active, self.mask_slot(destination));
        if destination != slot::DISCARD {
            self.steps.push(self.host.step(
                #[inline(always)]
                move |wave| {
                    let (truth, mut mask) = (truth.read(wave), 0);
                    for lane in 0..32 {
                        mask |= truth[lane] & Lanes::BIT[lane];
                    }
                    wave.set_scalar(slot, mask & wave.scalar(active));
                },
            ));
        }
    }

    /// The scalar slot in which the current half leaves its part of a lane mask.
    pub(super) fn mask_slot(&self, destination: u8) -> u8 {
        if self.layout.size.halves() == 2 { slot::NEW_MASK + self.half as u8 } else { destination }
    }

    pub(super) fn constant(&mut self, lanes: Lanes) -> Row {
        let index = self.constant_rows.entry(FxBuildHasher.hash_one(lanes.0)).or_insert(self.constants.len());
        if self.constants.get(*index) != Some(&lanes) {
            *index = self.constants.len();
            self.constants.push(lanes);
        }
        Row::constant(*index)
    }

    pub(super) fn register_target(&self, reg: Reg, dword: usize) -> Target {
        Target { row: self.layout.row(usize::from(reg.first) + dword, self.half) as u16, lanes: self.active }
    }

    pub(super) fn temporary(&mut self) -> Target {
        self.temporaries += 1;
        self.most_temporaries = self.most_temporaries.max(self.temporaries);
        Target::whole(self.layout.register_rows() + self.temporaries - 1)
    }

    pub(super) fn ports<const N: usize>(&mut self, rows: [Row; N], target: Target) -> Ports {
        let mut inputs: [Input; 4] = Default::default();
        inputs.iter_mut().zip(rows).for_each(|(input, row)| input[0] = row);
        Ports { host: self.host, inputs, outputs: [target; 3] }
    }

    /// Returns a temporary row that holds `function` of each lane. A constant row is folded at once.
    pub(super) fn map(&mut self, row: Row, function: impl Fn(u32) -> u32 + 'static) -> Row {
        if let Some(index) = row.as_constant() {
            return self.constant(Lanes::from_fn(|lane| function(self.constants[index][lane])));
        }
        let target = self.temporary();
        let step = self.ports([row], target).vector(function);
        self.steps.push(step);
        target.as_row()
    }

    /// Passes a value of up to 64 bits through a step, into temporaries.
    pub(super) fn map_value(&mut self, value: Input, step: impl FnOnce(Ports) -> Step) -> Input {
        let (low, high) = (self.temporary(), self.temporary());
        let inputs = [value, Input::default(), Input::default(), Input::default()];
        self.steps.push(step(Ports { host: self.host, inputs, outputs: [low, high, high] }));
        [low.as_row(), high.as_row()]
    }
}

pub(super) fn is_float(ty: Type) -> bool {
    matches!(ty, Type::F16 | Type::F32 | Type::F64)
}

/// The scalar slot that takes the instruction's compare result or carry.
pub(super) fn mask_destination(instruction: &Instruction) -> Option<u8> {
    let opcode = instruction.opcode;
    let operand = match opcode.format() {
        _ if opcode.has(Flags::WRITES_EXEC) => return Some(Reg::EXEC),
        _ if opcode.has(Flags::CARRY_OUT) => instruction.carry_out,
        Format::Vopc => instruction.dst,
        _ => return None,
    };
    Some(crate::exec::scalar::destination(operand))
}
