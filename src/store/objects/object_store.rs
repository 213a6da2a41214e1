//! Makes files and folders of a service's keys.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind};
use std::sync::Arc;

use super::object::Object;
use crate::listing::Obstacle;
use crate::store::http::Response;
use crate::store::interface::{Store, StoreEntry, StoreFile};
use crate::store::keys::{KeyPages, ListedKey, Page, PageQuery};

pub trait Service: KeyPages {
    /// The successful answer to a request for a range, which is not empty.
    fn read(&self, key: &str, offset: u64, length: u64) -> io::Result<Response>;

    fn requests(&self) -> u64;
}

pub struct ObjectStore(pub Arc<dyn Service>);

impl ObjectStore {
    /// A store may send pages with nothing in them before one that has something. In order, the key that equals the
    /// prefix is on that page. Out of order it can be on any, so they are all joined.
    fn first_page(&self, prefix: String) -> io::Result<Page> {
        let mut query = PageQuery {
            prefix,
            by_folder: true,
            ..PageQuery::default()
        };
        let mut joined = Page::default();
        loop {
            let page = self.page(&query)?;
            joined.keys.extend(page.keys);
            joined.prefixes.extend(page.prefixes);
            joined.next_token = page.next_token;
            if joined.next_token.is_none() || (!is_empty(&joined) && joined.is_in_order_from("")) {
                return Ok(joined);
            }
            query.token.clone_from(&joined.next_token);
        }
    }

    /// The page, or else the first of the whole folder, if the store turns out not to start after a key as asked.
    fn page_or_start_again(&self, query: &mut PageQuery) -> io::Result<Page> {
        let page = self.page(query);
        let is_obeyed = match &page {
            Ok(page) => page.is_in_order_from(&query.after),
            Err(error) => error.kind() != ErrorKind::InvalidInput,
        };
        if is_obeyed || query.after.is_empty() || query.token.is_some() {
            return page;
        }
        query.after.clear();
        self.page(query)
    }
}

impl KeyPages for ObjectStore {
    fn page(&self, query: &PageQuery) -> io::Result<Page> {
        let mut page = self.0.page(query).map_err(|error| match error.kind() {
            // The bucket is missing, which a caller must not take for an empty folder.
            ErrorKind::NotFound => io::Error::other(error.to_string()),
            _ => error,
        })?;
        if page.next_token.is_some() && page.next_token == query.token {
            return Err(io::Error::other(
                "the store sends the same page again and again",
            ));
        }
        // GCS starts at the key that it is given, and not after it.
        page.keys.retain(|listed| listed.key != query.after);
        Ok(page)
    }

    fn can_start_after(&self) -> bool {
        self.0.can_start_after()
    }
}

impl Store for ObjectStore {
    fn list(&self, folder: &str, after: &str) -> io::Result<Vec<StoreEntry>> {
        let mut query = PageQuery {
            by_folder: true,
            ..PageQuery::default()
        };
        let folder = folder.trim_matches('/');
        if !folder.is_empty() {
            query.prefix = format!("{folder}/");
        }
        if !after.is_empty() && self.can_start_after() {
            query.after = format!("{}{after}", query.prefix);
        }
        let mut entries = vec![];
        // Azure can give a folder twice: as a marker and as a prefix.
        let mut folders = BTreeSet::new();
        loop {
            let page = self.page_or_start_again(&mut query)?;
            // The folder's own marker, and a prefix that ends in `//`, have no name, and so never sort after `after`.
            let name_of = |key: &str| {
                let name = key.strip_prefix(&query.prefix)?.trim_end_matches('/');
                (name > after).then(|| name.to_owned())
            };
            folders.extend(page.prefixes.iter().filter_map(|prefix| name_of(prefix)));
            for key in &page.keys {
                match name_of(&key.key) {
                    Some(name) if key.is_folder || key.key.ends_with('/') => {
                        folders.insert(name);
                    }
                    Some(name) => entries.push(file_entry(name, key)),
                    None => {}
                }
            }
            query.token = page.next_token;
            if query.token.is_none() {
                entries.extend(folders.into_iter().map(folder_entry));
                return Ok(entries);
            }
        }
    }

    /// It only lists, so that a plan needs no right to read.
    fn entry(&self, path: &str) -> io::Result<Option<StoreEntry>> {
        let key = path.trim_matches('/');
        let name = key.rsplit('/').next().unwrap_or_default().to_owned();
        if key.is_empty() {
            return Ok(Some(folder_entry(name)));
        }
        let as_folder = format!("{key}/");
        match self.first_page(key.to_owned()) {
            Ok(page) => {
                let itself = page.keys.iter().find(|listed| listed.key == key);
                if let Some(file) = itself.filter(|listed| !listed.is_folder) {
                    return Ok(Some(file_entry(name, file)));
                }
                if itself.is_some() || page.prefixes.contains(&as_folder) {
                    return Ok(Some(folder_entry(name)));
                }
                let has_marker = page.keys.iter().any(|listed| listed.key == as_folder);
                if page.next_token.is_none() && !has_marker {
                    return Ok(None);
                }
            }
            // A policy often allows only the prefixes inside a folder.
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {}
            Err(error) => return Err(error),
        }
        let inside = self.first_page(as_folder)?;
        Ok((!is_empty(&inside)).then(|| folder_entry(name)))
    }

    fn open(&self, path: &str) -> io::Result<Box<dyn StoreFile>> {
        Ok(Box::new(Object::new(self.0.clone(), path, None)))
    }

    fn open_listed(&self, path: &str, size: u64) -> io::Result<Box<dyn StoreFile>> {
        Ok(Box::new(Object::new(self.0.clone(), path, Some(size))))
    }

    /// Every read shows it, so no request is spent on asking.
    fn change_since_listing(&self, _: &str, _: u64, _: Option<u32>) -> Option<Obstacle> {
        None
    }

    fn parallel_reads(&self) -> usize {
        64
    }

    fn cheap_read_size(&self) -> u64 {
        64 << 10
    }

    fn requests(&self) -> Option<u64> {
        Some(self.0.requests())
    }

    fn keys(&self) -> Option<&dyn KeyPages> {
        Some(self)
    }
}

fn is_empty(page: &Page) -> bool {
    page.keys.is_empty() && page.prefixes.is_empty()
}

fn file_entry(name: String, key: &ListedKey) -> StoreEntry {
    StoreEntry {
        name,
        size: key.size,
        modified: key.modified,
        obstacle: key.obstacle,
        ..StoreEntry::default()
    }
}

fn folder_entry(name: String) -> StoreEntry {
    StoreEntry {
        name,
        is_folder: true,
        ..StoreEntry::default()
    }
}
