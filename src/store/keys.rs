//! The listing of an object store, which knows keys and no folders.

use std::io;

pub trait KeyPages: Send + Sync {
    /// One request, with its retries. Keys come as the store holds them, markers and `//` included, in its order.
    fn page(&self, query: &PageQuery) -> io::Result<Page>;

    /// Whether [`PageQuery::after`] is obeyed, so that ranges of keys can be listed at once.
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
pub struct Page {
    pub keys: Vec<ListedKey>,
    /// Each ends in a slash.
    pub prefixes: Vec<String>,
    /// `None` on the last page.
    pub next_token: Option<String>,
}

#[derive(Debug)]
pub struct ListedKey {
    pub key: String,
    pub size: u64,
    /// Milliseconds since 1970.
    pub modified: i64,
    /// Azure marks a folder by a blob's properties, and not by a slash.
    pub is_folder: bool,
}
