//! What footers said, packed so that a million small files take about 30 bytes each.

use std::sync::Arc;

use indexmap::IndexSet;

use crate::contents::row_groups::{FEW_GROUPS, FileRows, RowGroup, RowGroups};
use crate::encoding::varint;

const BLOCK_BYTES: usize = 1 << 16;
const KEY_BYTES: usize = size_of::<u64>();
/// A key, a tag, and three numbers of at most ten bytes for each group.
const MOST_RECORD_BYTES: usize = KEY_BYTES + 1 + FEW_GROUPS * 30;
/// A record's tag is its number of groups, or one of these with a place in a list after it.
const MANY_GROUPS: u8 = 254;
const NO_GROUPS: u8 = 255;

/// Where a record starts.
#[derive(Clone, Copy, PartialEq)]
pub struct FooterId(u32);

/// It only grows, and a clone shares all but its end.
#[derive(Clone, Default)]
pub struct PackedFooters {
    /// No record spans two blocks. The last is still being filled.
    blocks: Vec<Arc<Vec<u8>>>,
    many_groups: Vec<RowGroups>,
    /// Each reason once.
    no_groups: IndexSet<FileRows>,
}

impl PackedFooters {
    fn push(&mut self, key: u64, rows: FileRows) -> FooterId {
        let has_room = |block: &Arc<Vec<u8>>| block.len() + MOST_RECORD_BYTES <= BLOCK_BYTES;
        if !self.blocks.last().is_some_and(has_room) {
            self.blocks.push(Arc::new(Vec::with_capacity(BLOCK_BYTES)));
        }
        let last = self.blocks.len() - 1;
        let block = Arc::make_mut(&mut self.blocks[last]);
        let start = u32::try_from(last * BLOCK_BYTES + block.len());
        block.extend(key.to_le_bytes());
        match rows {
            FileRows::Groups(groups) if groups.len() <= FEW_GROUPS => {
                block.push(groups.len() as u8);
                for group in groups {
                    for number in [group.start, group.length, group.rows] {
                        push_number(block, number);
                    }
                }
            }
            FileRows::Groups(groups) => {
                block.push(MANY_GROUPS);
                push_number(block, self.many_groups.len() as u64);
                self.many_groups.push(groups);
            }
            reason => {
                block.push(NO_GROUPS);
                push_number(block, self.no_groups.insert_full(reason).0 as u64);
            }
        }
        FooterId(start.expect("twice the limit on files takes less than 4 GiB"))
    }

    fn record(&self, id: FooterId) -> &[u8] {
        let start = id.0 as usize;
        &self.blocks[start / BLOCK_BYTES][start % BLOCK_BYTES..]
    }

    fn key(&self, id: FooterId) -> u64 {
        let bytes = self.record(id).first_chunk();
        u64::from_le_bytes(*bytes.expect("a record starts with its key"))
    }

    pub fn get(&self, id: FooterId) -> FileRows {
        let record = self.record(id);
        let mut numbers = &record[KEY_BYTES + 1..];
        let mut next = || varint::take_unsigned(&mut numbers).expect("a record is whole");
        match record[KEY_BYTES] {
            MANY_GROUPS => FileRows::Groups(self.many_groups[next() as usize].clone()),
            NO_GROUPS => self.no_groups[next() as usize].clone(),
            count => {
                let mut groups = [RowGroup::default(); FEW_GROUPS];
                let groups = &mut groups[..count.into()];
                for group in groups.iter_mut() {
                    group.start = next();
                    group.length = next();
                    group.rows = next();
                }
                FileRows::Groups(RowGroups::of(groups))
            }
        }
    }
}

/// As [`varint::unsigned`] reads it.
fn push_number(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// Packed footers that can be found again by their key, which is a hash already.
#[derive(Default)]
pub struct KeptFooters {
    pub packed: PackedFooters,
    /// A hash table with linear probing. A `HashMap` would hold each key again, in five times the room.
    slots: Vec<FooterId>,
    count: usize,
}

const FREE: FooterId = FooterId(u32::MAX);
const FEWEST_SLOTS: usize = 64;

impl KeptFooters {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn find(&self, key: u64) -> Option<FooterId> {
        if self.slots.is_empty() {
            return None;
        }
        Some(self.slots[self.place_of(key)]).filter(|&id| id != FREE)
    }

    /// Where two threads have read one file, the first one's footer stays.
    pub fn insert(&mut self, key: u64, rows: FileRows) -> FooterId {
        if 3 * self.count >= 2 * self.slots.len() {
            let larger = vec![FREE; FEWEST_SLOTS.max(2 * self.count + self.count / 4)];
            for id in std::mem::replace(&mut self.slots, larger) {
                if id != FREE {
                    let place = self.place_of(self.packed.key(id));
                    self.slots[place] = id;
                }
            }
        }
        let place = self.place_of(key);
        if self.slots[place] == FREE {
            self.slots[place] = self.packed.push(key, rows);
            self.count += 1;
        }
        self.slots[place]
    }

    /// The slot that has this key, or else the free one where it belongs.
    fn place_of(&self, key: u64) -> usize {
        let mut place = (key % self.slots.len() as u64) as usize;
        while self.slots[place] != FREE && self.packed.key(self.slots[place]) != key {
            place = (place + 1) % self.slots.len();
        }
        place
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_footer_comes_back_as_it_went_in() {
        let rows_of = |number: u64| {
            let group = RowGroup {
                start: number,
                length: u64::MAX >> (number % 64),
                rows: number * number,
            };
            match number % 7 {
                5 => FileRows::Damaged("it is cut short"),
                6 => FileRows::Unreadable(format!("error {}", number % 3)),
                count => FileRows::Groups(RowGroups::of(&vec![group; count as usize])),
            }
        };
        let key_of = |number: u64| number.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut kept = KeptFooters::default();
        let first = kept.insert(key_of(1), rows_of(1));
        let early_copy = kept.packed.clone();
        for number in 2..20_000 {
            kept.insert(key_of(number), rows_of(number));
        }
        for number in 1..20_000 {
            let id = kept.find(key_of(number)).unwrap();
            assert_eq!(kept.packed.get(id), rows_of(number));
        }
        assert!(kept.find(key_of(20_000)).is_none());
        assert_eq!(early_copy.get(first), rows_of(1));
    }
}
