//! All that the choice of files depends on besides the files. While it stays the same, the planner keeps the choice.

use crate::listing::{Listing, Order};
use crate::plan::codec::InstalledCodecs;
use crate::plan::failure::NoPlan;
use crate::settings::{Key, Reader, Settings};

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
    DataFrame(DataFrameOptions),
}

#[derive(Clone, PartialEq)]
pub struct DataFrameOptions {
    /// `pathGlobFilter`.
    pub name_filter: Option<String>,
    pub base_path: Option<String>,
    pub is_case_sensitive: bool,
    /// `ignoreInvalidPartitionPaths`.
    pub allows_many_bases: bool,
    pub ignores_streaming_log: bool,
}

impl ListingRules {
    pub fn new(reader: Reader, settings: &Settings, listing: &Listing) -> Result<Self, NoPlan> {
        let family = if reader.is_dataframe() {
            let option = Key::IgnoreInvalidPartitionPathsOption;
            let option_wins = settings.set_by(option).is_some();
            let many_bases_key = if option_wins {
                option
            } else {
                Key::IgnoreInvalidPartitionPaths
            };
            Family::DataFrame(DataFrameOptions {
                name_filter: settings.text(Key::PathGlobFilter).map(str::to_owned),
                base_path: settings.text(Key::BasePath).map(str::to_owned),
                is_case_sensitive: settings.is_on(Key::CaseSensitive)?,
                allows_many_bases: settings.is_on(many_bases_key)?,
                ignores_streaming_log: settings.is_on(Key::IgnoreStreamingLog)?,
            })
        } else {
            let is_on = settings.is_on(Key::IgnoreMissingFiles)?;
            Family::Rdd {
                ignores_missing: is_on && reader.uses(Key::IgnoreMissingFiles),
            }
        };
        Ok(Self {
            order: settings.on(listing).order(),
            is_recursive: settings.is_on(reader.recursion_key())?,
            codecs: InstalledCodecs::under(settings),
            family,
        })
    }
}
