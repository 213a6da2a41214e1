//! Pane 6: the chosen reader's findings, the worst first.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Line;

use crate::answer::findings::Finding;
use crate::ui::tui::cursor::Cursor;
use crate::ui::tui::theme::Theme;
use crate::ui::tui::widgets::{hanging, scrolled};

pub const HELP: &[&str] = &[
    "What will go wrong with the chosen reader and these files, and what to do about it. An error makes Spark fail. \
     A warning means that the job runs, but probably not as you meant it to.",
];

/// As wide as the longest severity and a blank.
const INDENT: &str = "        ";

pub struct Props<'a> {
    pub findings: &'a [Finding],
    pub theme: Theme,
}

pub fn draw(frame: &mut Frame, area: Rect, props: &Props, cursor: &mut Cursor) {
    let mut lines = vec![];
    // The header says why there is no plan.
    for finding in props.findings.iter().filter(|own| !own.is_failure()) {
        if !lines.is_empty() {
            lines.push(Line::default());
        }
        let severity = finding.severity.name();
        let text = format!("{severity:<0$}{1}", INDENT.len(), finding.message);
        let style = props.theme.severity(finding.severity);
        lines.extend(hanging(&text, area.width, INDENT, style));
    }
    if props.findings.is_empty() {
        lines.push(Line::styled("Nothing to report.", props.theme.good()));
    } else if lines.is_empty() {
        lines.push(Line::styled("Only the failure above.", props.theme.faint()));
    }
    scrolled(frame, area, &lines, cursor, props.theme);
}
