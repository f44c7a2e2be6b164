//! The first screen, which answers "why is it slow?": the time, the limit, the roofline, the hints and the hottest lines.

use std::cmp::Reverse;

use wavesim_sim::timing::Cause;
use wavesim_workloads::sweep::{Detail, HintNote, SideDetail};

use super::listing::stalled;
use super::markup::{Text, bar, figures, main_cause, panel, pointer, prose, role};
use super::source;
use crate::plot;
use crate::words::{bytes, number, percent};

const CAUSES_SHOWN: usize = 5;
const LINES_SHOWN: usize = 6;

pub fn totals(side: &SideDetail) -> String {
    let (figures, mut tiles) = (&side.figures, Vec::new());
    let mut registers = "VGPRs".to_owned();
    let mut occupancy = "waves per SIMD".to_owned();
    if let Some((overview, cycles)) = side.overview.as_ref().zip(figures.cycles) {
        tiles.push((time(overview.microseconds), format!("{} cycles", number(cycles))));
        tiles.push((
            number(overview.waves),
            format!("waves on {} of {} WGPs", overview.wgps_used[0], overview.wgps_used[1]),
        ));
        tiles.push((bytes(overview.lds_bytes.into()), "of LDS per workgroup".into()));
        registers.extend(
            (overview.spilled_vgprs > 0).then(|| format!(", and {} spilled", number(overview.spilled_vgprs.into()))),
        );
        occupancy += &format!(", limited by {}", overview.occupancy_limiter);
    }
    tiles.extend([(figures.vgprs.to_string(), registers), (figures.occupancy.to_string(), occupancy)]);
    tiles.push((number(figures.instructions), "instructions".into()));
    let tiles = tiles.iter().map(|(value, about)| format!("<div><b>{value}</b> {}</div>", Text(about)));
    format!("<div class=\"tiles\">{}</div>\n", tiles.collect::<String>())
}

pub fn time(microseconds: f64) -> String {
    match microseconds {
        ..100.0 => format!("{microseconds:.2} µs"),
        ..10_000.0 => format!("{} µs", number(microseconds.round() as u64)),
        _ => format!("{:.1} ms", microseconds / 1e3),
    }
}

pub fn panels(detail: &Detail) -> String {
    let sides = &detail.sides[..];
    let Some(limit) = limit(sides) else { return String::new() };
    let roofline = plot::roofline(sides)
        .map_or(String::new(), |plot| format!("<div class=\"panel roofline\">{}</div>", figures(&[plot])));
    format!("<div class=\"overview\">{limit}{roofline}{}{}</div>\n", hints(sides), hottest(sides))
}

pub fn meaning(cause: &str) -> &'static str {
    Cause::ALL.into_iter().find(|known| known.name() == cause).map_or("", Cause::meaning)
}

/// Each unit against its peak, and what the waves spend their time on.
fn limit(sides: &[SideDetail]) -> Option<String> {
    let (last, overview) = sides.last().and_then(|last| Some((last, last.overview.as_ref()?)))?;
    let mut causes: Vec<(Cause, u64)> = last.figures.stalls.iter().collect();
    causes.sort_by_key(|&(_, cycles)| Reverse(cycles));
    let limit = match (&overview.saturated, causes.first()) {
        (Some(resource), _) => resource.clone(),
        (None, cause) => format!("latency: {}", cause.map_or("", |(cause, _)| cause.meaning())),
    };
    let cells = |share: &dyn Fn(&SideDetail) -> Option<f64>, cause: Option<&str>| {
        let cell = |side| {
            share(side)
                .map_or("<td>".into(), |share| format!("<td class=\"bar\" {}>{}", bar(share, cause), percent(share)))
        };
        sides.iter().map(cell).collect::<String>()
    };
    let columns = if sides.len() == 1 { "<th>" } else { "<th>before<th>after" };
    let mut rows = format!("<tr class=\"head\"><th>Share of its peak{columns}");
    for (resource, _) in &overview.usage {
        let share =
            |side: &SideDetail| Some(side.overview.as_ref()?.usage.iter().find(|(name, _)| name == resource)?.1);
        rows += &format!("<tr><td>{}{}", Text(resource), cells(&share, None));
    }
    rows += &format!("<tr class=\"head\"><th>Share of the waves' time{columns}");
    for (cause, _) in causes.into_iter().take(CAUSES_SHOWN) {
        let share = |side: &SideDetail| {
            Some(side.figures.stalls[cause] as f64 / side.overview.as_ref()?.wave_cycles.max(1) as f64)
        };
        rows += &format!(
            "<tr title=\"{}\"><td>{}{}",
            cause.name(),
            Text(cause.meaning()),
            cells(&share, Some(cause.name()))
        );
    }
    let heading = format!("{} by {}", if sides.len() == 1 { "Limited" } else { "Now limited" }, Text(&limit));
    Some(panel("limit", &heading, &format!("<table>{rows}</table>")))
}

fn hints(sides: &[SideDetail]) -> String {
    let index = sides.len() - 1;
    let Some(hints) = &sides[index].hints else { return String::new() };
    let card = |index: usize, hint: &HintNote| {
        let place =
            pointer(index, [hint.at], &Text(&source::place(&sides[index], hint.at).unwrap_or_default()).to_string());
        format!("<b>{}</b> at {place} <span class=\"saving\">{}</span>", Text(&hint.kind), Text(&hint.saving))
    };
    let earlier = sides[..index].iter().flat_map(|side| side.hints.iter().flatten());
    let cured = earlier.filter(|old| hints.iter().all(|hint| hint.kind != old.kind));
    let mut html: String =
        cured.map(|old| format!("<div class=\"hint cured\">Gone: {}</div>\n", card(0, old))).collect();
    for hint in hints {
        html += &format!(
            "<div class=\"hint\">{}<p>{}<p class=\"advice\">{}</div>\n",
            card(index, hint),
            prose(&hint.problem),
            prose(&hint.advice)
        );
    }
    if hints.is_empty() {
        html += "<p class=\"aside\">Nothing to gain was found in spills, coalescing, LDS conflicts, the grid's size, occupancy or the order of loads.</p>";
    }
    panel("hints", "What to try", &html)
}

/// The lines of source with the most wave-cycles, or without source the instructions.
fn hottest(sides: &[SideDetail]) -> String {
    let (index, side) = (sides.len() - 1, &sides[sides.len() - 1]);
    let of_source = side.source.iter().filter(|row| row.weight() > 0).map(|row| {
        let hottest = row.statements.iter().max_by_key(|&&at| stalled(&side.lines[at]));
        (row.weight(), hottest.copied().unwrap_or_default(), row.text.trim(), &row.stalls)
    });
    let of_code =
        side.lines.iter().enumerate().map(|(at, line)| (line.executed + stalled(line), at, &*line.text, &line.stalls));
    let mut all: Vec<_> = if side.source.is_empty() { of_code.collect() } else { of_source.collect() };
    all.sort_by_key(|&(weight, ..)| Reverse(weight));
    let total = all.iter().map(|&(weight, ..)| weight).sum::<u64>().max(1) as f64;
    let rows = all.into_iter().take(LINES_SHOWN).map(|(weight, at, text, stalls)| {
        let (share, cause) = (weight as f64 / total, main_cause(stalls));
        let place = pointer(index, [at], &Text(&source::place(side, at).unwrap_or_default()).to_string());
        let about = cause.map_or("", meaning);
        format!(
            "<tr><td class=\"bar\" title=\"{about}\" {}>{} {}<td class=\"place\">{place}<td class=\"text\" title=\"{3}\">{3}",
            bar(share, cause),
            percent(share),
            cause.unwrap_or_default(),
            Text(text)
        )
    });
    let title = if side.source.is_empty() { "Hottest instructions" } else { "Hottest lines" };
    let heading = format!("{title} <span class=\"aside\">{}share of the waves' time</span>", role(index, sides.len()));
    panel("hottest", &heading, &format!("<table>{}</table>", rows.collect::<String>()))
}
