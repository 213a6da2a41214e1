//! A scan's filter as the log spells it, and as a clause that splitscope can apply.

use super::catalyst;
use super::pruning::GIVEN_UP;
use crate::input::event_log::FileScan;
use crate::input::tables::{BatchScanText, DescribedScan};
use crate::spark::files::table_log::TableSnapshot;
use crate::spark::sql::Clause;

pub enum LoggedFilter {
    None,
    /// Lists of conditions in Catalyst's text, such as `[isnotnull(k#7), (k#7 >= 2026-01-05)]`.
    Catalyst {
        on_partitions: String,
        on_data: String,
        /// `struct<id:bigint,name:string>`.
        schema: String,
        /// Whether statistics let a condition on the data rule out whole files.
        skips_files: bool,
    },
    /// Conditions in a table format's own text.
    BatchScan {
        conditions: Vec<String>,
        has_runtime_filter: bool,
        text: &'static dyn BatchScanText,
    },
}

/// The conditions that all hold.
#[derive(Default)]
pub struct ReadFilter {
    /// Those that could be read.
    conditions: Vec<Clause>,
    /// The others, as the log spells them.
    pub unread: Vec<String>,
    /// Whether one of the others can rule out files, so that the clause may keep too many.
    pub may_keep_too_many_files: bool,
}

impl LoggedFilter {
    pub(super) fn of_file_scan(file_scan: &FileScan, skips_files: bool) -> Self {
        Self::Catalyst {
            on_partitions: file_scan.partition_filters.clone(),
            on_data: file_scan.data_filters.clone(),
            schema: file_scan.read_schema.clone(),
            skips_files,
        }
    }

    pub(super) fn of_batch_scan(scan: &DescribedScan, text: &'static dyn BatchScanText) -> Self {
        Self::BatchScan {
            conditions: scan
                .conditions
                .iter()
                .map(|&logged| logged.to_owned())
                .collect(),
            has_runtime_filter: scan.has_runtime_filter,
            text,
        }
    }

    /// Whether it tests a key of the folders.
    pub(super) fn has_partition_filter(&self) -> bool {
        matches!(self, Self::Catalyst { on_partitions, .. } if !catalyst::conditions_in(on_partitions).is_empty())
    }

    /// Whether tasks pass on every row of their files.
    pub(super) fn keeps_every_row(&self) -> bool {
        match self {
            Self::None => true,
            Self::Catalyst { on_data, .. } => on_data == "[]",
            Self::BatchScan { conditions, .. } => conditions.is_empty(),
        }
    }

    /// Whether each test of the data, if there is any, is a test for not null.
    pub(super) fn drops_only_nulls(&self) -> bool {
        match self {
            Self::None => true,
            Self::Catalyst { on_data, .. } => catalyst::conditions_in(on_data)
                .into_iter()
                .all(catalyst::is_not_null_test),
            Self::BatchScan { conditions, .. } => conditions
                .iter()
                .all(|logged| Clause::parse(logged).is_ok_and(|test| is_not_null_test(&test))),
        }
    }

    /// A format may write a date as a number, so its conditions need the table's own types.
    pub fn read(&self, table: Option<&TableSnapshot>) -> ReadFilter {
        let mut filter = ReadFilter::default();
        match self {
            Self::None => {}
            Self::Catalyst {
                on_partitions,
                on_data,
                schema,
                skips_files,
            } => {
                let type_of = |column: &str| catalyst::type_in(schema, column);
                for (list, rules_out_files) in [(on_partitions, true), (on_data, *skips_files)] {
                    let conditions = catalyst::conditions_in(list).into_iter();
                    for logged in conditions.filter(|&logged| logged != GIVEN_UP) {
                        let condition = catalyst::read(logged, &type_of).map(Clause::of_expression);
                        filter.add(logged, condition, rules_out_files);
                    }
                }
            }
            Self::BatchScan {
                conditions,
                has_runtime_filter,
                text,
            } => {
                for logged in conditions {
                    filter.add(logged, text.read_condition(logged, table), true);
                }
                if *has_runtime_filter {
                    filter.add("the values of a join", None, true);
                }
            }
        }
        filter
    }
}

impl ReadFilter {
    fn add(&mut self, logged: &str, condition: Option<Clause>, rules_out_files: bool) {
        if let Some(condition) = condition {
            self.conditions.push(condition);
        } else {
            self.unread.push(logged.to_owned());
            self.may_keep_too_many_files |= rules_out_files;
        }
    }

    /// Of the conditions that could be read. An error means that together they are too long.
    pub fn clause(&self) -> Result<Option<Clause>, String> {
        Clause::all(&self.conditions)
    }

    pub fn has_timestamp(&self) -> bool {
        let mut conditions = self.conditions.iter();
        conditions.any(|condition| condition.expression().has_timestamp())
    }

    /// For people. The tests for null, which Spark adds by itself, are left out beside any other.
    pub fn text(&self) -> Option<String> {
        let has_others = !self.unread.is_empty() || !self.conditions.iter().all(is_not_null_test);
        let is_shown = |condition: &&Clause| !(has_others && is_not_null_test(condition));
        let conditions = self.conditions.iter().filter(is_shown);
        let mut shown: Vec<&str> = conditions.map(Clause::text).collect();
        shown.extend(self.unread.iter().map(String::as_str));
        (!shown.is_empty()).then(|| shown.join(" AND "))
    }
}

fn is_not_null_test(condition: &Clause) -> bool {
    condition.expression().is_not_null_test()
}
