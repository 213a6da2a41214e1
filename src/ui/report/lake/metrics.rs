//! A lake's metrics: those of any folder, for all its datasets together, and some for each of the worst.

use std::collections::{BTreeMap, HashSet};
use std::io::{Result, Write};

use super::report::LakeReport;
use crate::answer::analysis::{LimitCheck, LimitState};
use crate::answer::lake::Row;
use crate::spark::settings::Reader;
use crate::ui::report::prometheus::{FileGauges, Page, ScanState, WORST_FOLDERS, label};

/// So many have series of their own.
const WORST_DATASETS: usize = 100;

/// `folder` is the lake's own, as the datasets' paths start.
pub fn write(
    report: &LakeReport,
    folder: &str,
    scan: ScanState,
    out: &mut impl Write,
) -> Result<()> {
    let survey = report.survey;
    let totals = &survey.totals;
    let mut page = Page::new(report.title);
    page.add_scan(scan, totals.unread_folders);
    let inside = format!("{}/", folder.trim_end_matches('/'));
    let short_path = |path: &str| match path.strip_prefix(&inside) {
        Some(rest) => rest.to_owned(),
        None if path == folder => ".".to_owned(),
        None => path.to_owned(),
    };
    let folders = survey.worst_folders().into_iter().take(WORST_FOLDERS);
    page.add_files(&FileGauges {
        all: totals.live,
        small_files: totals.small_files,
        small_size: totals.small_size,
        arrivals: Some(survey.arrivals_per_minute(report.now)),
        last_arrival: survey.last_arrival(),
        dead: None,
        folders: folders
            .map(|own| (short_path(&own.path), own.small_files))
            .collect(),
    });
    for check in worst_of_each_limit(report.limits) {
        page.add_limit(check, scan.is_stale);
    }
    page.add("datasets", "Datasets in the lake.", &[], survey.rows.len());
    let help = "Datasets whose figures are missing, old or too low.";
    page.add("unreadable_datasets", help, &[], totals.unread_datasets);

    let exceeded = report.limits.iter().filter(|check| check.is_exceeded());
    let exceeded: HashSet<(&str, &str)> = exceeded
        .filter_map(|check| Some((check.dataset.as_deref()?, check.flag)))
        .collect();
    let mut flags: Vec<&str> = report.limits.iter().map(|check| check.flag).collect();
    flags.sort_unstable();
    flags.dedup();
    let exceeds = |row: &Row, flag: &str| exceeded.contains(&(row.place().path.as_str(), flag));
    let mut rows: Vec<&Row> = survey.rows.iter().collect();
    rows.sort_by_key(|row| {
        (
            !flags.iter().any(|flag| exceeds(row, flag)),
            row.problem().is_none(),
        )
    });
    let mut labels = HashSet::new();
    for row in rows.into_iter().take(WORST_DATASETS) {
        let dataset = label("dataset", &row.place().name);
        // Two names can be the same once escaped.
        if !labels.insert(dataset.clone()) {
            continue;
        }
        add_dataset(row, std::slice::from_ref(&dataset), report.now, &mut page);
        for flag in flags.iter().filter(|flag| exceeds(row, flag)) {
            let labels = [
                dataset.clone(),
                label("limit", flag.trim_start_matches('-')),
            ];
            page.add(
                "dataset_limit_exceeded",
                "1 for each limit that a dataset exceeds.",
                &labels,
                1,
            );
        }
    }
    page.write(out)
}

fn add_dataset(row: &Row, labels: &[String], now: u32, page: &mut Page) {
    let help =
        "1 if the dataset was read whole. At 0, its other figures are missing, old or too low.";
    page.add(
        "dataset_scan_success",
        help,
        labels,
        u8::from(row.problem().is_none()),
    );
    let Some(figures) = row.figures() else { return };
    let counts = &figures.counts;
    page.add(
        "dataset_files",
        "A dataset's live files.",
        labels,
        figures.live.files,
    );
    page.add(
        "dataset_size_bytes",
        "The size of its live files.",
        labels,
        figures.live.bytes,
    );
    page.add(
        "dataset_small_files",
        "Its live files below the small size.",
        labels,
        counts.small.files,
    );
    if let Some(saved) = figures.saved {
        page.add(
            "dataset_files_saved",
            "How many fewer files compacting it would leave.",
            labels,
            saved,
        );
    }
    if counts.knows_arrivals() {
        let help = "Files that came to it in the last minute.";
        page.add(
            "dataset_arrivals_per_minute",
            help,
            labels,
            counts.arrivals_per_minute(now),
        );
    }
}

/// For each limit and reader, the check that stands worst.
fn worst_of_each_limit(checks: &[LimitCheck]) -> impl Iterator<Item = &LimitCheck> {
    let badness = |check: &LimitCheck| {
        (
            check.is_exceeded(),
            check.state != LimitState::Within,
            check.value,
        )
    };
    let mut worst = BTreeMap::new();
    for check in checks {
        let reader = check.reader.map(Reader::name);
        let known = worst.entry((check.flag, reader)).or_insert(check);
        if badness(check) > badness(known) {
            *known = check;
        }
    }
    worst.into_values()
}
