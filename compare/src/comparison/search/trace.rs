//! The path of one workgroup, and the inputs that a value on it was computed from.
//!
//! The answer only tells a search which inputs to try, so it is rough. It follows a value backwards through the
//! registers of one lane. It does not follow addresses, branches or other lanes, and stops at LDS and scratch.

use wavesim_isa::{Instruction, Part, Program, Reg, RegSet};
use wavesim_sim::exec::{Access, GroupSlot, Observer, Run, Wave, WaveId};

use super::operands::{Instance, Watch};
use crate::coverage::lanes;
use crate::inputs::Random;

/// The most statements that are recorded for one wave.
const LONGEST_PATH: usize = 1 << 14;
/// The most intermediate values that are kept on the way back.
const MOST_INTERMEDIATES: usize = 96;

struct Step {
    at: usize,
    /// How often the wave has executed the statement before.
    earlier: usize,
    exec: u64,
    /// For a load from global memory, the address in each lane.
    loaded: Option<Box<[u64; 64]>>,
}

/// Where a value came from.
#[derive(Default)]
pub(super) struct Sources {
    /// The addresses of the words that were loaded, the latest first.
    pub addresses: Vec<u64>,
    /// The registers whose initial values went into it.
    pub registers: RegSet,
    /// The operands through which it came, the latest first.
    pub intermediates: Vec<Watch>,
    /// Whether it also came through LDS or scratch, from anywhere.
    pub is_incomplete: bool,
}

pub(super) struct Trace<'a> {
    program: &'a Program,
    waves: Vec<Vec<Step>>,
    /// For each wave, how often it has executed each statement.
    counts: Vec<Vec<usize>>,
    groups_started: u64,
}

impl Observer for Trace<'_> {
    fn group_started(&mut self, _slot: GroupSlot, _group: u64, waves: &[Wave]) {
        self.groups_started += 1;
        self.waves.resize_with(waves.len(), Vec::new);
        self.counts.resize(waves.len(), vec![0; self.program.code.len()]);
    }

    fn ran(&mut self, id: WaveId, run: &Run, access: Option<&Access>, _wave: &Wave) {
        let path = &mut self.waves[id.wave as usize];
        if self.groups_started == 1 && path.len() < LONGEST_PATH {
            let loaded = access.filter(|access| access.global != 0).map(|access| Box::new(access.addresses));
            for at in run.first as usize..(run.first + run.len) as usize {
                let count = &mut self.counts[id.wave as usize][at];
                path.push(Step { at, earlier: *count, exec: run.exec, loaded: loaded.clone() });
                *count += 1;
            }
        }
    }
}

impl<'a> Trace<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, waves: Vec::new(), counts: Vec::new(), groups_started: 0 }
    }

    /// For each statement that ran with a lane active, one of its instances at random.
    pub fn instances(&self, random: &mut Random) -> Vec<Instance> {
        let mut chosen: Vec<(u64, Option<(Instance, u64)>)> = vec![(0, None); self.program.code.len()];
        for (path, wave) in self.waves.iter().zip(0..) {
            for &Step { at, earlier, exec, .. } in path.iter().filter(|step| step.exec != 0) {
                let (seen, kept) = &mut chosen[at];
                // Each of the instances so far is kept with the same chance.
                *seen += 1;
                if random.below(*seen) == 0 {
                    *kept = Some((Instance { at, wave, earlier, lane: 0 }, exec));
                }
            }
        }
        let in_some_lane = |(instance, exec): (Instance, u64)| Instance {
            lane: random.pick(&lanes(exec).collect::<Vec<usize>>()),
            ..instance
        };
        chosen.into_iter().filter_map(|(_, kept)| kept).map(in_some_lane).collect()
    }

    /// Where the values in some registers came from, as they are just before an instance.
    pub fn sources(&self, instance: Instance, registers: RegSet) -> Sources {
        let (path, size) = (&self.waves[instance.wave as usize], self.program.wave_size);
        let position = path.iter().position(|step| (step.at, step.earlier) == (instance.at, instance.earlier));
        let earlier = &path[..position.unwrap_or(0)];
        let exec = RegSet::from_iter([Reg::exec(size)]);
        let mut sources = Sources { registers, ..Sources::default() };
        for step in earlier.iter().rev() {
            let wanted = sources.registers;
            if wanted.is_empty() {
                break;
            }
            let is_active = |op: &Instruction| !op.obeys_exec() || step.exec >> instance.lane & 1 == 1;
            let operations = self.program.code[step.at].instruction.operations().filter(is_active);
            let mut read = RegSet::default();
            for op in operations.filter(|op| op.writes(size).intersects(&wanted)) {
                if op.dst.reg().is_none_or(|reg| reg.part == Part::Whole) {
                    sources.registers = sources.registers - op.writes(size);
                }
                match (&step.loaded, op.dst.reg()) {
                    (Some(addresses), Some(dst)) => {
                        let first = addresses[if op.obeys_exec() { instance.lane } else { 0 }];
                        let is_wanted = |&word: &u8| wanted.touches(Reg { first: dst.first + word, dwords: 1, ..dst });
                        sources
                            .addresses
                            .extend((0..dst.dwords).filter(is_wanted).map(|word| first + 4 * u64::from(word)));
                    }
                    _ if op.opcode.class().is_memory() => sources.is_incomplete = true,
                    _ => {
                        read |= op.reads(size) - exec;
                        let instance = Instance { at: step.at, earlier: step.earlier, ..instance };
                        let slots = (0..op.opcode.info().src.len()).filter(|&slot| op.src[slot].reg().is_some());
                        let room = MOST_INTERMEDIATES - sources.intermediates.len();
                        sources.intermediates.extend(slots.map(|slot| Watch { instance, op, slot }).take(room));
                    }
                }
            }
            sources.registers |= read;
        }
        sources
    }
}
