//! The author's source, with the cost of each line.

use wavesim_workloads::sweep::{SideDetail, SourceRow};

use super::listing::stall_cell;
use super::markup::{Text, role};
use crate::words::number;

/// Names a statement by its line of source, or else by its place in the assembly.
pub fn place(side: &SideDetail, at: usize) -> Option<String> {
    let in_assembly = side.lines.get(at)?.number.map_or(format!("instruction {at}"), |number| format!("line {number}"));
    let row = side.source.iter().find(|row| row.statements.contains(&at));
    Some(row.map_or(in_assembly, |row| format!("{}:{}", row.file, row.number)))
}

/// A pane for each side that has source.
pub fn panes(sides: &[SideDetail]) -> String {
    let longest = sides.iter().flat_map(|side| &side.source).map(SourceRow::stall_cycles).max().unwrap_or(0);
    let with_source = sides.iter().enumerate().filter(|(_, side)| !side.source.is_empty());
    let panes: String = with_source.map(|(index, side)| pane(side, index, role(index, sides.len()), longest)).collect();
    if panes.is_empty() { panes } else { format!("<div class=\"sources\">{panes}</div>\n") }
}

fn pane(side: &SideDetail, index: usize, role: &str, longest: u64) -> String {
    let (mut html, mut previous) = (String::from("<div class=\"pane\"><table class=\"source\">"), None::<&SourceRow>);
    let hints = side.hints.iter().flatten();
    for (nth, row) in side.source.iter().enumerate() {
        match previous.replace(row) {
            Some(last) if last.file == row.file && last.number + 1 == row.number => {}
            Some(last) if last.file == row.file && last.number < row.number => {
                html += "<tr class=\"idle\"><td class=\"number\">⋮"
            }
            _ => {
                let missing = if side.source.iter().any(|other| other.file == row.file && !other.text.is_empty()) {
                    ""
                } else {
                    " (the file was not found)"
                };
                html += &format!(
                    "<tr class=\"head\"><th class=\"number\"><th>{role}{}{missing}<th class=\"count\">instructions<th class=\"stall\">stall cycles",
                    Text(&row.file)
                );
            }
        }
        let name = if row.statements.is_empty() {
            String::new()
        } else {
            format!(" data-source=\"{index}-{nth}\" tabindex=\"0\"")
        };
        let kinds = hints.clone().filter(|hint| row.statements.contains(&hint.at));
        let tags: String = kinds.map(|hint| format!(" <span class=\"tag\">{}</span>", Text(&hint.kind))).collect();
        let class = if row.instructions == 0 && !row.statements.is_empty() { " idle" } else { "" };
        let count = if row.statements.is_empty() { String::new() } else { number(row.instructions) };
        html += &format!(
            "<tr{name}><td class=\"number\">{}<td class=\"code{class}\">{}{tags}<td class=\"count\">{count}{}\n",
            row.number,
            Text(&row.text.replace('\t', "    ")),
            stall_cell(&row.stalls, longest)
        );
    }
    html + "</table></div>"
}
