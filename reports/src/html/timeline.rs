//! The data of the timeline, which `timeline.js` draws so that it can be zoomed.

use serde_json::{Value, json};
use wavesim_sim::timing::Cause;
use wavesim_workloads::sweep::{Detail, Wave};

use super::markup::{self, Text, role};
use crate::plot::stall_colour;

const ISSUING: &str = "#222222";

/// `tools` is further markup for the heading.
pub fn panel(detail: &Detail, tools: &str) -> String {
    // State 0 is issuing, and the causes of stalls follow.
    let state =
        |cause: Option<&str>| Cause::ALL.iter().position(|known| Some(known.name()) == cause).map_or(0, |at| at + 1);
    let stalls = Cause::ALL.map(|cause| (cause.name(), cause.meaning(), stall_colour(cause.name())));
    let states: Vec<_> = [("issuing", "issuing", ISSUING.to_owned())].into_iter().chain(stalls).collect();

    let (mut waves, mut time_in) = (Vec::<Value>::new(), vec![0; states.len()]);
    for (index, side) in detail.sides.iter().enumerate() {
        for Wave { index: number, spans, accesses, end, .. } in &side.waves {
            spans.iter().for_each(|span| time_in[state(span.cause.as_deref())] += span.end - span.start);
            let is_last = side.waves.len() > 1 && side.figures.cycles == Some(*end);
            waves.push(json!({
                "label": format!("{}wave {number}{}", role(index, detail.sides.len()), if is_last { " (last)" } else { "" }),
                "side": index,
                "start": spans.first().map_or(0, |span| span.start),
                "end": spans.last().map_or(0, |span| span.end).max(*end),
                "spans": spans.iter().map(|span| json!([span.end - span.start, state(span.cause.as_deref()), span.at])).collect::<Value>(),
                "accesses": accesses.iter().map(|access| json!([access.start, access.end - access.start])).collect::<Value>(),
            }));
        }
    }
    let least = time_in.iter().sum::<u64>() / 200;
    let used = states.iter().zip(time_in).filter(|&(_, cycles)| cycles > least);
    let legend: String = used
        .map(|((name, meaning, colour), _)| {
            format!("<span title=\"{}\"><i style=\"background:{colour}\"></i>{name}</span>", Text(meaning))
        })
        .collect();
    // A `<` could end the script element. JSON has it only inside strings, where the escape means the same.
    let data = json!({ "states": states, "waves": waves }).to_string().replace('<', "\\u003c");
    let heading = format!(
        "Timeline <span class=\"tools\"><button data-zoom=\"0.5\">Zoom in</button> <button data-zoom=\"2\">Zoom out</button> \
         <button data-zoom=\"Infinity\">All</button> {tools}</span> <span class=\"aside\">Drag to move, Ctrl and the wheel to \
         zoom. Click a wave's name to fit it, or a span to see its instruction.</span>"
    );
    let content = format!(
        "<div class=\"legend\">{legend}<span><i class=\"flight\"></i>in flight</span></div><canvas role=\"img\" \
         aria-label=\"The waves over time\"></canvas><p class=\"readout\"></p><script type=\"application/json\">{data}</script>"
    );
    markup::panel("timeline", &heading, &content)
}
