//! What a file's name means to Hadoop and Spark.

use bitflags::bitflags;

/// The folder in which a streaming job logs the files that it has committed.
pub const COMMIT_LOG: &str = "_spark_metadata";

/// Hadoop has a codec for only some of them.
const COMPRESSED_SUFFIXES: [&str; 16] = [
    "gz",
    "zst",
    "snappy",
    "lz4",
    "deflate",
    "bz2",
    "gzip",
    "zstd",
    "xz",
    "zip",
    "tgz",
    "lzo",
    "lzo_deflate",
    "7z",
    "lzma",
    "rar",
];

bitflags! {
    /// What is special about a name. A listing keeps it with each entry, so that a pass over a million ordinary
    /// names need not read them.
    #[derive(Clone, Copy, PartialEq)]
    pub struct NameTraits: u8 {
        const HIDDEN = 1;
        const LOOKS_COMPRESSED = 1 << 1;
        const BEING_COPIED = 1 << 2;
        const HAS_COLON = 1 << 3;
    }
}

impl NameTraits {
    pub fn of(name: &str) -> Self {
        let suffix = suffix(name);
        let looks_compressed = COMPRESSED_SUFFIXES
            .iter()
            .any(|known| known.eq_ignore_ascii_case(suffix));
        let mut traits = Self::empty();
        traits.set(Self::HIDDEN, name.starts_with(['_', '.']));
        traits.set(Self::LOOKS_COMPRESSED, looks_compressed);
        traits.set(Self::BEING_COPIED, name.ends_with("._COPYING_"));
        traits.set(Self::HAS_COLON, name.as_bytes().contains(&b':'));
        traits
    }

    /// By the rule of the RDD readers. Mirrors `FileInputFormat.hiddenFileFilter`.
    pub fn is_hidden(self) -> bool {
        self.contains(Self::HIDDEN)
    }

    /// Whether or not Hadoop has a codec for the suffix.
    pub fn looks_compressed(self) -> bool {
        self.contains(Self::LOOKS_COMPRESSED)
    }

    /// `hdfs dfs -put` gives a file such a name until it is complete.
    pub fn is_being_copied(self) -> bool {
        self.contains(Self::BEING_COPIED)
    }

    pub fn has_colon(self) -> bool {
        self.contains(Self::HAS_COLON)
    }
}

/// Whether a hidden file is a marker or a checksum that a job or a tool left, and that nobody expects to be read.
pub fn is_marker_or_checksum(hidden_name: &str, size: u64) -> bool {
    const MARKERS: [&str; 4] = ["_SUCCESS", "_metadata", "_common_metadata", ".DS_Store"];
    size == 0
        || suffix(hidden_name) == "crc"
        || MARKERS.contains(&hidden_name)
        || hidden_name.starts_with("_started_")
        || hidden_name.starts_with("_committed_")
}

/// What follows the last dot.
pub fn suffix(name: &str) -> &str {
    match name.bytes().rposition(|byte| byte == b'.') {
        Some(dot) => &name[dot + 1..],
        None => "",
    }
}
