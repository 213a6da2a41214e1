//! Collects entries that come by path, in any order, and makes a listing of them.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::HostNames;
use crate::cluster::NodeId;
use crate::listing::{
    BlockMap, Builder, EntryKind, Listing, ListingFormat, ListingInfo, MAX_ENTRIES, Metadata,
    WhyUnlisted,
};
use crate::source::Progress;

const MAX_DEPTH: usize = 1_000;
const MAX_REPLICAS: usize = 200_000_000;

struct Record {
    item: Metadata,
    name_start: usize,
    line: u64,
    /// The index of a folder's own [`DraftFolder`].
    folder: u32,
    name_len: u16,
}

#[derive(Default)]
struct DraftFolder {
    children: Vec<u32>,
    subfolders: HashMap<Box<str>, u32>,
    fault: Option<WhyUnlisted>,
}

pub struct Draft<'a> {
    records: Vec<Record>,
    names: String,
    folders: Vec<DraftFolder>,
    /// Entries come folder by folder, so the last one's is nearly always the next one's.
    last_folder: (String, u32),
    pub blocks: BlockMap,
    /// The line being read, for errors that show only at the end. 0 in JSON.
    pub line: u64,
    host_names: &'a HostNames,
    progress: &'a Progress,
}

impl<'a> Draft<'a> {
    pub fn new(host_names: &'a HostNames, progress: &'a Progress) -> Self {
        let (records, names, last_folder, blocks) = Default::default();
        Self {
            records,
            names,
            folders: vec![DraftFolder::default()],
            last_folder,
            blocks,
            line: 0,
            host_names,
            progress,
        }
    }

    pub fn emptied(&self) -> Self {
        Self::new(self.host_names, self.progress)
    }

    /// The site of a replica such as `/rack1/192.0.2.1`, by its host's name where that is known.
    pub fn site(&mut self, replica: &str) -> Result<NodeId> {
        ensure!(
            self.blocks.replica_count() < MAX_REPLICAS,
            "more than 200,000,000 replicas, which is the limit"
        );
        match replica
            .rsplit_once('/')
            .and_then(|(rack, address)| Some((rack, self.host_names.get(address)?)))
        {
            Some((rack, name)) => self.blocks.topology.find_or_add(&format!("{rack}/{name}")),
            None => self.blocks.topology.find_or_add(replica),
        }
    }

    /// Adds anything but a folder, and returns its index.
    pub fn add(&mut self, path: &str, item: Metadata) -> Result<usize> {
        let (folder_path, name) = path.rsplit_once('/').unwrap_or(("", path));
        ensure!(
            !matches!(name, "" | "." | ".."),
            "\"{path}\" is not the path of a file"
        );
        if self.last_folder.0 != folder_path {
            self.last_folder = (folder_path.to_owned(), self.folder(folder_path)?);
        }
        self.push(self.last_folder.1, name, item, 0)
    }

    /// A folder may be added any number of times.
    pub fn add_folder(&mut self, path: &str, fault: Option<WhyUnlisted>) -> Result<()> {
        let folder = self.folder(path)?;
        self.folders[folder as usize].fault = fault;
        Ok(())
    }

    pub fn item(&mut self, index: usize) -> &mut Metadata {
        &mut self.records[index].item
    }

    fn folder(&mut self, path: &str) -> Result<u32> {
        let mut folder = 0;
        for (depth, name) in path
            .split('/')
            .filter(|name| !matches!(*name, "" | "."))
            .enumerate()
        {
            ensure!(
                depth < MAX_DEPTH,
                "a path has more than {MAX_DEPTH} levels, which is the limit"
            );
            folder = match self.folders[folder as usize].subfolders.get(name) {
                Some(&known) => known,
                None => {
                    let new = self.folders.len() as u32;
                    self.push(
                        folder,
                        name,
                        Metadata {
                            kind: EntryKind::Folder,
                            ..Metadata::default()
                        },
                        new,
                    )?;
                    self.folders[folder as usize]
                        .subfolders
                        .insert(name.into(), new);
                    self.folders.push(DraftFolder::default());
                    new
                }
            };
        }
        Ok(folder)
    }

    fn push(&mut self, parent: u32, name: &str, item: Metadata, folder: u32) -> Result<usize> {
        ensure!(
            self.records.len() < MAX_ENTRIES,
            "more than 20,000,000 files and folders, which is the limit"
        );
        let name_len = name
            .len()
            .try_into()
            .context("a name is longer than 65,535 bytes, which is the limit")?;
        self.folders[parent as usize]
            .children
            .push(self.records.len() as u32);
        self.records.push(Record {
            item,
            name_start: self.names.len(),
            line: self.line,
            folder,
            name_len,
        });
        self.names.push_str(name);
        self.progress.add(1);
        Ok(self.records.len() - 1)
    }

    pub fn name(&self, index: u32) -> &str {
        let record = &self.records[index as usize];
        &self.names[record.name_start..][..usize::from(record.name_len)]
    }

    /// The listing of what lies below `top`, which stands at the root that `info` names.
    pub fn finish(mut self, top: &str, info: ListingInfo) -> Result<Listing> {
        let (top, keeps_order) = (self.folder(top)?, info.format == ListingFormat::Local);
        let root = info.root.clone().unwrap_or_default().absolute_path();
        ensure!(
            root.matches('/').count() < MAX_DEPTH,
            "the root has more than {MAX_DEPTH} levels, which is the limit"
        );
        let mut builder = Builder::new(info, Arc::new(std::mem::take(&mut self.blocks)));
        let mut pending = vec![(top, builder.push_path(&root)?)];
        while let Some((own, folder)) = pending.pop() {
            let DraftFolder {
                children, fault, ..
            } = std::mem::take(&mut self.folders[own as usize]);
            builder.set_why_unlisted(folder, fault.filter(|_| children.is_empty()));
            let mut sorted = children.clone();
            crate::listing::sort_by_name(&mut sorted, |index| self.name(index));
            self.check_distinct(&sorted)?;
            for &index in if keeps_order { &children } else { &sorted } {
                let record = &self.records[index as usize];
                pending.extend(
                    builder
                        .push(folder, self.name(index), record.item)?
                        .map(|new| (record.folder, new)),
                );
            }
        }
        Ok(builder.finish())
    }

    fn check_distinct(&self, sorted: &[u32]) -> Result<()> {
        let record = |index: u32| &self.records[index as usize];
        // Names that were not UTF-8 can come out alike.
        let clashes = |pair: &&[u32]| {
            self.name(pair[0]) == self.name(pair[1])
                && pair
                    .iter()
                    .all(|&index| record(index).item.kind != EntryKind::NotUtf8)
        };
        let Some(&[first, second]) = sorted.windows(2).find(clashes) else {
            return Ok(());
        };
        let is_mixed = record(first).item.kind != record(second).item.kind;
        let how = if is_mixed {
            "both as a file and as a folder"
        } else {
            "twice in one folder"
        };
        match (record(first).line, record(second).line, self.name(first)) {
            (0, _, name) => bail!("{name} is listed {how}"),
            (earlier, later, name) => {
                bail!("line {later}: {name} is listed {how}, first on line {earlier}")
            }
        }
    }
}
