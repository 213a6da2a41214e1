//! All that the choice of files depends on besides the files. While it stays the same, the planner keeps the choice.

use std::sync::Arc;

use crate::spark::files::catalog_table::{CatalogColumn, CatalogTable};
use crate::spark::files::{InputTree, ListingFormat, Location, Order};
use crate::spark::plan::codec::InstalledCodecs;
use crate::spark::plan::failure::NoPlan;
use crate::spark::plan::table_details::TableRules;
use crate::spark::settings::{Key, Reader, Scala, Settings, SparkVersion};
use crate::spark::sql::{Clause, Column, DataType, SqlRules};

#[derive(Clone, PartialEq)]
pub struct ListingRules {
    pub(super) order: Order,
    pub(super) is_recursive: bool,
    pub(super) codecs: InstalledCodecs,
    pub(super) family: Family,
}

#[derive(Clone, PartialEq)]
pub enum Family {
    Rdd { ignores_missing: bool },
    DataFrame(Box<DataFrameOptions>),
    Table(TableRules),
    Catalog(Box<CatalogRules>),
}

#[derive(Clone, PartialEq)]
pub struct CatalogRules {
    pub options: DataFrameOptions,
    pub for_clause: TableRules,
    /// `None` for one of Spark's own readers.
    pub hive: Option<HiveRules>,
    /// Spark does not go by the buckets of a Hive table, since Hive hashes in another way.
    pub uses_buckets: bool,
    pub scans_by_bucket: bool,
}

#[derive(Clone, PartialEq)]
pub struct HiveRules {
    pub sql: SqlRules,
    pub ignores_missing: bool,
    pub ignores_subfolders: bool,
    pub verifies_partition_paths: bool,
}

#[derive(Clone, PartialEq)]
#[allow(
    clippy::struct_excessive_bools,
    reason = "each is a separate switch of Spark's"
)]
pub struct DataFrameOptions {
    /// `pathGlobFilter`.
    pub name_filter: Option<String>,
    pub base_path: Option<String>,
    pub is_case_sensitive: bool,
    /// `ignoreInvalidPartitionPaths`.
    pub allows_many_bases: bool,
    pub ignores_streaming_log: bool,
    /// Spark lists the whole tree in one call, and so does not put a folder's files before its subfolders.
    pub lists_flat: bool,
    /// The scheme and the authority of the URL that Spark is given. With `scala`, they order `key=value` folders.
    pub server: Location,
    pub scala: Scala,
    pub row_filter: Option<RowFilter>,
}

#[derive(Clone, PartialEq)]
pub struct RowFilter {
    pub clause: Arc<Clause>,
    pub rules: SqlRules,
    /// The keys whose types a catalog gives, so that they are not inferred.
    pub typed_keys: Vec<Column>,
    /// Otherwise every key is a string.
    pub infers_types: bool,
    pub infers_times: bool,
    pub version: SparkVersion,
    /// The outermost columns of the files, where the clause could mean one of them by `e.day` and they could be read.
    pub file_columns: Option<Arc<[String]>>,
    pub prefers_timestamp_ntz: bool,
}

impl ListingRules {
    pub fn new(reader: Reader, settings: &Settings, tree: &InputTree) -> Result<Self, NoPlan> {
        let mut order = settings.on(&tree.listing).order();
        let family = if let Some(table) = tree.catalog_table() {
            Family::Catalog(Box::new(CatalogRules::new(reader, settings, tree, table)?))
        } else if reader.table_format().is_some() {
            Family::Table(TableRules::new(settings)?)
        } else if reader.is_dataframe() {
            Family::DataFrame(Box::new(DataFrameOptions::new(settings, tree)?))
        } else {
            let is_on = settings.is_on(Key::IgnoreMissingFiles)?;
            Family::Rdd {
                ignores_missing: is_on && reader.uses(Key::IgnoreMissingFiles),
            }
        };
        if family.lists_flat() && order == Order::KeysInPages {
            order = Order::Keys;
        }
        Ok(Self {
            order,
            is_recursive: settings.is_on(reader.recursion_key())?,
            codecs: InstalledCodecs::under(settings),
            family,
        })
    }

    pub fn row_filter_mut(&mut self) -> Option<&mut RowFilter> {
        self.options_mut()?.row_filter.as_mut()
    }

    /// All that the files depend on until they are pruned.
    pub(super) fn without_clause(&self) -> Self {
        let mut rules = self.clone();
        if let Family::Catalog(catalog) = &self.family {
            rules.family = Family::DataFrame(Box::new(catalog.options.clone()));
        }
        if let Some(options) = rules.options_mut() {
            options.row_filter = None;
        }
        rules
    }

    fn options_mut(&mut self) -> Option<&mut DataFrameOptions> {
        match &mut self.family {
            Family::DataFrame(options) => Some(options),
            Family::Catalog(rules) => Some(&mut rules.options),
            Family::Rdd { .. } | Family::Table(_) => None,
        }
    }

    pub(super) fn lists_flat(&self) -> bool {
        self.family.lists_flat()
    }
}

impl Family {
    fn lists_flat(&self) -> bool {
        match self {
            Self::DataFrame(options) => options.lists_flat,
            Self::Catalog(rules) => rules.hive.is_none() && rules.options.lists_flat,
            Self::Rdd { .. } | Self::Table(_) => false,
        }
    }
}

impl CatalogRules {
    fn new(
        reader: Reader,
        settings: &Settings,
        tree: &InputTree,
        table: &CatalogTable,
    ) -> Result<Self, NoPlan> {
        let hive = reader.is_hive().then(|| HiveRules::new(settings));
        Ok(Self {
            options: DataFrameOptions::new(settings, tree)?,
            for_clause: TableRules::new(settings)?,
            hive: hive.transpose()?,
            uses_buckets: table.provider.is_some() && settings.is_on(Key::Bucketing)?,
            scans_by_bucket: !settings.is_on(Key::AutoBucketedScan)?,
        })
    }
}

impl HiveRules {
    fn new(settings: &Settings) -> Result<Self, NoPlan> {
        let takes_sql_switches = settings.version.behaviour().hive_takes_sql_switches;
        let missing_files_key = if takes_sql_switches {
            Key::SqlIgnoreMissingFiles
        } else {
            Key::IgnoreMissingFiles
        };
        Ok(Self {
            sql: settings.sql_rules()?,
            ignores_missing: settings.is_on(missing_files_key)?,
            ignores_subfolders: settings.is_on(Key::IgnoreSubfolders)?,
            verifies_partition_paths: !takes_sql_switches
                && settings.is_on(Key::VerifyPartitionPath)?,
        })
    }
}

pub fn typed_columns(columns: &[CatalogColumn]) -> Vec<Column> {
    let typed = |key: &CatalogColumn| Column {
        name: key.name.clone(),
        data_type: DataType::named(&key.type_name),
    };
    columns.iter().map(typed).collect()
}

impl DataFrameOptions {
    fn new(settings: &Settings, tree: &InputTree) -> Result<Self, NoPlan> {
        let many_bases_key = match settings.set_by(Key::IgnoreInvalidPartitionPathsOption) {
            Some(_) => Key::IgnoreInvalidPartitionPathsOption,
            None => Key::IgnoreInvalidPartitionPaths,
        };
        let mut scheme = settings.on(&tree.listing).scheme();
        // An export of a local folder has a bare path for its root, which Hadoop qualifies.
        if scheme.is_none() && tree.listing.info.origin.format() == ListingFormat::Local {
            scheme = Some("file".to_owned());
        }
        let server = Location {
            scheme,
            ..tree.listing.info.root_or_empty()
        };
        Ok(Self {
            name_filter: settings.text(Key::PathGlobFilter).map(str::to_owned),
            base_path: settings.text(Key::BasePath).map(str::to_owned),
            is_case_sensitive: settings.is_on(Key::CaseSensitive)?,
            allows_many_bases: settings.is_on(many_bases_key)?,
            ignores_streaming_log: settings.is_on(Key::IgnoreStreamingLog)?,
            lists_flat: tree.roots().len() == 1 && takes_flat_listing(settings, &server),
            server,
            scala: settings.version.behaviour().scala,
            row_filter: RowFilter::new(settings, tree.catalog_table().map(Arc::as_ref))?,
        })
    }
}

/// Mirrors `InMemoryFileIndex.bulkListLeafFiles`.
fn takes_flat_listing(settings: &Settings, server: &Location) -> bool {
    let schemes = settings.text(Key::FlatListingSchemes).unwrap_or("s3a");
    let mut schemes = schemes.split(',').map(str::trim);
    settings.release_has(Key::FlatListingSchemes)
        && schemes.any(|scheme| Some(scheme) == server.scheme.as_deref())
}

impl RowFilter {
    pub(super) fn new(
        settings: &Settings,
        table: Option<&CatalogTable>,
    ) -> Result<Option<Self>, NoPlan> {
        let Some(clause) = settings.clause.clone() else {
            return Ok(None);
        };
        let column_names = |table: &CatalogTable| {
            let columns = table.data_columns.iter();
            columns.map(|column| column.name.clone()).collect()
        };
        let timestamp_type = settings.text(Key::TimestampType).unwrap_or_default();
        Ok(Some(Self {
            clause,
            rules: settings.sql_rules()?,
            typed_keys: typed_columns(table.map_or(&[], |table| &table.keys)),
            infers_types: settings.is_on(Key::InferKeyTypes)?,
            infers_times: settings.version.behaviour().infers_times,
            version: settings.version,
            file_columns: table.map(column_names),
            prefers_timestamp_ntz: timestamp_type.trim().eq_ignore_ascii_case("TIMESTAMP_NTZ"),
        }))
    }
}
