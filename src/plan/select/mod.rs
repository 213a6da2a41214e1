//! Which files a reader reads, in which order, and why it skips the others.

mod dataframe;
mod key_folders;
mod picking;
mod rdd;

use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

use super::{Codec, Failure};
use crate::listing::{Dataset, EntryId, Facts, Order};
use crate::settings::{Key, Reader, Settings, SparkVersion};
use picking::Picking;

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
            let mut slots = Vec::from_iter(
                0..if self.files.is_sorted() {
                    0
                } else {
                    self.files.len() as Slot
                },
            );
            slots.sort_by_cached_key(|&slot| file_of(slot));
            slots
        });
        let first = match sorted.is_empty() {
            true => self.files.partition_point(|&known| known < file),
            false => sorted.partition_point(|&slot| file_of(slot) < file),
        };
        let slots = (first..self.files.len())
            .map(|place| sorted.get(place).copied().unwrap_or(place as Slot));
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
                ignores_missing: settings.is_on(Key::IgnoreMissingFiles)?
                    && reader.uses(Key::IgnoreMissingFiles),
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
        let mut picking = Picking {
            dataset,
            request: self,
            files: vec![],
            subfolders: vec![],
            verdicts,
        };
        match &self.family {
            Family::Rdd { ignores_missing } => rdd::pick(&mut picking, *ignores_missing)?,
            Family::DataFrame(options) => dataframe::pick(&mut picking, options)?,
        }
        picking.finish()
    }
}
