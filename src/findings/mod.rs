//! What will go wrong, or not as meant, though Spark says nothing. `docs/findings.md` lists every kind.

mod contents;
mod finding;
mod imbalance;
mod left_out;
mod misread;
mod path;
mod settings;
mod survey;

pub use finding::{Finding, FindingKind, Severity};
pub use survey::Survey;

use crate::listing::{EntryId, FileTotals, InputTree};
use crate::plan::{NoPlan, Plan, Stats};
use crate::settings::{Reader, Settings};

const EXAMPLES: usize = 3;
const EXAMPLES_LENGTH: usize = 120;

impl Finding {
    pub fn of_failure(failure: &NoPlan) -> Self {
        let kind = if !failure.is_spark_failure() {
            crate::findings::FindingKind::NotPlanned
        } else {
            crate::findings::FindingKind::SparkFails
        };
        Self {
            path: failure.failure().and_then(|failure| failure.path.clone()),
            ..Self::new(kind, Severity::Error, failure.cause_and_remedy())
        }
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
        kind: FindingKind,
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

/// Finds what is wrong with one tree, and keeps what one setting's change leaves valid.
pub struct Finder {
    tree: std::sync::Arc<InputTree>,
    surveys: crate::memo::Memo<usize, std::sync::Arc<Survey>>,
}

impl Finder {
    pub fn new(tree: std::sync::Arc<InputTree>) -> Self {
        Self {
            tree,
            surveys: crate::memo::Memo::default(),
        }
    }

    pub fn forget(&self) {
        self.surveys.clear();
    }

    fn survey(&self, plan: &Plan) -> std::sync::Arc<Survey> {
        self.surveys
            .get(std::sync::Arc::as_ptr(&plan.inputs).addr(), || {
                std::sync::Arc::new(Survey::of(&self.tree, plan.inputs.clone()))
            })
    }

    pub fn left_out(&self, plan: &Plan) -> FileTotals {
        self.survey(plan).left_out
    }

    pub fn find(
        &self,
        reader: Reader,
        settings: &Settings,
        result: Result<&Plan, &NoPlan>,
    ) -> Vec<Finding> {
        let mut findings = in_request(&self.tree, reader, settings);
        match result {
            Ok(plan) => findings.extend(in_plan(
                &self.tree,
                settings,
                plan,
                &Stats::of(plan.sizes()),
                &self.survey(plan),
            )),
            Err(failure) => findings.push(Finding::of_failure(failure)),
        }
        findings.sort_by_key(Finding::rank);
        findings
    }
}
