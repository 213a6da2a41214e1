//! Collects entries that come by path, in any order, and makes a listing of them.

use std::collections::HashMap;
use std::mem;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use index_vec::{IndexVec, define_index_type, index_vec};

use super::host_names::HostNames;
use crate::input::progress::Progress;
use crate::spark::cluster::{DEFAULT_RACK, NodeId};
use crate::spark::files::{
    BlockMap, Builder, EntryKind, Layout, Listing, ListingInfo, MAX_ENTRIES, Metadata, WhyUnlisted,
    sort_by_name,
};

/// The end of an old form of folder marker, which S3A passes over. Mirrors `Listing.AcceptAllButSelfAndS3nDirs`.
const OLD_MARKER: &str = "_$folder$";
const MAX_DEPTH: usize = 1_000;
const MAX_REPLICAS: usize = 200_000_000;

define_index_type! {
    pub struct DraftEntryId = u32;
}

define_index_type! {
    struct DraftFolderId = u32;
}

const TOP: DraftFolderId = DraftFolderId::from_raw_unchecked(0);

struct DraftEntry {
    metadata: Metadata,
    name_start: u32,
    name_length: u16,
    line: u64,
}

#[derive(Default)]
struct DraftFolder {
    children: Vec<DraftEntryId>,
    subfolders: HashMap<Box<str>, DraftFolderId>,
    why_unlisted: Option<WhyUnlisted>,
}

pub struct Draft<'a> {
    entries: IndexVec<DraftEntryId, DraftEntry>,
    /// Every name, end to end.
    names: String,
    folders: IndexVec<DraftFolderId, DraftFolder>,
    /// Entries come folder by folder, so the last one's folder is nearly always the next one's.
    last_folder: DraftFolderId,
    last_folder_path: String,
    /// Kept so that looking up a replica allocates nothing.
    node_path: String,
    pub blocks: BlockMap,
    /// The line being read, for errors that show only at the end. 0 in JSON.
    pub line: u64,
    pub host_names: &'a HostNames,
    progress: &'a Progress,
}

impl<'a> Draft<'a> {
    pub fn new(host_names: &'a HostNames, progress: &'a Progress) -> Self {
        Self {
            entries: IndexVec::new(),
            names: String::new(),
            folders: index_vec![DraftFolder::default()],
            last_folder: TOP,
            last_folder_path: String::new(),
            node_path: String::new(),
            blocks: BlockMap::default(),
            line: 0,
            host_names,
            progress,
        }
    }

    /// The node of a replica, by its host's name where `--hosts` gives one.
    pub fn node(&mut self, rack: &str, address: &str) -> Result<NodeId> {
        ensure!(
            self.blocks.replica_count() < MAX_REPLICAS,
            "more than 200,000,000 replicas, which is the limit"
        );
        self.node_path.clear();
        let host = self.host_names.name_of(address);
        self.node_path.extend([rack, "/", host]);
        self.blocks.topology.find_or_add(&self.node_path)
    }

    /// The node at an address, in the rack in which other replicas have shown it.
    pub fn node_in_any_rack(&mut self, address: &str) -> Result<NodeId> {
        let host = self.host_names.name_of(address);
        let topology = &self.blocks.topology;
        let mut nodes = (0..topology.node_count()).map(NodeId::new);
        match nodes.find(|&node| topology.host(topology.node(node).host) == host) {
            Some(node) => Ok(node),
            None => self.node(DEFAULT_RACK, address),
        }
    }

    /// Adds anything but a folder.
    pub fn add_file(&mut self, path: &str, metadata: Metadata) -> Result<DraftEntryId> {
        let (folder_path, name) = match metadata.kind {
            EntryKind::DoubleSlash => split_at_double_slash(path),
            _ => path.rsplit_once('/').unwrap_or(("", path)),
        };
        ensure!(
            !matches!(name, "" | "." | ".."),
            "\"{path}\" is not the path of a file"
        );
        if self.last_folder_path != folder_path {
            self.last_folder = self.find_or_add_folder(folder_path)?;
            folder_path.clone_into(&mut self.last_folder_path);
        }
        let previous = self.folders[self.last_folder].children.last().copied();
        let id = self.push(self.last_folder, name, metadata)?;
        // The end would show a repeated file too, but input that repeats itself may never end.
        if let Some(previous) = previous
            && self.is_same_entry(previous, id)
        {
            bail!(self.describe_clash(previous, id));
        }
        Ok(id)
    }

    /// Adds an object store's key, whatever it looks like. It starts with no slash, unless the key itself does.
    pub fn add_key(
        &mut self,
        key: &str,
        size: u64,
        modified: u32,
        has_old_markers: bool,
    ) -> Result<()> {
        ensure!(
            !key.split('/').any(|name| matches!(name, "." | "..")),
            "it has . or .. for a name, so Spark cannot reach it"
        );
        let has_double_slash = key.starts_with('/') || key.contains("//");
        let is_old_marker = has_old_markers && key.ends_with(OLD_MARKER);
        let kind = match (has_double_slash, is_old_marker) {
            (true, _) if is_old_marker || key.ends_with('/') => {
                return self.add_folder(split_at_double_slash(key).0, None);
            }
            _ if key.ends_with('/') => return self.add_folder(key, None),
            (true, _) => EntryKind::DoubleSlash,
            (false, true) => EntryKind::OldMarker,
            (false, false) => EntryKind::File,
        };
        let metadata = Metadata {
            kind,
            size,
            arrived: modified,
            ..Metadata::default()
        };
        self.add_file(key, metadata)?;
        Ok(())
    }

    /// A folder may be added any number of times.
    pub fn add_folder(&mut self, path: &str, why_unlisted: Option<WhyUnlisted>) -> Result<()> {
        let folder = self.find_or_add_folder(path)?;
        self.folders[folder].why_unlisted = why_unlisted;
        Ok(())
    }

    pub fn has_folder(&self, path: &str) -> bool {
        let subfolder =
            |folder: DraftFolderId, name| self.folders[folder].subfolders.get(name).copied();
        path.split('/').try_fold(TOP, subfolder).is_some()
    }

    pub fn name(&self, id: DraftEntryId) -> &str {
        let entry = &self.entries[id];
        let start = entry.name_start as usize;
        &self.names[start..start + usize::from(entry.name_length)]
    }

    pub fn size(&self, id: DraftEntryId) -> u64 {
        self.entries[id].metadata.size
    }

    pub fn set_modified(&mut self, id: DraftEntryId, seconds: u32) {
        self.entries[id].metadata.arrived = seconds;
    }

    pub fn set_layout(&mut self, id: DraftEntryId, layout: Layout) {
        self.entries[id].metadata.layout = Some(self.blocks.push_layout(layout));
    }

    fn find_or_add_folder(&mut self, path: &str) -> Result<DraftFolderId> {
        let names = path.split('/').filter(|name| !matches!(*name, "" | "."));
        let mut folder = TOP;
        for (depth, name) in names.enumerate() {
            ensure!(
                depth < MAX_DEPTH,
                "a path has more than {MAX_DEPTH} levels, which is the limit"
            );
            folder = match self.folders[folder].subfolders.get(name) {
                Some(&known) => known,
                None => self.push_folder(folder, name)?,
            };
        }
        Ok(folder)
    }

    fn push_folder(&mut self, parent: DraftFolderId, name: &str) -> Result<DraftFolderId> {
        let metadata = Metadata {
            kind: EntryKind::Folder,
            ..Metadata::default()
        };
        self.push(parent, name, metadata)?;
        let folder = self.folders.push(DraftFolder::default());
        self.folders[parent].subfolders.insert(name.into(), folder);
        Ok(folder)
    }

    fn push(
        &mut self,
        parent: DraftFolderId,
        name: &str,
        metadata: Metadata,
    ) -> Result<DraftEntryId> {
        ensure!(
            self.entries.len() < MAX_ENTRIES,
            "more than 20,000,000 files and folders, which is the limit"
        );
        let name_start = u32::try_from(self.names.len())
            .context("the names take more than 4 GiB, which is the limit")?;
        let name_length = u16::try_from(name.len())
            .context("a name is longer than 65,535 bytes, which is the limit")?;
        self.names.push_str(name);
        let id = self.entries.push(DraftEntry {
            metadata,
            name_start,
            name_length,
            line: self.line,
        });
        self.folders[parent].children.push(id);
        self.progress.add(1);
        Ok(id)
    }

    /// The listing of what lies below the folder `top`, which stands at the root that `info` names.
    pub fn finish(mut self, top: &str, info: ListingInfo) -> Result<Listing> {
        let top = self.find_or_add_folder(top)?;
        let root = info.root_or_empty().absolute_path();
        ensure!(
            root.matches('/').count() < MAX_DEPTH,
            "the root has more than {MAX_DEPTH} levels, which is the limit"
        );
        let has_own_order = info.has_own_order();
        let is_object_store = info.is_object_store();
        let mut builder = Builder::new(info, Arc::new(mem::take(&mut self.blocks)));
        let mut pending = vec![(top, builder.push_path(&root)?)];
        while let Some((draft_id, id)) = pending.pop() {
            let folder = mem::take(&mut self.folders[draft_id]);
            if folder.children.is_empty() {
                builder.set_why_unlisted(id, folder.why_unlisted);
            }
            let mut sorted = folder.children.clone();
            sort_by_name(&mut sorted, |child| self.name(child));
            self.check_distinct(&sorted, is_object_store)?;
            let children = if has_own_order {
                folder.children
            } else {
                sorted
            };
            for child in children {
                let name = self.name(child);
                if let Some(subfolder) = builder.push(id, name, self.entries[child].metadata)? {
                    pending.push((folder.subfolders[name], subfolder));
                }
            }
        }
        Ok(builder.finish())
    }

    /// Only an object store can hold a file and a folder of one name.
    fn check_distinct(&self, sorted: &[DraftEntryId], is_object_store: bool) -> Result<()> {
        for namesakes in sorted.chunk_by(|&a, &b| self.name(a) == self.name(b)) {
            let mut file = None;
            let mut folder = None;
            for &id in namesakes {
                let (same_kind, other_kind) = match self.kind(id) {
                    // Names that were not UTF-8 can come out alike.
                    EntryKind::NotUtf8 => continue,
                    EntryKind::Folder => (folder.replace(id), file),
                    _ => (file.replace(id), folder),
                };
                if let Some(earlier) = same_kind {
                    bail!(self.describe_clash(earlier, id));
                }
                if let Some(earlier) = other_kind
                    && !is_object_store
                {
                    bail!(self.describe_clash(earlier, id));
                }
            }
        }
        Ok(())
    }

    fn kind(&self, id: DraftEntryId) -> EntryKind {
        self.entries[id].metadata.kind
    }

    fn is_same_entry(&self, one: DraftEntryId, other: DraftEntryId) -> bool {
        self.kind(one) == self.kind(other)
            && self.kind(one) != EntryKind::NotUtf8
            && self.name(one) == self.name(other)
    }

    fn describe_clash(&self, earlier: DraftEntryId, later: DraftEntryId) -> String {
        let name = self.name(earlier);
        let how = if self.kind(earlier) == self.kind(later) {
            "twice in one folder"
        } else {
            "both as a file and as a folder"
        };
        match (self.entries[earlier].line, self.entries[later].line) {
            (0, _) => format!("{name} is listed {how}"),
            (first, second) => format!("{name} is listed {how}, on line {first} and line {second}"),
        }
    }
}

/// The folder and the name of an [`EntryKind::DoubleSlash`]. A slash at the start follows the top folder's own.
fn split_at_double_slash(key: &str) -> (&str, &str) {
    match key.find("//") {
        Some(at) if !key.starts_with('/') => (&key[..at], &key[at + 1..]),
        _ => ("", key),
    }
}
