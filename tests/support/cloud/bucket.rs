//! The keys of a mock store, with the paging and the ranges that every protocol shares.

use std::collections::BTreeMap;
use std::ops::Bound;

use super::odd_order::OddOrder;
use super::server::Reply;

/// When every key was written: 1,700,000,000 seconds after 1970.
pub const MODIFIED: &str = "2023-11-14T22:13:20.000Z";

pub struct Object {
    pub size: u64,
    /// Zeros follow these, up to the size.
    pub bytes: Vec<u8>,
    pub storage: Storage,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Storage {
    /// S3's or GCS's storage class, or Azure's tier.
    pub class: &'static str,
    /// Reads are refused.
    pub is_offline: bool,
    /// S3 lists it as being restored if it is offline, and else as restored.
    pub has_restore_status: bool,
    pub is_gzip_encoded: bool,
}

pub struct Bucket {
    pub objects: BTreeMap<String, Object>,
    pub page_size: usize,
    pub odd_order: Option<OddOrder>,
}

#[derive(Default)]
pub struct Listed<'a> {
    pub keys: Vec<(&'a str, &'a Object)>,
    pub prefixes: Vec<&'a str>,
    /// Where the next page starts, if there is one.
    pub next: Option<&'a str>,
}

impl Bucket {
    /// Starts at the later of `after` and `token`, or at the key that follows it.
    pub fn list(&self, prefix: &str, by_folder: bool, after: &str, token: &str) -> Listed<'_> {
        if let Some(order) = self.odd_order {
            return order.list(self, prefix, by_folder, after, token);
        }
        let first = token.max(after);
        let from = |key: &str| {
            let bounds = (Bound::Included(key), Bound::Unbounded);
            self.objects.range::<str, _>(bounds)
        };
        let mut listed = Listed::default();
        let mut rest = from(first.max(prefix));
        while let Some((key, object)) = rest.next() {
            let Some(name) = key.strip_prefix(prefix) else {
                break;
            };
            if listed.keys.len() + listed.prefixes.len() == self.page_size {
                listed.next = Some(key);
                break;
            }
            match name.find('/') {
                Some(slash) if by_folder => {
                    let folder = &key[..prefix.len() + slash];
                    listed.prefixes.push(&key[..=folder.len()]);
                    // `0` is the character that follows the slash.
                    rest = from(&format!("{folder}0"));
                }
                _ => listed.keys.push((key, object)),
            }
        }
        listed
    }

    pub fn storage_of(&self, key: &str) -> Storage {
        let object = self.objects.get(key);
        object.map(|object| object.storage).unwrap_or_default()
    }

    /// `range` is the header, which may be empty. `None` if there is no such key.
    pub fn read(&self, key: &str, range: &str) -> Option<Reply> {
        let object = self.objects.get(key)?;
        let part = |start: u64, end: u64| {
            let stored = object.bytes.len() as u64;
            let mut bytes =
                object.bytes[start.min(stored) as usize..end.min(stored) as usize].to_vec();
            bytes.resize((end - start) as usize, 0);
            bytes
        };
        let Some((first, last)) = range.trim_start_matches("bytes=").split_once('-') else {
            return Some(Reply::new(200, part(0, object.size)));
        };
        let first: u64 = first.parse().unwrap();
        if first >= object.size {
            return Some(Reply::new(416, ""));
        }
        let last = last.parse().unwrap_or(u64::MAX).min(object.size - 1);
        let range = format!("bytes {first}-{last}/{}", object.size);
        Some(Reply::new(206, part(first, last + 1)).header("Content-Range", &range))
    }
}
