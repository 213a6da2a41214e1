//! Hands panes 5 to 8 what they show.

use ratatui::Frame;
use ratatui::layout::Rect;

use crate::answer::analysis::ReaderBrief;
use crate::support::clock;
use crate::support::text::counted;
use crate::ui::tui::layout::Pane;
use crate::ui::tui::panes;
use crate::ui::tui::state::{Explorer, Scene};
use crate::ui::tui::widgets::{Border, padded, put_wrapped};

fn border(explorer: &Explorer, pane: Pane, subject: &str) -> Border {
    Border::of_pane(pane, subject, explorer.view.focus, explorer.theme)
}

pub fn small_files(frame: &mut Frame, area: Rect, explorer: &mut Explorer, scene: &Scene) {
    let border = border(explorer, Pane::SmallFiles, scene.choices.reader.name());
    let inside = border.draw(frame, area);
    let now = clock::now();
    let props = panes::small_files::Props {
        analysis: &scene.analysis,
        report: explorer.small_files.report(),
        history: explorer.history.points(scene, now),
        ranks_by_growth: explorer.small_files.ranks_by_growth,
        is_zoomed: explorer.view.is_zoomed,
        now,
        has_focus: border.has_focus,
        theme: explorer.theme,
    };
    panes::small_files::draw(frame, inside, &props, &mut explorer.view.scrolls.folders);
}

pub fn findings(frame: &mut Frame, area: Rect, explorer: &mut Explorer, scene: &Scene) {
    let inside = border(explorer, Pane::Findings, scene.choices.reader.name()).draw(frame, area);
    let props = panes::findings::Props {
        findings: &scene.result().findings,
        theme: explorer.theme,
    };
    panes::findings::draw(
        frame,
        padded(inside),
        &props,
        &mut explorer.view.scrolls.findings,
    );
}

pub fn readers(frame: &mut Frame, area: Rect, explorer: &mut Explorer, scene: &Scene) {
    let subject = format!("waves on {}", counted(scene.cores() as u64, "core"));
    let border = border(explorer, Pane::Readers, &subject);
    let inside = border.draw(frame, area);
    let Some(comparison) = explorer.comparing.latest_for(&explorer.choices.settings) else {
        put_wrapped(
            frame,
            padded(inside),
            "Planning every reader…",
            explorer.theme.faint(),
        );
        return;
    };
    let props = panes::readers::Props {
        chosen_brief: ReaderBrief::of(scene.result()),
        comparison,
        chosen: explorer.choices.reader,
        has_focus: border.has_focus,
        theme: explorer.theme,
    };
    panes::readers::draw(frame, inside, &props, &mut explorer.view.scrolls.readers);
}

pub fn tune(frame: &mut Frame, area: Rect, explorer: &mut Explorer, scene: &Scene) {
    let inside = border(explorer, Pane::Tune, scene.choices.reader.name()).draw(frame, area);
    let tuning = &explorer.tuning;
    let key = explorer.view.setting;
    let props = panes::tune::Props {
        tree: scene.tree(),
        settings: &scene.choices.settings,
        result: scene.result(),
        key,
        sweep: tuning.sweep(&explorer.choices, key),
        goal: tuning.goal,
        advice: tuning.advice(&explorer.choices),
        pinned: tuning.pinned.as_ref(),
        theme: explorer.theme,
    };
    panes::tune::draw(
        frame,
        padded(inside),
        &props,
        &mut explorer.view.scrolls.tune,
    );
}
