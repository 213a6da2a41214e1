//! Lists keys as a server does that speaks S3's protocol, but has an order of its own.

use super::bucket::{Bucket, Listed};

#[derive(Clone, Copy)]
pub struct OddOrder {
    /// Keys are sorted by what this makes of them.
    pub rank: fn(&str) -> Vec<u8>,
    pub start_after: StartAfter,
}

/// What the server does when it is asked to start after a key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StartAfter {
    InItsOrder,
    ByBytes,
    Ignored,
    Refused,
}

impl OddOrder {
    /// `token` is the first key of the page, or empty.
    pub fn list<'a>(
        self,
        bucket: &'a Bucket,
        prefix: &str,
        by_folder: bool,
        after: &str,
        token: &str,
    ) -> Listed<'a> {
        let is_after = |key: &str| match self.start_after {
            StartAfter::InItsOrder => after.is_empty() || (self.rank)(key) > (self.rank)(after),
            StartAfter::ByBytes => key > after,
            StartAfter::Ignored | StartAfter::Refused => true,
        };
        let objects = bucket.objects.iter();
        let mut objects: Vec<_> = objects
            .filter(|(key, _)| key.starts_with(prefix) && is_after(key))
            .collect();
        objects.sort_by_cached_key(|(key, _)| (self.rank)(key));
        let start = objects.iter().position(|(key, _)| *key == token);

        let mut listed = Listed::default();
        for &(key, object) in &objects[start.unwrap_or(0)..] {
            let slash = key[prefix.len()..].find('/').filter(|_| by_folder);
            let folder = slash.map(|slash| &key[..=prefix.len() + slash]);
            if folder.is_some_and(|folder| listed.prefixes.contains(&folder)) {
                continue;
            }
            if listed.keys.len() + listed.prefixes.len() == bucket.page_size {
                listed.next = Some(key);
                break;
            }
            match folder {
                Some(folder) => listed.prefixes.push(folder),
                None => listed.keys.push((key, object)),
            }
        }
        listed
    }
}
