//! The current settings as code.

use ratatui::style::Style;
use ratatui::text::Line;

use crate::tui::state::{Scene, State};
use crate::tui::widgets::{hanging, wrapped};
use crate::tune::Language;

/// The copied language comes first, and the others follow.
pub fn lines(
    state: &State,
    scene: Option<&Scene>,
    copied: Language,
    width: u16,
) -> Vec<Line<'static>> {
    let Some(call) = scene.and_then(Scene::spark_call) else {
        return wrapped(
            "There is no plan, so there is no code for it.",
            width,
            Style::new(),
        );
    };
    let mut lines = vec![];
    for language in Language::ALL
        .into_iter()
        .cycle()
        .skip(copied as usize)
        .take(Language::ALL.len())
    {
        let remark = if language == copied {
            " (copied to the clipboard, if the terminal allows it)"
        } else {
            ""
        };
        lines.extend((!lines.is_empty()).then(Line::default));
        lines.push(Line::styled(
            format!("{}{remark}", language.name()),
            state.theme.accent(),
        ));
        lines.extend(
            call.snippet(language)
                .lines()
                .flat_map(|line| hanging(line, width, "    ", Style::new())),
        );
    }
    lines
}
