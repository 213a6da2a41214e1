//! Metrics in Prometheus's text format. Their number does not grow with the files.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{Result, Write};

use crate::answer::analysis::{Amount, Analysis, LimitCheck, LimitState, ReaderResult};
use crate::support::text::is_unprintable;

const WORST_FOLDERS: usize = 10;

pub struct Metrics<'a> {
    /// The path or the listing, as the user gave it. It keeps the series of several inputs apart.
    pub title: &'a str,
    pub analysis: &'a Analysis,
    pub limits: &'a [LimitCheck],
    /// Whether the last look at the input failed, so that the analysis is of an earlier one.
    pub is_stale: bool,
    /// When every folder was last read, in seconds since 1970.
    pub last_good_scan: Option<u32>,
    pub now: u32,
}

pub fn write(metrics: &Metrics, out: &mut impl Write) -> Result<()> {
    let mut page = Page {
        common_label: label("path", metrics.title),
        gauges: vec![],
    };
    add_scan(metrics, &mut page);
    add_files(metrics, &mut page);
    add_folders(metrics.analysis, &mut page);
    for result in metrics.analysis.results() {
        add_plan(result, &mut page);
    }
    for check in metrics.limits {
        add_limit(check, metrics.is_stale, &mut page);
    }
    for Gauge { name, help, series } in page.gauges {
        writeln!(out, "# HELP splitscope_{name} {help}")?;
        writeln!(out, "# TYPE splitscope_{name} gauge")?;
        for labels_and_value in series {
            writeln!(out, "splitscope_{name}{labels_and_value}")?;
        }
    }
    Ok(())
}

fn add_scan(metrics: &Metrics, page: &mut Page) {
    let unread = metrics.analysis.counts.unread_folders;
    let help = "1 if the last scan read every folder. At 0, the other figures are old or too low.";
    let is_good = !metrics.is_stale && unread == 0;
    page.add("scan_success", help, &[], u8::from(is_good));
    let help = "When every folder was last read; 0 if never.";
    let time = metrics.last_good_scan.unwrap_or(0);
    page.add("last_good_scan_timestamp_seconds", help, &[], time);
    let help = "Folders whose contents are unknown.";
    page.add("unreadable_folders", help, &[], unread);
}

fn add_files(metrics: &Metrics, page: &mut Page) {
    let analysis = metrics.analysis;
    let all = analysis.tree.data;
    let counts = &analysis.counts;
    page.add("files", "Data files.", &[], all.files);
    page.add("size_bytes", "The size of the data files.", &[], all.bytes);
    let help = "Data files below the small size.";
    page.add("small_files", help, &[], counts.small.files);
    let help = "The size below which a file is small.";
    page.add("small_size_bytes", help, &[], analysis.small_size());
    if counts.knows_arrivals() {
        let arrivals = counts.arrivals_per_minute(metrics.now);
        let help = "Files that came in the last minute.";
        page.add("arrivals_per_minute", help, &[], arrivals);
    }
    if let Some(times) = counts.arrival_times {
        let help = "When the newest file came.";
        page.add("last_arrival_timestamp_seconds", help, &[], times.last);
    }
    if let Some(dead) = counts.dead {
        // A lower bound has names of its own, so that no alert takes it for the count.
        let (files, bytes) = if dead.at_least {
            ("dead_files_at_least", "dead_bytes_at_least")
        } else {
            ("dead_files", "dead_bytes")
        };
        let help = "Files that the table has removed but not yet deleted.";
        page.add(files, help, &[], dead.totals.files);
        page.add(bytes, "The size of the dead files.", &[], dead.totals.bytes);
    }
}

fn add_folders(analysis: &Analysis, page: &mut Page) {
    let mut labels = HashSet::new();
    for count in analysis.counts.with_small_files.iter().take(WORST_FOLDERS) {
        let folder = label("folder", &count.short_path(&analysis.tree));
        // Two names can be the same once escaped, and Prometheus refuses a series that comes twice.
        if labels.insert(folder.clone()) {
            let help = "Small files directly in each of the ten worst folders.";
            page.add("folder_small_files", help, &[folder], count.small.files);
        }
    }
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

fn add_limit(check: &LimitCheck, is_stale: bool, page: &mut Page) {
    let mut labels = vec![label("limit", check.flag.trim_start_matches('-'))];
    if let Some(reader) = check.reader {
        labels.push(label("api", reader.name()));
    }
    let help = "The most that a limit allows.";
    page.add("limit_threshold", help, &labels, check.threshold);
    if let Some(value) = check.value {
        let value = match value {
            Amount::Ratio(f64::INFINITY) => "+Inf".to_owned(),
            _ => value.to_string(),
        };
        page.add(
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
        page.add("limit_state", help, &labels, u8::from(current == state));
        labels.pop();
    }
}

/// The format wants all series of one name to stand together.
struct Page {
    common_label: String,
    gauges: Vec<Gauge>,
}

struct Gauge {
    name: &'static str,
    help: &'static str,
    series: Vec<String>,
}

impl Page {
    fn add(&mut self, name: &'static str, help: &'static str, own: &[String], value: impl Display) {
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
fn label(name: &str, value: &str) -> String {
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
