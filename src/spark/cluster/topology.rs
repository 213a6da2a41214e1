//! The nodes that hold replicas, and the racks in which they stand.

use anyhow::{Result, bail, ensure};
use index_vec::{IndexVec, define_index_type};
use indexmap::IndexSet;

pub const DEFAULT_RACK: &str = "/default-rack";
pub const MAX_NODES: usize = 60_000;

define_index_type! {
    /// A host name. Hadoop groups chunks by host name alone, even where two racks have a host of that name.
    pub struct HostId = u16;
}

define_index_type! {
    pub struct RackId = u16;
}

define_index_type! {
    /// A host in a rack: where one replica lies.
    pub struct NodeId = u16;
}

impl NodeId {
    /// `/default-rack/localhost`, where Hadoop places a file on a file system without replicas.
    pub const LOCALHOST: Self = Self::from_raw_unchecked(0);
}

impl RackId {
    /// The id of [`DEFAULT_RACK`].
    pub const DEFAULT: Self = Self::from_raw_unchecked(0);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node {
    pub host: HostId,
    pub rack: RackId,
}

/// Every topology starts with [`NodeId::LOCALHOST`].
#[derive(Clone, Debug, PartialEq)]
pub struct Topology {
    host_names: IndexSet<String>,
    rack_names: IndexSet<String>,
    /// Such as `/rack1/node1`, in the order of `nodes`.
    node_paths: IndexSet<String>,
    nodes: IndexVec<NodeId, Node>,
}

impl Default for Topology {
    fn default() -> Self {
        let mut topology = Self {
            host_names: IndexSet::new(),
            rack_names: IndexSet::new(),
            node_paths: IndexSet::new(),
            nodes: IndexVec::new(),
        };
        topology.add(DEFAULT_RACK, "localhost");
        topology
    }
}

impl Topology {
    /// The node at a path such as `/rack1/node1`, which is added if it is new.
    pub fn find_or_add(&mut self, path: &str) -> Result<NodeId> {
        if let Some(index) = self.node_paths.get_index_of(path) {
            return Ok(NodeId::new(index));
        }
        ensure!(
            self.listed_nodes().len() < MAX_NODES,
            "more than {MAX_NODES} nodes, which is the limit"
        );
        let (rack, host) = path.rsplit_once('/').unwrap_or_default();
        if rack.len() < 2 || !rack.starts_with('/') || host.is_empty() {
            bail!("the replica \"{path}\" is not of the form /RACK/HOST");
        }
        Ok(self.add(rack, host))
    }

    /// The node must be new.
    pub(super) fn add(&mut self, rack: &str, host: &str) -> NodeId {
        let (host_index, _) = self.host_names.insert_full(host.to_owned());
        let (rack_index, _) = self.rack_names.insert_full(rack.to_owned());
        self.node_paths.insert(format!("{rack}/{host}"));
        self.nodes.push(Node {
            host: HostId::new(host_index),
            rack: RackId::new(rack_index),
        })
    }

    pub fn node(&self, id: NodeId) -> Node {
        self.nodes[id]
    }

    pub fn node_path(&self, id: NodeId) -> &str {
        &self.node_paths[id.index()]
    }

    /// The nodes besides `localhost`.
    pub fn listed_nodes(&self) -> &[Node] {
        &self.nodes.raw[1..]
    }

    /// `localhost` included.
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// `localhost` included.
    pub fn host_count(&self) -> usize {
        self.host_names.len()
    }

    /// `localhost`'s rack included.
    pub fn rack_count(&self) -> usize {
        self.rack_names.len()
    }

    pub fn host(&self, id: HostId) -> &str {
        &self.host_names[id.index()]
    }

    pub fn rack(&self, id: RackId) -> &str {
        &self.rack_names[id.index()]
    }
}
