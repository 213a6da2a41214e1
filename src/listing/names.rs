//! What a file's name means to Hadoop and Spark.

use super::EntryId;

pub const COPYING: &str = "._COPYING_";
pub const COMMIT_LOG: &str = "_spark_metadata";

/// The rule of the RDD readers.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with(['_', '.'])
}

/// Markers and checksums that jobs and tools leave beside data, and that nobody expects to be read.
pub fn is_routine(name: &str, size: u64) -> bool {
    is_hidden(name)
        && (size == 0
            || name.ends_with(".crc")
            || matches!(name, "_SUCCESS" | "_metadata" | "_common_metadata" | ".DS_Store")
            || name.starts_with("_started_")
            || name.starts_with("_committed_"))
}

/// What follows the last dot.
pub fn suffix(name: &str) -> &str {
    name.bytes().rposition(|byte| byte == b'.').map_or("", |dot| &name[dot + 1..])
}

/// Sorts by the bytes of the names.
pub fn sort_by_name<'a>(ids: &mut [EntryId], name: impl Fn(EntryId) -> &'a str) {
    let Some(&first) = ids.first() else { return };
    // Comparing the eight bytes after the common prefix in place saves a cache miss for most comparisons.
    let shared = ids.iter().fold(name(first).len(), |shared, &id| {
        name(first).bytes().zip(name(id).bytes()).take(shared).take_while(|(a, b)| a == b).count()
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
    ids.iter_mut().zip(keyed).for_each(|(place, (_, id))| *place = id);
}
