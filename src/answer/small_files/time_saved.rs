//! How long a logged scan would take if its small files were compacted.

use super::compaction::rewritten_planner;
use super::diagnosis::compaction_sizes;
use super::rewrite::RewrittenFiles;
use super::table_rewrite::{self, Rewrite};
use crate::answer::job::{Estimate, Timing};
use crate::spark::plan::{Plan, Planner};
use crate::spark::settings::Settings;
use crate::support::cancel::Cancel;

/// `None` if compacting would leave `plan` as many files as it has, or if there is no estimate.
pub fn time_if_compacted(
    planner: &Planner,
    plan: &Plan,
    settings: &Settings,
    timing: &Timing,
    cancel: &Cancel,
) -> Option<Estimate> {
    let tree = &planner.tree;
    let sizes = compaction_sizes(tree, settings);
    let (new_tree, new_plan) = if let Some(table) = &plan.inputs.table {
        let rewrite = Rewrite::new(table.snapshot.format(), sizes.small, sizes.target).ok()?;
        let files = rewrite.apply(&table.snapshot, &table_rewrite::files_of(table));
        let new_plan = planner.plan_with_table_files(plan, settings, &files, cancel)?;
        (None, new_plan)
    } else {
        let rewritten = RewrittenFiles::of(tree, sizes.small, sizes.target);
        let new_planner = rewritten_planner(tree, &rewritten).ok()?;
        let new_plan = new_planner.plan(plan.reader, settings, cancel).ok()?;
        (Some(new_planner.tree), new_plan)
    };
    if new_plan.inputs.files.len() >= plan.inputs.files.len() {
        return None;
    }
    let projection = timing.project(new_tree.as_deref(), &new_plan);
    projection.estimate(&new_plan, None, settings).ok()
}
