//! The orders in which file systems list a folder. The order decides which files share a partition.

use std::cmp::Ordering;
use std::fmt::Write;

use strum::EnumCount;

/// S3 answers a listing request with at most this many names.
const S3_PAGE: usize = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, EnumCount)]
pub enum Order {
    /// As the listing holds them. A local folder is in the operating system's order, which no rule predicts.
    AsListed,
    /// By the UTF-8 bytes of the names.
    Bytes,
    /// By bytes taken as signed, so `été` comes before `a`. Mirrors `DFSUtilClient.compareBytes`.
    SignedBytes,
    /// By the bytes of an object store's keys, in which a folder's name ends in `/`.
    Keys,
    /// By keys, but in each page the files before the folders. Mirrors S3A's `Listing.FileStatusListingIterator`.
    KeysInPages,
    /// Shorter names first, so `part-9` comes before `part-10`. Mirrors the GCS connector's `PATH_COMPARATOR`.
    ShorterFirst,
}

/// What an order looks at.
#[derive(Clone, Copy)]
pub(super) struct Child<'a> {
    pub name: &'a str,
    pub is_folder: bool,
}

impl Child<'_> {
    fn key_bytes(&self) -> impl Iterator<Item = u8> {
        self.name.bytes().chain(self.is_folder.then_some(b'/'))
    }
}

impl Order {
    /// Sorts the children of one folder.
    pub(super) fn sort<'a, Id: Copy + Ord>(self, ids: &mut [Id], child: impl Fn(Id) -> Child<'a>) {
        if self == Self::AsListed {
            return;
        }
        // The other orders are close to this one, and a sort of nearly sorted names is quick.
        sort_by_name(ids, |id| child(id).name);
        let by_key = |&a: &Id, &b: &Id| child(a).key_bytes().cmp(child(b).key_bytes());
        match self {
            Self::AsListed | Self::Bytes => {}
            Self::SignedBytes => {
                if ids.iter().any(|&id| !child(id).name.is_ascii()) {
                    ids.sort_by(|&a, &b| compare_signed(child(a).name, child(b).name));
                }
            }
            Self::Keys => ids.sort_by(by_key),
            Self::KeysInPages => {
                ids.sort_by(by_key);
                for page in ids.chunks_mut(S3_PAGE) {
                    page.sort_by_key(|&id| child(id).is_folder);
                }
            }
            Self::ShorterFirst => ids.sort_by_cached_key(|&id| length_and_text(child(id))),
        }
    }
}

fn compare_signed(a: &str, b: &str) -> Ordering {
    let a = a.bytes().map(u8::cast_signed);
    let b = b.bytes().map(u8::cast_signed);
    a.cmp(b)
}

/// The GCS connector compares the text of URIs, whose length Java counts in UTF-16 units.
fn length_and_text(child: Child) -> (usize, String) {
    let mut text = String::new();
    push_as_in_uri(child.name, &mut text);
    if child.is_folder {
        text.push('/');
    }
    (text.encode_utf16().count(), text)
}

/// Appends a path as `java.net.URI` spells it: `a b` as `a%20b`, and letters beyond ASCII as they are.
pub fn push_as_in_uri(path: &str, uri: &mut String) {
    for c in path.chars() {
        if c.is_control() || c.is_whitespace() || "\"#%<>?[\\]^`{|}".contains(c) {
            for byte in c.encode_utf8(&mut [0; 4]).bytes() {
                // Writing to a string cannot fail.
                let _ = write!(uri, "%{byte:02X}");
            }
        } else {
            uri.push(c);
        }
    }
}

/// An id with the first eight bytes in which its name can differ from the others.
struct Keyed<Id> {
    start: u64,
    id: Id,
}

/// Sorts by the bytes of the names, and equal names by id.
pub fn sort_by_name<'a, Id: Copy + Ord>(ids: &mut [Id], name: impl Fn(Id) -> &'a str) {
    if ids.is_sorted_by_key(|&id| (name(id), id)) {
        return;
    }
    // Most comparisons are settled by `Keyed::start`, which saves each a cache miss on the names.
    let shared = shared_prefix_length(ids.iter().map(|&id| name(id)));
    let mut keyed = Vec::with_capacity(ids.len());
    for &id in ids.iter() {
        let rest = &name(id).as_bytes()[shared..];
        let length = rest.len().min(8);
        let mut start = [0; 8];
        start[..length].copy_from_slice(&rest[..length]);
        let start = u64::from_be_bytes(start);
        keyed.push(Keyed { start, id });
    }
    keyed.sort_unstable_by_key(|entry| entry.start);
    for tied in keyed.chunk_by_mut(|a, b| a.start == b.start) {
        tied.sort_by_key(|entry| (name(entry.id), entry.id));
    }
    for (place, entry) in ids.iter_mut().zip(keyed) {
        *place = entry.id;
    }
}

fn shared_prefix_length<'a>(mut names: impl Iterator<Item = &'a str>) -> usize {
    let mut prefix = names.next().unwrap_or_default().as_bytes();
    for name in names {
        let pairs = prefix.iter().zip(name.as_bytes());
        let length = pairs.take_while(|(a, b)| a == b).count();
        prefix = &prefix[..length];
    }
    prefix.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A name that ends in `/` stands for a folder.
    fn sorted(order: Order, names: &[&'static str]) -> Vec<&'static str> {
        let mut ids: Vec<usize> = (0..names.len()).collect();
        order.sort(&mut ids, |id| Child {
            name: names[id].trim_end_matches('/'),
            is_folder: names[id].ends_with('/'),
        });
        ids.into_iter().map(|id| names[id]).collect()
    }

    #[test]
    fn each_store_has_its_own_order() {
        let names = ["p10", "a/", "é", "p9", "a.b"];
        for (order, expected) in [
            (Order::Bytes, ["a/", "a.b", "p10", "p9", "é"]),
            (Order::SignedBytes, ["é", "a/", "a.b", "p10", "p9"]),
            (Order::Keys, ["a.b", "a/", "p10", "p9", "é"]),
            (Order::KeysInPages, ["a.b", "p10", "p9", "é", "a/"]),
            (Order::ShorterFirst, ["é", "a/", "p9", "a.b", "p10"]),
        ] {
            assert_eq!(sorted(order, &names), expected, "{order:?}");
        }
    }
}
