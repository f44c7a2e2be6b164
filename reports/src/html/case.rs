//! What the page shows of one kernel or pair.

use wavesim_workloads::sweep::{Detail, Measured, Row, Side};

use super::listing;
use super::markup::{Text, badge, figures};
use crate::perfetto::timeline;
use crate::plot;
use crate::words::{change, counted, grouped};

/// Reads one number of the table from a side's results.
type Metric = fn(&Side) -> Option<u64>;

const METRICS: [(&str, Metric); 6] = [
    ("cycles", |side| side.cycles),
    ("stall cycles", |side| side.cycles.map(|_| side.stalls.total())),
    ("instructions", |side| Some(side.instructions)),
    ("VOPD pairs", |side| Some(side.vopd_pairs)),
    ("VGPRs", |side| Some(side.vgprs.into())),
    ("waves per SIMD", |side| Some(side.occupancy.into())),
];

pub fn body(name: &str, row: Option<&Row>, detail: &Detail) -> String {
    let mut html = format!("<h1>{}</h1>\n", Text(name));
    html.extend(row.and_then(|row| row.about.as_deref()).map(|about| format!("<p>{}</p>\n", Text(about))));
    html.extend(row.and_then(Row::measured).map(verdict));
    html += &table(detail);
    html.extend(detail.notes.iter().map(|note| format!("<p class=\"hint\">Note: {}</p>\n", Text(note))));
    html += "<details><summary>Inputs of the timed run</summary><ul>";
    html.extend(detail.inputs.iter().map(|(name, value)| format!("<li>{}: {}", Text(name), Text(value))));
    html += "</ul></details>\n";
    html += &figures(&plot::of_case(name, detail));
    if let Some(json) = timeline(detail) {
        // A `<` could end the script element. JSON has it only inside strings, where the escape means the same.
        let data = format!("<script type=\"application/json\">{}</script>", json.replace('<', "\\u003c"));
        html += &format!("<p><button class=\"download\">Save the timeline for Perfetto</button>{data}</p>\n");
    }
    html + &listing::table(&detail.sides)
}

fn verdict(measured: &Measured) -> String {
    let reason = measured.reason.as_deref().unwrap_or("The outputs are the same");
    let trials = counted(measured.trials, "trial");
    format!("<p class=\"headline\">{} {} ({trials})</p>\n", badge(measured.verdict.name()), Text(reason))
}

fn table(detail: &Detail) -> String {
    let mut html = String::from("<table class=\"figures\"><tr><th>");
    html.extend(METRICS.map(|(title, _)| format!("<th class=\"figure\">{title}")));
    let mut row = |label: &str, text: &dyn Fn(Metric) -> Option<String>| {
        html += &format!("<tr><th>{label}");
        html.extend(METRICS.map(|(_, metric)| format!("<td class=\"figure\">{}", text(metric).unwrap_or_default())));
    };
    for (side, label) in detail.sides.iter().zip(if detail.sides.len() == 1 { ["", ""] } else { ["before", "after"] }) {
        row(label, &|metric| metric(&side.figures).map(|value| grouped(value as i64)));
    }
    if let [before, after] = &detail.sides[..] {
        row("change", &|metric| Some(change(metric(&before.figures)?, metric(&after.figures)?)));
    }
    html + "</table>\n"
}
