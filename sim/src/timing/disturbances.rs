//! Stalls that can fall between any two instructions: misses in the instruction cache, and injected noise.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wavesim_isa::{Image, Program};

use super::cycle::{Cycle, LONG_AGO};
use super::memory::Memory;
use super::model::Parameters;
use super::options::{Jitter, TimingOptions};
use super::results::Cause;
use super::simd::{Completion, MOST_SLOTS, Wave};
use crate::exec::Run;

pub(super) struct Disturbances {
    /// The code may miss in the instruction cache.
    fetches: bool,
    jitter: Option<(Jitter, ChaCha8Rng)>,
    /// Indexed by SIMD and wave slot.
    waves: Vec<WaveState>,
}

#[derive(Clone, Copy)]
struct WaveState {
    code_arrives: Cycle,
    after_access: bool,
}

fn may_miss(program: &Program, model: &Parameters) -> bool {
    program.code_bytes() > u64::from(model.fetch.preloaded.min(model.instruction.size)) * 1024
}

impl Disturbances {
    /// Whether there is jitter, or more code than the instruction cache starts with. Usually there is neither.
    pub fn are_needed(program: &Program, options: &TimingOptions) -> bool {
        options.jitter.is_some() || may_miss(program, &options.model.for_target(&program.target))
    }

    pub fn new(program: &Program, options: &TimingOptions) -> Option<Disturbances> {
        Disturbances::are_needed(program, options).then(|| Disturbances {
            fetches: may_miss(program, &options.model.for_target(&program.target)),
            jitter: options.jitter.map(|jitter| (jitter, ChaCha8Rng::seed_from_u64(jitter.seed))),
            waves: Vec::new(),
        })
    }

    fn of(&mut self, wave: &Wave) -> &mut WaveState {
        let index = wave.simd as usize * MOST_SLOTS + wave.slot;
        if self.waves.len() <= index {
            self.waves.resize(index + 1, WaveState { code_arrives: LONG_AGO, after_access: false });
        }
        &mut self.waves[index]
    }

    /// The cycle until which the wave's next instruction is stalled, if it is, and the cause.
    #[cold]
    pub fn stall(&mut self, wave: &Wave) -> Option<(Cycle, Cause)> {
        let accesses = wave.op.is_access();
        let state = self.of(wave);
        let near_access = std::mem::replace(&mut state.after_access, accesses) || accesses;
        if state.code_arrives > wave.ready {
            return Some((state.code_arrives, Cause::Fetch));
        }
        let (jitter, random) = self.jitter.as_mut().filter(|_| near_access)?;
        if random.random_range(0..100) >= jitter.hold_up_percent {
            return None;
        }
        // Each power of two is as likely as the next, since a race may need ten cycles or a thousand.
        let longest = jitter.longest_hold_up >> random.random_range(0..jitter.longest_hold_up.max(32).ilog2() - 3);
        Some((wave.ready + Cycle::from(random.random_range(0..=longest)), Cause::Injected))
    }

    /// Delays an access. The first lanes stay on time, which widens the window in which a register is half written.
    pub fn jitter(&mut self, completion: &mut Completion, start: Cycle) {
        if let Some((jitter, random)) = &mut self.jitter {
            let latency = (completion.done - start).min(u32::MAX.into());
            let most = latency * Cycle::from(jitter.latency_percent.min(10_000)) / 100;
            let late = random.random_range(0..=most.min(1 << 30));
            completion.done += late;
            completion.spread += late as u32;
        }
    }

    /// Fetches the code of a run. A run is known only once it has begun, so the wait for its code falls on its second
    /// instruction.
    pub fn fetch(&mut self, wave: &Wave, run: &Run, now: Cycle, program: &Program, memory: &mut Memory) {
        if self.fetches {
            let address = |statement: u32| Image::BASE + u64::from(program.code[statement as usize].address);
            let (first, last) = (address(run.first), address(run.first + run.len.max(1) - 1));
            self.of(wave).code_arrives = memory.fetch(wave, first, last, now);
        }
    }
}
