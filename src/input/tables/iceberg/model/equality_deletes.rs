//! Sums the equality deletes that apply to a data file, without going through them one by one.
//!
//! A stream of upserts leaves as many of them as data files, and each can apply to every older file.

use std::cell::OnceCell;
use std::cmp::{Ordering, max_by, min_by};
use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};

use super::delete_totals::Deletes;
use super::manifest::{ColumnRange, DeleteFile, Entry, Share};
use crate::spark::sql::ValueRef;

/// So few deletes are quicker to test than to halve.
const FEW: usize = 8;

/// Those of one partition, or those that apply in all.
#[derive(Default)]
pub struct EqualityDeletes<'a>(HashMap<Vec<KeyShape<'a>>, SimilarDeletes<'a>>);

/// All that is known of a key column in a delete file, but for the values of its bounds.
#[derive(PartialEq, Eq, Hash)]
struct KeyShape<'a> {
    column_id: i64,
    nulls: Discriminant<Share>,
    bound_types: [Discriminant<ValueRef<'a>>; 2],
}

/// Tells whether a delete with these ranges of its keys applies to the data file in hand.
type Applies<'t, 'a> = &'t dyn Fn(&[ColumnRange<'a>]) -> bool;

impl<'a> EqualityDeletes<'a> {
    pub fn push_older(&mut self, entry: Entry<'a>, file: &DeleteFile) {
        let keys: Vec<ColumnRange> = file.key_columns.iter().map(|&id| entry.range(id)).collect();
        let shape_of = |(&column_id, key): (&i64, &ColumnRange<'a>)| KeyShape {
            column_id,
            nulls: discriminant(&key.nulls),
            bound_types: [discriminant(&key.lower), discriminant(&key.upper)],
        };
        let shapes = file.key_columns.iter().zip(&keys).map(shape_of).collect();
        self.0.entry(shapes).or_default().push_older(Delete {
            sequence_number: entry.sequence_number(),
            total: Deletes::of(file),
            keys,
        });
    }

    pub fn for_file(&self, data: Entry<'a>) -> Deletes {
        let mut total = Deletes::default();
        for (shapes, similar) in &self.0 {
            let ranges = shapes.iter().map(|shape| data.range(shape.column_id));
            let ranges: Vec<ColumnRange> = ranges.collect();
            let applies = |keys: &[ColumnRange<'a>]| can_share_a_row(&ranges, keys);
            total.add(similar.newer_than(data.sequence_number(), &applies));
        }
        total
    }
}

struct Delete<'a> {
    sequence_number: i64,
    total: Deletes,
    /// One for each key column.
    keys: Vec<ColumnRange<'a>>,
}

/// They differ only in their bounds, so where one applies, so does any with wider bounds.
#[derive(Default)]
struct SimilarDeletes<'a> {
    /// Newest first.
    deletes: Vec<Delete<'a>>,
    /// A Fenwick tree: the run that ends with each delete, made when it is first needed.
    runs: Vec<OnceCell<Box<Group<'a>>>>,
}

impl<'a> SimilarDeletes<'a> {
    fn push_older(&mut self, delete: Delete<'a>) {
        self.deletes.push(delete);
        self.runs.push(OnceCell::new());
    }

    fn newer_than(&self, sequence_number: i64, applies: Applies<'_, 'a>) -> Deletes {
        let deletes = &self.deletes;
        let mut end = deletes.partition_point(|delete| delete.sequence_number > sequence_number);
        let mut total = Deletes::default();
        while end > 0 {
            let start = end - (1 << end.trailing_zeros());
            let make = || Box::new(Group::new(deletes, (start..end).collect(), 0));
            total.add(self.runs[end - 1].get_or_init(make).sum(deletes, applies));
            end = start;
        }
        total
    }
}

/// A node of a k-d tree over the bounds. It is halved only if some of its deletes may apply and others not.
struct Group<'a> {
    /// Places among the similar deletes.
    members: Vec<usize>,
    depth: usize,
    total: Deletes,
    /// For each key, the lowest lower bound and the highest upper one. If these do not apply, no member does.
    widest: Vec<ColumnRange<'a>>,
    /// The highest lower bound and the lowest upper one, which may cross. If these apply, every member does.
    narrowest: Vec<ColumnRange<'a>>,
    halves: OnceCell<Box<[Self; 2]>>,
}

impl<'a> Group<'a> {
    fn new(deletes: &[Delete<'a>], members: Vec<usize>, depth: usize) -> Self {
        let mut total = Deletes::default();
        let mut widest = deletes[members[0]].keys.clone();
        let mut narrowest = widest.clone();
        for &member in &members {
            total.add(deletes[member].total);
            for ((key, wide), narrow) in deletes[member]
                .keys
                .iter()
                .zip(&mut widest)
                .zip(&mut narrowest)
            {
                wide.lower = min_by(wide.lower, key.lower, order);
                wide.upper = max_by(wide.upper, key.upper, order);
                narrow.lower = max_by(narrow.lower, key.lower, order);
                narrow.upper = min_by(narrow.upper, key.upper, order);
            }
        }
        Self {
            members,
            depth,
            total,
            widest,
            narrowest,
            halves: OnceCell::new(),
        }
    }

    fn sum(&self, deletes: &[Delete<'a>], applies: Applies<'_, 'a>) -> Deletes {
        if applies(&self.narrowest) {
            return self.total;
        }
        let mut total = Deletes::default();
        if !applies(&self.widest) {
            return total;
        }
        if self.members.len() <= FEW {
            let members = self.members.iter().map(|&member| &deletes[member]);
            for delete in members.filter(|delete| applies(&delete.keys)) {
                total.add(delete.total);
            }
        } else {
            for half in self.halves.get_or_init(|| self.halve(deletes)).iter() {
                total.add(half.sum(deletes, applies));
            }
        }
        total
    }

    /// Each bound of each key takes its turn.
    fn halve(&self, deletes: &[Delete<'a>]) -> Box<[Self; 2]> {
        let bound = |member: usize| {
            let keys = &deletes[member].keys;
            let key = &keys[self.depth / 2 % keys.len()];
            [key.lower, key.upper][self.depth % 2]
        };
        let mut low = self.members.clone();
        low.sort_by(|&one, &other| order(&bound(one), &bound(other)));
        let high = low.split_off(low.len() / 2);
        Box::new([low, high].map(|members| Self::new(deletes, members, self.depth + 1)))
    }
}

/// The bounds of similar deletes are of one type, or all missing.
fn order<'a>(one: &ValueRef<'a>, other: &ValueRef<'a>) -> Ordering {
    one.compare_as_java(other).unwrap_or(Ordering::Equal)
}

fn can_share_a_row(data: &[ColumnRange], keys: &[ColumnRange]) -> bool {
    let mut pairs = data.iter().zip(keys);
    pairs.all(|(range, key)| can_share_a_value(range, key))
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

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::spark::sql::Value;

    /// The bounds of each key in the files of one commit.
    type Bounds = fn(i64) -> Vec<(i64, i64)>;

    fn scattered(commit: i64) -> i64 {
        commit * commit * 7919 % 1_000_003
    }

    const STREAMS: [Bounds; 4] = [
        |commit| vec![(scattered(commit), 2_000_000 + scattered(commit + 1))],
        |commit| vec![(commit * 10, commit * 10 + 25)],
        |commit| vec![(scattered(commit), scattered(commit) + 50_000)],
        |commit| vec![(commit % 3, 2), (scattered(commit), scattered(commit) + 9)],
    ];

    fn keys(bounds: Bounds, commit: i64) -> Vec<ColumnRange<'static>> {
        let range = |(lower, upper)| ColumnRange {
            nulls: Share::None,
            nans: Share::None,
            lower: Value::integer(lower),
            upper: Value::integer(upper),
        };
        bounds(commit).into_iter().map(range).collect()
    }

    /// Each commit has one delete, of as many bytes as its number.
    fn stream(bounds: Bounds, commits: i64) -> SimilarDeletes<'static> {
        let mut similar = SimilarDeletes::default();
        for commit in (0..commits).rev() {
            similar.push_older(Delete {
                sequence_number: commit,
                total: Deletes {
                    count: 1,
                    bytes: commit as u64,
                    ..Deletes::default()
                },
                keys: keys(bounds, commit),
            });
        }
        similar
    }

    #[test]
    fn the_sum_is_that_of_the_newer_deletes_whose_keys_overlap() {
        for bounds in STREAMS {
            let similar = stream(bounds, 300);
            for commit in 0..300 {
                let overlaps = |&newer: &i64| {
                    let mut pairs = bounds(commit).into_iter().zip(bounds(newer));
                    pairs.all(|(one, other)| one.0 <= other.1 && other.0 <= one.1)
                };
                let expected: Vec<i64> = (commit + 1..300).filter(overlaps).collect();
                let data = keys(bounds, commit);
                let total = similar.newer_than(commit, &|keys| can_share_a_row(&data, keys));
                assert_eq!(total.count as usize, expected.len());
                assert_eq!(total.bytes as i64, expected.iter().sum::<i64>());
            }
        }
    }

    #[test]
    fn a_file_is_held_against_few_of_the_deletes() {
        for bounds in STREAMS {
            let data = keys(bounds, 500);
            let tests = Cell::new(0);
            stream(bounds, 20_000).newer_than(0, &|keys| {
                tests.set(tests.get() + 1);
                can_share_a_row(&data, keys)
            });
            assert!(tests.get() < 1_000, "{} tests", tests.get());
        }
    }
}
