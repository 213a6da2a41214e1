//! Collects what all checks need of the footers, in one pass. The result is kept while the reader reads the same files.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::file_set::FileSet;
use super::notable_files::{LARGE_FILE, NamedFormat, NotableFiles};
use crate::input::rows::{BEYOND_THE_LIMIT, FileRows, RowGroup, RowIndex};
use crate::spark::files::{EntryId, InputTree, Obstacle};
use crate::spark::plan::{InputFiles, InputId};

/// So many rows keep a task busy, however well they are compressed.
pub(super) const MANY_ROWS: u64 = 1_000_000;

#[derive(Default)]
pub(super) struct NotableFooters {
    /// By the format that their names or first bytes claim.
    pub damaged: BTreeMap<Option<NamedFormat>, FilesWithReason>,
    pub are_all_damaged: bool,
    pub hidden: FilesWithReason,
    pub not_fetched: FilesWithReason,
    pub unreadable: FilesWithReason,
    pub obstructed: Vec<(InputId, Obstacle)>,
    /// The size of the largest file that is hidden, not fetched or unreadable.
    pub largest_uncounted: u64,
    /// The longest first.
    pub heavy_groups: Vec<HeavyGroup>,
}

/// A file's longest row group, where that has [`LARGE_FILE`] bytes or [`MANY_ROWS`].
pub(super) struct HeavyGroup {
    pub file: EntryId,
    pub length: u64,
    pub rows: u64,
}

#[derive(Default)]
pub(super) struct FilesWithReason {
    pub files: FileSet,
    pub first_reason: String,
}

impl FilesWithReason {
    fn add(&mut self, tree: &InputTree, id: EntryId, reason: &str) {
        if self.files.is_empty() {
            reason.clone_into(&mut self.first_reason);
        }
        self.files.add(tree, id);
    }

    /// The end of a sentence about the files, without its full stop.
    pub fn because(&self) -> String {
        let lead = self.files.word(", because", ": the first because");
        format!("{lead} {}", self.first_reason)
    }
}

impl NotableFooters {
    pub fn among(
        tree: &InputTree,
        inputs: &InputFiles,
        files: &NotableFiles,
        index: &RowIndex,
    ) -> Self {
        let has_repeats = !files.read.read_again.is_empty();
        let mut footers = Self {
            are_all_damaged: true,
            ..Self::default()
        };
        for (input, size) in inputs.sized() {
            let id = inputs.files[input];
            if has_repeats && inputs.inputs_of(id).next() != Some(input) {
                continue;
            }
            let rows = &index.file(input);
            footers.are_all_damaged &= matches!(rows, FileRows::Damaged(_));
            match rows {
                FileRows::NotOpened => {}
                FileRows::Groups(groups) => footers.add_if_heavy(id, groups),
                FileRows::Damaged(reason) => {
                    let named_as = NamedFormat::of_file(tree, id);
                    let damaged = footers.damaged.entry(named_as).or_default();
                    damaged.add(tree, id, reason);
                }
                FileRows::Hidden(reason) => {
                    if *rows == BEYOND_THE_LIMIT {
                        footers.not_fetched.add(tree, id, reason);
                    } else {
                        footers.hidden.add(tree, id, reason);
                    }
                    footers.largest_uncounted = footers.largest_uncounted.max(size);
                }
                FileRows::Obstructed(obstacle) => {
                    footers.obstructed.push((input, *obstacle));
                    footers.largest_uncounted = footers.largest_uncounted.max(size);
                }
                FileRows::Unreadable(error) => {
                    footers.unreadable.add(tree, id, error);
                    footers.largest_uncounted = footers.largest_uncounted.max(size);
                }
            }
        }
        footers
            .heavy_groups
            .sort_by_key(|group| Reverse(group.length));
        footers
    }

    fn add_if_heavy(&mut self, file: EntryId, groups: &[RowGroup]) {
        let is_heavy = |group: &&RowGroup| group.length >= LARGE_FILE || group.rows >= MANY_ROWS;
        let heavy = groups.iter().filter(is_heavy);
        if let Some(longest) = heavy.max_by_key(|group| group.length) {
            self.heavy_groups.push(HeavyGroup {
                file,
                length: longest.length,
                rows: longest.rows,
            });
        }
    }
}
