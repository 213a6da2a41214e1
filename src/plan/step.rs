//! One decision of a rule, and its reason.

use index_vec::define_index_type;

use crate::cluster::{HostId, RackId};

define_index_type! {
    /// The chunks of a step that made no partition.
    pub struct SetAsideId = u32;
}

define_index_type! {
    pub struct SliceId = u32;
}

define_index_type! {
    /// Iceberg's bins, in the order in which they opened.
    pub struct BinId = u32;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BinClosing {
    /// More bins were open than the lookback allows.
    Heaviest,
    NothingLeft,
}

/// Where a combining reader gathers chunks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Node(HostId),
    Rack(RackId),
    /// What the racks left over.
    Leftovers,
}

/// Why a `textFile` split has its length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CutRule {
    /// More than 1.1 splits were left.
    Cut,
    /// No more than 1.1 splits were left.
    Rest,
    KeptWhole,
    Empty,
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
pub enum Decision {
    Cut(CutRule),
    Closed(Place, Closing),
    /// A DataFrame partition, closed because the next chunk would not fit or none was left.
    Packed,
    /// Iceberg put a slice in a bin.
    Binned(SliceId),
    BinClosed(BinId, BinClosing),
    /// A node leaves the chunks free for others; a rack sends them to the leftovers.
    TooLittle(Place, Shortfall, SetAsideId),
    /// A partition of no bytes, which `ignoreEmptySplits` removes.
    Dropped(SetAsideId),
    /// The passes start again for the pool of this number. One past the last stands for the files in no pool.
    Pool(u16),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// How many partitions the earlier steps made.
    pub made_before: u32,
    pub decision: Decision,
}

impl Step {
    /// The partition that it made, if it made one.
    pub fn partition(self) -> Option<usize> {
        match self.decision {
            Decision::Cut(_)
            | Decision::Closed(..)
            | Decision::Packed
            | Decision::BinClosed(..) => Some(self.made_before as usize),
            Decision::TooLittle(..)
            | Decision::Dropped(_)
            | Decision::Pool(_)
            | Decision::Binned(_) => None,
        }
    }
}
