//! What became of each entry when two files were compared, and which entries need no comparison.

use wavesim_isa::{Dword, Image, Opcode, Operand, Program, Statement};

use crate::comparison::{Basis, Comparison, Verdict};
use crate::error::Error;
use crate::spec::LaunchSpec;

/// A kernel, function or shader of two files.
#[derive(Debug)]
pub struct ComparedEntry<C = Comparison> {
    pub name: String,
    pub outcome: EntryOutcome<C>,
}

#[derive(Debug)]
pub enum EntryOutcome<C = Comparison> {
    Compared(Box<C>),
    /// Both sides are the same in all that can affect a run, so neither was run.
    Unchanged,
    OnlyBefore,
    OnlyAfter,
    /// A side could not be built, or the two could not be launched.
    Failed(Error),
}

impl<C: AsRef<Comparison>> ComparedEntry<C> {
    pub fn comparison(&self) -> Option<&Comparison> {
        if let EntryOutcome::Compared(comparison) = &self.outcome { Some((**comparison).as_ref()) } else { None }
    }

    pub fn is_unchanged(&self) -> bool {
        matches!(self.outcome, EntryOutcome::Unchanged)
    }

    /// Unchanged code needs no prover.
    pub fn basis(&self) -> Option<Basis> {
        if self.is_unchanged() { Some(Basis::Proved) } else { self.comparison()?.basis() }
    }

    pub fn verdict(&self) -> Verdict {
        let otherwise = if self.is_unchanged() { Verdict::Equal } else { Verdict::Inconclusive };
        self.comparison().map_or(otherwise, |comparison| comparison.verdict)
    }

    /// Why its outputs were not judged.
    pub fn reason(&self) -> Option<String> {
        match &self.outcome {
            EntryOutcome::Compared(_) | EntryOutcome::Unchanged => self.comparison()?.reason.clone(),
            EntryOutcome::OnlyBefore => Some("only BEFORE has it".into()),
            EntryOutcome::OnlyAfter => Some("only AFTER has it".into()),
            EntryOutcome::Failed(error) => Some(error.to_string()),
        }
    }

    /// The position of the entry that stands for all: the first with the worst verdict, and if possible one that ran.
    pub fn worst(entries: &[Self]) -> Option<usize> {
        (0..entries.len()).min_by_key(|&at| (entries[at].verdict().rank(), entries[at].comparison().is_none()))
    }
}

impl AsRef<Comparison> for Comparison {
    fn as_ref(&self) -> &Comparison {
        self
    }
}

impl Verdict {
    pub const WORST_FIRST: [Verdict; 5] = [Self::Hazard, Self::Differs, Self::Inconclusive, Self::Fixed, Self::Equal];

    /// Its position in [`WORST_FIRST`](Self::WORST_FIRST).
    pub fn rank(self) -> usize {
        Self::WORST_FIRST.iter().take_while(|&&worse| worse != self).count()
    }
}

impl LaunchSpec {
    /// This launch without what only a kernel has. It is for the functions and shaders that share a file with kernels.
    pub fn beside_kernels(&self) -> LaunchSpec {
        LaunchSpec {
            args: Default::default(),
            dump: Default::default(),
            groups: None,
            first_group: None,
            block: None,
            after_groups: None,
            after_block: None,
            after_lds: None,
            ..self.clone()
        }
    }
}

/// Whether two programs have the same instructions, callees, descriptor, signature and data, and the same launch.
pub fn is_unchanged([before, after]: [&Program; 2], spec: &LaunchSpec) -> bool {
    let is_same_statement = |at: usize| {
        let (old, new) = (&before.code[at], &after.code[at]);
        (old.instruction, old.size, old.target, before.following(at))
            == (new.instruction, new.size, new.target, after.following(at))
    };
    // Code that has an address within its image may read any of it.
    let addresses_image = |statement: &Statement| {
        let instruction = &statement.instruction;
        instruction.opcode == Opcode::s_getpc_b64
            || instruction.src.contains(&Operand::Literal(Dword((Image::BASE >> 32) as u32)))
            || instruction
                .dual
                .is_some_and(|dual| dual.src.contains(&Operand::Literal(Dword((Image::BASE >> 32) as u32))))
    };
    let is_same_image = || {
        let (old, new) = (&before.image, &after.image);
        before.code[before.start].address == after.code[after.start].address
            && (&old.bytes, &old.writable, &old.externals) == (&new.bytes, &new.writable, &new.externals)
    };
    (spec.after_groups, spec.after_block, spec.after_lds) == (None, None, None)
        && (before.target, before.wave_size, &before.entry) == (after.target, after.wave_size, &after.entry)
        && (before.start, before.code.len(), &before.opaque) == (after.start, after.code.len(), &after.opaque)
        && (0..before.code.len()).all(is_same_statement)
        && (!before.code.iter().any(addresses_image) || is_same_image())
}
