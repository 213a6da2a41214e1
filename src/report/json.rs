//! The report for programs. These types are the promise to scripts, and are kept apart from the internal ones.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{Records, Report, records_of};
use crate::explain::{self, Provenance};
use crate::findings::Finding;
use crate::listing::InputTree;
use crate::monitor::{Census, Compaction, Effect, HISTOGRAM_BOUNDS};
use crate::plan::{Plan, Stats};
use crate::summary::{Breach, ReaderResult};
use crate::text::is_unprintable;

/// One line of JSON, with nothing in it that a terminal would act on.
pub(super) fn write_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(
        &mut *out,
        TerminalSafe,
    ))?;
    writeln!(out)
}

struct TerminalSafe;

impl serde_json::ser::Formatter for TerminalSafe {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        if fragment.bytes().all(|byte| byte < 0x7f) {
            return out.write_all(fragment.as_bytes());
        }
        fragment.chars().try_for_each(|c| {
            if is_unprintable(c) {
                write!(out, "\\u{:04x}", u32::from(c))
            } else {
                write!(out, "{c}")
            }
        })
    }
}

/// An array that is made as it is written, so that a million partitions are never held.
struct Streamed<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

#[derive(Serialize)]
struct Document<Plans> {
    #[serde(flatten)]
    summary: Value,
    plans: Plans,
}

#[derive(Serialize)]
struct PlanJson<Partitions, Log> {
    #[serde(flatten)]
    summary: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    log: Option<Log>,
    partitions: Partitions,
}

#[derive(Serialize)]
struct PartitionJson<'a, Chunks> {
    bytes: u64,
    chunks: Chunks,
    hosts: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    records: Option<Option<u64>>,
}

#[derive(Serialize)]
struct ChunkJson {
    path: String,
    offset: u64,
    length: u64,
}

pub fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let (analysis, tree) = (report.analysis, &*report.analysis.tree);
    let provenance = Provenance::of(tree, &analysis.settings);
    let mut summary = json!({
        "spark_version": analysis.settings.version.name(),
        "cores": analysis.settings.cores(),
        "simulated": analysis.is_simulated(),
        "assumed": provenance.assumed,
        "files": tree.data.files,
        "bytes": tree.data.bytes,
        "small_size": analysis.small_size(),
        "small_files": analysis.small.files,
        "limits_exceeded": breaches(report.breaches),
    });
    if let Some((census, compaction)) = &report.small_files {
        summary["monitor"] = monitor(tree, census, compaction);
    }
    let plans = Streamed(|| {
        report.outcomes().map(|(outcome, records)| {
            let plan = outcome.planned().map(|planned| &planned.plan);
            let log =
                move |plan: &'_ Plan, step| explain::step(tree, &analysis.settings, plan, step);
            PlanJson {
                summary: plan_summary(outcome, analysis.settings.cores()),
                log: plan.filter(|_| report.shows_log).map(|plan| {
                    Streamed(move || plan.steps().iter().map(move |&step| log(plan, step)))
                }),
                partitions: Streamed(move || {
                    plan.into_iter()
                        .flat_map(move |plan| partitions(tree, plan, records))
                }),
            }
        })
    });
    write_line(out, &Document { summary, plans })
}

fn partitions<'a>(
    tree: &'a InputTree,
    plan: &'a Plan,
    records: Option<&'a Records>,
) -> impl Iterator<Item = impl Serialize> {
    plan.sizes()
        .iter()
        .enumerate()
        .map(move |(partition, &bytes)| PartitionJson {
            bytes,
            chunks: Streamed(move || {
                plan.chunks(partition).map(|chunk| ChunkJson {
                    path: tree.full_path(plan.file(chunk)),
                    offset: chunk.offset,
                    length: chunk.length,
                })
            }),
            hosts: plan.hosts(partition),
            records: records.map(|_| records_of(records, partition)),
        })
}

pub(super) fn brief(outcome: &ReaderResult) -> Value {
    let mut brief =
        json!({ "api": outcome.reader.name(), "partition_count": outcome.partition_count() });
    if let Err(no_plan) = &outcome.result {
        brief["error"] = json!({ "kind": no_plan.failure().map(|failure| failure.kind), "message": no_plan.message(), "cure": no_plan.remedy(), "spark_fails": no_plan.is_spark_failure() });
    }
    brief
}

pub(super) fn sizes(stats: &Stats) -> Value {
    json!({ "min": stats.min, "median": stats.median, "max": stats.max, "skew": stats.skew })
}

pub(super) fn breaches(breaches: &[Breach]) -> Value {
    let one = |Breach {
                   flag,
                   reader,
                   message,
               }: &Breach| json!({ "limit": flag, "api": reader.map(|reader| reader.name()), "message": message });
    breaches.iter().map(one).collect()
}

fn plan_summary(outcome: &ReaderResult, cores: i64) -> Value {
    let mut summary = brief(outcome);
    if let Some(planned) = outcome.planned() {
        let (plan, stats) = (&planned.plan, &planned.stats);
        summary["read"] = json!({ "files": plan.inputs.files.len(), "bytes": plan.inputs.bytes });
        summary["left_out"] =
            json!({ "files": planned.left_out.files, "bytes": planned.left_out.bytes });
        summary["sizes"] = sizes(stats);
        summary["waves"] = stats.waves(cores).into();
        summary["formula"] = explain::formula(plan).into();
        summary["why"] = planned.why.as_str().into();
        summary["binds"] = planned.binds.as_str().into();
    }
    summary["findings"] = findings(&outcome.findings);
    summary
}

pub(super) fn findings(findings: &[Finding]) -> Value {
    let one = |finding: &Finding| {
        let mut one = json!({ "kind": finding.kind, "severity": finding.severity.name(), "message": finding.message });
        if let Some(path) = &finding.path {
            one["path"] = path.as_str().into();
        }
        if finding.touched.files > 0 {
            (one["files"], one["bytes"]) =
                (finding.touched.files.into(), finding.touched.bytes.into());
        }
        one
    };
    findings.iter().map(one).collect()
}

fn monitor(tree: &InputTree, census: &Census, compaction: &Compaction) -> Value {
    let effect = |Effect { files, partitions }: &Effect| {
        json!({
            "files": files[0],
            "files_after": files[1],
            "partitions": partitions[0],
            "partitions_after": partitions[1],
        })
    };
    let folders = census.by_small_files.iter().map(|count| {
        json!({
            "path": tree.full_path(tree.listing.folder(count.folder).entry),
            "small_files": count.small.files,
            "growth": count.growth,
            "compaction": compaction.folders.get(&count.folder).map(effect),
        })
    });
    let histogram = census
        .histogram
        .iter()
        .enumerate()
        .map(|(bar, files)| json!({ "below": HISTOGRAM_BOUNDS.get(bar), "files": files }));
    json!({
        "histogram": histogram.collect::<Value>(),
        "compact_size": compaction.target,
        "compaction": effect(&compaction.total),
        "folders": folders.collect::<Value>(),
    })
}
