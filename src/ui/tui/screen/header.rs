//! The lines above the panes: the input, the answer, the worst problem, the settings, what is assumed, and the tabs.

use ratatui::layout::Size;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use strum::VariantArray;
use unicode_width::UnicodeWidthStr;

use super::flow::{Flow, Phrase};
use super::{problem, title_line};
use crate::answer::analysis::{Qualifier, ReaderResult};
use crate::answer::explanation::{FilterOutcome, Provenance, source_word};
use crate::spark::settings::{Key, Reader, SparkVersion};
use crate::support::text::{fit, fit_words, grouped, printable};
use crate::ui::tui::layout::Pane;
use crate::ui::tui::state::{Clickable, Explorer, FormerCount, Scene, table_term, value_text};
use crate::ui::tui::theme::Theme;
use crate::ui::tui::widgets::hanging;

/// In a lower window, only what is assumed gets a line, and a table's version.
const HEIGHT_FOR_KNOWN: u16 = 30;
const MOST_PROVENANCE_LINES: usize = 3;
/// In a narrower window, the default release is named only in the list of all settings.
const WIDTH_FOR_RELEASE: usize = 100;
const LONGEST_VALUE: usize = 24;

pub fn build(explorer: &Explorer, size: Size) -> Flow {
    let width = usize::from(size.width);
    let scene = explorer.scene.as_ref();
    let provenance = scene.map(provenance);
    let mut overview = String::new();
    if let (Some(scene), Some(provenance)) = (scene, &provenance) {
        overview = provenance.overview(scene.tree());
        let version = scene.choices.settings.version;
        if width >= WIDTH_FOR_RELEASE || version != SparkVersion::default() {
            overview = format!("{overview} · Spark {}", version.name());
        }
    }
    let mut flow = Flow::default();
    let title = title_line::line(
        &explorer.title,
        &overview,
        &explorer.feed,
        width,
        explorer.theme,
    );
    flow.lines.push(title);
    flow.add(&headline(explorer, width), width);
    flow.lines.extend(problem::lines(explorer, size));
    flow.add(&settings(explorer, width), width);
    if let Some(scene) = scene {
        flow.lines.extend(clause_line(explorer, scene, width));
    }
    if let Some(provenance) = provenance {
        flow.lines
            .extend(provenance_lines(provenance, size, explorer.theme));
    }
    flow.add(&tabs(explorer.view.focus, width, explorer.theme), width);
    flow
}

/// `where day = 3  reads 1 of 8 folders`. The clause is shown as it is worked out, and gives way to its effect.
fn clause_line(explorer: &Explorer, scene: &Scene, width: usize) -> Option<Line<'static>> {
    const LABEL: &str = " where ";
    let clause = scene.choices.settings.clause.as_ref()?;
    let as_logged = explorer
        .scan
        .as_ref()
        .and_then(|scan| scan.check.setup.short_text_of(clause));
    let worked_out = scene.choices.settings.clause_comes_to();
    let shown = as_logged.or(worked_out.as_deref());
    let clause = printable(shown.unwrap_or(clause.text()));
    let effect = match scene.plan().and_then(FilterOutcome::of) {
        Some(outcome) => format!("  {}", outcome.short()),
        None if scene.choices.reader.is_rdd() => "  not for RDD readers".to_owned(),
        None => String::new(),
    };
    let room = width.saturating_sub(LABEL.len() + effect.width() + 1);
    Some(Line::from(vec![
        Span::raw(LABEL),
        Span::styled(fit(&clause, clause.width().min(room)), Style::new().bold()),
        Span::styled(effect, explorer.theme.accent()),
    ]))
}

/// Assumed cores are left out where they cannot change the answer, and where the headline names them.
fn provenance(scene: &Scene) -> Provenance {
    let settings = &scene.choices.settings;
    let mut qualifiers = scene.shown_results().flat_map(ReaderResult::qualifiers);
    let are_in_headline = qualifiers.any(|qualifier| matches!(qualifier, Qualifier::Cores(_)));
    if are_in_headline || scene.is_unaffected_by(Key::Cores) {
        Provenance::without_cores(scene.tree(), settings)
    } else {
        Provenance::of(scene.tree(), settings)
    }
}

fn provenance_lines(mut provenance: Provenance, size: Size, theme: Theme) -> Vec<Line<'static>> {
    if size.height < HEIGHT_FOR_KNOWN && !provenance.is_of_table {
        provenance.known.clear();
    }
    let mut lines = vec![];
    for text in provenance.lines(usize::from(size.width) - 1) {
        lines.extend(hanging(
            &format!(" {}", fit_words(&text, usize::from(size.width) / 3)),
            size.width,
            "   ",
            theme.faint(),
        ));
    }
    lines.truncate(MOST_PROVENANCE_LINES);
    lines
}

/// A former count is left out if it would take another line, since that would move the panes.
fn headline(explorer: &Explorer, width: usize) -> Vec<Phrase> {
    let Some(scene) = &explorer.scene else {
        return vec![];
    };
    let theme = explorer.theme;
    let answers = |former_counts: &[FormerCount]| {
        let mut phrases = vec![];
        for result in scene.shown_results() {
            phrases.extend(answer(
                explorer,
                result,
                scene.choices.reader,
                former_counts,
            ));
        }
        phrases
    };
    let height = Flow::height_of(&answers(&[]), width);
    let mut phrases = answers(&explorer.view.former_counts);
    if Flow::height_of(&phrases, width) > height {
        phrases = answers(&[]);
    }
    let counting = scene.awaits_rows().then(|| explorer.counting.status(scene));
    let remark = if explorer.is_stale() {
        "planning…"
    } else if let Some(status) = &counting {
        status
    } else if scene.tree().table.is_some() || scene.tree().catalog_table().is_some() {
        return phrases;
    } else if scene.choices.reader_follows_files && scene.default_readers != Reader::HEADLINE {
        "chosen for these files; r picks another"
    } else if scene.shown_results().count() > 1 {
        "r picks the reader"
    } else {
        return phrases;
    };
    phrases.push(Phrase::new(
        3,
        Span::styled(remark.to_owned(), theme.faint()),
    ));
    if Flow::height_of(&phrases, width) > height {
        phrases.pop();
    }
    phrases
}

/// `▶ textFile 10 partitions`, with what must be said beside that count.
fn answer(
    explorer: &Explorer,
    result: &ReaderResult,
    chosen: Reader,
    former_counts: &[FormerCount],
) -> Vec<Phrase> {
    let theme = explorer.theme;
    let is_chosen = result.reader == chosen;
    let style = if result.no_plan().is_some() {
        theme.error()
    } else if is_chosen {
        theme.accent()
    } else {
        Style::new().bold()
    };
    let sign = if is_chosen { "▶" } else { " " };
    let text = Span::styled(format!("{sign} {}", result.headline()), style);
    let mut phrases = vec![Phrase::new(2, text).clickable(Clickable::Reader(result.reader))];
    let mut add =
        |text: &str, style| phrases.push(Phrase::new(1, Span::styled(format!("({text})"), style)));
    let former = former_counts
        .iter()
        .find(|former| former.reader == result.reader);
    if let Some(count) = result.partition_count() {
        let scan = explorer.scan.as_ref();
        let jobs_count = scan.and_then(|scan| scan.confirmed_count(result.reader));
        if let Some(jobs_count) = jobs_count.filter(|&jobs_count| jobs_count != count) {
            add(&format!("the job had {jobs_count}"), theme.warning());
        } else if let Some(former) = former {
            add(&format!("{} → {count}", former.count), theme.warning());
        }
    }
    let scene = explorer.scene.as_ref().filter(|_| is_chosen);
    if let Some(time) = scene.and_then(|scene| explorer.stage_timing.of(scene))
        && let Ok(estimate) = &time.estimate
    {
        add(&estimate.range(), Style::new());
    }
    if result.job_failure().is_some() {
        add("the job fails", theme.error());
    }
    if let Some(summary) = result.summary()
        && let Ok(rows) = &summary.rows
        && rows.empty > 0
    {
        add(
            &format!("{} empty", grouped(rows.empty as u64)),
            theme.warning(),
        );
    }
    for qualifier in result.qualifiers() {
        add(&qualifier.short(), theme.warning());
    }
    phrases
}

fn settings(explorer: &Explorer, width: usize) -> Vec<Phrase> {
    let theme = explorer.theme;
    let listing = explorer.feed.listing();
    let plan = explorer.scene.as_ref().and_then(Scene::plan);
    let mut phrases = vec![];
    for key in explorer.header_keys() {
        let value = value_text(&explorer.choices.settings, &listing, plan, key);
        let value = fit(&value, LONGEST_VALUE);
        let value = value.trim_end();
        let source = match table_term(&explorer.choices.settings, plan, key) {
            Some(term) => format!(" ({})", source_word(term.source)),
            None => String::new(),
        };
        let is_selected = key == explorer.view.setting;
        let text = if is_selected {
            Span::styled(
                format!("{} [{value}]{source}", key.label()),
                theme.accent().reversed(),
            )
        } else {
            Span::raw(format!("{} {value}{source}", key.label()))
        };
        phrases.push(Phrase::new(2, text).clickable(Clickable::Setting(key)));
        if is_selected
            && explorer
                .scene
                .as_ref()
                .is_some_and(|scene| scene.is_unaffected_by(key))
        {
            phrases.push(Phrase::new(1, Span::styled("(no effect)", theme.faint())));
        }
    }
    let height = Flow::height_of(&phrases, width);
    // The help has this key too, so it is not worth a line of its own.
    let all = Span::styled("o all settings", theme.faint());
    phrases.push(Phrase::new(3, all).clickable(Clickable::AllSettings));
    if Flow::height_of(&phrases, width) > height {
        phrases.pop();
    }
    phrases
}

/// The longest form that fits on one line.
fn tabs(focus: Pane, width: usize, theme: Theme) -> Vec<Phrase> {
    let form = |gap: usize, label: &dyn Fn(Pane) -> String| -> Vec<Phrase> {
        let tab = |&pane: &Pane| {
            let style = if pane == focus {
                theme.accent().reversed()
            } else {
                theme.faint()
            };
            let text = Span::styled(label(pane), style);
            Phrase::new(gap, text).clickable(Clickable::Pane(pane))
        };
        Pane::VARIANTS.iter().map(tab).collect()
    };
    // Where brackets do not fit, a colon keeps the key from reading as a count.
    let keyed = |pane: Pane, name: &str| format!("{}:{name}", pane.number());
    let first_word = |pane: Pane| keyed(pane, pane.name().split(' ').next().unwrap_or_default());
    let first_letters = |pane: Pane| {
        if pane == focus {
            keyed(pane, pane.name())
        } else {
            keyed(pane, &pane.name()[..3])
        }
    };
    let forms = [
        form(2, &Pane::label),
        form(2, &|pane| keyed(pane, pane.name())),
        form(1, &first_word),
    ];
    let fitting = forms
        .into_iter()
        .find(|tabs| Flow::height_of(tabs, width) == 1);
    fitting.unwrap_or_else(|| form(1, &first_letters))
}
