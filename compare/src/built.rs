//! A program together with how it was made.

use std::sync::Arc;

use wavesim_isa::{PassReport, Program, Target};

use crate::validation::SourceIr;

/// A program that is ready to run. Cloning is cheap.
///
/// Where it was compiled or transformed, the program's source is the assembly that came out.
#[derive(Clone, Debug)]
pub struct BuiltProgram {
    /// The file and what was done to it, for reports.
    pub label: String,
    pub program: Arc<Program>,
    /// What each built-in pass did.
    pub reports: Vec<PassReport>,
    /// The IR that it was compiled from.
    pub ir: Option<Arc<SourceIr>>,
}

impl From<Program> for BuiltProgram {
    fn from(program: Program) -> Self {
        let label = program.source.name.clone();
        Self { label, program: Arc::new(program), reports: Vec::new(), ir: None }
    }
}

impl BuiltProgram {
    /// This program as one side of a comparison. If it names no chip, it is taken to be for that of the `other` side,
    /// so that both are judged by the same rules.
    pub fn paired_with(&self, other: &BuiltProgram) -> BuiltProgram {
        let (own, theirs) = (self.program.target, other.program.target);
        let mut paired = self.clone();
        if own.is_assumed && own.chip != theirs.chip && theirs.features.contains(own.features) {
            let program = Arc::make_mut(&mut paired.program);
            program.target = Target { is_assumed: true, ..theirs };
            program.notes.push(format!("the side that names no chip runs as {theirs}, like the other"));
        }
        // The built-in passes, and a code object, keep no comments.
        if other.program.opaque.asm.is_empty() && !self.program.opaque.asm.is_empty() && !other.has_comments() {
            let program = Arc::make_mut(&mut paired.program);
            program.opaque.asm.clear();
            program
                .notes
                .push("only one side has the comments of inline assembly, so its operands are not compared".into());
        }
        paired
    }

    fn has_comments(&self) -> bool {
        self.reports.is_empty() && self.program.source.text.is_some()
    }
}
