//! The small pieces of HTML that all parts of the page use.

use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::plot::{Plot, stall_colour};
use crate::words::one_line;

/// Displays the user's text escaped, so that it is safe inside an element or a quoted attribute.
pub struct Text<'a>(pub &'a str);

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let escaped = one_line(self.0).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        f.write_str(&escaped.replace('"', "&quot;"))
    }
}

pub fn figures(plots: &[Plot]) -> String {
    let figure =
        |plot: &Plot| format!("<figure role=\"img\" aria-label=\"{}\">{}</figure>", Text(&plot.title), plot.to_svg());
    format!("<div class=\"plots\">{}</div>\n", plots.iter().map(figure).collect::<String>())
}

pub fn badge(word: &str) -> String {
    format!("<span class=\"badge {word}\">{word}</span>")
}

/// As [`Text`], with what stands between backticks set as code.
pub fn prose(text: &str) -> String {
    let parts = text.split('`').enumerate();
    parts
        .map(|(nth, part)| if nth % 2 == 1 { format!("<code>{}</code>", Text(part)) } else { Text(part).to_string() })
        .collect()
}

/// A box with a heading, which is markup.
pub fn panel(class: &str, heading: &str, content: &str) -> String {
    format!("<div class=\"panel {class}\"><h2>{heading}</h2>\n{content}</div>\n")
}

/// A button that marks and scrolls to these statements of a side, and their lines of source. `content` is markup.
pub fn pointer(side: usize, statements: impl IntoIterator<Item = usize>, content: &str) -> String {
    let names: Vec<_> = statements.into_iter().map(|at| format!("{side}-{at}")).collect();
    format!("<button data-shows=\"{}\">{content}</button>", names.join(" "))
}

/// The style that fills a cell from the left, in the colour of a cause of stalls if there is one.
pub fn bar(share: f64, cause: Option<&str>) -> String {
    let colour = cause.map_or(String::new(), |cause| format!(";--bar:{}66", stall_colour(cause)));
    format!("style=\"--share:{:.0}%{colour}\"", 100.0 * share.min(1.0))
}

/// The cause with the most cycles.
pub fn main_cause(stalls: &[(String, u64)]) -> Option<&str> {
    stalls.iter().max_by_key(|(_, cycles)| cycles).map(|(cause, _)| cause.as_str())
}

/// Text that the page's script inflates when it is needed.
pub fn packed(text: &str) -> String {
    BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(text.as_bytes(), 4))
}

/// What a side is called before a figure or a heading of its own: nothing, unless there are two.
pub fn role(side: usize, sides: usize) -> &'static str {
    if sides == 1 { "" } else { ["before: ", "after: "][side] }
}
