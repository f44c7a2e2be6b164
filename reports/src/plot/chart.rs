//! What a plot consists of, and the kinds of chart that several plots share.

use plotters::style::RGBColor;
use wavesim_sim::timing::{Cause, Stalls};

use super::axis::{self, Axis};

// This is the palette of Okabe and Ito, whose colours stay distinct under the common kinds of colour blindness.
pub(super) const ORANGE: RGBColor = RGBColor(0xe6, 0x9f, 0x00);
pub(super) const SKY: RGBColor = RGBColor(0x56, 0xb4, 0xe9);
pub(super) const GREEN: RGBColor = RGBColor(0x00, 0x9e, 0x73);
pub(super) const YELLOW: RGBColor = RGBColor(0xf0, 0xe4, 0x42);
pub(super) const BLUE: RGBColor = RGBColor(0x00, 0x72, 0xb2);
pub(super) const VERMILION: RGBColor = RGBColor(0xd5, 0x5e, 0x00);
pub(super) const PURPLE: RGBColor = RGBColor(0xcc, 0x79, 0xa7);
pub(super) const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);
pub(super) const GREY: RGBColor = RGBColor(0x70, 0x70, 0x70);
pub(super) const SILVER: RGBColor = RGBColor(0xbb, 0xbb, 0xbb);

pub(super) const SERIES: [RGBColor; 6] = [BLUE, ORANGE, GREEN, VERMILION, PURPLE, SKY];

/// There are more stall causes than colours that can be told apart, so they are grouped. The last group takes every
/// cause that is not listed.
pub(super) const STALL_GROUPS: [(&str, RGBColor, &[Cause]); 8] = [
    ("vmcnt", VERMILION, &[Cause::Vmcnt]),
    ("vscnt", ORANGE, &[Cause::Vscnt]),
    ("dscnt, LDS conflict", PURPLE, &[Cause::Dscnt, Cause::LdsConflict]),
    ("kmcnt", SKY, &[Cause::Kmcnt]),
    ("barrier", YELLOW, &[Cause::Barrier]),
    ("ALU", GREEN, &[Cause::AluDependency, Cause::UnitBusy]),
    ("arbitration", BLUE, &[Cause::Arbitration]),
    ("other", SILVER, &[]),
];

pub(super) fn stall_group(cause: &str) -> usize {
    let has_it = |(_, _, causes): &(_, _, &[Cause])| causes.iter().any(|known| known.name() == cause);
    STALL_GROUPS.iter().position(has_it).unwrap_or(STALL_GROUPS.len() - 1)
}

/// The colour that every plot has for this cause of stalls, as CSS writes it.
pub fn stall_colour(cause: &str) -> String {
    let RGBColor(red, green, blue) = STALL_GROUPS[stall_group(cause)].1;
    format!("#{red:02x}{green:02x}{blue:02x}")
}

pub(super) type Point = (f64, f64);

pub struct Plot {
    /// The name of its files, without the extension.
    pub name: String,
    pub title: String,
    pub(super) subtitle: String,
    /// In pixels of the SVG.
    pub(super) width: i32,
    pub(super) x: Axis,
    pub(super) y: Axis,
    /// Later marks are drawn over earlier ones.
    pub(super) marks: Vec<Mark>,
    pub(super) legend: Vec<(String, Swatch)>,
}

pub(super) enum Mark {
    Line(Vec<Point>, Pen),
    Dot(Point, RGBColor, Shape),
    /// A filled rectangle, given by two opposite corners.
    Bar(Point, Point, RGBColor),
    /// A label beside a point. It is left out if it would cover an earlier one.
    Text(Point, String),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pen {
    pub colour: RGBColor,
    pub width: u32,
    pub dashed: bool,
}

impl Pen {
    pub(super) const GUIDE: Pen = Pen { colour: GREY, width: 1, dashed: false };

    pub(super) const fn solid(colour: RGBColor) -> Pen {
        Pen { colour, width: 2, dashed: false }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Circle,
    Square,
    Triangle,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Swatch {
    Line(Pen),
    Dot(RGBColor, Shape),
    Fill(RGBColor),
}

/// The names and pens of one kernel, or of BEFORE and AFTER. The dashes tell them apart without colour.
pub(super) fn sides(count: usize) -> &'static [(&'static str, Pen)] {
    const ALONE: [(&str, Pen); 1] = [("kernel", Pen::solid(BLUE))];
    const PAIR: [(&str, Pen); 2] =
        [("before", Pen { colour: ORANGE, width: 3, dashed: true }), ("after", Pen::solid(BLUE))];
    if count == 1 { &ALONE } else { &PAIR }
}

impl Plot {
    pub(super) fn new(name: impl Into<String>, title: impl Into<String>, x: Axis, y: Axis) -> Self {
        Self {
            name: name.into(),
            title: title.into(),
            subtitle: String::new(),
            width: 720,
            x,
            y,
            marks: vec![],
            legend: vec![],
        }
    }

    pub(super) fn with_subtitle(self, subtitle: impl Into<String>) -> Self {
        Self { subtitle: subtitle.into(), ..self }
    }

    pub(super) fn add_to_legend(&mut self, label: impl Into<String>, swatch: Swatch) {
        let entry = (label.into(), swatch);
        if !self.legend.contains(&entry) {
            self.legend.push(entry);
        }
    }

    pub(super) fn line(&mut self, label: impl Into<String>, points: Vec<Point>, pen: Pen) {
        self.marks.push(Mark::Line(points, pen));
        self.add_to_legend(label, Swatch::Line(pen));
    }

    pub(super) fn dotted_line(&mut self, label: impl Into<String>, points: Vec<Point>, pen: Pen) {
        self.marks.extend(points.iter().map(|&point| Mark::Dot(point, pen.colour, Shape::Circle)));
        self.line(label, points, pen);
    }

    pub(super) fn horizontal_guide(&mut self, y: f64) {
        self.marks.push(Mark::Line(vec![(self.x.range.start, y), (self.x.range.end, y)], Pen::GUIDE));
    }

    pub(super) fn add_stalls_to_legend(&mut self, used: [bool; STALL_GROUPS.len()]) {
        for ((label, colour, _), _) in STALL_GROUPS.into_iter().zip(used).filter(|&(_, used)| used) {
            self.add_to_legend(label, Swatch::Fill(colour));
        }
    }
}

/// One bar of stall cycles.
pub(super) struct StallBar {
    pub label: String,
    pub stalls: Stalls,
    /// The stall cycles that are one unit of the axis.
    pub unit: f64,
    /// The text at the end of the bar.
    pub note: String,
}

/// Horizontal bars, each stacked by stall cause. `None` leaves an empty row.
pub(super) fn stall_bars(unit: &str, bars: &[Option<StallBar>]) -> Plot {
    let length = |bar: &StallBar| bar.stalls.total() as f64 / bar.unit;
    let longest = bars.iter().flatten().map(length).fold(1.0, f64::max);
    let labels = bars.iter().map(|bar| bar.as_ref().map_or_else(String::new, |bar| bar.label.clone()));
    let mut plot = Plot::new("stalls", "Stalls by cause", Axis::from_zero(unit, [longest * 1.25]), Axis::rows(labels));
    let mut used = [false; STALL_GROUPS.len()];
    for (row, bar) in bars.iter().enumerate().filter_map(|(row, bar)| Some((row as f64, bar.as_ref()?))) {
        let mut groups = [0; STALL_GROUPS.len()];
        bar.stalls.iter().for_each(|(cause, cycles)| groups[stall_group(cause.name())] += cycles);
        let mut start = 0.0;
        for (group, cycles) in groups.into_iter().enumerate().filter(|&(_, cycles)| cycles > 0) {
            let end = start + cycles as f64 / bar.unit;
            plot.marks.push(Mark::Bar((start, row - 0.4), (end, row + 0.4), STALL_GROUPS[group].1));
            (start, used[group]) = (end, true);
        }
        plot.marks.push(Mark::Text((start, row), bar.note.clone()));
    }
    plot.add_stalls_to_legend(used);
    plot
}

/// Plots a cumulative distribution for each side. A histogram lists values in ascending order, each with its count.
pub(super) fn distributions(title: &str, x: &str, y: &str, histograms: &[&[(u64, u64)]]) -> Option<Plot> {
    let values = histograms.iter().flat_map(|histogram| histogram.iter()).map(|&(value, _)| value as f64);
    values.clone().next()?;
    let mut plot = Plot::new("latency", title, Axis::fitting(x, values), Axis::percent(y));
    for (histogram, &(side, pen)) in histograms.iter().zip(sides(histograms.len())).filter(|(seen, _)| !seen.is_empty())
    {
        let total = histogram.iter().map(|&(_, count)| count as f64).sum::<f64>();
        let (mut points, mut seen) = (vec![(plot.x.range.start, 0.0)], 0.0);
        for &(value, count) in *histogram {
            points.push((value as f64, 100.0 * seen / total));
            seen += count as f64;
            points.push((value as f64, 100.0 * seen / total));
        }
        let at = |percent: f64| points.iter().find(|point| point.1 >= percent).map_or(0.0, |point| point.0);
        let percentiles = [50.0, 90.0, 99.0].map(|percent| (at(percent), percent));
        let quoted = percentiles.map(|(value, percent)| format!("p{percent} = {}", axis::number(value)));
        points.push((plot.x.range.end, 100.0));
        plot.line(format!("{side}: {}", quoted.join("; ")), points, pen);
        plot.marks.extend(percentiles.map(|point| Mark::Dot(point, pen.colour, Shape::Circle)));
    }
    Some(plot)
}
