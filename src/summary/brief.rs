//! What is left of a reader's result once its plan, which can be large, is dropped.

use super::qualifier::Qualifier;
use super::reader_result::{PlanSummary, ReaderResult, first_error};
use crate::contents::RowsUnknown;
use crate::explain::Evenness;
use crate::findings::Finding;
use crate::listing::FileTotals;
use crate::plan::{NoPlan, Stats};
use crate::settings::Reader;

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
