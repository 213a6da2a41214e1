//! The lines under the headline, which name the worst problem.

use ratatui::layout::Size;
use ratatui::text::Line;
use unicode_width::UnicodeWidthStr;

use crate::answer::findings::{Finding, FindingKind, Severity};
use crate::spark::plan::FailureKind;
use crate::spark::settings::Key;
use crate::support::text::{fit, fit_words, grouped, size};
use crate::ui::tui::layout::Pane;
use crate::ui::tui::state::{Explorer, Scene};
use crate::ui::tui::widgets::hanging;

const MOST_LINES: usize = 6;
/// In a lower window, a warning gets one line.
const HEIGHT_FOR_TWO_LINES: u16 = 24;
/// The columns that breaking a line between two words may leave empty.
const LOST_TO_WRAPPING: usize = 12;
const LONGEST_NAME: usize = 36;
/// In a narrower window, the line about small files ends sooner.
const WIDTH_FOR_FULL_HINT: u16 = 80;
const INDENT: &str = "   ";

/// A failure, or else the worst finding, unless a pane in view has that in full.
pub fn lines(explorer: &Explorer, window: Size) -> Vec<Line<'static>> {
    let (Some(scene), None) = (&explorer.scene, explorer.view.overlay) else {
        return vec![];
    };
    let failure = failure(explorer, scene).map(|text| (text, Severity::Error));
    let Some((text, severity)) = failure.or_else(|| worst_finding(explorer, scene, window)) else {
        return vec![];
    };
    let style = explorer.theme.severity(severity);
    let mut lines = hanging(&format!(" ! {text}"), window.width - 1, INDENT, style);
    lines.truncate(MOST_LINES);
    lines
}

/// The chosen reader's failure, or else that of the other reader that suits the files, with the keys that mend it.
fn failure(explorer: &Explorer, scene: &Scene) -> Option<String> {
    let mut result = scene.result();
    if result.no_plan().is_none() && scene.default_readers.contains(&result.reader) {
        result = scene
            .shown_results()
            .find(|other| other.no_plan().is_some())?;
    }
    let no_plan = result.no_plan()?;
    let failure = no_plan.failure();
    let is_about_clause = failure.is_some_and(|failure| failure.kind == FailureKind::BadFilter);
    let keys = match failure.and_then(|failure| failure.key) {
        None if is_about_clause && result.reader.is_rdd() => {
            " Here: r picks a reader, and W edits the clause.".to_owned()
        }
        None if is_about_clause => " Here: press W.".to_owned(),
        None => String::new(),
        Some(Key::Recursive | Key::RecursiveLookup) => " Here: press d.".to_owned(),
        Some(key) => {
            let way = if explorer.header_keys().contains(&key) {
                "←/→"
            } else {
                "o, then ↑/↓"
            };
            format!(" Here: {way} to {}, then +, - or x.", key.label())
        }
    };
    Some(no_plan.sentence(result.reader) + &keys)
}

/// Many small files are no fault of the job, so they come after the errors and warnings.
fn worst_finding(explorer: &Explorer, scene: &Scene, window: Size) -> Option<(String, Severity)> {
    let is_problem = |finding: &&Finding| {
        finding.severity != Severity::Info || finding.kind == FindingKind::ManySmallFiles
    };
    let mut problems = scene.result().findings.iter().filter(is_problem);
    let worst = problems.next()?;
    if explorer.view.shows(Pane::Findings) {
        return None;
    }
    if worst.kind != FindingKind::ManySmallFiles {
        return Some((shortened(worst, problems.count(), window), worst.severity));
    }
    if explorer.view.shows(Pane::SmallFiles) {
        return None;
    }
    let offer = if window.width < WIDTH_FOR_FULL_HINT {
        "more"
    } else {
        "cause and remedy"
    };
    let text = format!(
        "{} of {} files are below {}. Press {} for {offer}.",
        grouped(worst.touched.files),
        grouped(scene.plan()?.inputs.files.len() as u64),
        size(scene.analysis.small_size()),
        Pane::SmallFiles.number()
    );
    Some((text, Severity::Warning))
}

/// An error is given in full. A warning may be cut, and pane 6 has the rest.
fn shortened(finding: &Finding, others: usize, window: Size) -> String {
    let key = Pane::Findings.number();
    let more = match others {
        0 => String::new(),
        _ => format!(" Press {key} for {others} more."),
    };
    let line = usize::from(window.width) - INDENT.len() - 1;
    let room = if window.height < HEIGHT_FOR_TWO_LINES {
        line
    } else {
        2 * line - LOST_TO_WRAPPING
    };
    let message = fit_words(&finding.message, LONGEST_NAME);
    if finding.severity == Severity::Error {
        fit_words(&finding.message, line) + &more
    } else if message.width() + more.width() <= room {
        message + &more
    } else {
        let rest = match others {
            0 => format!(" Press {key} for the rest."),
            _ => more,
        };
        fit(&message, room - rest.width()) + &rest
    }
}
