//! One reader's plan, or why it has none, with its findings.

use std::sync::Arc;

use super::qualifier::Qualifier;
use super::write_forecast::WriteForecast;
use crate::answer::explanation::{self, Evenness};
use crate::answer::findings::{Finding, Severity};
use crate::input::rows::{PlanRows, RowIndex, RowsUnknown};
use crate::spark::files::FileTotals;
use crate::spark::plan::{NoPlan, Plan, Stats};
use crate::spark::settings::Reader;
use crate::support::text::plural;

/// A plan with what is said of it. Some of that takes a pass over the files, for which a frame has no time.
pub struct PlanSummary {
    pub plan: Plan,
    pub stats: Stats,
    pub rows: Result<PlanRows, RowsUnknown>,
    /// The row groups behind `rows`, where the format has them.
    pub row_index: Option<Arc<RowIndex>>,
    /// The files that the reader skips, apart from markers, checksums and empty ones.
    pub left_out: FileTotals,
    /// The files in the folders that the `where` clause rules out.
    pub pruned: FileTotals,
    pub qualifiers: Vec<Qualifier>,
    /// How the formula led to this count.
    pub why: String,
    /// What to change for another count.
    pub what_to_change: String,
    /// With `--partition-by`.
    pub write: Option<Box<WriteForecast>>,
}

impl PlanSummary {
    pub fn evenness(&self) -> Evenness {
        Evenness::of(&self.plan, self.stats, self.rows.as_ref().ok())
    }

    /// The least, median and most, and the skew: in rows where all are known, and else in bytes.
    pub fn spread(&self) -> String {
        let by_rows = self.rows.as_ref().ok().and_then(explanation::row_spread);
        by_rows.unwrap_or_else(|| explanation::size_spread(&self.stats, self.evenness()))
    }

    /// A clause that completes "Rows are unknown:". `None` where every partition's are known.
    pub fn why_rows_are_unknown(&self) -> Option<String> {
        explanation::why_rows_are_unknown(self.rows.as_ref(), self.row_index.as_deref())
    }

    /// Why there is no skew to show, where there is none.
    pub fn unknown_evenness_note(&self) -> Option<String> {
        if self.evenness() != Evenness::Unknown {
            return None;
        }
        Some(format!(
            "Rows are unknown: {}. Files are split, so tasks of equal size may be uneven, or empty.",
            self.why_rows_are_unknown()?
        ))
    }

    /// What the `where` clause did, in sentences. Empty without a clause.
    pub fn filter_notes(&self) -> Vec<String> {
        let outcome = explanation::FilterOutcome::of(&self.plan);
        outcome.map_or(vec![], |outcome| outcome.full(self.pruned))
    }

    /// `None` unless the count is known, and is one number.
    pub fn rows_in(&self, partition: usize) -> Option<u64> {
        self.rows.as_ref().ok()?.by_partition[partition]?.exact()
    }
}

pub struct ReaderResult {
    pub reader: Reader,
    pub result: Result<PlanSummary, NoPlan>,
    /// The worst first.
    pub findings: Vec<Finding>,
}

impl ReaderResult {
    pub fn summary(&self) -> Option<&PlanSummary> {
        self.result.as_ref().ok()
    }

    pub fn no_plan(&self) -> Option<&NoPlan> {
        self.result.as_ref().err()
    }

    pub fn partition_count(&self) -> Option<usize> {
        Some(self.summary()?.stats.count)
    }

    pub fn qualifiers(&self) -> &[Qualifier] {
        self.summary().map_or(&[], |summary| &summary.qualifiers)
    }

    /// What breaks the job although there is a plan.
    pub fn job_failure(&self) -> Option<&Finding> {
        self.summary()?;
        first_error(&self.findings)
    }

    /// For `--api all`, where some readers are bound to be for another format, which must raise no alarm.
    pub(super) fn excuse_if_unsuited(&mut self) {
        for finding in &mut self.findings {
            finding.lower_if_reader_is_unsuited();
        }
        self.findings.sort_by_key(Finding::rank);
    }

    /// `textFile 6 partitions`. Scripts read the count, so it has no commas.
    pub fn headline(&self) -> String {
        let name = self.reader.name();
        match &self.result {
            Ok(summary) => {
                let count = summary.stats.count as u64;
                format!("{name} {count} partition{}", plural(count))
            }
            Err(no_plan) if no_plan.is_spark_failure() => format!("{name} fails"),
            Err(_) => format!("{name} not planned"),
        }
    }

    /// `read.csv 8 partitions (assuming 2 cores; same for 1–8)`.
    pub fn qualified_headline(&self) -> String {
        let mut parts = vec![self.headline()];
        for qualifier in self.qualifiers() {
            parts.push(format!("({})", qualifier.short()));
        }
        parts.join(" ")
    }
}

fn first_error(findings: &[Finding]) -> Option<&Finding> {
    findings
        .iter()
        .find(|finding| finding.severity == Severity::Error)
}

/// What is left of a reader's result once its plan, which can be large, is dropped.
#[derive(Clone)]
pub struct ReaderBrief {
    pub reader: Reader,
    pub figures: Result<PlanFigures, NoPlan>,
    /// The worst first.
    pub findings: Vec<Finding>,
}

#[derive(Clone)]
pub struct PlanFigures {
    pub stats: Stats,
    pub evenness: Evenness,
    /// Why the skew cannot be held against a limit, if it cannot.
    pub why_skew_is_unknown: Option<String>,
    pub read: FileTotals,
    pub left_out: FileTotals,
    pub qualifiers: Vec<Qualifier>,
    pub what_to_change: String,
}

impl ReaderBrief {
    pub fn of(result: &ReaderResult) -> Self {
        let figures = match &result.result {
            Ok(summary) => Ok(PlanFigures {
                stats: summary.stats,
                evenness: summary.evenness(),
                why_skew_is_unknown: why_skew_is_unknown(summary),
                read: FileTotals {
                    files: summary.plan.inputs.files.len() as u64,
                    bytes: summary.plan.inputs.bytes,
                },
                left_out: summary.left_out,
                qualifiers: summary.qualifiers.clone(),
                what_to_change: summary.what_to_change.clone(),
            }),
            Err(no_plan) => Err(no_plan.clone()),
        };
        Self {
            reader: result.reader,
            figures,
            findings: result.findings.clone(),
        }
    }

    pub fn qualifiers(&self) -> &[Qualifier] {
        match &self.figures {
            Ok(figures) => &figures.qualifiers,
            Err(_) => &[],
        }
    }

    /// What breaks the job although there is a plan.
    pub fn job_failure(&self) -> Option<&Finding> {
        self.figures.as_ref().ok()?;
        first_error(&self.findings)
    }

    /// Why the reader fails, or else what to change for another count.
    pub fn remark(&self) -> String {
        if let Some(finding) = self.job_failure() {
            return finding.message.clone();
        }
        match &self.figures {
            Ok(figures) => figures.what_to_change.clone(),
            Err(no_plan) => no_plan.cause_and_remedy(),
        }
    }
}

/// Bytes stand in for rows only where no row is counted at all. Otherwise one failed read would change the measure.
fn why_skew_is_unknown(summary: &PlanSummary) -> Option<String> {
    let counts_no_rows = matches!(
        summary.rows,
        Err(RowsUnknown::NotAskedFor | RowsUnknown::OnlyListed | RowsUnknown::NotForThisReader)
    );
    if counts_no_rows && summary.evenness() != Evenness::Unknown {
        return None;
    }
    summary.why_rows_are_unknown()
}
