//! Short runs of one folder's entries: the unit in which listings share memory.
//!
//! The names themselves decide where a page ends. So a file that comes or goes changes one page, and the next listing
//! shares all the others with the one before.

use std::ops::Range;
use std::sync::Arc;

use super::entry::{EntryId, EntryKind, FolderId};
use super::names::NameTraits;
use crate::support::platform::FileMark;

/// On average, one name in so many ends its page.
const USUAL_ENTRIES: u64 = 64;
/// [`Record::name_start`] can count no further.
pub(super) const MOST_NAME_BYTES: usize = u16::MAX as usize;

/// An entry as it is stored, in 18 bytes.
#[derive(Clone, Copy, PartialEq)]
#[repr(C, packed(2))]
pub(super) struct Record {
    pub size: u64,
    pub arrived: u32,
    /// In its page's names.
    pub name_start: u16,
    pub name_length: u16,
    pub traits: NameTraits,
    pub kind: EntryKind,
}

/// The rest of an entry, which is [`Self::NONE`] for most files.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Extra {
    pub changed: u32,
    /// A folder's own id; for a file, its layout's id or [`Self::NO_LAYOUT`].
    pub folder_or_layout: u32,
}

impl Extra {
    pub const NO_LAYOUT: u32 = u32::MAX;
    const NONE: Self = Self {
        changed: 0,
        folder_or_layout: Self::NO_LAYOUT,
    };

    /// What a page keeps of these.
    pub fn stored(extras: &[Self]) -> &[Self] {
        if extras.iter().all(|&extra| extra == Self::NONE) {
            &[]
        } else {
            extras
        }
    }
}

#[derive(Clone)]
pub(super) struct Page {
    pub ids: Range<EntryId>,
    pub parent: FolderId,
    /// Of the folder's path and the names. By it, the next listing finds the page that it may share.
    pub hash: u64,
    /// End to end.
    pub names: Arc<str>,
    pub records: Arc<[Record]>,
    /// One for each record, or none if none has any.
    pub extras: Arc<[Extra]>,
    /// One for each record, or none if no walk will follow.
    pub marks: Arc<[FileMark]>,
}

impl Page {
    pub fn record(&self, id: EntryId) -> &Record {
        &self.records[id.index() - self.ids.start.index()]
    }

    pub fn extra(&self, id: EntryId) -> Extra {
        let extra = self.extras.get(id.index() - self.ids.start.index());
        extra.copied().unwrap_or(Extra::NONE)
    }

    pub fn name(&self, record: &Record) -> &str {
        let start = usize::from(record.name_start);
        &self.names[start..start + usize::from(record.name_length)]
    }
}

/// The earlier copy if it is equal, and else a new one.
pub(super) fn shared<T>(earlier: Option<&Arc<T>>, new: &T) -> Arc<T>
where
    T: PartialEq + ?Sized,
    for<'a> &'a T: Into<Arc<T>>,
{
    match earlier {
        Some(earlier) if **earlier == *new => earlier.clone(),
        _ => new.into(),
    }
}

/// No result rests on this hash, so it is made for speed alone.
pub fn hash_of_name(name: &str) -> u64 {
    let (words, rest) = name.as_bytes().as_chunks::<8>();
    let mut hash = 0;
    for &word in words {
        hash = mixed(hash, u64::from_le_bytes(word));
    }
    let last_word = rest
        .iter()
        .fold(1, |word, &byte| word << 8 | u64::from(byte));
    mixed(hash, last_word)
}

pub(super) fn mixed(hash: u64, word: u64) -> u64 {
    const ODD: u128 = 0x9e37_79b9_7f4a_7c15;
    let product = u128::from(hash.rotate_left(5) ^ word) * ODD;
    (product >> 64) as u64 ^ product as u64
}

pub(super) fn ends_page(hash_of_name: u64) -> bool {
    hash_of_name < u64::MAX / USUAL_ENTRIES
}
