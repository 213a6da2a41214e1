//! The earlier way to ask for findings, until its last user has moved to `Finder`.

use std::sync::Arc;

use super::finder;
use super::finding::Finding;
use super::notable_files::NotableFiles;
use crate::listing::{FileTotals, InputTree};
use crate::plan::{InputFiles, NoPlan, Plan, Stats};
use crate::settings::{Reader, Settings};

pub struct Survey {
    pub left_out: FileTotals,
    files: NotableFiles,
}

impl Survey {
    pub fn of(tree: &InputTree, inputs: Arc<InputFiles>) -> Self {
        let files = NotableFiles::among(tree, inputs);
        Self {
            left_out: files.skipped.data,
            files,
        }
    }
}

impl Finding {
    pub fn of_failure(failure: &NoPlan) -> Self {
        finder::of_no_plan(failure)
    }
}

pub fn in_request(tree: &InputTree, reader: Reader, settings: &Settings) -> Vec<Finding> {
    let mut findings = super::idle_settings::find(&tree.listing, reader, settings);
    findings.extend(super::other_keys::find(settings));
    findings.extend(super::paths::find(
        tree,
        super::paths::PathRules::of(reader),
    ));
    findings.extend(super::tables::TablesInPath::of(tree).find(tree, reader, settings));
    findings.extend(super::other_keys::plug_ins(reader, settings));
    findings.extend(super::left_out::open_files(tree));
    findings
}

pub fn in_plan(
    tree: &InputTree,
    settings: &Settings,
    plan: &Plan,
    _: &Stats,
    survey: &Survey,
) -> Vec<Finding> {
    finder::in_plan(tree, settings, plan, &survey.files)
}
