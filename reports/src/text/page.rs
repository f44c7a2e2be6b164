//! Lines, headings and aligned tables.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;
use wavesim_compare::Verdict;

use crate::words::printable;

pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(super) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(super) const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
const HEADING: Style = Style::new().bold();

pub(super) fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Hazard | Verdict::Differs => BAD,
        Verdict::Inconclusive => DOUBTFUL,
        Verdict::Fixed | Verdict::Equal => GOOD,
    }
}

/// How text is laid out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Format {
    pub color: bool,
    /// Shows every row of every list, and not only what fits a screen.
    pub details: bool,
    /// Shows the final registers of the first workgroup.
    pub registers: bool,
}

/// A text report under construction. Each file of this module adds the methods for its own sections.
pub(super) struct Page {
    pub format: Format,
    pub text: String,
}

impl Page {
    pub fn new(format: Format) -> Self {
        Self { format, text: String::new() }
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        self.text += printable(line.as_ref()).trim_end();
        self.text.push('\n');
    }

    /// Adds a line whose first word has this style.
    pub fn lead(&mut self, style: Style, word: &str, rest: impl AsRef<str>) {
        let style = if self.format.color { style } else { Style::new() };
        self.text += &format!("{style}{}{style:#}", printable(word));
        self.line(rest);
    }

    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub fn heading(&mut self, title: &str, rest: impl AsRef<str>) {
        self.gap();
        self.lead(HEADING, title, rest);
    }

    /// Adds an indented table, without its empty columns. `alignment` has an `l` or an `r` for each column.
    pub fn table(&mut self, alignment: &str, rows: impl IntoIterator<Item = Vec<String>>) {
        let rows: Vec<Vec<String>> = rows.into_iter().collect();
        let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max();
        let widths: Vec<usize> = (0..alignment.len()).map(|column| width(column).unwrap_or(0)).collect();
        for row in &rows {
            let columns = row.iter().zip(&widths).zip(alignment.chars()).filter(|&((_, &width), _)| width > 0);
            let cells = columns.map(|((cell, width), side)| {
                let padding = " ".repeat(width - cell.width());
                if side == 'r' { format!("  {padding}{cell}") } else { format!("  {cell}{padding}") }
            });
            self.line(cells.collect::<String>());
        }
    }

    /// How many rows of a list to show: `usual`, or all of them if details were asked for.
    pub fn limit(&self, usual: usize) -> usize {
        if self.format.details { usize::MAX } else { usual }
    }

    /// Adds a line that says how many rows of a list were left out, if any were.
    pub fn more(&mut self, total: usize, usual: usize) {
        if total > self.limit(usual) {
            self.line(format!("  and {} more (--details shows all)", total - usual));
        }
    }
}

/// Makes a table row from any values that can be displayed.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(super) use row;
