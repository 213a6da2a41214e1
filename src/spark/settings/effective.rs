//! The values in force for some files, where a default depends on their file system.

use super::given::{BadValue, Settings};
use super::key_spec::HADOOP_PREFIX;
use super::key_table::Key;
use super::syntax::Unit;
use crate::spark::cluster::Cluster;
use crate::spark::files::{BlockHosts, FileSystem, Listing, ListingFormat, Location, Order};
use crate::support::text::MIB;

/// The size of a simulated cluster that the user has not sized.
pub const DEFAULT_NODES: i64 = 4;

/// Settings as they apply to one listing.
#[derive(Clone, Copy)]
pub struct Effective<'a> {
    settings: &'a Settings,
    listing: &'a Listing,
}

impl Settings {
    pub fn on<'a>(&'a self, listing: &'a Listing) -> Effective<'a> {
        Effective {
            settings: self,
            listing,
        }
    }

    /// One step up or down: counts by one, sizes to the next power of two. Below its range, a setting with no default
    /// is unset.
    pub fn step(&mut self, key: Key, is_up: bool, listing: &Listing) {
        let spec = key.spec();
        let next = next_value(self.on(listing).value(key), spec.unit, is_up);
        self.set(key, None);
        let Some(next) = next else { return };
        let has_default = self.on(listing).value(key).is_some();
        if next >= *spec.range.start() || has_default {
            self.set(
                key,
                Some(next.clamp(*spec.range.start(), *spec.range.end())),
            );
        }
    }
}

fn next_value(current: Option<i64>, unit: Unit, is_up: bool) -> Option<i64> {
    let Some(value) = current else {
        let first = if unit == Unit::Size { MIB as i64 } else { 1 };
        return (is_up && unit != Unit::Text).then_some(first);
    };
    Some(match unit {
        Unit::Text => return None,
        Unit::Switch => 1 - value,
        Unit::Count if is_up => value.saturating_add(1),
        Unit::Count => value.saturating_sub(1),
        Unit::Size if value <= 0 => i64::from(is_up),
        Unit::Size if is_up => 1 << (value.ilog2() + 1).min(62),
        Unit::Size => (value - 1).checked_ilog2().map_or(0, |power| 1 << power),
    })
}

impl Effective<'_> {
    /// The files' own, or HDFS where `--nodes` imagines them moved there.
    pub fn file_system(&self) -> &'static FileSystem {
        if self.is_moved_to_hdfs() {
            &FileSystem::HDFS
        } else {
            self.own_file_system()
        }
    }

    fn own_file_system(&self) -> &'static FileSystem {
        match self.default_file_system() {
            Some(Location {
                scheme: Some(scheme),
                ..
            }) => FileSystem::of_scheme(&scheme),
            _ => self.listing.info.file_system(),
        }
    }

    /// `fs.defaultFS`, where it says what `hdfs dfs -ls` listed: a path with no scheme.
    fn default_file_system(&self) -> Option<Location> {
        let (format, _) = self.listing.info.origin.without_scheme()?;
        if format != ListingFormat::HdfsLs {
            return None;
        }
        Some(Location::parse(self.settings.text(Key::DefaultFileSystem)?))
    }

    /// The scheme by which Spark reaches the files, where that is known.
    pub fn scheme(&self) -> Option<String> {
        match (self.listing.info.origin.root(), self.default_file_system()) {
            (None, _) => Some("file".to_owned()),
            (Some(_), Some(default)) => default.scheme,
            (Some(root), None) => root.scheme.clone(),
        }
    }

    fn is_moved_to_hdfs(&self) -> bool {
        self.settings.get(Key::Nodes).is_some()
            && self.own_file_system().block_hosts != BlockHosts::Replicas
    }

    /// The simulated cluster: one that was asked for, or one in place of replicas that exist and were not listed.
    pub fn cluster(&self) -> Option<Cluster> {
        let lacks_replicas = self.own_file_system().block_hosts == BlockHosts::Replicas
            && !self.listing.blocks.lists_replicas();
        let default_nodes = lacks_replicas.then_some(DEFAULT_NODES);
        let nodes = self.settings.get(Key::Nodes).or(default_nodes)?;
        let value = |key| self.settings.number(key).unwrap_or(1);
        Some(Cluster {
            nodes: nodes as u16,
            racks: value(Key::Racks).min(nodes) as u16,
            replication: value(Key::Replication).min(nodes) as u16,
            seed: value(Key::Seed) as u64,
        })
    }

    /// Whether the blocks that the listing records count. `--nodes` on a listing with replicas imagines the files
    /// written again.
    pub fn keeps_recorded_blocks(&self) -> bool {
        let blocks = &self.listing.blocks;
        let is_written_again = blocks.lists_replicas() && self.cluster().is_some();
        blocks.has_layouts() && !is_written_again
    }

    /// Whether the listing records the blocks of every file that has bytes, so that no block size setting reaches any.
    pub fn has_fixed_blocks(&self) -> bool {
        self.keeps_recorded_blocks() && self.listing.files_without_blocks() == 0
    }

    /// Where no setting says, only files on one machine's disk are taken to be read without a cluster.
    pub fn has_local_master(&self) -> bool {
        let given = self.settings.is_master_local();
        given.unwrap_or(*self.file_system() == FileSystem::LOCAL)
    }

    /// The order in which Spark gets a folder's entries.
    pub fn order(&self) -> Order {
        self.file_system().order
    }

    /// The Hadoop key that sets this file system's block size, if one does.
    pub fn block_size_key(&self) -> Option<Key> {
        Key::from_hadoop(self.file_system().block_size_key?)
    }

    /// The `--conf` name of that key for this listing's bucket alone, if it was given.
    pub fn block_size_conf_for_host(&self) -> Option<String> {
        let host = self.listing.info.origin.root()?.host()?;
        let name = self
            .file_system()
            .block_size_key_for_host?
            .replace('*', host);
        let name = format!("{HADOOP_PREFIX}{name}");
        self.settings
            .other_conf()
            .contains_key(&name)
            .then_some(name)
    }

    /// A block size that was given for some bucket, where the listing does not say which it shows.
    pub fn block_size_conf_for_unknown_host(&self) -> Option<&str> {
        if self.listing.info.origin.root()?.host().is_some() {
            return None;
        }
        let mut names = self.settings.other_conf().keys().map(String::as_str);
        names.find(|name| sets_block_size_for_a_host(name, self.file_system()))
    }

    /// The block size of files for which the listing records none.
    pub fn checked_block_size(&self) -> Result<i64, BadValue> {
        let mut from_key = None;
        if let Some(key) = self.block_size_key() {
            from_key = match self.block_size_conf_for_host() {
                Some(name) => Some(
                    self.settings
                        .parse(key, &self.settings.other_conf()[&name])?,
                ),
                None => self.settings.read(key)?,
            };
        }
        let from_key = from_key.map(|size| size.min(self.file_system().largest_block_size));
        let given = self.settings.get(Key::BlockSize).or(from_key);
        Ok(given.unwrap_or(self.default_block_size()))
    }

    /// For showing. Where [`Self::checked_block_size`] fails there is no plan.
    pub fn block_size(&self) -> i64 {
        self.checked_block_size()
            .unwrap_or(self.default_block_size())
    }

    fn default_block_size(&self) -> i64 {
        let info = &self.listing.info;
        let size = if self.is_moved_to_hdfs() && info.origin.format() != ListingFormat::Described {
            FileSystem::HDFS.block_size
        } else {
            info.block_size.unwrap_or(self.own_file_system().block_size)
        };
        size as i64
    }

    /// A file below this size counts as small.
    pub fn small_size(&self) -> u64 {
        let given = self.settings.get(Key::SmallSize);
        given.unwrap_or(self.block_size() / 4).max(0) as u64
    }

    /// The number in force, given or not. `None` is unset.
    pub fn value(&self, key: Key) -> Option<i64> {
        let settings = self.settings;
        match key {
            Key::MinPartitions => settings.min_partitions().ok(),
            Key::SqlMinPartitions => settings.min_partition_num().ok(),
            Key::Parallelism => settings.parallelism().ok(),
            Key::Cores => Some(settings.cores()),
            Key::Ansi => Some(settings.sql_rules().ok()?.is_ansi.into()),
            Key::BlockSize => Some(self.block_size()),
            Key::SmallSize => Some(self.small_size() as i64),
            Key::Nodes => self.cluster().map(|cluster| cluster.nodes.into()),
            _ if Some(key) == self.block_size_key() && settings.get(key).is_none() => {
                Some(self.default_block_size())
            }
            _ => settings.read(key).ok().flatten(),
        }
    }
}

/// Whether a `--conf` key is any file system's block size for one bucket.
pub fn is_block_size_for_a_host(conf_name: &str) -> bool {
    let mut file_systems = FileSystem::all().iter();
    file_systems.any(|file_system| sets_block_size_for_a_host(conf_name, file_system))
}

fn sets_block_size_for_a_host(conf_name: &str, file_system: &FileSystem) -> bool {
    let name = conf_name.strip_prefix(HADOOP_PREFIX).unwrap_or_default();
    let pattern = file_system
        .block_size_key_for_host
        .and_then(|key| key.split_once('*'));
    pattern.is_some_and(|(start, end)| name.starts_with(start) && name.ends_with(end))
}
