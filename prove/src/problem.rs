//! What is to be proved, and what came of it.

use std::ops::Range;

use wavesim_isa::{File, Program, Reg, RegSet};
use wavesim_sim::{Launch, Preset};

use crate::term::Pointer;
use crate::{Counterexample, ExternalSolver};

/// The claim that AFTER does what BEFORE does. Memory is always among the results.
#[derive(Clone)]
pub struct Problem<'a> {
    /// BEFORE, then AFTER. Both are kernels, or neither is.
    pub programs: [&'a Program; 2],
    /// One input. The proof is for its size of the workgroup, and a counterexample says how it differs from this.
    pub launch: &'a Launch,
    /// Whether the proof is only for the launch's own grid.
    pub grid_is_given: bool,
    /// What is known of a kernel's explicit arguments.
    pub arguments: &'a [Argument],
    /// The registers that have the same value in every input.
    pub given: &'a [Preset],
    /// The registers that a counterexample must leave as they are in the launch, such as pointers.
    pub kept: RegSet,
    /// The registers that later code reads.
    pub outputs: &'a [Output],
    /// The scratch that later code reads.
    pub live_scratch: Range<u32>,
    /// Whether an `s_endpgm` only closes the text, so that the outputs are taken there too.
    pub end_is_nominal: bool,
    /// The most work to do. A step takes about 50 ns.
    pub steps: u64,
    /// A solver to use in place of the built-in one.
    pub solver: Option<&'a dyn ExternalSolver>,
}

#[derive(Clone, Copy, Debug)]
pub struct Argument {
    pub offset: u32,
    pub size: u32,
    pub holds: Holds,
}

#[derive(Clone, Copy, Debug)]
pub enum Holds {
    Anything,
    /// The bytes that it has in the launch.
    Given,
    Bool,
    Pointer {
        align: u32,
        pointer: Pointer,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Output {
    /// Where BEFORE has it, and where AFTER does.
    pub places: [OutputPlace; 2],
    /// The bits that are not padding.
    pub mask: u64,
    pub lanes: OutputLanes,
}

impl Output {
    /// All bits and all lanes of a place that is the same on both sides.
    pub fn whole(place: OutputPlace) -> Output {
        Output { places: [place; 2], mask: u64::MAX, lanes: OutputLanes::All }
    }
}

/// The lanes in which an output matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputLanes {
    All,
    /// Those that are active both at the start and at the end.
    Active,
    /// Those that are inactive at the start.
    Inactive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputPlace {
    /// One or two registers, or a half of one.
    Register(Reg),
    Scc,
    Mode,
}

impl<'a> Problem<'a> {
    /// The claim for any input of the launch's shape, with no results but memory.
    pub fn new(programs: [&'a Program; 2], launch: &'a Launch, steps: u64) -> Self {
        Problem {
            programs,
            launch,
            grid_is_given: false,
            arguments: &[],
            given: &[],
            kept: RegSet::default(),
            outputs: &[],
            live_scratch: 0..0,
            end_is_nominal: false,
            steps,
            solver: None,
        }
    }

    /// One more than the highest VGPR that the programs, their signatures or the outputs name.
    pub(crate) fn vgprs(&self) -> u32 {
        let outputs = self.outputs.iter().flat_map(|output| output.places);
        let outputs = outputs.filter_map(|place| if let OutputPlace::Register(reg) = place { Some(reg) } else { None });
        let signatures = self.programs.iter().filter_map(|program| program.entry.signature());
        let passed =
            signatures.flat_map(|signature| [signature.argument_registers(), signature.result_registers()].concat());
        let named = outputs.chain(passed).filter(|reg| reg.file == File::Vector).map(|reg| reg.indices().end as u32);
        named.chain(self.programs.map(Program::vgprs_used)).fold(1, u32::max)
    }
}

#[derive(Debug)]
pub struct Outcome {
    pub proof: Proof,
    /// Inputs on which the programs may differ, the most promising first. There are none after a full proof.
    pub counterexamples: Vec<Counterexample>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    /// The programs agree on every fair input.
    Complete,
    /// They agree on every fair input on which no loop makes more than `trips`, not counting those that it always makes.
    /// The obstacle is what stopped the induction.
    Bounded {
        trips: u32,
        obstacle: Obstacle,
    },
    Open(Obstacle),
}

/// Why there is no proof. A side is 0 for BEFORE and 1 for AFTER, and a statement is an index into its code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The steps ran out.
    Effort,
    Unsupported {
        side: usize,
        statement: usize,
        construct: Construct,
    },
    /// This line of the IR has a loop, float arithmetic or something else that is not followed.
    Ir {
        line: u32,
    },
    /// The other side has no loop that runs in step with this one.
    UnmatchedLoop {
        side: usize,
        statement: usize,
    },
    /// The stores, barriers or atomics were not shown to be the same.
    Memory,
    /// The results in registers were not.
    Outputs,
    /// AFTER loads where BEFORE was not shown to access memory, and so may fault.
    ExtraLoad {
        statement: usize,
    },
    /// At this barrier or atomic, AFTER may have accesses unfinished that BEFORE has waited for.
    WeakerWait {
        statement: usize,
    },
    /// The sides differ in wave size, or AFTER has less LDS or scratch.
    Resources,
}

/// What the prover cannot follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construct {
    Instruction,
    /// A register that M0 selects.
    IndexedRegister,
    /// A call or jump to an address that is computed, or to a function that is only declared.
    UnknownCallee,
    Recursion,
    InlineAssembly,
    /// A loop that can be entered at two places.
    IrreducibleLoop,
    /// A loop that starts a later trip with lanes that did not start the first.
    GrowingExec,
    /// A value of MODE that depends on the input or on the path.
    VaryingMode,
    /// An access beyond the scratch that the wave has.
    OutOfRange,
    /// A store to memory that is declared to be read-only.
    StoreToConstant,
    /// A constant that holds the address of code or of other data.
    PointerInData,
    TooLarge,
}
