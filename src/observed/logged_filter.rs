//! A scan's filter as the log spells it, and as a clause that splitscope can apply.

use super::{catalyst, iceberg_filter};
use crate::filter::{Clause, DataType};
use crate::source::event_log::FileScan;

/// Gives a column's type, where it is known.
pub type TypeOf<'a> = &'a dyn Fn(&str) -> Option<DataType>;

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
    /// Conditions between commas, in Iceberg's text.
    Iceberg {
        conditions: String,
        has_runtime_filter: bool,
    },
}

/// The conditions that all hold.
#[derive(Default)]
pub struct ReadFilter {
    /// Those that could be read, in Spark SQL.
    conditions: Vec<String>,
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

    pub(super) fn of_iceberg(description: &str) -> Self {
        let conditions = iceberg_filter::conditions_in(description);
        Self::Iceberg {
            conditions: conditions.unwrap_or("...").to_owned(),
            has_runtime_filter: !description.ends_with("RuntimeFilters: []"),
        }
    }

    /// Whether tasks pass on every row of their files.
    pub(super) fn keeps_every_row(&self) -> bool {
        match self {
            Self::None => true,
            Self::Catalyst { on_data, .. } => on_data == "[]",
            Self::Iceberg { conditions, .. } => conditions.is_empty(),
        }
    }

    /// Whether each test of the data, if there is any, is a test for not null.
    pub(super) fn drops_only_nulls(&self) -> bool {
        match self {
            Self::None => true,
            Self::Catalyst { on_data, .. } => catalyst::conditions_in(on_data)
                .into_iter()
                .all(|logged| logged.starts_with("isnotnull(")),
            Self::Iceberg { conditions, .. } => iceberg_filter::split(conditions)
                .into_iter()
                .all(|logged| logged.ends_with(" IS NOT NULL")),
        }
    }

    /// Iceberg writes a date as a number, so its conditions need the table's own types.
    pub fn read(&self, table_type_of: TypeOf) -> ReadFilter {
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
                    for logged in catalyst::conditions_in(list) {
                        filter.add(logged, catalyst::to_sql(logged, &type_of), rules_out_files);
                    }
                }
            }
            Self::Iceberg {
                conditions,
                has_runtime_filter,
            } => {
                for logged in iceberg_filter::split(conditions) {
                    filter.add(logged, iceberg_filter::to_sql(logged, table_type_of), true);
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
    fn add(&mut self, logged: &str, sql: Option<String>, rules_out_files: bool) {
        match sql {
            Some(sql) if Clause::parse(&sql).is_ok() => self.conditions.push(sql),
            _ => {
                self.unread.push(logged.to_owned());
                self.may_keep_too_many_files |= rules_out_files;
            }
        }
    }

    /// Of the conditions that could be read. An error means that together they are too long.
    pub fn clause(&self) -> Result<Option<Clause>, String> {
        if self.conditions.is_empty() {
            return Ok(None);
        }
        Clause::parse(&self.conditions.join(" AND ")).map(Some)
    }

    /// For people. The tests for null, which Spark adds by itself, are left out beside any other.
    pub fn text(&self) -> Option<String> {
        let mut shown: Vec<&str> = self.conditions.iter().map(String::as_str).collect();
        shown.extend(self.unread.iter().map(String::as_str));
        let is_added = |condition: &&str| condition.ends_with(" IS NOT NULL");
        if !shown.iter().all(is_added) {
            shown.retain(|condition| !is_added(condition));
        }
        (!shown.is_empty()).then(|| shown.join(" AND "))
    }
}
