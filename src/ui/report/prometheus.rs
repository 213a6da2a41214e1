//! Metrics in Prometheus's text format. Their number does not grow with the files.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{Result, Write};

use crate::answer::analysis::{Amount, Analysis, LimitCheck, LimitState, ReaderResult};
use crate::spark::files::FileTotals;
use crate::spark::files::table_log::DeadFiles;
use crate::support::text::is_unprintable;

pub(super) const WORST_FOLDERS: usize = 10;

pub struct Metrics<'a> {
    /// The path or the listing, as the user gave it. It keeps the series of several inputs apart.
    pub title: &'a str,
    pub analysis: &'a Analysis,
    pub limits: &'a [LimitCheck],
    pub scan: ScanState,
    pub now: u32,
}

#[derive(Clone, Copy)]
pub struct ScanState {
    /// Whether the last look at the input failed, so that the figures are of an earlier one.
    pub is_stale: bool,
    /// When every folder was last read, in seconds since 1970.
    pub last_good: Option<u32>,
}

/// What is told of the files of any input.
pub(super) struct FileGauges {
    pub all: FileTotals,
    pub small_files: u64,
    pub small_size: u64,
    /// In the last minute.
    pub arrivals: Option<u64>,
    pub last_arrival: Option<u32>,
    pub dead: Option<DeadFiles>,
    /// The short paths of the worst folders, each with its small files.
    pub folders: Vec<(String, u64)>,
}

pub fn write(metrics: &Metrics, out: &mut impl Write) -> Result<()> {
    let analysis = metrics.analysis;
    let counts = &analysis.counts;
    let mut page = Page::new(metrics.title);
    page.add_scan(metrics.scan, counts.unread_folders);
    let folders = counts.with_small_files.iter().take(WORST_FOLDERS);
    page.add_files(&FileGauges {
        all: analysis.tree.data,
        small_files: counts.small.files,
        small_size: analysis.small_size(),
        arrivals: counts
            .knows_arrivals()
            .then(|| counts.arrivals_per_minute(metrics.now)),
        last_arrival: counts.arrival_times.map(|times| times.last),
        dead: counts.dead,
        folders: folders
            .map(|count| (count.short_path(&analysis.tree), count.small.files))
            .collect(),
    });
    for result in analysis.results() {
        add_plan(result, &mut page);
    }
    for check in metrics.limits {
        page.add_limit(check, metrics.scan.is_stale);
    }
    page.write(out)
}

fn add_plan(result: &ReaderResult, page: &mut Page) {
    let api = &[label("api", result.reader.name())];
    let succeeds = result.summary().is_some() && result.job_failure().is_none();
    let help = "1 if the reader has a plan, and nothing is known that fails its job.";
    page.add("plan_success", help, api, u8::from(succeeds));
    let Some(summary) = result.summary() else {
        return;
    };
    let help = "Partitions that Spark makes.";
    page.add("partitions", help, api, summary.stats.count);
    if let Some(index) = &summary.row_index {
        let help = "Files whose footers were not fetched or could not be read, and may be damaged.";
        page.add(
            "unchecked_files",
            help,
            api,
            index.beyond_limit + index.unreadable,
        );
    }
    if let Ok(rows) = &summary.rows
        && rows.unknown == 0
    {
        page.add("empty_tasks", "Tasks that get no rows.", api, rows.empty);
    }
}

/// The format wants all series of one name to stand together.
pub(super) struct Page {
    common_label: String,
    gauges: Vec<Gauge>,
}

struct Gauge {
    name: &'static str,
    help: &'static str,
    series: Vec<String>,
}

impl Page {
    pub fn new(title: &str) -> Self {
        Self {
            common_label: label("path", title),
            gauges: vec![],
        }
    }

    pub fn write(self, out: &mut impl Write) -> Result<()> {
        for Gauge { name, help, series } in self.gauges {
            writeln!(out, "# HELP splitscope_{name} {help}")?;
            writeln!(out, "# TYPE splitscope_{name} gauge")?;
            for labels_and_value in series {
                writeln!(out, "splitscope_{name}{labels_and_value}")?;
            }
        }
        Ok(())
    }

    pub fn add_scan(&mut self, scan: ScanState, unread_folders: u64) {
        let help =
            "1 if the last scan read every folder. At 0, the other figures are old or too low.";
        let is_good = !scan.is_stale && unread_folders == 0;
        self.add("scan_success", help, &[], u8::from(is_good));
        let help = "When every folder was last read; 0 if never.";
        let time = scan.last_good.unwrap_or(0);
        self.add("last_good_scan_timestamp_seconds", help, &[], time);
        let help = "Folders whose contents are unknown.";
        self.add("unreadable_folders", help, &[], unread_folders);
    }

    pub fn add_files(&mut self, files: &FileGauges) {
        self.add("files", "Data files.", &[], files.all.files);
        self.add(
            "size_bytes",
            "The size of the data files.",
            &[],
            files.all.bytes,
        );
        let help = "Data files below the small size.";
        self.add("small_files", help, &[], files.small_files);
        let help = "The size below which a file is small.";
        self.add("small_size_bytes", help, &[], files.small_size);
        if let Some(arrivals) = files.arrivals {
            let help = "Files that came in the last minute.";
            self.add("arrivals_per_minute", help, &[], arrivals);
        }
        if let Some(time) = files.last_arrival {
            let help = "When the newest file came.";
            self.add("last_arrival_timestamp_seconds", help, &[], time);
        }
        if let Some(dead) = files.dead {
            // A lower bound has names of its own, so that no alert takes it for the count.
            let (files, bytes) = if dead.at_least {
                ("dead_files_at_least", "dead_bytes_at_least")
            } else {
                ("dead_files", "dead_bytes")
            };
            let help = "Files that the table has removed but not yet deleted.";
            self.add(files, help, &[], dead.totals.files);
            self.add(bytes, "The size of the dead files.", &[], dead.totals.bytes);
        }
        let mut labels = HashSet::new();
        for (path, small_files) in &files.folders {
            let folder = label("folder", path);
            // Two names can be the same once escaped, and Prometheus refuses a series that comes twice.
            if labels.insert(folder.clone()) {
                let help = "Small files directly in each of the ten worst folders.";
                self.add("folder_small_files", help, &[folder], small_files);
            }
        }
    }

    pub fn add_limit(&mut self, check: &LimitCheck, is_stale: bool) {
        let mut labels = vec![label("limit", check.flag.trim_start_matches('-'))];
        if let Some(reader) = check.reader {
            labels.push(label("api", reader.name()));
        }
        let help = "The most that a limit allows.";
        self.add("limit_threshold", help, &labels, check.threshold);
        if let Some(value) = check.value {
            let value = match value {
                Amount::Ratio(f64::INFINITY) => "+Inf".to_owned(),
                _ => value.to_string(),
            };
            self.add(
                "limit_value",
                "What a limit is held against.",
                &labels,
                value,
            );
        }
        // Old figures cannot show that a limit is still met.
        let current = match check.state {
            LimitState::Within if is_stale => LimitState::Unknown,
            state => state,
        };
        for (name, state) in [
            ("within", LimitState::Within),
            ("exceeded", LimitState::Exceeded),
            ("unknown", LimitState::Unknown),
        ] {
            labels.push(label("state", name));
            let help = "1 for the state that a limit is in.";
            self.add("limit_state", help, &labels, u8::from(current == state));
            labels.pop();
        }
    }

    pub fn add(
        &mut self,
        name: &'static str,
        help: &'static str,
        own: &[String],
        value: impl Display,
    ) {
        let labels = [std::slice::from_ref(&self.common_label), own].concat();
        let line = format!("{{{}}} {value}", labels.join(","));
        match self.gauges.iter_mut().find(|gauge| gauge.name == name) {
            Some(gauge) => gauge.series.push(line),
            None => self.gauges.push(Gauge {
                name,
                help,
                series: vec![line],
            }),
        }
    }
}

/// The format has only three escapes. What else a terminal would act on is spelled out, as on the screen.
pub(super) fn label(name: &str, value: &str) -> String {
    let mut text = format!("{name}=\"");
    for c in value.chars() {
        match c {
            '\\' | '"' | '\n' => text.extend(c.escape_default()),
            _ if is_unprintable(c) => {
                text.push('\\');
                text.extend(c.escape_default());
            }
            _ => text.push(c),
        }
    }
    text + "\""
}
