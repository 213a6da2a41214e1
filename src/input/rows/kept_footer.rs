//! What one footer said, in 16 bytes for a small file, so that a million of them need no allocation each.

use std::sync::Arc;

use prost::encoding::{decode_varint, encode_varint};

use super::row_groups::{FEW_GROUPS, FileRows, RowGroup, RowGroups};

const INLINE_BYTES: usize = 14;

#[derive(Clone)]
pub enum KeptFooter {
    /// Each group's start, length and rows, as varints.
    Inline {
        groups: u8,
        numbers: [u8; INLINE_BYTES],
    },
    Shared(Arc<FileRows>),
    NotOpened,
}

impl KeptFooter {
    pub fn of(rows: FileRows) -> Self {
        if let FileRows::Groups(groups) = &rows
            && let Some(inline) = Self::inline(groups)
        {
            return inline;
        }
        Self::Shared(Arc::new(rows))
    }

    /// `None` if the groups do not fit.
    fn inline(groups: &[RowGroup]) -> Option<Self> {
        if groups.len() > FEW_GROUPS {
            return None;
        }
        let mut bytes = Vec::with_capacity(INLINE_BYTES);
        for group in groups {
            for number in [group.start, group.length, group.rows] {
                encode_varint(number, &mut bytes);
            }
        }
        let mut numbers = [0; INLINE_BYTES];
        numbers.get_mut(..bytes.len())?.copy_from_slice(&bytes);
        Some(Self::Inline {
            groups: groups.len() as u8,
            numbers,
        })
    }

    pub fn was_opened(&self) -> bool {
        !matches!(self, Self::NotOpened)
    }

    pub fn rows(&self) -> FileRows {
        match self {
            Self::Inline { groups, numbers } => {
                let mut numbers = &numbers[..];
                let mut next = || decode_varint(&mut numbers).expect("it was written whole");
                let mut few = [RowGroup::default(); FEW_GROUPS];
                let groups = &mut few[..usize::from(*groups)];
                groups.fill_with(|| RowGroup {
                    start: next(),
                    length: next(),
                    rows: next(),
                });
                FileRows::Groups(RowGroups::of(groups))
            }
            Self::Shared(rows) => FileRows::clone(rows),
            Self::NotOpened => FileRows::NotOpened,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_footer_comes_back_as_it_went_in() {
        for number in 0..2_000 {
            let group = RowGroup {
                start: number,
                length: u64::MAX >> (number % 64),
                rows: number * number,
            };
            let rows = match number % 7 {
                5 => FileRows::Damaged("it is cut short"),
                6 => FileRows::Unreadable(format!("error {number}")),
                count => FileRows::Groups(RowGroups::of(&vec![group; count as usize])),
            };
            assert_eq!(KeptFooter::of(rows.clone()).rows(), rows);
        }
        assert_eq!(size_of::<KeptFooter>(), 16);
    }
}
