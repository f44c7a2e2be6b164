//! The plots of a whole sweep.

use std::collections::{BTreeMap, BTreeSet};

use wavesim_workloads::sweep::{Measured, Results, Row};

use super::axis::{Axis, number};
use super::chart::*;
use crate::words::unique_file_name;

/// The most rows that a plot names one by one.
const MOST_NAMED: usize = 14;
/// The most plots of results against an axis of the suite.
const MOST_AXES: usize = 24;

/// A row of which both sides were timed.
#[derive(Clone, Copy)]
struct Timed<'a> {
    row: &'a Row,
    measured: &'a Measured,
    cycles: [u64; 2],
    ratio: f64,
}

fn recovered(ratio: f64) -> f64 {
    100.0 * (1.0 - ratio)
}

/// Makes every plot for which there is data. A row whose sides do different work is left out, since its two times
/// cannot be compared.
pub fn of_sweep(results: &Results) -> Vec<Plot> {
    let timed: Vec<_> = results.rows.iter().filter_map(Timed::of).collect();
    if timed.is_empty() {
        return Vec::new();
    }
    let scope = match results.rows.len() - timed.len() {
        0 => results.suite.clone(),
        _ => format!(
            "{}: the {} of {} pairs whose sides do the same work",
            results.suite,
            timed.len(),
            results.rows.len()
        ),
    };
    let general = [Some(stalls(&timed)), Some(trade_off(&timed)), cycles(&timed)].into_iter().flatten();
    let along = timed.chunk_by(|a, b| a.row.case == b.row.case).flat_map(along_axes).take(MOST_AXES);
    let mut plots: Vec<_> = general.map(|plot| plot.with_subtitle(&scope)).chain(along).collect();
    let mut names = BTreeSet::new();
    for plot in &mut plots {
        plot.name = unique_file_name(&plot.name, &mut names);
    }
    plots
}

impl<'a> Timed<'a> {
    fn of(row: &'a Row) -> Option<Self> {
        let measured = row.measured().filter(|measured| measured.is_like_for_like())?;
        Some(Self { row, measured, cycles: measured.cycles()?, ratio: measured.ratio()? })
    }
}

/// The rows that changed most, in either direction, the best first.
fn most_changed<'a>(timed: &[Timed<'a>]) -> Vec<Timed<'a>> {
    let change = |one: &Timed| one.ratio.max(1.0 / one.ratio);
    let mut chosen = timed.to_vec();
    chosen.sort_by(|a, b| change(b).total_cmp(&change(a)));
    chosen.truncate(MOST_NAMED);
    chosen.sort_by(|a, b| a.ratio.total_cmp(&b.ratio));
    chosen
}

fn stalls(timed: &[Timed]) -> Plot {
    let bars = |one: Timed| {
        let Measured { before, after, .. } = one.measured;
        let unit = before.stalls.total().max(1) as f64 / 100.0;
        let [first, second] = one.cycles.map(|cycles| number(cycles as f64));
        let cost = match one.measured.vgprs_added() {
            0 => format!("{second} cycles"),
            added => format!("{second} cycles, {added:+} VGPR"),
        };
        let label = format!("{}: before", one.row.name);
        let before = StallBar { label, stalls: before.stalls, unit, note: format!("{first} cycles") };
        [None, Some(before), Some(StallBar { label: "after".into(), stalls: after.stalls, unit, note: cost })]
    };
    let bars: Vec<_> = most_changed(timed).into_iter().flat_map(bars).skip(1).collect();
    let mut plot = stall_bars("stall cycles, in % of those before", &bars);
    if timed.len() > MOST_NAMED {
        plot.title += &format!(", in the {MOST_NAMED} pairs that changed most");
    }
    plot
}

fn trade_off(timed: &[Timed]) -> Plot {
    let point = |one: &Timed| (one.measured.vgprs_added() as f64, recovered(one.ratio));
    let x = Axis::around("VGPRs added", timed.iter().map(|one| point(one).0).chain([0.0]));
    let y = Axis::around("cycles recovered, in %", timed.iter().map(|one| point(one).1).chain([0.0]));
    let mut plot = Plot::new("trade-off", "Cycles recovered against VGPRs added", x, y);
    plot.horizontal_guide(0.0);
    let mut drawn = BTreeSet::new();
    for one in timed {
        let (label, colour, shape) = match one.measured.after.occupancy.cmp(&one.measured.before.occupancy) {
            std::cmp::Ordering::Equal => ("same occupancy", BLUE, Shape::Circle),
            std::cmp::Ordering::Less => ("occupancy lost", VERMILION, Shape::Triangle),
            std::cmp::Ordering::Greater => ("occupancy gained", GREEN, Shape::Square),
        };
        // Thousands of rows fall on a few hundred visible positions, so each position is drawn once.
        if drawn.insert((label, one.measured.vgprs_added(), (plot.y.share(point(one).1) * 300.0) as u32)) {
            plot.marks.push(Mark::Dot(point(one), colour, shape));
            plot.add_to_legend(label, Swatch::Dot(colour, shape));
        }
    }
    let named = most_changed(timed).into_iter().filter(|one| one.row.point.is_empty() && one.ratio != 1.0);
    plot.marks.extend(named.map(|one| Mark::Text(point(&one), one.row.name.clone())));
    plot
}

fn cycles(timed: &[Timed]) -> Option<Plot> {
    let [before, after] = [0, 1].map(|side| {
        let mut counts = BTreeMap::new();
        timed.iter().for_each(|one| *counts.entry(one.cycles[side]).or_insert(0) += 1);
        counts.into_iter().collect::<Vec<_>>()
    });
    distributions("Latency of the kernels", "cycles of the dispatch", "% of kernels", &[&before, &after])
}

/// An axis that takes several values in one case. The values are in the order in which they first appear.
struct Varied<'a> {
    index: usize,
    name: &'a str,
    values: Vec<&'a str>,
}

/// A plot for each axis of one case that varies, and another if it was also timed on a full GPU.
fn along_axes(case: &[Timed]) -> Vec<Plot> {
    let varied = case[0].row.point.iter().enumerate().map(|(index, at)| {
        let mut seen = BTreeSet::new();
        let values = case.iter().map(|one| &*one.row.point[index].value).filter(|&value| seen.insert(value)).collect();
        Varied { index, name: &at.axis, values }
    });
    let varied: Vec<_> = varied.filter(|axis| axis.values.len() > 1).collect();
    let mut plots = Vec::new();
    for axis in &varied {
        let series = varied.iter().find(|other| other.index != axis.index && other.values.len() <= SERIES.len());
        plots.extend([false, true].into_iter().filter_map(|full_gpu| along(case, axis, series, full_gpu)));
    }
    plots
}

/// Plots the cycles recovered against `axis`, with a line for each value of `series`. Each point is the geometric mean
/// over all other axes.
fn along(case: &[Timed], axis: &Varied, series: Option<&Varied>, full_gpu: bool) -> Option<Plot> {
    let positions: BTreeMap<&str, usize> = axis.values.iter().copied().zip(0..).collect();
    let mut logs: BTreeMap<(usize, usize), Vec<f64>> = BTreeMap::new();
    for one in case {
        let Some(ratio) = (if full_gpu { one.measured.full_gpu_ratio() } else { Some(one.ratio) }) else { continue };
        let value = |axis: &Varied| &*one.row.point[axis.index].value;
        let line = series.and_then(|series| series.values.iter().position(|&known| known == value(series)));
        logs.entry((line.unwrap_or(0), positions[value(axis)])).or_default().push(libm::log(ratio));
    }
    let pooled = logs.values().map(Vec::len).max()?;

    let numbers: Option<Vec<f64>> =
        axis.values.iter().map(|value| value.parse::<i64>().ok().map(|n| n as f64)).collect();
    let mut lines: BTreeMap<usize, Vec<Point>> = BTreeMap::new();
    for ((line, at), logs) in logs {
        let x = numbers.as_ref().map_or(at as f64, |numbers| numbers[at]);
        lines.entry(line).or_default().push((x, recovered(libm::exp(logs.iter().sum::<f64>() / logs.len() as f64))));
    }
    let x = match numbers {
        Some(numbers) => Axis::fitting(&with_unit(axis.name), numbers),
        None => Axis::named(axis.name, axis.values.iter().map(|&value| value.to_owned())),
    };
    let y = Axis::around("cycles recovered, in %", lines.values().flatten().map(|point| point.1).chain([0.0]));

    let (name, setting) = (&case[0].row.case, if full_gpu { " on a full GPU" } else { "" });
    let about = case[0].row.about.as_ref().map_or_else(String::new, |about| format!(": {about}"));
    let file = format!("{name}-by-{}{}", axis.name, if full_gpu { "-full-gpu" } else { "" });
    let mean =
        if pooled > 1 { format!("; each point is the geometric mean of up to {pooled} pairs") } else { "".into() };
    let mut plot = Plot::new(file, format!("Cycles recovered{setting}, against {}", axis.name), x, y)
        .with_subtitle(format!("{name}{about}{mean}"));
    plot.horizontal_guide(0.0);
    for (line, mut points) in lines {
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let label =
            series.map_or("after against before".into(), |axis| format!("{} = {}", axis.name, axis.values[line]));
        plot.dotted_line(label, points, Pen::solid(SERIES[line]));
    }
    Some(plot)
}

fn with_unit(axis: &str) -> String {
    let model = wavesim_sim::timing::Model::default();
    let unit = model.parameters().find(|&(key, _)| key == axis).map(|(_, parameter)| format!("{:?}", parameter.unit));
    match (axis, unit) {
        ("memory-latency", _) => "memory latency, in % of the model's".into(),
        ("occupancy", _) => "most waves per SIMD".into(),
        ("lds", _) => "dynamic LDS in bytes".into(),
        (_, Some(unit)) => format!("{axis} ({unit})"),
        (_, None) => axis.into(),
    }
}
