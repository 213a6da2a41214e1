//! Hadoop knows a compressed file by its suffix alone.

use crate::listing::names;
use crate::settings::SparkVersion;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Codec {
    Gzip,
    Zstd,
    Snappy,
    Lz4,
    Deflate,
    Bzip2,
}

const SUFFIXES: [(&str, Codec); 6] = [
    ("gz", Codec::Gzip),
    ("zst", Codec::Zstd),
    ("snappy", Codec::Snappy),
    ("lz4", Codec::Lz4),
    ("deflate", Codec::Deflate),
    ("bz2", Codec::Bzip2),
];

impl Codec {
    pub fn of(name: &str, version: SparkVersion) -> Option<Self> {
        let suffix = names::suffix(name);
        let is_it = |known: &str| {
            if version == SparkVersion::V3_5 {
                suffix == known
            } else {
                suffix.eq_ignore_ascii_case(known)
            }
        };
        SUFFIXES
            .iter()
            .find(|(known, _)| is_it(known))
            .map(|&(_, codec)| codec)
    }

    pub fn can_be_cut(self) -> bool {
        self == Self::Bzip2
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Zstd => "zstd",
            Self::Snappy => "snappy",
            Self::Lz4 => "lz4",
            Self::Deflate => "deflate",
            Self::Bzip2 => "bzip2",
        }
    }
}
