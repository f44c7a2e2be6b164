//! Runs one workgroup twice in lockstep, with different garbage.

use std::collections::VecDeque;

use wavesim_isa::{Class, Instruction, Program};

use super::origin::{Origins, Unset, differing_lanes};
use crate::check::breach::Sink;
use crate::check::facts::Facts;
use crate::exec::{self, Access, Executor, Observer, Run, Stop, WaveId, lanes_of};
use crate::fault::FaultKind;
use crate::launch::Launch;

/// How many runs a wave makes before the next wave has its turn. Taking turns lets a spin loop end.
const TURN: usize = 256;

/// One workgroup under two launches, which differ only in data that should not matter.
pub struct Twins<'a> {
    pub program: &'a Program,
    pub facts: &'a [Facts<'a>],
    pub launches: [&'a Launch; 2],
    pub group: u64,
    pub budget: u64,
}

/// An observer whose only job is to ask for runs of single instructions, which tracing needs.
struct Stepwise(bool);

impl Observer for Stepwise {
    fn stepwise(&self) -> bool {
        self.0
    }
}

/// What happened in one run of both twins.
struct Step {
    /// This is `None` if the twins have diverged or faulted, and cannot continue in lockstep.
    run: Option<Run>,
    difference: Option<(Sink, u64)>,
}

impl Twins<'_> {
    /// Whether a difference between the twins reaches a sink.
    pub fn differ(&self) -> bool {
        let mut differ = false;
        self.drive(false, |machines, id, index| {
            let step = self.step(machines, id, index);
            differ = step.difference.is_some();
            step.run.filter(|_| !differ)
        });
        differ
    }

    /// The differences that reach a sink, each with its origin, up to the point at which the twins diverge.
    pub fn trace(&self) -> Vec<Unset> {
        let mut origins = Origins::default();
        let mut found: Vec<Unset> = Vec::new();
        self.drive(true, |machines, id, index| {
            let facts = &self.facts[index];
            let operands = origins.of_operands(id, facts, machines.each_ref().map(|machine| machine.wave(id)));
            let step = self.step(machines, id, index);
            if let Some((sink, lanes)) = step.difference {
                match found.iter_mut().find(|known| known.finding.at == index) {
                    Some(known) => known.finding.count += 1,
                    None => found.push(operands.describe(facts, sink, lanes)),
                }
            }
            if step.run.is_some() {
                let waves = machines.each_ref().map(|machine| machine.wave(id));
                origins.follow(id, facts, &operands, waves, machines[0].access());
            }
            step.run
        });
        found
    }

    /// Schedules the waves round-robin and calls `advance` for each run, until the workgroup ends or `advance`
    /// returns `None`.
    fn drive(&self, stepwise: bool, mut advance: impl FnMut(&mut [Executor; 2], WaveId, usize) -> Option<Run>) {
        let options = exec::ExecOptions { budget: self.budget, ..exec::ExecOptions::default() };
        let (mut left, mut right) = (Stepwise(stepwise), Stepwise(stepwise));
        let mut machines = [
            Executor::new(self.program, self.launches[0], &options, Some(&mut left)),
            Executor::new(self.program, self.launches[1], &options, Some(&mut right)),
        ];
        let [Ok(group), Ok(_)] = machines.each_mut().map(|machine| machine.start_group(self.group)) else { return };
        let waves = 0..self.launches[0].waves_per_group(self.program);
        let mut ready: VecDeque<_> = waves.map(|wave| (WaveId { group, wave }, self.program.start)).collect();
        let mut at_barrier = VecDeque::new();
        while let Some((id, mut index)) = ready.pop_front() {
            let mut stop = Stop::None;
            for _ in 0..TURN {
                let Some(run) = advance(&mut machines, id, index) else { return };
                (index, stop) = (run.next as usize, run.stop);
                if stop != Stop::None {
                    break;
                }
            }
            match stop {
                Stop::None => ready.push_back((id, index)),
                Stop::Barrier => at_barrier.push_back((id, index)),
                Stop::End => {}
            }
            if ready.is_empty() && !at_barrier.is_empty() {
                machines.iter_mut().for_each(|machine| machine.open_barrier(group));
                std::mem::swap(&mut ready, &mut at_barrier);
            }
        }
    }

    fn step(&self, machines: &mut [Executor; 2], id: WaveId, index: usize) -> Step {
        let Some(facts) = self.facts.get(index) else { return Step { run: None, difference: None } };
        // The data is compared before the instruction runs, since an atomic may return into its own data register.
        let data = facts.instruction.src[Instruction::DATA].vgpr();
        let data = data.filter(|_| matches!(facts.class, Class::VmemStore | Class::VmemAtomic));
        let data_lanes = data.map_or(0, |reg| differing_lanes(facts, reg, machines.each_ref().map(|m| m.wave(id))));
        let diverged = |sink, lanes| Step { run: None, difference: Some((sink, lanes)) };
        match machines.each_mut().map(|machine| machine.advance(id, 0)) {
            [Ok(a), Ok(b)] if a.next != b.next && a.stop != Stop::End => diverged(Sink::Branch, u64::MAX),
            [Ok(run), Ok(_)] if facts.accesses_memory() => {
                let [a, b] = machines.each_ref().map(Executor::access);
                match (moved_lanes(a, b), a.global ^ b.global, data_lanes & a.global) {
                    (0, 0, 0) => Step { run: Some(run), difference: None },
                    (0, 0, stored) => Step { run: Some(run), difference: Some((Sink::StoredValue, stored)) },
                    (0, _, _) if data.is_none() => Step { run: Some(run), difference: None },
                    (0, lanes, _) => diverged(Sink::Lanes, lanes),
                    (moved, _, _) => diverged(Sink::Address, moved),
                }
            }
            [Ok(run), Ok(_)] => Step { run: Some(run), difference: None },
            [a, b] => match a.as_ref().err().or(b.as_ref().err()).filter(|_| a != b).map(|fault| fault.kind) {
                Some(FaultKind::Memory) => diverged(Sink::Address, u64::MAX),
                Some(FaultKind::WildJump) => diverged(Sink::Branch, u64::MAX),
                _ => Step { run: None, difference: None },
            },
        }
    }
}

/// The lanes that took part in both accesses, at different addresses.
fn moved_lanes(a: &Access, b: &Access) -> u64 {
    let both = (a.global | a.lds | a.scratch) & (b.global | b.lds | b.scratch);
    if a.addresses == b.addresses {
        return 0;
    }
    lanes_of(both).filter(|&lane| a.addresses[lane] != b.addresses[lane]).fold(0, |mask, lane| mask | 1 << lane)
}
