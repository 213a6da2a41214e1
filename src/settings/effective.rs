//! Defaults that depend on other settings or on the file system.

use super::{BadValue, Key, Settings, Unit};
use crate::cluster::Cluster;
use crate::listing::{Facts, Listing, Order, Origin};
use crate::text::MIB;

/// The size of a simulated cluster that the user has not sized.
pub const DEFAULT_NODES: i64 = 4;

impl Settings {
    /// `--cores`, or what `spark.master` and the executor settings say, or this machine's.
    pub fn cores(&self) -> i64 {
        self.stated_cores().unwrap_or(self.machine_cores)
    }

    pub fn stated_cores(&self) -> Option<i64> {
        let count = |text: &str| {
            text.trim()
                .parse()
                .ok()
                .filter(|cores| Key::Cores.spec().range.contains(cores))
        };
        self.get(Key::Cores).or_else(|| {
            match self.other_conf("spark.master")?.strip_prefix("local") {
                Some("") => Some(1),
                Some(threads) => count(threads.strip_prefix('[')?.split([',', ']']).next()?),
                None => {
                    let number = |name| count(self.other_conf(name)?);
                    let executors = || {
                        Some(
                            number("spark.executor.instances")?
                                * number("spark.executor.cores").unwrap_or(1),
                        )
                    };
                    Some(number("spark.cores.max").or_else(executors)?.max(2))
                }
            }
        })
    }

    pub fn parallelism(&self) -> Result<i64, BadValue> {
        Ok(self.read(Key::Parallelism)?.unwrap_or(self.cores()))
    }

    pub fn min_partitions(&self) -> Result<i64, BadValue> {
        self.get(Key::MinPartitions)
            .map_or_else(|| Ok(self.parallelism()?.min(2)), Ok)
    }

    pub fn min_partition_num(&self) -> Result<i64, BadValue> {
        self.read(Key::SqlMinPartitions)?
            .or(self.read(Key::LeafParallelism)?)
            .map_or_else(|| self.parallelism(), Ok)
    }

    /// The simulated cluster, if the files are to be imagined on one.
    pub fn cluster(&self, facts: &Facts) -> Option<Cluster> {
        let nodes = self
            .get(Key::Nodes)
            .or((facts.origin == Origin::HdfsLs).then_some(DEFAULT_NODES))?;
        let value = |key| self.number(key).unwrap_or(1);
        Some(Cluster {
            nodes: nodes as u16,
            racks: value(Key::Racks).min(nodes) as u16,
            replication: value(Key::Replication).min(nodes) as u16,
            seed: value(Key::Seed) as u64,
        })
    }

    /// A local folder is read as the system lists it, and anything else by name, as imported listings already are.
    pub fn order(&self, facts: &Facts) -> Order {
        if facts.origin == Origin::Local && self.cluster(facts).is_some() {
            Order::ByName
        } else {
            Order::AsListed
        }
    }

    /// The Hadoop key that sets this file system's block size, if one does.
    pub fn block_size_key(&self, facts: &Facts) -> Option<Key> {
        match facts.origin {
            _ if self.cluster(facts).is_some() => None,
            Origin::Local => Some(Key::LocalBlockSize),
            Origin::S3 => Some(Key::S3BlockSize),
            _ => None,
        }
    }

    /// The block size of files for which the listing records none.
    pub fn block_size(&self, facts: &Facts) -> i64 {
        let moved_to_hdfs =
            self.cluster(facts).is_some() && matches!(facts.origin, Origin::Local | Origin::S3);
        let default = if moved_to_hdfs {
            Origin::Fsck.default_block_size()
        } else {
            facts.block_size()
        };
        self.get(Key::BlockSize)
            .or_else(|| self.get(self.block_size_key(facts)?))
            .unwrap_or(default as i64)
    }

    /// Whether the listing records the blocks of every file that has bytes, so that no block size setting reaches any.
    pub fn has_fixed_blocks(&self, listing: &Listing) -> bool {
        self.cluster(&listing.facts).is_none()
            && listing.unlocated_files() == 0
            && listing.blocks.block_count() > 0
    }

    pub fn small_size(&self, facts: &Facts) -> u64 {
        self.get(Key::SmallSize)
            .unwrap_or(self.block_size(facts) / 4)
            .max(0) as u64
    }

    /// The value in force, given or not. `None` is unset.
    pub fn effective(&self, key: Key, facts: &Facts) -> Option<i64> {
        match key {
            Key::MinPartitions => self.min_partitions().ok(),
            Key::SqlMinPartitions => self.min_partition_num().ok(),
            Key::Parallelism => self.parallelism().ok(),
            Key::Cores => Some(self.cores()),
            Key::BlockSize => Some(self.block_size(facts)),
            Key::SmallSize => Some(self.small_size(facts) as i64),
            Key::Nodes => self.cluster(facts).map(|cluster| cluster.nodes.into()),
            _ => self.read(key).ok().flatten(),
        }
    }

    /// One step up or down: counts by one, sizes to the next power of two. Below its range, an optional setting is unset.
    pub fn step(&mut self, key: Key, up: bool, facts: &Facts) {
        let (spec, current) = (key.spec(), self.effective(key, facts));
        let next = match (current, spec.unit, up) {
            (None, _, false) => return self.set(key, None),
            (None, Unit::Size, true) => MIB as i64,
            (None, _, true) => 1,
            (Some(value), Unit::Switch, _) => 1 - value,
            (Some(value), Unit::Count, _) => value.saturating_add(if up { 1 } else { -1 }),
            (Some(..=0), Unit::Size, _) => i64::from(up),
            (Some(value), Unit::Size, true) => 1 << (value.ilog2() + 1).min(62),
            (Some(value), Unit::Size, false) => {
                (value - 1).checked_ilog2().map_or(0, |power| 1 << power)
            }
        };
        self.set(key, None);
        if next >= *spec.range.start() || self.effective(key, facts).is_some() {
            self.set(
                key,
                Some(next.clamp(*spec.range.start(), *spec.range.end())),
            );
        }
    }
}
