//! Which files a reader reads, in which order, and why it skips the others.

mod dataframe;
mod key_folders;
mod rdd;

use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

use super::{Codec, Failure, MAX_CHUNKS};
use crate::listing::{Dataset, EntryId, Facts, Kind, MatchError, Order, Pattern, escape_glob};
use crate::settings::{Key, Reader, Settings, SparkVersion};
use crate::text::shell_word;

/// A place in the order of reading. A file that is named twice has two.
pub type Slot = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Read,
    /// The path names it only as another reader would take it.
    NotMatched,
    Hidden,
    InHiddenFolder,
    InSubfolder,
    /// Beside `key=value` folders, and not in one.
    BesideKeys,
    Copying,
    Empty,
    Filtered,
    Uncommitted,
    BrokenLink,
    NotUtf8,
}

pub struct Selection {
    pub files: Vec<EntryId>,
    pub sizes: Arc<[u64]>,
    pub codecs: Vec<Option<Codec>>,
    pub bytes: u64,
    /// The subfolders that an RDD reader met and did not enter.
    pub subfolders: Vec<EntryId>,
    verdicts: Vec<Verdict>,
    /// Empty where the files are in order of id already, as in one local folder.
    slots_by_file: OnceLock<Vec<Slot>>,
    by_falling_size: OnceLock<Vec<(u64, Slot)>>,
}

impl Selection {
    pub fn verdict(&self, id: EntryId) -> Verdict {
        self.verdicts[id as usize]
    }

    /// Each slot with its file's size.
    pub fn slots(&self) -> impl Iterator<Item = (Slot, u64)> {
        (0..).zip(self.sizes.iter().copied())
    }

    pub fn slots_of(&self, file: EntryId) -> impl Iterator<Item = Slot> {
        let file_of = |slot: Slot| self.files[slot as usize];
        let sorted = self.slots_by_file.get_or_init(|| {
            let mut slots = Vec::from_iter(0..if self.files.is_sorted() { 0 } else { self.files.len() as Slot });
            slots.sort_by_cached_key(|&slot| file_of(slot));
            slots
        });
        let first = match sorted.is_empty() {
            true => self.files.partition_point(|&known| known < file),
            false => sorted.partition_point(|&slot| file_of(slot) < file),
        };
        let slots = (first..self.files.len()).map(|place| sorted.get(place).copied().unwrap_or(place as Slot));
        slots.take_while(move |&slot| file_of(slot) == file)
    }

    /// As far as its suffix decides.
    pub fn can_be_cut(&self, slot: Slot) -> bool {
        self.codecs[slot as usize].is_none_or(Codec::can_be_cut)
    }

    pub(super) fn by_falling_size(&self) -> &[(u64, Slot)] {
        self.by_falling_size.get_or_init(|| {
            let mut sorted: Vec<_> = self.slots().map(|(slot, size)| (size, slot)).collect();
            sorted.sort_by_key(|&(size, _)| Reverse(size));
            sorted
        })
    }
}

/// All that a selection depends on besides the dataset.
#[derive(Clone, PartialEq)]
pub struct Request {
    order: Order,
    is_recursive: bool,
    version: SparkVersion,
    family: Family,
}

#[derive(Clone, PartialEq)]
enum Family {
    Rdd { ignores_missing: bool },
    DataFrame(dataframe::Options),
}

impl Request {
    pub fn new(reader: Reader, settings: &Settings, facts: &Facts) -> Result<Self, Failure> {
        let family = match reader.is_dataframe() {
            true => Family::DataFrame(dataframe::Options::new(settings)?),
            false => Family::Rdd {
                ignores_missing: settings.is_on(Key::IgnoreMissingFiles)? && reader.uses(Key::IgnoreMissingFiles),
            },
        };
        Ok(Self {
            order: settings.order(facts),
            is_recursive: settings.is_on(reader.recursion_key())?,
            version: settings.version,
            family,
        })
    }

    pub fn select(&self, dataset: &Dataset) -> Result<Selection, Failure> {
        let verdicts = vec![Verdict::NotMatched; dataset.listing.entry_count()];
        let mut picking = Picking { dataset, request: self, files: vec![], subfolders: vec![], verdicts };
        match &self.family {
            Family::Rdd { ignores_missing } => rdd::pick(&mut picking, *ignores_missing)?,
            Family::DataFrame(options) => dataframe::pick(&mut picking, options)?,
        }
        picking.finish()
    }
}

struct Picking<'a> {
    dataset: &'a Dataset,
    request: &'a Request,
    files: Vec<EntryId>,
    subfolders: Vec<EntryId>,
    verdicts: Vec<Verdict>,
}

impl Picking<'_> {
    fn read(&mut self, file: EntryId) {
        self.files.push(file);
        self.verdicts[file as usize] = Verdict::Read;
    }

    /// A folder's verdict passes to everything in it that has none of its own.
    fn skip(&mut self, id: EntryId, why: Verdict) {
        if self.verdicts[id as usize] != Verdict::Read {
            self.verdicts[id as usize] = why;
        }
    }

    fn check_count(&self) -> Result<(), Failure> {
        if self.files.len() as u64 <= MAX_CHUNKS {
            return Ok(());
        }
        Err(too_many_matches())
    }

    fn matches(&self, pattern: &Pattern) -> Result<Vec<EntryId>, Failure> {
        match self.dataset.listing.matches(pattern) {
            Ok(found) => Ok(found),
            Err(MatchError::Illegal(message)) => {
                Err(Failure::in_spark(message, self.literal_cure().unwrap_or("Mend the path.".into())))
            }
            Err(MatchError::Colon(name)) => Err(Failure::in_spark(
                format!("Hadoop's path matching takes the name {name} for a URI, because of its colon"),
                "Rename it without the colon.",
            )),
            Err(MatchError::Unknown(folder)) => Failure::check_known(self.dataset, folder).map(|()| vec![]),
            Err(MatchError::TooMany) => Err(too_many_matches()),
        }
    }

    fn missing(&self, pattern: &Pattern) -> Failure {
        let what = if pattern.has_wildcard() { "matches nothing" } else { "does not exist" };
        let cure = self.literal_cure().unwrap_or("Check the path.".into());
        Failure::in_spark(format!("the input path {what}: {}", pattern.text), cure).at(pattern.text.clone())
    }

    /// Where something has the very name that was given, how to make Spark see that.
    fn literal_cure(&self) -> Option<String> {
        let literal = &self.dataset.spec.literal.text;
        let id = self.dataset.listing.find(literal)?;
        Some(match self.dataset.listing.kind(id) {
            Kind::BrokenLink => "It is a broken link: mend its target.".to_owned(),
            _ => format!(
                "{literal} exists, but Spark takes that for a list or a glob: write {}.",
                shell_word(&escape_glob(literal))
            ),
        })
    }

    fn finish(self) -> Result<Selection, Failure> {
        let Self { dataset, request, files, subfolders, mut verdicts } = self;
        let listing = &dataset.listing;
        for id in 1..listing.entry_count() as EntryId {
            if verdicts[id as usize] == Verdict::NotMatched {
                verdicts[id as usize] =
                    match (listing.kind(id), verdicts[listing.folder(listing.parent(id)).entry as usize]) {
                        (Kind::BrokenLink, _) => Verdict::BrokenLink,
                        (Kind::NotUtf8, _) => Verdict::NotUtf8,
                        (_, Verdict::Hidden) => Verdict::InHiddenFolder,
                        (_, inherited) => inherited,
                    };
            }
        }
        let sizes: Arc<[u64]> = files.iter().map(|&id| listing.size(id)).collect();
        let bytes = sizes.iter().try_fold(0_i64, |sum, &size| sum.checked_add(size as i64));
        let bytes =
            bytes.ok_or_else(|| Failure::refusal("the files add up to 8 EiB or more", "Name fewer files."))? as u64;
        let codec =
            |&id| listing.traits(id).looks_compressed().then(|| Codec::of(listing.name(id), request.version)).flatten();
        let codecs = files.iter().map(codec).collect();
        let (slots_by_file, by_falling_size) = Default::default();
        Ok(Selection { files, sizes, codecs, bytes, subfolders, verdicts, slots_by_file, by_falling_size })
    }
}

fn too_many_matches() -> Failure {
    Failure::refusal("the path expands to more than 20,000,000 files, which is the limit", "Name fewer files.")
}
