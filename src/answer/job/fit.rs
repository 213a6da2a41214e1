//! Holds a scan's tasks against the plan of the same files, and infers the settings that a log leaves out.

use super::check::{ScanCheck, Verdict};
use super::scan::Scan;
use super::setup::Setup;
use crate::input::rows::{RowCount, RowCounter};
use crate::spark::plan::{Plan, Planner};
use crate::spark::settings::{Key, Reader};
use crate::support::cancel::Cancel;
use crate::support::text::{counted, grouped};

/// The count does not rise evenly with minPartitions, so this many values on each side of a crossing are tried.
const NEARBY_VALUES: i64 = 12;

pub struct Fitting<'a> {
    pub scan: &'a Scan,
    pub planner: &'a Planner,
    pub counter: &'a RowCounter,
    /// Whether the files were listed in the order in which Spark got them. A copy has an order of its own.
    pub has_sparks_order: bool,
}

enum Rows {
    Unknown,
    Agree,
    /// With the first difference, as a sentence.
    Differ(String),
}

impl Fitting<'_> {
    /// `plan` is that of `setup`.
    pub fn check(&self, setup: &Setup, plan: &Plan) -> ScanCheck {
        let reader = plan.reader;
        let mut best = self.judged(setup.clone(), plan);
        if best.verdict == Verdict::Same && (best.rows_compared || reader.is_dataframe()) {
            return with_default_named(best, reader);
        }
        for other in self.alternatives(setup, reader) {
            let Some(plan) = self.plan(reader, &other) else {
                continue;
            };
            let check = self.judged(other, &plan);
            if check.verdict != Verdict::Same {
                continue;
            }
            if check.rows_compared {
                return check;
            }
            if best.verdict != Verdict::Same {
                best = check;
            }
        }
        if reader.is_rdd() && best.verdict == Verdict::Differs {
            best.reason += " No other minPartitions gives Spark's count.";
        }
        with_default_named(best, reader)
    }

    fn plan(&self, reader: Reader, setup: &Setup) -> Option<Plan> {
        let plan = self
            .planner
            .plan(reader, &setup.settings, &Cancel::default());
        plan.ok()
    }

    /// The likeliest first.
    fn alternatives(&self, setup: &Setup, reader: Reader) -> Vec<Setup> {
        let mut setups = vec![];
        if let Some(cores) = self.scan.earlier_cores
            && Some(cores) != self.scan.cores
        {
            let mut earlier = setup.clone();
            earlier.set_cores(self.scan, cores);
            setups.push(earlier);
        }
        setups.extend(
            reader
                .whole_file_key()
                .map(|key| setup.inferring(key, "true")),
        );
        if reader.uses(Key::MinPartitions) {
            let with = |value: i64| setup.inferring(Key::MinPartitions, &value.to_string());
            let crossing = self.first_reaching_count(reader, &with);
            let above = crossing..=crossing + NEARBY_VALUES;
            let below = ((crossing - NEARBY_VALUES).max(1)..crossing).rev();
            setups.extend(above.chain(below).map(with));
        }
        setups
    }

    /// A minPartitions from which the count is at least Spark's.
    fn first_reaching_count(&self, reader: Reader, with: &dyn Fn(i64) -> Setup) -> i64 {
        let reaches = |value| {
            let plan = self.plan(reader, &with(value));
            plan.is_none_or(|plan| plan.partition_count() >= self.scan.partitions)
        };
        let mut too_low = 0;
        let mut enough = 1;
        while enough < 1 << 30 && !reaches(enough) {
            too_low = enough;
            enough *= 2;
        }
        while too_low + 1 < enough {
            let middle = i64::midpoint(too_low, enough);
            if reaches(middle) {
                enough = middle;
            } else {
                too_low = middle;
            }
        }
        enough
    }

    fn judged(&self, setup: Setup, plan: &Plan) -> ScanCheck {
        let scan = self.scan;
        let count = plan.partition_count();
        let made = counted(scan.partitions as u64, "partition");
        let doubt = self.why_count_can_vary(&setup, plan);
        let mut rows_compared = false;
        let (verdict, reason) = if count == scan.partitions {
            // Several values of minPartitions give one count, each with other rows.
            let rows_must_agree =
                doubt.is_none() && self.has_sparks_order && plan.reader.is_dataframe();
            match self.compare_rows(&setup, plan) {
                Rows::Differ(difference) if rows_must_agree => {
                    rows_compared = true;
                    (
                        Verdict::Differs,
                        format!("Spark made {made}, as predicted. {difference}"),
                    )
                }
                Rows::Agree => {
                    rows_compared = true;
                    (
                        Verdict::Same,
                        format!("Spark made {made}, as predicted, each with the predicted rows."),
                    )
                }
                _ => (Verdict::Same, format!("Spark made {made}, as predicted.")),
            }
        } else {
            let difference = format!(
                "Spark made {made} where splitscope predicts {}.",
                grouped(count as u64)
            );
            match doubt {
                Some(doubt) => (Verdict::NotCompared, format!("{difference} {doubt}")),
                None => (Verdict::Differs, difference),
            }
        };
        ScanCheck {
            partition_count: Some(count),
            has_same_files: true,
            rows_compared,
            ..ScanCheck::without_prediction(verdict, reason, setup)
        }
    }

    fn why_count_can_vary(&self, setup: &Setup, plan: &Plan) -> Option<&'static str> {
        let settings = &setup.settings;
        if !self.scan.is_tied_for_certain {
            Some("The log leaves open which of the query's scans these tasks belong to.")
        } else if self.planner.order_can_vary(plan, settings) {
            Some("Spark got these files in an order that changes from run to run.")
        } else if plan.reader.rule().goes_by_replicas() && plan.placement.cluster().is_some() {
            Some("The count depends on where the replicas lie, which is simulated.")
        } else if plan.reader.rule().goes_by_replicas() && !self.has_sparks_order {
            Some("The count depends on the order of the files, which a copy does not keep.")
        } else if self.scan.is_bucketed && self.planner.tree.catalog_table().is_none() {
            Some("The filter may have ruled out buckets, which only the table's catalog tells.")
        } else if plan.inputs.buckets().is_some() && !setup.unread_conditions.is_empty() {
            Some("A part of the filter cannot be read, and may have ruled out buckets.")
        } else if self.scan.is_batch_scan() && self.scan.files.is_none() {
            Some("The log does not say which files the job read.")
        } else {
            None
        }
    }

    fn compare_rows(&self, setup: &Setup, plan: &Plan) -> Rows {
        let scan = self.scan;
        // These readers' options decide which lines are rows, and are not logged.
        let has_unknown_rows = matches!(plan.reader, Reader::Csv | Reader::Json | Reader::Xml);
        // Hive's reader takes the folders in an order that changes from run to run.
        let has_unknown_rows = has_unknown_rows || plan.reader.is_hive();
        // Delta drops its deleted rows only after the scan.
        let table = plan.inputs.table.as_ref();
        let has_deletes = table.is_some_and(|table| {
            let mut inputs = table.files.indices();
            inputs.any(|input| !table.file(input).deleted.is_none())
        });
        if has_unknown_rows || has_deletes || !scan.reads_every_row() {
            return Rows::Unknown;
        }
        let tree = &self.planner.tree;
        let Ok(rows) = self
            .counter
            .rows(tree, &setup.settings, plan, &Cancel::default())
        else {
            return Rows::Unknown;
        };
        let mut attempts: Vec<_> = scan.attempts.done().collect();
        attempts.sort_by_key(|attempt| attempt.partition);
        for (attempt, predicted) in attempts.iter().zip(&rows.by_partition) {
            let Some(predicted) = predicted.and_then(RowCount::exact) else {
                return Rows::Unknown;
            };
            if predicted != attempt.rows {
                return Rows::Differ(format!(
                    "But P{} had {} where splitscope predicts {}.",
                    attempt.partition,
                    counted(attempt.rows, "row"),
                    grouped(predicted)
                ));
            }
        }
        Rows::Agree
    }
}

/// The log never holds minPartitions, so even its default counts as inferred.
fn with_default_named(mut check: ScanCheck, reader: Reader) -> ScanCheck {
    let settings = &check.setup.settings;
    if reader.uses(Key::MinPartitions)
        && settings.get(Key::MinPartitions).is_none()
        && let Ok(default) = settings.min_partitions()
    {
        check.setup = check
            .setup
            .inferring(Key::MinPartitions, &default.to_string());
    }
    check
}
