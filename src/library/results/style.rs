//! How a result is printed.

use wavesim_reports::text::Format;

/// How a result is laid out as text. The default, which `Display` uses, has no colour and fits a screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct TextStyle {
    color: bool,
    details: bool,
}

impl TextStyle {
    /// Plain text that fits a screen.
    pub const fn new() -> Self {
        Self { color: false, details: false }
    }

    /// Uses ANSI colours.
    pub const fn color(self, color: bool) -> Self {
        Self { color, ..self }
    }

    /// Shows every row of every list, the memory system, and the waits that could be weaker.
    pub const fn details(self, details: bool) -> Self {
        Self { details, ..self }
    }

    pub(crate) fn format(self) -> Format {
        self.format_with_registers(false)
    }

    pub(crate) fn format_with_registers(self, registers: bool) -> Format {
        Format { color: self.color, details: self.details, registers }
    }
}
