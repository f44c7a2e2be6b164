//! What the passes of a transformation did.

use wavesim_isa::PassReport;

use super::page::{Format, Page};

const REMARKS_SHOWN: usize = 12;

/// Gives each pass's line of totals and its first remarks, or all of them if details are asked for.
pub fn passes(reports: &[PassReport], format: Format) -> String {
    let mut page = Page::new(format);
    let shown = page.limit(REMARKS_SHOWN);
    for report in reports {
        page.line(report.to_string());
        report.remarks.iter().take(shown).for_each(|remark| page.line(format!("  {remark}")));
        if shown < report.remarks.len() {
            page.line(format!("  and {} more; --all-remarks prints them", report.remarks.len() - shown));
        }
    }
    page.text
}
