//! The report for programs. These types are the promise to scripts, and are kept apart from the internal ones.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{Records, Report, records_of};
use crate::explain::{self, Provenance};
use crate::findings::Finding;
use crate::listing::Dataset;
use crate::monitor::{Census, Compaction, Effect, HISTOGRAM_BOUNDS};
use crate::plan::{Failure, Plan, Stats};
use crate::summary::{Breach, Outcome};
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
    let (answer, dataset) = (report.answer, &*report.answer.dataset);
    let provenance = Provenance::of(dataset, &answer.settings);
    let mut summary = json!({
        "spark_version": answer.settings.version.name(),
        "cores": answer.settings.cores(),
        "simulated": answer.is_simulated(),
        "assumed": provenance.assumed,
        "files": dataset.data.files,
        "bytes": dataset.data.bytes,
        "small_size": answer.small_size(),
        "small_files": answer.small.files,
        "limits_exceeded": breaches(report.breaches),
    });
    if let Some((census, compaction)) = &report.small_files {
        summary["monitor"] = monitor(dataset, census, compaction);
    }
    let plans = Streamed(|| {
        report.outcomes().map(|(outcome, records)| {
            let plan = outcome.planned().map(|planned| &planned.plan);
            let log =
                move |plan: &'_ Plan, step| explain::step(dataset, &answer.settings, plan, step);
            PlanJson {
                summary: plan_summary(outcome, answer.settings.cores()),
                log: plan.filter(|_| report.shows_log).map(|plan| {
                    Streamed(move || plan.steps().iter().map(move |&step| log(plan, step)))
                }),
                partitions: Streamed(move || {
                    plan.into_iter()
                        .flat_map(move |plan| partitions(dataset, plan, records))
                }),
            }
        })
    });
    write_line(out, &Document { summary, plans })
}

fn partitions<'a>(
    dataset: &'a Dataset,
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
                    path: dataset.full_path(plan.file(chunk)),
                    offset: chunk.offset,
                    length: chunk.length,
                })
            }),
            hosts: plan.hosts(partition),
            records: records.map(|_| records_of(records, partition)),
        })
}

pub(super) fn brief(outcome: &Outcome) -> Value {
    let mut brief =
        json!({ "api": outcome.reader.name(), "partition_count": outcome.partition_count() });
    if let Err(Failure {
        message,
        cure,
        is_refusal,
        ..
    }) = &outcome.result
    {
        brief["error"] = json!({ "message": message, "cure": cure, "spark_fails": !is_refusal });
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

fn plan_summary(outcome: &Outcome, cores: i64) -> Value {
    let mut summary = brief(outcome);
    if let Some(planned) = outcome.planned() {
        let (plan, stats) = (&planned.plan, &planned.stats);
        summary["read"] =
            json!({ "files": plan.selection.files.len(), "bytes": plan.selection.bytes });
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

fn monitor(dataset: &Dataset, census: &Census, compaction: &Compaction) -> Value {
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
            "path": dataset.full_path(dataset.listing.folder(count.folder).entry),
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
