//! Runs every check, and keeps what one setting's change leaves valid.

use std::sync::{Arc, OnceLock};

use super::counted_plan::CountedPlan;
use super::finding::{Finding, FindingKind, Severity};
use super::notable_files::NotableFiles;
use super::notable_footers::NotableFooters;
use super::paths::{self, PathRules};
use super::tables::{self, TablesInPath};
use super::{
    catalog, columns, file_formats, footer_faults, idle_settings, imbalance, job_fails, left_out,
    misread, obstacles, other_keys, row_spread, small_files, where_clause,
};
use crate::spark::files::{FileTotals, InputTree};
use crate::spark::plan::{NoPlan, Plan};
use crate::spark::settings::{Reader, Settings};
use crate::support::memo::Memo;

/// Finds what is wrong with reading one tree.
pub struct Finder {
    tree: Arc<InputTree>,
    tables: OnceLock<TablesInPath>,
    about_paths: Memo<PathRules, Vec<Finding>>,
    about_other_keys: Memo<Settings, Vec<Finding>>,
}

impl Finder {
    pub fn new(tree: Arc<InputTree>) -> Self {
        Self {
            tree,
            tables: OnceLock::new(),
            about_paths: Memo::default(),
            about_other_keys: Memo::default(),
        }
    }

    /// The findings of one reader, the worst first. If it has no plan, one of them says why.
    pub fn find(
        &self,
        reader: Reader,
        settings: &Settings,
        result: Result<CountedPlan, &NoPlan>,
    ) -> Vec<Finding> {
        let tree = &self.tree;
        let rules = PathRules::of(reader);
        let mut findings = idle_settings::find(&tree.listing, reader, settings);
        findings.extend(self.about_other_keys.get(settings.clone(), || {
            other_keys::find(&tree.listing, settings)
        }));
        findings.extend(match tree.catalog_table() {
            Some(table) => catalog::of_table(table, settings),
            None => self.about_paths.get(rules, || paths::find(tree, rules)),
        });
        findings.extend(self.tables().find(tree, reader, settings));
        findings.extend(tables::log_warnings(tree));
        findings.extend(other_keys::plug_ins(reader, settings));
        findings.extend(other_keys::options_of_rdd_reader(reader, settings));
        findings.extend(left_out::open_files(tree));
        findings.extend(obstacles::skipped_archives(&tree.listing));
        match result {
            Ok(counted_plan) => findings.extend(self.in_plan(settings, counted_plan)),
            Err(no_plan) => findings.push(of_no_plan(&self.with_safe_remedy(no_plan.clone()))),
        }
        findings.sort_by_key(Finding::rank);
        findings
    }

    /// The data that a plan does not read. Markers, checksums, empty files and the metadata of tables do not count.
    pub fn left_out(&self, plan: &Plan) -> FileTotals {
        self.notable_files(plan).skipped.data
    }

    /// The same failure, but with no advice to move or rename files that may be a table's.
    pub fn with_safe_remedy(&self, no_plan: NoPlan) -> NoPlan {
        self.tables().with_safe_remedy(no_plan)
    }

    fn tables(&self) -> &TablesInPath {
        self.tables.get_or_init(|| TablesInPath::of(&self.tree))
    }

    fn notable_files(&self, plan: &Plan) -> Arc<NotableFiles> {
        let inputs = &plan.inputs;
        inputs
            .derived
            .get(|| NotableFiles::among(&self.tree, inputs))
    }

    fn in_plan(&self, settings: &Settings, counted_plan: CountedPlan) -> Vec<Finding> {
        let tree = &self.tree;
        let plan = counted_plan.plan;
        let files = self.notable_files(plan);
        let index = counted_plan.row_index;
        let footers = index.map(|index| {
            let look = || NotableFooters::among(tree, &plan.inputs, &files, index);
            index.derived.get(look)
        });

        let mut findings = job_fails::find(tree, settings, plan, &files.read);
        findings.extend(match &footers {
            Some(footers) => footer_faults::find(tree, settings, plan.reader, footers),
            None => file_formats::find(tree, settings, plan, &files),
        });
        findings.extend(obstacles::find(
            tree,
            settings,
            counted_plan,
            &files.read,
            footers.as_deref(),
        ));
        // Spark infers no columns for a catalog's table.
        if tree.catalog_table().is_none() {
            findings.extend(footer_faults::empty_parquet_files(
                tree,
                settings,
                plan.reader,
                &files.skipped,
            ));
            findings.extend(columns::find(tree, settings, plan, &files.skipped));
        }
        findings.extend(left_out::find(tree, plan.reader, &files.skipped));
        findings.extend(misread::find(tree, settings, plan, &files.read));
        findings.extend(imbalance::find(tree, settings, counted_plan, &files.read));
        findings.extend(row_spread::find(tree, counted_plan, footers.as_deref()));
        findings.extend(small_files::find(tree, settings, plan));
        findings.extend(catalog::in_plan(tree, settings, plan));
        findings.extend(where_clause::find(settings, plan));
        findings
    }
}

fn of_no_plan(no_plan: &NoPlan) -> Finding {
    let kind = if no_plan.is_spark_failure() {
        FindingKind::SparkFails
    } else {
        FindingKind::NotPlanned
    };
    let mut finding = Finding::new(kind, Severity::Error, no_plan.cause_and_remedy());
    finding.path = no_plan.failure().and_then(|failure| failure.path.clone());
    finding
}
