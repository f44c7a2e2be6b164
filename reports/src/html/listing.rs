//! Listings side by side, with counts, stalls, loops and findings on their lines.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use similar::{Algorithm, DiffOp};
use wavesim_workloads::sweep::{Line, Note, SideDetail};

use super::markup::{Text, bar, main_cause, pointer, role};
use crate::words::{number, percent};

/// Longer listings are aligned piece by piece, since the work can grow with the square of their length.
const PIECE: usize = 2000;

/// The rows are cut into tables of this many, and the browser lays out only those that are in view.
const ROWS_PER_TABLE: usize = 100;
/// The most instructions that count as hot spots, and the least share of all stalls that one must have.
const HOT_SPOTS: usize = 20;
const HOT_SHARE: f64 = 0.01;

/// One row of the table: the index of the line that each side has there, if any.
type Aligned = [Option<usize>; 2];

/// Pairs lines by their mnemonics, so that a change of registers leaves them side by side.
fn align(before: &[Line], after: &[Line]) -> Vec<Aligned> {
    fn mnemonics(lines: &[Line]) -> Vec<&str> {
        lines.iter().map(|line| line.text.split(' ').next().unwrap_or_default()).collect()
    }
    let (before, after) = (mnemonics(before), mnemonics(after));
    let pieces = before.len().max(after.len()).div_ceil(PIECE);
    let piece = |lines: &[&str], index: usize| lines.len() * index / pieces..lines.len() * (index + 1) / pieces;
    let diff =
        |index| similar::capture_diff(Algorithm::Myers, &before, piece(&before, index), &after, piece(&after, index));
    let rows = |step: DiffOp| {
        let (mut old, mut new) = (step.old_range(), step.new_range());
        std::iter::from_fn(move || Some([old.next(), new.next()]).filter(|row| *row != [None, None]))
    };
    (0..pieces).flat_map(diff).flat_map(rows).collect()
}

/// One side, ready to be written line by line.
struct Listing<'a> {
    side: &'a SideDetail,
    /// The side's number, which begins the `data-line` names that link a wait or a finding to other lines.
    index: usize,
    findings: BTreeMap<usize, Vec<&'a Note>>,
    source: Vec<Option<usize>>,
    /// How many loops each statement is in.
    depths: Vec<u8>,
    /// The statements that stall most, the worst first.
    hot_spots: Vec<usize>,
    longest_stall: u64,
}

pub fn stalled(line: &Line) -> u64 {
    line.stalls.iter().map(|(_, cycles)| cycles).sum()
}

/// The total and the main cause of some stalls, over a bar that `longest` would fill.
pub fn stall_cell(stalls: &[(String, u64)], longest: u64) -> String {
    let Some(cause) = main_cause(stalls) else { return "<td>".into() };
    let total: u64 = stalls.iter().map(|(_, cycles)| cycles).sum();
    let causes: Vec<_> = stalls.iter().map(|(cause, cycles)| format!("{cause} {}", number(*cycles))).collect();
    let title = if causes.len() > 1 { format!(" title=\"{}\"", Text(&causes.join("; "))) } else { String::new() };
    let style = if 200 * total < longest {
        String::new()
    } else {
        format!(" {}", bar(total as f64 / longest as f64, Some(cause)))
    };
    format!("<td class=\"stall bar\"{style}{title}>{} {}", number(total), Text(cause))
}

impl<'a> Listing<'a> {
    fn new(index: usize, side: &'a SideDetail, longest_stall: u64) -> Self {
        let mut findings: BTreeMap<_, Vec<_>> = BTreeMap::new();
        side.findings.iter().for_each(|note| findings.entry(note.at).or_default().push(note));
        let mut depths = vec![0u8; side.lines.len()];
        for body in &side.loops {
            depths[body.first..=body.last].iter_mut().for_each(|depth| *depth = depth.saturating_add(1));
        }
        let least = HOT_SHARE * side.figures.stalls.total() as f64;
        let mut hot_spots: Vec<usize> = (0..side.lines.len()).collect();
        hot_spots.sort_by_key(|&at| Reverse(stalled(&side.lines[at])));
        hot_spots.truncate(HOT_SPOTS);
        let worst = hot_spots.first().copied();
        hot_spots.retain(|&at| stalled(&side.lines[at]) as f64 > least || Some(at) == worst);
        Self { side, index, findings, source: side.source_of_statements(), depths, hot_spots, longest_stall }
    }

    fn cells(&self, at: usize, changed: bool) -> String {
        let (line, index) = (&self.side.lines[at], self.index);
        let mut code = Text(&line.text).to_string();
        if !line.waited_for.is_empty() {
            let told = |&(access, cycles): &(usize, u64)| {
                format!("<div>{} cycles for {}</div>", number(cycles), self.quote(access))
            };
            let button = pointer(index, line.waited_for.iter().map(|&(access, _)| access), &code);
            code =
                format!("{button}<div class=\"waited\">{}</div>", line.waited_for.iter().map(told).collect::<String>());
        }
        for note in self.findings.get(&at).into_iter().flatten() {
            let other = note.other.map(|other| pointer(index, [other], &self.quote(other))).unwrap_or_default();
            let severity = Text(&note.severity);
            code += &format!("<div class=\"finding {severity}\">{severity}: {} {other}</div>", Text(&note.message));
        }
        let mut attributes = format!(
            "class=\"code{}{}\"",
            if changed { " changed" } else { "" },
            if line.executed == 0 { " idle" } else { "" }
        );
        attributes += &format!(" data-line=\"{index}-{at}\"");
        attributes.extend(self.source[at].map(|row| format!(" data-from=\"{index}-{row}\"")));
        attributes.extend(
            self.hot_spots.iter().position(|&hot| hot == at).map(|_| format!(" data-hot=\"{}\"", stalled(line))),
        );
        let line_number = self.source[at].map(|row| self.side.source[row].number).or(line.number);
        let depth = Some(self.depths[at].min(4)).filter(|&depth| depth > 0).map(|depth| format!(" in-{depth}"));
        format!(
            "<td class=\"number{}\">{}<td {attributes}>{}{code}<td class=\"count\">{}{}",
            depth.unwrap_or_default(),
            line_number.map_or_else(String::new, |number| number.to_string()),
            self.loop_heading(at).unwrap_or_default(),
            number(line.executed),
            stall_cell(&line.stalls, self.longest_stall)
        )
    }

    fn loop_heading(&self, at: usize) -> Option<String> {
        let body = self.side.loops[self.side.loops.binary_search_by_key(&at, |body| body.first).ok()?];
        let weight: u64 =
            self.side.lines[body.first..=body.last].iter().map(|line| line.executed + stalled(line)).sum();
        let share = self
            .side
            .overview
            .as_ref()
            .map(|all| format!(", {} of the waves' time", percent(weight as f64 / all.wave_cycles.max(1) as f64)));
        let (length, trips) = (number((body.last - body.first + 1) as u64), number(body.trips_per_wave.round() as u64));
        Some(format!(
            "<div class=\"loop\">Loop of {length} instructions, {trips} trips per wave{}</div>",
            Text(&share.unwrap_or_default())
        ))
    }

    fn quote(&self, at: usize) -> String {
        let line = &self.side.lines[at];
        let number = self.source[at].map(|row| self.side.source[row].number).or(line.number);
        format!("{}{}", number.map_or_else(String::new, |number| format!("line {number}: ")), Text(&line.text))
    }
}

pub fn pane(sides: &[SideDetail]) -> String {
    let rows = match sides {
        [before, after] => align(&before.lines, &after.lines),
        _ => (0..sides[0].lines.len()).map(|at| [Some(at), None]).collect(),
    };
    let longest = sides.iter().flat_map(|side| &side.lines).map(stalled).max().unwrap_or(0).max(1);
    let listings: Vec<_> = sides.iter().enumerate().map(|(index, side)| Listing::new(index, side, longest)).collect();

    let columns = "<col class=\"number\"><col><col class=\"count\"><col class=\"stall\">".repeat(sides.len());
    let mut html = format!(
        "<div class=\"pane assembly sides-{}\"><table class=\"titles\">{columns}<tr class=\"head\">",
        sides.len()
    );
    for (index, side) in sides.iter().enumerate() {
        let label = format!("{}{}", role(index, sides.len()), Text(&side.label));
        html += &format!(
            "<th class=\"number\">line<th class=\"text\" title=\"{label}\">{label}<th class=\"count\">executed<th>stall cycles"
        );
    }
    html += "</table>\n";
    for chunk in rows.chunks(ROWS_PER_TABLE) {
        html += &format!("<div class=\"rows\" style=\"--rows:{}\"><table class=\"listing\">{columns}\n", chunk.len());
        for row in chunk {
            let text = |side: usize| Some(&sides.get(side)?.lines[row[side]?].text);
            let changed = sides.len() == 2 && text(0) != text(1);
            html += "<tr>";
            for (listing, at) in listings.iter().zip(row) {
                html += &at.map_or("<td class=\"gap\" colspan=\"4\">".into(), |at| listing.cells(at, changed));
            }
            html += "\n";
        }
        html += "</table></div>\n";
    }
    html + "</div>\n"
}
