//! Collects what all checks need of the files, in one pass. The result is kept while the reader reads the same files,
//! so a change of minPartitions needs no new pass.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use index_vec::{IndexVec, index_vec};

use super::file_set::FileSet;
use crate::spark::files::{EntryId, EntryKind, FileFormat, FileTotals, InputTree, Obstacle, names};
use crate::spark::plan::{Codec, FileFate, InputFiles, InputId};
use crate::support::text::MIB;

/// A smaller file is read too quickly to delay a job.
pub(super) const LARGE_FILE: u64 = 32 * MIB;
/// Hidden folders in which nobody keeps data.
const TOOL_FOLDERS: [&str; 3] = [".git", ".ipynb_checkpoints", "_checkpoints"];

pub(super) struct NotableFiles {
    pub skipped: SkippedFiles,
    pub read: ReadFiles,
    /// Made on first use, since it looks at every name and most readers do not need it.
    by_format: OnceLock<FilesByFormat>,
}

impl NotableFiles {
    pub fn among(tree: &InputTree, inputs: &InputFiles) -> Self {
        Self {
            skipped: SkippedFiles::among(tree, inputs),
            read: ReadFiles::among(tree, inputs),
            by_format: OnceLock::new(),
        }
    }

    /// `inputs` must be the files that `self` was made from.
    pub fn by_format(&self, tree: &InputTree, inputs: &InputFiles) -> &FilesByFormat {
        self.by_format.get_or_init(|| {
            let mut by_format = FilesByFormat::new();
            for &id in &inputs.files {
                if let Some(format) = NamedFormat::of_file(tree, id) {
                    let files = by_format.entry(format).or_default();
                    files.add(tree, id);
                    files.is_estimated = files.is_estimated
                        || (!has_text_suffix(tree, id)
                            && tree.format_sample.is_assumed_for(&tree.listing, id));
                }
            }
            by_format
        })
    }
}

pub(super) type FilesByFormat = BTreeMap<NamedFormat, FileSet>;

/// What a file's suffix, or else its first bytes, say that it holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum NamedFormat {
    Text,
    Parquet,
    Orc,
    Avro,
    Sequence,
    RcFile,
}

impl NamedFormat {
    pub fn of_file(tree: &InputTree, file: EntryId) -> Option<Self> {
        if has_text_suffix(tree, file) {
            return Some(Self::Text);
        }
        if tree.listing.traits(file).looks_compressed() {
            return None;
        }
        match tree.format_of(file) {
            FileFormat::Parquet => Some(Self::Parquet),
            FileFormat::Orc => Some(Self::Orc),
            FileFormat::Avro => Some(Self::Avro),
            FileFormat::Sequence => Some(Self::Sequence),
            FileFormat::RcFile => Some(Self::RcFile),
            FileFormat::Csv | FileFormat::Json | FileFormat::Xml | FileFormat::Text => {
                Some(Self::Text)
            }
            FileFormat::Unknown => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Parquet => "Parquet",
            Self::Orc => "ORC",
            Self::Avro => "Avro",
            Self::Sequence => "SequenceFile",
            Self::RcFile => "RCFile",
        }
    }
}

/// Such files often lie beside data of any format. They do not tell which reader to choose, so [`FileFormat`] omits them.
fn has_text_suffix(tree: &InputTree, file: EntryId) -> bool {
    matches!(names::suffix(tree.listing.name(file)), "md" | "avsc" | "gz")
}

/// What the paths name and the reader does not read. The metadata of tables is in none of these.
#[derive(Default)]
pub(super) struct SkippedFiles {
    pub by_reason: BTreeMap<FileFate, FileSet>,
    /// The sum of [`Self::by_reason`].
    pub data: FileTotals,
    /// Whether the `where` clause rules out a file. That is meant, so it is not among the data that is left out.
    pub has_pruned: bool,
    /// The files of no bytes that a DataFrame reader drops.
    pub empty: FileSet,
    /// Whether one of those is the first by path of all the files that it found.
    pub starts_with_empty_file: bool,
    /// Markers, checksums and the files of tools.
    pub routine: FileSet,
    /// Folders whose contents are unknown, and which the reader did not need.
    pub unknown_folders: FileSet,
}

impl SkippedFiles {
    fn among(tree: &InputTree, inputs: &InputFiles) -> Self {
        let mut skipped = Self::default();
        for &id in tree.leaves.iter() {
            let fate = inputs.fate(id);
            if fate != FileFate::Read && !tree.tables.is_metadata(&tree.listing, id) {
                skipped.add(tree, id, fate);
            }
        }
        if !skipped.empty.is_empty() {
            let is_found = |id: &&EntryId| {
                matches!(
                    inputs.fate(**id),
                    FileFate::Read | FileFate::Pruned | FileFate::Empty
                )
            };
            let found = tree.leaves.iter().filter(is_found);
            let first = found.min_by_key(|&&id| tree.listing.absolute_path(id));
            skipped.starts_with_empty_file = first.is_some_and(|&id| tree.listing.size(id) == 0);
        }
        skipped
    }

    fn add(&mut self, tree: &InputTree, id: EntryId, fate: FileFate) {
        let listing = &tree.listing;
        let is_hidden = matches!(fate, FileFate::Hidden | FileFate::InHiddenFolder);
        if let Some(folder) = listing.as_folder(id) {
            if listing.folder(folder).why_unlisted.is_some() && !is_hidden {
                self.unknown_folders.add(tree, id);
            }
            return;
        }
        if fate == FileFate::Empty {
            self.empty.add(tree, id);
        }
        self.has_pruned |= fate == FileFate::Pruned;
        if matches!(
            fate,
            FileFate::NotMatched | FileFate::Pruned | FileFate::Empty
        ) {
            return;
        }
        let is_routine = listing.kind(id) == EntryKind::File
            && (!tree.is_data_file(id) || (is_hidden && is_in_tool_folder(tree, id)));
        if is_routine || fate == FileFate::OldMarker {
            self.routine.add(tree, id);
        } else {
            self.by_reason.entry(fate).or_default().add(tree, id);
            self.data.add(listing.size(id));
        }
    }
}

fn is_in_tool_folder(tree: &InputTree, id: EntryId) -> bool {
    let listing = &tree.listing;
    let mut above = listing.ancestors(listing.parent(id));
    above.any(|folder| TOOL_FOLDERS.contains(&listing.folder_name(folder)))
}

/// Those of the files that are read which some check may object to, depending on the reader and the settings.
#[derive(Default)]
pub(super) struct ReadFiles {
    pub being_copied: FileSet,
    /// Each reading of a file after its first. The other sets hold a file once.
    pub read_again: FileSet,
    /// Named as compressed, with a suffix for which Hadoop has no codec.
    pub without_codec: FileSet,
    /// The same for LZO, whose codec can be installed.
    pub lzo_without_codec: FileSet,
    /// The same for `.gzip` and `.zstd`, which the DataFrame readers of later releases unpack.
    pub with_long_suffix: Vec<InputId>,
    pub lzo_indexes: FileSet,
    pub with_colon: FileSet,
    pub with_double_slash: FileSet,
    pub empty_streams: FileSet,
    pub with_unreadable_block: FileSet,
    pub table_metadata: FileSet,
    /// Those that their store lists as archived or gzip-encoded.
    pub obstructed: Vec<(InputId, Obstacle)>,
    /// Those of at least [`LARGE_FILE`].
    pub large: Vec<InputId>,
    has_lzo: bool,
}

impl ReadFiles {
    fn among(tree: &InputTree, inputs: &InputFiles) -> Self {
        let listing = &tree.listing;
        let mut files = Self::default();
        let mut is_seen: IndexVec<EntryId, bool> = index_vec![false; listing.entry_count()];
        for (input, size) in inputs.sized() {
            let id = inputs.files[input];
            if is_seen[id] {
                files.read_again.add(tree, id);
                continue;
            }
            is_seen[id] = true;
            if size >= LARGE_FILE {
                files.large.push(input);
            }
            if listing.kind(id) == EntryKind::DoubleSlash {
                files.with_double_slash.add(tree, id);
            }
            if !listing.traits(id).is_empty() {
                files.add_if_oddly_named(tree, inputs, input);
            }
            if let Some(layout) = listing.layout(id)
                && listing.blocks.has_unreadable_block(layout)
            {
                files.with_unreadable_block.add(tree, id);
            }
            if tree.tables.is_metadata(listing, id) {
                files.table_metadata.add(tree, id);
            }
            if !listing.info.obstacles.is_empty()
                && let Some(&obstacle) = listing.info.obstacles.get(&listing.absolute_path(id))
            {
                files.obstructed.push((input, obstacle));
            }
        }
        if files.has_lzo {
            for id in listing.entry_ids() {
                if is_seen[id] && listing.name(id).ends_with(".lzo.index") {
                    files.lzo_indexes.add(tree, id);
                }
            }
        }
        files
    }

    fn add_if_oddly_named(&mut self, tree: &InputTree, inputs: &InputFiles, input: InputId) {
        let id = inputs.files[input];
        let traits = tree.listing.traits(id);
        if traits.is_being_copied() {
            self.being_copied.add(tree, id);
        }
        if traits.has_colon() {
            self.with_colon.add(tree, id);
        }
        if is_empty_stream(inputs, input) {
            self.empty_streams.add(tree, id);
        }
        let codec = inputs.codecs[input];
        self.has_lzo |= codec == Some(Codec::Lzop);
        if codec.is_some() || !traits.looks_compressed() || inputs.sizes[input] == 0 {
            return;
        }
        let suffix = names::suffix(tree.listing.name(id));
        if suffix == "lzo" {
            self.has_lzo = true;
            self.lzo_without_codec.add(tree, id);
        } else if suffix.eq_ignore_ascii_case("gzip") || suffix.eq_ignore_ascii_case("zstd") {
            self.with_long_suffix.push(input);
        } else {
            self.without_codec.add(tree, id);
        }
    }
}

/// Whether a file has no bytes, and a codec that fails on that. The others take it for no data.
pub(super) fn is_empty_stream(inputs: &InputFiles, input: InputId) -> bool {
    inputs.sizes[input] == 0 && matches!(inputs.codecs[input], Some(Codec::Gzip | Codec::Deflate))
}
