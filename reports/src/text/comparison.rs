//! A comparison: the verdict and what it rests on, then what the change won and what it cost.

use std::cmp::Reverse;

use wavesim_compare::comparison::{Difference, Location, Mismatch, StrayLoad, ValueMismatch, Witness};
use wavesim_compare::{Basis, Comparison, Outputs, Run, Verdict};
use wavesim_sim::timing::{Cause, Timing};

use super::diagnostics::{self, instruction, place};
use super::page::{BAD, DOUBTFUL, Format, GOOD, Page, row};
use super::run::shape;
use crate::words::{change, counted, number, percent, shell_words};
use crate::{basis, noise, unusual};

const SIDES: [&str; 2] = ["before", "after"];
const CAUSES_SHOWN: usize = 4;
const STALLS_SHOWN: usize = 3;
const CHANGES_SHOWN: usize = 4;
const VARIATIONS_SHOWN: usize = 4;

pub fn comparison(comparison: &Comparison, format: Format) -> String {
    let mut page = Page::new(format);
    let runs = comparison.runs();
    page.verdict(comparison);
    page.table("ll", SIDES.iter().zip(runs).map(|(side, run)| row![side, run.kernel.label]));
    if let Some(difference) = &comparison.difference {
        page.difference(comparison, difference);
    }
    if let Some(witness) = comparison.witness {
        page.witness(witness);
    }
    page.caveats(comparison);
    if comparison.verdict != Verdict::Hazard && runs[0].has_errors() {
        page.findings_of(runs[0]);
    }
    page.findings_of(runs[1]);
    page.costs(comparison);
    page.noise(comparison);
    // Nobody wants the speed of a wrong answer.
    if format.details || !matches!(comparison.verdict, Verdict::Hazard | Verdict::Differs) {
        page.elsewhere(comparison);
        page.longest_stalls(runs);
    }
    page.passes("Passes before", &runs[0].kernel);
    page.passes("Passes after", &runs[1].kernel);
    match &comparison.difference {
        Some(difference) => page.inputs(&format!("Inputs of trial {}", difference.trial + 1), &difference.values),
        None => page.inputs("Inputs of the first trial", &runs[0].inputs.values),
    }
    page.registers("Registers before", runs[0]);
    page.registers("Registers after", runs[1]);
    page.text
}

impl Page {
    /// The verdict, the first difference and AFTER's errors, for a report that covers many comparisons.
    pub(super) fn what_is_wrong(&mut self, comparison: &Comparison) {
        self.verdict(comparison);
        if let Some(difference) = &comparison.difference {
            self.difference(comparison, difference);
        }
        self.findings_of(&comparison.after);
    }

    pub(super) fn verdict(&mut self, comparison: &Comparison) {
        let evidence = &comparison.evidence;
        let errors =
            |run: &Run| counted(run.outcome.findings.iter().filter(|finding| finding.is_error()).count(), "error");
        let outputs = match (comparison.outputs, &comparison.difference, &comparison.reason) {
            (Outputs::Equal, ..) => {
                let ran = [0, 1].map(|side| percent(evidence.share_executed(side)));
                let ran = if ran[0] == ran[1] { ran[0].clone() } else { ran.join(" and ") };
                let (trials, bytes) = (counted(evidence.trials, "trial"), counted(evidence.bytes_compared, "byte"));
                let varied =
                    (evidence.variations > 0).then(|| format!(" and {}", counted(evidence.variations, "variation")));
                let trials = trials + &varied.unwrap_or_default();
                let tested = format!("on {trials} ({bytes} compared, {ran} of the instructions ran)");
                let basis = comparison.basis().map_or_else(String::new, |basis| format!("{}, with ", basis.name()));
                match (basis::coverage(comparison), basis::shortfall_of(comparison)) {
                    (Some(covered), None) => format!("{basis}the same outputs for {covered}"),
                    (Some(covered), Some(why)) => {
                        format!("{basis}the same outputs for {covered}, and {tested}; not proved, since {why}")
                    }
                    (None, Some(why)) => format!("{basis}the same outputs {tested}; not proved, since {why}"),
                    (None, None) => format!("the same outputs {tested}"),
                }
            }
            (_, Some(difference @ Difference { what: Mismatch::Value(mismatch), .. }), _)
                if mismatch.is_stray_store() =>
            {
                format!(
                    "AFTER stores to {} that BEFORE never writes {}",
                    counted(mismatch.bytes, "byte"),
                    occasion(difference)
                )
            }
            (_, Some(difference @ Difference { what: Mismatch::Value(mismatch), .. }), _) => {
                format!(
                    "{} of {} bytes differ {}",
                    number(mismatch.bytes),
                    number(mismatch.of_bytes),
                    occasion(difference)
                )
            }
            (_, Some(difference), _) => format!("AFTER alone does not finish {}", occasion(difference)),
            (_, None, reason) => reason.clone().unwrap_or_default(),
        };
        let (style, text) = match comparison.verdict {
            Verdict::Hazard => (BAD, format!("AFTER has {}; {outputs}", errors(&comparison.after))),
            Verdict::Fixed if comparison.before.has_errors() => {
                (GOOD, format!("BEFORE has {} and AFTER has none; {outputs}", errors(&comparison.before)))
            }
            Verdict::Fixed => (GOOD, format!("BEFORE alone faults on the first trial; where it finishes, {outputs}")),
            Verdict::Equal if comparison.condition().is_some() => (DOUBTFUL, outputs),
            Verdict::Equal => (GOOD, outputs),
            Verdict::Differs => (BAD, outputs),
            Verdict::Inconclusive => (DOUBTFUL, outputs),
        };
        let condition =
            comparison.condition().filter(|_| matches!(comparison.verdict, Verdict::Equal | Verdict::Fixed));
        let condition = condition.map_or_else(String::new, |condition| format!(", {condition}"));
        self.lead(style, comparison.verdict.name(), format!("{condition}: {text}"));
    }

    fn difference(&mut self, comparison: &Comparison, difference: &Difference) {
        if !difference.unusual.is_empty() {
            self.heading("The input that shows this is unusual", "");
            let rows = difference.unusual.iter();
            self.table(
                "ll",
                rows.map(|it| row![unusual::condition(it), format!("{} rules that out", unusual::ruled_out_by(it))]),
            );
        }
        match &difference.what {
            Mismatch::Value(mismatch) => self.mismatch(comparison, mismatch),
            Mismatch::Fault(fault) => {
                self.gap();
                self.text += &diagnostics::fault(&comparison.after.kernel.program, fault, self.format);
            }
        }
        if (difference.trial > 0 || difference.is_varied) && comparison.witness.is_none() {
            let launch = shape(difference.groups, difference.block);
            let changes = if difference.is_varied { ", some of them overridden" } else { "" };
            self.line(format!("  This trial has {}{changes}, in {launch}.", difference.kind));
        }
        self.blame(difference.conformance);
        self.repeat(&difference.repeat);
        if comparison.evidence.changed.iter().all(|changed| changed.len() <= self.limit(CHANGES_SHOWN)) {
            self.statements("Instructions that differ", comparison, &comparison.evidence.changed);
        }
    }

    pub(super) fn repeat(&mut self, flags: &[String]) {
        if !flags.is_empty() {
            self.line(format!("  To repeat this run alone, add: {}", shell_words(flags)));
        }
    }

    fn mismatch(&mut self, comparison: &Comparison, mismatch: &ValueMismatch) {
        let element = mismatch.element;
        self.heading("First difference", format!(": {}", location(&mismatch.location)));
        let many_waves = mismatch.writers.iter().flatten().any(|writer| writer.group > 0 || writer.wave > 0);
        let unwritten = if matches!(mismatch.location, Location::SideEffect { .. }) { "" } else { "not written" };
        let rows = (0..2).map(|side| {
            let (program, bits) = (&comparison.runs()[side].kernel.program, mismatch.values[side]);
            let value = if element.decode(bits).is_nan() { "NaN".into() } else { element.show(bits) };
            let (who, what) = mismatch.writers[side].map_or((unwritten.into(), String::new()), |writer| {
                let wave = if many_waves {
                    format!(", workgroup {} wave {}", writer.group, writer.wave)
                } else {
                    String::new()
                };
                let lane = writer.lane.map_or(String::new(), |lane| format!(", lane {lane}"));
                (format!("from {}{wave}{lane}", place(program, writer.at)), instruction(program, writer.at))
            });
            row![SIDES[side], format!("{bits:#0width$x}", width = 2 + 2 * element.bytes()), value, who, what]
        });
        self.table("llrll", rows.collect::<Vec<_>>());
        if mismatch.is_stray_store() {
            self.line("  AFTER stores the value that is there, which undoes what anyone else stores meanwhile.");
        }
        let ulps = element.ulps_apart(mismatch.values);
        let is_one_sided = mismatch.writers[0].is_some() != mismatch.writers[1].is_some();
        if element.is_float() && (1..=256).contains(&ulps) && !is_one_sided {
            self.line(format!(
                "  As {element} they are {} apart. If the change may round differently, allow that with --ulps.",
                counted(ulps, "ULP")
            ));
        }
        let may_be_dead = matches!(mismatch.location, Location::Register { .. } | Location::Scratch { .. });
        if may_be_dead && comparison.before.kernel.program.entry.results().is_none() {
            self.line("  If this is dead after the fragment, name the live registers with --live-out.");
        }
    }

    fn witness(&mut self, witness: Witness) {
        let Witness { right, wrong, torn, seed } = witness;
        self.heading("Under injected delay", format!(": {right} right, {wrong} wrong, {torn} torn"));
        self.line("  These are rates with waves held up on purpose, not the card's.");
        if let Some(seed) = seed {
            self.line(format!("  Repeat a failure with --seed {seed} --trials 1."));
        }
    }

    /// Says what a comparison that found no difference has not covered.
    fn caveats(&mut self, comparison: &Comparison) {
        let evidence = &comparison.evidence;
        if comparison.difference.is_some() || evidence.trials == 0 {
            return;
        }
        if let Some(StrayLoad { at, trial, buffer, offset }) = &evidence.stray_load {
            let program = &comparison.after.kernel.program;
            self.gap();
            self.lead(DOUBTFUL, "warning", format!(": AFTER loads beyond all that BEFORE touches in {buffer}"));
            self.table("ll", [row![place(program, *at), instruction(program, *at)]]);
            self.line(format!(
                "  On trial {} it loads byte {offset}, which faults if the buffer does not reach so far.",
                trial + 1
            ));
        }
        if comparison.basis() != Some(Basis::Proved) {
            self.statements("Instructions that differ and never ran", comparison, &evidence.changed_not_run);
        }
        let remarks = [
            comparison.condition().map(|_| {
                format!("Not compared: {}. If later code reads any of it, AFTER may be wrong.", comparison.assumed_dead.join(", "))
            }),
            (evidence.other_outcomes > 0).then(|| {
                let trials = counted(evidence.other_outcomes, "trial");
                format!("BEFORE has more than one possible result. On {trials}, AFTER gives another of them than the first that was tried.")
            }),
            (evidence.tolerated > 0).then(|| {
                format!(
                    "Different in their bits, but both NaN or within the tolerance: {}.",
                    counted(evidence.tolerated, "float")
                )
            }),
            (evidence.discarded > 0).then(|| {
                format!(
                    "Set aside: {} on which BEFORE does not finish or has no defined result.",
                    counted(evidence.discarded, "trial")
                )
            }),
        ];
        for remark in remarks.into_iter().flatten() {
            self.gap();
            self.line(remark);
        }
    }

    fn statements(&mut self, title: &str, comparison: &Comparison, statements: &[Vec<usize>; 2]) {
        let limit = self.limit(CHANGES_SHOWN);
        let rows = (0..2).flat_map(|side| {
            let program = &comparison.runs()[side].kernel.program;
            let shown = statements[side].iter().take(limit);
            let rest = statements[side].len().checked_sub(limit).filter(|&rest| rest > 0);
            let rest = rest.map(|rest| row![SIDES[side], "", format!("and {rest} more (--details shows all)")]);
            shown.map(move |&at| row![SIDES[side], place(program, at), instruction(program, at)]).chain(rest)
        });
        let rows: Vec<_> = rows.collect();
        if !rows.is_empty() {
            self.heading(title, "");
            self.table("lll", rows);
        }
    }

    fn costs(&mut self, comparison: &Comparison) {
        let runs = comparison.runs();
        if runs.iter().any(|run| run.fault().is_some()) {
            return;
        }
        let metric =
            |name: &str, [before, after]: [u64; 2]| row![name, number(before), number(after), change(before, after)];
        let mut rows = vec![row!["", "before", "after", "change"]];
        if let [Some(before), Some(after)] = runs.map(|run| run.outcome.timing.as_ref()) {
            let timings = [before, after];
            let mut gain = gain(before.cycles as f64, after.cycles as f64);
            if !gain.is_empty() && comparison.noise.as_ref().is_some_and(|noise| noise.hides_change() == Some(true)) {
                gain += &format!(", {}", noise::WITHIN);
            }
            rows.push([metric("cycles", timings.map(|timing| timing.cycles)), row![gain]].concat());
            rows.push(metric("stalled wave-cycles", timings.map(Timing::stall_cycles)));
            let gap = |cause| before.stall(cause).abs_diff(after.stall(cause));
            let mut causes: Vec<Cause> = Cause::ALL.into_iter().filter(|&cause| gap(cause) > 0).collect();
            causes.sort_by_key(|&cause| Reverse(gap(cause)));
            rows.extend(causes.into_iter().take(self.limit(CAUSES_SHOWN)).map(|cause| {
                [
                    metric(&format!("  {}", cause.name()), timings.map(|timing| timing.stall(cause))),
                    row![cause.meaning()],
                ]
                .concat()
            }));
        }
        rows.push(metric("instructions", runs.map(Run::instructions)));
        rows.push(metric("VGPRs", runs.map(|run| run.kernel.program.vgprs_used().into())));
        rows.push(metric("waves per SIMD", runs.map(|run| run.occupancy.waves_per_simd.into())));
        let [before, after] = runs.map(|run| shape(run.inputs.launch.groups, run.inputs.launch.block));
        let launch = if before == after { before } else { format!("{before}, then {after},") };
        let sampled = if runs[0].is_sampled() { ", extrapolated from a sample" } else { "" };
        let [before, after] = runs.map(|run| &run.model.name);
        let machine = if before == after { before.clone() } else { format!("{before}, then the {after}") };
        self.heading("Cost", format!(" of {launch} on the {machine}{sampled}"));
        self.table("lrrrl", rows);
    }

    fn noise(&mut self, comparison: &Comparison) {
        let Some((found, recovered)) = comparison.noise.as_ref().zip(comparison.cycles_recovered()) else { return };
        self.heading("Trust", format!(": {}", noise::conclusion(found, recovered)));
        let variations = noise::variations(found);
        self.table("lr", variations.iter().take(self.limit(VARIATIONS_SHOWN)).map(|row| row.to_vec()));
        self.more(variations.len(), VARIATIONS_SHOWN);
        let idle = found.by_guess.iter().filter(|varied| !noise::has_effect(varied));
        let idle: Vec<&str> = idle.map(|varied| varied.parameter.as_str()).collect();
        if self.format.details && !idle.is_empty() {
            self.line(format!("  Varied with no effect: {}.", idle.join(", ")));
        }
        if let Some(omissions) = noise::omissions(found) {
            let advice = if found.is_complete() { "" } else { "--savings always allows the time for more." };
            self.line(format!("  {omissions} {advice}"));
        }
    }

    fn elsewhere(&mut self, comparison: &Comparison) {
        let elsewhere = &comparison.elsewhere;
        let full_gpu = elsewhere.full_gpu.map(|[before, after]| {
            let same_grid =
                comparison.before.inputs.launch.group_count() == comparison.after.inputs.launch.group_count();
            let unit = if same_grid { "workgroup" } else { "workgroup of BEFORE" };
            row![
                format!("GPU full, per {unit} and WGP"),
                format!("{before:.1}"),
                format!("{after:.1}"),
                gain(before, after)
            ]
        });
        let by_latency = elsewhere.by_latency.iter().map(|&(latency, [before, after])| {
            row![
                format!("memory latency at {latency}%"),
                number(before),
                number(after),
                gain(before as f64, after as f64)
            ]
        });
        let rows: Vec<_> = full_gpu.into_iter().chain(by_latency).collect();
        if !rows.is_empty() || elsewhere.abridged {
            self.heading("Cycles in other conditions", "");
            self.table("lrrl", rows);
        }
        if elsewhere.abridged {
            self.line("  --savings always adds those that take longer to simulate");
        }
    }

    fn longest_stalls(&mut self, runs: [&Run; 2]) {
        for (side, run) in SIDES.iter().zip(runs) {
            if let Some(timing) = run.outcome.timing.as_ref().filter(|timing| timing.stall_cycles() > 0) {
                self.heading(&format!("Longest stalls {side}"), "");
                self.stalls_by_instruction(&run.kernel.program, timing, STALLS_SHOWN);
            }
        }
    }
}

pub(crate) fn location(location: &Location) -> String {
    match location {
        Location::Memory { addresses, buffer, offset } => {
            format!("byte {offset} of {buffer}, at {:#x}", addresses[1])
        }
        Location::SideEffect { stream, what, index } => wavesim_compare::describe_side_effect(stream, what, index),
        Location::Lds { address } => format!("LDS at {address:#x}"),
        Location::Scratch { offset, work_item } => format!("byte {offset} of the scratch of work-item {work_item}"),
        Location::Register { names: [before, after], work_item, .. } => {
            let name = if before == after { before.to_string() } else { format!("{before} (after: {after})") };
            work_item.map_or(name.clone(), |item| format!("{name} of work-item {item}"))
        }
    }
}

/// When a difference shows, as in "on trial 3".
fn occasion(difference: &Difference) -> String {
    let conditions: Vec<String> = difference.unusual.iter().map(unusual::condition).collect();
    match (conditions.is_empty(), difference.is_varied) {
        (false, _) => format!("when {}", conditions.join(" and ")),
        (true, true) => format!("on a variation of trial {}", difference.trial + 1),
        (true, false) => format!("on trial {}", difference.trial + 1),
    }
}

/// Describes a change in time, as in "34% less time".
fn gain(before: f64, after: f64) -> String {
    let share = percent((after - before).abs() / before.max(f64::MIN_POSITIVE));
    match after.total_cmp(&before) {
        std::cmp::Ordering::Less => format!("{share} less time"),
        std::cmp::Ordering::Equal => String::new(),
        std::cmp::Ordering::Greater => format!("{share} more time"),
    }
}
