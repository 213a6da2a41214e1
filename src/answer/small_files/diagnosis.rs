//! All that is said of why a dataset has small files, for its row in a lake and for its own report.

use super::live_files::live_files;
use super::pile_up::PileUp;
use super::saving::why_defaults_do_little;
use crate::input::tables::CompactionSizes;
use crate::spark::files::{EntryId, InputTree};
use crate::spark::settings::{Key, Settings};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagnosis {
    pub pile_up: Option<PileUp>,
    /// Why a table's own command would do little or nothing by default.
    pub default_compaction: Option<String>,
}

impl Diagnosis {
    pub fn of(tree: &InputTree, settings: &Settings) -> Self {
        let files = live_files(tree).unwrap_or_default();
        Self::of_files(tree, &files, compaction_sizes(tree, settings))
    }

    /// `files` are the tree's live files.
    pub fn of_files(tree: &InputTree, files: &[EntryId], sizes: CompactionSizes) -> Self {
        Self {
            pile_up: PileUp::of(tree, files, sizes),
            default_compaction: why_defaults_do_little(tree, sizes.small),
        }
    }

    /// The cause, its remedy, and the note on the table's command, as far as there are any.
    pub fn paragraphs(&self) -> Vec<String> {
        let of_pile_up = self
            .pile_up
            .iter()
            .flat_map(|own| [own.explanation(), own.remedy()]);
        of_pile_up.chain(self.default_compaction.clone()).collect()
    }
}

pub fn compaction_sizes(tree: &InputTree, settings: &Settings) -> CompactionSizes {
    CompactionSizes {
        small: settings.on(&tree.listing).small_size(),
        target: settings.number(Key::CompactSize).unwrap_or(1).max(1) as u64,
    }
}
