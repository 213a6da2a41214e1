//! One pass over the files for all findings. It holds until the selection changes, so a new minPartitions costs none.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::Group;
use crate::listing::{EntryId, EntryKind, FileTotals, InputTree, names};
use crate::plan::{Codec, FileFate, InputFiles, InputId};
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
    pub long_suffixes: Vec<InputId>,
    pub colons: Group,
    pub empty_streams: Group,
    pub too_large: Group,
    pub missing_blocks: Group,
    pub large: Vec<InputId>,
}

pub struct Survey {
    inputs: Arc<InputFiles>,
    pub left_out: FileTotals,
    pub(super) skipped: BTreeMap<FileFate, Group>,
    pub(super) routine: Group,
    /// Folders whose contents are unknown, and which the reader did not need.
    pub(super) unknown_folders: Group,
    pub(super) suspects: Suspects,
    /// The files named as Parquet, as ORC and as text. Only a columnar reader pays for reading every name.
    by_format: OnceLock<[Group; 3]>,
}

impl Survey {
    pub fn of(tree: &InputTree, inputs: Arc<InputFiles>) -> Self {
        let listing = &tree.listing;
        let (mut left_out, mut skipped, mut routine, mut unknown_folders): (
            FileTotals,
            BTreeMap<_, Group>,
            Group,
            Group,
        ) = Default::default();
        let is_in_tool_folder = |id| {
            listing
                .ancestors(listing.parent(id))
                .any(|up| TOOL_FOLDERS.contains(&listing.folder_name(up)))
        };
        for &id in tree.leaves.iter() {
            let (fate, size) = (inputs.fate(id), listing.size(id));
            let is_hidden = matches!(fate, FileFate::Hidden | FileFate::InHiddenFolder);
            match listing.as_folder(id) {
                Some(folder) if listing.folder(folder).why_unlisted.is_some() && !is_hidden => {
                    unknown_folders.add(id, 0)
                }
                Some(_) => {}
                None if matches!(
                    fate,
                    FileFate::Read | FileFate::NotMatched | FileFate::Empty
                ) => {}
                None if listing.kind(id) == EntryKind::File
                    && (!tree.is_data_file(id) || (is_hidden && is_in_tool_folder(id))) =>
                {
                    routine.add(id, size)
                }
                None => {
                    skipped.entry(fate).or_default().add(id, size);
                    left_out.add(size);
                }
            }
        }
        Self {
            suspects: suspects(tree, &inputs),
            inputs,
            left_out,
            skipped,
            routine,
            unknown_folders,
            by_format: OnceLock::new(),
        }
    }

    /// The files named as text, and whether others are named for this columnar reader.
    pub(super) fn text_among(&self, tree: &InputTree, reader: Reader) -> (&Group, bool) {
        let [parquet, orc, text] = self.by_format.get_or_init(|| {
            let mut groups: [Group; 3] = Default::default();
            for (&id, &size) in self.inputs.files.iter().zip(&*self.inputs.sizes) {
                match names::suffix(tree.listing.name(id)) {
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
pub fn is_empty_stream(inputs: &InputFiles, input: InputId) -> bool {
    inputs.sizes[input] == 0 && matches!(inputs.codecs[input], Some(Codec::Gzip | Codec::Deflate))
}

fn suspects(tree: &InputTree, inputs: &InputFiles) -> Suspects {
    let (listing, mut suspects) = (&tree.listing, Suspects::default());
    let mut is_seen =
        index_vec::IndexVec::<EntryId, bool>::from(vec![false; listing.entry_count()]);
    let lacks_a_block = |id: EntryId| {
        listing
            .layout(id)
            .is_some_and(|layout| listing.blocks.has_unreadable_block(layout))
    };
    for (input, size) in inputs.sized() {
        let (id, codec) = (inputs.files[input], inputs.codecs[input]);
        if std::mem::replace(&mut is_seen[id], true) {
            suspects.read_twice.add(id, size);
            continue;
        }
        let traits = listing.traits(id);
        // Nearly every file is plain, and a million of them should not pay for the checks below.
        if traits.is_empty() && size < WORTH_CUTTING && listing.blocks.next_block().index() == 0 {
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
            (is_empty_stream(inputs, input), &mut suspects.empty_streams),
            (size >= TOO_LARGE_FOR_ONE_RECORD, &mut suspects.too_large),
            (lacks_a_block(id), &mut suspects.missing_blocks),
        ] {
            if applies {
                group.add(id, size);
            }
        }
        suspects
            .long_suffixes
            .extend(has_long_suffix.then_some(input));
        suspects
            .large
            .extend((size >= WORTH_CUTTING).then_some(input));
    }
    suspects
}
