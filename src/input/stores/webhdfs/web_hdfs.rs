//! The operations of a store, as WebHDFS offers them. Mirrors `WebHdfsFileSystem`.

use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::answers::{self, ListingPage, LocatedBlock, Locations, OneStatus};
use super::data_nodes::{DataNodes, WebHdfsFile};
use super::name_node::NameNode;
use crate::input::stores::access::Access;
use crate::input::stores::http::Request;
use crate::input::stores::interface::{Block, FsckPage, Glance, Store, StoreEntry, StoreFile};
use crate::input::stores::waits::Waits;
use crate::spark::files::{Location, MAX_ENTRIES};

/// About 300 bytes for each of 10,000,000 blocks.
const LONGEST_FSCK_PAGE: u64 = 3 << 30;
const FSCK_PATIENCE: Duration = Duration::from_mins(5);

pub struct WebHdfs {
    name_node: Arc<NameNode>,
    data_nodes: Arc<DataNodes>,
    waits: Waits,
}

impl WebHdfs {
    pub fn new(location: &Location, access: &Access) -> Result<Self> {
        let name_node = Arc::new(NameNode::new(location, access)?);
        Ok(Self {
            data_nodes: Arc::new(DataNodes::new(name_node.clone(), access)?),
            name_node,
            waits: access.waits.clone(),
        })
    }

    fn list_pages(&self, folder: &str, after: &str, only_the_first: bool) -> io::Result<Glance> {
        let mut entries = vec![];
        let mut start_after = after.to_owned();
        loop {
            // Hadoop's manual spells it `startAfter`, which a NameNode can ignore.
            let parameters = [("op", "LISTSTATUS_BATCH"), ("startafter", &start_after)];
            let response = self.name_node.ask(folder, &parameters)?;
            let page = answers::parse::<ListingPage>(&response)?.directory_listing;
            for status in page.partial_listing.file_statuses.file_status {
                // A file is listed as itself.
                if status.path_suffix.is_empty() {
                    return Err(ErrorKind::NotADirectory.into());
                }
                entries.push(status.into_entry()?);
            }
            let is_whole = page.remaining_entries == 0;
            if is_whole || only_the_first {
                return Ok(Glance { entries, is_whole });
            }
            match entries.last() {
                Some(last) if last.name != start_after && entries.len() <= MAX_ENTRIES => {
                    start_after.clone_from(&last.name);
                }
                _ => return Err(response.unreadable("its pages do not come to an end")),
            }
        }
    }
}

impl Store for WebHdfs {
    fn list(&self, folder: &str, after: &str) -> io::Result<Vec<StoreEntry>> {
        Ok(self.list_pages(folder, after, false)?.entries)
    }

    fn glance(&self, folder: &str) -> io::Result<Glance> {
        self.list_pages(folder, "", true)
    }

    fn entry(&self, path: &str) -> io::Result<Option<StoreEntry>> {
        let response = match self.name_node.ask(path, &[("op", "GETFILESTATUS")]) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            response => response?,
        };
        let status = answers::parse::<OneStatus>(&response)?.file_status;
        Ok(Some(StoreEntry {
            name: path.rsplit('/').next().unwrap_or_default().to_owned(),
            ..status.into_entry()?
        }))
    }

    fn open(&self, path: &str) -> io::Result<Box<dyn StoreFile>> {
        Ok(Box::new(WebHdfsFile {
            data_nodes: self.data_nodes.clone(),
            path: path.to_owned(),
        }))
    }

    /// Fewer than on an object store, since one NameNode serves the whole cluster.
    fn parallel_reads(&self) -> usize {
        16
    }

    fn cheap_read_size(&self) -> u64 {
        64 << 10
    }

    fn requests(&self) -> Option<u64> {
        Some(self.name_node.requests() + self.data_nodes.requests())
    }

    fn waiting(&self) -> Option<String> {
        self.waits.describe()
    }

    /// Many releases lack the newer `GETFILEBLOCKLOCATIONS`, and every NameNode has this one.
    fn blocks(&self, path: &str) -> io::Result<Option<Vec<Block>>> {
        let response = match self.name_node.ask(path, &[("op", "GET_BLOCK_LOCATIONS")]) {
            // The HttpFS of Hadoop 3.3 has neither.
            Err(error) if error.kind() == ErrorKind::InvalidInput => return Ok(None),
            response => response?,
        };
        let blocks = answers::parse::<Locations>(&response)?
            .located_blocks
            .located_blocks;
        Ok(Some(
            blocks.into_iter().map(LocatedBlock::into_block).collect(),
        ))
    }

    fn fsck_page(&self, folder: &str) -> io::Result<Option<FsckPage>> {
        let bean = [("qry", "Hadoop:service=NameNode,name=NameNodeInfo")];
        let nodes = self.name_node.get("/jmx", &bean, |request| request)?;
        // The page also moves or deletes files if a key says so. The path is escaped, and so can add no key.
        let parameters = [
            ("path", folder),
            ("files", "1"),
            ("blocks", "1"),
            ("racks", "1"),
            ("openforwrite", "1"),
        ];
        let adjust = |request: Request| {
            request
                .longest_body(LONGEST_FSCK_PAGE)
                .patience(FSCK_PATIENCE)
        };
        Ok(Some(FsckPage {
            host_names: answers::host_names(&nodes)?,
            text: self.name_node.get("/fsck", &parameters, adjust)?.body,
        }))
    }
}
