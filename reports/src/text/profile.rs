//! A run in its author's terms: what it printed, its hottest lines of source, and its hints.

use std::cmp::Reverse;

use wavesim_compare::Run;
use wavesim_profile::{Hint, line_of, source_lines};

use super::diagnostics::place;
use super::page::{Page, row};
use crate::hints::worded;
use crate::words::{number, percent};

const PRINTED_SHOWN: usize = 40;
const LINES_SHOWN: usize = 5;
/// The columns within which a hint is wrapped, and after which a line of source is cut.
const HINT_WIDTH: usize = 108;
const SOURCE_WIDTH: usize = 64;

impl Page {
    pub fn printed(&mut self, run: &Run) {
        let lines: Vec<&str> = run.outcome.execution.printed.lines().collect();
        let counted = |same: &[&str]| match same {
            [line] => format!("  {line}"),
            _ => format!("  {}  ({} times)", same[0], number(same.len() as u64)),
        };
        let lines: Vec<String> = lines.chunk_by(|a, b| a == b).map(counted).collect();
        if !lines.is_empty() {
            self.heading("Printed", "");
            lines.iter().take(self.limit(PRINTED_SHOWN)).for_each(|line| self.line(line));
            self.more(lines.len(), PRINTED_SHOWN);
        }
    }

    pub fn hottest_lines(&mut self, run: &Run) {
        let mut lines = source_lines(run);
        let total: u64 = lines.iter().map(|line| line.weight()).sum();
        if total == 0 {
            return;
        }
        lines.retain(|line| line.weight() > 0);
        lines.sort_by_key(|line| Reverse(line.weight()));
        let rows = lines.iter().take(self.limit(LINES_SHOWN)).map(|profile| {
            let cause = profile.stalls.iter().max_by_key(|&(_, cycles)| cycles).map_or("", |(cause, _)| cause.name());
            let text = match profile.line.text().unwrap_or_default() {
                long if long.chars().count() > SOURCE_WIDTH => format!("{long:.0$}...", SOURCE_WIDTH - 3),
                short => short.to_owned(),
            };
            let share = percent(profile.weight() as f64 / total as f64);
            row![share, number(profile.instructions), number(profile.stalls.total()), cause, profile.line, text]
        });
        let rows: Vec<_> = [row!["share", "instructions", "stalled", "mostly"]].into_iter().chain(rows).collect();
        self.heading("Hottest lines", ", with each wait charged to its load");
        self.table("rrrlll", rows);
    }

    pub fn hints(&mut self, run: &Run, hints: &[Hint]) {
        let program = &run.kernel.program;
        if !hints.is_empty() {
            self.heading("Hints", "");
        }
        for hint in hints {
            let words = worded(run, hint);
            let place = line_of(program, hint.at).map_or_else(|| place(program, hint.at), ToString::to_string);
            self.line(format!("  {} at {place}: {}", words.kind, words.saving));
            self.wrapped(&words.problem);
            self.wrapped(&words.advice);
        }
    }

    fn wrapped(&mut self, text: &str) {
        const INDENT: &str = "   ";
        let mut line = INDENT.to_owned();
        for word in text.split(' ') {
            if line.len() + word.len() >= HINT_WIDTH && line != INDENT {
                self.line(std::mem::replace(&mut line, INDENT.to_owned()));
            }
            line = line + " " + word;
        }
        self.line(line);
    }
}
