//! The dynamic check: watches one dispatch, and passes each event to the rules that it concerns.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use wavesim_isa::{Class, Flags, Format, Instruction, Program, Reg};

use super::breach::{Breach, Doubt};
use super::convention::ReturnWatch;
use super::descriptor::{self, Overrun};
use super::facts::{Event, Facts, Lanes};
use super::finding::{Finding, Findings, Moment};
use super::flow::Graph;
use super::memo::Memo;
use super::options::CheckOptions;
use super::races::{self, FirstRun};
use super::rule::Rule;
use super::unset::{self, Sample};
use super::{addresses, inputs, legality, slack};
use crate::exec::{Access, Divisible, Execution, GroupSlot, KERNARG_SEGMENT, Observer, Run, Stop, Wave, WaveId};
use crate::launch::Launch;
use crate::timing::{Cause, Stalls, Timing};

pub struct Checker<'a> {
    program: &'a Program,
    launch: &'a Launch,
    options: CheckOptions,
    waves_per_group: usize,
    /// The workgroup in each slot.
    groups: Vec<u64>,
    /// For each resident wave, the statement that it goes on with and its EXEC there.
    positions: Vec<Option<(u32, u64)>>,
    memo: Memo,
    groups_started: u64,
    /// How many runs and odd accesses it has seen.
    events: u64,
    /// Whether a scalar load has read anything but the arguments.
    has_scalar_data_loads: bool,
    sample: Sample,
    /// By statement, the loads that were wider than the last argument, with the first workgroup to make each.
    overruns: BTreeMap<usize, (Overrun, u64)>,
    /// Present for a function.
    returns: Option<ReturnWatch<'a>>,
    /// Those about addresses. The memo holds those about waits and hazards.
    findings: Findings,
}

impl Observer for Checker<'_> {
    fn group_started(&mut self, slot: GroupSlot, group: u64, waves: &[Wave]) {
        let first = self.number(WaveId { group: slot, wave: 0 });
        let numbers = first..first + self.waves_per_group;
        self.groups.resize(self.groups.len().max(slot.0 as usize + 1), 0);
        self.groups[slot.0 as usize] = group;
        self.returns.iter_mut().for_each(|returns| returns.start(first, waves));
        self.positions.resize(self.positions.len().max(numbers.end), None);
        for (position, wave) in self.positions[numbers.clone()].iter_mut().zip(waves) {
            *position = Some((self.program.start as u32, wave.exec()));
        }
        self.memo.start(numbers);
        self.sample.ran(group, Some(self.program.start as u32));
        self.groups_started += 1;
    }

    fn ran(&mut self, id: WaveId, run: &Run, access: Option<&Access>, wave: &Wave) {
        let (number, now) = (self.number(id), self.tick(id));
        let (first, lanes) = (self.instruction(run.first as usize), lanes(run.exec, access));
        if first.opcode.has(Flags::RELATIVE) {
            let indexed = first.indexed_by(wave.scalar(Reg::M0));
            self.memo.advance_indexed(number, &Facts::new(&indexed, run.first, self.program), lanes, now);
        } else {
            self.memo.advance(number, self.program, run.first, run.len, lanes, now);
        }
        self.positions[number] = (run.stop != Stop::End).then_some((run.next, run.exec_after));
        // A callee that is only declared has waited for the wave's loads, as the convention says.
        let last = self.instruction((run.first + run.len - 1) as usize);
        let is_declared = |pair: Reg| self.program.opaque.callees.contains_key(&wave.pair(pair.first));
        if last.opcode.is_indirect_jump() && last.src[0].reg().is_some_and(is_declared) {
            self.memo.call_unknown(number);
        }
        if let Some(returns) = &mut self.returns {
            returns.ran(number, run, wave);
        }
        self.sample.ran(now.0, (last.opcode.class() == Class::Branch).then_some(run.next));
        if let Some(access) = access {
            self.accessed(id, run.first as usize, access, wave);
        }
    }

    fn accessed_in_run(&mut self, id: WaveId, index: usize, access: &Access, wave: &Wave) {
        self.accessed(id, index, access, wave);
    }
}

impl Divisible for Checker<'_> {
    fn join(&mut self, other: Self) {
        self.memo.absorb(other.memo);
        self.groups_started += other.groups_started;
        self.has_scalar_data_loads |= other.has_scalar_data_loads;
        self.sample.absorb(&other.sample);
        other.overruns.into_iter().for_each(|(index, (overrun, group))| self.note_overrun(index, overrun, group));
        self.returns.iter_mut().zip(other.returns).for_each(|(own, other)| own.absorb(other));
        self.findings.absorb(other.findings);
    }
}

fn lanes(exec: u64, access: Option<&Access>) -> Lanes {
    let (global, lds, scratch) = access.map_or((0, 0, 0), |access| (access.global, access.lds, access.scratch));
    Lanes::Known { active: exec != 0, global: global != 0, lds: lds != 0, scratch: scratch != 0 }
}

impl<'a> Checker<'a> {
    pub fn new(program: &'a Program, launch: &'a Launch, options: &CheckOptions) -> Self {
        let waves_per_group = launch.waves_per_group(program) as usize;
        Checker {
            program,
            launch,
            options: options.clone(),
            waves_per_group,
            groups: Vec::new(),
            positions: Vec::new(),
            memo: Memo::new(program.code.len()),
            groups_started: 0,
            events: 0,
            has_scalar_data_loads: false,
            sample: Sample::new(program.code.len()),
            overruns: BTreeMap::new(),
            returns: ReturnWatch::of(program),
            findings: Findings::default(),
        }
    }

    /// The findings: the gravest first, and then in program order. What was left unchecked joins the execution's notes.
    pub fn finish(mut self, execution: &mut Execution, timing: Option<&Timing>) -> Vec<Finding> {
        if let Some(fault) = &execution.fault {
            self.check_faulting_statement(fault.at);
        }
        let (facts, graph) = (Facts::of_program(self.program), Graph::new(self.program));
        self.find_races(&facts, execution);
        let mut found = self.findings_about_data(&facts, &graph, execution);
        let faulted_at = execution.fault.as_ref().map(|fault| fault.at);
        let times = |at: usize| execution.counts[at].max((faulted_at == Some(at)).into());
        let executed = facts.iter().filter(|facts| times(facts.index()) > 0);
        let in_text = executed.flat_map(|facts| legality::check(self.program, facts));
        let mut in_text: Vec<Finding> = in_text.chain(descriptor::examine(self.program, &graph)).collect();
        in_text.extend(self.returns.iter().flat_map(|returns| returns.findings(times)));
        in_text.retain(|finding| times(finding.at) > 0);
        found.retain(|seen| !in_text.iter().any(|finding| (finding.at, finding.rule) == (seen.at, seen.rule)));
        found.extend(in_text.into_iter().map(|finding| Finding { count: times(finding.at), ..finding }));
        if self.options.is_on(Rule::StrongWait) && execution.fault.is_none() {
            let notes = slack::strong_waits(self.program, &graph);
            found.extend(notes.into_iter().filter_map(|note| with_cost(note, execution, timing)));
        }
        let mut findings = self.memo.into_findings();
        findings.extend(found);
        findings.into_sorted(&self.options)
    }

    #[inline(always)]
    fn accessed(&mut self, id: WaveId, index: usize, access: &Access, wave: &Wave) {
        if access.out_of_range | access.scratch | access.negative_offset != 0 {
            let event = Event { facts: &Facts::of(self.program, index), access, wave };
            let found = [
                addresses::out_of_range(self.program, self.launch, event),
                addresses::scratch_swizzle(event),
                addresses::negative_offset(event),
                (access.scratch != 0).then(|| descriptor::scratch_is_off(self.program, index)).flatten(),
            ];
            self.add(id, found.into_iter().flatten());
        }
        let first_global = access.addresses.get(access.global.trailing_zeros() as usize);
        let reads_arguments = first_global.is_some_and(|address| KERNARG_SEGMENT.contains(address));
        self.has_scalar_data_loads |= !reads_arguments && self.instruction(index).opcode.class() == Class::ScalarLoad;
        if reads_arguments && let Some(overrun) = Overrun::in_run(self.program, index, access) {
            if overrun.is_needed(self.program) {
                self.add(id, [overrun.finding()]);
            } else {
                self.note_overrun(index, overrun, self.groups[id.group.0 as usize]);
            }
        }
    }

    fn note_overrun(&mut self, index: usize, overrun: Overrun, group: u64) {
        if self.overruns.get(&index).is_none_or(|&(_, first)| group < first) {
            self.overruns.insert(index, (overrun, group));
        }
    }

    fn add(&mut self, id: WaveId, findings: impl IntoIterator<Item = Finding>) {
        let now = self.tick(id);
        findings.into_iter().for_each(|finding| self.findings.add_seen(finding, now));
    }

    fn tick(&mut self, id: WaveId) -> Moment {
        self.events += 1;
        (self.groups[id.group.0 as usize], self.events)
    }

    fn instruction(&self, index: usize) -> &'a Instruction {
        &self.program.code[index].instruction
    }

    fn number(&self, id: WaveId) -> usize {
        id.group.0 as usize * self.waves_per_group + id.wave as usize
    }

    /// An instruction that faults never completes its run, but a missing wait may be why it faulted.
    fn check_faulting_statement(&mut self, at: usize) {
        let stopped = self.positions.iter().enumerate().find_map(|(number, position)| {
            position
                .filter(|&(next, _)| next as usize == at && at < self.program.code.len())
                .map(|(_, exec)| (number, exec))
        });
        if let Some((number, exec)) = stopped {
            self.memo.advance(number, self.program, at as u32, 1, lanes(exec, None), (u64::MAX, 0));
        }
    }

    fn find_races(&mut self, facts: &[Facts], execution: &mut Execution) {
        if !Rule::ALL.iter().any(|&rule| rule.is_about_races() && self.options.is_on(rule)) {
            return;
        }
        let first = FirstRun {
            execution,
            groups_started: self.groups_started,
            notable_groups: &self.sample.first_to_reach(),
            has_scalar_data_loads: self.has_scalar_data_loads,
        };
        let report = races::find(self.program, facts, self.launch, &first, self.options.global_races);
        self.findings.extend(report.findings);
        execution.notes.extend(report.note);
    }

    /// Races, addresses and unset values, doubted where the launch and not the kernel may be at fault.
    fn findings_about_data(&mut self, facts: &[Facts], graph: &Graph, execution: &Execution) -> Vec<Finding> {
        let options = &self.options;
        let steered = LazyCell::new(|| inputs::steered_by_inputs(self.program, facts, graph));
        let made_up =
            |is_steered: &dyn Fn() -> bool| (!options.real_inputs && is_steered()).then_some(Doubt::MadeUpInputs);
        let doubt_inputs = |index: usize| made_up(&|| steered[index].by_memory);
        let doubt_block = options.guessed_block.then_some(Doubt::GuessedBlock);
        for (overrun, group) in self.overruns.values() {
            let is_used =
                unset::arguments_matter(self.program, facts, self.launch, overrun.excess(), *group, execution);
            self.findings.extend(is_used.then(|| overrun.finding()));
        }
        let mut found = std::mem::take(&mut self.findings).into_sorted(options);
        // A read that overtakes its store is unset too, but that is the race's doing.
        let raced = found.iter().any(|finding| finding.rule == Rule::LdsRace);
        for finding in &mut found {
            let at = &facts[finding.at];
            let (is_scratch, is_computed) = (at.opcode().format() == Format::Scratch, at.has_register_offset());
            let doubt = match finding.rule {
                Rule::OutOfRange if is_computed || !is_scratch => doubt_block.or_else(|| doubt_inputs(finding.at)),
                Rule::NegativeOffset if at.class == Class::ScalarLoad => doubt_inputs(finding.at),
                // A made-up index into an argument that is an array.
                Rule::Descriptor if is_computed && !at.is_flat() && !is_scratch => doubt_inputs(finding.at),
                Rule::LdsRace => doubt_block,
                Rule::GlobalRace | Rule::StaleCache if finding.breach.depends_on_inputs() => {
                    let parties = [finding.at, finding.other.unwrap_or(finding.at)];
                    let doubt_shape = match finding.breach {
                        Breach::Race { later, earlier, .. } if later.group != earlier.group => {
                            options.guessed_grid.then_some(Doubt::GuessedGrid)
                        }
                        _ => doubt_block,
                    };
                    doubt_shape.or_else(|| made_up(&|| parties.iter().any(|&index| steered[index].by_values)))
                }
                _ => None,
            };
            *finding = finding.clone().doubted(doubt);
        }
        if options.is_on(Rule::UnsetData) && !raced {
            let unset = unset::find(self.program, facts, graph, self.launch, &self.sample, execution);
            found.extend(unset.into_iter().map(|unset| match unset.load {
                Some(load) => unset.finding.doubted(doubt_block.or_else(|| doubt_inputs(load))),
                None => unset.finding,
            }));
        }
        found
    }
}

/// Keeps a note about a wait only if the wait ran and, in a timed run, stalled.
fn with_cost(mut note: Finding, execution: &Execution, timing: Option<&Timing>) -> Option<Finding> {
    let stalled = timing.and_then(|timing| timing.statements.get(note.at)).map(counter_stalls);
    if let Breach::StrongWait { stall_cycles, .. } = &mut note.breach {
        *stall_cycles = stalled;
    }
    note.count = execution.counts[note.at];
    (note.count > 0 && stalled != Some(0)).then_some(note)
}

fn counter_stalls(stalls: &Stalls) -> u64 {
    let on_counters = stalls.iter().filter(|(cause, _)| matches!(cause, Cause::Vmcnt | Cause::Dscnt | Cause::Kmcnt));
    on_counters.map(|(_, cycles)| cycles).sum()
}
