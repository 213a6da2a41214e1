//! `hashCode` for the kinds of keys that Spark keeps in hash maps.

/// Mirrors `String.hashCode`.
pub fn string_hash(text: &str) -> u32 {
    let mut hash = 0_u32;
    for unit in text.encode_utf16() {
        hash = hash.wrapping_mul(31).wrapping_add(unit.into());
    }
    hash
}

/// Folds the high bits into the low ones, which choose the bucket. Mirrors `HashMap.hash`.
pub fn spread(hash: u32) -> u32 {
    hash ^ (hash >> 16)
}
