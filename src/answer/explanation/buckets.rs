//! Tells a bucketed table by its files' names, which a plain compaction would lose.

use std::sync::LazyLock;

use regex::Regex;

use crate::spark::files::{EntryId, InputTree, Listing};
use crate::spark::plan::Plan;

/// What to say wherever compacting such files comes up.
pub const KEEP_BUCKETS: &str = "The files are bucketed, and a plain compaction would break the table, since each \
    file's name tells its bucket. Rewrite it through its catalog, repartitioned by its bucket columns.";

/// Spark's `…_00003.c000.parquet`, and `bucket_00003` of Hive's transactional tables. Hive's other tables have
/// `000003_0` with buckets or without.
static BUCKET: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"_[0-9]{5,}\.c[0-9]{3}|^bucket_[0-9]{5,}";
    Regex::new(pattern).expect("the pattern is valid")
});

/// The digits of the bucket that a file's name tells. Only a catalog can say that Hive's `000003_0` tells one.
pub fn bucket_of(listing: &Listing, file: EntryId) -> Option<&str> {
    let name = listing.name(file);
    let table = listing.info.catalog_table.as_ref();
    let has_buckets = table.is_some_and(|table| table.buckets.is_some());
    bucket_in(name).or_else(|| Some(name.split_once('_').filter(|_| has_buckets)?.0))
}

fn bucket_in(name: &str) -> Option<&str> {
    let (_, rest) = BUCKET.find(name)?.as_str().split_once('_')?;
    rest.split('.').next()
}

/// Every file of a bucketed table has such a name, so the first tells.
pub fn reads_buckets(tree: &InputTree, plan: &Plan) -> bool {
    if let Some(table) = tree.catalog_table() {
        return table.buckets.is_some();
    }
    let first = plan.inputs.files.first();
    tree.table.is_none() && first.is_some_and(|&id| bucket_in(tree.listing.name(id)).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_names_of_bucketed_files_tell_a_bucket() {
        for (name, bucket) in [
            ("part-00000-0f8f_00003.c000.snappy.parquet", Some("00003")),
            ("00003_0_part-00000-0f8f_00003.c000", Some("00003")),
            ("bucket_00012_0", Some("00012")),
            ("part-00003-0f8f.c000.snappy.parquet", None),
            ("part-00003-0f8f-c000.csv", None),
            ("orders_20260101.csv", None),
            ("000003_0", None),
        ] {
            assert_eq!(bucket_in(name), bucket, "{name}");
        }
    }
}
