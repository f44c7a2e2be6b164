//! Times a dispatch as if one cost of some of its memory instructions were gone. The difference in cycles is what that
//! cost is worth. Values do not change.

use super::cycle::Cycle;
use super::model::Parameters;
use super::results::Level;
use super::simd::Completion;

/// The cost that a statement is relieved of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relief {
    /// It touches only as many cache lines as its bytes fill.
    Coalesced,
    /// It has no LDS bank conflicts.
    ConflictFree,
    /// A vector memory access still issues, but moves nothing and is complete at once.
    Free,
    /// A load shares its latency with others, [`Relief::OVERLAP`] in all. It still takes its bandwidth.
    Overlapped,
}

impl Relief {
    pub const OVERLAP: u32 = 4;
}

/// The reliefs that change when an access completes. The others change what is recorded of it.
pub(super) struct Reliefs {
    by_statement: Vec<Option<Relief>>,
    parameters: Parameters,
}

impl Reliefs {
    pub fn new(given: &[(usize, Relief)], statements: usize, parameters: &Parameters) -> Option<Box<Reliefs>> {
        given.first()?;
        let mut by_statement = vec![None; statements];
        given.iter().for_each(|&(at, relief)| by_statement[at] = Some(relief));
        Some(Box::new(Reliefs { by_statement, parameters: *parameters }))
    }

    /// Adjusts the completion of an access that began at `start`.
    #[cold]
    pub fn apply(&self, statement: u32, start: Cycle, completion: &mut Completion) {
        let Parameters { scalar, l0, l1, l2, mall, dram, .. } = &self.parameters;
        let latency = match completion.level {
            Level::Scalar => scalar.latency,
            Level::L1 => l1.latency,
            Level::L2 => l2.latency,
            Level::Mall => mall.latency,
            Level::Dram => dram.latency,
            _ => l0.latency,
        };
        let at_once = start + 1 + Cycle::from(completion.spread);
        match self.by_statement[statement as usize] {
            Some(Relief::Free) => completion.done = at_once,
            Some(Relief::Overlapped) => {
                completion.done = at_once.max(completion.done - Cycle::from(latency - latency / Relief::OVERLAP))
            }
            _ => {}
        }
    }
}
