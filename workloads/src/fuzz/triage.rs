//! From a function that goes wrong to the row of its cause.

use std::path::PathBuf;

use rayon::prelude::*;
use wavesim_compare::Result;
use wavesim_compare::validation::Effort;
use wavesim_llvm::ir::Module;
use wavesim_toolchain::reduce::{Interest, Specimen};

use super::awkward::Awkward;
use super::batch::{Find, Outcome, Scanned};
use super::cause::{Cause, Kind};
use super::{Campaign, Record};

impl Campaign<'_> {
    pub(super) fn triage(&self, batch: Scanned, record: &mut Record) -> Result<()> {
        record.tally += batch.tally;
        batch.finds.iter().try_for_each(|find| self.triage_one(find, &mut record.causes))
    }

    /// A function counts once for each cause, under however many builds it shows that.
    fn triage_one(&self, find: &Find, causes: &mut Vec<Cause>) -> Result<()> {
        let mut counted: Vec<Cause> = Vec::new();
        for (build, outcome) in find.outcomes.iter().enumerate() {
            let Some(mut cause) = Cause::of(&find.specimen, build, outcome) else { continue };
            if cause.kind == Kind::Miscompile && counted.iter().any(|earlier| earlier.explains(&cause)) {
                continue;
            }
            // Reducing takes a hundred times as long as finding, so it is only for what is not explained as it is.
            if !causes.iter().any(|known| known.explains(&cause)) {
                let Some(new) = self.examine(find, cause, build, causes)? else { continue };
                cause = new;
            }
            cause.functions = u64::from(!counted.iter().any(|earlier| earlier.explains(&cause)));
            counted.push(add(causes, cause).clone());
        }
        Ok(())
    }

    /// Reduces a find, and writes it up unless it then turns out to be known. Returns `None` if it does not show again.
    fn examine(&self, find: &Find, cause: Cause, build: usize, known: &[Cause]) -> Result<Option<Cause>> {
        let (rig, original) = (self.rig(build), find.specimen.clone().pruned());
        if cause.kind != Kind::Miscompile {
            let name = self.unused_name(cause.kind.name(), find.number);
            return Ok(Some(Cause { test: Some(rig.failing_test(&original)?), name, ..cause }));
        }
        let Some((reduced, cause)) = self.reduced(&original, build)? else { return Ok(None) };
        if known.iter().any(|known| known.explains(&cause)) {
            return Ok(Some(cause));
        }
        let stems = cause.features.iter().map(|feature| feature.trim_start_matches("amdgcn.")).take(3);
        let words: Vec<&str> = stems
            .flat_map(|stem| stem.split([' ', '.']))
            .filter(|word| word.chars().all(char::is_alphanumeric))
            .collect();
        let name = self.unused_name(&words.join("-"), find.number);
        let reproducer = rig.reproducer(&reduced, &format!("{name}.ll"))?;
        let [test, report] = (self.wording)(&reproducer).map(Some);
        Ok(Some(Cause { name, pass: reproducer.blame.place(), test, report, ..cause }))
    }

    /// Reduces a function that one build compiles wrongly. Its cause has all the builds that then go wrong alike.
    fn reduced(&self, original: &Specimen, build: usize) -> Result<Option<(Specimen, Cause)>> {
        let rig = self.rig(build);
        let validation = rig.try_alone(original, Effort::MODERATE)?;
        let Some(interest) = validation.and_then(|it| Interest::of(&it, &original.definition)) else { return Ok(None) };
        let reduced = rig.shrink(original, &interest, Effort::MODERATE)?;
        let (reduced, class) =
            self.fault_of_type(&reduced, build)?.map_or((reduced, None), |(it, class)| (it, Some(class)));
        let outcomes = self.outcomes(&[&reduced], Effort::MODERATE)?.remove(0);
        let builds = (0..outcomes.len()).filter(|&other| outcomes[other] == outcomes[build]).collect();
        let Some(mut cause) = Cause::of(&reduced, build, &outcomes[build]) else { return Ok(None) };
        cause.features = class.map_or(cause.features, |class| [class].into());
        Ok(Some((reduced, Cause { builds, ..cause })))
    }

    /// The plainest use of one of a function's awkward types, and the class of that type, if it is compiled wrongly.
    fn fault_of_type(&self, specimen: &Specimen, build: usize) -> Result<Option<(Specimen, String)>> {
        let module = Module::parse(&specimen.text());
        let values = module.functions().flat_map(Awkward::all_in);
        let mut uses: Vec<_> = values.filter_map(|value| Some((value.plainest_use("plain"), value.class()?))).collect();
        uses.dedup();
        let built = self.rig(build).compile(&uses.iter().map(|(specimen, _)| specimen).collect::<Vec<_>>())?;
        let is_wrong = |code| matches!(self.outcome(build, code, Effort::BRIEF), Outcome::Wrong(_));
        Ok(built.into_iter().position(is_wrong).map(|at| uses.swap_remove(at)))
    }

    /// The causes that the user's reproducers show under these builds.
    pub(super) fn known_causes(&self) -> Result<Vec<Cause>> {
        let of_file = |path: &PathBuf| {
            let mut causes: Vec<Cause> = Vec::new();
            for specimen in Specimen::all_in(&wavesim_files::read_text(path)?).into_iter().map(Specimen::pruned) {
                for (build, outcome) in self.outcomes(&[&specimen], Effort::MODERATE)?.remove(0).iter().enumerate() {
                    let Some(cause) = Cause::of(&specimen, build, outcome) else { continue };
                    if !causes.iter().any(|earlier| earlier.explains(&cause)) {
                        let reduced =
                            if cause.kind == Kind::Miscompile { self.reduced(&specimen, build)? } else { None };
                        let (name, cause) = (path.display().to_string(), reduced.map_or(cause, |(_, cause)| cause));
                        causes.push(Cause { name, functions: 0, is_known: true, ..cause });
                    }
                }
            }
            Ok(causes)
        };
        Ok(self.known.par_iter().map(of_file).collect::<Result<Vec<_>>>()?.concat())
    }

    /// A name for a cause's files, such that they replace none that is there.
    fn unused_name(&self, words: &str, number: u64) -> String {
        let stem = format!("{number}-{words}").trim_end_matches('-').to_owned();
        let is_free =
            |name: &String| ["ll", "md"].iter().all(|kind| !self.folder.join(format!("{name}.{kind}")).exists());
        (1..)
            .map(|count| if count == 1 { stem.clone() } else { format!("{stem}-{count}") })
            .find(is_free)
            .unwrap_or(stem)
    }
}

/// Adds a cause to the one that explains it, or else as a new one. Returns the one that then stands for it.
pub(super) fn add(causes: &mut Vec<Cause>, mut new: Cause) -> &Cause {
    if let Some(at) = causes.iter().position(|known| known.explains(&new)) {
        causes[at].absorb(new);
        return &causes[at];
    }
    // A smaller form of a fault takes the place of the larger ones.
    let is_larger = |old: &mut Cause| !old.is_known && new.explains(old) && old.pass == new.pass;
    let larger: Vec<Cause> = causes.extract_if(.., is_larger).collect();
    larger.into_iter().for_each(|old| new.absorb(old));
    while causes.iter().any(|other| other.name == new.name) {
        new.name.push('b');
    }
    causes.push(new);
    &causes[causes.len() - 1]
}
