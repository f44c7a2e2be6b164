//! Listings side by side, with stalls and findings on their lines.

use std::collections::BTreeMap;

use similar::{Algorithm, DiffOp};
use wavesim_workloads::sweep::{Line, Note, SideDetail};

use super::markup::Text;
use crate::words::grouped;

/// Longer listings are aligned piece by piece, since the work can grow with the square of their length.
const PIECE: usize = 2000;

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
    prefix: usize,
    findings: BTreeMap<usize, Vec<&'a Note>>,
    longest_stall: u64,
}

fn stalled(line: &Line) -> u64 {
    line.stalls.iter().map(|(_, cycles)| cycles).sum()
}

impl<'a> Listing<'a> {
    fn new((prefix, side): (usize, &'a SideDetail)) -> Self {
        let mut findings: BTreeMap<_, Vec<_>> = BTreeMap::new();
        side.findings.iter().for_each(|note| findings.entry(note.at).or_default().push(note));
        Self { side, prefix, findings, longest_stall: side.lines.iter().map(stalled).max().unwrap_or(0).max(1) }
    }

    fn cells(&self, at: usize, changed: bool) -> String {
        let line = &self.side.lines[at];
        let number = line.number.map_or_else(String::new, |number| number.to_string());
        let class =
            format!("code{}{}", if changed { " changed" } else { "" }, if line.executed == 0 { " idle" } else { "" });
        let mut code = Text(&line.text).to_string();
        if !line.waited_for.is_empty() {
            let told = |&(access, cycles): &(usize, u64)| {
                format!("{} cycles for {}", grouped(cycles as i64), self.quote(access))
            };
            let told: String = line.waited_for.iter().map(|wait| format!("<div>{}</div>", told(wait))).collect();
            let button = self.pointer(line.waited_for.iter().map(|&(access, _)| access), &code);
            code = format!("{button}<div class=\"waited\">{told}</div>");
        }
        for note in self.findings.get(&at).into_iter().flatten() {
            let other =
                note.other.map(|other| self.pointer([other].into_iter(), &self.quote(other))).unwrap_or_default();
            let severity = Text(&note.severity);
            code += &format!("<div class=\"finding {severity}\">{severity}: {} {other}</div>", Text(&note.message));
        }
        let name = format!("{}-{at}", self.prefix);
        format!("<td class=\"number\">{number}<td class=\"{class}\" data-line=\"{name}\">{code}{}", self.stall(line))
    }

    fn quote(&self, at: usize) -> String {
        let line = &self.side.lines[at];
        format!("{}{}", line.number.map_or_else(String::new, |number| format!("line {number}: ")), Text(&line.text))
    }

    fn pointer(&self, targets: impl Iterator<Item = usize>, content: &str) -> String {
        let names: Vec<_> = targets.map(|at| format!("{}-{at}", self.prefix)).collect();
        format!("<button data-shows=\"{}\">{content}</button>", names.join(" "))
    }

    fn stall(&self, line: &Line) -> String {
        let Some((cause, _)) = line.stalls.iter().max_by_key(|(_, cycles)| cycles) else {
            return "<td class=\"stall\">".into();
        };
        let causes: Vec<_> = line.stalls.iter().map(|(cause, cycles)| format!("{cause} {cycles}")).collect();
        let (title, total) = (format!("{}; executed {} times", causes.join(", "), line.executed), stalled(line));
        let share = 100.0 * total as f64 / self.longest_stall as f64;
        let text = format!("{} {}", grouped(total as i64), Text(cause));
        format!("<td class=\"stall\" style=\"--share:{share:.0}%\" title=\"{}\">{text}", Text(&title))
    }
}

pub fn table(sides: &[SideDetail]) -> String {
    let rows = match sides {
        [before, after] => align(&before.lines, &after.lines),
        _ => (0..sides[0].lines.len()).map(|at| [Some(at), None]).collect(),
    };
    let mut listings: Vec<_> = sides.iter().enumerate().map(Listing::new).collect();
    let longest = listings.iter().map(|listing| listing.longest_stall).max().unwrap_or(1);
    listings.iter_mut().for_each(|listing| listing.longest_stall = longest);

    let mut html =
        String::from("<p class=\"hint\">Click a wait to see what it waited for. Grey lines did not run.</p>\n");
    html += "<table class=\"listing\"><thead><tr>";
    for (side, role) in sides.iter().zip(if sides.len() == 1 { ["", ""] } else { ["before: ", "after: "] }) {
        html += &format!("<th class=\"number\"><th>{role}{}<th class=\"stall\">stall cycles", Text(&side.label));
    }
    html += "</thead>\n";
    for row in rows {
        let text = |side: usize| Some(&sides.get(side)?.lines[row[side]?].text);
        let changed = sides.len() == 2 && text(0) != text(1);
        html += "<tr>";
        for (listing, at) in listings.iter().zip(row) {
            html += &at.map_or("<td class=\"gap\" colspan=\"3\">".into(), |at| listing.cells(at, changed));
        }
        html += "\n";
    }
    html + "</table>\n"
}
