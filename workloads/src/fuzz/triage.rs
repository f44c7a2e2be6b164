//! From a function that goes wrong to the row of its cause.

use wavesim_compare::Result;
use wavesim_compare::validation::Effort;
use wavesim_toolchain::reduce::{Interest, Specimen};

use super::batch::{Find, Scanned};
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
        let validation = rig.try_alone(&original, Effort::USUAL)?;
        let Some(interest) = validation.and_then(|it| Interest::of(&it, &original.definition)) else { return Ok(None) };
        let mut reduced = original;
        for effort in [Effort::BRIEF, Effort::MODERATE] {
            reduced = rig.shrink(&reduced, &interest, effort)?;
        }
        let Some(cause) = self.cause_under_all_builds(&reduced, build)? else { return Ok(None) };
        if known.iter().any(|known| known.explains(&cause)) {
            return Ok(Some(cause));
        }
        let operations = cause.features.iter().filter_map(|feature| feature.rsplit('.').next());
        let words: Vec<&str> =
            operations.filter(|word| word.chars().all(|c| c.is_ascii_alphanumeric())).take(3).collect();
        let name = self.unused_name(&words.join("-"), find.number);
        let reproducer = rig.reproducer(&reduced, &format!("{name}.ll"))?;
        let [test, report] = (self.wording)(&reproducer).map(Some);
        Ok(Some(Cause { name, pass: reproducer.blame.place(), test, report, ..cause }))
    }

    /// The cause that a function shows under one build, with all the builds under which it shows the same.
    fn cause_under_all_builds(&self, specimen: &Specimen, build: usize) -> Result<Option<Cause>> {
        let outcomes = self.outcomes(&[specimen], Effort::USUAL)?.remove(0);
        let builds = (0..outcomes.len()).filter(|&other| outcomes[other] == outcomes[build]).collect();
        Ok(Cause::of(specimen, build, &outcomes[build]).map(|cause| Cause { builds, ..cause }))
    }

    /// The causes that the user's reproducers show under these builds.
    pub(super) fn known_causes(&self) -> Result<Vec<Cause>> {
        let mut causes: Vec<Cause> = Vec::new();
        for path in &self.known {
            for specimen in Specimen::all_in(&wavesim_files::read_text(path)?).into_iter().map(Specimen::pruned) {
                let outcomes = self.outcomes(&[&specimen], Effort::USUAL)?.remove(0);
                let mut own: Vec<Cause> = Vec::new();
                for cause in outcomes.iter().enumerate().filter_map(|(build, it)| Cause::of(&specimen, build, it)) {
                    match own.iter_mut().find(|earlier| earlier.symptom == cause.symptom) {
                        Some(earlier) => earlier.builds.extend(cause.builds),
                        None => {
                            own.push(Cause { name: path.display().to_string(), functions: 0, is_known: true, ..cause })
                        }
                    }
                }
                causes.extend(own);
            }
        }
        Ok(causes)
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
