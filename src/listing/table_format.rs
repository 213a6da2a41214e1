//! The formats in which a log, and not the folder, says which files are the data.

use strum::VariantArray;

use super::names::COMMIT_LOG;

#[derive(Clone, Copy, Debug, PartialEq, VariantArray)]
pub enum TableFormat {
    Delta,
    Iceberg,
    Hudi,
    Paimon,
    /// The output folder of a Structured Streaming job.
    StreamingSink,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub format: TableFormat,
    /// The absolute path of its folder. If the listing starts below a Hudi table's root, it is the folder in which
    /// the listing starts.
    pub root: String,
}

impl TableFormat {
    /// Those whose logs splitscope reads.
    pub const PLANNED: [Self; 2] = [Self::Delta, Self::Iceberg];
    /// Those with a reader of their own, which splitscope does not model.
    pub const UNPLANNED: [Self; 2] = [Self::Hudi, Self::Paimon];

    pub fn name(self) -> &'static str {
        match self {
            Self::Delta => "Delta",
            Self::Iceberg => "Iceberg",
            Self::Hudi => "Hudi",
            Self::Paimon => "Paimon",
            Self::StreamingSink => "streaming",
        }
    }

    /// As JSON documents name it.
    pub fn id(self) -> &'static str {
        match self {
            Self::Delta => "delta",
            Self::Iceberg => "iceberg",
            Self::Hudi => "hudi",
            Self::Paimon => "paimon",
            Self::StreamingSink => "streaming-sink",
        }
    }

    /// The subfolder that marks a table's root.
    pub fn marker_folder(self) -> &'static str {
        match self {
            Self::Delta => "_delta_log",
            Self::Iceberg => "metadata",
            Self::Hudi => ".hoodie",
            Self::Paimon => "schema",
            Self::StreamingSink => COMMIT_LOG,
        }
    }

    /// Whether a folder named [`Self::marker_folder`], with these names in it, is this format's. Anyone may call a
    /// folder `metadata` or `schema`, so those must also hold a file that the format writes.
    pub fn is_marker(self, mut names: impl Iterator<Item = impl AsRef<str>>) -> bool {
        match self {
            Self::Delta | Self::Hudi | Self::StreamingSink => true,
            Self::Iceberg => names.any(|name| is_iceberg_metadata(name.as_ref())),
            Self::Paimon => names.any(|name| is_paimon_schema(name.as_ref())),
        }
    }

    /// The subfolders of the root that hold no rows of the table.
    pub(super) fn metadata_folders(self) -> &'static [&'static str] {
        match self {
            Self::Delta => &["_delta_log", "_change_data", "_symlink_format_manifest"],
            Self::Iceberg => &["metadata"],
            Self::Hudi => &[".hoodie"],
            Self::Paimon => &[
                "schema",
                "snapshot",
                "manifest",
                "index",
                "tag",
                "branch",
                "consumer",
                "changelog",
                "statistics",
            ],
            Self::StreamingSink => &[COMMIT_LOG],
        }
    }

    /// Whether a file that lies among the data is the format's own bookkeeping.
    pub(super) fn is_metadata_file(self, name: &str) -> bool {
        match self {
            Self::Delta => name.starts_with("deletion_vector_"),
            Self::Hudi => name.starts_with(".hoodie_partition_metadata"),
            Self::Iceberg | Self::Paimon | Self::StreamingSink => false,
        }
    }
}

fn is_iceberg_metadata(name: &str) -> bool {
    let is_table_state = name.ends_with(".metadata.json") || name.ends_with(".metadata.json.gz");
    let starts_with_version = name
        .trim_start_matches('v')
        .starts_with(|c: char| c.is_ascii_digit());
    (is_table_state && starts_with_version) || name == "version-hint.text"
}

fn is_paimon_schema(name: &str) -> bool {
    name.strip_prefix("schema-")
        .is_some_and(|number| number.parse::<u64>().is_ok())
}
