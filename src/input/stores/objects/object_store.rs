//! Makes files and folders of a service's keys.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind};
use std::sync::{Arc, OnceLock};

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;

use crate::input::stores::access::Access;
use crate::input::stores::http::Response;
use crate::input::stores::interface::{Glance, Store, StoreEntry, StoreFile};
use crate::input::stores::keys::{KeyPage, KeyPages, ListedKey, PageQuery};
use crate::input::stores::waits::Waits;
use crate::spark::files::Obstacle;

pub trait Service: KeyPages {
    /// The successful answer to a request for a range, which is not empty.
    fn read(&self, key: &str, offset: u64, length: u64) -> io::Result<Response>;

    /// A successful answer whose headers describe the object.
    fn headers(&self, key: &str) -> io::Result<Response> {
        self.read(key, 0, 1)
    }

    /// Whether [`Self::headers`] reads none of the object, and so is the better way to look for one.
    fn has_head_request(&self) -> bool {
        false
    }

    fn requests(&self) -> u64;
}

pub struct ObjectStore {
    service: Arc<dyn Service>,
    waits: Waits,
}

impl ObjectStore {
    pub fn new(service: Arc<dyn Service>, access: &Access) -> Self {
        Self {
            service,
            waits: access.waits.clone(),
        }
    }

    /// What a listing shows at exactly this key. It needs no right to read.
    fn entry_by_listing(&self, key: &str) -> io::Result<Option<StoreEntry>> {
        let page = self.first_page(key.to_owned())?;
        Ok(match page.keys.iter().find(|listed| listed.key == key) {
            Some(marker) if marker.is_folder => Some(folder_entry(last_name(key))),
            Some(file) => Some(file_entry(last_name(key), file)),
            None => None,
        })
    }

    /// What the headers of the object at this key show. It needs no right to list.
    fn entry_by_headers(&self, key: &str) -> io::Result<Option<StoreEntry>> {
        let response = match self.service.headers(key) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            // An empty object may be one of Azure's folders, which this answer does not tell.
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(None),
            response => response?,
        };
        if response.header("x-ms-resource-type") == Some("directory") {
            return Ok(Some(folder_entry(last_name(key))));
        }
        // The object may be archived, which a listing tells.
        if response.header("x-amz-storage-class").is_some()
            && let Ok(listed @ Some(_)) = self.entry_by_listing(key)
        {
            return Ok(listed);
        }
        let time = response.header("last-modified").unwrap_or_default();
        let time = DateTimeParser::new().parse_timestamp(time);
        Ok(Some(StoreEntry {
            name: last_name(key),
            size: whole_size(&response).ok_or_else(|| response.unreadable("it gives no size"))?,
            modified: time.map_or(0, Timestamp::as_millisecond),
            ..StoreEntry::default()
        }))
    }

    /// A store may send pages with nothing in them before one that has something. In order, the key that equals the
    /// prefix is on that page. Out of order it can be on any, so they are all joined.
    fn first_page(&self, prefix: String) -> io::Result<KeyPage> {
        let mut query = PageQuery {
            prefix,
            by_folder: true,
            ..PageQuery::default()
        };
        let mut joined = KeyPage::default();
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

    /// The page that was asked for. If the store cannot start after a key, it is the folder's first page instead.
    fn page_or_start_again(&self, query: &mut PageQuery) -> io::Result<KeyPage> {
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
    fn page(&self, query: &PageQuery) -> io::Result<KeyPage> {
        let mut page = self
            .service
            .page(query)
            .map_err(|error| match error.kind() {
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
        self.service.can_start_after()
    }
}

impl ObjectStore {
    fn list_pages(
        &self,
        folder: &str,
        start: &str,
        after: &str,
        only_the_first: bool,
    ) -> io::Result<Glance> {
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
        let folder_prefix = query.prefix.clone();
        query.prefix.push_str(start);
        let mut entries = vec![];
        // Azure can give a folder twice: as a marker and as a prefix.
        let mut folders = BTreeSet::new();
        loop {
            let page = self.page_or_start_again(&mut query)?;
            // The folder's own marker, and a prefix that ends in `//`, have no name, and so never sort after `after`.
            let name_of = |key: &str| {
                let name = key.strip_prefix(&folder_prefix)?.trim_end_matches('/');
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
            let is_whole = query.token.is_none();
            if is_whole || only_the_first {
                entries.extend(folders.into_iter().map(folder_entry));
                return Ok(Glance { entries, is_whole });
            }
        }
    }
}

impl Store for ObjectStore {
    fn list(&self, folder: &str, after: &str) -> io::Result<Vec<StoreEntry>> {
        Ok(self.list_pages(folder, "", after, false)?.entries)
    }

    fn glance(&self, folder: &str) -> io::Result<Glance> {
        self.list_pages(folder, "", "", true)
    }

    /// A page needs the one before it, so a folder of several pages is listed by its starts, all at once.
    fn list_starting_with(&self, folder: &str, starts: &[&str]) -> io::Result<Vec<StoreEntry>> {
        let first_page = self.glance(folder)?;
        if first_page.is_whole {
            return Ok(first_page.entries);
        }
        let by_starts: io::Result<_> = std::thread::scope(|scope| {
            let spawn = |&start| scope.spawn(move || self.list_pages(folder, start, "", false));
            let threads: Vec<_> = starts.iter().map(spawn).collect();
            let mut entries = vec![];
            for thread in threads {
                entries.extend(thread.join().expect("listing does not panic")?.entries);
            }
            Ok(entries)
        });
        match by_starts {
            // A directory bucket, or a policy, can allow only a prefix that is a whole folder.
            Err(error) if is_refusal(&error) => self.list(folder, ""),
            listed => listed,
        }
    }

    fn entry(&self, path: &str) -> io::Result<Option<StoreEntry>> {
        if let Some(entry) = self.quick_entry(path)? {
            return Ok(Some(entry));
        }
        let name = last_name(path.trim_matches('/'));
        Ok(self.has_folder(path)?.then(|| folder_entry(name)))
    }

    /// A policy may allow only reading, only listing, or only listing inside a folder. Each is enough here.
    fn quick_entry(&self, path: &str) -> io::Result<Option<StoreEntry>> {
        let key = path.trim_matches('/');
        if key.is_empty() {
            return Ok(Some(folder_entry(String::new())));
        }
        let mut ways = [Self::entry_by_listing, Self::entry_by_headers];
        if self.service.has_head_request() {
            ways.reverse();
        }
        let [usual_way, other_way] = ways;
        match usual_way(self, key) {
            Err(error) if is_refusal(&error) => {}
            answer => return answer,
        }
        match other_way(self, key) {
            Err(error) if is_refusal(&error) => {}
            answer => return answer,
        }
        Ok(self.has_folder(path)?.then(|| folder_entry(last_name(key))))
    }

    fn has_folder(&self, path: &str) -> io::Result<bool> {
        let key = path.trim_matches('/');
        Ok(key.is_empty() || !is_empty(&self.first_page(format!("{key}/"))?))
    }

    fn open(&self, path: &str) -> io::Result<Box<dyn StoreFile>> {
        Ok(Box::new(ObjectFile::new(self.service.clone(), path, None)))
    }

    fn open_listed(&self, path: &str, size: u64) -> io::Result<Box<dyn StoreFile>> {
        Ok(Box::new(ObjectFile::new(
            self.service.clone(),
            path,
            Some(size),
        )))
    }

    /// The answer to every read shows whether the object has changed, so no separate request is needed.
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
        Some(self.service.requests())
    }

    fn waiting(&self) -> Option<String> {
        self.waits.describe()
    }

    fn keys(&self) -> Option<&dyn KeyPages> {
        Some(self)
    }
}

/// Whether another kind of request may still be answered. A HEAD request is refused with no reason, often as 400.
fn is_refusal(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::PermissionDenied | ErrorKind::InvalidInput
    )
}

fn last_name(key: &str) -> String {
    key.rsplit('/').next().unwrap_or_default().to_owned()
}

fn is_empty(page: &KeyPage) -> bool {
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

pub struct ObjectFile {
    service: Arc<dyn Service>,
    key: String,
    /// `None` if it did not come from a listing.
    listed_size: Option<u64>,
    /// From the first answer that had one.
    entity_tag: OnceLock<String>,
}

impl ObjectFile {
    pub fn new(service: Arc<dyn Service>, path: &str, listed_size: Option<u64>) -> Self {
        Self {
            service,
            key: path.strip_prefix('/').unwrap_or(path).to_owned(),
            listed_size,
            entity_tag: OnceLock::new(),
        }
    }

    /// The listing's own entity tags are not kept, since an object of the listed size can be read like the listed one.
    fn has_changed(&self, response: &Response, listed_size: u64) -> bool {
        let has_other_size = whole_size(response).is_some_and(|size| size != listed_size);
        let is_not_the_first = |tag: &str| self.entity_tag.get_or_init(|| tag.to_owned()) != tag;
        has_other_size || response.header("etag").is_some_and(is_not_the_first)
    }
}

impl StoreFile for ObjectFile {
    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        // HTTP has no empty range.
        if buffer.is_empty() {
            return Ok(());
        }
        let answer = self.service.read(&self.key, offset, buffer.len() as u64);
        let Some(listed_size) = self.listed_size else {
            return answer?.fill(offset, buffer);
        };
        let response = answer.map_err(|error| match error.kind() {
            ErrorKind::NotFound => Obstacle::Deleted.into(),
            ErrorKind::UnexpectedEof if offset < listed_size => Obstacle::Changed.into(),
            _ => error,
        })?;
        if self.has_changed(&response, listed_size) {
            return Err(Obstacle::Changed.into());
        }
        response.fill(offset, buffer)
    }
}

/// The size of the whole object, from the answer to a range or to HEAD.
fn whole_size(response: &Response) -> Option<u64> {
    if response.status != 206 {
        return match response.header("content-length") {
            Some(length) => length.parse().ok(),
            None => Some(response.body.len() as u64),
        };
    }
    let (_, size) = response.header("content-range")?.rsplit_once('/')?;
    size.parse().ok()
}
