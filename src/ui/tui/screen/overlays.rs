//! Hands each overlay what it shows.

use ratatui::Frame;
use ratatui::layout::Rect;

use crate::answer::analysis::{PlanSummary, WriteForecast};
use crate::answer::job;
use crate::ui::tui::layout::Pane;
use crate::ui::tui::panes::{
    all_settings, allocation, chunks, files, findings, help, log, partitions, readers, scans,
    small_files, snippet, timeline, tune, write_forecast,
};
use crate::ui::tui::state::{Explorer, Overlay, Scene};
use crate::ui::tui::theme::Theme;
use crate::ui::tui::widgets::{Border, padded};

const HELP_WITHOUT_A_PLAN: &str =
    "This pane shows how Spark comes to its partitions, one step at a time, once there is a plan.";

pub fn draw(frame: &mut Frame, area: Rect, explorer: &mut Explorer, overlay: Overlay) {
    let theme = explorer.theme;
    let border = Border {
        title: title(explorer, overlay),
        details: vec![],
        has_focus: true,
        theme,
    };
    let inside = border.draw(frame, area);
    let scene = explorer.scene.as_ref();
    match overlay {
        Overlay::Help => {
            let paragraphs = &help_for_pane(explorer);
            let props = help::Props { paragraphs, theme };
            help::draw(
                frame,
                padded(inside),
                &props,
                &mut explorer.view.scrolls.overlay,
            );
        }
        Overlay::AllSettings => {
            let props = all_settings::Props {
                reader: explorer.choices.reader,
                settings: &explorer.choices.settings,
                listing: &explorer.feed.listing(),
                scene,
                selected: explorer.view.setting,
                theme,
            };
            all_settings::draw(frame, inside, &props, &mut explorer.view.scrolls.overlay);
        }
        Overlay::CompactionCode => {
            let code = explorer.small_files.report().map(|report| &report.code);
            snippet::draw_compaction(
                frame,
                padded(inside),
                code,
                theme,
                &mut explorer.view.scrolls.overlay,
            );
        }
        Overlay::RealTasks => {
            let Some(checked) = &explorer.scan else {
                return;
            };
            let props = scans::beside::Props {
                checked,
                time: scene.and_then(|scene| explorer.stage_timing.of(scene)),
                predicted: predicted_tasks(scene, theme),
                theme,
            };
            scans::beside::draw(frame, padded(inside), &props);
        }
        Overlay::WriteForecast => {
            let forecast = forecast_in(scene);
            let props = write_forecast::Props { forecast, theme };
            let cursor = &mut explorer.view.scrolls.overlay;
            write_forecast::draw(frame, padded(inside), &props, cursor);
        }
        Overlay::Snippet(copied) => {
            let call = scene.and_then(Scene::spark_call);
            let props = snippet::Props {
                call,
                copied,
                theme,
            };
            snippet::draw(
                frame,
                padded(inside),
                &props,
                &mut explorer.view.scrolls.overlay,
            );
        }
    }
}

fn planning() -> String {
    "Planning…".to_owned()
}

/// The error is what to show in its place.
fn summary_in(scene: Option<&Scene>) -> Result<&PlanSummary, String> {
    let result = scene.ok_or_else(planning)?.result();
    let summary = result.result.as_ref();
    summary.map_err(|no_plan| no_plan.sentence(result.reader))
}

fn forecast_in(scene: Option<&Scene>) -> Result<&WriteForecast, String> {
    summary_in(scene)?.write.as_deref().ok_or_else(planning)
}

fn predicted_tasks(scene: Option<&Scene>, theme: Theme) -> Result<timeline::Props<'_>, String> {
    let summary = summary_in(scene)?;
    let scene = scene.ok_or_else(planning)?;
    if let Some(note) = summary.unknown_evenness_note() {
        return Err(format!(
            "With these settings: {}. {note}",
            scene.result().headline()
        ));
    }
    let tasks = scene.pictures.schedule.get().ok_or_else(planning)?;
    Ok(timeline::Props::of(
        summary,
        &tasks.schedule,
        tasks.rows.as_deref(),
        theme,
    ))
}

fn title(explorer: &Explorer, overlay: Overlay) -> String {
    let pane = explorer.view.focus;
    match overlay {
        Overlay::Help => format!("Help: {}", pane.label()),
        Overlay::AllSettings => {
            let reader = explorer.choices.reader.name();
            let release = explorer.choices.settings.version.name();
            format!("All settings: {reader} in Spark {release}")
        }
        Overlay::WriteForecast => "Files that a write would make".to_owned(),
        Overlay::CompactionCode => "Code that compacts: PySpark".to_owned(),
        Overlay::RealTasks => {
            let scan = explorer.scan.as_ref().map(|checked| checked.scan());
            let number = scan.map_or(0, |scan| scan.number);
            format!(
                "Scan {number}: {}",
                scan.map(job::origin).unwrap_or_default()
            )
        }
        Overlay::Snippet(language) => format!("Code: {}", language.name()),
    }
}

fn help_for_pane(explorer: &Explorer) -> Vec<&'static str> {
    let view = &explorer.view;
    let plan = explorer.scene.as_ref().and_then(Scene::plan);
    let paragraphs = match view.focus {
        Pane::Files => files::HELP,
        Pane::Chunks => chunks::HELP,
        Pane::Allocation if view.shows_log => log::HELP,
        Pane::Allocation => plan.map_or(&[HELP_WITHOUT_A_PLAN][..], allocation::help),
        Pane::Partitions if view.shows_timeline() => {
            return [timeline::HELP, partitions::HELP].concat();
        }
        Pane::Partitions => partitions::HELP,
        Pane::SmallFiles => small_files::HELP,
        Pane::Findings => findings::HELP,
        Pane::Readers => readers::HELP,
        Pane::Tune => tune::HELP,
    };
    paragraphs.to_vec()
}
