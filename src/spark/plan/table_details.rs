//! How the planner asks a table's snapshot for its files, whatever its format.

use std::any::Any;
use std::sync::Arc;

use indexmap::IndexSet;

use super::failure::{Failure, FailureKind, NoPlan};
use super::filter_effect::FilterEffect;
use super::table_inputs::ScannedFile;
use crate::spark::files::table_log::{Details, TableFileId, TableSnapshot};
use crate::spark::files::{InputTree, TableKind};
use crate::spark::settings::{Key, Scala, Settings, SparkVersion};
use crate::spark::sql::{Clause, OptimiserRules, SqlRules, ValueRef};

/// A format's own part of a snapshot, such as its partition values and statistics. It is pure: no I/O, no clock.
pub trait TableDetails: Any + Send + Sync {
    fn kind(&self) -> TableKind;

    /// The files that Spark reads under a clause, or without one, in its order.
    fn select(&self, snapshot: &TableSnapshot, rules: &TableRules) -> Result<Selection, NoPlan>;

    /// A number for each of the snapshot's files, which those of one partition share.
    fn partitions_of_files(&self, snapshot: &TableSnapshot) -> Vec<usize>;

    /// The names of the columns, without the fields inside them. Empty where the log does not tell.
    fn outermost_columns(&self) -> Vec<&str> {
        vec![]
    }

    /// The value of a column in each of the snapshot's files, where the file's partition gives it. `is_column` tells
    /// the column's name. The list may end early.
    fn partition_values(
        &self,
        _is_column: &dyn Fn(&str) -> bool,
        _rules: &SqlRules,
    ) -> Vec<Option<ValueRef<'_>>> {
        vec![]
    }

    /// How many more live files the table has than the snapshot. The clause prunes them, so they were only counted.
    fn unread_files(&self) -> u64 {
        0
    }

    /// Whether a file has a deletion vector that can keep Spark's own Parquet reader from cutting any file.
    fn has_deletion_vectors(&self) -> bool {
        false
    }
}

impl InputTree {
    /// As [`TableDetails::unread_files`]. While there are any, the size of the whole is unknown.
    pub fn unread_files(&self) -> u64 {
        let table = self.table.as_ref();
        table.map_or(0, |table| table.snapshot.details.get().unread_files())
    }
}

/// The outermost columns of a table, keys included, where its log or its catalog gives them.
pub fn table_columns(tree: &InputTree) -> Option<Vec<&str>> {
    if let Some(table) = &tree.table {
        let columns = table.snapshot.details.get().outermost_columns();
        return (!columns.is_empty()).then_some(columns);
    }
    let table = tree.catalog_table()?;
    let columns = table.data_columns.iter().chain(&table.keys);
    let names = columns.map(|column| column.name.as_str());
    (!table.data_columns.is_empty()).then(|| names.collect())
}

impl Details {
    pub fn new<T: TableDetails + PartialEq>(details: T) -> Self {
        let details: Box<dyn TableDetails> = Box::new(details);
        Self {
            format: details.kind(),
            boxed: Box::new(details),
            equals: |one, other| one.of_type::<T>() == other.of_type::<T>(),
        }
    }

    pub fn get(&self) -> &dyn TableDetails {
        let details = self.boxed.downcast_ref::<Box<dyn TableDetails>>();
        &**details.expect("only `new` makes them")
    }

    /// For a format to get its own back.
    pub fn of_type<T: TableDetails>(&self) -> Option<&T> {
        (self.get() as &dyn Any).downcast_ref()
    }
}

/// The details of a log that only lists files. All are read, in its order, and each folder is a partition.
#[derive(PartialEq)]
pub struct PlainFiles(pub TableKind);

impl TableDetails for PlainFiles {
    fn kind(&self) -> TableKind {
        self.0
    }

    fn select(&self, snapshot: &TableSnapshot, rules: &TableRules) -> Result<Selection, NoPlan> {
        if rules.clause.is_some() {
            let message = format!(
                "splitscope does not model which files a filter reads of {}",
                self.0.a_table()
            );
            return Err(
                Failure::new(FailureKind::NotModelled, message, "Plan without --where.").refused(),
            );
        }
        Ok(Selection {
            read: snapshot.files.indices().map(ScannedFile::plain).collect(),
            ..Selection::default()
        })
    }

    fn partitions_of_files(&self, snapshot: &TableSnapshot) -> Vec<usize> {
        let mut folders = IndexSet::new();
        let mut numbers = vec![];
        for file in &snapshot.files {
            let (folder, _) = file.path.rsplit_once('/').unwrap_or_default();
            numbers.push(folders.insert_full(folder).0);
        }
        numbers
    }
}

/// While these stay the same, the planner keeps the choice.
#[derive(Clone, PartialEq)]
pub struct TableRules {
    pub clause: Option<Arc<Clause>>,
    pub sql: SqlRules,
    pub version: SparkVersion,
    pub scala: Scala,
    /// Among how many buckets Delta shares out its files, which orders them.
    pub snapshot_partitions: i64,
    pub skips_by_delta_statistics: bool,
}

impl TableRules {
    pub fn new(settings: &Settings) -> Result<Self, NoPlan> {
        Ok(Self {
            clause: settings.clause.clone(),
            sql: settings.sql_rules()?,
            version: settings.version,
            scala: settings.version.behaviour().scala,
            snapshot_partitions: settings.number(Key::DeltaSnapshotPartitions)?,
            skips_by_delta_statistics: settings.is_on(Key::DeltaSkipping)?,
        })
    }

    pub fn for_optimiser(&self) -> OptimiserRules<'_> {
        self.version.optimiser_rules(&self.sql)
    }
}

/// Every live file is in one of the three lists.
#[derive(Default)]
pub struct Selection {
    /// In the order in which Spark gets them.
    pub read: Vec<ScannedFile>,
    /// Ruled out by their partition values.
    pub pruned: Vec<TableFileId>,
    /// Ruled out by their statistics.
    pub skipped: Vec<TableFileId>,
    /// `None` without a clause. The totals of `pruned` and `skipped` are filled in afterwards.
    pub effect: Option<FilterEffect>,
}
