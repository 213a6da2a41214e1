//! A footer is read as leniently as Spark reads it, and no more.
//!
//! Each outcome was seen on Spark 3.5.10 and 4.3.0, with the same change made to a file that pyarrow wrote.

use splitscope::input::rows::FileRows;
use splitscope::input::rows::GroupedFormat::{self, Orc, Parquet};

use super::damage::{GROUPS, read};
use super::samples::{Codec, bytes_field, number_field, orc_body_and_footer, orc_tail};
use crate::support::columnar::{Part, footer, parquet_with_footer};

const READS: Option<u64> = Some(1 + 20 + 300);
const FAILS: Option<u64> = None;

// The fields of ORC's postscript.
const COMPRESSION: u64 = 2;
const BLOCK_SIZE: u64 = 3;
const WRITER_VERSION: u64 = 6;
const MAGIC: u64 = 8000;

fn outcome(format: GroupedFormat, file: Vec<u8>) -> Option<u64> {
    match read(format, file) {
        FileRows::Groups(groups) => Some(groups.map(|group| group.rows).sum()),
        FileRows::Damaged(_) => FAILS,
        other => panic!("{other:?}"),
    }
}

/// Its postscript has the footer's length, and then `fields`.
fn orc_with(codec: Codec, fields: &[Vec<u8>]) -> Vec<u8> {
    let (body, footer) = orc_body_and_footer(&GROUPS);
    let footer = codec.pack(&footer);
    let postscript = [number_field(1, footer.len() as u64), fields.concat()].concat();
    let length = vec![postscript.len() as u8];
    [body, footer, postscript, length].concat()
}

fn magic() -> Vec<u8> {
    bytes_field(MAGIC, b"ORC")
}

#[test]
fn orc_needs_its_magic_at_either_end() {
    for (at_end, first_byte, expected) in [
        (magic(), b'X', READS),
        (vec![], b'O', READS),
        (bytes_field(MAGIC, b"XYZ"), b'O', READS),
        (vec![], b'X', FAILS),
    ] {
        let mut file = orc_with(Codec::Plain, &[number_field(WRITER_VERSION, 6), at_end]);
        file[0] = first_byte;
        assert_eq!(outcome(Orc, file), expected);
    }
    assert_eq!(outcome(Orc, b"ORC".to_vec()), FAILS);
    // This postscript is shorter than the magic.
    assert_eq!(outcome(Orc, orc_with(Codec::Plain, &[])), FAILS);
}

#[test]
fn orc_needs_no_block_size_but_holds_a_block_to_one_that_is_given() {
    for codec in Codec::ALL {
        let with = |block_size| {
            let fields = [number_field(COMPRESSION, codec as u64), block_size, magic()];
            outcome(Orc, orc_with(codec, &fields))
        };
        assert_eq!(with(vec![]), READS, "{codec:?}");
        assert_eq!(with(number_field(BLOCK_SIZE, 1 << 24)), READS, "{codec:?}");
        let is_plain = matches!(codec, Codec::Plain);
        let expected = if is_plain { READS } else { FAILS };
        assert_eq!(with(number_field(BLOCK_SIZE, 0)), expected, "{codec:?}");
    }
}

#[test]
fn orc_with_no_compression_or_an_unknown_one_is_read_as_plain() {
    let unknown = [number_field(COMPRESSION, 9), magic()];
    assert_eq!(outcome(Orc, orc_with(Codec::Plain, &[magic()])), READS);
    assert_eq!(outcome(Orc, orc_with(Codec::Plain, &unknown)), READS);
    assert_eq!(outcome(Orc, orc_with(Codec::Zlib, &unknown)), FAILS);
}

#[test]
fn an_orc_footer_needs_types_and_each_stripes_offset() {
    let types = bytes_field(4, &number_field(1, 12));
    let stripe = |id, value| bytes_field(3, &number_field(id, value));
    for (fields, expected) in [
        (vec![types.clone()], Some(0)),
        (vec![stripe(1, 3), types.clone()], Some(0)),
        (vec![stripe(5, 9), types], FAILS),
        (vec![stripe(1, 3)], FAILS),
    ] {
        let file = [b"ORC".to_vec(), orc_tail(&fields.concat(), Codec::Plain)];
        assert_eq!(outcome(Orc, file.concat()), expected, "{fields:?}");
    }
}

#[test]
fn parquet_needs_each_required_field_and_no_other() {
    for (part, ids, expected) in [
        (Part::FileMetaData, &[1, 2, 3, 4][..], FAILS),
        (Part::SchemaElement, &[4], FAILS),
        (Part::RowGroup, &[1, 2, 3], FAILS),
        (Part::RowGroup, &[5, 6], READS),
        (Part::ColumnChunk, &[2], FAILS),
        (Part::ColumnMetaData, &[1, 2, 3, 4, 5, 6, 7, 9], FAILS),
    ] {
        for &id in ids {
            let file = parquet_with_footer(&footer(&GROUPS, Some((part, id))));
            assert_eq!(outcome(Parquet, file), expected, "{part:?} {id}");
        }
    }
}

#[test]
fn parquet_may_start_with_anything_and_have_more_in_its_footer() {
    let sound = footer(&GROUPS, None);
    let mut without_magic = parquet_with_footer(&sound);
    without_magic[..4].copy_from_slice(b"XXXX");
    assert_eq!(outcome(Parquet, without_magic), READS);

    let padded = [&sound, &b"junk"[..]].concat();
    // The text `x` as the field 99, before the byte that ends the struct.
    let with_new_field = [&sound[..sound.len() - 1], b"\x08\xc6\x01\x01x\0"].concat();
    // A list of one pair as the field 5. Its key is `k`, and its value a byte that is not UTF-8.
    let pairs = b"\x19\x1c\x18\x01k\x18\x01\xff\0\0";
    let with_binary_metadata = [&sound[..sound.len() - 1], pairs].concat();
    for footer in [padded, with_new_field, with_binary_metadata] {
        assert_eq!(outcome(Parquet, parquet_with_footer(&footer)), READS);
    }
}
