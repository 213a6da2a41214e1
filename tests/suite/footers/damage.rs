//! A footer is untrusted input.

use std::io;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use splitscope::input::rows::GroupedFormat::{self, Avro, Orc, Parquet};
use splitscope::input::rows::{FileRows, MAX_FOOTER_BYTES, MAX_GROUPS_IN_FOOTER, read_file_rows};
use splitscope::input::stores::StoreFile;

use super::samples::{Codec, avro, orc, orc_tail, parquet};
use crate::generate::seeded;
use crate::support::columnar::{Group, group, parquet_with_footer};

pub const GROUPS: [Group; 3] = [group(10, 1), group(20, 20), group(5, 300)];

pub fn read(format: GroupedFormat, bytes: impl Into<Vec<u8>>) -> FileRows {
    let bytes = bytes.into();
    let size = bytes.len() as u64;
    read_file_rows(format, &bytes, size, 64)
}

pub fn rows(format: GroupedFormat, bytes: Vec<u8>) -> Vec<u64> {
    match read(format, bytes) {
        FileRows::Groups(groups) => groups.iter().map(|group| group.rows).collect(),
        other => panic!("{other:?}"),
    }
}

fn samples() -> Vec<(GroupedFormat, Vec<u8>)> {
    let mut samples = vec![(Parquet, parquet(&GROUPS)), (Avro, avro(&GROUPS))];
    samples.extend(Codec::ALL.map(|codec| (Orc, orc(&GROUPS, codec))));
    samples
}

fn is_past_limit(rows: &FileRows) -> bool {
    matches!(rows, FileRows::Hidden(reason) if reason.ends_with("which is the limit"))
}

#[test]
fn every_format_and_codec_gives_its_groups() {
    for (format, bytes) in samples() {
        assert_eq!(rows(format, bytes), [1, 20, 300], "{format:?}");
    }
}

#[test]
fn a_parquet_or_orc_file_that_is_cut_anywhere_is_damaged() {
    for (format, bytes) in samples() {
        if format == Avro {
            continue;
        }
        for length in 4..bytes.len() {
            let rows = read(format, bytes[..length].to_vec());
            assert!(matches!(rows, FileRows::Damaged(_)), "{length}: {rows:?}");
        }
    }
}

#[test]
fn endless_nesting_and_false_counts_are_damage() {
    let nested_structs = vec![0x1c; 1_000_000];
    let nested_lists = vec![0x19; 1_000_000];
    let list_of_2_to_the_35 = vec![0x49, 0xfc, 0xff, 0xff, 0xff, 0xff, 0x7f];
    for footer in [nested_structs, nested_lists, list_of_2_to_the_35] {
        let rows = read(Parquet, parquet_with_footer(&footer));
        assert!(matches!(rows, FileRows::Damaged(_)), "{rows:?}");
    }
}

/// A file of any size that ends in these bytes, and that allows only small reads.
struct EndingIn(Vec<u8>);

impl StoreFile for EndingIn {
    fn read_exact_at(&self, _offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        assert!(buffer.len() <= 4096);
        let start = buffer.len() - self.0.len();
        buffer[start..].copy_from_slice(&self.0);
        Ok(())
    }
}

#[test]
fn a_footer_past_the_size_limit_is_not_read() {
    let length = (MAX_FOOTER_BYTES as u32 + 1).to_le_bytes();
    let file = EndingIn([&length[..], b"PAR1"].concat());
    assert!(is_past_limit(&read_file_rows(Parquet, &file, 1 << 40, 64)));
    // A postscript with a footer length of 2^28 + 1.
    let file = EndingIn(b"\x08\x81\x80\x80\x80\x01\x82\xf4\x03\x03ORC\x0d".to_vec());
    assert!(is_past_limit(&read_file_rows(Orc, &file, 1 << 40, 64)));
}

#[test]
fn too_many_groups_or_rows_are_not_kept() {
    let mut footer = b"\x1a\0".repeat(MAX_GROUPS_IN_FOOTER + 1);
    footer.extend(b"\x22\0");
    assert!(is_past_limit(&read(Orc, orc_tail(&footer, Codec::Plain))));
    let file = parquet(&[group(1, 1 << 40); 5]);
    assert!(is_past_limit(&read(Parquet, file)));
}

proptest! {
    #![proptest_config(seeded(5000))]

    /// `Unreadable` would mean a read outside the file, and so a length that was believed.
    #[test]
    fn a_mutated_file_is_judged_by_its_own_bytes(
        (format, mut bytes) in select(samples()),
        changes in prop::collection::vec(any::<(Index, u8)>(), 1..5),
        removed in prop::option::of(any::<Index>()),
    ) {
        for (place, byte) in changes {
            *place.get_mut(&mut bytes) = byte;
        }
        if let Some(place) = removed {
            bytes.remove(place.index(bytes.len()));
        }
        let size = bytes.len();
        match read(format, bytes) {
            FileRows::Groups(groups) => {
                prop_assert!(groups.len() < size);
                prop_assert!(groups.iter().is_sorted_by_key(|group| format.deciding_byte(group)));
            }
            FileRows::Unreadable(error) => prop_assert!(false, "{error}"),
            _ => {}
        }
    }
}
