//! The part of a [`Detail`](super::Detail) that is in the author's terms: what limits a run, and its source.

use serde::{Deserialize, Serialize};
use wavesim_compare::Run;
use wavesim_isa::SourceFile;
use wavesim_profile::{LineProfile, Roofline};
use wavesim_sim::timing::Limit;

/// An excerpt leaves out longer stretches without code than this.
const LONGEST_GAP: usize = 24;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Overview {
    pub model: String,
    pub microseconds: f64,
    /// The resource that is near its peak, if one is.
    pub saturated: Option<String>,
    /// Each resource with its share of its peak, the busiest first.
    pub usage: Vec<(String, f64)>,
    pub wave_cycles: u64,
    pub waves: u64,
    pub wgps_used: [u32; 2],
    pub is_sampled: bool,
    pub lds_bytes: u32,
    pub spilled_vgprs: u32,
    pub occupancy_limiter: String,
    pub roofline: Option<Roofline>,
}

/// A line of the author's source, with what it cost.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SourceRow {
    pub file: String,
    pub number: u32,
    /// It is empty if the file was not found.
    pub text: String,
    /// The statements that were compiled from it.
    pub statements: Vec<usize>,
    pub instructions: u64,
    /// Wave-cycles by cause, with those of a wait charged to its load.
    pub stalls: Vec<(String, u64)>,
}

/// A hint in words.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HintNote {
    pub at: usize,
    pub kind: String,
    pub problem: String,
    pub advice: String,
    pub saving: String,
}

impl Overview {
    pub(super) fn of(run: &Run) -> Option<Self> {
        let (program, timing) = (&run.kernel.program, run.outcome.timing.as_ref()?);
        Some(Self {
            model: run.model.name.clone(),
            microseconds: timing.microseconds,
            saturated: matches!(timing.limit(), Limit::Throughput(_)).then(|| timing.limit().to_string()),
            usage: timing.usage.iter().map(|usage| (usage.resource.meaning().to_owned(), usage.share)).collect(),
            wave_cycles: timing.wave_cycles,
            waves: timing.waves,
            wgps_used: [timing.wgps_used, timing.wgps],
            is_sampled: run.is_sampled(),
            lds_bytes: run.inputs.launch.lds_bytes(program),
            spilled_vgprs: program.metadata().map_or(0, |metadata| metadata.spilled_vgprs),
            occupancy_limiter: run.occupancy.limiter.to_string(),
            roofline: Roofline::of(run),
        })
    }
}

impl SourceRow {
    pub fn stall_cycles(&self) -> u64 {
        self.stalls.iter().map(|(_, cycles)| cycles).sum()
    }

    /// Its wave-cycles: one for each instruction, and the stalls.
    pub fn weight(&self) -> u64 {
        self.instructions + self.stall_cycles()
    }

    /// The lines that have code and those around them, file by file.
    pub(super) fn excerpts(run: &Run) -> Vec<SourceRow> {
        let profile = wavesim_profile::source_lines(run);
        profile
            .chunk_by(|a, b| a.line.file == b.line.file)
            .flat_map(|lines| excerpt(&lines[0].line.file, lines))
            .collect()
    }
}

fn excerpt(file: &SourceFile, profile: &[LineProfile]) -> Vec<SourceRow> {
    let text: Vec<&str> = file.text.iter().flat_map(|text| text.lines()).collect();
    let row = |number: u32| SourceRow {
        file: file.short_name().to_owned(),
        number,
        text: text.get(number as usize - 1).copied().unwrap_or_default().to_owned(),
        ..SourceRow::default()
    };
    let mut rows: Vec<SourceRow> = Vec::new();
    for LineProfile { line, instructions, stalls, statements } in profile {
        let gap = rows.last().map_or(1, |last| last.number + 1)..line.line.min(text.len() as u32);
        // Before the first line of a function, its decorator or template is enough.
        let is_near = !rows.is_empty() && gap.len() <= LONGEST_GAP;
        rows.extend((if is_near { gap.start } else { gap.start.max(line.line.saturating_sub(2)) }..gap.end).map(row));
        let stalls = stalls.iter().map(|(cause, cycles)| (cause.name().to_owned(), cycles)).collect();
        rows.push(SourceRow { statements: statements.clone(), instructions: *instructions, stalls, ..row(line.line) });
    }
    rows
}
