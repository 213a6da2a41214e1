//! Which delete files apply to a data file. Mirrors `DeleteFileIndex`.

use std::collections::HashMap;

use super::delete_totals::Deletes;
use super::details::IcebergDetails;
use super::equality_deletes::EqualityDeletes;
use super::manifest::{DeleteFile, DeleteKind, Entry, PartitionKey};

#[derive(Default)]
pub struct DeleteIndex<'a> {
    vectors: HashMap<&'a str, Deletes>,
    positions_by_path: HashMap<&'a str, PositionDeletes>,
    positions_by_partition: HashMap<PartitionKey<'a>, PositionDeletes>,
    equalities_by_partition: HashMap<PartitionKey<'a>, EqualityDeletes<'a>>,
    /// Those of an unpartitioned spec apply in every partition.
    global_equalities: EqualityDeletes<'a>,
    partition: PartitionKey<'a>,
}

impl<'a> DeleteIndex<'a> {
    /// `entries` are those of the manifests of deletes that count.
    pub fn new(details: &'a IcebergDetails, entries: impl Iterator<Item = Entry<'a>>) -> Self {
        let mut newest_first: Vec<Entry> = entries.collect();
        newest_first.sort_by_key(|entry| std::cmp::Reverse(entry.sequence_number()));
        let mut index = Self::default();
        for entry in newest_first {
            index.insert(entry, details.is_partitioned(entry.manifest));
        }
        index
    }

    fn insert(&mut self, entry: Entry<'a>, is_partitioned: bool) {
        let file = &entry.manifest.delete_files[entry.index];
        let mut partition = PartitionKey::default();
        partition.set_to(entry);
        match (file.kind, file.data_file.as_deref()) {
            (DeleteKind::Equality, _) if is_partitioned => {
                let deletes = self.equalities_by_partition.entry(partition).or_default();
                deletes.push_older(entry, file);
            }
            (DeleteKind::Equality, _) => {
                self.global_equalities.push_older(entry, file);
            }
            (DeleteKind::Vector, Some(path)) => {
                self.vectors.insert(path, Deletes::of(file));
            }
            (_, Some(path)) => {
                let deletes = self.positions_by_path.entry(path).or_default();
                deletes.push_older(entry, file);
            }
            (_, None) => {
                let deletes = self.positions_by_partition.entry(partition).or_default();
                deletes.push_older(entry, file);
            }
        }
    }

    /// Mirrors `DeleteFileIndex.forDataFile`.
    pub fn for_file(&mut self, data: Entry<'a>, path: &str) -> Deletes {
        self.partition.set_to(data);
        let mut deletes = self.global_equalities.for_file(data);
        if let Some(equalities) = self.equalities_by_partition.get(&self.partition) {
            deletes.add(equalities.for_file(data));
        }
        // A vector holds all earlier deletes by position.
        if let Some(&vector) = self.vectors.get(path) {
            deletes.add(vector);
            return deletes;
        }
        let by_partition = self.positions_by_partition.get(&self.partition);
        for positions in by_partition
            .into_iter()
            .chain(self.positions_by_path.get(path))
        {
            deletes.add(positions.no_older_than(data.sequence_number()));
        }
        deletes
    }
}

/// Newest first.
#[derive(Default)]
struct PositionDeletes {
    sequence_numbers: Vec<i64>,
    /// Each file together with all newer ones.
    running_totals: Vec<Deletes>,
}

impl PositionDeletes {
    fn push_older(&mut self, entry: Entry, file: &DeleteFile) {
        let mut total = self.running_totals.last().copied().unwrap_or_default();
        total.add(Deletes::of(file));
        self.sequence_numbers.push(entry.sequence_number());
        self.running_totals.push(total);
    }

    fn no_older_than(&self, sequence_number: i64) -> Deletes {
        let numbers = &self.sequence_numbers;
        let count = numbers.partition_point(|&number| number >= sequence_number);
        let applying = &self.running_totals[..count];
        applying.last().copied().unwrap_or_default()
    }
}
