//! The JSON that a NameNode answers with. Mirrors `JsonUtilClient`.

use std::collections::HashMap;
use std::io;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::input::stores::http::Response;
use crate::input::stores::interface::{Block, Replica, StoreEntry};
use crate::spark::cluster::DEFAULT_RACK;

pub fn parse<T: DeserializeOwned>(response: &Response) -> io::Result<T> {
    // The parser's own words can quote a token.
    serde_json::from_slice(&response.body)
        .map_err(|_| response.unreadable("it is not what WebHDFS sends"))
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct ErrorAnswer {
    pub remote_exception: RemoteException,
}

#[derive(Deserialize)]
pub struct RemoteException {
    pub exception: String,
    message: Option<String>,
}

impl RemoteException {
    /// Of its message. The others are a stack trace.
    pub fn first_line(&self) -> &str {
        let message = self.message.as_deref().unwrap_or_default();
        message.lines().next().unwrap_or_default()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct OneStatus {
    pub file_status: FileStatus,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FileStatus {
    /// Its name in a listed folder, and otherwise empty.
    pub path_suffix: String,
    #[serde(rename = "type")]
    kind: String,
    length: u64,
    modification_time: i64,
    block_size: u64,
}

impl FileStatus {
    pub fn into_entry(self) -> io::Result<StoreEntry> {
        if self.kind == "SYMLINK" {
            return Err(io::Error::other(
                "it has a symbolic link, which Hadoop does not follow",
            ));
        }
        let is_folder = self.kind == "DIRECTORY";
        Ok(StoreEntry {
            name: self.path_suffix,
            is_folder,
            size: self.length,
            modified: self.modification_time,
            block_size: (!is_folder && self.block_size > 0).then_some(self.block_size),
            obstacle: None,
        })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct ListingPage {
    pub directory_listing: DirectoryListing,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DirectoryListing {
    pub partial_listing: PartialListing,
    pub remaining_entries: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct PartialListing {
    pub file_statuses: FileStatuses,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct FileStatuses {
    pub file_status: Vec<FileStatus>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Locations {
    pub located_blocks: LocatedBlocks,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LocatedBlocks {
    pub located_blocks: Vec<LocatedBlock>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LocatedBlock {
    block: BlockLength,
    is_corrupt: bool,
    locations: Vec<DataNode>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct BlockLength {
    num_bytes: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct DataNode {
    host_name: String,
    network_location: Option<String>,
}

impl LocatedBlock {
    pub fn into_block(self) -> Block {
        let replica = |node: DataNode| Replica {
            rack: node.network_location.unwrap_or(DEFAULT_RACK.to_owned()),
            host: node.host_name,
        };
        let mut replicas: Vec<Replica> = self.locations.into_iter().map(replica).collect();
        // The NameNode shuffles them for each call.
        replicas.sort();
        Block {
            length: self.block.num_bytes,
            replicas,
            is_damaged: self.is_corrupt,
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Redirect {
    pub location: String,
}

#[derive(Deserialize)]
struct Jmx {
    beans: Vec<NameNodeInfo>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct NameNodeInfo {
    /// JSON in a string: a [`LiveNode`] for each `NAME:PORT`.
    live_nodes: String,
}

#[derive(Deserialize)]
struct LiveNode {
    xferaddr: String,
}

/// The name that each DataNode registered, by the `ADDRESS:PORT` that fsck prints for it.
pub fn host_names(response: &Response) -> io::Result<HashMap<String, String>> {
    let mut names = HashMap::new();
    for bean in parse::<Jmx>(response)?.beans {
        let nodes: HashMap<String, LiveNode> =
            serde_json::from_str(&bean.live_nodes).map_err(|error| response.unreadable(error))?;
        for (name, node) in nodes {
            let host = name.rsplit_once(':').map_or(&*name, |(host, _port)| host);
            names.insert(node.xferaddr, host.to_owned());
        }
    }
    Ok(names)
}
