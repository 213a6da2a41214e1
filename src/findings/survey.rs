//! One pass over the files for all findings. It holds until the selection changes, so a new minPartitions costs none.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::Group;
use crate::listing::{Dataset, EntryId, Kind, Tally, names};
use crate::plan::{Codec, Selection, Slot, Verdict};
use crate::settings::Reader;
use crate::text::MIB;

/// A Java array, and so a `wholeTextFiles` record, holds less than this.
const TOO_LARGE_FOR_ONE_RECORD: u64 = 1 << 31;
/// A smaller file is read in a moment, so it holds no job up.
pub const WORTH_CUTTING: u64 = 32 * MIB;
const TOOL_FOLDERS: [&str; 6] = [
    names::COMMIT_LOG,
    "_delta_log",
    ".hoodie",
    ".git",
    ".ipynb_checkpoints",
    "_checkpoints",
];

#[derive(Default)]
pub(super) struct Suspects {
    pub copying: Group,
    pub read_twice: Group,
    pub compressed_as_text: Group,
    /// `.gzip` and `.zstd`, which only the DataFrame readers of Spark 4 unpack.
    pub long_suffixes: Vec<Slot>,
    pub colons: Group,
    pub empty_streams: Group,
    pub too_large: Group,
    pub missing_blocks: Group,
    pub large: Vec<Slot>,
}

pub struct Survey {
    selection: Arc<Selection>,
    pub left_out: Tally,
    pub(super) skipped: BTreeMap<Verdict, Group>,
    pub(super) routine: Group,
    /// Folders whose contents are unknown, and which the reader did not need.
    pub(super) unknown_folders: Group,
    pub(super) suspects: Suspects,
    /// The files named as Parquet, as ORC and as text. Only a columnar reader pays for reading every name.
    by_format: OnceLock<[Group; 3]>,
}

impl Survey {
    pub fn of(dataset: &Dataset, selection: Arc<Selection>) -> Self {
        let listing = &dataset.listing;
        let (mut left_out, mut skipped, mut routine, mut unknown_folders): (
            Tally,
            BTreeMap<_, Group>,
            Group,
            Group,
        ) = Default::default();
        let is_in_tool_folder = |id| {
            listing
                .ancestors(listing.parent(id))
                .any(|up| TOOL_FOLDERS.contains(&listing.folder_name(up)))
        };
        for &id in dataset.leaves.iter() {
            let (verdict, size) = (selection.verdict(id), listing.size(id));
            let is_hidden = matches!(verdict, Verdict::Hidden | Verdict::InHiddenFolder);
            match listing.as_folder(id) {
                Some(folder) if listing.folder(folder).fault.is_some() && !is_hidden => {
                    unknown_folders.add(id, 0)
                }
                Some(_) => {}
                None if matches!(
                    verdict,
                    Verdict::Read | Verdict::NotMatched | Verdict::Empty
                ) => {}
                None if listing.kind(id) == Kind::File
                    && (!dataset.is_data_file(id) || (is_hidden && is_in_tool_folder(id))) =>
                {
                    routine.add(id, size)
                }
                None => {
                    skipped.entry(verdict).or_default().add(id, size);
                    left_out.add(size);
                }
            }
        }
        Self {
            suspects: suspects(dataset, &selection),
            selection,
            left_out,
            skipped,
            routine,
            unknown_folders,
            by_format: OnceLock::new(),
        }
    }

    /// The files named as text, and whether others are named for this columnar reader.
    pub(super) fn text_among(&self, dataset: &Dataset, reader: Reader) -> (&Group, bool) {
        let [parquet, orc, text] = self.by_format.get_or_init(|| {
            let mut groups: [Group; 3] = Default::default();
            for (&id, &size) in self.selection.files.iter().zip(&*self.selection.sizes) {
                match names::suffix(dataset.listing.name(id)) {
                    "parquet" => groups[0].add(id, size),
                    "orc" => groups[1].add(id, size),
                    "txt" | "md" | "log" | "csv" | "tsv" | "json" | "gz" => groups[2].add(id, size),
                    _ => {}
                }
            }
            groups
        });
        (
            text,
            if reader == Reader::Parquet {
                parquet
            } else {
                orc
            }
            .tally
            .files
                > 0,
        )
    }
}

/// The other codecs take a file of no bytes for no data.
pub fn is_empty_stream(selection: &Selection, slot: Slot) -> bool {
    selection.sizes[slot as usize] == 0
        && matches!(
            selection.codecs[slot as usize],
            Some(Codec::Gzip | Codec::Deflate)
        )
}

fn suspects(dataset: &Dataset, selection: &Selection) -> Suspects {
    let (listing, mut suspects) = (&dataset.listing, Suspects::default());
    let mut is_seen = vec![false; listing.entry_count()];
    let lacks_a_block = |id: EntryId| {
        let layout = listing.blocks.located(listing.item(id).layout);
        layout.is_some_and(|layout| {
            layout
                .blocks
                .clone()
                .any(|block| listing.blocks.replicas(block).is_empty())
        })
    };
    for (slot, size) in selection.slots() {
        let (id, codec) = (
            selection.files[slot as usize],
            selection.codecs[slot as usize],
        );
        if std::mem::replace(&mut is_seen[id as usize], true) {
            suspects.read_twice.add(id, size);
            continue;
        }
        let traits = listing.traits(id);
        // Nearly every file is plain, and a million of them should not pay for the checks below.
        if traits.is_plain() && size < WORTH_CUTTING && listing.blocks.block_count() == 0 {
            continue;
        }
        let is_misnamed = codec.is_none() && size > 0 && traits.looks_compressed();
        let has_long_suffix = is_misnamed
            && ["gzip", "zstd"]
                .iter()
                .any(|long| names::suffix(listing.name(id)).eq_ignore_ascii_case(long));
        for (applies, group) in [
            (traits.is_being_copied(), &mut suspects.copying),
            (
                is_misnamed && !has_long_suffix,
                &mut suspects.compressed_as_text,
            ),
            (traits.has_colon(), &mut suspects.colons),
            (
                is_empty_stream(selection, slot),
                &mut suspects.empty_streams,
            ),
            (size >= TOO_LARGE_FOR_ONE_RECORD, &mut suspects.too_large),
            (lacks_a_block(id), &mut suspects.missing_blocks),
        ] {
            if applies {
                group.add(id, size);
            }
        }
        suspects
            .long_suffixes
            .extend(has_long_suffix.then_some(slot));
        suspects
            .large
            .extend((size >= WORTH_CUTTING).then_some(slot));
    }
    suspects
}
