//! The small pieces of HTML that all parts of the page use.

use std::fmt;

use crate::plot::Plot;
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
