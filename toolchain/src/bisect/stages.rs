//! Step 3 of the search where no reference can finish the splices, for a fault that llc has even with every optional pass
//! left out.
//!
//! Another pipeline of the same llc may still be right: that of `-O0`, or that of the other instruction selector. It
//! then finishes the splices. If none is, each stage of the pipeline is judged by something that is not llc:
//!
//! - IR, by whether the final code does what it says. If so, the fault was already in that IR.
//! - MIR, by having the built-in back end finish it.

use super::search::{Oracle, Search};
use crate::build::{Builder, Opened};
use crate::signatures::Signatures;

/// The first passes of the two instruction selectors, and the pass after which the built-in back end can take over.
const SELECTORS: [&str; 2] = ["amdgpu-isel", "irtranslator"];
const SELECTED: &str = "finalize-isel";

impl Search<'_> {
    pub fn bisect_without_reference(&self) -> Vec<usize> {
        let others = [self.llc.unoptimised(), self.llc.with_other_selector()];
        match others.iter().find(|llc| self.is_wrong_unoptimised(llc) == Some(false)) {
            Some(finisher) => self.bisect_splice(finisher),
            None => {
                let code = self.compile(self.llc, 0, self.start.as_slice(), &self.input.bytes);
                code.map_or_else(Vec::new, |code| self.bisect_stages(&code))
            }
        }
    }

    fn bisect_stages(&self, assembly: &str) -> Vec<usize> {
        let position = |names: &[&str]| self.passes.iter().position(|pass| names.contains(&&*pass.name)).unwrap_or(0);
        let (selection, selected) = (position(&SELECTORS), position(&[SELECTED]));
        let wrong_after = |at| {
            let stage = self.stop(0, "after", at)?;
            if at >= selected {
                // MIR that the built-in back end does not support would go back to llc, and show nothing.
                let builder = self.builder(stage).filter(|builder| self.is_finished_without_llc(builder))?;
                return self.is_wrong_code(&builder);
            }
            let signatures = Signatures::of_bitcode(&self.input.name, &stage, &self.llc.flags);
            self.is_wrong_code(&self.builder(assembly.into())?.with_signatures(signatures)).map(|departs| !departs)
        };
        let judges_ir = matches!(self.oracle, Oracle::Meaning);
        self.stretch(|&at| (at < selection && judges_ir || at >= selected) && !self.is_optional(at), wrong_after)
    }

    fn is_finished_without_llc(&self, builder: &Builder) -> bool {
        let built = builder.kernel(self.spec.kernel.as_deref());
        matches!(builder.opened, Opened::Mir { .. })
            && built.is_ok_and(|built| !built.program.notes.iter().any(|note| note.starts_with("llc finished")))
    }
}
