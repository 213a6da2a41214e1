//! The objects that several JSON documents share. Scripts rely on their fields, so they are kept apart from the
//! internal types.

use serde::Serialize;

use crate::answer::analysis::{LimitCheck, Qualifier, ReaderResult, Trials};
use crate::answer::findings::{Finding, FindingKind, Severity};
use crate::spark::files::FileTotals;
use crate::spark::plan::{FailureKind, NoPlan, Stats};
use crate::spark::settings::Reader;

/// A reader's count, or why it has none.
#[derive(PartialEq, Serialize)]
pub(super) struct BriefJson {
    api: &'static str,
    partition_count: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<ErrorJson>,
}

impl BriefJson {
    pub fn of(result: &ReaderResult) -> Self {
        Self {
            api: result.reader.name(),
            partition_count: result.partition_count(),
            error: result.no_plan().map(ErrorJson::of),
        }
    }
}

#[derive(PartialEq, Serialize)]
struct ErrorJson {
    message: String,
    #[serde(rename = "cure")]
    remedy: String,
    spark_fails: bool,
    kind: Option<FailureKind>,
}

impl ErrorJson {
    fn of(no_plan: &NoPlan) -> Self {
        Self {
            message: no_plan.message().to_owned(),
            remedy: no_plan.remedy().to_owned(),
            spark_fails: no_plan.is_spark_failure(),
            kind: no_plan.failure().map(|failure| failure.kind),
        }
    }
}

#[derive(PartialEq, Serialize)]
pub(super) struct SizesJson {
    min: u64,
    median: u64,
    max: u64,
    skew: f64,
}

impl SizesJson {
    pub fn of(stats: &Stats) -> Self {
        Self {
            min: stats.min,
            median: stats.median,
            max: stats.max,
            skew: stats.skew,
        }
    }
}

#[derive(PartialEq, Serialize)]
pub(super) struct TotalsJson {
    pub files: u64,
    pub bytes: u64,
}

impl TotalsJson {
    pub fn of(totals: FileTotals) -> Self {
        Self {
            files: totals.files,
            bytes: totals.bytes,
        }
    }
}

#[derive(PartialEq, Serialize)]
pub(super) struct FindingJson {
    kind: FindingKind,
    severity: Severity,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    #[serde(flatten)]
    touched: Option<TotalsJson>,
}

impl FindingJson {
    pub fn of(finding: &Finding) -> Self {
        let touches_files = finding.touched.files > 0;
        Self {
            kind: finding.kind,
            severity: finding.severity,
            message: finding.message.clone(),
            path: finding.path.clone(),
            touched: touches_files.then(|| TotalsJson::of(finding.touched)),
        }
    }

    pub fn all(findings: &[Finding]) -> Vec<Self> {
        findings.iter().map(Self::of).collect()
    }
}

#[derive(PartialEq, Serialize)]
pub(super) struct LimitJson {
    limit: &'static str,
    api: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dataset: Option<String>,
    message: String,
}

impl LimitJson {
    pub fn all(limits: &[LimitCheck], is_wanted: fn(&LimitCheck) -> bool) -> Vec<Self> {
        let json_of = |check: &LimitCheck| Self {
            limit: check.flag,
            api: check.reader.map(Reader::name),
            dataset: check.dataset.clone(),
            message: check.message(),
        };
        let wanted = limits.iter().filter(|check| is_wanted(check));
        wanted.map(json_of).collect()
    }
}

#[derive(PartialEq, Serialize)]
pub(super) struct QualifierJson {
    #[serde(flatten)]
    range: RangeJson,
    message: String,
}

#[derive(PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum RangeJson {
    Cores {
        min_cores: u64,
        max_cores: Option<u64>,
        complete: bool,
    },
    Master {
        other_is_local: bool,
        other_partitions: usize,
    },
    Replicas(TrialsJson),
    ListingOrder(TrialsJson),
    ManifestOrder(TrialsJson),
}

#[derive(PartialEq, Serialize)]
struct TrialsJson {
    min_partitions: usize,
    max_partitions: usize,
    trials: u64,
}

impl TrialsJson {
    fn of(trials: &Trials) -> Self {
        Self {
            min_partitions: trials.fewest,
            max_partitions: trials.most,
            trials: trials.count,
        }
    }
}

impl QualifierJson {
    fn of(qualifier: &Qualifier) -> Self {
        let range = match qualifier {
            Qualifier::Cores(range) => RangeJson::Cores {
                min_cores: range.fewest,
                max_cores: range.most,
                complete: range.is_complete,
            },
            Qualifier::Master(other) => RangeJson::Master {
                other_is_local: other.is_local,
                other_partitions: other.partitions,
            },
            Qualifier::Replicas(trials) => RangeJson::Replicas(TrialsJson::of(trials)),
            Qualifier::ListingOrder(trials) => RangeJson::ListingOrder(TrialsJson::of(trials)),
            Qualifier::ManifestOrder(trials) => RangeJson::ManifestOrder(TrialsJson::of(trials)),
        };
        let message = qualifier.full();
        Self { range, message }
    }

    pub fn all(qualifiers: &[Qualifier]) -> Vec<Self> {
        qualifiers.iter().map(Self::of).collect()
    }
}
