//! Which rules are checked, and how far the launch is trusted.

use super::rule::Rule;

#[derive(Clone, Debug, Default)]
pub struct CheckOptions {
    /// The rules that are switched off.
    pub off: Vec<Rule>,
    /// Look for races on global memory, which takes memory for every byte touched.
    pub global_races: bool,
    /// The user chose the inputs. Otherwise a read of LDS or scratch that is out of range or unset
    /// only draws a warning if they steered it.
    pub real_inputs: bool,
    /// Neither the user nor the kernel chose the size of the workgroup, so findings that a wrong
    /// size would explain are warnings.
    pub guessed_block: bool,
}

impl CheckOptions {
    pub fn is_on(&self, rule: Rule) -> bool {
        !self.off.contains(&rule) && (rule != Rule::GlobalRace || self.global_races)
    }
}
