//! The releases of Spark, and how they differ. A rule reads a field of [`Behaviour`], and never compares versions.

use strum::VariantArray;

use crate::spark::sql::Release;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, VariantArray)]
pub enum SparkVersion {
    V3_3,
    V3_4,
    V3_5,
    V4_0,
    V4_1,
    V4_2,
    #[default]
    V4_3,
}

/// What a release does with no key to say so. The first release of each key is in the table of settings.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(
    clippy::struct_excessive_bools,
    reason = "each is a separate fact about a release"
)]
pub struct Behaviour {
    pub name: &'static str,
    /// `.GZ` is gzip too (HADOOP-18029).
    pub codec_suffix_in_any_case: bool,
    /// DataFrame readers unpack `.gzip` and `.zstd`, and still cut them.
    pub unpacks_long_suffixes: bool,
    /// `64Mi` and `64MiB` are sizes.
    pub takes_binary_units: bool,
    /// The default of `spark.sql.ansi.enabled`.
    pub is_ansi: bool,
    /// By default the query fails on a date that only Spark 2 can read by its pattern.
    pub fails_on_legacy_dates: bool,
    /// Beside `a = 1` the optimiser works out every other comparison of `a`, and not just equations (SPARK-42500).
    pub propagates_to_all_comparisons: bool,
    /// A folder such as `at=10%3A30%3A00` gives a column of the type TIME.
    pub infers_times: bool,
    /// `read.parquet` can pick a file of no bytes to infer the schema from, and then fails.
    pub infers_schema_from_empty_files: bool,
    /// Its newest Delta can cut a file that has a deletion vector, as Delta does from 3.2.
    pub delta_has_row_index: bool,
    /// Its newest Delta skips by a checkpoint's `stats_parsed` where that has no `stats`.
    pub delta_reads_parsed_statistics: bool,
    /// Hive's reader goes by `spark.sql.files.ignoreMissingFiles` and its kin, and no longer by `spark.files.*` and
    /// `verifyPartitionPath`.
    pub hive_takes_sql_switches: bool,
    /// Its newest Delta takes `rand() < 0.1` for a test of partitions, and so keeps each file by chance.
    pub delta_prunes_by_chance: bool,
    pub scala: Scala,
}

/// The Scala that a release ships with. Its hash maps order chunks of equal length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scala {
    V2_12,
    V2_13,
}

const SPARK_3_3: Behaviour = Behaviour {
    name: "3.3",
    codec_suffix_in_any_case: false,
    unpacks_long_suffixes: false,
    takes_binary_units: false,
    is_ansi: false,
    fails_on_legacy_dates: true,
    propagates_to_all_comparisons: false,
    infers_times: false,
    infers_schema_from_empty_files: true,
    delta_has_row_index: false,
    delta_reads_parsed_statistics: false,
    delta_prunes_by_chance: true,
    hive_takes_sql_switches: false,
    scala: Scala::V2_12,
};
const SPARK_3_4: Behaviour = Behaviour {
    name: "3.4",
    ..SPARK_3_3
};
const SPARK_3_5: Behaviour = Behaviour {
    name: "3.5",
    delta_has_row_index: true,
    ..SPARK_3_4
};
const SPARK_4_0: Behaviour = Behaviour {
    name: "4.0",
    codec_suffix_in_any_case: true,
    is_ansi: true,
    fails_on_legacy_dates: false,
    propagates_to_all_comparisons: true,
    delta_reads_parsed_statistics: true,
    delta_prunes_by_chance: false,
    hive_takes_sql_switches: true,
    scala: Scala::V2_13,
    ..SPARK_3_5
};
const SPARK_4_1: Behaviour = Behaviour {
    name: "4.1",
    unpacks_long_suffixes: true,
    ..SPARK_4_0
};
const SPARK_4_2: Behaviour = Behaviour {
    name: "4.2",
    takes_binary_units: true,
    ..SPARK_4_1
};
const SPARK_4_3: Behaviour = Behaviour {
    name: "4.3",
    infers_times: true,
    infers_schema_from_empty_files: false,
    ..SPARK_4_2
};

impl SparkVersion {
    pub fn behaviour(self) -> &'static Behaviour {
        match self {
            Self::V3_3 => &SPARK_3_3,
            Self::V3_4 => &SPARK_3_4,
            Self::V3_5 => &SPARK_3_5,
            Self::V4_0 => &SPARK_4_0,
            Self::V4_1 => &SPARK_4_1,
            Self::V4_2 => &SPARK_4_2,
            Self::V4_3 => &SPARK_4_3,
        }
    }

    pub fn name(self) -> &'static str {
        self.behaviour().name
    }

    pub fn release(self) -> Release {
        let digit = |place: usize| self.name().as_bytes()[place] - b'0';
        Release {
            major: digit(0),
            minor: digit(2),
        }
    }

    /// Takes `3.5`, and whatever a patch or a vendor adds to it: `3.5.10`, `3.5.1-amzn-0`, `3.3.2.3.3.7190.0-91`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim().trim_start_matches(['v', 'V']);
        for &version in Self::VARIANTS {
            if let Some(rest) = text.strip_prefix(version.name())
                && !rest.starts_with(|c: char| c.is_ascii_digit())
            {
                return Ok(version);
            }
        }
        let names: Vec<&str> = Self::VARIANTS.iter().map(|known| known.name()).collect();
        Err(format!("splitscope knows Spark {}", names.join(", ")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patch_number_or_a_vendors_suffix_is_accepted() {
        for text in ["3.5", "3.5.10", "3.5.1-amzn-0", "v3.5.0", "3.5-SNAPSHOT"] {
            assert_eq!(SparkVersion::parse(text), Ok(SparkVersion::V3_5), "{text}");
        }
        for text in ["3", "3.2.4", "3.50", "4.4", ""] {
            assert!(SparkVersion::parse(text).is_err(), "{text}");
        }
    }
}
