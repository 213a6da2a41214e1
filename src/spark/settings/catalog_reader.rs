//! How Spark reads a catalog's table: with which reader, and under which options.
//!
//! Mirrors `FindDataSourceTable`, `RelationConversions` and `HadoopTableReader`.

use std::borrow::Cow;

use super::given::{SetBy, Settings};
use super::key_table::Key;
use super::reader::Reader;
use crate::spark::files::InputTree;
use crate::spark::files::catalog_table::{CatalogTable, CatalogTableKind, Storage};

/// The input formats whose splits splitscope knows.
const INPUT_FORMATS: [(&str, Reader); 5] = [
    ("org.apache.hadoop.mapred.TextInputFormat", Reader::HiveText),
    (
        "org.apache.hadoop.mapred.SequenceFileInputFormat",
        Reader::HiveSequence,
    ),
    (
        "org.apache.hadoop.hive.ql.io.avro.AvroContainerInputFormat",
        Reader::HiveAvro,
    ),
    (
        "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
        Reader::HiveParquet,
    ),
    (
        "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat",
        Reader::HiveOrc,
    ),
];

/// Older tables name a class in one of these packages as their provider.
const PROVIDER_PACKAGES: [&str; 2] = ["org.apache.spark.sql.", "com.databricks.spark."];

/// The Hadoop keys that have no default, so that a Hive table's properties can set them.
const SET_BY_PROPERTIES: [Key; 4] = [
    Key::Recursive,
    Key::IgnoreSubfolders,
    Key::SplitMax,
    Key::OrcSplitStrategy,
];

/// Spark's own reader of a Hive table's files, and the switch that puts it in the place of Hive's.
#[derive(Clone, Copy)]
pub struct Conversion {
    pub reader: Reader,
    pub key: Key,
}

impl Conversion {
    /// It goes by the serde's name alone, whatever the input format.
    pub fn of(table: &CatalogTable) -> Option<Self> {
        let serde = table.storage.serde.to_lowercase();
        let (reader, key) = if table.provider.is_some() {
            return None;
        } else if serde.contains("parquet") {
            (Reader::Parquet, Key::ConvertParquet)
        } else if serde.contains("orc") {
            (Reader::Orc, Key::ConvertOrc)
        } else {
            return None;
        };
        Some(Self { reader, key })
    }
}

impl Reader {
    /// [`Self::Catalog`] where no other fits.
    pub fn of_catalog_table(table: &CatalogTable, settings: &Settings) -> Self {
        if table.kind == CatalogTableKind::View {
            return Self::Catalog;
        }
        if let Some(provider) = &table.provider {
            return Self::of_provider(provider).unwrap_or(Self::Catalog);
        }
        if let Some(conversion) = Conversion::of(table)
            && settings.get(conversion.key) != Some(0)
        {
            return conversion.reader;
        }
        let partitions = table.tracked_partitions().map_or(&[][..], |all| &all.list);
        let mut formats = partitions.iter().map(|one| &one.storage.input_format);
        Self::of_input_format(&table.storage)
            .filter(|_| formats.all(|format| *format == table.storage.input_format))
            .unwrap_or(Self::Catalog)
    }

    pub fn of_input_format(storage: &Storage) -> Option<Self> {
        let mut known = INPUT_FORMATS.into_iter();
        let (_, reader) = known.find(|(class, _)| *class == storage.input_format)?;
        Some(reader)
    }

    /// Mirrors `DataSource.lookupDataSource`.
    pub fn of_provider(provider: &str) -> Option<Self> {
        let mut packages = PROVIDER_PACKAGES.into_iter();
        let in_package = packages.find_map(|package| provider.strip_prefix(package));
        let names_it = |format: &str| match in_package {
            Some(rest) => rest
                .split('.')
                .any(|word| word.eq_ignore_ascii_case(format)),
            None => provider.eq_ignore_ascii_case(format),
        };
        let mut readers = Self::OF_FILES.iter().copied();
        readers.find(|reader| reader.format().is_some_and(names_it))
    }
}

impl Settings {
    /// With what a catalog's table adds. A Hive table takes no options from the job.
    pub fn for_tree(&self, tree: &InputTree) -> Cow<'_, Self> {
        let Some(table) = tree.catalog_table() else {
            return Cow::Borrowed(self);
        };
        let mut settings = self.clone();
        if table.provider.is_none() {
            settings.clear_options();
            // Mirrors Hive's `Utilities.copyTableJobPropertiesToConf`.
            for (name, text) in table.properties.iter().chain(&table.storage.options) {
                if let Some(key) = Key::from_hadoop(name)
                    && SET_BY_PROPERTIES.contains(&key)
                    && settings.set_by(key).is_none()
                {
                    settings.set_text(key, text, SetBy::ReadOption);
                }
            }
        }
        for (name, text) in &table.storage.options {
            settings.set_option(name, text);
        }
        Cow::Owned(settings)
    }
}
