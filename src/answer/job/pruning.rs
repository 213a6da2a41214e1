//! What a scan's filter and its joins spared it, as far as the plan's text tells.

use std::sync::LazyLock;

use regex::Regex;

use super::catalyst;
use crate::input::event_log::ScanNode;

const BY_JOIN: &str = "dynamicpruningexpression(";
/// What is left of that where Spark gave it up.
pub(super) const GIVEN_UP: &str = "dynamicpruningexpression(true)";
/// Spark adds conditions with these by itself: for joins, for their Bloom filters, and for `explode`.
const SPARKS_OWN: [&str; 4] = ["isnotnull", "xxhash64", "size", "dynamicpruningexpression"];
/// These are written as functions, and compare their column as it is.
const COMPARISONS: [&str; 4] = ["isnull", "StartsWith", "EndsWith", "Contains"];

/// A column, after the functions that open just before it.
static COLUMN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"((?:\w+\()*)(\w+)#[0-9]+").expect("it is valid"));

#[derive(Clone, Copy, Default, PartialEq)]
pub enum JoinPruning {
    #[default]
    None,
    Applied,
    /// Spark planned it, and dropped it because the other side was not broadcast.
    GivenUp,
}

#[derive(Default)]
pub struct Pruning {
    /// The partition columns, where the plan shows them.
    pub keys: Vec<String>,
    /// The `key=value` folders that were read.
    pub folders: Option<u64>,
    /// All that the table has, where a listing or another scan shows it.
    pub all_folders: Option<u64>,
    /// Whether the query itself has a condition that Spark tests on the folders.
    pub has_key_filter: bool,
    pub by_join: JoinPruning,
    pub files_before_join: Option<u64>,
    /// The columns of the conditions that Spark tests on each row.
    pub tested_columns: Vec<String>,
    /// The first function in those, and its column.
    pub function: Option<(String, String)>,
}

impl Pruning {
    /// `on_partitions` is the list of conditions on the keys.
    pub(super) fn of(node: &ScanNode, on_partitions: &str) -> Self {
        let joined = [on_partitions, &node.description];
        let count = |sign| -> usize { joined.iter().map(|text| text.matches(sign).count()).sum() };
        let by_join = match (count(BY_JOIN), count(GIVEN_UP)) {
            (0, _) => JoinPruning::None,
            (planned, given_up) if planned > given_up => JoinPruning::Applied,
            _ => JoinPruning::GivenUp,
        };
        let is_own = |condition: &&str| {
            !catalyst::is_not_null_test(condition) && !condition.starts_with(BY_JOIN)
        };
        let mut pruning = Self {
            keys: keys_of(node),
            folders: node.folders,
            has_key_filter: catalyst::conditions_in(on_partitions).iter().any(is_own),
            by_join,
            files_before_join: node.files_before_join,
            ..Self::default()
        };
        for found in COLUMN.captures_iter(node.filter_above.as_deref().unwrap_or_default()) {
            let functions: Vec<_> = found[1].split_terminator('(').collect();
            let column = found[2].to_owned();
            let is_sparks_own = functions
                .first()
                .is_some_and(|outer| SPARKS_OWN.contains(outer));
            // Spark numbers its subqueries as it does columns.
            if is_sparks_own || column.ends_with("ubquery") {
                continue;
            }
            let function = functions
                .into_iter()
                .find(|name| !COMPARISONS.contains(name));
            if let (None, Some(function)) = (&pruning.function, function) {
                pruning.function = Some((function.to_owned(), column.clone()));
            }
            if !pruning.tested_columns.contains(&column) {
                pruning.tested_columns.push(column);
            }
        }
        pruning
    }

    /// Whether it is a table with partitions, and nothing could rule any out.
    pub fn reads_every_folder(&self) -> bool {
        let is_partitioned = self.folders.is_some() || !self.keys.is_empty();
        is_partitioned && !self.has_key_filter && self.by_join != JoinPruning::Applied
    }
}

/// A scan gives all of a table's keys, and reads none of them from its files.
fn keys_of(node: &ScanNode) -> Vec<String> {
    let columns_after = |start| {
        let (_, rest) = node.description.split_once(start).unwrap_or_default();
        let list = rest.split(']').next().unwrap_or_default();
        let is_whole = !list.contains("...");
        let columns = COLUMN.captures_iter(if is_whole { list } else { "" });
        columns.map(|found| found[2].to_owned()).collect::<Vec<_>>()
    };
    let Some(file_scan) = &node.file_scan else {
        return columns_after("Partition Cols: [");
    };
    let schema = &file_scan.read_schema;
    if node.folders.is_none() || schema.contains("...") {
        return vec![];
    }
    let mut columns = columns_after("[");
    columns.retain(|name| !name.starts_with('_') && catalyst::type_in(schema, name).is_none());
    columns
}
