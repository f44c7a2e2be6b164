//! Which instructions and branch directions a trial reached.

use wavesim_isa::{Opcode, Program};
use wavesim_sim::exec::{Access, Execution, Observer, Run, Wave, WaveId};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    struct Reached: u8 {
        /// The instruction ran. A vector instruction counts only if a lane was active.
        const RAN = 1;
        const TAKEN = 2;
        const NOT_TAKEN = 4;
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Coverage(Vec<Reached>);

impl Coverage {
    pub fn none(program: &Program) -> Self {
        Self(vec![Reached::empty(); program.code.len()])
    }

    /// The coverage of a run that had no observer. Counts do not tell whether a lane was active, or where a branch
    /// went.
    pub fn from_counts(execution: &Execution) -> Self {
        Self(execution.counts.iter().map(|&count| if count > 0 { Reached::RAN } else { Reached::empty() }).collect())
    }

    pub fn ran(&self, index: usize) -> bool {
        self.0[index].contains(Reached::RAN)
    }

    pub fn count(&self) -> usize {
        (0..self.0.len()).filter(|&index| self.ran(index)).count()
    }

    /// As `count`, but without the `s_endpgm` that is appended to a fragment.
    pub fn executed(&self, program: &Program) -> usize {
        own_statements(program).filter(|&index| self.ran(index)).count()
    }

    /// The instructions that might have run: all but the padding.
    pub fn reachable(&self, program: &Program) -> usize {
        let pads = |index: usize| matches!(program.code[index].instruction.opcode, Opcode::s_nop | Opcode::s_code_end);
        own_statements(program).filter(|&index| self.ran(index) || !pads(index)).count()
    }

    /// Adds what another trial reached, and says whether any of it is new.
    pub fn add(&mut self, other: &Coverage) -> bool {
        let mut grew = false;
        for (mine, &theirs) in self.0.iter_mut().zip(&other.0) {
            grew |= !mine.contains(theirs);
            *mine |= theirs;
        }
        grew
    }
}

fn own_statements(program: &Program) -> std::ops::Range<usize> {
    0..program.own_len()
}

/// Records coverage. Execution reports *runs*, which are stretches of consecutive instructions. Only the longest
/// from each start is kept, so the cost of recording one does not depend on its length.
pub(crate) struct CoverageObserver {
    /// For each statement, the length of the longest run that started there: with no lane active, and with some.
    longest: Vec<[u32; 2]>,
    branches: Vec<Reached>,
    /// Whether some lane accessed LDS or scratch out of range.
    pub out_of_range: bool,
    /// Whether some lane used a negative offset where the hardware allows none.
    pub negative_offset: bool,
    /// The end of the highest LDS access.
    pub lds_end: u64,
}

impl CoverageObserver {
    pub fn new(program: &Program) -> Self {
        let count = program.code.len();
        Self {
            longest: vec![[0; 2]; count],
            branches: vec![Reached::empty(); count],
            out_of_range: false,
            negative_offset: false,
            lds_end: 0,
        }
    }

    pub fn coverage(&self, program: &Program) -> Coverage {
        let mut reached = self.branches.clone();
        let mut ends = [0; 2];
        for (index, statement) in program.code.iter().enumerate() {
            ends = [0, 1].map(|active| ends[active].max(index + self.longest[index][active] as usize));
            if index < ends[1] || index < ends[0] && !statement.instruction.obeys_exec() {
                reached[index] |= Reached::RAN;
            }
            if statement.target.is_none() {
                reached[index] &= Reached::RAN;
            }
        }
        Coverage(reached)
    }
}

impl Observer for CoverageObserver {
    fn ran(&mut self, _id: WaveId, run: &Run, access: Option<&Access>, _wave: &Wave) {
        let longest = &mut self.longest[run.first as usize][usize::from(run.exec != 0)];
        *longest = run.len.max(*longest);
        let last = (run.first + run.len.max(1) - 1) as usize;
        self.branches[last] |= if run.taken { Reached::TAKEN } else { Reached::NOT_TAKEN };
        self.negative_offset |= access.is_some_and(|access| access.negative_offset != 0);
        if let Some(access) = access.filter(|access| access.lds | access.out_of_range != 0) {
            self.out_of_range |= access.out_of_range != 0;
            let highest = lanes(access.lds).map(|lane| access.addresses[lane]).max().unwrap_or(0);
            let end = highest + access.second.unwrap_or(0).max(0) as u64 + u64::from(access.bytes);
            self.lds_end = self.lds_end.max(end);
        }
    }
}

/// The lanes of a mask, in order.
pub(crate) fn lanes(mask: u64) -> impl DoubleEndedIterator<Item = usize> {
    (0..64).filter(move |lane| mask >> lane & 1 == 1)
}
