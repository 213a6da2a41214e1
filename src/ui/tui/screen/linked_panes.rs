//! Hands panes 1 to 4 what they show. They share one selection, and follow the steps of pane 3.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

use crate::answer::analysis::{PlanSummary, ReaderResult};
use crate::answer::explanation::Evenness;
use crate::answer::stepping::Position;
use crate::spark::files::EntryKind;
use crate::support::clock;
use crate::support::text::grouped;
use crate::ui::tui::cursor::Cursor;
use crate::ui::tui::layout::{Contents, Pane};
use crate::ui::tui::panes;
use crate::ui::tui::state::{Explorer, FileRow, Scene};
use crate::ui::tui::theme::Theme;
use crate::ui::tui::widgets::{Border, padded, put, put_wrapped, split_bottom, split_top, wrapped};

/// Beside the timeline, pane 4 keeps its heads, two partitions and its summary.
const LEAST_PARTITION_ROWS: u16 = 6;

/// It goes by the plan and not by the selected file, so that the panes stay in place as the cursor moves.
pub fn contents(scene: &Scene) -> Contents {
    let Some(chosen) = scene.plan() else {
        return Contents::NoPlan;
    };
    let mut summaries = scene.shown_results().filter_map(ReaderResult::summary);
    if summaries.any(|summary| summary.plan.chunk_count() > summary.plan.inputs.files.len()) {
        return Contents::Full;
    }
    let reader_count = scene.shown_results().count();
    let chunk_rows = panes::chunks::height_of_whole_file(reader_count, chosen.reader);
    Contents::WholeFiles { chunk_rows }
}

pub fn files(frame: &mut Frame, area: Rect, explorer: &mut Explorer, scene: &Scene) {
    let subject = panes::files::subject(scene.tree(), &scene.rows);
    let inside = following_border(explorer, scene, Pane::Files, &subject).draw(frame, area);
    let inside = put_why_below_files(frame, inside, explorer, scene);
    let focus = explorer.view.focus;
    let shown_step = followed_step(explorer, scene);
    let cursors = &mut explorer.cursors;
    let selected_step = scene
        .plan()
        .map(|plan| Position::new(plan, cursors.steps_taken));
    let props = panes::files::Props {
        tree: scene.tree(),
        rows: &scene.rows,
        plan: scene.plan(),
        folded_files_read: scene.folded_files_read,
        selected: if cursors.is_on_fold(scene) {
            Some(FileRow::Fold)
        } else {
            cursors.file.map(FileRow::Entry)
        },
        linked_step: if focus == Pane::Partitions {
            selected_step
        } else {
            shown_step
        },
        shown_step,
        now: clock::now(),
        has_focus: focus == Pane::Files,
        theme: explorer.theme,
    };
    panes::files::draw(frame, inside, &props, &mut cursors.file_rows);
    if scene.rows.count() > 0 {
        note_rows_below(frame, area, &cursors.file_rows, explorer.theme);
    }
}

/// Where pane 4 is out of view and the files leave room, its reason for the count stands here. Returns what is left.
fn put_why_below_files(frame: &mut Frame, area: Rect, explorer: &Explorer, scene: &Scene) -> Rect {
    let Some(summary) = scene.result().summary() else {
        return area;
    };
    let why = wrapped(&summary.why, padded(area).width, Style::new().bold());
    // With the heads of the list, and a blank row.
    let rows = scene.rows.count() + 2 + why.len();
    if explorer.view.shows(Pane::Partitions) || rows > usize::from(area.height) {
        return area;
    }
    let [list, below] = split_bottom(area, why.len(), 0);
    put(frame, padded(below), why);
    list
}

/// On the pane's lower border, where it takes no row from the list.
fn note_rows_below(frame: &mut Frame, pane: Rect, cursor: &Cursor, theme: Theme) {
    if cursor.rows_below() == 0 {
        return;
    }
    let text = format!(" ↓ {} more ", grouped(cursor.rows_below() as u64));
    let [_, border] = split_bottom(pane, 1, 0);
    frame.render_widget(Span::styled(text, theme.faint()), padded(border));
}

pub fn chunks(frame: &mut Frame, area: Rect, explorer: &mut Explorer, scene: &Scene) {
    let tree = scene.tree();
    let selected = explorer.cursors.file;
    let subject = selected
        .map(|file| tree.short_path(file))
        .unwrap_or_default();
    let inside =
        padded(following_border(explorer, scene, Pane::Chunks, &subject).draw(frame, area));
    let Some(file) = selected.filter(|&id| tree.listing.kind(id) == EntryKind::File) else {
        let text = "Select a file to see its blocks and chunks.";
        put_wrapped(frame, inside, text, explorer.theme.faint());
        return;
    };
    let props = panes::chunks::Props {
        listing: &tree.listing,
        placement: &scene.placement,
        file,
        results: scene.shown_results().collect(),
        chosen: scene.choices.reader,
        selected_partition: explorer.cursors.partition,
        made: followed_step(explorer, scene).map(Position::made),
        theme: explorer.theme,
    };
    panes::chunks::draw(frame, inside, &props);
}

pub fn allocation(frame: &mut Frame, area: Rect, explorer: &mut Explorer, scene: &Scene) {
    let theme = explorer.theme;
    let steps_taken = explorer.cursors.steps_taken;
    let mut border = Border::of_pane(Pane::Allocation, "", explorer.view.focus, theme);
    if let Some(plan) = scene.plan() {
        border.details = panes::allocation::title(plan, steps_taken);
    }
    border.details.push(scene.choices.reader.name().to_owned());
    let inside = border.draw(frame, area);
    let Some(summary) = summary_or_why_none(frame, inside, scene.result(), theme) else {
        return;
    };
    if explorer.view.shows_log {
        let props = panes::log::Props {
            tree: scene.tree(),
            settings: &scene.choices.settings,
            position: Position::new(&summary.plan, steps_taken),
            file: explorer.cursors.file,
            has_focus: border.has_focus,
            theme,
        };
        panes::log::draw(frame, inside, &props, &mut explorer.cursors.log_rows);
    } else if let Some(stepping) = scene.pictures.stepping.get() {
        let props = panes::allocation::Props {
            tree: scene.tree(),
            settings: &scene.choices.settings,
            plan: &summary.plan,
            stepping,
            at: steps_taken,
            theme,
        };
        panes::allocation::draw(frame, padded(inside), &props);
    } else {
        put_wrapped(
            frame,
            padded(inside),
            "Preparing the picture…",
            theme.faint(),
        );
    }
}

pub fn partitions(frame: &mut Frame, area: Rect, explorer: &mut Explorer, scene: &Scene) {
    let theme = explorer.theme;
    let border = following_border(
        explorer,
        scene,
        Pane::Partitions,
        scene.choices.reader.name(),
    );
    let inside = border.draw(frame, area);
    let Some(summary) = summary_or_why_none(frame, inside, scene.result(), theme) else {
        return;
    };
    let selected = explorer.cursors.partition;
    let counting = &explorer.counting;
    // Where sizes do not tell the work, a timeline would wrongly show equal tasks. The summary explains that instead.
    let has_timeline = explorer.view.shows_timeline() && summary.evenness() != Evenness::Unknown;
    let props = panes::partitions::Props {
        tree: scene.tree(),
        summary,
        selected,
        file: explorer.cursors.file,
        made: followed_step(explorer, scene).map(Position::made),
        counting: scene.awaits_rows().then(|| counting.status(scene)),
        is_above_timeline: has_timeline,
        has_outer_lines: scene.has_outer_lines(),
        outer_lines: selected.and_then(|partition| counting.outer_lines(scene, partition)),
        has_focus: border.has_focus,
        theme,
    };
    let mut table_area = inside;
    if has_timeline && let Some(tasks) = scene.pictures.schedule.get() {
        let schedule = &tasks.schedule;
        // The timeline gets what the table leaves, and at least its share. A blank row stands between them.
        let share = panes::timeline::height(schedule).min(inside.height * 3 / 5) + 1;
        let most_rows = inside
            .height
            .saturating_sub(share)
            .max(LEAST_PARTITION_ROWS);
        let rows = panes::partitions::height(&props, inside).min(most_rows.into());
        let [above, rest] = split_top(inside, rows);
        let [_blank_row, below] = split_top(rest, 1);
        let timeline = panes::timeline::Props {
            selected,
            ..panes::timeline::Props::of(summary, schedule, tasks.rows.as_deref(), theme)
        };
        panes::timeline::draw(frame, padded(below), &timeline);
        table_area = above;
    }
    panes::partitions::draw(
        frame,
        table_area,
        &props,
        &mut explorer.cursors.partition_rows,
    );
}

/// The step after which the other panes show the plan, while the user steps.
fn followed_step<'a>(explorer: &Explorer, scene: &'a Scene) -> Option<Position<'a>> {
    let cursors = &explorer.cursors;
    if !cursors.follow_steps(explorer.view.focus) {
        return None;
    }
    Some(Position::new(scene.plan()?, cursors.steps_taken))
}

/// Its title says so where the pane shows a plan that is not finished.
fn following_border(explorer: &Explorer, scene: &Scene, pane: Pane, subject: &str) -> Border {
    let mut border = Border::of_pane(pane, subject, explorer.view.focus, explorer.theme);
    match followed_step(explorer, scene) {
        Some(step) if step.at() == step.last() => {}
        Some(step) if step.at() == 0 => border.details.push("before step 1".to_owned()),
        Some(step) => border
            .details
            .push(format!("at step {}", grouped(step.at() as u64))),
        None => {}
    }
    border
}

/// The plan, if it has any step to show. If not, this says so in `area`.
fn summary_or_why_none<'a>(
    frame: &mut Frame,
    area: Rect,
    result: &'a ReaderResult,
    theme: Theme,
) -> Option<&'a PlanSummary> {
    let area = padded(area);
    match &result.result {
        Ok(summary) if summary.plan.step_count() == 0 => {
            put_wrapped(frame, area, &summary.why, Style::new());
        }
        Ok(summary) => return Some(summary),
        // The header has the cause.
        Err(_) => put_wrapped(frame, area, "No plan.", theme.faint()),
    }
    None
}
