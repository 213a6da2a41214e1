//! Murmur3 in 32 bits. Spark and Scala build hashes of their own from its steps.

/// The standard hash with a seed of 0. Mirrors Guava's `Hashing.murmur3_32_fixed`.
pub fn hash(bytes: &[u8]) -> u32 {
    let (words, tail) = bytes.as_chunks();
    let words = words.iter().map(|&word| u32::from_le_bytes(word));
    let mut last = [0; 4];
    last[..tail.len()].copy_from_slice(tail);
    let mixed = mix_last(words.fold(0, mix), u32::from_le_bytes(last));
    finalize(mixed, bytes.len())
}

/// Mirrors `Murmur3_x86_32.hashUnsafeBytes`. Unlike the standard hash, it mixes each last byte as a signed word.
pub fn spark_hash(bytes: &[u8], seed: u32) -> u32 {
    let (words, tail) = bytes.as_chunks();
    let words = words.iter().map(|&word| u32::from_le_bytes(word));
    let tail = tail
        .iter()
        .map(|&byte| i32::from(byte.cast_signed()).cast_unsigned());
    finalize(words.chain(tail).fold(seed, mix), bytes.len())
}

pub fn mix(hash: u32, word: u32) -> u32 {
    mix_last(hash, word)
        .rotate_left(13)
        .wrapping_mul(5)
        .wrapping_add(0xe654_6b64)
}

pub fn mix_last(hash: u32, word: u32) -> u32 {
    hash ^ word
        .wrapping_mul(0xcc9e_2d51)
        .rotate_left(15)
        .wrapping_mul(0x1b87_3593)
}

pub fn finalize(mut hash: u32, length: usize) -> u32 {
    hash ^= length as u32;
    hash = (hash ^ (hash >> 16)).wrapping_mul(0x85eb_ca6b);
    hash = (hash ^ (hash >> 13)).wrapping_mul(0xc2b2_ae35);
    hash ^ (hash >> 16)
}
