//! One trial: the IR, then the code on the same inputs.

use std::borrow::Cow;

use wavesim_isa::Program;
use wavesim_llvm::ir::Function;
use wavesim_meaning::{self as meaning, Invocation, Outcome, RacingStores, Stop, StopKind, WorkItem};
use wavesim_sim::exec::{self, ExecOptions, Execution, Observer};
use wavesim_sim::{FaultKind, Launch};

use super::arguments::Arguments;
use super::edges::Edges;
use super::environment::SharedMemory;
use super::outputs::{Outputs, Tally};
use super::result::{Violation, Wrong};
use super::{SourceIr, show};
use crate::comparison::WriterSearch;
use crate::coverage::{Coverage, CoverageObserver};
use crate::error::{Error, Result};
use crate::experiment::Experiment;
use crate::inputs::{Inputs, active_lanes};
use crate::spec::Candidate;

/// How often the edge values of single work-items are drawn again, to find inputs on which the IR is defined.
const MOST_REDRAWS: u32 = 12;
/// Code that takes this many instructions for each scalar that its IR computes is held to loop forever.
const ENDLESS: u64 = 2_000;

/// One side of an experiment, and its IR.
pub(super) struct Validator<'a> {
    pub experiment: &'a Experiment<'a>,
    pub program: &'a Program,
    pub source: &'a SourceIr,
    pub function: &'a Function,
    pub arguments: Arguments<'a>,
    pub side: usize,
}

pub(super) struct Judged {
    pub finish: Finish,
    /// The scalars of IR that were computed.
    pub work: u64,
}

pub(super) enum Finish {
    SetAside(Stop),
    /// The code stopped for a reason that says nothing about it.
    Unjudged(String),
    Compared(Box<Compared>),
}

pub(super) struct Compared {
    pub tally: Tally,
    pub violation: Option<Violation>,
    pub coverage: Coverage,
    pub launch: Launch,
    pub has_harmless_races: bool,
    pub notes: Vec<String>,
}

impl<'a> Validator<'a> {
    /// Holds the code of `side` against the IR of `specifying`, which is usually the same side.
    pub fn new(experiment: &'a Experiment<'a>, side: usize, specifying: usize) -> Result<Self> {
        let (program, owner) = (&*experiment.built[side].program, experiment.built[specifying]);
        let source = owner.ir.as_deref().ok_or_else(|| {
            Error::Usage(format!("{} is not LLVM IR, so there is nothing to hold code against", owner.label))
        })?;
        let function = source.function(&owner.program.name)?;
        // A side that came with no IR is called as the other is.
        let is_bare = !program.entry.is_kernel() && program.entry.signature().is_none();
        let arguments = Arguments::new(experiment, if is_bare { &owner.program } else { program }, function)
            .map_err(|why| Error::Usage(format!("`{}` cannot be validated: {why}", program.name)))?;
        Ok(Validator { experiment, program, source, function, arguments, side })
    }

    /// A trial's inputs, in the shape that this side takes.
    pub fn as_taken(&self, inputs: Inputs) -> Inputs {
        match self.experiment.launch(self.side, &inputs.launch) {
            Cow::Borrowed(_) => inputs,
            Cow::Owned(launch) => Inputs { launch, ..inputs },
        }
    }

    /// Runs the IR, which may compute `budget` scalars.
    pub fn interpret<'i>(
        &'i self,
        inputs: &'i Inputs,
        edges: Option<&'i Edges>,
        budget: u64,
    ) -> (std::result::Result<Outcome, Stop>, SharedMemory<'i>) {
        meaning::run(&self.invocation(&inputs.launch, budget), || SharedMemory::new(self, inputs, edges))
    }

    /// The same on inputs as they are, in one order of any stores that race.
    pub fn interpret_in_one_order(&self, inputs: &Inputs, budget: u64) -> std::result::Result<Outcome, Stop> {
        let invocation =
            Invocation { racing_stores: RacingStores::LastWins, ..self.invocation(&inputs.launch, budget) };
        meaning::run(&invocation, || SharedMemory::new(self, inputs, None)).0
    }

    fn invocation(&self, launch: &Launch, budget: u64) -> Invocation<'a> {
        Invocation {
            module: &self.source.module,
            function: self.function,
            liberties: self.source.liberties,
            groups: launch.groups,
            block: launch.block,
            wave_size: self.program.wave_size.lanes() as u32,
            active: active_lanes(launch),
            arguments: self.arguments.values(launch),
            result_address: self.arguments.result_address(launch),
            implicit: self.arguments.implicit_inputs(launch),
            racing_stores: RacingStores::Stop,
            budget,
        }
    }

    pub fn judge(&self, candidate: &Candidate, budget: u64) -> Result<Judged> {
        let mut inputs = self.as_taken(self.experiment.inputs_for(candidate)?.map_err(Error::Usage)?);
        self.arguments.complete(&mut inputs.launch);
        let mut edges = Edges::of_trial(self.experiment, self.function, candidate.trial);
        let (mut work, mut redraws) = (0, 0);
        loop {
            let mut inputs = Cow::Borrowed(&inputs);
            edges.iter().for_each(|edges| self.arguments.replace(&mut inputs.to_mut().launch, edges));
            let (outcome, memory) = self.interpret(&inputs, edges.as_ref(), budget);
            let stop = match outcome {
                Ok(outcome) => {
                    let finish = self.compare(candidate, &outcome, &memory)?;
                    return Ok(Judged { finish, work: work + outcome.work });
                }
                Err(stop) => stop,
            };
            drop(memory);
            work += stop.work.min(budget);
            let unlucky = stop.work_item.filter(|_| stop.kind == StopKind::Undefined && redraws < MOST_REDRAWS);
            match (unlucky, &mut edges) {
                (Some(item), Some(edges)) if work < budget => edges.redraw(item),
                _ => return Ok(Judged { finish: Finish::SetAside(stop), work }),
            }
            redraws += 1;
        }
    }

    pub fn execute(&self, launch: &Launch, observer: Option<&mut dyn Observer>) -> Execution {
        let options = ExecOptions { keep_first_group: true, ..self.experiment.untimed_options() };
        exec::execute(self.program, launch, &options, observer.map(|observer| observer as _))
    }

    fn compare(&self, candidate: &Candidate, outcome: &Outcome, memory: &SharedMemory) -> Result<Finish> {
        let inputs = &*memory.inputs_with_chosen_data();
        let mut observer = CoverageObserver::new(self.program);
        let execution = self.execute(&inputs.launch, Some(&mut observer));
        let tally = match &execution.fault {
            None => Outputs::new(self, inputs, outcome).hold(&execution),
            Some(fault) => match fault.kind {
                FaultKind::Launch => return Err(wavesim_isa::Error::in_file(&self.source.name, &fault.message).into()),
                FaultKind::Budget if execution.instructions / ENDLESS >= outcome.work => Tally::default(),
                kind if says_nothing(kind) => {
                    return Ok(Finish::Unjudged(format!("the code did not finish: {}", fault.message)));
                }
                _ => Tally::default(),
            },
        };
        let first_active = WorkItem { group: 0, index: active_lanes(&inputs.launch).trailing_zeros() };
        let wrong = match (&execution.fault, &tally.first) {
            (Some(fault), _) => Some((first_active, Wrong::Fault(fault.clone()))),
            (None, Some(found)) => {
                let mut value = found.value.clone();
                let mut search = WriterSearch::of_byte(self.program, self.side, &found.wrong_byte);
                self.execute(&inputs.launch, Some(&mut search));
                (value.writer, value.count) = (search.found, tally.wrong);
                // Where only the code stores, the work-item to look at is the one that does.
                let storing = search.found.map(|writer| WorkItem {
                    group: writer.group as u32,
                    index: writer.wave * self.program.wave_size.lanes() as u32 + writer.lane.unwrap_or(0),
                });
                Some((found.item.or(storing).unwrap_or(first_active), Wrong::Value(value.into())))
            }
            (None, None) => None,
        };
        let Launch { groups, first_group, block, .. } = inputs.launch;
        let violation = wrong.map(|(work_item, what)| {
            let inputs = show::inputs_of(work_item, self, inputs, &memory.loads);
            Violation { candidate: candidate.clone(), groups, first_group, block, work_item, inputs, what }
        });
        let mut notes = execution.notes;
        if violation.is_some() && !execution.approximate.is_empty() {
            let names: Vec<&str> = execution.approximate.iter().map(|opcode| opcode.name()).collect();
            notes.push(format!("the card may round these differently in the last bits: {}", names.join(", ")));
        }
        Ok(Finish::Compared(Box::new(Compared {
            tally,
            violation,
            coverage: observer.coverage(self.program),
            launch: inputs.launch.clone(),
            has_harmless_races: outcome.has_harmless_races,
            notes,
        })))
    }
}

/// Whether right code may stop with this fault.
pub(super) fn says_nothing(fault: FaultKind) -> bool {
    matches!(fault, FaultKind::Unsupported | FaultKind::Cancelled | FaultKind::Budget | FaultKind::Launch)
}
