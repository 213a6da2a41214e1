//! The listing of an object store, which knows keys and no folders.

use std::io;
use std::iter::once;

use crate::spark::files::Obstacle;

pub trait KeyPages: Send + Sync {
    /// One request, with its retries. Keys come as the store holds them, markers and `//` included, in its order.
    fn page(&self, query: &PageQuery) -> io::Result<KeyPage>;

    /// Whether the protocol has [`PageQuery::after`]. A server may still ignore it, or refuse it with
    /// `ErrorKind::InvalidInput`.
    fn can_start_after(&self) -> bool;
}

#[derive(Clone, Debug, Default)]
pub struct PageQuery {
    /// With no slash before it.
    pub prefix: String,
    /// Keys with a further slash are then given only as [`Page::prefixes`].
    pub by_folder: bool,
    /// Only keys that sort after this one are wanted. Empty for all.
    pub after: String,
    /// From the page before.
    pub token: Option<String>,
}

#[derive(Debug, Default)]
pub struct KeyPage {
    pub keys: Vec<ListedKey>,
    /// Each ends in a slash.
    pub prefixes: Vec<String>,
    /// `None` on the last page.
    pub next_token: Option<String>,
}

impl KeyPage {
    /// Its keys, and then its prefixes.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        let keys = self.keys.iter().map(|listed| listed.key.as_str());
        keys.chain(self.prefixes.iter().map(String::as_str))
    }

    /// Whether it goes on from `start` in the order of UTF-8 bytes, as Amazon's and Google's pages do.
    pub fn is_in_order_from(&self, start: &str) -> bool {
        let keys = self.keys.iter().map(|listed| listed.key.as_str());
        let prefixes = self.prefixes.iter().map(String::as_str);
        // The folder that holds `start` sorts before it, and may still have later keys.
        let prefixes = prefixes.filter(|prefix| !start.starts_with(prefix));
        once(start).chain(keys).is_sorted() && once(start).chain(prefixes).is_sorted()
    }
}

#[derive(Debug, Default)]
pub struct ListedKey {
    pub key: String,
    pub size: u64,
    /// Milliseconds since 1970.
    pub modified: i64,
    /// Azure marks a folder by a blob's properties, and not by a slash.
    pub is_folder: bool,
    pub obstacle: Option<Obstacle>,
    /// The job's settings keep it out of its folder's listing, for its storage class.
    pub is_skipped_archive: bool,
}
