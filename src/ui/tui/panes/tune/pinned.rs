//! The pinned plan beside the one on screen.

use ratatui::text::Line;
use strum::VariantArray;

use crate::answer::analysis::ReaderResult;
use crate::answer::tune::{Balance, Figures, side_by_side};
use crate::spark::files::Listing;
use crate::spark::settings::{Key, Settings};
use crate::support::text::aligned_columns;
use crate::ui::tui::state::{Pinned, value_text};

pub fn figures(pinned: &Pinned, result: &ReaderResult, settings: &Settings) -> Vec<Line<'static>> {
    let then = Figures {
        balance: pinned.balance,
        stats: Some(pinned.stats),
        cores: pinned.reading.settings.cores(),
    };
    let now = Figures {
        balance: result.summary().map_or(Balance::Bytes, |summary| {
            Balance::of(&summary.plan, summary.rows.as_ref().ok())
        }),
        stats: result.summary().map(|summary| summary.stats),
        cores: settings.cores(),
    };
    let rows = side_by_side("pinned", &then, "now", &now);
    aligned_columns(&rows).into_iter().map(Line::raw).collect()
}

/// What was changed since the pin, if anything.
pub fn changes(
    pinned: &Pinned,
    result: &ReaderResult,
    settings: &Settings,
    listing: &Listing,
) -> Option<String> {
    let then = &pinned.reading;
    let reader = result.reader;
    let plan = result.summary().map(|summary| &summary.plan);
    let mut changes = vec![];
    if then.reader != reader {
        changes.push(format!("{} → {}", then.reader.name(), reader.name()));
    }
    for &key in Key::VARIANTS {
        let is_changed = then.settings.get(key) != settings.get(key)
            || then.settings.text(key) != settings.text(key);
        if is_changed && reader.uses(key) {
            let before = value_text(&then.settings, listing, plan, key);
            let after = value_text(settings, listing, plan, key);
            changes.push(format!("{} {before} → {after}", key.label()));
        }
    }
    if changes.is_empty() {
        return None;
    }
    Some(format!("Since the pin: {}.", changes.join(", ")))
}
