//! The passes that an llc runs, learnt from what it prints.

use std::fmt;

use crate::error::LlcError;
use crate::llc::Llc;

/// One place in the pipeline. It displays as the value of `-stop-after`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pass {
    pub name: String,
    /// How many times the pipeline has run this pass before.
    pub instance: usize,
    pub description: String,
}

impl fmt::Display for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.instance {
            0 => f.write_str(&self.name),
            instance => write!(f, "{},{instance}", self.name),
        }
    }
}

/// A kernel on which every kind of pass runs, those for loops too.
const SAMPLE: &str = "
define amdgpu_kernel void @sample(ptr addrspace(1) %flag) {
  br label %loop
loop:
  %again = load volatile i1, ptr addrspace(1) %flag
  br i1 %again, label %loop, label %done
done:
  ret void
}";

/// The passes that change code, in order.
pub(super) fn passes(llc: &Llc) -> Result<Vec<Pass>, LlcError> {
    let dumps = llc.with_flags(["-print-after-all"]).compile("a sample kernel", SAMPLE.as_bytes())?.diagnostics;
    let mut headings: Vec<(&str, &str)> = dumps.lines().filter_map(heading).collect();
    // A region pass prints its heading once for each region.
    headings.dedup();
    let pass = |(index, &(description, name)): (usize, &(&str, &str))| {
        let instance = headings[..index].iter().filter(|(_, earlier)| *earlier == name).count();
        Pass { name: name.to_owned(), instance, description: description.to_owned() }
    };
    Ok(headings.iter().enumerate().map(pass).collect())
}

/// How many of the passes a `-start-before` or `-start-after` flag leaves out.
pub(super) fn skipped(passes: &[Pass], start: &str) -> usize {
    let Some((flag, name)) = start.split_once('=') else { return 0 };
    let at = passes.iter().position(|pass| pass.to_string() == name.trim_end_matches(",0"));
    at.map_or(0, |at| at + usize::from(flag == "-start-after"))
}

/// The description and name in `*** IR Dump After Early CSE (early-cse) ***`.
fn heading(line: &str) -> Option<(&str, &str)> {
    line.split_once("*** IR Dump After ")?.1.rsplit_once(") ***")?.0.rsplit_once(" (")
}

/// For each step that `-opt-bisect-limit` counts in this log, the index of its pass.
///
/// A step is one pass on one function or loop. It is logged by name or by description.
pub(super) fn steps(log: &str, passes: &[Pass]) -> Vec<Option<usize>> {
    let mut runs = std::collections::HashMap::new();
    let lines = log.lines().filter_map(|line| Some(line.strip_prefix("BISECT: running pass (")?.split_once(") ")?.1));
    let index_of_pass = |line| {
        let earlier = *runs.entry(line).and_modify(|count| *count += 1).or_insert(0);
        let logged = |title: &str| str::strip_prefix(line, title).is_some_and(|rest| rest.starts_with(" on "));
        let places = (0..passes.len()).filter(|&at| logged(&passes[at].name) || logged(&passes[at].description));
        // Loops have no names, so their steps repeat more often than their pass does.
        places.take(earlier + 1).last()
    };
    lines.map(index_of_pass).collect()
}
