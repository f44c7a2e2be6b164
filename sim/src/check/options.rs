//! Which rules are checked, and how far the launch is trusted.

use super::rule::Rule;

#[derive(Clone, Debug, Default)]
pub struct CheckOptions {
    /// The rules that are switched off.
    pub off: Vec<Rule>,
    /// Look for races in every workgroup, however long that takes. Otherwise a large grid is checked in part.
    pub global_races: bool,
    /// Whether the user gave the inputs. If not, a race, or an access to LDS or scratch that is out of range or unset,
    /// is only a warning when its address depends on them.
    pub real_inputs: bool,
    /// Neither the user nor the kernel chose the size of the workgroup, so findings that a wrong
    /// size would explain are warnings.
    pub guessed_block: bool,
    /// The same for the number of workgroups.
    pub guessed_grid: bool,
}

impl CheckOptions {
    pub fn is_on(&self, rule: Rule) -> bool {
        !self.off.contains(&rule)
    }
}
