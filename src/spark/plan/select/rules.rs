//! All that the choice of files depends on besides the files. While it stays the same, the planner keeps the choice.

use std::sync::Arc;

use crate::spark::files::{InputTree, ListingFormat, Location, Order};
use crate::spark::plan::codec::InstalledCodecs;
use crate::spark::plan::failure::NoPlan;
use crate::spark::plan::table_details::TableRules;
use crate::spark::settings::{Key, Reader, Scala, Settings};
use crate::spark::sql::{Clause, SqlRules};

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
#[allow(
    clippy::struct_excessive_bools,
    reason = "each is a separate switch of Spark's"
)]
pub struct RowFilter {
    pub clause: Arc<Clause>,
    pub rules: SqlRules,
    /// Otherwise every key is a string.
    pub infers_types: bool,
    pub infers_times: bool,
    pub propagates_to_all_comparisons: bool,
    pub prefers_timestamp_ntz: bool,
}

impl ListingRules {
    pub fn new(reader: Reader, settings: &Settings, tree: &InputTree) -> Result<Self, NoPlan> {
        let mut order = settings.on(&tree.listing).order();
        let family = if reader.table_format().is_some() {
            Family::Table(TableRules::new(settings)?)
        } else if reader.is_dataframe() {
            let options = DataFrameOptions::new(settings, tree)?;
            if options.lists_flat && order == Order::KeysInPages {
                order = Order::Keys;
            }
            Family::DataFrame(Box::new(options))
        } else {
            let is_on = settings.is_on(Key::IgnoreMissingFiles)?;
            Family::Rdd {
                ignores_missing: is_on && reader.uses(Key::IgnoreMissingFiles),
            }
        };
        Ok(Self {
            order,
            is_recursive: settings.is_on(reader.recursion_key())?,
            codecs: InstalledCodecs::under(settings),
            family,
        })
    }

    pub(super) fn lists_flat(&self) -> bool {
        matches!(&self.family, Family::DataFrame(options) if options.lists_flat)
    }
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
            row_filter: RowFilter::new(settings)?,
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
    fn new(settings: &Settings) -> Result<Option<Self>, NoPlan> {
        let Some(clause) = settings.clause.clone() else {
            return Ok(None);
        };
        let timestamp_type = settings.text(Key::TimestampType).unwrap_or_default();
        Ok(Some(Self {
            clause,
            rules: settings.sql_rules()?,
            infers_types: settings.is_on(Key::InferKeyTypes)?,
            infers_times: settings.version.behaviour().infers_times,
            propagates_to_all_comparisons: settings
                .version
                .behaviour()
                .propagates_to_all_comparisons,
            prefers_timestamp_ntz: timestamp_type.trim().eq_ignore_ascii_case("TIMESTAMP_NTZ"),
        }))
    }
}
