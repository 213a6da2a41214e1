//! What a file's name means to Hadoop and Spark.

use super::EntryId;

pub const COMMIT_LOG: &str = "_spark_metadata";

fn is_compressed_suffix(suffix: &str) -> bool {
    let mut lower = [0; 7];
    let Some(lower) = lower.get_mut(..suffix.len()) else {
        return false;
    };
    lower
        .iter_mut()
        .zip(suffix.bytes())
        .for_each(|(place, byte)| *place = byte.to_ascii_lowercase());
    matches!(
        &*lower,
        b"gz"
            | b"zst"
            | b"snappy"
            | b"lz4"
            | b"deflate"
            | b"bz2"
            | b"gzip"
            | b"zstd"
            | b"xz"
            | b"zip"
            | b"tgz"
            | b"lzo"
            | b"7z"
            | b"lzma"
            | b"rar"
    )
}

/// What is special about a name. A listing keeps it with each entry, so that passes over a million ordinary names need
/// not read them.
#[derive(Clone, Copy)]
pub struct NameTraits(u8);

impl NameTraits {
    pub fn of(name: &str) -> Self {
        let traits = [
            matches!(name.as_bytes().first(), Some(b'_' | b'.')),
            is_compressed_suffix(suffix(name)),
            name.ends_with("._COPYING_"),
            name.bytes()
                .fold(false, |found, byte| found | (byte == b':')),
        ];
        Self(
            traits
                .into_iter()
                .rev()
                .fold(0, |bits, is_so| bits << 1 | u8::from(is_so)),
        )
    }

    pub fn is_plain(self) -> bool {
        self.0 == 0
    }

    /// By the rule of the RDD readers.
    pub fn is_hidden(self) -> bool {
        self.0 & 1 != 0
    }

    /// Whether or not Hadoop has a codec for the suffix.
    pub fn looks_compressed(self) -> bool {
        self.0 & 2 != 0
    }

    pub fn is_being_copied(self) -> bool {
        self.0 & 4 != 0
    }

    pub fn has_colon(self) -> bool {
        self.0 & 8 != 0
    }
}

/// Whether a hidden file is a marker or a checksum that a job or a tool left, and that nobody expects to be read.
pub fn is_routine(hidden_name: &str, size: u64) -> bool {
    size == 0
        || hidden_name.ends_with(".crc")
        || matches!(
            hidden_name,
            "_SUCCESS" | "_metadata" | "_common_metadata" | ".DS_Store"
        )
        || hidden_name.starts_with("_started_")
        || hidden_name.starts_with("_committed_")
}

/// What follows the last dot.
pub fn suffix(name: &str) -> &str {
    name.bytes()
        .rposition(|byte| byte == b'.')
        .map_or("", |dot| &name[dot + 1..])
}

/// Sorts by the bytes of the names.
pub fn sort_by_name<'a>(ids: &mut [EntryId], name: impl Fn(EntryId) -> &'a str) {
    let Some(&first) = ids.first() else { return };
    // Comparing the eight bytes after the common prefix in place saves a cache miss for most comparisons.
    let first = name(first);
    let shared = ids.iter().fold(first.len(), |shared, &id| {
        first
            .bytes()
            .zip(name(id).bytes())
            .take(shared)
            .take_while(|(a, b)| a == b)
            .count()
    });
    let key = |id| {
        let (mut key, rest) = ([0; 8], &name(id).as_bytes()[shared..]);
        key[..rest.len().min(8)].copy_from_slice(&rest[..rest.len().min(8)]);
        u64::from_be_bytes(key)
    };
    let mut keyed: Vec<_> = ids.iter().map(|&id| (key(id), id)).collect();
    keyed.sort_unstable_by_key(|&(key, _)| key);
    for tied in keyed.chunk_by_mut(|a, b| a.0 == b.0) {
        tied.sort_by(|a, b| name(a.1).cmp(name(b.1)).then(a.1.cmp(&b.1)));
    }
    ids.iter_mut()
        .zip(keyed)
        .for_each(|(place, (_, id))| *place = id);
}
