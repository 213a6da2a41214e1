//! Settings from splitscope's own table that do nothing here, or not what was meant.

use super::finding::{Finding, FindingKind, Severity};
use crate::answer::explanation::{short_name, table_goes_by};
use crate::spark::files::Listing;
use crate::spark::files::catalog_table::CatalogTable;
use crate::spark::settings::{
    CoresSource, Effective, Home, Key, MaxSizeFrom, Reader, Rule, SetBy, Settings,
};
use crate::support::text::signed_size;

/// How many of a reader's own settings are named in place of one that it ignores.
const KEYS_TO_SUGGEST: usize = 3;

pub(super) fn find(listing: &Listing, reader: Reader, settings: &Settings) -> Vec<Finding> {
    let given = GivenSettings {
        settings,
        effective: settings.on(listing),
        table: listing.info.catalog_table.as_deref(),
        reader,
    };
    let keys = settings.given_keys();
    let mut findings: Vec<Finding> = keys.filter_map(|key| given.check(key)).collect();
    if !settings.pools.is_empty() && reader.rule() != Rule::Combine(MaxSizeFrom::SplitMax) {
        let name = reader.name();
        let message = format!("--pool has no effect on {name}. Only combineText has pools.");
        findings.push(Finding::new(
            FindingKind::SettingWithoutEffect,
            Severity::Info,
            message,
        ));
    }
    findings
}

struct GivenSettings<'a> {
    settings: &'a Settings,
    effective: Effective<'a>,
    table: Option<&'a CatalogTable>,
    reader: Reader,
}

impl GivenSettings<'_> {
    fn check(&self, key: Key) -> Option<Finding> {
        let settings = self.settings;
        if !settings.release_has(key) {
            let why = format!(
                "in Spark {}. It came with Spark {}.",
                settings.version.name(),
                key.spec().first_version.name()
            );
            return Some(self.no_effect(key, &why));
        }
        if settings.bad_value(key).is_some() {
            return self.bad_value(key);
        }
        let is_default = settings.text(key).is_none() && settings.get(key) == key.spec().default;
        if is_default {
            return None;
        }
        match self.why_idle(key) {
            // This machine's files serve every store and every reader.
            Some(_) if settings.is_from_site_file(key) => None,
            Some(_) if settings.set_by(key) == Some(SetBy::SparkDefaults) => None,
            Some(why) => Some(self.no_effect(key, &why)),
            None => self.capped_block_size(key),
        }
    }

    /// `why` completes "KEY has no effect".
    fn no_effect(&self, key: Key, why: &str) -> Finding {
        // A defaults file serves many jobs, and our own flags serve every reader at once.
        let serves_others = self.settings.set_by(key) == Some(SetBy::PropertiesFile)
            || (key.spec().home == Home::Flag && !self.reader.uses(key));
        let severity = if serves_others {
            Severity::Info
        } else {
            Severity::Warning
        };
        let message = format!("{} has no effect {why}", key.full_name());
        Finding::new(FindingKind::SettingWithoutEffect, severity, message)
    }

    /// `None` where the value fails this reader, since the failure then names it.
    fn bad_value(&self, key: Key) -> Option<Finding> {
        let bad = self.settings.bad_value(key)?;
        let fails_this_reader = self.reader.uses(key)
            || key.describes_cluster()
            || self.effective.block_size_key() == Some(key);
        let outcome = if bad.is_ignored() {
            "which Hadoop ignores"
        } else if fails_this_reader || bad.has_variable() {
            return None;
        } else {
            "on which the readers that use it fail"
        };
        let message = format!(
            "{} is \"{}\", {outcome}. Give it {}.",
            key.full_name(),
            bad.text,
            bad.expected
        );
        Some(Finding::new(
            FindingKind::BadValue,
            Severity::Warning,
            message,
        ))
    }

    fn why_idle(&self, key: Key) -> Option<String> {
        if key.describes_cluster() {
            return why_master_ignores(self.settings, key).map(str::to_owned);
        }
        if key == Key::AutoBucketedScan && self.settings.set_by(key) == Some(SetBy::Flag) {
            let has_buckets = self.table.is_some_and(|table| table_goes_by(table, key));
            return (!has_buckets).then(|| {
                "here: --bucketed-scan needs a --table that Spark has bucketed.".to_owned()
            });
        }
        if !self.reader.uses(key) {
            return self.why_reader_ignores(key);
        }
        let effective = self.effective;
        match key {
            Key::BlockSize if effective.has_fixed_blocks() => Some(
                "here: the listing records each file's blocks. --nodes imagines the files written again."
                    .to_owned(),
            ),
            Key::JobMaps if effective.has_local_master() => {
                Some("under a local master. If the job runs on a cluster, give --master.".to_owned())
            }
            Key::Racks | Key::Replication | Key::Seed if effective.cluster().is_none() => {
                Some("without --nodes: it shapes a simulated cluster.".to_owned())
            }
            _ if key.is_store_block_size() && effective.block_size_key() != Some(key) => {
                let own_key = effective.block_size_key().unwrap_or(Key::BlockSize);
                Some(format!(
                    "on these files, because it is for another file system. Use {}.",
                    own_key.full_name()
                ))
            }
            _ => None,
        }
    }

    /// `None` for a setting that was not aimed at any one reader, or that matters once the job runs.
    fn why_reader_ignores(&self, key: Key) -> Option<String> {
        let reader = self.reader;
        let instead = match key {
            // A session sets the keys of catalogs' tables for whichever tables they suit.
            Key::Cores
            | Key::Parallelism
            | Key::BlockSize
            | Key::Codecs
            | Key::ConvertParquet
            | Key::ConvertOrc
            | Key::Bucketing
            | Key::AutoBucketedScan
            | Key::OrcSplitStrategy
            | Key::VerifyPartitionPath => return None,
            Key::IgnoreMissingFiles | Key::SqlIgnoreMissingFiles if reader.is_rdd() => return None,
            Key::Recursive | Key::RecursiveLookup if reader.table_format().is_some() => {
                if key == Key::Recursive && self.settings.is_recursive_for_all() {
                    return None;
                }
                "It takes its files from the table's log.".to_owned()
            }
            Key::ShufflePartitions
            | Key::InitialShufflePartitions
            | Key::AdaptiveExecution
            | Key::CoalescePartitions => {
                "It counts only for shuffles, and for the split size of an Iceberg table.".to_owned()
            }
            Key::Recursive | Key::RecursiveLookup => {
                if self.settings.is_recursive_for_all() {
                    return None;
                }
                let own_key = reader.recursion_key().full_name();
                format!("Use {own_key}, or --recursive for every reader.")
            }
            _ if reader.rule() == Rule::Bins => {
                "Iceberg has a rule of its own, which goes by the read options split-size, file-open-cost and \
                 lookback, or the table's read.split properties."
                    .to_owned()
            }
            _ => {
                let own_keys = reader.formula_keys().iter().take(KEYS_TO_SUGGEST);
                let names: Vec<String> = own_keys.map(|&key| short_name(key)).collect();
                format!("This reader goes by {}.", names.join(", "))
            }
        };
        Some(format!("on {}. {instead}", reader.name()))
    }

    fn capped_block_size(&self, key: Key) -> Option<Finding> {
        let file_system = self.effective.file_system();
        let given = self.settings.get(key)?;
        if self.effective.block_size_key() != Some(key) || given <= file_system.largest_block_size {
            return None;
        }
        let message = format!(
            "{} is {}, but {} lowers it in silence to {}. For larger splits, raise split.minsize.",
            key.full_name(),
            signed_size(given),
            file_system.name,
            signed_size(file_system.largest_block_size)
        );
        Some(Finding::new(
            FindingKind::BlockSizeCapped,
            Severity::Warning,
            message,
        ))
    }
}

/// Why a key that describes the cluster does not count towards the cores. It completes "KEY has no effect".
fn why_master_ignores(settings: &Settings, key: Key) -> Option<&'static str> {
    if key == Key::Master {
        return None;
    }
    // With these two settings cleared, the source of the cores tells which kind of master is in use.
    let mut fixed_cluster = settings.clone();
    fixed_cluster.set(Key::Cores, None);
    fixed_cluster.set(Key::DynamicAllocation, None);
    let source = fixed_cluster.checked_cores().ok()?.source;
    let has_master = settings.text(Key::Master).is_some();
    let is_local = has_master && matches!(source, CoresSource::Stated | CoresSource::ThisMachine);
    let is_standalone = matches!(source, CoresSource::CoresMax | CoresSource::AllOfTheWorkers);
    let is_dynamic = settings.get(Key::DynamicAllocation) == Some(1);
    match key {
        _ if is_local => Some("under a local master, which gives the cores itself."),
        Key::CoresMax if !has_master => {
            Some("without a standalone master. If you have one, give --master spark://HOST:PORT.")
        }
        Key::CoresMax if !is_standalone => Some(
            "on YARN or Kubernetes, where the cores are spark.executor.instances × spark.executor.cores.",
        ),
        Key::ExecutorInstances if is_standalone && !is_dynamic => {
            Some("on a standalone cluster. Set spark.cores.max.")
        }
        Key::MinExecutors | Key::InitialExecutors | Key::MaxExecutors if !is_dynamic => {
            Some("unless spark.dynamicAllocation.enabled is true.")
        }
        _ => None,
    }
}
