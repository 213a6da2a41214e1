//! What will go wrong, or not as meant, though Spark says nothing. `docs/findings.md` lists every kind.

mod contents;
mod imbalance;
mod left_out;
mod misread;
mod path;
mod settings;
mod survey;

pub use survey::Survey;

use crate::listing::{EntryId, FileTotals, InputTree};
use crate::plan::{NoPlan, Plan, Stats};
use crate::settings::{Reader, Settings};

const EXAMPLES: usize = 3;
const EXAMPLES_LENGTH: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The job fails.
    Error,
    /// The job runs, but not on the data or in the way that was meant.
    Warning,
    Info,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub kind: &'static str,
    pub severity: Severity,
    pub path: Option<String>,
    /// What happens, to how much, and the cure.
    pub message: String,
    pub touched: FileTotals,
}

impl Finding {
    fn new(kind: &'static str, severity: Severity, message: String) -> Self {
        Self {
            kind,
            severity,
            path: None,
            message,
            touched: FileTotals::default(),
        }
    }

    pub fn of_failure(failure: &NoPlan) -> Self {
        let kind = if !failure.is_spark_failure() {
            "not_planned"
        } else {
            "spark_fails"
        };
        Self {
            path: failure.failure().and_then(|failure| failure.path.clone()),
            ..Self::new(kind, Severity::Error, failure.cause_and_remedy())
        }
    }

    pub fn is_failure(&self) -> bool {
        matches!(self.kind, "not_planned" | "spark_fails")
    }

    /// Whoever is tuning needs no word of markers, nor to be sent to tuning.
    pub fn matters_to_tuning(&self) -> bool {
        !matches!(self.kind, "routine_files" | "one_partition")
    }

    /// The worst has the lowest: by severity, then by bytes.
    pub fn rank(&self) -> impl Ord + use<> {
        (self.severity, std::cmp::Reverse(self.touched.bytes))
    }
}

/// Files of one kind, which make one finding.
#[derive(Clone, Default)]
struct Group {
    tally: FileTotals,
    examples: Vec<EntryId>,
}

impl Group {
    fn add(&mut self, id: EntryId, size: u64) {
        self.tally.add(size);
        if self.examples.len() < EXAMPLES {
            self.examples.push(id);
        }
    }

    fn examples(&self, tree: &InputTree) -> String {
        let mut paths: Vec<String> = self
            .examples
            .iter()
            .map(|&id| tree.short_path(id))
            .collect();
        // Spark's own part names are so long that one is enough.
        while paths.len() > 1 && paths.iter().map(String::len).sum::<usize>() > EXAMPLES_LENGTH {
            paths.pop();
        }
        format!(
            "{}{}",
            paths.join(", "),
            if self.tally.files > paths.len() as u64 {
                ", …"
            } else {
                ""
            }
        )
    }

    /// `WHAT: 2 files (1 KiB): a, b. CURE`
    fn finding(
        &self,
        tree: &InputTree,
        kind: &'static str,
        severity: Severity,
        what: &str,
        cure: &str,
    ) -> Option<Finding> {
        let path = Some(tree.full_path(*self.examples.first()?));
        let message = format!("{what}: {}: {}. {cure}", self.tally, self.examples(tree))
            .trim_end()
            .to_owned();
        Some(Finding {
            kind,
            severity,
            path,
            message,
            touched: self.tally,
        })
    }
}

/// The findings that hold whether or not there is a plan.
pub fn in_request(tree: &InputTree, reader: Reader, settings: &Settings) -> Vec<Finding> {
    let mut findings = settings::find(&tree.listing, reader, settings);
    findings.extend(path::find(tree, reader));
    findings.extend(left_out::open_files(tree));
    findings
}

pub fn in_plan(
    tree: &InputTree,
    settings: &Settings,
    plan: &Plan,
    stats: &Stats,
    survey: &Survey,
) -> Vec<Finding> {
    let mut findings = left_out::find(tree, plan.reader, survey);
    findings.extend(misread::find(tree, settings, plan, survey));
    findings.extend(imbalance::find(tree, settings, plan, stats, survey));
    findings.extend(contents::find(tree, settings, plan));
    findings
}
