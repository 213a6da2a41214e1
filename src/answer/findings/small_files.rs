//! Reads that are mostly of small files.

use super::finding::{Finding, FindingKind, Severity};
use crate::answer::explanation::{KEEP_BUCKETS, reads_buckets};
use crate::spark::files::{FileTotals, InputTree};
use crate::spark::plan::Plan;
use crate::spark::settings::Settings;
use crate::support::text::{counted, grouped, size};

/// Fewer files take too little time to open to be worth a finding.
const MANY_FILES: u64 = 100;

pub(super) fn find(tree: &InputTree, settings: &Settings, plan: &Plan) -> Option<Finding> {
    let small_size = settings.on(&tree.listing).small_size();
    let mut small = FileTotals::default();
    for (_, bytes) in plan.inputs.sized() {
        if bytes < small_size {
            small.add(bytes);
        }
    }
    let all = plan.inputs.files.len() as u64;
    if small.files < MANY_FILES || 2 * small.files <= all {
        return None;
    }
    let mut message = format!(
        "Spark opens {}, and {} of them are below {}. To see where they pile up and what compacting would gain, \
         use `plan --show small-files`, or pane 5.",
        counted(all, "file"),
        grouped(small.files),
        size(small_size)
    );
    if reads_buckets(tree, plan) {
        message = format!("{message} {KEEP_BUCKETS}");
    }
    Some(Finding::new(FindingKind::ManySmallFiles, Severity::Info, message).touching(small))
}
