//! The plots of one kernel, or of one pair.

use wavesim_profile::Roofline;
use wavesim_workloads::sweep::{Detail, SideDetail, Wave};

use super::axis::{Axis, number};
use super::chart::*;
use crate::words::percent;

/// Makes every plot for which `detail` has data. `name` becomes their subtitle.
pub fn of_case(name: &str, detail: &Detail) -> Vec<Plot> {
    let all = &detail.sides[..];
    let plots = [timeline(all), roofline(all), stalls(all)].into_iter().flatten().chain(further(detail));
    plots.map(|plot| plot.with_subtitle(name)).collect()
}

/// The plots of what the page does not show in a way of its own.
pub fn further(detail: &Detail) -> Vec<Plot> {
    [pressure, against_latency, latencies].iter().filter_map(|plot| plot(&detail.sides)).collect()
}

pub fn roofline(all: &[SideDetail]) -> Option<Plot> {
    const TERA: f64 = 1e12;
    let lines =
        named(all).filter_map(|(side, name, pen)| Some((side.overview.as_ref()?.roofline.as_ref()?, name, pen)));
    let lines: Vec<_> = lines.collect();
    let ridge = |line: &Roofline| line.peak_operations_per_second / line.peak_bytes_per_second;
    let x = lines.iter().flat_map(|(line, ..)| [line.operations_per_byte(), ridge(line)]);
    let x = Axis::decades(&format!("{} operations per byte of DRAM traffic", lines.last()?.0.arithmetic), x);
    let y = lines
        .iter()
        .flat_map(|(line, ..)| [line.operations_per_second, line.peak_operations_per_second, line.roof(x.range.start)]);
    let y = Axis::decades("tera-operations a second", y.map(|rate| rate / TERA));
    let mut plot = Plot { width: 460, ..Plot::new("roofline", "Roofline", x, y) };
    for (line, name, pen) in lines {
        let roof = [plot.x.range.start, ridge(line), plot.x.range.end].map(|x| (x, line.roof(x) / TERA));
        plot.line("the chip's peak", roof.into(), Pen::solid(GREY));
        let (intensity, shape) = (line.operations_per_byte(), if pen.dashed { Shape::Square } else { Shape::Circle });
        plot.marks.push(Mark::Dot((intensity, line.operations_per_second / TERA), pen.colour, shape));
        let reached = percent(line.operations_per_second / line.roof(intensity));
        plot.add_to_legend(format!("{name}: {reached} of it"), Swatch::Dot(pen.colour, shape));
    }
    Some(plot)
}

fn named(all: &[SideDetail]) -> impl Iterator<Item = (&SideDetail, &'static str, Pen)> + Clone {
    all.iter().zip(sides(all.len())).map(|(side, &(name, pen))| (side, name, pen))
}

fn stalls(all: &[SideDetail]) -> Option<Plot> {
    let bar = |(side, name, _): (&SideDetail, &str, Pen)| {
        let stalls = side.figures.cycles.map(|_| side.figures.stalls)?;
        Some(StallBar { label: name.into(), stalls, unit: 1.0, note: number(stalls.total() as f64) })
    };
    let bars: Vec<_> = named(all).map(bar).filter(Option::is_some).collect();
    (!bars.is_empty()).then(|| stall_bars("stall cycles, summed over all waves", &bars))
}

fn latencies(all: &[SideDetail]) -> Option<Plot> {
    let histograms: Vec<_> = all.iter().map(|side| &side.latencies[..]).collect();
    distributions("Latency of memory instructions", "cycles from issue to return", "% of accesses", &histograms)
}

fn against_latency(all: &[SideDetail]) -> Option<Plot> {
    let points = |side: &SideDetail| side.curve.iter().map(|&(x, y)| (f64::from(x), y as f64)).collect::<Vec<_>>();
    let every: Vec<Point> = all.iter().flat_map(points).collect();
    every.first()?;
    let x =
        Axis::from_zero("DRAM latency in cycles, with L2 and Infinity Cache in proportion", every.iter().map(|p| p.0));
    let y = Axis::from_zero("cycles of the dispatch", every.iter().map(|point| point.1));
    let mut plot = Plot::new("memory-latency", "Cycles against memory latency", x, y);
    for (side, name, pen) in named(all).filter(|(side, ..)| !side.curve.is_empty()) {
        plot.dotted_line(name, points(side), pen);
    }
    Some(plot)
}

fn pressure(all: &[SideDetail]) -> Option<Plot> {
    let steps = &all.last()?.occupancy_steps;
    let most = all.iter().map(|side| side.figures.vgprs).max()?;
    let next = steps.iter().find(|&&(ceiling, _)| ceiling >= most);
    // A step that is far off would flatten the curves, so it is only named.
    let top = next.map(|&(ceiling, _)| ceiling).filter(|&ceiling| ceiling <= 3 * most).unwrap_or(most + 1);
    let x = Axis::from_zero("instruction", all.iter().map(|side| side.lines.len() as f64));
    let mut plot =
        Plot::new("pressure", "VGPR pressure along the program", x, Axis::from_zero("live VGPRs", [top.into()]));
    for (side, name, pen) in named(all) {
        let mut points: Vec<Point> = Vec::new();
        for run in side.lines.chunk_by(|a, b| a.live_vgprs == b.live_vgprs) {
            let (start, live) = (points.last().map_or(0.0, |point| point.0), f64::from(run[0].live_vgprs));
            points.extend([(start, live), (start + run.len() as f64, live)]);
        }
        plot.line(format!("{name}: {} used", side.figures.vgprs), points, pen);
    }
    for &(ceiling, waves) in steps.iter().filter(|&&(ceiling, _)| ceiling <= top) {
        plot.horizontal_guide(ceiling.into());
        let under = f64::from(ceiling) - plot.y.range.end * 0.035;
        plot.marks.push(Mark::Text((0.0, under), format!("{waves} waves up to {ceiling}")));
    }
    if let Some((ceiling, waves)) = next {
        plot.add_to_legend(format!("occupancy step: {waves} waves up to {ceiling}"), Swatch::Line(Pen::GUIDE));
    }
    Some(plot)
}

/// Accesses that overlap in time are drawn in up to this many tracks under their wave. Further ones share the last.
const MOST_TRACKS: usize = 4;

/// The track in which each of a wave's accesses is drawn.
fn tracks(wave: &Wave) -> Vec<usize> {
    let mut free_from = [0; MOST_TRACKS];
    let place = |access: &wavesim_workloads::sweep::Access| {
        let track = free_from.iter().position(|&free| free <= access.start).unwrap_or(MOST_TRACKS - 1);
        free_from[track] = access.end;
        track
    };
    wave.accesses.iter().map(place).collect()
}

fn timeline(all: &[SideDetail]) -> Option<Plot> {
    const ROWS: usize = 3;
    let waves: Vec<_> =
        named(all).flat_map(|(side, name, _)| side.waves.iter().map(move |wave| (name, wave))).collect();
    let end = waves.iter().filter_map(|(_, wave)| wave.spans.last()).map(|span| span.end as f64).reduce(f64::max)?;
    let label = |name: &str, wave: &Wave| match all.len() {
        1 => format!("wave {}", wave.index),
        _ => format!("{name}, wave {}", wave.index),
    };
    let labels = waves.iter().flat_map(|&(name, wave)| [label(name, wave), String::new(), String::new()]);
    let x = Axis::from_zero("cycles from launch", [end]);
    let mut plot = Plot::new("timeline", "Waves, and their memory accesses in flight", x, Axis::rows(labels));
    let mut used = [false; STALL_GROUPS.len()];
    for (row, wave) in waves.iter().enumerate().map(|(index, (_, wave))| ((index * ROWS) as f64, wave)) {
        let group = |span: &wavesim_workloads::sweep::Span| span.cause.as_deref().map(stall_group);
        for run in wave.spans.chunk_by(|a, b| group(a) == group(b)) {
            let colour = group(&run[0]).inspect(|&group| used[group] = true).map_or(INK, |group| STALL_GROUPS[group].1);
            plot.marks.push(Mark::Bar(
                (run[0].start as f64, row - 0.45),
                (run[run.len() - 1].end as f64, row + 0.45),
                colour,
            ));
        }
        for (access, track) in wave.accesses.iter().zip(tracks(wave)) {
            let y = row + 0.75 + 0.35 * track as f64;
            plot.marks.push(Mark::Line(vec![(access.start as f64, y), (access.end as f64, y)], Pen::solid(GREY)));
        }
        if let Some(last) = wave.spans.last().filter(|_| wave.truncated) {
            plot.marks.push(Mark::Text((last.end as f64, row), "…".into()));
        }
    }
    plot.add_to_legend("issuing", Swatch::Fill(INK));
    plot.add_stalls_to_legend(used);
    plot.add_to_legend("in flight", Swatch::Line(Pen::solid(GREY)));
    Some(plot)
}
