//! How much an `equal` claims.

use serde::{Deserialize, Serialize};
pub use wavesim_prove::{Construct, Obstacle};

/// From the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// On the trials that were made.
    Tested,
    /// For all data, within a bound on the trips of loops.
    Bounded,
    /// For every fair input, at one size of the workgroup.
    Proved,
}

impl Basis {
    /// The strongest first.
    pub const ALL: [Basis; 3] = [Basis::Proved, Basis::Bounded, Basis::Tested];

    pub fn name(self) -> &'static str {
        ["tested", "bounded", "proved"][self as usize]
    }
}

/// What the prover made of two programs whose trials agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    Proved,
    /// The sides agree wherever no loop makes more than `trips`. The obstacle is what kept this from being a proof.
    Bounded {
        trips: u32,
        obstacle: Obstacle,
    },
    Tested(Unproved),
}

/// Why nothing was proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unproved {
    /// The user asked for no effort, or for one run.
    NotTried,
    /// The sides are launched differently, or take their inputs in different registers.
    Launches,
    /// A fragment sets MODE, and what it starts with is not given.
    UnknownMode,
    /// This statement of AFTER breaks a rule on a path that no trial took, and that may or may not be possible.
    StaticFinding {
        statement: usize,
    },
    Obstacle(Obstacle),
}

impl Claim {
    pub fn basis(self) -> Basis {
        match self {
            Claim::Proved => Basis::Proved,
            Claim::Bounded { .. } => Basis::Bounded,
            Claim::Tested(_) => Basis::Tested,
        }
    }
}
