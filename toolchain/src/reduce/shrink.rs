//! Makes a miscompiled function smaller, with one run of llc for many candidates.

use rayon::prelude::*;
use wavesim_compare::Result;
use wavesim_compare::validation::{Effort, Validation};

use super::rig::{Rig, Symptom};
use super::specimen::Specimen;
use super::steps;

/// The candidates that llc compiles at once hold about this much text.
const BATCH_BYTES: usize = 16 << 10;

/// What a smaller function must keep.
pub struct Interest {
    symptom: Symptom,
    has_races: bool,
    undefined_operands: usize,
}

/// Building a vector or an aggregate starts from poison, which is then overwritten.
fn undefined_operands(ir: &str) -> usize {
    let builds = |line: &&str| ["insertelement", "insertvalue", "shufflevector"].iter().any(|it| line.contains(it));
    let instructions = ir.lines().filter(|line| line.starts_with([' ', '\t']) && !builds(line));
    instructions
        .flat_map(|line| line.split([' ', ',', ')', '>']))
        .filter(|word| ["undef", "poison"].contains(word))
        .count()
}

impl Interest {
    /// Returns `None` if the code is not wrong. `ir` is the text that was validated.
    pub fn of(validation: &Validation, ir: &str) -> Option<Interest> {
        let (symptom, has_races) = (Symptom::of(validation)?, validation.evidence.has_races);
        Some(Interest { symptom, has_races, undefined_operands: undefined_operands(ir) })
    }

    /// Whether this IR is worth compiling. The input that shows a fault is always one on which it is defined.
    pub(super) fn admits(&self, ir: &str) -> bool {
        undefined_operands(ir) <= self.undefined_operands
    }

    pub(super) fn is_shown_by(&self, validation: &Validation) -> bool {
        Symptom::of(validation).as_ref() == Some(&self.symptom) && (self.has_races || !validation.evidence.has_races)
    }
}

impl Rig<'_> {
    /// Takes steps while one keeps the fault. The result has it when it is compiled alone, if the original does.
    pub fn shrink(&self, original: &Specimen, interest: &Interest, effort: Effort) -> Result<Specimen> {
        let mut history = vec![original.clone()];
        while !self.options.is_cancelled()
            && let Some(smaller) = self.step(&history[history.len() - 1], history.len(), interest, effort)?
        {
            history.push(smaller.pruned());
        }
        // Functions of one module can bear on each other, as through the layout of LDS.
        for specimen in history.into_iter().skip(1).rev() {
            if self.try_alone(&specimen, effort)?.is_some_and(|alone| interest.is_shown_by(&alone)) {
                return Ok(specimen);
            }
        }
        Ok(original.clone())
    }

    fn step(&self, specimen: &Specimen, round: usize, interest: &Interest, effort: Effort) -> Result<Option<Specimen>> {
        let candidates = steps::simpler(specimen, round);
        let candidates: Vec<&Specimen> = candidates.iter().filter(|it| interest.admits(&it.definition)).collect();
        for batch in candidates.chunks((BATCH_BYTES / specimen.definition.len()).clamp(2, 48)) {
            let shown = self.compile(batch)?.into_par_iter().position_first(|code| {
                code.is_ok_and(|code| self.validate(&code, effort).is_ok_and(|it| interest.is_shown_by(&it)))
            });
            if let Some(at) = shown {
                return Ok(Some(batch[at].clone()));
            }
        }
        Ok(None)
    }
}
