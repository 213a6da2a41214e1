//! Nodes and racks, real or simulated.

mod simulation;
mod topology;

pub use simulation::{Cluster, hash_name};
pub use topology::{DEFAULT_RACK, HostId, Node, NodeId, RackId, Topology};
