//! Writes a tree as our JSON listing, one file a line.

use std::io::Write;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::catalog_record::{CatalogTableRecord, PartitionRecord};
use super::format::{
    CommitLogRecord, FileRecord, MAX_VALUE_BYTES, OriginRecord, OtherKind, OtherRecord,
    SelectRecord, TableAboveRecord, VERSION, VERSION_WITHOUT_CATALOG, even_block_ends,
};
use crate::input::tables::export::record_of;
use crate::spark::cluster::NodeId;
use crate::spark::files::catalog_table::CatalogTable;
use crate::spark::files::{EntryId, EntryKind, InputTree, Layout, Listing, Order};
use crate::support::ids;

pub fn write(tree: &InputTree, out: &mut impl Write) -> Result<()> {
    let listing = &*tree.listing;
    let catalog_table = tree.catalog_table();
    ensure!(
        !tree.roots().is_empty() || catalog_table.is_some(),
        "the input path does not exist or matches nothing: {}{}",
        tree.spec.literal[0].text,
        tree.spec
            .table_name_hint()
            .map_or_else(String::new, |hint| format!(". {hint}"))
    );
    ensure!(
        listing.folder(tree.base).why_unlisted.is_none(),
        "cannot list {}",
        listing.folder_path(tree.base)
    );

    // A table that cannot be exported is refused before anything is written.
    let table = tree.table.as_deref();
    let record = table.map(|table| record_of(&table.snapshot)).transpose()?;
    let name = catalog_table.map(|table| &table.name);
    let name = name.or(listing.info.table_name.as_ref());
    let mut fields = FieldWriter::start(out, name.map_or(VERSION_WITHOUT_CATALOG, |_| VERSION))?;
    write_info(tree, &mut fields)?;
    if let Some(name) = name {
        fields.field("table_name", name)?;
    }
    if let Some(table) = catalog_table {
        write_catalog_table(table, &mut fields)?;
    }
    if let Some((table, record)) = table.zip(record) {
        fields.field("table_options", &table.travel)?;
        fields.long_field("table", &record)?;
        return fields.finish();
    }
    let Entries { files, others } = Entries::of(tree);
    fields.array("files", files.iter().map(|&id| file_record(tree, id)))?;
    if !others.is_empty() {
        fields.array("others", others.iter().map(|&id| other_record(tree, id)))?;
    }
    let times = files.iter().map(|&id| listing.metadata(id).arrived);
    let times: Vec<u32> = times.collect();
    if times.iter().any(|&time| time != 0) {
        fields.long_field("modified", &times)?;
    }
    fields.finish()
}

/// All that was seen below the base, since a name beside the matches can change what Spark does.
struct Entries {
    files: Vec<EntryId>,
    /// Without the folders that other paths imply.
    others: Vec<EntryId>,
}

impl Entries {
    fn of(tree: &InputTree) -> Self {
        let listing = &tree.listing;
        let mut files = vec![];
        let mut others = vec![];
        listing.walk(tree.base, Order::AsListed, |id| {
            let folder = listing.as_folder(id);
            if listing.kind(id) == EntryKind::File {
                files.push(id);
            } else if !folder.is_some_and(|folder| listing.has_children(folder)) {
                others.push(id);
            }
            true
        });
        if !listing.info.has_own_order() {
            files.sort_by_cached_key(|&id| listing.path_from(tree.base, id));
        }
        Self { files, others }
    }
}

fn write_info(tree: &InputTree, fields: &mut FieldWriter<impl Write>) -> Result<()> {
    let info = &tree.listing.info;
    let base = tree.listing.folder_path(tree.base);
    fields.field("origin", &OriginRecord::from(info.origin.format()))?;
    match info.origin.root() {
        Some(root) => fields.field("root", &root.to_string())?,
        None => fields.field("root", &base)?,
    }
    if !tree.spec.is_exactly(&base) && tree.catalog_table().is_none() {
        fields.field("select", &SelectRecord::from(tree.spec.to_saved()))?;
    }
    if let Some(block_size) = info.block_size {
        fields.field("block_size", &block_size)?;
    }
    if info.open_files > 0 {
        fields.field("open_files", &info.open_files)?;
    }
    if !info.assumed.is_empty() {
        fields.field("assumed", &info.assumed)?;
    }
    if !info.tables_above.is_empty() {
        let tables = info.tables_above.iter().map(TableAboveRecord::of);
        fields.field("tables_above", &tables.collect::<Vec<_>>())?;
    }
    if let Some(log) = info.commit_log.as_deref() {
        fields.long_field("commit_log", &CommitLogRecord::from(log))?;
    }
    // Ties between hosts go by the order of the nodes, which the sorted files would not give back.
    let topology = &tree.listing.blocks.topology;
    if !topology.listed_nodes().is_empty() {
        let nodes = (1..topology.node_count()).map(NodeId::new);
        let paths: Vec<&str> = nodes.map(|node| topology.node_path(node)).collect();
        fields.field("nodes", &paths)?;
    }
    Ok(())
}

fn write_catalog_table(table: &CatalogTable, fields: &mut FieldWriter<impl Write>) -> Result<()> {
    fields.field("catalog_table", &CatalogTableRecord::of(table))?;
    let Some(tracked) = table.tracked_partitions() else {
        return Ok(());
    };
    let record = |partition| PartitionRecord::of(partition, table);
    fields.array("partitions", tracked.list.iter().map(record))?;
    if let Some(folders) = &tracked.forgotten_folders {
        fields.array("forgotten_folders", folders.iter().map(ToString::to_string))?;
    }
    Ok(())
}

fn file_record(tree: &InputTree, id: EntryId) -> FileRecord<&str> {
    let listing = &*tree.listing;
    let mut record = FileRecord {
        path: listing.path_from(tree.base, id),
        size: listing.size(id),
        ..FileRecord::default()
    };
    if let Some(layout) = listing.layout(id) {
        add_blocks(&mut record, listing, layout);
    }
    record
}

fn add_blocks<'a>(record: &mut FileRecord<&'a str>, listing: &'a Listing, layout: &Layout) {
    let map = &*listing.blocks;
    let usual_size = listing.info.block_size();
    let fits_usual_size = map.lengths(layout).all(|length| length <= usual_size);
    if layout.block_size != listing.info.block_size || !fits_usual_size {
        record.block_size = layout.block_size;
    }
    if layout.blocks.is_empty() {
        return;
    }

    let even_ends = even_block_ends(record.size, record.block_size.unwrap_or(usual_size));
    let is_even = even_ends.eq(map.ends(layout).iter().copied());
    if !is_even || !layout.lists_replicas {
        record.block_lengths = Some(map.lengths(layout).collect());
    }
    for (index, block) in ids::each(layout.blocks.clone()).enumerate() {
        if map.is_damaged(block) {
            record.damaged_blocks.push(index);
        }
        if layout.lists_replicas {
            let nodes = map.replicas(block).iter();
            let paths = nodes.map(|&node| map.topology.node_path(node)).collect();
            record.blocks.get_or_insert_default().push(paths);
        }
    }
}

fn other_record(tree: &InputTree, id: EntryId) -> OtherRecord {
    let listing = &tree.listing;
    let folder = listing.as_folder(id).map(|folder| listing.folder(folder));
    let why_unlisted = folder.and_then(|folder| folder.why_unlisted.as_ref());
    let size = listing.size(id);
    OtherRecord {
        path: listing.path_from(tree.base, id),
        kind: OtherKind::of(listing.kind(id), why_unlisted),
        size: (size > 0).then_some(size),
    }
}

/// A JSON object that is written as it goes, with a line for each field and for each element of an array.
struct FieldWriter<W> {
    out: W,
    value: Vec<u8>,
}

impl<W: Write> FieldWriter<W> {
    fn start(mut out: W, version: u32) -> Result<Self> {
        write!(out, "{{\n  \"version\": {version}")?;
        Ok(Self { out, value: vec![] })
    }

    fn field(&mut self, name: &str, value: &impl Serialize) -> Result<()> {
        write!(self.out, ",\n  \"{name}\": ")?;
        self.write_bounded(name, value)
    }

    /// For an array with an element for each file, which the importer takes one element at a time.
    fn long_field(&mut self, name: &str, value: &impl Serialize) -> Result<()> {
        write!(self.out, ",\n  \"{name}\": ")?;
        serde_json::to_writer(&mut self.out, value).map_err(std::io::Error::from)?;
        Ok(())
    }

    fn array(&mut self, name: &str, values: impl Iterator<Item = impl Serialize>) -> Result<()> {
        write!(self.out, ",\n  \"{name}\": [")?;
        let mut separator = "";
        for value in values {
            write!(self.out, "{separator}\n    ")?;
            self.write_bounded(name, &value)?;
            separator = ",";
        }
        write!(self.out, "\n  ]")?;
        Ok(())
    }

    /// Refuses what the importer would refuse.
    fn write_bounded(&mut self, name: &str, value: &impl Serialize) -> Result<()> {
        self.value.clear();
        serde_json::to_writer(&mut self.value, value)?;
        ensure!(
            self.value.len() <= MAX_VALUE_BYTES,
            "a value in \"{name}\" takes more than 8 MiB, which is the limit"
        );
        self.out.write_all(&self.value)?;
        Ok(())
    }

    fn finish(mut self) -> Result<()> {
        writeln!(self.out, "\n}}")?;
        Ok(())
    }
}
