//! Nodes and racks, real or simulated.

mod simulation;

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};

pub use simulation::{Cluster, hash_name};

pub const DEFAULT_RACK: &str = "/default-rack";
pub const MAX_SITES: usize = 60_000;

pub type HostId = u16;
pub type RackId = u16;
/// A host in a rack: where one replica lies.
pub type SiteId = u16;

/// Every topology starts with `/default-rack/localhost`, where Hadoop locates a file that has no replicas.
pub const LOCALHOST: SiteId = 0;
pub const DEFAULT_RACK_ID: RackId = 0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Site {
    pub host: HostId,
    pub rack: RackId,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Names {
    by_id: Vec<String>,
    ids: HashMap<String, u16>,
}

impl Names {
    fn intern(&mut self, name: &str) -> u16 {
        if let Some(&id) = self.ids.get(name) {
            return id;
        }
        let id = self.by_id.len() as u16;
        self.by_id.push(name.to_owned());
        self.ids.insert(name.to_owned(), id);
        id
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Topology {
    hosts: Names,
    racks: Names,
    paths: Names,
    sites: Vec<Site>,
}

impl Default for Topology {
    fn default() -> Self {
        let mut topology = Self {
            hosts: Names::default(),
            racks: Names::default(),
            paths: Names::default(),
            sites: vec![],
        };
        topology.add(DEFAULT_RACK, "localhost");
        topology
    }
}

impl Topology {
    /// The site for a path such as `/rack1/node1`.
    pub fn intern(&mut self, path: &str) -> Result<SiteId> {
        if let Some(&id) = self.paths.ids.get(path) {
            return Ok(id);
        }
        ensure!(
            self.sites.len() <= MAX_SITES,
            "more than {MAX_SITES} nodes, which is the limit"
        );
        match path.rsplit_once('/') {
            Some((rack, host)) if rack.len() > 1 && rack.starts_with('/') && !host.is_empty() => {
                Ok(self.add(rack, host))
            }
            _ => bail!("the replica \"{path}\" is not of the form /RACK/HOST"),
        }
    }

    fn add(&mut self, rack: &str, host: &str) -> SiteId {
        self.sites.push(Site {
            host: self.hosts.intern(host),
            rack: self.racks.intern(rack),
        });
        self.paths.intern(&format!("{rack}/{host}"))
    }

    pub fn site(&self, id: SiteId) -> Site {
        self.sites[usize::from(id)]
    }

    pub fn site_path(&self, id: SiteId) -> &str {
        &self.paths.by_id[usize::from(id)]
    }

    /// The sites that were added to the built-in one.
    pub fn listed_sites(&self) -> &[Site] {
        &self.sites[1..]
    }

    pub fn hosts(&self) -> &[String] {
        &self.hosts.by_id
    }

    pub fn racks(&self) -> &[String] {
        &self.racks.by_id
    }

    pub fn host(&self, id: HostId) -> &str {
        &self.hosts()[usize::from(id)]
    }

    pub fn rack(&self, id: RackId) -> &str {
        &self.racks()[usize::from(id)]
    }
}
