//! Finds all that the paths can reach on a store, and asks about nothing else.

use std::collections::HashSet;
use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Error, Result, anyhow, ensure};

use super::found::{Found, FoundFile};
use super::in_flight::InFlight;
use super::key_range::KeyRange;
use super::order_check::OrderCheck;
use super::request::{Answer, Question};
use crate::input::progress::Progress;
use crate::input::stores::{KeyPage, KeyPages, Store, StoreEntry};
use crate::spark::files::{
    Location, MAX_ENTRIES, PathSpec, Reach, TableKind, TableRoot, WhyUnlisted, child_path,
};
use crate::support::cancel::Cancel;
use crate::support::text::grouped;

/// Each new range of keys may waste a request. There may be this many at first, and one more for each so many keys.
const FREE_RANGES: usize = 40;
const KEYS_FOR_EACH_RANGE: usize = 500;

/// What is to be listed.
pub struct Target {
    pub store: Arc<dyn Store>,
    /// The top of the store.
    pub top: Location,
    pub spec: Arc<PathSpec>,
    /// `--fsck`: the first replicas come from the NameNode's fsck page.
    pub uses_fsck: bool,
    /// Rises with each request that a walk makes.
    pub requests: Progress,
    /// Once the store has shown that ranges of keys could miss some, only its tokens are followed.
    pub has_odd_order: AtomicBool,
}

impl Target {
    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.top.prefix())
    }

    /// `progress` advances by one for each name.
    pub fn walk(&self, progress: &Progress, cancel: &Cancel) -> Result<Found> {
        loop {
            if let Some(found) = self.try_walk(progress, cancel)? {
                return Ok(found);
            }
        }
    }

    /// `None` if it divided a listing on a store whose order then proved odd. The next try divides none.
    fn try_walk(&self, progress: &Progress, cancel: &Cancel) -> Result<Option<Found>> {
        let mut walk = Walk {
            target: self,
            in_flight: InFlight::new(self.store.parallel_reads(), cancel),
            found: Found::default(),
            ranges_added: 0,
            order_check: OrderCheck::default(),
            prefixes_seen: HashSet::new(),
            refused: vec![],
            progress,
        };
        let top = Reach::of(&self.spec);
        if top.is_whole {
            walk.found.named_folders.push("/".to_owned());
        }
        walk.visit("/", &top);
        while let Some(answer) = walk.in_flight.next_answer()? {
            walk.receive(answer)?;
            if walk.may_miss_keys() {
                return Ok(None);
            }
        }
        walk.found.sort();
        // Spark lists nothing below a path that is a file, and so needs no right to.
        let mut refused = std::mem::take(&mut walk.refused).into_iter();
        if let Some((_, error)) = refused.find(|(path, _)| !walk.found.has_file(path)) {
            return Err(error);
        }
        walk.note_order(walk.order_check.is_borne_out_by(&walk.found));
        Ok((!walk.may_miss_keys()).then_some(walk.found))
    }
}

struct Walk<'a> {
    target: &'a Target,
    in_flight: InFlight<'a, Answer>,
    found: Found,
    ranges_added: usize,
    order_check: OrderCheck,
    /// A store may give a subfolder on several pages.
    prefixes_seen: HashSet<String>,
    /// The named paths below which the store would not list, each with its error.
    refused: Vec<(String, Error)>,
    progress: &'a Progress,
}

impl<'a> Walk<'a> {
    fn keys(&self) -> Option<&'a dyn KeyPages> {
        self.target.store.keys()
    }

    fn has_odd_order(&self) -> bool {
        self.target.has_odd_order.load(Ordering::Relaxed)
    }

    fn note_order(&self, is_as_expected: bool) {
        if !is_as_expected {
            self.target.has_odd_order.store(true, Ordering::Relaxed);
        }
    }

    fn may_miss_keys(&self) -> bool {
        self.ranges_added > 0 && self.has_odd_order()
    }

    fn ask(&mut self, request: Question) {
        self.target.requests.add(1);
        let store = self.target.store.clone();
        self.in_flight.add(move || request.send(&*store));
    }

    fn ask_for_page(&mut self, folder: &str, range: KeyRange) {
        let folder = folder.to_owned();
        self.ask(Question::KeyPage { folder, range });
    }

    fn reach_of(&self, folder: &str) -> Reach<'a> {
        let names = folder.split('/').filter(|name| !name.is_empty());
        names.fold(Reach::of(&self.target.spec), |reach, name| {
            reach.below(name)
        })
    }

    /// The folder need not exist.
    fn visit(&mut self, folder: &str, reach: &Reach) {
        if !reach.needs_listing() {
            for name in reach.names() {
                self.look_up(folder, name, &reach.below(name));
            }
        } else if self.keys().is_some() {
            let range = KeyRange::of(key_prefix(folder), !reach.is_whole);
            self.ask_for_page(folder, range);
        } else {
            self.ask(Question::Children(folder.to_owned()));
        }
    }

    fn look_up(&mut self, folder: &str, name: &str, reach: &Reach) {
        let has_folders = self.keys().is_none();
        // HDFS has no such names, and answers with an error. A DataFrame reader makes one of a list of URLs.
        if has_folders && name.contains(':') {
            return;
        }
        for format in TableKind::all() {
            if may_be_root_of(format, folder, name) {
                self.ask_for_table(format, folder);
            }
        }
        let path = child_path(folder, name);
        if reach.is_whole {
            self.ask(Question::Entry(path.clone()));
        }
        // A key can be a file and a folder at once, so keys below it are asked for either way.
        if !reach.is_whole || !has_folders {
            self.visit(&path, reach);
        }
    }

    fn ask_for_table(&mut self, format: TableKind, folder: &str) {
        let root = folder.to_owned();
        self.ask(Question::Table(TableRoot { format, root }));
    }

    fn receive(&mut self, answer: Answer) -> Result<()> {
        match answer {
            Answer::Entry { path, entry } => {
                let entry = entry.map_err(|error| self.cannot_list(&path, &error))?;
                match entry {
                    Some(entry) if !entry.is_folder => self.add_file(path, &entry),
                    Some(_) if self.keys().is_some() => self.found.add_folder(path, None),
                    Some(_) => self.enter(path),
                    None => {}
                }
            }
            Answer::Children { folder, entries } => self.receive_children(folder, entries)?,
            Answer::KeyPage {
                folder,
                range,
                page,
            } => match page {
                Ok(page) => self.receive_page(&folder, range, page)?,
                // The store may know neither such a prefix nor how to start after a key.
                Err(error) if error.kind() == ErrorKind::InvalidInput && self.ranges_added > 0 => {
                    self.note_order(false);
                }
                Err(error)
                    if error.kind() == ErrorKind::PermissionDenied
                        && is_first_page(&folder, &range)
                        && !self.lies_below_a_listed_folder(&folder) =>
                {
                    let error = self.cannot_list(&folder, &error);
                    self.refused.push((folder, error));
                }
                Err(error) => return Err(self.cannot_get_page(&folder, &range, &error)),
            },
            // An order that could not be tested is not relied on.
            Answer::Probe { probe, page } => {
                let is_accepted = page.is_ok_and(|page| self.order_check.accepts(&probe, &page));
                self.note_order(is_accepted);
            }
            Answer::Table(table) => self.found.tables_above.extend(table),
        }
        ensure!(
            self.found.files.len() + self.found.folders.len() <= MAX_ENTRIES,
            "more than {} files and folders, which is the limit",
            grouped(MAX_ENTRIES as u64)
        );
        Ok(())
    }

    fn cannot_list(&self, path: &str, error: &io::Error) -> Error {
        anyhow!("cannot list {}: {error}", self.target.url(path))
    }

    fn add_file(&mut self, path: String, entry: &StoreEntry) {
        self.progress.add(1);
        self.found.files.push(FoundFile {
            path,
            size: entry.size,
            modified: entry.modified,
            block_size: entry.block_size,
            obstacle: entry.obstacle,
        });
    }

    /// A folder that is known to exist.
    fn enter(&mut self, path: String) {
        self.progress.add(1);
        let reach = self.reach_of(&path);
        let (parent, name) = path.rsplit_once('/').unwrap_or_default();
        let is_above_the_data = !self.reach_of(parent).is_whole;
        if is_above_the_data && reach.is_whole {
            self.found.named_folders.push(path.clone());
        }
        for format in TableKind::all() {
            if is_above_the_data && format.marker_folder() == name {
                self.ask_for_table(format, if parent.is_empty() { "/" } else { parent });
            }
        }
        if is_reached(&reach) {
            self.visit(&path, &reach);
            self.found.add_folder(path, None);
        } else {
            self.found.add_folder(path, Some(WhyUnlisted::NotListed));
        }
    }

    fn receive_children(
        &mut self,
        folder: String,
        entries: io::Result<Vec<StoreEntry>>,
    ) -> Result<()> {
        let entries = match entries {
            Ok(entries) => entries,
            Err(error) => {
                return match error.kind() {
                    ErrorKind::NotFound | ErrorKind::NotADirectory => Ok(()),
                    // As on this machine, an unreadable subfolder fails only a reader that enters it.
                    ErrorKind::PermissionDenied if self.lies_below_a_listed_folder(&folder) => {
                        let why = WhyUnlisted::Unreadable(error.to_string());
                        self.found.add_folder(folder, Some(why));
                        Ok(())
                    }
                    _ => Err(self.cannot_list(&folder, &error)),
                };
            }
        };
        for entry in entries {
            let path = child_path(&folder, &entry.name);
            if entry.is_folder {
                self.enter(path);
            } else {
                self.add_file(path, &entry);
            }
        }
        Ok(())
    }

    fn lies_below_a_listed_folder(&self, path: &str) -> bool {
        let (parent, name) = path.rsplit_once('/').unwrap_or_default();
        !name.is_empty() && self.reach_of(parent).needs_listing()
    }

    fn cannot_get_page(&self, folder: &str, range: &KeyRange, error: &io::Error) -> Error {
        if is_first_page(folder, range) {
            return self.cannot_list(folder, error);
        }
        let url = self.target.url(folder);
        anyhow!("cannot list {url}, at {range}: {error}")
    }

    fn receive_page(&mut self, folder: &str, range: KeyRange, mut page: KeyPage) -> Result<()> {
        let can_start_after = self.keys().is_some_and(KeyPages::can_start_after);
        let token = page.next_token.take();
        ensure!(
            token.is_none() || token != range.query.token,
            "cannot list {}, at {range}: the store gives the same page again",
            self.target.url(folder)
        );
        // A store that cannot start after a key can be listed in parallel only folder by folder.
        let is_large_tree = token.is_some()
            && range.query.token.is_none()
            && !range.query.by_folder
            && page.keys.iter().any(|listed| {
                let rest = listed.key.get(range.query.prefix.len()..);
                rest.is_some_and(|rest| rest.contains('/'))
            });
        if is_large_tree && !can_start_after {
            self.ask_for_page(folder, KeyRange::of(range.query.prefix, true));
            return Ok(());
        }

        self.note_order(range.goes_on_in_order(&page));
        page.keys.retain(|listed| range.holds(&listed.key));
        page.prefixes.retain(|prefix| range.holds(prefix));
        let by_folder = range.query.by_folder;
        if let Some(token) = token {
            let most_new = if can_start_after && !self.has_odd_order() {
                self.ranges_allowed(page.keys.len())
            } else {
                0
            };
            let query = range.query.clone();
            let ranges = range.rest_after(&page, token, most_new);
            if ranges.len() > 1 {
                self.ranges_added += ranges.len() - 1;
                let last = page.names().max().unwrap_or_default();
                for probe in self.order_check.probes_at(&query, last) {
                    self.ask(Question::Probe(probe));
                }
            }
            for range in ranges {
                self.ask_for_page(folder, range);
            }
        }
        self.add_keys(page, by_folder);
        Ok(())
    }

    fn ranges_allowed(&self, new_keys: usize) -> usize {
        let earned = (self.found.files.len() + new_keys) / KEYS_FOR_EACH_RANGE;
        let unspent = (FREE_RANGES + earned).saturating_sub(self.ranges_added);
        unspent.min(self.in_flight.room().saturating_sub(1))
    }

    fn add_keys(&mut self, page: KeyPage, by_folder: bool) {
        self.progress.add(page.keys.len() as u64);
        for listed in page.keys {
            let path = format!("/{}", listed.key);
            // Behind `//`, a marker makes no folder that Spark can see, and so is kept as a key.
            let is_file = !listed.is_folder && (!path.ends_with('/') || path.contains("//"));
            if is_file && listed.is_skipped_archive {
                self.found.skipped_archives.add(listed.size);
                let (folder, _) = path.rsplit_once('/').unwrap_or_default();
                if self
                    .found
                    .folders
                    .last()
                    .is_none_or(|last| last.path != folder)
                {
                    self.found.add_folder(folder.to_owned(), None);
                }
            } else if is_file {
                self.found.files.push(FoundFile {
                    path,
                    size: listed.size,
                    modified: listed.modified,
                    block_size: None,
                    obstacle: listed.obstacle,
                });
            } else if by_folder && !is_reached(&self.reach_of(&path)) {
                self.found.add_folder(path, Some(WhyUnlisted::NotListed));
            } else {
                self.found.add_folder(path, None);
            }
        }
        for prefix in page.prefixes {
            let path = format!("/{}", prefix.strip_suffix('/').unwrap_or(&prefix));
            if !path.ends_with('/') && self.prefixes_seen.insert(prefix) {
                self.enter(path);
            }
        }
    }
}

/// Whether the paths can name anything in a folder.
fn is_reached(reach: &Reach) -> bool {
    reach.is_whole || reach.has_routes()
}

fn is_first_page(folder: &str, range: &KeyRange) -> bool {
    let query = &range.query;
    query.token.is_none() && query.after.is_empty() && query.prefix == key_prefix(folder)
}

/// What the keys below a folder start with.
fn key_prefix(folder: &str) -> String {
    child_path(folder, "")[1..].to_owned()
}

/// Whether a path that goes on from a folder by this name looks like one into a table's data. Each guess costs a
/// request, so other folders above the paths are not searched for a log.
fn may_be_root_of(format: TableKind, folder: &str, next_name: &str) -> bool {
    !folder.contains('=') && (format.0.leads_into_data)(folder, next_name)
}
