//! Which delete files apply to a data file. Mirrors `DeleteFileIndex`.

use std::cmp::Ordering;
use std::collections::HashMap;

use super::details::IcebergDetails;
use super::manifest::{ColumnRange, DeleteFile, DeleteKind, Entry, PartitionKey, Share};

/// The sum of some delete files.
#[derive(Clone, Copy, Default)]
pub struct Deletes {
    pub count: u32,
    pub bytes: u64,
    /// Bounds on the rows that they take from one data file. `most_rows` can be more than it has.
    pub least_rows: u64,
    pub most_rows: u64,
}

impl Deletes {
    fn of(file: &DeleteFile) -> Self {
        // One row of an equality delete can match any number of rows.
        let is_equality = file.kind == DeleteKind::Equality;
        let is_certain = !is_equality && file.data_file.is_some();
        Self {
            count: 1,
            bytes: file.bytes,
            least_rows: if is_certain { file.rows } else { 0 },
            most_rows: if is_equality { u64::MAX } else { file.rows },
        }
    }

    fn add(&mut self, other: Self) {
        self.count += other.count;
        self.bytes = self.bytes.saturating_add(other.bytes);
        // Two files can delete the same rows.
        self.least_rows = self.least_rows.max(other.least_rows);
        self.most_rows = self.most_rows.saturating_add(other.most_rows);
    }
}

#[derive(Default)]
pub struct DeleteIndex<'a> {
    vectors: HashMap<&'a str, Deletes>,
    positions_by_path: HashMap<&'a str, PositionDeletes>,
    positions_by_partition: HashMap<PartitionKey<'a>, PositionDeletes>,
    equalities_by_partition: HashMap<PartitionKey<'a>, Vec<EqualityDelete<'a>>>,
    /// Those of an unpartitioned spec apply in every partition.
    global_equalities: Vec<EqualityDelete<'a>>,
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
                deletes.push(EqualityDelete::of(entry, file));
            }
            (DeleteKind::Equality, _) => {
                self.global_equalities.push(EqualityDelete::of(entry, file));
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
        let mut deletes = Deletes::default();
        add_equalities(&self.global_equalities, data, &mut deletes);
        if let Some(equalities) = self.equalities_by_partition.get(&self.partition) {
            add_equalities(equalities, data, &mut deletes);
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

struct EqualityDelete<'a> {
    sequence_number: i64,
    file: &'a DeleteFile,
    /// One for each key column.
    keys: Vec<ColumnRange<'a>>,
}

impl<'a> EqualityDelete<'a> {
    fn of(entry: Entry<'a>, file: &'a DeleteFile) -> Self {
        let columns = file.key_columns.iter();
        Self {
            sequence_number: entry.sequence_number(),
            file,
            keys: columns.map(|&id| entry.range(id)).collect(),
        }
    }
}

/// `equalities` are newest first.
fn add_equalities(equalities: &[EqualityDelete], data: Entry, deletes: &mut Deletes) {
    // A table's deletes mostly share their key, so the data's ranges are looked up once for a run of them.
    let runs = equalities.chunk_by(|one, other| one.file.key_columns == other.file.key_columns);
    let is_newer = |delete: &&EqualityDelete| delete.sequence_number > data.sequence_number();
    for run in runs.take_while(|run| is_newer(&&run[0])) {
        let columns = run[0].file.key_columns.iter();
        let ranges: Vec<ColumnRange> = columns.map(|&id| data.range(id)).collect();
        for delete in run.iter().take_while(is_newer) {
            let mut pairs = ranges.iter().zip(&delete.keys);
            if pairs.all(|(range, key)| can_share_a_value(range, key)) {
                deletes.add(Deletes::of(delete.file));
            }
        }
    }
}

/// Mirrors `DeleteFileIndex.canContainEqDeletesForFile`.
fn can_share_a_value(one: &ColumnRange, other: &ColumnRange) -> bool {
    match (one.nulls, other.nulls) {
        (Share::All, Share::None) | (Share::None, Share::All) => return false,
        (Share::None, _) | (_, Share::None) => {}
        _ => return true,
    }
    let orderings = [
        one.lower.compare_as_java(&other.upper),
        other.lower.compare_as_java(&one.upper),
    ];
    // Iceberg needs all four bounds to rule anything out.
    orderings.contains(&None) || !orderings.contains(&Some(Ordering::Greater))
}
