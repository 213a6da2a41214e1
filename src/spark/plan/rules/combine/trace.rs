//! What a combining reader records.

use super::rack_hosts::RackHosts;
use crate::spark::cluster::{HostId, RackId};
use crate::spark::plan::allocation::Recorder;
use crate::spark::plan::input_files::InputId;
use crate::spark::plan::rules::limited_by::LimitedBy;
use crate::spark::plan::rules::share::{ShareLimit, SharePerCore};
use crate::spark::plan::steps::{Decision, Outcome, Outcomes, SetAsideId, Step, Steps};

pub struct CombineTrace {
    pub formula: CombineFormula,
    pub limited_by: LimitedBy<CombineLimit>,
    pub steps: Steps<CombineDecision>,
    pub(super) rack_hosts: RackHosts,
    /// In rising order, the files in which `combineText` halved the rest of a block.
    pub(super) halved: Vec<InputId>,
}

impl CombineTrace {
    pub fn was_halved(&self, input: InputId) -> bool {
        self.halved.binary_search(&input).is_ok()
    }

    /// Where a partition's chunks were gathered.
    pub fn place_of(&self, partition: usize) -> Option<Place> {
        self.steps.at(self.steps.index_of(partition)).place()
    }

    pub fn hosts(&self, partition: usize) -> Vec<HostId> {
        match self.place_of(partition) {
            Some(Place::Node(host)) => vec![host],
            Some(Place::Rack(rack)) => self.rack_hosts.in_racks(partition, &[rack]),
            Some(Place::Leftovers) => self.rack_hosts.of_leftovers(partition),
            None => vec![],
        }
    }
}

/// A trace while the rule is at work.
pub(super) struct DraftTrace {
    pub recorder: Recorder<CombineDecision>,
    pub rack_hosts: RackHosts,
    pub halved: Vec<InputId>,
    pub drops_empty_partitions: bool,
}

/// The limits of a combining reader. 0 is unset.
#[derive(Clone, Copy, Debug)]
pub struct CombineFormula {
    pub max_size: i64,
    pub source: MaxSize,
    pub per_node: Minimum,
    pub per_rack: Minimum,
}

impl CombineFormula {
    pub fn share(&self) -> Option<SharePerCore> {
        match self.source {
            MaxSize::PerCore(share) => Some(share),
            MaxSize::ByMinPartitions(_) | MaxSize::SplitMax => None,
        }
    }

    pub fn minimum_at(&self, place: Place) -> i64 {
        match place {
            Place::Node(_) => self.per_node.size,
            Place::Rack(_) | Place::Leftovers => self.per_rack.size,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Minimum {
    pub size: i64,
    /// Spark lowered the given size to the maximum.
    pub is_lowered: bool,
}

/// Where a combining reader's maximum came from.
#[derive(Clone, Copy, Debug)]
pub enum MaxSize {
    /// The total over this minPartitions.
    ByMinPartitions(i64),
    PerCore(SharePerCore),
    SplitMax,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CombineLimit {
    /// The total over minPartitions.
    MinPartitions,
    Share(ShareLimit),
    SplitMaxSize,
    /// `combineText` with `split.maxsize` unset.
    NoMaximum,
    /// `split.maxsize` may not go below the minimum for a node or a rack.
    NodeOrRackMinimum,
}

/// Where a combining reader gathers chunks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Node(HostId),
    Rack(RackId),
    /// What the racks left over.
    Leftovers,
}

/// Why gathered chunks became a partition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Closing {
    Full,
    /// The node or rack ran out of chunks, but had reached its minimum.
    Minimum,
    /// They were the last.
    Rest,
}

/// Why gathered chunks did not become a partition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shortfall {
    /// They are less than the maximum, and no minimum is set.
    BelowMaximum,
    BelowMinimum,
    /// They reach the node's minimum, but that counts only for a node's first partition.
    NodeHasOne,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CombineDecision {
    Closed(Place, Closing),
    /// A node leaves the chunks free for others; a rack sends them to the leftovers.
    TooLittle(Place, Shortfall, SetAsideId),
    /// A partition of no bytes, which `ignoreEmptySplits` removes.
    Dropped(SetAsideId),
    /// The passes start again for the pool of this number. One past the last stands for the files in no pool.
    Pool(u16),
}

impl Decision for CombineDecision {
    #[inline]
    fn outcome(self) -> Outcome {
        match self {
            Self::Closed(..) => Outcome::Partition,
            Self::TooLittle(.., list) => Outcome::SetAside(list),
            Self::Dropped(list) => Outcome::Dropped(list),
            Self::Pool(_) => Outcome::NoChunks,
        }
    }
}

pub type CombineStep = Step<CombineDecision>;

impl CombineStep {
    /// The node, the rack or the leftovers that it visited.
    pub fn place(self) -> Option<Place> {
        match self.decision {
            CombineDecision::Closed(place, _) | CombineDecision::TooLittle(place, ..) => {
                Some(place)
            }
            CombineDecision::Dropped(_) | CombineDecision::Pool(_) => None,
        }
    }
}
