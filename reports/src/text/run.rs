//! One run: its totals, where its waves stalled, and what the chip did.

use std::cmp::Reverse;

use wavesim_compare::inputs::Value;
use wavesim_compare::spec::Dims;
use wavesim_compare::{BuiltProgram, Checked, Examined, Run};
use wavesim_isa::Program;
use wavesim_profile::Hint;
use wavesim_sim::check::{Finding, Severity};
use wavesim_sim::timing::{Cause, Latencies, Timing};
use wavesim_toolchain::{full_name, plain_name};

use super::diagnostics::{instruction, place};
use super::page::{BAD, DOUBTFUL, Format, GOOD, Page, row};
use crate::registers::FinalRegisters;
use crate::words::{counted, number, percent};

const CAUSES_SHOWN: usize = 5;
const STALLS_SHOWN: usize = 5;
const INPUTS_SHOWN: usize = 8;
const REMARKS_SHOWN: usize = 4;

pub fn run(run: &Run, hints: &[Hint], format: Format) -> String {
    let mut page = Page::new(format);
    let program = &*run.kernel.program;
    page.heading(&plain_name(&program.name), format!(" in {}: {}", run.kernel.label, launch(run)));
    page.totals(run);
    page.printed(run);
    page.hints(run, hints);
    if let Some(timing) = &run.outcome.timing {
        page.hottest_lines(run);
        page.stalls_by_cause(timing);
        page.heading("Longest stalls", "");
        page.stalls_by_instruction(program, timing, STALLS_SHOWN);
        if format.details || run.inputs.launch.group_count() > 1 {
            page.chip(timing);
        }
        if format.details {
            page.latencies(program, timing);
        }
    }
    page.passes("Passes", &run.kernel);
    page.inputs("Inputs", &run.inputs.values);
    page.registers("Registers", run);
    page.findings_of(run);
    page.advice(&run.outcome.findings);
    page.text
}

/// The totals of the entries that were run, and then their findings. Among several, one that finished and has no
/// findings is only counted, unless details are asked for.
pub fn checked(entries: &[Checked], format: Format) -> String {
    let mut page = Page::new(format);
    let all: Vec<Finding> = entries.iter().flat_map(|entry| entry.run.outcome.findings.clone()).collect();
    if entries.len() > 1 {
        let least = entries.iter().map(|entry| entry.share_executed).fold(1.0, f64::min);
        let scope =
            format!(" in {} entries; at least {} of the instructions of each ran", entries.len(), percent(least));
        page.total_findings(&all, &scope);
    }
    for entry in entries {
        let (run, program) = (&entry.run, &*entry.run.kernel.program);
        let findings = &run.outcome.findings;
        let has_findings = format.details || findings.iter().any(|finding| finding.severity != Severity::Note);
        if !has_findings && entries.len() > 1 && run.fault().is_none() && !format.registers {
            continue;
        }
        let (trials, reached) = (counted(entry.trials, "trial"), percent(entry.share_executed));
        let scope = match run.fault() {
            Some(_) => "before it stopped".to_owned(),
            None => format!("on {trials} with {}; {reached} of its instructions ran", launch(run)),
        };
        page.total_findings(findings, &format!(" in {} ({}) {scope}", full_name(&program.name), run.kernel.label));
        page.findings_of(run);
        if has_findings {
            page.inputs("Inputs", &run.inputs.values);
        }
        page.registers("Registers", run);
    }
    page.advice(&all);
    page.text
}

/// The totals of kernels that were not run, and then their findings.
pub fn examined(kernels: &[Examined], format: Format) -> String {
    let mut page = Page::new(format);
    let all: Vec<Finding> = kernels.iter().flat_map(|kernel| kernel.findings.clone()).collect();
    let instructions: usize = kernels.iter().map(|examined| examined.kernel.program.code.len()).sum();
    let scope =
        format!(" on any path of {} ({})", counted(kernels.len(), "kernel"), counted(instructions, "instruction"));
    page.total_findings(&all, &scope);
    for Examined { kernel, findings } in kernels {
        if kernels.len() > 1 && findings.iter().any(|finding| format.details || finding.severity != Severity::Note) {
            page.heading(&full_name(&kernel.program.name), format!(" in {}", kernel.label));
        }
        page.findings(&kernel.program, findings, None);
    }
    page.advice(&all);
    page.text
}

/// Describes a grid, as in "1 workgroup of 32".
pub(super) fn shape(groups: [u32; 3], block: [u32; 3]) -> String {
    let [grid, block] = [groups, block].map(|sizes| Dims(sizes).to_string().replace(',', "x"));
    format!("{grid} workgroup{} of {block}", if groups == [1; 3] { "" } else { "s" })
}

fn launch(run: &Run) -> String {
    let launch = &run.inputs.launch;
    format!("{}, wave{}", shape(launch.groups, launch.block), run.kernel.program.wave_size.lanes())
}

impl Page {
    fn totals(&mut self, run: &Run) {
        let (program, occupancy) = (&run.kernel.program, run.occupancy);
        let mut rows = Vec::new();
        if let Some(timing) = &run.outcome.timing {
            let about =
                format!("{:.2} us on the {}, limited by {}", timing.microseconds, run.model.name, timing.limit());
            rows.push(row!["cycles", number(timing.cycles), about]);
            if program.descriptor().is_some() {
                let cost = format!("{} us", run.model.chip.launch_cost);
                rows.push(row!["launch", cost, "more, when timed between two events; it depends on the driver"]);
            }
            rows.extend(timing.sample.map(|sample| {
                let part = format!("of {} workgroups, on {}", number(sample.groups), counted(sample.wgps_timed, "WGP"));
                row![
                    "sampled",
                    number(sample.groups_timed),
                    format!(
                        "{part}; the other figures are extrapolated, to within about {:.0}%",
                        (100.0 * sample.error).ceil()
                    )
                ]
            }));
        }
        rows.push(row![
            "instructions",
            number(run.instructions()),
            if run.fault().is_some() { "before it stopped" } else { "" }
        ]);
        let room = match program.metadata().map_or(0, |metadata| metadata.spilled_vgprs) {
            0 => format!("up to {} cost no occupancy", occupancy.vgpr_ceiling),
            spilled => format!("too few: {} spilled to scratch", number(spilled.into())),
        };
        rows.push(row!["VGPRs", program.vgprs_used(), room]);
        rows.push(row![
            "occupancy",
            occupancy.waves_per_simd,
            format!("waves per SIMD, limited by {}", occupancy.limiter)
        ]);
        self.table("lrl", rows);
    }

    fn stalls_by_cause(&mut self, timing: &Timing) {
        let share = |cycles: u64| percent(cycles as f64 / timing.wave_cycles.max(1) as f64);
        let mut causes: Vec<Cause> = Cause::ALL.into_iter().filter(|&cause| timing.stall(cause) > 0).collect();
        causes.sort_by_key(|&cause| Reverse(timing.stall(cause)));
        let (shown, rest) = causes.split_at(causes.len().min(self.limit(CAUSES_SHOWN)));
        let other: u64 = rest.iter().map(|&cause| timing.stall(cause)).sum();
        let stalled = shown.iter().map(|&cause| (cause.name(), timing.stall(cause), cause.meaning()));
        let accounts =
            stalled.chain((other > 0).then_some(("other", other, ""))).chain([("issuing", timing.issuing, "")]);
        self.heading("Wave-cycles", format!(" of {}", counted(timing.waves, "wave")));
        self.table("lrrl", accounts.map(|(name, cycles, meaning)| row![name, number(cycles), share(cycles), meaning]));
    }

    pub fn stalls_by_instruction(&mut self, program: &Program, timing: &Timing, usual: usize) {
        let mut stalled: Vec<usize> =
            (0..timing.statements.len()).filter(|&at| timing.statements[at].total() > 0).collect();
        stalled.sort_by_key(|&at| Reverse(timing.statements[at].total()));
        let rows = stalled.into_iter().take(self.limit(usual)).map(|at| {
            let stalls = &timing.statements[at];
            let cause = stalls.iter().max_by_key(|&(_, cycles)| cycles).map_or("", |(cause, _)| cause.name());
            let waited = timing.waits.iter().find(|waited| waited.wait == at).map_or(String::new(), |waited| {
                format!(
                    "for {} at {}",
                    program.code[waited.access].instruction.opcode.name(),
                    place(program, waited.access)
                )
            });
            row![number(stalls.total()), cause, place(program, at), format!("{}  {waited}", instruction(program, at))]
        });
        self.table("rlll", rows.collect::<Vec<_>>());
    }

    fn chip(&mut self, timing: &Timing) {
        self.heading(
            "Chip",
            format!(
                ": {} of {} WGPs, {} of VALU instructions dual-issued",
                timing.wgps_used,
                timing.wgps,
                percent(timing.vopd_rate)
            ),
        );
        let busy = timing
            .usage
            .iter()
            .take(self.limit(4))
            .map(|usage| format!("{} {}", usage.resource.meaning(), percent(usage.share)));
        self.line(format!("  share of peak: {}", busy.collect::<Vec<_>>().join(", ")));
        let levels = timing.levels.iter().map(|traffic| {
            let rate = format!("{:.0}", traffic.gigabytes_per_second);
            [
                row![traffic.level.meaning(), number(traffic.requests), percent(traffic.hit_rate()), rate],
                percentiles(&traffic.latencies),
            ]
            .concat()
        });
        self.table(
            "lrrrrrr",
            [row!["", "requests", "hits", "GB/s", "latency p50", "p90", "p99"]].into_iter().chain(levels),
        );
    }

    fn latencies(&mut self, program: &Program, timing: &Timing) {
        let rows = timing.latencies.iter().map(|(&at, latencies)| {
            [
                row![number(latencies.count())],
                percentiles(latencies),
                row![place(program, at), instruction(program, at)],
            ]
            .concat()
        });
        self.heading("Latency", " in cycles, by instruction");
        self.table("rrrrll", [row!["count", "p50", "p90", "p99"]].into_iter().chain(rows));
    }

    pub fn passes(&mut self, title: &str, kernel: &BuiltProgram) {
        if kernel.reports.is_empty() {
            return;
        }
        self.heading(title, "");
        for report in &kernel.reports {
            self.line(format!("  {report}"));
            report.remarks.iter().take(self.limit(REMARKS_SHOWN)).for_each(|remark| self.line(format!("    {remark}")));
            self.more(report.remarks.len(), REMARKS_SHOWN);
        }
    }

    pub fn inputs(&mut self, title: &str, values: &[Value]) {
        if values.is_empty() {
            return;
        }
        let mixed = values.iter().any(|value| value.given) && values.iter().any(|value| !value.given);
        self.heading(title, if values.iter().all(|value| value.given) { "" } else { ", chosen to suit the code" });
        let shown = values.iter().take(self.limit(INPUTS_SHOWN));
        self.table(
            "lll",
            shown.map(|value| row![value.name, value.value, if mixed && value.given { "(given)" } else { "" }]),
        );
        self.more(values.len(), INPUTS_SHOWN);
    }

    pub fn registers(&mut self, title: &str, run: &Run) {
        const LANES_SHOWN: usize = 8;
        let Some(group) = run.outcome.execution.first_group.as_ref().filter(|_| self.format.registers) else { return };
        let state = FinalRegisters::new(group, &run.kernel.program, run.inputs.launch.group_size() as usize);
        let written =
            run.kernel.program.code.iter().flat_map(|s| s.instruction.written_regs(run.kernel.program.wave_size));
        let written: Vec<String> = written.collect::<wavesim_isa::RegSet>().iter().map(|reg| reg.to_string()).collect();
        let (details, lanes_shown) = (self.format.details, self.limit(LANES_SHOWN));
        let is_shown =
            |name: &String| details || written.contains(name) || ["vcc", "exec", "scc"].contains(&name.as_str());
        let vectors = state.vectors.iter().filter(|(name, _)| is_shown(name)).map(|(name, lanes)| {
            let shown: Vec<String> = lanes.iter().take(lanes_shown).map(|value| format!("{value:08x}")).collect();
            row![name, shown.join(" ") + if lanes.len() > lanes_shown { " ..." } else { "" }]
        });
        let scalars = state
            .scalars
            .iter()
            .filter(|(name, _)| is_shown(name))
            .map(|(name, value)| row![name, format!("{value:08x}")]);
        self.heading(title, " of the first workgroup at its end, in hexadecimal and without zeros");
        self.table("ll", vectors.chain(scalars));
    }

    fn advice(&mut self, findings: &[Finding]) {
        let costly = findings.iter().filter(|finding| finding.severity == Severity::Note).count();
        if costly > 0 && !self.format.details {
            self.gap();
            self.line(format!("{} could be weaker (--details shows how).", counted(costly, "wait")));
        }
    }

    fn total_findings(&mut self, findings: &[Finding], scope: &str) {
        let count = |severity| findings.iter().filter(|finding| finding.severity == severity).count();
        let (style, total) = match (count(Severity::Error), count(Severity::Warning)) {
            (0, 0) => (GOOD, "no findings".to_owned()),
            (0, warnings) => (DOUBTFUL, counted(warnings, "warning")),
            (errors, 0) => (BAD, counted(errors, "error")),
            (errors, warnings) => (BAD, format!("{} and {}", counted(errors, "error"), counted(warnings, "warning"))),
        };
        self.gap();
        self.lead(style, &total, scope);
    }
}

fn percentiles(latencies: &Latencies) -> Vec<String> {
    let shown = |percent| if latencies.count() == 0 { String::new() } else { number(latencies.percentile(percent)) };
    [50.0, 90.0, 99.0].map(shown).into()
}
