//! Executes a few workgroups again, to see what timing does not keep: where the lanes of each access go, and which loads
//! a wave has in flight together.

use std::collections::{BTreeSet, HashMap, VecDeque};

use wavesim_compare::{ExperimentOptions, Run as Measured};
use wavesim_isa::{Class, Instruction, Program, Reg, RegSet, set_bits};
use wavesim_sim::exec::{self, Access, ExecOptions, Observer, Run, Wave, WaveId};
use wavesim_sim::memory::RESERVED;

use super::retime::exec_options;

/// A workgroup is followed for this many instructions. A long loop has shown its pattern by then.
const INSTRUCTIONS: u64 = 60_000;
/// How many of one statement's wasteful accesses are kept.
const EXAMPLES: usize = 16;

/// What was seen of one statement, summed over its accesses.
#[derive(Clone, Default)]
pub struct Site {
    pub accesses: u64,
    /// The bytes of global memory that the lanes used, and those of the cache lines that hold them.
    pub used_bytes: u64,
    pub moved_bytes: u64,
    /// The bytes of the lines that lanes side by side would not have needed.
    pub wasted_bytes: u64,
    pub uses_scratch: bool,
    pub passes: u64,
    pub conflicts: u64,
    pub examples: Vec<Access>,
    /// For a load, the sum of its shares in round trips: 1 if it was alone, and 1/4 if it was one of four.
    pub round_trips: f64,
    /// Whether its address came from another load.
    pub is_chase: bool,
}

pub struct Survey {
    pub sites: Vec<Site>,
}

/// The loads of one wave. A load is in *trip* n + 1 if the wave had waited for one of trip n before it issued.
#[derive(Default)]
struct Loads {
    /// The statements of each trip.
    trips: Vec<Vec<usize>>,
    completed: usize,
    /// The trips of the loads that `vmcnt` and `lgkmcnt` still count. Those that are of no interest have trip 0.
    pending: [VecDeque<usize>; 2],
    /// The registers whose values come from loads.
    loaded: RegSet,
}

struct Surveyor<'a> {
    program: &'a Program,
    /// What each statement reads apart from EXEC, and what it writes.
    flow: Vec<(RegSet, RegSet)>,
    sites: Vec<Site>,
    waves: HashMap<WaveId, Loads>,
}

impl Survey {
    pub fn of(run: &Measured, options: &ExperimentOptions) -> Survey {
        let (program, launch) = (&*run.kernel.program, &run.inputs.launch);
        let (wave, groups) = (program.wave_size, launch.group_count());
        let exec: RegSet = [Reg::exec(wave)].into_iter().collect();
        let flow = program.code.iter().map(|at| (at.instruction.reads(wave) - exec, at.instruction.writes(wave)));
        let sites = vec![Site::default(); program.code.len()];
        let mut surveyor = Surveyor { program, flow: flow.collect(), sites, waves: HashMap::new() };
        let straight = program.code.len() as u64 * u64::from(launch.waves_per_group(program));
        let options = ExecOptions { budget: INSTRUCTIONS + straight, ..exec_options(options) };
        for group in BTreeSet::from([0, groups / 2, groups - 1]) {
            exec::execute_groups(program, launch, &options, std::iter::once(group), &mut surveyor);
            surveyor.count_trips();
        }
        Survey { sites: surveyor.sites }
    }
}

impl Site {
    /// The commonest distance in bytes between the addresses of neighbouring lanes, if at least half of them have it.
    pub fn lane_stride(&self) -> Option<u64> {
        let access = self.examples.first()?;
        let addresses: Vec<u64> = set_bits(access.global | access.lds).map(|lane| access.addresses[lane]).collect();
        let mut strides: Vec<u64> = addresses.windows(2).map(|pair| pair[0].abs_diff(pair[1])).collect();
        strides.sort_unstable();
        let commonest = strides.chunk_by(u64::eq).max_by_key(|equal| equal.len())?;
        Some(commonest[0]).filter(|&stride| stride > access.bytes.into() && 2 * commonest.len() >= strides.len())
    }

    fn add(&mut self, access: &Access, class: Class) {
        self.accesses += 1;
        self.uses_scratch |= access.scratch != 0;
        let mut is_wasteful = false;
        if access.global != 0 && class.is_vmem() {
            let (used, lines) = (access.global_bytes(), access.global_lines());
            let needed = used.div_ceil(Access::LINE_BYTES);
            // Lanes side by side may still straddle one more line.
            is_wasteful = lines >= 2 * needed && (lines > needed + 1 || !are_side_by_side(access, used));
            self.used_bytes += used;
            self.moved_bytes += lines * Access::LINE_BYTES;
            self.wasted_bytes += if is_wasteful { (lines - needed) * Access::LINE_BYTES } else { 0 };
        } else if access.lds != 0 && class != Class::LdsAtomic {
            let (passes, conflicts) = access.lds_passes(class.writes_memory(), false);
            (self.passes, self.conflicts) = (self.passes + u64::from(passes), self.conflicts + u64::from(conflicts));
            is_wasteful = conflicts > 0;
        }
        if is_wasteful && self.examples.len() < EXAMPLES {
            self.examples.push(access.clone());
        }
    }
}

fn are_side_by_side(access: &Access, used: u64) -> bool {
    let addresses = || set_bits(access.global).map(|lane| access.addresses[lane]);
    addresses().max().zip(addresses().min()).is_some_and(|(last, first)| last - first < used)
}

impl Surveyor<'_> {
    fn count_trips(&mut self) {
        let mut waves: Vec<_> = self.waves.drain().collect();
        // The sums are of floats, so their order must not be left to the hash.
        waves.sort_by_key(|(id, _)| *id);
        for trip in waves.iter().flat_map(|(_, loads)| &loads.trips) {
            trip.iter().for_each(|&at| self.sites[at].round_trips += 1.0 / trip.len() as f64);
        }
    }
}

impl Observer for Surveyor<'_> {
    fn ran(&mut self, id: WaveId, run: &Run, access: Option<&Access>, _wave: &Wave) {
        let loads = self.waves.entry(id).or_default();
        for at in run.first as usize..(run.first + run.len) as usize {
            let (instruction, (reads, writes)) = (&self.program.code[at].instruction, self.flow[at]);
            let mut is_loaded = loads.loaded.intersects(&reads);
            if let Some(access) = access {
                let (site, class) = (&mut self.sites[at], instruction.opcode.class());
                site.add(access, class);
                let first = set_bits(access.global).next().map(|lane| access.addresses[lane]);
                // The arguments and the constants lie above `RESERVED`.
                is_loaded =
                    matches!(class, Class::VmemLoad | Class::ScalarLoad) && first.is_some_and(|at| at < RESERVED);
                let address = [Instruction::ADDRESS, Instruction::BASE].map(|slot| instruction.src[slot].reg());
                site.is_chase |= is_loaded && address.into_iter().flatten().any(|reg| loads.loaded.touches(reg));
                loads.issue(at, class, is_loaded);
            } else if let Some(wait) = instruction.wait() {
                loads.wait([wait.vmcnt, wait.lgkmcnt.or(wait.kmcnt).filter(|&count| count == 0)]);
            }
            loads.loaded = if is_loaded { loads.loaded | writes } else { loads.loaded - writes };
        }
    }
}

impl Loads {
    fn issue(&mut self, at: usize, class: Class, is_data: bool) {
        if is_data {
            self.trips.resize(self.trips.len().max(self.completed + 1), Vec::new());
            self.trips[self.completed].push(at);
        }
        if matches!(class, Class::VmemLoad | Class::ScalarLoad) {
            self.pending[usize::from(class == Class::ScalarLoad)].push_back(if is_data {
                self.completed + 1
            } else {
                0
            });
        }
    }

    fn wait(&mut self, counts: [Option<u8>; 2]) {
        for (pending, count) in self.pending.iter_mut().zip(counts) {
            let done = count.map_or(0, |count| pending.len().saturating_sub(count.into()));
            self.completed = pending.drain(..done).fold(self.completed, usize::max);
        }
    }
}
